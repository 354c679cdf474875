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
    #[error("{0}")]
    SignIn(String),
    /// Mostly because a navigation took away what the command was about.
    #[error("{0}")]
    Protocol(String),
}

impl From<Trouble> for Error {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Halted => Self::Halted,
            Trouble::SignIn(reason) => Self::SignInFailed { reason },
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
    pub watch: Watch,
    pub is_hooked: bool,
    /// How long a reply may take.
    pub patience: Duration,
    /// `None` for the last calls of a run that is over.
    pub budget: Option<Budget>,
}

impl Tab {
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.connection.send(self.watch.window.session.as_deref(), method, params)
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

    /// The id of a frame's world, or 0 if it has none. No frame is the main one.
    pub fn context(&self, world: World, frame: Option<&str>) -> u64 {
        let window = &self.watch.window;
        window.frames.get(frame.unwrap_or(&window.id)).map_or(0, |frame| match world {
            World::Hooks => frame.hooks,
            World::Reader => frame.reader,
        })
    }

    /// Calls a function of an injected script without waiting.
    pub fn send_script(
        &mut self,
        world: World,
        frame: Option<&str>,
        function: &str,
        arguments: &[Value],
    ) -> u64 {
        let arguments: Vec<String> = arguments.iter().map(Value::to_string).collect();
        self.send_expression(
            world,
            frame,
            &format!("__statewalk.{function}({})", arguments.join(",")),
        )
    }

    pub fn send_expression(&mut self, world: World, frame: Option<&str>, expression: &str) -> u64 {
        let mut params = json!({ "expression": scripts::marked(expression), "returnByValue": true, "awaitPromise": true });
        if !matches!((world, frame), (World::Hooks, None)) {
            params["contextId"] = self.context(world, frame).into();
        }
        self.send("Runtime.evaluate", params)
    }

    /// Calls the hooks of the main frame, and then of each frame that those cannot reach.
    pub fn send_to_all_hooks(&mut self, function: &str, arguments: &[Value]) -> Vec<u64> {
        let window = &self.watch.window;
        let (world, foreign) = if self.is_hooked {
            (World::Hooks, window.foreign_frames())
        } else {
            (World::Reader, window.frames.keys().filter(|id| **id != window.id).cloned().collect())
        };
        let frames = [None].into_iter().chain(foreign.iter().map(|id| Some(id.as_str())));
        frames.map(|frame| self.send_script(world, frame, function, arguments)).collect()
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
        let mut deadline = Instant::now() + self.patience + extra;
        while missing > 0 {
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

    /// Closes the window that is acted on, if that is a popup. Returns whether it was.
    pub fn close_popup(&mut self) -> bool {
        self.watch.leave_popup().map(|id| self.close(&id)).is_some()
    }

    pub fn close_new_popups(&mut self) {
        std::mem::take(&mut self.watch.popups).iter().for_each(|popup| self.close(&popup.id));
    }

    fn close(&mut self, window: &str) {
        self.connection.send(None, "Target.closeTarget", json!({ "targetId": window }));
    }

    pub fn is_waiting_for_server(&self) -> Result<bool, Trouble> {
        match self.watch.window.requests.page_requested_at {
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
        for (session, (method, params)) in self.watch.take_in(message) {
            self.connection.send(session.as_deref(), method, params);
        }
        if std::mem::take(&mut self.watch.lost_popup) {
            return Err(Trouble::Protocol("the popup has closed".into()));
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
