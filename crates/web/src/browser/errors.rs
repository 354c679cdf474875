//! Makes a sighting of what a script threw or logged: which action caused it, and what else may have.

use statewalk_core::Doubt;

use super::reports::{Provenance, Report, frames_in};
use super::responses::Servers;
use super::sightings::{MissingScripts, Sighting};
use super::window::{Loading, Window};
use crate::faults::{self, BadRequest, Purpose, Thrown};
use crate::site::Origin;

pub(super) struct ErrorContext<'a> {
    pub window: &'a mut Window,
    pub origin: &'a Origin,
    pub servers: &'a Servers,
    pub action: u64,
}

impl ErrorContext<'_> {
    /// `announced` holds what the hooks have said of the next uncaught error.
    pub fn sighting_of(&mut self, thrown: Thrown, announced: &mut Provenance) -> Option<Sighting> {
        Some(match Report::within(&thrown) {
            Some(Report::Uncaught(provenance)) => {
                *announced = provenance;
                return None;
            }
            Some(Report::Caught { message, stack, reached_framework, provenance }) => {
                let caught =
                    Thrown { kind: "caught_exception", message, frames: frames_in(&stack) };
                let reached_framework = Some(reached_framework);
                Sighting { reached_framework, ..self.of_error(&caught, provenance) }
            }
            Some(Report::Body(error)) => {
                let is_foreign = !faults::is_same_site(&error.url, self.origin);
                let fault = faults::in_body(&error, self.origin)?;
                Sighting::new(
                    fault,
                    self.window.responses.just_answered().unwrap_or(self.action),
                    is_foreign.then_some(Doubt::OtherSite),
                )
            }
            Some(Report::Script { url }) => {
                let is_explained = self.window.responses.has_lost_a_script || self.is_leaving();
                if is_explained || !faults::is_own_script(&url, self.origin) {
                    return None;
                }
                let request = BadRequest { method: "GET", url: &url, purpose: Purpose::OwnScript };
                let what =
                    "failed: the browser refused to run it, as for a wrong type or integrity hash";
                Sighting::new(
                    faults::of_request("script_failed", &request, what, self.origin)?,
                    self.action,
                    None,
                )
            }
            Some(Report::Keepalive { url }) => {
                if faults::is_same_site(&url, self.origin) {
                    self.window.responses.note_keepalive(&url, self.action);
                }
                return None;
            }
            None if thrown.kind == "console_error" => {
                let fault = faults::in_script(&thrown, self.origin);
                let family =
                    (!fault.stack.is_empty()).then(|| faults::calls_in(&thrown, self.origin));
                Sighting { family, ..Sighting::new(fault, self.action, None) }
            }
            None => self.of_error(&thrown, std::mem::take(announced)),
        })
    }

    fn is_leaving(&self) -> bool {
        self.window.loading == Loading::Requested
            || self.window.requests.page_requested_at.is_some()
    }

    fn of_error(&self, thrown: &Thrown, provenance: Provenance) -> Sighting {
        let responses = &self.window.responses;
        let files = || thrown.frames.iter().filter(|frame| frame.url.starts_with("http"));
        let is_foreign = files().next().is_some()
            && files().all(|frame| !faults::is_same_site(&frame.url, self.origin));
        let doubts = [
            (self.servers.are_disturbed, Doubt::Outage),
            (self.is_leaving() && thrown.is_about_the_network(), Doubt::LeftMidRequest),
            (provenance.was_fast_forwarded, Doubt::FastForward),
            (is_foreign, Doubt::OtherSite),
        ];
        let doubt = doubts.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt));
        let missing_scripts = (!responses.missing_scripts.is_empty()).then(|| MissingScripts {
            urls: responses.missing_scripts.clone(),
            thrower: files().next().map(|frame| frame.url.clone()).unwrap_or_default(),
        });
        let action = match provenance.actions_ago {
            0 => responses.just_answered().unwrap_or(self.action),
            earlier => self.action.saturating_sub(earlier),
        };
        let fault = faults::in_script(thrown, self.origin);
        Sighting { missing_scripts, ..Sighting::new(fault, action, doubt) }
    }
}
