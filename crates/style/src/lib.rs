//! The models that predict which events an element takes.
//!
//! Start at [`Model`], which is what a run uses. It holds StyleX's trees, which see an element's
//! style, and a [`MarkupModel`], which sees its markup and is more accurate. `training` makes both
//! from [`Design`]s, and `evaluation` scores them.

mod columns;
mod design;
mod error;
mod evaluation;
mod features;
mod markup;
mod model;
mod reference;
mod regression;
#[cfg(test)]
mod tests;
mod training;
mod words;

pub use columns::EncodedStyle;
pub use design::{Design, Event, Markup, Sample};
pub use error::Error;
pub use evaluation::{Evaluation, Thresholds};
pub use features::{Shape, Style, properties};
pub use markup::{JudgedMarkup, MarkupModel, PerEvent};
pub use model::Model;
#[doc(hidden)]
pub use {reference::CsvWriter, training::training_side};
