//! Follows a baseline's tours in today's app, and finds the causes of what differs.
//!
//! Start with `follower`, which takes the steps. The `checker` is shared by all workers.

mod cause;
mod checker;
mod follower;

use std::time::Duration;

use parking_lot::Mutex;

use super::graph::BaselineGraph;
use crate::baseline::{Baseline, Checked, Masks};
use crate::explore::{Coordinator, RunResult, Worker, WorkerPool, explore_on, settle_findings};
use crate::run::{Journal, conclude};
use crate::screen::Level;
use crate::{Budget, Event, RunError, RunInfo, Sink, StopReason, Target};
use checker::{Checker, Path};
pub(in crate::baseline) use checker::{MAX_CHANGES, is_overmasked, is_thin};
use follower::Follower;
pub(in crate::baseline) use follower::SECOND_LOOK_DELAY;

/// What a run does once the baseline is checked.
#[derive(Clone, Copy)]
pub enum AfterCheck {
    Stop,
    /// For what is left of the budget.
    Explore,
    ExploreFor(Duration),
}

/// Checks the baseline, as a run of its own whose record has the [`Checked`] result.
#[expect(private_bounds, reason = "`WorkerPool` is sealed")]
pub fn check<T: Target>(
    pool: impl WorkerPool<T>,
    (info, level): (RunInfo, Level),
    (baseline, masks): (&Baseline, &Masks),
    after_check: AfterCheck,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> RunResult<T> {
    let variant_keys = baseline.stops().map(|stop| stop.key.clone()).collect();
    let journal = Journal::start(info, sink, budget).map_err(RunError::Sink)?;
    let coordinator = Coordinator::new(journal, level, variant_keys).describing();
    let graph = BaselineGraph::of(baseline);
    let checker = Mutex::new(Checker::new(&graph, masks));
    let result = Worker::run_all(pool, &coordinator, |worker| {
        worker.target.trace_typed_text(baseline.has_lasting_data);
        Follower { worker, checker: &checker, graph: &graph, masks, path: Path::fresh() }
            .do_jobs()?;
        worker.target.set_clock(None);
        close(&mut checker.lock(), worker, after_check)?;
        match after_check {
            AfterCheck::Stop => settle_findings(worker).map(|()| StopReason::Exhausted),
            AfterCheck::Explore | AfterCheck::ExploreFor(_) => explore_on(worker),
        }
    });
    let (checker, journal) = (checker.into_inner(), &mut coordinator.lock().journal);
    conclude(result, |reason| {
        // An app that never opened leaves no run.
        if journal.graph().has_opened() {
            let explored =
                checker.known_transitions.filter(|_| !matches!(after_check, AfterCheck::Stop));
            let new = explored.map(|known| journal.graph().transitions().saturating_sub(known));
            let checked = checker.summary(new.unwrap_or(0) as u64);
            let is_cut_short = checker.known_transitions.is_none();
            journal.emit(Event::Checked(Box::new(Checked {
                is_cut_short,
                has_explored: explored.is_some(),
                ..checked
            })))?;
        }
        journal.emit(Event::Stopped(reason))
    })
}

/// The first worker to find all jobs done emits the summary, and prepares what comes next.
fn close<T: Target>(
    checker: &mut Checker,
    worker: &mut Worker<T>,
    next: AfterCheck,
) -> std::io::Result<()> {
    if checker.known_transitions.is_none() {
        worker.emit(Event::Checked(Box::new(checker.summary(0))))?;
        checker.known_transitions = Some(worker.graph().transitions());
        if let AfterCheck::ExploreFor(time) = next {
            worker.budget().end_in(time);
        }
        worker.refresh_planner();
    }
    Ok(())
}
