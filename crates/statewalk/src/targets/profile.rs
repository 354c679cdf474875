//! The fixed facts about a target, and the options that one command gives it.

use std::time::Duration;

use clap::{ArgMatches, Args, FromArgMatches};
use statewalk_core::{Finding, Record, RunInfo};
use statewalk_report::Presentation;

use crate::baseline_file::Scrubbing;
use crate::config::{Config, joined};
use crate::exit::Error;

/// The id of the positional argument that says what to explore.
pub const SUBJECT: &str = "subject";

/// Set what applies, and take the rest from [`Profile::DEFAULT`].
#[derive(Clone, Copy)]
pub struct Profile {
    /// Of its command and of its key in the config. Runs and baselines store it.
    pub name: &'static str,
    /// Its command's line in `--help`.
    pub about: &'static str,
    /// What that command is given, as in "Give a class".
    pub subject_hint: &'static str,
    pub example_subject: &'static str,
    /// Whether a subject that is no URL is a path, which in a baseline starts from the file.
    pub subject_may_be_a_path: bool,
    /// Whether the subject names the app of an earlier run, which a new run may then replace.
    pub is_same_app: fn(earlier: &RunInfo, subject: &str) -> bool,
    pub default_time: Duration,
    /// The flags that its command's `--help` lists first.
    pub common_flags: &'static [&'static str],
    /// A heading in `--help`, and the flags under it.
    pub flag_group: (&'static str, &'static [&'static str]),
    /// Beside these flags, a stray argument may be part of a secret, and is not quoted.
    pub secret_flags: &'static [&'static str],
    /// What `init` has git ignore.
    pub secret_files: &'static [&'static str],
    /// What `init` adds to the config of a project with such an app.
    pub config_hints: &'static str,
    pub scrubbing: Scrubbing,
    /// The sections and the wording of its reports.
    pub presentation: Presentation,
    /// Completes "It needs …", for the commands in its reports.
    pub replay_needs: &'static str,
    /// A test of the finding for its report, if the run has stored none.
    pub test_of: fn(&Record, &Finding) -> Option<String>,
}

impl Profile {
    pub const DEFAULT: Self = Self {
        name: "",
        about: "",
        subject_hint: "an app",
        example_subject: "",
        subject_may_be_a_path: false,
        is_same_app: |earlier, subject| earlier.subject == subject,
        default_time: Duration::from_secs(60),
        common_flags: &["time", "out"],
        flag_group: ("", &[]),
        secret_flags: &[],
        secret_files: &[],
        config_hints: "",
        scrubbing: Scrubbing::Partial,
        presentation: Presentation::DEFAULT,
        replay_needs: "the app where it was",
        test_of: |_, _| None,
    };
}

/// The command that a target is asked to serve. `review` counts as `Accept`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Explore,
    Resume,
    Replay,
    Accept,
    Check,
    Export,
    Doctor,
}

/// The flags and the config of one command.
pub struct Options<'a> {
    pub profile: Profile,
    pub operation: Operation,
    pub config: &'a Config,
    matches: &'a ArgMatches,
}

impl<'a> Options<'a> {
    pub(crate) fn new(
        profile: Profile,
        operation: Operation,
        matches: &'a ArgMatches,
        config: &'a Config,
    ) -> Self {
        Self { profile, operation, config, matches }
    }

    /// Flags that the driver has added for this operation.
    pub fn flags<T: FromArgMatches>(&self) -> Result<T, Error> {
        Ok(T::from_arg_matches(self.matches)?)
    }

    /// The values of a flag that not every operation has, by the name of its field.
    pub fn values<T: Clone + Send + Sync + 'static>(&self, id: &str) -> Vec<T> {
        self.matches.try_get_many(id).into_iter().flatten().flatten().cloned().collect()
    }

    /// Those of the config and of `--mask`.
    pub(crate) fn masks(&self) -> Vec<String> {
        joined(self.config.mask.0.clone(), &self.values("mask"))
    }

    /// What has stored the settings that the command starts from, for messages.
    pub(crate) fn source(&self) -> &'static str {
        let has_a_baseline = matches!(self.operation, Operation::Explore | Operation::Check);
        if has_a_baseline { "baseline" } else { "run" }
    }
}

#[derive(Args)]
pub struct MaskFlags {
    /// Text that matches this regular expression does not count in a baseline
    #[arg(long, value_name = "REGEX")]
    mask: Vec<String>,
}
