//! One step: performs an action, checks that the session has survived it, and turns the page into
//! the engine's observation. Text from the page is scrubbed of secrets here.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Instant;

use statewalk_core::baseline::{Description, OWN, TYPED};
use statewalk_core::screen::mask;
use statewalk_core::{Address, Candidate, Feedback, Input, Observation, Outcome, Probe};
use statewalk_heuristics::secrets::{keys_among, without_tokens};
use url::Url;

use crate::actions::{
    Action, ActionExecutor, Answer, DialogVariants, Effects, GeneratorContext, Gesture, Mending,
    RecordingEntry, Sections, Transition, follow_ups, generate, split_key,
};
use crate::auth::{Session, SharedAuth, Step};
use crate::browser::{
    ActionError, ActionResult, Arrival, BrowserError, BrowserResult, Exchange, Page, Typed,
};
use crate::oracles::{Observed, Oracles};
use crate::origin::Origin;
use crate::scope::Scope;
use crate::snapshot::{Control, PageModel, Rules, StyleClassifier, Tracer, Transcript, quote};
use crate::{Error, Secrets, Settings, Strategy};

/// A longer address holds data or a token, more than it names a page.
const MAX_ADDRESS: usize = 200;

/// Takes one worker's steps. It outlives the browser, which is replaced after a hang or crash.
pub(crate) struct StepRunner {
    pub rules: Rules,
    pub session: Session,
    pub secrets: Arc<Secrets>,
    pub dialog_variants: DialogVariants,
    pub mending: Mending,
    pub aftermath: Aftermath,
    pub oracles: Oracles,
    /// How many steps were taken since a page was last loaded.
    pub steps_on_page: u32,
    /// Code was measured for one of them.
    pub has_measured_page: bool,
    /// The latest page shows a secret, so there must be no picture of it.
    pub shows_secret: bool,
    /// While steps are written down as a test, what the executor has done.
    pub recording: Option<Vec<RecordingEntry>>,
    /// From the next time that the app is entered, typed text is traced.
    pub wants_tracing: bool,
    tracer: Option<Tracer>,
    pub shared: Arc<SharedState>,
    /// See [`SharedState::next_serial`].
    serial: u32,
    invariants: Vec<String>,
    strategy: Strategy,
    classifier: StyleClassifier,
    pub model: Option<PageModel>,
    /// One for each candidate of the latest observation. `None` for one that has gone since.
    actions: Vec<Option<Action>>,
}

/// What the latest step tells the planner, beside the screen that it has led to.
#[derive(Default)]
pub(crate) struct Aftermath {
    pub follow_ups: Vec<usize>,
    pub address: Option<Address>,
    /// Without the code that ran, which is measured only if the planner asks.
    pub feedback: Feedback,
    pub has_reacted: bool,
}

impl StepRunner {
    pub fn new(settings: &Settings, start: &Url, shared: Arc<SharedState>) -> Result<Self, Error> {
        let classifier = StyleClassifier::new(settings)?;
        let scope = Scope::new(Origin::of(start.as_str()), settings)?;
        let session = Session::new(&settings.access, &scope, start, shared.auth.clone());
        let rules = Rules::new(scope, &settings.access);
        let mut mending = Mending::default();
        mending.names.user.clone_from(&rules.user);
        Ok(Self {
            strategy: settings.strategy,
            classifier,
            rules,
            mending,
            aftermath: Aftermath::default(),
            oracles: Oracles::new(settings),
            steps_on_page: 0,
            has_measured_page: false,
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
        })
    }

    /// Goes on from the app's first page, signing in if need be.
    pub fn enter(&mut self, page: &mut Page, start: &str) -> BrowserResult<Outcome> {
        self.tracer = self.wants_tracing.then(Tracer::default);
        self.advance_serial(self.tracer.is_some());
        let Self { rules, classifier, recording, .. } = self;
        let mut executor = ActionExecutor { page, rules, classifier, recording, serial: 0 };
        let entered = self.session.enter(&mut executor, start);
        let model = self.with_new_secrets(page, entered)?;
        page.ignore_url_filters(false);
        self.shared.auth.session().note_page(&model, None);
        self.oracles.begin_walk(&model, page);
        self.observe(page, model, true).map(Outcome::Arrived)
    }

