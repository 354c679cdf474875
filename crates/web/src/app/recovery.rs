//! Opens the app afresh, and recovers from whatever goes wrong in it.

use std::time::Duration;

use statewalk_core::Outcome;

use super::WebApp;
use crate::browser::{Arrival, Need, Page, Trouble, is_about_certificate};
use crate::{Error, faults};

impl WebApp {
    /// Leaves a browser that holds nothing of the app, and the app's data as they were at first.
    fn clean_page(&mut self) -> Result<Page, Error> {
        if let Some(page) = &mut self.page {
            page.close_all_popups();
            page.collect_coverage(&mut self.coverage);
            self.visitor.leave(page);
        }
        self.page.take_if(|page| page.is_worn());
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
        page.start_afresh(&self.visitor.session.state)?;
        self.site.restore_data(&self.budget)?;
        if self.settings.access.reset_command.is_some() {
            self.visitor.forget_forms();
        }
        self.settings.pins.iter().try_for_each(|pins| page.pin(pins))?;
        page.set_hasty(self.is_hasty);
        Ok(page)
    }

    pub(super) fn open(&mut self) -> Result<Outcome, Error> {
        let page = self.clean_page()?;
        let page = self.page.insert(page);
        let start = self.start.as_str();
        let url = self.visitor.scrubbed(start.into());
        page.set_lenient(true);
        let outcome = match page.open(start) {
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
        // A dying browser fails requests too. What the app did wrong shows again at the next try.
        if !matches!(trouble, Trouble::BrowserGone) {
            self.faults.extend(page.take_faults());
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
        self.faults.push(fault);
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
