//! Controls as people know them: by label, whatever route they are on.

use std::collections::BTreeMap;

use statewalk_core::{Category, Record};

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
