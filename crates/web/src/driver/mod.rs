//! The web app as the engine sees it. Start at [`WebApp`], which starts a browser, resets it, and
//! recovers from hangs, crashes and outages of the server. `step` takes one step in it, and
//! `fault_collector` decides what went wrong in that step. `room` says whether more browsers would help.
//! `walkthrough` collects what a report shows of a finding's steps.

mod fault_collector;
mod room;
mod step;
mod walkthrough;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::baseline::Description;
use statewalk_core::{
    Address, Budget, Candidate, CodeChanges, Doubt, FaultContext, Feedback, FileCoverage, Finding,
    Marks, Order, Outcome, PictureSize, Probe, Record, SeenFault, Severity, StepLog, StopReason,
    Target,
};

use crate::auth::Session;
use crate::browser::{
    Arrival, BrowserError, BrowserSource, Exchange, Launch, LaunchReason, Page, RawFault, Servers,
    is_about_certificate, pause,
};
use crate::coverage::CoverageTracker;
use crate::faults::ScreenSummary;
use crate::scope::{EXCLUDED, NOT_INCLUDED};
use crate::site::{Site, restore_data};
use crate::{Error, Settings, Strategy, Viewport, export, faults};
use fault_collector::FaultCollector;
use room::Room;
use step::{SharedState, StepRunner};

/// How often opening the app may fail in a row before the run does.
const MAX_ATTEMPTS: u32 = 3;
/// How long a server that has answered before may take to come back, as after a crash and a restart.
const MAX_OUTAGE: Duration = Duration::from_secs(15);
const OUTAGE_POLL: Duration = Duration::from_millis(500);
/// A longer pause is taken to apply to one action only, such as sending a code by mail.
const MAX_PAUSE_FOR_AN_ACTION: Duration = Duration::from_secs(30);
/// The app cannot be opened at all meanwhile, so a longer pause ends the run.
const MAX_PAUSE_FOR_OPENING: Duration = Duration::from_secs(300);
/// How often one action or opening is tried again after the server has turned it away.
const MAX_RETRIES: u32 = 3;
/// An answer that is on its way gets this long, however long the step has already taken.
const MIN_GRACE: Duration = Duration::from_secs(1);
/// With much script, code is measured only on a page that has lasted this many steps. Where a server
/// draws the pages, most are left sooner, and their first measurement tells nothing.
const STEPS_BEFORE_MEASURING: u32 = 3;

/// The app as all browsers of a run share it. It is served until the last [`WebApp`] is dropped.
#[derive(Clone)]
pub struct Deployment {
    settings: Settings,
    browser: Arc<BrowserSource>,
    site: Arc<Site>,
    shared: Arc<SharedState>,
}

impl Deployment {
    /// Finds the browser, and serves the subject if it is local.
    pub fn start(mut settings: Settings, budget: &Budget) -> Result<Self, Error> {
        let site = Arc::new(Site::start(&settings, budget)?);
        if let Some(path) = &site.absolute_path {
            settings.subject = path.to_string_lossy().into_owned();
        }
        let browser = Arc::new(BrowserSource::of(&settings)?);
        // Only the name is stored, which is safe to start again.
        settings.browser = browser.name().into();
        let shared = Arc::new(SharedState::new(settings.access.secrets()));
        Ok(Self { settings, browser, site, shared })
    }

    /// Readies the app for recording a baseline: unless the settings have pins, a browser's own are taken.
    pub fn pin(&mut self, budget: &Budget) -> Result<(), Error> {
        if self.settings.pins.is_none() {
            let mut app = WebApp::on(self, budget.clone())?;
            self.settings.pins = app.page.as_mut().map(Page::current_pins).transpose()?;
        }
        Ok(())
    }

