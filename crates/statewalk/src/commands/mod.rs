//! The subcommands, and what the exploring ones share.

mod accept;
mod android;
mod android_baseline;
mod browsers;
mod check;
mod collect;
mod compare;
mod doctor;
mod export;
mod init;
mod java;
mod java_baseline;
mod java_walks;
mod junit;
mod login;
mod model;
mod replay;
mod resume;
mod web;
mod web_baseline;

use std::path::PathBuf;
use std::time::Duration;

use statewalk_core::Budget;

pub use accept::{accept, review};
pub use android::android;
pub use check::check;
pub use compare::compare;
pub use doctor::doctor;
pub use export::export;
pub use init::init;
pub use java::java;
pub use login::login;
pub use model::model;
pub use replay::replay;
pub use resume::resume;
pub use web::web;

use crate::args::{ReportArguments, RunArguments};
use crate::baseline_file::{BaselineFile, checked_by};
use crate::ci_files::CiFiles;
use crate::config::{Config, Parsed, either, or_key};
use crate::exit::{Error, Exit};
use crate::run_folder::RunFolder;
use crate::values::{MAX_SPAN, WarningKind};
use crate::{interrupt, terminal};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const DEFAULT_OUT: &str = "statewalk-run";

pub fn report(flags: ReportArguments) -> Result<Exit, Error> {
    let folder = RunFolder::at(&flags.run).with_ci(CiFiles::new(flags.ci, &Config::default())?)?;
    let run = folder.load()?;
    checked_by(&run.record).map_or(Ok(()), |baseline| folder.spare(baseline))?;
    terminal::say(&format!("Report: {}", folder.write_reports(&run)?.display()));
    Ok(Exit::Clean)
}

fn default_time(target: &str) -> Duration {
    if target == android::TARGET { android::DEFAULT_TIME } else { DEFAULT_TIME }
}

fn failing_kinds(flag: Vec<WarningKind>, key: &[Parsed<WarningKind>]) -> Vec<String> {
    let kinds = or_key(flag, key.iter().map(|kind| kind.0.clone()).collect());
    kinds.into_iter().map(|kind| kind.0).collect()
}

/// For work that ends by itself, and each of whose steps has a deadline.
fn unlimited() -> Budget {
    Budget::new(MAX_SPAN, None, interrupt::flag())
}

fn unsupported(verb: &str, target: &str) -> Error {
    Error::BadInput(match target {
        "" => "the run was killed before anything was saved. Start it again".into(),
        _ => format!("this statewalk cannot {verb} a run on {target:?}. Upgrade it"),
    })
}

fn no_subject_named(argument: &str, key: &str) -> Error {
    Error::BadInput(format!(
        "there is nothing to explore. Give {argument}, or `{key}` in the config, which `statewalk init` writes"
    ))
}

fn no_baseline_named(argument: &str) -> Error {
    Error::BadInput(format!("no baseline is named. Give {argument}, or `baseline` in the config"))
}

/// What any exploration or check starts from.
struct Start {
    budget: Budget,
    seed: u64,
    folder: RunFolder,
    /// What an exploring command is to check first.
    baseline: Option<BaselineFile>,
}

impl Start {
    fn new(flags: RunArguments, config: &mut Config, target: &str) -> Result<Self, Error> {
        let time =
            either(flags.time, config.time.take()).map_or(default_time(target), |span| span.0);
        let actions = flags.actions.or(config.actions).map(u64::from);
        let budget = Budget::new(time, actions, interrupt::flag());
        let ci = CiFiles::new(flags.ci, config)?;
        let mut start = Self::within(budget, flags.seed, flags.out, ci, config)?;
        let Some(path) = flags.baseline.as_ref().or(config.baseline.as_ref()) else {
            return Ok(start);
        };
        start.folder.spare(path)?;
        // The config names the file before the first run, from which it is made.
        if flags.baseline.is_none() && !path.exists() {
            terminal::remark(&format!(
                "There is no {} yet, so nothing is checked.",
                path.display()
            ));
        } else {
            start.baseline = Some(BaselineFile::read(path, Some(target))?);
        }
        Ok(start)
    }

    fn within(
        budget: Budget,
        seed: Option<u64>,
        out: Option<PathBuf>,
        ci: CiFiles,
        config: &Config,
    ) -> Result<Self, Error> {
        // The config's key serves every command in its folder, whichever app that is for.
        let is_named = out.is_some();
        let out = out.or(config.out.clone()).unwrap_or(DEFAULT_OUT.into());
        Ok(Self {
            budget,
            seed: seed.or(config.seed).unwrap_or_else(|| fastrand::u64(..1_000_000)),
            folder: RunFolder::for_new_run(&out, is_named)?.with_ci(ci)?,
            baseline: None,
        })
    }
}
