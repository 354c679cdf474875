//! Tries a route in the app before it becomes a test.
//!
//! A route joins steps of several tours at screens that look the same. The app may still differ
//! there in what it does not show, such as the contents of a basket or the page to go back to.

use crate::baseline::tours::steps::{Wanted, candidate_in};
use crate::baseline::{Description, Difference, Stop};
use crate::findings::OPEN;
use crate::{Input, Next, Outcome, Player, Target};

/// How steps went, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Replayed {
    /// One could not be taken.
    Blocked,
    /// A screen lacked something that it had when it was recorded.
    Differently,
    AsRecorded,
}

pub(super) struct Rehearsal<'a, T> {
    target: &'a mut T,
    /// With no key for an action that must not be performed.
    screen: Description,
    /// Is told of each step, with their number so far.
    progress: &'a mut dyn FnMut(u64),
    pub steps_taken: u64,
    /// Whether the latest step has run code that none before it had.
    pub has_run_new_code: bool,
}

impl<'a, T: Target> Rehearsal<'a, T> {
    pub fn new(target: &'a mut T, tours: &[Vec<Stop>], progress: &'a mut dyn FnMut(u64)) -> Self {
        tours.iter().flatten().for_each(|stop| target.learn_variant(&stop.key));
        target.allow_fast_forward(true);
        let screen = Description::default();
        Self { target, screen, progress, steps_taken: 0, has_run_new_code: false }
    }

    pub fn measures_code(&mut self) -> bool {
        self.target.coverage().is_some()
    }

    /// Takes the steps from where the app is, and says how the worst went.
    pub fn replay(&mut self, stops: &[&Stop]) -> Result<Replayed, T::Error> {
        let find = |this: &mut Self, stop: &&Stop| match stop.key.as_str() {
            OPEN => Some(Input::Open),
            key => candidate_in(&this.screen, &Wanted::key(key)).map(Input::Act),
        };
        let mut worst = Replayed::AsRecorded;
        self.take_steps(stops.iter(), find, |this, stop, taken| {
            if taken.done() != Some(true) {
                worst = Replayed::Blocked;
            } else if !Difference::between(&stop.lines, &this.screen.lines).missing.is_empty() {
                worst = Replayed::Differently;
            }
            Ok(Next::continue_if(worst != Replayed::Blocked))
        })?;
        Ok(worst)
    }

    /// Returns whether the app is still there.
    fn observe(&mut self, outcome: Outcome) -> bool {
        self.steps_taken += 1;
        (self.progress)(self.steps_taken);
        let files = self.target.coverage().unwrap_or_default();
        let mut parts = files.iter().flat_map(|file| &file.parts);
        self.has_run_new_code = parts.any(|part| !part.covered.is_empty());
        let Outcome::Arrived(seen) = outcome else { return false };
        self.screen = self.target.describe().unwrap_or_else(|| Description::of(&seen));
        for (key, candidate) in self.screen.keys.iter_mut().zip(&seen.candidates) {
            key.take_if(|_| candidate.withheld.is_some());
        }
        true
    }
}

impl<T: Target> Player for Rehearsal<'_, T> {
    /// Whether the step has led to a screen of the app.
    type Seen = bool;
    type Error = T::Error;

    fn open(&mut self) -> Result<bool, T::Error> {
        let outcome = self.target.reset()?;
        Ok(self.observe(outcome))
    }

    fn perform(&mut self, index: usize) -> Result<Option<bool>, T::Error> {
        let outcome = self.target.act(index)?;
        Ok(Some(self.observe(outcome)))
    }
}