    /// The settings in a form that works from any working directory.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}

/// One worker's browser, with the app open in it.
pub struct WebApp {
    settings: Settings,
    browser: Arc<BrowserSource>,
    budget: Budget,
    /// `None` after a hang or crash, until the next reset starts another browser.
    pub(crate) page: Option<Page>,
    pub(crate) runner: StepRunner,
    collector: FaultCollector,
    /// The retries and pauses that the server's rate limit has caused, by the action's key.
    retries: FxHashMap<String, u32>,
    not_before: FxHashMap<String, Instant>,
    /// What the last browser knew of the app's servers, kept while there is no browser.
    servers: Servers,
    /// Reasons for an inconclusive verdict: the page or server was not answering when the run
    /// ended.
    unanswered: Vec<String>,
    coverage: CoverageTracker,
    /// The keys of the actions under which a browser has failed. Each gets one more try.
    aborted: FxHashSet<String>,
    /// The page has hung, so the debugger stays on from now.
    needs_the_debugger: bool,
    room: Room,
    has_opened: bool,
    /// It is one of the two builds of a comparison.
    is_compared: bool,
    may_fast_forward: bool,
    /// What the clock is set back to at the next reset.
    next_clock: Option<jiff::Timestamp>,
    /// For the step of a walkthrough that is under way.
    windows_before_step: usize,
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
        let Deployment { settings, browser, site, shared } = deployment.clone();
        let runner = StepRunner::new(&settings, &site.start, shared)?;
        let launch = Launch { settings: &settings, rules: &runner.rules, budget: &budget };
        let mut page = launch.page(&browser, LaunchReason::First)?;
        page.validate(&settings)?;
        runner.shared.auth.session().workers += 1;
        Ok(Self {
            runner,
            coverage: CoverageTracker::new(settings.cover_dependencies),
            settings,
            browser,
            budget,
            page: Some(page),
            collector: FaultCollector::default(),
            retries: FxHashMap::default(),
            not_before: FxHashMap::default(),
            servers: Servers::default(),
            unanswered: Vec::new(),
            aborted: FxHashSet::default(),
            needs_the_debugger: false,
            room: Room::default(),
            has_opened: false,
            is_compared: false,
            may_fast_forward: false,
            next_clock: None,
            windows_before_step: 1,
            start: site.start.clone(),
            site,
        })
    }

    /// The settings in a form that works from any working directory.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// For a build of a comparison, before it is first opened. Returns its origin.
    pub fn prepare_to_compare(&mut self) -> String {
        self.is_compared = true;
        let origin = &self.runner.rules.scope.origin.0;
        self.coverage.keep_texts(origin);
        origin.clone()
    }

    /// From now on the app opens at this page of its origin.
    pub(crate) fn move_to(&mut self, start: url::Url) {
        (self.start, self.has_opened) = (start, false);
    }

    /// The next reset signs in anew.
    pub(crate) fn forget_session(&mut self) {
        let (scope, auth) = (&self.runner.rules.scope, self.runner.shared.auth.clone());
        self.runner.session = Session::new(&self.settings.access, scope, &self.start, auth);
    }
}

/// Resets, and recovery from hangs and crashes.
impl WebApp {
    /// Tries again for as long as the failure may be transient.
    fn open_with_retries(&mut self) -> Result<Outcome, Error> {
        let (started, mut attempts, mut retries) = (Instant::now(), 0, 0);
        let mut outage = None;
        loop {
            self.collector.begin_walk();
            let began = Instant::now();
            let opened = self.open();
            if self.was_opening_throttled(&mut retries)? {
                continue;
            }
            attempts += 1;
            match opened {
                Err(Error::Unreachable { reason, .. })
                    if self.has_opened && started.elapsed() < MAX_OUTAGE =>
                {
                    outage = Some(reason);
                    // The next attempt notices if the run has halted.
                    _ = pause(&self.budget, OUTAGE_POLL);
                }
                Err(Error::Halted) => {
                    match outage {
                        Some(reason) => self.unanswered.push(format!(
                            "The time ended while the server was away ({reason}). Check its log."
                        )),
                        None if self.has_opened => self.diagnose_interrupted_step(began),
                        None => {}
                    }
                    return Err(Error::Halted);
                }
                Err(error @ (Error::GridFull | Error::Unreachable { .. })) => return Err(error),
                Err(error)
                    if attempts < MAX_ATTEMPTS
                        && (self.has_opened || matches!(error, Error::Browser(_))) => {}
                result => return result,
            }
        }
    }

