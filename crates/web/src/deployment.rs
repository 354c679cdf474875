//! The app as all browsers of a run share it: where it is served, and what its server has been told.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use statewalk_core::Budget;

use crate::browser::Source;
use crate::offers::Sections;
use crate::site::Site;
use crate::{Error, Secrets, Settings, StorageState};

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
        let secrets = Mutex::new(Arc::new(settings.access.secrets()));
        let commons = Arc::new(Commons { secrets, ..Commons::default() });
        Ok(Self { settings, browser, site, commons })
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
    secrets: Mutex<Arc<Secrets>>,
    forms_sent: AtomicU32,
    pub sections: Sections,
}

impl Commons {
    pub fn secrets(&self) -> Arc<Secrets> {
        self.locked_secrets().clone()
    }

    pub fn learn_secrets(&self, state: &StorageState) {
        Arc::make_mut(&mut self.locked_secrets()).add(&state.secrets());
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

    fn locked_secrets(&self) -> MutexGuard<'_, Arc<Secrets>> {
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
