//! Finds out where an action has led, and clears away what the system puts in front of the app.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use statewalk_core::Fault;
use statewalk_heuristics::Secrets;
use statewalk_heuristics::secrets::keys_among;

use crate::Error;
use crate::actions::middle_of;
use crate::device::{Device, Log};
use crate::parse::{Dump, Focus, Processes, Window, faults_in, is_fatal, scrubbed};

/// An app may ask for one permission after another.
const MAX_OBSERVATIONS: usize = 12;
const MAX_FAILED_DUMPS: usize = 4;
/// In the error of a dump that failed because the UI was never idle for a second.
const NOT_IDLE: &str = "idle";
/// Android collects stacks before it logs an ANR or a tombstone.
const TIME_TO_LOG: Duration = Duration::from_secs(10);
const TIME_FOR_A_STACK: Duration = Duration::from_secs(3);
/// A guess at how much of a report can be logged before it is recognised as one.
const MAX_LINES_OF_A_PARTIAL_REPORT: usize = 500;
const TIME_TO_FOCUS: Duration = Duration::from_secs(2);

/// The ends of the ids of buttons that agree, in the permission dialogs of each version.
const ALLOW: [&str; 5] = [
    "permission_allow_foreground_only_button",
    "permission_allow_button",
    "permission_allow_all_button",
    "permission_allow_one_time_button",
    "continue_button",
];
/// Those that dismiss a dialog of the system's, such as on another app's ANR.
const DISMISS: [&str; 4] = ["aerr_wait", "aerr_close", "ok", "button1"];

/// What is in front on the device.
pub(super) enum Foreground {
    App {
        activity: String,
        dump: Dump,
    },
    /// The app is in front, but no dump could be had, for this reason.
    Unreadable {
        activity: String,
        why: String,
    },
    /// This package is in front.
    Elsewhere(String),
    /// The app has crashed or hangs.
    Broken,
}

pub(crate) struct Observer {
    package: String,
    secrets: Secrets,
    log: Log,
    processes: Processes,
    /// What was logged since the last fault or reset.
    logged: String,
    pub faults: Vec<Fault>,
    /// Set when observing closes the keyboard, which an exported flow must then do too.
    pub has_closed_keyboard: bool,
    /// The activities whose UI was never idle. They get no retries, as a failed dump takes ten seconds.
    never_idle: FxHashSet<String>,
}

impl Observer {
    pub fn new(device: &Device, package: &str, secrets: Secrets) -> Result<Self, Error> {
        Ok(Self {
            package: package.into(),
            secrets,
            log: Log::from_now(device)?,
            processes: Processes::of(package),
            logged: String::new(),
            faults: Vec::new(),
            has_closed_keyboard: false,
            never_idle: FxHashSet::default(),
        })
    }

    /// Takes one dump if the app is in front and idle, and more if a dialog must be answered first.
    pub(super) fn observe(&mut self, device: &mut Device) -> Result<Foreground, Error> {
        let (mut failures, mut in_front, mut has_closed_keyboard) = (0, String::new(), false);
        for _ in 0..MAX_OBSERVATIONS {
            let (dump, focus) = (device.dump()?, settled_focus(device)?);
            if self.has_crashed_or_hung(device, &focus)? {
                return Ok(Foreground::Broken);
            }
            let (holder, activity) = match (&focus.activity, &focus.window) {
                (Some(own), _) | (_, Some(Window::Of(own))) => (&*own.package, own.class.clone()),
                _ => ("", String::new()),
            };
            let mut dump = match dump {
                Ok(dump) => dump,
                Err(why) => {
                    failures += 1;
                    let is_hopeless = why.contains(NOT_IDLE) && self.never_idle.contains(&activity);
                    if failures < MAX_FAILED_DUMPS && !is_hopeless {
                        prepare_for_next_dump(device, &why)?;
                        continue;
                    }
                    return Ok(self.unreadable(holder, activity, why));
                }
            };
            in_front = dump.nodes.first().map(|top| top.package.clone()).unwrap_or_default();
            let is_error_dialog =
                matches!(focus.window, Some(Window::NotResponding(_) | Window::Crashed(_)));
            if let Some(answer) =
                answer_to(&dump, &in_front, is_error_dialog || holder == self.package)
            {
                device.tap(middle_of(&dump, answer))?;
            } else if in_front != self.package && holder != self.package {
                return Ok(Foreground::Elsewhere(in_front));
            } else if in_front != self.package && !is_activity_of(&focus, &self.package) {
                // Such as an offer to save a password.
                device.press(&["BACK"])?;
            } else if in_front == self.package && [&*self.package, ""].contains(&holder) {
                // The app lays itself out anew when the keyboard goes.
                if !has_closed_keyboard && device.shows_keyboard()? {
                    (has_closed_keyboard, self.has_closed_keyboard) = (true, true);
                    device.close_keyboard()?;
                    continue;
                }
                self.never_idle.remove(&activity);
                self.scrub(&mut dump);
                return Ok(Foreground::App { activity, dump });
            }
        }
        let why = "another window keeps taking the focus".into();
        Ok(self.unreadable(&in_front, String::new(), why))
    }

