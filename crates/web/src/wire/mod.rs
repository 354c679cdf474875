//! The connection to a browser. Both protocols frame calls and replies alike, so a [`Connection`]
//! serves either: it runs [`Plan`]s of calls over a [`Transport`], and matches their replies.

mod address;
mod json;
mod socket;
mod transport;

use std::collections::VecDeque;
use std::sync::mpsc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use std::{mem, thread};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

pub(crate) use address::{Address, HttpReply, TIMEOUT};
pub(crate) use json::{items, parse_leniently, text};
pub(crate) use socket::Socket;
pub(crate) use transport::{Message, Transport};

/// Identifies a plan that is under way. Ids increase over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlanId(u64);

pub(crate) enum Incoming {
    Notification(Message),
    /// One of the plan's calls was answered, and more are to come.
    Progress(PlanId),
    Finished(PlanId, Reply),
}

/// The calls of a plan that went out together.
struct Batch {
    missing: usize,
    last_call: u64,
    outcome: Reply,
    then: Box<dyn FnOnce(Reply) -> Plan + Send>,
}

pub(crate) struct Connection {
    transport: Transport,
    /// The ids of calls and plans share one counter.
    last_id: u64,
    calls: FxHashMap<u64, PlanId>,
    batches: FxHashMap<PlanId, Batch>,
    /// Plans that needed no call.
    finished: VecDeque<Incoming>,
}

impl Connection {
    pub fn over(transport: Transport) -> Self {
        let (calls, batches, finished) = Default::default();
        Self { transport, last_id: 0, calls, batches, finished }
    }

    /// Sends the plan's first calls. The others follow while messages are received.
    pub fn start(&mut self, plan: Plan) -> PlanId {
        self.last_id += 1;
        let plan_id = PlanId(self.last_id);
        if let finished @ Incoming::Finished(..) = self.advance(plan_id, plan) {
            self.finished.push_back(finished);
        }
        plan_id
    }

    /// Carries out a plan, and drops all else that comes meanwhile. `None` if there is no answer.
    pub fn finish(&mut self, plan: Plan, timeout: Duration) -> Option<Reply> {
        let (plan_id, deadline) = (self.start(plan), Instant::now() + timeout);
        loop {
            match self.receive(deadline.checked_duration_since(Instant::now())?).ok()? {
                Incoming::Finished(which, outcome) if which == plan_id => return Some(outcome),
                _ => {}
            }
        }
    }

    /// A message for which `answer` gives calls is answered with them as soon as it comes, even
    /// while nobody receives, and goes no further.
    pub fn intercept(
        &mut self,
        mut answer: impl FnMut(&Message) -> Option<Vec<Value>> + Send + 'static,
    ) {
        let (pass_on, screened) = mpsc::channel();
        let incoming = mem::replace(&mut self.transport.incoming, screened);
        let outgoing = self.transport.outgoing.clone();
        thread::spawn(move || {
            for message in incoming {
                let Some(calls) = answer(&message) else {
                    _ = pass_on.send(message);
                    continue;
                };
                for mut call in calls {
                    // No plan's call has this id, so the reply is dropped.
                    call["id"] = 0.into();
                    _ = outgoing.send(call.to_string());
                }
            }
        });
    }

    pub fn receive(&mut self, within: Duration) -> Result<Incoming, RecvTimeoutError> {
        if let Some(finished) = self.finished.pop_front() {
            return Ok(finished);
        }
        let message = self.transport.incoming.recv_timeout(within)?;
        tracing::trace!(id = message.id, event = message.method, "received");
        let plan_id = message.id.and_then(|id| self.calls.remove(&id));
        let Some((plan_id, mut batch)) =
            plan_id.and_then(|plan_id| self.batches.remove_entry(&plan_id))
        else {
            return Ok(Incoming::Notification(message));
        };
        match (&batch.outcome, message.refusal()) {
            (Ok(_), Some(refusal)) => batch.outcome = Err(refusal.into()),
            (Ok(_), None) if message.id == Some(batch.last_call) => {
                batch.outcome = Ok(message.result);
            }
            _ => {}
        }
        batch.missing -= 1;
        if batch.missing > 0 {
            self.batches.insert(plan_id, batch);
            return Ok(Incoming::Progress(plan_id));
        }
        Ok(self.advance(plan_id, (batch.then)(batch.outcome)))
    }

