//! How untried actions are ranked, with all the weights that core adds to a target's priors.
//!
//! It follows StyleX: actions with one style signature probably behave alike, so they share their
//! counts over all states. The costs of steps and resets are in `graph::route`.
//!
//! ```text
//! expected = (prior + responses * value of a response) / (1 + tries)
//! priority = expected / sqrt(1 + tries) / (1 + visit penalty)^4
//! worth    = priority / (cost of the route + overhead) / (1 + failed trips)^2
//! ```
//!
//! `expected` is a mean in which the prior weighs as much as one try. The root lets a signature that
//! keeps responding fade slowly. The fourth power puts an action that was already tried in another
//! state far behind one that was never tried.

use rustc_hash::FxHashMap;

use crate::explore::history::Response;
use crate::graph::STEP_COST;
use crate::{Action, ActionId, Fingerprint, Order, StateId};

/// The unit of the visit penalty: one try of the same action in another state.
const PENALTY_OF_A_TRY: f32 = 1.0;
/// The same key on another route is probably the same control, but need not be.
const SHARE_OF_OTHER_ROUTES: f32 = 0.5;
/// An action after which only a reset was left will probably cost one in the next state too.
const PENALTY_OF_A_DEAD_END: f32 = 20.0;
/// A refusal says less than a try, since the control may be uncovered in the next state.
const PENALTY_OF_A_REFUSAL: f32 = 0.25;
/// After an action that worked, a dialog may have closed, so earlier refusals weigh only this much.
const SHARE_OF_OLD_REFUSALS: f32 = 0.1;
/// This many refusals in a row show that the screen is still covered, and all weigh in full again.
const REFUSALS_OF_A_COVERED_SCREEN: u32 = 2;
/// The least value of a response to a guess, whose low prior only doubted that there would be one.
const VALUE_OF_A_GOOD_GUESS: f32 = 0.5;
/// The seed raises each prior by up to one part in this many, which only breaks ties.
const TIE_BREAKING_PARTS: f32 = 100.0;
/// Priors are raised to this, since the planner would never travel to work that is worth nothing.
pub(in crate::explore) const MIN_PRIOR: f32 = 1e-6;
/// Below this prior, an action that is no control and did nothing alone is not worth a pair.
pub(super) const MIN_PRIOR_FOR_A_PAIR: f32 = 0.5;
/// Added to the cost of every route. A trip usually pays for several tries, so distance should count
/// for less than its length.
const TRIP_OVERHEAD: u32 = 4 * STEP_COST;

pub(super) fn worth(priority: f32, cost: u32) -> f32 {
    priority / cost.saturating_add(TRIP_OVERHEAD) as f32
}

pub(super) fn unreliability(failed_trips: u32) -> u32 {
    (1 + failed_trips).saturating_pow(2)
}

#[derive(Default)]
pub(super) struct Ranking {
    pub order: Order,
    seed: u64,
    profiles: Vec<Profile>,
    signatures: FxHashMap<Fingerprint, Counts>,
    penalty_of_key: FxHashMap<Fingerprint, f32>,
    refusals_in_a_row: u32,
}

#[derive(Default)]
struct Profile {
    key: Fingerprint,
    signature: Fingerprint,
    prior: f32,
    is_guess: bool,
    penalty: f32,
    refusals: f32,
}

/// What the actions with one style signature have done so far.
#[derive(Clone, Copy, Default)]
struct Counts {
    tries: f32,
    responses: f32,
}

impl Ranking {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Adds the actions that were found since the last call.
    pub fn learn(&mut self, actions: &[Action]) {
        for action in &actions[self.profiles.len()..] {
            let key = Fingerprint::of(&action.key);
            let prior = action.prior * (1.0 + fraction(key.and(self.seed)) / TIE_BREAKING_PARTS);
            let (signature, is_guess) = (action.signature, action.is_guess());
            self.profiles.push(Profile { key, signature, prior, is_guess, ..Profile::default() });
        }
    }

    /// The action's priority, which is always above 0. Of equals, the first listed is tried first.
    pub fn of(&self, state: StateId, action: ActionId) -> f32 {
        let profile = &self.profiles[action.index()];
        match self.order {
            Order::Promising => self.priority(action, 1.0),
            Order::Listed => 1.0,
            Order::Random => 1.0 + fraction(profile.key.and(self.seed).and(state.0.into())),
            Order::RarestSignature => 1.0 / (1.0 + self.counts_of(profile).tries),
        }
    }

    /// At least [`Self::of`], since a refusal costs next to nothing where no trip is needed.
    pub fn on_screen(&self, state: StateId, action: ActionId) -> f32 {
        if self.order == Order::Promising && self.refusals_in_a_row < REFUSALS_OF_A_COVERED_SCREEN {
            self.priority(action, SHARE_OF_OLD_REFUSALS)
        } else {
            self.of(state, action)
        }
    }

    fn priority(&self, action: ActionId, share_of_refusals: f32) -> f32 {
        let profile = &self.profiles[action.index()];
        let Counts { tries, responses } = self.counts_of(profile);
        let Profile { prior, is_guess, .. } = *profile;
        let if_it_responds = if is_guess { prior.max(VALUE_OF_A_GOOD_GUESS) } else { prior };
        let expected = (prior + responses * if_it_responds) / (1.0 + tries);
        let elsewhere = self.penalty_of_key.get(&profile.key).unwrap_or(&0.0) - profile.penalty;
        let refused = profile.refusals * PENALTY_OF_A_REFUSAL * share_of_refusals;
        let penalty = 1.0 + profile.penalty + elsewhere * SHARE_OF_OTHER_ROUTES + refused;
        expected / (1.0 + tries).sqrt() / (penalty * penalty * penalty * penalty)
    }

    pub fn note_try(&mut self, action: ActionId, response: Response) {
        if response == Response::Refused {
            self.profiles[action.index()].refusals += 1.0;
            self.refusals_in_a_row += 1;
            return;
        }
        self.refusals_in_a_row = 0;
        self.penalise(action, PENALTY_OF_A_TRY);
        let counts = self.signatures.entry(self.profiles[action.index()].signature).or_default();
        counts.tries += 1.0;
        counts.responses += f32::from(response == Response::Something);
    }

    pub fn note_dead_end(&mut self, action: ActionId) {
        self.penalise(action, PENALTY_OF_A_DEAD_END);
    }

    fn counts_of(&self, profile: &Profile) -> Counts {
        self.signatures.get(&profile.signature).copied().unwrap_or_default()
    }

    fn penalise(&mut self, action: ActionId, penalty: f32) {
        let profile = &mut self.profiles[action.index()];
        profile.penalty += penalty;
        *self.penalty_of_key.entry(profile.key).or_default() += penalty;
    }
}

/// From 0 to 1.
fn fraction(hash: Fingerprint) -> f32 {
    (hash.0 % 65_536) as f32 / 65_536.0
}