    /// Returns a browser with the app's storage cleared, and restores the app's data.
    fn clean_page(&mut self) -> Result<Page, Error> {
        if let Some(page) = &mut self.page {
            page.close_all_popups();
            // The counts outlive a page, but not its process, which another origin may not share.
            let may_lose_counts = page.needs_replacing()
                || !page.other_origins(&self.runner.session.state).is_empty();
            if may_lose_counts || !page.has_much_script() {
                page.collect_coverage(&mut self.coverage);
            }
            self.runner.leave(page);
            page.swap_servers(&mut self.servers);
        }
        let background =
            self.page.take_if(|page| page.needs_replacing()).map(|page| page.background());
        // Whatever goes wrong belongs to the page that is being thrown away.
        let (settings, rules, budget) = (&self.settings, &self.runner.rules, &self.budget);
        let mut page = match self.page.take() {
            Some(page) => page,
            None => {
                Launch { settings, rules, budget }.page(&self.browser, LaunchReason::Replacement)?
            }
        };
        background.into_iter().for_each(|background| page.set_background(background));
        page.reset_storage(&self.runner.session.state)?;
        if !self.needs_the_debugger {
            page.spare_the_debugger(&mut self.coverage);
        }
        restore_data(&self.settings.access, &self.budget)?;
        if self.settings.access.reset_command.is_some() {
            self.runner.forget_forms();
        }
        if self.is_compared || self.settings.pins.is_some() {
            page.read_all_text(self.is_compared);
        }
        self.settings.pins.iter().try_for_each(|pins| page.pin(pins, self.next_clock))?;
        self.collector.is_clock_set_back = self.next_clock.is_some();
        page.allow_fast_forward(self.may_fast_forward);
        page.swap_servers(&mut self.servers);
        Ok(page)
    }

    fn open(&mut self) -> Result<Outcome, Error> {
        let page = self.clean_page()?;
        let page = self.page.insert(page);
        let start = self.start.as_str();
        let url = self.runner.scrubbed(start.into());
        page.ignore_url_filters(true);
        let arrival = page.open(start);
        let servers = page.servers();
        let is_down =
            servers.are_disrupted && servers.gone.contains(&self.runner.rules.scope.origin.0);
        let outcome = match arrival {
            // The page itself has come from the browser's cache.
            Ok(Arrival::Settled { .. }) if is_down => {
                return Err(Error::Unreachable { url, reason: "it refused the connection".into() });
            }
            Ok(Arrival::Settled { .. }) => self.runner.enter(page, start),
            // A 500 is the app's own failure, and so a finding.
            Ok(Arrival::ErrorPage(500)) => Ok(self.runner.lost()),
            // Such a page may hold the form, or a link to it.
            Ok(Arrival::ErrorPage(401 | 403))
                if self.runner.session.can_sign_in() && !page.has_authenticated() =>
            {
                self.runner.enter(page, start)
            }
            Ok(Arrival::ErrorPage(401)) => {
                let reason =
                    format!("{url} answered 401. Check --basic-auth, --header or --cookie");
                Err(BrowserError::SignIn(reason))
            }
            Ok(Arrival::ErrorPage(status)) => {
                return Err(Error::Unreachable { url, reason: format!("it answered {status}") });
            }
            Ok(Arrival::Blocked(elsewhere)) if self.runner.session.is_only_given() => {
                Err(BrowserError::SignIn(format!(
                    "{url} leads to {elsewhere}, as if the given session had ended. Give a fresh one, or add that origin with --allow-origin"
                )))
            }
            Ok(Arrival::Blocked(elsewhere)) => return Err(Error::Redirected { url, elsewhere }),
            Ok(Arrival::NetworkError(reason)) if is_about_certificate(&reason) => {
                return Err(Error::Certificate { url });
            }
            Ok(Arrival::NetworkError(reason))
                if self.settings.remote.is_some()
                    && self.site.is_on_loopback()
                    && !self.has_opened =>
            {
                return Err(Error::LoopbackFromRemote { url, reason });
            }
            Ok(Arrival::NetworkError(reason)) => return Err(Error::Unreachable { url, reason }),
            Err(BrowserError::NoReply) => {
                self.page = None;
                return Err(Error::Unreachable { url, reason: "it did not answer".into() });
            }
            Err(error) => Err(error),
        };
        if matches!(outcome, Err(BrowserError::SignIn(_))) && page.lacks_its_own_script() {
            // That is why there is no way to sign in, and it is the app's failure.
            return Ok(self.runner.lost());
        }
        outcome.or_else(|error| self.recover(error, "opening the app"))
    }

