//! What is never right: each oracle on an app that is at fault, and on twins that are not.

use super::app::App;
use super::explore_in;
use crate::support::Scratch;

/// With a limit on actions, probes are counted in steps, so a busy machine cuts none short.
pub const BY_STEPS: [&str; 2] = ["--actions", "10000"];

/// The only finding with `--fail-on`, which a replay must bring back.
#[track_caller]
fn found(name: &str, variant: &str, kind: &str) -> String {
    let (app, scratch) = (App::start(name, variant), Scratch::new());
    let ran = explore_in(&scratch, &app.url, &[["--fail-on", kind], BY_STEPS].concat()).exits(1);
    let [finding] = &ran.findings()[..] else { panic!("not one: {:?}", ran.findings()) };
    // The shorter routes that were tried and did not lead there are no replays of it.
    assert_eq!(ran.summary["findings"][0]["came_back"], ran.summary["findings"][0]["replays"]);
    let id = ran.summary["findings"][0]["id"].as_str().unwrap();
    scratch.run(&["replay", "statewalk-run", id]).exits(1);
    finding.clone()
}

#[track_caller]
fn are_innocent(name: &str, variants: &[&str]) {
    for variant in variants {
        assert_eq!(
            App::start(name, variant).explore(&BY_STEPS).exits(0).warnings(),
            [""; 0],
            "{variant}"
        );
    }
}

#[test]
fn junk_text_is_a_value_that_went_wrong_and_not_the_apps_own_word() {
    assert_eq!(
        found("junk_text", "faulty", "junk_text"),
        r#"junk_text: NaN is shown on /, in "Total: NaN" <- click button "Add up""#
    );
    are_innocent("junk_text", &["sound"]);
}

#[test]
fn a_record_that_a_reload_takes_is_lost_data() {
    let message = r#""statewalk" was shown as saved on /, and is gone after a reload"#;
    let steps = r#"type "statewalk" into textbox "Note", click button "Add", reload the page"#;
    assert_eq!(
        found("lost_data", "faulty", "lost_data"),
        format!("lost_data: {message} <- {steps}")
    );
    are_innocent("lost_data", &["sound", "tabbed", "scratch", "chat"]);
}

#[test]
fn a_setting_that_a_reload_puts_back_is_lost_data() {
    let finding = found("lost_setting", "faulty", "lost_data");
    assert!(finding.contains(r#"into textbox "Motto""#), "{finding}");
    assert!(finding.ends_with(", reload the page"), "{finding}");
    assert!(found("lost_setting", "faulty-pair", "lost_data").ends_with(", reload the page"));
    are_innocent("lost_setting", &["sound", "sound-pair"]);
}

#[test]
fn a_form_that_is_refused_for_a_file_of_the_wrong_type_has_lost_no_data() {
    are_innocent("refused_upload", &["sound"]);
}

#[test]
fn a_typed_tag_may_become_an_element_only_by_an_editor() {
    let finding = found("text_as_markup", "faulty", "text_as_markup");
    let message =
        "text_as_markup: The typed tag <b> has become an element on /, in p.note <- fill in";
    assert!(finding.starts_with(message), "{finding}");
    are_innocent("text_as_markup", &["sound", "editor"]);
}

#[test]
fn a_leak_is_what_every_round_of_a_cycle_leaves_behind() {
    super::not_in_firefox!("it does not count nodes and listeners");
    let steps = [r#"click button "Details", click button "Hide""#; 5].join(", ");
    assert_eq!(
        found("leak", "faulty", "leak"),
        format!("leak: Each round of 2 steps leaves 2 nodes and 2 listeners behind <- {steps}")
    );
    are_innocent("leak", &["sound", "signalled", "cached", "logged", "popup"]);
}

#[test]
fn a_dialog_with_no_way_out_is_a_trap() {
    let opened = r#"trap: The dialog "Share this page" cannot be closed <- click button "Share""#;
    assert_eq!(
        found("stuck_dialog", "faulty", "trap"),
        format!(r#"{opened}, click button "Close""#)
    );
    assert_eq!(found("stuck_dialog", "bare", "trap"), opened);
    are_innocent("stuck_dialog", &["sound", "escape", "choice"]);
}

#[test]
fn a_spinner_with_nothing_to_wait_for_is_a_trap() {
    assert_eq!(
        found("stuck_spinner", "faulty", "trap"),
        r#"trap: A busy indicator never ends: .spinner <- click button "Report""#
    );
    are_innocent("stuck_spinner", &["sound", "polling", "showcase"]);
}

#[test]
fn what_an_oracle_finds_is_a_warning_that_can_be_ignored() {
    let app = App::start("lost_data", "faulty");
    let warnings = app.explore(&BY_STEPS).exits(0).warnings();
    assert!(matches!(&warnings[..], [only] if only.starts_with("lost_data: ")), "{warnings:?}");
    assert!(app.explore(&BY_STEPS).stdout.contains("] lost_data: "));
    assert_eq!(app.explore(&["--ignore", "lost_data"]).exits(0).warnings(), [""; 0]);
}
