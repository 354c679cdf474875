//! Chooses the untried action with the best novelty for the cost of getting to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::{self, Response};
use super::novelty::Novelty;
use crate::record::OUT_OF_REACH;
use crate::route::{Leg, STEP_COST, Search};
use crate::{ActionId, Event, Graph, Order, Record, StateId, ViewId};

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
    order: Order,
    /// The novelty of each state's best waiting action, when that was last worked out. Only a look
    /// that responds can raise one, which then goes unnoticed until the state is passed.
    ceilings: Vec<f32>,
    views_seen: usize,
    regroupings_seen: usize,
    failed_trips: FxHashMap<StateId, u32>,
    absences: FxHashMap<(StateId, ActionId), u32>,
    /// What was tried since the last choice.
    just_tried: Option<ActionId>,
}

impl Planner {
    /// Whatever the record has tried is familiar from the start.
    pub fn after(record: &Record, order: Order) -> Self {
        let graph = &record.graph;
        let mut novelty = Novelty::new(order, record.info.seed);
        novelty.learn(&graph.actions);
        for tried in history::first_tries(graph) {
            novelty.note_try(tried.action, tried.response);
            if tried.ended_its_walk && !leads_on(graph, tried.arrived) {
                novelty.note_dead_end(tried.action);
            }
        }
        Self {
            novelty,
            order,
            ceilings: Vec::new(),
            views_seen: 0,
            regroupings_seen: graph.regrouped.len(),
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
        if let Some(action) = self.just_tried.take()
            && on_screen.is_none()
            && !leads_on(graph, here)
        {
            self.novelty.note_dead_end(action);
        }
        if on_screen.is_some() && self.order != Order::Promising {
            return on_screen.map(Choice::Try);
        }
        let here = here.map(|view| graph[view].state);
        let novelty_here = here.zip(on_screen).map(|(state, best)| self.novelty.of(state, best));
        let mut best = novelty_here.map_or(0.0, |novelty| worth(novelty, 0));
        let highest_ceiling = self.ceilings.iter().copied().fold(0.0, f32::max);
        let mut goal = None;
        let mut search = Search::from(graph, here);
        for (state, cost) in search.by_ref() {
            if worth(highest_ceiling, cost) <= best {
                break;
            }
            if worth(self.ceilings[state.index()], cost) <= best {
                continue;
            }
            let waiting = waiting(record, state).map(|action| self.novelty.of(state, action));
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
        let (state, offers) = (graph[view].state, graph[view].offers.iter().copied());
        let untried = offers.filter(|action| is_untried(graph, state, *action));
        let ranked = untried.map(|action| (action, self.novelty.of(state, action)));
        // Of equals, `max_by` takes the last.
        ranked.rev().max_by(|one, other| one.1.total_cmp(&other.1)).map(|(action, _)| action)
    }

    pub fn note_try(&mut self, graph: &Graph, action: ActionId, performed: bool) {
        let response = if performed { history::last_response(graph) } else { Response::Refused };
        self.novelty.note_try(action, response);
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
        self.ceilings.resize(graph.states.len(), f32::INFINITY);
        for state in &graph.regrouped[self.regroupings_seen..] {
            self.ceilings[state.index()] = f32::INFINITY;
        }
        self.regroupings_seen = graph.regrouped.len();
        for view in &graph.views[self.views_seen..] {
            self.ceilings[view.state.index()] = f32::INFINITY;
        }
        self.views_seen = graph.views.len();
    }
}

fn waiting(record: &Record, state: StateId) -> impl Iterator<Item = ActionId> {
    let untried = record.graph[state].edges.iter().filter(|(_, edge)| edge.attempts == 0);
    untried.map(|(action, _)| *action).filter(move |action| {
        record.graph.why_avoided(*action).is_none() && record.why_given_up(state, *action).is_none()
    })
}

/// Whether any action is known to lead out of the view's state.
fn leads_on(graph: &Graph, view: Option<ViewId>) -> bool {
    view.map(|view| graph[view].state).is_some_and(|state| {
        let mut arrivals = graph[state].edges.tried().flat_map(|(_, edge)| &edge.arrivals);
        arrivals.any(|arrival| arrival.state != state)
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
