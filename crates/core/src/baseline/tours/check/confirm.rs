//! Finds the shortest steps that show each change, and how often they do.

use super::causes::{Cause, Kind, Verdict};
use super::{Checker, Course, Follower};
use crate::baseline::patterns::{TYPED, tells_of_a_failure};
use crate::baseline::tours::atlas::Place;
use crate::baseline::tours::steps::{MAY_FORK, Seen};
use crate::explore::Walker;
use crate::run::Ended;
use crate::{PictureOf, Target};

/// A difference that shows this often in a row is a change. A coin that recording has missed does
/// so once in 32 checks.
const TRIES_IN_A_ROW: u32 = 5;
/// One that does not show each time is tried this often, to learn its rate.
const MAX_TRIES: u32 = 10;
/// It is a change if recording would have missed such a rate less often than this.
const CHANCE: f64 = 0.05;
/// Fewer sightings say too little of a rate.
const MIN_SHOWN: u32 = 3;

/// Fewer visits may well have missed that a step leads to either of two states.
const VISITS_FOR_A_FORK: u32 = 8;

struct Way {
    stops: Vec<Place>,
    /// It passes the very screens that were recorded, and not only their states.
    is_exact: bool,
}

/// What tells a change from a variation that recording has missed.
#[derive(Default)]
struct Evidence {
    tries: u32,
    shown: u32,
    /// How often recording saw the step, and never the difference.
    visits: u32,
    /// It counts only if every try shows it. Either the step is known to lead elsewhere at times, or
    /// one uses a row that another walk has made, and then each try takes another row.
    must_be_steady: bool,
    /// It is wrong at any rate.
    is_a_failure: bool,
    is_rejected: bool,
    /// It has led to another known state, as it may always have done at times.
    forks: bool,
}

impl Evidence {
    fn stands(&self) -> bool {
        self.would_stand(self.shown, self.tries)
    }

    fn would_stand(&self, shown: u32, tries: u32) -> bool {
        let missed = (1.0 - f64::from(shown) / f64::from(tries)).powf(self.visits.into());
        shown == tries
            || (self.is_a_failure && shown > 1)
            || (!self.must_be_steady && !self.is_rejected && shown >= MIN_SHOWN && missed < CHANCE)
    }

    fn is_open(&self) -> bool {
        let left = MAX_TRIES.saturating_sub(self.tries);
        match self.shown == self.tries {
            true if self.is_rejected => self.tries < MIN_SHOWN,
            true if self.forks => left > 0,
            true => self.tries < TRIES_IN_A_ROW,
            false => left > 0 && self.would_stand(self.shown + left, MAX_TRIES),
        }
    }
}

impl Follower<'_, '_> {
    pub(super) fn confirm<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        index: usize,
    ) -> Result<(), Ended<T::Error>> {
        let ways = {
            let mut checker = self.checker.lock();
            checker.put_back_on_its_tour(index);
            let Cause { clock, kind, .. } = checker.causes[index];
            // Only a rejected outcome must be there line for line.
            self.course = Course { clock, is_exact: kind == Kind::Rejected, ..Course::default() };
            checker.ways_to(index)
        };
        let course = &self.course;
        let shows_it = |walker: &mut Walker<T>, way: &Way, row: u32| {
            let (seen, checker) =
                (self.replay(walker, &way.stops, course.clock, row as usize)?, self.checker.lock());
            let is_shown = checker.is_shown(&checker.causes[index], course, way, seen.as_ref());
            Ok::<_, Ended<T::Error>>(is_shown.then_some(seen))
        };
        let mut evidence = Evidence::default();
        for (number, way) in (1..).zip(&ways) {
            evidence = self.checker.lock().evidence_for(index, way);
            let mut has_shown_it = false;
            while evidence.is_open() {
                let seen = shows_it(walker, way, evidence.tries)?;
                evidence.tries += 1;
                match seen {
                    Some(seen) if !std::mem::replace(&mut has_shown_it, true) => {
                        let id = self.checker.lock().keep_way(index, way, seen.as_ref());
                        walker.picture(&PictureOf::Change(id))?;
                    }
                    Some(_) => {}
                    // A shorter way that does not show it at once says nothing of its rate.
                    None if !has_shown_it && number < ways.len() => break,
                    None => continue,
                }
                evidence.shown += 1;
            }
            if has_shown_it {
                break;
            }
        }
        let cause = &mut self.checker.lock().causes[index];
        (cause.tries, cause.shown) = (evidence.tries, evidence.shown);
        if !evidence.stands() {
            cause.verdict = Verdict::Flaky;
        }
        Ok(())
    }
}

