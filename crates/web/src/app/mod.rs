//! The web app as the engine sees it: reset, act and observe.

mod findings;
mod inconclusive;
mod pacing;
mod recovery;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use statewalk_core::baseline::Description;
use statewalk_core::{
    Budget, FileCoverage, Order, Outcome, PictureSize, Record, SeenFault, Target,
};
use statewalk_heuristics::forms::Values;

use crate::browser::{Exchange, Need, Page, Servers, Source};
use crate::coverage::Tally;
use crate::faults::Outline;
use crate::looks::Looks;
use crate::scene::Rules;
use crate::scope::Scope;
use crate::sign_in::Session;
use crate::site::Site;
use crate::visit::Visitor;
use crate::{Deployment, Error, Settings};
use findings::Evidence;
use pacing::Pacing;

pub struct WebApp {
    settings: Settings,
    browser: Arc<Source>,
    budget: Budget,
    /// `None` after a hang or crash, until the next reset starts another browser.
    pub(crate) page: Option<Page>,
    pub(crate) visitor: Visitor,
    evidence: Evidence,
    pacing: Pacing,
    /// What the last browser knew of them, while there is none.
    servers: Servers,
    /// For the verdict: who was not answering when the run ended.
    unanswered: Vec<String>,
    coverage: Tally,
    /// The keys of the actions under which a browser has failed. Each gets one more try.
    aborted: FxHashSet<String>,
    has_opened: bool,
    is_hasty: bool,
    /// What the clock is set back to at the next reset.
    next_clock: Option<jiff::Timestamp>,
    is_clock_set_back: bool,
    start: url::Url,
    // Last, so that it outlives the browser.
    site: Arc<Site>,
}

impl WebApp {
    /// Checks the settings, serves the subject if it is local, and starts the browser.
    pub fn start(settings: Settings, budget: Budget) -> Result<Self, Error> {
        Self::on(&Deployment::start(settings, &budget)?, budget)
    }

    /// Starts one more browser for the app, with cookies and storage of its own.
    pub fn on(deployment: &Deployment, budget: Budget) -> Result<Self, Error> {
        let (settings, looks) = (deployment.settings.clone(), Looks::new(&deployment.settings)?);
        let (browser, site) = (deployment.browser.clone(), deployment.site.clone());
        let (scope, access) = (Scope::new(site.origin(), &settings)?, &settings.access);
        let session =
            Session::new(access, site.start.clone(), access.initial_state(&scope, &site.start));
        let rules = Rules {
            scope,
            values: Values::new(access.values.clone()),
            has_account: access.has_credentials(),
            user: access
                .login
                .as_ref()
                .or(access.basic.as_ref())
                .map(|account| account.user.clone()),
        };
        let mut page = Page::launch(&browser, &settings, &rules, Need::First, &budget)?;
        page.vet(&settings)?;
        Ok(Self {
            visitor: Visitor::new(&settings, rules, session, looks, deployment.commons.clone()),
            coverage: Tally::new(settings.cover_dependencies),
            settings,
            browser,
            budget,
            page: Some(page),
            evidence: Evidence::default(),
            pacing: Pacing::default(),
            servers: Servers::default(),
            unanswered: Vec::new(),
            aborted: FxHashSet::default(),
            has_opened: false,
            is_hasty: false,
            next_clock: None,
            is_clock_set_back: false,
            start: site.start.clone(),
            site,
        })
    }

    /// The settings in a form that works from any working directory.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// From now on the app opens at this page of its origin.
    pub(crate) fn move_to(&mut self, start: url::Url) {
        (self.start, self.has_opened) = (start, false);
    }

    /// The next reset signs in anew.
    pub(crate) fn forget_session(&mut self) {
        let (access, start) = (&self.settings.access, &self.start);
        let state = access.initial_state(&self.visitor.rules.scope, start);
        self.visitor.session = Session::new(access, start.clone(), state);
    }
}

impl Target for WebApp {
    type Error = Error;

    fn reset(&mut self) -> Result<Outcome, Error> {
        let outcome = self.open_patiently()?;
        self.has_opened = true;
        if matches!(outcome, Outcome::Arrived(_)) {
            self.evidence.note_arrival(Outline::default(), String::new());
        }
        Ok(outcome)
    }

