//! How untried actions are ranked, with all the weights that core adds to a target's priors.
//!
//! It follows StyleX: actions with one style signature probably behave alike, so they share their
//! counts over all states. The costs of steps and resets are in `graph::route`.
//!
//! On top of that it is a bandit. A try earns a [reward](crate::run) for new code, new requests and
//! writes, and its signature, its handler, its gesture and its state inherit that.
//!
//! ```text
//! expected = (prior + rewards * value of a response) / (1 + tries)
//! priority = expected / sqrt(1 + tries - 3/4 paid tries) / (1 + visit penalty)^4
//!            / (1 + handler's penalty) * sqrt(gesture's yield * state's yield)
//! worth    = priority / (cost of the route + overhead) / (1 + failed trips)^2
//! ```
//!
//! `expected` is a mean in which the prior weighs as much as one try. The root lets a signature fade,
//! slowly if it keeps paying. The fourth power puts an action that was already tried in another
//! state far behind one that was never tried. A target that gives no feedback earns 1 for each
//! response, none of its tries counts as paid, and its yields stay 1.
//!
//! An action whose destination is new is ranked by that instead, since links that look alike lead
//! to pages that do not.

use rustc_hash::FxHashMap;

use super::destinations::{Destination, Visited};
use crate::explore::history::Response;
use crate::graph::STEP_COST;
use crate::run::has_paid;
use crate::screen::mask;
use crate::{ActionId, Fingerprint, Graph, Order, StateId};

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
/// Below 1, or a signature that always pays would keep an untried one waiting for ever.
const DISCOUNT_OF_A_PAID_TRY: f32 = 0.75;
/// For the handler of a try that has not paid. One that does halves the handler's penalty.
const PENALTY_OF_NO_PAY: f32 = 0.5;
/// A [trigger](super::triggers) costs a step, and may not work in this state.
pub(super) const SHARE_OF_A_TRIGGER: f32 = 0.7;
/// The least value of a response to a guess, whose low prior only doubted that there would be one.
const VALUE_OF_A_GOOD_GUESS: f32 = 0.5;
/// What a destination does to a priority. A new one is worth leaving a page's other controls for,
/// and a known one is mostly shown again with other data or in another order.
const NEW_DESTINATION: f32 = 3.0;
const KNOWN_DESTINATION: f32 = 0.15;
/// A link has led to a new kind of page if it has earned more than a request alone does.
const REWARD_OF_A_NEW_PAGE: f32 = 1.4;
/// Links of one signature start as if this many had led to new kinds of page. With 2, an endless tree of
/// like pages gives way to a button on the first page after a dozen.
const BENEFIT_OF_THE_DOUBT: f32 = 2.0;
/// A yield is the moving average of rewards, in which the latest has this share. A state is used up
/// within a few tries, and a gesture is judged over many controls.
const PACE_OF_A_STATE: f32 = 0.2;
const PACE_OF_A_GESTURE: f32 = 0.08;
/// Below this, a run of bad luck would bury what is left for good.
const MIN_YIELD: f32 = 0.25;
/// Puts a disruptive action below anything that was tried in fewer than ten other states.
const DISRUPTION: f32 = 1e-4;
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
    /// The run is about to end, so disruptive actions rank as others do.
    pub may_disrupt: bool,
    seed: u64,
    profiles: Vec<Profile>,
    signatures: FxHashMap<Fingerprint, Counts>,
    penalty_of_key: FxHashMap<Fingerprint, f32>,
    penalty_of_handler: FxHashMap<Fingerprint, f32>,
    refusals_in_a_row: u32,
    attempts_in_state: FxHashMap<StateId, Attempts>,
    visited: Visited,
    states_seen: usize,
    /// By the first word of a key.
    yield_of_gesture: FxHashMap<Fingerprint, f32>,
    yield_of_state: FxHashMap<StateId, f32>,
}

#[derive(Default)]
struct Profile {
    key: Fingerprint,
    signature: Fingerprint,
    handler: Option<Fingerprint>,
    gesture: Fingerprint,
    destination: Option<Destination>,
    prior: f32,
    is_guess: bool,
    is_disruptive: bool,
    penalty: f32,
    refusals: f32,
}

