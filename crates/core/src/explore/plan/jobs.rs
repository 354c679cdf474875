//! Decides which [follow-ups](crate::Target::follow_ups) are still worth taking.
//!
//! Unlike the rest of the planner, it starts afresh when a run is resumed. That costs a few steps.

use rustc_hash::{FxHashMap, FxHashSet};

use super::count;
use crate::{ActionId, Fingerprint, Graph, Record};

/// Saving after the third of many like edits shows nothing that the second did not.
const MAX_AFTER_ALIKE: u32 = 2;
/// An "OK" that never leads to a write only closes a dialog before the rest of it was tried.
const MAX_IN_VAIN: u32 = 2;
/// Where a server takes writes, a job may also have failed for want of something that comes later.
const MAX_IN_VAIN_WITH_A_SERVER: u32 = 6;

#[derive(Default)]
pub(in crate::explore) struct Jobs {
    /// How often each action was taken to finish what one with a style signature had begun.
    taken: FxHashMap<(Fingerprint, ActionId), u32>,
    /// How many jobs each follow-up was part of that made no write.
    in_vain: FxHashMap<ActionId, u32>,
    /// The actions of the jobs that did.
    useful: FxHashSet<ActionId>,
}

impl Jobs {
    /// Whether to take `next` to finish what `first` has begun. If so, that is counted.
    pub fn allow(&mut self, record: &Record, first: ActionId, next: ActionId) -> bool {
        let graph = &record.graph;
        let most = if record.has_left_data { MAX_IN_VAIN_WITH_A_SERVER } else { MAX_IN_VAIN };
        let may_pay = self.useful.contains(&next) || self.in_vain.get(&next) < Some(&most);
        may_pay
            && graph.why_avoided(next).is_none()
            && count(&mut self.taken, (graph[first].signature, next)) <= MAX_AFTER_ALIKE
    }

    /// Notes a try and the follow-ups that came after it.
    pub fn note(&mut self, graph: &Graph, job: &[ActionId]) {
        if job.iter().any(|action| graph.writes.contains(action)) {
            self.useful.extend(job);
        } else {
            job.iter().skip(1).for_each(|action| _ = count(&mut self.in_vain, *action));
        }
    }
}
