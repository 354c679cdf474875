//! What went wrong in the app, and how to make it go wrong again.
//!
//! A target reports each [`Fault`] that it sees, and all sightings of one cause make one
//! [`Finding`]. `shrink` shortens its steps, and `known` recognises it in a baseline. The replays
//! that confirm it are in `explore::triage`, and leave a [`Walkthrough`].

mod known;
mod shrink;
mod walkthrough;

use serde::{Deserialize, Serialize};

use crate::{Fingerprint, StateId};
pub use known::{Decision, JudgedFinding};
pub(crate) use shrink::{Trial, shrink};
pub use walkthrough::{FaultContext, Frame, LogLine, Marks, SourceLines, StepLog, Walkthrough};

/// The key that stands for opening the app, where a step is expected.
pub(crate) const OPEN: &str = "open the app";
const OPEN_AT: &str = "open the address ";

/// The cap is for each severity, so that warnings cannot push out a failure.
pub(crate) const MAX_FINDINGS: usize = 500;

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
        Fingerprint::of(&self.kind).and_text(&self.cause).short()
    }
}

/// A fault, with what the target knows of how it came about.
#[derive(Clone, Debug)]
pub struct SeenFault {
    pub fault: Fault,
    /// How many actions were performed after the one whose request or timer caused it.
    pub steps_ago: usize,
    pub doubt: Option<Doubt>,
}

impl From<Fault> for SeenFault {
    fn from(fault: Fault) -> Self {
        Self { fault, steps_ago: 0, doubt: None }
    }
}

/// Why a sighting may not be the app's fault. One without a doubt is evidence by itself. One with a
/// doubt is put to the test by replays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// Excused only if it comes back with fast-forwarding, and not without.
    FastForward,
    /// Counts as soon as the app opens again. If it never does, nothing tells what stopped it.
    Shutdown,
    // The others are excused if the same steps do not bring the fault back.
    LeftMidRequest,
    Outage,
    BusyMachine,
    OtherWorkers,
    OtherSite,
    EarlierSequences,
    ClockSetBack,
    OpenedByAddress,
}

impl Doubt {
    /// Completes the sentence "It may not be the app's fault, since …".
    pub fn explanation(self) -> &'static str {
        match self {
            Self::FastForward => "statewalk had fired the page's timers early",
            Self::Shutdown => "the server may have been shut down",
            Self::LeftMidRequest => "statewalk was leaving the page in the middle of a request",
            Self::Outage => "the server was down or turning requests away",
            Self::BusyMachine => "the machine may have been busy or short of memory",
            Self::OtherWorkers => "another worker may have changed the data",
            Self::OtherSite => "it came from another site",
            Self::EarlierSequences => "other sequences had run in the same JVM",
            Self::OpenedByAddress => {
                "statewalk had opened the page by its address, with nothing stored"
            }
            Self::ClockSetBack => {
                "statewalk had set the page's clock back to the day of the baseline"
            }
        }
    }

    /// Whether the suspected cause is known to have been present, so that another sighting with
    /// this doubt proves no more than the first.
    pub(crate) fn taints_a_replay(self) -> bool {
        matches!(
            self,
            Self::FastForward
                | Self::LeftMidRequest
                | Self::Outage
                | Self::ClockSetBack
                | Self::OpenedByAddress
        )
    }
}

/// An action as it was performed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// Finds the action again: see [`Candidate::key`](crate::Candidate::key).
    pub key: String,
    pub label: String,
}

impl Step {
    /// Opens the app at an address. It can only be the first step.
    pub(crate) fn opening(path: &str) -> Self {
        Self { key: format!("{OPEN_AT}{path}"), label: format!("{OPEN_AT}{path}") }
    }

    /// The path at which a step with this key opens the app, if it does.
    pub fn path_opened_by(key: &str) -> Option<&str> {
        key.strip_prefix(OPEN_AT)
    }

    pub fn labels(steps: &[Self]) -> Vec<String> {
        steps.iter().map(|step| step.label.clone()).collect()
    }
}

/// What replaying a finding from a fresh start has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reproduction {
    /// The run ended, or its share for replays was spent, before this one's turn.
    NotReplayed,
    /// It did not come back.
    NotReproduced,
    /// The step that caused it was no longer there, as when the server's data has moved on.
    Unrepeatable,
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
    pub reproduction: Reproduction,
    /// How often it was seen, replays included.
    pub sightings: u32,
    /// The replays that tried to bring it back. Those that tried to do without a step are not counted.
    pub replays: u32,
    /// In how many of them it came back.
    pub came_back: u32,
    /// `None` once any sighting had none, or a replay has settled it against the app.
    pub doubt: Option<Doubt>,
}

impl Finding {
    pub fn reproduced(&self) -> bool {
        matches!(self.reproduction, Reproduction::Reproduced | Reproduction::Minimal)
    }

    /// Whether replays have shown that it was not the app's fault.
    pub fn is_excused(&self) -> bool {
        match (self.doubt, self.reproduction) {
            // A link that has gone is just what these doubts predict.
            (Some(Doubt::OtherWorkers | Doubt::OpenedByAddress), Reproduction::Unrepeatable) => {
                true
            }
            (doubt, reproduction) => doubt.is_some() && reproduction == Reproduction::NotReproduced,
        }
    }
}
