//! The baseline of a class: what each call returns or throws, in each state. A state is named by its
//! route, the calls that reach it. Start at [`check`] and [`propose`].
//!
//! `selection` chooses the states, and `record` keeps their stable outcomes. `compare` runs a stored
//! `tree` of them again, and `causes` makes one change of all differences that one operation explains.
//! `examples` does the same for the guided search's sequences, which belong to no state. [`against`] puts
//! another build in the place of the baseline.

pub mod against;
mod causes;
mod compare;
mod equivalence;
mod examples;
mod questions;
mod record;
mod runner;
mod selection;
mod tree;

use std::collections::BTreeSet;

pub use questions::{check, propose};

use super::{Baseline, Checked, Masks, Question, START, States};
use crate::sequences::{CallId, Ending, Subject};
use crate::{Fingerprint, Step};

/// About how many outcomes are recorded of one class.
pub const MAX_OUTCOMES: usize = 5000;
/// In the baseline of a package, it follows the class's name at the start of each route.
const AFTER_CLASS: &str = ": ";

/// A subject that can describe a call's result as text.
pub trait Executor: Subject {
    /// Runs each sequence up to `runs` times, on new objects, and describes its last call. Earlier
    /// calls may throw. It may stop early, after at least one.
    fn execute(
        &mut self,
        sequences: &[&[CallId]],
        runs: u32,
    ) -> Result<Vec<Execution>, Self::Error>;

    /// As [`Self::execute`], for sequences of the guided search, which are given as source code.
    fn run_sources(&mut self, sources: &[&str], runs: u32) -> Result<Vec<Execution>, Self::Error>;

    /// About `most` sequences that between them reach what the corpus does and the `known` do not.
    /// Each is the signature of its last call, a space, and its source.
    fn choose(
        &mut self,
        known: &[String],
        corpus: &BTreeSet<String>,
        most: usize,
    ) -> Result<Vec<String>, Self::Error>;

    fn steps_of(&self, source: &str) -> Vec<Step>;

    /// What follows runs in a new process.
    fn restart(&mut self, phase: Phase);
}

/// Each phase runs in a process with other identity hashes, another date and so on, so that a result
/// which depends on those is seen to vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// For finding states. Only here does an [`Execution`] need `changed` and `state`.
    Discovery,
    Check,
    Confirmation,
}

#[derive(Clone, Debug)]
pub struct Execution {
    pub ending: Ending,
    /// `returns VALUE` or `throws Type`. There are several if the runs differed.
    pub texts: Vec<String>,
    pub changed: bool,
    pub state: Fingerprint,
}

/// The part of a baseline that applies to one class.
pub struct ClassBaseline<'a> {
    states: States,
    prefix: String,
    /// It was recorded of another class, whose constructors this one need not have.
    is_inherited: bool,
    masks: &'a Masks,
}

impl<'a> ClassBaseline<'a> {
    /// `subject` is what was walked: the class itself, or its package.
    pub fn of(baseline: &Baseline, subject: &str, class: &str, masks: &'a Masks) -> Self {
        let prefix =
            if is_package(subject) { format!("{class}{AFTER_CLASS}") } else { String::new() };
        let own = baseline.states.iter().filter(|(name, _)| name.starts_with(&prefix));
        let mut states: States = own.map(|(name, state)| (name.clone(), state.clone())).collect();
        let mut start = baseline.states.get(START).cloned().unwrap_or_default();
        start.outcomes.retain(|key, _| key.starts_with(&prefix));
        states.insert(START.into(), start);
        Self { states, prefix, is_inherited: baseline.subject != subject, masks }
    }

    pub fn outcomes(&self) -> u64 {
        count(&self.states)
    }
}

/// One class's part of a proposal.
#[derive(Default)]
pub struct Draft {
    /// What [`check`] gives, with the new outcomes counted as asked.
    pub checked: Checked,
    /// How many objects were reached but not recorded, to keep the baseline within its size.
    pub left_out: u64,
    /// How many states within the depth have only their observers recorded, for the same reason.
    pub partial_states: u64,
    states: States,
    questions: Vec<Question>,
    unstable: u64,
    /// How many sequences within the depth the outcomes predict, and how many outcomes that takes.
    predicted_by: (u64, u64),
}

pub fn is_package(subject: &str) -> bool {
    subject.ends_with('*')
}

/// The classes that the baseline of a package covers.
pub fn classes_in(baseline: &Baseline) -> impl Iterator<Item = &str> {
    let creators = baseline.states.get(START).into_iter().flat_map(|start| start.outcomes.keys());
    let searched = baseline.states.keys().filter(|name| name.ends_with(examples::STATE));
    creators.chain(searched).filter_map(|key| Some(key.split_once(AFTER_CLASS)?.0))
}

impl Checked {
    /// Adds the check of one more class.
    pub fn add(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.tally.confirmed += other.tally.confirmed;
        self.tally.predicted += other.tally.predicted;
        self.tally.asked += other.tally.asked;
        self.unchecked += other.unchecked;
        self.is_cut_short |= other.is_cut_short;
    }
}

fn count(states: &States) -> u64 {
    states.values().map(|state| state.outcomes.len() as u64).sum()
}
