//! Walks that stop, are killed or fill the disk, and then go on.

use rustix::process::Signal;

use super::command;
use crate::support::{Scratch, wait_until};
use crate::survival::{self, RESUME, saved};

const COUNTS: [&str; 3] = ["actions", "sequences_by_depth", "categories"];

fn long_walk() -> Vec<&'static str> {
    command("innocent.Endless", &["--depth", "16", "--strategy", "protocol"])
}

#[test]
fn kills_lose_nothing() {
    survival::kills_lose_nothing(&long_walk(), &COUNTS);
}

#[test]
fn a_kill_while_replacing_a_run_leaves_one_of_the_two() {
    survival::a_kill_while_replacing_a_run_leaves_one_of_the_two(&long_walk());
}

#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    survival::a_full_disk_is_an_error_that_loses_nothing(&long_walk(), &COUNTS);
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    survival::a_newer_format_is_refused_and_left_alone(&long_walk());
}

#[test]
fn a_kill_during_a_long_call_keeps_the_depths_that_were_done() {
    let scratch = Scratch::new();
    let running = scratch.start(&command("innocent.Waits", &["--hang-after", "10m"]));
    wait_until("an account is saved", || saved(&scratch).is_some_and(|run| !run.walks.is_empty()));
    running.signal(Signal::KILL);
    running.finish();
    let reported = scratch.run(&["report", "statewalk-run"]).exits(0);
    assert_eq!(reported.summary["sequences_by_depth"][0], 1);
}

#[test]
fn a_package_goes_on_with_the_classes_that_are_not_finished() {
    let (scratch, start) = (Scratch::new(), command("mixed.*", &[]));
    let uncut = Scratch::new().run(&start).exits(1);
    scratch.run(&[&start[..], &["--actions", "3"]].concat());
    let before = saved(&scratch).unwrap();
    let finished: Vec<bool> = before.walks.iter().map(|walk| walk.stop_reason.is_final()).collect();
    assert_eq!(finished, [true, false]);
    let mut resumed = scratch.run(&RESUME).exits(1);
    assert!(resumed.stderr.contains("mixed.Good starts again"));
    assert!(!resumed.stderr.contains("mixed.Bad starts again"));
    for varying in ["seconds", "seed"] {
        resumed.summary[varying] = uncut.summary[varying].clone();
    }
    assert_eq!(resumed.summary, uncut.summary);
}
