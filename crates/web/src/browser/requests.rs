//! The page's requests, and which of them an action must wait for.

use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::screen::mask;

use crate::origin::without_query;

const STREAMS: [&str; 3] =
    ["text/event-stream", "application/x-ndjson", "multipart/x-mixed-replace"];
const REDIRECTED: u64 = 302;
/// An address that one action requests this many times, each after the last answer, is polled.
const ROUNDS_OF_POLLING: u32 = 3;
/// Leaving in the middle of a write may do harm, so it gets as long as a page does.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
pub(super) const READ_TIMEOUT: Duration = Duration::from_secs(5);
/// Less while a page loads, which is when most long polls begin, whatever their method.
pub(super) const LOADING_TIMEOUT: Duration = Duration::from_secs(3);
/// For an address that was too slow once, perhaps only because the server was starting.
const SECOND_CHANCE_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) enum Progress {
    /// Comes again for each redirect.
    Sent(Sent),
    Answered {
        status: u64,
        mime_type: String,
        /// The `Retry-After` header, or nothing.
        retry_after: String,
        /// The browser had it, or a service worker made it, so the server may not have been asked.
        is_cached: bool,
        /// Its headers show that it is a file.
        is_static: bool,
    },
    /// The browser has an answer that is no server error, whether or not a page is left to take it.
    Arrived,
    Finished,
    Cancelled,
    Failed(String),
    /// It was the answer to a form, which the browser will not send again unasked.
    Expired(String),
}

impl Progress {
    /// An answer from the server, of which the browser tells no more than this.
    pub fn of_status(status: u64, retry_after: &str) -> Self {
        let (mime_type, retry_after) = (String::new(), retry_after.into());
        Self::Answered { status, mime_type, retry_after, is_cached: false, is_static: false }
    }
}

#[derive(Clone)]
pub(super) struct Sent {
    pub method: String,
    pub url: String,
    pub kind: RequestKind,
    /// The id of the document that it is for.
    pub document: String,
    /// A short key for its body, since one URL may serve a whole API.
    pub body_key: String,
    /// The browser reports its end only once the page has read the body, which it may never do.
    pub ends_when_read: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RequestKind {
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
    /// A beacon or socket. It is not waited for, and does not count as a write.
    Ping,
    /// A service worker has made it, for a page or for itself.
    ServiceWorker,
}

/// A request for a page or a call, with its answer.
#[derive(Clone)]
pub(crate) struct Exchange {
    pub method: String,
    pub url: String,
    pub status: u64,
    pub is_a_call: bool,
    is_static: bool,
}

impl Exchange {
    /// Whether it is a write or a call that was refused, which are what a baseline holds.
    pub fn is_an_effect(&self) -> bool {
        writes(&self.method) || (self.status >= 400 && self.is_a_call)
    }

    /// Whether the server has turned a write down.
    pub fn is_a_rejection(&self) -> bool {
        writes(&self.method) && self.status >= 400
    }

    /// Whether the server may have changed its data for it. Some do that for a link, too.
    pub fn may_have_changed_data(&self) -> bool {
        !self.is_static && self.status < 400
    }

    /// Whether the server has taken something that it may keep.
    pub fn is_a_write(&self) -> bool {
        writes(&self.method) && self.status < 400
    }
}

fn writes(method: &str) -> bool {
    !["GET", "HEAD", "OPTIONS"].contains(&method)
}

struct Request {
    sent: Sent,
    /// Equal for requests that ask for the same thing.
    address: String,
    wait: Wait,
    /// The current action has made it.
    is_current: bool,
    is_answered: bool,
    is_a_stream: bool,
    has_failed: bool,
}

/// What the current action still waits for of a request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wait {
    Nothing,
    End {
        since: Instant,
        limit: Duration,
    },
    /// It is answered, and has a body that may never be read.
    Body {
        since: Instant,
    },
}

/// What has been learned of an address that kept an action waiting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Latency {
    SlowOnce,
    /// It was slow once, and has been in time since.
    Forgiven,
    /// No action waits for it, but it may yet fail.
    Slow,
    /// It is polled, or never ends.
    Background,
}

/// What is known of each address that has kept an action waiting.
pub(super) type Latencies = FxHashMap<String, Latency>;

