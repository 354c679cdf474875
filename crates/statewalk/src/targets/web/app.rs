//! A web app's settings: for a new run, for a stored one, and in a baseline.

use std::mem;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use statewalk_core::baseline::{Builds, Journey, Rules, Stop};
use statewalk_core::screen::Level;
use statewalk_core::{Budget, Finding, Record};
use statewalk_web::{Deployment, Settings, Strategy, WebApp};

use super::access::{with_access, with_browser};
use super::options::{ExploreFlags, Keys, ReopenFlags, WorkerCount, strategy_in};
use super::{address, against};
use crate::baseline_file::BaselineFile;
use crate::config::{Parsed, either, joined, or_key};
use crate::exit::Error;
use crate::output::terminal::remark;
use crate::targets::profile::{Operation, Options};
use crate::targets::screens::{Exported, OldBuild, ScreenApp, stored_in};
use crate::targets::shared_values::failing_kinds;
use crate::targets::start::unlimited;

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct App {
    settings: Settings,
    #[serde(skip)]
    workers: Option<WorkerCount>,
    /// The one served app that all browsers open, once it is prepared.
    #[serde(skip)]
    deployment: Option<Deployment>,
    /// Whether the baseline that is being recorded keeps its own subject.
    #[serde(skip)]
    keeps_subject: bool,
}

impl ScreenApp for App {
    type Target = WebApp;

    const TEST_NOUN: Option<&str> = Some("test");

    fn new(options: &Options, baseline: Option<Self>) -> Result<Self, Error> {
        let (flags, mut keys): (ExploreFlags, _) = (options.flags()?, Keys::of(options.config)?);
        let (has_baseline, base) = (baseline.is_some(), baseline.unwrap_or_default().settings);
        let base = with_browser(base, flags.browser, &keys)?;
        let strategy = flags.strategy.or(strategy_in(options.config)?);
        if has_baseline && strategy.is_some_and(|chosen| chosen != base.strategy) {
            return Err(Error::BadInput(format!(
                "the baseline was recorded with the strategy {}, and another would miss its steps. Leave out --strategy and its key, or --baseline",
                base.strategy
            )));
        }
        // A flag takes the place of its key.
        let scope = flags.scope;
        keys.hang_after = flags.hang_after.map(Parsed).or(keys.hang_after);
        keys.fail_on = or_key(flags.fail_on.into_iter().map(Parsed).collect(), keys.fail_on);
        keys.ignore.0 = or_key(scope.ignore, keys.ignore.0);
        keys.invariant.0 = or_key(scope.invariant, keys.invariant.0);
        let include = or_key(scope.include, keys.include.0.clone());
        let include_selectors = or_key(scope.include_selector, keys.include_selector.0.clone());
        // But one more exclusion must not lift those that protect the app.
        keys.exclude.0.extend(scope.exclude);
        keys.exclude_selector.0.extend(scope.exclude_selector);
        let base = with_additions(base, &keys, options);

        let usual_level = strategy.filter(|_| !has_baseline).map(Strategy::usual_level);
        let level = either(flags.level, keys.level).or(usual_level);
        let model = flags.model.or(keys.model.clone()).or(base.model.clone());
        let subject = flags.subject.as_deref().map(address::subject).or(keys.web.clone());
        let settings = Settings {
            subject: subject.unwrap_or_default(),
            viewport: either(flags.viewport, keys.viewport).unwrap_or(base.viewport),
            level: level.map_or(base.level.clone(), |level| level.to_string()),
            strategy: strategy.unwrap_or(base.strategy),
            // The run may be resumed from another folder.
            model: model.map(|file| std::path::absolute(&file).unwrap_or(file)),
            look_distance: flags.look_distance.or(keys.look_distance).unwrap_or(base.look_distance),
            include: or_key(include, base.include),
            include_selectors: or_key(include_selectors, base.include_selectors),
            cover_dependencies: base.cover_dependencies
                || scope.cover_dependencies
                || keys.cover_dependencies,
            ..base
        };
        let workers = either(flags.workers.workers, keys.workers);
        let settings = with_access(settings, flags.access, keys, options)?;
        Ok(Self { settings, workers, ..Self::default() })
    }

    fn reopen(self, options: &Options) -> Result<Self, Error> {
        let (flags, keys): (ReopenFlags, _) = (options.flags()?, Keys::of(options.config)?);
        let stored = match options.operation {
            Operation::Resume | Operation::Replay => self.settings,
            _ => with_additions(self.settings, &keys, options),
        };
        let subject = flags.url.as_deref().map_or(stored.subject, address::subject);
        let model = keys.model.clone().or(stored.model);
        let settings = with_browser(Settings { subject, model, ..stored }, flags.browser, &keys)?;
        if settings.lacks_a_token() {
            return Err(Error::BadInput(format!(
                "the {} was made with a token in its URL, which it does not store. Give --url again, with the token in its place: {}",
                options.source(),
                settings.public_subject()
            )));
        }
        let workers = either(options.values("workers").pop(), keys.workers);
        let workers = workers.filter(|_| options.operation != Operation::Export);
        Ok(Self { settings: with_access(settings, flags.access, keys, options)?, workers, ..self })
    }

    /// Serves the app if that is up to statewalk.
    fn prepare(
        &mut self,
        options: &Options,
        workers: NonZeroU16,
        budget: &Budget,
    ) -> Result<(), Error> {
        if workers.get() > 1 && self.settings.access.reset_command.is_some() {
            return Err(Error::BadInput(
                "--reset-command would restore the app's data while other workers are using it. Give --workers 1, or leave out the command".into(),
            ));
        }
        let mut deployment = Deployment::start(mem::take(&mut self.settings), budget)?;
        if matches!(options.operation, Operation::Accept | Operation::Export) {
            deployment.pin(budget)?;
        }
        self.settings = deployment.settings().clone();
        self.deployment = Some(deployment);
        Ok(())
    }

