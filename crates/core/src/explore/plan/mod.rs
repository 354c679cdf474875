//! Chooses the next action: the untried one with the highest priority for the cost of getting to it.
//!
//! Start with [`Planner::choose`]. `ranking` has the formula and all its weights,
//! `destinations` tells it which links lead somewhere new, and `triggers` which buttons lead to untried
//! controls. A step must not cost a search of the whole graph, so `bounds` lets a search stop early,
//! and in a large graph only a few distant states compete with the nearest.

mod bounds;
mod destinations;
mod jobs;
mod pairs;
mod ranking;
mod triggers;

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::Response;
use crate::graph::{Hop, Move, Search, WorkerId};
use crate::id::MoveId;
use crate::run::OUT_OF_REACH;
use crate::{Action, ActionId, Edge, Event, Graph, Order, Record, StateId, ViewId};
use bounds::UpperBounds;
pub(super) use jobs::Jobs;
pub(super) use pairs::{PairPlanner, partners};
pub(super) use ranking::MIN_PRIOR;
use ranking::{Ranking, worth};
use triggers::Triggers;

/// In a large graph, this many of the most promising states compete with the nearest ones, as do
/// this many of those nearest to a reset.
const DISTANT_CONTENDERS: usize = 4;
/// A state is given up after this many trips in a row that ended elsewhere. It is high because
/// flaky steps multiply, and routes already leave out a step that has stopped working.
const MAX_FAILED_TRIPS: u32 = 100;
/// An action is given up after this many trips to its state on which it was not there.
const MAX_ABSENCES: u32 = 2;
/// A reward raises priorities in other states too, so all bounds are computed again this often.
const REWARDS_BETWEEN_RANKINGS: u32 = 16;

/// The work that is left is counted in this many states. The newest have the most.
const NEWEST_STATES: usize = 32;

