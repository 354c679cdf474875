//! StyleX's models, which predict from an element's looks which events it listens for.

mod columns;
mod design;
mod error;
mod evaluation;
mod event;
mod features;
mod forest;
mod model;
mod rows;
mod tables;
mod training;
mod values;

pub use columns::Traits;
pub use design::{Design, Sample};
pub use error::Error;
pub use evaluation::Evaluation;
pub use event::Event;
pub use features::{Shape, Style, properties};
pub use model::Model;
