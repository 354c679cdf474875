//! What every kind of run must survive. Each check takes a command that starts a run, in the
//! default folder, which lasts a few seconds and always ends alike.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Resource, Rlimit, Signal, prlimit};
use serde_json::Value;
use statewalk_core::Record;

use crate::support::{Ran, Running, Scratch, wait_until};

pub const RESUME: [&str; 4] = ["resume", "statewalk-run", "--time", "120s"];
const REPORT: [&str; 2] = ["report", "statewalk-run"];
const STORE: &str = "statewalk-run/run.sqlite";

pub fn saved(scratch: &Scratch) -> Option<Record> {
    statewalk_store::load(&scratch.path(STORE)).ok().map(|run| run.record)
}

/// Returns once the run has saved its first action.
pub fn under_way<'a>(scratch: &'a Scratch, start: &[&str]) -> Running<'a> {
    let running = scratch.start(start);
    wait_until("an action is saved", || saved(scratch).is_some_and(|record| record.actions > 0));
    running
}

fn kill_within(running: Running, millis: u64, moments: &mut fastrand::Rng) {
    thread::sleep(Duration::from_millis(moments.u64(..millis)));
    running.signal(Signal::KILL);
    running.finish();
}

fn assert_same(resumed: &Ran, uncut: &Ran, fields: &[&str]) {
    assert_eq!(
        (resumed.code, resumed.findings()),
        (uncut.code, uncut.findings()),
        "{}",
        resumed.stderr
    );
    for field in ["stop_reason", "states", "transitions"].iter().chain(fields) {
        assert_ne!(uncut.summary[field], Value::Null);
        assert_eq!(resumed.summary[field], uncut.summary[field], "{field}");
    }
}

/// `fields` are those of the summary that must be as in an uncut run, beside the usual ones.
pub fn kills_lose_nothing(start: &[&str], fields: &[&str]) {
    let (uncut, scratch) = (Scratch::new().run(start), Scratch::new());
    let (mut moments, mut actions) = (fastrand::Rng::with_seed(1), 0);
    kill_within(under_way(&scratch, start), 100, &mut moments);
    for _ in 0..4 {
        let reported = scratch.run(&REPORT).exits(0).summary["actions"].as_u64().unwrap();
        assert!(reported >= actions.max(1));
        actions = reported;
        kill_within(scratch.start(&RESUME), 1500, &mut moments);
    }
    assert_same(&scratch.run(&RESUME), &uncut, fields);
}

pub fn a_kill_while_replacing_a_run_leaves_one_of_the_two(start: &[&str]) {
    let (scratch, mut moments) = (Scratch::new(), fastrand::Rng::with_seed(2));
    let brief = [start, &["--actions", "2"]].concat();
    for _ in 0..3 {
        assert_eq!(scratch.run(&brief).summary["stop_reason"], "actions");
        let running = scratch.start(start);
        let summary = scratch.path("statewalk-run/summary.json");
        wait_until("the old run is being replaced", || {
            !summary.exists() || saved(&scratch).is_some_and(|record| record.actions > 2)
        });
        kill_within(running, 5, &mut moments);
        scratch.run(&REPORT).exits(0);
    }
    assert_eq!(scratch.run(&RESUME).summary["stop_reason"], "exhausted");
}

/// The limit comes once the browser or JVM has started, so that it binds only statewalk.
pub fn a_full_disk_is_an_error_that_loses_nothing(start: &[&str], fields: &[&str]) {
    let (uncut, scratch) = (Scratch::new().run(start), Scratch::new());
    let running = scratch.start(start);
    wait_until("the store is made", || scratch.path(STORE).exists());
    let limit = Rlimit { current: Some(16_384), maximum: Some(16_384) };
    prlimit(Some(running.pid()), Resource::Fsize, limit).unwrap();
    running.finish().fails_saying(3, &["cannot save the run", "disk's space"]);
    scratch.run(&REPORT).exits(0);
    assert_same(&scratch.run(&RESUME), &uncut, fields);
}

pub fn a_newer_format_is_refused_and_left_alone(start: &[&str]) {
    let scratch = Scratch::new();
    scratch.run(&[start, &["--actions", "2"]].concat());
    let mut store = fs::read(scratch.path(STORE)).unwrap();
    // The last byte of SQLite's `user_version`.
    store[63] = 99;
    fs::write(scratch.path(STORE), store).unwrap();
    let before = files(&scratch);
    for command in [&REPORT[..], &RESUME, &["replay", "statewalk-run", "0"]] {
        scratch.run(command).fails_saying(2, &["format 99", "Upgrade"]);
        assert!(files(&scratch) == before);
    }
}

pub fn files(scratch: &Scratch) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(scratch.path("statewalk-run")).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

/// Makes the default run folder from the SQL of a stored run, cut after so many events.
pub fn restore(scratch: &Scratch, sql: &str, events: usize) {
    fs::create_dir_all(scratch.path("statewalk-run")).unwrap();
    let sql = format!("{sql}; DELETE FROM events WHERE place > {events}");
    rusqlite::Connection::open(scratch.path(STORE)).unwrap().execute_batch(&sql).unwrap();
}
