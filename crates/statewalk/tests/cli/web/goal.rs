//! Walks a page until its goal, a thrown `Error("goal")`, is confirmed, and no further.

use std::thread;
use std::time::Duration;

use rustix::process::Signal;
use statewalk_core::Record;

use super::server::Server;
use crate::support::{Ran, Running, Scratch, wait_until};

pub const GOAL: &str = "exception: Error: goal";

/// One test for each `name => page`, which must reach the page's goal and find nothing else.
macro_rules! goals {
    ($folder:literal: $($name:ident => $page:literal,)*) => {$(
        #[test]
        fn $name() {
            $crate::web::goal::reach_on(concat!($folder, "/", $page));
        }
    )*};
}
pub(super) use goals;

#[track_caller]
pub fn reach_on(name: &str) -> Ran {
    reach(&Server::start().url(&format!("{name}.html")), &[])
}

#[track_caller]
pub fn reach(url: &str, flags: &[&str]) -> Ran {
    reach_in(&Scratch::new(), &[], url, flags)
}

#[track_caller]
pub fn reach_in(scratch: &Scratch, variables: &[(&str, &str)], url: &str, flags: &[&str]) -> Ran {
    let running = start(scratch, variables, url, flags);
    let ran = stop_when(scratch, running, |record| has_confirmed(record, "Error: goal"));
    assert_eq!(confirmed(&ran), [GOAL]);
    ran
}

/// The limit on actions ends a walk that misses its goal. A busy machine must not pass for a hang.
pub fn start<'a>(
    scratch: &'a Scratch,
    variables: &[(&str, &str)],
    url: &str,
    flags: &[&str],
) -> Running<'a> {
    let mut arguments = [&["web", url], flags].concat();
    let limits = [["--actions", "600"], ["--time", "120s"], ["--hang-after", "30s"]];
    for default in limits.into_iter().chain([["--seed", "1"]]) {
        if !flags.contains(&default[0]) {
            arguments.extend(default);
        }
    }
    scratch.start_with(variables, &arguments)
}

/// Reads the store as it grows, and presses Ctrl-C once it holds enough. The run may end sooner.
pub fn stop_when(scratch: &Scratch, running: Running, is_enough: impl Fn(&Record) -> bool) -> Ran {
    wait_until("the walk has gone far enough", || {
        thread::sleep(Duration::from_millis(100));
        let has_failed = scratch.read("stderr").lines().any(|line| line.starts_with("error:"));
        if has_failed || scratch.path("statewalk-run/summary.json").exists() {
            return true;
        }
        let run = statewalk_store::load(&scratch.path("statewalk-run/run.sqlite"));
        let is_done = run.is_ok_and(|run| is_enough(&run.record));
        if is_done {
            running.signal(Signal::INT);
        }
        is_done
    });
    let ran = running.finish();
    // Shown only if the test fails.
    println!("{}{}{}", ran.stderr, ran.stdout, ran.summary);
    assert!(matches!(ran.code, Some(0 | 1 | 130)), "it exited with {:?}", ran.code);
    ran
}

pub fn has_confirmed(record: &Record, phrase: &str) -> bool {
    let mut findings = record.findings.iter();
    findings.any(|finding| finding.reproduced() && finding.fault.message.contains(phrase))
}

/// Every finding as `kind: message`, sorted. Each must have been reproduced.
#[track_caller]
pub fn confirmed(ran: &Ran) -> Vec<String> {
    for finding in ran.summary["findings"].as_array().unwrap() {
        assert_eq!(finding["reproduced"], true, "{finding}");
    }
    ran.findings().iter().map(|line| line.split(" <- ").next().unwrap().into()).collect()
}
