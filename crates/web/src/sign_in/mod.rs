//! Signs in when the app opens, and again whenever the session is lost.

mod form;
mod gate;
mod loss;
mod renewal;
mod script;
mod shared;
mod stranger;
mod verdict;
mod withholding;

use std::collections::BTreeSet;
use std::time::Duration;

use url::Url;

use crate::access::{Access, Account, SignInStep, StorageState};
use crate::browser::{Arrival, Trouble};
use crate::deployment::Commons;
use crate::hands::{Hands, Hindrance};
use crate::offers::Gesture;
use crate::scene::Scene;
use form::{Mark, SignInForm};
pub(crate) use loss::Step;
use loss::{Reference, Signs};
pub(crate) use shared::SharedSession;
use verdict::ASKS_FOR_A_CODE;

/// A link, a page for the name and one for the password, with some to spare.
const MAX_PAGES: u32 = 6;
/// How long an app may take to show a form, or to take it away, after it seems to have settled.
const PATIENCE: Duration = Duration::from_secs(4);
const GLANCE: Duration = Duration::from_millis(200);
/// A worker stops after losing so many sessions to the sign-ins of others, unless one of them
/// lasted for `STEPS_OF_A_GOOD_SESSION`. Both are guesses.
const MAX_CONFLICTS: u32 = 4;
const STEPS_OF_A_GOOD_SESSION: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// A reset has begun.
    Opening,
    /// As far as is known, and as far as the app has sessions at all.
    SignedIn,
    SignedOut,
}

/// One browser's session.
pub(crate) struct Session {
    account: Option<Account>,
    steps: Vec<SignInStep>,
    start: Url,
    has_credentials: bool,
    /// Something else may already have signed in.
    has_other_credentials: bool,
    /// See [`Access::claims_a_session`].
    is_claimed: bool,
    /// There may be an account that wrong passwords would lock.
    has_user: bool,
    has_reset_command: bool,
    phase: Phase,

    /// What the browser starts with: what the user gave or signing in has left, with its tokens
    /// as the app last renewed them.
    pub state: StorageState,
    given: StorageState,
    /// What the browser held at the last look.
    held: StorageState,
    has_unsaved_changes: bool,
    /// Reading IndexedDB takes milliseconds, so it is left alone unless the session is in it.
    uses_databases: bool,
    /// The app has renewed a token.
    rotates: bool,
    /// The reset command undoes every renewal.
    starts_as_given: bool,

    has_signed_in: bool,
    /// The forms that signing in has met.
    forms: Vec<Mark>,
    /// The key of the control that led from the first page to them, and went once signed in.
    entrance: Option<String>,
    /// The route that the first page led to until signing in.
    door: Option<String>,
    /// Where signing in leads, if the first page shows the form even to those who are signed in.
    landing: Option<String>,
    /// The first page, once it has been seen with credentials.
    home: Option<Reference>,
    /// Signing in has changed the first page, so that tells whether the session stands.
    is_home_private: bool,
    /// The first page invites to sign in, and the given session makes no difference to it.
    is_home_public: bool,
    /// Some apps keep their session only in the page's memory.
    outlasts_the_page: bool,
    /// The latest other page that was loaded.
    last_page: Option<Reference>,
    /// The latest action that reached the server, if it sent something.
    last_write: Option<String>,
    /// The run's [`SharedSession::epoch`] when the server last took the session.
    epoch: u32,
    good_steps: u32,
    conflicts: u32,
}

impl Session {
    pub fn new(access: &Access, start: Url, state: StorageState) -> Self {
        let is_claimed = access.claims_a_session(&state);
        Self {
            account: access.login.clone(),
            steps: access.steps.clone(),
            start,
            has_credentials: access.has_credentials(),
            has_other_credentials: !state.is_empty() || !access.headers.is_empty(),
            is_claimed,
            has_user: is_claimed
                || access.has_token_in_url()
                || access.login.is_some()
                || !access.steps.is_empty()
                || !state.tokens().is_empty(),
            has_reset_command: access.reset_command.is_some(),
            phase: Phase::Opening,
            uses_databases: state.has_token_in_a_database(),
            given: state.clone(),
            held: state.clone(),
            state,
            has_unsaved_changes: false,
            rotates: false,
            starts_as_given: false,
            has_signed_in: false,
            forms: Vec::new(),
            entrance: None,
            door: None,
            landing: None,
            home: None,
            is_home_private: false,
            is_home_public: false,
            outlasts_the_page: true,
            last_page: None,
            last_write: None,
            epoch: 0,
            good_steps: 0,
            conflicts: 0,
        }
    }

    /// Whether statewalk can sign in by itself.
    pub fn is_wanted(&self) -> bool {
        self.account.is_some() || !self.steps.is_empty()
    }

