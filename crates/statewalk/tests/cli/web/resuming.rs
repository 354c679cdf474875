//! Runs that stop, are killed or fill the disk, and then go on.

use std::fs;

use rustix::process::Signal;

use super::page;
use crate::support::Scratch;
use crate::survival::{self, RESUME, files, saved, under_way};

fn start(page: &str) -> Vec<&str> {
    vec!["web", page, "--time", "120s", "--seed", "1", "--hang-after", "30s"]
}

const MANY_SCREENS: &str = "resumed";

#[test]
fn kills_lose_nothing() {
    survival::kills_lose_nothing(&start(&page(MANY_SCREENS)), &["seed"]);
}

#[test]
fn a_kill_while_replacing_a_run_leaves_one_of_the_two() {
    survival::a_kill_while_replacing_a_run_leaves_one_of_the_two(&start(&page("deep")));
}

#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    survival::a_full_disk_is_an_error_that_loses_nothing(&start(&page(MANY_SCREENS)), &["seed"]);
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    survival::a_newer_format_is_refused_and_left_alone(&start(&page("deep")));
}

#[test]
fn further_actions_add_to_the_counts_at_the_same_level_and_keep_the_pictures() {
    let (scratch, page) = (Scratch::new(), page("deep"));
    let pictures =
        || statewalk_store::load(&scratch.path("statewalk-run/run.sqlite")).unwrap().pictures;
    let first = scratch.run(&[&start(&page)[..], &["--actions", "3", "--level", "2"]].concat());
    let before = pictures();
    let second = scratch.run(&[&RESUME[..], &["--actions", "2"]].concat());
    assert_eq!((&second.summary["actions"], &second.summary["states"]), (&5.into(), &1.into()));
    assert!(second.summary["seconds"].as_f64() > first.summary["seconds"].as_f64());
    assert!(before.iter().all(|(of, jpeg)| pictures()[of] == *jpeg) && !before.is_empty());
}

#[test]
fn a_run_in_use_is_refused_and_an_interrupted_one_gets_a_new_ending() {
    let (scratch, page) = (Scratch::new(), page(MANY_SCREENS));
    let running = under_way(&scratch, &start(&page));
    running.signal(Signal::STOP);
    let folder = scratch.path("statewalk-run");
    Scratch::new()
        .run(&["resume", folder.to_str().unwrap()])
        .fails_saying(2, &["another statewalk"]);
    running.signal(Signal::INT);
    running.signal(Signal::CONT);
    running.finish().exits(130);
    assert_eq!(scratch.run(&RESUME).exits(1).summary["stop_reason"], "exhausted");

    let finished = files(&scratch);
    assert!(scratch.run(&RESUME).exits(1).stderr.contains("nothing to resume"));
    assert!(files(&scratch) == finished);
}

#[test]
fn an_app_that_is_gone_costs_the_run_nothing_and_can_be_named_anew() {
    let (scratch, html) = (Scratch::new(), fs::read_to_string(page("deep")).unwrap());
    scratch.write("app/index.html", &html);
    scratch.run(&[&start("app")[..], &["--actions", "2"]].concat()).exits(0);
    let before = files(&scratch);
    fs::rename(scratch.path("app"), scratch.path("moved")).unwrap();
    scratch.run(&RESUME).fails_saying(2, &["app"]);
    assert!(files(&scratch) == before);
    let ran = scratch.run(&[&RESUME[..], &["--url", "moved"]].concat()).exits(1);
    assert_eq!(ran.summary["states"], 6);
}

#[test]
fn a_killed_run_of_the_first_release_goes_on() {
    let scratch = Scratch::new();
    let buttons = "<button onclick='null.total'>Pay</button><button>Log</button>";
    scratch.write("app/index.html", &format!("<title>Till</title><h1>Till</h1>{buttons}"));
    survival::restore(&scratch, include_str!("../../../../store/tests/format-3/web.sql"), 12);
    let before = saved(&scratch).unwrap();
    let ran = scratch.run(&[&RESUME[..], &["--url", "app"]].concat()).exits(1);
    assert!(ran.summary["actions"].as_u64().unwrap() > before.actions);
    assert_eq!(saved(&scratch).unwrap().graph.reset.arrivals.len(), 1, "another start state");
}