    /// Goes on from a page that was opened by its address.
    pub fn enter_directly(&mut self, page: &mut Page) -> BrowserResult<Outcome> {
        self.advance_serial(false);
        let Self { rules, classifier, recording, .. } = self;
        let mut executor = ActionExecutor { page, rules, classifier, recording, serial: 0 };
        let entered = self.session.enter_directly(&mut executor);
        let Some(model) = self.with_new_secrets(page, entered)? else { return Ok(self.lost()) };
        self.oracles.begin_walk(&model, page);
        self.observe(page, model, true).map(Outcome::Arrived)
    }

    pub fn learn_variant(&mut self, key: &str) {
        self.dialog_variants.learn_variant(key);
        self.mending.learn_variant(key);
    }

    /// From now on it fills forms as the other does.
    pub fn imitate(&mut self, other: &Self) {
        (self.serial, self.mending) = (other.serial, other.mending.clone());
        let forms_sent = other.shared.forms_sent.load(Ordering::Relaxed);
        self.shared.forms_sent.store(forms_sent, Ordering::Relaxed);
    }

    fn advance_serial(&mut self, is_spent: bool) {
        self.serial = match &mut self.tracer {
            Some(tracer) if is_spent => tracer.next_serial(),
            Some(_) => self.serial,
            None => self.shared.next_serial(self.serial, is_spent),
        };
    }

    /// Comes before a reset throws the page away.
    pub fn leave(&mut self, page: &mut Page) {
        self.session.leave(page);
        self.secrets = self.shared.auth.secrets();
    }

    /// At the end of the run: why it cannot be taken to have got into the app, and what would help.
    pub fn why_signed_out(&self, earlier: &[String]) -> Option<String> {
        let reason = self.session.why_signed_out(earlier)?;
        let (initial, rest) = reason.split_at_checked(1)?;
        Some(self.scrubbed(format!("{}{rest}.", initial.to_uppercase())))
    }

    /// Whether other workers may change the server's data.
    pub fn has_other_workers(&self) -> bool {
        self.shared.auth.session().workers > 1 && !self.shared.is_elastic.load(Ordering::Relaxed)
    }

    /// Learns the tokens that the page has been given outside a step.
    pub fn learn_secrets(&mut self, page: &mut Page) {
        // If the page has hung or crashed, the reset finds that out.
        _ = self.session.refresh_secrets(page);
        self.secrets = self.shared.auth.secrets();
    }

    /// Comes before anything that the page has said is passed on, since it may show a new token.
    fn with_new_secrets<T>(
        &mut self,
        page: &mut Page,
        result: BrowserResult<T>,
    ) -> BrowserResult<T> {
        if result.is_err() {
            self.session.salvage_cookies(page);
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
        self.shared.forms_sent.store(0, Ordering::Relaxed);
    }

    /// `None` if it has gone since the latest observation.
    pub fn candidate(&self, index: usize) -> Option<&Candidate> {
        Some(&self.actions.get(index)?.as_ref()?.candidate)
    }

    /// For a form, the button that sends it. `None` for a candidate that is on no control, such as going back.
    pub fn control_of(&self, index: usize) -> Option<&Control> {
        let action = self.actions.get(index)?.as_ref().filter(|it| it.gesture.is_on_a_control())?;
        let model = self.model.as_ref()?;
        let button = match action.gesture {
            Gesture::Fill { submit, .. } => model.nth_submit(action.control, submit),
            _ => None,
        };
        model.dom.controls.get(button.unwrap_or(action.control))
    }

    pub fn probe(&self) -> Option<Probe> {
        self.oracles.probe(&self.actions)
    }

    /// The first such action.
    pub fn find(&self, is_wanted: impl Fn(&Action) -> bool) -> Option<Input> {
        self.actions.iter().position(|each| each.as_ref().is_some_and(&is_wanted)).map(Input::Act)
    }

    /// `requests` are those of the step that led here, each with its status.
    pub fn describe(&self, requests: &[Exchange]) -> Option<Description> {
        let origin = &self.rules.scope.origin;
        let Transcript { lines, lists } = self.model.as_ref()?.transcript(origin);
        let stored = |line: String| {
            let line = self.scrubbed(line);
            self.tracer.as_ref().map_or_else(|| line.clone(), |tracer| tracer.mark(&line).into())
        };
        let request = |Exchange { method, url, status, .. }: &Exchange| {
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
            requests: BTreeSet::from_iter(
                requests.iter().filter(|it| it.is_an_effect()).map(request),
            )
            .into_iter()
            .collect(),
            has_written: requests.iter().any(Exchange::is_a_write),
        })
    }

