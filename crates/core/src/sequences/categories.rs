//! Tells each operation's category from the states found, with the sequence that proves it.

use std::collections::VecDeque;

use super::space::{Space, StateIndex};
use super::{Alphabet, Answer, CallId, Ending, OperationKind};
use crate::{Category, Fingerprint};

/// In place of a state, before anything was created.
const NO_STATE: StateIndex = StateIndex::MAX;

/// What the space does not keep: calls that changed nothing, and calls that threw.
pub(super) struct Evidence {
    /// For each operation, its first call, or its first that returned.
    first_calls: Vec<Option<(StateIndex, CallId, Ending)>>,
    /// For each operation, its first call that changed the state and then threw.
    changed_and_threw: Vec<Option<(StateIndex, CallId, Fingerprint)>>,
    /// States from here on were expanded only if sampled, so some of their neighbours are missing.
    pub first_sampled: StateIndex,
}

impl Evidence {
    pub fn new(alphabet: &Alphabet) -> Self {
        let count = alphabet.operations.len();
        Self {
            first_calls: vec![None; count],
            changed_and_threw: vec![None; count],
            first_sampled: NO_STATE,
        }
    }

    pub fn note(&mut self, alphabet: &Alphabet, from: StateIndex, call: CallId, answer: &Answer) {
        let operation = alphabet.call(call).operation;
        let is_better = |(.., ending): (_, _, Ending)| {
            ending != Ending::Returned && answer.ending == Ending::Returned
        };
        if self.first_calls[operation].is_none_or(is_better) {
            self.first_calls[operation] = Some((from, call, answer.ending));
        }
        if answer.changed && answer.ending == Ending::Threw {
            self.changed_and_threw[operation].get_or_insert((from, call, answer.state));
        }
    }
}

#[derive(Clone)]
pub(super) struct Proof {
    pub category: Category,
    pub route: Vec<CallId>,
    /// For a transformer, the earlier route to the same state.
    pub same_as: Vec<CallId>,
}

/// One for each operation.
///
/// Each creator is taken in turn, with all that methods make of it, so that a later creator is a
/// transformer if it makes nothing new. Every prefix on the way consists of constructors alone.
pub(super) fn classify(
    alphabet: &Alphabet,
    space: &Space,
    evidence: &Evidence,
) -> Vec<Option<Proof>> {
    let none = vec![None; alphabet.operations.len()];
    let mut walk = OfflineWalk {
        alphabet,
        reached_by: vec![None; space.states.len()],
        proven: none.clone(),
        likely: none,
    };
    let same_operation =
        |one: &(CallId, _), other: &(CallId, _)| walk.operation(one.0) == walk.operation(other.0);
    for starts in space.starts.chunk_by(same_operation).collect::<Vec<_>>() {
        let mut queue = VecDeque::new();
        for (call, to) in starts {
            queue.extend(walk.step(NO_STATE, *call, *to, true));
        }
        while let Some(from) = queue.pop_front() {
            for (call, to) in space.changes(from) {
                queue.extend(walk.step(from, *call, *to, from < evidence.first_sampled));
            }
        }
    }
    let operations = walk.proven.iter().zip(&walk.likely).enumerate();
    let proofs = operations.map(|(operation, (proven, likely))| {
        let proof = |category, from, call, same_as| Proof {
            category,
            route: [space.route_to(from), vec![call]].concat(),
            same_as,
        };
        let changed_and_threw =
            evidence.changed_and_threw[operation].map(|(from, call, fingerprint)| {
                match space.index_of(fingerprint) {
                    Some(known) => proof(Category::Transformer, from, call, space.route_to(known)),
                    None => proof(Category::Constructor, from, call, Vec::new()),
                }
            });
        let observed = evidence.first_calls[operation]
            .map(|(from, call, _)| proof(Category::Observer, from, call, Vec::new()));
        proven.clone().or(likely.clone()).or(changed_and_threw).or(observed)
    });
    proofs.collect()
}

/// An algebra walk over the changes that are known, which calls nothing.
struct OfflineWalk<'a> {
    alphabet: &'a Alphabet,
    /// How each state was first reached.
    reached_by: Vec<Option<(StateIndex, CallId)>>,
    proven: Vec<Option<Proof>>,
    /// From sampled states, whose next state may seem new only because others were left out.
    likely: Vec<Option<Proof>>,
}

impl OfflineWalk<'_> {
    /// Returns the state if it is new.
    fn step(
        &mut self,
        from: StateIndex,
        call: CallId,
        to: StateIndex,
        is_sure: bool,
    ) -> Option<StateIndex> {
        let is_new = self.reached_by[to as usize].is_none();
        let is_constant = self.alphabet.operation_of(call).kind == OperationKind::Constant;
        let category = Category::of_call(true, is_new || is_constant);
        let operation = self.operation(call);
        let best = if is_sure { &self.proven[operation] } else { &self.likely[operation] };
        if best.as_ref().is_none_or(|best| best.category < category) {
            let same_as =
                if category == Category::Transformer { self.route(to) } else { Vec::new() };
            let proof = Proof { category, route: [self.route(from), vec![call]].concat(), same_as };
            let proofs = if is_sure { &mut self.proven } else { &mut self.likely };
            proofs[operation] = Some(proof);
        }
        self.reached_by[to as usize].get_or_insert((from, call));
        is_new.then_some(to)
    }

    fn route(&self, state: StateIndex) -> Vec<CallId> {
        let parent = |state: StateIndex| self.reached_by.get(state as usize).copied().flatten();
        let mut route: Vec<_> = std::iter::successors(parent(state), |(from, _)| parent(*from))
            .map(|(_, call)| call)
            .collect();
        route.reverse();
        route
    }

    fn operation(&self, call: CallId) -> usize {
        self.alphabet.call(call).operation
    }
}
