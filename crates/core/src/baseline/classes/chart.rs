//! Finds the states to record, breadth-first, and chooses among them where they are too many.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::asking::Asker;
use super::likeness::{Object, Row, Rows, agree};
use super::tree::{Keys, name_after};
use super::{Execution, Executor, MAX_OUTCOMES, States, Surroundings};
use crate::Fingerprint;
use crate::baseline::START;
use crate::sequences::{Alphabet, CallId, Ending, OperationKind, Returns};

/// How many observers a state gets at least, if there is no room for all its calls.
const GLANCE: usize = 8;
/// For each state that there is room for, this many objects may turn out to be known states.
const TRIES: usize = 3;

pub(super) struct Spot {
    pub name: String,
    pub object: Object,
    pub row: Row,
    /// All its calls are recorded, and not only observers.
    pub is_whole: bool,
}

/// The first spot is the start, whose row is of the creators.
pub(super) struct Chart {
    pub spots: Vec<Spot>,
    /// How many objects were reached, and left out for want of room.
    pub left_out: u64,
    creators: Vec<CallId>,
    methods: Vec<CallId>,
    by_print: FxHashMap<Fingerprint, usize>,
    room: usize,
}

struct NewState {
    name: String,
    object: Object,
    /// How many outcomes the old baseline has there, if it has the state.
    known: Option<usize>,
}

impl Chart {
    pub fn draw<W: Executor>(
        witness: &mut W,
        keys: &Keys,
        old: &States,
        depth: usize,
    ) -> Result<Self, W::Error> {
        let alphabet = witness.alphabet().clone();
        let (methods, creators): (Vec<_>, Vec<_>) = (0..alphabet.calls.len() as CallId)
            .partition(|call| alphabet.operation_of(*call).kind == OperationKind::Method);
        let mut rows = Rows::new(Asker::afresh(witness, Surroundings::Finding), methods.clone());
        let object = Object { route: Vec::new(), print: Fingerprint::default() };
        let row = rows.ask(&[], &creators)?;
        let spots = vec![Spot { name: START.into(), object, row, is_whole: true }];
        let room = MAX_OUTCOMES.saturating_sub(creators.len());
        let by_print = FxHashMap::default();
        let mut chart = Self { spots, left_out: 0, creators, methods, by_print, room };
        let mut level = 0..1;
        // The old baseline's states stay, however deep they lie.
        while !level.is_empty() {
            let candidates = chart.candidates(level, &alphabet, keys, old);
            let first = chart.spots.len();
            let calls = candidates.first().map_or(0, |first| first.object.route.len() - 1);
            chart.admit(candidates, depth.checked_sub(calls), &mut rows)?;
            level = first..chart.spots.len();
        }
        Ok(chart)
    }

    pub fn calls_at(&self, spot: &Spot) -> &[CallId] {
        if spot.name == START { &self.creators } else { &self.methods }
    }

    pub fn end_of(&self, spot: &Spot, testimony: &Execution) -> Option<&str> {
        let print = match (testimony.ending, spot.name == START || testimony.changed) {
            (Ending::Returned, true) => testimony.state,
            (_, true) => return None,
            (_, false) => spot.object.print,
        };
        self.by_print.get(&print).map(|index| self.spots[*index].name.as_str())
    }

