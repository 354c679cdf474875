//! All thread coordination: the workers' threads, the state that they share, and how they wait.
//!
//! Each worker has a thread and a [`Target`]. One lock guards the [`SharedState`]. A worker holds it
//! through its [`WorkerGuard`], and releases it only inside its target and while it waits. So it
//! claims its work before it acts, and its claims go back when the guard is dropped.
//!
//! Work goes in rounds. A round ends when all workers are idle at once, and the run ends after a
//! round in which nothing happened.

use std::fmt::Display;
use std::num::NonZeroU16;
use std::ops::{Deref, DerefMut};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::{FxHashMap, FxHashSet};

use super::history::Trace;
use super::identify::Identifier;
use super::plan::{PairPlanner, Planner};
use super::triage_queue::TriageQueue;
use crate::graph::WorkerId;
use crate::run::{Ended, Journal, Spending};
use crate::screen::Level;
use crate::{ActionId, Budget, RunError, StateId, StopReason, Target};

/// How often a waiting worker checks the budget, since its end signals no condition variable.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long workers have to report their coverage at the end, before their targets are halted.
const GRACE_PERIOD: Duration = Duration::from_secs(5);
/// A check has no deadline, so a tour that costs a target each time could be retried for ever.
const MAX_RESTARTS_IN_A_CHECK: u32 = 2;

/// The share of the budget after which little is lost by archiving a project or switching the language.
const DISRUPTION_BEGINS_AT: f64 = 0.9;

type Ending<E> = Result<StopReason, Ended<E>>;
type Task<'a, T> = dyn Fn(&mut T, WorkerGuard) -> Ending<<T as Target>::Error> + Sync + 'a;

pub(crate) struct SharedState<'j> {
    pub journal: Journal<'j>,
    pub(super) activity: Activity,
    pub(super) identifier: Identifier,
    pub(super) planner: Planner,
    pub(super) pairs: PairPlanner,
    pub(super) triage: TriageQueue,
    pub(super) follow_ups: FollowUps,
    /// The states whose thumbnail some worker has taken on.
    pub(super) pictured: FxHashSet<StateId>,
    /// The keys to pass to every target's [`Target::learn_variant`], in the order of discovery.
    pub(super) variant_keys: Vec<String>,
    /// The traces that were under way when the run was cut off, and are yet to be taken again.
    pub(super) cut_traces: Vec<Trace>,
    /// Set if workers come and go: those with an id below this are wanted.
    pub(super) wanted_workers: Option<WorkerId>,
}

/// Who is doing what in this round.
#[derive(Default)]
pub(super) struct Activity {
    /// The workers that have a target. One that is still waiting for its own holds nobody up.
    pub workers: usize,
    idle: usize,
    /// One of the idle workers is to wake up and look for work.
    is_wake_requested: bool,
    /// The actions under way, which the budget must have room for.
    acting: u64,
    pub round: u64,
    /// Something has happened in this round that may have left findings to settle.
    pub is_eventful: bool,
    was_eventful: bool,
}

/// What has been done about [pending work](super::pending) since the run began or was resumed.
#[derive(Default)]
pub(super) struct FollowUps {
    /// Who is waiting for the work of each action.
    pub claims: FxHashMap<Option<ActionId>, WorkerId>,
    /// The actions that have had their turn within the share of the budget.
    pub had_a_turn: FxHashSet<Option<ActionId>>,
    pub spent: Spending,
}

/// Why an idle worker has woken.
pub(super) enum Wakeup {
    MaybeWork,
    /// No worker has any work.
    RoundOver {
        was_eventful: bool,
    },
}

/// The lock around the shared state, with what may be read without it.
pub(crate) struct Coordinator<'j> {
    state: Mutex<SharedState<'j>>,
    pub(super) budget: &'j Budget,
    pub(super) level: Level,
    /// Whether each screen also gets a [description](Target::describe), as a baseline needs.
    pub(super) describes: bool,
    /// The share of the budget from which [disruptive](crate::Candidate::is_disruptive) actions are tried.
    pub(super) disruption_begins_at: f64,
    /// Idle workers wait on this, and are woken one by one.
    work_available: Condvar,
    /// Signalled when a worker finishes something that others may be waiting for.
    progress: Condvar,
}

