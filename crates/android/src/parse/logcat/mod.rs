//! Finds the app's own crashes, errors and ANRs in the text of `logcat -v threadtime`.

mod dart;
mod java;
mod native;
mod processes;
mod react_native;

use statewalk_core::{Fault, Severity};
use statewalk_heuristics::Secrets;

pub(crate) use processes::Processes;

/// An error that nothing handled, though the process goes on.
const EXCEPTION: &str = "exception";
/// One that Flutter's framework caught in the app's code.
pub(crate) const CAUGHT_EXCEPTION: &str = "caught_exception";
/// One that the app may well have handled.
pub(crate) const LOGGED_ERROR: &str = "logged_error";

const MAX_MESSAGE: usize = 1000;
const MAX_FRAMES: usize = 40;

#[derive(Clone, Copy, Debug)]
struct Line<'a> {
    process: u32,
    thread: u32,
    level: &'a str,
    tag: &'a str,
    /// With its indentation.
    message: &'a str,
}

/// In the order of the log. A bug that struck twice is there twice.
pub(crate) fn faults_in(log: &str, app: &Processes) -> Vec<Fault> {
    let lines: Vec<_> = log.lines().filter_map(Line::parse).collect();
    let readers = [
        java::crash_at,
        native::tombstone_at,
        native::lone_signal_at,
        anr_at,
        react_native::logged_error_at,
    ];
    let fault_at = |start| readers.iter().find_map(|read| read(&lines[start..], app));
    let mut faults = dart::errors_in(&lines, app);
    faults.extend((0..lines.len()).filter_map(|start| Some((start, fault_at(start)?))));
    faults.sort_by_key(|(start, _)| *start);
    faults.into_iter().map(|(_, fault)| fault).collect()
}

/// The log without secrets in the texts of errors. A cause holds only some of a message's words,
/// and the part of a secret among them could not be recognised afterwards.
pub(crate) fn scrubbed(log: &str, secrets: &Secrets) -> String {
    let is_error_text = |line: &Line| {
        ["AndroidRuntime", "flutter", "ReactNativeJS"].contains(&line.tag)
            && !line.message.starts_with("Process: ")
    };
    let scrub = |text: &str| {
        let message = Line::parse(text).filter(is_error_text).map_or("", |line| line.message);
        let (head, mut message) = (text.trim_end().strip_suffix(message), message.to_owned());
        secrets.scrub(&mut message);
        format!("{}{message}\n", head.unwrap_or_default())
    };
    log.lines().map(scrub).collect()
}

/// Whether the process has ended or hangs.
pub(crate) fn is_fatal(fault: &Fault) -> bool {
    ![EXCEPTION, CAUGHT_EXCEPTION, LOGGED_ERROR].contains(&fault.kind.as_str())
}

impl<'a> Line<'a> {
    /// From `01-13 01:51:43.694  1666  1686 E Tag: message`. More columns may come before the ids.
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_end();
        let (head, message) = text.split_once(": ").or(text.strip_suffix(':').zip(Some("")))?;
        let words: Vec<_> = head.split_whitespace().collect();
        words.windows(4).find_map(|columns| {
            let (process, thread) = (columns[0].parse().ok()?, columns[1].parse().ok()?);
            matches!(columns[2], "V" | "D" | "I" | "W" | "E" | "F" | "A").then_some(Self {
                process,
                thread,
                level: columns[2],
                tag: columns[3],
                message,
            })
        })
    }
}

/// The messages that follow the first line from the same thread under the same tag, up to the one
/// that starts another report. Other threads write in between.
fn report<'a>(lines: &[Line<'a>], starts_another: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let Some((first, rest)) = lines.split_first() else { return Vec::new() };
    let writer = |line: &Line<'a>| (line.process, line.thread, line.tag);
    let own = rest.iter().filter(|line| writer(line) == writer(first));
    own.map(|line| line.message).take_while(|message| !starts_another(message)).collect()
}

fn fault(kind: &str, message: &str, mut stack: Vec<String>, cause: &str) -> Fault {
    stack.truncate(MAX_FRAMES);
    Fault {
        kind: kind.into(),
        severity: if kind == LOGGED_ERROR { Severity::Warning } else { Severity::Failure },
        message: message.chars().take(MAX_MESSAGE).collect(),
        stack,
        cause: cause.trim().into(),
    }
}

const ANR_HEADLINE: &str = "ANR in ";

/// An app that stopped responding, as the system server logs it under its own process id.
fn anr_at(lines: &[Line], app: &Processes) -> Option<Fault> {
    let package = app.package.as_str();
    let first = lines.first().filter(|line| line.tag == "ActivityManager")?;
    let subject = first.message.strip_prefix(ANR_HEADLINE)?;
    if !app.has_name(subject.split([' ', ',']).next()?) {
        return None;
    }
    let messages = report(lines, |message| message.starts_with(ANR_HEADLINE));
    let reason = messages.iter().find_map(|message| message.strip_prefix("Reason: "));
    // What follows in brackets is the state of the input queue, which differs each time.
    let reason =
        reason.and_then(|reason| reason.split(" (").next()).unwrap_or("no reason was given");
    let activity = subject.split_once('(').and_then(|(_, rest)| rest.split_once(')'));
    let place = activity.map_or(package, |(component, _)| component);
    let is_steady = |word: &&str| word.contains(package) || !word.contains(char::is_numeric);
    let words: Vec<_> = reason.split_whitespace().filter(is_steady).collect();
    let cause = format!("{place} {}", words.join(" "));
    Some(fault("anr", &format!("ANR in {place}: {reason}"), Vec::new(), &cause))
}
