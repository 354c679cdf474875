//! How a run ends, and what it leaves behind.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use statewalk_core::*;

use crate::toy::*;

fn buggy_table() -> [Vec<usize>; 3] {
    [vec![1, 2, 0], vec![2, 0, 1], vec![0, 1, 2]]
}

#[test]
fn the_budget_of_actions_is_exact() {
    let table = buggy_table();
    let app = || machine(&table, |at, button| (at == button).then_some(at));
    for allowed in 0..app().run(0).actions {
        let mut app = app();
        app.actions = Some(allowed);
        let mut tape = Tape::default();
        // A small budget postpones replays, which can make the whole run shorter.
        let reason = app.explore_into(&mut tape).unwrap();
        let performed = app.walk.iter().filter(|key| *key != OPEN).count() as u64;
        assert!(performed == allowed || (performed < allowed && reason == StopReason::Exhausted));
    }
}

#[test]
fn an_interruption_ends_the_run_even_if_it_cuts_a_wait_short() {
    for cuts_a_wait in [false, true] {
        let flag = Arc::new(AtomicBool::new(false));
        let press = |_: &mut (), key: &str| {
            flag.store(key != OPEN, Ordering::Relaxed);
            if cuts_a_wait && key != OPEN { Did::BreaksTheTooling } else { Did::Fine }
        };
        let mut app = toy(|_| page("Home", ["One", "Two"]), press);
        app.interrupted = flag.clone();
        assert_eq!(app.run_until(StopReason::Interrupted).actions, u64::from(!cuts_a_wait));
    }
}

#[test]
fn an_app_that_stops_opening_ends_the_run() {
    let failures: [fn() -> Did; 3] = [|| Did::Hangs, || Did::Leaves, || Did::Refuses];
    for (failure, mut good_openings) in failures.into_iter().flat_map(|how| [(how, 0), (how, 1)]) {
        let show = |at: &usize| page(&word(*at), ["Next", "Skip"].into_iter().filter(|_| *at < 9));
        let mut app = toy(show, |at, key| {
            good_openings -= i32::from(key == OPEN);
            if good_openings < 0 { failure() } else { set(at, *at + usize::from(key != OPEN)) }
        });
        let record = app.run(0);
        assert!(record.graph.reset.attempts < 30, "{:?}", app.walk);
        assert_eq!(record.graph.reset.arrivals.len(), record.graph.states.len().min(1));
    }
}

#[test]
fn a_failure_of_the_target_or_the_sink_is_an_error_that_the_sink_hears_of() {
    let last_event = |mut tape: Tape| tape.entries.pop().unwrap().event;
    let press = |_: &mut (), key: &str| if key == OPEN { Did::Fine } else { Did::BreaksTheTooling };
    let mut tape = Tape::default();
    let result = toy(|_| page("Home", ["Go"]), press).explore_into(&mut tape);
    assert!(matches!(result, Err(RunError::Target(()))));
    assert_eq!(last_event(tape), Event::Stopped(StopReason::Error));

    for event in 1..30 {
        let mut tape = Tape::default();
        tape.fails_at = Some(event);
        let result = machine(&buggy_table(), |_, _| Some(0)).explore_into(&mut tape);
        assert!(matches!(result, Err(RunError::Sink(_))));
        assert_eq!(last_event(tape), Event::Stopped(StopReason::Error));
    }
}

#[test]
fn an_entry_with_an_unknown_id_is_refused_and_changes_nothing() {
    let mut record = machine(&buggy_table(), |_, _| None).run(0);
    let before = format!("{record:?}");
    let (view, action) = (ViewId(9), ActionId(9));
    for event in [
        Event::StateFound {
            title: "".into(),
            route: "".into(),
            split_from: Some(StateId(9)),
            headings: vec![],
        },
        Event::ViewFound(View { candidates: vec![action], ..record.graph.views[0].clone() }),
        Event::ViewsMoved(vec![(ViewId(0), StateId(9))]),
        Event::Reset(Some(view)),
        Event::Acted { from: ViewId(0), action, effect: Effect::Lost },
        Event::Acted { from: view, action: ActionId(0), effect: Effect::Lost },
        Event::GaveUp { state: StateId(9), actions: vec![], reason: "".into() },
        Event::FaultSeenAgain("unknown".into()),
        Event::FaultJudged {
            id: "unknown".into(),
            reproduction: Reproduction::Minimal,
            steps: vec![],
        },
    ] {
        assert!(!record.apply(&Entry { millis: 999_999, event }));
        assert!(format!("{record:?}") == before);
    }
}
