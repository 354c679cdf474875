//! Records what a class does today, and keeps only what it does again in another process.

use std::collections::{BTreeMap, BTreeSet};

use super::runner::{Runner, pattern_of};
use super::selection::{SelectedState, Selection};
use super::tree::{Keys, Tree, name_after, operation_in};
use super::{ClassBaseline, Draft, Execution, Executor, Phase, States, count};
use crate::Step;
use crate::baseline::{Outcome, State, matches, outcome_mut};
use crate::sequences::CallId;

/// For an operation that has been seen to vary, since it may do so rarely.
const RUNS_OF_A_SUSPECT: u32 = 32;

/// The draft has no questions yet.
pub(super) fn record<E: Executor>(
    executor: &mut E,
    saved: &ClassBaseline,
    depth: usize,
) -> Result<Draft, E::Error> {
    let keys = Keys::new(executor.alphabet(), &saved.prefix);
    let selection = Selection::search(executor, &keys, &saved.states, depth)?;
    let mut states = draft_states(executor, &selection, &keys, &saved.states);
    let drafted = count(&states);

    let mut runner = Runner::in_new_process(executor, Phase::Confirmation);
    run_again(&mut runner, &mut states, &keys, 1, |_| true)?;
    let outcomes = states.values().flat_map(|state| &state.outcomes);
    let suspects: BTreeSet<String> = (outcomes.filter(|(_, outcome)| outcome.gives.len() > 1))
        .map(|(key, _)| operation_in(key).into())
        .collect();
    let is_suspect = |key: &str| suspects.contains(operation_in(key));
    run_again(&mut runner, &mut states, &keys, RUNS_OF_A_SUSPECT, is_suspect)?;
    for state in states.values_mut() {
        state.outcomes.retain(|_, outcome| {
            outcome.gives = Vec::from_iter(pattern_of(&outcome.gives, saved.masks));
            !outcome.gives.is_empty()
        });
    }
    prune(&mut states, &keys);

    let tree = Tree::new(&states, &keys);
    let follow_ups = tree.follow_ups();
    let sequences: Vec<&[CallId]> =
        follow_ups.iter().map(|follow_up| &follow_up.sequence[..]).collect();
    let results = runner.run(&sequences, if suspects.is_empty() { 1 } else { 4 })?;
    let mismatched = follow_ups.iter().zip(results).filter(|(follow_up, result)| {
        let expected = &tree.edges[follow_up.observer].outcome.gives[0];
        let mut texts = result.iter().flat_map(|result| &result.texts);
        texts.any(|text| !matches(expected, &saved.masks.by_user(text)))
    });
    let mismatched: Vec<_> =
        mismatched.map(|(follow_up, _)| tree.address(follow_up.edge)).collect();
    for (state, key) in mismatched {
        outcome_mut(&mut states, &state, &key).into_iter().for_each(|end| end.leads_to = None);
    }
    let is_partial = |state: &&SelectedState| !state.is_full && state.object.route.len() <= depth;
    let partial_states = selection.states.iter().filter(is_partial).count() as u64;
    let (left_out, unstable) = (selection.left_out, drafted - count(&states));
    Ok(Draft { states, left_out, partial_states, unstable, ..Draft::default() })
}

/// For now, an outcome gives every text that was seen.
fn draft_states(
    executor: &impl Executor,
    selection: &Selection,
    keys: &Keys,
    old: &States,
) -> States {
    let observers = selection.observers(executor.alphabet());
    let names: BTreeSet<&String> = selection.states.iter().map(|selected| &selected.name).collect();
    let states = selection.states.iter().map(|selected| {
        let mut outcomes = BTreeMap::new();
        for (call, result) in selection.calls_at(selected).iter().zip(selected.row.iter()) {
            let key = keys.of(*call);
            let is_wanted = selected.is_full
                || observers.contains(call)
                || old.get(&selected.name).is_some_and(|state| state.outcomes.contains_key(key));
            let Some(result) = result.as_ref().filter(|_| is_wanted) else { continue };
            let own = Some(name_after(&selected.name, key)).filter(|name| names.contains(name));
            let leads_to = own.or_else(|| match selection.end_of(selected, result)? {
                // Two old states may have come to have the same fields.
                _ if !result.changed && !selected.object.route.is_empty() => {
                    Some(selected.name.clone())
                }
                end => Some(end.into()),
            });
            let (label, gives) = (key.into(), result.texts.clone());
            outcomes.insert(key.into(), Outcome { label, gives, leads_to, ..Outcome::default() });
        }
        let reach = Step::labels(&executor.steps(&selected.object.route));
        (selected.name.clone(), State { reach, outcomes })
    });
    states.collect()
}

/// Adds the texts that are new. An outcome is emptied if its call now neither returns nor throws.
fn run_again<E: Executor>(
    runner: &mut Runner<E>,
    states: &mut States,
    keys: &Keys,
    runs: u32,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<(), E::Error> {
    let tree = Tree::new(states, keys);
    let wanted = (tree.edges.iter().enumerate())
        .filter(|(_, edge)| !edge.outcome.gives.is_empty() && is_wanted(edge.key));
    let (addresses, sequences): (Vec<_>, Vec<_>) = wanted
        .filter_map(|(index, edge)| Some((tree.address(index), edge.sequence.as_deref()?)))
        .unzip();
    let results = runner.run(&sequences, runs)?;
    for ((state, key), result) in addresses.into_iter().zip(results) {
        let Some(Outcome { gives, .. }) = outcome_mut(states, &state, &key) else { continue };
        match result.filter(Execution::is_outcome) {
            Some(result) => gives.extend(result.texts),
            None => gives.clear(),
        }
        gives.dedup();
    }
    Ok(())
}

/// Drops the states that no outcome leads to any more.
fn prune(states: &mut States, keys: &Keys) {
    let reached: BTreeSet<String> =
        Tree::new(states, keys).nodes.iter().map(|node| node.name.into()).collect();
    states.retain(|name, _| reached.contains(name));
    for outcome in states.values_mut().flat_map(|state| state.outcomes.values_mut()) {
        outcome.leads_to.take_if(|name| !reached.contains(name));
    }
}
