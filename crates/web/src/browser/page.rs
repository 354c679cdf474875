//! A browser with one tab, and everything that the driver does with it.

use std::collections::BTreeSet;
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use statewalk_core::{Doubt, Fault, Marks, PictureSize};
use statewalk_heuristics::forms::Field;
use statewalk_process::Process;

use super::activity_log::{ActivityLog, ErrorPage};
use super::coverage;
use super::dialogs::OtherAnswer;
use super::error::{ActionError, ActionResult, BrowserError, BrowserResult};
use super::fault_log::RawFault;
use super::guard::BLANK_PATH;
use super::input::{AimOptions, Input, Point};
use super::protocol::{Command, World};
use super::remote::GridSession;
use super::requests::{Exchange, Latencies, PageFailure, Requests};
use super::responses::Servers;
use super::settle::{Arrival, LateWait, MAX_LATE_WAIT, SettleState, settle, wait_for_page};
use super::tab::{Tab, returned_value};
use super::tab_state::TabState;
use super::window::{Loading, Window};
use crate::coverage::CoverageTracker;
use crate::faults::StackFrame;
use crate::scripts::{HOLDS, SOURCES_AROUND};
use crate::snapshot::{Control, DomSnapshot, Handle, PageModel};
use crate::wire::{Reply, items, parse_leniently, text};
use crate::{
    Cookie, Error, OriginStorage, Pins, Settings, StorageState, Viewport, faults, scripts,
};

/// For what is nice to have, such as the stack of a hang.
const SHORT_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_READ_ATTEMPTS: u32 = 4;
/// What is known of these is sent with each reading, and an app may make up a sheet for each page.
const MAX_SHEETS: usize = 32;
const MAX_WAIT_FOR_A_TAB: Duration = Duration::from_secs(5);
/// A page that a service worker shows in place of the empty one may register it again.
const MAX_CLEARINGS: u32 = 4;
/// How long a page that is being thrown away may hold up the run. Both are guesses.
const MAX_LAST_WAIT: Duration = Duration::from_secs(2);
const TIME_TO_STORE: Duration = Duration::from_millis(50);
/// A Grid node that is shut down may lose its tabs a moment before its socket.
const SHUTDOWN_DELAY: Duration = Duration::from_millis(500);
const PING_TIMEOUT: Duration = Duration::from_secs(10);
const LEAVING_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct Page {
    // First, so that the browser ends while the connection still guards its requests.
    ownership: Ownership,
    pub(super) tab: Tab,
    /// For `readPage` in page/read.js.
    options: Value,
    /// The id of the script that shifts the calendar, once there is one.
    clock_script: Option<Value>,
    settling: SettleState,
    pub viewport: Viewport,
    /// What the current action has typed.
    pub typed: Vec<Typed>,
}

/// The app's polling, heartbeats and animations, which are not waited for. Each took a timeout to
/// learn.
#[derive(Clone, Default)]
pub(crate) struct Background {
    in_page: BTreeSet<String>,
    requests: Latencies,
}

/// How statewalk holds the browser. Dropping it kills the process or ends the Grid's session.
pub(super) enum Ownership {
    Process {
        _held: Process,
    },
    GridSession {
        _held: GridSession,
    },
    Context,
    /// Its storage is not statewalk's to clear.
    BorrowedWindow,
}

/// What the current action has had to do with the server.
#[derive(Clone, Copy)]
pub(crate) struct Traffic {
    pub has_requested: bool,
    pub has_loaded_a_page: bool,
    /// It has sent the server something to keep.
    pub has_written: bool,
    /// The app's origin has answered 401.
    pub was_unauthorized: bool,
    pub has_accepted_a_call: bool,
    /// With 401 or 403.
    pub has_denied_a_call: bool,
}

#[derive(Clone)]
pub(crate) struct Typed {
    /// As it was before.
    pub field: Field,
    pub text: String,
}

/// What a page's process holds on to, whether or not it is in a document.
#[derive(Deserialize)]
pub(crate) struct Retained {
    pub documents: u64,
    pub nodes: u64,
    #[serde(rename = "jsEventListeners")]
    pub listeners: u64,
}

/// Opening pages, sending input and waiting.
impl Page {
    pub(super) fn over(tab: Tab, ownership: Ownership, settings: &Settings) -> Self {
        let options = json!({
            "include": settings.include_selectors.join(","),
            "exclude": settings.exclude_selectors.join(","),
            "mask": settings.mask_selectors.join(","),
            "properties": Vec::from_iter(statewalk_style::properties()),
            "strategy": settings.strategy,
            "hasOwnModel": settings.model.is_some(),
            "sheets": {},
            "withMarkup": settings.level == statewalk_core::screen::Level::Markup.to_string(),
        });
        let (settling, viewport) = (SettleState::default(), settings.viewport);
        Self { tab, options, clock_script: None, settling, viewport, typed: Vec::new(), ownership }
    }

