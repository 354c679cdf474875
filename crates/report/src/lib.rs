//! Turns a run into HTML, JSON, LCOV and DOT.

mod classes;
mod controls;
mod dot;
mod html;
mod lcov;
mod summary;

use std::collections::BTreeMap;

use statewalk_core::PictureOf;

pub use dot::dot;
pub use html::html;
pub use lcov::lcov;
pub use summary::summary_json;

/// The JPEGs of states and findings. Any may be missing.
pub type Pictures = BTreeMap<PictureOf, Vec<u8>>;
