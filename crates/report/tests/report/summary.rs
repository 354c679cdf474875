//! Holds summary.json to its contract.

use serde_json::{Value, json};
use statewalk_core::{Reproduction, Severity};

use crate::run::{Run, fault};
use crate::samples;

pub fn summary(run: &Run) -> Value {
    serde_json::from_str(&run.written(statewalk_report::summary_json)).unwrap()
}

#[test]
fn the_summary_has_exactly_the_promised_fields() {
    let run = samples::shop();
    let expected = json!({
        "format": 1, "target": "web", "subject": "examples/shop", "seed": 7,
        "verdict": "failed", "reasons": ["The run has 1 finding."],
        "stop_reason": "time", "seconds": run.record.seconds,
        "actions": 6, "resets": 1, "states": 3, "transitions": 5,
        "states_by_level": { "1": 3, "2": 3, "3": 3, "4": 3, "5": 3, "auto": 3 },
        "findings": [{
            "id": run.record.findings[0].id, "kind": "exception", "message": "no total",
            "reproduced": true, "minimal": true, "stack": ["pay (shop.js:12:3)"],
            "seen": 1, "replays": 1, "came_back": 1,
            "steps": ["click link \"Cart\"", "click button \"Check out\"", "click button \"Pay\""],
        }],
        "warnings": [{
            "id": run.record.findings[1].id, "kind": "console_error", "message": "old API",
            "reproduced": true, "minimal": false, "stack": ["pay (shop.js:12:3)"], "steps": [],
            "seen": 1, "replays": 1, "came_back": 1,
        }],
        "changes": [],
        "coverage": { "covered": 750, "total": 1000, "by_loading": 200 },
        "categories": {
            "click button \"Check out\"": "constructor",
            "click button \"Like\"": "observer",
            "click button \"Pay\"": "transformer",
            "click link \"Cart\"": "constructor",
            "click link \"Home\"": "transformer",
        },
        "dead_controls": ["click button \"Like\""],
        "never_ran": [], "avoided": [],
        "untried": 2,
    });
    assert_eq!(summary(&run), expected);
}

#[test]
fn a_killed_run_stopped_with_an_error_and_has_no_coverage() {
    let summary = summary(&Run::of("app"));
    assert_eq!(summary["stop_reason"], "error");
    assert_eq!(summary.get("coverage"), Some(&Value::Null));
}

#[test]
fn a_finding_that_replaying_did_not_confirm_is_not_reproduced() {
    for verdict in [Reproduction::NotReplayed, Reproduction::NotReproduced] {
        let mut run = Run::of("app");
        run.find(fault(Severity::Failure, "hang", "stuck"), None, &[], verdict);
        assert_eq!(summary(&run)["findings"][0]["reproduced"], false);
    }
}
