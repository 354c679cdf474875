//! The bytes between statewalk and the agent, whose end is Wire.java. Numbers are big-endian.

use std::io::{self, BufRead, Read};

use serde::Deserialize;
use statewalk_core::Fingerprint;
use statewalk_core::baseline::classes::Execution;
use statewalk_core::sequences::{Answer, Ending, Probe, Skipped};

const MAX_NOTE: u64 = 256 << 20;

/// What the agent sends. The frequent messages are binary, and the others are notes in JSON.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Message {
    #[serde(skip)]
    Answer(Answer),
    #[serde(skip)]
    Execution(Execution),
    /// The reply to a request is complete.
    End,
    /// The JVM is alive.
    Heartbeat,
    /// It belongs to the next answer.
    Fault(Box<RawFault>),
    Inspected(Box<RawInspected>),
    Death(Box<Death>),
    /// An operation that was refused or given up.
    Skipped(Skipped),
    /// The one answer to a request, in the form that the request has.
    Reply(serde_json::Value),
    Unusable(String),
    OutOfReach(String),
    NoSuchClass {
        name: String,
        present: Vec<String>,
    },
    /// A bug in the agent.
    Broken(String),
}

#[derive(Debug, Deserialize)]
pub(crate) struct RawFault {
    pub kind: String,
    pub message: String,
    pub cause: String,
    pub stack: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct RawInspected {
    pub text: String,
    pub violation: Option<Violation>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Violation {
    pub fault: RawFault,
    /// Java in which `$0` and `$1` stand for the two objects.
    pub check: String,
    /// The other object's index among the others, or -1 for a twin made by the same route.
    pub other: i32,
}

#[derive(Debug, Deserialize)]
pub(crate) struct RawStep {
    pub signature: String,
    pub label: String,
}

/// How a JVM ended in the middle of a request.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Death {
    /// `hang` or `exit`, or empty if the JVM died before the agent could report why.
    pub cause: String,
    /// The class that was being loaded, or the argument that was being made on trial.
    pub preparing: String,
    pub stack: Vec<String>,
    pub was_waiting: bool,
    /// The rest is known only of a sequence that was given by its source, or searched for.
    pub steps: Vec<RawStep>,
    /// What the next JVM is to leave out.
    pub avoid: Option<String>,
    /// Its arguments would excuse a hang.
    pub may_run_long: bool,
    #[serde(skip)]
    pub status: String,
}

#[derive(Deserialize)]
pub(crate) struct SearchReport {
    pub sequences: u64,
    pub calls: u64,
    pub branches: u64,
    pub covered: u64,
    pub obstacle: Option<String>,
    pub added: Vec<String>,
    pub dropped: Vec<String>,
    pub suspects: Vec<Suspect>,
    pub is_saturated: bool,
    pub is_spent: bool,
}

/// A fault of the search, which is yet to be replayed on classes that are not instrumented.
#[derive(Deserialize)]
pub(crate) struct Suspect {
    pub source: String,
    pub cause: String,
    pub seen: Option<RawSighting>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Replay {
    Faults(Vec<RawSighting>),
    /// The class no longer allows the statement with this index.
    Unreadable(usize),
}

#[derive(Deserialize)]
pub(crate) struct RawSighting {
    pub fault: RawFault,
    pub steps: Vec<RawStep>,
    #[serde(default)]
    pub checks: Vec<String>,
}

/// Numbered as in Agent.java, which also shows what each must be followed by.
pub(crate) enum Kind {
    Probe = 1,
    Inspect,
    ObserveBy,
    Search,
    Replay,
    ChooseExamples,
    Open,
    Execute,
    ExecuteExamples,
    Draft,
    Validate,
    ListClasses,
    Survey,
    Sample,
    Simplify,
    Trace,
}

/// What statewalk sends: numbers of 32 bits. A list starts with its length.
pub(crate) struct Request(pub Vec<u8>);

impl Request {
    pub fn new(kind: Kind) -> Self {
        Self(Vec::new()).number(kind as u32)
    }

    /// `unbuffered` has each answer sent at once, and each fault however often it was sent before.
    pub fn probe(probes: &[Probe], unbuffered: bool) -> Self {
        let request = Self::new(Kind::Probe).number(unbuffered).number(probes.len() as u32);
        let add = |all: Self, it: &Probe| all.list(&it.route).list(it.calls).number(it.runs);
        probes.iter().fold(request, add)
    }

    pub fn number(mut self, number: impl Into<u32>) -> Self {
        self.0.extend(number.into().to_be_bytes());
        self
    }

    pub fn list(self, numbers: &[u32]) -> Self {
        numbers.iter().copied().fold(self.number(numbers.len() as u32), Self::number)
    }

    pub fn lists(self, lists: &[impl AsRef<[u32]>]) -> Self {
        lists.iter().map(AsRef::as_ref).fold(self.number(lists.len() as u32), Self::list)
    }

    /// As the list of its code points.
    pub fn text(self, text: &str) -> Self {
        text.chars().fold(self.number(text.chars().count() as u32), Self::number)
    }

    pub fn texts(self, texts: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let texts = Vec::from_iter(texts);
        texts.iter().map(AsRef::as_ref).fold(self.number(texts.len() as u32), Self::text)
    }
}

pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Message> {
    match take(input)? {
        [b'A'] => read_answer(input).map(Message::Answer),
        [b'T'] => {
            let Answer { ending, changed, state, .. } = read_answer(input)?;
            let [count] = take(input)?;
            let texts = (0..count).map(|_| read_text(input)).collect::<io::Result<_>>()?;
            Ok(Message::Execution(Execution { ending, texts, changed, state }))
        }
        [b'J'] => {
            let length = u64::from(u32::from_be_bytes(take(input)?)).min(MAX_NOTE);
            Ok(serde_json::from_reader(input.take(length))?)
        }
        [b'E'] => Ok(Message::End),
        [b'P'] => Ok(Message::Heartbeat),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

fn read_answer(input: &mut impl Read) -> io::Result<Answer> {
    let [ending, changed] = take(input)?;
    let endings = [Ending::Returned, Ending::Threw, Ending::Fatal, Ending::Diverged];
    Ok(Answer {
        ending: *endings.get(usize::from(ending)).ok_or(io::ErrorKind::InvalidData)?,
        changed: changed != 0,
        state: Fingerprint(u64::from_be_bytes(take(input)?)),
        result: Fingerprint(u64::from_be_bytes(take(input)?)),
        fault: None,
    })
}

fn read_text(input: &mut impl Read) -> io::Result<String> {
    let mut bytes = vec![0; u16::from_be_bytes(take(input)?).into()];
    input.read_exact(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn take<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}
