//! The app as a target that takes samples wherever the explorer arrives.

use statewalk_core::screen::Level;
use statewalk_core::{
    Budget, Discard, Outcome, RunError, RunInfo, SeenFault, StopReason, Target, explore,
};

use super::samples::Samples;
use crate::{Error, WebApp};

pub(super) struct Sampler<'a> {
    app: &'a mut WebApp,
    samples: &'a mut Samples,
    /// The page is opened whatever the budget, and that stands for the explorer's first reset.
    opened: Option<Outcome>,
    pub actions: u64,
    pub has_sampled: bool,
}

impl<'a> Sampler<'a> {
    pub fn new(app: &'a mut WebApp, samples: &'a mut Samples) -> Self {
        Self { app, samples, opened: None, actions: 0, has_sampled: false }
    }

    pub fn explore(&mut self, budget: &Budget) -> Result<StopReason, RunError<Error>> {
        self.allow_fast_forward(true);
        self.opened = Some(self.reset().map_err(RunError::Target)?);
        explore(self, RunInfo::default(), Level::Auto, budget, &mut Discard)
    }

    fn sample(&mut self, outcome: Outcome) -> Outcome {
        if let (Outcome::Arrived(_), Some(page)) = (&outcome, &mut self.app.page) {
            match self.samples.take_from(page) {
                Ok(()) => self.has_sampled = true,
                // If the trouble lasts, the next step meets it and recovers.
                Err(trouble) => tracing::debug!(%trouble, "no samples were taken"),
            }
        }
        outcome
    }
}

impl Target for Sampler<'_> {
    type Error = Error;

    fn reset(&mut self) -> Result<Outcome, Error> {
        match self.opened.take() {
            Some(outcome) => Ok(outcome),
            None => self.app.reset().map(|outcome| self.sample(outcome)),
        }
    }

    fn act(&mut self, offer: usize) -> Result<Outcome, Error> {
        self.actions += 1;
        self.app.act(offer).map(|outcome| self.sample(outcome))
    }

    /// So that no action goes to confirming them.
    fn take_faults(&mut self) -> Vec<SeenFault> {
        Vec::new()
    }

    fn allow_fast_forward(&mut self, allowed: bool) {
        self.app.allow_fast_forward(allowed);
    }
}
