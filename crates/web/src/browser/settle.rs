//! Waits for what an action caused: navigations, popups, requests, timers and motion.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::protocol::Command;
use super::requests::PageFailure;
use super::tab::{Tab, Trouble, returned_value};
use super::window::Loading;

/// The most that hooks/settle.js waits by itself.
const LONGEST_IN_PAGE: Duration = Duration::from_millis(2500);
const LONGEST_REQUEST: Duration = Duration::from_secs(5);
/// Less while a page loads, which is when most long polls begin.
const LONGEST_REQUEST_ON_LOADING: Duration = Duration::from_secs(3);
const LONGEST_PARSING: Duration = Duration::from_secs(15);
/// A requested navigation or popup that has not begun by now was called off.
const NAVIGATION_START: Duration = Duration::from_millis(250);
/// How often a page that is still loading is asked whether it is alive.
const PULSE: Duration = Duration::from_millis(250);
/// A page that keeps starting requests or navigations is taken as it is after this many.
const MOST_ROUNDS: u32 = 10;
const DEEPEST_POPUP: usize = 3;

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

/// How to wait. See `settle` in hooks/settle.js.
#[derive(Default)]
pub(super) struct Manner {
    pub patient: bool,
    pub with_frame: bool,
    pub hasty: bool,
    /// The timers that were found to repeat for ever.
    pub loops: BTreeSet<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settled {
    reacted: bool,
    is_unfinished: bool,
    loops: Vec<String>,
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
        tab.watch.openers.len() < DEEPEST_POPUP && tab.watch.popups_entered < DEEPEST_POPUP;
    let entered = tab.watch.popups.pop_if(|_| may_enter);
    tab.close_new_popups();
    let Some(popup) = entered else { return Ok(false) };
    tab.watch.popups_entered += 1;
    let opener = std::mem::replace(&mut tab.watch.window, popup);
    tab.watch.openers.push(opener);
    Ok(true)
}

fn settle_window(tab: &mut Tab, manner: &mut Manner) -> Result<Arrival, Trouble> {
    let mut reacted = false;
    for _ in 0..MOST_ROUNDS {
        wait_for_page(tab)?;
        let has_loaded = tab.watch.window.requests.has_loaded_a_page;
        let longest = if has_loaded { LONGEST_REQUEST_ON_LOADING } else { LONGEST_REQUEST };
        if !tab.wait_until(longest, |watch| !watch.window.requests.any_awaited())? {
            tab.watch.window.requests.stop_waiting();
        }
        if let Some(failure) = tab.watch.window.requests.page_failure.clone() {
            return Ok(match failure {
                PageFailure::Status(status) => Arrival::ErrorPage(status),
                PageFailure::Network(reason) => Arrival::NetworkError(reason),
            });
        }
        tab.watch.window.requests.progressed = false;
        let settled = settle_frames(tab, manner)?;
        reacted |= settled.reacted;
        let has_uploaded = answer_choosers(tab)?;
        let window = &tab.watch.window;
        let is_quiet = window.loading == Loading::Done
            && !window.requests.any_awaited()
            && !window.requests.progressed;
        if is_quiet && !settled.is_unfinished && !has_uploaded {
            break;
        }
    }
    reacted |= tab.watch.reacted || tab.watch.window.requests.action_made_any();
    Ok(tab.watch.window.blocked.take().map_or(Arrival::Settled { reacted }, Arrival::Blocked))
}

fn settle_frames(tab: &mut Tab, manner: &mut Manner) -> Result<Settled, Trouble> {
    let Manner { patient, with_frame, hasty, loops } = &*manner;
    let how =
        [json!({ "patient": patient, "withFrame": with_frame, "hasty": hasty, "loops": loops })];
    let tickets = tab.send_to_all_hooks("settle", &how);
    let mut all = Settled::default();
    for (place, reply) in tab.replies(&tickets, LONGEST_IN_PAGE)?.into_iter().enumerate() {
        // Without an answer, the page went away under the script.
        let answer =
            reply.and_then(returned_value).ok().and_then(|value| Settled::deserialize(value).ok());
        all.is_unfinished |= answer.as_ref().map_or(place == 0, |answer| answer.is_unfinished);
        all.reacted |= answer.as_ref().is_some_and(|answer| answer.reacted);
        manner.loops.extend(answer.into_iter().flat_map(|answer| answer.loops));
    }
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
            Loading::Started => LONGEST_PARSING,
            Loading::Parsed => LONGEST_REQUEST_ON_LOADING,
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
            // Any answer will do: only a page that is stuck gives none.
            let pulse = tab.send(Command::Pulse);
            tab.replies(&[pulse], Duration::ZERO)?;
        }
    }
}
