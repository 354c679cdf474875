//! The commands that work on the folder of a run: `resume`, `report`, `replay` and `export`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgMatches, Args};
use statewalk_core::{Budget, Finding, Record};

use super::BaselineFlags;
use crate::config::{Config, MAX_SPAN, Span, either};
use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::output::ci_files::CiFiles;
use crate::output::export_folder::ExportFolder;
use crate::output::results::{self, headline};
use crate::output::run_folder::RunFolder;
use crate::output::terminal::{count, remark, say};
use crate::targets::Registry;
use crate::targets::profile::{Operation, Options};

const MAX_REPLAY_TIME: Duration = Duration::from_secs(600);

#[derive(Args)]
pub struct ResumeFlags {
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
    ci: CiFiles,
}

pub fn resume(
    flags: ResumeFlags,
    registry: &Registry,
    matches: &ArgMatches,
) -> Result<Exit, Error> {
    let config = registry.load_config(flags.config.as_deref())?;
    let (time, actions) = (either(flags.time, config.time), flags.actions.or(config.actions));
    let span = time.map_or(MAX_SPAN, |span| span.0);
    let budget = Budget::new(span, actions.map(u64::from), interrupt::flag());
    let mut folder = RunFolder::at(&flags.run).with_ci(flags.ci.or_keys(&config)?)?;
    let record = folder.load_to_resume()?;
    let profile = registry.profile_of(&record);
    if time.is_none() {
        budget.end_in(profile.default_time);
    }
    record.info.baseline().map_or(Ok(()), |file| folder.refuse_to_overwrite(file.as_ref()))?;
    if record.is_finished() {
        drop(record);
        remark("The run is finished, so there is nothing to resume.");
        return results::conclude(&folder, &profile);
    }
    if record.info.old_build().is_some() {
        return Err(Error::BadInput(
            "a run with --against cannot be resumed. Run it again with more --time".into(),
        ));
    }
    let options = Options::new(profile, Operation::Resume, matches, &config);
    registry.driver_of(&record, "resume")?.runner().resume(&options, record, folder, &budget)
}

#[derive(Args)]
pub struct ReportFlags {
    /// The folder of a run
    run: PathBuf,
    #[command(flatten)]
    ci: CiFiles,
}

pub fn report(flags: ReportFlags, registry: &Registry) -> Result<Exit, Error> {
    let folder = RunFolder::at(&flags.run).with_ci(flags.ci.or_keys(&Config::default())?)?;
    let run = folder.load()?;
    run.record.info.baseline().map_or(Ok(()), |file| folder.refuse_to_overwrite(file.as_ref()))?;
    let report = folder.write_reports(&run, &registry.profile_of(&run.record))?;
    say(&format!("Report: {}", report.display()));
    Ok(Exit::Clean)
}

#[derive(Args)]
pub struct ReplayFlags {
    /// The folder of a run
    run: PathBuf,
    /// The finding's id, or the start of it
    finding: String,
    /// Read the browser, the credentials or the classpath from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn replay(
    flags: ReplayFlags,
    registry: &Registry,
    matches: &ArgMatches,
) -> Result<Exit, Error> {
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
    let all = Vec::from_iter(record.findings.iter().map(headline)).join("\n");
    Err(Error::BadInput(format!(
        "{problem} finding has an id that starts with {wanted:?}. Give one of:\n{all}"
    )))
}

#[derive(Args)]
pub struct ExportFlags {
    /// The folder of a run
    run: PathBuf,
    /// The folder for the tests
    #[arg(long, value_name = "FOLDER")]
    to: PathBuf,
    /// Test every transition of a web or Android run, and not just a few journeys that cover its states and code
    #[arg(long)]
    every_transition: bool,
    #[command(flatten)]
    shared: BaselineFlags,
}

pub fn export(
    flags: ExportFlags,
    registry: &Registry,
    matches: &ArgMatches,
) -> Result<Exit, Error> {
    let config = registry.load_config(flags.shared.config.as_deref())?;
    let record = RunFolder::at(&flags.run).load()?.record;
    let folder = ExportFolder::open(&flags.to)?;
    let driver = registry.driver_of(&record, "export")?;
    let options = Options::new(driver.profile(), Operation::Export, matches, &config);
    let files = driver.runner().export(&options, record, &flags.to)?;
    Error::if_interrupted()?;
    folder.write(&files)?;
    say(&format!("Wrote {} to {}:", count(files.len(), "file"), flags.to.display()));
    files.iter().for_each(|(name, _)| say(&format!("  {name}")));
    Ok(Exit::Clean)
}
