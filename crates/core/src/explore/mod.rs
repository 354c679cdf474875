//! Explores an app with a screen: choose an untried action, go to it, try it, and triage what breaks.
//!
//! Start with `explorer`, the loop that each worker runs. `plan` chooses, `worker` acts and emits
//! the events, `identify` names the state of each screen, and `triage` confirms and shrinks findings,
//! in front of a `camera`. `pool` has the threads, and the one lock around all that they share.
//!
//! Whatever the explorer remembers must follow from the [`Record`], or a resumed run would lose it.

mod camera;
mod explorer;
mod history;
mod identify;
mod pending;
mod plan;
mod pool;
mod probes;
mod triage;
mod triage_queue;
mod worker;

use std::fmt::Display;

pub(crate) use explorer::{explore_on, settle_findings};
pub(crate) use history::direct_trace_until;
pub(crate) use pending::await_in_place;
pub use pool::Workers;
pub(crate) use pool::{Coordinator, WorkerPool};
pub(crate) use worker::{WorkResult, Worker};

use crate::run::{Journal, conclude};
use crate::screen::Level;
use crate::{Budget, Event, Record, RunError, RunInfo, Sink, StopReason, Target};

pub(crate) type RunResult<T, R = StopReason> = Result<R, RunError<<T as Target>::Error>>;

/// Explores until nothing is left or the budget is spent. The sink hears of the end either way.
///
/// `pool` is a `&mut` to one target. For several, see [`Workers`].
#[expect(private_bounds, reason = "`WorkerPool` is sealed")]
pub fn explore<T: Target>(
    pool: impl WorkerPool<T>,
    info: RunInfo,
    level: Level,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> RunResult<T> {
    let journal = Journal::start(info, sink, budget).map_err(RunError::Sink)?;
    run(pool, &Coordinator::new(journal, level, Vec::new()))
}

/// Continues a stored run, which may have been cut off after any event. The budget is for the
/// further work, and the sink hears only the further events.
#[expect(private_bounds, reason = "`WorkerPool` is sealed")]
pub fn resume<T: Target>(
    pool: impl WorkerPool<T>,
    record: Record,
    level: Level,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> RunResult<T> {
    if let Some(reason) = record.stop_reason.filter(|_| record.is_finished()) {
        return Ok(reason);
    }
    let keys = record.graph.actions.iter().map(|action| action.key.clone()).collect();
    let cut_traces = history::cut_traces(&record);
    let journal = Journal::resume(record, sink, budget).map_err(RunError::Sink)?;
    let coordinator = Coordinator::new(journal, level, keys);
    coordinator.lock().cut_traces = cut_traces;
    run(pool, &coordinator)
}

impl<T, F> Workers<F>
where
    T: Target<Error: Display + Send>,
    F: Fn(usize, &Budget) -> Result<T, T::Error> + Sync,
{
    /// As [`explore()`].
    pub fn explore(self, info: RunInfo, level: Level, sink: &mut dyn Sink) -> RunResult<T> {
        explore(&self, info, level, &self.budget, sink)
    }

    /// As [`resume`], from a run with any number of workers.
    pub fn resume(self, record: Record, level: Level, sink: &mut dyn Sink) -> RunResult<T> {
        resume(&self, record, level, &self.budget, sink)
    }
}

fn run<T: Target>(pool: impl WorkerPool<T>, coordinator: &Coordinator) -> RunResult<T> {
    let result = Worker::run_all(pool, coordinator, explore_on);
    conclude(result, |reason| coordinator.lock().journal.emit(Event::Stopped(reason)))
}
