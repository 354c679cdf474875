//! Coarser views of the states found: by the boolean observers, and by all observers.

use rustc_hash::FxHashMap;

use super::categories::Proof;
use super::space::{Space, StateIndex};
use super::{Alphabet, CallId, OperationKind, Returns};
use crate::Category;

/// The states grouped by what the boolean observers without arguments say of them.
pub(super) struct Machine {
    /// Each group's nearest state, and its name.
    pub groups: Vec<(StateIndex, String)>,
    pub group_of: FxHashMap<StateIndex, usize>,
}

impl Machine {
    /// A state whose observers have not all answered would pass for a combination of its own.
    pub fn of(
        alphabet: &Alphabet,
        space: &Space,
        proofs: &[Option<Proof>],
        half_expanded: Option<StateIndex>,
    ) -> Self {
        let observes = |call: CallId| {
            let proof = &proofs[alphabet.calls[call as usize].operation];
            proof.as_ref().is_some_and(|proof| proof.category == Category::Observer)
        };
        let mut known: Vec<_> =
            space.results.iter().filter(|(state, _)| Some(**state) != half_expanded).collect();
        known.sort_by_key(|(state, _)| **state);
        let mut machine = Self { groups: Vec::new(), group_of: FxHashMap::default() };
        let mut by_name = FxHashMap::default();
        for (state, results) in known {
            let said =
                results.truths.iter().filter(|(call, _)| observes(*call)).map(|(call, truth)| {
                    let label = &alphabet.calls[*call as usize].label;
                    match truth {
                        Some(true) => label.clone(),
                        Some(false) => format!("!{label}"),
                        None => format!("{label} throws"),
                    }
                });
            let name = said.collect::<Vec<_>>().join(", ");
            let group = *by_name.entry(name.clone()).or_insert(machine.groups.len());
            if group == machine.groups.len() {
                machine
                    .groups
                    .push((*state, if name.is_empty() { "any state".into() } else { name }));
            }
            machine.group_of.insert(*state, group);
        }
        machine
    }
}

/// The calls that return something, and were never seen to change what any call returns.
pub(super) fn observers(alphabet: &Alphabet, space: &Space) -> Vec<CallId> {
    // For each operation that changed some field: whether that showed, if there is a way to tell.
    let mut showed = FxHashMap::<usize, Option<bool>>::default();
    for (from, before) in &space.results {
        for (call, to) in space.changes(*from) {
            let verdict = showed.entry(alphabet.calls[*call as usize].operation).or_default();
            *verdict = (*verdict).max(space.results.get(to).map(|after| after.all != before.all));
        }
    }
    let calls = (0..).zip(&alphabet.calls).filter(|(_, call)| {
        let operation = &alphabet.operations[call.operation];
        let is_harmless = showed.get(&call.operation).is_none_or(|showed| *showed == Some(false));
        operation.kind == OperationKind::Method
            && operation.returns != Returns::Nothing
            && is_harmless
            && !call.is_awkward
    });
    calls.map(|(id, _)| id).collect()
}
