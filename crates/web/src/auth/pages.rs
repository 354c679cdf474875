//! Recognises sign-in forms and the links to them, tells the pages around signing in from the app
//! behind them, and finds the forms on which a wrong guess could lock the account.

use std::collections::BTreeSet;

use statewalk_heuristics::auth::{AuthTopic, mentions};
use statewalk_heuristics::forms::Field;
use statewalk_heuristics::words::{Topic, topics_in};

use crate::Account;
use crate::browser::BrowserError;
use crate::snapshot::{Affordance, Form, PageModel, is_user_name};

/// A code that is split into boxes has at least this many.
const MIN_CODE_BOXES: usize = 4;
/// "Sign in or register" leads to the form. A longer name is likelier to be a title.
const MAX_WORDS_OF_A_LINK: usize = 4;
/// Enough for "connexion", and too few for "login" with another word.
const MAX_LETTERS_OF_A_LINK: usize = 9;
/// How many unexplained controls make a page the app's, though its heading or route is about
/// signing in, or though it has a form in a language whose words are unknown. Both are guesses.
const MIN_CONTROLS_DESPITE_HEADING: usize = 4;
const MIN_CONTROLS_DESPITE_FORM: usize = 3;

fn field_mentions(field: &Field, topic: AuthTopic) -> bool {
    [&field.label, &field.name, &field.id, &field.placeholder]
        .into_iter()
        .any(|text| mentions(text, topic))
}

/// The controls that take text on one line.
fn lines(model: &PageModel) -> impl Iterator<Item = (usize, &Field)> {
    let fields = model.indices().filter_map(|at| Some((at, model.field(at)?)));
    fields.filter(|(_, field)| field.kind == "password" || LINES.contains(&field.kind.as_str()))
}

fn looks_like_a_code(field: &Field) -> bool {
    let is_numeric = field.input_mode == "numeric" || ["tel", "number"].contains(&&*field.kind);
    field_mentions(field, AuthTopic::Code)
        || (is_numeric && field.max_length.is_some_and(|most| (MIN_CODE_BOXES..=8).contains(&most)))
}

/// The fields for a one-time code.
pub(super) fn code_fields(model: &PageModel) -> Vec<usize> {
    let lines = Vec::from_iter(lines(model));
    let is_box = |field: &Field| field.max_length == Some(1);
    let boxes = lines.iter().filter(|(_, field)| is_box(field)).count();
    let page_says_so = || {
        let texts = model.dom.widgets.iter().map(|widget| widget.text.as_str());
        // On a larger page, the words may be about another part of it.
        let texts = texts.filter(|_| lines.len() == 1);
        (model.dom.headings().chain([model.dom.route.as_str()]).chain(texts))
            .any(|text| mentions(text, AuthTopic::OneTimeCode))
    };
    let is_code = |field: &Field| {
        field.autocomplete == "one-time-code"
            || (field.kind != "email" && field_mentions(field, AuthTopic::OneTimeCode))
            // A crossword has more boxes.
            || (is_box(field) && (MIN_CODE_BOXES..=10).contains(&boxes))
            || (looks_like_a_code(field) && page_says_so())
    };
    lines.iter().filter(|(_, field)| is_code(field)).map(|(at, _)| *at).collect()
}

/// Whether the page does nothing but ask for a one-time code. Right after the password, any lone
/// field for a code is taken for that, and so is a heading alone, as for a security key.
pub(super) fn is_second_step(model: &PageModel, is_after_password: bool) -> bool {
    let (codes, all) = (code_fields(model), Vec::from_iter(lines(model)));
    let asks = match all[..] {
        [] => {
            is_after_password
                && model.dom.headings().take(1).any(|text| mentions(text, AuthTopic::OneTimeCode))
        }
        [(_, field)] if is_after_password && looks_like_a_code(field) => {
            let is_alone = app_controls(model).all(|at| model.form_of(at).is_some())
                && app_links(model).next().is_none();
            is_alone || !codes.is_empty()
        }
        _ => {
            // Beside a name, even a "passcode" is the password.
            let is_password =
                |field: &Field| field.kind == "password" && field.max_length != Some(1);
            !codes.is_empty()
                && (all.len() == 1 || !all.iter().any(|(_, field)| is_password(field)))
        }
    };
    let may_be_skipped = |at: usize| {
        let name = &model.control(at).name;
        mentions(name, AuthTopic::Skip) && !mentions(name, AuthTopic::SideControl)
    };
    asks && app_controls(model).count() < MIN_CONTROLS_DESPITE_FORM
        && !model.indices().any(may_be_skipped)
}

