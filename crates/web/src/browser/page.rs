//! A browser with one tab, and all that the driver does with it.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use statewalk_core::{Doubt, Fault, PictureSize};

use super::chromium::coverage;
use super::launch::Tenure;
use super::protocol::{Command, World};
use super::requests::{Exchange, Paces, PageFailure};
use super::settle::{Arrival, Lingering, MAX_LINGERING, Manner, settle};
use super::sightings::Sighting;
use super::tab::{Tab, Trouble, returned_value};
use super::window::Loading;
use super::wire::text;
use crate::coverage::Tally;
use crate::faults::{self, Frame};
use crate::input::Input;
use crate::scripts::HOLDS;
use crate::{Settings, Viewport};

/// For what is nice to have, such as the stack of a hang.
const BRIEF: Duration = Duration::from_secs(2);

pub(crate) struct Page {
    pub(super) tab: Tab,
    /// For `readPage` in page/read.js.
    pub(super) options: Value,
    /// The id of the script that shifts the calendar, once there is one.
    pub(super) clock_script: Option<Value>,
    manner: Manner,
    viewport: Viewport,
    pub(super) tenure: Tenure,
}

/// The polling, heartbeats and decorations of an app, each of which has cost a wait.
#[derive(Clone, Default)]
pub(crate) struct Background {
    in_page: BTreeSet<String>,
    requests: Paces,
}

