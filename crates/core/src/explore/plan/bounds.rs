//! An upper bound on the priority of each state's untried actions, so that searches can stop early.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::StateId;

/// A bound is the best priority as last computed. Priority mostly falls. It rises when a like action
/// pays, or a try in the state works, and that goes unnoticed until a search passes the state.
#[derive(Default)]
pub(super) struct UpperBounds {
    /// By state: its bound, and its cost from a reset.
    values: Vec<(f32, u32)>,
    /// The bounds above 0. The bits of positive floats sort as their values do.
    by_bound: BTreeSet<(Reverse<u32>, StateId)>,
    by_distance: BTreeSet<(u32, StateId)>,
    /// The states that may have gained work.
    unknown: BTreeSet<StateId>,
}

impl UpperBounds {
    pub fn of(&self, state: StateId) -> f32 {
        self.values.get(state.index()).map_or(0.0, |(bound, _)| *bound)
    }

    pub fn set(&mut self, state: StateId, bound: f32, distance: u32) {
        self.clear(state);
        self.values.resize(self.values.len().max(state.index() + 1), (0.0, 0));
        self.values[state.index()] = (bound, distance);
        self.by_bound.insert((Reverse(bound.to_bits()), state));
        self.by_distance.insert((distance, state));
    }

    /// The state has no work.
    pub fn clear(&mut self, state: StateId) {
        if let Some((bound, distance)) = self.values.get_mut(state.index()).map(std::mem::take) {
            self.by_bound.remove(&(Reverse(bound.to_bits()), state));
            self.by_distance.remove(&(distance, state));
        }
    }

    pub fn forget(&mut self, state: StateId) {
        self.unknown.insert(state);
    }

    /// A state whose bound is to be computed again.
    pub fn take_unknown(&mut self) -> Option<StateId> {
        self.unknown.pop_first()
    }

    /// The states that may have work, highest first.
    pub fn highest(&self) -> impl Iterator<Item = StateId> {
        self.by_bound.iter().map(|(_, state)| *state)
    }

    /// The same, with those nearest to a fresh start first.
    pub fn nearest(&self) -> impl Iterator<Item = StateId> {
        self.by_distance.iter().map(|(_, state)| *state)
    }
}
