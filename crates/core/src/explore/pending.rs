//! Waits for what steps left under way, since the next step or reset may have cut it off unseen.

use std::collections::BTreeMap;

use super::history::{direct_walk_until, steps_back};
use super::replay::{LONG_PATIENCE, play};
use super::walker::Walker;
use crate::id::MoveId;
use crate::journal::Ended;
use crate::{ActionId, Event, Graph, Target};

/// For each action that has left work pending, the move by which it did, until that work was waited
/// for. No action stands for opening the app.
#[derive(Clone, Debug, Default)]
pub(crate) struct PendingWork(BTreeMap<Option<ActionId>, Option<MoveId>>);

impl PendingWork {
    /// Takes the latest move of the graph's current worker.
    pub fn note(&mut self, graph: &Graph) {
        let latest = graph.moves.latest_of(graph.moves.worker);
        self.0.insert(steps_back(graph, latest).next().map(|(_, action)| action), latest);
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

/// Takes each such step once more, and stays. Workers share these out.
pub(super) fn await_all<T: Target>(walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
    loop {
        let is_free = |(action, _): &(_, MoveId)| !walker.seat.awaited_by.contains_key(action);
        let Some((action, made)) = walker.record().pending.unsettled().find(is_free) else {
            return Ok(());
        };
        let worker = walker.seat.worker;
        walker.seat.awaited_by.insert(action, worker);
        let graph = walker.graph();
        let walk = direct_walk_until(graph, made);
        let steps = Vec::from_iter(walk.into_iter().map(|(_, action)| graph[action].step()));
        let performed = play(walker, &steps, |_| false, LONG_PATIENCE)?.performed;
        // The step may be gone, as when the server's data has moved on. The verdict then says so.
        if performed.last().map(|step| &step.key) == steps.last().map(|step| &step.key) {
            walker.emit(Event::WorkAwaited(action))?;
        }
    }
}
