//! Writes a summary for a pull request. The app's text is only ever put in code spans and blocks,
//! where Markdown, HTML and mentions mean nothing.

use statewalk_core::baseline::Change;
use statewalk_core::{Finding, Record, Step, Verdict};

use crate::against::{comparison_extent, comparison_lists};
use crate::presentation::Presentation;
use crate::text::{self, ending, evidence, headline, visible};
use crate::words::{self, count, duration};

// Together these keep the text under the 65,536 characters of a comment on GitHub.
const MAX_ENTRIES: usize = 10;
const MAX_LINES: usize = 12;
const MAX_LINE: usize = 160;

pub fn markdown(record: &Record, presentation: Presentation) -> String {
    let judgement = record.judge();
    let mut parts = vec![format!("## statewalk: {}", headline(&judgement)), figures(record)];
    parts.extend(match judgement.verdict {
        Verdict::Passed => Some(judgement.reasons.join(" ")),
        // They may quote the app.
        _ => (!judgement.gaps.is_empty()).then(|| gaps(&judgement.gaps)),
    });
    let mut entries: Vec<_> = judgement.changes.iter().map(of_change).collect();
    for (what, findings) in [
        ("Finding", &judgement.failures),
        ("Undecided", &judgement.undecided),
        ("Excused", &judgement.excused),
    ] {
        entries.extend(findings.iter().map(|finding| of_finding(presentation, finding, what)));
    }
    let more = words::keep_first(&mut entries, MAX_ENTRIES, "result");
    parts.extend(entries);
    parts.extend(more.map(|more| format!("report.html has {more}.")));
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

fn gaps(gaps: &[String]) -> String {
    let lines = gaps.iter().take(MAX_ENTRIES).map(|gap| format!("- {}", visible(gap)));
    let lines = lines.map(|line| line.chars().take(4 * MAX_LINE).collect::<String>());
    format!("```text\n{}\n```", Vec::from_iter(lines).join("\n"))
}

fn figures(record: &Record) -> String {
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
        let tally = checked.tally;
        let [confirmed, predicted, asked, unchecked] =
            [tally.confirmed, tally.predicted, tally.asked, checked.unchecked].map(words::number);
        text += &format!(
            "\nOutcomes: {confirmed} confirmed, {predicted} predicted, {asked} to review, \
             {unchecked} unchecked."
        );
    }
    text
}

fn of_change(change: &Change) -> String {
    let what = if change.is_rejected { "Rejected outcome" } else { "Change" };
    let diff = text::diff(change).map(first_few).concat();
    let (steps, diff) = (steps(&change.steps), block("diff", &diff));
    format!("### {what} {}\n\n{steps}\n\n{diff}\n\n{}", span(&change.id), text::extent(change))
}

fn of_finding(presentation: Presentation, finding: &Finding, what: &str) -> String {
    let message = format!("{}: {}", finding.fault.kind, text::first_line(finding));
    let (id, steps, evidence) =
        (span(&finding.id), steps(&finding.steps), evidence(finding, presentation));
    format!("### {what} {id}\n\n{}\n\n{steps}\n\n{evidence}", span(&message))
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
    let text = shortened(&visible(text));
    match text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0) {
        0 if text.is_empty() => text,
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

fn shortened(line: &str) -> String {
    line.char_indices().nth(MAX_LINE).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
}
