//! Signs in when the app opens, and again whenever the session is lost.

mod form;
mod script;

use std::collections::BTreeSet;
use std::time::Duration;

use url::Url;

use crate::access::{Access, Account, SignInStep, StorageState};
use crate::browser::{Arrival, Trouble};
use crate::hands::{Hands, Hindrance};
use crate::offers::Gesture;
use crate::scene::Scene;
use form::{Mark, SignInForm};

/// A link, a page for the name and one for the password, with some to spare.
const MOST_PAGES: u32 = 6;
/// How long an app may take to show a form, or to take it away, after it seems to have settled.
const PATIENCE: Duration = Duration::from_secs(4);
const GLANCE: Duration = Duration::from_millis(200);

pub(crate) struct Session {
    account: Option<Account>,
    steps: Vec<SignInStep>,
    start: Url,
    /// Something else may already have signed in.
    has_other_credentials: bool,
    /// What the browser starts with: what the user gave, and later what signing in has left.
    pub state: StorageState,
    has_signed_in: bool,
    /// The forms that signing in has met. To meet one again is to be signed out.
    forms: Vec<Mark>,
    /// The key of the control that led from the first page to them, and went once signed in.
    entrance: Option<String>,
}

impl Session {
    pub fn new(access: &Access, start: Url, state: StorageState) -> Self {
        Self {
            account: access.login.clone(),
            steps: access.steps.clone(),
            start,
            has_other_credentials: !state.is_empty() || !access.headers.is_empty(),
            state,
            has_signed_in: false,
            forms: Vec::new(),
            entrance: None,
        }
    }

    pub fn is_wanted(&self) -> bool {
        self.account.is_some() || !self.steps.is_empty()
    }

    /// Whether the app, which has just been opened, needs signing in to.
    pub fn is_due(&self, scene: &Scene) -> bool {
        let shows_entrance =
            scene.locators.iter().any(|each| Some(&each.key) == self.entrance.as_ref());
        self.is_wanted() && (!self.has_signed_in || shows_entrance || self.is_lost(scene))
    }

    pub fn is_lost(&self, scene: &Scene) -> bool {
        let Some(form) = SignInForm::find(scene).filter(|_| self.has_signed_in) else {
            return false;
        };
        let mark = form.mark(scene);
        // A form that adds a user may have the same fields, and so they are not enough.
        let has_its_fields = self.forms.iter().any(|known| known.fields == mark.fields);
        let is_the_first =
            self.forms.is_empty() && self.account.is_some() && form.password.is_some();
        self.forms.contains(&mark) || ((has_its_fields || is_the_first) && form.is_evident(scene))
    }

    /// Returns the scene that signing in ends at.
    pub fn sign_in(&mut self, hands: &mut Hands, scene: Scene) -> Result<Scene, Trouble> {
        let scene = match self.account.clone() {
            Some(account) if self.steps.is_empty() => self.by_form(hands, scene, &account)?,
            _ => self.by_script(hands, scene)?,
        };
        self.entrance.take_if(|key| scene.locators.iter().any(|each| each.key == *key));
        self.has_signed_in = true;
        let stored = hands.page.stored()?;
        // Only the open page's storage can be read, so that of other origins is kept.
        self.state.origins.retain(|old| stored.origins.iter().all(|new| new.origin != old.origin));
        self.state.origins.extend(stored.origins);
        self.state.cookies = stored.cookies;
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
        for _ in 0..MOST_PAGES {
            if let Some(form) = SignInForm::find(&scene).filter(|form| {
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
                if !has_gone(&scene) {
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
        Arrival::Settled { .. } => return hands.look(),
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