    /// Whether timers may be fired early.
    pub fn allow_fast_forward(&mut self, may_fast_forward: bool) {
        self.settling.may_fast_forward = may_fast_forward;
    }

    /// Whether every page of the allowed origins may be opened, as it must be for signing in.
    pub fn ignore_url_filters(&mut self, ignores: bool) {
        self.tab.state.guard.ignores_url_filters = ignores;
    }

    pub fn open(&mut self, url: &str) -> BrowserResult<Arrival> {
        if self.is_borrowed() { self.open_in_place(url) } else { self.load(url) }
    }

    /// Opens a page that was seen before. If it has gone since, that is no broken link.
    pub fn reopen(&mut self, url: &str) -> BrowserResult<Arrival> {
        self.forget_action(None);
        self.return_by(Command::Navigate(url))?;
        self.settle()
    }

    fn load(&mut self, url: &str) -> BrowserResult<Arrival> {
        let refusal = self.navigate(url)?;
        self.expect_frame();
        match (self.settle()?, refusal) {
            (Arrival::Settled { .. }, Some(reason)) => Ok(Arrival::NetworkError(reason)),
            (arrival, _) => Ok(arrival),
        }
    }

    /// Returns the browser's reason if it shows no page for the URL.
    fn navigate(&mut self, url: &str) -> BrowserResult<Option<String>> {
        self.forget_action(None);
        self.tab.state.window.loading = Loading::Requested;
        Ok(self.tab.call(Command::Navigate(url))?.as_str().map(str::to_owned))
    }

    pub fn begin_action(&mut self, other_answer: Option<OtherAnswer>) {
        self.forget_action(other_answer);
        // No reply is needed: every gesture first waits for that of a later script.
        self.tab.send_to_all_hooks("begin", &[]);
    }

    fn forget_action(&mut self, other_answer: Option<OtherAnswer>) {
        self.tab.state.begin_action(other_answer);
        self.typed.clear();
        (self.settling.has_fast_forwarded, self.settling.has_pending_work) = (false, false);
    }

    pub fn input(&mut self, inputs: &[Input]) -> BrowserResult {
        self.tab.call(Command::Input(inputs)).map(drop)
    }

    pub fn go_back(&mut self) -> BrowserResult {
        self.return_by(Command::GoBack)
    }

    pub fn reload(&mut self) -> BrowserResult {
        self.return_by(Command::Reload)
    }

    fn return_by(&mut self, command: Command) -> BrowserResult {
        self.tab.state.window.responses.is_returning = true;
        self.tab.state.window.loading = Loading::Requested;
        self.expect_frame();
        self.tab.call(command).map(drop)
    }

    pub fn close_popup(&mut self) {
        self.tab.close_popup();
    }

    pub fn close_all_popups(&mut self) {
        self.tab.close_all_popups();
    }

    /// Makes the next wait last at least a frame.
    pub fn expect_frame(&mut self) {
        self.settling.with_frame = true;
    }

    pub fn settle(&mut self) -> BrowserResult<Arrival> {
        let arrival = settle(&mut self.tab, &mut self.settling);
        (self.settling.late_wait, self.settling.with_frame) = (None, false);
        arrival
    }

    /// Whether the action or load that has just settled left work of its own that may yet fail:
    /// an unanswered request or worker, or a timer that was not waited for.
    pub fn has_pending_work(&self) -> bool {
        self.settling.has_pending_work || self.tab.state.window.has_pending_request(false)
    }

    /// Playwright's selector for a busy indicator that the action has left, with no work behind it.
    pub fn stuck_indicator(&self) -> Option<&str> {
        self.settling.stuck_indicator.as_deref().filter(|_| !self.has_pending_work())
    }

    /// Collects garbage, and counts what is left. `None` if the browser cannot.
    pub fn retained(&mut self) -> Option<Retained> {
        let mut call = |method| self.tab.call(Command::Native(method, json!({}))).ok();
        // The console keeps whatever was logged, for a debugger to look at.
        call("Runtime.discardConsoleEntries")?;
        call("HeapProfiler.collectGarbage")?;
        Retained::deserialize(call("Memory.getDOMCounters")?).ok()
    }

    /// Waits for the pending work of every action on this page. With fast-forward, timers are fired
    /// early instead. What outlasts the longest wait counts as background work from then on.
    pub fn wait_for_late_faults(&mut self, timeout: Duration) -> BrowserResult<Arrival> {
        let late_wait = LateWait { since: Instant::now(), timeout: timeout.min(MAX_LATE_WAIT) };
        (self.settling.late_wait, self.settling.with_frame) = (Some(late_wait), true);
        self.settle()
    }

