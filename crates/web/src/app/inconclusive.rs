//! What only the web driver knows of why a run that found nothing proves nothing.

use std::time::{Duration, Instant};

use statewalk_core::{Record, StopReason};

use super::WebApp;
use crate::browser::{Page, Silence};
use crate::scope::{EXCLUDED, NOT_INCLUDED};

/// However long the step has already taken, an answer that is on its way gets this long.
const MIN_GRACE: Duration = Duration::from_secs(1);

impl WebApp {
    /// Lets the step that the run's time has cut short go on until it would count as a hang.
    pub(super) fn note_the_cut(&mut self, step_began: Instant) {
        let Some(page) =
            self.page.as_mut().filter(|_| self.budget.halt() == Some(StopReason::Time))
        else {
            return;
        };
        let limit = Duration::from_millis(self.settings.hang_after_millis);
        let who =
            match page.silence_within(limit.saturating_sub(step_began.elapsed()).max(MIN_GRACE)) {
                Some(Silence::Page) => "page",
                Some(Silence::Server) => "server",
                None => return,
            };
        self.unanswered.push(format!(
            "The time ended while the {who} was not answering. Give the run more --time to tell whether it hangs, or raise --hang-after if it is only slow."
        ));
    }

    pub(super) fn reasons_against_a_pass(&self, record: &Record) -> Vec<String> {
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
        reasons.extend(self.visitor.why_signed_out(&record.earlier_inconclusive));
        reasons.extend(self.why_filtered_out(record));
        reasons.into_iter().map(|reason| self.visitor.scrubbed(reason)).collect()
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
            && !self.visitor.rules.scope.includes_the_start()
        {
            Some(format!(
                "No page that the app leads to was allowed by {given}. Check that it matches what it should."
            ))
        } else {
            None
        }
    }
}
