//! Several toys on one graph, each on its own thread.

mod elastic;
mod failing;
mod large;
mod sharing;
mod stream;

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use statewalk_core::screen::Level;
use statewalk_core::*;

use crate::toy::*;

/// Far more than anything needs, so that only a real hang meets it.
const DEADLINE: Duration = Duration::from_secs(120);
/// Long enough for other threads to get their turn.
const MOMENT: Duration = Duration::from_micros(100);

pub type Failure = &'static str;

/// A toy whose moves take a moment, so that those of several overlap.
pub struct Slow<'a, S>(Toy<'a, S>);

impl<S: Default> Target for Slow<'_, S> {
    type Error = Failure;

    fn reset(&mut self) -> Result<Outcome, Failure> {
        thread::sleep(MOMENT);
        self.0.reset().or(Err("it did not open"))
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Failure> {
        thread::sleep(MOMENT);
        self.0.act(candidate).or(Err("it broke"))
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        self.0.take_faults()
    }

    fn wait_for_late_faults(&mut self, patience: std::time::Duration) -> Result<(), Failure> {
        self.0.wait_for_late_faults(patience).or(Err("it broke"))
    }
}

fn wait_until(has_happened: impl Fn() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < DEADLINE, "it never happened");
        thread::sleep(10 * MOMENT);
    }
}

/// Returns when `count` threads have come.
fn meet(arrived: &AtomicUsize, count: u16) {
    arrived.fetch_add(1, Ordering::Relaxed);
    wait_until(|| arrived.load(Ordering::Relaxed) >= count.into());
}

fn workers<T, F>(count: u16, actions: Option<u64>, make: F) -> Workers<F>
where
    T: Target<Error = Failure>,
    F: Fn(usize, &Budget) -> Result<T, Failure> + Sync,
{
    // So long that the actions are the budget that counts.
    let budget = Budget::new(Duration::from_secs(3600), actions, Default::default());
    Workers::new(NonZeroU16::new(count).unwrap(), &budget, make)
}

/// Workers that set out together, each with the toy for its number.
pub fn workers_together<'a, S: Default>(
    count: u16,
    actions: Option<u64>,
    app: impl Fn(usize) -> Toy<'a, S> + Sync,
) -> Workers<impl Fn(usize, &Budget) -> Result<Slow<'a, S>, Failure> + Sync> {
    let arrived = AtomicUsize::new(0);
    workers(count, actions, move |worker, _: &Budget| {
        meet(&arrived, count);
        Ok(Slow(app(worker)))
    })
}

pub fn entries_by<T: Target<Error = Failure>>(
    workers: Workers<impl Fn(usize, &Budget) -> Result<T, Failure> + Sync>,
) -> Vec<Entry> {
    let mut tape = Tape::default();
    workers.explore(RunInfo::default(), Level::Auto, &mut tape).unwrap();
    tape.entries
}

/// Nine states, of which the last two are four steps deep. See [`bug`].
fn table() -> Vec<Vec<usize>> {
    let rows: [&[usize]; 9] =
        [&[1, 2, 0], &[3, 0, 1], &[4, 2], &[5, 1], &[6, 0, 4], &[7, 3], &[8, 6], &[0, 7], &[8, 2]];
    rows.map(Vec::from).into()
}

fn bug(at: usize, button: usize) -> Option<usize> {
    [(7, 1), (8, 0), (1, 2)].iter().position(|broken| *broken == (at, button))
}

/// The states, the transitions, and the number of steps of each finding.
fn outcome(record: &Record) -> (Vec<&str>, usize, BTreeMap<&str, usize>) {
    assert_eq!((record.stop_reason, untried(record)), (Some(StopReason::Exhausted), vec![]));
    assert!(record.findings.iter().all(|finding| finding.reproduction == Reproduction::Minimal));
    let findings = record.findings.iter().map(|found| (&*found.id, found.steps.len()));
    (titles(record), record.graph.transitions(), findings.collect())
}