impl Profile {
    fn value_of_a_response(&self) -> f32 {
        if self.is_guess { self.prior.max(VALUE_OF_A_GOOD_GUESS) } else { self.prior }
    }
}

/// What the actions with one style signature have done so far.
#[derive(Clone, Copy, Default)]
struct Counts {
    tries: f32,
    paid_tries: f32,
    rewards: f32,
    /// How many of the tries had a destination, and how many of those led to a new kind of page.
    departures: f32,
    discoveries: f32,
}

#[derive(Clone, Copy, Default)]
struct Attempts {
    all: f32,
    refused: f32,
}

impl Ranking {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Adds the actions and states that were found since the last call.
    pub fn learn(&mut self, graph: &Graph) {
        for action in &graph.actions[self.profiles.len()..] {
            let key = Fingerprint::of(&action.key);
            self.signatures.entry(action.signature).or_default();
            self.profiles.push(Profile {
                key,
                signature: action.signature,
                handler: action.handler,
                gesture: Fingerprint::of(action.key.split(' ').next().unwrap_or_default()),
                destination: action.destination.as_deref().map(Destination::of),
                prior: action.prior * (1.0 + fraction(key.and(self.seed)) / TIE_BREAKING_PARTS),
                is_guess: action.is_guess(),
                is_disruptive: action.is_disruptive,
                ..Profile::default()
            });
        }
        for state in graph.states.iter().skip(self.states_seen) {
            self.visited.add(&Destination::of(&mask::route(&state.route)));
        }
        self.states_seen = graph.states.len();
    }

    pub fn has_tried(&self, action: ActionId) -> bool {
        self.profiles.get(action.index()).is_some_and(|profile| profile.penalty > 0.0)
    }

    pub fn knows(&self, signature: Fingerprint) -> bool {
        self.signatures.contains_key(&signature)
    }

    /// The action's priority, which is always above 0. Of equals, the first listed is tried first.
    pub fn of(&self, state: StateId, action: ActionId) -> f32 {
        let profile = &self.profiles[action.index()];
        match self.order {
            Order::Promising => self.priority(state, action, self.chance_of_a_cover(state)),
            Order::Listed => 1.0,
            Order::Random => 1.0 + fraction(profile.key.and(self.seed).and(state.0.into())),
            Order::RarestSignature => 1.0 / (1.0 + self.counts_of(profile).tries),
        }
    }

    /// At least [`Self::of`], since a refusal costs next to nothing where no trip is needed.
    pub fn on_screen(&self, state: StateId, action: ActionId) -> f32 {
        if self.order == Order::Promising && self.refusals_in_a_row < REFUSALS_OF_A_COVERED_SCREEN {
            self.priority(state, action, SHARE_OF_OLD_REFUSALS.min(self.chance_of_a_cover(state)))
        } else {
            self.of(state, action)
        }
    }

    /// Scales what a trigger gets from the actions that it reveals, so that "Delete" still comes late.
    pub fn weight_as_a_trigger(&self, action: ActionId) -> f32 {
        let profile = &self.profiles[action.index()];
        profile.value_of_a_response().min(1.0) / (1.0 + profile.refusals * PENALTY_OF_A_REFUSAL)
    }

    /// For an action that a trigger would bring onto the screen. Only a first try is worth that step.
    pub fn if_revealed(&self, state: StateId, action: ActionId) -> f32 {
        if self.has_tried(action) { 0.0 } else { self.priority(state, action, 1.0) }
    }

    /// That a dialog has covered a control elsewhere says little of a state in which most tries work.
    fn chance_of_a_cover(&self, state: StateId) -> f32 {
        let Attempts { all, refused } =
            self.attempts_in_state.get(&state).copied().unwrap_or_default();
        (1.0 + refused) / (1.0 + all)
    }

    fn priority(&self, state: StateId, action: ActionId, share_of_refusals: f32) -> f32 {
        let must_wait = self.profiles[action.index()].is_disruptive && !self.may_disrupt;
        self.promise(state, action, share_of_refusals) * if must_wait { DISRUPTION } else { 1.0 }
    }

