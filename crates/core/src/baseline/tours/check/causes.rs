//! Puts each difference down to a cause, so that one cause is one change.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{Checker, Course};
use crate::baseline::Difference;
use crate::baseline::lines::kind_of;
use crate::baseline::tours::atlas::Place;
use crate::baseline::tours::compare::Comparer;
use crate::baseline::tours::listing::Listing;
use crate::baseline::tours::missing_action;
use crate::baseline::tours::steps::Seen;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Lines differ, and may do so on any screen.
    Content,
    /// Lines have changed places. Which ones do depends on the data, so any count.
    Order,
    /// A step led to another of the baseline's states, whose lines are not at fault.
    Detour,
    /// The outcome is as recorded, and was rejected.
    Rejected,
}

/// A difference that was seen, and is yet to be confirmed.
pub(super) struct Cause {
    pub difference: Difference,
    pub kind: Kind,
    pub sightings: BTreeSet<Place>,
    /// The stops by which the app showed it last.
    pub way: Vec<Place>,
    /// The stop at which it first showed.
    origin: Place,
    pub verdict: Verdict,
    /// How often its steps were tried, and how often they showed it.
    pub tries: u32,
    pub shown: u32,
    pub clock: Option<Timestamp>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Stands,
    /// It came back too seldom to be told from chance.
    Flaky,
    /// It is one more way in which the action of this other cause goes wrong.
    Echoes(usize),
}

impl Cause {
    pub fn is_in(&self, difference: &Difference) -> bool {
        match self.kind {
            Kind::Content => difference.overlaps(&self.difference),
            Kind::Order => difference.overlaps(&self.difference) || !difference.moved().is_empty(),
            Kind::Detour => self.difference.without(difference).is_empty(),
            Kind::Rejected => false,
        }
    }

    /// The stops of its tour, up to the one at which it first showed.
    pub fn way_of_its_tour(&self) -> Vec<Place> {
        (0..=self.origin.1).map(|stop| (self.origin.0, stop)).collect()
    }

    /// Whether it showed after a return to its tour, by a way that was never recorded as a whole.
    pub fn is_off_its_tour(&self) -> bool {
        self.way != self.way_of_its_tour()
    }

    /// What it leaves unexplained of a difference that it is in.
    fn rest_of(&self, difference: &Difference) -> Difference {
        let rest = difference.without(&self.difference);
        if self.kind == Kind::Order { rest.without(&difference.moved()) } else { rest }
    }
}

impl Checker<'_> {
    pub(super) fn difference(&self, place: Place, seen: Option<&Seen>) -> Difference {
        let comparer =
            Comparer { volatile: &self.atlas.volatile, masks: self.masks, is_newly_traced: false };
        let tour = &self.atlas.baseline.tours[place.0];
        match seen {
            Some(seen) => comparer.difference(tour, self.atlas.stop(place), seen),
            None => missing_action(&self.atlas.step(place).label),
        }
    }

    pub(super) fn unexplained(
        &self,
        course: &Course,
        place: Place,
        seen: Option<&Seen>,
    ) -> Difference {
        // A control that has gone was missed on the screen before, unless it was among the data.
        let may_be_data = self.atlas.baseline.has_lasting_data && !course.was_refused.get();
        if seen.is_none() && (may_be_data || self.latest_cause_on(course).is_some()) {
            return Difference::default();
        }
        let whole = self.difference(place, seen);
        let causes = self.causes.iter().filter(|cause| cause.is_in(&whole));
        causes.fold(whole.clone(), |rest, cause| cause.rest_of(&rest))
    }

    /// What no cause explains, if it counts. Off the recorded way, only what no way could excuse does.
    pub(super) fn news(
        &self,
        course: &Course,
        place: Place,
        seen: Option<&Seen>,
    ) -> Option<Difference> {
        let news = self.unexplained(course, place, seen);
        let is_evident = || seen.is_some() && !self.atlas.evident_part(place, &news).is_empty();
        (!news.is_empty() && (course.is_exact || is_evident())).then_some(news)
    }

    pub(super) fn is_detour(&self, place: Place, seen: Option<&Seen>) -> bool {
        let screen = |seen: &Seen| Listing::of(&seen.screen, |line| self.masks.for_recording(line));
        !self.difference(place, seen).is_empty()
            && seen.is_some_and(|seen| self.atlas.is_another_state(place, &screen(seen)))
    }

    pub(super) fn kind_of_cause(
        &self,
        place: Place,
        seen: Option<&Seen>,
        news: &Difference,
    ) -> Kind {
        if self.is_detour(place, seen) {
            Kind::Detour
        } else if news.moved().is_empty() {
            Kind::Content
        } else {
            Kind::Order
        }
    }

    /// It has shown in `shown` of two tries.
    pub(super) fn add_cause(
        &mut self,
        course: &Course,
        difference: Difference,
        kind: Kind,
        shown: u32,
    ) {
        let Some(&origin) = course.way.last() else { return };
        let (sightings, way, verdict) = ([origin].into(), course.way.clone(), Verdict::Stands);
        tracing::debug!(?origin, shown, ?difference, "differs");
        let (tries, clock) = (2, course.clock);
        self.causes.push(Cause {
            difference,
            kind,
            sightings,
            way,
            origin,
            verdict,
            tries,
            shown,
            clock,
        });
    }

    /// Whether both first showed after the same action on the same page. Its data and the part
    /// after a `#` may differ, and so what goes wrong there may look different each time.
    pub(super) fn blame_one_action(&self, one: &Cause, other: &Cause) -> bool {
        let action = |cause: &Cause| {
            let lines = self.atlas.lines_before(cause.origin).iter();
            let page = lines.filter_map(|line| match kind_of(line) {
                "route" => line.split('#').next(),
                "title" | "heading" => Some(line),
                _ => None,
            });
            (&self.atlas.stop(cause.origin).key, Vec::from_iter(page))
        };
        one.kind != Kind::Rejected && other.kind != Kind::Rejected && action(one) == action(other)
    }

    pub(super) fn note_rejected(&mut self, course: &Course, place: Place) {
        let effect =
            Difference::between(self.atlas.lines_before(place), &self.atlas.stop(place).lines);
        let is_here = |other: &Place| self.atlas.transition(*other) == self.atlas.transition(place);
        let is_the_same = |cause: &Cause| {
            cause.kind == Kind::Rejected
                && (cause.difference == effect || cause.sightings.iter().any(is_here))
        };
        match self.causes.iter().position(is_the_same) {
            Some(index) => _ = self.causes[index].sightings.insert(place),
            None => self.add_cause(course, effect, Kind::Rejected, 2),
        }
    }

    pub(super) fn note_sightings(&mut self, place: Place, difference: &Difference) {
        for cause in self.causes.iter_mut().filter(|cause| cause.is_in(difference)) {
            cause.sightings.insert(place);
        }
    }

    pub(super) fn is_there_from_the_start(&self, difference: &Difference) -> bool {
        let at_start =
            self.causes.iter().filter(|cause| cause.sightings.iter().any(|(_, stop)| *stop == 0));
        at_start.fold(difference.clone(), |rest, cause| rest.without(&cause.difference)).is_empty()
    }

    pub(super) fn latest_cause_on(&self, course: &Course) -> Option<usize> {
        course
            .way
            .iter()
            .rev()
            .find_map(|place| self.causes.iter().rposition(|cause| cause.sightings.contains(place)))
    }
}
