//! What the responses say about the app: which of them are faults, and how its servers are doing.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::Doubt;
use statewalk_core::screen::mask;

use super::fault_log::RawFault;
use super::requests::{Progress, RequestKind, Sent};
use crate::faults::{self, BadRequest, RequestPurpose};
use crate::origin::{Origin, without_query};

/// An address that has answered 429 this often in a row does so however long one waits.
const MAX_THROTTLINGS: u32 = 3;
/// How long a page takes to read an answer and to fail at it. A guess.
const MAX_HANDLING_TIME: Duration = Duration::from_millis(100);
/// In either browser's words, the server had taken the request and then hung up.
const DROPPED: [&str; 9] = [
    "ERR_EMPTY_RESPONSE",
    "ERR_CONNECTION_RESET",
    "ERR_CONNECTION_CLOSED",
    "ERR_CONTENT_LENGTH_MISMATCH",
    "ERR_INCOMPLETE_CHUNKED_ENCODING",
    "NS_ERROR_NET_RESET",
    "NS_ERROR_NET_INTERRUPT",
    "NS_ERROR_NET_PARTIAL_TRANSFER",
    "NS_ERROR_NET_EMPTY_RESPONSE",
];

/// The servers of the app's own site, whichever window asks them.
#[derive(Default)]
pub(crate) struct Servers {
    have_answered: BTreeSet<String>,
    /// The origins that the app needs, and that refused the latest connection.
    pub gone: BTreeSet<String>,
    /// A server has refused, dropped or throttled a request of the current action.
    pub are_disrupted: bool,
    pub has_answered_a_call: bool,
    /// A page has said that it is busy, with a request open, until it was no longer waited for.
    pub has_kept_a_page_waiting: bool,
    /// The pause that a 429 asks for, or a 503 that says when to come back. It is from
    /// `Retry-After`, or else doubles from a second.
    pub(super) throttled: Option<Duration>,
    throttlings: FxHashMap<String, u32>,
}

impl Servers {
    pub(super) fn begin_action(&mut self) {
        (self.are_disrupted, self.throttled) = (false, None);
    }

    fn note_answer(&mut self, url: &str, status: u64, retry_after: &str, is_current: bool) {
        self.have_answered.insert(Origin::of(url).0);
        let address = mask::route(without_query(url));
        if status != 429 && (status != 503 || retry_after.is_empty()) {
            self.throttlings.remove(&address);
            return;
        }
        let times = self.throttlings.entry(address).or_default();
        if is_current && *times < MAX_THROTTLINGS {
            let delay = delay_in(retry_after).unwrap_or(Duration::from_secs(1 << *times));
            let longest = self.throttled.map_or(delay, |earlier| earlier.max(delay));
            (self.are_disrupted, self.throttled) = (true, Some(longest));
            *times += 1;
        }
    }
}

/// A number of seconds, or a date.
fn delay_in(retry_after: &str) -> Option<Duration> {
    let seconds =
        retry_after.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.or_else(|| {
        let date = jiff::fmt::rfc2822::parse(retry_after).ok()?;
        Some(date.timestamp().duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
    })
}

/// The responses to one window's requests.
#[derive(Default)]
pub(super) struct Responses {
    /// The unanswered requests by id, each with the number of the action that sent it.
    open: FxHashMap<String, (Sent, u64)>,
    /// The requests to the app's site that outlive their page: beacons, `keepalive` fetches and
    /// those of a service worker. No user waits for them, but they may yet fail.
    pub keepalives: Keepalives,
    /// The action whose call had the latest event, and the time of that event.
    latest_answer: Option<(u64, Instant)>,
    /// The scripts of other sites that the document failed to load.
    pub missing_scripts: Vec<String>,
    /// The network has failed some script of the document.
    pub has_lost_a_script: bool,
    /// The current action goes back or reloads, so a missing page is no broken link.
    pub is_returning: bool,
    /// The app's origin has answered 401 during the current action.
    pub was_unauthorized: bool,
    /// These two are about the current action's calls to the app's API.
    pub has_accepted_a_call: bool,
    pub has_denied_a_call: bool,
}

/// What is needed to decide whether a response is a fault.
pub(super) struct ResponseContext<'a> {
    pub origin: &'a Origin,
    pub servers: &'a mut Servers,
    pub action: u64,
}

impl Responses {
    pub fn begin_action(&mut self) {
        (self.is_returning, self.was_unauthorized, self.latest_answer) = (false, false, None);
        (self.has_accepted_a_call, self.has_denied_a_call) = (false, false);
        self.keepalives.begin_action();
    }

    /// The hooks may report it before the browser does, or after.
    pub fn note_keepalive(&mut self, url: &str, current: u64) {
        self.keepalives.announced.insert(url.into());
        let is_meant = |(sent, action): &(Sent, u64)| sent.url == url && *action == current;
        for (id, _) in self.open.iter().filter(|(_, request)| is_meant(request)) {
            self.keepalives.start(id, url);
        }
    }

    /// For a reset, after which an answer belongs to no step, and may be caused by the reset
    /// itself.
    pub fn forget_all(&mut self) {
        self.open.clear();
        self.keepalives.unanswered.clear();
    }

