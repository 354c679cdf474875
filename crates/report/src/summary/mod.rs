//! Writes summary.json, in which every field is a promise to the scripts that read it.

mod walks;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use statewalk_core::{Category, Finding, Record, Severity, StopReason, Verdict};

use crate::classes;
use crate::controls::{self, Avoided};
use walks::WalksSummary;

const FORMAT: u32 = 1;
pub(crate) const MOST_MISSED_FUNCTIONS: usize = 100;

#[derive(Serialize)]
struct Summary<'a> {
    format: u32,
    target: &'a str,
    subject: &'a str,
    seed: u64,
    stop_reason: StopReason,
    seconds: f64,
    actions: u64,
    resets: u32,
    states: u64,
    transitions: u64,
    findings: Vec<FindingSummary<'a>>,
    warnings: Vec<FindingSummary<'a>>,
    changes: [(); 0],
    coverage: Option<CoverageSummary>,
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
    steps: Vec<&'a str>,
    stack: &'a [String],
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
    let summary = Summary {
        format: FORMAT,
        target: &record.info.target,
        subject: &record.info.subject,
        seed: record.info.seed,
        stop_reason: record.stop_reason.unwrap_or(StopReason::Error),
        seconds: record.seconds,
        actions: record.actions,
        resets: record.graph.reset.attempts,
        states: record.states(),
        transitions: record.transitions(),
        findings: record.findings_of(Severity::Failure).map(summarize).collect(),
        warnings: record.findings_of(Severity::Warning).map(summarize).collect(),
        changes: [],
        coverage: coverage(record),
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

fn summarize(finding: &Finding) -> FindingSummary<'_> {
    FindingSummary {
        id: &finding.id,
        kind: &finding.fault.kind,
        message: &finding.fault.message,
        reproduced: finding.reproduced(),
        minimal: finding.verdict == Verdict::Minimal,
        steps: finding.steps.iter().map(|step| step.label.as_str()).collect(),
        stack: &finding.fault.stack,
    }
}

fn coverage(record: &Record) -> Option<CoverageSummary> {
    let timeline = &record.coverage.timeline;
    let (first, last) = (timeline.first()?, timeline.last()?);
    Some(CoverageSummary { covered: last.covered, total: last.total, by_loading: first.covered })
}

fn never_ran(record: &Record) -> Vec<FunctionSummary<'_>> {
    let largest = record.coverage.never_ran().into_iter().take(MOST_MISSED_FUNCTIONS);
    let summaries = largest.map(|(file, function)| FunctionSummary {
        name: &function.name,
        file,
        line: function.line,
        size: function.size,
    });
    summaries.collect()
}
