//! Finds the shortest steps that show each change, and makes sure that they do so every time.

use super::causes::{Cause, Kind, Verdict};
use super::{Checker, Course, Follower};
use crate::baseline::tours::Seen;
use crate::baseline::tours::atlas::Place;
use crate::explore::Walker;
use crate::journal::Ended;
use crate::{PictureOf, Target};

/// With the two sightings before them, a coin that recording missed passes once in 500 times.
const CONFIRMATIONS: usize = 7;

struct Way {
    stops: Vec<Place>,
    /// It passes the very screens that were recorded, and not only their states.
    is_exact: bool,
}

impl Follower<'_, '_> {
    pub(super) fn confirm<T: Target>(
        &self,
        walker: &mut Walker<T>,
        index: usize,
    ) -> Result<(), Ended<T::Error>> {
        let ways = self.checker.lock().ways_to(index);
        for way in ways {
            let Some(&place) = way.stops.last() else { continue };
            if let Some(seen) = self.show_each_time(walker, index, &way, place)? {
                let id = self.checker.lock().keep_way(index, way, place, &seen);
                return Ok(walker.picture(&PictureOf::Change(id))?);
            }
        }
        self.checker.lock().causes[index].verdict = Verdict::Flaky;
        Ok(())
    }

    /// Returns what the last replay showed, if every one showed the cause.
    fn show_each_time<T: Target>(
        &self,
        walker: &mut Walker<T>,
        index: usize,
        way: &Way,
        place: Place,
    ) -> Result<Option<Seen>, Ended<T::Error>> {
        let is_shown = |seen: &Seen| {
            let checker = self.checker.lock();
            checker.is_shown(&checker.causes[index], &self.course, way, place, seen)
        };
        let is_rejected = self.checker.lock().causes[index].kind == Kind::Rejected;
        let mut seen = None;
        for _ in 0..if is_rejected { 1 } else { CONFIRMATIONS } {
            seen = Some(self.replay(walker, &way.stops)?).filter(is_shown);
            if seen.is_none() {
                break;
            }
        }
        Ok(seen)
    }
}

impl Checker<'_> {
    /// Makes it the way to the cause, and returns the id of the change.
    fn keep_way(&mut self, index: usize, way: Way, place: Place, seen: &Seen) -> String {
        let shown = self.difference(place, seen);
        let cause = &mut self.causes[index];
        // The numbers are those that these steps show.
        if way.is_exact && cause.kind != Kind::Rejected && shown.overlaps(&cause.difference) {
            cause.difference = shown.without(&shown.without(&cause.difference));
        } else if cause.kind == Kind::Order && way.is_exact {
            cause.difference = shown.moved();
        }
        cause.way = way.stops;
        self.change(index).id
    }

    /// Those that could show it, from the shortest to the one that did.
    fn ways_to(&self, index: usize) -> Vec<Way> {
        let cause = &self.causes[index];
        let exact_way = self.atlas.exact_ways(|_| true);
        let by_screens = cause.sightings.iter().filter_map(|&place| {
            Some(Way { stops: [exact_way(place)?, vec![place]].concat(), is_exact: true })
        });
        let evident = cause.sightings.iter().filter(|place| {
            cause.kind != Kind::Rejected
                && !self.atlas.evident_part(**place, &cause.difference).is_empty()
        });
        let by_states = evident.filter_map(|&place| {
            let way = self.atlas.way_to_state(self.atlas.state_before(place))?;
            Some(Way { stops: [way, vec![place]].concat(), is_exact: false })
        });
        let length = |way: &Way| way.stops.len();
        let shortest =
            by_screens.min_by_key(length).into_iter().chain(by_states.min_by_key(length));
        let mut ways: Vec<Way> = shortest.filter(|way| length(way) < cause.way.len()).collect();
        ways.push(Way { stops: cause.way.clone(), is_exact: true });
        ways.sort_by_key(length);
        ways
    }

    fn is_shown(&self, cause: &Cause, course: &Course, way: &Way, at: Place, seen: &Seen) -> bool {
        let difference = self.difference(at, seen);
        match cause.kind {
            Kind::Rejected => self.unexplained(course, at, seen).is_empty(),
            _ if way.is_exact => cause.is_in(&difference),
            _ => self.atlas.evident_part(at, &cause.difference).without(&difference).is_empty(),
        }
    }
}
