//! The calls that one command takes, where a later one may depend on the reply to an earlier.

use serde_json::Value;

/// A method and its parameters.
pub type Call = (&'static str, Value);

/// A result, or the reason for which there is none.
pub type Reply = Result<Value, String>;

pub enum Plan {
    Done(Reply),
    /// The calls go out together. `then` gets the first refusal, or else the reply to the last.
    Send {
        session: Option<String>,
        calls: Vec<Call>,
        then: Box<dyn FnOnce(Reply) -> Plan>,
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

    pub fn then(self, next: impl FnOnce(Value) -> Self + 'static) -> Self {
        self.after(|outcome| outcome.map_or_else(|reason| Self::Done(Err(reason)), next))
    }

    pub fn or_else(self, instead: impl FnOnce(String) -> Self + 'static) -> Self {
        self.after(|outcome| outcome.map_or_else(instead, Self::ready))
    }

    fn after(self, next: impl FnOnce(Reply) -> Self + 'static) -> Self {
        match self {
            Self::Done(outcome) => next(outcome),
            Self::Send { session, calls, then } => {
                Self::Send { session, calls, then: Box::new(|reply| then(reply).after(next)) }
            }
        }
    }

    pub fn map(self, change: impl FnOnce(Value) -> Value + 'static) -> Self {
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
