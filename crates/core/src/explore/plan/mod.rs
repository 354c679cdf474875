//! Chooses the untried action with the best novelty for the cost of getting to it.

mod ceilings;
mod claims;
mod distant;
mod novelty;

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::{self, Response};
use crate::graph::WorkerId;
use crate::graph::{Leg, STEP_COST, Search};
use crate::run::OUT_OF_REACH;
use crate::{ActionId, Event, Graph, Order, Record, StateId, ViewId};
use ceilings::Ceilings;
use claims::{Claims, Hold};
use novelty::Novelty;

/// A trip usually pays for several tries, so distance counts for less than its length.
const COST_OF_A_STAY: u32 = 4 * STEP_COST;
/// A state is given up after this many trips in a row that ended elsewhere. It is high because
/// flaky steps multiply, and routes already leave out a step that has stopped working.
const MAX_FAILED_TRIPS: u32 = 100;
/// An action is given up after this many trips to its state on which it was not there.
const MAX_ABSENCES: u32 = 2;

pub(super) enum Choice {
    Try(ActionId),
    Travel { goal: StateId, route: Vec<Leg> },
}

pub(super) struct Planner {
    novelty: Novelty,
    ceilings: Ceilings,
    claims: Claims,
    /// The states whose ceilings leave out work that was claimed, and may yet come back.
    understated: FxHashSet<StateId>,
    /// In a large map, the states whose trails have stopped working.
    cut_off: FxHashSet<StateId>,
    views_seen: usize,
    regroupings_seen: usize,
    failed_trips: FxHashMap<StateId, u32>,
    absences: FxHashMap<(StateId, ActionId), u32>,
}

impl Planner {
    /// Whatever the record has tried is familiar from the start.
    pub fn after(record: &Record) -> Self {
        let graph = &record.graph;
        let mut novelty = Novelty::new(record.info.seed);
        novelty.learn(&graph.actions);
        for tried in history::first_tries(graph) {
            novelty.note_try(tried.action, tried.response);
            if tried.ended_its_walk && !leads_on(graph, tried.arrived) {
                novelty.note_dead_end(tried.action);
            }
        }
        Self {
            novelty,
            ceilings: Ceilings::default(),
            claims: Claims::default(),
            understated: FxHashSet::default(),
            cut_off: FxHashSet::default(),
            views_seen: 0,
            regroupings_seen: graph.regrouped.len(),
            failed_trips: FxHashMap::default(),
            absences: FxHashMap::default(),
        }
    }

    /// The order is a target's, and so is known only once there is one.
    pub fn rank_by(&mut self, order: Order) {
        self.novelty.order = order;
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
        if on_screen.is_none() || self.novelty.order == Order::Promising {
            let staying = on_screen.map_or(0.0, |(_, (_, novelty))| worth(novelty, 0));
            if let Some((goal, route)) = self.best_trip(record, state, staying) {
                let (action, _) = self.best_waiting(record, goal)?;
                self.claims.take(worker, (goal, action), Hold::Travelling);
                return Some(Choice::Travel { goal, route });
            }
        }
        let (state, (action, _)) = on_screen?;
        self.claims.take(worker, (state, action), Hold::Trying);
        Some(Choice::Try(action))
    }

    pub fn claim_on_screen(
        &mut self,
        record: &Record,
        worker: WorkerId,
        view: ViewId,
    ) -> Option<ActionId> {
        self.catch_up(&record.graph);
        let (action, _) = self.best_on_screen(&record.graph, view)?;
        self.claims.take(worker, (record.graph[view].state, action), Hold::Trying);
        Some(action)
    }

    pub fn has_claim(&self, worker: WorkerId) -> bool {
        self.claims.has(worker)
    }

    pub fn release(&mut self, worker: WorkerId) {
        if let Some((state, _)) = self.claims.release(worker)
            && self.understated.remove(&state)
        {
            self.ceilings.forget(state);
        }
    }

    pub fn note_try(&mut self, action: ActionId, response: Response) {
        self.novelty.note_try(action, response);
    }

    /// `here` is where the action has led.
    pub fn note_if_dead_end(&mut self, graph: &Graph, action: ActionId, here: Option<ViewId>) {
        let has_work = here.is_some_and(|view| untried_on(graph, view).next().is_some());
        if !has_work && !leads_on(graph, here) {
            self.novelty.note_dead_end(action);
        }
    }

