//! Gets a browser from Selenium Grid 4, and waits while there is none.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use statewalk_core::{Budget, StopReason};
use url::Url;

use super::lease::Lease;
use super::{LaunchReason, unless_halted};
use crate::browser::installed::BrowserKind;
use crate::browser::{HALT_CHECK_INTERVAL, START_TIMEOUT, chromium, firefox, pause};
use crate::wire::{Address, Connection, HttpReply, items, text};
use crate::{Error, Settings, lock};

/// How often a Grid that has never given a session may fail before the run does.
const MAX_FIRST_REQUESTS: u32 = 3;
/// An hour, with the Grid's default of five minutes for a request.
const MAX_ROUNDS_IN_QUEUE: u32 = 12;
const PAUSE_BETWEEN_REQUESTS: Duration = Duration::from_secs(1);
/// A slot that was just given back still shows as taken for a moment.
const QUIET_WAIT_IF_FULL: Duration = Duration::from_secs(3);
const QUIET_WAIT: Duration = Duration::from_secs(15);

/// Many workers may wait at once, and one line says it for all.
static HAS_TOLD_OF_WAITING: AtomicBool = AtomicBool::new(false);

pub(crate) struct Grid {
    address: Address,
    pub(in crate::browser) kind: BrowserKind,
    has_served: AtomicBool,
    /// Its reference count tells how many sessions are in use.
    in_use: Arc<()>,
    /// The requests of workers that have stopped waiting. They keep their places in the queue.
    left_in_queue: Mutex<Vec<Lease>>,
}

/// Dropping it gives the browser back.
pub(in crate::browser) struct GridSession {
    _in_use: Arc<()>,
    _lease: Lease,
}

enum Failure {
    /// The Grid's limit on queueing is over.
    StillFull,
    /// Another request may go to another node.
    Transient(String),
    Final(Error),
}

impl Grid {
    pub fn new(address: &Address, browser: &str) -> Result<Self, Error> {
        let kind = BrowserKind::named(browser);
        let reason = "its nodes start their own browsers. Give --browser chromium or firefox";
        let kind = kind.ok_or(Error::BadRemote { flag: "--grid", reason })?;
        let (has_served, in_use, left_in_queue) = Default::default();
        Ok(Self { address: address.clone(), kind, has_served, in_use, left_in_queue })
    }

