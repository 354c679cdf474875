//! The cause of a difference, and the evidence that makes it a change and not chance.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::Marks;
use crate::baseline::Difference;
use crate::baseline::tours::graph::StopId;

/// A difference that shows this often in a row is a change. An outcome that is flaky half of the
/// time, and that recording missed, is then reported as a change once in 32 checks.
const TRIES_IN_A_ROW: u32 = 5;
/// One that does not show each time is tried this often, to learn its rate.
const MAX_TRIES: u32 = 10;
/// It is a change if recording would have missed such a rate less often than this.
const CHANCE: f64 = 0.05;
/// With fewer sightings than this, the rate cannot be estimated.
const MIN_SHOWN: u32 = 3;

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
    pub sightings: BTreeSet<StopId>,
    /// The stops by which the app showed it last.
    pub route: Vec<StopId>,
    /// The stop at which it first showed.
    pub origin: StopId,
    pub status: Status,
    /// How often its steps were tried, and how often they showed it.
    pub tries: u32,
    pub shown: u32,
    pub clock: Option<Timestamp>,
    /// Where its extra lines are in its picture.
    pub marks: Option<Marks>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Confirmed,
    /// It came back too seldom to be told from chance.
    Flaky,
    /// It is one more symptom of the action that this other cause blames.
    DuplicateOf(usize),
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
    pub fn tour_prefix(&self) -> Vec<StopId> {
        (0..=self.origin.1).map(|stop| (self.origin.0, stop)).collect()
    }

    /// Whether it showed after a return to its tour, by a route that was never recorded as a whole.
    pub fn is_off_its_tour(&self) -> bool {
        self.route != self.tour_prefix()
    }

    /// What it leaves unexplained of a difference that it is in.
    pub fn rest_of(&self, difference: &Difference) -> Difference {
        let rest = difference.without(&self.difference);
        if self.kind == Kind::Order { rest.without(&difference.moved()) } else { rest }
    }
}

pub(super) struct Route {
    pub stops: Vec<StopId>,
    /// It passes the very screens that were recorded, and not only their states.
    pub is_exact: bool,
}

/// What tells a change from a variation that recording has missed.
#[derive(Default)]
pub(super) struct Evidence {
    pub tries: u32,
    pub shown: u32,
    /// How often recording saw the step, and never the difference.
    pub visits: u32,
    /// It counts only if every try shows it. Either the step is known to lead elsewhere at times, or
    /// one uses a row that another walk has made, and then each try takes another row.
    pub must_be_steady: bool,
    /// It shows a failure, which is wrong however rare it is.
    pub is_a_failure: bool,
    pub is_rejected: bool,
    /// It has led to another known state, as it may always have done at times.
    pub forks: bool,
}

impl Evidence {
    pub fn is_significant(&self) -> bool {
        self.would_be_significant(self.shown, self.tries)
    }

    fn would_be_significant(&self, shown: u32, tries: u32) -> bool {
        let missed = (1.0 - f64::from(shown) / f64::from(tries)).powf(self.visits.into());
        shown == tries
            || (self.is_a_failure && shown > 1)
            || (!self.must_be_steady && !self.is_rejected && shown >= MIN_SHOWN && missed < CHANCE)
    }

    pub fn is_open(&self) -> bool {
        let left = MAX_TRIES.saturating_sub(self.tries);
        match self.shown == self.tries {
            true if self.is_rejected => self.tries < MIN_SHOWN,
            true if self.forks => left > 0,
            true => self.tries < TRIES_IN_A_ROW,
            false => left > 0 && self.would_be_significant(self.shown + left, MAX_TRIES),
        }
    }
}
