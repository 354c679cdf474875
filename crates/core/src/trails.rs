//! A way from a fresh start to each view, kept as the moves come, for maps too large to search.

use crate::route::{Leg, Search};
use crate::{ActionId, Graph, StateId, ViewId};

/// A map of up to this many states is searched in full for each step.
const LARGEST_SEARCHED: usize = 2000;
/// How many of the nearest states a step looks at in a larger map.
const NEIGHBOURHOOD: usize = 32;
/// A state may have any number of views, and the first few are seldom the far ones.
const VIEWS_ASKED: usize = 8;

/// By view, since no split changes those.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trails(Vec<Option<Trail>>);

#[derive(Clone, Copy, Debug)]
struct Trail {
    /// At most. It is above that of the view before, so no trail goes round.
    cost: u32,
    /// `None` for a reset.
    last_step: Option<(ViewId, ActionId)>,
}

impl Trails {
    /// Takes in a move that arrived, which may be a better way there.
    pub fn note(&mut self, last_step: Option<(ViewId, ActionId)>, arrival: ViewId, price: u32) {
        let before = last_step.map_or(Some(0), |(from, _)| Some(self.to(from)?.cost));
        let Some(cost) = before.map(|before| before.saturating_add(price)) else { return };
        if self.to(arrival).is_none_or(|known| cost < known.cost) {
            self.0.resize(self.0.len().max(arrival.index() + 1), None);
            self.0[arrival.index()] = Some(Trail { cost, last_step });
        }
    }

    fn to(&self, view: ViewId) -> Option<Trail> {
        *self.0.get(view.index())?
    }
}

impl Graph {
    /// Whether searching all of it would make each step dearer than the last.
    pub(crate) fn is_large(&self) -> bool {
        self.states.len() > LARGEST_SEARCHED
    }

    /// How many states a step's search may yield.
    pub(crate) fn horizon(&self) -> usize {
        if self.is_large() { NEIGHBOURHOOD } else { usize::MAX }
    }

    /// At most. It is the greatest there is for a state that has no trail.
    pub(crate) fn cost_from_start(&self, state: StateId) -> u32 {
        self.trail_to(state).map_or(u32::MAX, |(cost, _)| cost)
    }

    /// A route that begins with a reset, to the nearest of the goals.
    pub(crate) fn route_from_start(&self, goals: &[StateId]) -> Option<Vec<Leg>> {
        let nearest = *goals.iter().min_by_key(|goal| self.cost_from_start(**goal))?;
        self.is_large().then(|| self.route_by_trail(nearest)).flatten().or_else(|| {
            let mut search = Search::from(self, None);
            let (goal, _) = search.find(|(state, _)| goals.contains(state))?;
            Some(search.route_to(goal))
        })
    }

    /// The cost of the state's best trail, and the view in which that ends.
    fn trail_to(&self, state: StateId) -> Option<(u32, ViewId)> {
        let views = self[state].views.iter().take(VIEWS_ASKED);
        views.filter_map(|view| Some((self.trails.to(*view)?.cost, *view))).min()
    }

    /// It begins with a reset. `None` if one of its steps has stopped working.
    pub(crate) fn route_by_trail(&self, goal: StateId) -> Option<Vec<Leg>> {
        let ((_, mut view), mut legs) = (self.trail_to(goal)?, Vec::new());
        loop {
            let (step, arrives) = (self.trails.to(view)?.last_step, self[view].state);
            let edge = step.map_or(&self.reset, |(from, id)| &self[self[from].state].edges[&id]);
            edge.live_arrivals().find(|arrival| arrival.state == arrives)?;
            legs.push(Leg { action: step.map(|(_, action)| action), arrives });
            let Some((from, _)) = step else { break };
            view = from;
        }
        legs.reverse();
        Some(legs)
    }
}
