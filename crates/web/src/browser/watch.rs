//! What the browser's events say about the tab and its popups, and the answers that some need at once.

use serde_json::{Value, json};
use statewalk_core::Fault;

use super::connection::Message;
use super::coverage::Scripts;
use super::dialogs::Dialogs;
use super::guard::{BLANK_PATH, Guard};
use super::tab::Trouble;
use super::thrown;
use super::window::{Loading, Window};
use crate::faults::{self, Frame};

/// A page that throws in a loop must not fill the memory.
const MOST_FAULTS_PER_STEP: usize = 200;

pub(super) type Command = (&'static str, Value);

/// A command with its session. `None` is the browser's own.
pub(super) type Answer = (Option<String>, Command);

pub(super) struct Watch {
    /// The one that is acted on.
    pub window: Window,
    /// Those that opened it, the tab first.
    pub openers: Vec<Window>,
    /// Popups that have opened since the page last settled.
    pub popups: Vec<Window>,
    /// The page has said that it opens one, which has not been seen yet.
    pub expects_popup: bool,
    /// By the current action.
    pub popups_entered: usize,
    /// The popup that was acted on has closed itself.
    pub lost_popup: bool,
    /// What a window needs before its first script runs.
    pub preparation: Vec<Command>,
    pub guard: Guard,
    pub dialogs: Dialogs,
    pub scripts: Scripts,
    /// Whether the browser saw the current action do anything.
    pub reacted: bool,
    /// The frame and node of each file input that waits for a file.
    pub choosers: Vec<(String, Value)>,
    pub paused_in: Option<Vec<Frame>>,
    /// Why the tab is no more.
    pub end: Option<Trouble>,
    /// With the id by which the browser may take an exception back.
    faults: Vec<(Option<u64>, Fault)>,
}

impl Watch {
    pub fn new(guard: Guard, dialogs: Dialogs, preparation: Vec<Command>) -> Self {
        Self {
            window: Window::default(),
            openers: Vec::new(),
            popups: Vec::new(),
            expects_popup: false,
            popups_entered: 0,
            lost_popup: false,
            preparation,
            guard,
            dialogs,
            scripts: Scripts::default(),
            reacted: false,
            choosers: Vec::new(),
            paused_in: None,
            end: None,
            faults: Vec::new(),
        }
    }

    pub fn begin_action(&mut self, declines: Option<u32>) {
        (self.reacted, self.popups_entered) = (false, 0);
        self.window.blocked = None;
        self.window.requests.begin_action();
        (self.dialogs.asked, self.dialogs.declines) = (0, declines);
        self.dialogs.answers.clear();
    }

    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.faults.drain(..).map(|(_, fault)| fault).collect()
    }

    pub fn note(&mut self, exception_id: Option<u64>, fault: Fault) {
        self.reacted = true;
        if self.faults.len() < MOST_FAULTS_PER_STEP {
            self.faults.push((exception_id, fault));
        }
    }

    /// Goes back to the window that opened this one, if one did. Returns the id of this one.
    pub fn leave_popup(&mut self) -> Option<String> {
        let opener = self.openers.pop()?;
        self.reacted = true;
        Some(std::mem::replace(&mut self.window, opener).id)
    }

    /// Returns the commands that the event calls for.
    pub fn take_in(&mut self, message: Message) -> Vec<Answer> {
        let Message { method, params: event, session_id: session, .. } = message;
        let command = match method.as_str() {
            "Fetch.requestPaused" => Some(self.rule_on(&event)),
            "Fetch.authRequired" => {
                Some(("Fetch.continueWithAuth", self.guard.answer_challenge(&event)))
            }
            "Target.attachedToTarget" if event["waitingForDebugger"] == true => {
                return self.welcome(&event);
            }
            "Target.targetDestroyed" => {
                self.bury(text(&event["targetId"]));
                None
            }
            "Page.javascriptDialogOpening" => {
                self.reacted = true;
                Some(("Page.handleJavaScriptDialog", self.dialogs.answer(&event)))
            }
            "Debugger.paused" => {
                self.paused_in = Some(thrown::paused_frames(&event, &self.scripts));
                // V8 also pauses by itself when memory runs out, which would pass for a hang.
                Some(("Debugger.resume", json!({})))
            }
            _ => {
                self.follow(&method, &event, session.as_deref());
                None
            }
        };
        command.map(|command| (session, command)).into_iter().collect()
    }

    fn follow(&mut self, method: &str, event: &Value, session: Option<&str>) {
        let origin = &self.guard.scope.origin;
        let mut windows =
            std::iter::once(&mut self.window).chain(&mut self.openers).chain(&mut self.popups);
        let Some(window) = windows.find(|window| window.session.as_deref() == session) else {
            return;
        };
        window.take_in(method, event);
        let in_main_frame = event["frameId"] == *window.id;
        match method {
            "Page.frameNavigated" if text(&event["frame"]["url"]).ends_with(BLANK_PATH) => {
                window.blocked = Some("the page before the app".into());
            }
            "Page.frameStartedLoading" if in_main_frame => self.reacted = true,
            "Page.navigatedWithinDocument" | "Page.downloadWillBegin" => self.reacted = true,
            "Page.windowOpen" => (self.reacted, self.expects_popup) = (true, true),
            "Page.fileChooserOpened" => {
                self.reacted = true;
                self.choosers
                    .push((text(&event["frameId"]).into(), event["backendNodeId"].clone()));
            }
            "Runtime.exceptionThrown" => {
                let details = &event["exceptionDetails"];
                let mut fault = thrown::exception(details, origin);
                if let Some(script) = &window.requests.missing_script {
                    fault = faults::excused_by(script, fault);
                }
                self.note(details["exceptionId"].as_u64(), fault);
            }
            // A rejection that found its handler late is no fault.
            "Runtime.exceptionRevoked" => {
                self.faults.retain(|(id, _)| *id != event["exceptionId"].as_u64())
            }
            "Runtime.consoleAPICalled" if event["type"] == "error" => {
                let fault = thrown::console_error(event, origin);
                self.note(None, fault);
            }
            "Debugger.scriptParsed" => self.scripts.note(event, origin),
            "Inspector.targetCrashed" => self.end = Some(Trouble::Crashed),
            _ if method.starts_with("Network.") => {
                if let Some(fault) = window.requests.take_in(method, event, in_main_frame, origin) {
                    self.note(None, fault);
                }
            }
            _ => {}
        }
    }

    fn rule_on(&mut self, request: &Value) -> Command {
        let mut windows =
            std::iter::once(&mut self.window).chain(&mut self.openers).chain(&mut self.popups);
        let window = windows.find(|window| request["frameId"] == *window.id);
        let ruling = self.guard.rule_on(request, window.is_some());
        if let (Some(window), Some(place)) = (window, ruling.stopped) {
            window.blocked = Some(place);
        }
        (ruling.method, ruling.params)
    }

    /// A new window waits until it has been prepared.
    fn welcome(&mut self, attached: &Value) -> Vec<Answer> {
        let session = Some(text(&attached["sessionId"]).to_owned());
        let id = text(&attached["targetInfo"]["targetId"]).into();
        self.popups.push(Window {
            id,
            session: session.clone(),
            loading: Loading::Requested,
            ..Window::default()
        });
        self.expects_popup = false;
        let commands = self
            .preparation
            .iter()
            .cloned()
            .chain([("Runtime.runIfWaitingForDebugger", json!({}))]);
        commands.map(|command| (session.clone(), command)).collect()
    }

    fn bury(&mut self, id: &str) {
        self.popups.retain(|popup| popup.id != id);
        if self.openers.first().unwrap_or(&self.window).id == id {
            self.end = Some(Trouble::Closed);
        } else if self.window.id == id {
            self.lost_popup = self.leave_popup().is_some();
        } else {
            self.openers.retain(|opener| opener.id != id);
        }
    }
}

/// The string, or an empty one for anything else.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
