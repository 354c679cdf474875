//! However a run ends, it leaves a report, and neither a JVM nor the class's files.

use std::fs;
use std::path::PathBuf;

use rustix::process::Signal;

use super::{command, entries, run};
use crate::support::{Ran, Scratch, wait_until};

/// Signals statewalk while the class is being called, and waits until that JVM is gone.
fn signal_midway(scratch: &Scratch, signal: Signal) -> Ran {
    let running = scratch.start(&command("innocent.Waits", &["--hang-after", "10m"]));
    let mut pid = String::new();
    wait_until("the class is called", || {
        let read = |folder: PathBuf| fs::read_to_string(folder.join("work/pid")).ok();
        pid = entries(scratch.path("tmp")).find_map(read).unwrap_or_default();
        pid.ends_with('\n')
    });
    assert!(is_alive(&pid));
    running.signal(signal);
    let ran = running.finish();
    wait_until("the JVM is gone", || !is_alive(&pid));
    ran
}

fn is_alive(pid: &str) -> bool {
    fs::read_to_string(format!("/proc/{}/stat", pid.trim())).is_ok_and(|stat| !stat.contains(") Z"))
}

#[test]
fn ctrl_c_saves_reports_and_leaves_no_jvm() {
    let scratch = Scratch::new();
    let ran = signal_midway(&scratch, Signal::INT).exits(130);
    assert_eq!(ran.summary["stop_reason"], "interrupted");
    assert!(scratch.path("statewalk-run/report.html").is_file());
    assert_eq!(entries(scratch.path("tmp")).count(), 0);
}

#[test]
fn a_killed_run_leaves_no_jvm_and_can_still_be_reported() {
    let scratch = Scratch::new();
    signal_midway(&scratch, Signal::KILL);
    scratch.run(&["report", "statewalk-run"]).exits(0);
}

#[test]
fn the_class_writes_into_a_temporary_folder_that_is_then_removed() {
    let scratch = Scratch::new();
    let ran = scratch.run(&command("innocent.Scribbles", &[])).exits(1);
    assert!(ran.findings()[0].contains("/tmp/statewalk-jvm-"));
    assert!(!scratch.path("scribble").exists());
    assert_eq!(entries(scratch.path("tmp")).count(), 0);
}

#[test]
fn a_walk_stops_at_its_limit_of_actions_and_says_how_far_it_got() {
    let ran = run("innocent.Endless", &["--depth", "60", "--actions", "20"]).exits(0);
    assert_eq!(ran.summary["stop_reason"], "actions");
    assert!(ran.summary["actions"].as_u64().unwrap() <= 20);
    assert!(ran.stdout.contains("It stopped within depth"));
}

#[test]
fn a_walk_stops_when_its_time_is_up_even_within_a_call() {
    let ran = run("innocent.Waits", &["--time", "10s", "--hang-after", "10m"]).exits(3);
    assert_eq!([&ran.summary["stop_reason"], &ran.summary["verdict"]], ["time", "inconclusive"]);
}
