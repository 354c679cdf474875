//! How many states each level of comparison makes of what a run saw.

use std::collections::HashSet;

use statewalk_core::Record;
use statewalk_core::screen::Fingerprints;
use statewalk_core::sequences::{Strategy, Walk};

use crate::presentation::ScreenTerms;

pub(crate) struct LevelRow {
    pub name: &'static str,
    /// What two states differ by.
    pub meaning: &'static str,
    pub states: u64,
    /// The run itself compared in this way.
    pub is_used: bool,
}

/// Empty if the run saw no screen.
pub(crate) fn of_screens(record: &Record, terms: &ScreenTerms) -> Vec<LevelRow> {
    let views = &record.graph.views;
    if views.is_empty() {
        return Vec::new();
    }
    let used = record.info.settings["level"].as_str().unwrap_or("auto");
    let row = |name, meaning, fingerprint: &dyn Fn(&Fingerprints) -> u64| {
        let distinct: HashSet<_> =
            views.iter().map(|view| fingerprint(&view.fingerprints)).collect();
        // What `auto` merges and splits depends on the moves, and only its own run knows those.
        let states = if name == used { record.graph.states.len() } else { distinct.len() };
        LevelRow { name, meaning, states: states as u64, is_used: name == used }
    };
    let [app, route, auto] = terms.levels;
    let literal = [
        ("1", app),
        ("2", route),
        ("3", "and layout"),
        ("4", "and the places and events of controls"),
        ("5", "and the length of all text, and each list's first item"),
    ];
    let literal = (literal.into_iter().enumerate()).map(|(index, (name, meaning))| {
        row(name, meaning, &|fingerprints| fingerprints.levels[index].0)
    });
    let (name, meaning) =
        if used == "dom" { ("dom", "Any change of the markup") } else { ("auto", auto) };
    literal.chain([row(name, meaning, &|fingerprints| fingerprints.identity.0)]).collect()
}

/// Empty if the walk tried every call in no state.
pub(crate) fn of_class(walk: &Walk) -> Vec<LevelRow> {
    let Some(levels) = walk.levels else { return Vec::new() };
    let used = match walk.plan.strategy {
        Strategy::States => "predicates",
        _ if walk.plan.by_observers => "observers",
        _ => "fields",
    };
    let rows = [
        ("predicates", "What the boolean observers return", Some(levels.predicates)),
        ("observers", "What any observer returns", Some(levels.observers)),
        ("fields", "What the fields hold", levels.fields),
    ];
    let known = rows.into_iter().filter_map(|(name, meaning, states)| {
        Some(LevelRow { name, meaning, states: states?, is_used: name == used })
    });
    known.collect()
}
