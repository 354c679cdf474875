//! One browser's stay in the app: opening it, acting in it, and saying where that leads.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use statewalk_core::baseline::{Description, OWN, TYPED};
use statewalk_core::screen::mask;
use statewalk_core::{Observation, Outcome};
use statewalk_heuristics::secrets::keys_among;

use crate::actions::{
    Action, ActionError, ActionExecutor, DialogVariants, GeneratorContext, Gesture, RecordingEntry,
    Sections, generate,
};
use crate::auth::{Session, SharedAuth, Step};
use crate::browser::{Arrival, BrowserError, Exchange, Page};
use crate::snapshot::{PageModel, Rules, StyleClassifier, Tracer, Transcript, quote};
use crate::{Secrets, Settings, Strategy};

/// What is known of the app, whichever browser shows it.
pub(crate) struct StepRunner {
    pub rules: Rules,
    pub session: Session,
    pub secrets: Arc<Secrets>,
    pub dialog_variants: DialogVariants,
    /// The latest scene shows a secret, so there must be no picture of it.
    pub shows_secret: bool,
    /// While tests are exported, what the hands have done.
    pub recording: Option<Vec<RecordingEntry>>,
    /// From the next time that the app is entered, typed text is traced.
    pub wants_tracing: bool,
    tracer: Option<Tracer>,
    shared: Arc<SharedState>,
    /// See [`SharedState::next_serial`].
    serial: u32,
    invariants: Vec<String>,
    strategy: Strategy,
    classifier: StyleClassifier,
    model: Option<PageModel>,
    /// One for each offer of the latest observation. `None` for one that has gone since.
    actions: Vec<Option<Action>>,
}

impl StepRunner {
    pub fn new(
        settings: &Settings,
        rules: Rules,
        session: Session,
        classifier: StyleClassifier,
        shared: Arc<SharedState>,
    ) -> Self {
        shared.auth.session().workers += 1;
        Self {
            strategy: settings.strategy,
            classifier,
            rules,
            session,
            secrets: shared.auth.secrets(),
            shared,
            dialog_variants: DialogVariants::default(),
            serial: 0,
            shows_secret: false,
            recording: None,
            wants_tracing: false,
            tracer: None,
            invariants: settings.invariants.clone(),
            model: None,
            actions: Vec::new(),
        }
    }

    /// Goes on from the app's first page, signing in if need be.
    pub fn enter(&mut self, page: &mut Page, start: &str) -> Result<Outcome, BrowserError> {
        self.tracer = self.wants_tracing.then(Tracer::default);
        self.advance_serial(self.tracer.is_some());
        let entered = self.enter_session(page, start);
        let model = self.with_new_secrets(page, entered)?;
        page.ignore_url_filters(false);
        self.shared.auth.session().note_page(&model, None);
        self.observe(page, model, true).map(Outcome::Arrived)
    }

    fn advance_serial(&mut self, is_spent: bool) {
        self.serial = match &mut self.tracer {
            Some(tracer) if is_spent => tracer.next_serial(),
            Some(_) => self.serial,
            None => self.shared.next_serial(self.serial, is_spent),
        };
    }

    fn enter_session(&mut self, page: &mut Page, start: &str) -> Result<PageModel, BrowserError> {
        let Self { rules, classifier, recording, .. } = self;
        let mut executor =
            ActionExecutor { page, rules, classifier, serial: 0, recording: recording.as_mut() };
        self.session.enter(&mut executor, &self.shared.auth, start)
    }

    /// Comes before a reset throws the page away.
    pub fn leave(&mut self, page: &mut Page) {
        self.session.leave(page, &self.shared.auth);
        self.secrets = self.shared.auth.secrets();
    }

    /// At the end of the run: why it cannot be taken to have got into the app, and what would help.
    pub fn why_signed_out(&self, earlier: &[String]) -> Option<String> {
        let reason = self.session.why_signed_out(&self.shared.auth.session(), earlier)?;
        let (initial, rest) = reason.split_at_checked(1)?;
        Some(self.scrubbed(format!("{}{rest}.", initial.to_uppercase())))
    }

    /// Whether other workers use the same server.
    pub fn has_other_workers(&self) -> bool {
        self.shared.auth.session().workers > 1
    }

    /// Takes in the tokens that the page has been given outside a step.
    pub fn learn_secrets(&mut self, page: &mut Page) {
        // If the page is in trouble, the reset finds that out.
        _ = self.session.refresh_secrets(page, &self.shared.auth);
        self.secrets = self.shared.auth.secrets();
    }