    fn open(&self, _: usize, budget: &Budget) -> Result<WebApp, statewalk_web::Error> {
        match &self.deployment {
            Some(deployment) => WebApp::on(deployment, budget.clone()),
            None => WebApp::start(self.settings.clone(), budget.clone()),
        }
    }

    fn old_build(&self, options: &Options) -> Result<Option<OldBuild<Self>>, Error> {
        let old = against::old_build(&self.settings, options)?;
        Ok(old.map(|(name, settings)| OldBuild { name, app: Self { settings, ..Self::default() } }))
    }

    fn open_beside(&self, old: &Self, budget: &Budget) -> Result<Builds<WebApp>, Error> {
        let may_keep_data = [self, old].iter().any(|Self { settings, .. }| {
            settings.subject.starts_with("http") && settings.access.reset_command.is_none()
        });
        let are_files = [self, old].iter().all(|app| !app.settings.subject.starts_with("http"));
        let (mut new, mut old) = (self.open(0, budget)?, old.open(0, budget)?);
        let origins = vec![new.prepare_to_compare(), old.prepare_to_compare()];
        Ok(Builds {
            new,
            old,
            rules: Rules { origins, are_files, may_keep_data, take_turns: false },
        })
    }

    fn subject(&mut self) -> &mut String {
        &mut self.settings.subject
    }

    fn masks(&mut self) -> &mut Vec<String> {
        &mut self.settings.masks
    }

    fn level(&self) -> Result<Level, Error> {
        self.settings.level.parse().map_err(Error::BadInput)
    }

    fn workers(&self) -> NonZeroU16 {
        self.workers.map_or(NonZeroU16::MIN, |count| count.0)
    }

    fn most_workers(&self) -> NonZeroU16 {
        // Each browser takes about half a gigabyte.
        const MOST: NonZeroU16 = NonZeroU16::new(4).unwrap();
        if self.workers.is_none() { MOST } else { NonZeroU16::MIN }
    }

    fn after_replay(&self, budget: &Budget) {
        if self.settings.headed {
            remark("The window stays open for up to ten minutes. Ctrl-C closes it.");
            while budget.halt().is_none() {
                thread::sleep(Duration::from_millis(100));
            }
        }
    }

    fn read_from(&mut self, file: &BaselineFile) -> Result<(), Error> {
        self.level().map_err(|cause| file.bad_line("setting level ", cause))?;
        convert_paths(&mut self.settings, |path| file.absolute(path));
        Ok(())
    }

    fn carry_over(
        &mut self,
        options: &Options,
        run: &Record,
        file: &BaselineFile,
    ) -> Result<(), Error> {
        let (old, new) = (stored_in::<Self>(file)?.settings, &mut self.settings);
        // With another clock or other masks, what has not changed would look as if it had.
        new.pins = old.pins.or(new.pins.take());
        new.mask_selectors = joined(old.mask_selectors, &new.mask_selectors);
        // A check at another address, such as a preview's, does not move the app.
        let has_url = options.flags::<ReopenFlags>()?.url.is_some();
        self.keeps_subject = file.is_there() && (run.info.baseline().is_some() || has_url);
        Ok(())
    }

    fn write_to(&mut self, file: &BaselineFile) {
        convert_paths(&mut self.settings, |path| file.relative(path));
        if self.keeps_subject {
            self.settings.subject.clone_from(&file.baseline.subject);
        }
        self.settings.headed = false;
    }

    fn pinned_clock(&self) -> Option<Timestamp> {
        self.settings.pins.as_ref().map(|pins| pins.start)
    }

    fn export(
        &self,
        recording: WebApp,
        tours: &[Vec<Stop>],
        journeys: &[Journey],
        findings: &[Finding],
        file: &BaselineFile,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Exported, Error> {
        // The tests will start from a new browser, so they are tried in one.
        drop(recording);
        let mut app = self.open(0, &unlimited())?;
        let subject = file.relative(Path::new(&self.settings.subject));
        let statewalk_web::Export { files, regression_tests, finding_tests } =
            statewalk_web::export(&mut app, tours, journeys, findings, &subject, progress)?;
        Ok(Exported { files, regression_tests, finding_tests })
    }
}

/// Adds the lists of the keys, and `--mask-selector`. Nothing that is stored is lifted.
fn with_additions(settings: Settings, keys: &Keys, options: &Options) -> Settings {
    let mask_selectors = joined(settings.mask_selectors, &keys.mask_selector.0);
    let hang_after = keys.hang_after.as_ref().map(|span| span.0.0.as_millis() as u64);
    Settings {
        hang_after_millis: hang_after.unwrap_or(settings.hang_after_millis),
        fail_on: joined(settings.fail_on, &failing_kinds(Vec::new(), &keys.fail_on)),
        exclude: joined(settings.exclude, &keys.exclude.0),
        exclude_selectors: joined(settings.exclude_selectors, &keys.exclude_selector.0),
        ignore: joined(settings.ignore, &keys.ignore.0),
        invariants: joined(settings.invariants, &keys.invariant.0),
        mask_selectors: joined(mask_selectors, &options.values("mask_selector")),
        ..settings
    }
}

fn convert_paths(settings: &mut Settings, convert: impl Fn(&Path) -> PathBuf) {
    if !settings.subject.is_empty() && !settings.subject.contains("://") {
        settings.subject = convert(Path::new(&settings.subject)).to_string_lossy().into_owned();
    }
    settings.model = settings.model.as_deref().map(&convert);
    settings.storage_state = settings.storage_state.as_deref().map(convert);
}
