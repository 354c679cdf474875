//! Takes steps in the live app, and writes down each with what it has caused.

use serde::Deserialize;
use serde_json::{Value, json};
use statewalk_core::baseline::{Stop, WILDCARD};
use statewalk_core::{Outcome, Target};

use super::access::Vault;
use super::actions;
use super::locator::Claim;
use super::text::{literal, pattern};
use crate::hands::Deed;
use crate::offers::Gesture;
use crate::{Error, WebApp};

/// One step of a test.
#[derive(Default)]
pub(super) struct Passage {
    pub label: String,
    pub actions: Vec<String>,
    /// Each with a few words on what it asserts, if it would make a good name.
    pub assertions: Vec<(String, Option<String>)>,
}

pub(super) struct Rehearsal<'a> {
    pub app: &'a mut WebApp,
    /// The names that differ between visits, with wildcards.
    varying: Vec<String>,
    /// What page/effects.js saw last.
    survey: Value,
    url: String,
}

impl<'a> Rehearsal<'a> {
    pub fn new(app: &'a mut WebApp, tours: &[Vec<Stop>]) -> Self {
        let lines = tours.iter().flatten().flat_map(|stop| &stop.lines);
        let mut varying: Vec<String> = lines.filter_map(|line| varying_words(line)).collect();
        // The strictest first.
        varying.sort_by(|one, other| (other.len(), one).cmp(&(one.len(), other)));
        varying.dedup();
        Self { app, varying, survey: Value::Null, url: String::new() }
    }

