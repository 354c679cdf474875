//! Each kind of finding, its steps, and what it does to the exit code.

use super::server::{Reply, Server};
use super::{WRAPPED_BROWSER, explore, findings_on, page};
use crate::support::in_firefox;

#[test]
fn a_bug_three_clicks_deep_has_exactly_those_steps() {
    let steps = r#"click button "Settings", click button "Advanced", click button "Apply""#;
    for seed in ["1", "2"] {
        let ran = explore(&page("deep"), &["--seed", seed]).exits(1);
        assert_eq!(ran.findings(), [format!("exception: Error: deep <- {steps}")]);
        let finding = &ran.summary["findings"][0];
        assert_eq!([&finding["reproduced"], &finding["minimal"]], [true, true]);
        assert_eq!(finding["stack"][0], "show (/deep.html:15:33)");
    }
}

#[test]
fn exceptions_and_unhandled_rejections_are_findings() {
    let words = if in_firefox() {
        r#"can't access property "length" of null"#
    } else {
        "Cannot read properties of null (reading 'length')"
    };
    let expected = [
        &format!(r#"exception: TypeError: {words} <- click button "Throw""#),
        r#"rejection: Error: refused <- click button "Reject""#,
    ];
    assert_eq!(findings_on("thrown"), expected);
}

#[test]
fn the_browsers_refusal_of_the_clipboard_is_no_finding() {
    let expected = [r#"rejection: Error: Clipboard is empty <- click button "Clear""#];
    assert_eq!(findings_on("clipboard"), expected);
}

#[test]
fn server_errors_and_broken_links_are_findings() {
    let expected = [
        r#"broken_link: GET /missing.html answered 404 <- click link "Manual""#,
        r#"server_error: GET /status/500 answered 500 <- click link "Report""#,
        r#"server_error: POST /status/503 answered 503 <- click button "Save""#,
    ];
    let ran = explore(&Server::start().url("bad_replies.html"), &[]).exits(1);
    assert_eq!(ran.findings(), expected);
    assert!(ran.warnings().is_empty());
}

#[test]
fn links_and_forms_that_open_another_tab_are_checked_too() {
    let expected = [
        r#"broken_link: GET /missing.html answered 404 <- click link "Manual""#,
        r#"server_error: GET /status/500 answered 500 <- click button "Print""#,
    ];
    let ran = explore(&Server::start().url("popup_missing.html"), &[]).exits(1);
    assert_eq!(ran.findings(), expected);
}

#[test]
fn one_cause_is_one_finding_whatever_data_it_names() {
    let ran = explore(&Server::start().url("one_cause.html"), &[]).exits(1);
    assert_eq!(ran.findings().len(), 2);
}

#[test]
fn a_hang_is_a_finding_and_the_walk_goes_on() {
    let ran = explore(&page("hang"), &["--hang-after", "3s"]).exits(1);
    let findings = ran.findings();
    for expected in [
        r#"exception: Error: went on <- click button "On", click button "Further""#,
        r#"hang: The page did not respond for 3s <- click button "Spin""#,
    ] {
        assert!(findings.iter().any(|finding| finding == expected), "{expected}");
    }
}

#[test]
fn a_renderer_that_runs_out_of_memory_is_a_crash() {
    super::not_in_firefox!("its heap cannot be limited");
    let ran = explore(&page("crash"), &["--browser", WRAPPED_BROWSER]).exits(1);
    assert_eq!(ran.findings(), [r#"crash: The page's renderer crashed <- click button "Fill""#]);
}

#[test]
fn a_fault_that_does_not_come_back_fails_the_run_all_the_same() {
    let ran = explore(&Server::start().url("once.html"), &[]).exits(1);
    assert_eq!(ran.findings(), [r#"server_error: GET /once answered 500 <- click button "Save""#]);
    assert_eq!(ran.summary["findings"][0]["reproduced"], false);
    assert!(ran.stdout.contains("did not come back"));
}

#[test]
fn a_fault_that_first_shows_in_the_replays_of_another_is_a_finding_too() {
    let mut is_broken = false;
    let app = Server::with(move |request| {
        is_broken |= request.path() == "/save";
        let script = if is_broken { "throw new Error('broken')" } else { "" };
        let page = format!(
            "<button onclick='save.hidden = false'>Edit</button>
             <button id=save hidden onclick=\"fetch('/save')\">Save</button>
             <script>{script}</script>"
        );
        Some(Reply::new(if request.path() == "/save" { "500" } else { "200" }, &page))
    });
    let findings = explore(&app.url(""), &[]).exits(1).findings();
    let saving =
        r#"server_error: GET /save answered 500 <- click button "Edit", click button "Save""#;
    assert_eq!(findings, ["exception: Error: broken <- ", saving]);
}

#[test]
fn warnings_fail_the_run_only_when_asked_to() {
    let logged = r#"console_error: careful <- click button "Log""#;
    let failed = r#"request_failed: GET /missing.json answered 404 <- click button "Load""#;
    assert_eq!(explore(&page("warnings"), &[]).exits(0).warnings(), [logged, failed]);
    let strict = explore(&page("warnings"), &["--fail-on", "console_error"]).exits(1);
    assert_eq!([strict.findings(), strict.warnings()], [[logged], [failed]]);
}

#[test]
fn odd_text_from_the_page_breaks_nothing_and_cannot_steer_the_terminal() {
    let ran = explore(&page("odd_text"), &["--verbose"]).exits(1);
    assert!(ran.findings()[0].starts_with("exception: Error: half \u{FFFD} red"));
    let printed = ran.stdout + &ran.stderr;
    assert_eq!(printed.chars().find(|letter| letter.is_control() && *letter != '\n'), None);
}
