//! What each action of a state has done there.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::{ActionId, StateId, ViewId};

/// How many of an arrival's source views are kept, as evidence for a split.
const MAX_SOURCES: usize = 8;
/// Routes no longer count on an arrival that was missed this often in a row. One that happens half
/// of the time is wrongly dropped once in a million times.
const MAX_MISSES: u32 = 20;

static UNTRIED: Edge = Edge {
    attempts: 0,
    was_tried_after_a_reset: false,
    arrivals: Vec::new(),
    category: None,
    reacted: false,
    changed_content: false,
    lost: false,
    left_for: None,
    refusal: None,
};

/// A map from actions to edges. Most are never tried, and those take four bytes each.
#[derive(Clone, Debug, Default)]
pub struct Edges {
    /// Sorted. It includes those that were tried.
    offered: Vec<ActionId>,
    /// Sorted. A `BTreeMap`'s first node alone would take a kilobyte for each state.
    tried: Vec<(ActionId, Edge)>,
}

impl Edges {
    pub fn get(&self, action: &ActionId) -> Option<&Edge> {
        let untried = || self.offered.binary_search(action).is_ok().then_some(&UNTRIED);
        self.index_of(*action).ok().map(|index| &self.tried[index].1).or_else(untried)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&ActionId, &Edge)> {
        let mut tried = self.tried().peekable();
        self.offered.iter().map(move |action| {
            tried.next_if(|(next, _)| *next == action).unwrap_or((action, &UNTRIED))
        })
    }

    /// Those with at least one attempt.
    pub fn tried(&self) -> impl Iterator<Item = (&ActionId, &Edge)> {
        self.tried.iter().map(|(action, edge)| (action, edge))
    }

    pub(crate) fn add_untried(&mut self, actions: &[ActionId]) {
        let is_new = |action: &&ActionId| self.offered.binary_search(action).is_err();
        let new: Vec<ActionId> = actions.iter().filter(is_new).copied().collect();
        if !new.is_empty() {
            self.offered.extend(new);
            self.offered.sort();
            self.offered.dedup();
        }
    }

    /// The edge of an action that is being tried.
    pub(crate) fn entry(&mut self, action: ActionId) -> &mut Edge {
        if let Err(index) = self.offered.binary_search(&action) {
            self.offered.insert(index, action);
        }
        let index = self.index_of(action).unwrap_or_else(|index| {
            self.tried.insert(index, (action, Edge::default()));
            index
        });
        &mut self.tried[index].1
    }

    fn index_of(&self, action: ActionId) -> Result<usize, usize> {
        self.tried.binary_search_by_key(&action, |(tried, _)| *tried)
    }

    pub(crate) fn forget_attempts(&mut self) {
        self.tried.clear();
    }
}

impl Index<&ActionId> for Edges {
    type Output = Edge;

    fn index(&self, action: &ActionId) -> &Edge {
        self.get(action).unwrap_or(&UNTRIED)
    }
}

/// What one action has done in one state.
#[derive(Clone, Debug, Default)]
pub struct Edge {
    /// Refusals included.
    pub attempts: u32,
    /// Otherwise only in traces that began at an address, which may lack what earlier pages store.
    pub(crate) was_tried_after_a_reset: bool,
    /// An action may lead to several states.
    pub arrivals: Vec<Arrival>,
    /// `None` until it was performed.
    pub category: Option<Category>,
    pub reacted: bool,
    /// It changed what the screen shows, but not the state.
    pub changed_content: bool,
    /// It hung or crashed the app, or led to an error page.
    pub lost: bool,
    pub left_for: Option<String>,
    pub refusal: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Arrival {
    pub state: StateId,
    pub count: u32,
    pub(crate) sources: Vec<ViewId>,
    /// The latest of the edge's attempts that led here.
    pub(crate) last_attempt: u32,
}

impl Edge {
    pub(crate) fn arrive(&mut self, state: StateId, source: ViewId) {
        let last_attempt = self.attempts;
        let Some(arrival) = self.arrivals.iter_mut().find(|arrival| arrival.state == state) else {
            self.arrivals.push(Arrival { state, count: 1, sources: vec![source], last_attempt });
            return;
        };
        arrival.count += 1;
        arrival.last_attempt = last_attempt;
        if arrival.sources.len() < MAX_SOURCES && !arrival.sources.contains(&source) {
            arrival.sources.push(source);
        }
    }

    /// Notes an attempt that did something, but after which the app was gone.
    pub(crate) fn end(&mut self) -> &mut Self {
        self.category = self.category.max(Some(Category::Transformer));
        self.reacted = true;
        self
    }

    /// The arrivals that a route may count on.
    pub(crate) fn live_arrivals(&self) -> impl Iterator<Item = &Arrival> {
        self.arrivals.iter().filter(|arrival| self.attempts - arrival.last_attempt < MAX_MISSES)
    }

    pub(crate) fn usual_arrival(&self) -> Option<StateId> {
        self.arrivals.iter().max_by_key(|arrival| arrival.count).map(|arrival| arrival.state)
    }
}

/// JWalk's three kinds of operation, weakest first. An operation has the highest that any of its
/// calls earned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    /// It changed nothing.
    Observer,
    /// It changed something, and led to a known state.
    Transformer,
    /// It opened a new state.
    Constructor,
}

impl Category {
    pub(crate) fn of_call(changed: bool, reached_new_state: bool) -> Self {
        match (changed, reached_new_state) {
            (_, true) => Self::Constructor,
            (true, false) => Self::Transformer,
            (false, false) => Self::Observer,
        }
    }
}
