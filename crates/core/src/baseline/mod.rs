//! Accepted behaviour: what it holds, how today's differs from it, and what a person is asked.
//!
//! All of that is the same for every target. Only recording and checking differ: screens are
//! followed along [`tours`], and classes are asked in batches. `paired` compares screens with
//! those of another build, in place of a file.

mod answers;
pub mod classes;
mod dates;
mod diff;
mod file;
mod lines;
mod masks;
mod paired;
mod patterns;
mod placeholders;
mod proposal;
mod tours;

use std::collections::{BTreeMap, BTreeSet};

pub use file::Malformed;
pub use lines::{Difference, LEADS_TO};
pub use masks::Masks;
pub use paired::{Builds, OVERTIME, Rules, compare};
pub use patterns::matches;
pub use placeholders::{ID, OWN, TYPED, WILDCARD, is_pattern, untyped};
pub use proposal::{Answer, LeftOut, Proposal, Question, Reason, Topic};
pub use tours::{
    AfterCheck, Journey, JourneyStep, MAX_ROW, Purpose, RELOAD, Recorded, check, every_transition,
    few_journeys, propose, steady_tours,
};

use crate::Step;
pub use crate::findings::{Decision, JudgedFinding};
pub use crate::run::check::{Against, Change, ChangedCode, Checked, Sighting, Tally, Unchecked};
pub use crate::target::Description;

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
    pub volatile_lines: BTreeSet<String>,
    /// By name.
    pub states: BTreeMap<String, State>,
    /// For screens only.
    pub tours: Vec<Tour>,
    /// The app keeps what it is sent, so each walk types text of its own, and finds that of others.
    pub has_lasting_data: bool,
    /// The transitions of the accepted runs that are in no tour.
    pub unchecked: Unchecked,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// For a class, the labels of the shortest steps that reach it.
    pub reach: Vec<String>,
    /// By the key of the action.
    pub outcomes: BTreeMap<String, Outcome>,
}

/// What an action does in a state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub label: String,
    /// What a call returns or throws. A screen depends on the path to it, so it is kept in the tours.
    pub gives: Vec<String>,
    /// `None` if nothing more is known of where it leads.
    pub leads_to: Option<String>,
    pub decision: Decision,
}

/// A walk from a fresh start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tour {
    /// The first is opening the app.
    pub stops: Vec<Stop>,
    /// How often recording took it with this result. `None` for one of format 1, which holds no requests and no
    /// targets of links either.
    pub visits: Option<u32>,
    /// When it was recorded, if that was not with the baseline's first tours.
    pub recorded: Option<jiff::Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stop {
    /// The key of the action, which is taken in the state of the stop before.
    pub key: String,
    pub state: String,
    /// All that the screen shows, in order.
    pub lines: Vec<String>,
    /// The step's requests, and what they do to the screen.
    pub effects: Vec<String>,
}

impl Stop {
    fn sends(&self) -> bool {
        self.effects.iter().any(|effect| lines::kind_of(effect) == "sends")
    }
}

type States = BTreeMap<String, State>;

fn outcome_mut<'a>(states: &'a mut States, state: &str, key: &str) -> Option<&'a mut Outcome> {
    states.get_mut(state)?.outcomes.get_mut(key)
}

impl Baseline {
    pub fn outcome(&self, state: &str, key: &str) -> Option<&Outcome> {
        self.states.get(state)?.outcomes.get(key)
    }

    /// Takes an outcome from `old`, with the states that it needs.
    fn copy_outcome(&mut self, old: &Self, state: &str, key: &str) {
        let Some(outcome) = old.outcome(state, key) else { return };
        let mut needed: Vec<&str> = vec![state];
        needed.extend(outcome.leads_to.as_deref());
        while let Some(name) = needed.pop() {
            let Some(known) = old.states.get(name).filter(|_| !self.states.contains_key(name))
            else {
                continue;
            };
            self.states.insert(name.into(), known.clone());
            needed
                .extend(known.outcomes.values().filter_map(|outcome| outcome.leads_to.as_deref()));
        }
        self.states.entry(state.into()).or_default().outcomes.insert(key.into(), outcome.clone());
    }

    pub fn stops(&self) -> impl Iterator<Item = &Stop> {
        self.tours.iter().flat_map(|tour| &tour.stops)
    }

    /// The state that a tour's stop is made from.
    pub fn state_before(tour: &[Stop], index: usize) -> &str {
        index.checked_sub(1).map_or(START, |before| &tour[before].state)
    }

    /// The step that makes a tour's stop.
    pub fn step(&self, tour: &[Stop], index: usize) -> Step {
        let key = &tour[index].key;
        let outcome = self.outcome(Self::state_before(tour, index), key);
        Step { key: key.clone(), label: outcome.map_or(key, |outcome| &outcome.label).clone() }
    }
}
