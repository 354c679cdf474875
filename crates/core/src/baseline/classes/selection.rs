//! Finds the states to record, breadth-first, and chooses among them where they are too many.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::equivalence::{Object, Row, Rows, agree};
use super::runner::Runner;
use super::tree::{Keys, name_after};
use super::{Execution, Executor, MAX_OUTCOMES, Phase, States};
use crate::Fingerprint;
use crate::baseline::START;
use crate::sequences::{Alphabet, CallId, Ending, OperationKind, Returns};

/// How many observers a state gets at least, if there is no room for all its calls.
const MIN_OBSERVERS: usize = 8;
/// For each state that there is room for, this many objects may turn out to be known states.
const TRIES_PER_STATE: usize = 3;

pub(super) struct SelectedState {
    pub name: String,
    pub object: Object,
    pub row: Row,
    /// All its calls are recorded, and not only observers.
    pub is_full: bool,
}

/// The first state is the start, whose row is of the creators.
pub(super) struct Selection {
    pub states: Vec<SelectedState>,
    /// How many objects were reached, and left out to keep the baseline within its size.
    pub left_out: u64,
    creators: Vec<CallId>,
    methods: Vec<CallId>,
    by_fingerprint: FxHashMap<Fingerprint, usize>,
    capacity: usize,
}

struct NewState {
    name: String,
    object: Object,
    /// How many outcomes the old baseline has there, if it has the state.
    known: Option<usize>,
}

impl Selection {
    pub fn search<E: Executor>(
        executor: &mut E,
        keys: &Keys,
        old: &States,
        depth: usize,
    ) -> Result<Self, E::Error> {
        let alphabet = executor.alphabet().clone();
        let (methods, creators): (Vec<_>, Vec<_>) = (0..alphabet.calls.len() as CallId)
            .partition(|call| alphabet.operation_of(*call).kind == OperationKind::Method);
        let mut rows =
            Rows::new(Runner::in_new_process(executor, Phase::Discovery), methods.clone());
        let object = Object { route: Vec::new(), fingerprint: Fingerprint::default() };
        let row = rows.run(&[], &creators)?;
        let states = vec![SelectedState { name: START.into(), object, row, is_full: true }];
        let capacity = MAX_OUTCOMES.saturating_sub(creators.len());
        let by_fingerprint = FxHashMap::default();
        let mut selection =
            Self { states, left_out: 0, creators, methods, by_fingerprint, capacity };
        let mut level = 0..1;
        // The old baseline's states stay, however deep they lie.
        while !level.is_empty() {
            let candidates = selection.candidates(level, &alphabet, keys, old);
            let first = selection.states.len();
            let calls = candidates.first().map_or(0, |first| first.object.route.len() - 1);
            selection.admit(candidates, depth.checked_sub(calls), &mut rows)?;
            level = first..selection.states.len();
        }
        Ok(selection)
    }

    pub fn calls_at(&self, selected: &SelectedState) -> &[CallId] {
        if selected.name == START { &self.creators } else { &self.methods }
    }

    pub fn end_of(&self, selected: &SelectedState, execution: &Execution) -> Option<&str> {
        let fingerprint = match (execution.ending, selected.name == START || execution.changed) {
            (Ending::Returned, true) => execution.state,
            (_, true) => return None,
            (_, false) => selected.object.fingerprint,
        };
        self.by_fingerprint.get(&fingerprint).map(|index| self.states[*index].name.as_str())
    }

    /// The calls to record of a state that is not recorded in full: the observers with the most
    /// distinct results, as many as there is room for.
    pub fn observers(&self, alphabet: &Alphabet) -> BTreeSet<CallId> {
        let (full, others): (Vec<_>, Vec<_>) =
            self.states[1..].iter().partition(|selected| selected.is_full);
        // Whether changed fields make a new state is known only where all calls are recorded.
        let keeps_state = |&column: &usize| {
            let changes = |state: &&SelectedState| state.row[column].iter().any(|it| it.changed);
            let comes_back = |state: &&SelectedState| {
                state.row[column].iter().all(|it| self.end_of(state, it) == Some(&state.name))
            };
            match full.iter().any(changes) {
                true => full.iter().all(comes_back),
                false => !others.iter().any(changes),
            }
        };
        let valued = (0..self.methods.len()).filter(|column| {
            alphabet.operation_of(self.methods[*column]).returns != Returns::Nothing
        });
        let (pure, impure): (Vec<_>, Vec<_>) = valued.partition(keeps_state);
        let mut columns = if pure.is_empty() { impure } else { pure };
        columns.sort_by_cached_key(|column| {
            let result =
                self.states[1..].iter().filter_map(|selected| selected.row[*column].as_ref());
            let steady =
                result.filter(|result| result.texts.len() == 1).map(|result| &result.texts);
            Reverse(steady.collect::<BTreeSet<_>>().len())
        });
        let most = MIN_OBSERVERS + self.capacity / others.len().max(1);
        columns.into_iter().take(most).map(|column| self.methods[column]).collect()
    }

