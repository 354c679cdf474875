//! Waits for what an action caused: navigations, popups and requests here, and the rest in hooks/settle.js.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::protocol::Command;
use super::requests::{MAX_ON_LOADING, MAX_READ, PageFailure};
use super::tab::{Tab, Trouble, returned_value};
use super::window::{Loading, Window};

/// The most that hooks/settle.js waits before it answers.
const MAX_IN_PAGE: Duration = Duration::from_millis(2500);
/// Each wait has a limit of its own. This one ends a page that starts one after another.
const MAX_SETTLING: Duration = Duration::from_secs(40);
pub(super) const MAX_LINGERING: Duration = Duration::from_secs(30);
const MAX_BRIEF_LINGERING: Duration = Duration::from_secs(2);
const MAX_PARSING: Duration = Duration::from_secs(15);
/// Most bodies follow their headers at once. The hooks wait for a slower one if the page reads it.
const MAX_BODY: Duration = Duration::from_millis(20);
const MAX_BODY_UNHOOKED: Duration = Duration::from_millis(500);
/// A requested navigation or popup that has not begun by now was called off.
const NAVIGATION_START: Duration = Duration::from_millis(250);
/// How often a page that is still loading is asked whether it is alive.
const PULSE: Duration = Duration::from_millis(250);
/// A page that keeps starting requests or navigations is taken as it is after this many.
const MAX_ROUNDS: u32 = 10;
const MAX_POPUP_DEPTH: usize = 3;

/// Where the tab is once things are quiet.
#[derive(Debug)]
pub(crate) enum Arrival {
    Settled {
        reacted: bool,
    },
    /// It would have gone to this place, where it may not.
    Blocked(String),
    ErrorPage(u64),
    NetworkError(String),
}

/// How to wait, and what the page has said of the current action. See `Manner` in hooks/settle.js.
#[derive(Default)]
pub(super) struct Manner {
    /// Set while all that any action has left is waited for.
    pub lingering: Option<Lingering>,
    pub with_frame: bool,
    pub hasty: bool,
    pub has_fast_forwarded: bool,
    /// The action has left a timer or a worker that may yet fail.
    pub has_pending_work: bool,
    /// The keys of the timers, messages and busy signs that never end. See hooks/background.js.
    pub background: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Lingering {
    pub since: Instant,
    pub patience: Duration,
}

impl Manner {
    /// Whether it lingers, and still has time for that.
    fn is_patient(&self) -> bool {
        self.lingering.is_some_and(|Lingering { since, patience }| since.elapsed() < patience)
    }

    /// How far off a timer may be that lingering waits for. Firing one early takes no time, so in
    /// haste only a brief look leaves any out.
    fn horizon(&self) -> Duration {
        let patience = self.lingering.map_or(Duration::ZERO, |lingering| lingering.patience);
        if self.hasty && patience > MAX_BRIEF_LINGERING { MAX_LINGERING } else { patience }
    }

