//! Changes and findings as plain text, for the reports that CI shows.

use statewalk_core::baseline::Change;
use statewalk_core::{Finding, Step};

use crate::words::count;

/// On one line, with an escape for each character that would be invisible or is not allowed in XML.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let is_layout = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || is_layout || matches!(letter, '\u{fffe}' | '\u{ffff}') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

pub(crate) fn title_of(change: &Change) -> String {
    let what = if change.is_rejected { "Rejected outcome" } else { "Change" };
    match change.steps.last() {
        Some(last) => format!("{what} after {}", last.label),
        None => format!("{what} at the start"),
    }
}

pub(crate) fn numbered(steps: &[Step]) -> Vec<String> {
    (1..).zip(steps).map(|(number, step)| format!("{number}. {}", visible(&step.label))).collect()
}

pub(crate) fn diff(change: &Change) -> Vec<String> {
    let expected = change.expected.iter().map(|line| format!("- {}", visible(line)));
    expected.chain(change.actual.iter().map(|line| format!("+ {}", visible(line)))).collect()
}

pub(crate) fn extent(change: &Change) -> String {
    let rate = change.rate().map(|rate| format!(", {rate}")).unwrap_or_default();
    let seen = format!("Seen in {}{rate}.", count(change.sightings as usize, "outcome"));
    match change.behind.len() {
        0 => seen,
        states => format!("{seen} It hides {}.", count(states, "state")),
    }
}

pub(crate) fn first_line(finding: &Finding) -> &str {
    finding.fault.message.lines().next().unwrap_or_default()
}
