//! StyleX's models, which predict from an element's looks which events it listens for.

mod design;
mod event;
mod features;

pub use design::{Design, Sample};
pub use event::Event;
pub use features::{Shape, Style, properties};
