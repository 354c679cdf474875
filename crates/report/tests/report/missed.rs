//! Checks how the outputs tell what a run missed: functions, lines and avoided controls.

use serde_json::json;
use statewalk_core::{ActionId, Event, FileCoverage, FunctionCoverage};

use crate::html::assert_in_order;
use crate::run::Run;
use crate::summary::summary;

fn measured(file: &str, functions: &[(&str, u32, bool)]) -> Run {
    let functions = functions.iter().zip(1..).map(|(&(name, size, ran), line)| FunctionCoverage {
        name: name.into(),
        line,
        column: 1,
        size,
        ran,
    });
    let mut run = Run::of("app");
    run.emit(Event::Measured(vec![FileCoverage {
        name: file.into(),
        total: 100,
        lines: (1..=2).collect(),
        covered_lines: (1..=1).collect(),
        functions: functions.collect(),
        ..FileCoverage::default()
    }]));
    run
}

fn withheld(run: &mut Run, route: &str, label: &str, reason: &str) -> ActionId {
    let action = run.action(route, label);
    run.record.graph.actions[action.0 as usize].withheld = Some(reason.into());
    action
}

#[test]
fn functions_that_never_ran_come_largest_first_and_as_text() {
    let run = measured("a.ts", &[("used", 50, true), ("<small>", 5, false), ("large", 40, false)]);
    let html = run.html();
    assert_in_order(&html, &["never ran", ">large<", "a.ts:3", "&#60;small&#62;", "a.ts:2"]);
    assert!(!html.contains(">used<"));
    let largest = json!({ "name": "large", "file": "a.ts", "line": 3, "size": 40 });
    assert_eq!(summary(&run)["never_ran"][0], largest);
}

#[test]
fn no_name_breaks_a_line_of_lcov_or_stands_for_two_functions() {
    let run = measured("/a\nb.js", &[("x,\ny", 1, true), ("x,\ny", 1, false)]);
    let expected = "TN:\nSF:a b.js\nFN:1,x__y\nFN:2,x__y~2\nFNDA:1,x__y\nFNDA:0,x__y~2\n\
        FNF:2\nFNH:1\nDA:1,1\nDA:2,0\nLF:2\nLH:1\nend_of_record\n";
    assert_eq!(statewalk_report::lcov(&run.record).unwrap(), expected);
}

#[test]
fn an_avoided_control_is_listed_once_and_apart_from_those_past_a_limit() {
    let mut run = Run::of("app");
    let here = withheld(&mut run, "/", "Sign out", "it signs out");
    let there = withheld(&mut run, "/cart", "Sign out", "it signs out");
    let row = withheld(&mut run, "/", "Row 99", "its list kept growing");
    run.state("Home", "/", &[here]);
    run.state("List", "/", &[here, row]);
    run.state("Cart", "/cart", &[there]);
    let html = run.html();
    assert_in_order(
        &html,
        &["id=\"avoided\"", "It signs out", "/, /cart", "id=\"untried\"", "Row 99"],
    );
    assert_eq!(html.matches(">Sign out</td>").count(), 1);
    let on = |route| json!({ "action": "Sign out", "route": route, "reason": "it signs out" });
    assert_eq!(summary(&run)["avoided"], json!([on("/"), on("/cart")]));
}
