//! Finds routes through the graph: by Dijkstra's search, or in a large graph from a cache.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};
use std::iter;

use rustc_hash::FxHashMap;

use crate::id::AddressId;
use crate::screen::mask;
use crate::{ActionId, ActionKind, Edge, Graph, StateId, ViewId};

// Costs are constants, and never measured times, so that the same seed gives the same run.
pub(crate) const STEP_COST: u32 = 10;
pub(crate) const RESET_COST: u32 = 25 * STEP_COST;
/// Going back or reloading is slow, and may lead anywhere.
const RETURN_COST: u32 = RESET_COST;
/// Following a link mostly loads a page. Only trips count this cost and the next, since findings and
/// baselines want the fewest steps and not the quickest.
const LINK_COST: u32 = 4 * STEP_COST;
/// A write makes another record, and so seldom leads where it did before.
const WRITE_COST: u32 = RESET_COST;

/// One move of a route. No action means a fresh start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hop {
    pub action: Option<ActionId>,
    pub arrives: StateId,
    /// Where the fresh start is, if not at the app's first screen. Only trips have these.
    pub address: Option<AddressId>,
}

static NO_EDGES: BTreeSet<(StateId, ActionId)> = BTreeSet::new();

/// Dijkstra's search, which yields states and their costs, nearest first.
///
/// The state that it starts from is yielded only when some route comes back to it.
pub(crate) struct Search<'a> {
    graph: &'a Graph,
    avoided: &'a BTreeSet<(StateId, ActionId)>,
    frontier: BinaryHeap<Reverse<(u32, Hop, Option<StateId>)>>,
    reached: FxHashMap<StateId, (Hop, Option<StateId>)>,
    is_for_a_trip: bool,
}

impl<'a> Search<'a> {
    /// With no state to start from, every route begins with a reset.
    pub fn from(graph: &'a Graph, start: Option<StateId>) -> Self {
        Self::avoiding(graph, start, &NO_EDGES)
    }

    /// For the quickest way to untried work, which may be to open a bookmark.
    pub fn for_a_trip(graph: &'a Graph, start: Option<StateId>) -> Self {
        let mut search = Self::new(graph, start, &NO_EDGES, true);
        // Where links load pages, a reset is no more than that.
        if graph.bookmarks.usable().any(|(_, bookmark)| bookmark.address.was_loaded) {
            for arrival in graph.reset.live_arrivals() {
                let cost =
                    (STEP_COST + LINK_COST).saturating_mul(graph.reset.attempts) / arrival.count;
                let hop = Hop { action: None, arrives: arrival.state, address: None };
                search.frontier.push(Reverse((cost, hop, None)));
            }
        }
        for (id, bookmark) in graph.bookmarks.usable().filter(|_| !graph.is_large()) {
            let cost = STEP_COST + if bookmark.address.was_loaded { LINK_COST } else { RESET_COST };
            let hop = Hop { action: None, arrives: graph[bookmark.view].state, address: Some(id) };
            search.frontier.push(Reverse((cost, hop, None)));
        }
        search
    }

    pub fn avoiding(
        graph: &'a Graph,
        start: Option<StateId>,
        avoided: &'a BTreeSet<(StateId, ActionId)>,
    ) -> Self {
        Self::new(graph, start, avoided, false)
    }

    fn new(
        graph: &'a Graph,
        start: Option<StateId>,
        avoided: &'a BTreeSet<(StateId, ActionId)>,
        is_for_a_trip: bool,
    ) -> Self {
        let (frontier, reached) = Default::default();
        let mut search = Self { graph, avoided, frontier, reached, is_for_a_trip };
        search.follow(&graph.reset, None, 0, None);
        if let Some(start) = start {
            search.leave(start, 0, None);
        }
        search
    }

    /// The route to a state that has been yielded.
    pub fn route_to(&self, goal: StateId) -> Vec<Hop> {
        let mut hops = Vec::new();
        let mut next = Some(goal);
        while let Some((hop, before)) = next.and_then(|state| self.reached.get(&state)) {
            hops.push(*hop);
            next = *before;
        }
        hops.reverse();
        hops
    }

    fn leave(&mut self, state: StateId, cost: u32, before: Option<StateId>) {
        for (action, edge) in self.graph[state].edges.tried() {
            let is_avoided = self.avoided.contains(&(state, *action));
            if !is_avoided && edge.arrivals.iter().any(|arrival| arrival.state != state) {
                self.follow(edge, Some(*action), cost, before);
            }
        }
    }