    fn has_lingered_in_vain(&self) -> bool {
        self.lingering.is_some_and(|lingering| lingering.since.elapsed() >= MAX_LINGERING)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settled {
    reacted: bool,
    is_unfinished: bool,
    is_waiting: bool,
    has_pending_work: bool,
    has_fast_forwarded: bool,
    background: Vec<String>,
}

pub(super) fn settle(tab: &mut Tab, manner: &mut Manner) -> Result<Arrival, Trouble> {
    loop {
        let arrival = match settle_window(tab, manner) {
            // The popup has closed itself, and its opener may be busy with the result.
            Err(Trouble::Protocol(_)) => continue,
            result => result?,
        };
        let is_in_popup = !tab.watch.openers.is_empty();
        if is_in_popup && !matches!(arrival, Arrival::Settled { .. }) {
            tab.close_popup();
        } else if !(matches!(arrival, Arrival::Settled { .. }) && enter_popup(tab)?) {
            return Ok(arrival);
        }
    }
}

/// Moves on to the popup that has just opened, if one has. Any others are closed.
fn enter_popup(tab: &mut Tab) -> Result<bool, Trouble> {
    match tab.wait_until(NAVIGATION_START, |watch| !watch.expects_popup) {
        Ok(_) | Err(Trouble::Protocol(_)) => tab.watch.expects_popup = false,
        Err(trouble) => return Err(trouble),
    }
    // A page that opens one popup after another must not hold up the step.
    let may_enter =
        tab.watch.openers.len() < MAX_POPUP_DEPTH && tab.watch.popups_entered < MAX_POPUP_DEPTH;
    let entered = tab.watch.popups.pop_if(|_| may_enter);
    tab.close_new_popups();
    let Some(popup) = entered else { return Ok(false) };
    tab.watch.popups_entered += 1;
    let opener = std::mem::replace(&mut tab.watch.window, popup);
    tab.watch.openers.push(opener);
    Ok(true)
}

fn settle_window(tab: &mut Tab, manner: &mut Manner) -> Result<Arrival, Trouble> {
    let (started, mut rounds, mut reacted) = (Instant::now(), 0, false);
    while rounds < MAX_ROUNDS && started.elapsed() < MAX_SETTLING {
        wait_for_page(tab)?;
        wait_for_requests(tab, manner, started)?;
        if let Some(failure) = tab.watch.window.requests.page_failure.clone() {
            return Ok(match failure {
                PageFailure::Status(status) => Arrival::ErrorPage(status),
                PageFailure::Network(reason) => Arrival::NetworkError(reason),
            });
        }
        tab.watch.window.requests.progressed = false;
        let gives_up = manner.has_lingered_in_vain();
        if gives_up {
            tab.watch.window.requests.give_up_pending();
            tab.watch.window.responses.keepalives.give_up_pending();
        }
        let settled = settle_frames(tab, manner, gives_up)?;
        reacted |= settled.reacted;
        let has_uploaded = answer_choosers(tab)?;
        let window @ Window { loading, requests, .. } = &tab.watch.window;
        let is_owed =
            requests.any_awaited() || (manner.is_patient() && window.has_pending_request(true));
        let is_quiet = *loading == Loading::Done && !is_owed && !requests.progressed;
        if gives_up || (is_quiet && !settled.is_unfinished && !settled.is_waiting && !has_uploaded)
        {
            break;
        }
        rounds += u32::from(!settled.is_waiting);
    }
    // Most beacons are answered at once, and need not be followed up then.
    tab.wait_until(MAX_BODY, |watch| !watch.window.responses.keepalives.any_pending(false))?;
    reacted |= tab.watch.reacted || tab.watch.window.requests.action_made_any();
    Ok(tab.watch.window.blocked.take().map_or(Arrival::Settled { reacted }, Arrival::Blocked))
}

/// Waits for each of the action's requests until its own limit, and for all that are pending if it lingers.
fn wait_for_requests(tab: &mut Tab, manner: &Manner, started: Instant) -> Result<(), Trouble> {
    let max_body = if tab.is_hooked { MAX_BODY } else { MAX_BODY_UNHOOKED };
    let since = Instant::now();
    while !manner.has_lingered_in_vain() && started.elapsed() < MAX_SETTLING {
        let lingers = manner.is_patient();
        let window = &mut tab.watch.window;
        let left = match window.requests.drop_overdue(max_body) {
            Some(left) => left,
            None if lingers && window.has_pending_request(true) => PULSE,
            None => break,
        };
        window.requests.progressed = false;
        let has_progressed = tab.wait_until(left.min(PULSE), |watch| {
            let window @ Window { requests, .. } = &watch.window;
            requests.progressed || !(requests.any_awaited() || window.has_pending_request(lingers))
        })?;
        // A page that is stuck tells of no answer.
        if !has_progressed && since.elapsed() > MAX_READ {
            take_pulse(tab)?;
        }
    }
    Ok(())
}

fn settle_frames(tab: &mut Tab, manner: &mut Manner, gives_up: bool) -> Result<Settled, Trouble> {
    let (requests, patient) = (&tab.watch.window.requests, manner.is_patient());
    let how = [json!({
        "patient": patient,
        "patience": manner.horizon().as_secs_f64() * 1000.0,
        "givesUp": gives_up,
        "withFrame": manner.with_frame,
        "hasty": manner.hasty,
        "hasFastForwarded": manner.has_fast_forwarded,
        "hasOpenRequest": requests.any_pending(patient),
        "hasWritten": requests.has_written,
        "background": manner.background,
    })];
    let tickets = tab.send_to_all_hooks("settle", &how);
    let mut all = Settled::default();
    for (index, reply) in tab.replies(&tickets, MAX_IN_PAGE)?.into_iter().enumerate() {
        let answer =
            reply.and_then(returned_value).ok().and_then(|value| Settled::deserialize(value).ok());
        // Without an answer, the page went away under the script.
        let answer = answer.unwrap_or(Settled { is_unfinished: index == 0, ..Settled::default() });
        all.reacted |= answer.reacted;
        all.is_unfinished |= answer.is_unfinished;
        all.is_waiting |= answer.is_waiting;
        all.has_pending_work |= answer.has_pending_work;
        manner.has_fast_forwarded |= answer.has_fast_forwarded;
        // See hooks/busy.js.
        let is_overdue = answer.background.iter().any(|key| key.starts_with("overdue "));
        tab.watch.servers.has_kept_a_page_waiting |=
            is_overdue && tab.watch.window.requests.any_pending(false);
        manner.background.extend(answer.background);
    }
    manner.has_pending_work = all.has_pending_work;
    Ok(all)
}

/// Gives a sample file to each input that has asked for one. Returns whether any had.
fn answer_choosers(tab: &mut Tab) -> Result<bool, Trouble> {
    let choosers = std::mem::take(&mut tab.watch.choosers);
    let tickets = Vec::from_iter(choosers.iter().map(|each| tab.send(Command::Upload(each))));
    tab.replies(&tickets, Duration::ZERO)?;
    Ok(!choosers.is_empty())
}

/// Waits until the page has loaded, or has been parsed and is only missing slow extras.
pub(super) fn wait_for_page(tab: &mut Tab) -> Result<(), Trouble> {
    let mut since = Instant::now();
    loop {
        let stage = tab.watch.window.loading;
        let longest = match stage {
            Loading::Done => return Ok(()),
            Loading::Requested => NAVIGATION_START,
            Loading::Started => MAX_PARSING,
            Loading::Parsed => MAX_ON_LOADING,
        };
        if tab.wait_until(PULSE, |watch| watch.window.loading != stage)?
            || tab.is_waiting_for_server()?
        {
            since = Instant::now();
        } else if since.elapsed() >= longest {
            tab.watch.window.loading = Loading::Done;
            if stage != Loading::Requested {
                tab.watch.window.requests.stop_waiting();
            }
        } else {
            take_pulse(tab)?;
        }
    }
}

/// Any answer will do: only a page that is stuck gives none.
fn take_pulse(tab: &mut Tab) -> Result<(), Trouble> {
    let pulse = tab.send(Command::Pulse);
    tab.replies(&[pulse], Duration::ZERO).map(drop)
}