    fn advance(&mut self, plan_id: PlanId, plan: Plan) -> Incoming {
        let (session, calls, then) = match plan {
            Plan::Done(outcome) => return Incoming::Finished(plan_id, outcome),
            Plan::Send { session, calls, then } => (session, calls, then),
        };
        let missing = calls.len();
        calls.into_iter().for_each(|call| self.send(plan_id, session.as_deref(), call));
        let batch = Batch { missing, last_call: self.last_id, outcome: Ok(Value::Null), then };
        self.batches.insert(plan_id, batch);
        Incoming::Progress(plan_id)
    }

    fn send(&mut self, plan_id: PlanId, session: Option<&str>, (method, params): Call) {
        self.last_id += 1;
        self.calls.insert(self.last_id, plan_id);
        // Without the arguments, which may be secrets.
        let script = params["expression"].as_str().and_then(|call| call.split('(').next());
        tracing::trace!(id = self.last_id, method, script, "sent");
        let mut message = json!({ "id": self.last_id, "method": method });
        message["params"] = params;
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        // If the browser is gone, the wait for the reply says so.
        _ = self.transport.outgoing.send(message.to_string());
    }
}

/// A method and its parameters.
pub type Call = (&'static str, Value);

/// A result, or the reason for which there is none.
pub type Reply = Result<Value, String>;

/// The calls that one command takes, where a later one may depend on the reply to an earlier.
pub enum Plan {
    Done(Reply),
    /// The calls go out together. `then` gets the first refusal, or else the reply to the last.
    Send {
        session: Option<String>,
        calls: Vec<Call>,
        then: Box<dyn FnOnce(Reply) -> Plan + Send>,
    },
}

impl Plan {
    pub const NOTHING: Self = Self::Done(Ok(Value::Null));

    pub fn call(method: &'static str, params: Value) -> Self {
        Self::all([(method, params)])
    }

    pub fn all(calls: impl IntoIterator<Item = Call>) -> Self {
        let calls = Vec::from_iter(calls);
        if calls.is_empty() {
            return Self::NOTHING;
        }
        Self::Send { session: None, calls, then: Box::new(Self::Done) }
    }

    pub fn ready(result: Value) -> Self {
        Self::Done(Ok(result))
    }

    pub fn refusal(reason: &str) -> Self {
        Self::Done(Err(reason.into()))
    }

    pub fn then(self, next: impl FnOnce(Value) -> Self + Send + 'static) -> Self {
        self.after(|outcome| outcome.map_or_else(|reason| Self::Done(Err(reason)), next))
    }

    pub fn or_else(self, instead: impl FnOnce(String) -> Self + Send + 'static) -> Self {
        self.after(|outcome| outcome.map_or_else(instead, Self::ready))
    }

    fn after(self, next: impl FnOnce(Reply) -> Self + Send + 'static) -> Self {
        match self {
            Self::Done(outcome) => next(outcome),
            Self::Send { session, calls, then } => {
                Self::Send { session, calls, then: Box::new(|reply| then(reply).after(next)) }
            }
        }
    }

    pub fn map(self, change: impl FnOnce(Value) -> Value + Send + 'static) -> Self {
        self.then(|result| Self::ready(change(result)))
    }

    /// Gives one field of the result.
    pub fn field(self, name: &'static str) -> Self {
        self.map(move |mut result| result.get_mut(name).map(Value::take).unwrap_or_default())
    }

    /// Sends all its calls to a session of the DevTools protocol, and not to the browser itself.
    pub fn in_session(self, session: Option<String>) -> Self {
        let Self::Send { calls, then, .. } = self else { return self };
        let same = session.clone();
        Self::Send { session, calls, then: Box::new(|reply| then(reply).in_session(same)) }
    }
}
