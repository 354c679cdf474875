//! Checks what report.html says, without a browser.

use statewalk_core::{ActionKind, Event, PictureOf, Reproduction, Severity, StateId};

use crate::run::{Run, fault};
use crate::samples;

#[track_caller]
pub fn assert_in_order(html: &str, phrases: &[&str]) {
    let mut rest = html.split_once("<body>").unwrap().1;
    for phrase in phrases {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("no {phrase:?} in its place")).1;
    }
}

fn section<'a>(html: &'a str, id: &str) -> &'a str {
    let start = html.split_once(&format!("<section id=\"{id}\"")).unwrap().1;
    start.split_once("</section>").unwrap().0
}

#[test]
fn the_report_leads_with_the_findings() {
    let run = samples::shop();
    let replay = format!("statewalk replay statewalk-run {}", run.record.findings[0].id);
    let header = ["examples/shop", "75.0%", "20.0% by loading", "1 finding", "its time was up"];
    let finding = ["no total", "No step can be left out", "#state-2", "Check out", "data:image"];
    let rest = ["shop.js:12:3", &replay, "old API", "<canvas", "<polyline", "id=\"untried\""];
    assert_in_order(&run.html(), &[&header[..], &finding, &rest].concat());
}

#[test]
fn findings_that_did_not_come_back_are_marked_and_come_last() {
    let mut run = Run::of("app");
    run.find(fault(Severity::Failure, "hang", "flaky"), None, &[], Reproduction::NotReproduced);
    run.find(fault(Severity::Failure, "hang", "late"), None, &[], Reproduction::NotReplayed);
    run.find(fault(Severity::Failure, "hang", "certain"), None, &[], Reproduction::Reproduced);
    let marks = ["certain", "Did not come back", "flaky", "Not replayed", "late"];
    assert_in_order(&run.html(), &[&["Failed: 3 findings"][..], &marks].concat());
}

#[test]
fn a_long_walk_folds_all_but_its_last_steps() {
    let mut run = Run::of("app");
    run.find(
        fault(Severity::Failure, "hang", "x"),
        None,
        &["click"; 100],
        Reproduction::NotReplayed,
    );
    assert_in_order(&run.html(), &["Up to step 88", "</details>", "start=\"89\""]);
}

#[test]
fn a_run_without_states_does_not_claim_to_be_clean() {
    let phrases =
        ["Inconclusive", "cut off", "never opened", "no map", "No code", "No control was tried"];
    assert_in_order(&Run::default().html(), &phrases);
}

#[test]
fn a_run_with_nothing_to_try_does_not_pass() {
    let mut run = Run::of("app");
    let only = run.state("Only", "/", &[]);
    run.open(only);
    run.measure("empty.js", 0, 0);
    assert_in_order(&run.html(), &["Inconclusive", "No code", "Every control was tried"]);
}

#[test]
fn the_coverage_chart_goes_on_to_the_end_of_the_run() {
    let mut run = samples::shop();
    run.record.seconds = 60.0;
    assert_in_order(&run.html(), &[">60 s</text>", "<polyline", " 440.0,55.0\""]);
}

#[test]
fn a_control_is_dead_only_if_it_did_nothing_on_every_route() {
    let html = samples::shop().html();
    let (dead, rest) = section(&html, "controls").split_once("</details>").unwrap();
    assert!(dead.contains("Like") && !dead.contains("Home"));
    assert!(rest.contains("(did nothing on /)"));
}

#[test]
fn an_untried_control_counts_once_however_many_states_offer_it() {
    let html = samples::shop().html();
    let untried = section(&html, "untried");
    assert_eq!(untried.matches("Coupon").count(), 1);
    assert!(untried.contains("1 control was seen") && untried.contains("the run ended first"));
}

#[test]
fn routes_have_their_findings_and_what_is_left_and_the_report_ends_with_advice() {
    let html = samples::shop_with_leftovers().html();
    let cart = [">Basket<", "/cart", "3 of 6", "no total", "3 untried", "1 may save or delete"];
    let rest = [">Welcome<", "3 of 3", "nothing", "never opened", "/help", "Give it more time"];
    assert_in_order(&html, &[&["links to 1 more", "id=\"routes\""][..], &cart, &rest].concat());
}

#[test]
fn the_way_to_a_screen_does_not_go_back_if_there_is_another() {
    let mut run = Run::of("app");
    let [back, onward] = ["go back", "click link \"Next\""].map(|label| run.action("/", label));
    run.record.graph.actions[back.0 as usize].kind = ActionKind::Return;
    let [home, middle, end] = ["a", "b", "c"].map(|name| run.state(name, "/", &[back, onward]));
    run.open(home);
    run.go(home, onward, middle);
    run.go(middle, onward, end);
    run.go(home, back, end);
    assert_eq!(run.record.graph.shortest_paths()[end.0 as usize], Some((middle, onward)));
}

#[test]
fn a_split_state_shares_the_picture_of_the_state_it_came_from() {
    let mut run = Run::of("app");
    let first = run.state("First", "/", &[]);
    run.picture(PictureOf::State(first));
    for split_from in [Some(first), Some(StateId(1)), None] {
        run.emit(Event::StateFound {
            title: "Later".into(),
            route: "/".into(),
            split_from,
            headings: vec![],
        });
    }
    let html = run.html();
    assert_eq!(html.matches("\"picture\":0").count(), 3);
    assert_eq!(html.matches("id=\"thumbnail-").count(), 1);
}

#[test]
fn text_from_the_app_opens_no_tag_and_no_comment() {
    let html = samples::hostile().html();
    assert!(!html.contains("<img src=x") && !html.contains("<!--"));
    assert_eq!(html.matches("</script>").count(), html.matches("<script").count());
}

#[test]
fn two_hundred_thousand_offers_take_little_room() {
    let mut run = samples::large();
    run.pictures.clear();
    assert_eq!(run.record.graph.transitions(), 15_000);
    assert!(run.html().len() < 2_500_000);
}
