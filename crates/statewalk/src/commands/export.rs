//! `statewalk export`.

use std::path::PathBuf;

use clap::{ArgMatches, Args};

use super::BaselineFlags;
use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::output::export_folder::ExportFolder;
use crate::output::run_folder::RunFolder;
use crate::output::terminal::{count, say};
use crate::targets::Registry;
use crate::targets::profile::{Operation, Options};

#[derive(Args)]
pub struct Flags {
    /// The folder of a run
    run: PathBuf,
    /// The folder for the tests
    #[arg(long, value_name = "FOLDER")]
    to: PathBuf,
    #[command(flatten)]
    shared: BaselineFlags,
}

pub fn export(flags: Flags, registry: &Registry, matches: &ArgMatches) -> Result<Exit, Error> {
    let config = registry.load_config(flags.shared.config.as_deref())?;
    let record = RunFolder::at(&flags.run).load()?.record;
    let folder = ExportFolder::open(&flags.to)?;
    let driver = registry.driver_of(&record, "export")?;
    let options = Options::new(driver.profile(), Operation::Export, matches, &config);
    let files = driver.runner().export(&options, record, &flags.to)?;
    if interrupt::has_happened() {
        return Err(Error::Interrupted);
    }
    folder.write(&files)?;
    say(&format!("Wrote {} to {}:", count(files.len(), "file"), flags.to.display()));
    files.iter().for_each(|(name, _)| say(&format!("  {name}")));
    Ok(Exit::Clean)
}
