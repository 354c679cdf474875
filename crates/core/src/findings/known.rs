//! The findings that a baseline has a verdict on, and how each is recognised in a later build.

use serde::{Deserialize, Serialize};

use super::OPEN;
use crate::screen::mask;
use crate::{Fault, Finding};

/// What a review has decided about an outcome or a finding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    #[default]
    Accepted,
    /// It fails for as long as it stays the same.
    Rejected,
    /// It was skipped in a review, so it is asked about again, and is not checked.
    Unreviewed,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JudgedFinding {
    pub id: String,
    pub kind: String,
    pub message: String,
    #[serde(rename = "standing")]
    pub decision: Decision,
    /// The function that it happens in, if that has a name of its own.
    #[serde(default)]
    pub function: Option<String>,
    /// The key of the step that causes it. `None` in format 1, which has no function either.
    #[serde(default)]
    pub after: Option<String>,
}

impl JudgedFinding {
    pub fn of(finding: &Finding, decision: Decision) -> Self {
        Self {
            id: finding.id.clone(),
            kind: finding.fault.kind.clone(),
            message: finding.fault.message.lines().next().unwrap_or_default().into(),
            decision,
            function: finding.fault.stack.first().and_then(|frame| function_in(frame)),
            after: Some(finding.steps.last().map_or(OPEN, |last| &last.key).into()),
        }
    }

    /// Whether this is the same bug as the finding. An id depends on a position in the code, which
    /// any edit above it moves. So the same message counts too, if it comes from the same function
    /// or, where that has no name, after the same step.
    pub fn covers(&self, finding: &Finding) -> bool {
        let other = Self::of(finding, self.decision);
        // The message of a hang or a crash is often the same for different bugs.
        let has_distinctive_message = !["hang", "crash"].contains(&self.kind.as_str());
        let has_the_same_origin = match (&self.function, &other.function) {
            _ if self.after.is_none() => true,
            (Some(own), Some(its)) => own == its,
            _ => self.after == other.after,
        };
        let words = |message: &str| mask::words(&message.replace('/', " "));
        self.id == other.id
            || (self.after.is_none() && had_id_in_format_1(&finding.fault, &self.id))
            || (has_distinctive_message
                && has_the_same_origin
                && self.kind == other.kind
                && words(&self.message) == words(&other.message))
    }
}

/// Whether a baseline of format 1 may know the fault by this id. That format identified a crash
/// with a stack by the exception's class and one of its frames, line number included.
fn had_id_in_format_1(fault: &Fault, id: &str) -> bool {
    let class = fault.message.split([':', '\n']).next().unwrap_or_default();
    let id_by = |frame| Fault { cause: format!("{class} {frame}"), ..fault.clone() }.id();
    fault.kind == "crash" && fault.stack.iter().any(|frame| id_by(frame) == id)
}

/// A frame is `name (file:line)` or `name(File.java:line)`.
fn function_in(frame: &str) -> Option<String> {
    let name = frame.split('(').next()?.trim();
    let own = name.rsplit('.').next()?;
    // Any element's inline handler is called `onclick`.
    let is_inline = own.starts_with("on") && own.chars().all(char::is_lowercase);
    (own.len() > mask::MAX_MINIFIED_NAME && own != "<anonymous>" && !is_inline).then(|| name.into())
}
