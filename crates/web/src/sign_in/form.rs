//! Recognises an ordinary sign-in form, and fills it in.

use std::collections::BTreeSet;

use super::act;
use crate::access::Account;
use crate::browser::{Aim, Trouble};
use crate::hands::Hands;
use crate::input::Wish;
use crate::offers::Gesture;
use crate::scene::{Form, Scene, Use, is_user_name};
use statewalk_heuristics::auth::{AuthTopic, mentions};
use statewalk_heuristics::words::{Topic, says};

pub(super) const LINES: [&str; 4] = ["text", "email", "tel", "number"];
const MAX_COMPLAINT: usize = 200;

/// Indices of controls. One page may ask for the name, and the next for the password.
pub(super) struct SignInForm {
    pub user: Option<usize>,
    pub password: Option<usize>,
    pub submit: Option<usize>,
}

/// The keys of a form's controls, by which it is known when it is shown again.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Mark {
    pub fields: [Option<String>; 2],
    button: Option<String>,
}

impl SignInForm {
    pub fn find(scene: &Scene) -> Option<Self> {
        // Fields that nothing ties together may still be a form.
        let fields = scene.indices().filter(|index| scene.control(*index).field.is_some());
        let whole_page = Form {
            fields: fields.collect(),
            submits: Vec::new(),
            members: Vec::new(),
            is_evident: false,
        };
        let forms =
            scene.forms.iter().chain([&whole_page]).filter_map(|form| Self::of(scene, form));
        // The first of the best.
        forms.min_by_key(|form| (form.password.is_none(), !form.is_evident(scene)))
    }

    pub fn of(scene: &Scene, form: &Form) -> Option<Self> {
        let those = |kinds: &[&str]| -> Vec<usize> {
            form.fields
                .iter()
                .copied()
                .filter(|index| scene.control(*index).is_field_of(kinds))
                .collect()
        };
        let (passwords, lines) = (those(&["password"]), those(&LINES));
        let field = |index: &usize| scene.control(*index).field.as_ref();
        let named = lines.iter().copied().find(|index| field(index).is_some_and(is_user_name));
        // "Sign in" is shorter than "Sign in with Google".
        let signing_in =
            form.submits.iter().filter(|button| scene.topics[**button].has(Topic::SignIn));
        let signs_in = signing_in.min_by_key(|button| scene.control(**button).name.len());
        let submit = signs_in.or(form.submits.first()).copied();
        if signs_in.is_none()
            && submit.is_some_and(|button| scene.topics[button].has(Topic::SignUp))
        {
            return None;
        }
        match passwords[..] {
            [password] if lines.len() <= 2 && field(&password)?.autocomplete != "new-password" => {
                let before = lines.iter().copied().rfind(|line| *line < password);
                Some(Self { user: named.or(before), password: Some(password), submit })
            }
            [] if lines.len() == 1 => Some(Self { user: Some(named?), password: None, submit }),
            _ => None,
        }
    }

    /// Its button, a heading or the route says that it signs in.
    pub fn is_evident(&self, scene: &Scene) -> bool {
        let mut headings = scene.reading.widgets.iter().filter(|widget| widget.is_heading());
        self.says_so(scene)
            || says(&scene.reading.route).has(Topic::SignIn)
            || headings.any(|heading| says(&heading.name).has(Topic::SignIn))
    }

    /// Its button says that it signs in.
    pub fn says_so(&self, scene: &Scene) -> bool {
        self.submit.is_some_and(|button| scene.topics[button].has(Topic::SignIn))
    }

    /// Whether it stands between a stranger and the app. Its shape says so in any language, unless
    /// its button says that it stores the password, as for a new user.
    pub fn is_a_barrier(&self, scene: &Scene) -> bool {
        let saves = |button: usize| mentions(&scene.control(button).name, AuthTopic::Save);
        match (self.user, self.password) {
            _ if self.says_so(scene) => true,
            _ if self.submit.is_some_and(saves) => false,
            (Some(_), Some(_)) => true,
            _ => self.is_evident(scene),
        }
    }

    pub fn mark(&self, scene: &Scene) -> Mark {
        let key = |control: Option<usize>| control.map(|index| scene.locators[index].key.clone());
        Mark { fields: [key(self.user), key(self.password)], button: key(self.submit) }
    }

    /// Whether the scene still asks for what a form with this mark did.
    pub fn is_still_in(scene: &Scene, mark: &Mark) -> bool {
        Self::find(scene).is_some_and(|form| form.mark(scene).fields == mark.fields)
    }

    pub fn send(
        &self,
        hands: &mut Hands,
        mut scene: Scene,
        account: &Account,
    ) -> Result<Scene, Trouble> {
        let key = |index: usize| scene.locators[index].key.clone();
        let entries =
            [(self.user.map(key), &account.user), (self.password.map(key), &account.password)];
        let mut last = None;
        let consent = scene.indices().rfind(|index| {
            scene.role(*index) == "button" && scene.topics[*index].has(Topic::Consent)
        });
        if let (Some(button), Some(field)) = (consent, self.user.or(self.password))
            && matches!(
                hands.page.aim(&scene.control(field).handle, Wish::default())?,
                Aim::Refused(_)
            )
        {
            // A banner about cookies covers the form.
            scene = act(hands, &scene, button, &Gesture::Click)?;
        }
        for (key, text) in entries {
            // Typing may have made the page anew.
            let Some(field) =
                scene.locators.iter().position(|each| Some(&each.key) == key.as_ref())
            else {
                continue;
            };
            scene = act(hands, &scene, field, &Gesture::Type { text: text.clone(), enter: false })?;
            last = key;
        }
        let field = scene.locators.iter().position(|each| Some(&each.key) == last.as_ref());
        match (Self::find(&scene).and_then(|filled| filled.submit), field) {
            (Some(button), _) => act(hands, &scene, button, &Gesture::Click),
            (None, Some(field)) => act(hands, &scene, field, &Gesture::Press("Enter".into())),
            (None, None) => Ok(scene),
        }
    }
}

/// A link or button that leads to signing in, and has not been followed.
pub(super) fn entrance(scene: &Scene, followed: &BTreeSet<String>) -> Option<usize> {
    let mut clickable = scene.indices().filter(|index| {
        let control = scene.control(*index);
        control.uses.contains(&Use::Click)
            && control.field.is_none()
            && !followed.contains(&scene.locators[*index].key)
    });
    let leads_there = |index: &usize| {
        scene.control(*index).href.as_deref().is_some_and(|href| says(href).has(Topic::SignIn))
    };
    let named = clickable.clone().find(|index| scene.topics[*index].has(Topic::SignIn));
    named.or_else(|| clickable.find(leads_there))
}

pub(super) fn texts(scene: &Scene) -> BTreeSet<String> {
    scene.reading.widgets.iter().map(|widget| widget.text.clone()).collect()
}

/// Quotes what the page says now, and did not `before`.
pub(super) fn refusal(scene: &Scene, before: &BTreeSet<String>, account: &Account) -> Trouble {
    let mut news = scene.reading.widgets.iter().filter(|widget| !before.contains(&widget.text));
    let complaint =
        news.next().map(|widget| widget.text.chars().take(MAX_COMPLAINT).collect::<String>());
    let said = complaint.map(|text| format!(", saying {text:?}")).unwrap_or_default();
    Trouble::SignIn(format!(
        "the app did not let {:?} in{said}. Check --login and STATEWALK_PASSWORD",
        account.user
    ))
}
