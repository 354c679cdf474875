//! The baseline of an app with a screen: a few long walks, called tours, that cover every
//! transition.
//!
//! `record` makes tours from a run, and repeats them so that `variation` learns what varies by
//! itself. `review` turns them into questions. `check` follows them in today's app, and finds the
//! cause of each difference. Start with `record` or `check`. Both take steps through `steps`, hold
//! a screen as a `listing`, and judge it with `compare`. `journeys` makes the steps of exported tests
//! from the tours.

mod check;
mod compare;
mod graph;
mod journeys;
mod listing;
mod record;
mod review;
mod steps;
mod variation;

use std::fmt::Display;

pub use check::{AfterCheck, check};
pub use journeys::{Journey, JourneyStep, Purpose, every_transition, few_journeys, steady_tours};
pub use listing::MAX_ROW;
pub use record::{Recorded, propose};
pub(super) use review::restore;
pub(super) use {
    check::{MAX_CHANGES, SECOND_LOOK_DELAY, is_overmasked, is_thin},
    compare::derails,
    listing::Listing,
    steps::{GONE, Wanted, candidate_in},
};

use super::{Baseline, Description, Difference, Masks};
use crate::explore::RunResult;
use crate::findings::OPEN;
use crate::screen::Level;
use crate::{Budget, Record, RunInfo, Sink, Target, Workers};

/// The key of the step that loads the same page again.
pub const RELOAD: &str = "reload the page";

/// Stands for a step that could not be taken.
fn missing_action(label: &str) -> Difference {
    Difference { missing: vec![format!("action {label}")], extra: Vec::new() }
}

impl<T, F> Workers<F>
where
    T: Target<Error: Display + Send>,
    F: Fn(usize, &Budget) -> Result<T, T::Error> + Sync,
{
    /// As [`propose`](propose), with the tours shared out.
    pub fn propose(
        self,
        run: (Record, Level),
        accepted: (&Baseline, &Masks),
        sink: &mut dyn Sink,
    ) -> RunResult<T, Recorded> {
        propose(&self, run, accepted, &self.budget, sink)
    }

    /// As [`check`](check), with the tours shared out.
    pub fn check(
        self,
        run: (RunInfo, Level),
        accepted: (&Baseline, &Masks),
        after_check: AfterCheck,
        sink: &mut dyn Sink,
    ) -> RunResult<T> {
        check(&self, run, accepted, after_check, &self.budget, sink)
    }
}
