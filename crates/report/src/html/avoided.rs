//! The section on controls that were left alone on purpose.

use std::collections::BTreeMap;

use askama::Template;
use statewalk_core::Record;

use super::controls::some_of;
use super::shell::Section;
use super::words::{capitalized, keep_first, number};
use crate::android::route_words;
use crate::controls;

const MAX_ROWS: usize = 200;
const MAX_ROWS_UNFOLDED: usize = 10;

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

/// `None` if nothing was avoided.
pub(super) fn section(record: &Record) -> askama::Result<Option<Section>> {
    let mut by_reason = BTreeMap::<&str, RoutesByLabel>::new();
    for avoided in controls::avoided(record) {
        let labels = by_reason.entry(avoided.reason).or_default();
        labels.entry(avoided.action).or_default().push(avoided.route);
    }
    let total = by_reason.values().map(BTreeMap::len).sum();
    let reasons = by_reason.into_iter().map(|(text, labels)| reason(text, &labels)).collect();
    let [route_word, _] = route_words(record);
    let section =
        || Section::new("avoided", "Avoided", Some(total), &Avoided { reasons, route_word });
    (total > 0).then(section).transpose()
}

fn reason<'a>(text: &str, labels: &RoutesByLabel<'a>) -> Reason<'a> {
    let mut rows = labels.iter().map(|(label, routes)| (*label, some_of(routes))).collect();
    let more = keep_first(&mut rows, MAX_ROWS, "control");
    let (size, is_open) = (number(labels.len() as u64), labels.len() <= MAX_ROWS_UNFOLDED);
    Reason { text: capitalized(text), size, is_open, rows, more }
}
