//! StyleX's ranking: one count for each look, shared by all states, pushes back the familiar.

use rustc_hash::FxHashMap;

use crate::explore::history::Response;
use crate::{Action, ActionId, Fingerprint, Order, StateId};

/// A refusal says less than a try, since the control may be uncovered in the next state.
const WEAR_OF_A_REFUSAL: f32 = 0.25;
/// After an action that worked, a dialog may have closed. This many refusals in a row say otherwise.
const REFUSALS_OF_A_COVER: u32 = 2;
/// What earlier refusals weigh until then.
const SHARE_OF_OLD_REFUSALS: f32 = 0.1;
/// An action after which only a reset was left will probably cost one in the next state too.
const WEAR_OF_A_DEAD_END: f32 = 20.0;
/// The same key on another route is probably the same control, but need not be.
const WEAR_ON_OTHER_ROUTES: f32 = 0.5;
/// What a guess promises if its look has always responded.
const PRIOR_OF_A_GOOD_GUESS: f32 = 0.5;

pub(super) struct Novelty {
    pub order: Order,
    seed: u64,
    profiles: Vec<Profile>,
    looks: FxHashMap<Fingerprint, Experience>,
    wear_of_key: FxHashMap<Fingerprint, f32>,
    refusals_in_a_row: u32,
}

struct Profile {
    key: Fingerprint,
    signature: Fingerprint,
    prior: f32,
    is_guess: bool,
    wear: f32,
    refusals: f32,
}

/// What the actions of one look have done so far.
#[derive(Clone, Copy, Default)]
struct Experience {
    tries: f32,
    responses: f32,
}

impl Novelty {
    pub fn new(seed: u64) -> Self {
        let (order, looks, wear_of_key) = Default::default();
        Self { order, seed, profiles: Vec::new(), looks, wear_of_key, refusals_in_a_row: 0 }
    }

    /// Takes in the actions that were found since the last call.
    pub fn learn(&mut self, actions: &[Action]) {
        for action in &actions[self.profiles.len()..] {
            let key = Fingerprint::of(&action.key);
            // The seed only breaks ties.
            let prior = action.prior * (1.0 + fraction(key.and(self.seed)) / 100.0);
            let is_guess = action.is_guess();
            self.profiles.push(Profile {
                key,
                signature: action.signature,
                prior,
                is_guess,
                wear: 0.0,
                refusals: 0.0,
            });
        }
    }

    /// Always above 0. Of equals, the one that is listed first is tried first.
    pub fn of(&self, state: StateId, action: ActionId) -> f32 {
        let profile = &self.profiles[action.index()];
        match self.order {
            Order::Promising => self.promise(action, 1.0),
            Order::Listed => 1.0,
            Order::Random => 1.0 + fraction(profile.key.and(self.seed).and(state.0.into())),
            Order::RarestSignature => 1.0 / (1.0 + self.experience_of(profile).tries),
        }
    }

    /// At least [`Self::of`], since a refusal costs next to nothing where no trip is needed.
    pub fn on_screen(&self, state: StateId, action: ActionId) -> f32 {
        if self.order == Order::Promising && self.refusals_in_a_row < REFUSALS_OF_A_COVER {
            self.promise(action, SHARE_OF_OLD_REFUSALS)
        } else {
            self.of(state, action)
        }
    }

    fn promise(&self, action: ActionId, share_of_refusals: f32) -> f32 {
        let profile = &self.profiles[action.index()];
        let Experience { tries, responses } = self.experience_of(profile);
        let Profile { prior, is_guess, .. } = *profile;
        let if_it_responds = if is_guess { prior.max(PRIOR_OF_A_GOOD_GUESS) } else { prior };
        // The prior weighs as much as one try.
        let expected = (prior + responses * if_it_responds) / (1.0 + tries);
        let elsewhere = self.wear_of_key.get(&profile.key).unwrap_or(&0.0) - profile.wear;
        let refused = profile.refusals * WEAR_OF_A_REFUSAL * share_of_refusals;
        let wear = 1.0 + profile.wear + elsewhere * WEAR_ON_OTHER_ROUTES + refused;
        expected / (1.0 + tries).sqrt() / (wear * wear * wear * wear)
    }

    pub fn note_try(&mut self, action: ActionId, response: Response) {
        if response == Response::Refused {
            self.profiles[action.index()].refusals += 1.0;
            self.refusals_in_a_row += 1;
            return;
        }
        self.refusals_in_a_row = 0;
        self.wear(action, 1.0);
        let experience = self.looks.entry(self.profiles[action.index()].signature).or_default();
        experience.tries += 1.0;
        experience.responses += f32::from(response == Response::Something);
    }

    pub fn note_dead_end(&mut self, action: ActionId) {
        self.wear(action, WEAR_OF_A_DEAD_END);
    }

    fn experience_of(&self, profile: &Profile) -> Experience {
        self.looks.get(&profile.signature).copied().unwrap_or_default()
    }

    fn wear(&mut self, action: ActionId, wear: f32) {
        let profile = &mut self.profiles[action.index()];
        profile.wear += wear;
        *self.wear_of_key.entry(profile.key).or_default() += wear;
    }
}

/// From 0 to 1.
fn fraction(print: Fingerprint) -> f32 {
    (print.0 % 65_536) as f32 / 65_536.0
}
