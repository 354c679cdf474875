//! A run with a baseline, in each kind of report.

use serde_json::json;
use statewalk_core::baseline::{Change, Checked, Decision, JudgedFinding, Tally};
use statewalk_core::{Event, PictureOf, Step};
use statewalk_report::junit;

use crate::run::Run;
use crate::samples;
use crate::summary::summary;

const AWKWARD: &str = "a\n```\n@all | <b>]]> \u{0}\u{1b}[31m\u{ffff}";

/// The shop, whose one finding is known.
fn checked(changes: Vec<Change>) -> Run {
    let mut run = samples::shop();
    changes.iter().for_each(|change| run.picture(PictureOf::Change(change.id.clone())));
    let findings = vec![JudgedFinding::of(&run.record.findings[0], Decision::Accepted)];
    let tally = Tally { confirmed: 5, predicted: 2, asked: changes.len() as u64 };
    run.emit(Event::Checked(Box::new(Checked { changes, tally, findings, ..Checked::default() })));
    run
}

fn change(label: &str, actual: &str) -> Change {
    Change {
        id: "c1".into(),
        steps: vec![Step { key: label.into(), label: label.into() }],
        expected: vec!["text Total: 12 euros".into(), "button \"Pay\"".into()],
        actual: vec![actual.into()],
        is_rejected: false,
        sightings: 3,
        behind: vec!["/paid Thank you".into()],
        tries: 10,
        shown: 8,
        ..Change::default()
    }
}

#[test]
fn a_change_is_in_every_report() {
    let run = checked(vec![change("click link \"Cart\"", "text Total: 13 euros")]);
    let summary = summary(&run);
    let expected = json!([{
        "id": "c1", "steps": ["click link \"Cart\""], "rejected": false, "sightings": 3,
        "expected": "text Total: 12 euros\nbutton \"Pay\"", "actual": "text Total: 13 euros",
        "behind": ["/paid Thank you"], "tries": 10, "shown": 8,
    }]);
    assert_eq!(summary["changes"], expected);
    assert_eq!(
        summary["baseline"],
        json!({ "confirmed": 5, "predicted": 2, "asked": 1, "unchecked": 0, "left_out": {} })
    );
    let html = run.html();
    assert!(html.contains("outcome bad\">Failed: 1 change<") && html.contains("/paid Thank you"));
    assert!(html.contains("Total: <mark>12</mark> euros") && html.contains("<mark>13</mark>"));
    assert!(html.find("id=\"changes\"").unwrap() < html.find("id=\"findings\"").unwrap());
    assert!(html.contains("in 8 of 10 tries"));
    assert_eq!(run.written(junit).matches("<failure").count(), 1);
    assert!(run.markdown().contains("- button \"Pay\"\n+ text Total: 13 euros\n"));
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/changes.html"), html).unwrap();
}

#[test]
fn a_known_finding_is_set_apart_and_fails_nothing() {
    let run = checked(Vec::new());
    assert_eq!(summary(&run)["findings"][0]["known"], true);
    assert!(run.html().contains("outcome good\">Passed<"));
    assert!(run.html().contains("Known findings"));
    let xml = run.written(junit);
    assert!(xml.contains("tests=\"2\"") && xml.contains("<skipped") && !xml.contains("<failure"));
    assert!(run.markdown().contains("1 known finding"));
}

#[test]
fn a_new_finding_fails_and_a_killed_run_does_not_pass() {
    assert!(samples::shop().written(junit).contains("<failure message=\"no total\""));
    assert!(Run::of("app").written(junit).contains("<error"));
}

#[test]
fn the_text_of_the_app_stays_text() {
    let mut run = checked(vec![change(AWKWARD, AWKWARD)]);
    run.record.info.subject = AWKWARD.into();
    let xml = run.written(junit);
    assert!(xml.contains(r"a\n```\n@all | &lt;b&gt;]]&gt; \u{0}\u{1b}[31m\u{ffff}"), "{xml}");
    assert!(!xml.contains(['\0', '\u{1b}', '\u{ffff}']) && !run.html().contains("<b>]]"));
    let text = run.markdown();
    let shown = r"a\n```\n@all | <b>]]> \u{0}\u{1b}[31m\u{ffff}";
    for place in
        [format!("```` {shown} ````:"), format!("\n1. {shown}\n"), format!("\n+ {shown}\n")]
    {
        assert!(text.contains(&place), "{text}");
    }
    assert_eq!(text.matches("@all").count(), 3);
}

#[test]
fn the_markdown_fits_in_a_comment() {
    let long = "word ".repeat(500);
    let one = change(&long, &long);
    let steps = vec![one.steps[0].clone(); 50];
    let large = Change { steps, expected: vec![long.clone(); 50], actual: vec![long; 50], ..one };
    let text = checked(vec![large; 30]).markdown();
    assert!(text.len() < 65_536 && text.contains("20 more results"));
}
