//! The app as the engine sees it: opened afresh, and acted on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use statewalk_core::screen::Screen;
use statewalk_core::{
    Budget, Candidate, Doubt, Fault, Fingerprint, Observation, Outcome, PictureSize, Record,
    SeenFault, Target,
};
use statewalk_heuristics::forms::Values;
use statewalk_heuristics::wildcards;

use crate::device::{Device, Task};
use crate::offers::{Action, Rules, controls_in, offers_on};
use crate::reading::{CAUGHT_EXCEPTION, Component, Dump, jpeg_of};
use crate::watch::{Sight, Watch};
use crate::{Error, Settings};

const TIME_TO_COME_TO_THE_FRONT: Duration = Duration::from_secs(4);
const MAX_SHEETS: u32 = 2;
const TIME_TO_LOAD: Duration = Duration::from_secs(5);
/// After this many such errors in a row as may go by themselves, the device is given up.
const MAX_SETBACKS: u32 = 3;

pub struct AndroidApp {
    pub(crate) settings: Settings,
    pub(crate) device: Device,
    pub(crate) watch: Watch,
    pub(crate) launcher: Component,
    pub(crate) clears_data: bool,
    /// `None` when only a reset can go on.
    pub(crate) scene: Option<Arc<Scene>>,
    rules: Rules,
    /// The activity that the app opens in, on which the deep links are offered.
    entrance: Option<String>,
    /// Screens that seemed to be loading, but stayed.
    never_loading: FxHashSet<Fingerprint>,
    setbacks: u32,
}

pub(crate) struct Scene {
    pub dump: Dump,
    pub offers: Vec<(Candidate, Action)>,
    screen: Screen,
}

