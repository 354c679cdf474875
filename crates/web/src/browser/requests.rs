//! The page's requests, and which of them an action must wait for.

use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::screen::mask;

const STREAMS: [&str; 3] =
    ["text/event-stream", "application/x-ndjson", "multipart/x-mixed-replace"];
/// An address that one action asks for in this many rounds is being polled.
const ROUNDS_OF_POLLING: u32 = 3;

pub(super) enum Progress {
    /// Comes again for each redirect.
    Sent(Sent),
    Answered {
        status: u64,
        mime_type: String,
        /// The `Retry-After` header, or nothing.
        retry_after: String,
    },
    Finished,
    Cancelled,
    Failed(String),
    /// It was the answer to a form, which the browser will not send again unasked.
    Expired(String),
}

#[derive(Clone)]
pub(super) struct Sent {
    pub method: String,
    pub url: String,
    pub kind: Kind,
    /// The id of the document that it is for.
    pub document: String,
    /// What tells its body from others, since one URL may serve a whole API.
    pub gist: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The window's own document.
    Page,
    Frame,
    Script,
    /// The app's script made it, and waits for the answer.
    Call,
    /// A style sheet, an image and the like.
    Resource,
    /// It never ends, or no page waits on it.
    Unawaited,
    /// It only reports, and so writes nothing either.
    Ping,
}

struct Request {
    sent: Sent,
    /// Equal for requests that ask for the same thing.
    address: String,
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
    /// The current action has sent something that a server may keep.
    pub has_written: bool,
}

impl Requests {
    pub fn begin_action(&mut self) {
        self.open.values_mut().for_each(|request| request.is_awaited = false);
        self.rounds.clear();
        self.answered.clear();
        (self.has_loaded_a_page, self.has_written) = (false, false);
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
    pub fn forget_other_documents(&mut self, document: &str) {
        self.open.retain(|_, request| request.sent.document == document);
        self.page_requested_at = None;
    }

    pub fn follow(&mut self, id: &str, progress: &Progress) {
        match progress {
            Progress::Sent(sent) => self.start(id.into(), sent.clone()),
            Progress::Answered { status, mime_type, .. } => self.answer(id, *status, mime_type),
            Progress::Finished | Progress::Cancelled => self.end(id, None),
            Progress::Failed(reason) | Progress::Expired(reason) => self.end(id, Some(reason)),
        }
    }

    fn end(&mut self, id: &str, failure: Option<&String>) {
        let Some(request) = self.open.remove(id) else { return };
        self.progressed |= request.is_awaited;
        if let (Some(reason), Kind::Page, false) = (failure, request.sent.kind, request.has_failed)
        {
            self.page_failure = Some(PageFailure::Network(reason.clone()));
        }
    }

    fn start(&mut self, id: String, sent: Sent) {
        let Sent { method, url, kind, gist, .. } = &sent;
        if !url.starts_with("http") {
            return;
        }
        let writes = !["GET", "HEAD", "OPTIONS"].contains(&method.as_str());
        self.has_written |= writes && *kind != Kind::Ping;
        if *kind == Kind::Page {
            (self.page_was_posted, self.has_loaded_a_page) = (writes, true);
            self.page_requested_at = Some(Instant::now());
            self.page_failure = None;
        }
        let route = mask::route(url.split(['?', '#']).next().unwrap_or(url));
        let address = format!("{route} {gist}");
        let is_awaited =
            !matches!(kind, Kind::Unawaited | Kind::Ping) && !self.background.contains(&address);
        if is_awaited && (self.answered.remove(&address) || !self.any_awaited()) {
            // One record after another is no polling.
            let path = url.split('?').next().unwrap_or(url);
            let rounds = self.rounds.entry(format!("{path} {address}")).or_default();
            *rounds += 1;
            if *rounds >= ROUNDS_OF_POLLING {
                self.background.insert(address.clone());
            }
        }
        self.open.insert(id, Request { sent, address, is_awaited, has_failed: false });
    }

    fn answer(&mut self, id: &str, status: u64, mime_type: &str) {
        let Some(request) = self.open.get_mut(id) else { return };
        request.is_awaited &= !STREAMS.contains(&mime_type);
        if request.sent.kind == Kind::Call && request.is_awaited {
            self.answered.insert(request.address.clone());
        }
        request.has_failed = status >= 400;
        // Such a page shows the form again, with what was wrong.
        let is_refused_form = request.sent.method == "POST" && matches!(status, 400 | 409 | 422);
        if request.sent.kind == Kind::Page && request.has_failed && !is_refused_form {
            self.page_failure = Some(PageFailure::Status(status));
        }
    }
}
