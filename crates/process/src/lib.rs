//! Starts programs so that neither they nor their files outlive statewalk, however it ends.

mod process;
mod workplace;

pub use process::{Pipes, Process};
pub use workplace::Workplace;
