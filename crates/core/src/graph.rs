//! The map of states and transitions, derived from the views and the moves between them.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::screen::Prints;
use crate::{ActionId, Category, Edge, Edges, Effect, Event, Fingerprint, Nature, StateId, ViewId};

/// A guess is wrong once it has changed nothing this often, and never anything.
const MOST_IDLE_TRIES: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub key: String,
    pub label: String,
    pub route: String,
    pub look: Fingerprint,
    pub prior: f32,
    pub withheld: Option<String>,
    #[serde(default, skip_serializing_if = "Nature::is_control")]
    pub nature: Nature,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub state: StateId,
    pub prints: Prints,
    pub offers: Vec<ActionId>,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub title: String,
    pub route: String,
    /// The state that this one counted as, until an action told them apart.
    pub split_from: Option<StateId>,
    pub views: Vec<ViewId>,
    /// Every action that any of its views offered, tried or not.
    pub edges: Edges,
    pub visits: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Move {
    Reset(Option<ViewId>),
    Act(ViewId, ActionId, Effect),
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub states: Vec<State>,
    pub actions: Vec<Action>,
    pub views: Vec<View>,
    /// Where opening the app leads. A reset is one more edge, which every state has.
    pub reset: Edge,
    pub(crate) moves: Vec<Move>,
    /// Each state that lost or gained views by a split, as often as it did.
    pub(crate) regrouped: Vec<StateId>,
    /// The keys of actions after which the app was lost.
    fatal: FxHashSet<String>,
    /// How often each guess has changed nothing. `None` once it has changed something, and for an
    /// extra that was performed.
    idle_tries: FxHashMap<ActionId, Option<u32>>,
}

