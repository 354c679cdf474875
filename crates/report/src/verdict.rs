//! Core's verdict, and how far each finding is proven, in the same words for every kind of report.

use statewalk_core::{Finding, Judgement, Record, Reproduction, Verdict};

use crate::classes::is_java;
use crate::words::count;

pub(crate) fn headline(judgement: &Judgement) -> String {
    let tallies = [(judgement.changes.len(), "change"), (judgement.failures.len(), "finding")];
    let tallies = tallies.iter().filter(|(amount, _)| *amount > 0);
    let tallies = Vec::from_iter(tallies.map(|(amount, noun)| count(*amount, noun)));
    match judgement.verdict {
        Verdict::Failed => format!("{}: {}", judgement.verdict, tallies.join(" and ")),
        verdict => verdict.to_string(),
    }
}

pub(crate) fn ending(record: &Record) -> String {
    match record.stop_reason {
        Some(reason) => format!("The run stopped because {}.", reason.explanation()),
        None => "The run was cut off before it could finish.".into(),
    }
}

/// How often a finding was seen and came back, and why it does not count if it does not.
pub fn evidence(record: &Record, finding: &Finding) -> String {
    let seen = match finding.sightings {
        // Its millions of sequences are not counted one by one.
        _ if is_java(record) => "Found".into(),
        1 => "Seen once".into(),
        times => format!("Seen {}", count(times as usize, "time")),
    };
    let replays = count(finding.replays as usize, "replay");
    let replayed = match finding.reproduction {
        Reproduction::NotReplayed => "and not replayed".into(),
        Reproduction::Unrepeatable => "and its step could not be taken again".into(),
        Reproduction::NotReproduced => format!("and did not come back in {replays}"),
        _ => format!("and came back in {} of {replays}", finding.came_back),
    };
    let doubt = finding.doubt.map(|doubt| match finding.is_excused() {
        true => format!(" It does not count, since {}.", doubt.explanation()),
        false => format!(" It may not be the app's fault, since {}.", doubt.explanation()),
    });
    format!("{seen}, {replayed}.{}", doubt.unwrap_or_default())
}

/// A sentence to show in place of coverage, if the run's browser cannot measure it.
pub fn why_no_coverage(record: &Record) -> Option<&'static str> {
    (record.info.settings["browser"] == "firefox" && record.coverage.timeline.is_empty())
        .then_some("Coverage is not measured in Firefox. It needs Chromium.")
}
