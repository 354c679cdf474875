//! Reads exceptions, rejections and console errors out of firefox/faults.js's reports and the log.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::Value;

use crate::browser::protocol::Event;
use crate::browser::script_errors::{frames_in, listed_frames};
use crate::faults::{Thrown, is_programming_error};

use crate::wire::{items, parse_leniently, text};

const MAX_REJECTIONS: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report {
    message: String,
    stack: String,
    /// The id of a rejection.
    rejection: Option<u64>,
    /// The id of an earlier rejection.
    handled: Option<u64>,
    /// It comes from another origin's script, and only the log says what it is.
    is_muted: bool,
}

#[derive(Default)]
pub(super) struct Faults {
    /// How many of the next exceptions in the log have not been reported.
    muted: u32,
    /// The messages of the latest rejections that were reported. The log repeats them.
    rejections: VecDeque<String>,
}

impl Faults {
    pub fn reported(&mut self, message: &Value) -> Option<Event> {
        let Report { message, stack, rejection, handled, is_muted } =
            parse_leniently(text(&message["data"]["value"]).as_bytes()).ok()?;
        if is_muted {
            self.muted += 1;
            return None;
        }
        let kind = if rejection.is_some() { "rejection" } else { "exception" };
        if rejection.is_some() {
            self.rejections.truncate(MAX_REJECTIONS - 1);
            self.rejections.push_front(message.clone());
        }
        let frames = frames_in(&stack);
        let thrown = Event::Thrown(rejection, Thrown { kind, message, frames });
        Some(handled.map_or(thrown, Event::Revoked))
    }

    pub fn logged(&mut self, entry: &Value) -> Option<Event> {
        let message = text(&entry["text"]);
        let has_no_stack = items(&entry["stackTrace"]["callFrames"]).next().is_none();
        let kind = match text(&entry["type"]) {
            "console" if entry["method"] == "error" => "console_error",
            "console" => return Some(Event::Logged(message.into())),
            "javascript" if self.muted > 0 && is_an_exception(message) => {
                self.muted -= 1;
                "exception"
            }
            "javascript" if self.rejections.iter().any(|reported| reported == message) => {
                return None;
            }
            // A worker's rejection is not reported, and comes without a stack.
            "javascript" if has_no_stack && is_uncaught_programming_error(message) => "rejection",
            _ => return None,
        };
        let frames = listed_frames(&entry["stackTrace"]);
        Some(Event::Thrown(None, Thrown { kind, message: message.into(), frames }))
    }
}

/// The log also has Firefox's own complaints, which are sentences.
fn is_an_exception(message: &str) -> bool {
    let name = message.split(':').next().unwrap_or_default();
    name == "uncaught exception" || !name.contains([' ', '-'])
}

/// A failed `import()` has no stack in the page either.
fn is_uncaught_programming_error(message: &str) -> bool {
    is_an_exception(message)
        && is_programming_error(message)
        && !message.contains("imported module")
}
