//! How much a run may spend, and why it stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::graph::{RESET_COST, STEP_COST};

const TYPICAL_STEP: Duration = Duration::from_millis(20);
/// Late in a run, a share of the time that is this many times that of the actions is not made up. A guess.
const CLEAR_LEAD: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    Exhausted,
    Time,
    Actions,
    Limit,
    Interrupted,
    Error,
}

impl StopReason {
    /// Whether more time or actions would change nothing.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Exhausted | Self::Limit)
    }

    /// Completes the sentence "The run stopped because …".
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Exhausted => "nothing was left to try",
            Self::Time => "its time was up",
            Self::Actions => "it had used all its actions",
            Self::Limit => "it had reached its limit on states",
            Self::Interrupted => "it was interrupted",
            Self::Error => "statewalk could not go on",
        }
    }
}

/// Targets hold a clone, so that their waits end when the run does.
#[derive(Clone, Debug)]
pub struct Budget {
    started: Instant,
    time: Duration,
    /// In milliseconds, an earlier end that all clones share.
    cutoff: Arc<AtomicU64>,
    actions: Option<u64>,
    interrupted: Arc<AtomicBool>,
}

impl Budget {
    /// The clock starts now. Setting `interrupted` ends the run.
    pub fn new(time: Duration, actions: Option<u64>, interrupted: Arc<AtomicBool>) -> Self {
        let cutoff = Arc::new(u64::MAX.into());
        Self { started: Instant::now(), time, cutoff, actions, interrupted }
    }

    /// Leaves no more than this much time from now, to every clone.
    pub fn end_in(&self, time: Duration) {
        self.cutoff.store((self.elapsed() + time).as_millis() as u64, Ordering::Relaxed);
    }

    /// A clone that can be ended early without ending this one.
    #[must_use]
    pub fn detached(&self) -> Self {
        Self { cutoff: Arc::new(self.cutoff.load(Ordering::Relaxed).into()), ..self.clone() }
    }

    /// A clone that ends when this one does, but whose end [can be put off](Self::end_in) by so much.
    #[must_use]
    pub fn with_overtime(&self, overtime: Duration) -> Self {
        let cutoff = Arc::new((self.time().as_millis() as u64).into());
        Self { time: self.time() + overtime, cutoff, ..self.clone() }
    }

    pub(crate) fn time(&self) -> Duration {
        self.time.min(Duration::from_millis(self.cutoff.load(Ordering::Relaxed)))
    }

    pub fn time_left(&self) -> Duration {
        self.time().saturating_sub(self.elapsed())
    }

    /// At most this much of the time that is left, for one piece of work.
    #[must_use]
    pub fn portion(&self, time: Duration) -> Self {
        Self { time: self.time.min(self.elapsed().saturating_add(time)), ..self.clone() }
    }

    pub fn counts_actions(&self) -> bool {
        self.actions.is_some()
    }

    pub(crate) fn actions_left(&self, performed: u64) -> u64 {
        self.actions.map_or(u64::MAX, |allowed| allowed.saturating_sub(performed))
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Why even a step that is under way must end, if it must.
    pub fn halt(&self) -> Option<StopReason> {
        if self.interrupted.load(Ordering::Relaxed) {
            Some(StopReason::Interrupted)
        } else {
            (self.elapsed() >= self.time()).then_some(StopReason::Time)
        }
    }

    /// How near the run is to its end, from 0 to 1, by its time or by its actions.
    pub(crate) fn progress(&self, performed: u64) -> f64 {
        let by_actions = self.actions.map_or(0.0, |allowed| performed as f64 / allowed as f64);
        by_actions.max(self.elapsed().div_duration_f64(self.time()))
    }

    /// As [`Self::progress`], but a run that is bounded by actions goes by those alone, unless its
    /// time will clearly end first. Such a run is not repeatable anyway.
    pub(crate) fn repeatable_progress(&self, performed: u64) -> f64 {
        let progress = self.progress(performed);
        let by_actions = self.actions.map(|allowed| performed as f64 / allowed as f64);
        by_actions.filter(|by_actions| by_actions * CLEAR_LEAD >= progress).unwrap_or(progress)
    }

    /// The share of the whole budget that this spending makes up. Each worker has all the time.
    pub(crate) fn share(&self, spent: Spending, workers: usize) -> f64 {
        let time = self.time().saturating_mul(workers as u32);
        let Some(allowed) = self.actions else { return spent.time.div_duration_f64(time) };
        // A run that is bounded by actions must be repeatable, so its time is only estimated.
        let steps = spent.actions as f64 + f64::from(spent.resets * RESET_COST / STEP_COST);
        let of_time = steps * TYPICAL_STEP.div_duration_f64(time);
        of_time.max(spent.actions as f64 / allowed as f64)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Spending {
    pub time: Duration,
    pub actions: u64,
    pub resets: u32,
}

impl Spending {
    pub fn add_between(&mut self, before: Self, after: Self) {
        self.time += after.time - before.time;
        self.actions += after.actions - before.actions;
        self.resets += after.resets - before.resets;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_goes_by_its_actions_unless_its_time_will_clearly_end_first() {
        let budget = Budget::new(Duration::from_secs(100), Some(1000), Arc::default());
        let budget = Budget { started: budget.started - Duration::from_secs(95), ..budget };
        assert!(budget.repeatable_progress(100) >= 0.95);
        assert_eq!(budget.repeatable_progress(880), 0.88);
    }
}
