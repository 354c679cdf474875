//! The state graph. Start with [`Graph`].
//!
//! A *view* is one distinct screen, and a *state* is a set of views that count as the same. What
//! happened is kept as `moves` between views, and the `edges` between states are derived from
//! those. So a `split` only reassigns views, and the edges around them are derived again. `route`
//! finds paths, which may begin at one of the `bookmarks`.

mod bookmarks;
mod edges;
mod moves;
mod route;
mod split;

use std::collections::BTreeSet;
use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::id::MoveId;
use crate::screen::Fingerprints;
use crate::{ActionId, Fingerprint, StateId, Step, ViewId};
pub use bookmarks::Address;
pub(crate) use bookmarks::{Bookmark, Bookmarks};
pub use edges::{Arrival, Category, Edge, Edges};
pub use moves::Effect;
pub(crate) use moves::{Move, Moves, WorkerId};
use route::RouteCache;
pub(crate) use route::{Hop, RESET_COST, STEP_COST, Search};
pub use split::SplitTest;
pub(crate) use split::Splits;

/// A guess that has never changed anything is dropped after this many tries.
const MAX_IDLE_TRIES: u32 = 2;

/// A [candidate](crate::Candidate) as the graph keeps it: once for each route and key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub key: String,
    pub label: String,
    pub route: String,
    #[serde(rename = "look")]
    pub signature: Fingerprint,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handler: Option<Fingerprint>,
    pub prior: f32,
    pub withheld: Option<String>,
    #[serde(default, rename = "nature", skip_serializing_if = "ActionKind::is_control")]
    pub kind: ActionKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub destination: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disruptive: bool,
}

impl Action {
    pub(crate) fn step(&self) -> Step {
        Step { key: self.key.clone(), label: self.label.clone() }
    }

    /// The route that it links to, if its [destination](crate::Candidate::destination) is one.
    pub fn linked_route(&self) -> Option<&str> {
        self.destination.as_deref().filter(|it| it.starts_with('/') && !it.contains(' '))
    }

    /// Its destination, if that is a form's route and button.
    pub fn submission(&self) -> Option<&str> {
        self.destination.as_deref().filter(|it| it.starts_with('/') && it.contains(' '))
    }

    pub(crate) fn is_guess(&self) -> bool {
        self.kind == ActionKind::Guess
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    /// Something on the screen that is there to be used.
    #[default]
    Control,
    /// It may well do nothing, and is dropped once it has shown that.
    Guess,
    /// Another way to use a control, such as with awkward text. It is tried in one state only.
    Extra,
    /// Such as a key, which may do nothing in one state and much in the next.
    Shortcut,
    /// Such as going back. Where it leads depends on what came before, and not on the screen.
    Return,
}

impl ActionKind {
    pub(crate) fn is_control(&self) -> bool {
        *self == Self::Control
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub state: StateId,
    #[serde(rename = "prints")]
    pub fingerprints: Fingerprints,
    #[serde(rename = "offers")]
    pub candidates: Vec<ActionId>,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub title: String,
    /// Those of its first view, for people. Runs of format 3 have none.
    pub headings: Vec<String>,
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
    pub(crate) routes: RouteCache,
    pub(crate) bookmarks: Bookmarks,
    /// The actions that have made the app keep something.
    pub(crate) writes: FxHashSet<ActionId>,
    /// Each state that lost or gained views by a split, as often as it did.
    pub(crate) regrouped: Vec<StateId>,
    /// The keys of actions after which the app was lost.
    pub(crate) fatal_keys: FxHashSet<String>,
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
        let is_fatal = !self.fatal_keys.is_empty() && self.fatal_keys.contains(&self[action].key);
        (self[action].withheld.as_deref())
            .or(is_fatal.then_some("it broke the app in another state"))
            .or(is_spent.then_some("it was tried often enough"))
    }

    /// Whether the action was seen to make the app keep something.
    pub fn has_written(&self, action: ActionId) -> bool {
        self.writes.contains(&action)
    }

    /// Whether any attempt to open the app has come to an end.
    pub(crate) fn has_opened(&self) -> bool {
        self.reset.attempts > 0
    }

    /// The state that this one was first split from, or else itself.
    pub(crate) fn family(&self, state: StateId) -> StateId {
        self[state].split_from.unwrap_or(state)
    }

    pub(crate) fn add_view(&mut self, view: View) {
        self.views.push(view);
        self.attach(ViewId::at(self.views.len() - 1));
    }

