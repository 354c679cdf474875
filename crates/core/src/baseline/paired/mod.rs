//! Compares two builds of an app with screens: explores the new one, and takes the same steps in the old.
//!
//! Start with `target`, which makes one [`Target`] of the two, so that the planner need not know of
//! the old build. Each `side` holds a build, and gives its screens as `shown` normalises them.
//! `differences` compares two of those, and learns the noise. The `walk` decides which steps can be
//! compared, and raises suspects. `investigation` replays each on both builds, and the `ledger`
//! keeps the results. `failures` tells old findings from new ones.

mod differences;
mod failures;
mod investigation;
mod ledger;
mod shown;
mod side;
mod target;
mod walk;

use std::io;
use std::time::Duration;

use super::Masks;
use crate::explore::{Coordinator, RunResult, Worker, explore_on};
use crate::run::{Ended, Journal, conclude};
use crate::screen::Level;
use crate::{Budget, Event, RunError, RunInfo, Sink, StopReason, Target};
use target::Paired;

/// A difference that is neither confirmed nor ruled out makes a run inconclusive. So replays may go on
/// for this long after its time, if its budget has [that much overtime](Budget::with_overtime).
pub const OVERTIME: Duration = Duration::from_secs(45);
/// The rest of the time is kept for the differences that were found last. It is a guess.
const SHARE_FOR_EXPLORING: f64 = 0.9;
/// Additions that may change the new build's data wait until this share of the exploring is done.
const ADDITIONS_BEGIN_AT: f64 = 0.7;

/// The two builds, each with a session of its own.
pub struct Builds<T> {
    pub new: T,
    pub old: T,
    pub rules: Rules,
}

/// What the comparison must know of the builds.
#[derive(Clone, Default)]
pub struct Rules {
    /// Where each is served. Neither counts in what a screen shows.
    pub origins: Vec<String>,
    /// Both are files, with no server behind them.
    pub are_files: bool,
    /// What a step writes may outlast a reset.
    pub may_keep_data: bool,
    /// Only one build can run at a time, so the old one follows when a walk is over.
    pub take_turns: bool,
}

/// Explores the new build, as a run whose record has the [`Checked`](super::Checked) result.
pub fn compare<T: Target<Error: Send> + Send>(
    builds: Builds<T>,
    (info, level): (RunInfo, Level),
    masks: &Masks,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> RunResult<T> {
    let exploring = budget.portion(budget.time_left().mul_f64(SHARE_FOR_EXPLORING));
    let journal = Journal::start(info, sink, &exploring).map_err(RunError::Sink)?;
    let coordinator = Coordinator::new(journal, level, Vec::new());
    let coordinator = coordinator.disrupting_from(ADDITIONS_BEGIN_AT);
    let mut paired = Paired::new(builds, masks, budget);
    let mut result = Worker::run_all(&mut paired, &coordinator, explore_on);

    let journal = &mut coordinator.lock().journal;
    if let Ok(reason) | Err(Ended::Stopped(reason)) = result
        && reason != StopReason::Interrupted
        && let Err(error) = paired.settle(&journal.record().findings)
    {
        result = Err(Ended::by(error, budget));
    }
    conclude(result, |reason| {
        // An app that never opened leaves no run.
        if journal.graph().has_opened() {
            save(paired, journal)?;
        }
        journal.emit(Event::Stopped(reason))
    })
}

fn save<T: Target<Error: Send> + Send>(
    mut paired: Paired<T>,
    journal: &mut Journal,
) -> io::Result<()> {
    for met in paired.failures.met_only_in_replays(&journal.record().findings) {
        journal.add_finding(met.fault.into(), None, met.steps)?;
    }
    let mut summary = paired.ledger.summary();
    summary.checked.is_cut_short = paired.is_cut_short;
    let against = summary.checked.against.get_or_insert_default();
    against.subject = journal.record().info.old_build().unwrap_or_default().into();
    against.old_findings = paired.failures.old_among(&journal.record().findings);
    against.fixed = paired.failures.fixed();
    against.changed_code =
        paired.new.target.changes_since(&paired.old.target).map(|it| it.functions);
    summary.pictures.iter().try_for_each(|(of, jpeg)| journal.sink.picture(of, jpeg))?;
    summary.gaps.into_iter().try_for_each(|gap| journal.emit(Event::Inconclusive(gap)))?;
    journal.emit(Event::Checked(Box::new(summary.checked)))
}