    /// Collects the log's new faults, and returns whether the app has crashed or hangs by one.
    pub fn finds_crash(&mut self, device: &Device) -> Result<bool, Error> {
        let mut faults = self.read_log(device)?;
        if faults.is_empty() {
            // Otherwise an app that logs much would have all of it parsed again at each step.
            let kept_from = self.logged.rmatch_indices('\n').nth(MAX_LINES_OF_A_PARTIAL_REPORT);
            self.logged.drain(..kept_from.map_or(0, |(at, _)| at + 1));
            return Ok(false);
        }
        // Wait for the rest of the report, since a partial stack would give the finding another id.
        let started = Instant::now();
        device.until(TIME_TO_LOG, || {
            let before = std::mem::replace(&mut faults, self.read_log(device)?);
            let awaits_stack =
                |fault: &Fault| fault.kind == "native-crash" && fault.stack.is_empty();
            let is_whole = !faults.iter().any(awaits_stack) || started.elapsed() > TIME_FOR_A_STACK;
            // An app that goes on may go on logging errors, too.
            let has_grown = !faults.starts_with(&before)
                || faults[before.len()..].iter().any(|later| !before.contains(later));
            Ok((is_whole && !has_grown).then_some(()))
        })?;
        self.logged.clear();
        let has_crashed = faults.iter().any(is_fatal);
        for mut fault in faults {
            for text in fault.stack.iter_mut().chain([&mut fault.message, &mut fault.cause]) {
                self.secrets.scrub(text);
            }
            self.faults.push(fault);
        }
        Ok(has_crashed)
    }

    /// What a process logged as it was stopped is not the next one's fault.
    pub fn forget_log(&mut self, device: &Device) -> Result<(), Error> {
        self.logged.clear();
        self.processes.learn(&self.log.new_lines(device)?);
        Ok(())
    }

    /// Android logs the start of each process, unless it logs nothing.
    pub fn is_log_silent(&self) -> bool {
        !self.processes.has_any()
    }

    /// The faults since those that were last collected.
    fn read_log(&mut self, device: &Device) -> Result<Vec<Fault>, Error> {
        let new_lines = self.log.new_lines(device)?;
        self.processes.learn(&new_lines);
        self.logged += &scrubbed(&new_lines, &self.secrets);
        Ok(faults_in(&self.logged, &self.processes))
    }

    fn has_crashed_or_hung(&mut self, device: &Device, focus: &Focus) -> Result<bool, Error> {
        match &focus.window {
            Some(Window::NotResponding(process) | Window::Crashed(process))
                if self.processes.has_name(process) =>
            {
                device.until(TIME_TO_LOG, || Ok(self.finds_crash(device)?.then_some(())))?;
                Ok(true)
            }
            _ => self.finds_crash(device),
        }
    }

    fn unreadable(&mut self, holder: &str, activity: String, why: String) -> Foreground {
        let is_news = self.never_idle.insert(activity.clone());
        if holder != self.package && !holder.is_empty() {
            return Foreground::Elsewhere(holder.into());
        }
        if is_news {
            tracing::warn!("A screen of {activity} cannot be read, so it is not explored: {why}.");
        }
        Foreground::Unreadable { activity, why }
    }

    fn scrub(&self, dump: &mut Dump) {
        let texts = dump.nodes.iter().flat_map(|node| [&*node.hint, &node.description, &node.text]);
        let mut secrets = self.secrets.clone();
        secrets.add(&keys_among(texts));
        for node in &mut dump.nodes {
            for text in [&mut node.text, &mut node.description, &mut node.hint] {
                secrets.scrub(text);
            }
        }
    }
}

/// Between two activities, nothing has the focus.
fn settled_focus(device: &Device) -> Result<Focus, Error> {
    let is_settled = |focus: &Focus| focus.window.is_some() || focus.activity.is_some();
    let settled = device.until(TIME_TO_FOCUS, || Ok(Some(device.focus()?).filter(is_settled)))?;
    settled.map_or_else(|| device.focus(), Ok)
}

fn is_activity_of(focus: &Focus, package: &str) -> bool {
    match &focus.window {
        Some(Window::Of(window)) => window.package == package,
        // Back would go to whatever gets the focus next.
        None => true,
        Some(_) => false,
    }
}

/// Gives the next dump a better chance.
fn prepare_for_next_dump(device: &mut Device, why: &str) -> Result<(), Error> {
    if why.contains(NOT_IDLE) {
        return device.stop_animations();
    }
    // An app that hangs gives no dump, and Android notices only if input is waiting.
    match device.press(&["UNKNOWN"]) {
        Err(Error::Unanswered(_)) => Ok(()),
        pressed => pressed,
    }
}

/// The button that grants a permission, or that dismisses a notice of the system's.
fn answer_to(dump: &Dump, package: &str, may_be_a_notice: bool) -> Option<usize> {
    let asks_permission =
        package.ends_with(".packageinstaller") || package.ends_with(".permissioncontroller");
    let ids: &[&str] = match package {
        _ if asks_permission => &ALLOW,
        "android" if may_be_a_notice => &DISMISS,
        // The notice on full screens.
        "com.android.systemui" if may_be_a_notice => &["ok"],
        _ => &[],
    };
    ids.iter().find_map(|id| dump.nodes.iter().position(|node| node.id_name() == *id))
}
