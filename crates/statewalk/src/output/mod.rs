//! All that is printed or written of a run.
//!
//! Start at `recorder`, which takes a run's events to the `run_folder` and to `progress`, and at the
//! end prints the `results`.

pub mod ci_files;
pub mod commands;
pub mod export_folder;
pub mod progress;
pub mod recorder;
pub mod results;
pub mod run_folder;
pub mod terminal;
