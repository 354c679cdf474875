//! One worker's part in a check: it follows tours, goes round what blocks them, and replays each
//! cause to find its shortest steps and how often they show it.

use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::cause::{Cause, Evidence, Kind, Status};
use super::checker::{Checker, Job, MAX_CHANGES, Path};
use crate::baseline::patterns::junk_in;
use crate::baseline::tours::graph::{BaselineGraph, StopId};
use crate::baseline::tours::steps::{self, Seen, candidate_for, observe_again};
use crate::baseline::{Decision, Difference, Masks, Stop, TYPED};
use crate::explore::{WorkResult, Worker, await_in_place};
use crate::replay::{Input, Next, Player, Reproducer, Taken};
use crate::run::Ended;
use crate::{ActionKind, PictureOf, PictureSize, Target};

/// A step that has led to another state in this many replays in a row no longer makes one start
/// again.
const MAX_DETOURS: u32 = 5;
/// How often one replay starts again.
const MAX_STARTS: u32 = 10;
/// How long a screen that differs is given to become the expected one, as an animation may need on
/// a busy machine. A message that is shown for a user to read stays longer.
pub(in crate::baseline) const SECOND_LOOK_DELAY: Duration = Duration::from_millis(600);

pub(super) struct Follower<'w, 't, 'j, 'a, T> {
    pub worker: &'w mut Worker<'t, 'j, T>,
    /// Never held while the worker is in its target, since that would block the other workers.
    pub checker: &'w Mutex<Checker<'a>>,
    pub graph: &'a BaselineGraph<'a>,
    pub masks: &'a Masks,
    pub path: Path,
}

impl<T: Target> Follower<'_, '_, '_, '_, T> {
    /// Returns when no worker has any left.
    pub fn do_jobs(&mut self) -> WorkResult<T> {
        loop {
            let job = self.checker.lock().claim_job();
            let Some(job) = job else {
                if !self.checker.lock().jobs.is_busy() {
                    return Ok(());
                }
                self.worker.shared.await_progress()?;
                continue;
            };
            tracing::debug!(?job);
            let result = match job {
                Job::Follow { tour } => self.follow(tour),
                Job::Confirm { cause } => self.confirm(cause),
            };
            self.checker.lock().release_job(job, result.is_ok());
            self.worker.shared.notify_progress();
            result?;
        }
    }

    /// Visits each stop, and after one that blocks the tour, the next that can be reached.
    fn follow(&mut self, tour: usize) -> WorkResult<T> {
        self.path = Path::fresh();
        self.worker.target.set_clock(None);
        let stops = &self.graph.baseline.tours[tour].stops;
        let (mut next, mut on_this_page) = (Some(0), 0);
        while let Some(stop) = next.filter(|stop| *stop < stops.len())
            && self.checker.lock().causes.len() < MAX_CHANGES
        {
            self.worker.allow_fast_forward(true);
            next = if self.visit((tour, stop))? {
                Some(stop + 1)
            } else {
                self.path.is_exact = false;
                self.return_to_tour((tour, stop + 1))?
            };
            // Late work is awaited before the page is left, since that would cut it off.
            let may_load =
                |next: &Stop| next.lines.first() != stops[stop].lines.first() || next.sends();
            on_this_page = if next == Some(stop + 1) { on_this_page + 1 } else { 0 };
            if stops.get(stop + 1).is_none_or(may_load) {
                let moves = std::mem::take(&mut on_this_page);
                self.path.has_waited |=
                    self.path.clock.is_none() && await_in_place(self.worker, moves)?;
            }
            let (all, done) = self.checker.lock().jobs.advance(next.unwrap_or(stops.len()) - stop);
            self.worker.shared.journal.sink.progress(done, all);
            if self.worker.record().coverage.timeline.is_empty() && stop == 0 {
                self.worker.measure_coverage()?;
            }
        }
        Ok(())
    }

    /// Returns whether the tour can go on from here.
    fn visit(&mut self, id: StopId) -> WorkResult<T, bool> {
        let decision = self.graph.decision(id);
        // Off the recorded route, going back rightly leads elsewhere.
        let is_predictable = self.path.is_exact
            || candidate_for(self.worker, &self.graph.wanted(id, 0))
                .is_none_or(|index| self.worker.candidates()[index].kind != ActionKind::Return);
        let taken = self.take(self.find(id, 0))?;
        let mut seen = self.settle(id, 0, taken)?;
        self.path.route.push(id);
        // Recording did not wait for late work, so what the wait has brought about is no change.
        if self.path.has_waited && self.differs(id, seen.as_ref()) {
            seen = self.replay_path(self.path.clock)?;
            self.path.has_waited = false;
        }
        if decision == Decision::Accepted && is_predictable {
            seen = self.investigate(id, seen)?;
        }
        let (mut checker, path, seen) = (self.checker.lock(), &mut self.path, seen.as_ref());
        let is_explained = checker.unexplained(path, id, seen).is_empty();
        if decision == Decision::Rejected && is_explained && seen.is_some() {
            checker.note_rejected(path, id);
        }
        if seen.is_none() && self.graph.stop(id).key.contains(TYPED) {
            checker.jobs.postpone(id.0);
        }
        Ok(checker.note_stop(path, id, seen, is_explained))
    }

