//! Makes a baseline of the recorded tours, and accounts for each transition that is in none.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::recording::Recording;
use super::{Draft, Edge, Recorded, Source, transitions_of};
use crate::baseline::tours::compare::Volatile;
use crate::baseline::tours::graph::{state_name, states_of};
use crate::baseline::tours::listing::Listing;
use crate::baseline::tours::steps::MAY_FORK;
use crate::baseline::tours::{OPEN, review};
use crate::baseline::{Baseline, LeftOut, Proposal, Reason, Stop, Topic, Tour, Unchecked};
use crate::graph::Search;
use crate::{ActionKind, Finding, StateId};

impl Recording {
    /// `findings` are the run's, and `met` those that only recording has met.
    pub(super) fn result(
        mut self,
        source: &Source,
        findings: &[Finding],
        met: &[Finding],
    ) -> Recorded {
        let covered = self.covered();
        let unsteady = self.unsteady.keys().copied().collect();
        let start = source.graph.reset.usual_arrival().filter(|_| self.unsteady_opening.is_none());
        let steady = start
            .into_iter()
            .flat_map(|start| Search::avoiding(&source.graph, Some(start), &unsteady));
        let steady: BTreeSet<StateId> = steady.map(|(state, _)| state).collect();
        let reasons: BTreeMap<Edge, Reason> = transitions_of(&source.graph)
            .filter(|edge| !covered.contains(edge))
            .map(|edge| (edge, self.why_unchecked(edge, &steady, source)))
            .collect();
        let mut left_out = BTreeMap::<Reason, LeftOut>::new();
        for (edge, reason) in &reasons {
            let entry = left_out.entry(*reason).or_default();
            entry.count += 1;
            let example =
                self.unsteady.get(edge).cloned().flatten().or(self.unsteady_opening.clone());
            entry.example = entry.example.take().or(example);
        }
        let count = |reason| left_out.get(&reason).map_or(0, |it| it.count);
        let unstable = reasons.len() as u64 - count(Reason::Idle);
        let transitions = covered.intersection(&source.wanted).count() as u64 + unstable;
        // Data takes some controls away.
        let (absent, tenths) =
            (count(Reason::OutOfReach), if source.has_lasting_data { 8 } else { 5 });
        if 10 * absent > tenths * transitions {
            return Recorded::AnotherApp { absent, of: transitions };
        }

        let old = source.old;
        let added = self.drafts[old.tours.len()..].iter().flat_map(Draft::edges).collect();
        let indices = (old.tours.iter().zip(&self.drafts)).map(|(tour, draft)| {
            let place = |origin| draft.stops.iter().position(|stop| stop.origin == Some(origin));
            (0..tour.stops.len()).map(place).collect()
        });
        let indices: Vec<Vec<Option<usize>>> = indices.collect();
        let new =
            Baseline { unchecked: unchecked(source, &reasons, &added), ..self.baseline(source) };
        let proposal = review::propose(old.clone(), new, indices, source.masks);
        let mut proposal = Proposal { transitions, unstable, left_out, ..proposal };
        proposal.add_findings(findings);
        let (on_old_tours, on_new_tours): (Vec<_>, Vec<_>) =
            met.iter().cloned().partition(|finding| self.met_on_old_tours.contains(&finding.id));
        proposal.add_new_findings(&on_old_tours, Topic::Regression);
        proposal.add_new_findings(&on_new_tours, Topic::NewFinding);
        Recorded::Proposal(Box::new(proposal))
    }

    /// `steady` are the states that steady steps lead to.
    fn why_unchecked(&self, edge: Edge, steady: &BTreeSet<StateId>, source: &Source) -> Reason {
        match edge {
            (state, action) if source.graph[state].edges[&action].lost => Reason::Broken,
            _ if !source.wanted.contains(&edge) => Reason::Idle,
            _ if self.switches.contains(&edge) => Reason::Lasting,
            _ if self.unsteady.contains_key(&edge) || !steady.contains(&edge.0) => Reason::Unsteady,
            _ if self.nameless.contains(&edge) => Reason::Nameless,
            _ => Reason::OutOfReach,
        }
    }

