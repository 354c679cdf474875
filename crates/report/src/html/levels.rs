//! The table of states by level of comparison.

use askama::Template;
use statewalk_core::Record;
use statewalk_core::sequences::Walk;

use super::shell::Section;
use super::words::{count, number, percent, share};
use crate::levels::{self, Rung};

#[derive(Template)]
#[template(path = "levels.html")]
struct Levels {
    lead: String,
    rungs: Vec<Rung>,
}

pub(super) fn of_screens(record: &Record) -> askama::Result<Option<Section>> {
    let lead = "How many states each level makes of the screens that this run saw. A run at \
                another level takes other steps, and so may see more screens or fewer.";
    section(lead.into(), levels::of_screens(record))
}

pub(super) fn of_class(walk: &Walk) -> askama::Result<Option<Section>> {
    let rungs = levels::of_class(walk);
    let counted = rungs.last().map_or(0, |finest| finest.states);
    let lead = format!(
        "How many states each way of comparing makes of the nearest {} in which every call was tried.",
        count(counted as usize, "state")
    );
    section(lead, rungs)
}

fn section(lead: String, rungs: Vec<Rung>) -> askama::Result<Option<Section>> {
    if rungs.is_empty() {
        return Ok(None);
    }
    Section::new("levels", "Levels", None, &Levels { lead, rungs }).map(Some)
}

impl Levels {
    fn bar_width(&self, rung: &Rung) -> String {
        let most = self.rungs.iter().map(|rung| rung.states).max().unwrap_or(0);
        percent(share(rung.states, most))
    }
}