    /// Replays a difference that has no cause yet, and gives it one. Returns what the app shows then.
    fn investigate(&mut self, id: StopId, first: Option<Seen>) -> WorkResult<T, Option<Seen>> {
        let Some(mut new) = self.new_difference(id, first.as_ref()) else { return Ok(first) };
        // What goes away under the other clock, today's or the recording's, is due to the date alone.
        if let Some(time) = self.masks.past_time(self.graph.baseline.tours[id.0].recorded)
            && !new.extra.iter().any(|line| junk_in(line).is_some() && self.path.clock.is_none())
        {
            let other = self.path.clock.xor(Some(time));
            let then = self.replay_path(other)?;
            let rest = self.new_difference(id, then.as_ref()).unwrap_or_default();
            if rest.len() < new.len() && then.is_some() {
                // If it does not differ again under the first clock, it was chance.
                let again = self.replay_path(self.path.clock)?;
                if self.new_difference(id, again.as_ref()).is_some() {
                    (self.path.clock, new) = (other, rest);
                }
            }
        }
        let seen = self.replay_path(self.path.clock)?;
        let mut checker = self.checker.lock();
        // It is not new any more if another worker has found the cause meanwhile.
        let again = checker.new_difference(&self.path, id, seen.as_ref());
        let once = checker.new_difference(&self.path, id, first.as_ref());
        let (difference, by, shown) = match (again, once) {
            (Some(again), _) if again.overlaps(&new) => (again, &seen, 2),
            (_, Some(once)) if !new.is_empty() => (once, &first, 1),
            _ => return Ok(seen),
        };
        let kind = checker.kind_of_cause(id, by.as_ref(), &difference);
        checker.add_cause(&self.path, difference, kind, shown);
        Ok(seen)
    }

    /// Replays the shortest route that shows the cause, until the evidence is in.
    fn confirm(&mut self, index: usize) -> WorkResult<T> {
        let routes = {
            let mut checker = self.checker.lock();
            checker.put_back_on_its_tour(index);
            let Cause { clock, kind, .. } = checker.causes[index];
            // Only a rejected outcome must be there line for line.
            self.path = Path { clock, is_exact: kind == Kind::Rejected, ..Path::default() };
            checker.routes_to(index)
        };
        let mut evidence = Evidence::default();
        for (number, route) in (1..).zip(&routes) {
            evidence = self.checker.lock().evidence_for(index, route);
            let mut has_shown_it = false;
            while evidence.is_open() {
                let seen = self.replay(&route.stops, self.path.clock, evidence.tries as usize)?;
                let is_shown =
                    self.checker.lock().is_shown(index, &self.path, route, seen.as_ref());
                evidence.tries += 1;
                evidence.shown += u32::from(is_shown);
                if is_shown && !std::mem::replace(&mut has_shown_it, true) {
                    let id = self.checker.lock().keep_route(index, route, seen.as_ref());
                    let extra = self.checker.lock().causes[index].difference.extra.clone();
                    let marks = self.worker.call(|target| target.point_out_lines(&extra));
                    self.checker.lock().causes[index].marks = marks;
                    self.worker.take_picture(&PictureOf::Change(id), PictureSize::Full)?;
                } else if !has_shown_it && number < routes.len() {
                    // A shorter route that does not show it at once says nothing of its rate.
                    break;
                }
            }
            if has_shown_it {
                break;
            }
        }
        let cause = &mut self.checker.lock().causes[index];
        (cause.tries, cause.shown) = (evidence.tries, evidence.shown);
        if !evidence.is_significant() {
            cause.status = Status::Flaky;
        }
        Ok(())
    }

    fn replay_path(&mut self, clock: Option<Timestamp>) -> WorkResult<T, Option<Seen>> {
        self.replay(&self.path.route.clone(), clock, 0)
    }

