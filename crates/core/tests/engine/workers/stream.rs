//! One stream holds the walks of all workers, and each can still be told from the others.

use super::*;

fn resumed_by(count: u16, table: &[Vec<usize>], earlier: &[Entry]) -> Record {
    let mut tape = Tape::default();
    tape.entries = earlier.to_vec();
    let workers_together = workers_together(count, None, |_| machine(table, bug));
    workers_together.resume(fold(earlier), Level::Auto, &mut tape).unwrap();
    fold(&tape.entries)
}

#[test]
fn a_run_cut_after_any_event_is_resumed_by_any_number_of_workers() {
    let table = table();
    for (before, after) in [(4, 1), (1, 4), (3, 2)] {
        let whole = entries_by(workers_together(before, None, |_| machine(&table, bug)));
        let uncut = fold(&whole);
        for cut in 1..whole.len() {
            let resumed = resumed_by(after, &table, &whole[..cut]);
            assert_eq!(outcome(&resumed), outcome(&uncut), "cut after {:?}", whole[cut - 1]);
        }
    }
}

#[test]
fn after_a_kill_each_workers_own_walk_is_taken_again() {
    let table = [vec![1, 2], vec![3], vec![4], vec![], vec![]];
    let mut tape = Tape::default();
    machine(&table, |_, _| None).explore_into(&mut tape).unwrap();
    let graph = fold(&tape.entries).graph;
    let view = |at| {
        let is_it = |view: &View| graph[view.state].title == word(at);
        ViewId(graph.views.iter().position(is_it).unwrap() as u32)
    };
    let step = |from, button: usize| Event::Acted {
        from: view(from),
        action: graph[view(from)].candidates[button],
        effect: Effect::Arrived { view: view(table[from][button]), reacted: true },
    };
    let reset = || Event::Reset(Some(view(0)));
    let [first, second] = [0, 1].map(|worker| move || Event::Worker(worker));
    let interleaved = [
        [first(), reset(), second(), reset()],
        [first(), step(0, 0), second(), step(0, 1)],
        [first(), step(1, 0), second(), step(2, 0)],
    ];
    tape.entries.pop();
    tape.entries.extend(interleaved.concat().into_iter().map(|event| Entry { millis: 0, event }));

    let mut app = machine(&table, |_, _| None);
    app.resume_from(&tape.entries);
    assert_eq!(app.walk, [OPEN.into(), word(1), word(0), OPEN.into(), word(0), word(0)]);
}
