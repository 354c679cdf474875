//! Comparing two builds with `--against`.

use serde_json::{Value, json};

use super::app::App;
use super::{explore_in, not_in_firefox};
use crate::report::Report;
use crate::support::{Ran, Scratch};

const SHOP: &str = r#"<!doctype html><title>Shop</title><h1>Shop</h1>
<button onclick="add()">Add a plant</button> <button onclick="help.hidden = !help.hidden">Help</button>
<p id="total">Nothing yet</p><div id="help" hidden><p>Ask us</p><button onclick="call()">Call</button></div>
<p id="said"></p><!-- more --><script src="shop.js"></script>"#;

const SCRIPT: &str = "let plants = 0;
function add() {
  plants = Math.min(plants + 1, 2);
  total.textContent = `You pay ${plants * 5} pounds`;
}
function call() {
  said.textContent = 'We will ring you';
}
function refund() {
  said.textContent = 'Refunded';
}
";

/// Each build is the shop with these replacements, in its page or its script.
fn builds(old: &[(&str, &str)], new: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (folder, edits) in [("old", old), ("new", new)] {
        assert!(edits.iter().all(|(from, _)| SHOP.contains(from) || SCRIPT.contains(from)));
        for (file, text) in [("index.html", SHOP), ("shop.js", SCRIPT)] {
            let text =
                edits.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
            scratch.write(&format!("{folder}/{file}"), &text);
        }
    }
    scratch
}

fn compare(old: &[(&str, &str)], new: &[(&str, &str)]) -> Ran {
    explore_in(&builds(old, new), "new", &["--against", "old"])
}

fn compare_apps(old: &App, new: &App) -> Ran {
    let arguments = ["--actions", "14", "--time", "140s", "--seed", "1", "--hang-after", "30s"];
    Scratch::new().run(&[&["web", &new.url, "--against", &old.url], &arguments[..]].concat())
}

#[track_caller]
fn only_change(ran: &Ran) -> &Value {
    let [change] = &ran.summary["changes"].as_array().unwrap()[..] else {
        panic!("not one change")
    };
    change
}

