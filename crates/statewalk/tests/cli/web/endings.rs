//! However a run ends, its browser ends too.

use std::fs;

use rustix::process::Signal;

use super::server::Server;
use super::{WRAPPED_BROWSER, explore_in, page};
use crate::support::{Ran, Scratch, wait_until};

fn signal_midway(scratch: &Scratch, signal: Signal) -> Ran {
    let server = Server::start();
    let url = server.url("endless.html");
    let running = scratch.start(&["web", &url, "--time", "10m", "--browser", WRAPPED_BROWSER]);
    wait_until("it has clicked", || server.requests().iter().any(|path| path.starts_with("/slow")));
    assert!(browser_is_alive(scratch));
    running.signal(signal);
    running.finish()
}

fn browser_is_alive(scratch: &Scratch) -> bool {
    let groups = scratch.read("browser-groups");
    assert!(!groups.is_empty());
    fs::read_dir("/proc").unwrap().flatten().any(|process| {
        let stat = fs::read_to_string(process.path().join("stat")).unwrap_or_default();
        // After the name come the state, the parent and the group.
        let fields: Vec<&str> = stat.rsplit(')').next().unwrap().split_whitespace().collect();
        matches!(fields[..], [state, _, group, ..] if state != "Z" && groups.lines().any(|ours| ours == group))
    })
}

fn assert_nothing_is_left(scratch: &Scratch) {
    wait_until("the browser is gone", || !browser_is_alive(scratch));
    assert_eq!(fs::read_dir(scratch.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_finished_run_leaves_no_browser() {
    let scratch = Scratch::new();
    explore_in(&scratch, &page("empty"), &["--browser", WRAPPED_BROWSER]).exits(3);
    assert_nothing_is_left(&scratch);
}

#[test]
fn a_failed_run_leaves_no_browser() {
    let scratch = Scratch::new();
    scratch.run(&["web", &Server::start().url("hang-up"), "--browser", WRAPPED_BROWSER]).exits(3);
    assert_nothing_is_left(&scratch);
}

#[test]
fn ctrl_c_saves_reports_and_leaves_no_browser() {
    let scratch = Scratch::new();
    let ran = signal_midway(&scratch, Signal::INT).exits(130);
    assert_eq!(ran.summary["stop_reason"], "interrupted");
    assert!(scratch.path("statewalk-run/report.html").is_file());
    assert_nothing_is_left(&scratch);
}

#[test]
fn a_killed_run_leaves_no_browser_and_can_still_be_reported() {
    let scratch = Scratch::new();
    signal_midway(&scratch, Signal::KILL);
    wait_until("the browser is gone", || !browser_is_alive(&scratch));
    scratch.run(&["report", "statewalk-run"]).exits(0);
}
