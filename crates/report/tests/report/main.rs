//! Tests of the outputs, on runs that are built from events.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod android;
#[cfg(unix)]
mod browser;
mod changes;
mod dot;
mod html;
#[cfg(unix)]
mod in_browser;
mod java;
mod levels;
mod missed;
mod run;
mod samples;
mod summary;