impl AndroidApp {
    /// Installs the app, if there are APKs. With no serial, the device must be the only one.
    pub fn start(settings: Settings, serial: Option<&str>, budget: Budget) -> Result<Self, Error> {
        settings.check()?;
        let (package, files) = settings.files_to_install()?;
        let mut device = Device::connect(serial, budget)?;
        let is_own = !files.is_empty() && device.install(&package, &files, settings.clear_data)?;
        let clears_data = is_own || settings.clear_data;
        if !clears_data && !files.is_empty() {
            tracing::warn!(
                "{package} was on the device already, so its data is kept. Give --clear-data to start from none."
            );
        }
        let launcher = device.launcher_of(&package)?;
        device.stop_handwriting()?;
        let watch = Watch::new(&device, &package, settings.access.secrets())?;
        let rules = Rules {
            values: Values::new(settings.access.values.clone()),
            excluded: settings.exclude_widgets.clone(),
            can_be_called: device.can_be_called(),
        };
        let (scene, entrance, never_loading, setbacks) = Default::default();
        Ok(Self {
            settings,
            device,
            watch,
            launcher,
            clears_data,
            scene,
            rules,
            entrance,
            never_loading,
            setbacks,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Looks again while the screen is a splash or a spinner, unless it is known to stay one.
    pub(crate) fn look_when_loaded(&mut self) -> Result<Sight, Error> {
        let started = Instant::now();
        loop {
            let sight = self.watch.observe(&mut self.device)?;
            let Sight::App { activity, dump } = &sight else { return Ok(sight) };
            let print = dump.nodes.iter().fold(Fingerprint::of(activity), |print, node| {
                print.and_text(&node.class).and_text(&node.resource_id)
            });
            if !self.seems_to_load(dump) || self.never_loading.contains(&print) {
                return Ok(sight);
            }
            if started.elapsed() > TIME_TO_LOAD {
                self.never_loading.insert(print);
                return Ok(sight);
            }
        }
    }

    pub(crate) fn look_when_in_front(&mut self) -> Result<Sight, Error> {
        let (started, mut backs) = (Instant::now(), 0);
        loop {
            let sight = self.look_when_loaded()?;
            if !matches!(sight, Sight::Elsewhere(_)) || backs > MAX_SHEETS {
                return Ok(sight);
            }
            // The app may have opened another's sheet, such as one for choosing an account.
            if started.elapsed() > TIME_TO_COME_TO_THE_FRONT * (backs + 1) {
                backs += 1;
                self.device.press(&["BACK"])?;
            }
        }
    }

    /// Stops the app and opens it, without signing in.
    pub(crate) fn open(&mut self) -> Result<Sight, Error> {
        self.scene = None;
        self.device.hang_up()?;
        self.device.release_rotation()?;
        self.device.wake()?;
        self.device.stop(&self.settings.package, self.clears_data)?;
        self.watch.forget_log(&self.device)?;
        self.device.start(&self.launcher, Task::Fresh)?;
        match self.look_when_in_front()? {
            Sight::Elsewhere(package) => Err(Error::NotInFront(package)),
            Sight::Unreadable { why, .. } => Err(Error::Unreadable(why)),
            sight => Ok(sight),
        }
    }

    fn seems_to_load(&self, dump: &Dump) -> bool {
        let is_opening = self.scene.is_none();
        dump.nodes.iter().any(|node| node.class.ends_with(".ProgressBar"))
            || (is_opening && controls_in(dump).is_empty())
    }

    fn arrive(&mut self, sight: Sight) -> Outcome {
        self.setbacks = 0;
        let before = self.scene.take();
        let (activity, dump) = match sight {
            Sight::App { activity, dump } => (activity, dump),
            Sight::Unreadable { activity, .. } => {
                (activity, Dump { rotation: 0, nodes: Vec::new() })
            }
            Sight::Elsewhere(package) => return Outcome::Left(package),
            Sight::Broken => return Outcome::Lost,
        };
        let is_entrance = *self.entrance.get_or_insert_with(|| activity.clone()) == activity;
        let links = if is_entrance { &self.settings.links[..] } else { &[] };
        let offers = offers_on(&dump, &activity, &self.rules, links);
        let screen = dump.screen(&self.settings.package, &activity);
        let seen = Observation {
            reacted: before.is_none_or(|before| before.screen != screen),
            screen: screen.clone(),
            offers: offers.iter().map(|(offer, _)| offer.clone()).collect(),
            variants: Vec::new(),
        };
        self.scene = Some(Arc::new(Scene { dump, offers, screen }));
        Outcome::Arrived(seen)
    }

    fn step(&mut self, scene: &Scene, action: &Action) -> Result<Outcome, Error> {
        let earlier_faults = self.watch.faults.len();
        let sight = match self.perform(&scene.dump, action)? {
            Ok(sight) => sight,
            Err(refusal) => return Ok(Outcome::Refused(refusal)),
        };
        if matches!(sight, Sight::Elsewhere(_)) && !matches!(action, Action::Back) {
            self.come_back()?;
        }
        // Flutter logs the stack of only one such error in a process, so the next needs a new one.
        let mut faults = self.watch.faults[earlier_faults..].iter();
        let must_restart =
            faults.any(|fault| fault.kind == CAUGHT_EXCEPTION && !self.ignores(fault));
        Ok(self.arrive(if must_restart { Sight::Broken } else { sight }))
    }

    fn ignores(&self, fault: &Fault) -> bool {
        self.settings.ignore.iter().any(|text| wildcards::names(text, fault))
    }

    /// Passes on any error but one that may go by itself.
    fn bear(&mut self, error: Error) -> Result<(), Error> {
        self.setbacks += 1;
        let may_pass = match error {
            Error::Unanswered(_) => true,
            Error::NotInFront(_) | Error::Unreadable(_) => self.entrance.is_some(),
            _ => false,
        };
        if may_pass && self.setbacks < MAX_SETBACKS { Ok(()) } else { Err(error) }
    }
}

impl Target for AndroidApp {
    type Error = Error;

    fn reset(&mut self) -> Result<Outcome, Error> {
        let setbacks = self.setbacks;
        loop {
            match self.open().and_then(|sight| self.sign_in(sight)) {
                Ok(sight) => {
                    let outcome = self.arrive(sight);
                    // A device that opens the app but takes no action must not be tried for ever.
                    self.setbacks = setbacks;
                    return Ok(outcome);
                }
                Err(error) => self.bear(error)?,
            }
        }
    }

    fn act(&mut self, offer: usize) -> Result<Outcome, Error> {
        let Some(scene) = self.scene.clone() else { return Ok(Outcome::Aborted) };
        let Some((_, action)) = scene.offers.get(offer) else { return Ok(Outcome::Aborted) };
        self.step(&scene, action).or_else(|error| {
            self.scene = None;
            self.bear(error)?;
            // Input waits for an app that hangs.
            match self.watch.finds_crash(&self.device) {
                Ok(true) => Ok(self.arrive(Sight::Broken)),
                Ok(false) => Ok(Outcome::Aborted),
                Err(error) => self.bear(error).map(|()| Outcome::Aborted),
            }
        })
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        let faults = std::mem::take(&mut self.watch.faults);
        let faults = faults.into_iter().filter(|fault| !self.ignores(fault));
        let seen = |fault: Fault| SeenFault {
            doubt: (fault.kind == "anr").then_some(Doubt::BusyMachine),
            ..fault.into()
        };
        faults.map(seen).collect()
    }

    fn wait_for_late_faults(&mut self, _patience: Duration) -> Result<(), Error> {
        if self.scene.is_some() {
            self.watch.observe(&mut self.device).map(drop).or_else(|error| self.bear(error))?;
        }
        Ok(())
    }

    fn why_inconclusive(&self, _record: &Record) -> Vec<String> {
        let reason = "The device's log does not show the app's start, so crashes may go unseen. Turn logging on, such as under \"Logger buffer sizes\" in the developer options.";
        Vec::from_iter(self.watch.is_log_silent().then(|| reason.into()))
    }

    fn picture(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        jpeg_of(&self.device.screenshot().ok()?, size)
    }
}
