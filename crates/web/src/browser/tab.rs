//! Sends one tab's commands and waits for their replies. Every wait has a deadline, and handles the
//! events that come meanwhile.

use std::collections::BTreeSet;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use serde_json::Value;
use statewalk_core::Budget;

use super::HALT_CHECK_INTERVAL;
use super::error::{BrowserError, BrowserResult};
use super::protocol::{Command, Event, Protocol, World};
use super::tab_state::TabState;
use crate::scripts;
use crate::wire::{Connection, Incoming, Message, PlanId};

/// While the server has not answered for a page, the browser holds commands back.
const SERVER_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Tab {
    pub connection: Connection,
    pub protocol: Box<dyn Protocol>,
    pub state: TabState,
    /// The ids of the windows that were told to close, and have not gone yet.
    pub closing: BTreeSet<String>,
    pub is_hooked: bool,
    /// How long a reply may take.
    pub timeout: Duration,
    /// `None` for the last calls of a run that is over.
    pub budget: Option<Budget>,
}

impl Tab {
    /// Sends a command to the window that is acted on, without waiting.
    pub fn send(&mut self, command: Command) -> PlanId {
        self.connection.start(self.protocol.plan(&self.state.window.id, command))
    }

    pub fn call(&mut self, command: Command) -> BrowserResult<Value> {
        let plan_id = self.send(command);
        self.reply(plan_id, Duration::ZERO)
    }

    /// Calls a function of an injected script without waiting.
    pub fn send_script(
        &mut self,
        world: World,
        frame: Option<&str>,
        function: &str,
        arguments: &[Value],
    ) -> PlanId {
        self.send_expression(world, frame, &scripts::call(function, arguments))
    }

    pub fn send_expression(&mut self, world: World, frame: Option<&str>, source: &str) -> PlanId {
        self.send(Command::Evaluate { world, frame, expression: source })
    }

    /// Calls the hooks, or their stand-in, in the main frame and then in each that it cannot reach.
    pub fn send_to_all_hooks(&mut self, function: &str, arguments: &[Value]) -> Vec<PlanId> {
        let (world, others) = if self.is_hooked {
            (World::Page, self.state.window.foreign_frames())
        } else {
            (World::Reader, self.state.window.inner_frames())
        };
        let frames = [None].into_iter().chain(others.iter().map(|id| Some(id.as_str())));
        frames.map(|frame| self.send_script(world, frame, function, arguments)).collect()
    }

    /// `extra` is how long the command itself may rightly take.
    pub fn reply(&mut self, plan_id: PlanId, extra: Duration) -> BrowserResult<Value> {
        self.replies(&[plan_id], extra)?.pop().unwrap_or(Err(BrowserError::BrowserGone))
    }

    /// The replies to commands that were sent in a row, in their order.
    pub fn replies(
        &mut self,
        plan_ids: &[PlanId],
        extra: Duration,
    ) -> BrowserResult<Vec<BrowserResult<Value>>> {
        let mut replies = vec![Err(BrowserError::Unresponsive); plan_ids.len()];
        let mut missing = plan_ids.len();
        let mut deadline = Instant::now() + self.timeout + extra;
        while missing > 0 {
            if self.is_waiting_for_server()? {
                deadline = Instant::now() + self.timeout + extra;
            }
            match self.receive(deadline)? {
                Some(Incoming::Progress(plan_id)) if plan_ids.contains(&plan_id) => {}
                Some(Incoming::Finished(plan_id, outcome))
                    if let Ok(index) = plan_ids.binary_search(&plan_id) =>
                {
                    replies[index] = outcome.map_err(BrowserError::Protocol);
                    missing -= 1;
                }
                _ if Instant::now() >= deadline => return Err(BrowserError::Unresponsive),
                _ => continue,
            }
            deadline = Instant::now() + self.timeout + extra;
        }
        Ok(replies)
    }

    /// Handles events until `is_done` or the time is over. Returns whether it was done.
    pub fn wait_until(
        &mut self,
        longest: Duration,
        is_done: impl Fn(&TabState) -> bool,
    ) -> BrowserResult<bool> {
        let deadline = Instant::now() + longest;
        while !is_done(&self.state) {
            if Instant::now() >= deadline {
                return Ok(false);
            }
            self.receive(deadline)?;
        }
        Ok(true)
    }

