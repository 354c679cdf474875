//! Finding faults, confirming them and shrinking them.

use statewalk_core::{Event, Fingerprint, Reproduction, StopReason, replay};

use crate::toy::*;

#[test]
fn a_bug_three_clicks_deep_has_exactly_three_steps() {
    let table = [vec![0, 3, 1], vec![3, 2, 0], vec![0, 1, 2], vec![4, 0], vec![1, 3]];
    for seed in 0..10 {
        let mut app = machine(&table, |at, button| ((at, button) == (2, 0)).then_some(0));
        let record = app.run(seed);
        assert_eq!(steps(&record), [word(2), word(1), word(0)]);
        let finding = &record.findings[0];
        let replayed = replay(&mut app, finding).unwrap();
        assert_eq!(replayed.fault.as_ref(), Some(&finding.fault));
    }
}

#[test]
fn one_cause_is_one_finding_by_its_shortest_way() {
    let table = [vec![1, 3], vec![2, 0], vec![0, 0], vec![0, 0]];
    for seed in 0..10 {
        let record = machine(&table, |at, _| (at >= 2).then_some(0)).run(seed);
        assert_eq!(steps(&record).len(), 2);
        assert!(record.findings[0].sightings >= 4);
    }
}

#[test]
fn a_fault_that_never_comes_back_is_marked_so() {
    let mut first = true;
    let press = |_: &mut (), key: &str| throws_if(key == "Go" && std::mem::take(&mut first));
    let record = toy(|_| page("Home", ["Go"]), press).run(0);
    assert_eq!(record.findings[0].reproduction, Reproduction::NotReproduced);
}

#[test]
fn a_fault_on_opening_has_no_steps() {
    let record = toy(|_: &()| page("Home", ["Go"]), |_, key| throws_if(key == OPEN)).run(0);
    assert_eq!((steps(&record).len(), record.findings[0].state), (0, None));
}

#[test]
fn a_late_fault_is_traced_to_the_step_that_caused_it() {
    for (seed, polls) in (0..10).flat_map(|seed| [(seed, 1), (seed, 2), (seed, 99)]) {
        let show = |_: &()| page("Home", ["Slow", "One", "Two", "Three"]);
        let press = |_: &mut (), key: &str| match key {
            "Slow" => Did::ThrowsLater(polls),
            _ => Did::Fine,
        };
        assert_eq!(steps(&toy(show, press).run(seed)), ["Slow"]);
    }
}

#[test]
fn a_fault_just_before_a_reset_is_not_blamed_on_opening() {
    let show =
        |away: &bool| if *away { page("End", [""; 0]) } else { page("Home", ["Slow", "Go"]) };
    for seed in 0..10 {
        let record = toy(show, |away, key| {
            *away = key != OPEN;
            if key == "Slow" { Did::ThrowsLater(1) } else { Did::Fine }
        })
        .run(seed);
        assert_eq!(steps(&record), ["Slow"]);
    }
}

#[test]
fn save_is_tried_with_the_box_ticked_and_with_it_clear() {
    for case in 0..40 {
        let (breaks_when, is_remembered) = (case & 1 == 0, case & 2 == 0);
        let show = |(away, ticked): &(bool, bool)| match away {
            false => page("Form", ["Help", "Tick", "Copy", "Save"]).value(ticked),
            true => page("Away", ["Back"]),
        };
        let record = toy(show, |(away, ticked), key| {
            let did = throws_if(key == "Save" && *ticked == breaks_when);
            *away = key == "Save" || key == "Help";
            *ticked = (*ticked ^ (key == "Tick")) && (is_remembered || !*away);
            did
        })
        .run(case);
        assert_eq!(steps(&record), ["Tick", "Save"][usize::from(!breaks_when)..], "case {case}");
    }
}

