//! The sequences and states that a walk has found, compact enough for ten million of each.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::CallId;
use crate::Fingerprint;

pub(super) type NodeId = u32;
pub(super) type StateIndex = u32;

/// The empty sequence, which creators extend.
pub(super) const ROOT: NodeId = NodeId::MAX;

/// A sequence that may be extended.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub parent: NodeId,
    pub call: CallId,
    pub state: StateIndex,
}

pub(super) struct State {
    /// The first sequence that reached it.
    pub node: NodeId,
    /// The sequence from which its calls were tried, or [`ROOT`] if they were not.
    pub expanded_by: NodeId,
    changes: Range<u32>,
}

/// What a state's calls returned.
#[derive(Clone, Default)]
pub(super) struct Results {
    pub all: Fingerprint,
    /// Those of the boolean methods without arguments. `None` if one threw.
    pub truths: Vec<(CallId, Option<bool>)>,
    /// What `all` is made of, in the states that levels are counted over.
    pub each: Vec<(CallId, Fingerprint)>,
}

#[derive(Default)]
pub(super) struct Space {
    pub nodes: Vec<Node>,
    /// In the order of discovery, and so nearest first.
    pub states: Vec<State>,
    pub starts: Vec<(CallId, StateIndex)>,
    /// Kept for the nearest states, and for all by the walks that need them.
    pub results: FxHashMap<StateIndex, Results>,
    indices: FxHashMap<Fingerprint, StateIndex>,
    changes: Vec<(CallId, StateIndex)>,
}

impl Space {
    /// Returns the state, and whether it is new. A new one gets this sequence as its node.
    pub fn reach(
        &mut self,
        fingerprint: Fingerprint,
        parent: NodeId,
        call: CallId,
    ) -> (StateIndex, bool) {
        let state = self.states.len() as StateIndex;
        match self.indices.entry(fingerprint) {
            Entry::Occupied(known) => return (*known.get(), false),
            Entry::Vacant(free) => free.insert(state),
        };
        let node = self.add_node(Node { parent, call, state });
        self.states.push(State { node, expanded_by: ROOT, changes: 0..0 });
        (state, true)
    }

    pub fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        (self.nodes.len() - 1) as NodeId
    }

    pub fn index_of(&self, fingerprint: Fingerprint) -> Option<StateIndex> {
        self.indices.get(&fingerprint).copied()
    }

    /// All the changes of one state must be added in a row.
    pub fn add_change(&mut self, from: StateIndex, call: CallId, to: StateIndex) {
        let range = &mut self.states[from as usize].changes;
        let end = self.changes.len() as u32;
        *range = if range.start == range.end { end } else { range.start }..end + 1;
        self.changes.push((call, to));
    }

    /// The calls that return and leave another state.
    pub fn changes(&self, from: StateIndex) -> &[(CallId, StateIndex)] {
        let range = &self.states[from as usize].changes;
        &self.changes[range.start as usize..range.end as usize]
    }

    /// From the last call to the first.
    pub fn calls_back_from(&self, node: NodeId) -> impl Iterator<Item = CallId> {
        let nodes = std::iter::successors(self.nodes.get(node as usize), |node| {
            self.nodes.get(node.parent as usize)
        });
        nodes.map(|node| node.call)
    }

    pub fn route(&self, node: NodeId) -> Vec<CallId> {
        let mut route: Vec<CallId> = self.calls_back_from(node).collect();
        route.reverse();
        route
    }

    pub fn route_to(&self, state: StateIndex) -> Vec<CallId> {
        self.route(self.states[state as usize].node)
    }

    /// How many records it holds, which bounds its memory.
    pub fn size(&self) -> usize {
        self.nodes.len().max(self.changes.len() / 2)
    }
}
