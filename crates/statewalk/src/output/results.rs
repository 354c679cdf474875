//! What is printed when a run or a replay is over, and the exit code that it earns.

use std::path::Path;

use statewalk_core::baseline::{Change, Tally};
use statewalk_core::sequences::{Skipped, Strategy, Walk};
use statewalk_core::{
    Category, Finding, Judgement, Record, Replayed, Severity, Step, StopReason, Verdict,
};
use statewalk_report::{Commands, Presentation, comparison_extent, comparison_lists, evidence};

use super::commands::commands_for;
use super::progress::pace;
use super::run_folder::RunFolder;
use super::terminal::{Colour, count, first_line, say, say_in};
use crate::exit::{Error, Exit};
use crate::targets::profile::Profile;

const MAX_FINDINGS_SHOWN: usize = 10;
const MAX_WARNINGS_SHOWN: usize = 5;
const MAX_STEPS_SHOWN: usize = 12;
const MAX_CHANGES_SHOWN: usize = 10;
const MAX_LINES_SHOWN: usize = 12;
const MAX_STATES_SHOWN: usize = 5;
const MAX_DEPTHS_SHOWN: usize = 12;
const MAX_SKIPS_SHOWN: usize = 5;

/// Reads the stored run back, writes its reports, and prints what it found.
pub fn conclude(folder: &RunFolder, profile: &Profile) -> Result<Exit, Error> {
    let run = folder.load()?;
    let report = folder.write_reports(&run, profile)?;
    let commands = commands_for(&run.record, &folder.path, profile);
    print(&run.record, profile.presentation, &commands, &report);
    Ok(exit_for(&run.record))
}

fn exit_for(record: &Record) -> Exit {
    match record.judge().verdict {
        _ if record.stop_reason == Some(StopReason::Interrupted) => Exit::Interrupted,
        Verdict::Passed => Exit::Clean,
        Verdict::Failed => Exit::Findings,
        Verdict::Inconclusive => Exit::CouldNotRun,
    }
}

fn print(record: &Record, presentation: Presentation, commands: &Commands, report: &Path) {
    print_walks(record);
    let judgement = record.judge();
    let Judgement { failures, undecided, excused, known, .. } = &judgement;
    let as_known = if record.against().is_some() { "old" } else { "known" };
    for (what, findings) in [(as_known, known), ("excused", excused)] {
        for finding in findings.iter().take(MAX_FINDINGS_SHOWN) {
            say(&format!("\n{what}: {}", headline(finding)));
            finding.doubt.inspect(|_| say(&format!("      {}", evidence(finding, presentation))));
        }
    }
    for finding in failures.iter().chain(undecided).take(MAX_FINDINGS_SHOWN) {
        say(&format!("\n{}", headline(finding)));
        print_steps(&finding.steps, MAX_STEPS_SHOWN);
        say(&format!("      {}", evidence(finding, presentation)));
    }
    let left_out = (failures.len() + undecided.len()).saturating_sub(MAX_FINDINGS_SHOWN);
    if left_out > 0 {
        say(&format!("\nThe report has {left_out} more."));
    }
    for warning in record.findings_of(Severity::Warning).take(MAX_WARNINGS_SHOWN) {
        say(&format!("\nwarning: {}", headline(warning)));
    }
    print_changes(record);
    print_comparison(record);

    let why = record.stop_reason.unwrap_or(StopReason::Error).explanation();
    say(&format!("\nStopped after {:.1}s because {why}.", record.seconds));
    say(&extent(record, presentation));
    if let Some((covered, by_loading)) = record.coverage.percentages() {
        say(&format!("Coverage {covered:.1}%, against {by_loading:.1}% from loading alone."));
    } else if let Some(reason) = presentation.why_no_coverage(record) {
        say(reason);
    }
    let mut tallies = vec![count(failures.len(), "finding")];
    for (what, findings) in [("undecided", undecided), ("excused", excused), (as_known, known)] {
        tallies.extend((!findings.is_empty()).then(|| format!("{} {what}", findings.len())));
    }
    tallies.push(count(record.findings_of(Severity::Warning).count(), "warning"));
    say(&format!("{}.", tallies.join(", ")));
    print_check_totals(record, commands);
    say(&format!("{}: {}", judgement.verdict, judgement.reasons.join("\n  ")));
    say(&format!("Report: {}", report.display()));
}

