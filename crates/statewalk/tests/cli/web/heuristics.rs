//! What users can tell statewalk about their app.

use std::fs;
use std::net::{TcpListener, TcpStream};

use super::goal::{GOAL, confirmed, reach_in, start};
use super::server::{Reply, Server};
use super::{PAGES, explore, explore_in, page};
use crate::support::{Scratch, wait_until};

/// Which of the page's five controls were used.
#[track_caller]
fn used_with(flags: &[&str]) -> Vec<&'static str> {
    let server = Server::start();
    explore(&server.url("site/sections.html"), flags).exits(0);
    let controls = ["hats", "shoes", "plan", "save", "chat"];
    controls.into_iter().filter(|control| server.was_asked_for(control)).collect()
}

#[test]
fn excluded_urls_are_never_opened() {
    let flags = ["--exclude", "*/billing/*", "--exclude", "*/hats"];
    assert_eq!(used_with(&flags), ["shoes", "save", "chat"]);
}

#[test]
fn only_the_first_page_and_included_urls_are_opened() {
    assert_eq!(used_with(&["--include", "*/shop/*"]), ["hats", "shoes", "save", "chat"]);
}

#[test]
fn controls_within_an_excluded_selector_are_left_alone() {
    assert_eq!(used_with(&["--exclude-selector", ".chat"]), ["hats", "shoes", "plan", "save"]);
}

#[test]
fn only_controls_within_an_included_selector_are_used() {
    assert_eq!(used_with(&["--include-selector", "main"]), ["save"]);
}

#[test]
fn findings_are_ignored_by_message_or_by_id() {
    let ran = explore(&page("thrown"), &["--ignore", "TypeError: * of null*"]).exits(1);
    assert_eq!(confirmed(&ran), ["rejection: Error: refused"]);
    let id = ran.summary["findings"][0]["id"].as_str().unwrap();
    let flags = ["--ignore", "TypeError: * of null*", "--ignore", id];
    assert_eq!(explore(&page("thrown"), &flags).exits(0).findings(), [""; 0]);
}

#[test]
fn a_broken_invariant_is_a_finding_with_its_steps() {
    let flags =
        ["--invariant", "stock >= 0", "--invariant", "document.querySelector('h1') !== null"];
    let ran = explore(&page("site/basket"), &flags).exits(1);
    let [finding] = &confirmed(&ran)[..] else { panic!("one invariant breaks") };
    assert!(finding.starts_with("invariant: ") && finding.contains("stock >= 0"));
    assert!(ran.findings()[0].ends_with(r#"<- click button "Take the last one""#));
}

#[test]
fn the_config_gives_values_by_label_and_by_name() {
    let scratch = Scratch::new();
    scratch
        .write("statewalk.toml", "[values]\n'Voucher code' = 'SPRING-7731'\ntenant = 'blue heron'");
    reach_in(&scratch, &[], &page("site/voucher"), &[]);
}

#[test]
fn the_serve_command_is_started_waited_for_and_stopped() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let (scratch, served) = (Scratch::new(), page("reach/parts/inner"));
    let port = address.port();
    // The last command keeps the shell as the server's parent.
    let command = format!("sleep 1; node '{PAGES}/../cli/web/serve.mjs' '{served}' {port}; true");
    reach_in(&scratch, &[], &format!("http://{address}/"), &["--serve-command", &command]);
    wait_until("the server is gone", || TcpStream::connect(address).is_err());
}

#[test]
fn a_serve_command_that_fails_is_an_error_with_its_output() {
    let scratch = Scratch::new();
    let unused = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    scratch.write("serve.sh", "echo no database >&2; exit 7");
    let running =
        start(&scratch, &[], &format!("http://{unused}/"), &["--serve-command", "sh serve.sh"]);
    running.finish().fails_saying(3, &["no database"]);
}

#[test]
fn the_reset_command_restores_the_data_that_a_replay_needs() {
    let scratch = Scratch::new();
    let claimed = scratch.path("claimed");
    let server = Server::with(move |request| {
        let claim = || if fs::File::create_new(&claimed).is_ok() { "yours" } else { "taken" };
        (request.path() == "/claim").then(|| Reply::new("200", claim()))
    });
    let flags = ["--reset-command", "rm -f claimed"];
    let ran = explore_in(&scratch, &server.url("site/single_use.html"), &flags).exits(1);
    assert_eq!(confirmed(&ran), [GOAL]);
}

#[test]
fn a_reset_command_that_fails_is_an_error() {
    let scratch = Scratch::new();
    let running = start(&scratch, &[], &page("deep"), &["--reset-command", "exit 7"]);
    running.finish().fails_saying(3, &["reset"]);
}
