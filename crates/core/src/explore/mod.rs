//! The exploration of an app with a screen: choose, go there, try, and triage what breaks.

mod history;
mod identify;
mod novelty;
mod pairs;
mod plan;
mod replay;
mod triage;
mod walker;

pub(crate) use history::Sites;
pub(crate) use pairs::Pairs;
pub use replay::{Replayed, replay};

use crate::journal::{Ended, Journal, conclude};
use crate::screen::Level;
use crate::{ActionId, Budget, Order, Record, RunError, RunInfo, Sink, StopReason, Target, ViewId};
use plan::{Choice, Planner};
use triage::Triage;
pub(crate) use walker::Walker;

/// A walk this long starts afresh, so that any failure in it can be replayed in seconds.
const LONGEST_WALK: usize = 200;

/// Explores until nothing is left or the budget is spent. The sink hears of the end either way.
pub fn explore<T: Target>(
    target: &mut T,
    info: RunInfo,
    level: Level,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    let journal = Journal::start(info, sink, budget).map_err(RunError::Sink)?;
    go_on(target, journal, level, &[])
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
    if let Some(reason) = record.stop_reason.filter(|_| record.is_finished()) {
        return Ok(reason);
    }
    record.graph.actions.iter().for_each(|action| target.recall(&action.key));
    let cut_walk = history::cut_walk(&record);
    let journal = Journal::resume(record, sink, budget).map_err(RunError::Sink)?;
    go_on(target, journal, level, &cut_walk)
}

fn go_on<T: Target>(
    target: &mut T,
    journal: Journal,
    level: Level,
    cut_walk: &[(ViewId, ActionId)],
) -> Result<StopReason, RunError<T::Error>> {
    let mut explorer = Explorer::over(Walker::new(target, journal, level), level);
    let result = explorer.run(cut_walk);
    conclude(result, |reason| explorer.walker.finish(reason))
}

pub(crate) struct Explorer<'t, 'j, T> {
    pub walker: Walker<'t, 'j, T>,
    planner: Planner,
    tries_pairs: bool,
    triage: Triage,
}

impl<'t, 'j, T: Target> Explorer<'t, 'j, T> {
    /// Goes on from all that the walker's record holds.
    pub fn over(walker: Walker<'t, 'j, T>, level: Level) -> Self {
        Self {
            planner: Planner::after(walker.record(), walker.order()),
            triage: Triage::after(walker.record()),
            // A literal level or another order is a paper's method, with nothing added.
            tries_pairs: level == Level::Auto && walker.order() == Order::Promising,
            walker,
        }
    }

    /// Takes in what the walker has done for someone else, so that it is not done again.
    pub fn catch_up(&mut self) {
        self.planner = Planner::after(self.walker.record(), self.walker.order());
    }

    /// Confirms and shrinks what has been found, however long that takes.
    pub fn settle_findings(&mut self) -> Result<(), Ended<T::Error>> {
        self.walker.linger()?;
        self.triage.finish(&mut self.walker)
    }

    pub fn run(&mut self, cut_walk: &[(ViewId, ActionId)]) -> Result<StopReason, Ended<T::Error>> {
        self.walker.allow_haste(true);
        self.walker.reset()?;
        self.walker.measure()?;
        self.walker.retrace(cut_walk)?;
        self.try_everything()?;
        loop {
            self.settle_findings()?;
            // Replays can reach states that exploring did not.
            if !self.try_everything()? {
                break;
            }
        }
        let capped = !self.walker.record().capped_routes.is_empty();
        Ok(if capped { StopReason::Limit } else { StopReason::Exhausted })
    }

    /// Returns whether anything was left to try.
    fn try_everything(&mut self) -> Result<bool, Ended<T::Error>> {
        let mut tried = false;
        loop {
            self.triage.attend(&mut self.walker)?;
            if self.walker.walk_length() >= LONGEST_WALK {
                self.walker.reset()?;
            }
            if !(self.try_something_new()? || self.try_a_pair()?) {
                return Ok(tried);
            }
            tried = true;
        }
    }

    /// Returns whether anything was left to try.
    fn try_something_new(&mut self) -> Result<bool, Ended<T::Error>> {
        let action = match self.planner.choose(self.walker.record(), self.walker.view()) {
            None => return Ok(false),
            Some(Choice::Try(action)) => Some(action),
            Some(Choice::Travel { goal, route }) => {
                let arrived = self.walker.follow(&route)?;
                let record = self.walker.record();
                if let Some(loss) = self.planner.note_trip(record, goal, arrived) {
                    self.walker.emit(loss)?;
                }
                // Choosing afresh could send it straight on to somewhere else.
                arrived.and_then(|view| self.planner.best_on_screen(self.walker.record(), view))
            }
        };
        if let Some(action) = action {
            let performed = self.walker.act(action)?;
            self.planner.note_try(self.walker.graph(), action, performed);
        }
        Ok(true)
    }

    fn try_a_pair(&mut self) -> Result<bool, Ended<T::Error>> {
        Ok(self.tries_pairs && pairs::try_next(&mut self.walker)?)
    }
}
