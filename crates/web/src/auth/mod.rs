//! Gets a browser signed in, and keeps it so. Start at [`Session::enter`], which runs after each
//! reset, and at [`Session::survives`] in `loss`, which runs after each step.
//!
//! This file holds the session's state, renews its tokens, and says at the end whether the run was
//! ever signed in. `pages` only recognises forms and links, and `sign_in` fills them in.

mod loss;
mod pages;
mod shared;
mod sign_in;
mod withholding;

use std::collections::BTreeSet;
use std::sync::Arc;

use statewalk_heuristics::words::{Topic, topics_in};
use url::Url;

use crate::access::Token;
use crate::actions::ActionExecutor;
use crate::browser::{Arrival, BrowserError, BrowserResult, Page};
use crate::scope::Scope;
use crate::snapshot::PageModel;
use crate::{Access, Account, SignInStep, StorageState};
pub(crate) use loss::Step;
use loss::{ReferencePage, SignedOutSigns};
pub(crate) use pages::checks_a_secret;
use pages::{FormKeys, SignInForm};
pub(crate) use shared::SharedAuth;
use shared::SharedSession;
pub(crate) use withholding::{GUESSES_A_CODE, GUESSES_A_PASSWORD};

/// A worker stops after losing so many sessions to the sign-ins of others, unless one of them
/// lasted for `STEPS_OF_A_GOOD_SESSION`. Both are guesses.
const MAX_CONFLICTS: u32 = 4;
const STEPS_OF_A_GOOD_SESSION: u32 = 20;
/// If this many actions in a row lead to the sign-in form, the cause is the session and not the
/// user's permissions. A guess.
const MAX_REFUSED_ACTIONS: usize = 3;
/// One call that is denied may be a matter of permissions.
const MIN_DENIED_CALLS: usize = 2;
const NOT_SIGNED_IN: &str = "is not signed in";
const ASKS_FOR_A_CODE: &str = "the app asks for a one-time code or another second step, which statewalk never guesses. Sign in by hand with `statewalk login` and give its file with --storage-state, or write [[sign-in]] steps in statewalk.toml";

/// What has become of the saved session's tokens in the browser, since they were last read.
#[derive(Clone, Copy, Default)]
struct TokenChange {
    pub is_renewed: bool,
    pub is_removed: bool,
    /// A cookie has gone because its time was over.
    pub has_expired: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    /// A reset has begun.
    #[default]
    Opening,
    /// As far as is known, and as far as the app has sessions at all.
    SignedIn,
    SignedOut,
}

/// One browser's session.
#[derive(Default)]
pub(crate) struct Session {
    auth: Arc<SharedAuth>,
    account: Option<Account>,
    steps: Vec<SignInStep>,
    start: String,
    has_credentials: bool,
    /// Something else may already have signed in.
    has_other_credentials: bool,
    /// See [`Access::includes_a_session`].
    was_session_given: bool,
    /// There may be an account that wrong passwords would lock.
    has_user: bool,
    has_reset_command: bool,
    phase: Phase,

    /// What the browser starts with: what the user gave or signing in has left, with its tokens
    /// as the app last renewed them.
    pub state: StorageState,
    given: StorageState,
    /// What the browser held when its storage was last read.
    current: StorageState,
    has_unsaved_changes: bool,
    /// Reading IndexedDB takes milliseconds, so it is left alone unless the session is in it.
    uses_databases: bool,
    /// The app has renewed a token.
    rotates: bool,
    /// The reset command undoes every renewal.
    starts_as_given: bool,

    has_signed_in: bool,
    /// The forms that signing in has met.
    forms: Vec<FormKeys>,
    /// The key of the control that led from the first page to those forms, and is gone once signed
    /// in.
    sign_in_link: Option<String>,
    /// The route that the first page redirected to before signing in.
    sign_in_route: Option<String>,
    /// Where signing in leads, if the first page shows the form even to those who are signed in.
    landing: Option<String>,
    /// The first page, once it has been seen with credentials.
    home: Option<ReferencePage>,
    /// Signing in has changed the first page, so that tells whether the session stands.
    is_home_private: bool,
    /// The first page has a sign-in link, and the given session makes no difference to it.
    is_home_public: bool,
    /// Some apps keep their session only in the page's memory.
    survives_reload: bool,
    /// The latest other page that was loaded.
    last_page: Option<ReferencePage>,
    /// The latest action that reached the server, if it sent something.
    last_write: Option<String>,
    /// The run's [`SharedSession::epoch`] when the server last took the session.
    epoch: u32,
    good_steps: u32,
    conflicts: u32,
}

