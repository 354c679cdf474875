//! The verdict, findings and changes as plain text, so that every format words them alike.

use statewalk_core::baseline::Change;
use statewalk_core::{Finding, Judgement, Record, Reproduction, Step, Verdict};

use crate::presentation::Presentation;
use crate::words::count;

pub(crate) fn headline(judgement: &Judgement) -> String {
    let tallies = [(judgement.changes.len(), "change"), (judgement.failures.len(), "finding")];
    let tallies = tallies.iter().filter(|(amount, _)| *amount > 0);
    let tallies = Vec::from_iter(tallies.map(|(amount, noun)| count(*amount, noun)));
    match judgement.verdict {
        Verdict::Failed => format!("{}: {}", judgement.verdict, tallies.join(" and ")),
        verdict => verdict.to_string(),
    }
}

pub(crate) fn ending(record: &Record) -> String {
    match record.stop_reason {
        Some(reason) => format!("The run stopped because {}.", reason.explanation()),
        None => "The run was cut off before it could finish.".into(),
    }
}

/// How often a finding was seen and came back, and why it does not count if it does not.
pub fn evidence(finding: &Finding, presentation: Presentation) -> String {
    let seen = match finding.sightings {
        // A walk's millions of sequences are not counted one by one.
        _ if presentation.is_classes() => "Found".into(),
        1 => "Seen once".into(),
        times => format!("Seen {}", count(times as usize, "time")),
    };
    let replays = count(finding.replays as usize, "replay");
    let replayed = match finding.reproduction {
        Reproduction::NotReplayed => "and not replayed".into(),
        Reproduction::Unrepeatable => "and its step could not be taken again".into(),
        Reproduction::NotReproduced => format!("and did not come back in {replays}"),
        _ => format!("and came back in {} of {replays}", finding.came_back),
    };
    let doubt = finding.doubt.map(|doubt| match finding.is_excused() {
        true => format!(" It does not count, since {}.", doubt.explanation()),
        false => format!(" It may not be the app's fault, since {}.", doubt.explanation()),
    });
    format!("{seen}, {replayed}.{}", doubt.unwrap_or_default())
}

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

/// The lines that were expected, and those that are there.
pub(crate) fn diff(change: &Change) -> [Vec<String>; 2] {
    [('-', &change.expected), ('+', &change.actual)]
        .map(|(sign, lines)| lines.iter().map(|line| format!("{sign} {}", visible(line))).collect())
}

pub(crate) fn extent(change: &Change) -> String {
    let rate = change.rate().map(|rate| format!(", {rate}")).unwrap_or_default();
    let seen =
        format!("It shows in {} of the steps that were compared{rate}.", change.sightings.max(1));
    match change.behind.len() {
        0 => seen,
        states => format!("{seen} It hides {}.", count(states, "screen")),
    }
}

pub(crate) fn first_line(finding: &Finding) -> &str {
    finding.fault.message.lines().next().unwrap_or_default()
}
