//! The work that exploration still owes, kept in the record so that a resumed run finds it again.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::id::MoveId;
use crate::{ActionId, Graph};

/// With no first action, the second is tried on the untouched screen, such as an empty form.
pub(crate) type Pair = (Option<ActionId>, ActionId);

#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    /// Pairs are of actions, so each is tried once for each route and not for each state. That
    /// keeps their number small.
    done: FxHashSet<Pair>,
    retried: FxHashSet<Pair>,
}

impl Pairs {
    pub fn is_done(&self, pair: &Pair) -> bool {
        self.done.contains(pair)
    }

    pub fn note(&mut self, pair: Pair, in_vain: bool) {
        if !(in_vain && self.retried.insert(pair)) {
            self.done.insert(pair);
        }
    }
}

/// For each action that has left requests or timers under way, the move that did, until they were
/// waited for. The key `None` stands for opening the app.
#[derive(Clone, Debug, Default)]
pub(crate) struct PendingWork(BTreeMap<Option<ActionId>, Option<MoveId>>);

impl PendingWork {
    /// Notes that the current worker's latest move has left work pending.
    pub fn note(&mut self, graph: &Graph) {
        let latest = graph.moves.latest_of(graph.moves.worker);
        self.0.insert(graph.moves.steps_back(latest).next().map(|(_, action)| action), latest);
    }

    pub fn settle(&mut self, action: Option<ActionId>) {
        self.0.insert(action, None);
    }

    pub fn knows(&self, action: Option<ActionId>) -> bool {
        self.0.contains_key(&action)
    }

    pub fn unsettled(&self) -> impl Iterator<Item = (Option<ActionId>, MoveId)> {
        self.0.iter().filter_map(|(action, made)| Some((*action, (*made)?)))
    }
}

/// How many of the sites of a finding are kept, to look for a shorter route. A site is a step that
/// showed it.
pub(crate) const MAX_SITES: usize = 16;

/// For each finding, the move after which it first showed at each of its sites.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sites(Vec<Vec<Option<MoveId>>>);

impl Sites {
    pub fn note(&mut self, graph: &Graph, finding: usize) {
        self.0.resize(self.0.len().max(finding + 1), Vec::new());
        let (known, now) = (&mut self.0[finding], graph.moves.latest_of(graph.moves.worker));
        let site = |last| graph.moves.steps_back(last).next();
        if known.len() < MAX_SITES && known.iter().all(|then| site(*then) != site(now)) {
            known.push(now);
        }
    }

    pub fn of(&self, finding: usize) -> &[Option<MoveId>] {
        &self.0[finding]
    }
}