    /// The keys that the actions on typed text would have without the tracer's tokens.
    fn aliases(&self) -> Vec<(usize, String)> {
        let Some((tracer, model)) = self.tracer.as_ref().zip(self.model.as_ref()) else {
            return Vec::new();
        };
        let alias = |each: &Action| {
            let name = &model.dom.controls.get(each.control)?.name;
            let plain = Some(tracer.without_tokens(name)).filter(|plain| plain != name)?;
            let [traced, plain] = [name, &plain].map(|name| quote(&mask::words(name)));
            let (of_the_control, _) = split_key(&each.candidate.key);
            let of_the_variant = &each.candidate.key[of_the_control.len()..];
            let (key, _position) = of_the_control.rsplit_once(' ')?;
            Some(format!("{} 1{of_the_variant}", key.replacen(&traced, &plain, 1)))
        };
        let actions = self.actions.iter().enumerate();
        actions.filter_map(|(at, each)| Some((at, alias(each.as_ref()?)?))).collect()
    }

    pub fn act(&mut self, page: &mut Page, candidate: usize) -> BrowserResult<Outcome> {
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
        // Checking the session may load another page.
        let (traffic, exchanges) = (page.traffic(), page.exchanges());
        let typed = std::mem::take(&mut page.typed);
        // Every reset loads the first page anyway, so a reload is no news.
        let may_have_written = traffic.has_written
            || (!self.rules.scope.is_served
                && chosen.gesture != Gesture::Reload
                && exchanges.iter().any(Exchange::may_have_changed_data));
        self.shared.may_share_data.fetch_or(may_have_written, Ordering::Relaxed);
        self.aftermath = Aftermath::default();
        let has_sent_a_form = matches!(chosen.gesture, Gesture::Fill { .. }) && traffic.has_written;
        self.advance_serial(has_sent_a_form);
        let variants = self.dialog_variants.learn(&chosen, page.other_answers());
        let checked = self.check_session(page, &chosen, &arrival, started);
        let (is_signed_in, model) = self.with_new_secrets(page, checked)?;
        let (model, reacted) = match (model, arrival) {
            // The action stays untried. A reset gets back in, and offers it again or withholds it.
            _ if !is_signed_in => {
                self.shows_secret = true;
                return Ok(Outcome::Aborted);
            }
            (Some(model), Arrival::Settled { reacted }) => (model, reacted),
            (_, Arrival::Blocked(url)) => return Ok(Outcome::Left(self.scrubbed(url))),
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
        self.trace_typing(&chosen, &model, has_moved);
        let came_from = self.model.as_ref().map(|before| (before, chosen.control));
        self.shared.auth.session().note_page(&model, came_from);
        let was_loaded = traffic.has_loaded_a_page;
        let is_somewhere_new = (has_moved || was_loaded) && !chosen.gesture.is_return();
        let address = is_somewhere_new.then(|| self.address_of(&model, was_loaded)).flatten();
        let effects = Effects {
            has_moved: was_loaded
                || self.model.as_ref().is_none_or(|before| before.dom.route != model.dom.route),
            has_reacted: reacted,
            has_written: exchanges.iter().any(Exchange::is_a_write),
            was_rejected: exchanges.iter().any(Exchange::is_a_rejection),
        };
        let mut seen = self.observe_step(page, &chosen, model, effects, &exchanges, &typed)?;
        self.aftermath.address = address;
        seen.variants.splice(..0, variants);
        Ok(Outcome::Arrived(seen))
    }

    fn trace_typing(&mut self, chosen: &Action, after: &PageModel, has_moved: bool) {
        let Some((tracer, before)) = self.tracer.as_mut().zip(self.model.as_ref()) else { return };
        if matches!(chosen.gesture, Gesture::Fill { .. } | Gesture::Type { .. }) && !has_moved {
            let values = &self.rules.values;
            tracer.note_typing(before, after, |field| values.traced_text_for(field, self.serial));
        }
        tracer.note_values(after);
    }

    /// Observes the page that a step has led to, and works out what the step means for a job.
    fn observe_step(
        &mut self,
        page: &mut Page,
        chosen: &Action,
        model: PageModel,
        mut effects: Effects,
        exchanges: &[Exchange],
        typed: &[Typed],
    ) -> BrowserResult<Observation> {
        let (before, reacted) = (self.model.take(), effects.has_reacted);
        let answer = before.as_ref().map_or(Answer::Accepted, |before| {
            self.mending.learn(&Transition { before, chosen, after: &model, effects })
        });
        effects.has_written &= answer == Answer::Accepted;
        let mut seen = self.observe_after(before.as_ref(), page, model, reacted)?;
        if let Answer::Mendable(key) = &answer {
            seen.variants.extend(seen.candidates.iter().find(|each| each.key == *key).cloned());
        }
        let actions = Vec::from_iter(self.actions.iter().flatten());
        let pages = before.as_ref().zip(self.model.as_ref());
        let step = pages.map(|(before, after)| Transition { before, chosen, after, effects });
        if let Some(step) = &step {
            let has_called = exchanges.iter().any(|exchange| exchange.is_a_call);
            self.oracles.judge(&Observed { step, actions: &actions, typed, has_called }, page);
        }
        let follow_ups = step.map(|step| follow_ups(&step, &answer, &actions)).unwrap_or_default();
        let origin = &self.rules.scope.origin;
        let kind = |it: &Exchange| {
            format!("{} {} {}", it.method, mask::route(&origin.shorten(&it.url)), it.status)
        };
        let requests = exchanges.iter().map(kind).collect();
        let feedback = Feedback { new_code: 0, requests, has_written: effects.has_written };
        self.aftermath = Aftermath { follow_ups, address: None, feedback, has_reacted: reacted };
        Ok(seen)
    }

    /// `None` unless a fresh browser could open the page, and the address can be stored.
    fn address_of(&self, model: &PageModel, was_loaded: bool) -> Option<Address> {
        let (dom, scope) = (&model.dom, &self.rules.scope);
        let path = dom.url.strip_prefix(&scope.origin.0).filter(|path| path.starts_with('/'))?;
        let can_be_opened = dom.can_be_reloaded(!scope.is_served)
            && !dom.is_popup
            && self.session.may_skip_the_first_page();
        (can_be_opened
            && path.len() <= MAX_ADDRESS
            && self.scrubbed(without_tokens(&dom.url)) == dom.url)
            .then(|| Address { path: path.into(), was_loaded })
    }

    /// Whether the session has outlived the action, and the page that it has led to, if any.
    fn check_session(
        &mut self,
        page: &mut Page,
        chosen: &Action,
        arrival: &Arrival,
        started: Instant,
    ) -> BrowserResult<(bool, Option<PageModel>)> {
        let Self { rules, classifier, recording, .. } = self;
        let mut executor = ActionExecutor { page, rules, classifier, recording, serial: 0 };
        let has_page = matches!(arrival, Arrival::Settled { .. });
        let mut model = has_page.then(|| executor.observe()).transpose()?;
        let Some(before) = &self.model else { return Ok((true, model)) };
        let step = Step { before, chosen, arrival, started };
        let is_signed_in = self.session.survives(&mut executor, &step, &mut model)?;
        page.ignore_url_filters(false);
        Ok((is_signed_in, model))
    }

    fn attempt(&mut self, page: &mut Page, candidate: usize) -> ActionResult<(Action, Arrival)> {
        let chosen = self.actions.get(candidate).cloned().flatten();
        let (Some(model), Some(chosen)) = (&self.model, chosen) else {
            return Err(ActionError::Replaced);
        };
        if let Some(reason) = &chosen.candidate.withheld {
            return Err(ActionError::Refused(reason.clone()));
        } else if let Some(reason) = self.shared.auth.session().why_withheld(model, &chosen) {
            return Err(ActionError::Refused(reason.into()));
        }
        let Self { rules, classifier, recording, serial, .. } = self;
        let mut executor = ActionExecutor { page, rules, classifier, recording, serial: *serial };
        let arrival =
            executor.perform(model, chosen.control, &chosen.gesture, chosen.other_answer)?;
        Ok((chosen, arrival))
    }

    pub fn observe_again(&mut self, page: &mut Page) -> BrowserResult<Observation> {
        let model = self.read(page)?;
        self.learn_secrets(page);
        self.observe(page, model, true)
    }

    /// For a page that has re-rendered: the engine's candidates keep their indices, and point at
    /// the new elements.
    fn refresh_actions(&mut self, page: &mut Page) -> BrowserResult {
        let mut model = self.read(page)?;
        let actions = self.actions_in(&mut model, self.model.as_ref()).into_iter();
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
        model: PageModel,
        reacted: bool,
    ) -> BrowserResult<Observation> {
        let earlier = self.model.take();
        self.aftermath = Aftermath::default();
        self.observe_after(earlier.as_ref(), page, model, reacted)
    }

    fn observe_after(
        &mut self,
        earlier: Option<&PageModel>,
        page: &mut Page,
        mut model: PageModel,
        reacted: bool,
    ) -> BrowserResult<Observation> {
        let origin = &self.rules.scope.origin;
        if origin.holds(&model.dom.url) {
            page.check(&self.invariants)?;
        }
        self.steps_on_page += 1;
        if page.traffic().has_loaded_a_page {
            (self.steps_on_page, self.has_measured_page) = (0, false);
        }
        let may_write = model.dom.is_listening || page.traffic().has_written;
        self.shared.may_share_data.fetch_or(may_write, Ordering::Relaxed);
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
        if !self.shows_secret {
            self.mending.names.note(&model);
        }
        let actions = self.actions_in(&mut model, earlier);
        let candidates = actions.iter().map(|each| each.candidate.clone()).collect();
        (self.actions, self.model) = (actions.into_iter().map(Some).collect(), Some(model));
        Ok(Observation { screen, candidates, reacted, variants: Vec::new() })
    }

    fn actions_in(&self, model: &mut PageModel, earlier: Option<&PageModel>) -> Vec<Action> {
        let values = &self.rules.values;
        model.assign_stable_keys(self.tracer.as_ref());
        self.session.withhold_controls(model, values);
        let context = GeneratorContext {
            values,
            serial: self.serial,
            strategy: self.strategy,
            has_server: !self.rules.scope.is_served,
            earlier,
            mending: &self.mending,
            sections: &self.shared.sections,
        };
        let mut actions = generate(model, context);
        for each in &mut actions {
            let Candidate { key, label, destination, .. } = &mut each.candidate;
            // A destination has the control's name in another spelling, which scrubbing would miss.
            if self.secrets.scrub(key) | self.secrets.scrub(label) {
                *destination = None;
            }
            destination.iter_mut().for_each(|text| _ = self.secrets.scrub(text));
            if let Some(tracer) = &self.tracer {
                each.candidate.label = tracer.without_tokens(&each.candidate.label);
            }
            each.stable_key.iter_mut().for_each(|key| _ = self.secrets.scrub(key));
        }
        self.session.withhold_actions(model, &mut actions, values);
        self.dialog_variants.add_variants(&mut actions);
        actions
    }

    /// An error page is not read, and may well list cookies and passwords.
    pub fn lost(&mut self) -> Outcome {
        self.shows_secret = !self.secrets.is_empty();
        Outcome::Lost
    }

    fn read(&mut self, page: &mut Page) -> BrowserResult<PageModel> {
        let Self { rules, classifier, recording, .. } = self;
        ActionExecutor { page, rules, classifier, recording, serial: 0 }.observe()
    }

    pub fn scrubbed(&self, mut text: String) -> String {
        self.secrets.scrub(&mut text);
        text
    }
}

/// What the workers of a run share: what one browser does to the server, the others must know.
#[derive(Default)]
pub(crate) struct SharedState {
    pub auth: Arc<SharedAuth>,
    /// A browser has sent a write, got an answer that the server computed, or had a socket open.
    pub may_share_data: AtomicBool,
    /// All workers but the first leave as soon as that is so.
    pub is_elastic: AtomicBool,
    forms_sent: AtomicU32,
    sections: Sections,
}

impl SharedState {
    pub fn new(secrets: Secrets) -> Self {
        Self { auth: Arc::new(SharedAuth::new(secrets)), ..Self::default() }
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
