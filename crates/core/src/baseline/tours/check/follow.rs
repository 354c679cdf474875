//! Goes along the tours, and round whatever blocks them.

use std::time::Duration;

use jiff::Timestamp;

use super::{Checker, Course, Follower};
use crate::baseline::lines::{has_words, kind_of};
use crate::baseline::patterns::{TYPED, WILDCARD, junk_in};
use crate::baseline::tours::RELOAD;
use crate::baseline::tours::atlas::Place;
use crate::baseline::tours::compare::derails;
use crate::baseline::tours::steps::{Seen, observe_again, offer_for, shows_own_text, take};
use crate::baseline::{Standing, Stop};
use crate::explore::{Walker, await_in_place};
use crate::run::Ended;
use crate::{ActionKind, Target};

/// Each return to a broken tour costs a reset. Past this many, the rest of it stays unchecked.
const MAX_RETURNS: u32 = 40;
/// A step that has led so many replays in a row astray is not tried again for that.
const MAX_STRAYS: u32 = 5;
/// How often one replay starts again.
const MAX_STARTS: u32 = 10;
/// How long a screen that differs is given to become the expected one, as an animation may need on
/// a busy machine. A message that is shown for a user to read stays longer.
const SECOND_LOOK: Duration = Duration::from_millis(600);
/// An app that differs in more ways than this is another app.
pub(super) const MAX_CHANGES: usize = 30;

