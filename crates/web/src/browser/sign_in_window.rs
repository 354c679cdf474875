//! A window in which a person signs in, and of which statewalk only reads the storage.

use std::collections::BTreeMap;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use statewalk_core::Budget;
use statewalk_process::Process;
use url::Url;

use super::installed::{Browsers, Program};
use super::{HALT_CHECK_INTERVAL, START_TIMEOUT, chromium};
use crate::origin::Origin;
use crate::scope::Scope;
use crate::scripts::READ_DATABASES;
use crate::wire::{Connection, Incoming, Plan, items, text};
use crate::{Cookie, Error, Item, OriginStorage, Settings, StorageState};

/// The window may be closed at any moment, and its storage goes with it.
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(500);
/// A tab that shows a dialog does not answer, and must not hold up the next snapshot for long.
const SNAPSHOT_TIMEOUT: Duration = Duration::from_secs(1);
const LAST_SNAPSHOT_TIMEOUT: Duration = Duration::from_secs(10);
/// After these errors a person may still get in, as with the browser's own password prompt.
const RECOVERABLE_ERRORS: [&str; 4] =
    ["", "ERR_ABORTED", "ERR_HTTP_RESPONSE_CODE_FAILURE", "ERR_INVALID_AUTH_CREDENTIALS"];

pub struct SignInWindow {
    connection: Connection,
    process: Process,
    scope: Scope,
    budget: Budget,
    timeout: Duration,
    /// DevTools sessions, by the id of the tab.
    sessions: BTreeMap<String, String>,
    cookies: Vec<Cookie>,
    /// By origin. An origin stays when its tab has moved on.
    storage: BTreeMap<String, OriginStorage>,
    is_closed: bool,
}

impl SignInWindow {
    /// Shows the app at `start`, with nothing to keep the browser from going elsewhere.
    pub fn open(start: &Url, settings: &Settings, budget: Budget) -> Result<Self, Error> {
        let scope = Scope::new(Origin::of(start.as_str()), settings)?;
        let browsers = Browsers::find(&settings.browser, true).map_err(|error| match error {
            Error::NoDisplay => Error::NoDisplayToSignIn,
            other => other,
        })?;
        browsers.require_chromium("login")?;
        let (mut window, session) = browsers
            .first_that_starts(|browser| Self::start(browser, settings, &scope, &budget))?;
        let reply = window.call(Some(&session), "Page.navigate", json!({ "url": start.as_str() }));
        let (reply, url) = (reply.unwrap_or_default(), window.scope.origin.0.clone());
        match text(&reply["errorText"]).trim_start_matches("net::") {
            reason if RECOVERABLE_ERRORS.contains(&reason) => Ok(window),
            reason if reason.starts_with("ERR_CERT_") => Err(Error::Certificate { url }),
            reason => Err(Error::Unreachable { url, reason: reason.into() }),
        }
    }

    /// Also returns the DevTools session of its empty tab.
    fn start(
        browser: &Program,
        settings: &Settings,
        scope: &Scope,
        budget: &Budget,
    ) -> Result<(Self, String), Error> {
        let (process, connection) = browser.start(settings, budget)?;
        let mut window = Self {
            connection,
            process,
            scope: scope.clone(),
            budget: budget.clone(),
            timeout: START_TIMEOUT,
            sessions: BTreeMap::new(),
            cookies: Vec::new(),
            storage: BTreeMap::new(),
            is_closed: false,
        };
        let Some(session) = window.first_tab() else {
            window.check_budget()?;
            return Err(browser.failed(&"it opened no window", &window.process));
        };
        Ok((window, session))
    }

    /// What the browser holds for the app once `is_done` says so, or the window is closed.
    pub fn wait(mut self, mut is_done: impl FnMut() -> bool) -> Result<StorageState, Error> {
        loop {
            let is_last = is_done();
            self.timeout = if is_last { LAST_SNAPSHOT_TIMEOUT } else { SNAPSHOT_TIMEOUT };
            self.take_snapshot();
            self.check_budget()?;
            if is_last || self.is_closed {
                break;
            }
            thread::sleep(SNAPSHOT_INTERVAL);
        }
        let origins = self.storage.into_values().filter(|stored| stored.count() > 0);
        Ok(StorageState { cookies: self.cookies, origins: origins.collect() })
    }

