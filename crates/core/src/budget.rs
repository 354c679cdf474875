//! How much a run may spend, and why it stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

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
    /// Completes the sentence "The run stopped because …".
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Exhausted => "nothing was left to try",
            Self::Time => "its time was up",
            Self::Actions => "it had used all its actions",
            Self::Limit => "nothing was left to try within its limits on states",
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
    actions: Option<u64>,
    interrupted: Arc<AtomicBool>,
}

impl Budget {
    /// The clock starts now. Setting `interrupted` ends the run.
    pub fn new(time: Duration, actions: Option<u64>, interrupted: Arc<AtomicBool>) -> Self {
        Self { started: Instant::now(), time, actions, interrupted }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Why even a step that is under way must end, if it must.
    pub fn halt(&self) -> Option<StopReason> {
        if self.interrupted.load(Ordering::Relaxed) {
            Some(StopReason::Interrupted)
        } else {
            (self.elapsed() >= self.time).then_some(StopReason::Time)
        }
    }

    /// Why no action may follow the `performed` ones, if none may.
    pub(crate) fn spent(&self, performed: u64) -> Option<StopReason> {
        let used_up = self.actions.is_some_and(|allowed| performed >= allowed);
        self.halt().or(used_up.then_some(StopReason::Actions))
    }

    /// The part of the whole budget that this much time and this many actions make up.
    pub(crate) fn share(&self, time: Duration, actions: u64) -> f64 {
        let of_actions = self.actions.map_or(0.0, |allowed| actions as f64 / allowed as f64);
        time.div_duration_f64(self.time).max(of_actions)
    }
}
