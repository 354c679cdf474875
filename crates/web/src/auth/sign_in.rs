//! Signs in: through an ordinary form, or by the config's `[[sign-in]]` steps.

use std::collections::BTreeSet;
use std::time::Duration;

use statewalk_heuristics::words::Topic;
use url::Url;

use super::pages::{FormKeys, SignInForm};
use super::{ASKS_FOR_A_CODE, Session, pages};
use crate::actions::{ActionExecutor, Gesture, RecordedAction};
use crate::browser::{ActionError, AimOptions, Arrival, BrowserError, BrowserResult};
use crate::snapshot::{Control, PageModel};
use crate::{Account, SignInStep};

/// A link, a page for the name and one for the password, with some to spare.
const MAX_PAGES: u32 = 6;
/// How long an app may take to show a form, or to take it away, after it seems to have settled.
const TIMEOUT: Duration = Duration::from_secs(4);
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const STEP_TIMEOUT: Duration = Duration::from_secs(10);

impl Session {
    /// Signs in, and ends where later resets start, which need not sign in.
    pub(super) fn sign_in_at_start(
        &mut self,
        executor: &mut ActionExecutor,
        model: PageModel,
        start: &str,
    ) -> BrowserResult<PageModel> {
        let (sign_in_route, tokens) = (model.dom.route.clone(), self.current.tokens());
        let (was_redirected, texts) = (model.dom.url != start, pages::texts(&model));
        let landed = self.sign_in(executor, model)?;
        let has_new_token = self.current.tokens().iter().any(|new| {
            tokens.iter().all(|old| (&old.location, &old.value) != (&new.location, &new.value))
        });
        let is_second_step = pages::is_second_step(&landed, true);
        let asks_for_a_code = || Err(BrowserError::SignIn(ASKS_FOR_A_CODE.into()));
        // A refusal may lead back to the first page, or only say that it has failed.
        let is_outside = pages::offers_sign_in(&landed)
            || (landed.dom.url == start && !pages::is_inside(&landed, None));
        if let Some(account) = &self.account
            && self.steps.is_empty()
            && !self.forms.is_empty()
            && is_outside
            && !is_second_step
            && !has_new_token
        {
            return Err(pages::refusal(&landed, &texts, account));
        } else if landed.dom.url == start {
            self.survives_reload = has_new_token || executor.page.traffic().has_loaded_a_page;
            return if is_second_step { asks_for_a_code() } else { Ok(landed) };
        }

        let is_due = |session: &Self, model: &PageModel| {
            session.shows_known_link(model) || session.shows_known_form(model)
        };
        executor.open(start)?;
        let (model, signs) = self.observe_signs(executor)?;
        if is_second_step
            && (signs.form || signs.sign_in_link || pages::is_second_step(&model, true))
        {
            return asks_for_a_code();
        } else if !is_due(self, &model) {
            self.sign_in_route = Some(sign_in_route)
                .filter(|sign_in_route| was_redirected && *sign_in_route != model.dom.route);
            self.survives_reload = true;
            return Ok(model);
        } else if let Some(account) = &self.account
            && !has_new_token
            && !pages::is_inside(&landed, Some((&model, usize::MAX)))
        {
            // The page after the form only said that it had failed.
            return Err(pages::refusal(&landed, &texts, account));
        }
        if !was_redirected && !landed.dom.was_posted {
            let is_open = matches!(executor.open(&landed.dom.url)?, Arrival::Settled { .. });
            if is_open
                && let (model, _) = self.observe_signs(executor)?
                && !is_due(self, &model)
            {
                (self.landing, self.survives_reload) = (Some(landed.dom.url), true);
                return Ok(model);
            }
            executor.open(start)?;
        }
        self.survives_reload = false;
        let model = executor.observe()?;
        self.sign_in(executor, model)
    }

    /// Returns the page that signing in ends at.
    pub(super) fn sign_in(
        &mut self,
        executor: &mut ActionExecutor,
        model: PageModel,
    ) -> BrowserResult<PageModel> {
        executor.page.ignore_url_filters(true);
        self.auth.session().epoch += 1;
        let model = match self.account.clone() {
            Some(account) if self.steps.is_empty() => self.by_form(executor, model, &account),
            _ => self.by_script(executor, model),
        }?;
        self.sign_in_link.take_if(|key| model.index_of(Some(key)).is_some());
        self.has_signed_in = true;
        executor.page.read_stored(&mut self.current, true)?;
        self.state = self.current.clone();
        self.uses_databases = self.state.has_token_in_a_database();
        self.auth.learn_secrets(&self.state);
        self.auth.learn_tokens(&Vec::from_iter(
            self.state.tokens().into_iter().filter(|it| it.is_certain),
        ));
        let mut shared = self.auth.session();
        shared.epoch += 1;
        self.epoch = shared.epoch;
        Ok(model)
    }

    fn remember(&mut self, form: &FormKeys) {
        if !self.forms.contains(form) {
            self.forms.push(form.clone());
        }
    }

