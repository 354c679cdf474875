//! What the driver asks of a page to learn what went wrong in it.

use std::time::Duration;

use serde_json::json;

use super::page::Page;
use super::protocol::Command;
use super::responses::{Servers, Throttled};
use super::sightings::Sighting;
use super::tab::Trouble;
use super::watch::Watch;
use crate::scripts::SOURCES_AROUND;

/// Who has left the current action unanswered.
pub(crate) enum Silence {
    Page,
    Server,
}

impl Page {
    pub fn take_sightings(&mut self) -> Vec<Sighting> {
        self.tab.watch.sightings.take()
    }

    /// Counts every action and every page that statewalk has opened in this browser.
    pub fn action_number(&self) -> u64 {
        self.tab.watch.action
    }

    pub fn lacks_its_own_script(&self) -> bool {
        self.tab.watch.sightings.has_any("script_failed")
    }

    pub fn servers(&self) -> &Servers {
        &self.tab.watch.servers
    }

    /// Exchanges what this browser knows of the servers, so that it can outlive the browser.
    pub fn swap_servers(&mut self, servers: &mut Servers) {
        std::mem::swap(&mut self.tab.watch.servers, servers);
    }

    /// The server's demand to slow down, if it has made one during the current action.
    pub fn take_throttled(&mut self) -> Option<Throttled> {
        self.tab.watch.servers.throttled.take()
    }

    /// Makes the error boundaries' errors sightings. Returns once they are.
    pub fn search_error_boundaries(&mut self) {
        if self.tab.is_hooked {
            let tickets = self.tab.send_to_all_hooks("reportErrorsInBoundaries", &[]);
            _ = self.tab.replies(&tickets, Duration::ZERO);
        }
    }

    /// The page's markup with this script's text, and the text of its other scripts, as far as they can be had.
    pub fn sources_around(&mut self, script: &str) -> (String, String) {
        self.run_beside_reader(&format!("({SOURCES_AROUND})({})", json!(script)))
            .unwrap_or_default()
    }

    /// After the run's time has ended: whether the step that it cut short stays unanswered for this long.
    pub fn silence_within(&mut self, grace: Duration) -> Option<Silence> {
        let (budget, patience) = (self.tab.budget.take(), self.tab.patience);
        self.tab.patience = grace;
        let has_answered = |watch: &Watch| {
            let requests = &watch.window.requests;
            requests.page_requested_at.is_none()
                && !(requests.has_written && requests.any_pending(false))
        };
        let silence = match self.tab.wait_until(grace, has_answered) {
            Ok(false) => Some(Silence::Server),
            _ => matches!(self.tab.call(Command::Pulse), Err(Trouble::Unresponsive))
                .then_some(Silence::Page),
        };
        (self.tab.budget, self.tab.patience) = (budget, patience);
        silence
    }
}
