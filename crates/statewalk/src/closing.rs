//! What is printed when a run is over, and the exit code that it earns.

use std::path::Path;

use statewalk_core::baseline::Tally;
use statewalk_core::{Finding, Judgement, Record, Severity, Step, StopReason, Verdict};
use statewalk_report::evidence;

use crate::exit::Exit;
use crate::progress::pace;
use crate::terminal::{count, first_line, say};
use crate::{changes, walks};

const MAX_FINDINGS_SHOWN: usize = 10;
const MAX_STEPS_SHOWN: usize = 12;

pub fn print(record: &Record, run: &Path, report: &Path) {
    walks::print(record);
    let judgement = record.judge();
    let Judgement { failures, undecided, excused, known, .. } = &judgement;
    for (what, findings) in [("known", known), ("excused", excused)] {
        for finding in findings.iter().take(MAX_FINDINGS_SHOWN) {
            say(&format!("\n{what}: {}", headline(finding)));
            finding.doubt.inspect(|_| say(&format!("      {}", evidence(record, finding))));
        }
    }
    for finding in failures.iter().chain(undecided).take(MAX_FINDINGS_SHOWN) {
        say(&format!("\n{}", headline(finding)));
        print_steps(&finding.steps, MAX_STEPS_SHOWN);
        say(&format!("      {}", evidence(record, finding)));
    }
    let left_out = (failures.len() + undecided.len()).saturating_sub(MAX_FINDINGS_SHOWN);
    if left_out > 0 {
        say(&format!("\nThe report has {left_out} more."));
    }
    changes::print_each(record);

    let why = record.stop_reason.unwrap_or(StopReason::Error).explanation();
    say(&format!("\nStopped after {:.1}s because {why}.", record.seconds));
    say(&extent(record));
    if let Some((covered, by_loading)) = record.coverage.percentages() {
        say(&format!("Coverage {covered:.1}%, against {by_loading:.1}% from loading alone."));
    } else if let Some(reason) = statewalk_report::why_no_coverage(record) {
        say(reason);
    }
    let mut tallies = vec![count(failures.len(), "finding")];
    for (what, findings) in [("undecided", undecided), ("excused", excused), ("known", known)] {
        tallies.extend((!findings.is_empty()).then(|| format!("{} {what}", findings.len())));
    }
    tallies.push(count(record.findings_of(Severity::Warning).count(), "warning"));
    say(&format!("{}.", tallies.join(", ")));
    changes::print_totals(record, run);
    say(&format!("{}: {}", judgement.verdict, judgement.reasons.join("\n  ")));
    say(&format!("Report: {}", report.display()));
}

fn extent(record: &Record) -> String {
    match &record.checked {
        // Checking a class runs the baseline's calls, and walks nothing.
        Some(checked) if record.info.target == "java" && record.walks.is_empty() => {
            let Tally { confirmed, predicted, asked } = checked.tally;
            let rejected = checked.changes.iter().filter(|change| change.is_rejected).count();
            let outcomes = confirmed + predicted + asked + rejected as u64;
            format!("Checked {} of {}.", count(outcomes, "outcome"), record.info.subject)
        }
        _ => format!(
            "{}, {}, {}.",
            count(record.states(), "state"),
            count(record.transitions(), "transition"),
            pace(record)
        ),
    }
}

pub fn headline(finding: &Finding) -> String {
    format!("[{}] {}: {}", finding.id, finding.fault.kind, first_line(&finding.fault.message))
}

/// Prints the last `most` steps.
pub fn print_steps(steps: &[Step], most: usize) {
    print_labels(&steps.iter().map(|step| step.label.clone()).collect::<Vec<_>>(), most);
}

pub fn print_labels(steps: &[String], most: usize) {
    let left_out = steps.len().saturating_sub(most);
    if steps.is_empty() {
        say("      on opening the app");
    } else if left_out > 0 {
        say(&format!("      after {}:", count(left_out, "earlier step")));
    }
    for (index, step) in steps.iter().enumerate().skip(left_out) {
        say(&format!("  {:>2}. {step}", index + 1));
    }
}

pub fn exit_for(record: &Record) -> Exit {
    match record.judge().verdict {
        _ if record.stop_reason == Some(StopReason::Interrupted) => Exit::Interrupted,
        Verdict::Passed => Exit::Clean,
        Verdict::Failed => Exit::Findings,
        Verdict::Inconclusive => Exit::CouldNotRun,
    }
}
