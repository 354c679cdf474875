//! `statewalk replay`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgMatches, Args};
use statewalk_core::{Budget, Finding, Record};

use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::output::results::headline;
use crate::output::run_folder::RunFolder;
use crate::targets::Registry;
use crate::targets::profile::{Operation, Options};

const MAX_REPLAY_TIME: Duration = Duration::from_secs(600);

#[derive(Args)]
pub struct Flags {
    /// The folder of a run
    run: PathBuf,
    /// The finding's id, or the start of it
    finding: String,
    /// Read the browser, the credentials or the classpath from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn replay(flags: Flags, registry: &Registry, matches: &ArgMatches) -> Result<Exit, Error> {
    let config = registry.load_config(flags.config.as_deref())?;
    let record = RunFolder::at(&flags.run).load()?.record;
    let finding = find(&record, &flags.finding)?;
    let budget = Budget::new(MAX_REPLAY_TIME, None, interrupt::flag());
    let driver = registry.driver_of(&record, "replay")?;
    let options = Options::new(driver.profile(), Operation::Replay, matches, &config);
    driver.runner().replay(&options, &record, finding, &budget)
}

fn find<'a>(record: &'a Record, wanted: &str) -> Result<&'a Finding, Error> {
    let mut matching = record.findings.iter().filter(|finding| finding.id.starts_with(wanted));
    let problem = match (matching.next(), matching.next()) {
        (Some(finding), None) => return Ok(finding),
        (None, _) if record.findings.is_empty() => {
            return Err(Error::BadInput("the run has no findings".into()));
        }
        (None, _) => "no",
        (Some(_), Some(_)) => "more than one",
    };
    let all: Vec<String> = record.findings.iter().map(headline).collect();
    Err(Error::BadInput(format!(
        "{problem} finding has an id that starts with {wanted:?}. Give one of:\n{}",
        all.join("\n")
    )))
}
