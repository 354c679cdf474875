//! Opens the app afresh, and recovers from whatever goes wrong in it.

use std::time::{Duration, Instant};

use statewalk_core::{Doubt, Outcome};

use super::WebApp;
use crate::browser::{Arrival, Need, Page, Sighting, Trouble, is_about_certificate};
use crate::{Error, faults};

/// How often opening the app may fail in a row before the run does.
const MAX_ATTEMPTS: u32 = 3;
/// How long a server that has answered before may take to come back, as after a crash and a restart.
const MAX_OUTAGE: Duration = Duration::from_secs(15);
const OUTAGE_POLL: Duration = Duration::from_millis(500);

impl WebApp {
    /// Tries again as long as the failure may pass.
    pub(super) fn open_patiently(&mut self) -> Result<Outcome, Error> {
        let (started, mut attempts, mut retries) = (Instant::now(), 0, 0);
        let mut outage = None;
        loop {
            self.evidence.begin_walk();
            let began = Instant::now();
            let opened = self.open();
            if self.was_opening_throttled(&mut retries)? {
                continue;
            }
            attempts += 1;
            match opened {
                Err(Error::Unreachable { reason, .. })
                    if self.has_opened && started.elapsed() < MAX_OUTAGE =>
                {
                    outage = Some(reason);
                    // The next attempt notices if the run has halted.
                    _ = self.pause(OUTAGE_POLL);
                }
                Err(Error::Halted) => {
                    match outage {
                        Some(reason) => self.unanswered.push(format!(
                            "The time ended while the server was away ({reason}). Check its log."
                        )),
                        None if self.has_opened => self.note_the_cut(began),
                        None => {}
                    }
                    return Err(Error::Halted);
                }
                Err(error @ (Error::StoodDown | Error::Unreachable { .. })) => return Err(error),
                Err(error)
                    if attempts < MAX_ATTEMPTS
                        && (self.has_opened || matches!(error, Error::Browser(_))) => {}
                result => return result,
            }
        }
    }

    /// Leaves a browser that holds nothing of the app, and the app's data as they were at first.
    fn clean_page(&mut self) -> Result<Page, Error> {
        if let Some(page) = &mut self.page {
            page.close_all_popups();
            page.collect_coverage(&mut self.coverage);
            self.visitor.leave(page);
            page.swap_servers(&mut self.servers);
        }
        let background = self.page.take_if(|page| page.is_worn()).map(|page| page.background());
        // Whatever goes wrong belongs to the page that is being thrown away.
        let mut page = match self.page.take() {
            Some(page) => page,
            None => Page::launch(
                &self.browser,
                &self.settings,
                &self.visitor.rules,
                Need::Replacement,
                &self.budget,
            )?,
        };
        background.into_iter().for_each(|background| page.set_background(background));
        page.start_afresh(&self.visitor.session.state)?;
        self.site.restore_data(&self.budget)?;
        if self.settings.access.reset_command.is_some() {
            self.visitor.forget_forms();
        }
        self.settings.pins.iter().try_for_each(|pins| page.pin(pins, self.next_clock))?;
        self.is_clock_set_back = self.next_clock.is_some();
        page.set_hasty(self.is_hasty);
        page.swap_servers(&mut self.servers);
        Ok(page)
    }

