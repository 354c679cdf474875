//! Records what a class does today, and keeps only what it does again in another process.

use std::collections::{BTreeMap, BTreeSet};

use super::asking::{Asker, pattern_of};
use super::chart::Chart;
use super::tree::{Keys, Tree, name_after, operation_in};
use super::{Execution, Executor, Share, States, Surroundings, count};
use crate::baseline::{Outcome, State, matches};
use crate::sequences::CallId;

/// For an operation that has been seen to vary, since it may do so rarely.
const RUNS_OF_A_SUSPECT: u32 = 32;

pub(super) struct Recording {
    pub states: States,
    pub unstable: u64,
    pub left_out: u64,
    pub glanced: u64,
}

pub(super) fn record<W: Executor>(
    witness: &mut W,
    share: &Share,
    depth: usize,
) -> Result<Recording, W::Error> {
    let keys = Keys::new(witness.alphabet(), &share.prefix);
    let chart = Chart::draw(witness, &keys, &share.states, depth)?;
    let mut states = write_down(witness, &chart, &keys, &share.states);
    let drafted = count(&states);

    let mut asker = Asker::afresh(witness, Surroundings::Confirming);
    hear_again(&mut asker, &mut states, &keys, 1, |_| true)?;
    let outcomes = states.values().flat_map(|state| &state.outcomes);
    let suspects: BTreeSet<String> = (outcomes.filter(|(_, outcome)| outcome.gives.len() > 1))
        .map(|(key, _)| operation_in(key).into())
        .collect();
    let is_suspect = |key: &str| suspects.contains(operation_in(key));
    hear_again(&mut asker, &mut states, &keys, RUNS_OF_A_SUSPECT, is_suspect)?;
    for state in states.values_mut() {
        state.outcomes.retain(|_, outcome| {
            outcome.gives = Vec::from_iter(pattern_of(&outcome.gives, share.masks));
            !outcome.gives.is_empty()
        });
    }
    prune(&mut states, &keys);

    let tree = Tree::new(&states, &keys);
    let sequels = tree.sequels();
    let sequences: Vec<&[CallId]> = sequels.iter().map(|sequel| &sequel.sequence[..]).collect();
    let heard = asker.ask(&sequences, if suspects.is_empty() { 1 } else { 4 })?;
    let astray = sequels.iter().zip(heard).filter(|(sequel, said)| {
        let expected = &tree.edges[sequel.observer].outcome.gives[0];
        let mut texts = said.iter().flat_map(|said| &said.texts);
        texts.any(|text| !matches(expected, &share.masks.by_user(text)))
    });
    let astray: Vec<_> = astray.map(|(sequel, _)| tree.address(sequel.edge)).collect();
    for (state, key) in astray {
        outcome_at(&mut states, &state, &key).into_iter().for_each(|end| end.leads_to = None);
    }
    let glanced =
        chart.spots.iter().filter(|spot| !spot.is_whole && spot.object.route.len() <= depth);
    Ok(Recording {
        glanced: glanced.count() as u64,
        unstable: drafted - count(&states),
        left_out: chart.left_out,
        states,
    })
}

/// For now, an outcome gives every text that was heard.
fn write_down(witness: &impl Executor, chart: &Chart, keys: &Keys, old: &States) -> States {
    let observers = chart.observers(witness.alphabet());
    let names: BTreeSet<&String> = chart.spots.iter().map(|spot| &spot.name).collect();
    let states = chart.spots.iter().map(|spot| {
        let mut outcomes = BTreeMap::new();
        for (call, said) in chart.calls_at(spot).iter().zip(spot.row.iter()) {
            let key = keys.of(*call);
            let is_wanted = spot.is_whole
                || observers.contains(call)
                || old.get(&spot.name).is_some_and(|state| state.outcomes.contains_key(key));
            let Some(said) = said.as_ref().filter(|_| is_wanted) else { continue };
            let own = Some(name_after(&spot.name, key)).filter(|name| names.contains(name));
            let leads_to = own.or_else(|| match chart.end_of(spot, said)? {
                // Two old states may have come to have the same fields.
                _ if !said.changed && !spot.object.route.is_empty() => Some(spot.name.clone()),
                end => Some(end.into()),
            });
            let (label, gives) = (key.into(), said.texts.clone());
            outcomes.insert(key.into(), Outcome { label, gives, leads_to, ..Outcome::default() });
        }
        let reach = witness.steps(&spot.object.route).into_iter().map(|step| step.label).collect();
        (spot.name.clone(), State { reach, outcomes })
    });
    states.collect()
}

/// Adds the texts that are new. An outcome that does not come to an end again gives nothing.
fn hear_again<W: Executor>(
    asker: &mut Asker<W>,
    states: &mut States,
    keys: &Keys,
    runs: u32,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<(), W::Error> {
    let tree = Tree::new(states, keys);
    let wanted = (tree.edges.iter().enumerate())
        .filter(|(_, edge)| !edge.outcome.gives.is_empty() && is_wanted(edge.key));
    let (addresses, sequences): (Vec<_>, Vec<_>) = wanted
        .filter_map(|(index, edge)| Some((tree.address(index), edge.sequence.as_deref()?)))
        .unzip();
    let heard = asker.ask(&sequences, runs)?;
    for ((state, key), said) in addresses.into_iter().zip(heard) {
        let Some(Outcome { gives, .. }) = outcome_at(states, &state, &key) else { continue };
        match said.filter(Execution::is_outcome) {
            Some(said) => gives.extend(said.texts),
            None => gives.clear(),
        }
        gives.dedup();
    }
    Ok(())
}

/// Drops the states that have lost their way in.
fn prune(states: &mut States, keys: &Keys) {
    let reached: BTreeSet<String> =
        Tree::new(states, keys).places.iter().map(|place| place.name.into()).collect();
    states.retain(|name, _| reached.contains(name));
    for outcome in states.values_mut().flat_map(|state| state.outcomes.values_mut()) {
        outcome.leads_to.take_if(|name| !reached.contains(name));
    }
}

fn outcome_at<'a>(states: &'a mut States, state: &str, key: &str) -> Option<&'a mut Outcome> {
    states.get_mut(state)?.outcomes.get_mut(key)
}
