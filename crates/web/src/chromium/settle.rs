//! Waits for what an action caused: navigations, requests, timers and motion.

use std::time::{Duration, Instant};

use serde_json::json;

use super::requests::PageFailure;
use super::tab::{Tab, Trouble, World, returned_value};
use super::watch::Loading;

/// The most that hooks/settle.js waits by itself.
const LONGEST_IN_PAGE: Duration = Duration::from_secs(2);
const LONGEST_REQUEST: Duration = Duration::from_secs(3);
const LONGEST_PARSING: Duration = Duration::from_secs(15);
/// A requested navigation that has not begun by now was called off.
const NAVIGATION_START: Duration = Duration::from_millis(250);
/// How often a page that is still loading is asked whether it is alive.
const PULSE: Duration = Duration::from_millis(250);
/// A page that keeps starting requests or navigations is taken as it is after this many.
const MOST_ROUNDS: u32 = 10;

/// Where the tab is once things are quiet.
#[derive(Debug)]
pub(crate) enum Arrival {
    Settled {
        reacted: bool,
    },
    /// It would have gone to this other origin.
    Blocked(String),
    ErrorPage(u64),
    NetworkError(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wait {
    /// Waits for a frame only if the page needs one.
    Brief,
    Frame,
    /// Waits for longer timers too.
    Patient,
}

pub(super) fn settle(tab: &mut Tab, wait: Wait) -> Result<Arrival, Trouble> {
    let mut reacted = false;
    for _ in 0..MOST_ROUNDS {
        wait_for_page(tab)?;
        if !tab.wait_until(LONGEST_REQUEST, |watch| !watch.requests.any_awaited())? {
            tab.watch.requests.stop_waiting();
        }
        if let Some(failure) = tab.watch.requests.page_failure.clone() {
            return Ok(match failure {
                PageFailure::Status(status) => Arrival::ErrorPage(status),
                PageFailure::Network(reason) => Arrival::NetworkError(reason),
            });
        }
        tab.watch.requests.progressed = false;
        let arguments = [(wait == Wait::Patient).into(), (wait != Wait::Brief).into()];
        let id = tab.send_script(World::Hooks, "settle", &arguments);
        match tab.reply(id, LONGEST_IN_PAGE).and_then(returned_value) {
            Ok(answer) => reacted |= answer == true,
            // The page went away under the script.
            Err(Trouble::Protocol(_)) => continue,
            Err(trouble) => return Err(trouble),
        }
        let requests = &tab.watch.requests;
        if tab.watch.loading == Loading::Done && !requests.any_awaited() && !requests.progressed {
            break;
        }
    }
    tab.close_popups();
    reacted |= tab.watch.reacted || tab.watch.requests.action_made_any();
    Ok(tab.watch.blocked.take().map_or(Arrival::Settled { reacted }, Arrival::Blocked))
}

/// Waits until the page has loaded, or has been parsed and is only missing slow extras.
pub(super) fn wait_for_page(tab: &mut Tab) -> Result<(), Trouble> {
    let mut since = Instant::now();
    loop {
        let stage = tab.watch.loading;
        let longest = match stage {
            Loading::Done => return Ok(()),
            Loading::Requested => NAVIGATION_START,
            Loading::Started => LONGEST_PARSING,
            Loading::Parsed => LONGEST_REQUEST,
        };
        if tab.wait_until(PULSE, |watch| watch.loading != stage)? || tab.is_waiting_for_server()? {
            since = Instant::now();
        } else if since.elapsed() >= longest {
            tab.watch.loading = Loading::Done;
            if stage != Loading::Requested {
                tab.watch.requests.stop_waiting();
            }
        } else {
            // Any answer will do: only a page that is stuck gives none.
            let pulse = tab.send("Page.getFrameTree", json!({}));
            tab.replies(&[pulse], Duration::ZERO)?;
        }
    }
}