    fn baseline(&mut self, source: &Source) -> Baseline {
        for stop in self.drafts.iter_mut().flat_map(|draft| &mut draft.stops) {
            self.variation.apply_patterns(&mut stop.screen);
        }
        let volatile = &self.variation.volatile;
        let names = kept_names(&self.drafts, source.old, volatile);
        // Where going back leads depends on the way, which a tour keeps to.
        let forks = |(state, action): &Edge| {
            source.graph[*state].edges[action].arrivals.len() > 1
                && source.graph[*action].kind != ActionKind::Return
        };
        let opens_in_several = source.graph.reset.arrivals.len() > 1 && !source.has_lasting_data;
        let tour = |draft: &Draft| {
            let stops = draft.stops.iter().map(|stop| {
                let name = state_name(&stop.screen, volatile);
                let mut effects = stop.effects.clone();
                let may_fork =
                    stop.edges.iter().any(forks) || (stop.key == OPEN && opens_in_several);
                let is_marked = draft.is_settled || effects.iter().any(|it| it == MAY_FORK);
                effects.extend((!is_marked && may_fork).then(|| MAY_FORK.into()));
                let state = names.get(&name).cloned().unwrap_or(name);
                Stop { key: stop.key.clone(), state, lines: stop.screen.to_stored(), effects }
            });
            Tour { stops: stops.collect(), visits: Some(draft.visits), recorded: draft.recorded }
        };
        let labels = |draft: &Draft| draft.stops.iter().map(|stop| stop.label.clone()).collect();
        let mut tours = Vec::from_iter(self.drafts.iter().map(tour));
        // All but what has changed was seen that often too, and the diff stays small.
        tours
            .iter_mut()
            .zip(&source.old.tours)
            .for_each(|(new, old)| new.visits = old.visits.or(new.visits));
        Baseline {
            states: states_of(&tours, &Vec::from_iter(self.drafts.iter().map(labels))),
            tours,
            volatile_lines: volatile.all.clone(),
            has_lasting_data: source.has_lasting_data,
            ..source.old.clone()
        }
    }
}

/// A state keeps its name when a label on it changes, or every mention of it would be in the diff.
/// Returns the old name for each [`state_name`] of today.
fn kept_names(drafts: &[Draft], old: &Baseline, volatile: &Volatile) -> FxHashMap<String, String> {
    let pairs = old.tours.iter().zip(drafts).flat_map(|(tour, draft)| {
        let stops = draft.stops.iter();
        stops.filter_map(|stop| {
            Some((&tour.stops[stop.origin?], state_name(&stop.screen, volatile)))
        })
    });
    let name_of = |stop: &Stop| state_name(&Listing::from_stored(&stop.lines), volatile);
    let pairs = Vec::from_iter(pairs.map(|(was, name)| (was, name_of(was) == name, name)));
    // The name begins with the route and the heading. If they have changed, it is another state.
    let title = |name: &str| name.rsplit_once('[').map(|(title, _)| title.to_owned());
    let (mut names, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for is_unchanged in [true, false] {
        for (was, _, name) in pairs.iter().filter(|pair| pair.1 == is_unchanged) {
            let is_free =
                !names.contains_key(name) && (is_unchanged || !old.states.contains_key(name));
            if is_free
                && (is_unchanged || title(name) == title(&was.state))
                && taken.insert(&was.state)
            {
                names.insert(name.clone(), was.state.clone());
            }
        }
    }
    names
}

/// Those of earlier runs stay, unless they are among the transitions of the tours that were `added`.
fn unchecked(
    source: &Source,
    reasons: &BTreeMap<Edge, Reason>,
    added: &BTreeSet<Edge>,
) -> Unchecked {
    let words = |(state, action): &Edge| {
        let (state, label) = (&source.graph[*state], &source.graph[*action].label);
        let place = source.masks.for_recording(&format!("on {} {}", state.route, state.title));
        format!("{} {}", source.masks.for_recording(label), place.trim_end())
    };
    let known: BTreeSet<String> = added.iter().chain(reasons.keys()).map(words).collect();
    let mut unchecked = source.old.unchecked.clone();
    unchecked.values_mut().for_each(|steps| steps.retain(|step| !known.contains(step)));
    for (edge, reason) in reasons {
        unchecked.entry(reason.words().into()).or_default().insert(words(edge));
    }
    unchecked.retain(|_, steps| !steps.is_empty());
    unchecked
}
