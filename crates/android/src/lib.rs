//! An Android app as a [`Target`](statewalk_core::Target), driven over adb.
//!
//! Start with `app`, which takes one step: it performs one of the `actions` on the `device`, and has
//! `parse` read what the device then prints. `export` writes steps as Maestro flows.

mod actions;
mod app;
mod device;
mod error;
mod export;
mod parse;
mod settings;

pub use app::{AndroidApp, WARNING_KINDS};
pub use device::probe_adb;
pub use error::Error;
pub use export::{Export, export};
pub use parse::{Difference, Dump, DumpError, Sequences};
pub use settings::{Access, Settings};