    /// Turns the error into a fault if the app caused it, and drops the browser.
    fn recover(&mut self, error: BrowserError, after: &str) -> Result<Outcome, Error> {
        if matches!(error, BrowserError::Halted | BrowserError::SignIn(_)) {
            return Err(error.into());
        }
        let reason = self.runner.scrubbed(error.to_string());
        tracing::debug!(reason, after, "dropping the browser");
        let Some(mut page) = self.page.take() else { return Ok(Outcome::Lost) };
        let error = page.diagnose(error);
        page.swap_servers(&mut self.servers);
        // A dying browser fails requests too. What the app did wrong shows again at the next try.
        if !matches!(error, BrowserError::BrowserGone) {
            self.collector.raw_faults.extend(page.take_raw_faults());
        }
        let origin = &self.runner.rules.scope.origin;
        let fault = match error {
            BrowserError::Unresponsive => {
                // Only the debugger gives a stack. The replays then show the hang under its usual id,
                // and excuse this sighting.
                self.needs_the_debugger = true;
                let limit = Duration::from_millis(self.settings.hang_after_millis);
                let message = format!("The page did not respond for {limit:?}");
                faults::hang(&message, &page.running_frames(), after, origin)
            }
            BrowserError::NoReply => {
                faults::hang("The server did not answer the request for a page", &[], after, origin)
            }
            BrowserError::Crashed => faults::crash(after),
            BrowserError::Closed => return Ok(Outcome::Left("a closed window".into())),
            other => return Err(other.into()),
        };
        let doubt = Some(Doubt::BusyMachine);
        self.collector.raw_faults.push(RawFault::new(fault, page.action_number(), doubt));
        Ok(Outcome::Lost)
    }

    /// A browser or a sign-in that failed only ends the run if it does so at the next reset too.
    fn recover_midway(&mut self, error: BrowserError, after: &str) -> Result<Outcome, Error> {
        match self.recover(error, after) {
            Err(Error::Browser(_)) if self.aborted.insert(after.into()) => Ok(Outcome::Aborted),
            Err(Error::Browser(_)) => Ok(Outcome::Lost),
            Err(Error::SignInFailed { .. }) => Ok(Outcome::Left("a lost session".into())),
            result => result,
        }
    }
}

/// Waiting for a server that asks for a pause, or is restarting.
impl WebApp {
    /// An action that met an outage or a rate limit does not count as tried. Waits, and aborts it
    /// so that the engine tries it again.
    fn retry_if_server_unavailable(
        &mut self,
        key: &str,
        outcome: Outcome,
    ) -> Result<Outcome, Error> {
        let Some(page) = &mut self.page else { return Ok(outcome) };
        let is_down = page.servers().gone.contains(&self.runner.rules.scope.origin.0);
        let delay = match page.take_throttled() {
            Some(delay) if delay > MAX_PAUSE_FOR_AN_ACTION => {
                let time = Instant::now() + delay.min(MAX_PAUSE_FOR_OPENING * 1000);
                self.not_before.insert(key.into(), time);
                return Ok(outcome);
            }
            Some(delay) => delay,
            None if is_down => Duration::ZERO,
            None => {
                self.retries.remove(key);
                return Ok(outcome);
            }
        };
        let retries = self.retries.entry(key.into()).or_default();
        *retries += 1;
        let is_retried = *retries <= MAX_RETRIES;
        if is_retried {
            // Warnings show again at the next try, and errors during an outage are caused by it.
            let mut raw_faults = page.take_raw_faults();
            raw_faults.retain(|seen| {
                seen.fault.severity == Severity::Failure && seen.doubt != Some(Doubt::Outage)
            });
            self.collector.raw_faults.extend(raw_faults);
        }
        pause(&self.budget, delay)?;
        Ok(if is_retried { Outcome::Aborted } else { outcome })
    }

    /// Returns whether the opening that has just ended must be made again, and waits as told if so.
    fn was_opening_throttled(&mut self, retries: &mut u32) -> Result<bool, Error> {
        let throttled = self.page.as_mut().and_then(|page| page.take_throttled());
        let Some(delay) = throttled.filter(|_| *retries < MAX_RETRIES) else {
            return Ok(false);
        };
        *retries += 1;
        let reason = format!(
            "The server answered 429, and asked for a pause of {} s. Raise its rate limit for tests, or give the run more --time.",
            delay.as_secs()
        );
        if delay > MAX_PAUSE_FOR_OPENING {
            return Ok(false);
        }
        pause(&self.budget, delay).inspect_err(|_| {
            self.unanswered.extend((delay > MAX_PAUSE_FOR_AN_ACTION).then_some(reason));
        })?;
        Ok(true)
    }
}

