//! Takes steps in the live app, and records each as statements and assertions.

use serde::Deserialize;
use serde_json::{Value, json};
use statewalk_core::baseline::{Stop, WILDCARD};
use statewalk_core::{Input, Next, Outcome, Player, Step, Target};

use super::access::Credentials;
use super::actions;
use super::actions::Claim;
use super::assertions::{Assertion, Effect};
use super::text::{literal, pattern};
use crate::actions::{Gesture, RecordedAction};
use crate::{Error, WebApp};

/// One step of a test.
#[derive(Default)]
pub(super) struct TestStep {
    pub label: String,
    pub actions: Vec<String>,
    pub assertions: Vec<Assertion>,
}

pub(super) struct Recorder<'a> {
    pub app: &'a mut WebApp,
    /// The names that differ between visits, with wildcards.
    varying: Vec<String>,
    /// What page/effects.js saw last.
    inventory: Value,
    url: String,
}

impl<'a> Recorder<'a> {
    pub fn new(app: &'a mut WebApp, tours: &[Vec<Stop>]) -> Self {
        let lines = tours.iter().flatten().flat_map(|stop| &stop.lines);
        let mut varying: Vec<String> = lines.filter_map(|line| varying_words(line)).collect();
        // The strictest first.
        varying.sort_by(|one, other| (other.len(), one).cmp(&(one.len(), other)));
        varying.dedup();
        tours.iter().flatten().for_each(|stop| app.learn_variant(&stop.key));
        Self { app, varying, inventory: Value::Null, url: String::new() }
    }

    pub fn credentials(&self) -> Credentials<'_> {
        Credentials::of(self.app)
    }

    /// The statements that sign in, from a browser that has never been.
    pub fn sign_in(&mut self) -> Result<Vec<String>, Error> {
        self.app.forget_session();
        self.app.allow_fast_forward(false);
        self.open()?;
        let (recording, mut credentials) =
            (self.app.runner.recording.take().unwrap_or_default(), self.credentials());
        let unreachable = || Error::SignInFailed {
            reason: "Playwright cannot reach the form. Export with --storage-state instead".into(),
        };
        let (mut lines, mut last_field) = (Vec::new(), None);
        // Scripted steps may fill a field that stays on the page.
        let excuse = if credentials.access.steps.is_empty() { "" } else { ".catch(() => {})" };
        let has_gone = |field: String| format!("await expect({field}).toBeHidden(){excuse};");
        for entry in &recording {
            match &entry.action {
                RecordedAction::SignInStep(index) => credentials.step = Some(*index),
                RecordedAction::Open(_) => lines.extend(last_field.take().map(has_gone)),
                RecordedAction::Keys(_) | RecordedAction::Gesture(Gesture::Set(_)) => {
                    let field = entry.element.as_ref().filter(|element| !element.calls.is_page());
                    last_field = field.and_then(|element| element.calls.code(credentials.secrets));
                }
                _ => {}
            }
            if matches!(entry.action, RecordedAction::Open(_)) && !lines.is_empty() {
                lines.push("await settle();".into());
            }
            let own = std::slice::from_ref(entry);
            lines.extend(actions::statements(own, &credentials).ok_or_else(unreachable)?);
        }
        lines.extend(last_field.map(has_gone));
        Ok(lines)
    }

    /// One test step for each stop, as far as two replays agree.
    pub fn tour(&mut self, stops: &[&Stop]) -> Result<Vec<TestStep>, Error> {
        let first = self.visit(stops, false)?;
        let second = self.visit(&stops[..first.len()], true)?;
        let pairs = first.into_iter().zip(second);
        let agreed = pairs.take_while(|(one, other)| one.actions == other.actions);
        let shared = agreed.map(|(mut one, other)| {
            one.assertions.retain(|assertion| other.assertions.contains(assertion));
            one
        });
        Ok(shared.collect())
    }

    /// The steps with these keys, as far as they can be taken. A fix may change what they show.
    pub fn steps(&mut self, keys: &[&str]) -> Result<Vec<TestStep>, Error> {
        keys.iter().for_each(|key| self.app.learn_variant(key));
        self.app.allow_fast_forward(false);
        self.open()?;
        let mut test_steps = Vec::new();
        if let Some(path) = keys.first().and_then(|key| Step::path_opened_by(key)) {
            self.app.open_at(path)?;
            let actions = vec![format!("await page.goto({});", literal(path))];
            test_steps.push(TestStep { label: keys[0].into(), actions, assertions: Vec::new() });
        }
        let keys = &keys[test_steps.len()..];
        let find = |this: &mut Self, key: &&str| {
            // Keeps the inventory of the page up to date, though nothing is asserted.
            this.assertions(&[]);
            this.app.runner.find(|each| each.candidate.key == *key)
        };
        self.take_steps(keys.iter(), find, |_, _, taken| {
            let Some((test_step, _)) = taken.done() else { return Ok(Next::Stop) };
            test_steps.push(test_step);
            Ok(Next::Continue)
        })?;
        Ok(test_steps)
    }

    fn visit(&mut self, stops: &[&Stop], may_fast_forward: bool) -> Result<Vec<TestStep>, Error> {
        self.app.allow_fast_forward(may_fast_forward);
        let mut test_steps = Vec::new();
        let find = |this: &mut Self, (index, stop): (usize, &&Stop)| {
            let found = this.app.runner.find(|each| each.stable_key.as_ref() == Some(&stop.key));
            if index == 0 { Some(Input::Open) } else { found }
        };
        self.take_steps(stops.iter().enumerate(), find, |this, (_, stop), taken| {
            let Some((test_step, Outcome::Arrived(_))) = taken.done() else {
                return Ok(Next::Stop);
            };
            test_steps.push(TestStep { assertions: this.assertions(&stop.lines), ..test_step });
            Ok(Next::Continue)
        })?;
        Ok(test_steps)
    }

    /// What has changed since the last call, as far as it is among the steady `lines`.
    fn assertions(&mut self, lines: &[String]) -> Vec<Assertion> {
        let wording = json!({ "steady": lines.join("\n"), "varying": self.varying });
        let before = self.inventory.take();
        let mut effects = self.ask("takeEffects", &[before, wording]);
        self.inventory = effects["inventory"].take();
        let url = self.app.runner.model.as_ref().map(|it| it.dom.url.clone()).unwrap_or_default();
        let is_route_steady = lines.first().is_some_and(|route| !route.contains(WILDCARD));
        let has_moved = std::mem::replace(&mut self.url, url) != self.url;
        let url = self.assertion_of_url().filter(|_| has_moved && is_route_steady);
        let claims = Vec::<Claim>::deserialize(&effects["claims"]).unwrap_or_default();
        let secrets = &self.app.runner.secrets;
        let claims = claims.iter().filter_map(|claim| claim.assertion(secrets));
        url.into_iter().chain(claims).collect()
    }

    fn assertion_of_url(&self) -> Option<Assertion> {
        let credentials = self.credentials();
        let mut path = credentials.origin.strip_from(&self.url);
        if !path.starts_with('/') || credentials.secrets.scrub(&mut path) {
            return None;
        }
        // A query often holds a token or a time.
        let expected = match path.split_once('?') {
            Some((before, _)) => format!("/{}\\?/", pattern(before)),
            None => literal(&path),
        };
        let code = format!("await expect(page).toHaveURL({expected});");
        Some(Assertion { effect: Effect::Url, code, words: None })
    }

    /// Null if the page cannot say. If it is gone for good, the next step finds that out.
    fn ask(&mut self, function: &str, arguments: &[Value]) -> Value {
        let answer = self.app.page.as_mut().map(|page| page.call_reader(None, function, arguments));
        let answer = answer.transpose().inspect_err(|error| tracing::debug!(%error, function));
        answer.ok().flatten().unwrap_or_default()
    }
}

