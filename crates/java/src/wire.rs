//! The bytes between statewalk and the agent, whose end is Wire.java. Numbers are big-endian.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use serde::Deserialize;
use statewalk_core::Fingerprint;
use statewalk_core::baseline::classes::Execution;
use statewalk_core::sequences::{Alphabet, Answer, CallId, Ending, Probe, Skipped};

const MAX_NOTE: u64 = 256 << 20;

#[derive(Debug)]
pub(crate) enum Message {
    Answer(Answer),
    Execution(Execution),
    Note(Box<Note>),
    /// The reply to a request is complete.
    End,
    /// The JVM is alive.
    Heartbeat,
}

/// The rare messages, which travel as JSON.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Note {
    Classes(Vec<String>),
    Alphabet(Alphabet),
    /// It belongs to the next answer.
    Fault(RawFault),
    Inspected(RawInspected),
    Death(Death),
    /// An operation that was refused or given up.
    Skipped(Skipped),
    /// The one answer to a request, in the form that the request has.
    Reply(serde_json::Value),
    Unusable {
        message: String,
        /// For a class that was not found: its name, and then the names of all that there are.
        candidates: Vec<String>,
        is_out_of_reach: bool,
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
    /// `hang` or `exit`, or empty if the agent had no time to say.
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
pub(crate) enum RawReplay {
    Faults(Vec<RawSighting>),
    Unreadable(usize),
}

#[derive(Deserialize)]
pub(crate) struct RawSighting {
    pub fault: RawFault,
    pub steps: Vec<RawStep>,
    #[serde(default)]
    pub checks: Vec<String>,
}

/// `unbuffered` has each answer sent at once, and each fault however often it was sent before.
pub(crate) fn probe(probes: &[Probe], unbuffered: bool) -> Vec<u8> {
    let mut words = vec![1, unbuffered.into(), probes.len() as u32];
    for probe in probes {
        words.extend(list(&probe.route).chain(list(probe.calls)).chain([probe.runs]));
    }
    bytes(&words)
}

pub(crate) fn inspect(others: &[Vec<CallId>], routes: &[Vec<CallId>]) -> Vec<u8> {
    let mut words = vec![2];
    for routes in [others, routes] {
        words.push(routes.len() as u32);
        words.extend(routes.iter().flat_map(|route| list(route)));
    }
    bytes(&words)
}

pub(crate) fn observe_by(observers: &[CallId]) -> Vec<u8> {
    bytes(&[3].into_iter().chain(list(observers)).collect::<Vec<_>>())
}

pub(crate) fn execute(
    sequences: &[&[CallId]],
    runs: u32,
    reads_state: bool,
    unbuffered: bool,
) -> Vec<u8> {
    let mut words = vec![9, unbuffered.into(), reads_state.into(), runs, sequences.len() as u32];
    words.extend(sequences.iter().flat_map(|sequence| list(sequence)));
    bytes(&words)
}

pub(crate) fn search<'a>(
    time: Duration,
    calls: u64,
    avoided: impl Iterator<Item = &'a String>,
    corpus: impl Iterator<Item = &'a String>,
) -> Vec<u8> {
    let limits = vec![4, time.as_millis() as u32, calls.min(i32::MAX as u64) as u32];
    bytes(&[limits, texts(avoided), texts(corpus)].concat())
}

pub(crate) fn open(class: &str) -> Vec<u8> {
    bytes(&[vec![7], text(class)].concat())
}

pub(crate) fn replay(source: &str) -> Vec<u8> {
    bytes(&[vec![5], text(source)].concat())
}

pub(crate) fn choose<'a>(
    known: &[String],
    corpus: impl Iterator<Item = &'a String>,
    most: usize,
) -> Vec<u8> {
    bytes(&[vec![6], texts(known), texts(corpus), vec![most as u32]].concat())
}

pub(crate) fn execute_sources(sources: &[&str], runs: u32) -> Vec<u8> {
    bytes(&[vec![10, runs], texts(sources)].concat())
}

/// Its length, and its code points.
pub(crate) fn text(text: &str) -> Vec<u32> {
    [text.chars().count() as u32].into_iter().chain(text.chars().map(u32::from)).collect()
}

pub(crate) fn texts(all: impl IntoIterator<Item: AsRef<str>>) -> Vec<u32> {
    let each = Vec::from_iter(all.into_iter().map(|one| text(one.as_ref())));
    [each.len() as u32].into_iter().chain(each.into_iter().flatten()).collect()
}

fn list(items: &[u32]) -> impl Iterator<Item = u32> {
    [items.len() as u32].into_iter().chain(items.iter().copied())
}

pub(crate) fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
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
            Ok(Message::Note(serde_json::from_reader(input.take(length))?))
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
