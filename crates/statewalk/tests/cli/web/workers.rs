//! Several browsers on one run.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use statewalk_core::State;

use super::goal::{start, stop_when};
use super::server::{Reply, Server};
use super::site::{LOGIN, WITH_PASSWORD, guarded};
use super::{explore, explore_in, page};
use crate::support::Scratch;
use crate::survival::{RESUME, saved};

const THREE: [&str; 2] = ["--workers", "3"];

#[test]
fn three_workers_find_the_states_findings_and_coverage_that_one_does() {
    for name in ["coverage", "deep"] {
        let (alone, together) = (explore(&page(name), &[]), explore(&page(name), &THREE));
        assert_eq!((together.code, together.findings()), (alone.code, alone.findings()));
        for field in ["states", "coverage"] {
            assert_eq!(together.summary[field], alone.summary[field], "{field} of {name}");
        }
    }
}

#[test]
fn a_run_is_resumed_with_another_number_of_workers_and_keeps_to_its_actions() {
    let (scratch, page) = (Scratch::new(), page("resumed"));
    scratch.write("statewalk.toml", "workers = 3\nhang-after = '30s'\ntime = '120s'");
    assert_eq!(scratch.run(&["web", &page, "--actions", "8"]).summary["actions"], 8);
    let resumed = scratch.run(&[&RESUME[..], &["--workers", "2", "--actions", "5"]].concat());
    assert_eq!(resumed.summary["actions"], 13);
    assert_eq!(saved(&scratch).unwrap().graph.reset.arrivals.len(), 1);
}

#[test]
fn each_worker_signs_in_and_hides_the_sessions_of_all() {
    // It has no end, and each page's title lists the sessions that have been past the first.
    let mut tickets = BTreeSet::new();
    let app = guarded("sign_in", move |request| {
        let path = request.path().trim_end_matches('/');
        tickets.extend(path.ends_with("door").then(|| request.header("cookie").to_owned()));
        let links = ["red", "blue"].map(|door| format!("<a href={path}/{door}-door>{door}</a> "));
        Some(Reply::new("200", &format!("<title>{tickets:?}</title>{}", links.concat())))
    });
    let scratch = Scratch::new();
    let flags = [&LOGIN[..], &["--workers", "2", "--actions", "100000"]].concat();
    let lists_both = |state: &State| state.title.matches("session=").count() == 2;
    let running = start(&scratch, &WITH_PASSWORD, &app.url(""), &flags);
    stop_when(&scratch, running, |record| record.graph.states.iter().any(lists_both));
    let states = saved(&scratch).unwrap().graph.states;
    assert!(states.iter().any(lists_both));
    assert!(states.iter().all(|state| !state.title.contains("ticket-")));
    assert_eq!(app.requests().iter().filter(|target| *target == "/session").count(), 2);
}

#[test]
fn workers_check_a_baseline_with_its_pins_and_find_a_change_once() {
    let scratch = Scratch::new();
    let app = |shop: &str| {
        let way =
            |to| format!("<button onclick=\"main.innerHTML = '<h1>{to}</h1>'\">{to}</button>");
        let ways = ["Basket", "Help", "Orders", "Offers"].map(way).concat();
        let zone = "zone.textContent = Intl.DateTimeFormat().resolvedOptions().timeZone";
        format!("<p>{shop}<p id=zone><div id=main>{ways}</div><script>{zone}</script>")
    };
    scratch.write("app/index.html", &app("Corner shop"));
    explore_in(&scratch, "app", &[]).exits(0);
    let accept = ["accept", "statewalk-run", "--baseline", "app.baseline"];
    scratch.start_with(&[("TZ", "Asia/Tokyo")], &accept).finish().exits(0);
    let check = [&["check", "app.baseline"][..], &THREE].concat();
    assert!(scratch.run(&check).exits(0).stdout.contains("0 changes against the baseline."));
    scratch.write("app/index.html", &app("Market"));
    assert_eq!(scratch.run(&check).exits(1).summary["changes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_browser_is_added_for_files_and_not_for_a_server_whose_links_may_change_its_data() {
    super::not_in_firefox!("it never gets an added browser");
    let has_added_one = |header: &'static str, steps: usize| {
        let app = Server::with(move |request| {
            thread::sleep(Duration::from_millis(150));
            let link = |number| format!("<a href=/{}>Go</a> ", "a".repeat(number));
            let page =
                format!("<h1>{}</h1>{}", request.path(), String::from_iter((1..20).map(link)));
            Some(Reply::new("200", &page).header(header, "Mon, 01 Jan 2024 00:00:00 GMT"))
        });
        let scratch = Scratch::new();
        let running = scratch.start_with(&[], &["web", &app.url(""), "--time", "120s", "-v"]);
        let is_added = || scratch.read("stderr").contains("worker=1");
        stop_when(&scratch, running, |_| is_added() || app.requests().len() > steps);
        is_added()
    };
    let has_cores = thread::available_parallelism().unwrap().get() > 1;
    assert_eq!(has_added_one("Last-Modified", 300), has_cores);
    assert!(!has_added_one("Date", 70));
}

#[test]
fn an_app_that_opens_in_no_worker_is_one_error() {
    let app = Server::start();
    let ran = Scratch::new().run(&[&["web", &app.url("status/404")][..], &THREE].concat());
    assert_eq!(ran.stderr.matches("A worker has stopped").count(), 1, "{}", ran.stderr);
    ran.fails_saying(3, &["it answered 404"]);
}

#[test]
fn a_bad_number_of_workers_and_a_reset_command_are_refused() {
    let (scratch, page) = (Scratch::new(), page("empty"));
    for count in ["0", "1025", "many"] {
        scratch.run(&["web", &page, "--workers", count]).fails_saying(2, &["from 1 to 1024"]);
    }
    let resetting = scratch.run(&["web", &page, "--workers", "2", "--reset-command", "true"]);
    resetting.fails_saying(2, &["--reset-command", "--workers 1"]);
}
