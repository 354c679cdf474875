//! Writes a summary for a pull request. The app's text is only ever put in code spans and blocks,
//! where Markdown, HTML and mentions mean nothing.

use statewalk_core::baseline::{Change, Checked};
use statewalk_core::{Finding, Record, Step, Verdict};

use crate::Commands;
use crate::against::{check_extent, comparison_extent, comparison_lists};
use crate::presentation::Presentation;
use crate::text::{self, ending, evidence, headline, visible};
use crate::words::{self, count, duration};

// Together these keep the text under the 65,536 characters of a comment on GitHub.
const MAX_ENTRIES: usize = 10;
const MAX_LINES: usize = 12;
const MAX_LINE: usize = 160;

pub fn markdown(record: &Record, presentation: Presentation, commands: &Commands) -> String {
    let judgement = record.judge();
    let mut parts =
        vec![format!("## statewalk: {}", headline(&judgement)), figures(record, commands)];
    parts.extend(match judgement.verdict {
        Verdict::Passed => Some(judgement.reasons.join(" ")),
        // They may quote the app.
        _ => (!judgement.gaps.is_empty()).then(|| gaps(&judgement.gaps)),
    });
    let mut entries: Vec<_> = judgement.changes.iter().map(|it| of_change(it, commands)).collect();
    for (what, findings) in [
        ("Finding", &judgement.failures),
        ("Undecided", &judgement.undecided),
        ("Excused", &judgement.excused),
    ] {
        entries.extend(
            findings.iter().map(|finding| of_finding(presentation, finding, what, commands)),
        );
    }
    let more = words::keep_first(&mut entries, MAX_ENTRIES, "result");
    parts.extend(entries);
    parts.extend(more.map(|more| format!("report.html has {more}.")));
    if let Some((accept, review)) = commands.accept_all_changes(record).zip(commands.review()) {
        let [accept, review] = [accept, review].map(|command| whole_span(&command));
        parts.push(format!(
            "If all changes are intended, run {accept}. To be asked about each, run {review}."
        ));
    }
    parts.extend(record.checked.iter().flat_map(|checked| unchecked(record, checked)));
    for list in comparison_lists(record).into_iter().filter(|list| list.is_important) {
        let lines = list.lines.iter().map(|line| format!("- {}", visible(line))).collect();
        parts.push(format!("### {}\n\n{}", list.title, block("text", &first_few(lines))));
    }
    if !judgement.known.is_empty() {
        let noun = if record.against().is_some() { "old finding" } else { "known finding" };
        parts.push(format!("Left out: {}.", count(judgement.known.len(), noun)));
    }
    parts.join("\n\n") + "\n"
}

/// What the check says nothing about.
fn unchecked(record: &Record, checked: &Checked) -> Option<String> {
    let reasons = checked.left_out.iter().take(MAX_ENTRIES);
    let mut lines = Vec::from_iter(reasons.map(|(reason, steps)| {
        format!("- {}, since {}", count(steps.len(), "step"), visible(reason))
    }));
    if let not_met @ 1.. = checked.known_but_not_met(&record.findings).len() {
        lines.push(format!(
            "- {} that this run did not meet, and that may still be there",
            count(not_met, "known finding")
        ));
    }
    (!lines.is_empty()).then(|| format!("### Not checked\n\n{}", block("text", &lines)))
}

fn gaps(gaps: &[String]) -> String {
    let lines = gaps.iter().take(MAX_ENTRIES).map(|gap| format!("- {}", visible(gap)));
    let lines = lines.map(|line| line.chars().take(4 * MAX_LINE).collect::<String>());
    format!("```text\n{}\n```", Vec::from_iter(lines).join("\n"))
}

fn figures(record: &Record, commands: &Commands) -> String {
    let mut text = format!(
        "{}: {} and {} in {}. {}",
        span(&record.info.subject),
        count(record.states() as usize, "state"),
        count(record.actions as usize, "action"),
        duration(record.seconds),
        ending(record),
    );
    if let Some((against, extent)) = record.against().zip(comparison_extent(record)) {
        text += &format!("\nCompared with {}. {extent}", span(&against.subject));
    } else if let Some(checked) = &record.checked {
        let name = commands.baseline.as_ref().map(|file| format!(" {}", span(file)));
        text += &format!(
            "\nChecked against the baseline{}. {}",
            name.unwrap_or_default(),
            check_extent(checked)
        );
    }
    text
}

fn of_change(change: &Change, commands: &Commands) -> String {
    let what = if change.is_rejected { "Rejected outcome" } else { "Change" };
    let diff = text::diff(change).map(first_few).concat();
    let (steps, diff) = (steps(&change.steps), block("diff", &diff));
    let accept = commands.accept([change]);
    let accept = accept.map(|command| format!(" To accept only this: {}", whole_span(&command)));
    format!(
        "### {what} {}\n\n{steps}\n\n{diff}\n\n{}{}",
        span(&change.id),
        text::extent(change),
        accept.unwrap_or_default()
    )
}

fn of_finding(
    presentation: Presentation,
    finding: &Finding,
    what: &str,
    commands: &Commands,
) -> String {
    let message = format!("{}: {}", finding.fault.kind, text::first_line(finding));
    let (id, steps, evidence) =
        (span(&finding.id), steps(&finding.steps), evidence(finding, presentation));
    let replay = whole_span(&commands.replay(finding));
    format!(
        "### {what} {id}\n\n{}\n\n{steps}\n\n{evidence} To see it again: {replay}",
        span(&message)
    )
}

fn first_few(mut lines: Vec<String>) -> Vec<String> {
    let more = words::keep_first(&mut lines, MAX_LINES / 2, "line");
    lines.extend(more.map(|more| format!("  and {more}")));
    lines
}

/// The last of them, which matter most.
fn steps(steps: &[Step]) -> String {
    if steps.is_empty() {
        return "It shows at the start.".into();
    }
    block("text", &text::numbered(steps)[steps.len().saturating_sub(MAX_LINES)..])
}

/// No line can close the block, since each starts with a sign, a number or a word of ours.
fn block(language: &str, lines: &[String]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| shortened(line)).collect();
    format!("```{language}\n{}\n```", lines.join("\n"))
}

fn span(text: &str) -> String {
    whole_span(&shortened(&visible(text)))
}

pub(crate) fn whole_span(text: &str) -> String {
    let text = visible(text);
    match text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0) {
        0 if text.is_empty() => text,
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

fn shortened(line: &str) -> String {
    line.char_indices().nth(MAX_LINE).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
}
