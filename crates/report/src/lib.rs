//! Turns a run into HTML, JSON and DOT.

mod controls;
mod dot;
mod summary;

use std::collections::BTreeMap;

use statewalk_core::{PictureOf, Record};

pub use dot::dot;
pub use summary::summary_json;

/// The JPEGs of states and findings. Any may be missing.
pub type Pictures = BTreeMap<PictureOf, Vec<u8>>;

/// The text of report.html: one file that needs no network.
pub fn html(_record: &Record, _pictures: &Pictures) -> String {
    "<!doctype html><title>statewalk</title>".into()
}
