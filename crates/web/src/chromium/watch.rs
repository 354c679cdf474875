//! What the browser's events say about the tab, and the answers that some of them need at once.

use serde_json::{Value, json};
use statewalk_core::Fault;

use super::coverage::Scripts;
use super::requests::Requests;
use super::tab::Trouble;
use super::thrown;
use crate::faults::Frame;
use crate::site::Origin;

pub(super) const READER_WORLD: &str = "statewalk";
/// An empty page on the app's origin, which statewalk answers for itself.
pub(super) const BLANK_PATH: &str = "/__statewalk/blank";
/// A page that throws in a loop must not fill the memory.
const MOST_FAULTS_PER_STEP: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Loading {
    /// The page has asked for a navigation, which may yet be called off.
    Requested,
    Started,
    Parsed,
    Done,
}

pub(super) struct Watch {
    pub origin: Origin,
    /// The tab's id, which is also that of its main frame.
    pub tab_id: String,
    /// 0 while the main frame has none.
    pub reader_context: u64,
    pub loading: Loading,
    pub requests: Requests,
    pub scripts: Scripts,
    /// Whether the browser saw the current action do anything.
    pub reacted: bool,
    /// Where the current action would have taken the tab.
    pub blocked: Option<String>,
    pub popups: Vec<String>,
    pub paused_in: Option<Vec<Frame>>,
    /// Why the tab is no more.
    pub end: Option<Trouble>,
    /// With the id by which the browser may take an exception back.
    faults: Vec<(Option<u64>, Fault)>,
}

impl Watch {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            tab_id: String::new(),
            reader_context: 0,
            loading: Loading::Done,
            requests: Requests::default(),
            scripts: Scripts::default(),
            reacted: false,
            blocked: None,
            popups: Vec::new(),
            paused_in: None,
            end: None,
            faults: Vec::new(),
        }
    }

    pub fn begin_action(&mut self) {
        self.reacted = false;
        self.blocked = None;
        self.requests.begin_action();
    }

    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.faults.drain(..).map(|(_, fault)| fault).collect()
    }

    /// Returns the command that the event calls for, if any.
    pub fn take_in(&mut self, method: &str, event: &Value) -> Option<(&'static str, Value)> {
        let in_main_frame = event["frameId"] == *self.tab_id;
        match method {
            "Fetch.requestPaused" => return Some(self.guard(event, in_main_frame)),
            "Page.javascriptDialogOpening" => {
                self.reacted = true;
                let answer = json!({ "accept": true, "promptText": "statewalk" });
                return Some(("Page.handleJavaScriptDialog", answer));
            }
            "Page.frameRequestedNavigation"
                if in_main_frame && event["disposition"] == "currentTab" =>
            {
                self.loading = Loading::Requested;
            }
            "Page.frameStartedLoading" if in_main_frame => {
                self.loading = Loading::Started;
                self.reacted = true;
            }
            "Page.domContentEventFired" if self.loading == Loading::Started => {
                self.loading = Loading::Parsed
            }
            "Page.frameStoppedLoading" if in_main_frame => {
                self.loading = Loading::Done;
                self.requests.page_requested_at = None;
            }
            "Page.frameNavigated" if event["frame"]["id"] == *self.tab_id => {
                self.requests.forget_other_documents(text(&event["frame"]["loaderId"]));
                if text(&event["frame"]["url"]).ends_with(BLANK_PATH) {
                    self.blocked = Some("the page before the app".into());
                }
            }
            "Page.navigatedWithinDocument"
            | "Page.windowOpen"
            | "Page.fileChooserOpened"
            | "Page.downloadWillBegin" => self.reacted = true,
            "Runtime.executionContextCreated" => {
                let context = &event["context"];
                if context["name"] == READER_WORLD && context["auxData"]["frameId"] == *self.tab_id
                {
                    self.reader_context = context["id"].as_u64().unwrap_or(0);
                }
            }
            "Runtime.exceptionThrown" => {
                let details = &event["exceptionDetails"];
                self.note(
                    details["exceptionId"].as_u64(),
                    thrown::exception(details, &self.origin),
                );
            }
            // A rejection that found its handler late is no fault.
            "Runtime.exceptionRevoked" => {
                self.faults.retain(|(id, _)| *id != event["exceptionId"].as_u64())
            }
            "Runtime.consoleAPICalled" if event["type"] == "error" => {
                self.note(None, thrown::console_error(event, &self.origin));
            }
            "Debugger.scriptParsed" => self.scripts.note(event, &self.origin),
            "Debugger.paused" => {
                self.paused_in = Some(thrown::paused_frames(event, &self.scripts));
                // V8 also pauses by itself when memory runs out, which would pass for a hang.
                return Some(("Debugger.resume", json!({})));
            }
            "Inspector.targetCrashed" => self.end = Some(Trouble::Crashed),
            "Target.targetDestroyed" if event["targetId"] == *self.tab_id => {
                self.end = Some(Trouble::Closed)
            }
            "Target.targetCreated" if event["targetInfo"]["openerId"].is_string() => {
                self.popups.push(text(&event["targetInfo"]["targetId"]).into());
            }
            _ if method.starts_with("Network.") => {
                if let Some(fault) =
                    self.requests.take_in(method, event, in_main_frame, &self.origin)
                {
                    self.note(None, fault);
                }
            }
            _ => {}
        }
        None
    }

    fn note(&mut self, exception_id: Option<u64>, fault: Fault) {
        self.reacted = true;
        if self.faults.len() < MOST_FAULTS_PER_STEP {
            self.faults.push((exception_id, fault));
        }
    }

    /// Every request for a document waits here. One for another origin is never sent: it is
    /// answered "no content", on which a browser stays where it is.
    fn guard(&mut self, event: &Value, in_main_frame: bool) -> (&'static str, Value) {
        let (id, url) = (&event["requestId"], text(&event["request"]["url"]));
        let answer = |status: u16| {
            let headers = [json!({ "name": "Content-Type", "value": "text/html" })];
            let params = json!({ "requestId": id, "responseCode": status, "responseHeaders": headers, "body": "" });
            ("Fetch.fulfillRequest", params)
        };
        if !self.origin.holds(url) {
            if in_main_frame {
                self.blocked = Some(Origin::of(url).0);
            }
            answer(204)
        } else if url.ends_with(BLANK_PATH) {
            answer(200)
        } else {
            ("Fetch.continueRequest", json!({ "requestId": id }))
        }
    }
}

/// The string, or an empty one for anything else.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