    pub(in crate::browser) fn session(
        &self,
        settings: &Settings,
        purpose: LaunchReason,
        budget: &Budget,
    ) -> Result<(GridSession, Connection), Error> {
        let (mut failures, mut failing_since, mut rounds_in_queue) = (0, None, 0);
        loop {
            match self.request(settings, purpose, budget) {
                Ok(session) => {
                    self.has_served.store(true, Ordering::Relaxed);
                    return Ok(session);
                }
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::StillFull) => {
                    (failures, failing_since) = (0, None);
                    // While others work, this worker's wait holds up nothing.
                    rounds_in_queue += u32::from(Arc::strong_count(&self.in_use) == 1);
                    if rounds_in_queue >= MAX_ROUNDS_IN_QUEUE {
                        return Err(self.error("it stays full. Add a node, or try later".into()));
                    }
                }
                Err(Failure::Transient(reason)) => {
                    tracing::debug!(reason, "the Grid gave no browser");
                    failures += 1;
                    // A Grid goes on choosing a dead node until it has missed its heartbeat.
                    let may_recover = self.has_served()
                        && failing_since.get_or_insert_with(Instant::now).elapsed() < START_TIMEOUT;
                    if failures >= MAX_FIRST_REQUESTS && !may_recover {
                        return Err(self.error(format!("{reason}. Check the Grid and its log")));
                    }
                }
            }
            // The next request notices if the run has halted.
            _ = pause(budget, PAUSE_BETWEEN_REQUESTS);
        }
    }

    fn request(
        &self,
        settings: &Settings,
        purpose: LaunchReason,
        budget: &Budget,
    ) -> Result<(GridSession, Connection), Failure> {
        let availability = self.availability(budget)?;
        let capabilities = match self.kind {
            BrowserKind::Chromium => chromium::capabilities(settings),
            BrowserKind::Firefox => firefox::capabilities(settings),
        };
        let earlier = lock(&self.left_in_queue).pop();
        let lease = earlier
            .map_or_else(|| Lease::request(&self.address, &capabilities), Ok)
            .map_err(|error| self.give_up(format!("statewalk cannot start a process: {error}")))?;
        let (lease, reply) = self.wait(lease, availability, purpose, budget)?;
        if reply.status != 200 {
            return Err(self.refusal(&reply, availability));
        }
        let key = if self.kind == BrowserKind::Firefox { "webSocketUrl" } else { "se:cdp" };
        let advertised = text(&reply.body["value"]["capabilities"][key]);
        let path = socket_path(self.address.path(), advertised).ok_or_else(|| {
            self.give_up(format!(
                "its session has no {key}. Use Selenium Grid 4, whose nodes have --enable-cdp and --enable-bidi on"
            ))
        })?;
        let address = self.address.clone();
        let transport = unless_halted(budget, move || address.open_socket(&path))
            .map_err(Failure::Final)?
            .map_err(|error| Failure::Transient(format!("its WebSocket did not open: {error}")))?;
        lease.close_when_lost(&transport);
        let session = GridSession { _in_use: self.in_use.clone(), _lease: lease };
        Ok((session, Connection::over(transport)))
    }

    fn availability(&self, budget: &Budget) -> Result<Availability, Failure> {
        let address = self.address.clone();
        match unless_halted(budget, move || address.get("/status")).map_err(Failure::Final)? {
            Ok(reply) => Ok(Availability::of(&reply.body["value"], self.kind)),
            Err(error) if self.has_served() => Err(Failure::Transient(error.to_string())),
            Err(error) if error.to_string().contains("certificate") => {
                Err(self
                    .give_up(format!("{error}. Name its authority's certificate in SSL_CERT_FILE")))
            }
            Err(error) => Err(self.give_up(format!("{error}. Check that it is running"))),
        }
    }

    fn wait(
        &self,
        mut lease: Lease,
        availability: Availability,
        purpose: LaunchReason,
        budget: &Budget,
    ) -> Result<(Lease, HttpReply), Failure> {
        let (quiet, state) = match availability {
            Availability::Free => (QUIET_WAIT, "is busy".into()),
            Availability::Full => (QUIET_WAIT_IF_FULL, "is full".into()),
            Availability::NoNode => {
                (Duration::ZERO, format!("has no node for {}", self.kind.name()))
            }
        };
        let started = Instant::now();
        while budget.halt().is_none() {
            if let Some(answer) = lease.answer_within(HALT_CHECK_INTERVAL) {
                HAS_TOLD_OF_WAITING.store(false, Ordering::Relaxed);
                return answer.map(|reply| (lease, reply)).map_err(Failure::Transient);
            }
            if started.elapsed() < quiet {
                continue;
            }
            if !HAS_TOLD_OF_WAITING.swap(true, Ordering::Relaxed) {
                tracing::warn!("The Grid at {} {state}. Waiting for a browser.", self.address);
            }
            if purpose == LaunchReason::Replacement && Arc::strong_count(&self.in_use) > 1 {
                lock(&self.left_in_queue).push(lease);
                return Err(Failure::Final(Error::GridFull));
            }
        }
        if budget.halt() == Some(StopReason::Time) && !self.has_served() {
            return Err(
                self.give_up("the time ran out first. Give more --time, or add a node".into())
            );
        }
        Err(Failure::Final(Error::Halted))
    }

    fn refusal(&self, reply: &HttpReply, availability: Availability) -> Failure {
        let complaint = self.address.error_message_in(reply);
        let was_queued = reply.status == 504
            || ["request timed out", "Timed out creating session"]
                .iter()
                .any(|words| complaint.contains(words));
        match reply.status {
            _ if was_queued && availability == Availability::NoNode => self.give_up(format!(
                "it has no node for {}. Add one, or change --browser",
                self.kind.name()
            )),
            _ if was_queued => Failure::StillFull,
            401 | 403 => self.give_up(format!(
                "it answered {}. Check the credentials, as in https://USER:PASSWORD@HOST",
                reply.status
            )),
            429 | 500.. => Failure::Transient(complaint),
            _ => self.give_up(format!("{complaint}. Check the URL's port and path")),
        }
    }

    fn has_served(&self) -> bool {
        self.has_served.load(Ordering::Relaxed)
    }

    fn give_up(&self, reason: String) -> Failure {
        Failure::Final(self.error(reason))
    }

    fn error(&self, reason: String) -> Error {
        Error::Grid { address: self.address.to_string(), reason }
    }
}

