//! Coarser views of the states found: by the boolean observers, and by all observers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::categories::Proof;
use super::space::{Space, StateIndex};
use super::{Alphabet, CallId, Levels, OperationKind, Plan, Returns};
use crate::{Category, Fingerprint};

/// Levels are counted over this many states, since that takes the result of each of their calls.
pub(super) const COUNTED_STATES: StateIndex = 1000;

/// The states grouped by what the boolean observers without arguments say of them.
pub(super) struct Machine {
    /// Each group's nearest state, and its name.
    pub groups: Vec<(StateIndex, String)>,
    pub group_of: FxHashMap<StateIndex, usize>,
}

impl Machine {
    /// A state whose observers have not all answered would be mistaken for a new combination.
    pub fn of(
        alphabet: &Alphabet,
        space: &Space,
        proofs: &[Option<Proof>],
        half_expanded: Option<StateIndex>,
    ) -> Self {
        let observes = |call: CallId| {
            let proof = &proofs[alphabet.call(call).operation];
            proof.as_ref().is_some_and(|proof| proof.category == Category::Observer)
        };
        let in_words = |call: CallId, truth| match (&alphabet.call(call).label, truth) {
            (label, Some(true)) => label.clone(),
            (label, Some(false)) => format!("!{label}"),
            (label, None) => format!("{label} throws"),
        };
        let mut known: Vec<_> =
            space.results.iter().filter(|(state, _)| Some(**state) != half_expanded).collect();
        known.sort_by_key(|(state, _)| **state);
        let mut machine = Self { groups: Vec::new(), group_of: FxHashMap::default() };
        let mut by_name = FxHashMap::default();
        for (state, results) in known {
            let observed = results.truths.iter().filter(|(call, _)| observes(*call));
            let name =
                Vec::from_iter(observed.map(|(call, truth)| in_words(*call, *truth))).join(", ");
            let group = *by_name.entry(name.clone()).or_insert(machine.groups.len());
            if group == machine.groups.len() {
                let name = if name.is_empty() { "any state".into() } else { name };
                machine.groups.push((*state, name));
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
            let verdict = showed.entry(alphabet.call(*call).operation).or_default();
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

/// Only a state whose calls have all been answered can be told from others by their results.
pub(super) fn levels(
    alphabet: &Alphabet,
    space: &Space,
    plan: Plan,
    half_expanded: Option<StateIndex>,
) -> Option<Levels> {
    let counted = (0..COUNTED_STATES).filter(|state| Some(*state) != half_expanded);
    let counted: Vec<_> = counted.filter_map(|state| space.results.get(&state)).collect();
    let distinct_by = |calls: &[CallId]| {
        let fingerprints = counted.iter().map(|results| {
            let asked = results.each.iter().filter(|(call, _)| calls.binary_search(call).is_ok());
            Fingerprint::default().and_all(asked.map(|(_, result)| result))
        });
        fingerprints.collect::<FxHashSet<_>>().len() as u64
    };
    let observers = observers(alphabet, space);
    let mut predicates = observers.clone();
    predicates.retain(|call| {
        alphabet.operation_of(*call).returns == Returns::Truth
            && !alphabet.call(*call).has_arguments
    });
    let all = counted.len() as u64;
    (all > 0).then(|| Levels {
        predicates: distinct_by(&predicates),
        observers: if plan.by_observers { all } else { distinct_by(&observers) },
        fields: (!plan.by_observers).then_some(all),
    })
}
