//! An app that stopped responding, as the system server logs it under its own process id.

use statewalk_core::Fault;

use super::{Line, Processes, fault, report};

const HEADLINE: &str = "ANR in ";

pub(super) fn at(lines: &[Line], app: &Processes) -> Option<Fault> {
    let package = app.package.as_str();
    let first = lines.first().filter(|line| line.tag == "ActivityManager")?;
    let subject = first.message.strip_prefix(HEADLINE)?;
    if !app.has_name(subject.split([' ', ',']).next()?) {
        return None;
    }
    let messages = report(lines, |message| message.starts_with(HEADLINE));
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
