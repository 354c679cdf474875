//! The subcommands, and what the exploring ones share.

mod java;
mod login;
mod replay;
mod resume;
mod web;

use std::path::Path;
use std::time::Duration;

use statewalk_core::Budget;

pub use java::java;
pub use login::login;
pub use replay::replay;
pub use resume::resume;
pub use web::web;

use crate::args::RunArguments;
use crate::config::{Config, Parsed, either};
use crate::exit::{Error, Exit};
use crate::run_folder::RunFolder;
use crate::values::WarningKind;
use crate::{interrupt, terminal};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const DEFAULT_OUT: &str = "statewalk-run";

pub fn report(path: &Path) -> Result<Exit, Error> {
    let folder = RunFolder::at(path);
    let report = folder.write_reports(&folder.load()?)?;
    terminal::say(&format!("Report: {}", report.display()));
    Ok(Exit::Clean)
}

fn failing_kinds(flag: Vec<WarningKind>, key: Vec<Parsed<WarningKind>>) -> Vec<String> {
    let kinds = if flag.is_empty() { key.into_iter().map(|kind| kind.0).collect() } else { flag };
    kinds.into_iter().map(|kind| kind.0).collect()
}

/// What any exploration starts from.
struct Start {
    budget: Budget,
    seed: u64,
    folder: RunFolder,
}

impl Start {
    fn new(flags: RunArguments, config: &mut Config) -> Result<Self, Error> {
        let time = either(flags.time, config.time.take()).map_or(DEFAULT_TIME, |span| span.0);
        let actions = flags.actions.or(config.actions).map(u64::from);
        let out = flags.out.or(config.out.take()).unwrap_or(DEFAULT_OUT.into());
        Ok(Self {
            budget: Budget::new(time, actions, interrupt::flag()),
            seed: flags.seed.or(config.seed).unwrap_or_else(|| fastrand::u64(..1_000_000)),
            folder: RunFolder::for_new_run(&out)?,
        })
    }
}
