//! Whether two objects with different fields are in one state, as far as a caller can tell.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::runner::Runner;
use super::{Execution, Executor};
use crate::Fingerprint;
use crate::sequences::{CallId, Ending};

/// A comparison looks at as many pairs of objects as this many calls allow, within the bounds.
const CALLS_OF_A_COMPARISON: usize = 4000;
const MIN_PAIRS: usize = 8;
const MAX_PAIRS: usize = 64;
/// A random boolean gives the same result twice half of the time, so calls on the first objects are
/// run more often.
const RUNS_ON_FIRST_OBJECTS: u32 = 16;
const FIRST_OBJECTS: usize = 4;

/// What each method's call does to one object.
pub(super) type Row = Rc<[Option<Execution>]>;

#[derive(Clone)]
pub(super) struct Object {
    pub route: Vec<CallId>,
    pub fingerprint: Fingerprint,
}

impl Object {
    pub fn after(&self, call: CallId, execution: &Execution) -> Self {
        let fingerprint = if execution.changed { execution.state } else { self.fingerprint };
        Self { route: [&self.route[..], &[call]].concat(), fingerprint }
    }
}

pub(super) struct Rows<'w, E> {
    pub runner: Runner<'w, E>,
    pub methods: Vec<CallId>,
    known: FxHashMap<Fingerprint, Row>,
}

impl<'w, E: Executor> Rows<'w, E> {
    pub fn new(runner: Runner<'w, E>, methods: Vec<CallId>) -> Self {
        Self { runner, methods, known: FxHashMap::default() }
    }

    pub fn run(&mut self, route: &[CallId], calls: &[CallId]) -> Result<Row, E::Error> {
        let sequences: Vec<_> = calls.iter().map(|call| [route, &[*call]].concat()).collect();
        let sequences: Vec<&[CallId]> = sequences.iter().map(Vec::as_slice).collect();
        let runs = if self.known.len() < FIRST_OBJECTS { RUNS_ON_FIRST_OBJECTS } else { 2 };
        let results = self.runner.run(&sequences, runs)?;
        Ok(results.into_iter().map(|result| result.filter(Execution::is_outcome)).collect())
    }

    pub fn of(&mut self, object: &Object) -> Result<Row, E::Error> {
        if let Some(row) = self.known.get(&object.fingerprint) {
            return Ok(row.clone());
        }
        let row = self.run(&object.route, &self.methods.clone())?;
        self.known.insert(object.fingerprint, row.clone());
        Ok(row)
    }

    /// Makes the same calls on both, breadth-first, until their fields agree or an answer differs.
    pub fn are_equivalent(&mut self, one: &Object, other: &Object) -> Result<bool, E::Error> {
        let most = CALLS_OF_A_COMPARISON / self.methods.len().max(1);
        let mut seen = FxHashSet::from_iter([(one.fingerprint, other.fingerprint)]);
        let mut pairs = VecDeque::from([(one.clone(), other.clone())]);
        for _ in 0..most.clamp(MIN_PAIRS, MAX_PAIRS) {
            let Some((one, other)) = pairs.pop_front() else { break };
            let (ours, theirs) = (self.of(&one)?, self.of(&other)?);
            if !agree(&ours, &theirs) {
                return Ok(false);
            }
            for (call, both) in self.methods.iter().zip(ours.iter().zip(theirs.iter())) {
                let (Some(ours), Some(theirs)) = both else { continue };
                let (one, other) = (one.after(*call, ours), other.after(*call, theirs));
                if ours.ending == Ending::Returned
                    && one.fingerprint != other.fingerprint
                    && seen.insert((one.fingerprint, other.fingerprint))
                {
                    pairs.push_back((one, other));
                }
            }
        }
        Ok(true)
    }
}

/// Whether two objects gave the same results. A result that varies between runs does not count.
pub(super) fn agree(one: &Row, other: &Row) -> bool {
    one.iter().zip(other.iter()).all(|both| match both {
        (Some(one), Some(other)) => {
            one.texts == other.texts || one.texts.len() > 1 || other.texts.len() > 1
        }
        _ => true,
    })
}
