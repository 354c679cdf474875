//! The table of states by level of comparison.

use askama::Template;
use statewalk_core::Record;
use statewalk_core::sequences::Walk;

use super::shell::Section;
use super::words::{count, number, percent, share};
use crate::levels::{self, LevelRow};
use crate::presentation::ScreenTerms;

#[derive(Template)]
#[template(path = "levels.html")]
struct Levels {
    lead: String,
    rows: Vec<LevelRow>,
}

pub(super) fn of_screens(record: &Record, terms: &ScreenTerms) -> Option<Section> {
    let lead = "How many states each level makes of the screens that this run saw. A run at \
                another level takes other steps, and so may see more screens or fewer.";
    section(lead.into(), levels::of_screens(record, terms))
}

pub(super) fn of_class(walk: &Walk) -> Option<Section> {
    let rows = levels::of_class(walk);
    let counted = rows.last().map_or(0, |finest| finest.states);
    let lead = format!(
        "How many states each way of comparing makes of the nearest {} in which every call was tried.",
        count(counted as usize, "state")
    );
    section(lead, rows)
}

fn section(lead: String, rows: Vec<LevelRow>) -> Option<Section> {
    (!rows.is_empty()).then(|| Section::new("levels", "Levels", None, &Levels { lead, rows }))
}

impl Levels {
    fn bar_width(&self, row: &LevelRow) -> String {
        let most = self.rows.iter().map(|row| row.states).max().unwrap_or(0);
        percent(share(row.states, most))
    }
}