    /// What this browser has learned not to wait for, to hand to the one that replaces it.
    pub fn background(&self) -> Background {
        let tab = self.tab.state.openers.first().unwrap_or(&self.tab.state.window);
        Background {
            in_page: self.settling.background.clone(),
            requests: tab.requests.latencies.clone(),
        }
    }

    pub fn set_background(&mut self, background: Background) {
        self.settling.background = background.in_page;
        self.tab.state.window.requests.latencies = background.requests;
    }

    /// Lets time pass, while the browser's events are answered.
    pub fn pause(&mut self, time: Duration) -> BrowserResult {
        self.tab.wait_until(time, |_| false).map(drop)
    }

    /// One for each confirm and prompt that the current action has raised.
    pub fn answers_given(&self) -> &[Value] {
        &self.tab.state.dialogs.answers
    }

    /// How else the current action's dialogs could have been answered.
    pub fn other_answers(&self) -> Vec<OtherAnswer> {
        self.tab.state.dialogs.other_answers()
    }

    /// How many windows are open: the tab, and the popups above it.
    pub fn windows(&self) -> usize {
        self.tab.state.openers.len() + 1
    }

    /// The current action's requests to the app's own site.
    pub fn exchanges(&self) -> Vec<Exchange> {
        let (all, origin) =
            (&self.tab.state.window.requests.exchanges, &self.tab.state.guard.scope.origin);
        all.iter().filter(|it| faults::is_same_site(&it.url, origin)).cloned().collect()
    }

    /// Whether the server has asked for a name and password, and was given them.
    pub fn has_authenticated(&self) -> bool {
        self.tab.state.guard.has_authenticated
    }

    /// The syntax error in an invariant, if there is one.
    pub fn syntax_error_in(&mut self, invariant: &str) -> BrowserResult<Option<String>> {
        let function = format!("void (async () => ({invariant}\n))");
        let plan_id = self.tab.send_expression(World::Page, None, &function);
        let returned = returned_value(self.tab.reply(plan_id, Duration::ZERO)?);
        Ok(returned.err().map(|error| error.to_string()))
    }

    /// Notes a fault for each invariant that is false or throws.
    pub fn check(&mut self, invariants: &[String]) -> BrowserResult {
        let call = |invariant| format!("({HOLDS})(async () => ({invariant}\n))");
        let ids: Vec<_> = invariants
            .iter()
            .map(|each| self.tab.send_expression(World::Page, None, &call(each)))
            .collect();
        for (invariant, reply) in invariants.iter().zip(self.tab.replies(&ids, Duration::ZERO)?) {
            let thrown = match reply.map(returned_value) {
                Ok(Ok(Value::Bool(false))) => None,
                Ok(Err(thrown)) => Some(thrown.to_string()),
                // It holds, or the page went away meanwhile.
                _ => continue,
            };
            let fault = faults::invariant(invariant, thrown.as_deref());
            let doubt = self.settling.has_fast_forwarded.then_some(Doubt::FastForward);
            self.tab.state.raw_faults.add(RawFault::new(fault, self.tab.state.action, doubt), None);
        }
        Ok(())
    }

    /// V8 keeps every script alive while it counts coverage, so a browser slows with each load.
    pub fn needs_replacing(&mut self) -> bool {
        self.tab.protocol.scripts().is_some_and(|scripts| scripts.are_too_many())
    }

    /// How much of the processor the browser's processes have used, if it says.
    pub fn cpu_seconds(&mut self) -> Option<f64> {
        let processes = self.tab.call(Command::ListProcesses).ok()?;
        processes.as_array()?.iter().map(|process| process["cpuTime"].as_f64()).sum()
    }

    /// Whether coverage can be taken after each step.
    pub fn is_coverage_cheap(&mut self) -> bool {
        self.tab.protocol.scripts().is_some_and(|scripts| scripts.are_quick_to_count())
    }

    /// Whether coverage is slow enough to take that it should not be taken in vain.
    pub fn has_much_script(&mut self) -> bool {
        self.tab.protocol.scripts().is_some_and(|scripts| scripts.are_many())
    }

    pub fn is_debugger_off(&mut self) -> bool {
        self.tab.protocol.scripts().is_some_and(|scripts| scripts.is_debugger_off)
    }

    /// For when the empty page is open. See [`coverage`].
    pub fn spare_the_debugger(&mut self, tracker: &mut CoverageTracker) {
        if !self.is_borrowed() {
            coverage::spare_the_debugger(&mut self.tab, tracker);
        }
    }

