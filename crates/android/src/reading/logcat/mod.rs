//! Finds the app's own crashes and ANRs in the text of `logcat -v threadtime`.

mod anr;
mod java;
mod native;

use statewalk_core::{Fault, Severity};

const LONGEST_MESSAGE: usize = 1000;
const DEEPEST_STACK: usize = 40;

#[derive(Clone, Copy, Debug)]
struct Line<'a> {
    process: u32,
    thread: u32,
    tag: &'a str,
    /// With its indentation.
    message: &'a str,
}

/// In the order of the log. A bug that struck twice is there twice.
pub(crate) fn faults_in(log: &str, package: &str) -> Vec<Fault> {
    let lines: Vec<_> = log.lines().filter_map(Line::parse).collect();
    let readers = [java::crash_at, native::tombstone_at, native::lone_signal_at, anr::at];
    let fault_at = |start| readers.iter().find_map(|read| read(&lines[start..], package));
    (0..lines.len()).filter_map(fault_at).collect()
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

/// `com.acme` or `com.acme:sync`, but not `com.acme.other`.
fn is_own(process: &str, package: &str) -> bool {
    process.split(':').next() == Some(package)
}

fn fault(kind: &str, message: &str, mut stack: Vec<String>, cause: &str) -> Fault {
    stack.truncate(DEEPEST_STACK);
    Fault {
        kind: kind.into(),
        severity: Severity::Failure,
        message: message.chars().take(LONGEST_MESSAGE).collect(),
        stack,
        cause: cause.trim().into(),
    }
}
