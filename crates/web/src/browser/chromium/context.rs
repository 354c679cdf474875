//! The part of a user's running browser that statewalk works in, and keeping out of the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::network;
use crate::lock;
use crate::origin::{Origin, without_query};
use crate::wire::{Connection, Message, Plan, items, text};

const MAX_WAIT_FOR_A_URL: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The ids of the windows that workers have borrowed. Two must not act in one.
static BORROWED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
/// Where the user had each window. One that is borrowed again after a hang may be elsewhere by then.
static FIRST_URLS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
/// The ids of the contexts and windows of all workers.
static OURS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub(in crate::browser) enum BrowserContext {
    /// The id of a context that shares no storage with the user's tabs, and goes with the socket.
    Context(String),
    /// The app's own window, as in Electron, which has no other. Its storage is the user's.
    Window { id: String, was_at: String },
}

impl BrowserContext {
    /// Creates a context or borrows a window. From then on, the connection gets no event of any
    /// window outside it.
    pub fn find(
        connection: &mut Connection,
        start: &str,
        timeout: Duration,
    ) -> Result<Self, String> {
        let mut call = |method, params| {
            let outcome = connection.finish(Plan::call(method, params), timeout);
            outcome.ok_or("it did not answer. Check that it is not frozen")
        };
        let creation = json!({ "disposeOnDetach": true });
        let context = Origin::of(start)
            .is_on_the_web()
            .then(|| call("Target.createBrowserContext", creation))
            .transpose()?;
        // A browser may refuse by policy, and its open tabs are then no less the user's.
        if let Some(Err(refusal)) = &context
            && !text(&call("Browser.getVersion", json!({}))??["userAgent"]).contains("Electron")
        {
            return Err(format!(
                "it allows no private context ({refusal}). Use a browser that does"
            ));
        }
        let started = Instant::now();
        let browser_context = match context {
            Some(Ok(made)) => Self::Context(text(&made["browserContextId"]).into()),
            _ => loop {
                let targets = call("Target.getTargets", json!({}))??;
                let windows = items(&targets["targetInfos"]).filter(|it| it["type"] == "page");
                let windows =
                    Vec::from_iter(windows.map(|it| (text(&it["targetId"]), text(&it["url"]))));
                // A window has no URL while it changes pages.
                let is_changing = windows.iter().any(|(_, url)| url.is_empty());
                match Self::borrow(&windows, start) {
                    Err(_) if is_changing && started.elapsed() < MAX_WAIT_FOR_A_URL => {
                        thread::sleep(POLL_INTERVAL);
                    }
                    result => break result?,
                }
            },
        };
        connection.intercept(browser_context.window_filter());
        Ok(browser_context)
    }

    pub fn is_borrowed(&self) -> bool {
        matches!(self, Self::Window { .. })
    }

    /// Borrows only a window that already shows the app. `windows` holds ids and URLs.
    fn borrow(windows: &[(&str, &str)], start: &str) -> Result<Self, String> {
        // All files have one origin, so there the path must tell.
        let place = |url: &str| match without_query(url) {
            file if file.starts_with("file:") => file.to_owned(),
            _ => Origin::of(url).0,
        };
        let wanted = place(start);
        let showing = Vec::from_iter(windows.iter().filter(|(_, url)| place(url) == wanted));
        if let Some((id, url)) = showing.iter().find(|(id, _)| lock(&BORROWED).insert((*id).into()))
        {
            let mut first_urls = lock(&FIRST_URLS);
            let was_at = first_urls.entry((*id).into()).or_insert_with(|| (*url).into()).clone();
            return Ok(Self::Window { id: (*id).into(), was_at });
        } else if !showing.is_empty() {
            return Err("each worker needs a window that shows the app. Lower --workers".into());
        }
        let shown = Vec::from_iter(windows.iter().map(|(_, url)| without_query(url)));
        Err(format!(
            "it must have a window open at {wanted}, and has none. Open one, or give the URL of one that it has: {}",
            if shown.is_empty() { "none".into() } else { shown.join(", ") }
        ))
    }

    /// To catch popups, the browser holds every new window until statewalk lets it go. This filter
    /// releases the windows of others at once, even while statewalk is not reading events.
    fn window_filter(&self) -> impl FnMut(&Message) -> Option<Vec<Value>> + use<> {
        let (Self::Context(id) | Self::Window { id, .. }) = self;
        let mut own = BTreeSet::from([id.clone()]);
        lock(&OURS).insert(id.clone());
        move |message| {
            // Web workers come through the session of a window that is statewalk's already.
            if message.method != "Target.attachedToTarget" || message.session_id.is_some() {
                return None;
            }
            let (target, session) = (&message.params["targetInfo"], &message.params["sessionId"]);
            let ties = ["browserContextId", "targetId", "openerId"].map(|tie| text(&target[tie]));
            if ties.iter().any(|tie| own.contains(*tie)) {
                own.insert(text(&target["targetId"]).into());
                lock(&OURS).insert(text(&target["targetId"]).into());
                return None;
            }
            let release =
                json!({ "method": "Runtime.runIfWaitingForDebugger", "sessionId": session });
            let detach =
                json!({ "method": "Target.detachFromTarget", "params": { "sessionId": session } });
            // Most windows wait for every connection. A popup that can reach its opener starts as
            // soon as any one releases it, and would then load before its own worker intercepts its
            // requests.
            let is_for_another_worker = target["canAccessOpener"] == true
                && ties.iter().any(|tie| lock(&OURS).contains(*tie));
            Some(if is_for_another_worker { vec![detach] } else { vec![release, detach] })
        }
    }

    /// Results in the id of the tab.
    pub(super) fn enter(&self) -> Plan {
        match self {
            Self::Context(context) => {
                let downloads = json!({ "behavior": "deny", "browserContextId": context });
                let tab = json!({ "url": "about:blank", "browserContextId": context });
                let calls =
                    [("Browser.setDownloadBehavior", downloads), ("Target.createTarget", tab)];
                network::allow_local_network(Some(context))
                    .then(|_| Plan::all(calls))
                    .field("targetId")
            }
            Self::Window { id, .. } => {
                let window = json!(id);
                // It holds until the socket closes. Not every embedder has this command.
                Plan::call("Browser.setDownloadBehavior", json!({ "behavior": "deny" }))
                    .or_else(|_| Plan::NOTHING)
                    .map(|_| window)
            }
        }
    }

    /// Loads the page that a borrowed window had, with nothing of statewalk's in it.
    pub(super) fn leave(&self) -> Plan {
        let Self::Window { was_at, .. } = self else { return Plan::NOTHING };
        let back = Plan::call("Page.navigate", json!({ "url": was_at }));
        // Disabling the page drops the scripts for new documents.
        let clearing =
            Plan::all(["Fetch.disable", "Page.disable"].map(|method| (method, json!({}))));
        clearing.then(|_| back).then(|moved| match moved["loaderId"] {
            // Only the fragment changes. Until the page has answered, a reload would undo that.
            Value::Null => Plan::call("Page.getFrameTree", json!({}))
                .then(|_| Plan::call("Page.reload", json!({}))),
            _ => Plan::NOTHING,
        })
    }
}

impl Drop for BrowserContext {
    fn drop(&mut self) {
        if let Self::Window { id, .. } = self {
            lock(&BORROWED).remove(id);
        }
    }
}
