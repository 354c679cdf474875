//! Chooses the untried action with the best novelty for the cost of getting to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::novelty::Novelty;
use crate::record::OUT_OF_REACH;
use crate::route::{Leg, STEP_COST, Search};
use crate::{ActionId, Event, Graph, Record, StateId, ViewId};

/// A trip usually pays for several tries, so distance counts for less than its length.
const COST_OF_A_STAY: u32 = 4 * STEP_COST;
/// A state is given up after this many trips in a row that ended elsewhere. It is high because
/// flaky steps multiply, and routes already leave out a step that has stopped working.
const MOST_FAILED_TRIPS: u32 = 100;
/// An action is given up after this many trips to its state on which it was not there.
const MOST_ABSENCES: u32 = 2;

pub(super) enum Choice {
    Try(ActionId),
    Travel { goal: StateId, route: Vec<Leg> },
}

pub(super) struct Planner {
    novelty: Novelty,
    /// No waiting action of a state is more novel than its ceiling.
    ceilings: Vec<f32>,
    views_seen: usize,
    failed_trips: FxHashMap<StateId, u32>,
    absences: FxHashMap<(StateId, ActionId), u32>,
    /// What was tried since the last choice.
    just_tried: Option<ActionId>,
}

impl Planner {
    pub fn new(seed: u64) -> Self {
        Self {
            novelty: Novelty::new(seed),
            ceilings: Vec::new(),
            views_seen: 0,
            failed_trips: FxHashMap::default(),
            absences: FxHashMap::default(),
            just_tried: None,
        }
    }

    /// `None` when nothing is left.
    pub fn choose(&mut self, record: &Record, here: Option<ViewId>) -> Option<Choice> {
        let graph = &record.graph;
        self.catch_up(graph);
        let on_screen = here.and_then(|view| self.best_on_screen(record, view));
        let leads_on = |view: ViewId| {
            let mut arrivals =
                graph[graph[view].state].edges.values().flat_map(|edge| &edge.arrivals);
            arrivals.any(|arrival| arrival.state != graph[view].state)
        };
        if let Some(action) = self.just_tried.take()
            && on_screen.is_none()
            && !here.is_some_and(leads_on)
        {
            self.novelty.note_dead_end(action);
        }
        let mut best = on_screen.map_or(0.0, |action| worth(self.novelty.of(action), 0));
        let highest_ceiling = self.ceilings.iter().copied().fold(0.0, f32::max);
        let mut goal = None;
        let mut search = Search::from(graph, here.map(|view| graph[view].state));
        for (state, cost) in search.by_ref() {
            if worth(highest_ceiling, cost) <= best {
                break;
            }
            if worth(self.ceilings[state.index()], cost) <= best {
                continue;
            }
            let waiting = waiting(record, state).map(|action| self.novelty.of(action));
            self.ceilings[state.index()] = waiting.fold(0.0, f32::max);
            let doubt = 1 + self.failed_trips.get(&state).unwrap_or(&0);
            let score = worth(self.ceilings[state.index()], cost) / (doubt * doubt) as f32;
            if score > best {
                (best, goal) = (score, Some(state));
            }
        }
        match goal {
            Some(goal) => Some(Choice::Travel { goal, route: search.route_to(goal) }),
            None => on_screen.map(Choice::Try),
        }
    }

    /// Work that was given up counts too: it is right there.
    pub fn best_on_screen(&mut self, record: &Record, view: ViewId) -> Option<ActionId> {
        let graph = &record.graph;
        self.catch_up(graph);
        let offers = graph[view].offers.iter().copied();
        let untried = offers.filter(|action| is_untried(graph, graph[view].state, *action));
        untried.max_by(|one, other| self.novelty.of(*one).total_cmp(&self.novelty.of(*other)))
    }

    pub fn note_try(&mut self, action: ActionId, performed: bool) {
        self.novelty.note_try(action, performed);
        self.just_tried = performed.then_some(action);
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
            let offered: FxHashSet<_> = record.graph[view].offers.iter().collect();
            actions.retain(|action| {
                !offered.contains(action)
                    && count(&mut self.absences, (goal, *action)) >= MOST_ABSENCES
            });
            "it was not there when the state was reached again"
        } else if count(&mut self.failed_trips, goal) >= MOST_FAILED_TRIPS {
            OUT_OF_REACH
        } else {
            return None;
        };
        (!actions.is_empty()).then(|| Event::GaveUp { state: goal, actions, reason: reason.into() })
    }

    /// Lifts the ceilings of states that may have gained work.
    fn catch_up(&mut self, graph: &Graph) {
        self.novelty.learn(&graph.actions);
        for state in &graph.states[self.ceilings.len()..] {
            self.ceilings.push(f32::INFINITY);
            if state.split_from.is_some() {
                // The split took tries away from the whole family.
                self.ceilings.fill(f32::INFINITY);
            }
        }
        for view in &graph.views[self.views_seen..] {
            self.ceilings[view.state.index()] = f32::INFINITY;
        }
        self.views_seen = graph.views.len();
    }
}

fn waiting(record: &Record, state: StateId) -> impl Iterator<Item = ActionId> {
    record.graph[state].edges.keys().copied().filter(move |action| {
        is_untried(&record.graph, state, *action) && record.why_given_up(state, *action).is_none()
    })
}

fn is_untried(graph: &Graph, state: StateId, action: ActionId) -> bool {
    graph[state].edges.get(&action).is_some_and(|edge| edge.attempts == 0)
        && graph.why_avoided(action).is_none()
}

fn worth(novelty: f32, cost: u32) -> f32 {
    novelty / cost.saturating_add(COST_OF_A_STAY) as f32
}

fn count<K: std::hash::Hash + Eq>(counts: &mut FxHashMap<K, u32>, key: K) -> u32 {
    *counts.entry(key).and_modify(|count| *count += 1).or_insert(1)
}