    fn open(&mut self) -> Result<Outcome, Error> {
        let page = self.clean_page()?;
        let page = self.page.insert(page);
        let start = self.start.as_str();
        let url = self.visitor.scrubbed(start.into());
        page.set_lenient(true);
        let arrival = page.open(start);
        let servers = page.servers();
        let is_down =
            servers.are_disturbed && servers.gone.contains(&self.visitor.rules.scope.origin.0);
        let outcome = match arrival {
            // The page itself has come from the browser's cache.
            Ok(Arrival::Settled { .. }) if is_down => {
                return Err(Error::Unreachable { url, reason: "it refused the connection".into() });
            }
            Ok(Arrival::Settled { .. }) => self.visitor.enter(page, start),
            // A 500 is the app's own failure, and so a finding.
            Ok(Arrival::ErrorPage(500)) => Ok(self.visitor.lost()),
            // Such a page may hold the form, or a link to it.
            Ok(Arrival::ErrorPage(401 | 403))
                if self.visitor.session.is_wanted() && !page.has_authenticated() =>
            {
                self.visitor.enter(page, start)
            }
            Ok(Arrival::ErrorPage(status @ 401)) => {
                let reason =
                    format!("{url} answered {status}. Check --basic-auth, --header or --cookie");
                Err(Trouble::SignIn(reason))
            }
            Ok(Arrival::ErrorPage(status)) => {
                return Err(Error::Unreachable { url, reason: format!("it answered {status}") });
            }
            Ok(Arrival::Blocked(elsewhere)) if self.visitor.session.is_given() => {
                Err(Trouble::SignIn(format!(
                    "{url} leads to {elsewhere}, as if the given session had ended. Give a fresh one, or add that origin with --allow-origin"
                )))
            }
            Ok(Arrival::Blocked(elsewhere)) => return Err(Error::Redirected { url, elsewhere }),
            Ok(Arrival::NetworkError(reason)) if is_about_certificate(&reason) => {
                return Err(Error::Certificate { url });
            }
            Ok(Arrival::NetworkError(reason))
                if self.settings.remote.is_some()
                    && self.site.is_on_loopback()
                    && !self.has_opened =>
            {
                return Err(Error::NotFromThere { url, reason });
            }
            Ok(Arrival::NetworkError(reason)) => return Err(Error::Unreachable { url, reason }),
            Err(Trouble::NoReply) => {
                self.page = None;
                return Err(Error::Unreachable { url, reason: "it did not answer".into() });
            }
            Err(trouble) => Err(trouble),
        };
        if matches!(outcome, Err(Trouble::SignIn(_))) && page.lacks_its_own_script() {
            // That is why there is no way to sign in, and it is the app's failure.
            return Ok(self.visitor.lost());
        }
        outcome.or_else(|trouble| self.recover(trouble, "opening the app"))
    }

    /// Turns trouble into a finding if it is the app's doing, and drops the browser.
    fn recover(&mut self, trouble: Trouble, after: &str) -> Result<Outcome, Error> {
        if matches!(trouble, Trouble::Halted | Trouble::SignIn(_)) {
            return Err(trouble.into());
        }
        tracing::debug!(
            trouble = self.visitor.scrubbed(trouble.to_string()),
            after,
            "dropping the browser"
        );
        let Some(mut page) = self.page.take() else { return Ok(Outcome::Lost) };
        let trouble = page.root_of(trouble);
        page.swap_servers(&mut self.servers);
        // A dying browser fails requests too. What the app did wrong shows again at the next try.
        if !matches!(trouble, Trouble::BrowserGone) {
            self.evidence.sightings.extend(page.take_sightings());
        }
        let origin = &self.visitor.rules.scope.origin;
        let fault = match trouble {
            Trouble::Unresponsive => {
                let limit = Duration::from_millis(self.settings.hang_after_millis);
                let message = format!("The page did not respond for {limit:?}");
                faults::hang(&message, &page.running_frames(), after, origin)
            }
            Trouble::NoReply => {
                faults::hang("The server did not answer the request for a page", &[], after, origin)
            }
            Trouble::Crashed => faults::crash(after),
            Trouble::Closed => return Ok(Outcome::Left("a closed window".into())),
            other => return Err(other.into()),
        };
        let doubt = Some(Doubt::BusyMachine);
        self.evidence.sightings.push(Sighting::new(fault, page.action_number(), doubt));
        Ok(Outcome::Lost)
    }

    /// A browser or a sign-in that failed only ends the run if it does so at the next reset too.
    pub(super) fn recover_midway(
        &mut self,
        trouble: Trouble,
        after: &str,
    ) -> Result<Outcome, Error> {
        match self.recover(trouble, after) {
            Err(Error::Browser(_)) if self.aborted.insert(after.into()) => Ok(Outcome::Aborted),
            Err(Error::Browser(_)) => Ok(Outcome::Lost),
            Err(Error::SignInFailed { .. }) => Ok(Outcome::Left("a lost session".into())),
            result => result,
        }
    }
}
