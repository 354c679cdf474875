//! Writes summary.json, in which every field is a promise to the scripts that read it.

mod walks;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use statewalk_core::baseline::{Change, Tally, Unchecked};
use statewalk_core::{
    Category, Doubt, Finding, Judgement, Record, Reproduction, Severity, StopReason, Verdict,
};

use crate::classes;
use crate::controls::{self, Avoided};
use crate::levels::{self, Rung};
use walks::WalksSummary;

const FORMAT: u32 = 1;
pub(crate) const MAX_MISSED_FUNCTIONS: usize = 100;

#[derive(Serialize)]
struct Summary<'a> {
    format: u32,
    target: &'a str,
    subject: &'a str,
    seed: u64,
    verdict: Verdict,
    reasons: Vec<String>,
    stop_reason: StopReason,
    seconds: f64,
    actions: u64,
    resets: u32,
    states: u64,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    states_by_level: BTreeMap<&'static str, u64>,
    transitions: u64,
    findings: Vec<FindingSummary<'a>>,
    warnings: Vec<FindingSummary<'a>>,
    changes: Vec<ChangeSummary<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<BaselineSummary<'a>>,
    coverage: Option<CoverageSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage_note: Option<&'static str>,
    never_ran: Vec<FunctionSummary<'a>>,
    categories: BTreeMap<Cow<'a, str>, Category>,
    dead_controls: Vec<&'a str>,
    avoided: BTreeSet<Avoided<'a>>,
    untried: usize,
    #[serde(flatten)]
    walks: Option<WalksSummary<'a>>,
}

#[derive(Serialize)]
struct FindingSummary<'a> {
    id: &'a str,
    kind: &'a str,
    message: &'a str,
    reproduced: bool,
    minimal: bool,
    seen: u32,
    replays: u32,
    came_back: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    excused: bool,
    steps: Vec<&'a str>,
    stack: &'a [String],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    known: bool,
}

#[derive(Serialize)]
struct ChangeSummary<'a> {
    id: &'a str,
    steps: Vec<&'a str>,
    expected: String,
    actual: String,
    rejected: bool,
    sightings: u64,
    behind: &'a [String],
    tries: u32,
    shown: u32,
}

#[derive(Serialize)]
struct BaselineSummary<'a> {
    #[serde(flatten)]
    tally: Tally,
    unchecked: u64,
    left_out: &'a Unchecked,
}

#[derive(Serialize)]
struct CoverageSummary {
    covered: u64,
    total: u64,
    by_loading: u64,
}

#[derive(Serialize)]
struct FunctionSummary<'a> {
    name: &'a str,
    file: &'a str,
    line: u32,
    size: u32,
}

/// The text of summary.json.
pub fn summary_json(record: &Record) -> String {
    let controls = controls::by_label(record);
    let dead = controls.iter().filter(|control| control.is_dead());
    let categories = controls.iter().map(|control| (control.label.into(), control.category));
    let findings =
        |severity| record.findings_of(severity).map(|finding| summarize(record, finding)).collect();
    let checked = record.checked.as_ref();
    let Judgement { verdict, reasons, .. } = record.judge();
    let summary = Summary {
        format: FORMAT,
        target: &record.info.target,
        subject: &record.info.subject,
        seed: record.info.seed,
        verdict,
        reasons,
        stop_reason: record.stop_reason.unwrap_or(StopReason::Error),
        seconds: record.seconds,
        actions: record.actions,
        resets: record.graph.reset.attempts,
        states: record.states(),
        states_by_level: by_name(&levels::of_screens(record)),
        transitions: record.transitions(),
        findings: findings(Severity::Failure),
        warnings: findings(Severity::Warning),
        changes: checked
            .iter()
            .flat_map(|checked| &checked.changes)
            .map(summarize_change)
            .collect(),
        baseline: checked.map(|checked| BaselineSummary {
            tally: checked.tally,
            unchecked: checked.unchecked,
            left_out: &checked.left_out,
        }),
        coverage: coverage(record),
        coverage_note: crate::why_no_coverage(record),
        never_ran: never_ran(record),
        categories: categories.chain(walks::categories(record)).collect(),
        dead_controls: dead.map(|control| control.label).collect(),
        avoided: controls::avoided(record),
        untried: record.untried().count(),
        walks: classes::is_java(record).then(|| WalksSummary::of(record)),
    };
    // Only a map whose keys are not strings could fail.
    serde_json::to_string_pretty(&summary).unwrap_or_default() + "\n"
}

fn by_name(rungs: &[Rung]) -> BTreeMap<&'static str, u64> {
    rungs.iter().map(|rung| (rung.name, rung.states)).collect()
}

fn summarize<'a>(record: &Record, finding: &'a Finding) -> FindingSummary<'a> {
    FindingSummary {
        id: &finding.id,
        kind: &finding.fault.kind,
        message: &finding.fault.message,
        reproduced: finding.reproduced(),
        minimal: finding.reproduction == Reproduction::Minimal,
        seen: finding.sightings,
        replays: finding.replays,
        came_back: finding.came_back,
        doubt: finding.doubt.map(Doubt::explanation),
        excused: finding.is_excused(),
        steps: finding.steps.iter().map(|step| step.label.as_str()).collect(),
        stack: &finding.fault.stack,
        known: record.is_known(finding),
    }
}

fn summarize_change(change: &Change) -> ChangeSummary<'_> {
    ChangeSummary {
        id: &change.id,
        steps: change.steps.iter().map(|step| step.label.as_str()).collect(),
        expected: change.expected.join("\n"),
        actual: change.actual.join("\n"),
        rejected: change.is_rejected,
        sightings: change.sightings,
        behind: &change.behind,
        tries: change.tries,
        shown: change.shown,
    }
}

fn coverage(record: &Record) -> Option<CoverageSummary> {
    let timeline = &record.coverage.timeline;
    let (first, last) = (timeline.first()?, timeline.last()?);
    Some(CoverageSummary { covered: last.covered, total: last.total, by_loading: first.covered })
}

fn never_ran(record: &Record) -> Vec<FunctionSummary<'_>> {
    let largest = record.coverage.never_ran().into_iter().take(MAX_MISSED_FUNCTIONS);
    let summaries = largest.map(|(file, function)| FunctionSummary {
        name: &function.name,
        file,
        line: function.line,
        size: function.size,
    });
    summaries.collect()
}
