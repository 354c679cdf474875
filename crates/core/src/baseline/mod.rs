//! Accepted behaviour: what it holds, how today's differs from it, and what a person is asked.
//!
//! All of that is the same for every target. Only recording and checking differ: screens are
//! followed along [`tours`], and classes are asked in batches.

mod changes;
pub mod classes;
mod file;
mod lines;
mod masks;
mod present;
mod proposal;
pub(crate) mod tours;

use std::collections::{BTreeMap, BTreeSet};

pub use changes::{Change, Checked, Tally};
pub use file::Malformed;
pub use lines::{Difference, WILDCARD, matches};
pub use masks::Masks;
pub use proposal::{Answer, Proposal, Question, Topic};
use serde::{Deserialize, Serialize};
pub use tours::{Afterwards, Description, Piece, check, pieces, propose};

use crate::screen::mask;
use crate::{Finding, Step};

/// The name of the state in which there is nothing yet: no object, or no open app.
pub const START: &str = "(start)";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baseline {
    /// The kind of target, such as `web`.
    pub target: String,
    pub subject: String,
    /// What the target needs to open the app again. The engine does not read it.
    pub settings: BTreeMap<String, serde_json::Value>,
    pub findings: BTreeSet<JudgedFinding>,
    /// Lines that come and go by themselves, and so never count.
    pub fleeting: BTreeSet<String>,
    /// By name.
    pub states: BTreeMap<String, State>,
    /// For screens only.
    pub tours: Vec<Tour>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The labels of the shortest steps that reach it.
    pub reach: Vec<String>,
    /// The lines that a screen showed on every visit.
    pub shows: Vec<String>,
    /// By the key of the action.
    pub outcomes: BTreeMap<String, Outcome>,
}

/// What an action does in a state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub label: String,
    /// What a call returns or throws. What a screen shows depends on the way, and is in the tours.
    pub gives: Vec<String>,
    /// `None` if nothing more is known of where it leads.
    pub leads_to: Option<String>,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    #[default]
    Accepted,
    /// It fails for as long as it stays the same.
    Rejected,
    /// It was skipped in a review, so it is asked about again, and is not checked.
    Unreviewed,
}

/// A walk from a fresh start. Its first stop is opening the app.
pub type Tour = Vec<Stop>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stop {
    /// Of the outcome, in the state of the stop before.
    pub key: String,
    pub state: String,
    /// All that the screen shows, in order.
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JudgedFinding {
    pub id: String,
    pub kind: String,
    pub message: String,
    pub standing: Standing,
}

impl JudgedFinding {
    pub fn of(finding: &Finding, standing: Standing) -> Self {
        let message = finding.fault.message.lines().next().unwrap_or_default().into();
        Self { id: finding.id.clone(), kind: finding.fault.kind.clone(), message, standing }
    }

    /// An id holds a place in the code, which any edit above it moves. So the words count too.
    pub fn covers(&self, finding: &Finding) -> bool {
        let other = Self::of(finding, self.standing);
        // All hangs and crashes have the same words.
        let has_telling_words = !["hang", "crash"].contains(&self.kind.as_str());
        self.id == other.id
            || (has_telling_words
                && self.kind == other.kind
                && mask::words(&self.message) == mask::words(&other.message))
    }
}

impl Baseline {
    pub fn outcome(&self, state: &str, key: &str) -> Option<&Outcome> {
        self.states.get(state)?.outcomes.get(key)
    }

    /// The state that a tour's stop is made from.
    pub fn state_before(tour: &[Stop], place: usize) -> &str {
        place.checked_sub(1).map_or(START, |before| &tour[before].state)
    }

    /// The step that makes a tour's stop.
    pub fn step(&self, tour: &[Stop], place: usize) -> Step {
        let key = &tour[place].key;
        let outcome = self.outcome(Self::state_before(tour, place), key);
        Step { key: key.clone(), label: outcome.map_or(key, |outcome| &outcome.label).clone() }
    }
}
