//! What a run comes to, and which findings count.

use statewalk_core::{Doubt, Entry, Event, Record, Severity, StopReason, Verdict};

use crate::toy::*;

/// Explores an app whose only button does as `press` says the nth time, from 1.
fn run_with(mut press: impl FnMut(u32) -> Did) -> Record {
    let mut presses = 0;
    let mut app = toy(
        |_: &()| page("Home", ["Go"]),
        |_, key| {
            presses += u32::from(key == "Go");
            if key == "Go" { press(presses) } else { Did::Fine }
        },
    );
    app.run(0)
}

fn once(did: impl Fn() -> Did) -> Record {
    run_with(|press| if press == 1 { did() } else { Did::Fine })
}

#[test]
fn a_fault_that_was_seen_once_fails_the_run() {
    let record = once(|| throws_if(true));
    let finding = &record.findings[0];
    assert_eq!((finding.sightings, finding.replays, finding.came_back), (1, 1, 0));
    assert_eq!(record.judge().verdict, Verdict::Failed);
    assert_eq!(once(|| Did::Fine).judge().verdict, Verdict::Passed);
}

#[test]
fn a_coincidence_is_excused_unless_it_comes_back() {
    let record = once(|| Did::Doubtfully(Doubt::BusyMachine));
    assert_eq!((record.judge().verdict, record.judge().excused.len()), (Verdict::Passed, 1));
    assert_eq!(run_with(|_| Did::Doubtfully(Doubt::BusyMachine)).judge().verdict, Verdict::Failed);
}

#[test]
fn fast_forwarding_excuses_only_what_it_is_shown_to_cause() {
    assert_eq!(run_with(|_| Did::ThrowsIfEarly).judge().verdict, Verdict::Passed);
    assert_eq!(once(|| Did::ThrowsIfEarly).judge().verdict, Verdict::Failed);
}

#[test]
fn a_doubt_that_was_never_tested_is_inconclusive() {
    let press = |_: &mut (), key: &str| match key {
        OPEN => Did::Fine,
        _ => Did::Doubtfully(Doubt::BusyMachine),
    };
    let mut app = toy(|_| page("Home", ["Go"]), press);
    app.actions = Some(1);
    let record = app.run_until(StopReason::Actions);
    assert_eq!(record.judge().verdict, Verdict::Inconclusive);
    assert!(record.judge().reasons[0].contains(&record.findings[0].id));
}

#[test]
fn a_failure_outranks_an_inconclusive_part_which_resuming_clears() {
    let add = |record: &mut Record, event| assert!(record.apply(&Entry { millis: 0, event }));
    let (mut failed, mut clean) = (once(|| throws_if(true)), once(|| Did::Fine));
    for record in [&mut failed, &mut clean] {
        add(record, Event::Inconclusive("It was signed out.".into()));
    }
    assert_eq!(failed.judge().verdict, Verdict::Failed);
    assert_eq!(failed.judge().reasons, ["The run has 1 finding.", "It was signed out."]);
    assert_eq!(clean.judge().verdict, Verdict::Inconclusive);
    add(&mut clean, Event::Resumed);
    add(&mut clean, Event::Stopped(StopReason::Exhausted));
    assert_eq!(clean.judge().verdict, Verdict::Passed);
}

#[test]
fn a_run_in_which_no_control_was_used_is_inconclusive() {
    let blank = toy(|_: &()| page("Loading", [""; 0]), |_, _| Did::Fine).run(0);
    let covered = run_with(|_| Did::Refuses);
    for (record, reason) in [(blank, "never showed"), (covered, "it is covered")] {
        assert_eq!(record.judge().verdict, Verdict::Inconclusive);
        assert!(record.judge().reasons[0].contains(reason));
    }
}

#[test]
fn no_number_of_warnings_pushes_out_a_failure() {
    let show = |_: &()| {
        let buttons = (0..520).map(word).chain(["Pay".into()]);
        page("Home", buttons).candidates(|candidate| {
            candidate.prior = if candidate.key == "Pay" { 1e-6 } else { 1.0 }
        })
    };
    let mut app = toy(show, |_, key| match key {
        OPEN => Did::Fine,
        "Pay" => throws_if(true),
        _ => Did::WarnsOf(key.into()),
    });
    let record = app.run(0);
    assert_eq!(record.capped_findings, [Severity::Warning]);
    assert_eq!((record.findings.len(), record.judge().verdict), (501, Verdict::Failed));
}

#[test]
fn a_run_is_not_exhausted_while_work_that_a_reset_cut_off_may_fail() {
    let show = |at: &usize| page(&word(*at), ["Slow", "Other"].into_iter().filter(|_| *at == 0));
    for seed in 0..10 {
        let mut app = toy(show, |at, key| {
            *at = ["Slow", "Other"].iter().position(|button| *button == key).map_or(0, |at| at + 1);
            if key == "Slow" { Did::ThrowsLater(99) } else { Did::Fine }
        });
        assert_eq!(steps(&app.run(seed)), ["Slow"]);
    }
}

#[test]
fn late_work_gets_a_bounded_share_of_the_budget() {
    let show = |has_left: &bool| match has_left {
        false => page("Home", (0..200).map(word)),
        true => page("Done", [""; 0]),
    };
    let mut app = toy(show, |has_left, key| {
        *has_left = key != OPEN;
        if *has_left { Did::ThrowsLater(99) } else { Did::Fine }
    });
    app.actions = Some(100);
    let record = app.run_until(StopReason::Actions);
    assert_eq!(record.judge().verdict, Verdict::Failed);
    assert!(record.controls().len() >= 80);
}