/// A node often gives an address that works only in its own network, so only the end of it counts.
fn socket_path(prefix: &str, advertised: &str) -> Option<String> {
    let url = Url::parse(advertised).ok()?;
    // Selenium keeps that prefix for requests, and not for sockets.
    let prefix = prefix.trim_end_matches("/wd/hub");
    Some(match url.path().rsplit_once("/session/") {
        Some((_, rest)) => format!("{prefix}/session/{rest}"),
        None => url.path().into(),
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Availability {
    Free,
    Full,
    /// No node has this browser. A Grid that scales may yet start one.
    NoNode,
}

impl Availability {
    /// A Grid that does not list its nodes is taken to have room.
    pub fn of(status: &Value, kind: BrowserKind) -> Self {
        let names: &[&str] = match kind {
            BrowserKind::Chromium => &chromium::NAMES_IN_A_GRID.map(|(name, _)| name),
            BrowserKind::Firefox => &["firefox"],
        };
        let fits = |slot: &Value| names.contains(&text(&slot["stereotype"]["browserName"]));
        let has_room = |node: &&Value| {
            let taken = items(&node["slots"]).filter(|slot| !slot["session"].is_null()).count();
            node["maxSessions"].as_u64().is_none_or(|most| (taken as u64) < most)
                && items(&node["slots"]).any(|slot| fits(slot) && slot["session"].is_null())
        };
        let up = items(&status["nodes"]).filter(|node| node["availability"] == "UP");
        let fitting = Vec::from_iter(up.filter(|node| items(&node["slots"]).any(fits)));
        if !status["nodes"].is_array() || fitting.iter().any(has_room) {
            Self::Free
        } else if fitting.is_empty() {
            Self::NoNode
        } else {
            Self::Full
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_socket_is_sought_under_the_grids_own_prefix() {
        let path = |prefix| socket_path(prefix, "ws://node:4444/inner/session/1/se/cdp").unwrap();
        assert_eq!(path(""), "/session/1/se/cdp");
        assert_eq!(path("/wd/hub"), "/session/1/se/cdp");
        assert_eq!(path("/team/wd/hub"), "/team/session/1/se/cdp");
        assert_eq!(socket_path("", ""), None);
    }

    use serde_json::json;

    #[test]
    fn a_free_slot_counts_only_on_a_node_that_is_up_and_has_room() {
        let slot =
            |name, session| json!({ "stereotype": { "browserName": name }, "session": session });
        let slots = [slot("MicrosoftEdge", Value::Null), slot("safari", json!({}))];
        let with = |availability, most, kind| {
            let node = json!({ "availability": availability, "maxSessions": most, "slots": slots });
            Availability::of(&json!({ "nodes": [node] }), kind)
        };
        assert_eq!(with("UP", 2, BrowserKind::Chromium), Availability::Free);
        assert_eq!(with("UP", 1, BrowserKind::Chromium), Availability::Full);
        assert_eq!(with("DOWN", 2, BrowserKind::Chromium), Availability::NoNode);
        assert_eq!(with("UP", 2, BrowserKind::Firefox), Availability::NoNode);
    }
}