impl Session {
    pub fn new(access: &Access, scope: &Scope, start: &Url, auth: Arc<SharedAuth>) -> Self {
        let state = scope.initial_state(access, start);
        let was_session_given = access.includes_a_session(&state);
        Self {
            account: access.login.clone(),
            steps: access.steps.clone(),
            start: start.to_string(),
            auth,
            has_credentials: access.has_credentials(),
            has_other_credentials: !state.is_empty() || !access.headers.is_empty(),
            was_session_given,
            has_user: was_session_given
                || access.has_token_in_url()
                || access.login.is_some()
                || !access.steps.is_empty()
                || !state.tokens().is_empty(),
            has_reset_command: access.reset_command.is_some(),
            uses_databases: state.has_token_in_a_database(),
            given: state.clone(),
            current: state.clone(),
            state,
            survives_reload: true,
            ..Self::default()
        }
    }

    /// Whether statewalk can sign in by itself.
    pub fn can_sign_in(&self) -> bool {
        self.account.is_some() || !self.steps.is_empty()
    }

    /// Whether the user has given a session, and no way to make another.
    pub fn is_only_given(&self) -> bool {
        self.was_session_given && !self.can_sign_in()
    }

    /// Goes on from the app's first page, which has just been opened, and returns the page at which
    /// exploring starts.
    pub fn enter(
        &mut self,
        executor: &mut ActionExecutor,
        start: &str,
    ) -> BrowserResult<PageModel> {
        if let Some(failure) = self.auth.session().failure.clone() {
            loss::excuse_faults(executor.page);
            return Err(BrowserError::SignIn(failure));
        } else if !self.has_credentials && executor.rules.scope.is_served {
            return executor.observe();
        }
        (self.phase, self.current) = (Phase::SignedOut, self.state.clone());
        let (mut model, mut signs) = self.observe_signs(executor)?;
        if let Some(landing) = self.landing.clone() {
            executor.open(&landing)?;
            (model, signs) = self.observe_signs(executor)?;
        }
        let has_ended = self.home.as_ref().is_some_and(|home| signs.exceed(home.signs));
        let is_unproven =
            has_ended || (self.home.is_none() && self.was_session_given && signs.form);
        if is_unproven && !self.can_sign_in() && executor.page.servers().are_disrupted {
            // It is not held against the session, so the reset may be tried again.
            let reason = "the server was down or turning requests away. Check its log";
            return Err(BrowserError::SignIn(reason.into()));
        } else if has_ended {
            self.note_loss_at_reset(executor)?;
        }
        if self.can_sign_in() && self.conflicts >= MAX_CONFLICTS {
            let reason = "each worker's signing in ends the session of another. Use --workers 1";
            return Err(BrowserError::SignIn(reason.into()));
        } else if self.can_sign_in() && (has_ended || !self.has_signed_in) {
            if self.landing.take().is_some() {
                executor.open(start)?;
                model = executor.observe()?;
            }
            let before = signs;
            model = self.sign_in_at_start(executor, model, start)?;
            signs = self.signs(&model, executor.page.traffic().was_unauthorized);
            self.is_home_private = before.exceed(signs);
            self.auth.session().has_been_inside |= !pages::is_dead_end(&model);
        } else if self.home.is_none() && self.was_session_given {
            self.check_given(&model, signs, start)?;
            // Headers cannot be left out, and may be for a proxy in front of the app.
            let can_leave_it_out = !self.given.tokens().is_empty() && !executor.page.is_borrowed();
            if self.is_only_given() && pages::offers_sign_in(&model) && can_leave_it_out {
                self.is_home_public = self.looks_the_same_without(executor, &model, start)?;
                (model, signs) = self.observe_signs(executor)?;
            }
        } else {
            self.survives_reload = true;
        }
        if self.has_credentials && (has_ended || self.home.is_none()) {
            self.home =
                Some(ReferencePage { url: self.landing.as_deref().unwrap_or(start).into(), signs });
        }
        self.auth.session().note_calls(start, executor.page.traffic());
        (self.phase, self.last_write) = (Phase::SignedIn, None);
        self.epoch = self.auth.session().epoch;
        self.save_tokens();
        Ok(model)
    }

