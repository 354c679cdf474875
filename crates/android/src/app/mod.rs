//! The app as the engine sees it. Start at the [`Target`] implementation: a reset stops the app,
//! opens it and signs in, and a step performs an action and observes where that has led.

mod observer;
mod oracles;
mod perform;
mod sign_in;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use statewalk_core::screen::Screen;
use statewalk_core::{
    Budget, Candidate, Doubt, Fault, FaultContext, Finding, Fingerprint, Marks, Observation,
    Outcome, PictureSize, Probe, SeenFault, Severity, StepLog, Target,
};
use statewalk_heuristics::forms::Values;
use statewalk_heuristics::wildcards;

use crate::actions::{Action, Rules, candidates_on, controls_in};
use crate::device::{Device, Task};
use crate::parse::{CAUGHT_EXCEPTION, Component, Dump, LOGGED_ERROR, dimensions_of, jpeg_of};
use crate::{Error, Settings};
use observer::{Foreground, Observer};
use oracles::Oracles;
pub(crate) use oracles::{JUNK_TEXT, LOST_DATA, lost_text_in};
pub(crate) use perform::length_held_by;

/// The kinds that leave the exit code alone, unless the user asks otherwise.
pub const WARNING_KINDS: [&str; 3] = [JUNK_TEXT, LOGGED_ERROR, LOST_DATA];

const TIME_TO_COME_TO_THE_FRONT: Duration = Duration::from_secs(4);
/// How often Back is pressed at the start, to close what other apps have put in front.
const MAX_SHEETS: u32 = 2;
const TIME_TO_LOAD: Duration = Duration::from_secs(5);
/// The run fails after this many transient errors in a row, such as adb timing out.
const MAX_TRANSIENT_ERRORS: u32 = 3;

pub struct AndroidApp {
    pub(crate) settings: Settings,
    device: Device,
    pub(crate) observer: Observer,
    launcher: Component,
    pub(crate) clears_data: bool,
    /// `None` when only a reset can go on.
    pub(crate) current: Option<Arc<CurrentScreen>>,
    rules: Rules,
    oracles: Oracles,
    /// The activity that the app opens in, on which the deep links are offered.
    launch_activity: Option<String>,
    /// Screens that seemed to be loading, but stayed.
    never_loading: FxHashSet<Fingerprint>,
    transient_errors: u32,
    /// Unturned, and turned by a quarter, once each is known.
    screen_sizes: [Option<[u32; 2]>; 2],
}

pub(crate) struct CurrentScreen {
    pub dump: Dump,
    pub candidates: Vec<(Candidate, Action)>,
    screen: Screen,
}

impl AndroidApp {
    /// Installs the app, if there are APKs. With no serial, the device must be the only one.
    pub fn start(settings: Settings, serial: Option<&str>, budget: Budget) -> Result<Self, Error> {
        settings.check()?;
        let (package, files) = settings.files_to_install()?;
        let mut device = Device::connect(serial, budget)?;
        if settings.needs_no_data && !settings.clear_data && !device.may_erase(&package)? {
            return Err(Error::HasData(package));
        }
        let is_own = !files.is_empty() && device.install(&package, &files, settings.clear_data)?;
        let clears_data = is_own || settings.clear_data;
        if !clears_data && !files.is_empty() {
            tracing::warn!(
                "{package} was on the device already, so its data is kept. Give --clear-data to start from none."
            );
        }
        let launcher = device.launcher_of(&package)?;
        device.stop_handwriting()?;
        let observer = Observer::new(&device, &package, settings.access.secrets())?;
        let rules = Rules {
            values: Values::new(settings.access.values.clone()),
            excluded: settings.exclude_widgets.clone(),
            can_be_called: device.can_be_called(),
        };
        let (current, launch_activity, never_loading, transient_errors) = Default::default();
        Ok(Self {
            settings,
            device,
            observer,
            launcher,
            clears_data,
            current,
            rules,
            oracles: Oracles::default(),
            launch_activity,
            never_loading,
            transient_errors,
            screen_sizes: [None; 2],
        })
    }

    /// Waits while the screen is a splash or a spinner, unless that one has never gone away before.
    fn observe_when_loaded(&mut self) -> Result<Foreground, Error> {
        let started = Instant::now();
        loop {
            let foreground = self.observer.observe(&mut self.device)?;
            let Foreground::App { activity, dump } = &foreground else { return Ok(foreground) };
            let print = dump.nodes.iter().fold(Fingerprint::of(activity), |print, node| {
                print.and_text(&node.class).and_text(&node.resource_id)
            });
            if !self.seems_to_load(dump) || self.never_loading.contains(&print) {
                return Ok(foreground);
            }
            if started.elapsed() > TIME_TO_LOAD {
                self.never_loading.insert(print);
                return Ok(foreground);
            }
        }
    }