impl Player for Recorder<'_> {
    type Seen = (TestStep, Outcome);
    type Error = Error;

    fn open(&mut self) -> Result<Self::Seen, Error> {
        // A test types the same each time that it runs.
        self.app.runner.forget_forms();
        self.app.runner.recording = Some(Vec::new());
        (self.inventory, self.url) = (Value::Null, String::new());
        Ok((TestStep::default(), self.app.reset()?))
    }

    /// `None` if statewalk or Playwright cannot take the step.
    fn perform(&mut self, index: usize) -> Result<Option<Self::Seen>, Error> {
        let label = self.app.runner.candidate(index).map(|candidate| candidate.label.clone());
        let (Some(label), Some(page)) = (label, &self.app.page) else { return Ok(None) };
        let windows = page.windows();
        self.app.runner.recording = Some(Vec::new());
        let outcome = self.app.act(index)?;
        if matches!(outcome, Outcome::Refused(_) | Outcome::Aborted) {
            return Ok(None);
        }
        let Some(actions) = take_statements(self.app, windows) else { return Ok(None) };
        if self.app.page.as_ref().is_some_and(|page| page.windows() != windows) {
            self.inventory = Value::Null;
        }
        Ok(Some((TestStep { label, actions, assertions: Vec::new() }, outcome)))
    }
}

/// What the executor has recorded of the latest step, as statements. `None` if Playwright cannot
/// take that step. `windows` were open before it.
pub(crate) fn take_statements(app: &mut WebApp, windows: usize) -> Option<Vec<String>> {
    let recording = app.runner.recording.take()?;
    let files = app.page.as_mut().map(|page| page.take_uploads()).unwrap_or_default();
    let (page, credentials) = (app.page.as_ref(), Credentials::of(app));
    let answers = page.map_or(&[][..], |page| page.answers_given());
    let mut statements = actions::preparations(answers, &files, &credentials);
    statements.extend(actions::statements(&recording, &credentials)?);
    let now = page.map(|page| page.windows()).filter(|now| *now != windows);
    statements.extend(now.map(|now| format!("page = await newestWindow({now});")));
    Some(statements)
}

/// The name or text of a line, if some of it varies and some does not.
fn varying_words(line: &str) -> Option<String> {
    let line = line.replace("[secret]", WILDCARD);
    let (kind, rest) = line.split_once(' ').filter(|_| line.contains(WILDCARD))?;
    let words: String = match kind {
        "text" | "heading" => rest.into(),
        _ => serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?,
    };
    (words.contains(WILDCARD) && words.contains(char::is_alphabetic)).then_some(words)
}
