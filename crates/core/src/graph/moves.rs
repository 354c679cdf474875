//! The log of every reset and action of a run, indexed by worker, source and arrival.

use std::iter;
use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::id::MoveId;
use crate::{ActionId, ViewId};

/// The number of one of a run's targets, from 0.
pub(crate) type WorkerId = u16;

#[derive(Clone, Debug)]
pub(crate) enum Move {
    Reset(Option<ViewId>),
    /// A fresh start at the address of a view. It is no edge, since no control leads there.
    Open {
        expected: ViewId,
        arrival: Option<ViewId>,
    },
    Act(ViewId, ActionId, Effect),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Arrived { view: ViewId, reacted: bool },
    Left(String),
    Lost,
    Refused(String),
}

impl Move {
    /// `None` for a fresh start.
    pub fn source(&self) -> Option<ViewId> {
        if let Self::Act(from, ..) = self { Some(*from) } else { None }
    }

    /// `None` for a fresh start.
    pub fn action(&self) -> Option<ActionId> {
        if let Self::Act(_, action, _) = self { Some(*action) } else { None }
    }

    pub fn arrival(&self) -> Option<ViewId> {
        match self {
            Self::Reset(view) | Self::Open { arrival: view, .. } => *view,
            Self::Act(.., Effect::Arrived { view, .. }) => Some(*view),
            Self::Act(..) => None,
        }
    }
}

/// The moves of several workers are interleaved, so neighbours in the log need not be of one trace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    made: Vec<Move>,
    /// The worker that makes the next move.
    pub worker: WorkerId,
    /// By move: whether its trace began at an address.
    from_an_address: Vec<bool>,
    by_worker: Chains,
    by_source: Chains,
    by_arrival: Chains,
}

impl Moves {
    pub fn push(&mut self, made: Move) -> MoveId {
        let inherited = self.latest_of(self.worker).is_some_and(|id| self.is_from_an_address(id));
        self.from_an_address.push(match made {
            Move::Reset(_) => false,
            Move::Open { .. } => true,
            Move::Act(..) => inherited,
        });
        self.by_worker.push(self.worker.into());
        self.by_source.push(key_of(made.source()));
        self.by_arrival.push(key_of(made.arrival()));
        self.made.push(made);
        MoveId::at(self.made.len() - 1)
    }

    /// A resumed run begins with its first worker, and may never have the others.
    pub fn resume(&mut self) {
        self.worker = 0;
        self.by_worker.latest.truncate(1);
    }

    pub fn is_from_an_address(&self, id: MoveId) -> bool {
        self.from_an_address[id.index()]
    }

    pub fn all(&self) -> &[Move] {
        &self.made
    }

    pub fn latest_of(&self, worker: WorkerId) -> Option<MoveId> {
        self.by_worker.latest(worker.into())
    }

    pub fn latest_of_each(&self) -> impl Iterator<Item = MoveId> {
        self.by_worker.latest.iter().flatten().copied()
    }

    /// The move that the same worker made before this one.
    pub fn before(&self, id: MoveId) -> Option<MoveId> {
        self.by_worker.earlier[id.index()]
    }

    /// The worker's moves, latest first.
    pub fn recent(&self, worker: WorkerId) -> impl Iterator<Item = &Move> {
        self.by_worker.back_from(self.latest_of(worker)).map(|id| &self[id])
    }

    /// What was performed, from this move back to the fresh start before it.
    pub fn steps_back(&self, last: Option<MoveId>) -> impl Iterator<Item = (ViewId, ActionId)> {
        let latest_first = self.by_worker.back_from(last).map(|id| &self[id]);
        let performed =
            latest_first.filter(|made| !matches!(made, Move::Act(.., Effect::Refused(_))));
        performed.map_while(|made| made.source().zip(made.action()))
    }

    /// The fresh start that this move has followed, or is.
    pub fn start_before(&self, last: Option<MoveId>) -> Option<&Move> {
        self.by_worker.back_from(last).map(|id| &self[id]).find(|made| made.source().is_none())
    }

    /// Latest first. `None` gives the fresh starts.
    pub fn leaving(&self, view: Option<ViewId>) -> impl Iterator<Item = MoveId> {
        self.by_source.back_from(self.by_source.latest(key_of(view)))
    }

    /// Latest first.
    pub fn reaching(&self, view: ViewId) -> impl Iterator<Item = MoveId> {
        self.by_arrival.back_from(self.by_arrival.latest(key_of(Some(view))))
    }

    /// The moves from each reset to the same worker's next, in the order in which they began.
    pub fn traces(&self) -> Vec<Vec<&Move>> {
        let mut traces: Vec<Vec<&Move>> = Vec::new();
        let mut trace_of = Vec::with_capacity(self.made.len());
        for (made, before) in self.made.iter().zip(&self.by_worker.earlier) {
            let trace = match (made, before) {
                (Move::Act(..) | Move::Open { .. }, Some(before)) => trace_of[before.index()],
                _ => traces.len(),
            };
            traces.resize_with(traces.len().max(trace + 1), Vec::new);
            traces[trace].push(made);
            trace_of.push(trace);
        }
        traces
    }
}

impl Index<MoveId> for Moves {
    type Output = Move;

    fn index(&self, id: MoveId) -> &Move {
        &self.made[id.index()]
    }
}

fn key_of(view: Option<ViewId>) -> usize {
    view.map_or(0, |view| view.index() + 1)
}

/// Links each move to the one before it that has the same key.
#[derive(Clone, Debug, Default)]
struct Chains {
    /// By key.
    latest: Vec<Option<MoveId>>,
    /// By move.
    earlier: Vec<Option<MoveId>>,
}

impl Chains {
    fn push(&mut self, key: usize) {
        self.latest.resize(self.latest.len().max(key + 1), None);
        let id = MoveId::at(self.earlier.len());
        self.earlier.push(self.latest[key].replace(id));
    }

    fn latest(&self, key: usize) -> Option<MoveId> {
        *self.latest.get(key)?
    }

    fn back_from(&self, id: Option<MoveId>) -> impl Iterator<Item = MoveId> {
        iter::successors(id, |id| self.earlier[id.index()])
    }
}
