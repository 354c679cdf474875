//! Turns recorded tours into journeys, which are the steps of exported tests.
//!
//! [`few_journeys`] solves a set cover. `goals` says what each step of the tours shows, `planner`
//! picks steps until all of that is covered, `routes` finds the way to them, and `rehearsal` tries
//! that way in the app. [`every_transition`] only cuts the tours into pieces. `naming` gives a
//! journey its area and its name.

mod cutting;
mod goals;
mod naming;
mod planner;
mod rehearsal;
mod routes;

pub use cutting::every_transition;
pub use planner::few_journeys;

use super::compare::Volatile;
use super::listing::Listing;
use crate::baseline::{Baseline, Stop, untyped};

/// The steps of one test.
pub struct Journey<'a> {
    /// The first opens the app.
    pub steps: Vec<JourneyStep<'a>>,
    /// The index of the step that the journey is made for.
    pub subject: usize,
    /// The part of the app that it tests, in letters, digits and hyphens, such as `checkout`.
    pub area: String,
}

#[derive(Clone, Copy)]
pub struct JourneyStep<'a> {
    pub stop: &'a Stop,
    pub purpose: Purpose,
}

/// Why a step is in its journey, which decides what a test asserts after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// It only leads to the next step. Another test checks what it shows.
    LeadIn,
    /// It tries a control or some code. Another step checks the screen that it arrives at.
    Action,
    /// It shows a screen or a message for the first time.
    Screen,
    /// It is one of all the transitions, and all that it changes is checked.
    Transition,
}

impl<'a> Journey<'a> {
    /// The journey that only opens the app. `None` if nothing was recorded.
    fn opening(tours: &'a [Vec<Stop>]) -> Option<Self> {
        let step = JourneyStep { stop: tours.iter().flatten().next()?, purpose: Purpose::Screen };
        Some(Self { steps: vec![step], subject: 0, area: naming::HOME.into() })
    }
}

/// The stops of each tour with only the lines that are always there, and no placeholder but the wildcard.
pub fn steady_tours(baseline: &Baseline) -> Vec<Vec<Stop>> {
    let volatile = Volatile::of(&baseline.volatile_lines);
    let steady = |stop: &Stop| {
        let mut listing = Listing::from_stored(&stop.lines);
        listing.retain(|line| !volatile.holds(&line.text));
        Stop { lines: listing.texts().iter().map(|line| untyped(line)).collect(), ..stop.clone() }
    };
    baseline.tours.iter().map(|tour| tour.stops.iter().map(steady).collect()).collect()
}
