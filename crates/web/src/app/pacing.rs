//! Waits for a server that asks for a pause, or that is restarting.

use std::thread;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use statewalk_core::{Doubt, Outcome, Severity};

use super::WebApp;
use crate::Error;

/// A longer pause is taken to be asked of one action alone, such as sending a code by mail.
const MAX_PAUSE_FOR_AN_ACTION: Duration = Duration::from_secs(30);
/// The app cannot be opened at all meanwhile, so a longer pause ends the run.
const MAX_PAUSE_FOR_OPENING: Duration = Duration::from_secs(300);
/// How often one action or opening is tried again after the server has turned it away.
const MAX_RETRIES: u32 = 3;
const POLL: Duration = Duration::from_millis(50);

/// By the keys of actions.
#[derive(Default)]
pub(super) struct Pacing {
    retries: FxHashMap<String, u32>,
    not_before: FxHashMap<String, Instant>,
}

impl Pacing {
    pub fn must_wait(&self, key: &str) -> bool {
        self.not_before.get(key).is_some_and(|time| Instant::now() < *time)
    }
}

impl WebApp {
    /// An action that the server was not there for, or had no room for, has not been tried.
    pub(super) fn unless_turned_away(
        &mut self,
        key: &str,
        outcome: Outcome,
    ) -> Result<Outcome, Error> {
        let Some(page) = &mut self.page else { return Ok(outcome) };
        let is_down = page.servers().gone.contains(&self.visitor.rules.scope.origin.0);
        let delay = match page.take_throttled() {
            Some(throttled) if throttled.delay > MAX_PAUSE_FOR_AN_ACTION => {
                let time = Instant::now() + throttled.delay.min(MAX_PAUSE_FOR_OPENING * 1000);
                self.pacing.not_before.insert(key.into(), time);
                return Ok(outcome);
            }
            Some(throttled) => throttled.delay,
            None if is_down => Duration::ZERO,
            None => {
                self.pacing.retries.remove(key);
                return Ok(outcome);
            }
        };
        let retries = self.pacing.retries.entry(key.into()).or_default();
        *retries += 1;
        let is_retried = *retries <= MAX_RETRIES;
        if is_retried {
            // Warnings show again at the next try, and the errors that follow come of being turned away.
            let mut sightings = page.take_sightings();
            sightings.retain(|seen| {
                seen.fault.severity == Severity::Failure && seen.doubt != Some(Doubt::Outage)
            });
            self.evidence.sightings.extend(sightings);
        }
        self.pause(delay)?;
        Ok(if is_retried { Outcome::Aborted } else { outcome })
    }

    /// Returns whether the opening that has just ended must be made again, and waits as told if so.
    pub(super) fn was_opening_throttled(&mut self, retries: &mut u32) -> Result<bool, Error> {
        let throttled = self.page.as_mut().and_then(|page| page.take_throttled());
        let Some(throttled) = throttled.filter(|_| *retries < MAX_RETRIES) else {
            return Ok(false);
        };
        *retries += 1;
        let reason = format!(
            "The server answered 429, and asked for a pause of {} s. Raise its rate limit for tests, or give the run more --time.",
            throttled.delay.as_secs()
        );
        if throttled.delay > MAX_PAUSE_FOR_OPENING {
            return Ok(false);
        }
        self.pause(throttled.delay).inspect_err(|_| {
            self.unanswered.extend((throttled.delay > MAX_PAUSE_FOR_AN_ACTION).then_some(reason));
        })?;
        Ok(true)
    }

    pub(super) fn pause(&self, time: Duration) -> Result<(), Error> {
        let started = Instant::now();
        while started.elapsed() < time {
            if self.budget.halt().is_some() {
                return Err(Error::Halted);
            }
            thread::sleep(POLL);
        }
        Ok(())
    }
}
