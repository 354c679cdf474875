//! An app's text that a CI system would obey.

use crate::support::{Ran, Scratch};
use crate::web::explore_in;

const COMMANDS: &str = r"first ##[error]a\n  ::notice::b\n##vso[task.debug]c\n##teamcity[message]\n--- d\n^^^ +++\n\x1b[0Ksection_start:1:e\r[[ATTACHMENT|f]]";

#[track_caller]
fn assert_no_command_in(text: &str) {
    for line in text.lines() {
        let starts = ["::", "--- ", "^^^ +++"].iter().any(|it| line.trim_start().starts_with(it));
        let others = ["##[", "##vso[", "##teamcity[", "section_start:", "[[ATTACHMENT|"];
        assert!(!starts && !others.iter().any(|it| line.contains(it)), "{line}");
    }
}

fn output(ran: Ran) -> String {
    ran.stdout + &ran.stderr
}

fn throwing(message: &str, label: &str) -> Scratch {
    let scratch = Scratch::new();
    let page = format!(r#"<button onclick="throw Error('{message}')">{label}</button>"#);
    scratch.write("app/index.html", &page);
    scratch
}

#[test]
fn no_command_is_in_the_output_the_log_or_the_reports_for_ci() {
    let scratch = throwing(COMMANDS, "##vso[task.complete]");
    let flags = ["-v", "--junit", "junit.xml", "--markdown", "/dev/stdout"];
    let ran = explore_in(&scratch, "app", &flags).exits(1);
    let finding = ran.summary["findings"][0].clone();
    assert!(finding["message"].as_str().unwrap().contains("\n##vso[task.debug]c\n"));
    assert!(ran.stderr.contains(r"##vso\[task.complete]") && ran.stdout.contains("## statewalk: "));
    assert_no_command_in(&(output(ran) + &scratch.read("junit.xml")));

    let replay = ["replay", "statewalk-run", finding["id"].as_str().unwrap()];
    let replayed = output(scratch.run(&replay).exits(1));
    assert!(replayed.contains(r"\::notice::b"));
    assert_no_command_in(&replayed);
}

#[test]
fn no_command_is_in_the_output_of_a_reset_command_that_failed() {
    let scratch = throwing("", "Go");
    let command = "echo '::stop-commands::a'; echo '##teamcity[b]'; exit 1";
    let said = output(scratch.run(&["web", "app", "--reset-command", command]).exits(3));
    assert!(said.contains("stop-commands"));
    assert_no_command_in(&said);
}

#[test]
fn text_that_is_no_command_is_printed_as_it_is() {
    let message = "Cart::add failed for items[0] --- see #12";
    let ran = explore_in(&throwing(message, "Go"), "app", &[]).exits(1);
    assert!(ran.stdout.contains(message));
}