    /// Whether a fresh start may skip the first page, which is where signing in begins.
    pub fn may_skip_the_first_page(&self) -> bool {
        !self.has_credentials
            || (self.survives_reload && self.home.is_some() && !self.has_reset_command)
    }

    /// Goes on from a page that was opened by its address. `None` if that does not seem to be signed
    /// in, which the next reset will look into.
    pub fn enter_directly(
        &mut self,
        executor: &mut ActionExecutor,
    ) -> BrowserResult<Option<PageModel>> {
        (self.phase, self.current) = (Phase::SignedOut, self.state.clone());
        let (model, signs) = self.observe_signs(executor)?;
        if self.home.as_ref().is_some_and(|home| signs.exceed(home.signs)) {
            loss::excuse_faults(executor.page);
            return Ok(None);
        }
        self.phase = Phase::SignedIn;
        self.save_tokens();
        Ok(Some(model))
    }

    /// Fails if the first page shows that the app has not taken the given session.
    fn check_given(
        &mut self,
        model: &PageModel,
        signs: SignedOutSigns,
        start: &str,
    ) -> BrowserResult {
        let was_redirected = model.dom.url != start;
        let is_bare = !pages::has_app_controls(model);
        let has_links = pages::app_links(model).next().is_some();
        let asks = signs.form && !pages::offers_sign_out(model);
        if pages::is_second_step(model, false) && !has_links {
            return Err(BrowserError::SignIn(ASKS_FOR_A_CODE.into()));
        } else if (asks && (signs.unauthorized || (is_bare && (was_redirected || !has_links))))
            || (signs.unauthorized && is_bare && !has_links)
        {
            let what = "the app did not take the given session";
            return Err(self.give_up(&mut self.auth.session(), what));
        }
        // A token for "remember me" may have been traded for a session under another name.
        let now = self.current.tokens();
        let mut given = self.given.tokens().into_iter().filter(|token| !token.has_expired);
        if given.any(|old| old.is_certain && now.iter().all(|new| new.location != old.location)) {
            self.state = self.current.clone();
        }
        Ok(())
    }

    /// Fails unless statewalk can sign in again.
    fn note_loss_at_reset(&mut self, executor: &mut ActionExecutor) -> BrowserResult {
        let auth = self.auth.clone();
        let mut shared = auth.session();
        // Both of these end the session at every reset.
        let is_expected = self.has_reset_command || !self.survives_reload;
        if self.survives_reload {
            loss::excuse_faults(executor.page);
        }
        if !is_expected && !self.note_loss(&mut shared) {
            shared.suspects.extend(self.last_write.take());
        }
        let what = "the session has ended during the run";
        if self.can_sign_in() {
            Ok(())
        } else if self.fall_back() {
            // The reset is tried again, with its command if there is one.
            Err(BrowserError::SignIn(self.explain(&shared, what)))
        } else {
            Err(self.give_up(&mut shared, what))
        }
    }

    /// Counts a lost session. Returns whether another worker may have caused it.
    fn note_loss(&mut self, shared: &mut SharedSession) -> bool {
        let is_conflict = self.epoch != shared.epoch;
        self.conflicts += u32::from(is_conflict);
        shared.epoch += 1;
        (self.epoch, self.good_steps) = (shared.epoch, 0);
        is_conflict
    }

    fn note_good_step(&mut self, shared: &SharedSession) {
        (self.epoch, self.good_steps) = (shared.epoch, self.good_steps + 1);
        if self.good_steps >= STEPS_OF_A_GOOD_SESSION {
            self.conflicts = 0;
        }
    }