    /// The calls to record of a state that is not whole: the most telling that there is room for.
    pub fn observers(&self, alphabet: &Alphabet) -> BTreeSet<CallId> {
        let (wholes, others): (Vec<_>, Vec<_>) =
            self.spots[1..].iter().partition(|spot| spot.is_whole);
        // Only from a whole state is it known whether new fields make a new state.
        let keeps_state = |column: &usize| {
            let changes = |spot: &&Spot| spot.row[*column].iter().any(|said| said.changed);
            let comes_back = |spot: &&Spot| {
                spot.row[*column].iter().all(|said| self.end_of(spot, said) == Some(&spot.name))
            };
            match wholes.iter().any(changes) {
                true => wholes.iter().all(comes_back),
                false => !others.iter().any(changes),
            }
        };
        let valued = (0..self.methods.len()).filter(|column| {
            alphabet.operation_of(self.methods[*column]).returns != Returns::Nothing
        });
        let (pure, impure): (Vec<_>, Vec<_>) = valued.partition(keeps_state);
        let mut columns = if pure.is_empty() { impure } else { pure };
        columns.sort_by_cached_key(|column| {
            let said = self.spots[1..].iter().filter_map(|spot| spot.row[*column].as_ref());
            let steady = said.filter(|said| said.texts.len() == 1).map(|said| &said.texts);
            Reverse(steady.collect::<BTreeSet<_>>().len())
        });
        let most = GLANCE + self.room / others.len().max(1);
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
        for spot in &self.spots[level] {
            for (call, said) in self.calls_at(spot).iter().zip(spot.row.iter()) {
                let Some(said) = said.as_ref().filter(|said| said.ending == Ending::Returned)
                else {
                    continue;
                };
                let name = name_after(&spot.name, keys.of(*call));
                let way_in = old.get(&spot.name).and_then(|from| from.outcomes.get(keys.of(*call)));
                let known = (old.get(&name).map(|state| state.outcomes.len()))
                    .filter(|_| way_in.is_some_and(|way| way.leads_to.as_ref() == Some(&name)));
                let mut object = spot.object.after(*call, said);
                if spot.name == START {
                    object.print = said.state;
                }
                if known.is_some() || (spot.is_whole && self.end_of(spot, said).is_none()) {
                    candidates.push(NewState { name, object, known });
                }
            }
        }
        let mut turns = FxHashMap::<_, usize>::default();
        let mut ranked: Vec<_> = (candidates.into_iter())
            .map(|candidate| {
                let calls = candidate.object.route.iter().map(|id| &alphabet.calls[*id as usize]);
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
    fn admit<W: Executor>(
        &mut self,
        candidates: Vec<NewState>,
        depths_left: Option<usize>,
        rows: &mut Rows<W>,
    ) -> Result<(), W::Error> {
        let (first, width) = (self.spots.len(), self.methods.len().max(1));
        let (mut wholes, glances) = match depths_left {
            None => (0, 0),
            Some(0) => (0, self.room / GLANCE),
            Some(left) => {
                ((self.room / 2 / left / width).max(1), self.room / 2 / (left + 1) / GLANCE)
            }
        };
        let (mut tries, mut passed) = ((wholes + glances) * TRIES, BTreeSet::new());
        for NewState { name, object, known } in candidates {
            if known.is_none() && self.by_print.contains_key(&object.print) {
                continue;
            }
            if known.is_none() && (tries == 0 || self.spots.len() - first >= wholes + glances) {
                passed.insert(object.print.0);
                continue;
            }
            tries = tries.saturating_sub(1);
            let row = rows.of(&object)?;
            let twin = if known.is_none() { self.twin_of(&object, &row, rows)? } else { None };
            self.by_print.entry(object.print).or_insert(twin.unwrap_or(self.spots.len()));
            if twin.is_none() {
                self.spots.push(Spot { name, object, row, is_whole: false });
            }
        }
        self.left_out += passed.len() as u64;
        let admitted = &mut self.spots[first..];
        let mut said = admitted.iter().flat_map(|spot| spot.row.iter().flatten());
        if wholes > 0 && !said.any(|said| said.changed) {
            // No deeper states will need room.
            wholes = wholes.max(self.room.saturating_sub(admitted.len() * GLANCE) / width);
        }
        for (place, spot) in admitted.iter_mut().enumerate() {
            spot.is_whole = place < wholes;
            let cost = if spot.is_whole { width } else { GLANCE.min(width) };
            self.room = self.room.saturating_sub(cost);
        }
        Ok(())
    }

    fn twin_of<W: Executor>(
        &self,
        object: &Object,
        row: &Row,
        rows: &mut Rows<W>,
    ) -> Result<Option<usize>, W::Error> {
        let lookalikes = (1..self.spots.len()).filter(|index| agree(&self.spots[*index].row, row));
        for index in lookalikes {
            if rows.are_alike(&self.spots[index].object, object)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