    fn observe_when_in_front(&mut self) -> Result<Foreground, Error> {
        let (started, mut backs) = (Instant::now(), 0);
        loop {
            let foreground = self.observe_when_loaded()?;
            if !matches!(foreground, Foreground::Elsewhere(_)) || backs > MAX_SHEETS {
                return Ok(foreground);
            }
            // The app may have opened another's sheet, such as one for choosing an account.
            if started.elapsed() > TIME_TO_COME_TO_THE_FRONT * (backs + 1) {
                backs += 1;
                self.device.press(&["BACK"])?;
            }
        }
    }

    /// Stops the app and opens it, without signing in.
    fn open(&mut self) -> Result<Foreground, Error> {
        self.current = None;
        self.device.hang_up()?;
        self.device.release_rotation()?;
        self.device.wake()?;
        self.device.stop(&self.settings.package, self.clears_data)?;
        self.observer.forget_log(&self.device)?;
        self.device.start(&self.launcher, Task::Fresh)?;
        match self.observe_when_in_front()? {
            Foreground::Elsewhere(package) => Err(Error::NotInFront(package)),
            Foreground::Unreadable { why, .. } => Err(Error::Unreadable(why)),
            foreground => Ok(foreground),
        }
    }

    fn seems_to_load(&self, dump: &Dump) -> bool {
        let is_opening = self.current.is_none();
        dump.nodes.iter().any(|node| node.class.ends_with(".ProgressBar"))
            || (is_opening && controls_in(dump).is_empty())
    }

    fn outcome_of(&mut self, foreground: Foreground) -> Outcome {
        self.transient_errors = 0;
        let before = self.current.take();
        let (activity, dump) = match foreground {
            Foreground::App { activity, dump } => (activity, dump),
            Foreground::Unreadable { activity, .. } => (activity, Dump::default()),
            Foreground::Elsewhere(package) => return Outcome::Left(package),
            Foreground::Broken => return Outcome::Lost,
        };
        let is_launch_activity =
            *self.launch_activity.get_or_insert_with(|| activity.clone()) == activity;
        let links = if is_launch_activity { &self.settings.links[..] } else { &[] };
        let candidates = candidates_on(&dump, &activity, &self.rules, links);
        let screen = dump.screen(&self.settings.package, &activity);
        let seen = Observation {
            reacted: before.is_none_or(|before| before.screen != screen),
            screen: screen.clone(),
            candidates: candidates.iter().map(|(candidate, _)| candidate.clone()).collect(),
            variants: Vec::new(),
        };
        self.current = Some(Arc::new(CurrentScreen { dump, candidates, screen }));
        Outcome::Arrived(seen)
    }

    fn step(&mut self, current: &CurrentScreen, action: &Action) -> Result<Outcome, Error> {
        let earlier_faults = self.observer.faults.len();
        let foreground = match self.perform(&current.dump, action)? {
            Ok(foreground) => foreground,
            Err(refusal) => return Ok(Outcome::Refused(refusal)),
        };
        if matches!(foreground, Foreground::Elsewhere(_)) && !matches!(action, Action::Back) {
            self.come_back()?;
        }
        // Flutter logs the stack of only one such error in a process, so the next needs a new one.
        let mut faults = self.observer.faults[earlier_faults..].iter();
        let must_restart =
            faults.any(|fault| fault.kind == CAUGHT_EXCEPTION && !self.ignores(fault));
        let outcome = self.outcome_of(if must_restart { Foreground::Broken } else { foreground });
        if let Some(after) = &self.current {
            self.observer.faults.extend(self.oracles.judge(current, action, after));
        }
        Ok(outcome)
    }

    fn ignores(&self, fault: &Fault) -> bool {
        self.settings.ignore.iter().any(|text| wildcards::matches_fault(text, fault))
    }

    /// Swallows a transient error, up to [`MAX_TRANSIENT_ERRORS`] in a row, and returns any other.
    fn tolerate(&mut self, error: Error) -> Result<(), Error> {
        self.transient_errors += 1;
        let is_transient = match error {
            Error::Unanswered(_) => true,
            Error::NotInFront(_) | Error::Unreadable(_) => self.launch_activity.is_some(),
            _ => false,
        };
        if is_transient && self.transient_errors < MAX_TRANSIENT_ERRORS {
            Ok(())
        } else {
            Err(error)
        }
    }
}

