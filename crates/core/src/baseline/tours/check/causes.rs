//! Puts each difference down to a cause, so that one cause is one change.

use std::collections::BTreeSet;

use super::{Checker, Course};
use crate::baseline::Difference;
use crate::baseline::lines::kind_of;
use crate::baseline::tours::atlas::{Place, state_name};
use crate::baseline::tours::{Seen, compare, missing_action};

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

/// A difference that has come back once.
pub(super) struct Cause {
    pub difference: Difference,
    pub kind: Kind,
    pub sightings: BTreeSet<Place>,
    /// The stops by which the app showed it last.
    pub way: Vec<Place>,
    /// The stop at which it first showed.
    origin: Place,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Stands,
    /// It failed to come back.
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

    /// What it leaves unexplained of a difference that it is in.
    fn rest_of(&self, difference: &Difference) -> Difference {
        let rest = difference.without(&self.difference);
        if self.kind == Kind::Order { rest.without(&difference.moved()) } else { rest }
    }
}

impl Checker<'_> {
    pub(super) fn difference(&self, place: Place, seen: &Seen) -> Difference {
        let (expected, fleeting) = (&self.atlas.stop(place).lines, &self.atlas.baseline.fleeting);
        match seen {
            Some(lines) => compare(expected, lines, fleeting, self.masks).without_newly_masked(),
            None => missing_action(&self.atlas.step(place).label),
        }
    }

    pub(super) fn unexplained(&self, course: &Course, place: Place, seen: &Seen) -> Difference {
        // A control that has gone or was renamed was missed on the screen before.
        if seen.is_none() && self.latest_cause_on(course).is_some() {
            return Difference::default();
        }
        let whole = self.difference(place, seen);
        let causes = self.causes.iter().filter(|cause| cause.is_in(&whole));
        causes.fold(whole.clone(), |rest, cause| cause.rest_of(&rest))
    }

    /// What no cause explains, if it counts. Off the recorded way, only what no way could excuse does.
    pub(super) fn news(&self, course: &Course, place: Place, seen: &Seen) -> Option<Difference> {
        let news = self.unexplained(course, place, seen);
        let is_evident = || seen.is_some() && !self.atlas.evident_part(place, &news).is_empty();
        (!news.is_empty() && (course.is_exact || is_evident())).then_some(news)
    }

    pub(super) fn is_detour(&self, place: Place, seen: &Seen) -> bool {
        let is_another = |name: String| {
            name != self.atlas.stop(place).state && self.atlas.baseline.states.contains_key(&name)
        };
        !self.difference(place, seen).is_empty()
            && seen.as_deref().map(state_name).is_some_and(is_another)
    }

    pub(super) fn kind_of_cause(&self, place: Place, seen: &Seen, news: &Difference) -> Kind {
        if self.is_detour(place, seen) {
            Kind::Detour
        } else if news.moved().is_empty() {
            Kind::Content
        } else {
            Kind::Order
        }
    }

    pub(super) fn add_cause(&mut self, course: &Course, difference: Difference, kind: Kind) {
        let Some(&origin) = course.way.last() else { return };
        let (sightings, way, verdict) = ([origin].into(), course.way.clone(), Verdict::Stands);
        self.causes.push(Cause { difference, kind, sightings, way, origin, verdict });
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
            None => self.add_cause(course, effect, Kind::Rejected),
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