    /// An edge that often goes elsewhere costs the attempts that it is expected to take.
    fn follow(&mut self, edge: &Edge, action: Option<ActionId>, cost: u32, by: Option<StateId>) {
        let step_cost = match action.filter(|_| self.is_for_a_trip) {
            Some(action) if self.graph.writes.contains(&action) => WRITE_COST,
            Some(action) if self.graph[action].destination.is_some() => LINK_COST,
            _ => self.graph.cost_of(action),
        };
        for arrival in edge.live_arrivals().filter(|to| !self.reached.contains_key(&to.state)) {
            let total =
                cost.saturating_add(step_cost.saturating_mul(edge.attempts) / arrival.count);
            let hop = Hop { action, arrives: arrival.state, address: None };
            self.frontier.push(Reverse((total, hop, by)));
        }
    }
}

impl Iterator for Search<'_> {
    type Item = (StateId, u32);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Reverse((cost, hop, before)) = self.frontier.pop()?;
            if let Entry::Vacant(unreached) = self.reached.entry(hop.arrives) {
                unreached.insert((hop, before));
                self.leave(hop.arrives, cost, Some(hop.arrives));
                return Some((hop.arrives, cost));
            }
        }
    }
}

impl Graph {
    /// No action means a reset.
    pub(crate) fn cost_of(&self, action: Option<ActionId>) -> u32 {
        match action.map(|action| self[action].kind) {
            None => RESET_COST,
            Some(ActionKind::Return) => RETURN_COST,
            Some(_) => STEP_COST,
        }
    }

    /// For each state, the last step of a shortest path to it from opening the app.
    ///
    /// `None` stands for a state that the app opens in, or that nothing is known to lead to.
    pub fn shortest_paths(&self) -> Vec<Option<(StateId, ActionId)>> {
        let mut last_steps = vec![None; self.states.len()];
        let mut seen = vec![false; self.states.len()];
        let mut queue: Vec<_> = self.reset.arrivals.iter().map(|start| start.state).collect();
        queue.iter().for_each(|start| seen[start.index()] = true);
        // Where going back leads depends on the steps before it, so it is the last resort.
        let (mut steps, mut returns) = (VecDeque::new(), VecDeque::new());
        loop {
            for state in queue.drain(..) {
                for (&action, edge) in self[state].edges.tried() {
                    let is_a_return = self[action].kind == ActionKind::Return;
                    let arrivals = edge.arrivals.iter().map(|to| (state, action, to.state));
                    if is_a_return { &mut returns } else { &mut steps }.extend(arrivals);
                }
            }
            let Some((from, action, to)) = steps.pop_front().or_else(|| returns.pop_front()) else {
                return last_steps;
            };
            if !std::mem::replace(&mut seen[to.index()], true) {
                last_steps[to.index()] = Some((from, action));
                queue.push(to);
            }
        }
    }
}

/// A graph of up to this many states is searched in full for each step.
const MAX_STATES_SEARCHED: usize = 2000;
/// How many of the nearest states a step considers in a larger graph.
const NEIGHBOURHOOD: usize = 32;
/// How many of a state's views are considered for its route. It may have any number, and the first
/// few are seldom the distant ones.
const MAX_VIEWS_CONSIDERED: usize = 8;

/// A route from a reset to each view, updated with each move. No split changes a view.
#[derive(Clone, Debug, Default)]
pub(crate) struct RouteCache(Vec<Option<CachedStep>>);

#[derive(Clone, Copy, Debug)]
struct CachedStep {
    /// An upper bound. It is above that of the view before, so no route has a cycle.
    cost: u32,
    /// `None` for a reset.
    last_step: Option<(ViewId, ActionId)>,
}

impl RouteCache {
    /// Keeps the move if it is a cheaper route to its arrival.
    pub fn note(&mut self, last_step: Option<(ViewId, ActionId)>, arrival: ViewId, step_cost: u32) {
        let before = last_step.map_or(Some(0), |(from, _)| Some(self.to(from)?.cost));
        let Some(cost) = before.map(|before| before.saturating_add(step_cost)) else { return };
        if self.to(arrival).is_none_or(|known| cost < known.cost) {
            self.0.resize(self.0.len().max(arrival.index() + 1), None);
            self.0[arrival.index()] = Some(CachedStep { cost, last_step });
        }
    }

