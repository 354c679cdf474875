//! Goes along the tours, and round whatever blocks them.

use super::{Checker, Course, Follower};
use crate::baseline::Standing;
use crate::baseline::tours::atlas::Place;
use crate::baseline::tours::{Seen, derails, offer_for, take};
use crate::explore::Walker;
use crate::journal::Ended;
use crate::{Nature, Target};

/// Each return to a broken tour costs a reset. Past this many, the rest of it stays unchecked.
const MOST_RETURNS: u32 = 40;
/// How often a replay starts again because it went astray.
const MOST_STRAYS: u32 = 10;
/// An app that differs in more ways than this is another app.
const MOST_CHANGES: usize = 30;

impl Follower<'_, '_> {
    pub(super) fn follow<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        tour: usize,
    ) -> Result<(), Ended<T::Error>> {
        self.course = Course::fresh();
        let (mut next, length) = (Some(0), self.atlas.baseline.tours[tour].len());
        while let Some(stop) =
            next.filter(|stop| *stop < length && self.checker.lock().causes.len() < MOST_CHANGES)
        {
            walker.allow_haste(true);
            next = if self.visit(walker, (tour, stop))? {
                Some(stop + 1)
            } else {
                self.course.is_exact = false;
                self.find_way_back(walker, (tour, stop + 1))?
            };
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
        let key = &self.atlas.stop(place).key;
        // Off the recorded way, going back rightly leads elsewhere.
        let is_foreseeable = self.course.is_exact
            || offer_for(walker, key)
                .is_none_or(|offer| walker.offers()[offer].nature != Nature::Return);
        let mut seen = take(walker, key)?.1;
        self.course.way.push(place);
        let counts = standing == Standing::Accepted && is_foreseeable;
        let news = counts.then(|| self.checker.lock().news(&self.course, place, &seen)).flatten();
        if news.is_some() {
            seen = self.replay(walker, &self.course.way)?;
        }
        let (mut checker, course) = (self.checker.lock(), &mut self.course);
        // It is no news any more if another worker has found the cause meanwhile.
        if let Some(news) = news
            && let Some(again) = checker.news(course, place, &seen).filter(|it| it.overlaps(&news))
        {
            let kind = checker.kind_of_cause(place, &seen, &again);
            checker.add_cause(course, again, kind);
        }
        let is_explained = checker.unexplained(course, place, &seen).is_empty();
        if standing == Standing::Rejected && is_explained && seen.is_some() {
            checker.note_rejected(course, place);
        }
        Ok(checker.book(course, place, &seen, is_explained))
    }

    /// Takes the stops from a fresh start, as a user would. `None` if one cannot be taken.
    pub(super) fn replay<T: Target>(
        &self,
        walker: &mut Walker<T>,
        way: &[Place],
    ) -> Result<Seen, Ended<T::Error>> {
        walker.allow_haste(false);
        let (mut seen, mut next, mut strays) = (None, 0, 0);
        while let Some(&place) = way.get(next) {
            seen = take(walker, &self.atlas.stop(place).key)?.1;
            next += 1;
            if walker.was_aborted && strays < MOST_STRAYS {
                (next, strays) = (0, strays + 1);
                continue;
            } else if seen.is_none() {
                break;
            }
            // A step that only sometimes goes elsewhere must not hide a change that lies after it.
            let may_stray = next < way.len() && strays < MOST_STRAYS;
            if may_stray && self.checker.lock().is_detour(place, &seen) {
                (next, strays) = (0, strays + 1);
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
        for stop in first..self.atlas.baseline.tours[tour].len() {
            let Some(way) = self.checker.lock().way_back_to((tour, stop)) else { continue };
            let seen = self.replay(walker, &way)?;
            self.course.way = way;
            let checker = self.checker.lock();
            let before = (tour, stop - 1);
            if seen.is_some() && checker.unexplained(&self.course, before, &seen).is_empty() {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }
}

impl Checker<'_> {
    /// Notes what came of the stop. Returns whether the tour can go on from it.
    fn book(&mut self, course: &mut Course, place: Place, seen: &Seen, is_explained: bool) -> bool {
        let (stop, transition) = (self.atlas.stop(place), self.atlas.transition(place));
        let difference = self.difference(place, seen);
        self.note_sightings(place, &difference);
        *self.checked.entry(transition.clone()).or_default() += u64::from(difference.is_empty());
        let is_off = seen.is_none()
            || self.is_detour(place, seen)
            || derails(&difference, self.atlas.lines_before(place), &stop.lines)
            || (!is_explained && self.atlas.standing(place) != Standing::Accepted);
        if is_off {
            let cause = self.latest_cause_on(course);
            self.blocked.entry(transition).or_insert(cause);
        } else {
            self.reached.insert(&stop.state);
        }
        // What the app holds unseen may differ after any but these differences.
        course.is_exact &= self.is_there_from_the_start(&difference)
            || (is_explained && difference.is_a_rewording());
        !is_off && is_explained
    }

    /// The stops that lead round what is blocked, if the stop is worth one of the returns.
    fn way_back_to(&mut self, goal: Place) -> Option<Vec<Place>> {
        if self.checked.contains_key(&self.atlas.transition(goal)) || self.returns >= MOST_RETURNS {
            return None;
        }
        let is_open = |place: Place| !self.blocked.contains_key(&self.atlas.transition(place));
        let way = self.atlas.exact_ways(is_open)(goal)?;
        self.returns += 1;
        Some(way)
    }
}