impl<'j> Coordinator<'j> {
    /// Continues from all that the journal's record holds.
    pub fn new(journal: Journal<'j>, level: Level, variant_keys: Vec<String>) -> Self {
        let budget = journal.budget;
        let state = Mutex::new(SharedState {
            activity: Activity::default(),
            identifier: Identifier::of(journal.graph(), level),
            planner: Planner::after(journal.record()),
            pairs: PairPlanner::default(),
            triage: TriageQueue::after(journal.record()),
            follow_ups: FollowUps::default(),
            pictured: FxHashSet::default(),
            variant_keys,
            cut_traces: Vec::new(),
            wanted_workers: None,
            journal,
        });
        let (work_available, progress) = Default::default();
        let (describes, disruption_begins_at) = (false, DISRUPTION_BEGINS_AT);
        Self { state, budget, level, describes, disruption_begins_at, work_available, progress }
    }

    pub fn disrupting_from(self, disruption_begins_at: f64) -> Self {
        Self { disruption_begins_at, ..self }
    }

    pub fn describing(self) -> Self {
        Self { describes: true, ..self }
    }

    pub fn lock(&self) -> MutexGuard<'_, SharedState<'j>> {
        self.state.lock()
    }

    /// The worker counts as active until its guard is dropped.
    fn join(&self, id: WorkerId) -> WorkerGuard<'_, 'j> {
        let mut state = self.lock();
        state.activity.workers += 1;
        WorkerGuard { coordinator: self, id, state }
    }

    /// Returns when every worker has left, or after the grace period.
    fn await_departures(&self) {
        if self.budget.halt().is_none() {
            let is_busy = |state: &mut SharedState| state.activity.workers > 0;
            self.progress.wait_while_for(&mut self.lock(), is_busy, GRACE_PERIOD);
        }
    }
}

/// A worker's guard on the shared state. The lock is released while the worker waits on its target.
pub(crate) struct WorkerGuard<'c, 'j> {
    pub(super) coordinator: &'c Coordinator<'j>,
    pub(super) id: WorkerId,
    state: MutexGuard<'c, SharedState<'j>>,
}

impl WorkerGuard<'_, '_> {
    /// Runs `work` without the lock, so anything shared may have changed afterwards.
    pub(super) fn unlocked<R>(&mut self, work: impl FnOnce() -> R) -> R {
        MutexGuard::unlocked(&mut self.state, work)
    }

    /// As [`unlocked`](Self::unlocked), for an action that [`await_budget`](Self::await_budget) has
    /// allowed. The action must be in the journal before the lock is released again.
    pub(super) fn act_unlocked<R>(&mut self, action: impl FnOnce() -> R) -> R {
        self.activity.acting += 1;
        let result = self.unlocked(action);
        self.activity.acting -= 1;
        let left = self.coordinator.budget.actions_left(self.journal.performed());
        if left <= self.activity.acting + 1 {
            self.notify_progress();
        }
        result
    }

    /// Waits while the budget's last actions are under way, since one that is refused does not count.
    pub(super) fn await_budget(&mut self) -> Result<(), StopReason> {
        loop {
            self.coordinator.budget.halt().map_or(Ok(()), Err)?;
            match self.coordinator.budget.actions_left(self.journal.performed()) {
                0 => return Err(StopReason::Actions),
                left if left > self.activity.acting => return Ok(()),
                _ => self.await_progress()?,
            }
        }
    }

    /// Returns when another worker has finished something, or after the poll interval.
    pub fn await_progress(&mut self) -> Result<(), StopReason> {
        self.coordinator.progress.wait_for(&mut self.state, POLL_INTERVAL);
        self.coordinator.budget.halt().map_or(Ok(()), Err)
    }

    pub fn notify_progress(&self) {
        self.coordinator.progress.notify_all();
    }

    /// Wakes one idle worker to look for work. If it finds some, it wakes the next.
    pub(super) fn wake_one(&mut self) {
        if self.activity.idle > 0 && !std::mem::replace(&mut self.activity.is_wake_requested, true)
        {
            self.coordinator.work_available.notify_one();
        }
    }