impl Follower<'_, '_> {
    pub(super) fn follow<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        tour: usize,
    ) -> Result<(), Ended<T::Error>> {
        self.course = Course::fresh();
        walker.set_clock(None);
        let (mut next, length) = (Some(0), self.atlas.baseline.tours[tour].stops.len());
        let mut on_this_page = 0;
        while let Some(stop) =
            next.filter(|stop| *stop < length && self.checker.lock().causes.len() < MAX_CHANGES)
        {
            walker.allow_fast_forward(true);
            next = if self.visit(walker, (tour, stop))? {
                Some(stop + 1)
            } else {
                self.course.is_exact = false;
                self.find_way_back(walker, (tour, stop + 1))?
            };
            // Once the page is left, it would take another walk to see its late work through.
            let stops = &self.atlas.baseline.tours[tour].stops;
            let may_load =
                |next: &Stop| next.lines.first() != stops[stop].lines.first() || next.sends();
            on_this_page = if next == Some(stop + 1) { on_this_page + 1 } else { 0 };
            if stops.get(stop + 1).is_none_or(may_load) {
                let moves = std::mem::take(&mut on_this_page);
                self.course.has_lingered |=
                    self.course.clock.is_none() && await_in_place(walker, moves)?;
            }
            let (all, done) = self.checker.lock().agenda.advance(next.unwrap_or(length) - stop);
            walker.seat.journal.tell_progress(done, all);
            if walker.record().coverage.timeline.is_empty() && stop == 0 {
                walker.measure()?;
            }
        }
        Ok(())
    }

    /// Returns whether the tour can go on from here.
    fn visit<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        place: Place,
    ) -> Result<bool, Ended<T::Error>> {
        let standing = self.atlas.standing(place);
        // Off the recorded way, going back rightly leads elsewhere.
        let is_foreseeable = self.course.is_exact
            || offer_for(walker, &self.atlas.wanted(place, 0))
                .is_none_or(|candidate| walker.candidates()[candidate].kind != ActionKind::Return);
        let mut seen = self.take(walker, place, 0)?;
        self.course.way.push(place);
        let differs =
            |seen: &Option<Seen>| !self.checker.lock().difference(place, seen.as_ref()).is_empty();
        // Recording did not wait, so what the wait has brought about is no change.
        if self.course.has_lingered && differs(&seen) {
            seen = self.replay(walker, &self.course.way, self.course.clock, 0)?;
            self.course.has_lingered = false;
        }
        if standing == Standing::Accepted && is_foreseeable {
            seen = self.look_into_news(walker, place, seen)?;
        }
        let (mut checker, course, seen) = (self.checker.lock(), &mut self.course, seen.as_ref());
        let is_explained = checker.unexplained(course, place, seen).is_empty();
        if standing == Standing::Rejected && is_explained && seen.is_some() {
            checker.note_rejected(course, place);
        }
        if seen.is_none() && self.atlas.stop(place).key.contains(TYPED) {
            checker.agenda.put_off(place.0);
        }
        Ok(checker.book(course, place, seen, is_explained))
    }

    /// Tries a difference that has no cause yet again, and gives it one. Returns what the app shows then.
    fn look_into_news<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        place: Place,
        first: Option<Seen>,
    ) -> Result<Option<Seen>, Ended<T::Error>> {
        let news_in = |course: &Course, seen: &Option<Seen>| {
            self.checker.lock().news(course, place, seen.as_ref())
        };
        let Some(mut news) = news_in(&self.course, &first) else { return Ok(first) };
        let recorded = self.atlas.baseline.tours[place.0].recorded;
        // What is as it was by the other clock, today's or that of the recording, differs by the date alone.
        if let Some(time) = self.masks.past_time(recorded)
            && !news.extra.iter().any(|line| junk_in(line).is_some() && self.course.clock.is_none())
        {
            let other = self.course.clock.xor(Some(time));
            let then = self.replay(walker, &self.course.way, other, 0)?;
            let rest = news_in(&self.course, &then).unwrap_or_default();
            // If it does not differ again by the first clock, it was chance.
            if rest.len() < news.len()
                && then.is_some()
                && news_in(
                    &self.course,
                    &self.replay(walker, &self.course.way, self.course.clock, 0)?,
                )
                .is_some()
            {
                (self.course.clock, news) = (other, rest);
            }
        }
        let seen = self.replay(walker, &self.course.way, self.course.clock, 0)?;
        let mut checker = self.checker.lock();
        // It is no news any more if another worker has found the cause meanwhile.
        let again =
            checker.news(&self.course, place, seen.as_ref()).filter(|it| it.overlaps(&news));
        let once = checker.news(&self.course, place, first.as_ref()).filter(|_| !news.is_empty());
        let (difference, by, shown) = match (again, once) {
            (Some(again), _) => (again, &seen, 2),
            (None, Some(once)) => (once, &first, 1),
            (None, None) => return Ok(seen),
        };
        let kind = checker.kind_of_cause(place, by.as_ref(), &difference);
        checker.add_cause(&self.course, difference, kind, shown);
        Ok(seen)
    }

    /// If its control has moved behind the one that stands in its place, that is opened first.
    fn take<T: Target>(
        &self,
        walker: &mut Walker<T>,
        place: Place,
        row: usize,
    ) -> Result<Option<Seen>, Ended<T::Error>> {
        let wanted = self.atlas.wanted(place, row);
        let (was_offered, actions) =
            (offer_for(walker, &wanted).is_some(), walker.spending().actions);
        let mut seen = take(walker, &wanted, self.masks)?;
        self.course
            .was_refused
            .set(was_offered && walker.spending().actions == actions && !walker.was_aborted);
        let is_news =
            |seen: &&mut Seen| self.checker.lock().news(&self.course, place, Some(seen)).is_some();
        if let Some(seen) = seen.as_mut().filter(|seen| !seen.is_gone()).filter(is_news) {
            observe_again(walker, seen, SECOND_LOOK, self.masks)?;
        }
        let is_uncovered = |seen: &Seen| {
            let is_offered = seen.screen.keys.iter().any(|key| key.as_deref() == Some(wanted.key));
            let is_wrong = || !self.checker.lock().difference(place, Some(seen)).is_empty();
            seen.key != wanted.key && !wanted.key.contains(TYPED) && is_offered && is_wrong()
        };
        let has_stayed = |seen: &&Seen| seen.screen.lines.first() == wanted.before.first();
        if seen.as_ref().filter(has_stayed).is_some_and(is_uncovered) {
            return take(walker, &wanted, self.masks);
        }
        Ok(seen)
    }

    /// Takes the stops from a fresh start, as a user would. `None` if one cannot be taken.
    pub(super) fn replay<T: Target>(
        &self,
        walker: &mut Walker<T>,
        way: &[Place],
        clock: Option<Timestamp>,
        row: usize,
    ) -> Result<Option<Seen>, Ended<T::Error>> {
        walker.allow_fast_forward(false);
        walker.set_clock(clock);
        let (mut seen, mut next, mut starts) = (None, 0, 0);
        while let Some(&place) = way.get(next) {
            seen = self.take(walker, place, row)?;
            next += 1;
            if walker.was_aborted && starts < MAX_STARTS {
                (next, starts) = (0, starts + 1);
                continue;
            } else if seen.is_none() || next == way.len() {
                break;
            }
            // With lasting data, a screen that looks like another is no stray, and a retry writes again.
            let most_starts = if self.atlas.baseline.has_lasting_data { 1 } else { MAX_STARTS };
            let mut checker = self.checker.lock();
            let is_astray = checker.is_detour(place, seen.as_ref());
            let strays = checker.strays.entry(self.atlas.transition(place)).or_default();
            *strays = if is_astray { *strays + 1 } else { 0 };
            // A step that only sometimes goes elsewhere must not hide a change that lies after it.
            if is_astray && *strays <= MAX_STRAYS && starts < most_starts {
                (next, starts) = (0, starts + 1);
            }
        }
        Ok(seen)
    }

    /// Goes round what is blocked, to the next stop of the tour that is unchecked and can be reached.
    fn find_way_back<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        (tour, first): Place,
    ) -> Result<Option<usize>, Ended<T::Error>> {
        for stop in first..self.atlas.baseline.tours[tour].stops.len() {
            let Some(way) = self.checker.lock().way_back_to((tour, stop)) else { continue };
            if self.return_by(walker, &way)? {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    /// Returns whether it has led to the screen that it should. The way leaves out steps that changed
    /// no screen, and the app may hold less for that, so what differs on it is no change.
    fn return_by<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        way: &[Place],
    ) -> Result<bool, Ended<T::Error>> {
        walker.allow_fast_forward(true);
        walker.set_clock(self.course.clock);
        self.course.way.clear();
        let mut has_arrived = false;
        for &place in way {
            let seen = self.take(walker, place, 0)?;
            self.course.way.push(place);
            let (mut checker, seen) = (self.checker.lock(), seen.as_ref());
            if checker.is_off(place, seen) {
                checker.block(&self.course, place);
                return Ok(false);
            }
            has_arrived = checker.unexplained(&self.course, place, seen).is_empty();
        }
        Ok(has_arrived)
    }
}

impl Checker<'_> {
    /// Notes what came of the stop. Returns whether the tour can go on from it.
    fn book(
        &mut self,
        course: &mut Course,
        place: Place,
        seen: Option<&Seen>,
        is_explained: bool,
    ) -> bool {
        let (stop, transition) = (self.atlas.stop(place), self.atlas.transition(place));
        let difference = self.difference(place, seen);
        self.note_sightings(place, &difference);
        seen.into_iter().for_each(|seen| self.count_masked_lines(seen));
        let is_paged_away = difference.is_empty()
            && (stop.sends() || stop.key == RELOAD)
            && shows_own_text(&stop.lines)
            && seen.is_some_and(|seen| !shows_own_text(&seen.screen.lines));
        if is_paged_away {
            self.paged_away.insert(transition);
        } else if seen.is_some() || self.causes.iter().any(|cause| cause.sightings.contains(&place))
        {
            *self.compared.entry(place).or_default() |= difference.is_empty();
            self.checked.insert(transition);
        }
        let is_off = self.is_off(place, seen)
            || (!is_explained && self.atlas.standing(place) != Standing::Accepted);
        if is_off {
            self.block(course, place);
        } else {
            self.reached.insert(&stop.state);
        }
        // What the app holds unseen may differ after any but these differences.
        course.is_exact &= self.is_there_from_the_start(&difference)
            || (is_explained && difference.is_a_rewording());
        !is_off && is_explained
    }

    /// Whether the step has not led where it did.
    fn is_off(&self, place: Place, seen: Option<&Seen>) -> bool {
        let (before, expected) = (self.atlas.lines_before(place), &self.atlas.stop(place).lines);
        seen.is_none()
            || self.is_detour(place, seen)
            || derails(&self.difference(place, seen), before, expected)
    }

    fn block(&mut self, course: &Course, place: Place) {
        let cause = self.latest_cause_on(course);
        self.blocked.entry(self.atlas.transition(place)).or_insert(cause);
    }

    fn count_masked_lines(&mut self, seen: &Seen) {
        for line in
            seen.screen.lines.iter().filter(|line| !["route", "title"].contains(&kind_of(line)))
        {
            let line = self.masks.by_user(line);
            self.lines.0 += 1;
            self.lines.1 += u64::from(line.contains(WILDCARD) && !has_words(&line));
        }
    }

    /// The stops that lead round what is blocked, if the stop is worth one of the returns.
    fn way_back_to(&mut self, goal: Place) -> Option<Vec<Place>> {
        if self.checked.contains(&self.atlas.transition(goal)) || self.returns >= MAX_RETURNS {
            return None;
        }
        let is_open = |place: Place| !self.blocked.contains_key(&self.atlas.transition(place));
        let way = self.atlas.exact_ways(is_open)(goal)?;
        self.returns += 1;
        Some(way)
    }
}
