//! `statewalk web` in a real browser, on the pages in tests/pages.

mod addresses;
mod against;
mod app;
mod bad_input;
mod baselines;
mod by_hand;
mod collect;
mod connect;
mod controls;
mod credentials;
#[cfg(target_os = "linux")]
mod endings;
mod export;
mod findings;
mod goal;
mod grid;
mod harm;
mod heuristics;
mod isolation;
mod jobs;
mod leaks;
mod obstacles;
mod oracles;
mod order;
mod platforms;
mod reach;
mod report;
#[cfg(target_os = "linux")]
mod resuming;
mod runs;
mod secrets;
mod selenium;
mod server;
mod sessions;
mod signing_in;
mod site;
mod source_maps;
#[cfg(target_os = "linux")]
mod starting;
mod states;
mod strategies;
mod survive;
mod unhooked;
mod verdicts;
mod waiting;
mod workers;

use crate::support::{Ran, Scratch};

const PAGES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pages");
const MODULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../node_modules");
pub const WRAPPED_BROWSER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/web/browser.sh");
const WINDOWLESS_BROWSER: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/web/windowless.sh");

/// Ends a test that cannot apply to Firefox, if that is the browser. docs/reference/browsers.md has the limits.
macro_rules! not_in_firefox {
    ($reason:expr) => {
        if $crate::support::in_firefox() {
            return println!("Not in Firefox: {}", $reason);
        }
    };
}
use not_in_firefox;

fn page(name: &str) -> String {
    format!("{PAGES}/{name}.html")
}

/// Explores until nothing is left. A busy machine must not pass for a hang.
#[track_caller]
fn explore_in(scratch: &Scratch, subject: &str, flags: &[&str]) -> Ran {
    let mut arguments = [&["web", subject], flags].concat();
    for default in [["--time", "120s"], ["--seed", "1"], ["--hang-after", "30s"]] {
        if !flags.contains(&default[0]) {
            arguments.extend(default);
        }
    }
    let ran = scratch.run(&arguments);
    assert_eq!(ran.summary["stop_reason"], "exhausted", "{}{}", ran.stderr, ran.stdout);
    ran
}

#[track_caller]
fn explore(subject: &str, flags: &[&str]) -> Ran {
    explore_in(&Scratch::new(), subject, flags)
}

#[track_caller]
fn findings_on(name: &str) -> Vec<String> {
    explore(&page(name), &[]).exits(1).findings()
}