    /// The old baseline's come first, then those with plain arguments, each operation in turn.
    fn candidates(
        &self,
        level: std::ops::Range<usize>,
        alphabet: &Alphabet,
        keys: &Keys,
        old: &States,
    ) -> Vec<NewState> {
        let mut candidates = Vec::new();
        for selected in &self.states[level] {
            for (call, result) in self.calls_at(selected).iter().zip(selected.row.iter()) {
                let Some(result @ Execution { ending: Ending::Returned, .. }) = result else {
                    continue;
                };
                let name = name_after(&selected.name, keys.of(*call));
                let entry_edge =
                    old.get(&selected.name).and_then(|from| from.outcomes.get(keys.of(*call)));
                let known = (old.get(&name).map(|state| state.outcomes.len()))
                    .filter(|_| entry_edge.is_some_and(|way| way.leads_to.as_ref() == Some(&name)));
                let mut object = selected.object.after(*call, result);
                if selected.name == START {
                    object.fingerprint = result.state;
                }
                if known.is_some() || (selected.is_full && self.end_of(selected, result).is_none())
                {
                    candidates.push(NewState { name, object, known });
                }
            }
        }
        let mut turns = FxHashMap::<_, usize>::default();
        let mut ranked: Vec<_> = (candidates.into_iter())
            .map(|candidate| {
                let calls = candidate.object.route.iter().map(|id| alphabet.call(*id));
                let is_awkward = calls.clone().any(|call| call.is_awkward);
                let operation = calls.map(|call| call.operation).next_back();
                let turn = turns.entry((is_awkward, operation)).or_default();
                *turn += 1;
                ((Reverse(candidate.known), is_awkward, *turn), candidate)
            })
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// `depths_left` is 0 for the last states, and `None` beyond them.
    fn admit<E: Executor>(
        &mut self,
        candidates: Vec<NewState>,
        depths_left: Option<usize>,
        rows: &mut Rows<E>,
    ) -> Result<(), E::Error> {
        let (first, width) = (self.states.len(), self.methods.len().max(1));
        let (mut full, partials) = match depths_left {
            None => (0, 0),
            Some(0) => (0, self.capacity / MIN_OBSERVERS),
            Some(left) => (
                (self.capacity / 2 / left / width).max(1),
                self.capacity / 2 / (left + 1) / MIN_OBSERVERS,
            ),
        };
        let (mut tries, mut passed) = ((full + partials) * TRIES_PER_STATE, BTreeSet::new());
        for NewState { name, object, known } in candidates {
            if known.is_none() && self.by_fingerprint.contains_key(&object.fingerprint) {
                continue;
            }
            if known.is_none() && (tries == 0 || self.states.len() - first >= full + partials) {
                passed.insert(object.fingerprint.0);
                continue;
            }
            tries = tries.saturating_sub(1);
            let row = rows.of(&object)?;
            let equivalent =
                if known.is_none() { self.equivalent_of(&object, &row, rows)? } else { None };
            self.by_fingerprint
                .entry(object.fingerprint)
                .or_insert(equivalent.unwrap_or(self.states.len()));
            if equivalent.is_none() {
                self.states.push(SelectedState { name, object, row, is_full: false });
            }
        }
        self.left_out += passed.len() as u64;
        let admitted = &mut self.states[first..];
        let mut result = admitted.iter().flat_map(|selected| selected.row.iter().flatten());
        if full > 0 && !result.any(|result| result.changed) {
            // No deeper states will need room.
            full = full.max(self.capacity.saturating_sub(admitted.len() * MIN_OBSERVERS) / width);
        }
        for (index, selected) in admitted.iter_mut().enumerate() {
            selected.is_full = index < full;
            let cost = if selected.is_full { width } else { MIN_OBSERVERS.min(width) };
            self.capacity = self.capacity.saturating_sub(cost);
        }
        Ok(())
    }

    fn equivalent_of<E: Executor>(
        &self,
        object: &Object,
        row: &Row,
        rows: &mut Rows<E>,
    ) -> Result<Option<usize>, E::Error> {
        let same_answers =
            (1..self.states.len()).filter(|index| agree(&self.states[*index].row, row));
        for index in same_answers {
            if rows.are_equivalent(&self.states[index].object, object)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