fn extent(record: &Record, presentation: Presentation) -> String {
    match &record.checked {
        // Checking a class runs the baseline's calls, and walks nothing.
        Some(checked) if presentation.is_classes() && record.walks.is_empty() => {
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
fn print_steps(steps: &[Step], most: usize) {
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

/// Prints the steps that were performed, and whether the finding came back.
pub fn conclude_replay(finding: &Finding, replayed: &Replayed) -> Exit {
    if finding.steps.is_empty() || !replayed.performed.is_empty() {
        print_steps(&replayed.performed, usize::MAX);
    }
    let Some(fault) = &replayed.fault else {
        let missing = finding.steps.len() - replayed.performed.len();
        if missing == 0 {
            say("It did not come back.");
            return Exit::Clean;
        }
        say(&format!(
            "It did not come back, but {} could not be performed. If the app's data has moved on, restore it.",
            count(missing, "step")
        ));
        return Exit::CouldNotRun;
    };
    say(&format!("It came back: {}", fault.message));
    fault.stack.iter().for_each(|frame| say(&format!("    at {frame}")));
    Exit::Findings
}

fn print_changes(record: &Record) {
    let changes = changes_in(record);
    let sides =
        if record.against().is_some() { "old (-), new (+)" } else { "expected (-), actual (+)" };
    changes.iter().take(MAX_CHANGES_SHOWN).for_each(|change| print_change(change, sides));
    if changes.len() > MAX_CHANGES_SHOWN {
        let more = count(changes.len() - MAX_CHANGES_SHOWN, "more change");
        say(&format!("\nThe report has {more}."));
    }
}

fn print_comparison(record: &Record) {
    for list in comparison_lists(record).iter().filter(|list| list.is_important) {
        say(&format!("\n{}:", list.title));
        let shown = list.lines.iter().take(MAX_FINDINGS_SHOWN);
        shown.for_each(|line| say(&format!("  {}", first_line(line))));
        if let more @ 1.. = list.lines.len().saturating_sub(MAX_FINDINGS_SHOWN) {
            say(&format!("  and {more} more, which the report lists"));
        }
    }
}

fn print_change(change: &Change, sides: &str) {
    let what = match change.sightings {
        _ if change.is_rejected => "rejected in a review, and not yet fixed".into(),
        0 | 1 => format!("change: {sides}"),
        sightings => format!("change in {sightings} outcomes: {sides}"),
    };
    let rate = change.rate().map(|rate| format!(", {rate}"));
    say(&format!("\n[{}] {what}{}", change.id, rate.unwrap_or_default()));
    print_steps(&change.steps, MAX_LINES_SHOWN);
    print_difference(&change.expected, &change.actual, MAX_LINES_SHOWN);
    if !change.behind.is_empty() {
        let states = count(change.behind.len(), "state");
        say(&format!("      {states} behind it could not be reached:"));
        let shown = change.behind.iter().take(MAX_STATES_SHOWN);
        shown.for_each(|name| say(&format!("        {}", first_line(name))));
    }
    if change.behind.len() > MAX_STATES_SHOWN {
        say(&format!("        and {} more", change.behind.len() - MAX_STATES_SHOWN));
    }
}

/// Prints up to `most` lines of each side.
pub fn print_difference(missing: &[String], extra: &[String], most: usize) {
    for (sign, colour, lines) in [('-', Colour::Red, missing), ('+', Colour::Green, extra)] {
        for line in lines.iter().take(most) {
            say_in(colour, &format!("      {sign} {}", line.replace('\n', "\\n")));
        }
        if lines.len() > most {
            say(&format!("      {sign} … and {} more", lines.len() - most));
        }
    }
}

/// What the check came to, and what to do about its changes.
fn print_check_totals(record: &Record, commands: &Commands) {
    if let Some(checked) = &record.checked {
        say(&comparison_extent(record).unwrap_or_else(|| counts(checked.tally)));
    }
    if let Some(checked) = record.checked.as_ref().filter(|checked| !checked.is_cut_short) {
        let rest = (checked.unchecked > 0).then(|| count(checked.unchecked, "outcome"));
        let rest = rest
            .map(|outcomes| format!(", and {outcomes} could not be compared. The report says why"));
        let changes = count(checked.changes.len(), "change");
        say(&format!("{changes} against {}{}.", record.reference(), rest.unwrap_or_default()));
    }
    if let not_met @ 1.. =
        record.checked.as_ref().map_or(0, |it| it.known_but_not_met(&record.findings).len())
    {
        say(&format!(
            "This run did not meet {}, which may still be there.",
            count(not_met, "known finding")
        ));
    }
    if let Some(accept) = commands.accept_all_changes(record) {
        say(&format!("If that is intended, run `{accept}`. `review` asks about each."));
    }
}

pub fn counts(Tally { confirmed, predicted, asked }: Tally) -> String {
    format!("Outcomes: {confirmed} confirmed, {predicted} predicted, {asked} asked.")
}

fn changes_in(record: &Record) -> &[Change] {
    record.checked.as_ref().map_or(&[], |checked| &checked.changes)
}

fn print_walks(record: &Record) {
    for walk in &record.walks {
        say(&format!("\n{}", walk.name));
        // A whole package's would bury the findings.
        if record.walks.len() == 1 || walk.plan.strategy == Strategy::Inspect {
            print_categories(walk);
        }
        let mut counts: Vec<String> =
            walk.depths.iter().take(MAX_DEPTHS_SHOWN).map(|depth| depth.run.to_string()).collect();
        if walk.depths.len() > MAX_DEPTHS_SHOWN {
            counts.push(format!("… to depth {}", walk.depths.len() - 1));
        }
        if walk.states > 0 {
            say(&format!("  Sequences by depth: {}", counts.join(", ")));
        }
        say(&format!("  {}", walk.extent()));
        print_skipped("  Skipped", &walk.all_skipped());
    }
    print_skipped("Passed over", &record.passed_over);
    if let (walked, all @ 2..) = record.share_walked() {
        say(&format!("\nWalked {walked} of {all} classes ({}%).", 100 * walked / all));
    }
}

fn print_categories(walk: &Walk) {
    for operation in &walk.operations {
        let category = match operation.category {
            Some(Category::Constructor) => "constructor",
            Some(Category::Transformer) => "transformer",
            Some(Category::Observer) => "observer",
            None => "unknown",
        };
        say(&format!("    {category:<12} {}", operation.signature));
    }
}

fn print_skipped(verb: &str, all: &[Skipped]) {
    for Skipped { what, why } in all.iter().take(MAX_SKIPS_SHOWN) {
        say(&format!("{verb} {what}: {why}."));
    }
    if all.len() > MAX_SKIPS_SHOWN {
        say(&format!("{verb} {} more, which the report lists.", all.len() - MAX_SKIPS_SHOWN));
    }
}
