//! The last resort before a run is exhausted: actions that change the screen but not the state,
//! such as ticking a box, are each followed by every other action of that state.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::camp::Shared;
use super::walker::Walker;
use crate::graph::{Leg, Search};
use crate::graph::{Move, WorkerId};
use crate::run::Ended;
use crate::run::Pair;
use crate::{ActionId, ActionKind, Event, Graph, Record, StateId, Target};

/// How often an action is repeated while it keeps showing something new.
const MAX_REPEATS: usize = 12;
/// How many new screens keys may show in turns.
const MAX_GAME: usize = 150;
/// Enough for the arrows. A list may have such keys on each of its rows.
const MAX_PARTNERS: usize = 3;
/// Below this prior, what is no control and did nothing alone is not worth a pair.
const PROMISING: f32 = 0.5;

/// Finds the pairs that are left, and knows who is trying which.
#[derive(Default)]
pub(super) struct Pairing {
    claims: FxHashMap<WorkerId, (StateId, Pair)>,
    /// For a large map: the states that may have gained a pair since they were last asked.
    candidates: BTreeSet<StateId>,
    moves_seen: usize,
    regroupings_seen: usize,
}

impl Pairing {
    pub fn release(&mut self, worker: WorkerId) {
        self.candidates.extend(self.claims.remove(&worker).map(|(state, _)| state));
    }

    /// The nearest pair and its state, with the route there unless that must begin with a reset.
    fn find(
        &mut self,
        record: &Record,
        here: Option<StateId>,
    ) -> Option<(StateId, Pair, Option<Vec<Leg>>)> {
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
        self.catch_up(&record.graph);
        loop {
            let state = *self.candidates.first()?;
            match self.left_in(record, state) {
                Some(pair) => return Some((state, pair)),
                None => self.candidates.remove(&state),
            };
        }
    }

    fn catch_up(&mut self, graph: &Graph) {
        let sources = graph.moves.all()[self.moves_seen..].iter().filter_map(Move::source);
        self.candidates.extend(sources.map(|view| graph[view].state));
        self.candidates.extend(&graph.regrouped[self.regroupings_seen..]);
        (self.moves_seen, self.regroupings_seen) = (graph.moves.all().len(), graph.regrouped.len());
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
                    || graph[*action].prior >= PROMISING;
                may_matter && !edge.arrivals.is_empty() && graph.why_avoided(*action).is_none()
            })
            .collect();
        let mut stirring = (usable.iter())
            .filter(|(action, edge)| edge.stirred && graph[*action].kind != ActionKind::Return)
            .peekable();
        stirring.peek()?;
        let never_tried_untouched = usable.iter().filter(|(_, edge)| {
            let mut sources = edge.arrivals.iter().flat_map(|arrival| &arrival.sources);
            sources.all(|view| graph[*view].fingerprints.details != untouched.fingerprints.details)
        });
        stirring
            .flat_map(|(first, _)| usable.iter().map(|(second, _)| (Some(*first), *second)))
            .chain(never_tried_untouched.map(|(second, _)| (None, *second)))
            .filter(|pair| !record.pairs.is_done(pair))
            .find(|pair| self.claims.values().all(|(_, claimed)| claimed != pair))
    }
}

/// Returns whether a pair was left.
pub(super) fn try_next<T: Target>(walker: &mut Walker<T>) -> Result<bool, Ended<T::Error>> {
    let (worker, here) = (walker.seat.worker, walker.state());
    let Shared { journal, pairing, .. } = &mut *walker.seat;
    let Some((state, (first, second), route)) = pairing.find(journal.record(), here) else {
        return Ok(false);
    };
    pairing.claims.insert(worker, (state, (first, second)));
    let graph = walker.graph();
    let untouched = Some(graph[graph[state].views[0]].fingerprints.details);
    let route = route.filter(|_| first.is_some() || walker.details() == untouched);
    let route = route.or_else(|| graph.route_from_start(&[state])).unwrap_or_default();
    walker.follow(&route)?;
    let (before, mut in_vain) = (walker.details(), walker.state() != Some(state));
    match first {
        _ if in_vain => {}
        None => _ = walker.act(second)?,
        Some(first) if first == second => repeat(walker, state, first)?,
        Some(first) => {
            if walker.act(first)? && walker.state() == Some(state) {
                // It may have cleared a box that was ticked, and will then tick it next time.
                in_vain = before != untouched && walker.details() != before;
                walker.act(second)?;
            }
        }
    }
    walker.emit(Event::PairTried { first, second, in_vain })?;
    walker.seat.pairing.release(worker);
    Ok(true)
}

/// Repeats the action while that shows something new. A key that has run out hands over to the next
/// of its look, which may free it again, as the arrows do in a game.
fn repeat<T: Target>(
    walker: &mut Walker<T>,
    state: StateId,
    first: ActionId,
) -> Result<(), Ended<T::Error>> {
    let turns = [vec![first], partners(walker.graph(), state, first)].concat();
    let (mut shown, mut idle_turns) = (vec![walker.details()], 0);
    for action in turns.iter().cycle() {
        let before = shown.len();
        while walker.act(*action)? && walker.state() == Some(state) {
            if shown.contains(&walker.details()) {
                break;
            }
            shown.push(walker.details());
            if shown.len() - before >= MAX_REPEATS {
                return Ok(());
            }
        }
        idle_turns = if shown.len() == before { idle_turns + 1 } else { 0 };
        let is_over = turns.len() == 1 || idle_turns == turns.len() || shown.len() > MAX_GAME;
        if is_over || walker.state() != Some(state) {
            break;
        }
    }
    Ok(())
}

/// The other keys of this one's look that have changed the state's screen.
fn partners(graph: &Graph, state: StateId, key: ActionId) -> Vec<ActionId> {
    let is_partner = |other: &ActionId| {
        let is_alike = graph[*other].kind == ActionKind::Shortcut
            && graph[*other].signature == graph[key].signature;
        is_alike && *other != key && graph.why_avoided(*other).is_none()
    };
    let stirring = graph[state].edges.tried().filter(|(_, edge)| edge.stirred);
    stirring.map(|(action, _)| *action).filter(is_partner).take(MAX_PARTNERS).collect()
}
