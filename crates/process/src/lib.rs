//! Starts programs so that neither they nor their files outlive statewalk, however it ends.

mod process;
mod work_dir;

pub use process::{Pipes, Process};
pub use work_dir::WorkDir;