    /// Takes the stops from a fresh start, at a user's pace. `None` if one cannot be taken.
    fn replay(
        &mut self,
        route: &[StopId],
        clock: Option<Timestamp>,
        row: usize,
    ) -> WorkResult<T, Option<Seen>> {
        self.worker.allow_fast_forward(false);
        self.worker.target.set_clock(clock);
        // With lasting data, a screen that looks like another is no detour, and a retry writes again.
        let max_starts = if self.graph.baseline.has_lasting_data { 1 } else { MAX_STARTS };
        let (mut seen, mut starts) = (None, 0);
        let find = |this: &mut Self, (_, id)| this.find(id, row);
        self.take_steps((1..).zip(route.iter().copied()), find, |this, (number, id), taken| {
            seen = this.settle(id, row, taken)?;
            let restarts = if this.worker.was_aborted && starts < MAX_STARTS {
                true
            } else if seen.is_none() || number == route.len() {
                return Ok(Next::Stop);
            } else {
                // A step that only sometimes goes elsewhere must not hide a change that lies after it.
                let detours = this.checker.lock().count_detours(id, seen.as_ref());
                (1..=MAX_DETOURS).contains(&detours) && starts < max_starts
            };
            starts += u32::from(restarts);
            Ok(if restarts { Next::Restart } else { Next::Continue })
        })?;
        Ok(seen)
    }

    /// Goes round what is blocked, to the next stop of the tour that is unchecked and can be reached.
    fn return_to_tour(&mut self, (tour, first): StopId) -> WorkResult<T, Option<usize>> {
        for stop in first..self.graph.baseline.tours[tour].stops.len() {
            let Some(route) = self.checker.lock().route_back_to((tour, stop)) else { continue };
            if self.return_by(&route)? {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    /// Returns whether the route has led to the screen that it should. It leaves out steps that
    /// changed no screen, and the app may hold less for that, so what differs on it is no change.
    fn return_by(&mut self, route: &[StopId]) -> WorkResult<T, bool> {
        self.worker.allow_fast_forward(true);
        self.worker.target.set_clock(self.path.clock);
        self.path.route.clear();
        let mut has_arrived = false;
        let find = |this: &mut Self, id| this.find(id, 0);
        self.take_steps(route.iter().copied(), find, |this, id, taken| {
            let seen = this.settle(id, 0, taken)?;
            this.path.route.push(id);
            let (mut checker, seen) = (this.checker.lock(), seen.as_ref());
            let is_off = checker.is_off(id, seen);
            if is_off {
                checker.block(&this.path, id);
            }
            has_arrived = !is_off && checker.unexplained(&this.path, id, seen).is_empty();
            Ok(Next::continue_if(!is_off))
        })?;
        Ok(has_arrived)
    }

    fn find(&self, id: StopId, row: usize) -> Option<Input> {
        steps::find(self.worker, &self.graph.wanted(id, row))
    }

    /// Gives a stop that differs two more chances. Its screen is observed again after a pause. And if
    /// the control that was taken for it has only uncovered the real one, that is taken too.
    fn settle(
        &mut self,
        id: StopId,
        row: usize,
        taken: Taken<Option<Seen>>,
    ) -> WorkResult<T, Option<Seen>> {
        self.path.was_refused = matches!(taken, Taken::Refused) && !self.worker.was_aborted;
        let Some(mut seen) = taken.done().flatten() else { return Ok(None) };
        if !seen.is_gone() && self.new_difference(id, Some(&seen)).is_some() {
            observe_again(self.worker, &mut seen, SECOND_LOOK_DELAY, self.masks)?;
        }
        let wanted = self.graph.wanted(id, row);
        let is_uncovered = seen.screen.lines.first() == wanted.before.first()
            && seen.key != wanted.key
            && !wanted.key.contains(TYPED)
            && seen.screen.keys.iter().any(|key| key.as_deref() == Some(wanted.key));
        if is_uncovered && self.differs(id, Some(&seen)) {
            return Ok(self.take(self.find(id, row))?.done().flatten());
        }
        Ok(Some(seen))
    }

    fn differs(&self, id: StopId, seen: Option<&Seen>) -> bool {
        !self.checker.lock().difference(id, seen).is_empty()
    }

    fn new_difference(&self, id: StopId, seen: Option<&Seen>) -> Option<Difference> {
        self.checker.lock().new_difference(&self.path, id, seen)
    }
}

impl<T: Target> Player for Follower<'_, '_, '_, '_, T> {
    type Seen = Option<Seen>;
    type Error = Ended<T::Error>;

    fn open(&mut self) -> WorkResult<T, Self::Seen> {
        steps::open(self.worker, self.masks)
    }

    fn perform(&mut self, index: usize) -> WorkResult<T, Option<Self::Seen>> {
        steps::perform(self.worker, index, self.masks)
    }
}
