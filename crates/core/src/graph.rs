//! The map of states and transitions, derived from the views and the moves between them.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::id::MoveId;
use crate::moves::{Move, Moves};
use crate::screen::Prints;
use crate::trails::Trails;
use crate::{ActionId, ActionKind, Edge, Edges, Effect, Event, Fingerprint, StateId, Step, ViewId};

/// A guess is wrong once it has changed nothing this often, and never anything.
const MAX_IDLE_TRIES: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub key: String,
    pub label: String,
    pub route: String,
    #[serde(rename = "look")]
    pub signature: Fingerprint,
    pub prior: f32,
    pub withheld: Option<String>,
    #[serde(default, rename = "nature", skip_serializing_if = "ActionKind::is_control")]
    pub kind: ActionKind,
}

impl Action {
    pub(crate) fn step(&self) -> Step {
        Step { key: self.key.clone(), label: self.label.clone() }
    }

    pub(crate) fn is_guess(&self) -> bool {
        self.kind == ActionKind::Guess
    }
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
    pub(crate) first_visit: Option<MoveId>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub states: Vec<State>,
    pub actions: Vec<Action>,
    pub views: Vec<View>,
    /// Where opening the app leads. A reset is one more edge, which every state has.
    pub reset: Edge,
    pub(crate) moves: Moves,
    pub(crate) trails: Trails,
    /// Each state that lost or gained views by a split, as often as it did.
    pub(crate) regrouped: Vec<StateId>,
    /// The keys of actions after which the app was lost.
    pub(crate) fatal: FxHashSet<String>,
    /// How often each guess has changed nothing. `None` once it has changed something, and for an
    /// extra that was performed.
    pub(crate) idle_tries: FxHashMap<ActionId, Option<u32>>,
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
        let is_spent = match self[action].kind {
            ActionKind::Guess => self.idle_tries.get(&action) >= Some(&Some(MAX_IDLE_TRIES)),
            ActionKind::Extra => self.idle_tries.contains_key(&action),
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
            Event::WorkAwaited(id) => id.iter().all(action),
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
            Event::Resumed => {
                // A kill can come between a state and its first view.
                self.states.pop_if(|last| last.views.is_empty());
                self.moves.resume();
            }
            Event::Worker(worker) => self.moves.worker = *worker,
            Event::Reset(view) => self.add(Move::Reset(*view)),
            Event::Acted { from, action, effect } => {
                self.add(Move::Act(*from, *action, effect.clone()));
            }
            _ => {}
        }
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