    /// The steps that led to `known` stand for the way to `arrival` too, until it has its own.
    pub fn share(&mut self, known: ViewId, arrival: ViewId) {
        if self.to(arrival).is_none() {
            self.0.resize(self.0.len().max(arrival.index() + 1), None);
            self.0[arrival.index()] = self.to(known);
        }
    }

    /// The steps from a reset to the view, whether or not they still work.
    pub fn steps_to(&self, view: ViewId) -> Vec<(ViewId, ActionId)> {
        let last_step = |view| self.to(view)?.last_step;
        let mut steps = Vec::from_iter(iter::successors(last_step(view), |it| last_step(it.0)));
        steps.reverse();
        steps
    }

    fn to(&self, view: ViewId) -> Option<CachedStep> {
        *self.0.get(view.index())?
    }
}

impl Graph {
    /// Whether it is too large to search in full for each step.
    pub(crate) fn is_large(&self) -> bool {
        self.states.len() > MAX_STATES_SEARCHED
    }

    /// How many states a step's search may yield.
    pub(crate) fn horizon(&self) -> usize {
        if self.is_large() { NEIGHBOURHOOD } else { usize::MAX }
    }

    /// An upper bound on the cost from a reset. `u32::MAX` if no route is cached.
    pub(crate) fn cost_from_start(&self, state: StateId) -> u32 {
        self.best_cached_view(state).map_or(u32::MAX, |(cost, _)| cost)
    }

    /// A route that begins with a reset, to the nearest of the goals.
    pub(crate) fn route_from_start(&self, goals: &[StateId]) -> Option<Vec<Hop>> {
        let nearest = *goals.iter().min_by_key(|goal| self.cost_from_start(**goal))?;
        self.is_large().then(|| self.cached_route(nearest)).flatten().or_else(|| {
            let mut search = Search::from(self, None);
            let (goal, _) = search.find(|(state, _)| goals.contains(state))?;
            Some(search.route_to(goal))
        })
    }

    /// The fewest steps from a reset to the goal, if each link leads to the first state on its route.
    /// Few links to known routes are ever tried, so this is often much shorter than any known route.
    pub(crate) fn likely_steps_to(&self, goal: StateId) -> Option<Vec<ActionId>> {
        let mut on_route = FxHashMap::default();
        for state in self.state_ids().take(MAX_STATES_SEARCHED) {
            on_route.entry(mask::route(&self[state].route)).or_insert(state);
        }
        let mut last_steps =
            FxHashMap::from_iter(self.reset.live_arrivals().map(|it| (it.state, None)));
        let mut queue = VecDeque::from_iter(self.reset.live_arrivals().map(|it| it.state));
        while let Some(state) = queue.pop_front().filter(|_| !last_steps.contains_key(&goal)) {
            for (action, edge) in self[state].edges.iter() {
                let is_usable =
                    self.why_avoided(*action).is_none() && self[*action].kind != ActionKind::Return;
                let likely = self[*action].destination.as_ref().and_then(|it| on_route.get(it));
                let known = edge.live_arrivals().map(|arrival| &arrival.state);
                for next in known.chain(likely).filter(|_| is_usable) {
                    if let Entry::Vacant(unreached) = last_steps.entry(*next) {
                        unreached.insert(Some((state, *action)));
                        queue.push_back(*next);
                    }
                }
            }
        }
        let back = iter::successors(*last_steps.get(&goal)?, |(state, _)| last_steps[state]);
        let mut steps = Vec::from_iter(back.map(|(_, action)| action));
        steps.reverse();
        Some(steps)
    }

    /// The cost of the state's best cached route, and the view in which that ends.
    fn best_cached_view(&self, state: StateId) -> Option<(u32, ViewId)> {
        let views = self[state].views.iter().take(MAX_VIEWS_CONSIDERED);
        views.filter_map(|view| Some((self.routes.to(*view)?.cost, *view))).min()
    }

    /// It begins with a reset. `None` if one of its steps has stopped working.
    pub(crate) fn cached_route(&self, goal: StateId) -> Option<Vec<Hop>> {
        let ((_, mut view), mut hops) = (self.best_cached_view(goal)?, Vec::new());
        loop {
            let (step, arrives) = (self.routes.to(view)?.last_step, self[view].state);
            let edge = step.map_or(&self.reset, |(from, id)| &self[self[from].state].edges[&id]);
            edge.live_arrivals().find(|arrival| arrival.state == arrives)?;
            hops.push(Hop { action: step.map(|(_, action)| action), arrives, address: None });
            let Some((from, _)) = step else { break };
            view = from;
        }
        hops.reverse();
        Some(hops)
    }
}