    fn act(&mut self, offer: usize) -> Result<Outcome, Error> {
        let (Some(page), Some(key)) = (&mut self.page, self.visitor.key_of(offer)) else {
            return Ok(Outcome::Refused("it went away by itself".into()));
        };
        if self.pacing.must_wait(key) {
            return Ok(Outcome::Refused("the server has asked for a pause".into()));
        }
        let (key, began, first_action) = (key.to_owned(), Instant::now(), page.action_number() + 1);
        let label = self.visitor.find(|each| each.offer.key == key).map(|(_, label)| label);
        let before = self.visitor.scene().map(|scene| Outline::of(&scene.reading));
        let outcome = match self.visitor.act(page, offer) {
            Ok(outcome @ Outcome::Refused(_)) => return Ok(outcome),
            Ok(outcome) => self.unless_turned_away(&key, outcome),
            Err(trouble) => {
                let outcome = self.recover_midway(trouble, &key);
                outcome.inspect_err(|_| self.note_the_cut(began))
            }
        };
        self.evidence.note_step(first_action);
        if let (Ok(Outcome::Arrived(_)), Some(before), Some(label)) = (&outcome, before, label) {
            self.evidence.note_arrival(before, label);
        }
        outcome
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        self.collect_faults()
    }

    fn why_inconclusive(&self, record: &Record) -> Vec<String> {
        self.reasons_against_a_pass(record)
    }

    fn is_transient(error: &Error) -> bool {
        matches!(error, Error::StoodDown)
    }

    fn order(&self) -> Order {
        self.settings.strategy.order()
    }

    fn learn_variant(&mut self, key: &str) {
        self.visitor.questions.learn_variant(key);
    }

    fn allow_fast_forward(&mut self, allowed: bool) {
        self.is_hasty = allowed;
        self.page.iter_mut().for_each(|page| page.set_hasty(allowed));
    }

    fn describe(&mut self) -> Option<Description> {
        // What a page sends as it opens is no doing of a step's, and may be the signing in.
        let requests =
            self.page.as_ref().filter(|_| self.evidence.has_taken_a_step()).map(Page::exchanges);
        self.visitor.describe(&requests.unwrap_or_default())
    }

    fn observe_again(&mut self, pause: Duration) -> Result<Option<Outcome>, Error> {
        let Some(page) = &mut self.page else { return Ok(None) };
        match page.pause(pause).and_then(|()| self.visitor.observe_again(page)) {
            Ok(seen) => Ok(Some(Outcome::Arrived(seen))),
            Err(trouble) => self.recover_midway(trouble, "waiting").map(Some),
        }
    }

    fn set_clock(&mut self, time: Option<jiff::Timestamp>) {
        self.next_clock = time;
    }

    fn has_left_data(&self) -> bool {
        let is_restored =
            self.visitor.rules.scope.is_served || self.settings.access.reset_command.is_some();
        !is_restored
            && self
                .page
                .as_ref()
                .is_some_and(|page| page.exchanges().iter().any(Exchange::is_a_write))
    }

    fn trace_typed_text(&mut self, is_wanted: bool) {
        self.visitor.wants_tracing = is_wanted;
    }

    fn has_pending_work(&self) -> bool {
        self.page.as_ref().is_some_and(Page::has_pending_work)
    }

    fn wait_for_late_faults(&mut self, patience: Duration) -> Result<(), Error> {
        let Some(page) = &mut self.page else { return Ok(()) };
        match page.wait_for_late_faults(patience) {
            Ok(_) => self.visitor.learn_secrets(page),
            Err(trouble) => _ = self.recover_midway(trouble, "waiting")?,
        }
        Ok(())
    }

    fn picture(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        self.page.as_mut().filter(|_| !self.visitor.shows_secret)?.screenshot(size)
    }

    fn coverage(&mut self) -> Option<Vec<FileCoverage>> {
        if !self.browser.measures_coverage() {
            return None;
        }
        if let Some(page) = &mut self.page {
            page.collect_coverage(&mut self.coverage);
        }
        let mut files = self.coverage.take_news();
        files.iter_mut().for_each(|file| _ = self.visitor.secrets.scrub(&mut file.name));
        Some(files)
    }
}