    /// Whether the user has given a session, and no way to make another.
    pub fn is_given(&self) -> bool {
        self.is_claimed && !self.is_wanted()
    }

    /// Goes on from the app's first page, which has just been opened, and returns the scene at
    /// which exploring starts.
    pub fn enter(
        &mut self,
        hands: &mut Hands,
        commons: &Commons,
        start: &str,
    ) -> Result<Scene, Trouble> {
        if let Some(failure) = commons.session().failure.clone() {
            loss::excuse_faults(hands.page);
            return Err(Trouble::SignIn(failure));
        } else if !self.has_credentials && hands.rules.scope.is_served {
            return hands.observe();
        }
        (self.phase, self.held) = (Phase::SignedOut, self.state.clone());
        let (mut scene, mut signs) = self.look_for_signs(hands, commons)?;
        if let Some(landing) = self.landing.clone() {
            hands.open(&landing)?;
            (scene, signs) = self.look_for_signs(hands, commons)?;
        }
        let has_ended = self.home.as_ref().is_some_and(|home| signs.exceed(home.signs));
        let is_unproven = has_ended || (self.home.is_none() && self.is_claimed && signs.form);
        if is_unproven && !self.is_wanted() && hands.page.servers().are_disturbed {
            // It is not held against the session, so the reset may be tried again.
            let reason = "the server was down or turning requests away. Check its log";
            return Err(Trouble::SignIn(reason.into()));
        } else if has_ended {
            self.note_loss_at_reset(hands, commons)?;
        }
        if self.is_wanted() && self.conflicts >= MAX_CONFLICTS {
            let reason = "each worker's signing in ends the session of another. Use --workers 1";
            return Err(Trouble::SignIn(reason.into()));
        } else if self.is_wanted() && (has_ended || !self.has_signed_in) {
            if self.landing.take().is_some() {
                hands.open(start)?;
                scene = hands.observe()?;
            }
            let before = signs;
            scene = self.sign_in_at_start(hands, commons, scene, start)?;
            signs = self.signs(&scene, hands.page.traffic().was_unauthorized);
            self.is_home_private = before.exceed(signs);
            commons.session().has_been_inside |= !gate::is_dead_end(&scene);
        } else if self.home.is_none() && self.is_claimed {
            self.check_given(commons, &scene, signs, start)?;
            // Headers cannot be left out, and may be for a proxy in front of the app.
            let can_leave_it_out = !self.given.tokens().is_empty() && !hands.page.is_borrowed();
            if self.is_given() && gate::offers_sign_in(&scene) && can_leave_it_out {
                self.is_home_public = self.looks_the_same_without(hands, &scene, start)?;
                (scene, signs) = self.look_for_signs(hands, commons)?;
            }
        } else {
            self.outlasts_the_page = true;
        }
        if self.has_credentials && (has_ended || self.home.is_none()) {
            self.home =
                Some(Reference { url: self.landing.as_deref().unwrap_or(start).into(), signs });
        }
        commons.session().note_calls(start, hands.page.traffic());
        (self.phase, self.last_write) = (Phase::SignedIn, None);
        self.epoch = commons.session().epoch;
        self.save_tokens();
        Ok(scene)
    }

    /// Fails if the first page shows that the given session is none.
    fn check_given(
        &mut self,
        commons: &Commons,
        scene: &Scene,
        signs: Signs,
        start: &str,
    ) -> Result<(), Trouble> {
        let was_redirected = scene.reading.url != start;
        let is_bare = !gate::has_app_controls(scene);
        let has_links = gate::app_links(scene).next().is_some();
        let asks = signs.form && !gate::offers_sign_out(scene);
        if gate::is_second_step(scene, false) && !has_links {
            return Err(Trouble::SignIn(ASKS_FOR_A_CODE.into()));
        } else if (asks && (signs.unauthorized || (is_bare && (was_redirected || !has_links))))
            || (signs.unauthorized && is_bare && !has_links)
        {
            let what = "the app did not take the given session";
            return Err(self.give_up(&mut commons.session(), what));
        }
        // A token for "remember me" may have been traded for a session under another name.
        let now = self.held.tokens();
        let mut given = self.given.tokens().into_iter().filter(|token| !token.has_expired);
        if given.any(|old| old.is_sure && now.iter().all(|new| new.place != old.place)) {
            self.state = self.held.clone();
        }
        Ok(())
    }