/// The field of each form that checks the password of an account that exists.
pub(super) fn password_checks(model: &PageModel) -> Vec<usize> {
    let check = |form: &Form| {
        let found = SignInForm::of(model, form)?;
        let field = model.control(found.password?).field.as_ref()?;
        let saves =
            found.submit.is_some_and(|at| mentions(&model.control(at).name, AuthTopic::Save));
        // One that has no name beside it may be for a key, or may confirm that the user is there.
        let confirms = found.user.is_none() && !saves && field_mentions(field, AuthTopic::Password);
        (found.is_login_wall(model) || confirms || field.autocomplete == "current-password")
            .then_some(found.password?)
    };
    let mut fields = Vec::from_iter(model.forms.iter().filter_map(check));
    fields.extend(login_wall(model).and_then(|form| form.password));
    fields
}

pub(super) fn login_wall(model: &PageModel) -> Option<SignInForm> {
    SignInForm::find(model).filter(|form| form.is_login_wall(model))
}

/// Whether more than the shape of a form says that the page is for signing in. A tool may well ask
/// for a name and a password, as of a network.
pub(super) fn asks_to_sign_in(model: &PageModel) -> bool {
    let is_for_an_account = |form: SignInForm| {
        let mut fields = [form.user, form.password].into_iter().filter_map(|at| model.field(at?));
        // The page is in an unknown language if not even the password's label is recognised.
        let is_foreign = |field: &Field| {
            field.kind == "password" && !field.label.to_lowercase().contains("password")
        };
        form.is_evident(model)
            || fields.any(|field| {
                is_user_name(field) || is_foreign(field) || field.autocomplete == "current-password"
            })
    };
    login_wall(model).is_some_and(is_for_an_account)
        || offers_sign_in(model)
        || is_second_step(model, false)
        || topics_in(&model.dom.route).has(Topic::SignIn)
}

pub(super) fn offers_sign_out(model: &PageModel) -> bool {
    model.topics.iter().any(|topics| topics.has(Topic::SignOut))
}

/// The path of the page that a control links to.
fn linked_path(model: &PageModel, control: usize) -> Option<String> {
    let href = model.control(control).href.as_deref().filter(|href| href.starts_with("http"))?;
    Some(url::Url::parse(href).ok()?.path().into())
}

pub(super) fn leads_to_sign_in(model: &PageModel, control: usize) -> bool {
    model.topics.get(control).is_some_and(|topics| {
        topics.has(Topic::SignIn)
            || linked_path(model, control).is_some_and(|path| topics_in(&path).has(Topic::SignIn))
    })
}

/// Whether the page has a link or button for signing in, and none for signing out.
pub(super) fn offers_sign_in(model: &PageModel) -> bool {
    let invites = |at: usize| {
        let control = model.control(at);
        // "Login history" and an issue called "Fix login bug" lead elsewhere.
        let is_brief = |text: &str| {
            text.chars().filter(|it| it.is_alphabetic()).count() <= MAX_LETTERS_OF_A_LINK
        };
        let leads_there =
            |path: String| topics_in(&path).has(Topic::SignIn) && path.split('/').all(is_brief);
        control.is_certain()
            && control.field.is_none()
            && model.is_about(at, Topic::SignIn)
            && (is_brief(&control.name) || linked_path(model, at).is_none_or(leads_there))
            && control.name.split_whitespace().count() <= MAX_WORDS_OF_A_LINK
    };
    model.indices().any(invites) && !offers_sign_out(model)
}

/// Whether a control has led from a page with a sign-in link to a page of the app without one. A
/// page of plain text proves nothing, unless the sign-in link itself has led there.
pub(super) fn drops_sign_in_link(model: &PageModel, before: &PageModel, control: usize) -> bool {
    model.dom.route != before.dom.route
        && offers_sign_in(before)
        && !asks_to_sign_in(model)
        && (has_app_controls(model)
            || (leads_to_sign_in(before, control) && is_inside(model, Some((before, control)))))
}

fn is_about_auth(text: &str) -> bool {
    let topics = topics_in(text);
    topics.has_any(&[Topic::SignIn, Topic::SignUp])
        || [AuthTopic::SidePage, AuthTopic::Password, AuthTopic::OneTimeCode]
            .into_iter()
            .any(|topic| mentions(text, topic))
}

/// It has a field for a password, or only one for an address, as to recover the password.
fn is_credential_form(model: &PageModel, form: &Form) -> bool {
    let takes_a_credential = |field: &Field| {
        field.kind == "password"
            || field_mentions(field, AuthTopic::Password)
            || field_mentions(field, AuthTopic::OneTimeCode)
            || field.autocomplete == "one-time-code"
            || field.max_length == Some(1)
    };
    form.fields.iter().filter_map(|at| model.field(*at)).any(takes_a_credential)
        || SignInForm::of(model, form).is_some()
}

