//! Targets that fail, or that cannot be had.

use super::*;

/// The machine of [`table`], whose tooling breaks at this move.
fn breaking_at(table: &[Vec<usize>], mut moves: usize) -> Toy<'_, usize> {
    machine(table, bug).pressing_first(move || {
        moves = moves.saturating_sub(1);
        (moves == 0).then_some(Did::BreaksTheTooling)
    })
}

#[test]
fn the_others_take_over_whenever_a_target_fails() {
    let table = table();
    let alone = machine(&table, bug).run(0);
    for moves in 1..60 {
        let app = |worker| breaking_at(&table, [moves, moves + 3, usize::MAX][worker]);
        assert_eq!(
            outcome(&fold(&entries_by(workers_together(3, None, app)))),
            outcome(&alone),
            "{moves}"
        );
    }
}

#[test]
fn the_failure_of_the_last_target_ends_the_run() {
    let (table, mut tape) = (table(), Tape::default());
    let ending = workers_together(3, None, |_| breaking_at(&table, 4)).explore(
        RunInfo::default(),
        Level::Auto,
        &mut tape,
    );
    assert!(matches!(ending, Err(RunError::Target(_))));
    let stops = tape.entries.iter().filter(|entry| matches!(entry.event, Event::Stopped(_)));
    assert_eq!((stops.count(), fold(&tape.entries).stop_reason), (1, Some(StopReason::Error)));
}

#[test]
fn a_target_that_cannot_be_had_holds_nobody_up_and_is_waited_for_no_longer_than_the_run() {
    let table = table();
    let make = |worker, budget: &Budget| match worker {
        0 => Err("there is none"),
        1 => {
            wait_until(|| budget.halt().is_some());
            Err("the run is over")
        }
        _ => Ok(Slow(machine(&table, bug))),
    };
    let record = fold(&entries_by(workers(3, None, make)));
    assert_eq!(outcome(&record), outcome(&machine(&table, bug).run(0)));
    let record = fold(&entries_by(workers(3, Some(5), make)));
    assert_eq!(record.stop_reason, Some(StopReason::Actions));
}

#[test]
fn a_failure_of_the_sink_stops_every_worker() {
    let table = table();
    for event in 1..40 {
        let mut tape = Tape::default();
        tape.fails_at = Some(event);
        let workers_together = workers_together(4, None, |_| machine(&table, bug));
        let ending = workers_together.explore(RunInfo::default(), Level::Auto, &mut tape);
        assert!(matches!(ending, Err(RunError::Sink(_))));
        assert_eq!(tape.entries.pop().unwrap().event, Event::Stopped(StopReason::Error));
    }
}
