//! The web app as the engine sees it: reset, act, observe, and recover from whatever happens.

use std::time::Duration;

use statewalk_core::{
    Budget, Fault, FileCoverage, Observation, Outcome, PictureSize, Severity, Target,
};

use crate::chromium::{Aim, Arrival, Browser, Page, Trouble};
use crate::coverage::Tally;
use crate::offers::{Move, offers};
use crate::site::{Origin, Site};
use crate::{Error, Settings, faults};

/// How often a reset may fail in a row before the run does.
const MOST_RESET_ATTEMPTS: u32 = 3;

pub struct WebApp {
    settings: Settings,
    origin: Origin,
    browser: Browser,
    budget: Budget,
    /// `None` after a hang or crash, until the next reset starts another browser.
    page: Option<Page>,
    /// One for each offer of the latest observation.
    moves: Vec<Move>,
    faults: Vec<Fault>,
    coverage: Tally,
    has_opened: bool,
    // Last, so that it outlives the browser.
    site: Site,
}

impl WebApp {
    /// Checks the settings, serves the subject if it is local, and starts the browser.
    pub fn start(mut settings: Settings, budget: Budget) -> Result<Self, Error> {
        let site = Site::open(&settings.subject)?;
        if let Some(path) = &site.absolute_path {
            settings.subject = path.to_string_lossy().into_owned();
        }
        let browser = Browser::find(&settings.browser, settings.headed)?;
        let origin = site.origin();
        let page = Some(Page::launch(&browser, &settings, &origin, &budget)?);
        let (moves, faults) = Default::default();
        let coverage = Tally::new(false);
        Ok(Self {
            settings,
            origin,
            browser,
            budget,
            page,
            moves,
            faults,
            coverage,
            has_opened: false,
            site,
        })
    }

    /// The settings in a form that works from any working directory.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    fn open(&mut self) -> Result<Outcome, Error> {
        if let Some(mut worn) = self.page.take_if(|page| page.is_worn()) {
            worn.collect_coverage(&mut self.coverage);
        }
        let page = match &mut self.page {
            Some(page) => page,
            empty => empty.insert(Page::launch(
                &self.browser,
                &self.settings,
                &self.origin,
                &self.budget,
            )?),
        };
        let url = self.site.start.as_str();
        let unreachable = |reason: String| Error::Unreachable { url: url.into(), reason };
        if let Err(trouble) = page.forget_everything(&mut self.coverage) {
            // Whatever went wrong belongs to the page that is being thrown away.
            self.page = None;
            return Err(trouble.into());
        }
        let opened = match page.open(url) {
            Ok(Arrival::Blocked(elsewhere)) => {
                return Err(Error::Redirected { url: url.into(), elsewhere });
            }
            Ok(Arrival::NetworkError(reason)) => return Err(unreachable(reason)),
            // A 500 is the app's own failure, and so a finding.
            Ok(Arrival::ErrorPage(status)) if status != 500 => {
                return Err(unreachable(format!("it answered {status}")));
            }
            Err(Trouble::NoReply) => {
                self.page = None;
                return Err(unreachable("it did not answer".into()));
            }
            other => other,
        };
        let outcome = opened.and_then(|arrival| self.outcome_of(arrival));
        outcome.or_else(|trouble| self.recover(trouble, "opening the app"))
    }

    fn perform(&mut self, mut chosen: Move) -> Result<Outcome, Trouble> {
        let mut aim = self.page()?.aim(chosen.control)?;
        if matches!(aim, Aim::Replaced) {
            let (_, moves) = offers(&self.page()?.read()?, &self.origin);
            // The engine's offers keep their places, and point at the new elements.
            for old in &mut self.moves {
                let new = moves.iter().find(|new| new.key == old.key);
                old.control = new.map_or(usize::MAX, |new| new.control);
            }
            if let Some(again) = moves.into_iter().find(|new| new.key == chosen.key) {
                aim = self.page()?.aim(again.control)?;
                chosen = again;
            }
        }
        match aim {
            Aim::At(point) => {
                let arrival = self.page()?.perform(&chosen, point)?;
                self.outcome_of(arrival)
            }
            Aim::Refused(reason) => Ok(Outcome::Refused(reason)),
            Aim::Replaced => Ok(Outcome::Refused("it went away by itself".into())),
        }
    }

    fn outcome_of(&mut self, arrival: Arrival) -> Result<Outcome, Trouble> {
        Ok(match arrival {
            Arrival::Settled { reacted } => {
                let reading = self.page()?.read()?;
                let (offers, moves) = offers(&reading, &self.origin);
                self.moves = moves;
                Outcome::Arrived(Observation {
                    screen: reading.into_screen(),
                    offers,
                    reacted,
                    variants: Vec::new(),
                })
            }
            Arrival::Blocked(place) => Outcome::Left(place),
            Arrival::ErrorPage(_) | Arrival::NetworkError(_) => Outcome::Lost,
        })
    }

    /// Turns trouble into a finding if it is the app's doing, and drops the browser.
    fn recover(&mut self, trouble: Trouble, after: &str) -> Result<Outcome, Error> {
        if matches!(trouble, Trouble::Halted) {
            return Err(Error::Halted);
        }
        tracing::debug!(%trouble, after, "dropping the browser");
        let Some(mut page) = self.page.take() else { return Ok(Outcome::Lost) };
        self.faults.extend(page.take_faults());
        match trouble {
            Trouble::Unresponsive => {
                let limit = Duration::from_millis(self.settings.hang_after_millis);
                let message = format!("The page did not respond for {limit:?}");
                self.faults.push(faults::hang(
                    &message,
                    &page.running_frames(),
                    after,
                    &self.origin,
                ));
            }
            Trouble::NoReply => {
                let message = "The server did not answer the request for a page";
                self.faults.push(faults::hang(message, &[], after, &self.origin));
            }
            Trouble::Crashed => self.faults.push(faults::crash(after)),
            Trouble::Closed => return Ok(Outcome::Left("a closed window".into())),
            Trouble::BrowserGone | Trouble::Protocol(_) | Trouble::Halted => {
                return Err(trouble.into());
            }
        }
        Ok(Outcome::Lost)
    }

    /// A browser that failed by itself only ends the run if the next one does too.
    fn recover_midway(&mut self, trouble: Trouble, after: &str) -> Result<Outcome, Error> {
        match self.recover(trouble, after) {
            Err(Error::Browser(_)) => Ok(Outcome::Lost),
            result => result,
        }
    }

    fn page(&mut self) -> Result<&mut Page, Trouble> {
        self.page.as_mut().ok_or(Trouble::BrowserGone)
    }
}