/// Why a run that found nothing may still prove nothing.
impl WebApp {
    /// When the run's time ends during a step, waits as long as a hang would take. If the step is
    /// still unanswered then, the run is inconclusive.
    fn diagnose_interrupted_step(&mut self, step_began: Instant) {
        let (Some(page), Some(StopReason::Time)) = (&mut self.page, self.budget.halt()) else {
            return;
        };
        let limit = Duration::from_millis(self.settings.hang_after_millis);
        let grace = limit.saturating_sub(step_began.elapsed()).max(MIN_GRACE);
        let Some(who) = page.stalled_for(grace) else { return };
        self.unanswered.push(format!(
            "The time ended while the {who} was not answering. Give the run more --time to tell whether it hangs, or raise --hang-after if it is only slow."
        ));
    }

    fn why_filtered_out(&self, record: &Record) -> Option<String> {
        let (settings, states) = (&self.settings, &record.graph.states);
        let is_withheld = |why: &str| record.untried().any(|untried| untried.reason == why);
        let flags = [
            ("--include-selector", &settings.include_selectors),
            ("--exclude-selector", &settings.exclude_selectors),
            ("--include", &settings.include),
            ("--exclude", &settings.exclude),
        ];
        let given = flags
            .iter()
            .flat_map(|(flag, values)| values.iter().map(move |value| format!("{flag} {value:?}")));
        let given = Vec::from_iter(given).join(" and ");
        let has_stayed = states.iter().all(|state| state.route == states[0].route);
        if record.controls().is_empty() && (is_withheld(EXCLUDED) || is_withheld(NOT_INCLUDED)) {
            Some(format!(
                "Nothing was left to try by {given}. Check that it matches what it should."
            ))
        } else if has_stayed
            && is_withheld(NOT_INCLUDED)
            && !self.runner.rules.scope.includes_the_start()
        {
            Some(format!(
                "No page that the app leads to was allowed by {given}. Check that it matches what it should."
            ))
        } else {
            None
        }
    }
}

impl Target for WebApp {
    type Error = Error;

