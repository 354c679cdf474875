//! Chooses pairs of actions, as the last resort before a run is exhausted.
//!
//! An action that changes the screen but not the state, such as ticking a box, may change what the
//! next one does. So each of those is followed by every other action of its state.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::ranking::MIN_PRIOR_FOR_A_PAIR;
use crate::graph::{Hop, Move, Search, WorkerId};
use crate::run::Pair;
use crate::{ActionId, ActionKind, Graph, Record, StateId};

/// Enough for the arrow keys. A list may have such keys on each of its rows.
const MAX_PARTNERS: usize = 3;

/// A pair and its state, with the route there unless that must begin with a reset.
type Goal = (StateId, Pair, Option<Vec<Hop>>);

/// Finds the pairs that are left, and knows which worker is trying which.
#[derive(Default)]
pub(in crate::explore) struct PairPlanner {
    claims: FxHashMap<WorkerId, (StateId, Pair)>,
    /// For a large graph: the states that may have gained a pair since they were last checked.
    unchecked: BTreeSet<StateId>,
    moves_seen: usize,
    regroupings_seen: usize,
}

impl PairPlanner {
    pub fn release(&mut self, worker: WorkerId) {
        self.unchecked.extend(self.claims.remove(&worker).map(|(state, _)| state));
    }

    /// Claims the nearest pair.
    pub fn choose(&mut self, record: &Record, id: WorkerId, here: Option<StateId>) -> Option<Goal> {
        let trip = self.nearest(record, here)?;
        self.claims.insert(id, (trip.0, trip.1));
        Some(trip)
    }

    fn nearest(&mut self, record: &Record, here: Option<StateId>) -> Option<Goal> {
        let graph = &record.graph;
        if let Some((state, pair)) = here.and_then(|at| Some((at, self.left_in(record, at)?))) {
            return Some((state, pair, Some(Vec::new())));
        }
        let mut search = Search::from(graph, here);
        let mut near = search.by_ref().take(graph.horizon()).map(|(state, _)| state);
        match near.find_map(|state| Some((state, self.left_in(record, state)?))) {
            Some((state, pair)) => Some((state, pair, Some(search.route_to(state)))),
            None if graph.is_large() => self.anywhere(record).map(|(at, pair)| (at, pair, None)),
            None => None,
        }
    }

    fn anywhere(&mut self, record: &Record) -> Option<(StateId, Pair)> {
        let graph = &record.graph;
        let sources = graph.moves.all()[self.moves_seen..].iter().filter_map(Move::source);
        self.unchecked.extend(sources.map(|view| graph[view].state));
        self.unchecked.extend(&graph.regrouped[self.regroupings_seen..]);
        (self.moves_seen, self.regroupings_seen) = (graph.moves.all().len(), graph.regrouped.len());
        loop {
            let state = *self.unchecked.first()?;
            match self.left_in(record, state) {
                Some(pair) => return Some((state, pair)),
                None => self.unchecked.remove(&state),
            };
        }
    }

    /// Only the first view's actions pair up, or each row that a pair adds would make more pairs.
    fn left_in(&self, record: &Record, state: StateId) -> Option<Pair> {
        let graph = &record.graph;
        let untouched = &graph[*graph[state].views.first()?];
        let edges =
            untouched.candidates.iter().map(|action| (*action, &graph[state].edges[action]));
        let usable: Vec<_> = edges
            .filter(|(action, edge)| {
                let may_matter = edge.reacted
                    || graph[*action].kind == ActionKind::Control
                    || graph[*action].prior >= MIN_PRIOR_FOR_A_PAIR;
                may_matter && !edge.arrivals.is_empty() && graph.why_avoided(*action).is_none()
            })
            .collect();
        let mut changing = (usable.iter())
            .filter(|(action, edge)| {
                edge.changed_content && graph[*action].kind != ActionKind::Return
            })
            .peekable();
        changing.peek()?;
        let never_tried_untouched = usable.iter().filter(|(_, edge)| {
            let mut sources = edge.arrivals.iter().flat_map(|arrival| &arrival.sources);
            sources.all(|view| graph[*view].fingerprints.details != untouched.fingerprints.details)
        });
        changing
            .flat_map(|(first, _)| usable.iter().map(|(second, _)| (Some(*first), *second)))
            .chain(never_tried_untouched.map(|(second, _)| (None, *second)))
            .filter(|pair| !record.pairs.is_done(pair))
            .find(|pair| self.claims.values().all(|(_, claimed)| claimed != pair))
    }
}

/// The other shortcuts with this one's style signature that have changed the state's screen.
pub(in crate::explore) fn partners(graph: &Graph, state: StateId, key: ActionId) -> Vec<ActionId> {
    let is_partner = |other: &ActionId| {
        let is_alike = graph[*other].kind == ActionKind::Shortcut
            && graph[*other].signature == graph[key].signature;
        is_alike && *other != key && graph.why_avoided(*other).is_none()
    };
    let changing = graph[state].edges.tried().filter(|(_, edge)| edge.changed_content);
    changing.map(|(action, _)| *action).filter(is_partner).take(MAX_PARTNERS).collect()
}
