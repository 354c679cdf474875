//! StyleX's models, which predict from an element's style which events it listens for.
//!
//! Start at [`Model`], which is what a run uses. `training` makes one from [`Design`]s, and
//! `evaluation` scores it.

mod columns;
mod design;
mod error;
mod evaluation;
mod event;
mod features;
mod forest;
mod model;
mod reference;
mod rows;
mod tables;
#[cfg(test)]
mod tests;
mod training;
mod values;

pub use columns::Traits;
pub use design::{Design, Sample};
pub use error::Error;
pub use evaluation::Evaluation;
pub use event::Event;
pub use features::{Shape, Style, properties};
pub use model::Model;
#[doc(hidden)]
pub use reference::Tabulator;