impl Page {
    pub(super) fn over(tab: Tab, tenure: Tenure, settings: &Settings) -> Self {
        let (include, exclude) =
            (settings.include_selectors.join(","), settings.exclude_selectors.join(","));
        let options = json!({
            "include": include,
            "exclude": exclude,
            "mask": settings.mask_selectors.join(","),
            "properties": Vec::from_iter(statewalk_style::properties()),
            "strategy": settings.strategy,
            "withMarkup": settings.level == statewalk_core::screen::Level::Markup.to_string(),
        });
        Self {
            tab,
            options,
            clock_script: None,
            manner: Manner::default(),
            viewport: settings.viewport,
            tenure,
        }
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Whether timers may be fired early.
    pub fn set_hasty(&mut self, hasty: bool) {
        self.manner.hasty = hasty;
    }

    /// Whether every page of the allowed origins may be opened, as it must be for signing in.
    pub fn set_lenient(&mut self, lenient: bool) {
        self.tab.watch.guard.is_lenient = lenient;
    }

    pub fn open(&mut self, url: &str) -> Result<Arrival, Trouble> {
        if self.is_borrowed() { self.open_in_place(url) } else { self.load(url) }
    }

    pub(super) fn load(&mut self, url: &str) -> Result<Arrival, Trouble> {
        let refusal = self.navigate(url)?;
        self.expect_frame();
        match (self.settle()?, refusal) {
            (Arrival::Settled { .. }, Some(reason)) => Ok(Arrival::NetworkError(reason)),
            (arrival, _) => Ok(arrival),
        }
    }

    /// Returns the browser's reason if it shows no page for the URL.
    pub(super) fn navigate(&mut self, url: &str) -> Result<Option<String>, Trouble> {
        self.forget_action(None);
        self.tab.watch.window.loading = Loading::Requested;
        Ok(self.tab.call(Command::Navigate(url))?.as_str().map(str::to_owned))
    }

    /// `declines` says which of the action's questions to cancel, counting from 1.
    pub fn begin_action(&mut self, declines: Option<u32>) {
        self.forget_action(declines);
        // No reply is needed: every gesture first waits for that of a later script.
        self.tab.send_to_all_hooks("begin", &[]);
    }

    fn forget_action(&mut self, declines: Option<u32>) {
        self.tab.watch.begin_action(declines);
        (self.manner.has_fast_forwarded, self.manner.has_pending_work) = (false, false);
    }

    pub fn input(&mut self, inputs: &[Input]) -> Result<(), Trouble> {
        self.tab.call(Command::Input(inputs)).map(drop)
    }

    pub fn go_back(&mut self) -> Result<(), Trouble> {
        self.return_by(Command::GoBack)
    }

    pub fn reload(&mut self) -> Result<(), Trouble> {
        self.return_by(Command::Reload)
    }

    fn return_by(&mut self, command: Command) -> Result<(), Trouble> {
        self.tab.watch.window.responses.is_returning = true;
        self.tab.watch.window.loading = Loading::Requested;
        self.expect_frame();
        self.tab.call(command).map(drop)
    }

    pub fn close_popup(&mut self) {
        self.tab.close_popup();
    }

    pub fn close_all_popups(&mut self) {
        while self.tab.close_popup() {}
        self.tab.close_new_popups();
    }

    /// Makes the next wait last at least a frame.
    pub fn expect_frame(&mut self) {
        self.manner.with_frame = true;
    }

    pub fn settle(&mut self) -> Result<Arrival, Trouble> {
        let arrival = settle(&mut self.tab, &mut self.manner);
        (self.manner.lingering, self.manner.with_frame) = (None, false);
        arrival
    }

    /// Whether the action or load that has just settled left work of its own that may yet fail:
    /// an unanswered request or worker, or a timer that was not waited for.
    pub fn has_pending_work(&self) -> bool {
        self.manner.has_pending_work || self.tab.watch.window.has_pending_request(false)
    }

    /// Waits for the pending work of every action on this page. In haste, timers are fired early
    /// instead. What outlasts the longest wait is background from then on.
    pub fn wait_for_late_faults(&mut self, patience: Duration) -> Result<Arrival, Trouble> {
        let lingering = Lingering { since: Instant::now(), patience: patience.min(MAX_LINGERING) };
        (self.manner.lingering, self.manner.with_frame) = (Some(lingering), true);
        self.settle()
    }

    /// What this browser has learned not to wait for, to hand to the one that replaces it.
    pub fn background(&self) -> Background {
        let tab = self.tab.watch.openers.first().unwrap_or(&self.tab.watch.window);
        Background { in_page: self.manner.background.clone(), requests: tab.requests.paces.clone() }
    }

    pub fn set_background(&mut self, background: Background) {
        self.manner.background = background.in_page;
        self.tab.watch.window.requests.paces = background.requests;
    }

    /// Lets time pass, while the browser's events are answered.
    pub fn pause(&mut self, time: Duration) -> Result<(), Trouble> {
        self.tab.wait_until(time, |_| false).map(drop)
    }

    /// How many confirms and prompts the current action has raised.
    pub fn questions_asked(&self) -> u32 {
        self.tab.watch.dialogs.asked
    }

    pub fn answers_given(&self) -> &[Value] {
        &self.tab.watch.dialogs.answers
    }

    /// How many are open: the tab, and the popups above it.
    pub fn windows(&self) -> usize {
        self.tab.watch.openers.len() + 1
    }

    /// Whether the current action has sent the server something to keep.
    pub fn has_written(&self) -> bool {
        self.tab.watch.window.requests.has_written
    }

    /// The current action's writes and refused calls, to the app's own site.
    pub fn exchanges(&self) -> Vec<Exchange> {
        let (all, origin) =
            (&self.tab.watch.window.requests.exchanges, &self.tab.watch.guard.scope.origin);
        all.iter().filter(|it| faults::is_same_site(&it.url, origin)).cloned().collect()
    }

    /// Whether the server has asked for a name and password, and was given them.
    pub fn has_authenticated(&self) -> bool {
        self.tab.watch.guard.has_authenticated
    }

    /// The syntax error in an invariant, if there is one.
    pub fn mistake_in(&mut self, invariant: &str) -> Result<Option<String>, Trouble> {
        let ticket = self.tab.send_expression(
            World::Page,
            None,
            &format!("void (async () => ({invariant}\n))"),
        );
        Ok(returned_value(self.tab.reply(ticket, Duration::ZERO)?)
            .err()
            .map(|mistake| mistake.to_string()))
    }

    /// Notes a fault for each invariant that is false or throws.
    pub fn check(&mut self, invariants: &[String]) -> Result<(), Trouble> {
        let call = |invariant| format!("({HOLDS})(async () => ({invariant}\n))");
        let tickets: Vec<_> = invariants
            .iter()
            .map(|each| self.tab.send_expression(World::Page, None, &call(each)))
            .collect();
        for (invariant, reply) in invariants.iter().zip(self.tab.replies(&tickets, Duration::ZERO)?)
        {
            let thrown = match reply.map(returned_value) {
                Ok(Ok(Value::Bool(false))) => None,
                Ok(Err(thrown)) => Some(thrown.to_string()),
                // It holds, or the page went away meanwhile.
                _ => continue,
            };
            let fault = faults::invariant(invariant, thrown.as_deref());
            let doubt = self.manner.has_fast_forwarded.then_some(Doubt::FastForward);
            self.tab.watch.sightings.add(Sighting::new(fault, self.tab.watch.action, doubt), None);
        }
        Ok(())
    }

    /// V8 keeps every script alive while it counts coverage, so a browser slows with each load.
    pub fn is_worn(&mut self) -> bool {
        self.tab.protocol.scripts().is_some_and(|scripts| scripts.are_many())
    }

    /// Where a page that does not respond is busy.
    pub fn running_frames(&mut self) -> Vec<Frame> {
        self.tab.watch.paused_in = None;
        self.tab.send(Command::Pause);
        _ = self.tab.wait_until(BRIEF, |watch| watch.paused_in.is_some());
        self.tab.watch.paused_in.take().unwrap_or_default()
    }

    pub fn screenshot(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        // The step that led to a missing page says more than the page does.
        if matches!(
            self.tab.watch.window.requests.page_failure,
            Some(PageFailure::Network(_) | PageFailure::Status(404 | 410))
        ) {
            return None;
        }
        BASE64_STANDARD.decode(text(&self.tab.call(Command::Screenshot(size)).ok()?)).ok()
    }

    /// Works after the run has halted too, so that its last second counts.
    pub fn collect_coverage(&mut self, coverage: &mut Tally) {
        let budget = self.tab.budget.take_if(|budget| budget.halt().is_some());
        if budget.is_some() {
            self.tab.patience = BRIEF.min(self.tab.patience);
        }
        coverage::collect(&mut self.tab, coverage);
        self.tab.budget = self.tab.budget.take().or(budget);
    }

    pub fn study_scripts(&mut self, coverage: &mut Tally, faults: &[Fault]) {
        coverage::study(&mut self.tab, coverage, faults);
    }
}
