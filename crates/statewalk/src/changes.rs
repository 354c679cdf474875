//! What is printed of a check against a baseline.

use std::env;
use std::path::Path;

use statewalk_core::Record;
use statewalk_core::baseline::{Change, Tally};

use crate::baseline_file::checked_by;
use crate::closing::print_steps;
use crate::terminal::{Colour, count, first_line, say, say_in};

const MAX_CHANGES_SHOWN: usize = 10;
const MAX_LINES_SHOWN: usize = 12;
const MAX_STATES_SHOWN: usize = 5;

pub fn print_each(record: &Record) {
    let changes = of(record);
    changes.iter().take(MAX_CHANGES_SHOWN).for_each(print);
    if changes.len() > MAX_CHANGES_SHOWN {
        let more = count(changes.len() - MAX_CHANGES_SHOWN, "more change");
        say(&format!("\nThe report has {more}."));
    }
}

fn print(change: &Change) {
    let what = match change.sightings {
        _ if change.is_rejected => "rejected in a review, and not yet fixed".into(),
        0 | 1 => "change: expected (-), actual (+)".into(),
        sightings => format!("change in {sightings} outcomes: expected (-), actual (+)"),
    };
    let rate = change.rate().map(|rate| format!(", {rate}"));
    say(&format!("\n[{}] {what}{}", change.id, rate.unwrap_or_default()));
    print_steps(&change.steps, MAX_LINES_SHOWN);
    print_difference(&change.expected, &change.actual, MAX_LINES_SHOWN);
    if !change.behind.is_empty() {
        say(&format!(
            "      {} behind it could not be reached:",
            count(change.behind.len(), "state")
        ));
        let shown = change.behind.iter().take(MAX_STATES_SHOWN);
        shown.for_each(|name| say(&format!("        {}", first_line(name))));
    }
    if change.behind.len() > MAX_STATES_SHOWN {
        say(&format!("        and {} more", change.behind.len() - MAX_STATES_SHOWN));
    }
}

/// Prints up to `most` lines of each side.
pub fn print_difference(missing: &[String], extra: &[String], most: usize) {
    for (sign, colour, lines) in [('-', Colour::Red, missing), ('+', Colour::Green, extra)] {
        for line in lines.iter().take(most) {
            say_in(colour, &format!("      {sign} {}", line.replace('\n', "\\n")));
        }
        if lines.len() > most {
            say(&format!("      {sign} … and {} more", lines.len() - most));
        }
    }
}

/// What the check came to, and what to do about its changes.
pub fn print_totals(record: &Record, run: &Path) {
    record.checked.iter().for_each(|checked| say(&counts(checked.tally)));
    if let Some(checked) = record.checked.as_ref().filter(|checked| !checked.is_cut_short) {
        let rest = (checked.unchecked > 0).then(|| count(checked.unchecked, "outcome"));
        let rest = rest
            .map(|outcomes| format!(", and {outcomes} could not be compared. The report says why"));
        let changes = count(checked.changes.len(), "change");
        say(&format!("{changes} against the baseline{}.", rest.unwrap_or_default()));
    }
    if let Some(file) = checked_by(record).filter(|_| of(record).iter().any(|one| !one.is_rejected))
    {
        let here = env::current_dir().unwrap_or_default();
        say(&format!(
            "If that is intended, run `statewalk accept {} --baseline {}`. `review` asks about each.",
            shell_word(run),
            shell_word(file.strip_prefix(here).unwrap_or(file))
        ));
    }
}

pub fn counts(Tally { confirmed, predicted, asked }: Tally) -> String {
    format!("Outcomes: {confirmed} confirmed, {predicted} predicted, {asked} asked.")
}

pub fn of(record: &Record) -> &[Change] {
    record.checked.as_ref().map_or(&[], |checked| &checked.changes)
}

fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-+".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