    /// Fails unless statewalk can sign in again.
    fn note_loss_at_reset(&mut self, hands: &mut Hands, commons: &Commons) -> Result<(), Trouble> {
        let mut shared = commons.session();
        // Both of these end the session at every reset.
        let is_expected = self.has_reset_command || !self.outlasts_the_page;
        if self.outlasts_the_page {
            loss::excuse_faults(hands.page);
        }
        if !is_expected && !self.note_loss(&mut shared) {
            shared.suspects.extend(self.last_write.take());
        }
        let what = "the session has ended during the run";
        if self.is_wanted() {
            Ok(())
        } else if self.fall_back() {
            // The reset is tried again, with its command if there is one.
            Err(Trouble::SignIn(self.explain(&shared, what)))
        } else {
            Err(self.give_up(&mut shared, what))
        }
    }

    /// Returns whether another worker may have caused it.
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

    fn shows_known_entrance(&self, scene: &Scene) -> bool {
        scene.locators.iter().any(|each| Some(&each.key) == self.entrance.as_ref())
    }

    fn shows_known_form(&self, scene: &Scene) -> bool {
        let Some(form) = self.has_signed_in.then(|| SignInForm::find(scene)).flatten() else {
            return false;
        };
        let mark = form.mark(scene);
        // A form that adds a user may have the same fields, and so they are not enough.
        let has_its_fields = self.forms.iter().any(|known| known.fields == mark.fields);
        let is_the_first =
            self.forms.is_empty() && self.account.is_some() && form.password.is_some();
        self.forms.contains(&mark) || ((has_its_fields || is_the_first) && form.is_evident(scene))
    }

    /// Signs in, and ends where later resets start, which need not sign in.
    fn sign_in_at_start(
        &mut self,
        hands: &mut Hands,
        commons: &Commons,
        scene: Scene,
        start: &str,
    ) -> Result<Scene, Trouble> {
        let (door, tokens) = (scene.reading.route.clone(), self.held.tokens());
        let (was_redirected, texts) = (scene.reading.url != start, form::texts(&scene));
        let landed = self.sign_in(hands, commons, scene)?;
        let has_new_token = self.held.tokens().iter().any(|new| {
            tokens.iter().all(|old| (&old.place, &old.value) != (&new.place, &new.value))
        });
        let is_second_step = gate::is_second_step(&landed, true);
        let asks_for_a_code = || Err(Trouble::SignIn(ASKS_FOR_A_CODE.into()));
        // A refusal may lead back to the first page, or only say that it has failed.
        let is_outside = gate::offers_sign_in(&landed)
            || (landed.reading.url == start && !gate::is_inside(&landed, None));
        if let Some(account) = &self.account
            && self.steps.is_empty()
            && !self.forms.is_empty()
            && is_outside
            && !is_second_step
            && !has_new_token
        {
            return Err(form::refusal(&landed, &texts, account));
        } else if landed.reading.url == start {
            self.outlasts_the_page = has_new_token || hands.page.traffic().has_loaded_a_page;
            return if is_second_step { asks_for_a_code() } else { Ok(landed) };
        }

        let is_due = |session: &Self, scene: &Scene| {
            session.shows_known_entrance(scene) || session.shows_known_form(scene)
        };
        hands.open(start)?;
        let (scene, signs) = self.look_for_signs(hands, commons)?;
        if is_second_step && (signs.form || signs.entrance || gate::is_second_step(&scene, true)) {
            return asks_for_a_code();
        } else if !is_due(self, &scene) {
            self.door = Some(door).filter(|door| was_redirected && *door != scene.reading.route);
            self.outlasts_the_page = true;
            return Ok(scene);
        } else if let Some(account) = &self.account
            && !has_new_token
            && !gate::is_inside(&landed, Some((&scene, usize::MAX)))
        {
            // The page after the form only said that it had failed.
            return Err(form::refusal(&landed, &texts, account));
        }
        if !was_redirected && !landed.reading.was_posted {
            let is_open = matches!(hands.open(&landed.reading.url)?, Arrival::Settled { .. });
            if is_open
                && let (scene, _) = self.look_for_signs(hands, commons)?
                && !is_due(self, &scene)
            {
                (self.landing, self.outlasts_the_page) = (Some(landed.reading.url), true);
                return Ok(scene);
            }
            hands.open(start)?;
        }
        self.outlasts_the_page = false;
        let scene = hands.observe()?;
        self.sign_in(hands, commons, scene)
    }

    /// Returns the scene that signing in ends at.
    fn sign_in(
        &mut self,
        hands: &mut Hands,
        commons: &Commons,
        scene: Scene,
    ) -> Result<Scene, Trouble> {
        hands.page.set_lenient(true);
        commons.session().epoch += 1;
        let scene = match self.account.clone() {
            Some(account) if self.steps.is_empty() => self.by_form(hands, scene, &account),
            _ => self.by_script(hands, scene),
        }?;
        self.entrance.take_if(|key| scene.locators.iter().any(|each| each.key == *key));
        self.has_signed_in = true;
        hands.page.read_stored(&mut self.held, true)?;
        self.state = self.held.clone();
        self.uses_databases = self.state.has_token_in_a_database();
        commons.learn_secrets(&self.state);
        commons
            .learn_tokens(&Vec::from_iter(self.state.tokens().into_iter().filter(|it| it.is_sure)));
        let mut shared = commons.session();
        shared.epoch += 1;
        self.epoch = shared.epoch;
        Ok(scene)
    }