/// How the request for the tab's own page went wrong.
#[derive(Clone, Debug)]
pub(super) enum PageFailure {
    Status(u64),
    Network(String),
}

#[derive(Default)]
pub(super) struct Requests {
    open: FxHashMap<String, Request>,
    pub latencies: Latencies,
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
    /// The current action's, without polling.
    pub exchanges: Vec<Exchange>,
}

impl Request {
    fn stop_waiting(&mut self, latencies: &mut Latencies) {
        let Wait::End { limit, .. } = std::mem::replace(&mut self.wait, Wait::Nothing) else {
            return;
        };
        let latency = match latencies.get(&self.address) {
            _ if limit == WRITE_TIMEOUT => Latency::Background,
            None => Latency::SlowOnce,
            // It was sent along with the one that has been noted.
            Some(Latency::SlowOnce) if limit != SECOND_CHANCE_TIMEOUT => Latency::SlowOnce,
            Some(Latency::Background) => Latency::Background,
            Some(_) => Latency::Slow,
        };
        latencies.insert(self.address.clone(), latency);
    }
}

impl Requests {
    pub fn begin_action(&mut self) {
        for request in self.open.values_mut() {
            (request.wait, request.is_current) = (Wait::Nothing, false);
        }
        self.rounds.clear();
        self.answered.clear();
        self.exchanges.clear();
        (self.has_loaded_a_page, self.has_written) = (false, false);
        self.page_failure = None;
    }

    pub fn action_made_any(&self) -> bool {
        !self.rounds.is_empty()
    }

    pub fn has_open_stream(&self) -> bool {
        self.open.values().any(|request| request.is_a_stream)
    }

    pub fn any_awaited(&self) -> bool {
        self.open.values().any(|request| request.wait != Wait::Nothing)
    }

    /// Whether an answer is still to come that is neither polling nor a stream, and so may yet fail.
    pub fn any_pending(&self, of_any_action: bool) -> bool {
        self.pending().any(|request| request.is_current || of_any_action)
    }

    fn pending(&self) -> impl Iterator<Item = &Request> {
        use RequestKind::{Call, Frame, Script};
        self.open.values().filter(|request| {
            matches!(request.sent.kind, Call | Frame | Script)
                && !request.is_answered
                && self.latencies.get(&request.address) != Some(&Latency::Background)
        })
    }

    /// Marks all pending requests as background, after they have outlasted the longest wait.
    pub fn give_up_pending(&mut self) {
        let addresses = Vec::from_iter(self.pending().map(|request| request.address.clone()));
        self.latencies.extend(addresses.into_iter().map(|it| (it, Latency::Background)));
    }

    /// Stops waiting for the requests whose time is over. Returns how long the next has left.
    pub fn drop_overdue(&mut self, body_timeout: Duration) -> Option<Duration> {
        let times_left = self.open.values_mut().filter_map(|request| {
            let left = match request.wait {
                Wait::Nothing => return None,
                Wait::End { since, limit } => limit.checked_sub(since.elapsed()),
                Wait::Body { since } => body_timeout.checked_sub(since.elapsed()),
            };
            if left.is_none() {
                request.stop_waiting(&mut self.latencies);
            }
            left
        });
        times_left.min()
    }

    /// For when the page has not loaded in time: gives up on the requests that hold it back.
    pub fn stop_waiting(&mut self) {
        self.open.values_mut().for_each(|request| request.stop_waiting(&mut self.latencies));
    }

    /// The browser says nothing more of the requests of a page that it has left.
    pub fn forget_other_documents(&mut self, document: &str) {
        self.open.retain(|_, request| request.sent.document == document);
        self.page_requested_at = None;
    }

    pub fn follow(&mut self, id: &str, progress: &Progress) {
        match progress {
            Progress::Sent(sent) => {
                // Which redirect it was does not show to a user.
                self.note_exchange(id, REDIRECTED, false);
                self.start(id.into(), sent.clone());
            }
            Progress::Answered { status, mime_type, is_static, .. } => {
                self.note_exchange(id, *status, *is_static);
                self.answer(id, *status, mime_type);
            }
            Progress::Arrived => {}
            Progress::Finished | Progress::Cancelled => self.end(id, None),
            Progress::Failed(reason) | Progress::Expired(reason) => self.end(id, Some(reason)),
        }
    }

