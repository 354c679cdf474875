//! The state of the tab and its popups, kept up to date from the browser's events.

use super::activity_log::ActivityLog;
use super::dialogs::{Dialogs, OtherAnswer};
use super::error::BrowserError;
use super::fault_log::{FaultLog, RawFault};
use super::guard::{Decision, Intercepted, RequestGuard};
use super::protocol::{Chooser, Event};
use super::responses::{ResponseContext, Servers};
use super::script_errors::{ErrorContext, Provenance};
use super::window::{Loading, Navigation, Window};
use crate::faults::StackFrame;

#[derive(Default)]
pub(super) struct TabState {
    /// The window that is acted on.
    pub window: Window,
    /// The windows that opened it, the tab first.
    pub openers: Vec<Window>,
    /// Popups that have opened since the page last settled.
    pub popups: Vec<Window>,
    /// The page has announced a popup, which has not been seen yet.
    pub expects_popup: bool,
    /// How many popups the current action has entered.
    pub popups_entered: usize,
    /// The popup that was acted on has closed itself.
    pub lost_popup: bool,
    pub guard: RequestGuard,
    pub dialogs: Dialogs,
    /// Whether the browser saw the current action do anything.
    pub reacted: bool,
    pub choosers: Vec<Chooser>,
    pub paused_in: Option<Vec<StackFrame>>,
    /// Why the tab has ended, if it has.
    pub end: Option<BrowserError>,
    /// The number of the current action.
    pub action: u64,
    pub raw_faults: FaultLog,
    pub log: ActivityLog,
    pub servers: Servers,
    /// The browser's name and version.
    pub product: String,
    /// What the hooks have said of the exception that the browser is about to report.
    provenance: Provenance,
}

impl TabState {
    pub fn new(guard: RequestGuard, dialogs: Dialogs) -> Self {
        Self { guard, dialogs, ..Self::default() }
    }

    pub fn begin_action(&mut self, other_answer: Option<OtherAnswer>) {
        (self.reacted, self.popups_entered) = (false, 0);
        (self.action, self.provenance) = (self.action + 1, Provenance::default());
        self.servers.begin_action();
        self.window.blocked = None;
        self.window.requests.begin_action();
        self.window.responses.begin_action();
        self.dialogs.begin_action(other_answer);
    }

    fn add(&mut self, raw: Option<RawFault>, exception_id: Option<u64>) {
        let Some(raw) = raw else { return };
        self.reacted |= raw.action == self.action;
        self.raw_faults.add(raw, exception_id);
    }

    /// Goes back to the window that opened this one, if one did. Returns the id of this one.
    pub fn leave_popup(&mut self) -> Option<String> {
        let opener = self.openers.pop()?;
        self.reacted = true;
        Some(std::mem::replace(&mut self.window, opener).id)
    }

    pub fn follow(&mut self, id: &str, event: Event) {
        let origin = &self.guard.scope.origin;
        let mut windows =
            std::iter::once(&mut self.window).chain(&mut self.openers).chain(&mut self.popups);
        let Some(window) = windows.find(|window| window.id == id) else { return };
        match event {
            Event::Closed => self.remove_window(id),
            Event::Crashed => self.end = Some(BrowserError::Crashed),
            Event::PopupAnnounced => (self.reacted, self.expects_popup) = (true, true),
            Event::Navigation(navigation) => {
                self.reacted |=
                    matches!(navigation, Navigation::Started | Navigation::WithinDocument);
                window.follow(navigation);
            }
            Event::Reacted => self.reacted = true,
            Event::FrameShown { frame, origin } => _ = window.frames.insert(frame, origin),
            Event::FrameGone(frame) => _ = window.frames.remove(&frame),
            Event::Request(request, progress) => {
                self.log.follow(&request, &progress);
                window.requests.follow(&request, &progress);
                let context =
                    ResponseContext { origin, servers: &mut self.servers, action: self.action };
                let raw = window.responses.follow(request, progress, context);
                self.add(raw, None);
            }
            Event::FileWanted(chooser) => {
                (self.reacted, self.log.has_asked_for_a_file) = (true, true);
                self.choosers.push(chooser);
            }
            Event::Thrown(_, thrown) if thrown.is_refusal_of_the_clipboard() => {}
            Event::Thrown(id, thrown) => {
                let mut page = ErrorContext {
                    window,
                    origin,
                    servers: &self.servers,
                    action: self.action,
                    log: &mut self.log,
                };
                let raw = page.fault_of(thrown, &mut self.provenance);
                self.add(raw, id);
            }
            Event::Logged(text) => self.log.note_console(text, false),
            Event::Revoked(id) => self.raw_faults.revoke(id),
            // The tab answers these.
            Event::Intercepted(_)
            | Event::Challenged(_)
            | Event::DialogOpened(_)
            | Event::Paused(_)
            | Event::Opened
            | Event::WorkerStarted(_) => {}
        }
    }

    pub fn decide(&mut self, frame: &str, request: &Intercepted) -> Decision {
        let mut windows =
            std::iter::once(&mut self.window).chain(&mut self.openers).chain(&mut self.popups);
        let window = windows.find(|window| window.id == frame);
        let decision = self.guard.decide(request, window.is_some());
        if let (Some(window), Decision::Stop(destination)) = (window, &decision) {
            window.blocked = Some(destination.clone());
        }
        decision
    }

    pub fn add_popup(&mut self, popup: &str) {
        let window = Window { id: popup.into(), loading: Loading::Requested, ..Window::default() };
        self.popups.push(window);
        (self.reacted, self.expects_popup) = (true, false);
    }

    fn remove_window(&mut self, id: &str) {
        self.popups.retain(|popup| popup.id != id);
        if self.openers.first().unwrap_or(&self.window).id == id {
            self.end = Some(BrowserError::Closed);
        } else if self.window.id == id {
            self.lost_popup = self.leave_popup().is_some();
        } else {
            self.openers.retain(|opener| opener.id != id);
        }
    }
}