impl Target for AndroidApp {
    type Error = Error;

    fn reset(&mut self) -> Result<Outcome, Error> {
        let transient_errors = self.transient_errors;
        loop {
            match self.open().and_then(|foreground| self.sign_in(foreground)) {
                Ok(foreground) => {
                    let outcome = self.outcome_of(foreground);
                    self.oracles.begin_walk(self.current.as_deref());
                    // A device that opens the app but takes no action must not be tried for ever.
                    self.transient_errors = transient_errors;
                    return Ok(outcome);
                }
                Err(error) => self.tolerate(error)?,
            }
        }
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Error> {
        let Some(current) = self.current.clone() else { return Ok(Outcome::Aborted) };
        let Some((_, action)) = current.candidates.get(candidate) else {
            return Ok(Outcome::Aborted);
        };
        self.step(&current, action).or_else(|error| {
            self.current = None;
            self.tolerate(error)?;
            // Input to an app that hangs times out, so the log may show an ANR.
            match self.observer.finds_crash(&self.device) {
                Ok(true) => Ok(self.outcome_of(Foreground::Broken)),
                Ok(false) => Ok(Outcome::Aborted),
                Err(error) => self.tolerate(error).map(|()| Outcome::Aborted),
            }
        })
    }

    fn take_turn(&mut self) -> Result<(), Error> {
        let (package, files) = self.settings.files_to_install()?;
        self.device.install(&package, &files, self.clears_data).map(drop)
    }

    fn probe(&self) -> Option<Probe> {
        let is_ignored = self.settings.ignore.iter().any(|pattern| pattern == LOST_DATA);
        self.oracles.probe(self.current.as_ref().filter(|_| !is_ignored)?)
    }

    /// The first release kept Java's stack for a crash of React Native, and had JavaScript's at the
    /// end of the message.
    fn was_stored_as(fault: &Fault, stored: &Fault) -> bool {
        fault.kind == "crash" && stored.message.starts_with(&fault.message)
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        let faults = std::mem::take(&mut self.observer.faults);
        let faults = faults.into_iter().filter(|fault| !self.ignores(fault));
        let seen = |mut fault: Fault| {
            if self.settings.fail_on.contains(&fault.kind) {
                fault.severity = Severity::Failure;
            }
            SeenFault { doubt: (fault.kind == "anr").then_some(Doubt::BusyMachine), ..fault.into() }
        };
        faults.map(seen).collect()
    }

    fn wait_for_late_faults(&mut self, _timeout: Duration) -> Result<(), Error> {
        if self.current.is_none() {
            return Ok(());
        }
        self.observer.observe(&mut self.device).map(drop).or_else(|error| self.tolerate(error))
    }

    fn why_faults_are_unseen(&self) -> Option<String> {
        let reason = "The device's log does not show the app's start, so crashes may go unseen. Turn logging on, such as under \"Logger buffer sizes\" in the developer options.";
        let has_opened = self.launch_activity.is_some();
        (has_opened && self.observer.is_log_silent()).then(|| reason.into())
    }

    fn point_out(&mut self, index: usize) -> Option<Marks> {
        let CurrentScreen { dump, candidates, .. } = self.current.as_deref()?;
        let node = match candidates.get(index)?.1 {
            Action::Tap(node) | Action::LongPress(node) | Action::Scroll(node, _) => Some(node),
            Action::Type { field, .. } => Some(field),
            _ => None,
        };
        let size = &mut self.screen_sizes[usize::from(dump.rotation % 2)];
        if size.is_none() {
            *size = dimensions_of(&self.device.screenshot().ok()?);
        }
        let [width, height] = (*size)?;
        let bounds = node.and_then(|node| dump.nodes.get(node)).map(|node| node.bounds);
        let boxes = bounds.map(|it| [it.left, it.top, it.right - it.left, it.bottom - it.top]);
        Some(Marks { width, height, boxes: Vec::from_iter(boxes) })
    }

    fn context_of(&mut self, _: &Finding, _: &[&StepLog]) -> Option<FaultContext> {
        Some(FaultContext::default())
    }

    fn picture(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        jpeg_of(&self.device.screenshot().ok()?, size)
    }
}