    fn remember(&mut self, form: &Mark) {
        if !self.forms.contains(form) {
            self.forms.push(form.clone());
        }
    }

    fn by_form(
        &mut self,
        hands: &mut Hands,
        mut scene: Scene,
        account: &Account,
    ) -> Result<Scene, Trouble> {
        let mut followed = BTreeSet::new();
        for _ in 0..MAX_PAGES {
            if gate::is_second_step(&scene, false) {
                return Err(Trouble::SignIn(ASKS_FOR_A_CODE.into()));
            } else if let Some(form) = SignInForm::find(&scene).filter(|form| {
                form.password.is_some()
                    || form::entrance(&scene, &followed).is_none()
                    || form.is_evident(&scene)
            }) {
                let (mark, is_last) = (form.mark(&scene), form.password.is_some());
                self.remember(&mark);
                let before = form::texts(&scene);
                scene = form.send(hands, scene, account)?;
                let has_gone = |scene: &Scene| !SignInForm::is_still_in(scene, &mark);
                scene = wait_for(hands, scene, has_gone)?;
                if !has_gone(&scene) && !gate::code_fields(&scene).is_empty() {
                    return Err(Trouble::SignIn(ASKS_FOR_A_CODE.into()));
                } else if !has_gone(&scene) {
                    return Err(form::refusal(&scene, &before, account));
                } else if is_last {
                    return Ok(scene);
                }
            } else if let Some(entrance) = form::entrance(&scene, &followed) {
                let key = scene.locators[entrance].key.clone();
                self.entrance.get_or_insert_with(|| key.clone());
                followed.insert(key);
                scene = act(hands, &scene, entrance, &Gesture::Click)?;
            } else if self.has_other_credentials
                || self.has_signed_in
                || hands.page.has_authenticated()
            {
                return Ok(scene);
            } else {
                let offers_a_way = |scene: &Scene| {
                    SignInForm::find(scene).is_some() || form::entrance(scene, &followed).is_some()
                };
                scene = wait_for(hands, scene, offers_a_way)?;
                if !offers_a_way(&scene) {
                    break;
                }
            }
        }
        Err(Trouble::SignIn(format!(
            "no form that asks for a password was found from {}. Give the URL of the sign-in page, or write [[sign-in]] steps in statewalk.toml",
            self.start
        )))
    }
}

/// Returns the scene afterwards.
fn act(
    hands: &mut Hands,
    scene: &Scene,
    control: usize,
    gesture: &Gesture,
) -> Result<Scene, Trouble> {
    let label = scene.locators.get(control).map_or("the page", |locator| &locator.label);
    match hands.perform(scene, control, gesture, None) {
        Ok(arrival) => arrived(hands, arrival),
        Err(Hindrance::Trouble(trouble)) => Err(trouble),
        Err(Hindrance::Refused(reason)) => Err(Trouble::SignIn(format!(
            "{label} cannot be used, since {reason}. Write [[sign-in]] steps in statewalk.toml that clear the way"
        ))),
        Err(Hindrance::Replaced) => {
            Err(Trouble::SignIn(format!("{label} keeps being replaced. Try --storage-state")))
        }
    }
}

fn arrived(hands: &mut Hands, arrival: Arrival) -> Result<Scene, Trouble> {
    Err(Trouble::SignIn(match arrival {
        Arrival::Settled { .. } => return hands.observe(),
        Arrival::Blocked(place) => {
            format!("it leads to {place}. If that signs users in, add it with --allow-origin")
        }
        Arrival::ErrorPage(status) => {
            format!("the server answered {status}. Check the user's name and password")
        }
        Arrival::NetworkError(reason) => format!("the server did not answer ({reason})"),
    }))
}

/// Looks again until the scene is as wanted, or patience ends.
fn wait_for(
    hands: &mut Hands,
    mut scene: Scene,
    is_wanted: impl Fn(&Scene) -> bool,
) -> Result<Scene, Trouble> {
    for _ in 0..PATIENCE.div_duration_f32(GLANCE) as u32 {
        if is_wanted(&scene) {
            break;
        }
        hands.page.pause(GLANCE)?;
        let arrival = hands.page.settle()?;
        scene = arrived(hands, arrival)?;
    }
    Ok(scene)
}