impl Graph {
    pub fn state_ids(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.states.len()).map(StateId::at)
    }

    /// The number of distinct (state, action, state) triples that were seen.
    pub fn transitions(&self) -> usize {
        let edges = self.states.iter().flat_map(|state| state.edges.tried());
        edges.map(|(_, edge)| edge.arrivals.len()).sum()
    }

    /// Why exploring leaves an action alone, if it does. A hang costs seconds, so once is enough.
    pub(crate) fn why_avoided(&self, action: ActionId) -> Option<&str> {
        let is_spent = match self[action].nature {
            Nature::Guess => self.idle_tries.get(&action) >= Some(&Some(MOST_IDLE_TRIES)),
            Nature::Extra => self.idle_tries.contains_key(&action),
            _ => false,
        };
        let is_fatal = !self.fatal.is_empty() && self.fatal.contains(&self[action].key);
        (self[action].withheld.as_deref())
            .or(is_fatal.then_some("it broke the app in another state"))
            .or(is_spent.then_some("it was tried often enough"))
    }

    /// The first state of the group that splits have made of it.
    pub(crate) fn family(&self, state: StateId) -> StateId {
        self[state].split_from.unwrap_or(state)
    }

    /// Whether every id in the event names something already found.
    pub(crate) fn can_apply(&self, event: &Event) -> bool {
        let state = |id: &StateId| id.index() < self.states.len();
        let view = |id: &ViewId| id.index() < self.views.len();
        let action = |id: &ActionId| id.index() < self.actions.len();
        match event {
            Event::StateFound { split_from: id, .. } | Event::FaultFound { state: id, .. } => {
                id.iter().all(state)
            }
            Event::ViewFound(found) => state(&found.state) && found.offers.iter().all(action),
            Event::ViewsMoved(moved) => moved.iter().all(|(id, to)| view(id) && state(to)),
            Event::Marked(id, _) => view(id),
            Event::Split { state: id, moved, .. } => state(id) && moved.iter().all(view),
            Event::PairTried { first, second, .. } => first.iter().all(action) && action(second),
            Event::Reset(id) => id.iter().all(view),
            Event::Acted { from, action: id, effect } => {
                let to = if let Effect::Arrived { view, .. } = effect { view } else { from };
                view(from) && action(id) && view(to)
            }
            Event::GaveUp { state: id, actions, .. } => state(id) && actions.iter().all(action),
            _ => true,
        }
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        match event {
            Event::ActionFound(action) => self.actions.push(action.clone()),
            Event::StateFound { title, route, split_from } => self.states.push(State {
                title: title.clone(),
                route: route.clone(),
                split_from: *split_from,
                ..State::default()
            }),
            Event::ViewFound(view) => {
                self.views.push(view.clone());
                self.attach(ViewId::at(self.views.len() - 1));
            }
            Event::ViewsMoved(moved) => self.regroup(moved.iter().copied()),
            Event::Split { state, moved, .. } => {
                let (title, route) = (self[*state].title.clone(), self[*state].route.clone());
                let (new, split_from) = (StateId::at(self.states.len()), Some(self.family(*state)));
                self.states.push(State { title, route, split_from, ..State::default() });
                self.regroup(moved.iter().map(|view| (*view, new)));
            }
            // A kill can come between a state and its first view.
            Event::Resumed => _ = self.states.pop_if(|last| last.views.is_empty()),
            Event::Reset(view) => self.add(Move::Reset(*view)),
            Event::Acted { from, action, effect } => {
                self.add(Move::Act(*from, *action, effect.clone()));
            }
            _ => {}
        }
    }

    fn attach(&mut self, id: ViewId) {
        let view = &self.views[id.index()];
        let state = &mut self.states[view.state.index()];
        state.views.push(id);
        state.edges.offer(&view.offers);
    }

    fn regroup(&mut self, moved: impl Iterator<Item = (ViewId, StateId)>) {
        let mut touched = Vec::new();
        for (view, to) in moved {
            touched.extend([std::mem::replace(&mut self.views[view.index()].state, to), to]);
        }
        touched.sort_unstable();
        touched.dedup();
        let mut views = Vec::new();
        for state in &touched {
            views.append(&mut self.states[state.index()].views);
            self.states[state.index()].edges = Edges::default();
        }
        views.sort_unstable();
        views.into_iter().for_each(|view| self.attach(view));
        self.regrouped.extend(touched);
        self.redraw();
    }

    /// Derives all edges again, so that a split loses nothing that was learned before it.
    fn redraw(&mut self) {
        for state in &mut self.states {
            state.edges.forget_attempts();
            state.visits = 0;
        }
        self.reset = Edge::default();
        self.idle_tries.clear();
        let moves = std::mem::take(&mut self.moves);
        moves.iter().for_each(|made| self.draw(made));
        self.moves = moves;
    }

    fn add(&mut self, made: Move) {
        self.draw(&made);
        self.moves.push(made);
    }

    fn draw(&mut self, made: &Move) {
        match made {
            Move::Reset(view) => {
                self.reset.attempts += 1;
                if let Some(view) = *view {
                    let state = self[view].state;
                    self.states[state.index()].visits += 1;
                    self.reset.arrive(state, view);
                }
            }
            Move::Act(from, action, effect) => self.add_step(*from, *action, effect),
        }
    }

    fn add_step(&mut self, from: ViewId, action: ActionId, effect: &Effect) {
        let source = self[from].state;
        let mut edge = std::mem::take(self.states[source.index()].edges.entry(action));
        edge.attempts += 1;
        match effect {
            Effect::Arrived { view, reacted } => {
                let state = self[*view].state;
                let differs = self[from].prints.details != self[*view].prints.details;
                let stirred = state == source && *reacted && differs;
                let earned = Category::of_call(state != source || stirred, self[state].visits == 0);
                edge.category = edge.category.max(Some(earned));
                edge.reacted |= *reacted || state != source;
                edge.stirred |= stirred;
                edge.arrive(state, from);
                if self[action].nature == Nature::Extra {
                    self.idle_tries.insert(action, None);
                } else if self[action].nature == Nature::Guess {
                    let idle = self.idle_tries.entry(action).or_insert(Some(0));
                    *idle = idle.filter(|_| state == source && !stirred).map(|tries| tries + 1);
                }
                self.states[state.index()].visits += 1;
            }
            Effect::Left(place) => edge.end().left_for = Some(place.clone()),
            Effect::Lost => {
                edge.end().lost = true;
                self.fatal.insert(self[action].key.clone());
            }
            Effect::Refused(reason) => edge.refusal = Some(reason.clone()),
        }
        *self.states[source.index()].edges.entry(action) = edge;
    }
}

macro_rules! index {
    ($id:ty => $field:ident: $item:ty) => {
        impl Index<$id> for Graph {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }
    };
}

index!(StateId => states: State);
index!(ViewId => views: View);
index!(ActionId => actions: Action);