    /// Waits for work that the others may yet find. The last worker to go idle ends the round.
    pub(super) fn idle(&mut self) -> Result<Wakeup, StopReason> {
        let (activity, coordinator) = (&mut self.state.activity, self.coordinator);
        let round = activity.round;
        activity.idle += 1;
        if activity.idle == activity.workers {
            let (workers, was_eventful) = (activity.workers, activity.is_eventful);
            *activity = Activity { workers, round: round + 1, was_eventful, ..Activity::default() };
            coordinator.work_available.notify_all();
        }
        while self.activity.round == round {
            let halt = coordinator.budget.halt();
            if halt.is_some() || std::mem::take(&mut self.activity.is_wake_requested) {
                self.activity.idle -= 1;
                return halt.map_or(Ok(Wakeup::MaybeWork), Err);
            }
            coordinator.work_available.wait_for(&mut self.state, POLL_INTERVAL);
        }
        Ok(Wakeup::RoundOver { was_eventful: self.activity.was_eventful })
    }
}

/// However a worker leaves, its claims go back to the others.
impl Drop for WorkerGuard<'_, '_> {
    fn drop(&mut self) {
        let (state, id) = (&mut *self.state, self.id);
        state.planner.release(id);
        state.pairs.release(id);
        state.triage.release_case(state.journal.record(), id);
        state.follow_ups.claims.retain(|_, holder| *holder != id);
        state.activity.workers -= 1;
        state.activity.is_eventful = true;
        self.wake_one();
        self.notify_progress();
    }
}

impl<'j> Deref for WorkerGuard<'_, 'j> {
    type Target = SharedState<'j>;

    fn deref(&self) -> &SharedState<'j> {
        &self.state
    }
}

impl DerefMut for WorkerGuard<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.state
    }
}

/// A run's targets: one on the caller's thread, or several [`Workers`].
pub(crate) trait WorkerPool<T: Target> {
    /// Gives every target the same task, and returns when all have finished.
    fn run(self, coordinator: &Coordinator, task: &Task<T>) -> Ending<T::Error>;
}

impl<T: Target> WorkerPool<T> for &mut T {
    fn run(self, coordinator: &Coordinator, task: &Task<T>) -> Ending<T::Error> {
        task(self, coordinator.join(0))
    }
}

/// Several targets, on a thread each, that work on one graph without repeating each other's work.
///
/// If a target cannot be made or fails, the others take over. Only the last one's failure ends the run.
pub struct Workers<F> {
    count: NonZeroU16,
    is_elastic: bool,
    pub(crate) budget: Budget,
    make: F,
}

impl<T, F> Workers<F>
where
    T: Target<Error: Display + Send>,
    F: Fn(usize, &Budget) -> Result<T, T::Error> + Sync,
{
    /// `make` is called on each worker's thread with its number, from 0, and may take long. It and
    /// its target must go by the budget that it is given, which also halts when the run is over.
    pub fn new(count: NonZeroU16, budget: &Budget, make: F) -> Self {
        Self { count, is_elastic: false, budget: budget.detached(), make }
    }

    /// Only the first worker's ending counts. Up to `most` explore while
    /// much is left to try and the first says that there is [room](Target::room_for_workers).
    pub fn elastic(self, most: NonZeroU16) -> Self {
        Self { count: most, is_elastic: true, ..self }
    }

    /// Runs the first worker on this thread, and each other from when it is wanted.
    fn run_elastic(&self, coordinator: &Coordinator, task: &Task<T>) -> Ending<T::Error> {
        coordinator.lock().wanted_workers = Some(1);
        let lost_event = Mutex::new(None);
        let work = |id: WorkerId| {
            let mut target = (self.make)(id.into(), &self.budget).map_err(RunError::Target)?;
            task(&mut target, coordinator.join(id))
        };
        let assist = |id: WorkerId| {
            let _guard = EndOnPanic(&self.budget);
            while coordinator.lock().wanted_workers <= Some(id) {
                if self.budget.halt().is_some() {
                    return;
                }
                thread::sleep(POLL_INTERVAL);
            }
            match work(id) {
                Err(Ended::Failed(RunError::Sink(error))) => {
                    *lost_event.lock() = Some(error);
                    self.budget.end_in(Duration::ZERO);
                }
                // Nobody has asked for this worker, so nobody need hear that it has gone.
                Err(Ended::Failed(RunError::Target(error))) => tracing::debug!(%error, id),
                _ => {}
            }
        };
        let ending = thread::scope(|scope| {
            let _guard = EndOnPanic(&self.budget);
            for id in 1..self.count.get() {
                _ = thread::Builder::new().spawn_scoped(scope, move || assist(id));
            }
            let ending = work(0);
            if !matches!(ending, Err(Ended::Failed(_))) {
                coordinator.await_departures();
            }
            self.budget.end_in(Duration::ZERO);
            ending
        });
        lost_event.into_inner().map_or(ending, |error| Err(error.into()))
    }
}