    /// Comes before anything that the page has said is passed on, since it may show a new token.
    fn with_new_secrets<T>(
        &mut self,
        page: &mut Page,
        result: Result<T, BrowserError>,
    ) -> Result<T, BrowserError> {
        if result.is_err() {
            self.session.salvage_cookies(page, &self.shared.auth);
        }
        self.secrets = self.shared.auth.secrets();
        result.map_err(|error| match error {
            BrowserError::SignIn(reason) => BrowserError::SignIn(self.scrubbed(reason)),
            other => other,
        })
    }

    /// The server is as it was at first, and will take any form.
    pub fn forget_forms(&mut self) {
        self.serial = 0;
        self.shared.forget_forms();
    }

    pub fn key_of(&self, candidate: usize) -> Option<&str> {
        Some(&self.actions.get(candidate)?.as_ref()?.candidate.key)
    }

    /// The place and label of the first such offer.
    pub fn find(&self, is_wanted: impl Fn(&Action) -> bool) -> Option<(usize, String)> {
        let mut actions = self.actions.iter().enumerate();
        actions.find_map(|(index, each)| {
            Some((index, each.as_ref().filter(|each| is_wanted(each))?.candidate.label.clone()))
        })
    }

    pub fn model(&self) -> Option<&PageModel> {
        self.model.as_ref()
    }

    pub fn url(&self) -> &str {
        self.model().map_or("", |model| &model.dom.url)
    }

    /// `requests` are those of the step that led here, each with its status.
    pub fn describe(&self, requests: &[Exchange]) -> Option<Description> {
        let origin = &self.rules.scope.origin;
        let Transcript { lines, lists } = self.model.as_ref()?.transcript(origin);
        let stored = |line: String| {
            let line = self.scrubbed(line);
            self.tracer.as_ref().map_or_else(|| line.clone(), |tracer| tracer.mark(&line).into())
        };
        let request = |Exchange { method, url, status }: &Exchange| {
            let route =
                mask::route(&stored(origin.shorten(url)).replace(OWN, "*").replace(TYPED, "*"));
            // Another server of the site may have another port next time, too.
            let path = route.split_once("://").and_then(|(_, rest)| Some(&rest[rest.find('/')?..]));
            format!("{method} {} {status}", path.unwrap_or(&route))
        };
        Some(Description {
            lines: lines.into_iter().map(stored).collect(),
            lists,
            aliases: self.aliases(),
            keys: self.actions.iter().map(|each| each.as_ref()?.stable_key.clone()).collect(),
            requests: BTreeSet::from_iter(requests.iter().map(request)).into_iter().collect(),
            has_written: requests.iter().any(Exchange::is_a_write),
        })
    }

    /// The keys that the offers on typed text would have without the tracer's tokens.
    fn aliases(&self) -> Vec<(usize, String)> {
        let Some((tracer, model)) = self.tracer.as_ref().zip(self.model.as_ref()) else {
            return Vec::new();
        };
        let alias = |each: &Action| {
            let name = &model.dom.controls.get(each.control)?.name;
            let plain = Some(tracer.without_tokens(name)).filter(|plain| plain != name)?;
            let [traced, plain] = [name, &plain].map(|name| quote(&mask::words(name)));
            let (key, _place) = each.candidate.key.rsplit_once(' ')?;
            Some(format!("{} 1", key.replacen(&traced, &plain, 1)))
        };
        self.actions
            .iter()
            .enumerate()
            .filter_map(|(at, each)| Some((at, alias(each.as_ref()?)?)))
            .collect()
    }