    /// Whether a service worker's request for this URL only passes on that of a page.
    fn is_passed_on(&self, url: &str) -> bool {
        self.open
            .values()
            .any(|(sent, _)| sent.url == url && sent.kind != RequestKind::ServiceWorker)
    }

    /// Only a server error of a service worker's request is a fault. The rest is for the page to
    /// see, or for the worker to make up for, and so is a 503 or 504 that the worker only passes on
    /// to a page.
    fn is_left_to_service_worker(&self, id: &str, progress: &Progress) -> bool {
        let Some((Sent { kind: RequestKind::ServiceWorker, url, .. }, _)) = self.open.get(id)
        else {
            return false;
        };
        match progress {
            Progress::Answered { status: 503 | 504, .. } => self.is_passed_on(url),
            Progress::Answered { status, .. } => *status < 500,
            _ => matches!(progress, Progress::Failed(_) | Progress::Cancelled),
        }
    }

    /// The browser says nothing more of the other requests of a page that it has left.
    pub fn forget_other_documents(&mut self, document: &str) {
        self.open.retain(|id, (sent, _)| sent.document == document || self.keepalives.holds(id));
        self.missing_scripts.clear();
        self.has_lost_a_script = false;
    }

    /// The action whose call has only just been answered, and so is most likely being dealt with.
    pub fn just_answered(&self) -> Option<u64> {
        self.latest_answer
            .filter(|(_, time)| time.elapsed() < MAX_HANDLING_TIME)
            .map(|(action, _)| action)
    }

    pub fn follow(
        &mut self,
        id: String,
        progress: Progress,
        context: ResponseContext,
    ) -> Option<RawFault> {
        if self.is_left_to_service_worker(&id, &progress) {
            self.open.remove(&id);
        } else if matches!(progress, Progress::Cancelled) && self.keepalives.holds(&id) {
            // Chromium reports it as cancelled when the page goes, and still reports the answer.
            return None;
        }
        self.keepalives.unanswered.remove(&id);
        if matches!(progress, Progress::Arrived) {
            return None;
        }
        if let Some((Sent { kind: RequestKind::Call, .. }, action)) = self.open.get(&id) {
            self.latest_answer = Some((*action, Instant::now()));
        }
        match progress {
            Progress::Sent(sent) if sent.url.starts_with("http") => {
                let is_a_workers_own = sent.kind == RequestKind::ServiceWorker
                    && faults::is_same_site(&sent.url, context.origin)
                    && !self.is_passed_on(&sent.url);
                if is_a_workers_own || self.keepalives.announced.contains(&sent.url) {
                    self.keepalives.start(&id, &sent.url);
                }
                self.open.insert(id, (sent, context.action));
            }
            Progress::Answered { status, mime_type, retry_after, is_cached, .. } => {
                let (sent, action) = self.open.get(&id)?;
                if faults::is_same_site(&sent.url, context.origin) {
                    let is_current = *action == context.action && sent.kind != RequestKind::Ping;
                    let is_a_call = sent.kind == RequestKind::Call;
                    // Scripts and pictures may come from the browser's memory without saying so.
                    if !is_cached && (is_a_call || sent.kind == RequestKind::Page) {
                        context.servers.gone.remove(&Origin::of(&sent.url).0);
                    }
                    context.servers.has_answered_a_call |= is_a_call;
                    context.servers.note_answer(&sent.url, status, &retry_after, is_current);
                    // A file such as `config.json` is open to everyone.
                    let is_a_file = context.origin.shorten(&sent.url).ends_with(".json");
                    self.has_accepted_a_call |= is_a_call && status < 400 && !is_a_file;
                    self.has_denied_a_call |= is_a_call && matches!(status, 401 | 403);
                }
                // A server that answers every path with the app's page does so for a missing script too.
                let is_no_script =
                    sent.kind == RequestKind::Script && status == 200 && mime_type == "text/html";
                if status >= 400 || is_no_script {
                    let (sent, action) = self.open.remove(&id)?;
                    return self.refused(&sent, action, status, context);
                }
            }
            Progress::Failed(reason) => {
                let (sent, action) = self.open.remove(&id)?;
                return self.failed(&sent, action, &reason, context);
            }
            Progress::Finished | Progress::Cancelled | Progress::Expired(_) => {
                self.open.remove(&id);
            }
            _ => {}
        }
        None
    }

    fn refused(
        &mut self,
        sent: &Sent,
        action: u64,
        status: u64,
        context: ResponseContext,
    ) -> Option<RawFault> {
        let origin = context.origin;
        self.was_unauthorized |= status == 401 && origin.holds(&sent.url);
        let request = self.bad_request(sent, origin);
        // Vite answers 504 for a script that it is building anew, and then reloads the page.
        context.servers.are_disrupted |= status == 504 && sent.kind == RequestKind::Script;
        let doubt = match status {
            _ if !faults::is_same_site(&sent.url, origin) => Some(Doubt::OtherSite),
            503 if context.servers.throttled.is_some() => Some(Doubt::Outage),
            504 if sent.kind == RequestKind::Script => Some(Doubt::Outage),
            // A proxy answers these when the server behind it is down.
            502..=504 => Some(Doubt::Shutdown),
            _ => None,
        };
        let fault = faults::of_status(&request, status, origin)?;
        let family = Some(request.family(origin));
        Some(RawFault { family, ..RawFault::new(fault, action, doubt) })
    }

