//! Reads exceptions, console errors and stacks out of the protocol's events.

use serde_json::Value;

use crate::browser::loaded_scripts::Scripts;
use crate::browser::script_errors::{frame, frames_in, listed_frames};
use crate::faults::{StackFrame, Thrown};

use crate::wire::{items, text};

pub(super) fn exception(details: &Value) -> Thrown {
    let heading = text(&details["text"]);
    let kind = if heading.contains("(in promise)") { "rejection" } else { "exception" };
    let thrown = &details["exception"];
    let message = if thrown.is_null() { heading.into() } else { describe(thrown) };
    // An error knows where it was made, which says more than where it was last thrown on.
    let mut frames = frames_in(text(&thrown["description"]));
    if frames.is_empty() {
        frames = listed_frames(&details["stackTrace"]);
    }
    if frames.is_empty() && details["url"].is_string() {
        frames.push(frame(details, text(&details["url"]), details));
    }
    Thrown { kind, message, frames }
}

pub(super) fn console_error(event: &Value) -> Thrown {
    let frames = listed_frames(&event["stackTrace"]);
    Thrown { kind: "console_error", message: logged(event), frames }
}

pub(super) fn logged(event: &Value) -> String {
    Vec::from_iter(items(&event["args"]).map(describe)).join(" ")
}

pub(super) fn paused_frames(event: &Value, scripts: &Scripts) -> Vec<StackFrame> {
    let frames = items(&event["callFrames"]).filter_map(|call| {
        let url = scripts.url(text(&call["location"]["scriptId"]))?;
        Some(frame(call, url, &call["location"]))
    });
    frames.collect()
}

/// A thrown or logged value in a line or two.
fn describe(value: &Value) -> String {
    let properties = &value["preview"]["properties"];
    if let Some(primitive) = value.get("value") {
        primitive.as_str().map_or_else(|| primitive.to_string(), str::to_owned)
    } else if value["className"] == "Object" && properties.is_array() {
        // A long string has lost its middle, and the end of a secret is not recognised by itself.
        let field = |field: &Value| {
            let start = text(&field["value"]).split_inclusive('…').next().unwrap_or_default();
            format!("{}: {start}", text(&field["name"]))
        };
        format!("{{{}}}", items(properties).map(field).collect::<Vec<_>>().join(", "))
    } else {
        let description = value["description"].as_str().unwrap_or("undefined");
        description.split("\n    at ").next().unwrap_or(description).into()
    }
}
