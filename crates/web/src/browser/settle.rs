//! Waits for what an action caused: navigations, popups and requests here, and the rest in hooks/settle.js.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::dialogs::OtherAnswer;
use super::error::{BrowserError, BrowserResult};
use super::protocol::Command;
use super::requests::{LOADING_TIMEOUT, PageFailure, READ_TIMEOUT};
use super::tab::{Tab, returned_value};
use super::window::{Loading, Window};

/// The most that hooks/settle.js waits before it answers.
const IN_PAGE_TIMEOUT: Duration = Duration::from_millis(2500);
/// Each wait has a limit of its own. This one ends a page that starts one after another.
const SETTLE_TIMEOUT: Duration = Duration::from_secs(40);
pub(super) const MAX_LATE_WAIT: Duration = Duration::from_secs(30);
const MAX_SHORT_LATE_WAIT: Duration = Duration::from_secs(2);
const PARSE_TIMEOUT: Duration = Duration::from_secs(15);
/// Most bodies follow their headers at once. The hooks wait for a slower one if the page reads it.
const BODY_TIMEOUT: Duration = Duration::from_millis(20);
const UNHOOKED_BODY_TIMEOUT: Duration = Duration::from_millis(500);
/// A requested navigation or popup that has not begun by now was called off.
const NAVIGATION_START: Duration = Duration::from_millis(250);
/// How often a page that is still loading is asked whether it is alive.
const PING_INTERVAL: Duration = Duration::from_millis(250);
/// A page that keeps starting requests or navigations is taken as it is after this many.
const MAX_ROUNDS: u32 = 10;
const MAX_POPUP_DEPTH: usize = 3;

/// Where the tab is once things are quiet.
#[derive(Debug)]
pub(crate) enum Arrival {
    Settled {
        reacted: bool,
    },
    /// It would have gone to this destination, which is out of scope.
    Blocked(String),
    ErrorPage(u64),
    NetworkError(String),
}

/// How to wait, and what the page has said of the current action. See `SettleOptions` in hooks/settle.js.
#[derive(Default)]
pub(super) struct SettleState {
    /// Set while waiting for late faults, from the work that any action has left.
    pub late_wait: Option<LateWait>,
    pub with_frame: bool,
    pub may_fast_forward: bool,
    pub has_fast_forwarded: bool,
    /// The action has left a timer or a worker that may yet fail.
    pub has_pending_work: bool,
    /// A timer may take the page elsewhere.
    pub may_redirect: bool,
    /// The page has a socket or a stream open.
    pub is_listening: bool,
    /// See `stuck` in hooks/busy.js.
    pub stuck_indicator: Option<String>,
    /// The keys of the timers, messages and busy indicators that never end. See hooks/background.js.
    pub background: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub(super) struct LateWait {
    pub since: Instant,
    pub timeout: Duration,
}

impl SettleState {
    /// Whether it waits for late faults, and still has time for that.
    fn is_waiting_for_late_faults(&self) -> bool {
        self.late_wait.is_some_and(|LateWait { since, timeout }| since.elapsed() < timeout)
    }

    /// How far off a timer may be and still be waited for. Firing one early takes no time, so with
    /// fast-forward only a short wait leaves any out.
    fn horizon(&self) -> Duration {
        let timeout = self.late_wait.map_or(Duration::ZERO, |late_wait| late_wait.timeout);
        if self.may_fast_forward && timeout > MAX_SHORT_LATE_WAIT { MAX_LATE_WAIT } else { timeout }
    }

