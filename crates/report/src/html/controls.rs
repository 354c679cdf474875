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

/// The meanings name JWalk's terms, since summary.json and the docs use those.
const CATEGORIES: [(Category, &str, &str, &str); 3] = [
    (
        Category::Constructor,
        "constructor",
        "Opened a new screen",
        "Called constructors in summary.json.",
    ),
    (
        Category::Transformer,
        "transformer",
        "Changed something, but led to no new screen",
        "Called transformers in summary.json.",
    ),
    (
        Category::Observer,
        "observer",
        "Left the screen as it was",
        "Called observers in summary.json.",
    ),
];

#[derive(Template)]
#[template(path = "controls.html")]
struct Controls<'a> {
    /// The CSS class, the meaning and the fold of each group that has a control.
    groups: Vec<(&'static str, &'static str, Fold<'a>)>,
    route_word: &'static str,
}

#[derive(Template)]
#[template(path = "avoided.html")]
struct Avoided<'a> {
    /// Whether each reason's fold starts open, and the fold.
    reasons: Vec<(bool, Fold<'a>)>,
    route_word: &'static str,
}

/// A table of controls under a title.
struct Fold<'a> {
    title: String,
    size: String,
    /// Each label with its routes.
    rows: Vec<(&'a str, String)>,
    more: Option<String>,
}

impl<'a> Fold<'a> {
    fn new(title: &str, mut rows: Vec<(&'a str, String)>, most: usize) -> Self {
        let size = number(rows.len() as u64);
        let more = keep_first(&mut rows, most, "control");
        Self { title: capitalized(title), size, rows, more }
    }
}

pub(super) fn by_category(record: &Record, terms: &ScreenTerms) -> Section {
    let all = controls::by_label(record);
    let fold = |title, belongs: &dyn Fn(&NamedControl) -> bool| {
        Fold::new(title, all.iter().filter(|it| belongs(it)).map(row).collect(), MAX_ROWS)
    };
    let meaning = "They had no effect at all, wherever they were tried, and so may be broken.";
    let mut groups = vec![("dead", meaning, fold("Never did anything", &|it| it.is_dead()))];
    groups.extend(CATEGORIES.map(|(category, class, title, meaning)| {
        (class, meaning, fold(title, &|it| it.category == category))
    }));
    groups.retain(|(.., fold)| !fold.rows.is_empty());
    let route_word = terms.route;
    Section::new("controls", "Tried", Some(all.len()), &Controls { groups, route_word })
}

fn row<'a>(control: &NamedControl<'a>) -> (&'a str, String) {
    let mut routes = some_of(&control.routes);
    if !control.is_dead() && !control.dead_on.is_empty() {
        routes += &format!(" (did nothing on {})", some_of(&control.dead_on));
    }
    (control.label, routes)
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

type RoutesByLabel<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// The controls that were left alone on purpose, by reason. `None` if there are none.
pub(super) fn avoided(record: &Record, terms: &ScreenTerms) -> Option<Section> {
    let mut by_reason = BTreeMap::<&str, RoutesByLabel>::new();
    for avoided in controls::avoided(record) {
        let labels = by_reason.entry(avoided.reason).or_default();
        labels.entry(avoided.action).or_default().push(avoided.route);
    }
    let total = by_reason.values().map(BTreeMap::len).sum();
    let reasons = by_reason.into_iter().map(|(reason, labels)| {
        let rows = Vec::from_iter(labels.iter().map(|(label, routes)| (*label, some_of(routes))));
        (rows.len() <= MAX_AVOIDED_UNFOLDED, Fold::new(reason, rows, MAX_AVOIDED))
    });
    let body = Avoided { reasons: reasons.collect(), route_word: terms.route };
    (total > 0).then(|| Section::new("avoided", "Avoided", Some(total), &body))
}