    /// Makes a new state of these views of `state`.
    pub(crate) fn split(&mut self, state: StateId, moved: &[ViewId]) {
        let (title, route) = (self[state].title.clone(), self[state].route.clone());
        let (new, split_from) = (StateId::at(self.states.len()), Some(self.family(state)));
        let headings = self[state].headings.clone();
        self.states.push(State { title, headings, route, split_from, ..State::default() });
        self.regroup(moved.iter().map(|view| (*view, new)));
    }

    pub(crate) fn resume(&mut self) {
        // A kill can come between a state and its first view.
        self.states.pop_if(|last| last.views.is_empty());
        self.moves.resume();
    }

    pub(crate) fn add_move(&mut self, made: Move) {
        let (source, action, arrival) = (made.source(), made.action(), made.arrival());
        let expected = if let Move::Open { expected, .. } = made { Some(expected) } else { None };
        let id = self.moves.push(made);
        if let Some(view) = arrival {
            let state = &mut self.states[self.views[view.index()].state.index()];
            state.visits += 1;
            state.first_visit.get_or_insert(id);
            match expected {
                Some(expected) => self.routes.share(expected, view),
                None => self.routes.note(source.zip(action), view, self.cost_of(action)),
            }
        }
        if let Some(guess) = action.filter(|id| arrival.is_some() && self[*id].is_guess()) {
            let idle = self.idle_tries.entry(guess).or_insert(Some(0));
            *idle = idle.map(|tries| tries + 1);
        }
        self.apply_move(id);
    }

    fn attach(&mut self, id: ViewId) {
        let view = &self.views[id.index()];
        let state = &mut self.states[view.state.index()];
        state.views.push(id);
        state.edges.add_untried(&view.candidates);
    }

    pub(crate) fn regroup(&mut self, moved: impl Iterator<Item = (ViewId, StateId)>) {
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
        self.rederive_around(&touched);
        self.regrouped.extend(touched);
    }

    /// Derives the edges out of and into these states again, so that a split loses nothing that
    /// was learned before it.
    fn rederive_around(&mut self, touched: &[StateId]) {
        let mut sources: BTreeSet<_> = touched.iter().copied().map(Some).collect();
        for state in touched {
            let views = self[*state].views.iter();
            let visits: Vec<MoveId> = views.flat_map(|view| self.moves.reaching(*view)).collect();
            let source_of = |id: &MoveId| self.moves[*id].source().map(|view| self[view].state);
            sources.extend(visits.iter().map(source_of));
            let state = &mut self.states[state.index()];
            (state.visits, state.first_visit) = (visits.len() as u32, visits.into_iter().min());
        }
        sources.into_iter().for_each(|source| self.rederive(source));
    }

    /// Derives a state's edges again from its moves. `None` stands for the reset.
    fn rederive(&mut self, source: Option<StateId>) {
        let mut departures: Vec<MoveId> = match source {
            Some(state) => {
                self.states[state.index()].edges.forget_attempts();
                self[state].views.iter().flat_map(|view| self.moves.leaving(Some(*view))).collect()
            }
            None => {
                self.reset = Edge::default();
                self.moves.leaving(None).collect()
            }
        };
        departures.sort_unstable();
        departures.into_iter().for_each(|id| self.apply_move(id));
    }

    fn apply_move(&mut self, id: MoveId) {
        let (from, action, effect) = match self.moves[id].clone() {
            Move::Act(from, action, effect) => (from, action, effect),
            Move::Reset(arrival) => {
                self.reset.attempts += 1;
                return arrival.into_iter().for_each(|it| self.reset.arrive(self[it].state, it));
            }
            Move::Open { .. } => return,
        };
        let source = self[from].state;
        let mut edge = std::mem::take(self.states[source.index()].edges.entry(action));
        edge.attempts += 1;
        edge.was_tried_after_a_reset |= !self.moves.is_from_an_address(id);
        match effect {
            Effect::Arrived { view, reacted } => {
                let state = self[view].state;
                let differs = self[from].fingerprints.details != self[view].fingerprints.details;
                let changed_content = state == source && reacted && differs;
                let has_changed = state != source || changed_content;
                let earned = Category::of_call(has_changed, self[state].first_visit == Some(id));
                edge.category = edge.category.max(Some(earned));
                edge.reacted |= reacted || state != source;
                edge.changed_content |= changed_content;
                edge.arrive(state, from);
                if self[action].kind == ActionKind::Extra
                    || (self[action].is_guess() && has_changed)
                {
                    self.idle_tries.insert(action, None);
                }
            }
            Effect::Left(destination) => edge.end().left_for = Some(destination),
            Effect::Lost => {
                edge.end().lost = true;
                self.fatal_keys.insert(self[action].key.clone());
            }
            Effect::Refused(reason) => edge.refusal = Some(reason),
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
