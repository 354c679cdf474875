//! The baseline of an app with a screen: a few long walks that cover every transition.

mod atlas;
mod check;
mod compare;
mod cutting;
mod listing;
mod questions;
mod record;
mod restore;
mod steady;
mod steps;

use std::fmt::Display;

use check::check_by;
pub use check::{Afterwards, check};
pub use cutting::{Piece, pieces, steady_tours};
pub use listing::MAX_ROW;
use record::propose_by;
pub use record::{Recorded, propose};
pub(super) use restore::restore;

use super::{Baseline, Description, Difference, Masks};
use crate::findings::OPEN;
use crate::screen::Level;
use crate::{Budget, Record, RunError, RunInfo, Sink, StopReason, Target, Workers};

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
    ) -> Result<Recorded, RunError<T::Error>> {
        propose_by(&self, run, accepted, &self.budget, sink)
    }

    /// As [`check`](check), with the tours shared out.
    pub fn check(
        self,
        run: (RunInfo, Level),
        accepted: (&Baseline, &Masks),
        afterwards: Afterwards,
        sink: &mut dyn Sink,
    ) -> Result<StopReason, RunError<T::Error>> {
        check_by(&self, run, accepted, afterwards, &self.budget, sink)
    }
}