pub(super) enum Choice {
    Try(ActionId),
    Travel { goal: StateId, route: Vec<Hop> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ClaimStatus {
    /// Its worker is on the way, so an idle one that is already there may take it over.
    Travelling,
    Trying,
}

#[derive(Default)]
pub(super) struct Planner {
    ranking: Ranking,
    bounds: UpperBounds,
    triggers: Triggers,
    pub jobs: Jobs,
    /// No more addresses are opened, and what was tried only after one counts as untried.
    pub is_retrying_by_steps: bool,
    /// Who is about to try which action in which state. A worker has at most one claim.
    claims: FxHashMap<(StateId, ActionId), (WorkerId, ClaimStatus)>,
    /// The states whose bounds leave out work that was claimed, and may yet be released.
    understated: FxHashSet<StateId>,
    /// In a large graph, the states whose cached routes have stopped working.
    cut_off: FxHashSet<StateId>,
    views_seen: usize,
    regroupings_seen: usize,
    failed_trips: FxHashMap<StateId, u32>,
    absences: FxHashMap<(StateId, ActionId), u32>,
    /// The rewards since all bounds were last computed.
    rewards_unheeded: u32,
}

impl Planner {
    /// Ranks as if it had itself tried all that the record has.
    pub fn after(record: &Record) -> Self {
        let graph = &record.graph;
        let mut ranking = Ranking::new(record.info.seed);
        ranking.learn(graph);
        let resets = graph.moves.leaving(None);
        let last_of_traces: FxHashSet<_> = resets.filter_map(|id| graph.moves.before(id)).collect();
        let mut tried = FxHashSet::default();
        for (index, made) in graph.moves.all().iter().enumerate() {
            if let Move::Act(from, action, _) = *made
                && tried.insert((graph[from].state, action))
            {
                let response = Response::to(made, graph);
                let reward = record.rewards.of(MoveId::at(index));
                ranking.note_try((graph[from].state, action), response, reward);
                let ended_its_trace =
                    response != Response::Refused && last_of_traces.contains(&MoveId::at(index));
                if ended_its_trace && !has_way_out(graph, made.arrival()) {
                    ranking.note_dead_end(action);
                }
            }
        }
        Self { ranking, regroupings_seen: graph.regrouped.len(), ..Self::default() }
    }

    /// The target chooses the order, so it is known only once there is a target.
    pub fn rank_by(&mut self, order: Order) {
        self.ranking.order = order;
    }

    /// Claims what it chooses. `None` when nothing is left that others have not claimed.
    pub fn choose(
        &mut self,
        record: &Record,
        worker: WorkerId,
        here: Option<ViewId>,
    ) -> Option<Choice> {
        let graph = &record.graph;
        self.catch_up(graph);
        let state = here.map(|view| graph[view].state);
        let on_screen = state.zip(here.and_then(|view| self.best_on_screen(graph, view)));
        if on_screen.is_none() || self.ranking.order == Order::Promising {
            let staying = on_screen.map_or(0.0, |(_, (_, priority))| worth(priority, 0));
            if let Some((goal, route)) = self.best_trip(record, state, staying) {
                let (action, _) = self.best_waiting(record, goal)?;
                tracing::debug!(
                    trip_for = graph[action].label,
                    to = goal.0,
                    hops = route.len(),
                    worker
                );
                self.claims.insert((goal, action), (worker, ClaimStatus::Travelling));
                return Some(Choice::Travel { goal, route });
            }
        }
        let (state, (action, _)) = on_screen?;
        self.claims.insert((state, action), (worker, ClaimStatus::Trying));
        Some(Choice::Try(action))
    }

    pub fn allow_disruption(&mut self, graph: &Graph) {
        if !std::mem::replace(&mut self.ranking.may_disrupt, true) {
            graph.state_ids().for_each(|state| self.bounds.forget(state));
        }
    }

    /// For when nothing is left. Returns whether that has made more work.
    pub fn begin_retrying_by_steps(&mut self, graph: &Graph) -> bool {
        let is_due =
            !self.is_retrying_by_steps && self.claims.is_empty() && graph.bookmarks.were_used();
        if is_due {
            (self.is_retrying_by_steps, self.jobs) = (true, Jobs::default());
            graph.state_ids().for_each(|state| self.bounds.forget(state));
        }
        is_due
    }

    pub fn claim_on_screen(
        &mut self,
        record: &Record,
        worker: WorkerId,
        view: ViewId,
    ) -> Option<ActionId> {
        self.catch_up(&record.graph);
        let (action, _) = self.best_on_screen(&record.graph, view)?;
        self.claims.insert((record.graph[view].state, action), (worker, ClaimStatus::Trying));
        Some(action)
    }

    /// The action that the worker has claimed.
    pub fn claim_of(&self, worker: WorkerId) -> Option<ActionId> {
        self.claims
            .iter()
            .find(|(_, (holder, _))| *holder == worker)
            .map(|((_, action), _)| *action)
    }

    pub fn release(&mut self, worker: WorkerId) {
        for ((state, _), _) in self.claims.extract_if(|_, (holder, _)| *holder == worker) {
            if self.understated.remove(&state) {
                self.bounds.forget(state);
            }
        }
    }

    /// `made` is the move, unless the action could not be performed.
    pub fn note_try(&mut self, record: &Record, edge: (StateId, ActionId), made: Option<MoveId>) {
        let graph = &record.graph;
        self.catch_up(graph);
        let response = made.map_or(Response::Refused, |id| Response::to(&graph.moves[id], graph));
        let reward = made.and_then(|id| record.rewards.of(id));
        self.ranking.note_try(edge, response, reward);
        self.rewards_unheeded += u32::from(reward.is_some());
        if self.rewards_unheeded >= REWARDS_BETWEEN_RANKINGS && !graph.is_large() {
            self.rewards_unheeded = 0;
            graph.state_ids().for_each(|state| self.bounds.forget(state));
        }
    }

    /// In any state.
    pub fn has_tried(&self, action: ActionId) -> bool {
        self.ranking.has_tried(action)
    }

    /// Whether so many tries are known to be left.
    pub fn has_work_for(&self, record: &Record, tries: usize) -> bool {
        let states = (0..record.graph.states.len()).rev().take(NEWEST_STATES).map(StateId::at);
        let left = states.flat_map(|state| waiting(record, state, self.is_retrying_by_steps));
        left.take(tries).count() == tries
    }

    /// Whether one of these actions has a style signature that no earlier one had.
    pub fn has_new_signature(&self, actions: &[Action]) -> bool {
        actions.iter().any(|it| it.kind.is_control() && !self.ranking.knows(it.signature))
    }

    /// Penalises the action if it has led to `here`, and only a reset leads on from there.
    pub fn note_if_dead_end(&mut self, graph: &Graph, action: ActionId, here: Option<ViewId>) {
        let has_work = here.is_some_and(|view| {
            untried_on(graph, view, self.is_retrying_by_steps).next().is_some()
        });
        if !has_work && !has_way_out(graph, here) {
            self.ranking.note_dead_end(action);
        }
    }

    /// Returns the event that gives up work, if this trip has shown some to be out of reach.
    pub fn note_trip(
        &mut self,
        record: &Record,
        goal: StateId,
        arrived: Option<ViewId>,
    ) -> Option<Event> {
        let mut actions: Vec<ActionId> = waiting(record, goal, self.is_retrying_by_steps).collect();
        let reason = if let Some(view) = arrived {
            self.failed_trips.remove(&goal);
            let offered: FxHashSet<_> = record.graph[view].candidates.iter().collect();
            actions.retain(|action| {
                !offered.contains(action)
                    && count(&mut self.absences, (goal, *action)) >= MAX_ABSENCES
            });
            "it was not there when the state was reached again"
        } else if count(&mut self.failed_trips, goal) >= MAX_FAILED_TRIPS {
            OUT_OF_REACH
        } else {
            return None;
        };
        (!actions.is_empty()).then(|| Event::GaveUp { state: goal, actions, reason: reason.into() })
    }

    /// Includes work that was given up as out of reach, since it is on the screen now.
    fn best_on_screen(&self, graph: &Graph, view: ViewId) -> Option<(ActionId, f32)> {
        let state = graph[view].state;
        let hold_on = |action| self.claims.get(&(state, action)).map(|(_, status)| *status);
        let shown = FxHashSet::from_iter(&graph[view].candidates);
        let if_revealed = |action: ActionId| {
            let is_hidden = !shown.contains(&action) && graph.why_avoided(action).is_none();
            is_hidden.then(|| self.ranking.if_revealed(state, action))
        };
        let priority = |action: ActionId| {
            let as_a_trigger = self.triggers.priority(graph, action, if_revealed)
                * self.ranking.weight_as_a_trigger(action);
            self.ranking.on_screen(state, action).max(as_a_trigger)
        };
        let best_with = |status: Option<ClaimStatus>| {
            let free = untried_on(graph, view, self.is_retrying_by_steps)
                .filter(|id| hold_on(*id) == status);
            let ranked = free.map(|action| (action, priority(action)));
            // Of equals, `max_by` takes the last.
            ranked.rev().max_by(|one, other| one.1.total_cmp(&other.1))
        };
        best_with(None).or_else(|| best_with(Some(ClaimStatus::Travelling)))
    }

    /// The goal and the route of the trip that is worth most, if that is more than `best`.
    fn best_trip(
        &mut self,
        record: &Record,
        here: Option<StateId>,
        mut best: f32,
    ) -> Option<(StateId, Vec<Hop>)> {
        while let Some(state) = self.bounds.take_unknown() {
            self.best_waiting(record, state);
        }
        let (graph, mut goal) = (&record.graph, None);
        let highest = self.bounds.highest().next().map_or(0.0, |state| self.bounds.of(state));
        let mut search = match self.ranking.order {
            Order::Promising if !self.is_retrying_by_steps => Search::for_a_trip(graph, here),
            _ => Search::from(graph, here),
        };
        for (state, cost) in search.by_ref().take(graph.horizon()) {
            if worth(highest, cost) <= best {
                break;
            }
            if let Some(score) = self.score_above(best, record, state, cost) {
                (best, goal) = (score, Some(state));
            }
        }
        let distant = graph.is_large().then(|| self.distant_trip(record, here, best)).flatten();
        distant.or_else(|| goal.map(|goal| (goal, search.route_to(goal))))
    }

    /// What a trip to the state is worth, if that is more than `best`.
    fn score_above(&mut self, best: f32, record: &Record, to: StateId, cost: u32) -> Option<f32> {
        if worth(self.bounds.of(to), cost) <= best {
            return None;
        }
        let (_, priority) = self.best_waiting(record, to)?;
        Some(worth(priority, cost) / self.unreliability(to) as f32).filter(|score| *score > best)
    }

    /// What the failed trips to the state divide the worth of the next by.
    fn unreliability(&self, goal: StateId) -> u32 {
        ranking::unreliability(self.failed_trips.get(&goal).map_or(0, |trips| *trips))
    }

    /// The best unclaimed action and its priority, which becomes the state's upper bound.
    fn best_waiting(&mut self, record: &Record, state: StateId) -> Option<(ActionId, f32)> {
        let mut is_understated = false;
        let free = waiting(record, state, self.is_retrying_by_steps).filter(|action| {
            let is_claimed = self.claims.contains_key(&(state, *action));
            is_understated |= is_claimed;
            !is_claimed
        });
        let ranked = free.map(|action| (action, self.ranking.of(state, action)));
        let best = ranked.max_by(|one, other| one.1.total_cmp(&other.1));
        let distance =
            record.graph.cost_from_start(state).saturating_mul(self.unreliability(state));
        match best.filter(|(_, priority)| *priority > 0.0) {
            Some((_, priority)) => self.bounds.set(state, priority, distance),
            None => self.bounds.clear(state),
        }
        self.understated.extend(is_understated.then_some(state));
        best
    }

    /// Marks the bounds of states that may have gained work as unknown.
    fn catch_up(&mut self, graph: &Graph) {
        self.ranking.learn(graph);
        if self.ranking.order == Order::Promising {
            self.triggers.learn(graph);
        }
        let regrouped = graph.regrouped[self.regroupings_seen..].iter().copied();
        let shown = graph.views[self.views_seen..].iter().map(|view| view.state);
        regrouped.chain(shown).for_each(|state| self.bounds.forget(state));
        (self.regroupings_seen, self.views_seen) = (graph.regrouped.len(), graph.views.len());
    }

    /// The best trip by a cached route, if it is worth more than `least`. It needs no search.
    fn distant_trip(
        &mut self,
        record: &Record,
        here: Option<StateId>,
        least: f32,
    ) -> Option<(StateId, Vec<Hop>)> {
        loop {
            let nearest = self.bounds.nearest().take(DISTANT_CONTENDERS);
            let contenders =
                Vec::from_iter(self.bounds.highest().take(DISTANT_CONTENDERS).chain(nearest));
            let (mut best, mut goal) = (least, None);
            for &state in &contenders {
                let cost = record.graph.cost_from_start(state);
                if let Some(score) = self.score_above(best, record, state, cost) {
                    (best, goal) = (score, Some(state));
                }
            }
            match goal.map(|goal| (goal, record.graph.cached_route(goal))) {
                Some((goal, Some(route))) => return Some((goal, onward_from(here, route))),
                Some((goal, None)) => {
                    self.bounds.clear(goal);
                    self.cut_off.insert(goal);
                }
                None if least > 0.0 => return None,
                None if contenders.is_empty() => return self.trip_by_full_search(record, here),
                // These had no work. With nothing else to do, the next ones get their turn.
                None => contenders.into_iter().for_each(|state| self.bounds.clear(state)),
            }
        }
    }

    /// Only a search of the whole graph finds other routes to these states, so they come last.
    fn trip_by_full_search(
        &mut self,
        record: &Record,
        here: Option<StateId>,
    ) -> Option<(StateId, Vec<Hop>)> {
        let mut search = Search::from(&record.graph, here);
        while !self.cut_off.is_empty()
            && let Some((state, _)) = search.next()
        {
            if self.cut_off.remove(&state) && self.best_waiting(record, state).is_some() {
                return Some((state, search.route_to(state)));
            }
        }
        self.cut_off.clear();
        None
    }
}

/// The route without the hops that only lead back to where the app is.
fn onward_from(here: Option<StateId>, mut route: Vec<Hop>) -> Vec<Hop> {
    let passed = route.iter().rev().skip(1).rev().rposition(|hop| Some(hop.arrives) == here);
    route.split_off(passed.map_or(0, |hop| hop + 1))
}

fn is_untried(edge: &Edge, by_steps: bool) -> bool {
    if by_steps { !edge.was_tried_after_a_reset } else { edge.attempts == 0 }
}

fn waiting(record: &Record, state: StateId, by_steps: bool) -> impl Iterator<Item = ActionId> {
    let untried =
        record.graph[state].edges.iter().filter(move |(_, edge)| is_untried(edge, by_steps));
    untried.map(|(action, _)| *action).filter(move |action| {
        record.graph.why_avoided(*action).is_none() && record.why_given_up(state, *action).is_none()
    })
}

fn untried_on(
    graph: &Graph,
    view: ViewId,
    by_steps: bool,
) -> impl DoubleEndedIterator<Item = ActionId> {
    let edges = &graph[graph[view].state].edges;
    graph[view].candidates.iter().copied().filter(move |action| {
        edges.get(action).is_some_and(|edge| is_untried(edge, by_steps))
            && graph.why_avoided(*action).is_none()
    })
}

/// Whether any action is known to lead out of the view's state.
fn has_way_out(graph: &Graph, view: Option<ViewId>) -> bool {
    view.map(|view| graph[view].state).is_some_and(|state| {
        let mut arrivals = graph[state].edges.tried().flat_map(|(_, edge)| &edge.arrivals);
        arrivals.any(|arrival| arrival.state != state)
    })
}

fn count<K: std::hash::Hash + Eq>(counts: &mut FxHashMap<K, u32>, key: K) -> u32 {
    *counts.entry(key).and_modify(|count| *count += 1).or_insert(1)
}