    fn has_late_wait_expired(&self) -> bool {
        self.late_wait.is_some_and(|late_wait| late_wait.since.elapsed() >= MAX_LATE_WAIT)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settled {
    reacted: bool,
    is_unfinished: bool,
    is_waiting: bool,
    has_pending_work: bool,
    may_redirect: bool,
    is_listening: bool,
    has_fast_forwarded: bool,
    stuck_indicator: Option<String>,
    background: Vec<String>,
}

pub(super) fn settle(tab: &mut Tab, settling: &mut SettleState) -> BrowserResult<Arrival> {
    loop {
        let arrival = match settle_window(tab, settling) {
            // The popup has closed itself, and its opener may be busy with the result.
            Err(BrowserError::Protocol(_)) => continue,
            result => result?,
        };
        let is_in_popup = !tab.state.openers.is_empty();
        if is_in_popup && !matches!(arrival, Arrival::Settled { .. }) {
            tab.close_popup();
        } else if !(matches!(arrival, Arrival::Settled { .. }) && enter_popup(tab)?) {
            return Ok(arrival);
        }
    }
}

/// Moves on to the popup that has just opened, if one has. Any others are closed.
fn enter_popup(tab: &mut Tab) -> BrowserResult<bool> {
    match tab.wait_until(NAVIGATION_START, |state| !state.expects_popup) {
        Ok(_) | Err(BrowserError::Protocol(_)) => tab.state.expects_popup = false,
        Err(error) => return Err(error),
    }
    // A page that opens one popup after another must not hold up the step.
    let may_enter =
        tab.state.openers.len() < MAX_POPUP_DEPTH && tab.state.popups_entered < MAX_POPUP_DEPTH;
    let entered = tab.state.popups.pop_if(|_| may_enter);
    tab.close_new_popups();
    let Some(popup) = entered else { return Ok(false) };
    tab.state.popups_entered += 1;
    let opener = std::mem::replace(&mut tab.state.window, popup);
    tab.state.openers.push(opener);
    Ok(true)
}

fn settle_window(tab: &mut Tab, settling: &mut SettleState) -> BrowserResult<Arrival> {
    let (started, mut rounds, mut reacted) = (Instant::now(), 0, false);
    while rounds < MAX_ROUNDS && started.elapsed() < SETTLE_TIMEOUT {
        wait_for_page(tab)?;
        wait_for_requests(tab, settling, started)?;
        if let Some(failure) = tab.state.window.requests.page_failure.clone() {
            return Ok(match failure {
                PageFailure::Status(status) => Arrival::ErrorPage(status),
                PageFailure::Network(reason) => Arrival::NetworkError(reason),
            });
        }
        tab.state.window.requests.progressed = false;
        let gives_up = settling.has_late_wait_expired();
        if gives_up {
            tab.state.window.requests.give_up_pending();
            tab.state.window.responses.keepalives.give_up_pending();
        }
        let settled = settle_frames(tab, settling, gives_up)?;
        reacted |= settled.reacted;
        let has_uploaded = answer_choosers(tab)?;
        let window @ Window { loading, requests, .. } = &tab.state.window;
        let is_owed = requests.any_awaited()
            || (settling.is_waiting_for_late_faults() && window.has_pending_request(true));
        let is_quiet = *loading == Loading::Done && !is_owed && !requests.progressed;
        if gives_up || (is_quiet && !settled.is_unfinished && !settled.is_waiting && !has_uploaded)
        {
            break;
        }
        rounds += u32::from(!settled.is_waiting);
    }
    // Most beacons are answered at once, and need not be followed up then.
    tab.wait_until(BODY_TIMEOUT, |state| !state.window.responses.keepalives.any_pending(false))?;
    reacted |= tab.state.reacted || tab.state.window.requests.action_made_any();
    Ok(tab.state.window.blocked.take().map_or(Arrival::Settled { reacted }, Arrival::Blocked))
}

/// Waits for each of the action's requests until its own limit, and for all pending ones while
/// waiting for late faults.
fn wait_for_requests(tab: &mut Tab, settling: &SettleState, started: Instant) -> BrowserResult {
    let body_timeout = if tab.is_hooked { BODY_TIMEOUT } else { UNHOOKED_BODY_TIMEOUT };
    let since = Instant::now();
    while !settling.has_late_wait_expired() && started.elapsed() < SETTLE_TIMEOUT {
        let waits_for_late_faults = settling.is_waiting_for_late_faults();
        let window = &mut tab.state.window;
        let left = match window.requests.drop_overdue(body_timeout) {
            Some(left) => left,
            None if waits_for_late_faults && window.has_pending_request(true) => PING_INTERVAL,
            None => break,
        };
        window.requests.progressed = false;
        let has_progressed = tab.wait_until(left.min(PING_INTERVAL), |state| {
            let window @ Window { requests, .. } = &state.window;
            requests.progressed
                || !(requests.any_awaited() || window.has_pending_request(waits_for_late_faults))
        })?;
        // A page that is stuck reports no answers, so check that it is alive.
        if !has_progressed && since.elapsed() > READ_TIMEOUT {
            ping_page(tab)?;
        }
    }
    Ok(())
}

fn settle_frames(
    tab: &mut Tab,
    settling: &mut SettleState,
    gives_up: bool,
) -> BrowserResult<Settled> {
    let (requests, is_late) = (&tab.state.window.requests, settling.is_waiting_for_late_faults());
    let how = [json!({
        "isLateWait": is_late,
        "horizon": settling.horizon().as_secs_f64() * 1000.0,
        "givesUp": gives_up,
        "withFrame": settling.with_frame,
        "mayFastForward": settling.may_fast_forward,
        "hasFastForwarded": settling.has_fast_forwarded,
        "hasOpenRequest": requests.any_pending(is_late),
        "hasWritten": requests.has_written,
        "background": settling.background,
    })];
    let plan_ids = tab.send_to_all_hooks("settle", &how);
    let mut all = Settled::default();
    for (index, reply) in tab.replies(&plan_ids, IN_PAGE_TIMEOUT)?.into_iter().enumerate() {
        let answer =
            reply.and_then(returned_value).ok().and_then(|value| Settled::deserialize(value).ok());
        // Without an answer, the page went away under the script.
        let answer = answer.unwrap_or(Settled { is_unfinished: index == 0, ..Settled::default() });
        all.reacted |= answer.reacted;
        all.is_unfinished |= answer.is_unfinished;
        all.is_waiting |= answer.is_waiting;
        all.has_pending_work |= answer.has_pending_work;
        all.may_redirect |= answer.may_redirect;
        all.is_listening |= answer.is_listening;
        all.stuck_indicator = all.stuck_indicator.or(answer.stuck_indicator);
        settling.has_fast_forwarded |= answer.has_fast_forwarded;
        // See hooks/busy.js.
        let is_overdue = answer.background.iter().any(|key| key.starts_with("overdue "));
        tab.state.servers.has_kept_a_page_waiting |=
            is_overdue && tab.state.window.requests.any_pending(false);
        settling.background.extend(answer.background);
    }
    settling.stuck_indicator = all.stuck_indicator.take();
    settling.has_pending_work = all.has_pending_work;
    (settling.may_redirect, settling.is_listening) = (all.may_redirect, all.is_listening);
    Ok(all)
}

/// Gives a sample file to each input that has asked for one. Returns whether any had.
fn answer_choosers(tab: &mut Tab) -> BrowserResult<bool> {
    let choosers = std::mem::take(&mut tab.state.choosers);
    let may_guess = tab.state.dialogs.other_answer != Some(OtherAnswer::TextFile);
    let upload = |chooser| tab.send(Command::Upload { chooser, may_guess });
    let plan_ids = Vec::from_iter(choosers.iter().map(upload));
    let mut replies = tab.replies(&plan_ids, Duration::ZERO)?.into_iter().flatten();
    tab.state.dialogs.has_guessed_a_file_type |= replies.any(|reply| reply["value"] == true);
    Ok(!choosers.is_empty())
}

/// Waits until the page has loaded, or has been parsed and is only missing slow extras.
pub(super) fn wait_for_page(tab: &mut Tab) -> BrowserResult {
    let mut since = Instant::now();
    loop {
        let stage = tab.state.window.loading;
        let longest = match stage {
            Loading::Done => return Ok(()),
            Loading::Requested => NAVIGATION_START,
            Loading::Started => PARSE_TIMEOUT,
            Loading::Parsed => LOADING_TIMEOUT,
        };
        if tab.wait_until(PING_INTERVAL, |state| state.window.loading != stage)?
            || tab.is_waiting_for_server()?
        {
            since = Instant::now();
        } else if since.elapsed() >= longest {
            tab.state.window.loading = Loading::Done;
            if stage != Loading::Requested {
                tab.state.window.requests.stop_waiting();
            }
        } else {
            ping_page(tab)?;
        }
    }
}

/// Any answer will do: only a page that is stuck gives none.
fn ping_page(tab: &mut Tab) -> BrowserResult {
    let ping = tab.send(Command::PingPage);
    tab.replies(&[ping], Duration::ZERO).map(drop)
}
