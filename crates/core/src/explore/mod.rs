//! The exploration of an app with a screen: choose, go there, try, and triage what breaks.

mod identify;
mod novelty;
mod pairs;
mod plan;
mod replay;
mod split;
mod triage;
mod walker;

pub use replay::{Replayed, replay};

use crate::journal::{Ended, Journal, conclude};
use crate::screen::Level;
use crate::{Budget, Event, RunError, RunInfo, Sink, StopReason, Target};
use pairs::Pairs;
use plan::{Choice, Planner};
use triage::Triage;
use walker::Walker;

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
    let planner = Planner::new(info.seed);
    let mut journal = Journal::new(sink, budget);
    journal.emit(Event::Started(info)).map_err(RunError::Sink)?;
    let mut explorer = Explorer {
        walker: Walker::new(target, journal, level),
        planner,
        // A literal level is the paper's method, with nothing added.
        pairs: (level == Level::Auto).then(Pairs::default),
        triage: Triage::default(),
    };
    let result = explorer.run();
    conclude(result, |reason| explorer.walker.finish(reason))
}

struct Explorer<'a, T> {
    walker: Walker<'a, T>,
    planner: Planner,
    pairs: Option<Pairs>,
    triage: Triage,
}

impl<T: Target> Explorer<'_, T> {
    fn run(&mut self) -> Result<StopReason, Ended<T::Error>> {
        self.walker.allow_haste(true);
        self.walker.reset()?;
        self.walker.measure()?;
        self.try_everything()?;
        loop {
            self.walker.linger()?;
            self.triage.finish(&mut self.walker)?;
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
            self.planner.note_try(action, performed);
        }
        Ok(true)
    }

    fn try_a_pair(&mut self) -> Result<bool, Ended<T::Error>> {
        self.pairs.as_mut().map_or(Ok(false), |pairs| pairs.try_next(&mut self.walker))
    }
}
