//! The views that can be opened by an address, in place of a reset and a walk.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Move;
use crate::id::AddressId;
use crate::screen::mask;
use crate::{Action, ActionId, Graph, StateId, ViewId};

/// Addresses are no longer used once they have failed this much more often than they have worked.
/// That is the case in an app whose screens depend on what the walk before them has stored.
const MAX_EXCESS_OF_MISSES: u32 = 3;

/// Where a screen is, as a user could bookmark it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address {
    /// For [`Target::open_at`](crate::Target::open_at), and for people.
    pub path: String,
    /// The step that led there has loaded it from scratch, so opening it costs about one such step.
    /// Otherwise it costs a reset.
    pub was_loaded: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Bookmark {
    pub address: Address,
    /// What it last led to.
    pub view: ViewId,
    pub works: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bookmarks {
    all: Vec<Bookmark>,
    hits: u32,
    misses: u32,
}

impl Bookmarks {
    pub fn find(&self, path: &str) -> Option<&Bookmark> {
        self.all.iter().find(|bookmark| bookmark.address.path == path)
    }

    pub fn were_used(&self) -> bool {
        self.hits > 0
    }

    pub fn usable(&self) -> impl Iterator<Item = (AddressId, &Bookmark)> {
        let are_worth_it = self.misses <= self.hits + MAX_EXCESS_OF_MISSES;
        let all = self.all.iter().enumerate().map(|(index, it)| (AddressId::at(index), it));
        all.filter(move |(_, bookmark)| are_worth_it && bookmark.works)
    }

    /// Notes that a step has led to this view, at this address.
    pub fn add(&mut self, address: &Address, view: ViewId) {
        let bookmark = Bookmark { address: address.clone(), view, works: true };
        match self.all.iter_mut().find(|known| known.address.path == address.path) {
            Some(known) => *known = bookmark,
            None => self.all.push(bookmark),
        }
    }

    /// Notes what opening the address has led to.
    pub fn note_use(&mut self, path: &str, arrival: Option<ViewId>) {
        *if arrival.is_some() { &mut self.hits } else { &mut self.misses } += 1;
        if let Some(known) = self.all.iter_mut().find(|known| known.address.path == path) {
            (known.view, known.works) = (arrival.unwrap_or(known.view), arrival.is_some());
        }
    }
}

impl std::ops::Index<AddressId> for Bookmarks {
    type Output = Bookmark;

    fn index(&self, id: AddressId) -> &Bookmark {
        &self.all[id.index()]
    }
}

impl Graph {
    /// The steps from a reset for which this move stands, if it has opened an address.
    pub(crate) fn steps_in_place_of(&self, start: &Move) -> Vec<(ViewId, ActionId)> {
        match start {
            Move::Open { expected, .. } => self.routes.steps_to(*expected),
            _ => Vec::new(),
        }
    }

    /// Whether it is news that this address leads to this view. Where data lasts, what an address
    /// shows moves on. Elsewhere its first state is the one that depends least on the way there.
    pub(crate) fn wants_bookmark(&self, path: &str, view: ViewId, data_lasts: bool) -> bool {
        let is_of_this_state = |bookmark: &Bookmark| self[bookmark.view].state == self[view].state;
        !self.is_large()
            && match self.bookmarks.find(path) {
                Some(known) => data_lasts && !is_of_this_state(known),
                None => !self.bookmarks.all.iter().any(|it| it.works && is_of_this_state(it)),
            }
            && self.stands_alone(view)
    }

    /// Whether the page is a record's, or links alone lead to it. One that only a button leads to, such
    /// as a step of a checkout, mostly needs what that button has stored, and may look the same without.
    fn stands_alone(&self, view: ViewId) -> bool {
        let route_of = |state: StateId| mask::route(&self[state].route);
        let route = route_of(self[view].state);
        let marked = self.bookmarks.all.iter().map(|bookmark| self[bookmark.view].state);
        let starts = self.reset.arrivals.iter().map(|arrival| arrival.state);
        let sources: FxHashSet<String> = starts.chain(marked).map(route_of).collect();
        let leads_here =
            |it: &Action| it.destination.as_ref() == Some(&route) && sources.contains(&it.route);
        route != self[self[view].state].route
            || sources.contains(&route)
            || self.actions.iter().any(leads_here)
    }
}
