//! What counts as a control. Each page throws only for trusted input.

use serde_json::json;

use super::server::Server;
use super::{explore, findings_on, page};

#[test]
fn native_controls_are_clicked() {
    let expected = [
        r#"exception: Error: button <- click button "Save""#,
        r#"exception: Error: checkbox <- click checkbox "Agree""#,
        r#"exception: Error: in details <- click button "Show", click button "Inner""#,
        r#"exception: Error: link <- click link "More""#,
    ];
    assert_eq!(findings_on("native"), expected);
}

#[test]
fn a_role_makes_a_control() {
    assert_eq!(findings_on("role"), [r#"exception: Error: role <- click switch "Dark""#]);
}

#[test]
fn a_listener_makes_a_control() {
    let expected = r#"exception: Error: listener <- click div "Listening text""#;
    assert_eq!(findings_on("listener"), [expected]);
}

#[test]
fn a_pointer_cursor_reveals_a_delegated_handler() {
    assert_eq!(findings_on("pointer"), [r#"exception: Error: pointer <- click span "Open""#]);
}

#[test]
fn controls_are_found_in_nested_shadow_roots() {
    assert_eq!(findings_on("shadow"), [r#"exception: Error: shadow <- click span "Inside""#]);
}

#[test]
fn controls_are_found_in_a_frame() {
    let expected = r#"exception: Error: listener <- click div "Listening text""#;
    assert_eq!(findings_on("frame"), [expected]);
}

#[test]
fn a_link_in_a_frame_is_followed_there() {
    let expected = r#"exception: Error: listener <- click link "Next", click div "Listening text""#;
    assert_eq!(findings_on("frame_navigates"), [expected]);
}

#[test]
fn a_control_far_below_the_fold_is_scrolled_to() {
    assert_eq!(findings_on("far"), [r#"exception: Error: far <- click button "Last""#]);
}

#[test]
fn each_enabled_option_is_selected() {
    let expected = r#"exception: Error: Large <- select "Large" in combobox "Size""#;
    assert_eq!(findings_on("select"), [expected]);
}

#[test]
fn a_field_gets_fitting_text_and_enter() {
    let step = r#"type "walker@example.com" into textbox "Mail" and press Enter"#;
    assert_eq!(findings_on("typing"), [format!("exception: Error: sent <- {step}")]);
}

#[test]
fn covered_hidden_and_disabled_controls_are_left_alone() {
    let ran = explore(&page("out_of_reach"), &[]).exits(0);
    assert_eq!(ran.summary["categories"], json!({ r#"click button "Free""#: "observer" }));
}

#[test]
fn controls_are_classified_by_what_they_did() {
    let ran = explore(&page("categories"), &[]).exits(0);
    let category = |name: &str| &ran.summary["categories"][format!("click button {name:?}")];
    let categories = ["Open", "Count", "Nothing"].map(category);
    assert_eq!(categories, ["constructor", "transformer", "observer"]);
    assert_eq!(ran.summary["dead_controls"], json!([r#"click button "Nothing""#]));
}

#[test]
fn a_ticking_clock_does_not_bring_a_dead_control_to_life() {
    let ran = explore(&page("dead_by_clock"), &[]).exits(0);
    let dead = [r#"click button "Nor this""#, r#"click button "Nothing""#];
    assert_eq!(ran.summary["dead_controls"], json!(dead));
    assert_eq!(dead.map(|label| &ran.summary["categories"][label]), ["observer"; 2]);
}

#[test]
fn what_follows_a_request_or_a_short_timer_belongs_to_the_action() {
    let expected = [
        r#"exception: Error: request <- click button "Load", click button "After request""#,
        r#"exception: Error: timer <- click button "Wait", click button "After timer""#,
    ];
    assert_eq!(explore(&Server::start().url("later.html"), &[]).exits(1).findings(), expected);
}

#[test]
fn polling_and_a_request_that_never_ends_do_not_stall_the_walk() {
    let ran = explore(&Server::start().url("polling.html"), &[]).exits(0);
    assert_eq!(ran.summary["states"], 2);
}

#[test]
fn dialogs_are_answered() {
    assert_eq!(findings_on("dialogs"), [r#"exception: Error: answered <- click button "Ask""#]);
}