impl Target for WebApp {
    type Error = Error;

    fn reset(&mut self) -> Result<Outcome, Error> {
        let mut attempts_left = if self.has_opened { MOST_RESET_ATTEMPTS } else { 1 };
        self.faults.clear();
        loop {
            attempts_left -= 1;
            let failure = match self.open() {
                Ok(outcome) => {
                    self.has_opened = true;
                    return Ok(outcome);
                }
                Err(error) => error,
            };
            if attempts_left == 0 || matches!(failure, Error::Halted) {
                return Err(failure);
            }
        }
    }

    fn act(&mut self, offer: usize) -> Result<Outcome, Error> {
        let Some(chosen) = self.moves.get(offer).cloned() else {
            return Ok(Outcome::Refused("it was not on the screen".into()));
        };
        let key = chosen.key.clone();
        self.perform(chosen).or_else(|trouble| self.recover_midway(trouble, &key))
    }

    fn take_faults(&mut self) -> Vec<Fault> {
        let mut faults = std::mem::take(&mut self.faults);
        faults.extend(self.page.iter_mut().flat_map(Page::take_faults));
        if let Some(page) = &mut self.page {
            page.study_scripts(&mut self.coverage, &faults);
        }
        self.coverage.map_stacks(&mut faults);
        for fault in faults.iter_mut().filter(|fault| self.settings.fail_on.contains(&fault.kind)) {
            fault.severity = Severity::Failure;
        }
        faults
    }

    fn linger(&mut self) -> Result<(), Error> {
        let waited = self.page().and_then(Page::linger);
        waited.or_else(|trouble| self.recover_midway(trouble, "waiting").map(drop))
    }

    fn picture(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        self.page.as_mut()?.screenshot(size)
    }

    fn coverage(&mut self) -> Option<Vec<FileCoverage>> {
        if let Some(page) = &mut self.page {
            page.collect_coverage(&mut self.coverage);
        }
        Some(self.coverage.take_news())
    }
}
