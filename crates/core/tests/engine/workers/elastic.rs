//! Workers that join and leave as the first finds room for them.

use super::*;

/// Says that there is room for as many as `room` gives. The first waits for those, so that they
/// need not race it for the work.
struct Roomy<'a> {
    toy: Slow<'a, usize>,
    room: u16,
    made: &'a AtomicUsize,
    has_told: bool,
}

impl Target for Roomy<'_> {
    type Error = Failure;

    fn reset(&mut self) -> Result<Outcome, Failure> {
        self.toy.reset()
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Failure> {
        wait_until(|| !self.has_told || self.made.load(Ordering::Relaxed) >= self.room.into());
        self.toy.act(candidate)
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        self.toy.take_faults()
    }

    fn room_for_workers(&mut self) -> u16 {
        self.has_told = true;
        self.room
    }
}

/// The targets that were asked for, and the run's ending. Those that `fail` do not start.
fn run(buttons: usize, room: u16, fails: fn(usize) -> bool) -> (usize, Option<StopReason>) {
    let (made, table) = (AtomicUsize::new(0), [vec![0; buttons]]);
    let make = |worker, _: &Budget| {
        made.fetch_add(1, Ordering::Relaxed);
        let toy = Slow(machine(&table, |_, _| None));
        if fails(worker) {
            Err("no browser")
        } else {
            Ok(Roomy { toy, room, made: &made, has_told: false })
        }
    };
    let pool = workers(1, None, make).elastic(NonZeroU16::new(4).unwrap());
    let ending = pool.explore(RunInfo::default(), Level::Auto, &mut Discard).ok();
    (made.into_inner(), ending)
}

#[test]
fn more_workers_join_only_if_there_is_both_room_and_work() {
    let exhausted = Some(StopReason::Exhausted);
    assert_eq!(run(200, 3, |_| false), (3, exhausted));
    assert_eq!(run(200, 1, |_| false), (1, exhausted));
    assert_eq!(run(20, 3, |_| false), (1, exhausted));
}

#[test]
fn the_run_stands_and_falls_with_the_first_worker() {
    assert_eq!(run(200, 2, |worker| worker > 0), (2, Some(StopReason::Exhausted)));
    assert_eq!(run(200, 2, |worker| worker == 0), (1, None));
}
