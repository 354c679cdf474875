//! Controls as people know them: by label, whatever route they are on.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use statewalk_core::{Action, Category, Record};

/// The reasons for withholding an action that say nothing against the action itself.
const LIMITS: [&str; 2] = ["its route kept making states", "its list kept growing"];

/// All the performed actions that share a label.
pub(crate) struct NamedControl<'a> {
    pub label: &'a str,
    /// The strongest on any route.
    pub category: Category,
    pub routes: Vec<&'a str>,
    /// The routes on which it never did anything.
    pub dead_on: Vec<&'a str>,
}

impl NamedControl<'_> {
    /// A link to the home page does nothing on the home page, so one route is not enough.
    pub fn is_dead(&self) -> bool {
        self.dead_on.len() == self.routes.len()
    }
}

/// Sorted by label.
pub(crate) fn by_label(record: &Record) -> Vec<NamedControl<'_>> {
    let mut named = BTreeMap::new();
    for control in record.controls() {
        let action = &record.graph[control.action];
        let entry = named.entry(&action.label).or_insert_with(|| NamedControl {
            label: &action.label,
            category: control.category,
            routes: Vec::new(),
            dead_on: Vec::new(),
        });
        entry.category = entry.category.max(control.category);
        entry.routes.push(&action.route);
        if control.dead {
            entry.dead_on.push(&action.route);
        }
    }
    named.into_values().collect()
}

/// A control that was left alone on purpose.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Avoided<'a> {
    pub action: &'a str,
    pub route: &'a str,
    pub reason: &'a str,
}

pub(crate) fn why_avoided(action: &Action) -> Option<&str> {
    action.withheld.as_deref().filter(|reason| !LIMITS.contains(reason))
}

/// Sorted by label and route.
pub(crate) fn avoided(record: &Record) -> BTreeSet<Avoided<'_>> {
    let avoided = record.graph.actions.iter().filter_map(|action| {
        Some(Avoided { action: &action.label, route: &action.route, reason: why_avoided(action)? })
    });
    avoided.collect()
}
