//! What the engine needs from a class: a target that is quick, and best asked in batches.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;

use super::{OperationKind, Skipped};
use crate::{Doubt, Fault, Fingerprint, Step, StopReason};

/// An index into [`Alphabet::calls`].
pub type CallId = u32;

/// Something that can be made afresh, and called.
///
/// As with a [`Target`](crate::Target), what it does wrong is an [`Answer`], and `Err` means that
/// statewalk cannot go on with it. A route is a call that creates, and then calls of methods.
pub trait Subject {
    type Error;

    fn alphabet(&self) -> &Alphabet;

    /// One answer for each call of each probe, in order. It may stop early, after at least one.
    fn probe(&mut self, probes: &[Probe]) -> Result<Vec<Answer>, Self::Error>;

    /// Describes the state at the end of each route, and checks the laws that hold between it and
    /// the `others`. It may stop early.
    fn examine(
        &mut self,
        others: &[Vec<CallId>],
        routes: &[Vec<CallId>],
    ) -> Result<Vec<Examined>, Self::Error>;

    /// From now on, a state is what these calls return.
    fn observe_by(&mut self, observers: &[CallId]) -> Result<(), Self::Error>;

    /// One round of the guided search, which goes on from the corpus. `None` if it has no search.
    fn search(
        &mut self,
        _corpus: &BTreeSet<String>,
        _time: Duration,
        _calls: u64,
    ) -> Result<Option<Round>, Self::Error> {
        Ok(None)
    }

    /// What it has given up or refused so far, beside what its alphabet leaves out.
    fn skipped(&self) -> &[Skipped] {
        &[]
    }

    fn steps(&self, route: &[CallId]) -> Vec<Step>;

    /// Plays the steps from a fresh start, and returns the faults that they show.
    fn reproduce(&mut self, steps: &[Step]) -> Result<Vec<Fault>, Self::Error>;

    /// Why the fault may not be the class's own, unless it comes back.
    fn doubt_of(&self, _fault: &Fault) -> Option<Doubt> {
        None
    }
}

/// All that may be called, in the order in which walks try it: creators first.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Alphabet {
    pub name: String,
    pub operations: Vec<Operation>,
    pub calls: Vec<Call>,
    pub skipped: Vec<Skipped>,
    /// The class has operations that only the search calls.
    pub needs_search: bool,
}

impl Alphabet {
    pub fn call(&self, call: CallId) -> &Call {
        &self.calls[call as usize]
    }

    pub fn operation_of(&self, call: CallId) -> &Operation {
        &self.operations[self.call(call).operation]
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Operation {
    /// Such as `push(int)`.
    pub signature: String,
    pub kind: OperationKind,
    pub returns: Returns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Returns {
    Nothing,
    Truth,
    Value,
}

/// An operation with one list of arguments.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Call {
    pub operation: usize,
    /// Such as `push(1)`.
    pub label: String,
    /// Such as `push(int) 1`: what a baseline knows it by. It does not name the class.
    pub key: String,
    pub has_arguments: bool,
    /// An argument, such as null, may excuse what goes wrong later.
    pub is_awkward: bool,
    /// An argument is so large that it may rightly use up the memory or the time.
    pub is_extreme: bool,
}

/// Follow this route and make this call, afresh for each of the calls.
#[derive(Clone, Debug)]
pub struct Probe<'a> {
    pub route: Vec<CallId>,
    pub calls: &'a [CallId],
    /// How often to run each, to see whether it always does the same.
    pub runs: u32,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub ending: Ending,
    pub changed: bool,
    pub state: Fingerprint,
    /// Of what was returned or thrown. 0 and 1 stand for false and true.
    pub result: Fingerprint,
    pub fault: Option<Box<Fault>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned,
    Threw,
    /// It hung, ended the process, or used up the memory. Each such call costs dearly.
    Fatal,
    /// The route did not go as it once did.
    Diverged,
}

#[derive(Clone, Debug)]
pub struct Examined {
    pub text: String,
    /// A broken law, with the steps that show it.
    pub violation: Option<(Fault, Vec<Step>)>,
}

/// What one round of the guided search has done.
#[derive(Default)]
pub struct Round {
    pub sequences: u64,
    pub calls: u64,
    /// How many branches are covered, and of how many. `None` if the round was lost.
    pub coverage: Option<(u64, u64)>,
    pub obstacle: Option<String>,
    pub added: Vec<String>,
    pub dropped: Vec<String>,
    pub faults: Vec<(Fault, Vec<Step>)>,
    /// Why no further round is of use, if none is.
    pub ending: Option<StopReason>,
}
