//! Who does a run's work: one target on the caller's thread, or several on a thread each.

use std::fmt::Display;
use std::num::NonZeroU16;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::{Camp, Walker, explore_by, resume_by};
use crate::graph::WorkerId;
use crate::run::Ended;
use crate::screen::Level;
use crate::{Budget, Record, RunError, RunInfo, Sink, StopReason, Target};

/// How long workers have to hand in their coverage at the end, before their targets are halted.
const GRACE: Duration = Duration::from_secs(5);

/// A check has no deadline, and a tour that costs a target each time would go from worker to worker.
const MAX_RETURNS_TO_A_CHECK: u32 = 2;

type Ending<E> = Result<StopReason, Ended<E>>;

pub(crate) trait Team<T: Target> {
    /// Gives every worker the same task, and returns when all have left.
    fn work(
        self,
        camp: &Camp,
        task: impl Fn(&mut Walker<T>) -> Ending<T::Error> + Sync,
    ) -> Ending<T::Error>;
}

impl<T: Target> Team<T> for &mut T {
    fn work(
        self,
        camp: &Camp,
        task: impl Fn(&mut Walker<T>) -> Ending<T::Error> + Sync,
    ) -> Ending<T::Error> {
        Walker::new(self, camp.seat(0)).carry_out(task)
    }
}

/// Several targets that work on one graph, and of which none repeats another's work.
///
/// If a target cannot be made or fails, the others take over. Only the last one's failure ends the run.
pub struct Workers<F> {
    count: NonZeroU16,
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
        Self { count, budget: budget.detached(), make }
    }

    /// As [`explore`](crate::explore()).
    pub fn explore(
        self,
        info: RunInfo,
        level: Level,
        sink: &mut dyn Sink,
    ) -> Result<StopReason, RunError<T::Error>> {
        explore_by(&self, info, level, &self.budget, sink)
    }

    /// As [`resume`](crate::resume), from a run with any number of workers.
    pub fn resume(
        self,
        record: Record,
        level: Level,
        sink: &mut dyn Sink,
    ) -> Result<StopReason, RunError<T::Error>> {
        resume_by(&self, record, level, &self.budget, sink)
    }
}

impl<T, F> Team<T> for &Workers<F>
where
    T: Target<Error: Display + Send>,
    F: Fn(usize, &Budget) -> Result<T, T::Error> + Sync,
{
    fn work(
        self,
        camp: &Camp,
        task: impl Fn(&mut Walker<T>) -> Ending<T::Error> + Sync,
    ) -> Ending<T::Error> {
        let roll = Mutex::new(Roll { left: self.count.get(), ending: None, told: Vec::new() });
        let serve = |worker: WorkerId| {
            let _alarm = Alarm(&self.budget);
            let mut returns_left = if camp.describes { MAX_RETURNS_TO_A_CHECK } else { u32::MAX };
            // The target outlives the signing off, since it may take long to drop.
            let (_target, ending) = loop {
                let mut target = match (self.make)(worker.into(), &self.budget) {
                    Ok(target) => target,
                    Err(error) => {
                        return roll.lock().sign_off(camp, Err(RunError::Target(error).into()));
                    }
                };
                match Walker::new(&mut target, camp.seat(worker)).carry_out(&task) {
                    Err(Ended::Failed(RunError::Target(error)))
                        if T::is_transient(&error) && returns_left > 0 =>
                    {
                        returns_left -= 1
                    }
                    ending => break (target, ending),
                }
            };
            let has_ended_well = !matches!(ending, Err(Ended::Failed(_)));
            roll.lock().sign_off(camp, ending);
            if has_ended_well {
                camp.await_departures(GRACE);
                self.budget.end_in(Duration::ZERO);
            }
        };
        thread::scope(|scope| {
            for worker in 1..self.count.get() {
                let thread = thread::Builder::new().name(format!("worker {worker}"));
                if let Err(error) = thread.spawn_scoped(scope, move || serve(worker)) {
                    tracing::warn!("A worker has no thread, and the others go on: {error}");
                    roll.lock().left -= 1;
                }
            }
            serve(0);
        });
        // The last to leave has set one, if nobody had.
        roll.into_inner().ending.unwrap_or(Ok(StopReason::Error))
    }
}

/// Who has left, and what that means for the run.
struct Roll<E> {
    /// The workers that have not signed off, with or without a target.
    left: u16,
    ending: Option<Ending<E>>,
    /// The failures that were told before the app had opened.
    told: Vec<String>,
}

impl<E: Display> Roll<E> {
    fn sign_off(&mut self, camp: &Camp, ending: Ending<E>) {
        self.left -= 1;
        match &ending {
            Err(Ended::Failed(RunError::Target(error))) if self.left > 0 => {
                self.warn(camp, error.to_string());
            }
            // An event is lost, however well the run has ended otherwise.
            Err(Ended::Failed(RunError::Sink(_))) => {
                self.ending = Some(ending);
                camp.budget.end_in(Duration::ZERO);
            }
            _ => _ = self.ending.get_or_insert(ending),
        }
    }

    fn warn(&mut self, camp: &Camp, failure: String) {
        if camp.budget.halt().is_some() || self.told.contains(&failure) {
            return;
        }
        tracing::warn!("A worker has stopped, which leaves {}: {failure}", self.left);
        // A mistyped address fails in every worker alike.
        if camp.lock().journal.graph().reset.attempts == 0 {
            self.told.push(failure);
        }
    }
}

/// Ends the run if its worker panics, so that the panic is not kept waiting for the others.
struct Alarm<'a>(&'a Budget);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.end_in(Duration::ZERO);
        }
    }
}
