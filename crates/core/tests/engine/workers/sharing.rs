//! All the work is done, by all the workers, and none of it twice.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::*;

fn events(entries: Vec<Entry>) -> Vec<Event> {
    entries.into_iter().map(|entry| entry.event).collect()
}

#[test]
fn one_worker_makes_the_events_of_a_lone_target() {
    let (table, mut tape) = (table(), Tape::default());
    machine(&table, bug).explore_into(&mut tape).unwrap();
    assert_eq!(
        events(entries_by(workers_together(1, None, |_| machine(&table, bug)))),
        events(tape.entries)
    );
}

#[test]
fn any_number_of_workers_finds_what_one_does() {
    let table = table();
    let alone = machine(&table, bug).run(0);
    for count in [2, 3, 8, 40].repeat(5) {
        let together = fold(&entries_by(workers_together(count, None, |_| machine(&table, bug))));
        assert_eq!(outcome(&together), outcome(&alone));
    }
}

#[test]
fn no_action_that_leads_nowhere_is_performed_twice() {
    let pressed = Mutex::new(Vec::new());
    let show = |at: &usize| page(&word(*at), (0..30).map(word).chain(["Next".into()]));
    entries_by(workers_together(8, None, |_| {
        toy(show, |at, key| match key {
            OPEN => Did::Fine,
            "Next" => set(at, (*at + 1) % 5),
            _ => {
                pressed.lock().unwrap().push((*at, key.to_owned()));
                Did::Nothing
            }
        })
    }));
    let pressed = pressed.into_inner().unwrap();
    assert_eq!((pressed.len(), BTreeSet::from_iter(&pressed).len()), (150, 150));
}

#[test]
fn a_finding_is_confirmed_and_shrunk_by_one_worker_however_many_meet_it() {
    // Each of its steps is needed, and no other way leads to it.
    let table = [vec![1], vec![2], vec![2; 16]];
    let entries =
        entries_by(workers_together(8, None, |_| machine(&table, |at, _| (at == 2).then_some(0))));
    let verdicts = events(entries).into_iter().filter_map(|event| match event {
        Event::FaultJudged { reproduction, steps, .. } => Some((reproduction, steps.len())),
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(verdicts),
        [(Reproduction::Reproduced, 3), (Reproduction::Minimal, 3)]
    );
}

#[test]
fn no_pair_is_tried_twice() {
    let show = |ticked: &bool| page("Form", ["Tick", "Copy", "Save", "Help"]).value(ticked);
    let app = |_| toy(show, |ticked, key| set(ticked, *ticked ^ (key == "Tick")));
    let mut pairs =
        Vec::from_iter(events(entries_by(workers_together(6, None, app))).into_iter().filter_map(
            |event| match event {
                Event::PairTried { first: Some(first), second, in_vain: false } => {
                    Some((first, second))
                }
                _ => None,
            },
        ));
    let tried = pairs.len();
    pairs.sort();
    pairs.dedup();
    assert!(tried > 0 && pairs.len() == tried, "{tried} {pairs:?}");
}

#[test]
fn all_of_256_idle_workers_come_when_one_finds_work() {
    let inside = AtomicUsize::new(0);
    let show = |is_in: &bool| match is_in {
        false => page("Door", ["Enter"]),
        true => page("Hall", (0..256).map(word)),
    };
    let record = fold(&entries_by(workers_together(256, None, |_| {
        toy(show, |is_in, key| match key {
            OPEN | "Enter" => set(is_in, key != OPEN),
            _ => {
                meet(&inside, 256);
                Did::Nothing
            }
        })
    })));
    assert_eq!((inside.into_inner(), record.graph.transitions()), (256, 257));
}

#[test]
fn the_budget_of_actions_is_exact_though_some_are_refused() {
    for allowed in [1, 2, 7, 8, 9, 30] {
        let performed = AtomicUsize::new(0);
        let show = |_: &()| page("Home", (0..200).map(word));
        let record = fold(&entries_by(workers_together(8, Some(allowed), |_| {
            toy(show, |_, key| match key {
                OPEN => Did::Fine,
                _ if Fingerprint::of(key).0.is_multiple_of(2) => Did::Refuses,
                _ => {
                    performed.fetch_add(1, Ordering::Relaxed);
                    Did::Nothing
                }
            })
        })));
        assert_eq!(record.stop_reason, Some(StopReason::Actions));
        assert_eq!([performed.into_inner() as u64, record.actions], [allowed; 2]);
    }
}

/// A toy that covers a stretch of a script of its own, and offers a variant once it knows of it.
struct Learner<'a> {
    app: Slow<'a, ()>,
    worker: u32,
    knows_variant: bool,
    /// The target that performs `Ask` fails at its next move, so that another must take over.
    has_asked: bool,
}

impl Learner<'_> {
    fn variant(plain: &Candidate) -> Candidate {
        Candidate { key: "Ask and cancel".into(), ..plain.clone() }
    }

    fn show(&mut self) -> Result<Outcome, Failure> {
        let mut outcome = self.app.reset()?;
        if let (Outcome::Arrived(seen), true) = (&mut outcome, self.knows_variant) {
            seen.candidates.push(Self::variant(&seen.candidates[0]));
        }
        Ok(outcome)
    }
}

impl Target for Learner<'_> {
    type Error = Failure;

    fn reset(&mut self) -> Result<Outcome, Failure> {
        if self.has_asked { Err("it broke") } else { self.show() }
    }

    fn act(&mut self, _: usize) -> Result<Outcome, Failure> {
        let mut outcome = self.reset()?;
        if let (Outcome::Arrived(seen), false) = (&mut outcome, self.knows_variant) {
            seen.variants.push(Self::variant(&seen.candidates[0]));
            self.has_asked = true;
        }
        Ok(outcome)
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        Vec::new()
    }

    fn learn_variant(&mut self, key: &str) {
        self.knows_variant |= key == "Ask and cancel";
    }

    fn coverage(&mut self) -> Option<Vec<FileCoverage>> {
        let covered = Ranges::from(vec![(10 * self.worker, 10 * self.worker + 10)]);
        let parts = vec![PartCoverage { script: Fingerprint(1), size: 100, covered }];
        let name = "app.js".into();
        Some(vec![FileCoverage { name, total: 100, covered: 10, parts, ..Default::default() }])
    }
}

fn run_learners() -> Record {
    let opened = AtomicUsize::new(0);
    fold(&entries_by(workers(2, None, |worker, _: &Budget| {
        let mut is_first = true;
        let opened = &opened;
        let press = move |_: &mut (), _: &str| {
            if std::mem::take(&mut is_first) {
                meet(opened, 2);
            }
            Did::Fine
        };
        let app = Slow(toy(|_| page("Home", ["Ask"]), press));
        Ok(Learner { app, worker: worker as u32, knows_variant: false, has_asked: false })
    })))
}

#[test]
fn a_variant_that_one_target_has_learned_is_offered_by_the_others() {
    let record = run_learners();
    assert_eq!((record.graph.transitions(), untried(&record)), (2, vec![]));
}

#[test]
fn coverage_adds_up() {
    assert_eq!(run_learners().coverage.percentages(), Some((20.0, 10.0)));
}
