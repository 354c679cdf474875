//! The engine: it decides what to try, tells states apart, and shrinks failures.
//!
//! It knows no browser, device, file or terminal. A [`Target`] or a [`sequences::Subject`] does the
//! acting, and all that is learned leaves as one ordered stream of [`Event`]s, which fold into a
//! [`Record`].
//!
//! Start with `target`, then `run`, and then one of the two planners: `explore` for apps with a
//! screen, and [`sequences`] for classes. [`baseline`] builds on both. `screen`, `findings` and
//! `graph` are the data below them all, `replay` takes steps again, and `verdict` judges a record.

pub mod baseline;
mod explore;
mod findings;
mod fingerprint;
mod graph;
mod id;
mod replay;
mod run;
pub mod screen;
pub mod sequences;
mod target;
mod verdict;

pub use explore::{Workers, explore, resume};
pub use findings::{
    Doubt, Fault, FaultContext, Finding, Frame, LogLine, Marks, Reproduction, SeenFault, Severity,
    SourceLines, Step, StepLog, Walkthrough,
};
pub use fingerprint::Fingerprint;
pub use graph::{
    Action, ActionKind, Address, Arrival, Category, Edge, Edges, Effect, Graph, SplitTest, State,
    View,
};
pub use id::{ActionId, StateId, ViewId};
pub use replay::{Input, Next, Player, Replayed, Taken, replay};
pub use run::{
    Budget, Control, Coverage, CoveragePoint, Discard, Entry, Event, FileCoverage,
    FunctionCoverage, PartCoverage, PictureOf, Ranges, Record, RunError, RunInfo, Sink, StopReason,
    Untried,
};
pub use target::{
    Candidate, CodeChanges, Feedback, Observation, Order, Outcome, PictureSize, Probe, Target,
};
pub use verdict::{Judgement, Verdict};

/// `1 state` or `2 states`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
