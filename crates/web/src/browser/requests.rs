//! The page's requests: which ones an action must wait for, and which ones failed.

use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use statewalk_core::Fault;
use statewalk_core::screen::mask;

use super::watch::text;
use crate::faults::{self, BadRequest};
use crate::site::Origin;

/// Kinds of request that never end, or on which no page waits.
const NEVER_AWAITED: [&str; 5] = ["EventSource", "Media", "Ping", "Prefetch", "Other"];
const STREAMS: [&str; 3] =
    ["text/event-stream", "application/x-ndjson", "multipart/x-mixed-replace"];
/// An address that one action asks for in this many rounds is being polled.
const ROUNDS_OF_POLLING: u32 = 3;
const ENOUGH_OF_A_BODY: usize = 80;

struct Request {
    method: String,
    url: String,
    /// Equal for requests that ask for the same thing.
    address: String,
    kind: String,
    loader: String,
    is_page: bool,
    is_awaited: bool,
    has_failed: bool,
}

/// How the request for the tab's own page went wrong.
#[derive(Clone, Debug)]
pub(super) enum PageFailure {
    Status(u64),
    Network(String),
}

#[derive(Default)]
pub(super) struct Requests {
    open: FxHashMap<String, Request>,
    /// Addresses that are polled, or that kept an action waiting in vain.
    background: FxHashSet<String>,
    slow_once: FxHashSet<String>,
    /// For each address, how often the current action has asked for it after an answer.
    rounds: FxHashMap<String, u32>,
    answered: FxHashSet<String>,
    /// Whether an awaited request has ended since this was last cleared.
    pub progressed: bool,
    /// Set while the server has not answered for the tab's own page.
    pub page_requested_at: Option<Instant>,
    pub page_failure: Option<PageFailure>,
    /// The page that is open was the answer to a form.
    pub page_was_posted: bool,
    pub has_loaded_a_page: bool,
    /// A script of another origin that the network did not deliver during the current action.
    pub missing_script: Option<String>,
    /// The current action has sent something that a server may keep.
    pub has_written: bool,
    /// The current action goes back or reloads, so a missing page is no broken link.
    pub is_returning: bool,
}

impl Requests {
    pub fn begin_action(&mut self) {
        self.open.values_mut().for_each(|request| request.is_awaited = false);
        self.rounds.clear();
        self.answered.clear();
        self.missing_script = None;
        (self.has_loaded_a_page, self.has_written, self.is_returning) = (false, false, false);
        self.page_failure = None;
    }

    pub fn action_made_any(&self) -> bool {
        !self.rounds.is_empty()
    }

    pub fn any_awaited(&self) -> bool {
        self.open.values().any(|request| request.is_awaited)
    }

    /// What is still open is a stream or a long poll, and is waited for once more at most.
    pub fn stop_waiting(&mut self) {
        for request in self.open.values_mut().filter(|request| request.is_awaited) {
            request.is_awaited = false;
            // Once may be a server that was only slow to start.
            if !self.slow_once.insert(request.address.clone()) {
                self.background.insert(request.address.clone());
            }
        }
    }

    /// The browser says nothing more of the requests of a page that it has left.
    pub fn forget_other_documents(&mut self, loader: &str) {
        self.open.retain(|_, request| request.loader == loader);
        self.page_requested_at = None;
    }

    pub fn take_in(
        &mut self,
        method: &str,
        event: &Value,
        in_main_frame: bool,
        origin: &Origin,
    ) -> Option<Fault> {
        let id = text(&event["requestId"]);
        match method {
            "Network.requestWillBeSent" => {
                self.start(id, event, in_main_frame);
                None
            }
            "Network.responseReceived" => {
                let request = self.open.get_mut(id)?;
                let status = event["response"]["status"].as_u64()?;
                let bad = request.as_bad();
                let bad = BadRequest { is_document: bad.is_document && !self.is_returning, ..bad };
                let fault = faults::of_status(&bad, status, origin);
                if STREAMS.contains(&text(&event["response"]["mimeType"])) {
                    request.is_awaited = false;
                }
                if request.as_bad().is_call && request.is_awaited {
                    self.answered.insert(request.address.clone());
                }
                request.has_failed = status >= 400;
                // Such a page shows the form again, with what was wrong.
                let is_refused_form = request.method == "POST" && matches!(status, 400 | 409 | 422);
                if request.is_page && request.has_failed && !is_refused_form {
                    self.page_failure = Some(PageFailure::Status(status));
                }
                fault
            }
            "Network.loadingFinished" => {
                self.progressed |= self.open.remove(id)?.is_awaited;
                None
            }
            "Network.loadingFailed" => {
                let request = self.open.remove(id)?;
                self.progressed |= request.is_awaited;
                let reason = text(&event["errorText"]);
                if request.has_failed || event["canceled"] == true || reason == "net::ERR_ABORTED" {
                    return None;
                }
                if request.is_page {
                    self.page_failure = Some(PageFailure::Network(reason.into()));
                }
                if request.kind == "Script" && !origin.holds(&request.url) {
                    self.missing_script = Some(origin.shorten(&request.url));
                }
                // The browser will not send a form again unasked.
                if reason == "net::ERR_CACHE_MISS" {
                    return None;
                }
                let what = format!("failed: {reason}");
                Some(faults::of_request("request_failed", &request.as_bad(), &what, origin))
            }
            _ => None,
        }
    }

    fn start(&mut self, id: &str, event: &Value, in_main_frame: bool) {
        let (url, kind) = (text(&event["request"]["url"]), text(&event["type"]));
        if !url.starts_with("http") {
            return;
        }
        let is_page = in_main_frame && kind == "Document";
        let writes = !["GET", "HEAD", "OPTIONS"].contains(&text(&event["request"]["method"]));
        self.has_written |= writes && kind != "Ping";
        if is_page {
            (self.page_was_posted, self.has_loaded_a_page) = (writes, true);
            self.page_requested_at = Some(Instant::now());
            self.page_failure = None;
        }
        let address = address(url, text(&event["request"]["postData"]));
        // A worker's own script has no loader, and its end is reported to the worker.
        let loader = text(&event["loaderId"]);
        let is_awaited = !NEVER_AWAITED.contains(&kind)
            && !loader.is_empty()
            && !self.background.contains(&address);
        if is_awaited && (self.answered.remove(&address) || !self.any_awaited()) {
            // One record after another is no polling.
            let path = url.split('?').next().unwrap_or(url);
            let rounds = self.rounds.entry(format!("{path} {address}")).or_default();
            *rounds += 1;
            if *rounds >= ROUNDS_OF_POLLING {
                self.background.insert(address.clone());
            }
        }
        let request = Request {
            method: text(&event["request"]["method"]).into(),
            url: url.into(),
            address,
            kind: kind.into(),
            loader: loader.into(),
            is_page,
            is_awaited,
            has_failed: false,
        };
        self.open.insert(id.into(), request);
    }
}

impl Request {
    fn as_bad(&self) -> BadRequest<'_> {
        BadRequest {
            method: &self.method,
            url: &self.url,
            is_document: self.kind == "Document",
            is_call: self.kind == "XHR" || self.kind == "Fetch",
        }
    }
}

/// With the words of the body, since one URL may serve a whole API.
fn address(url: &str, body: &str) -> String {
    let start: String = body.chars().take(ENOUGH_OF_A_BODY).collect();
    let words = mask::words(&start.replace(|letter: char| !letter.is_alphanumeric(), " "));
    format!("{} {words}", mask::route(url.split(['?', '#']).next().unwrap_or(url)))
}
