//! Turns a run into HTML, JSON, JUnit XML, Markdown, LCOV and DOT.

mod android;
mod classes;
mod controls;
mod dot;
mod html;
mod junit;
mod lcov;
mod levels;
mod markdown;
mod plain;
mod summary;
mod verdict;
mod words;

use std::collections::BTreeMap;

use statewalk_core::PictureOf;

pub use dot::dot;
pub use html::html;
pub use junit::junit;
pub use lcov::lcov;
pub use markdown::markdown;
pub use summary::summary_json;
pub use verdict::{evidence, why_no_coverage};

/// The JPEGs of states, findings and changes. Any may be missing.
pub type Pictures = BTreeMap<PictureOf, Vec<u8>>;