/// Whether a control has a purpose other than getting in.
fn is_app_feature(model: &PageModel, at: usize) -> bool {
    let (control, topics) = (model.control(at), model.topics[at]);
    let is_of_a_credential_form = || {
        // What is near a form without markup is not therefore part of it.
        let mut forms = model.forms.iter().filter(|form| {
            form.fields.contains(&at)
                || form.submits.contains(&at)
                || (control.form.is_some() && form.members.contains(&at))
        });
        forms.any(|form| is_credential_form(model, form))
    };
    control.is_certain()
        && !control.is_page()
        && !control.name.is_empty()
        && (control.uses.contains(&Affordance::Click) || control.field.is_some())
        && !control.is_field_of(&["password"])
        && model.may_use(at)
        && !topics.has_any(&[Topic::Consent, Topic::Retreat])
        && !is_about_auth(&control.name)
        && !mentions(&control.name, AuthTopic::SideControl)
        && !linked_path(model, at).is_some_and(|path| is_about_auth(&path))
        && !is_of_a_credential_form()
}

fn app_controls(model: &PageModel) -> impl Iterator<Item = usize> {
    model.indices().filter(|at| model.role(*at) != "link" && is_app_feature(model, *at))
}

pub(super) fn app_links(model: &PageModel) -> impl Iterator<Item = usize> {
    model.indices().filter(|at| model.role(*at) == "link" && is_app_feature(model, *at))
}

fn is_titled_as_auth_page(model: &PageModel) -> bool {
    model.dom.headings().take(1).chain([model.dom.route.as_str()]).any(is_about_auth)
}

/// Whether the page has something to use besides the ways to get in. Links do not count, since
/// the pages that they lead to speak for themselves.
pub(super) fn has_app_controls(model: &PageModel) -> bool {
    let has_form = model.forms.iter().any(|form| is_credential_form(model, form));
    let needed = if is_titled_as_auth_page(model) {
        MIN_CONTROLS_DESPITE_HEADING
    } else if has_form
        && !SignInForm::find(model).is_some_and(|form| form.button_says_sign_in(model))
    {
        MIN_CONTROLS_DESPITE_FORM
    } else {
        1
    };
    app_controls(model).take(needed).count() == needed
}

/// Whether all that the page has is about getting in, as when it demands a new password.
pub(super) fn is_dead_end(model: &PageModel) -> bool {
    model.dom.headings().take(1).any(is_about_auth)
        && app_controls(model).chain(app_links(model)).next().is_none()
}

/// Whether the page is of the app itself, and not a page for signing in or up, for a forgotten
/// password, or of legal text. `came_from` is the page before it, and the control that was used
/// there.
pub(super) fn is_inside(model: &PageModel, came_from: Option<(&PageModel, usize)>) -> bool {
    // Some apps show the link for signing out on every screen, the form's own included.
    let is_signed_in = || {
        offers_sign_out(model) && app_links(model).next().is_some() && !is_second_step(model, false)
    };
    if has_app_controls(model) || is_signed_in() {
        return true;
    } else if is_titled_as_auth_page(model) {
        return false;
    }
    let has_form = model.forms.iter().any(|form| is_credential_form(model, form));
    let Some((before, control)) = came_from else {
        return !has_form && app_links(model).next().is_some();
    };
    let is_by_the_app = control < before.locators.len() && is_app_feature(before, control);
    let keys = |model: &PageModel| SignInForm::find(model).map(|form| form.keys(model));
    // A box for signing in stays the same while the page around it changes.
    let has_moved_on = !model.dom.headings().eq(before.dom.headings());
    (has_moved_on
        && is_by_the_app
        && (!has_form || (keys(model).is_some() && keys(model) == keys(before))))
        || (!has_form && app_links(model).nth(1).is_some())
}

const LINES: [&str; 4] = ["text", "email", "tel", "number"];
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
        let signing_in =
            form.submits.iter().filter(|button| model.is_about(**button, Topic::SignIn));
        let signs_in = signing_in.min_by_key(|button| model.control(**button).name.len());
        let submit = signs_in.or(form.submits.first()).copied();
        if signs_in.is_none() && submit.is_some_and(|button| model.is_about(button, Topic::SignUp))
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
    pub fn is_evident(&self, model: &PageModel) -> bool {
        self.button_says_sign_in(model)
            || topics_in(&model.dom.route).has(Topic::SignIn)
            || model.dom.headings().any(|heading| topics_in(heading).has(Topic::SignIn))
    }

    /// Its button says that it signs in.
    pub fn button_says_sign_in(&self, model: &PageModel) -> bool {
        self.submit.is_some_and(|button| model.is_about(button, Topic::SignIn))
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
        model.control(*index).href.as_deref().is_some_and(|href| topics_in(href).has(Topic::SignIn))
    };
    let named = clickable.clone().find(|index| model.is_about(*index, Topic::SignIn));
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

/// Whether the form asks for a password or a one-time code that someone already has.
pub(crate) fn checks_a_secret(model: &PageModel, form: &Form) -> bool {
    let secrets = [code_fields(model), password_checks(model)].concat();
    secrets.iter().any(|field| form.fields.contains(field))
        || SignInForm::of(model, form).is_some_and(|it| it.is_evident(model))
}
