//! `statewalk resume`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::{ArgMatches, Args};
use statewalk_core::Budget;

use crate::config::{MAX_SPAN, Span, either};
use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::output::ci_files::{CiFiles, CiFlags};
use crate::output::results;
use crate::output::run_folder::RunFolder;
use crate::output::terminal::remark;
use crate::targets::Registry;
use crate::targets::profile::{Operation, Options};

#[derive(Args)]
pub struct Flags {
    /// The folder of a run
    run: PathBuf,
    /// How much further time it may take [default: 60s, or 10m on Android]
    #[arg(long, value_name = "DURATION")]
    time: Option<Span>,
    /// Stop after this many further actions
    #[arg(long, value_name = "N")]
    actions: Option<NonZeroU64>,
    /// Read these options from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    ci: CiFlags,
}

pub fn resume(flags: Flags, registry: &Registry, matches: &ArgMatches) -> Result<Exit, Error> {
    let config = registry.load_config(flags.config.as_deref())?;
    let (time, actions) = (either(flags.time, config.time), flags.actions.or(config.actions));
    let span = time.map_or(MAX_SPAN, |span| span.0);
    let budget = Budget::new(span, actions.map(u64::from), interrupt::flag());
    let mut folder = RunFolder::at(&flags.run).with_ci(CiFiles::new(flags.ci, &config)?)?;
    let record = folder.load_to_resume()?;
    let profile = registry.profile_of(&record);
    if time.is_none() {
        budget.end_in(profile.default_time);
    }
    record.info.baseline().map_or(Ok(()), |file| folder.refuse_to_overwrite(file.as_ref()))?;
    if record.is_finished() {
        drop(record);
        remark("The run is finished, so there is nothing to resume.");
        return results::conclude(&folder, profile.presentation);
    }
    let options = Options::new(profile, Operation::Resume, matches, &config);
    registry.driver_of(&record, "resume")?.runner().resume(&options, record, folder, &budget)
}
