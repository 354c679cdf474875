//! `statewalk report`.

use std::path::PathBuf;

use clap::Args;

use crate::config::Config;
use crate::exit::{Error, Exit};
use crate::output::ci_files::{CiFiles, CiFlags};
use crate::output::run_folder::RunFolder;
use crate::output::terminal::say;
use crate::targets::Registry;

#[derive(Args)]
pub struct Flags {
    /// The folder of a run
    run: PathBuf,
    #[command(flatten)]
    ci: CiFlags,
}

pub fn report(flags: Flags, registry: &Registry) -> Result<Exit, Error> {
    let folder = RunFolder::at(&flags.run).with_ci(CiFiles::new(flags.ci, &Config::default())?)?;
    let run = folder.load()?;
    run.record.info.baseline().map_or(Ok(()), |file| folder.refuse_to_overwrite(file.as_ref()))?;
    let report = folder.write_reports(&run, registry.profile_of(&run.record).presentation)?;
    say(&format!("Report: {}", report.display()));
    Ok(Exit::Clean)
}
