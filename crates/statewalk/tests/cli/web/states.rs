//! Which screens count as one state, and what repeats from run to run.

use super::{explore, page};
use crate::support::Scratch;

#[test]
fn clocks_counters_random_ids_and_more_rows_make_no_state() {
    assert_eq!(explore(&page("noisy"), &[]).exits(0).summary["states"], 2);
}

#[test]
fn random_ids_that_read_like_words_make_no_state() {
    assert_eq!(explore(&page("wordlike_ids"), &[]).exits(0).summary["states"], 2);
}

#[test]
fn headings_keep_states_apart() {
    assert_eq!(explore(&page("headings"), &[]).exits(0).summary["states"], 3);
}

#[test]
fn hash_routes_keep_states_apart_but_anchors_do_not() {
    assert_eq!(explore(&page("routes"), &[]).exits(0).summary["states"], 3);
}

#[test]
fn each_level_sees_one_more_difference() {
    for level in 1..=5 {
        let ran = explore(&page("levels"), &["--level", &level.to_string()]).exits(0);
        assert_eq!(ran.summary["states"], level);
    }
}

#[test]
fn the_same_seed_and_actions_give_the_same_walk() {
    let walk = |seed: &str| {
        let flags = ["--seed", seed, "--actions", "25", "--time", "120s", "--verbose"];
        let ran = Scratch::new().run(&[&["web", &page("deep")], &flags[..]].concat());
        assert_eq!(ran.summary["stop_reason"], "actions");
        let steps = ran.stderr.lines().filter_map(|line| Some(line.split_once("step=")?.1.into()));
        steps.collect::<Vec<String>>()
    };
    let first = walk("7");
    assert_eq!(first.len(), 25);
    assert_eq!(first, walk("7"));
    assert_ne!(first, walk("8"));
}