#[test]
fn a_wrong_figure_is_one_change_with_its_shortest_steps_and_both_screens() {
    let scratch =
        builds(&[], &[("plants * 5", "plants * 5 + plants - 1"), ("'Refunded'", "'Paid back'")]);
    let ran = explore_in(&scratch, "new", &["--against", "old", "--markdown", "out.md"]).exits(1);
    let change = only_change(&ran);
    assert_eq!(change["steps"], json!(vec![r#"click button "Add a plant""#; 2]));
    assert_eq!(change["expected"], "text You pay 10 pounds");
    assert_eq!(change["actual"], "text You pay 11 pounds");
    assert!(ran.stdout.contains("1 change against the old build"));
    let report = scratch.read("statewalk-run/report.html");
    assert!(
        ["Old build: the screen", "New build: the screen"].iter().all(|it| report.contains(it))
    );

    let marks = &Report::of(&scratch, "statewalk-run").cards[0].marks;
    assert!(matches!(&marks[..], [old, new] if old.len() == 1 && old == new), "{marks:?}");

    not_in_firefox!("it measures no coverage");
    let code = |name, line, has_run| json!({ "name": name, "file": "/shop.js", "line": line, "has_run": has_run });
    assert_eq!(
        ran.summary["against"]["changed_code"],
        json!([code("add", 4, true), code("refund", 10, false)])
    );
    assert!(scratch.read("out.md").contains("refund (/shop.js:10)"));
}

#[test]
fn what_varies_between_visits_and_what_a_refactoring_changes_is_no_change() {
    let noise = r#"<p id="ticket"></p><p id="tip"></p><p id="here"></p><script>
const word = () => Array.from({ length: 9 }, (_, at) => ["bdklm", "aeiou"][at % 2][Math.floor(Math.random() * 5)]).join("");
ticket.textContent = "Ticket " + Math.floor(Math.random() * 1e9); tip.textContent = "Try " + word();
here.textContent = `Served by ${location.origin} at ${new Date().toLocaleTimeString()}`;</script>"#;
    let closed_panel = |overflow| {
        format!(
            r#"<div style="overflow: {overflow}">Menu<p style="margin-left: 100%; width: 9em">Settings</p></div>"#
        )
    };
    let [hidden, scrolling] = ["hidden", "hidden auto"].map(closed_panel);
    let old = format!(r#"{hidden}{noise}<a href="terms-B4xkQz_p.pdf" download>Terms</a>"#);
    let new = format!(
        r#"{scrolling}<div><div class="new">{noise}</div></div><a href="terms-7gHqW2Zr.pdf" download>Terms</a>"#
    );
    let scratch =
        builds(&[("<!-- more -->", &old)], &[("<!-- more -->", &new), ("call()", "ring()")]);
    scratch.write("old/terms-B4xkQz_p.pdf", "terms");
    scratch.write("new/terms-7gHqW2Zr.pdf", "terms");
    let ran = explore_in(&scratch, "new", &["--against", "old"]).exits(0);
    assert!(ran.summary["baseline"]["confirmed"].as_u64() > Some(4));
    assert!(ran.summary["against"]["noise"].to_string().contains("Ticket"));
}

#[test]
fn noise_beside_a_change_does_not_hide_it() {
    let noise =
        ("'We will ring you'", "`We will ring you as number ${Math.floor(Math.random() * 1e9)}`");
    let ran = compare(&[noise], &[noise, ("will ring", "cannot ring")]).exits(1);
    assert!(only_change(&ran)["actual"].as_str().unwrap().starts_with("text We cannot ring you"));
}

#[test]
fn an_error_that_the_new_build_shows_every_other_time_is_a_change() {
    let app = |variant| App::start("every_other", variant);
    let ran = compare_apps(&app("sound"), &app("faulty")).exits(1);
    assert_eq!(only_change(&ran)["actual"], "text Could not send");
    assert_eq!([&only_change(&ran)["shown"], &only_change(&ran)["tries"]], [5, 10]);
}

#[test]
fn a_date_that_is_off_by_a_day_is_a_change() {
    let on_day =
        |days| format!("'We will ring on ' + new Date(Date.now() + {days} * 864e5).toDateString()");
    let ran = compare(&[("'We will ring you'", &on_day(2))], &[("'We will ring you'", &on_day(3))]);
    assert!(
        only_change(&ran.exits(1))["actual"].as_str().unwrap().starts_with("text We will ring on")
    );
}

#[test]
fn records_may_be_in_the_order_of_the_ids_that_each_server_has_made_up() {
    let ran = compare_apps(&App::start("by_id", "one"), &App::start("by_id", "other")).exits(0);
    assert!(ran.summary["against"]["noise"].to_string().contains("another order"));
    assert!(!ran.summary["against"]["changed_code"].to_string().contains("home"));
    compare_apps(&App::start("by_id", "one"), &App::start("by_id", "faulty")).exits(1);
}

#[test]
fn rows_that_tie_may_fall_on_either_side_of_the_end_of_a_page() {
    let start = |variant| App::start("tied_rows", variant);
    compare_apps(&start("one"), &start("other")).exits(0);
    let ran = compare_apps(&start("one"), &start("faulty")).exits(1);
    assert!(only_change(&ran)["actual"].as_str().unwrap().contains("Hired a waiter"));
}

#[test]
fn builds_that_agree_only_in_a_first_screen_without_controls_are_inconclusive() {
    let scratch = Scratch::new();
    scratch.write("app/index.html", "<!doctype html><p>Loading</p>");
    scratch.run(&["web", "app", "--against", "app"]).exits(3);
}

#[test]
fn a_write_that_goes_wrong_only_when_it_is_replayed_is_a_change() {
    let [old, new] = ["sound", "only_one"].map(|variant| App::start("guest_list", variant));
    let flags = ["--against", &old.url, "--actions", "3", "--time", "140s", "--seed", "1"];
    let ran = Scratch::new().run(&[&["web", &new.url], &flags[..]].concat()).exits(1);
    assert!(only_change(&ran)["expected"].as_str().unwrap().contains("Table 4"));
}

#[test]
fn after_a_change_the_builds_are_compared_again() {
    let ran = compare(&[], &[(r#"onclick="add()""#, ""), ("will ring", "will write to")]).exits(1);
    let changes = ran.summary["changes"].as_array().unwrap();
    let mut steps = Vec::from_iter(changes.iter().map(|change| change["steps"].to_string()));
    steps.sort();
    let [add, help, call] =
        ["Add a plant", "Help", "Call"].map(|name| format!("click button {name:?}"));
    assert_eq!(steps, [json!([add]).to_string(), json!([help, call]).to_string()]);
}

#[test]
fn a_gesture_that_has_gone_is_a_change() {
    let ran = compare(
        &[("<h1>", r#"<h1 onclick="0" ondblclick="refund()">"#)],
        &[("<h1>", r#"<h1 onclick="0">"#)],
    );
    assert!(
        only_change(&ran.exits(1))["expected"].as_str().unwrap().starts_with("action double-click")
    );
}

#[test]
fn a_failure_of_both_is_old_one_of_the_old_build_is_fixed_and_one_of_the_new_fails() {
    let of_both = ("said.textContent = 'We will ring you';", "throw new Error('no line');");
    let moved = ("let plants = 0;", "// The basket.\n\nlet plants = 0;");
    let on_adding = ("pounds`;", "pounds`; throw new Error('no stock');");
    let ran = compare(&[of_both, on_adding], &[of_both, moved]).exits(0);
    assert_eq!(ran.summary["against"]["old_findings"], json!([ran.summary["findings"][0]["id"]]));
    let [fixed] = &ran.summary["against"]["fixed"].as_array().unwrap()[..] else {
        panic!("not one")
    };
    assert!(fixed["what"].as_str().unwrap().contains("no stock"));

    let ran = compare(&[of_both], &[of_both, on_adding]).exits(1);
    let mut new =
        ran.summary["findings"].as_array().unwrap().iter().filter(|it| it["known"] != true);
    assert!(
        new.next().unwrap()["message"].as_str().unwrap().contains("no stock")
            && new.next().is_none()
    );
}

#[test]
fn a_new_control_is_an_addition_and_is_explored() {
    let more = |then: &str| {
        format!(
            r#"<button onclick="gift.hidden = false">Gift</button><p id="gift" hidden>For whom? <button onclick="{then}">Wrap</button></p>"#
        )
    };
    let ran = compare(&[], &[("<!-- more -->", &more("gift.hidden = true"))]).exits(0);
    assert_eq!(
        ran.summary["against"]["additions"],
        json!([{ "what": r#"button "Gift""#, "steps": [] }])
    );

    let ran = compare(&[], &[("<!-- more -->", &more("paper.fold()"))]).exits(1);
    assert!(ran.findings()[0].ends_with(r#"<- click button "Gift", click button "Wrap""#));
    assert_eq!(ran.summary["changes"], json!([]));
}

#[test]
fn two_servers_with_their_own_data_pass_if_they_are_alike_and_fail_once_if_not() {
    let start = |variant| App::start("guest_list", variant);
    let (old, new) = (start("sound"), start("sound"));
    compare_apps(&old, &new).exits(0);
    assert!(old.state()["guests"][0].is_object() && old.state()["guests"] == new.state()["guests"]);

    let ran = compare_apps(&start("sound"), &start("wrong_cell")).exits(1);
    assert_eq!(
        [&only_change(&ran)["expected"], &only_change(&ran)["actual"]],
        ["text Table 4", "text Table 9"]
    );
}

#[test]
fn builds_that_share_their_data_or_start_from_other_data_are_inconclusive() {
    let start = || App::start("guest_list", "sound");
    let says = |ran: Ran, words: &str| {
        let ran = ran.exits(3);
        assert!(
            ran.summary["reasons"][0].as_str().unwrap().contains(words)
                && ran.summary["changes"] == json!([])
        );
    };
    let used = start();
    says(compare_apps(&used, &used), "share their data");
    says(compare_apps(&used, &start()), "start from different data");
}

#[test]
fn what_cannot_be_compared_is_refused_by_its_cause() {
    let scratch = builds(&[], &[]);
    let refuses = |flags: &[&str], code, words: &str| {
        scratch.run(&[&["web", "new"], flags].concat()).fails_saying(code, &[words]);
    };
    refuses(&["--against", "gone"], 2, "gone");
    refuses(&["--against", "old", "--against-cookie", "junk"], 2, "in the old build");
    refuses(&["--against", ""], 2, "--against is empty");
    refuses(&["--against-reset-command", "true"], 2, "Add --against");
    let ran = scratch.run(&["web", "new", "--against", "old", "--actions", "2"]).exits(0);
    assert!(!ran.stdout.contains("statewalk resume"));
    scratch.run(&["resume", "statewalk-run"]).fails_saying(2, &["cannot be resumed"]);
    scratch.run(&["accept", "statewalk-run", "--baseline", "shop.baseline"]).exits(0);
    refuses(&["--against", "old", "--baseline", "shop.baseline"], 2, "not with both");
}