    fn failed(
        &mut self,
        sent: &Sent,
        action: u64,
        reason: &str,
        context: ResponseContext,
    ) -> Option<RawFault> {
        let (origin, request) = (context.origin, self.bad_request(sent, context.origin));
        let server = Origin::of(&sent.url).0;
        let was_up = context.servers.have_answered.contains(&server);
        let is_dropped = was_up && DROPPED.iter().any(|words| reason.contains(words));
        let is_closed = reason.contains("CONNECTION_REFUSED");
        let is_refused = was_up && is_closed;
        let is_needed = !matches!(request.purpose, RequestPurpose::Asset | RequestPurpose::Other);
        context.servers.are_disrupted |= is_needed && (is_dropped || is_refused);
        // The API may never have been started.
        let is_an_api = request.purpose == RequestPurpose::Call
            && faults::is_same_site(&sent.url, origin)
            && !faults::names_a_service(&sent.url);
        let is_gone = (is_needed && is_refused) || (is_an_api && is_closed);
        context.servers.gone.extend(is_gone.then_some(server));
        let (kind, doubt) = match request.purpose {
            RequestPurpose::OwnScript => {
                ("script_failed", if is_dropped { Doubt::Shutdown } else { Doubt::Outage })
            }
            RequestPurpose::Document | RequestPurpose::Return if is_dropped => {
                ("server_error", Doubt::Shutdown)
            }
            // A proxy may well cut a long poll.
            RequestPurpose::Call if is_dropped && action == context.action => {
                ("server_error", Doubt::Shutdown)
            }
            _ => ("request_failed", Doubt::Outage),
        };
        let doubt = (is_dropped || is_refused).then_some(doubt);
        let fault = faults::of_request(kind, &request, &format!("failed: {reason}"), origin)?;
        let family = Some(request.family(origin));
        Some(RawFault { family, ..RawFault::new(fault, action, doubt) })
    }

    /// Also notes a script of another site as missing.
    fn bad_request<'a>(
        &mut self,
        Sent { method, url, kind, document, .. }: &'a Sent,
        origin: &Origin,
    ) -> BadRequest<'a> {
        let is_own = faults::is_own_script(url, origin);
        self.has_lost_a_script |= *kind == RequestKind::Script && is_own;
        let is_a_script = document.is_empty() && origin.shorten(url).ends_with("js");
        let purpose = match kind {
            RequestKind::Page | RequestKind::Frame if self.is_returning => RequestPurpose::Return,
            RequestKind::Page | RequestKind::Frame => RequestPurpose::Document,
            RequestKind::Call => RequestPurpose::Call,
            RequestKind::ServiceWorker if faults::is_same_site(url, origin) => RequestPurpose::Call,
            RequestKind::Script if is_own => RequestPurpose::OwnScript,
            RequestKind::Script => {
                let script = origin.shorten(url);
                self.missing_scripts.retain(|known| *known != script);
                self.missing_scripts.push(script);
                RequestPurpose::Other
            }
            // A worker's script has no kind of its own.
            RequestKind::Unawaited if is_a_script && is_own => RequestPurpose::OwnScript,
            RequestKind::Resource => RequestPurpose::Asset,
            _ => RequestPurpose::Other,
        };
        BadRequest { method, url, purpose }
    }
}

/// Whether a network error, in either browser's words, is that a certificate is not trusted.
pub(crate) fn is_about_certificate(reason: &str) -> bool {
    ["_CERT", "SEC_ERROR_", "_PKIX_"].iter().any(|words| reason.contains(words))
}

#[derive(Default)]
pub(super) struct Keepalives {
    /// The URLs that the hooks have named during this action, since no protocol marks such a fetch.
    announced: FxHashSet<String>,
    /// By id, the route of each, and whether the current action has sent it.
    unanswered: FxHashMap<String, (String, bool)>,
    /// The routes that have outlasted the longest wait, and are no longer waited for.
    endless: FxHashSet<String>,
}

impl Keepalives {
    pub fn begin_action(&mut self) {
        self.announced.clear();
        self.unanswered.values_mut().for_each(|(_, is_current)| *is_current = false);
    }

    pub fn start(&mut self, id: &str, url: &str) {
        let route = mask::route(without_query(url));
        self.unanswered.insert(id.into(), (route, true));
    }

    pub fn holds(&self, id: &str) -> bool {
        self.unanswered.contains_key(id)
    }

    pub fn any_pending(&self, of_any_action: bool) -> bool {
        let mut all = self.unanswered.values();
        all.any(|(route, is_current)| {
            (*is_current || of_any_action) && !self.endless.contains(route)
        })
    }

    pub fn give_up_pending(&mut self) {
        self.endless.extend(self.unanswered.values().map(|(route, _)| route.clone()));
    }
}