    /// Closes the window that is acted on, if that is a popup. Returns whether it was.
    pub fn close_popup(&mut self) -> bool {
        self.state.leave_popup().map(|id| self.close(&id)).is_some()
    }

    pub fn close_all_popups(&mut self) {
        while self.close_popup() {}
        self.close_new_popups();
    }

    pub fn close_new_popups(&mut self) {
        std::mem::take(&mut self.state.popups).iter().for_each(|popup| self.close(&popup.id));
    }

    /// Closes the popups and, unless it is kept, the tab, and waits until they have gone. Once the
    /// connection has ended, nothing stops a request that a window is about to make.
    pub fn close_windows(&mut self, keeps_the_tab: bool, timeout: Duration) {
        self.close_all_popups();
        if !keeps_the_tab && !matches!(self.state.end, Some(BrowserError::Closed)) {
            self.close(&self.state.window.id.clone());
        }
        let deadline = Instant::now() + timeout;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            self.close_new_popups();
            // The events that have come already may tell of another popup.
            let wait = if self.closing.is_empty() { Duration::ZERO } else { left };
            match self.connection.receive(wait) {
                Ok(Incoming::Notification(notification)) => self.handle(notification),
                Ok(_) => {}
                Err(_) => break,
            }
        }
        // A page that hangs is never left.
        for window in std::mem::take(&mut self.closing) {
            let plan = self.protocol.plan(&window, Command::CloseAtOnce);
            if self.connection.finish(plan, timeout).is_none() {
                return;
            }
        }
    }

    fn close(&mut self, window: &str) {
        self.closing.insert(window.into());
        self.connection.start(self.protocol.plan(window, Command::Close));
    }

    pub fn is_waiting_for_server(&self) -> BrowserResult<bool> {
        match self.state.window.requests.page_requested_at {
            Some(since) if since.elapsed() > SERVER_TIMEOUT => Err(BrowserError::NoReply),
            waiting => Ok(waiting.is_some()),
        }
    }

    /// Waits briefly for one message. A notification is dealt with here, and a reply is returned.
    fn receive(&mut self, deadline: Instant) -> BrowserResult<Option<Incoming>> {
        if let Some(end) = &self.state.end {
            return Err(end.clone());
        }
        if self.budget.as_ref().is_some_and(|budget| budget.halt().is_some()) {
            return Err(BrowserError::Halted);
        }
        let left = deadline.saturating_duration_since(Instant::now());
        let notification = match self.connection.receive(left.min(HALT_CHECK_INTERVAL)) {
            Ok(Incoming::Notification(notification)) => notification,
            Ok(reply) => return Ok(Some(reply)),
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(BrowserError::BrowserGone),
        };
        self.handle(notification);
        if std::mem::take(&mut self.state.lost_popup) {
            return Err(BrowserError::Protocol("the popup has closed".into()));
        }
        Ok(None)
    }

    fn handle(&mut self, notification: Message) {
        for (window, event) in self.protocol.interpret(notification) {
            if matches!(event, Event::Closed) {
                self.closing.remove(&window);
            }
            self.answer(&window, event);
        }
    }

    /// Answers at once if the browser waits for that. Any other event only updates the state.
    fn answer(&mut self, window: &str, event: Event) {
        let state = &mut self.state;
        let command = match event {
            Event::Intercepted(ref request) => {
                Command::Resolve(request, state.decide(window, request))
            }
            Event::Challenged(ref challenge) => {
                Command::Authenticate(challenge, state.guard.account_for(challenge))
            }
            Event::DialogOpened(dialog) => {
                state.reacted = true;
                Command::AnswerDialog(state.dialogs.answer(&dialog))
            }
            // V8 also pauses by itself when memory runs out, which would pass for a hang.
            Event::Paused(frames) => {
                state.paused_in = Some(frames);
                Command::Resume
            }
            Event::WorkerStarted(ref worker) => Command::PrepareWorker(worker),
            Event::Opened => {
                state.add_popup(window);
                Command::Prepare
            }
            other => return state.follow(window, other),
        };
        self.connection.start(self.protocol.plan(window, command));
    }
}

/// What an evaluated script returned.
pub(super) fn returned_value(mut reply: Value) -> BrowserResult<Value> {
    match reply["thrown"].as_str() {
        Some(thrown) => Err(BrowserError::Protocol(thrown.into())),
        None => Ok(reply["value"].take()),
    }
}
