//! The page's requests, and which of them an action must wait for.

use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::screen::mask;

const STREAMS: [&str; 3] =
    ["text/event-stream", "application/x-ndjson", "multipart/x-mixed-replace"];
const REDIRECTED: u64 = 302;
/// An address that one action asks for in this many rounds is being polled.
const ROUNDS_OF_POLLING: u32 = 3;
/// Leaving in the middle of a write may do harm, so it gets as long as a page does.
const MAX_WRITE: Duration = Duration::from_secs(30);
pub(super) const MAX_READ: Duration = Duration::from_secs(5);
/// Less while a page loads, which is when most long polls begin, whatever their method.
pub(super) const MAX_ON_LOADING: Duration = Duration::from_secs(3);
/// For an address that was too slow once, perhaps only because the server was starting.
const MAX_SECOND_CHANCE: Duration = Duration::from_secs(1);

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
    },
    /// The browser has an answer that is no server error, whether or not a page is left to take it.
    Arrived,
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
    /// The browser tells of its end only once the page has read the body, which it may never do.
    pub ends_when_read: bool,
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
    /// A service worker has made it, for a page or for itself.
    ServiceWorker,
}

/// A write, or a call that was refused, with its answer.
#[derive(Clone)]
pub(crate) struct Exchange {
    pub method: String,
    pub url: String,
    pub status: u64,
}

impl Exchange {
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
enum Pace {
    SlowOnce,
    /// It has been in time since.
    Forgiven,
    /// No action waits for it, but it may yet fail.
    Slow,
    /// It is polled, or never ends.
    Background,
}

/// By address.
#[derive(Clone, Default)]
pub(super) struct Paces(FxHashMap<String, Pace>);

impl Paces {
    fn of(&self, address: &str) -> Option<Pace> {
        self.0.get(address).copied()
    }

    fn set(&mut self, address: &str, pace: Pace) {
        self.0.insert(address.into(), pace);
    }

    fn note_overdue(&mut self, address: &str, limit: Duration) {
        let pace = match self.of(address) {
            _ if limit == MAX_WRITE => Pace::Background,
            None => Pace::SlowOnce,
            // It was sent along with the one that has been noted.
            Some(Pace::SlowOnce) if limit != MAX_SECOND_CHANCE => Pace::SlowOnce,
            Some(Pace::Background) => Pace::Background,
            Some(_) => Pace::Slow,
        };
        self.set(address, pace);
    }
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
    pub paces: Paces,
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
    /// Those of the current action.
    pub exchanges: Vec<Exchange>,
}

impl Request {
    fn stop_waiting(&mut self, paces: &mut Paces) {
        if let Wait::End { limit, .. } = std::mem::replace(&mut self.wait, Wait::Nothing) {
            paces.note_overdue(&self.address, limit);
        }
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

    pub fn any_awaited(&self) -> bool {
        self.open.values().any(|request| request.wait != Wait::Nothing)
    }

    /// Whether an answer is still to come that is neither polling nor a stream, and so may yet fail.
    pub fn any_pending(&self, of_any_action: bool) -> bool {
        self.pending().any(|request| request.is_current || of_any_action)
    }

    fn pending(&self) -> impl Iterator<Item = &Request> {
        self.open.values().filter(|request| {
            matches!(request.sent.kind, Kind::Call | Kind::Frame | Kind::Script)
                && !request.is_answered
                && self.paces.of(&request.address) != Some(Pace::Background)
        })
    }

    /// What is pending now has outlasted all patience, and is background from here on.
    pub fn give_up_pending(&mut self) {
        let addresses = Vec::from_iter(self.pending().map(|request| request.address.clone()));
        addresses.iter().for_each(|address| self.paces.set(address, Pace::Background));
    }

    /// Stops waiting for the requests whose time is over. Returns how long the next has left.
    pub fn drop_overdue(&mut self, max_body: Duration) -> Option<Duration> {
        let times_left = self.open.values_mut().filter_map(|request| {
            let left = match request.wait {
                Wait::Nothing => return None,
                Wait::End { since, limit } => limit.checked_sub(since.elapsed()),
                Wait::Body { since } => max_body.checked_sub(since.elapsed()),
            };
            if left.is_none() {
                request.stop_waiting(&mut self.paces);
            }
            left
        });
        times_left.min()
    }

    /// The page has not finished loading in time, for lack of these.
    pub fn stop_waiting(&mut self) {
        self.open.values_mut().for_each(|request| request.stop_waiting(&mut self.paces));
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
                self.note_exchange(id, REDIRECTED);
                self.start(id.into(), sent.clone());
            }
            Progress::Answered { status, mime_type, .. } => {
                self.note_exchange(id, *status);
                self.answer(id, *status, mime_type);
            }
            Progress::Arrived => {}
            Progress::Finished | Progress::Cancelled => self.end(id, None),
            Progress::Failed(reason) | Progress::Expired(reason) => self.end(id, Some(reason)),
        }
    }