    fn by_form(
        &mut self,
        executor: &mut ActionExecutor,
        mut model: PageModel,
        account: &Account,
    ) -> BrowserResult<PageModel> {
        let mut followed = BTreeSet::new();
        for _ in 0..MAX_PAGES {
            if pages::is_second_step(&model, false) {
                return Err(BrowserError::SignIn(ASKS_FOR_A_CODE.into()));
            } else if let Some(form) = SignInForm::find(&model).filter(|form| {
                form.password.is_some()
                    || pages::sign_in_link(&model, &followed).is_none()
                    || form.is_evident(&model)
            }) {
                let (keys, is_last) = (form.keys(&model), form.password.is_some());
                self.remember(&keys);
                let before = pages::texts(&model);
                model = send_form(&form, executor, model, account)?;
                let has_gone = |model: &PageModel| !SignInForm::is_still_in(model, &keys);
                let is_stuck = !wait_for(executor, &mut model, has_gone)?;
                if is_stuck && !pages::code_fields(&model).is_empty() {
                    return Err(BrowserError::SignIn(ASKS_FOR_A_CODE.into()));
                } else if is_stuck {
                    return Err(pages::refusal(&model, &before, account));
                } else if is_last {
                    return Ok(model);
                }
            } else if let Some(sign_in_link) = pages::sign_in_link(&model, &followed) {
                let key = model.locators[sign_in_link].key.clone();
                self.sign_in_link.get_or_insert_with(|| key.clone());
                followed.insert(key);
                model = act(executor, &model, sign_in_link, &Gesture::Click)?;
            } else if self.has_other_credentials
                || self.has_signed_in
                || executor.page.has_authenticated()
            {
                return Ok(model);
            } else {
                let offers_a_way = |model: &PageModel| {
                    SignInForm::find(model).is_some()
                        || pages::sign_in_link(model, &followed).is_some()
                };
                if !wait_for(executor, &mut model, offers_a_way)? {
                    break;
                }
            }
        }
        Err(BrowserError::SignIn(format!(
            "no form that asks for a password was found from {}. Give the URL of the sign-in page, or write [[sign-in]] steps in statewalk.toml",
            self.start
        )))
    }

    fn by_script(
        &mut self,
        executor: &mut ActionExecutor,
        mut model: PageModel,
    ) -> BrowserResult<PageModel> {
        let mut filled = None;
        let mut last_form = None;
        for (index, step) in self.steps.clone().iter().enumerate() {
            executor.record_on_page(RecordedAction::SignInStep(index));
            let failed =
                |why: &str| BrowserError::SignIn(format!("step {} ({step}): {why}", index + 1));
            let mut control_called = |name: &str, is_field: bool| {
                seek(executor, &mut model, STEP_TIMEOUT, |it, model| {
                    find(it, model, name, is_field)
                })?
                .ok_or_else(|| failed("nothing on the page has that name or matches that selector"))
            };
            let (control, gesture) = match step {
                SignInStep::Open(path) => {
                    let url = Url::parse(&self.start).and_then(|start| start.join(path));
                    let url = url.map_err(|error| failed(&error.to_string()))?;
                    let arrival = executor.open(url.as_str())?;
                    model = arrived(executor, arrival)?;
                    continue;
                }
                SignInStep::WaitFor(sign) => {
                    let shown = |executor: &mut ActionExecutor, _: &PageModel| {
                        let answer =
                            executor.page.call_reader(None, "shows", &[sign.as_str().into()])?;
                        Ok((answer == true).then_some(()))
                    };
                    seek(executor, &mut model, STEP_TIMEOUT, shown)?
                        .ok_or_else(|| failed("it did not appear"))?;
                    continue;
                }
                SignInStep::Fill { field, with } => {
                    let found = control_called(field, true)?;
                    filled = Some(model.locators[found].key.clone());
                    last_form = SignInForm::find(&model).map(|form| form.keys(&model));
                    last_form.iter().for_each(|form| self.remember(form));
                    (found, entering(model.control(found), with))
                }
                SignInStep::Click(name) => (control_called(name, false)?, Gesture::Click),
                SignInStep::Press(key) => {
                    let field = model.index_of(filled.as_deref());
                    (field.unwrap_or(0), Gesture::Press(key.clone()))
                }
            };
            if index == 0 {
                self.sign_in_link = model.locators.get(control).map(|locator| locator.key.clone());
            }
            model = act(executor, &model, control, &gesture)?;
        }
        let has_gone = |model: &PageModel| {
            last_form.as_ref().is_none_or(|form| !SignInForm::is_still_in(model, form))
        };
        let why = "the form is still there after the last step. Check the steps and what they type";
        let is_gone = wait_for(executor, &mut model, has_gone)?;
        if is_gone { Ok(model) } else { Err(BrowserError::SignIn(why.into())) }
    }
}

fn entering(control: &Control, text: &str) -> Gesture {
    let mut choices = control.field.iter().flat_map(|field| &field.choices);
    match choices.find(|choice| choice.label == text || choice.value == text) {
        Some(choice) if !control.takes_text => Gesture::Select { option: choice.index },
        _ if control.takes_a_value() => Gesture::Set(text.into()),
        _ => Gesture::Type { text: text.into(), enter: false },
    }
}

