//! Recognises an ordinary sign-in form, and the link that leads to one.

use std::collections::BTreeSet;

use statewalk_heuristics::auth::{AuthTopic, mentions};
use statewalk_heuristics::words::{Topic, says};

use crate::Account;
use crate::browser::BrowserError;
use crate::snapshot::{Affordance, Form, PageModel, is_user_name};

pub(super) const LINES: [&str; 4] = ["text", "email", "tel", "number"];
const MAX_MESSAGE_LENGTH: usize = 200;

/// Indices of controls. One page may ask for the name, and the next for the password.
pub(super) struct SignInForm {
    pub user: Option<usize>,
    pub password: Option<usize>,
    pub submit: Option<usize>,
}

/// The keys of a form's controls, by which it is known when it is shown again.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct FormKeys {
    pub fields: [Option<String>; 2],
    button: Option<String>,
}

impl SignInForm {
    pub fn find(model: &PageModel) -> Option<Self> {
        // Fields that nothing ties together may still be a form.
        let fields = model.indices().filter(|index| model.control(*index).field.is_some());
        let whole_page = Form { fields: fields.collect(), ..Form::default() };
        let forms =
            model.forms.iter().chain([&whole_page]).filter_map(|form| Self::of(model, form));
        // Prefer one with a password, then one that says that it signs in, then the first.
        forms.min_by_key(|form| (form.password.is_none(), !form.is_evident(model)))
    }

    pub fn of(model: &PageModel, form: &Form) -> Option<Self> {
        let those = |kinds: &[&str]| {
            let is_one = |index: &usize| model.control(*index).is_field_of(kinds);
            Vec::from_iter(form.fields.iter().copied().filter(is_one))
        };
        let (passwords, lines) = (those(&["password"]), those(&LINES));
        let field = |index: &usize| model.field(*index);
        let named = lines.iter().copied().find(|index| field(index).is_some_and(is_user_name));
        // "Sign in" is shorter than "Sign in with Google".
        let signing_in = form.submits.iter().filter(|button| model.says(**button, Topic::SignIn));
        let signs_in = signing_in.min_by_key(|button| model.control(**button).name.len());
        let submit = signs_in.or(form.submits.first()).copied();
        if signs_in.is_none() && submit.is_some_and(|button| model.says(button, Topic::SignUp)) {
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
    pub fn is_evident(&self, model: &PageModel) -> bool {
        self.button_says_sign_in(model)
            || says(&model.dom.route).has(Topic::SignIn)
            || model.dom.headings().any(|heading| says(heading).has(Topic::SignIn))
    }

    /// Its button says that it signs in.
    pub fn button_says_sign_in(&self, model: &PageModel) -> bool {
        self.submit.is_some_and(|button| model.says(button, Topic::SignIn))
    }

    /// Whether it stands between an anonymous visitor and the app. Its shape says so in any
    /// language, unless its button says that it stores the password, as for a new user.
    pub fn is_login_wall(&self, model: &PageModel) -> bool {
        let saves = |button: usize| mentions(&model.control(button).name, AuthTopic::Save);
        match (self.user, self.password) {
            _ if self.button_says_sign_in(model) => true,
            _ if self.submit.is_some_and(saves) => false,
            (Some(_), Some(_)) => true,
            _ => self.is_evident(model),
        }
    }

    pub fn keys(&self, model: &PageModel) -> FormKeys {
        let key = |control: Option<usize>| control.map(|index| model.locators[index].key.clone());
        FormKeys { fields: [key(self.user), key(self.password)], button: key(self.submit) }
    }

    /// Whether the page still shows a form with these fields.
    pub fn is_still_in(model: &PageModel, keys: &FormKeys) -> bool {
        Self::find(model).is_some_and(|form| form.keys(model).fields == keys.fields)
    }
}

/// A link or button that leads to signing in, and has not been followed.
pub(super) fn sign_in_link(model: &PageModel, followed: &BTreeSet<String>) -> Option<usize> {
    let mut clickable = model.indices().filter(|index| {
        let control = model.control(*index);
        control.uses.contains(&Affordance::Click)
            && control.field.is_none()
            && !followed.contains(&model.locators[*index].key)
    });
    let leads_there = |index: &usize| {
        model.control(*index).href.as_deref().is_some_and(|href| says(href).has(Topic::SignIn))
    };
    let named = clickable.clone().find(|index| model.says(*index, Topic::SignIn));
    named.or_else(|| clickable.find(leads_there))
}

pub(super) fn texts(model: &PageModel) -> BTreeSet<String> {
    model.dom.widgets.iter().map(|widget| widget.text.clone()).collect()
}

/// Quotes what the page says now, and did not `before`.
pub(super) fn refusal(
    model: &PageModel,
    before: &BTreeSet<String>,
    account: &Account,
) -> BrowserError {
    let mut news = model.dom.widgets.iter().filter(|widget| !before.contains(&widget.text));
    let complaint =
        news.next().map(|widget| widget.text.chars().take(MAX_MESSAGE_LENGTH).collect::<String>());
    let said = complaint.map(|text| format!(", saying {text:?}")).unwrap_or_default();
    BrowserError::SignIn(format!(
        "the app did not let {:?} in{said}. Check --login and STATEWALK_PASSWORD",
        account.user
    ))
}
