//! The exploration of an app with a screen: choose, go there, try, and triage what breaks.

mod camp;
mod cases;
mod explorer;
mod history;
mod identify;
mod pairs;
mod pending;
mod plan;
mod seat;
mod team;
mod triage;
mod walker;

pub(crate) use camp::Camp;
pub(crate) use explorer::{explore_on, settle_findings};
pub(crate) use history::direct_walk_until;
pub(crate) use pending::await_in_place;
pub(crate) use team::Team;
pub use team::Workers;
pub(crate) use walker::Walker;

use crate::run::{Journal, conclude};
use crate::screen::Level;
use crate::{Budget, Event, Record, RunError, RunInfo, Sink, StopReason, Target};

/// Explores until nothing is left or the budget is spent. The sink hears of the end either way.
pub fn explore<T: Target>(
    target: &mut T,
    info: RunInfo,
    level: Level,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    explore_by(target, info, level, budget, sink)
}

/// Explores on from a stored run, which may have been cut after any event. The budget is for the
/// further work, and the sink hears only the further events.
pub fn resume<T: Target>(
    target: &mut T,
    record: Record,
    level: Level,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    resume_by(target, record, level, budget, sink)
}

fn explore_by<T: Target>(
    team: impl Team<T>,
    info: RunInfo,
    level: Level,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    let journal = Journal::start(info, sink, budget).map_err(RunError::Sink)?;
    go_on(team, &Camp::new(journal, level, Vec::new()))
}

fn resume_by<T: Target>(
    team: impl Team<T>,
    record: Record,
    level: Level,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    if let Some(reason) = record.stop_reason.filter(|_| record.is_finished()) {
        return Ok(reason);
    }
    let lessons = record.graph.actions.iter().map(|action| action.key.clone()).collect();
    let cut_walks = history::cut_walks(&record);
    let journal = Journal::resume(record, sink, budget).map_err(RunError::Sink)?;
    let camp = Camp::new(journal, level, lessons);
    camp.lock().cut_walks = cut_walks;
    go_on(team, &camp)
}

fn go_on<T: Target>(team: impl Team<T>, camp: &Camp) -> Result<StopReason, RunError<T::Error>> {
    let result = team.work(camp, explore_on);
    conclude(result, |reason| camp.lock().journal.emit(Event::Stopped(reason)))
}
