//! What is tried first, and which timers fire before their time.

use super::explore;
use super::server::Server;
use crate::support::Scratch;

#[test]
fn a_timer_that_is_due_with_another_is_fired_early_too() {
    let server = Server::start();
    explore(&server.url("order/twin_timers.html"), &[]).exits(0);
    assert!(server.requests().iter().any(|target| target.ends_with("/hurried")));
}

#[test]
fn a_workers_deadline_is_not_fired_early_after_it_has_told_of_progress() {
    let server = Server::start();
    explore(&server.url("order/timer_after_worker.html"), &[]).exits(0);
    let was = |word| server.requests().iter().any(|target| target.ends_with(word));
    assert!(was("/due") && !was("/hurried"), "{:?}", server.requests());
}

fn requests_of_first_actions(page: &str, actions: &str) -> Vec<String> {
    let server = Server::start();
    let url = server.url(&format!("order/{page}.html"));
    let flags = ["--actions", actions, "--seed", "1", "--time", "120s", "--hang-after", "30s"];
    Scratch::new().run(&[&["web", &url][..], &flags].concat()).exits(0);
    server.requests()
}

#[test]
fn each_section_of_the_navigation_is_visited_before_the_other_controls() {
    let requests = requests_of_first_actions("sections", "8");
    for section in ["orders", "people", "stock", "yearly"] {
        assert!(requests.iter().any(|target| target.ends_with(section)), "{requests:?}");
    }
}

#[test]
fn a_navigation_without_end_does_not_keep_the_walk_from_a_button() {
    let requests = requests_of_first_actions("endless_navigation", "40");
    assert!(requests.iter().any(|target| target.ends_with("/bought")), "{requests:?}");
}

#[test]
fn cancel_comes_after_the_controls_beside_it() {
    let requests = requests_of_first_actions("cancel_last", "4");
    let mut clicked = requests.iter().filter_map(|target| target.strip_prefix("/status/200/"));
    assert_eq!(clicked.nth(3), Some("Cancel"), "{requests:?}");
}