    /// The stack of a page that does not respond.
    pub fn running_frames(&mut self) -> Vec<StackFrame> {
        if self.is_debugger_off() {
            return Vec::new();
        }
        self.tab.state.paused_in = None;
        self.tab.send(Command::Pause);
        _ = self.tab.wait_until(SHORT_TIMEOUT, |state| state.paused_in.is_some());
        self.tab.state.paused_in.take().unwrap_or_default()
    }

    pub fn screenshot(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        // The app has shown nothing.
        if matches!(self.tab.state.window.requests.page_failure, Some(PageFailure::Network(_))) {
            return None;
        }
        BASE64_STANDARD.decode(text(&self.tab.call(Command::Screenshot(size)).ok()?)).ok()
    }

    /// Works after the run has halted too, so that its last second counts.
    pub fn collect_coverage(&mut self, coverage: &mut CoverageTracker) {
        let budget = self.tab.budget.take_if(|budget| budget.halt().is_some());
        if budget.is_some() {
            self.tab.timeout = SHORT_TIMEOUT.min(self.tab.timeout);
        }
        coverage::collect(&mut self.tab, coverage);
        self.tab.budget = self.tab.budget.take().or(budget);
    }

    /// Runs after each step. Reads new scripts while their page is still there, and learns what is
    /// needed to map the stacks of `faults`. It sends nothing if neither is new.
    pub fn read_scripts(&mut self, tracker: &mut CoverageTracker, faults: &[Fault]) {
        coverage::read_new_scripts(&mut self.tab, tracker);
        let may_lack_scripts = self.is_debugger_off();
        if tracker.needs_functions_for(faults, may_lack_scripts) {
            coverage::collect(&mut self.tab, tracker);
        }
    }

    /// This browser's time zone and locale, and the present time.
    pub fn current_pins(&mut self) -> BrowserResult<Pins> {
        let own = self.call_reader(None, "zoneAndLocale", &[])?;
        let start = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
        // Such as `en-US@posix`, which the browser would not take back.
        let locale = text(&own[1]).split('@').next().unwrap_or_default().into();
        Ok(Pins { time_zone: text(&own[0]).into(), locale, start })
    }

    /// Pins the time zone, locale and clock from the next page on, in popups too. The clock is the
    /// real one unless `time` is given, since the server's is, and an app may rightly count on the
    /// two agreeing.
    pub fn pin(&mut self, pins: &Pins, time: Option<Timestamp>) -> BrowserResult {
        let replaces = self.clock_script.take();
        if replaces.is_none() {
            self.tab.call(Command::PinPlace(pins))?;
        }
        let shift =
            time.map_or(0, |time| time.as_millisecond() - Timestamp::now().as_millisecond());
        let script = &scripts::call("shiftCalendar", &[shift.into()]);
        self.clock_script = Some(self.tab.call(Command::PinClock { script, replaces })?);
        Ok(())
    }

    /// From now on a reading has all the page's text, which a description needs.
    pub fn read_all_text(&mut self, is_compared: bool) {
        self.options["clipsByAxis"] = is_compared.into();
        self.options["withText"] = true.into();
    }

