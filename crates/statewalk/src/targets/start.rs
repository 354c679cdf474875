//! What every runner does to start a run: the budget, the seed, the folder, and the stored settings.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use serde::de::DeserializeOwned;
use statewalk_core::baseline::AfterCheck;
use statewalk_core::{Budget, Record, RunInfo, Severity};
use statewalk_heuristics::secrets::without_tokens;

use super::profile::{Options, Profile};
use crate::atomic::resolved;
use crate::baseline_file::BaselineFile;
use crate::config::{MAX_SPAN, Span, either};
use crate::exit::Error;
use crate::interrupt;
use crate::output::ci_files::CiFiles;
use crate::output::recorder::Recorder;
use crate::output::run_folder::RunFolder;
use crate::output::terminal::remark;

pub const DEFAULT_OUT: &str = "statewalk-run";

/// What every target's own command takes.
#[derive(Args)]
pub struct RunFlags {
    /// How long the whole run may take [default: 60s]
    #[arg(long, value_name = "DURATION")]
    time: Option<Span>,
    /// Stop after this many actions
    #[arg(long, value_name = "N")]
    actions: Option<NonZeroU64>,
    /// Repeat an earlier run's choices [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The folder for the run and its report [default: statewalk-run, unless that holds another app's run]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Read options from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Check this baseline first, and explore for the time that is left
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    ci: CiFiles,
}

/// A baseline that a run is to check first.
pub struct Check {
    pub file: BaselineFile,
    pub after_check: AfterCheck,
}

/// A new run, of which nothing is written yet.
pub struct Start {
    pub budget: Budget,
    pub folder: RunFolder,
    seed: u64,
    profile: Profile,
    /// The file that --config has named.
    config: Option<PathBuf>,
    /// The user has named the folder with --out, and so has asked to replace whatever run it holds.
    is_folder_named: bool,
}

impl Start {
    /// For the target's own command. The run's time counts from here.
    pub fn exploring(options: &Options) -> Result<(Self, Option<Check>), Error> {
        let (flags, Options { config, profile, .. }) = (options.flags::<RunFlags>()?, options);
        let time = either(flags.time, config.time).map_or(profile.default_time, |span| span.0);
        let actions = flags.actions.or(config.actions).map(u64::from);
        let budget = Budget::new(time, actions, interrupt::flag());
        let start = Self::new(options, budget, flags.seed, flags.out, flags.ci)?;
        let Some(path) = flags.baseline.as_ref().or(config.baseline.as_ref()) else {
            return Ok((start, None));
        };
        start.folder.refuse_to_overwrite(path)?;
        // The config names the file before the first run, from which it is made.
        if flags.baseline.is_none() && !path.exists() {
            remark(&format!("There is no {} yet, so nothing is checked.", path.display()));
            return Ok((start, None));
        }
        let file = BaselineFile::read(path, Some(profile.name))?.scrubbed(profile.scrubbing);
        Ok((start, Some(Check { file, after_check: AfterCheck::Explore })))
    }

    pub fn new(
        Options { config, profile, .. }: &Options,
        budget: Budget,
        seed: Option<u64>,
        out: Option<PathBuf>,
        ci: CiFiles,
    ) -> Result<Self, Error> {
        let ci = ci.or_keys(config)?;
        // The config's key serves every command in its folder, whichever app that is for.
        let is_folder_named = out.is_some();
        let out = out.or(config.out.clone()).unwrap_or(DEFAULT_OUT.into());
        let seed = seed.or(config.seed).unwrap_or_else(|| fastrand::u64(..1_000_000));
        let folder = RunFolder::for_new_run(&out)?.with_ci(ci)?;
        Ok(Self {
            budget,
            folder,
            seed,
            profile: *profile,
            config: config.named().map(resolved),
            is_folder_named,
        })
    }

    /// The run will store `settings`, for [`stored_settings`]. Fails if it would replace a run of
    /// another app unasked.
    pub fn begin(
        self,
        subject: String,
        settings: &impl Serialize,
        check: Option<&Check>,
    ) -> Result<(RunInfo, Recorder), Error> {
        let settings = serde_json::to_value(settings).map_err(Error::saving)?;
        let mut info =
            RunInfo { target: self.profile.name.into(), subject, seed: self.seed, settings };
        info.set_started(jiff::Timestamp::now());
        self.config.iter().for_each(|file| info.set_config(&file.to_string_lossy()));
        let baseline = check.map(|check| &check.file);
        baseline.inspect(|file| info.set_baseline(&resolved(&file.path).to_string_lossy()));
        if !self.is_folder_named
            && let Some(earlier) = self.folder.earlier_run()
            && !self.may_replace(&earlier, &info, baseline)
        {
            return Err(Error::BadInput(format!(
                "{0:?} holds a run of another app, {1}. Give --out another folder to keep that run, or --out {0:?} to replace it",
                self.folder.path,
                without_tokens(&earlier.info.subject)
            )));
        }
        Ok((info, Recorder::new(self.folder, self.profile)))
    }

    /// `baseline` is the one that the new run checks.
    fn may_replace(
        &self,
        earlier: &Record,
        new: &RunInfo,
        baseline: Option<&BaselineFile>,
    ) -> bool {
        let old = &earlier.info;
        let is_of =
            |subject: &str| old.target == new.target && (self.profile.is_same_app)(old, subject);
        // A baseline is of one app, wherever that is checked.
        let is_of_the_baseline = baseline.is_some_and(|file| {
            let subject = &file.baseline.subject;
            let is_a_path = self.profile.subject_may_be_a_path && !subject.contains("://");
            old.baseline() == new.baseline()
                || match is_a_path {
                    true => is_of(&file.absolute(Path::new(subject)).to_string_lossy()),
                    false => is_of(subject),
                }
        });
        // A job may check several baselines in a row, and one that found nothing leaves nothing to look at.
        let is_a_clean_check = earlier.checked.as_ref().is_some_and(|checked| {
            checked.changes.is_empty()
                && earlier.findings_of(Severity::Failure).all(|finding| earlier.is_known(finding))
        });
        old.target.is_empty()
            || is_of(&new.subject)
            || is_of_the_baseline
            || (baseline.is_some() && is_a_clean_check)
    }
}

pub fn stored_settings<T: DeserializeOwned>(record: &Record) -> Result<T, Error> {
    serde_json::from_value(record.info.settings.clone())
        .map_err(|error| Error::BadInput(format!("cannot read the run's settings: {error}")))
}

/// For work that ends by itself, and each of whose steps has a deadline.
pub fn unlimited() -> Budget {
    Budget::new(MAX_SPAN, None, interrupt::flag())
}
