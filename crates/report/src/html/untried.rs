//! The section on what was left untried, by reason and then by control.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use askama::Template;
use statewalk_core::{Record, StateId};

use super::shell::Section;
use super::words::{capitalized, count, keep_first, number};
use crate::controls::why_avoided;
use crate::presentation::ScreenTerms;

const MAX_REASONS: usize = 30;
const MAX_ROWS: usize = 200;

#[derive(Template)]
#[template(path = "untried.html")]
struct Untried<'a> {
    record: &'a Record,
    some_were_avoided: bool,
    reasons: Vec<Reason<'a>>,
    more: Option<String>,
    routes_word: &'static str,
}

struct Reason<'a> {
    text: String,
    actions: usize,
    size: String,
    controls: String,
    rows: Vec<Row<'a>>,
    more: Option<String>,
}

struct Row<'a> {
    label: &'a str,
    tried_elsewhere: bool,
    first_state: StateId,
    other_states: usize,
}

/// For each label, the states in which it was left untried, in order and perhaps repeated.
type StatesByLabel<'a> = BTreeMap<&'a str, Vec<StateId>>;

pub(super) fn section(record: &Record, terms: &ScreenTerms) -> Section {
    let graph = &record.graph;
    let mut by_reason = BTreeMap::<&str, StatesByLabel>::new();
    for untried in record.untried().filter(|untried| why_avoided(&graph[untried.action]).is_none())
    {
        let labels = by_reason.entry(untried.reason).or_default();
        labels.entry(&graph[untried.action].label).or_default().push(untried.state);
    }
    let tried = record.controls().iter().map(|control| &*graph[control.action].label).collect();
    let mut reasons: Vec<_> =
        by_reason.into_iter().map(|(text, labels)| reason(text, labels, &tried)).collect();
    reasons.sort_by_key(|reason| Reverse(reason.actions));

    let total = reasons.iter().map(|reason| reason.actions).sum();
    let more = keep_first(&mut reasons, MAX_REASONS, "reason");
    let some_were_avoided = graph.actions.iter().any(|action| why_avoided(action).is_some());
    let body = Untried { record, some_were_avoided, reasons, more, routes_word: terms.routes };
    Section::new("untried", "Untried", Some(total), &body)
}

fn reason<'a>(text: &str, labels: StatesByLabel<'a>, tried: &HashSet<&str>) -> Reason<'a> {
    let actions = labels.values().map(Vec::len).sum();
    let controls = count(labels.len(), "control");
    let mut rows: Vec<_> = (labels.into_iter())
        .filter_map(|(label, mut states)| {
            states.dedup();
            let (&first_state, others) = states.split_first()?;
            let tried_elsewhere = tried.contains(label);
            Some(Row { label, tried_elsewhere, first_state, other_states: others.len() })
        })
        .collect();
    rows.sort_by_key(|row| (row.tried_elsewhere, Reverse(row.other_states)));
    let more = keep_first(&mut rows, MAX_ROWS, "control");
    Reason { text: capitalized(text), actions, size: number(actions as u64), controls, rows, more }
}
