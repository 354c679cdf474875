//! How much each try has paid, by what it made the app do for the first time.
//!
//! A reward of 1 is what the ranking expects of an action before it is tried. The numbers are
//! guesses, and coarse on purpose: background work moves a few blocks of code from one step to the
//! next, and that should not change the walk.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::id::MoveId;
use crate::target::Feedback;
use crate::{Event, Fingerprint};

/// For an action that did something, but nothing new.
const RESPONSE: f32 = 0.4;
/// By the least number of characters that ran for the first time.
const NEW_CODE: [(u32, f32); 3] = [(2000, 1.25), (200, 0.75), (1, 0.35)];
const NEW_REQUEST: f32 = 0.75;
/// Each write makes data on which other code can run, even if one like it was made before.
const WRITE: f32 = 0.4;
/// The only signal where there is neither coverage nor a request, as for a menu that CSS opens.
const NEW_CONTROLS: f32 = 0.5;
const MAX_REWARD: f32 = 2.0;
/// An app whose routes never end must not fill the memory.
const MAX_KINDS_OF_REQUEST: usize = 10_000;

/// Whether a try has earned more than one that only repeats a known write.
pub(crate) fn has_paid(reward: f32) -> bool {
    reward > RESPONSE + WRITE
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rewards {
    by_move: FxHashMap<MoveId, f32>,
    requests: FxHashSet<Fingerprint>,
}

impl Rewards {
    /// `None` if the target gave no feedback on that move.
    pub fn of(&self, made: MoveId) -> Option<f32> {
        self.by_move.get(&made).copied()
    }

    /// The event that rewards a try. `shows_new_controls` if its screen has a style signature that
    /// none had before.
    pub fn assess(&self, feedback: &Feedback, shows_new_controls: bool) -> Event {
        let mut requests = Vec::from_iter(feedback.requests.iter().map(|it| Fingerprint::of(it)));
        requests.retain(|kind| {
            self.requests.len() < MAX_KINDS_OF_REQUEST && !self.requests.contains(kind)
        });
        let code = NEW_CODE.into_iter().find(|(least, _)| feedback.new_code >= *least);
        let parts = [
            (true, RESPONSE + code.map_or(0.0, |(_, reward)| reward)),
            (!requests.is_empty(), NEW_REQUEST),
            (feedback.has_written, WRITE),
            (shows_new_controls, NEW_CONTROLS),
        ];
        let sum: f32 = parts.into_iter().filter(|(is_due, _)| *is_due).map(|it| it.1).sum();
        Event::Rewarded { reward: sum.min(MAX_REWARD), has_written: feedback.has_written, requests }
    }

    pub fn note(&mut self, made: Option<MoveId>, reward: f32, requests: &[Fingerprint]) {
        self.by_move.extend(made.map(|made| (made, reward)));
        self.requests.extend(requests);
    }
}
