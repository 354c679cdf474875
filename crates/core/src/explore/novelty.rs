//! StyleX's ranking: one count for each look, shared by all states, pushes back the familiar.

use rustc_hash::FxHashMap;

use crate::{Action, ActionId, Fingerprint};

/// A refusal says less than a try, since the control may be uncovered in the next state.
const WEAR_OF_A_REFUSAL: f32 = 0.25;
/// An action after which only a reset was left will probably cost one in the next state too.
const WEAR_OF_A_DEAD_END: f32 = 20.0;
/// The same key on another route is probably the same control, but need not be.
const WEAR_ON_OTHER_ROUTES: f32 = 0.5;

/// Novelty only ever falls, which lets the planner keep upper bounds.
pub(super) struct Novelty {
    seed: u64,
    profiles: Vec<Profile>,
    tries_of_look: FxHashMap<Fingerprint, u32>,
    wear_of_key: FxHashMap<Fingerprint, f32>,
}

struct Profile {
    key: Fingerprint,
    look: Fingerprint,
    prior: f32,
    wear: f32,
}

impl Novelty {
    pub fn new(seed: u64) -> Self {
        let (tries_of_look, wear_of_key) = Default::default();
        Self { seed, profiles: Vec::new(), tries_of_look, wear_of_key }
    }

    /// Takes in the actions that were found since the last call.
    pub fn learn(&mut self, actions: &[Action]) {
        for action in &actions[self.profiles.len()..] {
            let key = Fingerprint::of(&action.key);
            // The seed only breaks ties.
            let jitter = 1.0 + (key.and(self.seed).0 % 1024) as f32 / 102_400.0;
            let prior = action.prior * jitter;
            self.profiles.push(Profile { key, look: action.look, prior, wear: 0.0 });
        }
    }

    pub fn of(&self, action: ActionId) -> f32 {
        let profile = &self.profiles[action.index()];
        let tries_of_look = self.tries_of_look.get(&profile.look).copied().unwrap_or(0);
        let elsewhere = self.wear_of_key.get(&profile.key).unwrap_or(&0.0) - profile.wear;
        let wear = 1.0 + profile.wear + elsewhere * WEAR_ON_OTHER_ROUTES;
        profile.prior / (1.0 + tries_of_look as f32).sqrt() / (wear * wear * wear * wear)
    }

    pub fn note_try(&mut self, action: ActionId, performed: bool) {
        self.wear(action, if performed { 1.0 } else { WEAR_OF_A_REFUSAL });
        let profile = &self.profiles[action.index()];
        *self.tries_of_look.entry(profile.look).or_default() += u32::from(performed);
    }

    pub fn note_dead_end(&mut self, action: ActionId) {
        self.wear(action, WEAR_OF_A_DEAD_END);
    }

    fn wear(&mut self, action: ActionId, wear: f32) {
        let profile = &mut self.profiles[action.index()];
        profile.wear += wear;
        *self.wear_of_key.entry(profile.key).or_default() += wear;
    }
}
