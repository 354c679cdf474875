//! The app as all browsers of a run share it: where it is served, and what its server has been told.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use statewalk_core::Budget;

use crate::access::Token;
use crate::browser::{Page, Source};
use crate::offers::Sections;
use crate::sign_in::SharedSession;
use crate::site::Site;
use crate::{Error, Secrets, Settings, StorageState, WebApp};

/// A token that changes with each request would make scrubbing ever slower, so its old values
/// are forgotten, down to this many.
const MAX_VALUES_OF_A_TOKEN: usize = 64;

/// What [`WebApp`](crate::WebApp)s are opened on. The app is served until the last of them is dropped.
pub struct Deployment {
    pub(crate) settings: Settings,
    pub(crate) browser: Arc<Source>,
    pub(crate) site: Arc<Site>,
    pub(crate) commons: Arc<Commons>,
}

impl Deployment {
    /// Finds the browser, and serves the subject if it is local.
    pub fn start(mut settings: Settings, budget: &Budget) -> Result<Self, Error> {
        let site = Arc::new(Site::start(&settings, budget)?);
        if let Some(path) = &site.absolute_path {
            settings.subject = path.to_string_lossy().into_owned();
        }
        let browser = Arc::new(Source::of(&settings)?);
        // Only the name is stored, which is safe to start again.
        settings.browser = browser.name().into();
        let lasting = settings.access.secrets();
        let all = Arc::new(lasting.clone());
        let secrets = Mutex::new(KnownSecrets { all, lasting, renewed: BTreeMap::new() });
        let commons = Arc::new(Commons { secrets, ..Commons::default() });
        Ok(Self { settings, browser, site, commons })
    }

    /// Readies the app for recording a baseline: unless the settings have pins, a browser's own are taken.
    pub fn pin(&mut self, budget: &Budget) -> Result<(), Error> {
        if self.settings.pins.is_none() {
            let mut app = WebApp::on(self, budget.clone())?;
            self.settings.pins = app.page.as_mut().map(Page::present_pins).transpose()?;
        }
        Ok(())
    }

    /// The settings in a form that works from any working directory.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}

/// What one browser does to the server or sees of it, and the others must know.
#[derive(Default)]
pub(crate) struct Commons {
    /// A page may show one browser the session of another.
    secrets: Mutex<KnownSecrets>,
    session: Mutex<SharedSession>,
    forms_sent: AtomicU32,
    pub sections: Sections,
}

#[derive(Default)]
struct KnownSecrets {
    all: Arc<Secrets>,
    /// What was given, and what signing in has left.
    lasting: Secrets,
    /// The values of each token since, the oldest first.
    renewed: BTreeMap<String, VecDeque<String>>,
}

impl Commons {
    pub fn secrets(&self) -> Arc<Secrets> {
        self.locked_secrets().all.clone()
    }

    pub fn learn_secrets(&self, state: &StorageState) {
        let (found, mut known) = (state.secrets(), self.locked_secrets());
        known.lasting.add(&found);
        Arc::make_mut(&mut known.all).add(&found);
    }

    pub fn learn_tokens(&self, tokens: &[Token]) {
        let KnownSecrets { all, lasting, renewed } = &mut *self.locked_secrets();
        let (mut news, mut has_dropped_any) = (Vec::new(), false);
        for token in tokens {
            let values = renewed.entry(token.place.clone()).or_default();
            for secret in token.secrets() {
                if !values.contains(&secret) {
                    values.push_back(secret.clone());
                    news.push(secret);
                }
            }
            if values.len() > 2 * MAX_VALUES_OF_A_TOKEN {
                values.drain(..MAX_VALUES_OF_A_TOKEN);
                has_dropped_any = true;
            }
        }
        if has_dropped_any {
            *all = Arc::new(lasting.clone());
            news = renewed.values().flatten().cloned().collect();
        }
        if !news.is_empty() {
            Arc::make_mut(all).add(&news);
        }
    }

    pub fn session(&self) -> MutexGuard<'_, SharedSession> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number that makes a browser's next form unique, since the server may refuse to take the
    /// same one twice. It is 0, which leaves values plain, until any browser has sent one.
    pub fn next_serial(&self, own: u32, has_sent_it: bool) -> u32 {
        if has_sent_it || (own == 0 && self.forms_sent.load(Ordering::Relaxed) > 0) {
            self.forms_sent.fetch_add(1, Ordering::Relaxed) + 1
        } else {
            own
        }
    }

    pub fn forget_forms(&self) {
        self.forms_sent.store(0, Ordering::Relaxed);
    }

    fn locked_secrets(&self) -> MutexGuard<'_, KnownSecrets> {
        self.secrets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_browsers_have_one_serial_once_a_form_was_sent() {
        let commons = Commons::default();
        assert_eq!([commons.next_serial(0, false), commons.next_serial(0, false)], [0, 0]);
        let (sender, other) = (commons.next_serial(0, true), commons.next_serial(0, false));
        assert_eq!([sender, other, commons.next_serial(other, false)], [1, 2, 2]);
        assert_eq!(commons.next_serial(sender, true), 3);
    }
}