/// The control that is called this, or else the one that matches it as a selector.
fn find(
    executor: &mut ActionExecutor,
    model: &PageModel,
    wanted: &str,
    is_field: bool,
) -> BrowserResult<Option<usize>> {
    let is_called = |name: &str| {
        name.trim_end_matches([':', '*', ' ']).eq_ignore_ascii_case(wanted.trim_end_matches(':'))
    };
    let called = model.indices().filter(|index| {
        let control = model.control(*index);
        match &control.field {
            Some(field) => [&control.name, &field.placeholder, &field.name]
                .into_iter()
                .any(|name| is_called(name)),
            None => !is_field && is_called(&control.name),
        }
    });
    // A form's own button, and not the link or heading of the same name.
    let best = called
        .min_by_key(|index| (!model.control(*index).is_certain(), model.role(*index) == "link"));
    if best.is_some() {
        return Ok(best);
    }
    let matching = executor.page.call_reader(None, "findControl", &[wanted.into()])?;
    Ok(matching.as_u64().map(|index| index as usize).filter(|index| *index < model.locators.len()))
}

/// Reads the page again until `test` finds something, or the timeout is over.
fn seek<T>(
    executor: &mut ActionExecutor,
    model: &mut PageModel,
    timeout: Duration,
    test: impl Fn(&mut ActionExecutor, &PageModel) -> BrowserResult<Option<T>>,
) -> BrowserResult<Option<T>> {
    for _ in 0..timeout.div_duration_f32(POLL_INTERVAL) as u32 {
        match test(executor, model) {
            // The page may be on its way to the next.
            Ok(None) | Err(BrowserError::Protocol(_)) => executor.page.pause(POLL_INTERVAL)?,
            found => return found,
        }
        let arrival = executor.page.settle()?;
        *model = arrived(executor, arrival)?;
    }
    Ok(None)
}

/// Returns the page afterwards.
fn act(
    executor: &mut ActionExecutor,
    model: &PageModel,
    control: usize,
    gesture: &Gesture,
) -> BrowserResult<PageModel> {
    let label = model.locators.get(control).map_or("the page", |locator| &locator.label);
    match executor.perform(model, control, gesture, None) {
        Ok(arrival) => arrived(executor, arrival),
        Err(ActionError::Browser(error)) => Err(error),
        Err(ActionError::Refused(reason)) => Err(BrowserError::SignIn(format!(
            "{label} cannot be used, since {reason}. Write [[sign-in]] steps in statewalk.toml that clear the way"
        ))),
        Err(ActionError::Replaced) => {
            Err(BrowserError::SignIn(format!("{label} keeps being replaced. Try --storage-state")))
        }
    }
}

fn arrived(executor: &mut ActionExecutor, arrival: Arrival) -> BrowserResult<PageModel> {
    Err(BrowserError::SignIn(match arrival {
        Arrival::Settled { .. } => return executor.observe(),
        Arrival::Blocked(location) => {
            format!("it leads to {location}. If that signs users in, add it with --allow-origin")
        }
        Arrival::ErrorPage(status) => {
            format!("the server answered {status}. Check the user's name and password")
        }
        Arrival::NetworkError(reason) => format!("the server did not answer ({reason})"),
    }))
}

/// Reads the page again until it is as wanted, or the timeout is over. Returns whether it is.
fn wait_for(
    executor: &mut ActionExecutor,
    model: &mut PageModel,
    is_wanted: impl Fn(&PageModel) -> bool,
) -> BrowserResult<bool> {
    seek(executor, model, TIMEOUT, |_, model| Ok(is_wanted(model).then_some(())))?;
    Ok(is_wanted(model))
}

fn send_form(
    form: &SignInForm,
    executor: &mut ActionExecutor,
    mut model: PageModel,
    account: &Account,
) -> BrowserResult<PageModel> {
    let key = |index: usize| model.locators[index].key.clone();
    let entries =
        [(form.user.map(key), &account.user), (form.password.map(key), &account.password)];
    let mut last = None;
    let consent = model
        .indices()
        .rfind(|index| model.role(*index) == "button" && model.is_about(*index, Topic::Consent));
    if let (Some(button), Some(field)) = (consent, form.user.or(form.password)) {
        match executor.page.aim(model.control(field), AimOptions::default()) {
            // A banner about cookies covers the form.
            Err(ActionError::Refused(_)) => model = act(executor, &model, button, &Gesture::Click)?,
            Err(ActionError::Browser(error)) => return Err(error),
            Ok(_) | Err(ActionError::Replaced) => {}
        }
    }
    for (key, text) in entries {
        // Typing may have re-rendered the page.
        let Some(field) = model.index_of(key.as_deref()) else { continue };
        model = act(executor, &model, field, &Gesture::Type { text: text.clone(), enter: false })?;
        last = key;
    }
    let field = model.index_of(last.as_deref());
    match (SignInForm::find(&model).and_then(|filled| filled.submit), field) {
        (Some(button), _) => act(executor, &model, button, &Gesture::Click),
        (None, Some(field)) => act(executor, &model, field, &Gesture::Press("Enter".into())),
        (None, None) => Ok(model),
    }
}
