//! The fold that says how states were told apart, and how many each other level would make.

use askama::Template;
use statewalk_core::Record;
use statewalk_core::sequences::Walk;

use super::words::{capitalized, code_spans, count, number, percent, share};
use crate::levels::{self, LevelRow};
use crate::presentation::ScreenTerms;

#[derive(Template)]
#[template(path = "levels.html")]
pub(super) struct Levels {
    /// The plural of what is counted.
    noun: &'static str,
    lead: String,
    rows: Vec<LevelRow>,
}

pub(super) fn of_screens(record: &Record, terms: &ScreenTerms) -> Option<Levels> {
    let lead = "The option `--level` sets which differences make two screens count as two. This is \
                how many each setting makes of what this run saw. A run with another setting takes \
                other steps, and so may see more or fewer.";
    let rows = levels::of_screens(record, terms);
    (!rows.is_empty()).then(|| Levels { noun: "screens", lead: lead.into(), rows })
}

pub(super) fn of_class(walk: &Walk) -> Option<Levels> {
    let rows = levels::of_class(walk);
    let lead = format!(
        "Objects can be told apart by their fields, or by their observers: the methods that change nothing. This is how many each way makes of the nearest {} in which every call was tried.",
        count(rows.last()?.states as usize, "state")
    );
    Some(Levels { noun: "states", lead, rows })
}

impl Levels {
    fn bar_width(&self, row: &LevelRow) -> String {
        let most = self.rows.iter().map(|row| row.states).max().unwrap_or(0);
        percent(share(row.states, most))
    }
}
