//! The section on untried controls, by route, and the data that its script lists and searches.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use indexmap::IndexSet;
use serde::Serialize;
use statewalk_core::{Record, StateId};

use super::shell::{Section, embeddable};
use super::words::{amount, count, of_screens};
use crate::presentation::ScreenTerms;
use crate::routes::{Importance, Route, Routes};

#[derive(Template)]
#[template(path = "untried.html")]
struct Untried<'a> {
    record: &'a Record,
    routes: &'a Routes<'a>,
    folds: Vec<Fold<'a>>,
    json: String,
    /// Counted once for each state, as the verdict counts them.
    in_states: usize,
    terms: &'a ScreenTerms,
}

struct Fold<'a> {
    /// In [`Routes::visited`].
    index: usize,
    route: &'a Route<'a>,
    name: &'a str,
    writes: usize,
}

/// A large app has tens of thousands of rows, so the script makes only those that are asked for.
/// It is typed in assets/types.d.ts.
#[derive(Serialize)]
struct UntriedData<'a> {
    labels: Vec<&'a str>,
    names: &'a [String],
    /// For each fold, its headings, each with the controls under it.
    routes: Vec<Vec<Group>>,
}

#[derive(Serialize)]
struct Group {
    heading: String,
    reason: String,
    /// An index into [`UntriedData::labels`], and the first state that offered it.
    controls: Vec<(usize, StateId)>,
}

pub(super) fn section(
    record: &Record,
    routes: &Routes,
    names: &[String],
    terms: &ScreenTerms,
) -> Section {
    let with_untried = routes.visited.iter().enumerate().filter(|(_, it)| !it.untried.is_empty());
    let mut folds = Vec::from_iter(with_untried.map(|(index, route)| Fold {
        index,
        route,
        name: route.states.first().map_or("", |state| &names[state.index()]),
        writes: route.count_untried(Importance::MayWrite),
    }));
    folds.sort_by_cached_key(|it| {
        Reverse((it.writes, it.route.count_untried(Importance::NeverTried)))
    });

    let mut labels = IndexSet::new();
    let groups = folds.iter().map(|fold| groups(fold.route, &mut labels, terms)).collect();
    let json = embeddable(&UntriedData { labels: Vec::from_iter(labels), names, routes: groups });
    let is_open = |left: &statewalk_core::Untried| record.graph[left.action].withheld.is_none();
    let in_states = record.untried().filter(is_open).count();
    let body = Untried { record, routes, folds, json, in_states, terms };
    Section::new("untried", "Untried", Some(routes.never_tried), &body)
}

fn groups<'a>(
    route: &Route<'a>,
    labels: &mut IndexSet<&'a str>,
    terms: &ScreenTerms,
) -> Vec<Group> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for control in &route.untried {
        let entry = (labels.insert_full(control.label).0, control.state);
        groups.entry((control.importance, control.reason)).or_default().push(entry);
    }
    let groups = groups.into_iter().map(|((importance, reason), controls)| {
        let heading = match importance {
            Importance::MayWrite => "May save or delete data".into(),
            Importance::NeverTried => "Never tried".into(),
            Importance::TriedElsewhere => format!("Tried only on other {}", terms.routes),
        };
        Group { heading, reason: of_screens(reason), controls }
    });
    groups.collect()
}

impl Untried<'_> {
    fn some_were_avoided(&self) -> bool {
        self.routes.visited.iter().any(|route| route.avoided > 0)
    }
}