impl<T, F> WorkerPool<T> for &Workers<F>
where
    T: Target<Error: Display + Send>,
    F: Fn(usize, &Budget) -> Result<T, T::Error> + Sync,
{
    fn run(self, coordinator: &Coordinator, task: &Task<T>) -> Ending<T::Error> {
        if self.is_elastic {
            return self.run_elastic(coordinator, task);
        }
        let exits =
            Mutex::new(Exits { running: self.count.get(), ending: None, warned: Vec::new() });
        let serve = |id: WorkerId| {
            let _guard = EndOnPanic(&self.budget);
            let mut restarts =
                if coordinator.describes { MAX_RESTARTS_IN_A_CHECK } else { u32::MAX };
            // The target is dropped only after the exit is noted, since dropping it may take long.
            let (_target, ending) = loop {
                let mut target = match (self.make)(id.into(), &self.budget) {
                    Ok(target) => target,
                    Err(error) => {
                        return exits.lock().note(coordinator, Err(RunError::Target(error).into()));
                    }
                };
                match task(&mut target, coordinator.join(id)) {
                    Err(Ended::Failed(RunError::Target(error)))
                        if T::is_transient(&error) && restarts > 0 =>
                    {
                        restarts -= 1
                    }
                    ending => break (target, ending),
                }
            };
            let has_ended_well = !matches!(ending, Err(Ended::Failed(_)));
            exits.lock().note(coordinator, ending);
            if has_ended_well {
                coordinator.await_departures();
                self.budget.end_in(Duration::ZERO);
            }
        };
        thread::scope(|scope| {
            for id in 1..self.count.get() {
                let thread = thread::Builder::new().name(format!("worker {id}"));
                if let Err(error) = thread.spawn_scoped(scope, move || serve(id)) {
                    tracing::warn!("A worker has no thread, and the others go on: {error}");
                    exits.lock().running -= 1;
                }
            }
            serve(0);
        });
        // The last worker to exit has set an ending, if none had before.
        exits.into_inner().ending.unwrap_or(Ok(StopReason::Error))
    }
}

/// Derives the run's ending from those of its workers.
struct Exits<E> {
    /// The workers that have not exited, with or without a target.
    running: u16,
    ending: Option<Ending<E>>,
    /// The failures that were warned of before the app had opened.
    warned: Vec<String>,
}

impl<E: Display> Exits<E> {
    fn note(&mut self, coordinator: &Coordinator, ending: Ending<E>) {
        self.running -= 1;
        match &ending {
            Err(Ended::Failed(RunError::Target(error))) if self.running > 0 => {
                self.warn(coordinator, error.to_string())
            }
            // An event is lost, however well the run has ended otherwise.
            Err(Ended::Failed(RunError::Sink(_))) => {
                self.ending = Some(ending);
                coordinator.budget.end_in(Duration::ZERO);
            }
            _ => _ = self.ending.get_or_insert(ending),
        }
    }

    fn warn(&mut self, coordinator: &Coordinator, failure: String) {
        if coordinator.budget.halt().is_some() || self.warned.contains(&failure) {
            return;
        }
        tracing::warn!("A worker has stopped, which leaves {}: {failure}", self.running);
        // A mistyped address fails in every worker alike, and one warning is enough.
        if !coordinator.lock().journal.graph().has_opened() {
            self.warned.push(failure);
        }
    }
}

/// Ends the run if its thread panics, so that the panic is not kept waiting for the other workers.
struct EndOnPanic<'a>(&'a Budget);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.end_in(Duration::ZERO);
        }
    }
}
