//! Asks whether the session still stands, without disturbing the page that is being explored.

use std::time::{Duration, Instant};

use super::page::Page;
use super::sightings::Sighting;
use super::tab::Trouble;

const MAX_WAIT_FOR_A_TAB: Duration = Duration::from_secs(5);

/// What the current action has had to do with the server.
#[derive(Clone, Copy)]
pub(crate) struct Traffic {
    pub has_requested: bool,
    pub has_loaded_a_page: bool,
    pub has_written: bool,
    /// The app's origin has answered 401.
    pub was_unauthorized: bool,
    pub has_accepted_a_call: bool,
    /// With 401 or 403.
    pub has_denied_a_call: bool,
}

impl Page {
    pub fn traffic(&self) -> Traffic {
        let window = &self.tab.watch.window;
        let (has_loaded_a_page, has_written) =
            (window.requests.has_loaded_a_page, self.has_written());
        Traffic {
            has_requested: window.requests.action_made_any() || has_loaded_a_page || has_written,
            has_loaded_a_page,
            has_written,
            was_unauthorized: window.responses.was_unauthorized,
            has_accepted_a_call: window.responses.has_accepted_a_call,
            has_denied_a_call: window.responses.has_denied_a_call,
        }
    }

    /// How the server answered the first call that the open page made since then, if that is known.
    pub fn first_call_status(&mut self, since: Instant) -> Option<u64> {
        let millis = since.elapsed().as_secs_f64() * 1000.0;
        self.ask_reader(None, "firstCallStatus", &[millis.into()]).ok()?.as_u64()
    }

    /// Opens the URL in a tab above this one, and returns whether a tab came of it. Once the page
    /// has settled, that tab is acted on, unless it was stopped or shows an error.
    pub fn open_tab(&mut self, url: &str) -> Result<bool, Trouble> {
        if self.is_borrowed() {
            return Ok(false);
        }
        self.tab.watch.popups_entered = 0;
        match self.ask_reader(None, "openTab", &[url.into()]) {
            Ok(answer) if answer == true => {
                self.tab.wait_until(MAX_WAIT_FOR_A_TAB, |watch| !watch.popups.is_empty())
            }
            Ok(_) | Err(Trouble::Protocol(_)) => Ok(false),
            Err(trouble) => Err(trouble),
        }
    }

    /// Gives back sightings that were taken, to be taken again with the step.
    pub fn put_back_sightings(&mut self, sightings: Vec<Sighting>) {
        sightings.into_iter().for_each(|sighting| self.tab.watch.sightings.add(sighting, None));
    }
}
