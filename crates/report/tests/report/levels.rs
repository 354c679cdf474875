//! The states that each level makes of a run's screens.

use serde_json::json;
use statewalk_core::screen::Fingerprints;
use statewalk_core::{Event, Fingerprint, View};

use crate::html::assert_in_order;
use crate::run::Run;
use crate::summary::summary;

/// One state of eight screens, of which each level tells more apart.
fn run_at(level: &str) -> Run {
    let mut run = Run::of("app");
    run.record.info.settings = json!({ "level": level });
    let state = run.state("Home", "/", &[]);
    for screen in 1..8 {
        let [identity, levels @ ..] = [5, 1, 2, 3, 4, 8].map(|kinds| Fingerprint(screen % kinds));
        let fingerprints = Fingerprints { levels, identity, outline: identity, details: identity };
        run.emit(Event::ViewFound(View { state, fingerprints, candidates: Vec::new() }));
    }
    run
}

#[test]
fn each_level_counts_the_screens_that_it_tells_apart() {
    let run = run_at("1");
    let expected = json!({ "1": 1, "2": 2, "3": 3, "4": 4, "5": 8, "auto": 5 });
    assert_eq!(summary(&run)["states_by_level"], expected);
    assert_in_order(&run.html(), &["<b>1</b>", "this run", "Origin", "first item", ">8<", "auto"]);
}

#[test]
fn the_level_of_the_run_has_the_states_of_the_map() {
    assert_eq!(summary(&run_at("auto"))["states_by_level"]["auto"], 1);
    let by_markup = &summary(&run_at("dom"))["states_by_level"];
    assert_eq!((&by_markup["dom"], by_markup.get("auto")), (&json!(1), None));
}

#[test]
fn a_run_that_saw_no_screen_has_no_levels() {
    let run = Run::of("app");
    assert!(summary(&run).get("states_by_level").is_none());
    assert!(!run.html().contains("class=\"levels\""));
}