    pub fn act(&mut self, page: &mut Page, candidate: usize) -> Result<Outcome, BrowserError> {
        let started = Instant::now();
        let mut attempt = self.attempt(page, candidate);
        if matches!(attempt, Err(ActionError::Replaced)) {
            self.refresh_actions(page)?;
            attempt = self.attempt(page, candidate);
        }
        let (chosen, arrival) = match attempt {
            Ok(done) => done,
            Err(ActionError::Refused(reason)) => {
                return Ok(Outcome::Refused(self.scrubbed(reason)));
            }
            Err(ActionError::Replaced) => {
                return Ok(Outcome::Refused("it went away by itself".into()));
            }
            Err(ActionError::Browser(error)) => return self.with_new_secrets(page, Err(error)),
        };
        let has_sent_a_form = matches!(chosen.gesture, Gesture::Fill { .. }) && page.has_written();
        self.advance_serial(has_sent_a_form);
        let variants = self.dialog_variants.learn(&chosen, page.dialogs_raised());
        let checked = self.check_session(page, &chosen, &arrival, started);
        let (is_signed_in, model) = self.with_new_secrets(page, checked)?;
        let (model, reacted) = match (model, arrival) {
            // The action stays untried. A reset gets back in, and offers it again or withholds it.
            _ if !is_signed_in => {
                self.shows_secret = true;
                return Ok(Outcome::Aborted);
            }
            (Some(model), Arrival::Settled { reacted }) => (model, reacted),
            (_, Arrival::Blocked(index)) => return Ok(Outcome::Left(self.scrubbed(index))),
            (_, Arrival::ErrorPage(401)) if self.rules.has_account => {
                return Ok(Outcome::Left("a lost session".into()));
            }
            _ => return Ok(self.lost()),
        };
        // A script changes the route without any request that could be stopped.
        let url = &model.dom.url;
        let has_moved = self.model.as_ref().is_none_or(|before| before.dom.url != *url);
        let is_blank_popup = model.dom.is_popup && !url.starts_with("http");
        if has_moved && !is_blank_popup && self.rules.scope.why_forbidden(url).is_some() {
            return Ok(Outcome::Left(self.scrubbed(self.rules.scope.origin.shorten(url))));
        }
        if let Some((tracer, before)) = self.tracer.as_mut().zip(self.model.as_ref()) {
            let has_typed = matches!(chosen.gesture, Gesture::Fill { .. } | Gesture::Type { .. });
            if has_typed && !has_moved {
                let values = &self.rules.values;
                tracer.note_typing(before, &model, |field| {
                    values.traced_text_for(field, self.serial)
                });
            }
            tracer.note_values(&model);
        }
        let came_from = self.model.as_ref().map(|before| (before, chosen.control));
        self.shared.auth.session().note_page(&model, came_from);
        Ok(Outcome::Arrived(Observation { variants, ..self.observe(page, model, reacted)? }))
    }

    /// Whether the session has outlived the action, and the scene that it has led to, if any.
    fn check_session(
        &mut self,
        page: &mut Page,
        chosen: &Action,
        arrival: &Arrival,
        started: Instant,
    ) -> Result<(bool, Option<PageModel>), BrowserError> {
        let Self { rules, classifier, recording, .. } = self;
        let mut executor =
            ActionExecutor { page, rules, classifier, serial: 0, recording: recording.as_mut() };
        let has_page = matches!(arrival, Arrival::Settled { .. });
        let mut model = has_page.then(|| executor.observe()).transpose()?;
        let Some(before) = &self.model else { return Ok((true, model)) };
        let step = Step { before, chosen, arrival, started };
        let is_signed_in =
            self.session.survives(&mut executor, &self.shared.auth, &step, &mut model)?;
        page.ignore_url_filters(false);
        Ok((is_signed_in, model))
    }

    fn attempt(
        &mut self,
        page: &mut Page,
        candidate: usize,
    ) -> Result<(Action, Arrival), ActionError> {
        let chosen = self.actions.get(candidate).cloned().flatten();
        let (Some(model), Some(chosen)) = (&self.model, chosen) else {
            return Err(ActionError::Replaced);
        };
        if let Some(reason) = &chosen.candidate.withheld {
            return Err(ActionError::Refused(reason.clone()));
        } else if let Some(reason) = self.shared.auth.session().why_withheld(model, &chosen) {
            return Err(ActionError::Refused(reason.into()));
        }
        let mut executor = ActionExecutor {
            page,
            rules: &self.rules,
            classifier: &mut self.classifier,
            serial: self.serial,
            recording: self.recording.as_mut(),
        };
        let arrival = executor.perform(model, chosen.control, &chosen.gesture, chosen.declines)?;
        Ok((chosen, arrival))
    }

    pub fn observe_again(&mut self, page: &mut Page) -> Result<Observation, BrowserError> {
        let model = self.executor(page).observe()?;
        self.learn_secrets(page);
        self.observe(page, model, true)
    }

    /// The engine's offers keep their places, and point at the page's new elements.
    fn refresh_actions(&mut self, page: &mut Page) -> Result<(), BrowserError> {
        let mut model = self.executor(page).observe()?;
        let actions = self.actions_in(&mut model).into_iter();
        let mut fresh: rustc_hash::FxHashMap<String, Action> =
            actions.map(|each| (each.candidate.key.clone(), each)).collect();
        for old in &mut self.actions {
            *old = old.take().and_then(|old| fresh.remove(&old.candidate.key));
        }
        self.model = Some(model);
        Ok(())
    }