    fn note_exchange(&mut self, id: &str, status: u64) {
        let Some(request) = self.open.get(id).filter(|it| it.is_current && !it.is_answered) else {
            return;
        };
        let Sent { method, url, kind, .. } = &request.sent;
        let is_the_actions = matches!(kind, Kind::Page | Kind::Frame | Kind::Call)
            && self.paces.of(&request.address) != Some(Pace::Background);
        if is_the_actions && (writes(method) || (status >= 400 && *kind == Kind::Call)) {
            self.exchanges.push(Exchange { method: method.clone(), url: url.clone(), status });
        }
    }

    fn end(&mut self, id: &str, failure: Option<&String>) {
        let Some(request) = self.open.remove(id) else { return };
        self.progressed |= request.wait != Wait::Nothing;
        if let (Some(reason), Kind::Page, false) = (failure, request.sent.kind, request.has_failed)
        {
            self.page_failure = Some(PageFailure::Network(reason.clone()));
        }
    }

    fn start(&mut self, id: String, sent: Sent) {
        let Sent { method, url, kind, gist, .. } = &sent;
        if !url.starts_with("http") || *kind == Kind::ServiceWorker {
            return;
        }
        let writes = writes(method);
        self.has_written |= writes && *kind != Kind::Ping;
        if *kind == Kind::Page {
            (self.page_was_posted, self.has_loaded_a_page) = (writes, true);
            self.page_requested_at = Some(Instant::now());
            self.page_failure = None;
        }
        let route = mask::route(url.split(['?', '#']).next().unwrap_or(url));
        // Some APIs name the operation in the query.
        let query = url.split_once('?').map_or("", |(_, query)| query).replace(['&', '='], " ");
        let address = format!("{method} {route} {} {gist}", mask::words(&query));
        let limit = match self.paces.of(&address) {
            _ if matches!(kind, Kind::Unawaited | Kind::Ping) => None,
            Some(Pace::Slow | Pace::Background) => None,
            Some(Pace::SlowOnce) => Some(MAX_SECOND_CHANCE),
            _ if self.has_loaded_a_page => Some(MAX_ON_LOADING),
            _ => Some(if writes { MAX_WRITE } else { MAX_READ }),
        };
        if limit.is_some() && (self.answered.remove(&address) || !self.any_awaited()) {
            // One record after another is no polling.
            let path = url.split('?').next().unwrap_or(url);
            let rounds = self.rounds.entry(format!("{path} {address}")).or_default();
            *rounds += 1;
            if *rounds >= ROUNDS_OF_POLLING {
                self.paces.set(&address, Pace::Background);
            }
        }
        let wait = limit.map_or(Wait::Nothing, |limit| Wait::End { since: Instant::now(), limit });
        let (is_current, is_answered, has_failed) = (true, false, false);
        self.open.insert(id, Request { sent, address, wait, is_current, is_answered, has_failed });
    }

    fn answer(&mut self, id: &str, status: u64, mime_type: &str) {
        let Some(request) = self.open.get_mut(id) else { return };
        request.is_answered = true;
        if request.wait != Wait::Nothing {
            if self.paces.of(&request.address) == Some(Pace::SlowOnce) {
                self.paces.set(&request.address, Pace::Forgiven);
            }
            if request.sent.kind == Kind::Call {
                self.answered.insert(request.address.clone());
            }
            self.progressed = true;
            // The hooks see whether the page reads such a body, and wait for it then.
            if STREAMS.contains(&mime_type) {
                request.wait = Wait::Nothing;
            } else if request.sent.ends_when_read {
                request.wait = Wait::Body { since: Instant::now() };
            }
        }
        request.has_failed = status >= 400;
        // Such a page shows the form again, with what was wrong.
        let is_refused_form = request.sent.method == "POST" && matches!(status, 400 | 409 | 422);
        if request.sent.kind == Kind::Page && request.has_failed && !is_refused_form {
            self.page_failure = Some(PageFailure::Status(status));
        }
    }
}
