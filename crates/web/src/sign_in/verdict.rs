//! Says whether a run has been signed in, and what would help if it has not.

use super::{Session, SharedSession, gate};
use crate::browser::{Traffic, Trouble};
use crate::scene::Scene;

/// So many actions in a row that are refused with the sign-in form are no matter of rights. A guess.
const MAX_REFUSED_ACTIONS: usize = 3;

/// One call that is denied may be a matter of rights.
const MIN_DENIED_CALLS: usize = 2;
const NOT_SIGNED_IN: &str = "is not signed in";

pub(super) const ASKS_FOR_A_CODE: &str = "the app asks for a one-time code or another second step, which statewalk never guesses. Sign in by hand with `statewalk login` and give its file with --storage-state, or write [[sign-in]] steps in statewalk.toml";

impl SharedSession {
    pub(super) fn note_calls(&mut self, action: &str, traffic: Traffic) {
        self.has_accepted_a_call |= traffic.has_accepted_a_call;
        if traffic.has_denied_a_call && !self.has_accepted_a_call {
            self.denied_calls.insert(action.into());
        }
    }

    /// Takes in a scene. `way` is the one before it, and the control that was used there.
    pub fn note_scene(&mut self, scene: &Scene, way: Option<(&Scene, usize)>) {
        self.has_seen_sign_out = self.has_seen_sign_out || gate::offers_sign_out(scene);
        self.has_lost_the_invitation = self.has_lost_the_invitation
            || way.is_some_and(|(before, control)| {
                gate::drops_the_invitation(scene, before, control)
            });
        if self.has_been_inside {
            return;
        }
        self.has_been_inside = gate::is_inside(scene, way);
        self.has_met_barrier |= gate::asks_to_sign_in(scene);
    }
}

impl Session {
    /// Whether the first page invites to sign in, and no page has offered to sign out.
    pub(super) fn is_invited(&self, shared: &SharedSession) -> bool {
        let home = self.home.as_ref().map(|home| home.signs).unwrap_or_default();
        (home.form || home.entrance) && !shared.has_seen_sign_out
    }

    /// `earlier` has the reasons of the run before it was resumed.
    pub fn why_signed_out(&self, shared: &SharedSession, earlier: &[String]) -> Option<String> {
        if let Some(failure) = &shared.failure {
            return Some(failure.clone());
        }
        let home = self.home.as_ref().map(|home| home.signs).unwrap_or_default();
        let is_given = self.is_given();
        // The links that showed it have been tried, and are not taken again.
        let was_turned_away =
            shared.was_turned_away || earlier.iter().any(|reason| reason.contains(NOT_SIGNED_IN));
        let is_api_closed =
            !shared.has_accepted_a_call && shared.denied_calls.len() >= MIN_DENIED_CALLS;
        let is_always_refused = shared.answered == 0
            && !shared.refused.is_empty()
            && (home.unauthorized || shared.was_turned_away);
        let is_refused_lately =
            shared.was_turned_away && shared.refused.len() >= MAX_REFUSED_ACTIONS;
        let what = if shared.has_met_barrier && !shared.has_been_inside {
            "it never got past the sign-in page"
        } else if (is_given || self.is_wanted()) && self.is_invited(shared) && was_turned_away {
            "the app showed only its public pages, and asked to sign in for the others"
        } else if is_given && (is_always_refused || is_refused_lately || is_api_closed) {
            "the app answered 401 or 403 to what statewalk asked for"
        } else if self.is_home_public
            && !shared.has_seen_sign_out
            && !shared.has_lost_the_invitation
        {
            "the app invites to sign in, and looks the same without the given session"
        } else {
            return None;
        };
        Some(self.explain(shared, what))
    }

    /// Ends the run for every worker, since they all have the same credentials.
    pub(super) fn give_up(&self, shared: &mut SharedSession, what: &str) -> Trouble {
        let reason = self.explain(shared, what);
        Trouble::SignIn(shared.failure.get_or_insert(reason).clone())
    }

    pub(super) fn explain(&self, shared: &SharedSession, what: &str) -> String {
        let advice = if self.is_wanted() {
            "Check the account and the [[sign-in]] steps if there are any, or sign in by hand with `statewalk login`"
        } else if !self.has_credentials {
            "Give --login USER with the password in STATEWALK_PASSWORD, or sign in by hand with `statewalk login`"
        } else if shared.workers > 1 {
            "Workers cannot share a token that the app renews, so use --workers 1 with a fresh session, or --login USER, with which each signs in by itself"
        } else {
            "Give a fresh --cookie, --header or --storage-state (`statewalk login` saves one), or --login USER, with which statewalk can sign in again"
        };
        format!("the run {NOT_SIGNED_IN}: {what}. {advice}")
    }
}
