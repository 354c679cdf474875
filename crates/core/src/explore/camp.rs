//! All that the workers of a run share, behind one lock.

use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::FxHashSet;

use super::cases::Cases;
use super::history::Walk;
use super::identify::Identifier;
use super::pairs::Pairing;
use super::pending::FollowUps;
use super::plan::Planner;
use super::seat::{Crew, Seat};
use crate::graph::WorkerId;
use crate::run::Journal;
use crate::screen::Level;
use crate::{Budget, StateId};

pub(crate) struct Camp<'j> {
    shared: Mutex<Shared<'j>>,
    pub(super) budget: &'j Budget,
    pub(super) level: Level,
    /// Whether each screen is also known as a baseline knows it.
    pub(super) describes: bool,
    /// For those who have found nothing to do. They are woken one by one.
    pub(super) idleness: Condvar,
    /// For those who wait until others have finished something.
    pub(super) progress: Condvar,
}

pub(crate) struct Shared<'j> {
    pub journal: Journal<'j>,
    pub(super) crew: Crew,
    pub(super) identifier: Identifier,
    pub(super) planner: Planner,
    pub(super) pairing: Pairing,
    pub(super) cases: Cases,
    pub(super) follow_ups: FollowUps,
    pub(super) pictured: FxHashSet<StateId>,
    /// The keys that every target must [recall](crate::Target::learn_variant), in the order of learning.
    pub(super) lessons: Vec<String>,
    /// Those that are yet to be walked again, after a run was cut off.
    pub(super) cut_walks: Vec<Walk>,
}

impl<'j> Camp<'j> {
    /// Goes on from all that the journal's record holds.
    pub fn new(journal: Journal<'j>, level: Level, lessons: Vec<String>) -> Self {
        let budget = journal.budget;
        let shared = Mutex::new(Shared {
            crew: Crew::default(),
            identifier: Identifier::of(journal.graph(), level),
            planner: Planner::after(journal.record()),
            pairing: Pairing::default(),
            cases: Cases::after(journal.record()),
            follow_ups: FollowUps::default(),
            pictured: FxHashSet::default(),
            lessons,
            cut_walks: Vec::new(),
            journal,
        });
        let (idleness, progress) = Default::default();
        Self { shared, budget, level, describes: false, idleness, progress }
    }

    pub fn describing(self) -> Self {
        Self { describes: true, ..self }
    }

    pub fn lock(&self) -> MutexGuard<'_, Shared<'j>> {
        self.shared.lock()
    }

    /// Returns when no worker has a seat any more, or after this long.
    pub(super) fn await_departures(&self, patience: Duration) {
        if self.budget.halt().is_none() {
            self.progress.wait_while_for(&mut self.lock(), |shared| shared.crew.size > 0, patience);
        }
    }

    /// The worker counts as one of the crew until its seat is dropped.
    pub fn seat(&self, worker: WorkerId) -> Seat<'_, 'j> {
        Seat::new(self, worker)
    }
}
