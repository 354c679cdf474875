//! One finding as Markdown, to paste into a ticket. As in `markdown`, the app's text is only ever code.

use statewalk_core::{Finding, LogLine, Record, StepLog};

use crate::Commands;
use crate::markdown::whole_span as span;
use crate::presentation::Presentation;
use crate::text::{evidence, first_line, visible};
use crate::words::capitalized;

/// Where and when it happened: each name with its value.
pub(crate) fn circumstances(record: &Record, finding: &Finding) -> Vec<(&'static str, String)> {
    let walkthrough = record.walkthrough_of(finding);
    let stored_browser = record.info.settings["browser"].as_str();
    let facts = [
        ("Tested", Some(record.info.subject.as_str())),
        ("Address", address_of(record, finding)),
        ("Session", walkthrough.map(|it| it.context.session.as_str())),
        ("Date", record.info.started()),
        ("Browser", walkthrough.map(|it| it.context.environment.as_str()).or(stored_browser)),
    ];
    let known = facts.into_iter().filter_map(|(name, value)| Some((name, value?.to_owned())));
    known.filter(|(_, value)| !value.is_empty()).collect()
}

pub(crate) fn ticket(
    record: &Record,
    finding: &Finding,
    presentation: Presentation,
    commands: &Commands,
) -> String {
    let kind = capitalized(&finding.fault.kind.replace('_', " "));
    let facts = circumstances(record, finding).into_iter();
    let facts = facts.map(|(name, value)| format!("- {name}: {}", span(&value)));
    let steps =
        (1..).zip(&finding.steps).map(|(number, step)| format!("{number}. {}", span(&step.label)));
    let steps = match Vec::from_iter(steps).join("\n") {
        none if none.is_empty() => "None: it happens at the start.".into(),
        steps => steps,
    };
    let stack = finding.fault.stack.iter().map(|frame| format!("  at {frame}"));
    let mut parts = vec![
        format!("### {kind}: {}", span(first_line(finding))),
        Vec::from_iter(facts).join("\n"),
        format!("**Steps**\n\n{steps}"),
        format!(
            "**Error**\n\n{}",
            indented(finding.fault.message.lines().map(str::to_owned).chain(stack))
        ),
    ];
    let errors = logs(record, finding).flat_map(|log| &log.lines).filter(|line| line.is_an_error);
    let errors = indented(errors.flat_map(|LogLine { text, reply, .. }| {
        [text.clone()].into_iter().chain(reply.lines().map(|line| format!("  {line}")))
    }));
    parts.extend(
        (!errors.is_empty()).then(|| format!("**Failed requests and console errors**\n\n{errors}")),
    );
    parts.push(format!(
        "{} To see it again: {}",
        evidence(finding, presentation),
        span(&commands.replay(finding))
    ));
    parts.join("\n\n") + "\n"
}

/// Where the app was last known to be.
pub(crate) fn address_of<'a>(record: &'a Record, finding: &Finding) -> Option<&'a str> {
    logs(record, finding).map(|log| log.address.as_str()).filter(|it| !it.is_empty()).last()
}

fn logs<'a>(record: &'a Record, finding: &Finding) -> impl Iterator<Item = &'a StepLog> {
    let walkthrough = record.walkthrough_of(finding).into_iter();
    walkthrough.flat_map(|it| [&it.opening].into_iter().chain(it.frames.iter().map(|it| &it.log)))
}

/// A block of code that no line can close.
fn indented(lines: impl Iterator<Item = String>) -> String {
    Vec::from_iter(lines.map(|line| format!("    {}", visible(&line)))).join("\n")
}
