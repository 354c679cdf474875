//! Turns a run's `Record` into HTML, JSON, JUnit XML, Markdown, LCOV and DOT.
//!
//! Each format is one function, in the module of its name. Start at [`html()`], which lists the
//! sections of the page. All that depends on the target comes in as a [`Presentation`].

mod advice;
mod against;
mod commands;
mod controls;
mod dot;
mod html;
mod junit;
mod lcov;
mod levels;
mod markdown;
mod names;
mod presentation;
mod routes;
mod summary;
mod text;
mod ticket;
mod words;

use std::collections::BTreeMap;

use statewalk_core::PictureOf;

pub use against::{comparison_extent, comparison_lists};
pub use commands::Commands;
pub use dot::dot;
pub use html::html;
pub use junit::junit;
pub use lcov::lcov;
pub use markdown::markdown;
pub use presentation::{Presentation, ScreenTerms};
pub use summary::summary_json;
pub use text::evidence;

/// The JPEGs of states, findings and changes. Any may be missing.
pub type Pictures = BTreeMap<PictureOf, Vec<u8>>;
