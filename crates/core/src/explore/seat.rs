//! One worker's hold on the camp, which it gives up only inside its target and while it waits.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use parking_lot::MutexGuard;

use super::camp::{Camp, Shared};
use crate::StopReason;
use crate::graph::WorkerId;

/// How often one who waits looks at the budget, whose end wakes nobody.
const GLANCE: Duration = Duration::from_millis(50);

/// Who is doing what. Work goes in rounds, each of which ends when all are idle at once.
#[derive(Default)]
pub(super) struct Crew {
    /// Those who have a target. One that is still waiting for its own holds nobody up.
    pub size: usize,
    idle: usize,
    /// One of the idle is to look for work.
    is_called: bool,
    /// The actions under way, which the budget must have room for.
    acting: u64,
    pub round: u64,
    /// Something has happened in this round that may have left findings to settle.
    pub is_eventful: bool,
    was_eventful: bool,
}

/// How a worker's idleness ends.
pub(super) enum Waking {
    /// There may be work.
    Called,
    /// Nobody has any.
    RoundOver { was_eventful: bool },
}

pub(crate) struct Seat<'c, 'j> {
    pub(super) camp: &'c Camp<'j>,
    pub(super) worker: WorkerId,
    shared: MutexGuard<'c, Shared<'j>>,
}

impl<'c, 'j> Seat<'c, 'j> {
    pub(super) fn new(camp: &'c Camp<'j>, worker: WorkerId) -> Self {
        let mut shared = camp.lock();
        shared.crew.size += 1;
        Self { camp, worker, shared }
    }

    /// Lets the others go on meanwhile, so that anything shared may have changed afterwards.
    pub(super) fn away<R>(&mut self, errand: impl FnOnce() -> R) -> R {
        MutexGuard::unlocked(&mut self.shared, errand)
    }

    /// As [`away`](Self::away), for an action that [`await_budget`](Self::await_budget) has allowed.
    /// It must be in the journal before the lock is given up again.
    pub(super) fn away_acting<R>(&mut self, action: impl FnOnce() -> R) -> R {
        self.crew.acting += 1;
        let result = self.away(action);
        self.crew.acting -= 1;
        if self.camp.budget.actions_left(self.journal.performed()) <= self.crew.acting + 1 {
            self.camp.progress.notify_all();
        }
        result
    }

    /// Waits while the last actions are under way, since one that is refused does not count.
    pub(super) fn await_budget(&mut self) -> Result<(), StopReason> {
        loop {
            let (budget, performed) = (self.camp.budget, self.journal.performed());
            budget.spent(performed).map_or(Ok(()), Err)?;
            if budget.actions_left(performed) > self.crew.acting {
                return Ok(());
            }
            self.await_progress()?;
        }
    }

    /// Returns when another worker has finished something, or after a while.
    pub fn await_progress(&mut self) -> Result<(), StopReason> {
        self.camp.progress.wait_for(&mut self.shared, GLANCE);
        self.camp.budget.halt().map_or(Ok(()), Err)
    }

    pub fn tell_of_progress(&self) {
        self.camp.progress.notify_all();
    }

    /// Sends one idle worker to look for work. If it finds some, it calls the next.
    pub(super) fn call_for_help(&mut self) {
        if self.crew.idle > 0 && !std::mem::replace(&mut self.crew.is_called, true) {
            self.camp.idleness.notify_one();
        }
    }

    /// Waits for work that the others may yet find.
    pub(super) fn rest(&mut self) -> Result<Waking, StopReason> {
        let (crew, budget) = (&mut self.shared.crew, self.camp.budget);
        let round = crew.round;
        crew.idle += 1;
        if crew.idle == crew.size {
            let (size, was_eventful) = (crew.size, crew.is_eventful);
            *crew = Crew { size, round: round + 1, was_eventful, ..Crew::default() };
            self.camp.idleness.notify_all();
        }
        while self.crew.round == round {
            let halt = budget.halt();
            if halt.is_some() || std::mem::take(&mut self.crew.is_called) {
                self.crew.idle -= 1;
                return halt.map_or(Ok(Waking::Called), Err);
            }
            self.camp.idleness.wait_for(&mut self.shared, GLANCE);
        }
        Ok(Waking::RoundOver { was_eventful: self.crew.was_eventful })
    }
}

/// However a worker leaves, what it has claimed goes back.
impl Drop for Seat<'_, '_> {
    fn drop(&mut self) {
        let Shared { journal, crew, planner, pairing, cases, follow_ups, .. } = &mut *self.shared;
        planner.release(self.worker);
        pairing.release(self.worker);
        cases.take_back(journal.record(), self.worker);
        follow_ups.release_all(self.worker);
        crew.size -= 1;
        crew.is_eventful = true;
        self.call_for_help();
        self.tell_of_progress();
    }
}

impl<'j> Deref for Seat<'_, 'j> {
    type Target = Shared<'j>;

    fn deref(&self) -> &Shared<'j> {
        &self.shared
    }
}

impl DerefMut for Seat<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.shared
    }
}
