//! Whether two objects with different fields are in one state, as far as a caller can tell.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::asking::Asker;
use super::{Execution, Executor};
use crate::Fingerprint;
use crate::sequences::{CallId, Ending};

/// A comparison looks at as many pairs of objects as this many calls allow, within the bounds.
const CALLS_OF_A_COMPARISON: usize = 4000;
const MIN_PAIRS: usize = 8;
const MAX_PAIRS: usize = 64;
/// A coin that is tossed twice looks steady half the time, so the first objects get more tosses.
const RUNS_ON_FIRST_OBJECTS: u32 = 16;
const FIRST_OBJECTS: usize = 4;

/// What each method's call does to one object.
pub(super) type Row = Rc<[Option<Execution>]>;

#[derive(Clone)]
pub(super) struct Object {
    pub route: Vec<CallId>,
    pub print: Fingerprint,
}

impl Object {
    pub fn after(&self, call: CallId, testimony: &Execution) -> Self {
        let print = if testimony.changed { testimony.state } else { self.print };
        Self { route: [&self.route[..], &[call]].concat(), print }
    }
}

pub(super) struct Rows<'w, W> {
    pub asker: Asker<'w, W>,
    pub methods: Vec<CallId>,
    known: FxHashMap<Fingerprint, Row>,
}

impl<'w, W: Executor> Rows<'w, W> {
    pub fn new(asker: Asker<'w, W>, methods: Vec<CallId>) -> Self {
        Self { asker, methods, known: FxHashMap::default() }
    }

    pub fn ask(&mut self, route: &[CallId], calls: &[CallId]) -> Result<Row, W::Error> {
        let sequences: Vec<_> = calls.iter().map(|call| [route, &[*call]].concat()).collect();
        let sequences: Vec<&[CallId]> = sequences.iter().map(Vec::as_slice).collect();
        let runs = if self.known.len() < FIRST_OBJECTS { RUNS_ON_FIRST_OBJECTS } else { 2 };
        let heard = self.asker.ask(&sequences, runs)?;
        Ok(heard.into_iter().map(|said| said.filter(Execution::is_outcome)).collect())
    }

    pub fn of(&mut self, object: &Object) -> Result<Row, W::Error> {
        if let Some(row) = self.known.get(&object.print) {
            return Ok(row.clone());
        }
        let row = self.ask(&object.route, &self.methods.clone())?;
        self.known.insert(object.print, row.clone());
        Ok(row)
    }

    /// Makes the same calls on both, breadth-first, until their fields agree or an answer differs.
    pub fn are_alike(&mut self, one: &Object, other: &Object) -> Result<bool, W::Error> {
        let most = CALLS_OF_A_COMPARISON / self.methods.len().max(1);
        let mut seen = FxHashSet::from_iter([(one.print, other.print)]);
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
                    && one.print != other.print
                    && seen.insert((one.print, other.print))
                {
                    pairs.push_back((one, other));
                }
            }
        }
        Ok(true)
    }
}

/// What varies by itself tells nothing apart.
pub(super) fn agree(one: &Row, other: &Row) -> bool {
    one.iter().zip(other.iter()).all(|both| match both {
        (Some(one), Some(other)) => {
            one.texts == other.texts || one.texts.len() > 1 || other.texts.len() > 1
        }
        _ => true,
    })
}
