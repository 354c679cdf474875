//! What went wrong in the app, and how to make it go wrong again.

use serde::{Deserialize, Serialize};

use crate::{Fingerprint, StateId};

pub(crate) const MOST_FINDINGS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Failure,
    Warning,
}

/// One sighting of something wrong, as a target reports it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The target's own word for it, such as `exception` or `hang`.
    pub kind: String,
    pub severity: Severity,
    pub message: String,
    /// Innermost frame first.
    pub stack: Vec<String>,
    /// Equal for all sightings of one bug, and free of what varies between runs.
    pub cause: String,
}

impl Fault {
    /// The same in every run that meets this bug.
    pub fn id(&self) -> String {
        format!("{:08x}", Fingerprint::of(&self.kind).and_text(&self.cause).0 >> 32)
    }
}

/// An action as it was performed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// Finds the action again: see [`Offer::key`](crate::Offer::key).
    pub key: String,
    pub label: String,
}

/// What replaying a finding from a fresh start has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The run ended, or its share for replays was spent, before this one's turn.
    NotReplayed,
    /// It did not come back.
    NotReproduced,
    /// It came back, but shrinking did not finish.
    Reproduced,
    /// It came back, and no step can go.
    Minimal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub id: String,
    pub fault: Fault,
    /// Where the action that first showed it was taken. `None` if opening the app was enough.
    pub state: Option<StateId>,
    pub steps: Vec<Step>,
    pub verdict: Verdict,
    /// How often it was seen, replays included.
    pub sightings: u32,
}

impl Finding {
    pub fn reproduced(&self) -> bool {
        matches!(self.verdict, Verdict::Reproduced | Verdict::Minimal)
    }
}
