//! What the workers of a run share about signing in: the secrets, and what is known of the session.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pages;
use crate::access::Token;
use crate::browser::Traffic;
use crate::snapshot::PageModel;
use crate::{Secrets, StorageState, lock};

/// The secrets and the session of a run, behind a lock each.
#[derive(Default)]
pub(crate) struct SharedAuth {
    /// Shared, since a page may show one browser the session of another.
    secrets: Mutex<KnownSecrets>,
    session: Mutex<SharedSession>,
}

#[derive(Default)]
struct KnownSecrets {
    all: Arc<Secrets>,
    /// What was given, and what signing in has left. These are never forgotten.
    permanent: Secrets,
    /// The values of each token since, the oldest first.
    renewed: BTreeMap<String, VecDeque<String>>,
}

/// A token that changes with each request would make scrubbing ever slower, so its old values
/// are forgotten, down to this many.
const MAX_VALUES_OF_A_TOKEN: usize = 64;

impl SharedAuth {
    pub fn new(permanent: Secrets) -> Self {
        let all = Arc::new(permanent.clone());
        let secrets = Mutex::new(KnownSecrets { all, permanent, renewed: BTreeMap::new() });
        Self { secrets, session: Mutex::default() }
    }

    pub fn secrets(&self) -> Arc<Secrets> {
        lock(&self.secrets).all.clone()
    }

    pub fn learn_secrets(&self, state: &StorageState) {
        let (found, mut known) = (state.secrets(), lock(&self.secrets));
        known.permanent.add(&found);
        Arc::make_mut(&mut known.all).add(&found);
    }

    pub fn learn_tokens(&self, tokens: &[Token]) {
        let KnownSecrets { all, permanent, renewed } = &mut *lock(&self.secrets);
        let (mut fresh, mut has_dropped_any) = (Vec::new(), false);
        for token in tokens {
            let values = renewed.entry(token.location.clone()).or_default();
            for secret in token.secrets() {
                if !values.contains(&secret) {
                    values.push_back(secret.clone());
                    fresh.push(secret);
                }
            }
            if values.len() > 2 * MAX_VALUES_OF_A_TOKEN {
                values.drain(..MAX_VALUES_OF_A_TOKEN);
                has_dropped_any = true;
            }
        }
        if has_dropped_any {
            *all = Arc::new(permanent.clone());
            fresh = renewed.values().flatten().cloned().collect();
        }
        if !fresh.is_empty() {
            Arc::make_mut(all).add(&fresh);
        }
    }

    pub fn session(&self) -> MutexGuard<'_, SharedSession> {
        lock(&self.session)
    }
}

/// Actions are known by [`action_id`](super::withholding::action_id).
#[derive(Default)]
pub(crate) struct SharedSession {
    pub workers: u32,
    /// Why the session is gone for good, and what would help.
    pub(super) failure: Option<String>,

    /// Some screen was the app's own.
    pub(super) has_been_inside: bool,
    /// Some screen asked to sign in.
    pub(super) has_met_login_wall: bool,
    /// Some screen offered to sign out.
    pub(super) has_seen_sign_out: bool,
    /// A page with a sign-in link has led to a page of the app without one.
    pub(super) has_dropped_sign_in_link: bool,
    /// An action that asked for something else led to the sign-in form.
    pub(super) was_sent_to_sign_in: bool,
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

impl SharedSession {
    pub(super) fn note_calls(&mut self, action: &str, traffic: Traffic) {
        self.has_accepted_a_call |= traffic.has_accepted_a_call;
        if traffic.has_denied_a_call && !self.has_accepted_a_call {
            self.denied_calls.insert(action.into());
        }
    }

    /// Learns from a page. `came_from` is the one before it, and the control that was used there.
    pub fn note_page(&mut self, model: &PageModel, came_from: Option<(&PageModel, usize)>) {
        self.has_seen_sign_out = self.has_seen_sign_out || pages::offers_sign_out(model);
        self.has_dropped_sign_in_link = self.has_dropped_sign_in_link
            || came_from
                .is_some_and(|(before, control)| pages::drops_sign_in_link(model, before, control));
        if self.has_been_inside {
            return;
        }
        self.has_been_inside = pages::is_inside(model, came_from);
        self.has_met_login_wall |= pages::asks_to_sign_in(model);
    }
}