    fn promise(&self, state: StateId, action: ActionId, share_of_refusals: f32) -> f32 {
        let profile = &self.profiles[action.index()];
        let Counts { tries, paid_tries, rewards, departures, discoveries } =
            self.counts_of(profile);
        let prior = profile.prior;
        let refused = profile.refusals * PENALTY_OF_A_REFUSAL * share_of_refusals;
        let destination = match profile.destination.as_ref().map(|to| self.visited.count_alike(to))
        {
            Some(Some(alike)) => {
                // Posts of a blog have a route each, and one template for all.
                let luck =
                    (BENEFIT_OF_THE_DOUBT + discoveries) / (BENEFIT_OF_THE_DOUBT + departures);
                let novelty = NEW_DESTINATION / ((1 + alike) as f32).powi(2);
                return prior * novelty.max(KNOWN_DESTINATION) * luck / (1.0 + refused).powi(4);
            }
            Some(None) => KNOWN_DESTINATION,
            None => 1.0,
        };
        let expected = (prior + rewards * profile.value_of_a_response()) / (1.0 + tries);
        let elsewhere = self.penalty_of_key.get(&profile.key).unwrap_or(&0.0) - profile.penalty;
        let penalty = 1.0 + profile.penalty + elsewhere * SHARE_OF_OTHER_ROUTES + refused;
        let yields = [self.yield_of_gesture.get(&profile.gesture), self.yield_of_state.get(&state)];
        let yields: f32 = yields.into_iter().flatten().map(|it| it.max(MIN_YIELD)).product();
        let of_handler = profile.handler.and_then(|handler| self.penalty_of_handler.get(&handler));
        expected
            / (1.0 + tries - DISCOUNT_OF_A_PAID_TRY * paid_tries).sqrt()
            / (penalty * penalty * penalty * penalty)
            / (1.0 + of_handler.unwrap_or(&0.0))
            * destination
            * yields.sqrt()
    }

    /// `reward` is `None` if the target gives no feedback.
    pub fn note_try(
        &mut self,
        (state, action): (StateId, ActionId),
        response: Response,
        reward: Option<f32>,
    ) {
        let attempts = self.attempts_in_state.entry(state).or_default();
        attempts.all += 1.0;
        if response == Response::Refused {
            attempts.refused += 1.0;
            self.profiles[action.index()].refusals += 1.0;
            self.refusals_in_a_row += 1;
            return;
        }
        self.refusals_in_a_row = 0;
        let is_a_repeat = self.has_tried(action);
        self.penalise(action, PENALTY_OF_A_TRY);
        // The code of a repeat is not measured, so its low reward says nothing of other controls.
        if is_a_repeat && reward.is_some_and(|it| !has_paid(it)) {
            return;
        }
        let is_paid = response == Response::Something && reward.is_some_and(has_paid);
        let profile = &self.profiles[action.index()];
        let earned = if response == Response::Something { reward.unwrap_or(1.0) } else { 0.0 };
        let counts = self.signatures.entry(profile.signature).or_default();
        counts.tries += 1.0;
        counts.paid_tries += f32::from(is_paid);
        counts.rewards += earned;
        if let Some(destination) = &profile.destination {
            counts.departures += 1.0;
            counts.discoveries += f32::from(reward.is_none() || earned >= REWARD_OF_A_NEW_PAGE);
            self.visited.add(destination);
        } else if reward.is_some() {
            let of_gesture = self.yield_of_gesture.entry(profile.gesture).or_insert(1.0);
            *of_gesture += PACE_OF_A_GESTURE * (earned - *of_gesture);
            let of_state = self.yield_of_state.entry(state).or_insert(1.0);
            *of_state += PACE_OF_A_STATE * (earned - *of_state);
            if let Some(handler) = profile.handler {
                let penalty = self.penalty_of_handler.entry(handler).or_default();
                *penalty = if is_paid { *penalty / 2.0 } else { *penalty + PENALTY_OF_NO_PAY };
            }
        }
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
