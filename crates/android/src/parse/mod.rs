//! Parses what a device prints: dumps, focus, logs and screenshots, and an APK's package name.
//! Nothing here needs a device.

mod apk;
mod difference;
mod dump;
mod focus;
mod logcat;
mod picture;
mod screen;
#[cfg(test)]
mod tests;
mod xml;

pub(crate) use apk::package_in;
pub use difference::{Difference, Sequences};
pub(crate) use dump::{Bounds, Node};
pub use dump::{Dump, DumpError};
pub(crate) use focus::{Component, Focus, Window};
pub(crate) use logcat::{CAUGHT_EXCEPTION, LOGGED_ERROR, Processes, faults_in, is_fatal, scrubbed};
pub(crate) use picture::{dimensions_of, jpeg_of};
