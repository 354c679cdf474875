//! The engine: it decides what to try, tells states apart, and shrinks failures.
//!
//! It knows no browser, device, file or terminal. A [`Target`] or a [`sequences::Subject`] does the
//! acting, and all that is learned leaves as one ordered stream of [`Event`]s, which fold into a
//! [`Record`].

pub mod baseline;
mod budget;
mod category;
mod coverage;
mod drawing;
mod edges;
mod event;
mod explore;
mod finding;
mod fingerprint;
mod graph;
mod id;
mod journal;
mod moves;
mod ranges;
mod record;
mod route;
pub mod screen;
pub mod sequences;
mod shrink;
mod split;
mod target;
mod trails;
mod verdict;

pub use budget::{Budget, StopReason};
pub use category::Category;
pub use coverage::{Coverage, CoveragePoint, FileCoverage, FunctionCoverage, PartCoverage};
pub use edges::{Arrival, Edge, Edges};
pub use event::{Effect, Entry, Event, PictureOf, RunInfo};
pub use explore::{Replayed, Workers, explore, replay, resume};
pub use finding::{Doubt, Fault, Finding, Reproduction, SeenFault, Severity, Step};
pub use fingerprint::Fingerprint;
pub use graph::{Action, Graph, State, View};
pub use id::{ActionId, StateId, ViewId};
pub use journal::{Discard, RunError, Sink};
pub use ranges::Ranges;
pub use record::{Control, Record, Untried};
pub use split::SplitTest;
pub use target::{ActionKind, Candidate, Observation, Order, Outcome, PictureSize, Target};
pub use verdict::{Judgement, Verdict, count};
