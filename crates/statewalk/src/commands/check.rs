//! `statewalk check`.

use std::path::PathBuf;

use clap::{ArgMatches, Args};
use statewalk_core::baseline::Afterwards;

use super::{BaselineFlags, no_baseline_named};
use crate::baseline_file::BaselineFile;
use crate::config::Span;
use crate::exit::{Error, Exit};
use crate::output::ci_files::CiFlags;
use crate::targets::Registry;
use crate::targets::profile::{Operation, Options};
use crate::targets::start::{Check, Start, unlimited};

#[derive(Args)]
pub struct Flags {
    /// The baseline [default: the config's]
    file: Option<PathBuf>,
    /// After checking, explore for this long [default: only check, however long that takes]
    #[arg(long, value_name = "DURATION")]
    time: Option<Span>,
    /// Repeat an earlier run's choices in exploring [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The folder for the run and its report [default: statewalk-run, unless that holds another app's run]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    #[command(flatten)]
    ci: CiFlags,
    #[command(flatten)]
    shared: BaselineFlags,
}

pub fn check(flags: Flags, registry: &Registry, matches: &ArgMatches) -> Result<Exit, Error> {
    let config = registry.load_config(flags.shared.config.as_deref())?;
    let path = flags.file.or(config.baseline.clone()).ok_or_else(|| no_baseline_named("FILE"))?;
    let file = BaselineFile::read(&path, None)?;
    let target = &file.baseline.target;
    let driver = registry.find(target).ok_or_else(|| {
        let cause = format!("this statewalk cannot check the target {target:?}. Upgrade it");
        file.bad_line("target ", cause)
    })?;
    let options = Options::new(driver.profile(), Operation::Check, matches, &config);
    let start = Start::new(&options, unlimited(), flags.seed, flags.out, flags.ci)?;
    start.folder.refuse_to_overwrite(&path)?;
    // The config's `time` is for the exploring commands, and must not make each check explore.
    let afterwards = flags.time.map_or(Afterwards::Stop, |span| Afterwards::ExploreFor(span.0));
    let check = Check { file: file.scrubbed(options.profile.scrubbing), afterwards };
    driver.runner().check(&options, start, &check)
}