    pub fn validate(&mut self, settings: &Settings) -> Result<(), Error> {
        let Settings { include_selectors, exclude_selectors, mask_selectors, .. } = settings;
        for selector in include_selectors.iter().chain(exclude_selectors).chain(mask_selectors) {
            if self.call_reader(None, "isSelector", &[selector.as_str().into()])? != true {
                return Err(Error::BadSelector { selector: selector.clone() });
            }
        }
        for invariant in &settings.invariants {
            if let Some(reason) = self.syntax_error_in(invariant)? {
                return Err(Error::BadInvariant { r#source: invariant.clone(), reason });
            }
        }
        Ok(())
    }

    /// Says which control the next dialogs belong to. `None` for an action on no control.
    pub fn attribute_dialogs(&mut self, model: &PageModel, control: Option<usize>) {
        let dialogs = &mut self.tab.state.dialogs;
        let locator = control.and_then(|index| model.locators.get(index));
        dialogs.acting = locator.map(|it| (model.dom.route.clone(), it.key.clone()));
        dialogs.harmless = model.harmless;
    }

    /// See [`PageModel::harmful_dialogs`].
    pub fn harmful_dialogs(&self, model: &PageModel) -> Vec<(usize, &'static str)> {
        let Some(known) = self.tab.state.dialogs.harmful.get(&model.dom.route) else {
            return Vec::new();
        };
        let reason = |index: usize| Some((index, *known.get(&model.locators[index].key)?));
        model.indices().filter_map(reason).collect()
    }
}

/// Reading the page and aiming at its controls, across the frames of other allowed origins.
impl Page {
    pub fn read(&mut self) -> BrowserResult<DomSnapshot> {
        for _ in 1..MAX_READ_ATTEMPTS {
            match self.read_once() {
                // The page navigated by itself.
                Err(BrowserError::Protocol(_)) => {
                    self.expect_frame();
                    self.settle()?;
                }
                result => return result,
            }
        }
        self.read_once()
    }

    fn read_once(&mut self) -> BrowserResult<DomSnapshot> {
        let mut page = self.read_frame(None)?;
        page.is_popup = !self.tab.state.openers.is_empty();
        page.was_posted = self.tab.state.window.requests.page_was_posted;
        page.redirects_soon |= self.settling.may_redirect;
        page.is_listening =
            self.settling.is_listening || self.tab.state.window.requests.has_open_stream();
        let mut frames = Vec::new();
        for id in self.tab.state.window.foreign_frames() {
            // A frame that is hidden, or is just going, is left out.
            match self.corner_of(&id).and_then(|corner| Ok((corner, self.read_frame(Some(&id))?))) {
                Ok((corner, frame)) if !frame.is_read_by_parent => frames.push((corner, frame)),
                Ok(_) | Err(BrowserError::Protocol(_)) => {}
                Err(error) => return Err(error),
            }
        }
        frames.sort_by_key(|(corner, _)| (corner.y as i64, corner.x as i64));
        frames.into_iter().for_each(|(_, frame)| page.append_frame(frame));
        Ok(page)
    }

    fn read_frame(&mut self, frame: Option<&str>) -> BrowserResult<DomSnapshot> {
        let options = [self.options.clone()];
        let json = self.call_reader(frame, "readPage", &options)?;
        let mut dom: DomSnapshot = parse_json(&json)?;
        dom.number_controls(frame);
        if let Some(sheets) = self.options["sheets"].as_object_mut() {
            sheets.extend(dom.new_sheets.drain(..).take(MAX_SHEETS.saturating_sub(sheets.len())));
        }
        Ok(dom)
    }

    /// Calls a function of page/entry.js, in the main frame or a foreign one.
    pub fn call_reader(
        &mut self,
        frame: Option<&str>,
        function: &str,
        arguments: &[Value],
    ) -> BrowserResult<Value> {
        let plan_id = self.tab.send_script(World::Reader, frame, function, arguments);
        // Scrolling through a list takes its time.
        let extra =
            if function.starts_with("scroll") { Duration::from_secs(4) } else { Duration::ZERO };
        self.tab.reply(plan_id, extra).and_then(returned_value)
    }

    /// Runs a script in the reader's world of the main frame. Its value is JSON in a string.
    pub fn run_in_reader_world<T: DeserializeOwned>(&mut self, script: &str) -> BrowserResult<T> {
        let id = self.tab.send_expression(World::Reader, None, script);
        parse_json(&self.tab.reply(id, Duration::ZERO).and_then(returned_value)?)
    }

    /// Scrolls the control into view if need be, and finds where the pointer would land on it.
    pub fn aim(&mut self, control: &Control, aiming: AimOptions) -> ActionResult<Point> {
        match self.aim_in_frame(&control.handle, aiming) {
            Err(ActionError::Browser(BrowserError::Protocol(_))) => Err(ActionError::Replaced),
            aim => aim,
        }
    }

    fn aim_in_frame(&mut self, control: &Handle, aiming: AimOptions) -> ActionResult<Point> {
        let arguments = [control.index.into(), json!(aiming)];
        let answer = self.call_reader(control.frame.as_deref(), "aim", &arguments)?;
        if let Some(reason) = answer["refusal"].as_str() {
            return Err(ActionError::Refused(reason.into()));
        }
        let point = Point::deserialize(&answer).map_err(|_| ActionError::Replaced)?;
        if answer["scrolled"] == true {
            self.expect_frame();
        }
        let Some(frame) = &control.frame else { return Ok(point) };
        let corner = self.corner_of(frame)?;
        let point = Point { x: corner.x + point.x, y: corner.y + point.y };
        let is_clear =
            self.call_reader(None, "hasFrameAt", &[point.x.into(), point.y.into()])? == true;
        if is_clear { Ok(point) } else { Err(ActionError::Refused("its frame is covered".into())) }
    }

    /// Scrolls the control into view if need be, and says where it is. With none, it gives only the screen's size.
    pub fn point_out(&mut self, control: Option<&Handle>) -> Option<Marks> {
        let frame = control.and_then(|it| it.frame.as_deref());
        let found = self.call_reader(frame, "boxOfControl", &[json!(control.map(|it| it.index))]);
        let corner = frame.map_or(Ok(Point::default()), |frame| self.corner_of(frame));
        Some(self.marks(&found.ok()?, corner.ok()?))
    }

    /// The same for the elements that show these texts.
    pub fn point_out_texts(&mut self, texts: &[String]) -> Option<Marks> {
        let found = self.call_reader(None, "boxesOfTexts", &[json!(texts)]).ok()?;
        Some(self.marks(&found, Point::default()))
    }

    fn marks(&self, found: &Value, corner: Point) -> Marks {
        let boxes = Vec::<[f64; 4]>::deserialize(&found["boxes"]).unwrap_or_default().into_iter();
        let placed = |[x, y, width, height]: [f64; 4]| {
            [x + corner.x, y + corner.y, width, height].map(|length| length.round() as i32)
        };
        let own = <[u32; 2]>::deserialize(&found["size"]).ok();
        let [width, height] = own.unwrap_or([self.viewport.width, self.viewport.height]);
        Marks { width, height, boxes: boxes.map(placed).collect() }
    }

    /// Where the frame's content begins in the viewport.
    fn corner_of(&mut self, frame: &str) -> BrowserResult<Point> {
        Point::deserialize(self.tab.call(Command::FindCorner(frame))?)
            .map_err(|error| BrowserError::Protocol(error.to_string()))
    }
}

/// What the current action has caused: faults, traffic and the state of the servers.
impl Page {
    pub fn take_raw_faults(&mut self) -> Vec<RawFault> {
        self.tab.state.raw_faults.take()
    }

    /// All since the last call, or since the reset.
    pub fn take_log(&mut self) -> ActivityLog {
        self.tab.state.log.take()
    }

    /// The files that were given to the page since its log was taken.
    pub fn take_uploads(&mut self) -> Value {
        let has_asked = std::mem::take(&mut self.tab.state.log.has_asked_for_a_file);
        has_asked
            .then(|| self.call_reader(None, "takeUploads", &[]).ok())
            .flatten()
            .unwrap_or_default()
    }

    /// Such as "Chromium 140".
    pub fn product(&self) -> &str {
        &self.tab.state.product
    }

    pub fn error_page(&mut self) -> Option<ErrorPage> {
        let failure = &self.tab.state.window.requests.page_failure;
        matches!(failure, Some(PageFailure::Status(_))).then_some(())?;
        parse_json(&self.call_reader(None, "readErrorPage", &[]).ok()?).ok()
    }

    /// Counts every action and every page that statewalk has opened in this browser.
    pub fn action_number(&self) -> u64 {
        self.tab.state.action
    }

    pub fn lacks_its_own_script(&self) -> bool {
        self.tab.state.raw_faults.has_any("script_failed")
    }

    pub fn servers(&self) -> &Servers {
        &self.tab.state.servers
    }

    /// Exchanges what this browser knows of the servers, so that it can outlive the browser.
    pub fn swap_servers(&mut self, servers: &mut Servers) {
        std::mem::swap(&mut self.tab.state.servers, servers);
    }

    /// The server's demand to slow down, if it has made one during the current action.
    pub fn take_throttled(&mut self) -> Option<Duration> {
        self.tab.state.servers.throttled.take()
    }

    /// Has the hooks report the errors that error boundaries hold, and waits for those reports.
    pub fn search_error_boundaries(&mut self) {
        if self.tab.is_hooked {
            let ids = self.tab.send_to_all_hooks("reportErrorsInBoundaries", &[]);
            _ = self.tab.replies(&ids, Duration::ZERO);
        }
    }

    /// The page's markup with this script's text, and the text of its other scripts, as far as they
    /// can be fetched.
    pub fn sources_around(&mut self, script: &str) -> (String, String) {
        self.run_in_reader_world(&format!("({SOURCES_AROUND})({})", json!(script)))
            .unwrap_or_default()
    }

    /// For after the run's time has ended: which side, "page" or "server", leaves the interrupted
    /// step unanswered for `grace`, if one does.
    pub fn stalled_for(&mut self, grace: Duration) -> Option<&'static str> {
        let (budget, timeout) = (self.tab.budget.take(), self.tab.timeout);
        self.tab.timeout = grace;
        let has_answered = |state: &TabState| {
            let requests = &state.window.requests;
            requests.page_requested_at.is_none()
                && !(requests.has_written && requests.any_pending(false))
        };
        let stalled = match self.tab.wait_until(grace, has_answered) {
            Ok(false) => Some("server"),
            _ => matches!(self.tab.call(Command::PingPage), Err(BrowserError::Unresponsive))
                .then_some("page"),
        };
        (self.tab.budget, self.tab.timeout) = (budget, timeout);
        stalled
    }

    pub fn traffic(&self) -> Traffic {
        let Window { requests, responses, .. } = &self.tab.state.window;
        let Requests { has_loaded_a_page, has_written, .. } = *requests;
        Traffic {
            has_requested: requests.action_made_any() || has_loaded_a_page || has_written,
            has_loaded_a_page,
            has_written,
            was_unauthorized: responses.was_unauthorized,
            has_accepted_a_call: responses.has_accepted_a_call,
            has_denied_a_call: responses.has_denied_a_call,
        }
    }

    /// How the server answered the first call that the open page made since then, if that is known.
    pub fn first_call_status(&mut self, since: Instant) -> Option<u64> {
        let millis = since.elapsed().as_secs_f64() * 1000.0;
        self.call_reader(None, "firstCallStatus", &[millis.into()]).ok()?.as_u64()
    }

    /// Opens the URL in a tab above this one, and returns whether a tab came of it. Once the page
    /// has settled, that tab is acted on, unless it was stopped or shows an error.
    pub fn open_tab(&mut self, url: &str) -> BrowserResult<bool> {
        if self.is_borrowed() {
            return Ok(false);
        }
        self.tab.state.popups_entered = 0;
        match self.call_reader(None, "openTab", &[url.into()]) {
            Ok(answer) if answer == true => {
                self.tab.wait_until(MAX_WAIT_FOR_A_TAB, |state| !state.popups.is_empty())
            }
            Ok(_) | Err(BrowserError::Protocol(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Gives back faults that were taken, to be taken again with the step.
    pub fn put_back_raw_faults(&mut self, raw_faults: Vec<RawFault>) {
        raw_faults.into_iter().for_each(|raw| self.tab.state.raw_faults.add(raw, None));
    }
}

/// Clearing, restoring and saving cookies and storage.
impl Page {
    /// Leaves the app, clears what it stored, even while it was being left, and puts `state` there.
    /// What a borrowed window has stored stays.
    pub fn reset_storage(&mut self, state: &StorageState) -> BrowserResult {
        if self.is_borrowed() {
            self.tab.state.log = ActivityLog::default();
            self.tab.state.window.responses.forget_all();
            self.tab.state.raw_faults.take();
            return self.tab.call(Command::ParkPointer).map(drop);
        }
        let app = self.tab.state.guard.scope.origin.clone();
        let others = self.other_origins(state);
        self.tab.state.guard.visited.clear();
        self.tab.send(Command::BeginReset);
        for origin in others.iter().chain([&app.0]) {
            self.clear(origin)?;
            let stored = state.origins.iter().find(|stored| stored.origin == *origin);
            let writing =
                self.tab.send_script(World::Reader, None, "writeStorage", &[json!(stored)]);
            // Leaving the page would abort the transaction.
            if stored.is_some_and(|stored| !stored.databases.is_empty()) {
                self.tab.replies(&[writing], Duration::ZERO)?;
            }
        }
        self.tab.send(Command::ParkPointer);
        self.tab.call(Command::EndReset)?;
        // One by one, so that a cookie that the browser refuses costs no other.
        let setting = state.cookies.iter().map(|cookie| self.tab.send(Command::SetCookie(cookie)));
        let ids = Vec::from_iter(setting);
        self.tab.replies(&ids, Duration::ZERO)?;
        self.tab.state.log = ActivityLog::default();
        self.tab.state.window.responses.forget_all();
        self.tab.state.raw_faults.take();
        Ok(())
    }

    /// Those that a reset must open to clear them, besides the app's own.
    pub fn other_origins(&self, state: &StorageState) -> BTreeSet<String> {
        let (guard, stored) = (&self.tab.state.guard, state.origins.iter().map(|it| &it.origin));
        guard
            .visited
            .iter()
            .chain(stored)
            .filter(|it| **it != guard.scope.origin.0)
            .cloned()
            .collect()
    }

    /// Leaves the origin's empty page open.
    fn clear(&mut self, origin: &str) -> BrowserResult {
        for _ in 0..MAX_CLEARINGS {
            self.navigate(&format!("{origin}{BLANK_PATH}"))?;
            wait_for_page(&mut self.tab)?;
            if self.tab.call(Command::ClearStorage(origin))? != true {
                return Ok(());
            }
        }
        Err(BrowserError::Protocol("a service worker could not be removed".into()))
    }

    /// Brings `held` up to date with the cookies, and with the storage of the page that is open.
    /// Without `with_databases`, IndexedDB stays as `held` has it.
    pub fn read_stored(&mut self, held: &mut StorageState, with_databases: bool) -> BrowserResult {
        let how = json!({ "withDatabases": with_databases, "ifChanged": !with_databases });
        let ids = [
            self.tab.send(Command::GetCookies),
            self.tab.send_script(World::Reader, None, "readStorage", &[how]),
        ];
        let mut replies = self.tab.replies(&ids, Duration::ZERO)?.into_iter();
        if let Some(Ok(all)) = replies.next() {
            held.cookies = cookies_in(&all);
        }
        // An error page has no storage.
        let reply = replies.next().and_then(|reply| reply.and_then(returned_value).ok());
        if let Some(Ok(json)) = reply.as_ref().map(parse_json::<Value>)
            && let Ok(mut stored) = OriginStorage::deserialize(&json)
        {
            if let Some(old) = held.origins.iter_mut().find(|old| old.origin == stored.origin)
                && json.get("indexedDB").is_none()
            {
                stored.databases = std::mem::take(&mut old.databases);
            }
            held.replace_storage(stored);
        }
        Ok(())
    }

    /// The browser itself answers for cookies, even while its page hangs.
    pub fn cookies_despite_hang(&mut self) -> Option<Vec<Cookie>> {
        let timeout = self.tab.timeout;
        self.tab.timeout = timeout.min(MAX_LAST_WAIT);
        let all = self.tab.call(Command::GetCookies);
        self.tab.timeout = timeout;
        all.ok().as_ref().map(cookies_in)
    }

    /// Lets the requests that are under way end, since one may be trading the session's token for
    /// the next. Then leaves the app for the empty page, where its storage can still be read.
    pub fn stop_app(&mut self) -> BrowserResult {
        if self.is_borrowed() {
            return Ok(());
        }
        if self.tab.state.window.requests.any_awaited() {
            self.tab.wait_until(MAX_LAST_WAIT, |state| !state.window.requests.any_awaited())?;
            // The page's script has yet to store the answer.
            self.pause(TIME_TO_STORE)?;
        }
        self.tab.send(Command::BeginReset);
        self.navigate(&format!("{}{BLANK_PATH}", self.tab.state.guard.scope.origin.0))?;
        wait_for_page(&mut self.tab)
    }
}

/// Browsers that statewalk did not start.
impl Page {
    pub fn is_borrowed(&self) -> bool {
        matches!(self.ownership, Ownership::BorrowedWindow)
    }

    /// A remote machine that dies or is cut off looks like a page that hangs or crashes. Pings the
    /// browser itself to tell which it was.
    pub fn diagnose(&mut self, error: BrowserError) -> BrowserError {
        match error {
            _ if matches!(self.ownership, Ownership::Process { .. }) => return error,
            BrowserError::Crashed | BrowserError::Closed => thread::sleep(SHUTDOWN_DELAY),
            BrowserError::Unresponsive | BrowserError::NoReply => {}
            _ => return error,
        }
        if self.finish(Command::PingBrowser, PING_TIMEOUT).is_some() {
            error
        } else {
            BrowserError::BrowserGone
        }
    }

    /// A borrowed window navigates from the app's own page, since it is never reset to an empty
    /// one.
    fn open_in_place(&mut self, url: &str) -> BrowserResult<Arrival> {
        // To go to a fragment of the page that is open loads nothing.
        if url.contains('#') && self.navigate(url)?.is_none() {
            wait_for_page(&mut self.tab)?;
            self.reload()?;
            self.settle()
        } else {
            self.load(url)
        }
        .and_then(|arrival| self.tab.call(Command::ForgetHistory).map(|_| arrival))
    }

    /// Sends a command and waits for it, even after the run has halted or the tab has ended.
    fn finish(&mut self, command: Command, timeout: Duration) -> Option<Reply> {
        let plan = self.tab.protocol.plan(&self.tab.state.window.id, command);
        self.tab.connection.finish(plan, timeout)
    }
}

/// Scripts return large values as JSON in a string.
fn parse_json<T: DeserializeOwned>(returned: &Value) -> BrowserResult<T> {
    parse_leniently(text(returned).as_bytes())
        .map_err(|why| BrowserError::Protocol(why.to_string()))
}

fn cookies_in(all: &Value) -> Vec<Cookie> {
    items(all).filter_map(|cookie| Cookie::deserialize(cookie).ok()).collect()
}

impl Drop for Page {
    /// In a browser that lives on, closes statewalk's windows, and hands a borrowed one back alive
    /// and without statewalk's scripts.
    fn drop(&mut self) {
        let lives_on = matches!(self.ownership, Ownership::Context | Ownership::BorrowedWindow);
        if !lives_on || self.tab.state.window.id.is_empty() {
            return;
        }
        self.tab.close_windows(self.is_borrowed(), LEAVING_TIMEOUT);
        if self.is_borrowed() {
            if self.finish(Command::PingPage, LEAVING_TIMEOUT).is_none() {
                self.finish(Command::StopScript, LEAVING_TIMEOUT);
            }
            self.finish(Command::Leave, LEAVING_TIMEOUT);
        }
    }
}
