//! What the commands need from a target.
//!
//! A [`Driver`] describes it: its flags, its keys, and its part in `doctor` and `init`. Its
//! [`Runner`] does the work. A target with screens gets that from [`screens`](crate::screens()).

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, Command, Parser};
use statewalk_core::baseline::Proposal;
use statewalk_core::{Budget, Finding, Record};

use super::profile::{Operation, Options, Profile};
use super::project::Detected;
use super::start::{Check, Start};
use crate::baseline_file::BaselineFile;
use crate::config::Config;
use crate::exit::{Error, Exit};
use crate::output::run_folder::RunFolder;

pub trait Driver {
    fn profile(&self) -> Profile;

    fn runner(&self) -> &dyn Runner;

    /// Adds the flags that [`Options::flags`] reads back.
    ///
    /// For `Explore` the command is the target's own, and needs an optional positional argument
    /// called `subject`. The other commands are shared, so no other target may use the same names.
    fn add_flags(&self, command: Command, operation: Operation) -> Command;

    /// The target's keys in the config, by [`Config::declare`]. The key that has the target's name
    /// stands in for `subject`.
    fn config_keys(&self, config: &Config) -> Result<&'static [&'static str], Error>;

    /// Commands that only this target has.
    fn subcommands(&self) -> Vec<Subcommand> {
        Vec::new()
    }

    /// For `doctor`: tries the programs that a run needs.
    fn diagnose(&self, _options: &Options) -> Result<Diagnosis, Error> {
        Ok(Diagnosis { is_ready: true, lines: Vec::new() })
    }

    /// For `init` and `doctor`: the app of the project in the working directory.
    fn detect(&self) -> Result<Option<Detected>, Error> {
        Ok(None)
    }

    /// If the target has started this process as a helper, does that job in place of any command.
    fn run_as_helper(&self) -> Option<ExitCode> {
        None
    }
}

/// One method for each command that runs the app.
pub trait Runner {
    /// Starts a new run, which first checks a baseline if one is named.
    fn explore(&self, options: &Options) -> Result<Exit, Error>;

    fn resume(
        &self,
        options: &Options,
        run: Record,
        folder: RunFolder,
        budget: &Budget,
    ) -> Result<Exit, Error>;

    fn replay(
        &self,
        options: &Options,
        run: &Record,
        finding: &Finding,
        budget: &Budget,
    ) -> Result<Exit, Error>;

    /// For `accept` and `review`: records the run's behaviour beside that in the file.
    fn propose(
        &self,
        options: &Options,
        run: Record,
        file: &BaselineFile,
    ) -> Result<Proposal, Error>;

    fn check(&self, options: &Options, start: Start, check: &Check) -> Result<Exit, Error>;

    /// Writes nothing, and returns the path of each test within `folder`, with its text.
    fn export(&self, options: &Options, run: Record, folder: &Path) -> Result<Files, Error>;
}

pub type Files = Vec<(String, String)>;

pub struct Subcommand {
    pub(crate) command: Command,
    pub(crate) run: Box<Action>,
}

type Action = dyn Fn(&ArgMatches) -> Result<Exit, Error>;

impl Subcommand {
    /// The `display_order` of one that `--help` lists near the end, and not after its target's.
    pub const TOOL: usize = 200;

    pub fn new<Flags: Parser + 'static>(run: fn(Flags) -> Result<Exit, Error>) -> Self {
        let run = Box::new(move |matches: &ArgMatches| run(Flags::from_arg_matches(matches)?));
        Self { command: Flags::command(), run }
    }
}

/// What came of trying the program that a target needs.
pub struct Diagnosis {
    pub is_ready: bool,
    pub lines: Vec<String>,
}

impl Diagnosis {
    /// From a program's path and version. The errors are those of a run, and so name the remedy.
    pub fn of(probed: Result<(PathBuf, String), impl Display>) -> Self {
        let line = match &probed {
            Ok((program, version)) => format!("Runs use {} ({version}).", program.display()),
            Err(error) => format!("{error}."),
        };
        Self { is_ready: probed.is_ok(), lines: vec![line] }
    }
}
