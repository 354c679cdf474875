//! StyleX's models, which predict from an element's style which events it listens for.
//!
//! Start at [`Model`], which is what a run uses. `training` makes one from [`Design`]s, and
//! `evaluation` scores it.

mod columns;
mod design;
mod error;
mod evaluation;
mod features;
mod model;
mod reference;
#[cfg(test)]
mod tests;
mod training;

pub use columns::EncodedStyle;
pub use design::{Design, Event, Sample};
pub use error::Error;
pub use evaluation::Evaluation;
pub use features::{Shape, Style, properties};
pub use model::Model;
#[doc(hidden)]
pub use reference::CsvWriter;