#[test]
fn a_counter_that_throws_at_five_is_found() {
    let show = |count: &u32| page("Counter", ["Add"]).text(format!("Count: {count}"));
    let record = toy(show, |count, key| {
        *count += u32::from(key == "Add");
        throws_if(*count == 5)
    })
    .run(0);
    assert_eq!((steps(&record), titles(&record)), (vec!["Add"; 5], vec!["Counter"]));
}

#[test]
fn a_state_that_only_a_replay_reaches_is_explored_too() {
    let mut throws = 0;
    let show = |at: &usize| page(&word(*at), [["Slow", "Finish"][*at]]);
    let record = toy(show, |at, key| {
        throws += usize::from(key == "Slow");
        *at = usize::from(key != OPEN && throws > 1);
        if key == "Slow" { Did::ThrowsLater(99) } else { Did::Fine }
    })
    .run(0);
    assert_eq!((record.graph.states.len(), untried(&record)), (2, vec![]));
}

#[test]
fn many_findings_take_about_a_fifth_of_the_actions() {
    let next = |at: u64, button: u64| (Fingerprint(at).and(button).0 % 40) as usize;
    let table: Vec<_> = (0..40).map(|at| (0..40).map(|by| next(at, by)).collect()).collect();
    let mut app = machine(&table, |at, button| (button % 3 == 0).then_some(at * 40 + button));
    app.actions = Some(1000);
    let mut tape = Tape::default();
    assert_eq!(app.explore_into(&mut tape).unwrap(), StopReason::Actions);
    // Nearly every step that is no replay is a first try, since the machine is so large.
    let first_tries = tape.entries.iter().filter_map(|entry| match entry.event {
        Event::Acted { from, action, .. } => Some((from, action)),
        _ => None,
    });
    let first_tries = first_tries.collect::<std::collections::BTreeSet<_>>().len();
    assert!((700..850).contains(&first_tries), "{first_tries}");
}

#[test]
fn a_warning_is_replayed_once_the_early_part_of_the_run_is_over() {
    let show = |_: &()| page("Home", (0..200).map(word));
    let mut app = toy(show, |_, key| if key == OPEN { Did::Warns } else { Did::Fine });
    app.actions = Some(100);
    let record = app.run_until(StopReason::Actions);
    assert!(record.findings[0].reproduced());
    assert_eq!(app.walk[1..].iter().position(|key| key == OPEN), Some(30));
}

#[test]
fn a_replay_that_is_aborted_is_made_again() {
    let mut presses = 0;
    let press = |_: &mut (), key: &str| {
        presses += u32::from(key == "Go");
        if key == "Go" && presses == 2 { Did::IsAborted } else { throws_if(key == "Go") }
    };
    assert_eq!(steps(&toy(|_| page("Home", ["Go"]), press).run(0)), ["Go"]);
}

#[test]
fn a_fault_behind_a_menu_that_every_page_has_is_confirmed_without_the_way_to_its_page() {
    let show = |(at, is_open): &(usize, bool)| {
        let next = (*at < 8).then(|| word(*at));
        let page = page(
            &word(*at),
            if *is_open {
                vec!["Crash".into()]
            } else {
                Vec::from_iter(next.into_iter().chain(["Menu".into()]))
            },
        );
        page.candidates(|candidate| {
            candidate.prior = if candidate.key == "Menu" { 0.1 } else { 1.0 }
        })
    };
    let mut app = toy(show, |(at, is_open), key| match key {
        OPEN => Did::Fine,
        "Menu" => set(is_open, true),
        "Crash" => throws_if(true),
        _ => set(at, *at + 1),
    });
    let mut tape = Tape::default();
    app.explore_into(&mut tape).unwrap();
    let lengths = tape.entries.iter().filter_map(|entry| match &entry.event {
        Event::FaultFound { steps, .. } | Event::FaultJudged { steps, .. } => Some(steps.len()),
        _ => None,
    });
    assert_eq!(Vec::from_iter(lengths.take(2)), [10, 2]);
}
