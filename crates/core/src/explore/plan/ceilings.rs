//! The novelty of each state's best waiting action, as it was when that was last worked out.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::StateId;

/// Only a look that responds can raise one, which then goes unnoticed until the state is passed.
#[derive(Default)]
pub(super) struct Ceilings {
    /// Each with how far its state is from a fresh start.
    heights: Vec<(f32, u32)>,
    /// Those above 0, whose bits are in the order of their values.
    by_height: BTreeSet<(Reverse<u32>, StateId)>,
    by_distance: BTreeSet<(u32, StateId)>,
    /// The states that may have gained work.
    unknown: BTreeSet<StateId>,
}

impl Ceilings {
    pub fn of(&self, state: StateId) -> f32 {
        self.heights.get(state.index()).map_or(0.0, |(height, _)| *height)
    }

    pub fn set(&mut self, state: StateId, height: f32, distance: u32) {
        self.clear(state);
        self.heights.resize(self.heights.len().max(state.index() + 1), (0.0, 0));
        self.heights[state.index()] = (height, distance);
        self.by_height.insert((Reverse(height.to_bits()), state));
        self.by_distance.insert((distance, state));
    }

    /// The state has no work.
    pub fn clear(&mut self, state: StateId) {
        if let Some((height, distance)) = self.heights.get_mut(state.index()).map(std::mem::take) {
            self.by_height.remove(&(Reverse(height.to_bits()), state));
            self.by_distance.remove(&(distance, state));
        }
    }

    pub fn forget(&mut self, state: StateId) {
        self.unknown.insert(state);
    }

    /// A state whose ceiling is to be worked out again.
    pub fn take_unknown(&mut self) -> Option<StateId> {
        self.unknown.pop_first()
    }

    /// The states that may have work, highest first.
    pub fn highest(&self) -> impl Iterator<Item = StateId> {
        self.by_height.iter().map(|(_, state)| *state)
    }

    /// The same, with those nearest to a fresh start first.
    pub fn shallowest(&self) -> impl Iterator<Item = StateId> {
        self.by_distance.iter().map(|(_, state)| *state)
    }
}
