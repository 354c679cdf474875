//! A run that is cut short, and goes on from its events.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk_core::screen::Level;
use statewalk_core::*;

use crate::toy::*;

fn entries_of<S: Default>(mut app: Toy<S>) -> Vec<Entry> {
    let mut tape = Tape::default();
    app.explore_into(&mut tape).unwrap();
    tape.entries
}

/// The states, and each finding with its number of steps.
fn outcome(entries: &[Entry]) -> (Vec<String>, BTreeSet<(String, usize)>) {
    let record = fold(entries);
    assert_eq!(record.stop_reason, Some(StopReason::Exhausted));
    assert!(record.findings.iter().all(|finding| finding.reproduction == Reproduction::Minimal));
    let findings = record.findings.iter().map(|found| (found.id.clone(), found.steps.len()));
    (titles(&record).into_iter().map(String::from).collect(), findings.collect())
}

fn assert_every_cut_resumes<'a, S: Default>(app: impl Fn() -> Toy<'a, S>) {
    let whole = entries_of(app());
    for cut in 1..whole.len() {
        let resumed = app().resume_from(&whole[..cut]);
        assert_eq!(outcome(&resumed), outcome(&whole), "cut after {:?}", whole[cut - 1]);
    }
}

/// Only the box foretells where Send leads, so the form's state must be split.
fn form() -> Toy<'static, (bool, bool)> {
    toy(
        |(ticked, sent): &(bool, bool)| match sent {
            true => page("Sent", ["Break"]),
            false => page("Form", ["Send", "Tick"]).value(ticked),
        },
        |(ticked, sent), key| match key {
            "Tick" => set(ticked, !*ticked),
            "Send" => set(sent, *ticked),
            _ => throws_if(key == "Break"),
        },
    )
}

fn tables() -> impl Strategy<Value = Vec<Vec<usize>>> {
    let row = |size| prop::collection::vec(0..size, 0..4);
    (1..7usize).prop_flat_map(move |size| prop::collection::vec(row(size), size))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_run_cut_after_any_event_ends_as_an_uncut_one_does(
        table in tables(),
        bug in (0..4usize, 0..2usize),
        seed: u64,
    ) {
        assert_every_cut_resumes(|| {
            let mut app = machine(&table, move |at, button| ((at, button) == bug).then_some(0));
            app.seed = seed;
            app
        });
    }
}

#[test]
fn splits_and_pairs_survive_a_cut_after_any_event() {
    assert_eq!(outcome(&entries_of(form())).0, ["Form", "Form", "Sent"]);
    assert_every_cut_resumes(form);
}

#[test]
fn a_run_without_marks_learns_them_again_and_still_splits() {
    let whole = entries_of(form());
    let split = whole.iter().position(|entry| matches!(entry.event, Event::Split { .. })).unwrap();
    for cut in 1..split - 1 {
        let is_old = |entry: &&Entry| {
            !matches!(entry.event, Event::ViewFeatures(..) | Event::PairTried { .. })
        };
        let old: Vec<Entry> = whole[..cut].iter().filter(is_old).cloned().collect();
        assert_eq!(outcome(&form().resume_from(&old)), outcome(&whole), "cut at {cut}");
    }
}

#[test]
fn nothing_is_tried_twice_and_the_counts_carry_on() {
    let app = |actions| {
        let mut app = toy(|_: &()| page("Home", (0..12).map(word)), |_, _| Did::Fine);
        (app.actions, app.seed) = (Some(actions), 7);
        app
    };
    let first = entries_of(app(5));
    let mut second = app(4);
    let record = fold(&second.resume_from(&first));
    assert_eq!((record.actions, record.graph.transitions(), record.info.seed), (9, 9, 7));
    assert_eq!(record.stop_reason, Some(StopReason::Actions));
    assert_eq!(second.variants_told, (0..12).map(word).collect::<Vec<_>>());
}

#[test]
fn looks_that_were_tried_stay_familiar() {
    let app = |actions| {
        let buttons = (0..24).map(|number| format!("{} {}", word(number % 6), word(number)));
        let buttons: Vec<String> = buttons.collect();
        let mut app = toy(move |_: &()| page("Home", &buttons), |_, _| Did::Fine);
        app.actions = Some(actions);
        app
    };
    let (mut uncut, mut resumed) = (app(12), app(8));
    uncut.run_until(StopReason::Actions);
    resumed.resume_from(&entries_of(app(4)));
    assert_eq!(resumed.walk[1..], uncut.walk[5..]);
}

#[test]
fn no_pair_is_taken_again() {
    let mut whole = entries_of(form());
    whole.last_mut().unwrap().event = Event::Stopped(StopReason::Time);
    let mut app = form();
    app.resume_from(&whole);
    assert_eq!(app.walk, [OPEN]);
}

#[test]
fn an_exhausted_run_is_left_as_it_is() {
    let (whole, mut app) = (entries_of(form()), form());
    assert_eq!(app.resume_from(&whole), whole);
    assert!(app.walk.is_empty());
}

#[test]
fn an_app_that_moved_to_another_port_has_the_same_states_at_a_literal_level() {
    let app = |origin: &'static str, actions| {
        let show = move |at: &usize| {
            let mut shown = page("Home", ["Next"]);
            (shown.0.app, shown.0.route) = (origin.into(), format!("/{}", word(*at)));
            shown
        };
        let mut app = toy(show, |at, key| set(at, (*at + usize::from(key != OPEN)) % 3));
        (app.level, app.actions) = (Level::Route, actions);
        app
    };
    let resumed = app("host:2", None).resume_from(&entries_of(app("host:1", Some(1))));
    assert_eq!(fold(&resumed).states(), 3);
}
