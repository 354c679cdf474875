//! What the workers of a run know about its session.

use rustc_hash::{FxHashMap, FxHashSet};

/// Actions are known by [`action_id`](super::withholding::action_id).
#[derive(Default)]
pub(crate) struct SharedSession {
    pub workers: u32,
    /// Why the session is gone for good, and what would help.
    pub(super) failure: Option<String>,

    /// Some screen was the app's own.
    pub(super) has_been_inside: bool,
    /// Some screen asked to sign in.
    pub(super) has_met_barrier: bool,
    /// Some screen offered to sign out.
    pub(super) has_seen_sign_out: bool,
    /// Some page of the app has done without the invitation to sign in that led to it.
    pub(super) has_lost_the_invitation: bool,
    /// An action that asked for something else led to the sign-in form.
    pub(super) was_turned_away: bool,
    /// How many actions the server has answered without a 401.
    pub(super) answered: u32,
    /// The actions that were answered 401 since the last of those.
    pub(super) refused: FxHashSet<String>,

    /// Some call of the app's API has succeeded.
    pub(super) has_accepted_a_call: bool,
    /// The actions of which a call was answered 401 or 403, until then.
    pub(super) denied_calls: FxHashSet<String>,

    /// The actions that are known to sign out.
    pub(super) sign_outs: FxHashSet<String>,
    /// The actions that the session has outlived.
    pub(super) survived: FxHashSet<String>,
    /// How often in a row the session was found gone after each action.
    pub(super) strikes: FxHashMap<String, u32>,
    /// Actions that may have ended a session without showing it.
    pub(super) suspects: FxHashSet<String>,
    /// How often a probe has found the session in order, by action and by route.
    pub(super) false_alarms: FxHashMap<String, u32>,
    /// A session has ended by itself.
    pub(super) has_timed_out: bool,
    /// Counts every sign-in and loss, each of which may end the sessions of other workers.
    pub(super) epoch: u32,
}
