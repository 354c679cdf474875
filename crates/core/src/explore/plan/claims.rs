//! Which worker is about to try which action in which state.

use rustc_hash::FxHashMap;

use crate::graph::WorkerId;
use crate::{ActionId, StateId};

pub(super) type Work = (StateId, ActionId);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hold {
    /// Its worker is on the way, so an idle one that is already there may take it over.
    Travelling,
    Trying,
}

/// A worker has at most one claim.
#[derive(Default)]
pub(super) struct Claims {
    holders: FxHashMap<Work, (WorkerId, Hold)>,
    by_worker: FxHashMap<WorkerId, Work>,
}

impl Claims {
    pub fn on(&self, work: Work) -> Option<Hold> {
        self.holders.get(&work).map(|(_, hold)| *hold)
    }

    pub fn has(&self, worker: WorkerId) -> bool {
        self.by_worker.contains_key(&worker)
    }

    /// Takes the work from any worker that had claimed it.
    pub fn take(&mut self, worker: WorkerId, work: Work, hold: Hold) {
        if let Some((earlier, _)) = self.holders.insert(work, (worker, hold)) {
            self.by_worker.remove(&earlier);
        }
        self.by_worker.insert(worker, work);
    }

    pub fn release(&mut self, worker: WorkerId) -> Option<Work> {
        let work = self.by_worker.remove(&worker)?;
        self.holders.remove(&work);
        Some(work)
    }
}