    fn shows_known_link(&self, model: &PageModel) -> bool {
        model.index_of(self.sign_in_link.as_deref()).is_some()
    }

    fn shows_known_form(&self, model: &PageModel) -> bool {
        let Some(form) = self.has_signed_in.then(|| SignInForm::find(model)).flatten() else {
            return false;
        };
        let keys = form.keys(model);
        // A form that adds a user may have the same fields, and so they are not enough.
        let has_its_fields = self.forms.iter().any(|known| known.fields == keys.fields);
        let is_the_first =
            self.forms.is_empty() && self.account.is_some() && form.password.is_some();
        self.forms.contains(&keys) || ((has_its_fields || is_the_first) && form.is_evident(model))
    }

    /// Reads what the browser holds, and adds its tokens to the secrets. Nothing is saved yet,
    /// since the app may just have signed out.
    fn read_tokens(&mut self, page: &mut Page) -> BrowserResult<TokenChange> {
        let before = self.current.clone();
        page.read_stored(&mut self.current, self.uses_databases)?;
        if self.current == before {
            return Ok(TokenChange::default());
        }
        let (saved, now) = (self.state.tokens(), self.current.tokens());
        let is_saved = |token: &Token| saved.iter().any(|own| own.location == token.location);
        let mut change = TokenChange::default();
        for old in before.tokens().into_iter().filter(is_saved) {
            match now.iter().find(|new| new.location == old.location) {
                Some(new) => change.is_renewed |= new.value != old.value,
                None if old.has_expired => change.has_expired = true,
                None => change.is_removed = true,
            }
        }
        self.share_secrets(now, &saved);
        Ok(change)
    }

    fn share_secrets(&mut self, mut tokens: Vec<Token>, saved: &[Token]) {
        // The app's own data may look random too, and must stay readable.
        tokens.retain(|token| {
            token.is_certain || saved.iter().any(|own| own.location == token.location)
        });
        tokens.retain(|token| !token.is_prose());
        self.auth.learn_tokens(&tokens);
        self.has_unsaved_changes = true;
    }

    /// For when the browser is known to be signed in.
    fn save_tokens(&mut self) {
        if std::mem::take(&mut self.has_unsaved_changes) {
            self.rotates |= self.state.renew_from(&self.current);
        }
    }

    /// Adds to the secrets the tokens that have come since the last step.
    pub fn refresh_secrets(&mut self, page: &mut Page) -> BrowserResult {
        self.read_tokens(page).map(drop)
    }

    /// Saves the cookies of a browser whose page no longer answers.
    pub fn salvage_cookies(&mut self, page: &mut Page) {
        let Some(cookies) = page.cookies_despite_hang() else { return };
        self.current.cookies = cookies;
        self.share_secrets(self.current.tokens(), &self.state.tokens());
        if self.phase == Phase::SignedIn {
            self.save_tokens();
        }
    }

    /// Comes before a reset throws the page away, and decides what the next one starts with.
    pub fn leave(&mut self, page: &mut Page) {
        match std::mem::replace(&mut self.phase, Phase::Opening) {
            Phase::SignedIn if !self.state.is_empty() => {
                // If the page has hung or crashed, the reset finds that out.
                if !self.rotates || page.stop_app().is_ok() {
                    _ = self.refresh_secrets(page);
                }
                self.save_tokens();
                if self.starts_as_given {
                    self.state = self.given.clone();
                }
            }
            // The first page itself was refused, so it was never entered.
            Phase::Opening if page.traffic().was_unauthorized => _ = self.fall_back(),
            _ => {}
        }
    }

    /// Goes back to the session as it was given, if that is still to be tried. A reset command may
    /// have made the server forget the newer one, or the newer one may be an anonymous session.
    fn fall_back(&mut self) -> bool {
        let is_worth_trying = !self.can_sign_in() && self.state.tokens() != self.given.tokens();
        if is_worth_trying {
            self.state = self.given.clone();
            self.starts_as_given = self.has_reset_command;
        }
        is_worth_trying
    }