    fn observe(
        &mut self,
        page: &mut Page,
        mut model: PageModel,
        reacted: bool,
    ) -> Result<Observation, BrowserError> {
        let origin = &self.rules.scope.origin;
        if origin.holds(&model.dom.url) {
            page.check(&self.invariants)?;
        }
        let mut screen = model.dom.screen(origin);
        let texts = screen.widgets.iter().flat_map(|own| [&*own.name, &own.text, &own.value]);
        let keys = keys_among(texts);
        // For this screen only, so that what is scrubbed does not depend on the way here.
        if !keys.is_empty() {
            Arc::make_mut(&mut self.secrets).add(&keys);
        }
        self.shows_secret = false;
        for widget in &mut screen.widgets {
            for text in [&mut widget.name, &mut widget.text, &mut widget.value] {
                self.shows_secret |= self.secrets.scrub(text);
            }
        }
        self.secrets.scrub(&mut screen.title);
        self.secrets.scrub(&mut screen.route);
        let actions = self.actions_in(&mut model);
        let candidates = actions.iter().map(|each| each.candidate.clone()).collect();
        (self.actions, self.model) = (actions.into_iter().map(Some).collect(), Some(model));
        Ok(Observation { screen, candidates, reacted, variants: Vec::new() })
    }

    fn actions_in(&self, model: &mut PageModel) -> Vec<Action> {
        let values = &self.rules.values;
        model.assign_stable_keys(self.tracer.as_ref());
        self.session.withhold_controls(model, values, &self.shared.auth.session());
        let context = GeneratorContext {
            values,
            serial: self.serial,
            strategy: self.strategy,
            has_server: !self.rules.scope.is_served,
            earlier: self.model.as_ref(),
            sections: &self.shared.sections,
        };
        let mut actions = generate(model, context);
        for each in &mut actions {
            self.secrets.scrub(&mut each.candidate.key);
            self.secrets.scrub(&mut each.candidate.label);
            if let Some(tracer) = &self.tracer {
                each.candidate.label = tracer.without_tokens(&each.candidate.label);
            }
            each.stable_key.iter_mut().for_each(|key| _ = self.secrets.scrub(key));
        }
        self.session.withhold_actions(model, &mut actions, values, &self.shared.auth.session());
        self.dialog_variants.add_variants(&mut actions);
        actions
    }

    /// An error page is not read, and may well list cookies and passwords.
    pub fn lost(&mut self) -> Outcome {
        self.shows_secret = !self.secrets.is_empty();
        Outcome::Lost
    }

    fn executor<'a>(&'a mut self, page: &'a mut Page) -> ActionExecutor<'a> {
        ActionExecutor {
            page,
            rules: &self.rules,
            classifier: &mut self.classifier,
            serial: self.serial,
            recording: self.recording.as_mut(),
        }
    }

    pub fn scrubbed(&self, mut text: String) -> String {
        self.secrets.scrub(&mut text);
        text
    }
}

/// What one browser does to the server or sees of it, and the others must know.
#[derive(Default)]
pub(crate) struct SharedState {
    auth: SharedAuth,
    forms_sent: AtomicU32,
    sections: Sections,
}

impl SharedState {
    pub fn new(secrets: Secrets) -> Self {
        Self { auth: SharedAuth::new(secrets), ..Self::default() }
    }

    /// The number that makes a browser's next form unique, since the server may refuse to take the
    /// same one twice. It is 0, which leaves values plain, until any browser has sent one.
    pub fn next_serial(&self, own: u32, has_sent_it: bool) -> u32 {
        if has_sent_it || (own == 0 && self.forms_sent.load(Ordering::Relaxed) > 0) {
            self.forms_sent.fetch_add(1, Ordering::Relaxed) + 1
        } else {
            own
        }
    }

    pub fn forget_forms(&self) {
        self.forms_sent.store(0, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_browsers_have_one_serial_once_a_form_was_sent() {
        let shared = SharedState::default();
        assert_eq!([shared.next_serial(0, false), shared.next_serial(0, false)], [0, 0]);
        let (sender, other) = (shared.next_serial(0, true), shared.next_serial(0, false));
        assert_eq!([sender, other, shared.next_serial(other, false)], [1, 2, 2]);
        assert_eq!(shared.next_serial(sender, true), 3);
    }
}