    /// Returns the event that gives up work, if this trip has shown some to be out of reach.
    pub fn note_trip(
        &mut self,
        record: &Record,
        goal: StateId,
        arrived: Option<ViewId>,
    ) -> Option<Event> {
        let mut actions: Vec<ActionId> = waiting(record, goal).collect();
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

    /// Work that was given up counts too: it is right there.
    fn best_on_screen(&self, graph: &Graph, view: ViewId) -> Option<(ActionId, f32)> {
        let state = graph[view].state;
        let best_with = |hold: Option<Hold>| {
            let free = untried_on(graph, view).filter(|id| self.claims.on((state, *id)) == hold);
            let ranked = free.map(|action| (action, self.novelty.on_screen(state, action)));
            // Of equals, `max_by` takes the last.
            ranked.rev().max_by(|one, other| one.1.total_cmp(&other.1))
        };
        best_with(None).or_else(|| best_with(Some(Hold::Travelling)))
    }

    /// The goal and the route of the trip that is worth most, if that is more than `best`.
    fn best_trip(
        &mut self,
        record: &Record,
        here: Option<StateId>,
        mut best: f32,
    ) -> Option<(StateId, Vec<Leg>)> {
        while let Some(state) = self.ceilings.take_unknown() {
            self.best_waiting(record, state);
        }
        let (graph, mut goal) = (&record.graph, None);
        let highest = self.ceilings.highest().next().map_or(0.0, |state| self.ceilings.of(state));
        let mut search = Search::from(graph, here);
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
        if worth(self.ceilings.of(to), cost) <= best {
            return None;
        }
        let (_, novelty) = self.best_waiting(record, to)?;
        Some(worth(novelty, cost) / self.doubt(to) as f32).filter(|score| *score > best)
    }

    /// By how much the trips that have failed make the next one worth less.
    fn doubt(&self, goal: StateId) -> u32 {
        (1 + self.failed_trips.get(&goal).unwrap_or(&0)).saturating_pow(2)
    }

    /// The best that nobody has claimed, and its novelty, which becomes the state's ceiling.
    fn best_waiting(&mut self, record: &Record, state: StateId) -> Option<(ActionId, f32)> {
        let mut is_understated = false;
        let free = waiting(record, state).filter(|action| {
            let is_claimed = self.claims.on((state, *action)).is_some();
            is_understated |= is_claimed;
            !is_claimed
        });
        let ranked = free.map(|action| (action, self.novelty.of(state, action)));
        let best = ranked.max_by(|one, other| one.1.total_cmp(&other.1));
        let distance = record.graph.cost_from_start(state).saturating_mul(self.doubt(state));
        match best.filter(|(_, novelty)| *novelty > 0.0) {
            Some((_, novelty)) => self.ceilings.set(state, novelty, distance),
            None => self.ceilings.clear(state),
        }
        self.understated.extend(is_understated.then_some(state));
        best
    }

    /// Forgets the ceilings of states that may have gained work.
    fn catch_up(&mut self, graph: &Graph) {
        self.novelty.learn(&graph.actions);
        let regrouped = graph.regrouped[self.regroupings_seen..].iter().copied();
        let shown = graph.views[self.views_seen..].iter().map(|view| view.state);
        regrouped.chain(shown).for_each(|state| self.ceilings.forget(state));
        (self.regroupings_seen, self.views_seen) = (graph.regrouped.len(), graph.views.len());
    }
}

fn waiting(record: &Record, state: StateId) -> impl Iterator<Item = ActionId> {
    let untried = record.graph[state].edges.iter().filter(|(_, edge)| edge.attempts == 0);
    untried.map(|(action, _)| *action).filter(move |action| {
        record.graph.why_avoided(*action).is_none() && record.why_given_up(state, *action).is_none()
    })
}

fn untried_on(graph: &Graph, view: ViewId) -> impl DoubleEndedIterator<Item = ActionId> {
    let edges = &graph[graph[view].state].edges;
    graph[view].candidates.iter().copied().filter(|action| {
        edges.get(action).is_some_and(|edge| edge.attempts == 0)
            && graph.why_avoided(*action).is_none()
    })
}

/// Whether any action is known to lead out of the view's state.
fn leads_on(graph: &Graph, view: Option<ViewId>) -> bool {
    view.map(|view| graph[view].state).is_some_and(|state| {
        let mut arrivals = graph[state].edges.tried().flat_map(|(_, edge)| &edge.arrivals);
        arrivals.any(|arrival| arrival.state != state)
    })
}

fn worth(novelty: f32, cost: u32) -> f32 {
    novelty / cost.saturating_add(COST_OF_A_STAY) as f32
}

fn count<K: std::hash::Hash + Eq>(counts: &mut FxHashMap<K, u32>, key: K) -> u32 {
    *counts.entry(key).and_modify(|count| *count += 1).or_insert(1)
}
