//! What hooks/errors.js tells the driver.

use serde::Deserialize;

use super::wire::parse_leniently;
use crate::faults::{ErrorInBody, Frame, Thrown};
use crate::scripts::OWN_URL;

const MARK: &str = "statewalk:report ";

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
pub(super) fn frames_in(stack: &str) -> Vec<Frame> {
    let frames = stack.lines().filter_map(|line| {
        let (function, place) = match line.strip_prefix("    at ") {
            Some(call) => {
                call.strip_suffix(')').and_then(|call| call.split_once(" (")).unwrap_or(("", call))
            }
            // After `async*` and the like comes what only scheduled it.
            None => line
                .split_once('@')
                .map(|(name, place)| (name.rsplit('*').next().unwrap_or(name), place))?,
        };
        let (rest, column) = place.rsplit_once(':')?;
        let (url, line) = rest.rsplit_once(':')?;
        let (line, column) = (line.parse().ok()?, column.parse().ok()?);
        Some(Frame { function: function.into(), url: url.into(), line, column })
    });
    frames.filter(|frame| frame.url != OWN_URL).collect()
}