    fn note_exchange(&mut self, id: &str, status: u64, is_static: bool) {
        let Some(request) = self.open.get(id).filter(|it| it.is_current && !it.is_answered) else {
            return;
        };
        let Sent { method, url, kind, .. } = &request.sent;
        let is_the_actions =
            matches!(kind, RequestKind::Page | RequestKind::Frame | RequestKind::Call)
                && self.latencies.get(&request.address) != Some(&Latency::Background);
        if is_the_actions {
            let (method, url, is_a_call) =
                (method.clone(), url.clone(), *kind == RequestKind::Call);
            self.exchanges.push(Exchange { method, url, status, is_a_call, is_static });
        }
    }

    fn end(&mut self, id: &str, failure: Option<&String>) {
        let Some(request) = self.open.remove(id) else { return };
        self.progressed |= request.wait != Wait::Nothing;
        let is_news = request.sent.kind == RequestKind::Page && !request.has_failed;
        if let Some(reason) = failure.filter(|_| is_news) {
            self.page_failure = Some(PageFailure::Network(reason.clone()));
        }
    }

    fn start(&mut self, id: String, sent: Sent) {
        let Sent { method, url, kind, body_key, .. } = &sent;
        if !url.starts_with("http") || *kind == RequestKind::ServiceWorker {
            return;
        }
        let writes = writes(method);
        self.has_written |= writes && *kind != RequestKind::Ping;
        if *kind == RequestKind::Page {
            (self.page_was_posted, self.has_loaded_a_page) = (writes, true);
            self.page_requested_at = Some(Instant::now());
            self.page_failure = None;
        }
        let route = mask::route(without_query(url));
        // Some APIs name the operation in the query.
        let query = url.split_once('?').map_or("", |(_, query)| query).replace(['&', '='], " ");
        let address = format!("{method} {route} {} {body_key}", mask::words(&query));
        let limit = match self.latencies.get(&address) {
            _ if matches!(kind, RequestKind::Unawaited | RequestKind::Ping) => None,
            Some(Latency::Slow | Latency::Background) => None,
            Some(Latency::SlowOnce) => Some(SECOND_CHANCE_TIMEOUT),
            _ if self.has_loaded_a_page => Some(LOADING_TIMEOUT),
            _ => Some(if writes { WRITE_TIMEOUT } else { READ_TIMEOUT }),
        };
        if limit.is_some() && (self.answered.remove(&address) || !self.any_awaited()) {
            // By the exact path, since fetching one record after another is not polling.
            let path = url.split('?').next().unwrap_or(url);
            let rounds = self.rounds.entry(format!("{path} {address}")).or_default();
            *rounds += 1;
            if *rounds >= ROUNDS_OF_POLLING {
                self.latencies.insert(address.clone(), Latency::Background);
            }
        }
        let wait = limit.map_or(Wait::Nothing, |limit| Wait::End { since: Instant::now(), limit });
        let (is_current, is_answered, is_a_stream, has_failed) = (true, false, false, false);
        self.open.insert(
            id,
            Request { sent, address, wait, is_current, is_answered, is_a_stream, has_failed },
        );
    }

    fn answer(&mut self, id: &str, status: u64, mime_type: &str) {
        let Some(request) = self.open.get_mut(id) else { return };
        (request.is_answered, request.is_a_stream) = (true, STREAMS.contains(&mime_type));
        if request.wait != Wait::Nothing {
            if let Some(latency @ Latency::SlowOnce) = self.latencies.get_mut(&request.address) {
                *latency = Latency::Forgiven;
            }
            if request.sent.kind == RequestKind::Call {
                self.answered.insert(request.address.clone());
            }
            self.progressed = true;
            // The hooks see whether the page reads such a body, and wait for it then.
            if request.is_a_stream {
                request.wait = Wait::Nothing;
            } else if request.sent.ends_when_read {
                request.wait = Wait::Body { since: Instant::now() };
            }
        }
        request.has_failed = status >= 400;
        // Such a page shows the form again, with what was wrong.
        let is_refused_form = request.sent.method == "POST" && matches!(status, 400 | 409 | 422);
        if request.sent.kind == RequestKind::Page && request.has_failed && !is_refused_form {
            self.page_failure = Some(PageFailure::Status(status));
        }
    }
}