    fn reset(&mut self) -> Result<Outcome, Error> {
        let outcome = self.open_with_retries()?;
        self.has_opened = true;
        if matches!(outcome, Outcome::Arrived(_)) {
            // Opening the app counts as a step from an empty screen.
            self.collector.latest_step = Some(Default::default());
        }
        Ok(outcome)
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Error> {
        let chosen = self.runner.candidate(candidate).cloned();
        let (Some(page), Some(Candidate { key, label, .. })) = (&mut self.page, chosen) else {
            return Ok(Outcome::Refused("it went away by itself".into()));
        };
        if self.not_before.get(&key).is_some_and(|time| Instant::now() < *time) {
            return Ok(Outcome::Refused("the server has asked for a pause".into()));
        }
        let (began, first_action) = (Instant::now(), page.action_number() + 1);
        let before = self.runner.model.as_ref().map(|model| ScreenSummary::of(&model.dom));
        let outcome = match self.runner.act(page, candidate) {
            Ok(outcome @ Outcome::Refused(_)) => return Ok(outcome),
            Ok(outcome) => self.retry_if_server_unavailable(&key, outcome),
            Err(error) => {
                let outcome = self.recover_midway(error, &key);
                outcome.inspect_err(|_| self.diagnose_interrupted_step(began))
            }
        };
        self.collector.step_starts.push(first_action);
        if let (Ok(Outcome::Arrived(_)), Some(before)) = (&outcome, before) {
            self.collector.latest_step = Some((before, label));
        }
        outcome
    }

    fn open_at(&mut self, path: &str) -> Result<Outcome, Error> {
        // Signing in begins at the first page.
        if !self.has_opened && !matches!(self.reset()?, Outcome::Arrived(_)) {
            return Ok(Outcome::Lost);
        }
        self.collector.begin_walk();
        self.collector.began_at_an_address = true;
        let url = format!("{}{path}", self.runner.rules.scope.origin.0);
        let page = match self.clean_page() {
            Ok(page) => self.page.insert(page),
            // A reset tries again.
            Err(Error::Browser(_)) => return Ok(Outcome::Aborted),
            Err(error) => return Err(error),
        };
        let outcome = page.reopen(&url).and_then(|arrival| match arrival {
            Arrival::Settled { .. } => self.runner.enter_directly(page),
            // The page has gone, and no link led to it.
            Arrival::ErrorPage(..500) => {
                page.take_raw_faults();
                Ok(self.runner.lost())
            }
            _ => Ok(self.runner.lost()),
        });
        if matches!(outcome, Ok(Outcome::Arrived(_))) {
            self.collector.latest_step = Some(Default::default());
        }
        let outcome = outcome.or_else(|error| self.recover_midway(error, "opening an address"))?;
        Ok(if self.was_opening_throttled(&mut 0)? { Outcome::Aborted } else { outcome })
    }

    fn address(&self) -> Option<Address> {
        // A user's own window keeps its storage, so no start in it is fresh.
        self.runner
            .aftermath
            .address
            .clone()
            .filter(|_| self.page.as_ref().is_some_and(|page| !page.is_borrowed()))
    }

    fn follow_ups(&self) -> Vec<usize> {
        self.runner.aftermath.follow_ups.clone()
    }

    fn probe(&self) -> Option<Probe> {
        self.runner.probe()
    }

    fn feedback(&mut self, with_code: bool) -> Option<Feedback> {
        let (page, aftermath) = (self.page.as_mut()?, &mut self.runner.aftermath);
        let mut feedback = std::mem::take(&mut aftermath.feedback);
        let steps_before_measuring =
            if page.has_much_script() { STEPS_BEFORE_MEASURING } else { 1 };
        if with_code
            && aftermath.has_reacted
            && self.runner.steps_on_page >= steps_before_measuring
            && page.is_coverage_cheap()
        {
            page.collect_coverage(&mut self.coverage);
            let new_code = self.coverage.take_new_code();
            // What a page ran as it loaded cannot be told from what this step has run.
            if std::mem::replace(&mut self.runner.has_measured_page, true) {
                feedback.new_code = new_code;
            }
        }
        Some(feedback)
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        let action = self.page.as_ref().map_or(u64::MAX, Page::action_number);
        let judged = self.runner.oracles.faults.drain(..);
        self.collector.raw_faults.extend(judged.map(|fault| RawFault::new(fault, action, None)));
        self.collector.take(self.page.as_mut(), &self.runner, &mut self.coverage, &self.settings)
    }

    fn why_inconclusive(&self, record: &Record) -> Vec<String> {
        let mut reasons = self.unanswered.clone();
        let servers = self.page.as_ref().map_or(&self.servers, Page::servers);
        // Otherwise it may be a long poll beside a spinner, in an app that works.
        let has_only_links = || {
            record
                .controls()
                .iter()
                .all(|used| record.graph[used.action].label.starts_with("click link"))
        };
        if servers.has_kept_a_page_waiting && !servers.has_answered_a_call && has_only_links() {
            reasons.push("The app kept loading, since its server answered none of its calls. Check the server's log.".into());
        }
        reasons.extend(servers.gone.iter().map(|server| {
            format!("The server at {server} refused the app's latest request to it. Check that it is running, and read its log.")
        }));
        reasons.extend(self.runner.why_signed_out(&record.earlier_inconclusive));
        reasons.extend(self.why_filtered_out(record));
        reasons.into_iter().map(|reason| self.runner.scrubbed(reason)).collect()
    }

    /// Browsers that share an account or a server's data could each make the other fail, and someone
    /// else's server should not get more load than was asked for.
    fn room_for_workers(&mut self) -> u16 {
        self.runner.shared.is_elastic.store(true, Ordering::Relaxed);
        let Settings { access, remote, headed, strategy, .. } = &self.settings;
        let is_independent = !self.runner.shared.may_share_data.load(Ordering::Relaxed)
            && !access.has_credentials()
            && access.reset_command.is_none()
            && self.site.is_on_loopback();
        let is_plain = remote.is_none() && !headed && *strategy == Strategy::Default;
        match (&mut self.page, &self.room) {
            _ if !is_independent || !is_plain => 0,
            (Some(page), _) => self.room.measure(page),
            (None, Room::For(browsers)) => *browsers,
            (None, _) => 1,
        }
    }

    fn is_transient(error: &Error) -> bool {
        matches!(error, Error::GridFull)
    }

    fn imitate(&mut self, new: &Self) {
        self.runner.imitate(&new.runner);
    }

    fn changes_since(&mut self, old: &Self) -> Option<CodeChanges> {
        let mut changes = self.coverage.changes_since(&old.coverage);
        changes.functions.iter_mut().for_each(|it| _ = self.runner.secrets.scrub(&mut it.file));
        self.browser.measures_coverage().then_some(changes)
    }

    fn order(&self) -> Order {
        self.settings.strategy.order()
    }

    fn learn_variant(&mut self, key: &str) {
        self.runner.learn_variant(key);
    }

    fn allow_fast_forward(&mut self, allowed: bool) {
        self.may_fast_forward = allowed;
        self.page.iter_mut().for_each(|page| page.allow_fast_forward(allowed));
    }

    fn describe(&mut self) -> Option<Description> {
        // What a page sends as it opens is not caused by a step, and may be the sign-in.
        let page = self.page.as_ref().filter(|_| !self.collector.step_starts.is_empty());
        self.runner.describe(&page.map(Page::exchanges).unwrap_or_default())
    }

    fn observe_again(&mut self, pause: Duration) -> Result<Option<Outcome>, Error> {
        let Some(page) = &mut self.page else { return Ok(None) };
        match page.pause(pause).and_then(|()| self.runner.observe_again(page)) {
            Ok(seen) => Ok(Some(Outcome::Arrived(seen))),
            Err(error) => self.recover_midway(error, "waiting").map(Some),
        }
    }

    fn set_clock(&mut self, time: Option<jiff::Timestamp>) {
        self.next_clock = time;
    }

    fn has_left_data(&self) -> bool {
        let is_restored =
            self.runner.rules.scope.is_served || self.settings.access.reset_command.is_some();
        let has_written = |page: &Page| page.exchanges().iter().any(Exchange::is_a_write);
        !is_restored && self.page.as_ref().is_some_and(has_written)
    }

    fn trace_typed_text(&mut self, is_wanted: bool) {
        self.runner.wants_tracing = is_wanted;
    }

    fn has_pending_work(&self) -> bool {
        self.page.as_ref().is_some_and(Page::has_pending_work)
    }

    fn wait_for_late_faults(&mut self, timeout: Duration) -> Result<(), Error> {
        let Some(page) = &mut self.page else { return Ok(()) };
        match page.wait_for_late_faults(timeout) {
            Ok(_) => self.runner.learn_secrets(page),
            Err(error) => _ = self.recover_midway(error, "waiting")?,
        }
        Ok(())
    }

    fn picture(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        self.page.as_mut().filter(|_| !self.runner.shows_secret)?.screenshot(size)
    }

    fn point_out(&mut self, index: usize) -> Option<Marks> {
        self.begin_logged_step(index)
    }

    fn point_out_lines(&mut self, lines: &[String]) -> Option<Marks> {
        self.marks_of_lines(lines)
    }

    fn step_log(&mut self) -> StepLog {
        self.end_logged_step()
    }

    fn context_of(&mut self, finding: &Finding, logs: &[&StepLog]) -> Option<FaultContext> {
        let product = self.page.as_ref().map_or(self.browser.name(), Page::product);
        let Viewport { width, height } = self.settings.viewport;
        let access = &self.settings.access;
        let user =
            access.login.iter().map(|it| format!(" as {}", self.runner.scrubbed(it.user.clone())));
        let session =
            access.has_credentials().then(|| format!("signed in{}", String::from_iter(user)));
        Some(FaultContext {
            session: session.unwrap_or_default(),
            environment: format!("{product}, {width} × {height}"),
            source: self.source_of(&finding.fault.stack),
            test: export::standalone_test(self, finding, logs),
        })
    }

    fn coverage(&mut self) -> Option<Vec<FileCoverage>> {
        if !self.browser.measures_coverage() {
            return None;
        }
        if let Some(page) = &mut self.page {
            page.collect_coverage(&mut self.coverage);
        }
        let mut files = self.coverage.take_changes();
        files.iter_mut().for_each(|file| _ = self.runner.secrets.scrub(&mut file.name));
        Some(files)
    }
}