impl Checker<'_> {
    /// A way back to a tour may lack a step that changed no screen, such as putting a thing into a
    /// basket. So unless a change bars the tour, a difference must show on the tour itself. Lasting data
    /// can bar it too.
    fn put_back_on_its_tour(&mut self, index: usize) {
        let is_barred = self.agenda.has_confirmed_any() || self.atlas.baseline.has_lasting_data;
        let cause = &mut self.causes[index];
        if cause.is_off_its_tour() && !is_barred && cause.kind != Kind::Rejected {
            (cause.way, cause.tries, cause.shown) = (cause.way_of_its_tour(), 0, 0);
        }
    }

    /// Makes it the way to the cause, and returns the id of the change.
    fn keep_way(&mut self, index: usize, way: &Way, seen: Option<&Seen>) -> String {
        let shown = way.stops.last().map(|place| self.difference(*place, seen)).unwrap_or_default();
        let cause = &mut self.causes[index];
        // The numbers are those that these steps show.
        if way.is_exact && cause.kind != Kind::Rejected && shown.overlaps(&cause.difference) {
            cause.difference = shown.shared_with(&cause.difference);
        } else if cause.kind == Kind::Order && way.is_exact {
            cause.difference = shown.moved();
        }
        cause.way.clone_from(&way.stops);
        self.change(index).id
    }

    fn evidence_for(&self, index: usize, way: &Way) -> Evidence {
        let (cause, atlas) = (&self.causes[index], self.atlas);
        let transition = way.stops.last().map(|place| atlas.transition(*place));
        let stops = atlas.places().filter(|place| Some(atlas.transition(*place)) == transition);
        let may_fork = |place: &Place| atlas.stop(*place).effects.iter().any(|it| it == MAY_FORK);
        // Format 1 has each tour three times at least.
        let visits = stops.map(|(tour, _)| atlas.baseline.tours[tour].visits.unwrap_or(3)).sum();
        let is_known_to_fork = way.stops.last().is_some_and(may_fork);
        let forks = cause.kind == Kind::Detour && (is_known_to_fork || visits < VISITS_FOR_A_FORK);
        let borrows_a_row = way.stops.iter().any(|place| atlas.stop(*place).key.contains(TYPED));
        Evidence {
            tries: cause.tries,
            shown: cause.shown,
            visits,
            must_be_steady: forks || is_known_to_fork || borrows_a_row,
            is_a_failure: cause.difference.extra.iter().any(|line| tells_of_a_failure(line)),
            is_rejected: cause.kind == Kind::Rejected,
            forks,
        }
    }

    /// Those that could show it, from the shortest to the one that did.
    fn ways_to(&self, index: usize) -> Vec<Way> {
        let cause = &self.causes[index];
        let own = Way { stops: cause.way.clone(), is_exact: true };
        // It has not shown on its own way yet.
        if cause.tries == 0 {
            return vec![own];
        }
        // A screen may show what an earlier step has written, and no other way would write that.
        let has_written = |place: &Place| self.atlas.stop(*place).sends();
        let is_about_data =
            self.atlas.baseline.has_lasting_data && cause.way.iter().any(has_written);
        let is_open = |place: Place| !self.blocked.contains_key(&self.atlas.transition(place));
        let exact_way = self.atlas.exact_ways(is_open);
        let by_screens = cause.sightings.iter().filter(|_| !is_about_data).filter_map(|&place| {
            Some(Way { stops: [exact_way(place)?, vec![place]].concat(), is_exact: true })
        });
        let evident = cause.sightings.iter().filter(|place| {
            cause.kind != Kind::Rejected
                && !self.atlas.evident_part(**place, &cause.difference).is_empty()
        });
        let by_states = evident.filter_map(|&place| {
            let way = self.atlas.way_to_state(self.atlas.state_before(place));
            let way = way.filter(|way| way.iter().copied().all(is_open))?;
            Some(Way { stops: [way, vec![place]].concat(), is_exact: false })
        });
        let length = |way: &Way| way.stops.len();
        let shortest =
            by_screens.min_by_key(length).into_iter().chain(by_states.min_by_key(length));
        let mut ways: Vec<Way> = shortest.filter(|way| length(way) < cause.way.len()).collect();
        ways.push(own);
        ways.sort_by_key(length);
        ways
    }

    fn is_shown(&self, cause: &Cause, course: &Course, way: &Way, seen: Option<&Seen>) -> bool {
        let Some(&at) = way.stops.last() else { return false };
        let difference = self.difference(at, seen);
        match cause.kind {
            Kind::Rejected => self.unexplained(course, at, seen).is_empty(),
            _ if way.is_exact => cause.is_in(&difference),
            _ => self.atlas.evident_part(at, &cause.difference).without(&difference).is_empty(),
        }
    }
}