    fn check_budget(&self) -> Result<(), Error> {
        self.budget.halt().map_or(Ok(()), |_| Err(Error::Halted))
    }

    /// The session of the empty tab that the browser starts with.
    fn first_tab(&mut self) -> Option<String> {
        let started = Instant::now();
        while started.elapsed() < START_TIMEOUT {
            if let Some(tab) = self.tabs()?.first() {
                return self.session_of(tab);
            }
            thread::sleep(HALT_CHECK_INTERVAL);
        }
        None
    }

    /// What cannot be read now stays as the last snapshot had it.
    fn take_snapshot(&mut self) {
        let Some(tabs) = self.tabs() else { return };
        // On macOS the browser outlives its last window.
        self.is_closed |= tabs.is_empty();
        let mut seen = BTreeMap::<String, OriginStorage>::new();
        for stored in tabs.iter().filter_map(|tab| self.storage_of(tab)) {
            // Each tab has its own sessionStorage, and any of them may be the one that signed in.
            let merged = seen.entry(stored.origin.clone()).or_insert_with(|| stored.clone());
            for item in stored.session_storage {
                if merged.session_storage.iter().all(|other| other.name != item.name) {
                    merged.session_storage.push(item);
                }
            }
        }
        self.storage.extend(seen);
        if let Some(all) = self.call(None, "Storage.getCookies", json!({})) {
            self.cookies = items(&chromium::cookies(&all))
                .filter_map(|cookie| Cookie::deserialize(cookie).ok())
                .filter(|cookie| self.scope.gets_cookies_of(&cookie.domain))
                .collect();
        }
    }

    fn tabs(&mut self) -> Option<Vec<Value>> {
        let targets = self.call(None, "Target.getTargets", json!({}))?;
        Some(items(&targets["targetInfos"]).filter(|tab| tab["type"] == "page").cloned().collect())
    }

    /// `None` for a tab of another site, such as the identity provider's.
    fn storage_of(&mut self, tab: &Value) -> Option<OriginStorage> {
        let url = Some(text(&tab["url"])).filter(|url| self.scope.allows_origin(url))?;
        let (origin, session) = (Origin::of(url).0, self.session_of(tab)?);
        let mut read = |is_local: bool| {
            let id = json!({ "securityOrigin": origin, "isLocalStorage": is_local });
            let method = "DOMStorage.getDOMStorageItems";
            let reply = self.call(Some(&session), method, json!({ "storageId": id }))?;
            let item =
                |pair: &Value| Item { name: text(&pair[0]).into(), value: text(&pair[1]).into() };
            Some(items(&reply["entries"]).map(item).collect())
        };
        let (local_storage, session_storage) = (read(true)?, read(false)?);
        let earlier = self.storage.get(&origin).map(|stored| stored.databases.clone());
        let databases = self.databases_in(&session).or(earlier).unwrap_or_default();
        Some(OriginStorage { origin, local_storage, session_storage, databases })
    }

    fn databases_in(&mut self, session: &str) -> Option<Vec<Value>> {
        let params =
            json!({ "expression": READ_DATABASES, "awaitPromise": true, "returnByValue": true });
        let reply = self.call(Some(session), "Runtime.evaluate", params)?;
        reply["result"]["value"].as_array().cloned()
    }

    fn session_of(&mut self, tab: &Value) -> Option<String> {
        let id = text(&tab["targetId"]);
        if !self.sessions.contains_key(id) {
            let params = json!({ "targetId": id, "flatten": true });
            let attached = self.call(None, "Target.attachToTarget", params)?;
            self.sessions.insert(id.into(), text(&attached["sessionId"]).into());
        }
        self.sessions.get(id).cloned()
    }

    /// `None` if the browser refuses, is late or is gone, all of which a person can cause.
    fn call(
        &mut self,
        session: Option<&str>,
        method: &'static str,
        params: Value,
    ) -> Option<Value> {
        let plan = Plan::call(method, params).in_session(session.map(str::to_owned));
        let (plan_id, started) = (self.connection.start(plan), Instant::now());
        while !self.is_closed && started.elapsed() < self.timeout && self.budget.halt().is_none() {
            match self.connection.receive(HALT_CHECK_INTERVAL) {
                Ok(Incoming::Finished(which, outcome)) if which == plan_id => return outcome.ok(),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => self.is_closed = true,
            }
        }
        None
    }
}
