//! What a run learns, and what it may spend. Nothing here knows a planner.
//!
//! Start with [`Event`]. The planners emit events through the `journal`, which folds each into the
//! [`Record`] and hands it to a [`Sink`]. A stored run folds into the very same record, so reports
//! and resumed runs need nothing else. `check` and `walk` have the summaries that events carry.

mod backlog;
mod budget;
pub(crate) mod check;
mod coverage;
mod event;
mod journal;
mod ranges;
mod record;
mod rewards;
pub(crate) mod walk;

pub(crate) use backlog::{MAX_SITES, Pair};
pub(crate) use budget::Spending;
pub use budget::{Budget, StopReason};
pub use coverage::{Coverage, CoveragePoint, FileCoverage, FunctionCoverage, PartCoverage};
pub use event::{Entry, Event, PictureOf, RunInfo};
pub use journal::{Discard, RunError, Sink};
pub(crate) use journal::{Ended, Journal, conclude};
pub use ranges::Ranges;
pub(crate) use record::OUT_OF_REACH;
pub use record::{Control, Record, Untried};
pub(crate) use rewards::has_paid;