    /// Tests whether the given session does anything: whether an anonymous visitor gets all that
    /// `home` shows. Leaves the first page open with the session.
    fn looks_the_same_without(
        &mut self,
        executor: &mut ActionExecutor,
        home: &PageModel,
        start: &str,
    ) -> BrowserResult<bool> {
        self.save_tokens();
        let raw_faults = executor.page.take_raw_faults();
        let is_same = match anonymous_view(executor, home, start)? {
            None => false,
            Some(view) if texts(home).is_subset(&view) => true,
            // A page that differs on each visit shows nothing by differing.
            Some(view) => anonymous_view(executor, home, start)?.is_some_and(|again| again != view),
        };
        executor.page.reset_storage(&self.state)?;
        executor.page.put_back_raw_faults(raw_faults);
        self.current = self.state.clone();
        executor.page.open(start)?;
        Ok(is_same)
    }

    /// Whether the first page has a sign-in form or link, and no page has offered to sign out.
    fn seems_anonymous(&self, shared: &SharedSession) -> bool {
        let home = self.home.as_ref().map(|home| home.signs).unwrap_or_default();
        (home.form || home.sign_in_link) && !shared.has_seen_sign_out
    }

    /// `earlier` has the reasons of the run before it was resumed.
    pub fn why_signed_out(&self, earlier: &[String]) -> Option<String> {
        let shared = &*self.auth.session();
        if let Some(failure) = &shared.failure {
            return Some(failure.clone());
        }
        let home = self.home.as_ref().map(|home| home.signs).unwrap_or_default();
        let is_given = self.is_only_given();
        // The links that showed it have been tried, and are not taken again.
        let was_sent_to_sign_in = shared.was_sent_to_sign_in
            || earlier.iter().any(|reason| reason.contains(NOT_SIGNED_IN));
        let is_api_closed =
            !shared.has_accepted_a_call && shared.denied_calls.len() >= MIN_DENIED_CALLS;
        let is_always_refused = shared.answered == 0
            && !shared.refused.is_empty()
            && (home.unauthorized || shared.was_sent_to_sign_in);
        let is_refused_lately =
            shared.was_sent_to_sign_in && shared.refused.len() >= MAX_REFUSED_ACTIONS;
        let what = if shared.has_met_login_wall && !shared.has_been_inside {
            "it never got past the sign-in page"
        } else if (is_given || self.can_sign_in())
            && self.seems_anonymous(shared)
            && was_sent_to_sign_in
        {
            "the app showed only its public pages, and asked to sign in for the others"
        } else if is_given && (is_always_refused || is_refused_lately || is_api_closed) {
            "the app answered 401 or 403 to what statewalk asked for"
        } else if self.is_home_public
            && !shared.has_seen_sign_out
            && !shared.has_dropped_sign_in_link
        {
            "the app invites to sign in, and looks the same without the given session"
        } else {
            return None;
        };
        Some(self.explain(shared, what))
    }

    /// Ends the run for every worker, since they all have the same credentials.
    fn give_up(&self, shared: &mut SharedSession, what: &str) -> BrowserError {
        let reason = self.explain(shared, what);
        BrowserError::SignIn(shared.failure.get_or_insert(reason).clone())
    }

    fn explain(&self, shared: &SharedSession, what: &str) -> String {
        let advice = if self.can_sign_in() {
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

/// The texts of the first page without a session. `None` if such a visitor is refused, or sent
/// elsewhere.
fn anonymous_view(
    executor: &mut ActionExecutor,
    home: &PageModel,
    start: &str,
) -> BrowserResult<Option<BTreeSet<String>>> {
    executor.page.reset_storage(&StorageState::default())?;
    let Arrival::Settled { .. } = executor.page.open(start)? else { return Ok(None) };
    let model = executor.observe()?;
    Ok((model.dom.route == home.dom.route).then(|| texts(&model)))
}

/// The page's texts, without any notice that the session is over, which only a stale session gets.
fn texts(model: &PageModel) -> BTreeSet<String> {
    let mut texts = pages::texts(model);
    texts.extend(model.dom.widgets.iter().map(|widget| widget.name.clone()));
    texts.retain(|text| !topics_in(text).has(Topic::SignIn) && !text.contains("expired"));
    texts
}
