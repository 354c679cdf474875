//! One tab's commands and replies. Every wait has a deadline, and takes in events meanwhile.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use statewalk_core::Budget;

use super::connection::{Connection, Message};
use super::watch::Watch;
use crate::{Error, scripts};

/// How soon a wait notices that the run was interrupted.
const HALT_CHECK: Duration = Duration::from_millis(50);
/// While the server has not answered for a page, the browser holds commands back.
const SERVER_PATIENCE: Duration = Duration::from_secs(30);
/// A dialog in a popup stops its opener too, so popups go once a reply is this late.
const POPUP_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Trouble {
    #[error("it did not respond")]
    Unresponsive,
    #[error("the server did not answer")]
    NoReply,
    #[error("its tab crashed")]
    Crashed,
    #[error("its tab was closed")]
    Closed,
    #[error("it exited")]
    BrowserGone,
    #[error("the run is over")]
    Halted,
    /// Mostly because a navigation took away what the command was about.
    #[error("{0}")]
    Protocol(String),
}

impl From<Trouble> for Error {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Halted => Self::Halted,
            other => Self::Browser(other.to_string()),
        }
    }
}

/// Which of the two injected scripts a call is for.
#[derive(Clone, Copy)]
pub(super) enum World {
    Hooks,
    Reader,
}

pub(super) struct Tab {
    pub connection: Connection,
    pub session: Option<String>,
    pub watch: Watch,
    /// How long a reply may take.
    pub patience: Duration,
    /// `None` for the last calls of a run that is over.
    pub budget: Option<Budget>,
}

impl Tab {
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.connection.send(self.session.as_deref(), method, params)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, Trouble> {
        let id = self.send(method, params);
        self.reply(id, Duration::ZERO)
    }

    /// Sends the commands at once, and fails if any does.
    pub fn call_all<'a>(
        &mut self,
        commands: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<(), Trouble> {
        let ids: Vec<u64> =
            commands.into_iter().map(|(method, params)| self.send(method, params)).collect();
        self.replies(&ids, Duration::ZERO)?.into_iter().try_for_each(|reply| reply.map(drop))
    }

    /// Calls a function of an injected script without waiting.
    pub fn send_script(&mut self, world: World, function: &str, arguments: &[Value]) -> u64 {
        let arguments: Vec<String> = arguments.iter().map(Value::to_string).collect();
        let expression =
            scripts::marked(&format!("__statewalk.{function}({})", arguments.join(",")));
        let mut params =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        if let World::Reader = world {
            params["contextId"] = self.watch.reader_context.into();
        }
        self.send("Runtime.evaluate", params)
    }

    pub fn run_script(
        &mut self,
        world: World,
        function: &str,
        arguments: &[Value],
    ) -> Result<Value, Trouble> {
        let id = self.send_script(world, function, arguments);
        self.reply(id, Duration::ZERO).and_then(returned_value)
    }

    /// `extra` is how long the command itself may rightly take.
    pub fn reply(&mut self, id: u64, extra: Duration) -> Result<Value, Trouble> {
        self.replies(&[id], extra)?.pop().unwrap_or(Err(Trouble::BrowserGone))
    }

    /// The replies to commands that were sent in a row, in their order.
    pub fn replies(
        &mut self,
        ids: &[u64],
        extra: Duration,
    ) -> Result<Vec<Result<Value, Trouble>>, Trouble> {
        let mut replies = vec![Err(Trouble::Unresponsive); ids.len()];
        let mut missing = ids.len();
        let started = Instant::now();
        let mut deadline = started + self.patience + extra;
        while missing > 0 {
            if !self.watch.popups.is_empty() && started.elapsed() > POPUP_PATIENCE {
                self.close_popups();
            }
            if self.is_waiting_for_server()? {
                deadline = Instant::now() + self.patience + extra;
            }
            let message = self.receive(deadline)?;
            let Some((Ok(place), message)) =
                message.and_then(|message| Some((ids.binary_search(&message.id?), message)))
            else {
                if Instant::now() >= deadline {
                    return Err(Trouble::Unresponsive);
                }
                continue;
            };
            replies[place] = match message.error["message"].as_str() {
                Some(refusal) => Err(Trouble::Protocol(refusal.into())),
                None => Ok(message.result),
            };
            missing -= 1;
            deadline = Instant::now() + self.patience + extra;
        }
        Ok(replies)
    }

    /// Takes in events until `is_done` or the time is over. Returns whether it was done.
    pub fn wait_until(
        &mut self,
        longest: Duration,
        is_done: impl Fn(&Watch) -> bool,
    ) -> Result<bool, Trouble> {
        let deadline = Instant::now() + longest;
        while !is_done(&self.watch) {
            if Instant::now() >= deadline {
                return Ok(false);
            }
            self.receive(deadline)?;
        }
        Ok(true)
    }

    pub fn close_popups(&mut self) {
        for popup in self.watch.popups.drain(..) {
            self.connection.send(None, "Target.closeTarget", json!({ "targetId": popup }));
        }
    }

    pub fn is_waiting_for_server(&self) -> Result<bool, Trouble> {
        match self.watch.requests.page_requested_at {
            Some(since) if since.elapsed() > SERVER_PATIENCE => Err(Trouble::NoReply),
            waiting => Ok(waiting.is_some()),
        }
    }

    /// Waits briefly for one message. An event is dealt with here, and a reply is returned.
    fn receive(&mut self, deadline: Instant) -> Result<Option<Message>, Trouble> {
        if let Some(end) = &self.watch.end {
            return Err(end.clone());
        }
        if self.budget.as_ref().is_some_and(|budget| budget.halt().is_some()) {
            return Err(Trouble::Halted);
        }
        let left = deadline.saturating_duration_since(Instant::now());
        let message = match self.connection.receive(left.min(HALT_CHECK)) {
            Ok(message) if message.id.is_some() => return Ok(Some(message)),
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(Trouble::BrowserGone),
        };
        if let Some((method, params)) = self.watch.take_in(&message.method, &message.params) {
            // Requests are held by the browser itself, so that those of popups are seen too.
            let session = self.session.as_deref().filter(|_| !method.starts_with("Fetch."));
            self.connection.send(session, method, params);
        }
        Ok(None)
    }
}

/// What an evaluated script returned.
pub(super) fn returned_value(mut reply: Value) -> Result<Value, Trouble> {
    match reply["exceptionDetails"]["exception"]["description"].as_str() {
        Some(thrown) => Err(Trouble::Protocol(thrown.into())),
        None => Ok(reply["result"]["value"].take()),
    }
}
