//! The paper's strategies put nothing into the page's own world.

use super::explore;
use super::server::Server;

#[test]
fn an_unhooked_page_is_untouched_and_is_still_waited_for_and_checked() {
    let flags = ["--strategy", "def", "--invariant", "!window.isBroken"];
    let ran = explore(&Server::start().url("untouched.html"), &flags).exits(1);
    let steps = r#"click button "Open", click button "Next""#;
    assert_eq!(ran.findings(), [format!("invariant: !window.isBroken is false <- {steps}")]);
}

#[test]
fn the_same_page_notices_the_hooks_of_the_default_strategy() {
    let ran = explore(&Server::start().url("untouched.html"), &[]).exits(1);
    assert_eq!(ran.findings(), [r#"rejection: Error: touched <- click button "Open""#]);
}
