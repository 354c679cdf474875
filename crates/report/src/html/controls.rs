//! The sections on controls: what each did, and which were avoided.

use std::collections::BTreeMap;

use askama::Template;
use statewalk_core::{Category, Record};

use super::shell::Section;
use super::words::{capitalized, keep_first, number};
use crate::controls::{self, NamedControl};
use crate::presentation::ScreenTerms;

const MAX_ROWS: usize = 500;
const MAX_AVOIDED: usize = 200;
const MAX_AVOIDED_UNFOLDED: usize = 10;
const MAX_ROUTES_NAMED: usize = 3;

const CATEGORIES: [(Category, &str, &str, &str); 3] = [
    (Category::Constructor, "constructor", "Constructors", "Opened a new state."),
    (Category::Transformer, "transformer", "Transformers", "Led only to what was already known."),
    (Category::Observer, "observer", "Observers", "Left the state as it was."),
];

#[derive(Template)]
#[template(path = "controls.html")]
struct Controls<'a> {
    /// Only those that have a control.
    groups: Vec<Group<'a>>,
    route_word: &'static str,
}

struct Group<'a> {
    class: &'static str,
    title: &'static str,
    meaning: &'static str,
    size: String,
    rows: Vec<Row<'a>>,
    more: Option<String>,
}

struct Row<'a> {
    label: &'a str,
    routes: String,
    /// Where a control that works elsewhere did nothing.
    dead_on: Option<String>,
}

pub(super) fn by_category(record: &Record, terms: &ScreenTerms) -> askama::Result<Section> {
    let all = controls::by_label(record);
    let dead = all.iter().filter(|control| control.is_dead());
    let meaning = "Observers that had no effect at all, wherever they were tried.";
    let mut groups = vec![group("dead", "Never did anything", meaning, dead)];
    groups.extend(CATEGORIES.map(|(category, class, title, meaning)| {
        group(class, title, meaning, all.iter().filter(|control| control.category == category))
    }));
    groups.retain(|group| !group.rows.is_empty());
    let route_word = terms.route;
    Section::new("controls", "Controls", Some(all.len()), &Controls { groups, route_word })
}

fn group<'a>(
    class: &'static str,
    title: &'static str,
    meaning: &'static str,
    controls: impl Iterator<Item = &'a NamedControl<'a>>,
) -> Group<'a> {
    let mut rows: Vec<_> = controls.map(row).collect();
    let size = number(rows.len() as u64);
    let more = keep_first(&mut rows, MAX_ROWS, "control");
    Group { class, title, meaning, size, rows, more }
}

fn row<'a>(control: &NamedControl<'a>) -> Row<'a> {
    let partly_dead = !control.is_dead() && !control.dead_on.is_empty();
    Row {
        label: control.label,
        routes: some_of(&control.routes),
        dead_on: partly_dead.then(|| some_of(&control.dead_on)),
    }
}

fn some_of(routes: &[&str]) -> String {
    let mut routes = routes.to_vec();
    routes.sort_unstable();
    routes.dedup();
    let (named, rest) = routes.split_at(routes.len().min(MAX_ROUTES_NAMED));
    match rest.len() {
        0 => named.join(", "),
        more => format!("{} and {} more", named.join(", "), number(more as u64)),
    }
}

#[derive(Template)]
#[template(path = "avoided.html")]
struct Avoided<'a> {
    reasons: Vec<Reason<'a>>,
    route_word: &'static str,
}

struct Reason<'a> {
    text: String,
    size: String,
    is_open: bool,
    /// Each label with its routes.
    rows: Vec<(&'a str, String)>,
    more: Option<String>,
}

type RoutesByLabel<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// The controls that were left alone on purpose, by reason. `None` if there are none.
pub(super) fn avoided(record: &Record, terms: &ScreenTerms) -> askama::Result<Option<Section>> {
    let mut by_reason = BTreeMap::<&str, RoutesByLabel>::new();
    for avoided in controls::avoided(record) {
        let labels = by_reason.entry(avoided.reason).or_default();
        labels.entry(avoided.action).or_default().push(avoided.route);
    }
    let total = by_reason.values().map(BTreeMap::len).sum();
    let reasons = by_reason.into_iter().map(|(text, labels)| reason(text, &labels)).collect();
    let route_word = terms.route;
    let section =
        || Section::new("avoided", "Avoided", Some(total), &Avoided { reasons, route_word });
    (total > 0).then(section).transpose()
}

fn reason<'a>(text: &str, labels: &RoutesByLabel<'a>) -> Reason<'a> {
    let mut rows = labels.iter().map(|(label, routes)| (*label, some_of(routes))).collect();
    let more = keep_first(&mut rows, MAX_AVOIDED, "control");
    let (size, is_open) = (number(labels.len() as u64), labels.len() <= MAX_AVOIDED_UNFOLDED);
    Reason { text: capitalized(text), size, is_open, rows, more }
}
