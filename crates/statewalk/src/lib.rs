//! The `statewalk` command: flags, the config, progress, files and exit codes.
//!
//! - `commands` has the subcommands that every target shares. None of them names a target.
//! - `targets` has the [`Driver`] trait through which they reach one, the [`Registry`], and the
//!   built-in drivers. Start reading at `targets/driver.rs`.
//! - `output` has all that is printed or written of a run.
//!
//! It is a library only so that a test can register a target of its own: see `examples/toy`.

mod atomic;
mod baseline_file;
mod commands;
mod config;
mod exit;
mod interrupt;
mod output;
mod targets;

pub use baseline_file::{BaselineFile, Scrubbing};
pub use commands::run;
pub use config::Config;
pub use exit::{Error, Exit};
pub use targets::Registry;
pub use targets::driver::{Diagnosis, Driver, Runner, Subcommand};
pub use targets::profile::{MaskFlags, Operation, Options, Profile};
pub use targets::project::{Detected, Extent};
pub use targets::screens::{Exported, ScreenApp, screens};
