//! Makes a fault of what a script threw or logged, with the action that caused it and any doubt
//! that it is the app's. hooks/errors.js reports what the browser does not.

use serde::Deserialize;
use serde_json::Value;
use statewalk_core::Doubt;

use super::activity_log::ActivityLog;
use super::fault_log::{MissingScripts, RawFault};
use super::responses::Servers;
use super::window::{Loading, Window};
use crate::faults::{self, BadRequest, ErrorInBody, RequestPurpose, StackFrame, Thrown};
use crate::origin::Origin;
use crate::scripts::OWN_URL;
use crate::wire::{items, parse_leniently, text};

pub(super) struct ErrorContext<'a> {
    pub window: &'a mut Window,
    pub origin: &'a Origin,
    pub servers: &'a Servers,
    pub action: u64,
    pub log: &'a mut ActivityLog,
}

impl ErrorContext<'_> {
    /// `announced` holds what the hooks have said of the next uncaught error.
    pub fn fault_of(&mut self, thrown: Thrown, announced: &mut Provenance) -> Option<RawFault> {
        let report = Report::within(&thrown);
        if report.is_none() {
            let prefix = if thrown.kind == "console_error" { "" } else { "Uncaught " };
            self.log.note_console(format!("{prefix}{}", thrown.message), true);
        }
        Some(match report {
            Some(Report::Reply { url, text }) => {
                self.log.note_reply(url, text);
                return None;
            }
            Some(Report::Uncaught(provenance)) => {
                *announced = provenance;
                return None;
            }
            Some(Report::Caught { message, stack, reached_framework, provenance }) => {
                let caught =
                    Thrown { kind: "caught_exception", message, frames: frames_in(&stack) };
                let reached_framework = Some(reached_framework);
                RawFault { reached_framework, ..self.of_error(&caught, provenance) }
            }
            Some(Report::Body(error)) => {
                let is_foreign = !faults::is_same_site(&error.url, self.origin);
                let fault = faults::in_body(&error, self.origin)?;
                let action = self.window.responses.just_answered().unwrap_or(self.action);
                RawFault::new(fault, action, is_foreign.then_some(Doubt::OtherSite))
            }
            Some(Report::Script { url }) => {
                let is_explained = self.window.responses.has_lost_a_script || self.is_leaving();
                if is_explained || !faults::is_own_script(&url, self.origin) {
                    return None;
                }
                let request =
                    BadRequest { method: "GET", url: &url, purpose: RequestPurpose::OwnScript };
                let what =
                    "failed: the browser refused to run it, as for a wrong type or integrity hash";
                let fault = faults::of_request("script_failed", &request, what, self.origin)?;
                RawFault::new(fault, self.action, None)
            }
            Some(Report::Keepalive { url }) => {
                if faults::is_same_site(&url, self.origin) {
                    self.window.responses.note_keepalive(&url, self.action);
                }
                return None;
            }
            None if thrown.kind == "console_error" => {
                let fault = faults::in_script(&thrown, self.origin);
                let family =
                    (!fault.stack.is_empty()).then(|| faults::calls_in(&thrown, self.origin));
                RawFault { family, ..RawFault::new(fault, self.action, None) }
            }
            None => self.of_error(&thrown, std::mem::take(announced)),
        })
    }

    fn is_leaving(&self) -> bool {
        self.window.loading == Loading::Requested
            || self.window.requests.page_requested_at.is_some()
    }

    fn of_error(&self, thrown: &Thrown, provenance: Provenance) -> RawFault {
        let responses = &self.window.responses;
        let files = || thrown.frames.iter().filter(|frame| frame.url.starts_with("http"));
        let is_foreign = files().next().is_some()
            && files().all(|frame| !faults::is_same_site(&frame.url, self.origin));
        let doubts = [
            (self.servers.are_disrupted, Doubt::Outage),
            (self.is_leaving() && thrown.is_about_the_network(), Doubt::LeftMidRequest),
            (provenance.was_fast_forwarded, Doubt::FastForward),
            (is_foreign, Doubt::OtherSite),
        ];
        let doubt = doubts.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt));
        let missing_scripts = (!responses.missing_scripts.is_empty()).then(|| MissingScripts {
            urls: responses.missing_scripts.clone(),
            thrower: files().next().map(|frame| frame.url.clone()).unwrap_or_default(),
        });
        let action = match provenance.actions_ago {
            0 => responses.just_answered().unwrap_or(self.action),
            earlier => self.action.saturating_sub(earlier),
        };
        let fault = faults::in_script(thrown, self.origin);
        RawFault { missing_scripts, ..RawFault::new(fault, action, doubt) }
    }
}

const MARK: &str = "statewalk:report ";

/// What hooks/errors.js tells the driver, by a marked `console.error`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Report {
    /// Comes just before the browser reports the exception or rejection.
    Uncaught(Provenance),
    /// A programming error that was logged, or that an error boundary holds.
    Caught {
        message: String,
        stack: String,
        reached_framework: bool,
        #[serde(flatten)]
        provenance: Provenance,
    },
    Body(ErrorInBody),
    /// How the reply to a failed call starts.
    Reply {
        url: String,
        text: String,
    },
    /// A script element has failed, perhaps though its file arrived.
    Script {
        url: String,
    },
    /// The page is about to send a request that will outlive it.
    Keepalive {
        url: String,
    },
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Provenance {
    /// How many actions ago the code that threw was scheduled.
    pub actions_ago: u64,
    pub was_fast_forwarded: bool,
}

impl Report {
    pub fn within(logged: &Thrown) -> Option<Self> {
        let json = logged.message.strip_prefix(MARK).filter(|_| logged.kind == "console_error")?;
        parse_leniently(json.as_bytes()).ok()
    }
}

/// Reads an error's `stack`, as either browser writes it.
pub(super) fn frames_in(stack: &str) -> Vec<StackFrame> {
    let frames = stack.lines().filter_map(|line| {
        let (function, location) = match line.strip_prefix("    at ") {
            Some(call) => {
                call.strip_suffix(')').and_then(|call| call.split_once(" (")).unwrap_or(("", call))
            }
            // After `async*` and the like comes what only scheduled it.
            None => line
                .split_once('@')
                .map(|(name, location)| (name.rsplit('*').next().unwrap_or(name), location))?,
        };
        let (rest, column) = location.rsplit_once(':')?;
        let (url, line) = rest.rsplit_once(':')?;
        let (line, column) = (line.parse().ok()?, column.parse().ok()?);
        Some(StackFrame { function: function.into(), url: url.into(), line, column })
    });
    frames.filter(|frame| frame.url != OWN_URL).collect()
}

/// Reads the frames of a stack trace that either protocol lists.
pub(super) fn listed_frames(trace: &Value) -> Vec<StackFrame> {
    let calls = items(&trace["callFrames"]).filter(|call| call["url"] != OWN_URL);
    calls.map(|call| frame(call, text(&call["url"]), call)).collect()
}

pub(super) fn frame(call: &Value, url: &str, position: &Value) -> StackFrame {
    let from_one = |field: &str| position[field].as_u64().unwrap_or(0) + 1;
    StackFrame {
        function: text(&call["functionName"]).into(),
        url: url.into(),
        line: from_one("lineNumber"),
        column: from_one("columnNumber"),
    }
}