    pub fn vault(&self) -> Vault<'_> {
        let visitor = &self.app.visitor;
        let access = &self.app.settings().access;
        Vault { access, secrets: &visitor.secrets, origin: &visitor.rules.scope.origin, step: None }
    }

    /// The statements that sign in, from a browser that has never been.
    pub fn sign_in(&mut self) -> Result<Vec<String>, Error> {
        self.app.forget_session();
        self.start(false)?;
        let (notes, mut vault) = (self.app.visitor.notes.take().unwrap_or_default(), self.vault());
        let unreachable = || Error::SignInFailed {
            reason: "Playwright cannot reach the form. Export with --storage-state instead".into(),
        };
        let (mut lines, mut last_field) = (Vec::new(), None);
        // Scripted steps may fill a field that stays on the page.
        let excuse = if vault.access.steps.is_empty() { "" } else { ".catch(() => {})" };
        let has_gone = |field: String| format!("await expect({field}).toBeHidden(){excuse};");
        for note in &notes {
            match &note.deed {
                Deed::SignInStep(index) => vault.step = Some(*index),
                Deed::Open(_) => lines.extend(last_field.take().map(has_gone)),
                Deed::Keys(_) | Deed::Gesture(Gesture::Set(_)) => {
                    let field = note.place.as_ref().filter(|place| !place.calls.is_page());
                    last_field = field.and_then(|place| place.calls.code(vault.secrets));
                }
                _ => {}
            }
            if matches!(note.deed, Deed::Open(_)) && !lines.is_empty() {
                lines.push("await settle();".into());
            }
            let own = std::slice::from_ref(note);
            lines.extend(actions::statements(own, &vault).ok_or_else(unreachable)?);
        }
        lines.extend(last_field.map(has_gone));
        Ok(lines)
    }

    /// One passage for each stop, as far as two visits agree.
    pub fn tour(&mut self, stops: &[&Stop]) -> Result<Vec<Passage>, Error> {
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
    pub fn steps(&mut self, keys: &[&str]) -> Result<Vec<Passage>, Error> {
        keys.iter().for_each(|key| self.app.learn_variant(key));
        self.start(false)?;
        let mut passages = Vec::new();
        for key in keys {
            self.assertions(&[]);
            let offer = self.app.visitor.find(|each| each.offer.key == *key);
            let Some((passage, _)) = self.take(offer)? else { break };
            passages.push(passage);
        }
        Ok(passages)
    }

    fn visit(&mut self, stops: &[&Stop], is_hasty: bool) -> Result<Vec<Passage>, Error> {
        let Some((first, others)) = stops.split_first() else { return Ok(Vec::new()) };
        if !matches!(self.start(is_hasty)?, Outcome::Arrived(_)) {
            return Ok(Vec::new());
        }
        let mut passages =
            vec![Passage { assertions: self.assertions(&first.lines), ..Passage::default() }];
        for stop in others {
            let offer = self.app.visitor.find(|each| each.lasting_key.as_ref() == Some(&stop.key));
            let Some((passage, Outcome::Arrived(_))) = self.take(offer)? else { break };
            passages.push(Passage { assertions: self.assertions(&stop.lines), ..passage });
        }
        Ok(passages)
    }

    fn start(&mut self, is_hasty: bool) -> Result<Outcome, Error> {
        // A test types the same each time that it runs.
        self.app.visitor.forget_forms();
        self.app.visitor.notes = Some(Vec::new());
        (self.survey, self.url) = (Value::Null, String::new());
        self.app.allow_fast_forward(is_hasty);
        self.app.reset()
    }

    /// `None` if statewalk or Playwright cannot take the step.
    fn take(
        &mut self,
        offer: Option<(usize, String)>,
    ) -> Result<Option<(Passage, Outcome)>, Error> {
        let (Some((offer, label)), Some(page)) = (offer, &self.app.page) else { return Ok(None) };
        let windows = page.windows();
        self.app.visitor.notes = Some(Vec::new());
        let outcome = self.app.act(offer)?;
        if matches!(outcome, Outcome::Refused(_) | Outcome::Aborted) {
            return Ok(None);
        }
        let notes = self.app.visitor.notes.take().unwrap_or_default();
        let files = self.ask("takeUploads", &[]);
        let (page, vault) = (self.app.page.as_ref(), self.vault());
        let Some(deeds) = actions::statements(&notes, &vault) else { return Ok(None) };
        let answers = page.map_or(&[][..], |page| page.answers_given());
        let mut actions = [actions::preparations(answers, &files, &vault), deeds].concat();
        if let Some(now) = page.map(|page| page.windows()).filter(|now| *now != windows) {
            actions.push(format!("page = await newestWindow({now});"));
            self.survey = Value::Null;
        }
        Ok(Some((Passage { label, actions, assertions: Vec::new() }, outcome)))
    }

    /// What has changed since the last call, as far as it is among the steady `lines`.
    fn assertions(&mut self, lines: &[String]) -> Vec<(String, Option<String>)> {
        let wording = json!({ "steady": lines.join("\n"), "varying": self.varying });
        let before = self.survey.take();
        let mut effects = self.ask("takeEffects", &[before, wording]);
        self.survey = effects["survey"].take();
        let url = self.app.visitor.url().to_owned();
        let is_route_steady = lines.first().is_some_and(|route| !route.contains(WILDCARD));
        let has_moved = std::mem::replace(&mut self.url, url) != self.url;
        let place = self.assertion_of_place().filter(|_| has_moved && is_route_steady);
        let claims = Vec::<Claim>::deserialize(&effects["claims"]).unwrap_or_default();
        let secrets = &self.app.visitor.secrets;
        let claims = claims.iter().filter_map(|claim| Some((claim.code(secrets)?, claim.words())));
        place.into_iter().chain(claims).collect()
    }

    fn assertion_of_place(&self) -> Option<(String, Option<String>)> {
        let vault = self.vault();
        let mut path = vault.origin.strip_from(&self.url);
        if !path.starts_with('/') || vault.secrets.scrub(&mut path) {
            return None;
        }
        // A query often holds a token or a time.
        let expected = match path.split_once('?') {
            Some((before, _)) => format!("/{}\\?/", pattern(before)),
            None => literal(&path),
        };
        Some((format!("await expect(page).toHaveURL({expected});"), None))
    }

    /// Null if the page cannot say. If it is gone for good, the next step finds that out.
    fn ask(&mut self, function: &str, arguments: &[Value]) -> Value {
        let answer = self.app.page.as_mut().map(|page| page.ask_reader(None, function, arguments));
        let answer = answer.transpose().inspect_err(|error| tracing::debug!(%error, function));
        answer.ok().flatten().unwrap_or_default()
    }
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
