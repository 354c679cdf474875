//! A baseline within a longer run: exploring after it, being cut short, resuming, and reports for CI.

use rustix::process::Signal;

use super::super::explore_in;
use super::super::server::{Reply, Server};
use super::{ACCEPT, FILE, SHOP, accepted, assert_holds, changes, edit};
use crate::support::{Scratch, wait_until};

#[test]
fn web_checks_first_and_then_explores_and_resuming_keeps_the_changes() {
    let scratch = accepted(SHOP);
    edit(&scratch, r#""Thank you", "#, r#""Thank you", "Nowhere", "#);
    scratch.write("statewalk.toml", "baseline = 'app.baseline'\njunit = 'out/junit.xml'");
    scratch.write("step.md", "An earlier command's\n");
    let variables = [("GITHUB_STEP_SUMMARY", "step.md")];
    let arguments = ["web", "app", "--time", "120s", "--markdown", "./step.md"];
    let ran = scratch.start_with(&variables, &arguments).finish().exits(1);
    assert_eq!((changes(&ran).len(), ran.findings().len()), (1, 1));
    assert_holds(&scratch.read("out/junit.xml"), &["failures=\"2\"", "Nowhere"]);
    assert_holds(&scratch.read("step.md"), &["An earlier command's\n", "Nowhere"]);

    assert_eq!(changes(&scratch.run(&["resume", "statewalk-run"]).exits(1)), changes(&ran));
    scratch.run(&["report", "statewalk-run", "--markdown", "step.md"]).exits(2);
    scratch.run(&["report", "statewalk-run", "--markdown", "new.md"]).exits(0);
    assert_holds(&scratch.read("new.md"), &["Nowhere"]);
}

#[test]
fn a_check_that_is_cut_short_never_passes_not_even_when_its_run_is_resumed() {
    let scratch = accepted(SHOP);
    let arguments = ["web", "app", "--baseline", FILE, "--actions", "2", "--junit", "junit.xml"];
    let said = scratch.run(&arguments).exits(3).stdout;
    assert!(said.contains("The check is incomplete") && !said.contains("0 changes"));
    assert_holds(&scratch.read("junit.xml"), &["errors=\"1\""]);
    let said = scratch.run(&["resume", "statewalk-run", "--time", "120s"]).exits(3).stdout;
    assert_holds(&said, &["The check is incomplete"]);
}

#[test]
fn ctrl_c_or_a_lost_app_while_recording_leaves_the_file_as_it_was() {
    let scratch = Scratch::new();
    let server = Server::with(|request| (request.path() == "/").then(|| Reply::new("200", SHOP)));
    explore_in(&scratch, &server.url(""), &[]);
    scratch.run(&ACCEPT).exits(0);
    let before = scratch.read(FILE);

    let accept_at = |url: &str| scratch.start(&[&ACCEPT[..], &["--url", url]].concat());
    let running = accept_at(&server.url("never"));
    wait_until("the page is asked for", || server.was_asked_for("never"));
    running.signal(Signal::INT);
    running.finish().exits(130);
    accept_at(&server.url("hang-up")).finish().exits(3);
    assert_eq!(scratch.read(FILE), before);
}
