//! Tests that run the real binary, as a user would.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod android;
mod compare;
mod docs;
#[cfg(target_os = "linux")]
mod doctor;
mod help;
mod init;
mod java;
mod model;
mod report;
mod support;
#[cfg(target_os = "linux")]
mod survival;
mod tools;
mod web;
