//! The part of summary.json that only a Java run has.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;
use statewalk_core::sequences::{Skipped, Walk};
use statewalk_core::{Category, Record, StopReason};

use super::by_name;
use crate::{classes, levels};

#[derive(Serialize)]
pub(super) struct WalksSummary<'a> {
    sequences_by_depth: Vec<u64>,
    classes: Vec<ClassSummary<'a>>,
    /// Of those that are listed, and those that were passed over.
    classes_walked: usize,
    passed_over: &'a [Skipped],
}

#[derive(Serialize)]
struct ClassSummary<'a> {
    name: &'a str,
    stop_reason: StopReason,
    states: u64,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    states_by_level: BTreeMap<&'static str, u64>,
    sequences_by_depth: Vec<u64>,
    categories: BTreeMap<&'a str, Category>,
    skipped: Vec<Skipped>,
    search: Option<SearchSummary>,
    /// Why it was not really tested.
    obstacle: Option<&'a str>,
}

#[derive(Serialize)]
struct SearchSummary {
    stop_reason: StopReason,
    sequences: u64,
    branches: u64,
    branches_taken: u64,
}

impl<'a> WalksSummary<'a> {
    pub fn of(record: &'a Record) -> Self {
        let depths = record.walks.iter().map(|walk| walk.depths.len()).max().unwrap_or(0);
        let run_at =
            |depth| classes::total(record.walks.iter().filter_map(|w| w.depths.get(depth))).run;
        Self {
            sequences_by_depth: (0..depths).map(|depth: usize| run_at(depth)).collect(),
            classes: record.walks.iter().map(summarize).collect(),
            classes_walked: record.share_walked().0,
            passed_over: &record.passed_over,
        }
    }
}

/// In a package, signatures repeat, so each follows the name of its class.
pub(super) fn categories(record: &Record) -> impl Iterator<Item = (Cow<'_, str>, Category)> {
    let is_package = classes::is_package(record);
    record.walks.iter().flat_map(move |walk| {
        categories_of(walk).map(move |(signature, category)| match is_package {
            true => (format!("{}.{signature}", classes::short_name(walk)).into(), category),
            false => (signature.into(), category),
        })
    })
}

fn categories_of(walk: &Walk) -> impl Iterator<Item = (&str, Category)> {
    let operations = walk.operations.iter();
    operations.filter_map(|operation| Some((&*operation.signature, operation.category?)))
}

fn summarize(walk: &Walk) -> ClassSummary<'_> {
    ClassSummary {
        name: &walk.name,
        stop_reason: walk.stop_reason,
        states: walk.states,
        states_by_level: by_name(&levels::of_class(walk)),
        sequences_by_depth: walk.depths.iter().map(|depth| depth.run).collect(),
        categories: categories_of(walk).collect(),
        skipped: walk.all_skipped(),
        search: walk.search.as_ref().map(|search| SearchSummary {
            stop_reason: search.stop_reason,
            sequences: search.sequences,
            branches: search.branches,
            branches_taken: search.covered,
        }),
        obstacle: walk.obstacle(),
    }
}
