//! Writes summary.json, whose fields scripts rely on: add to them, but never rename one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use statewalk_core::baseline::classes::is_package;
use statewalk_core::baseline::{Against, Change, ChangedCode, Sighting, Tally, Unchecked};
use statewalk_core::sequences::{Skipped, Walk};
use statewalk_core::{
    Category, Doubt, Finding, Judgement, Record, Reproduction, Severity, StopReason, Verdict,
};

use crate::controls::{self, Avoided};
use crate::levels::{self, LevelRow};
use crate::presentation::Presentation;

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
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<AgainstSummary<'a>>,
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
struct AgainstSummary<'a> {
    subject: &'a str,
    old_findings: &'a BTreeSet<String>,
    fixed: Vec<SightingSummary<'a>>,
    additions: Vec<SightingSummary<'a>>,
    noise: Vec<SightingSummary<'a>>,
    changed_code: Option<&'a [ChangedCode]>,
}

#[derive(Serialize)]
struct SightingSummary<'a> {
    what: &'a str,
    steps: Vec<&'a str>,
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
pub fn summary_json(record: &Record, presentation: Presentation) -> String {
    let controls = controls::by_label(record);
    let dead = controls.iter().filter(|control| control.is_dead());
    let categories = controls.iter().map(|control| (control.label.into(), control.category));
    let findings =
        |severity| record.findings_of(severity).map(|finding| summarize(record, finding)).collect();
    let Judgement { verdict, reasons, changes, .. } = record.judge();
    let levels = presentation.terms().map(|terms| levels::of_screens(record, terms));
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
        states_by_level: by_name(&levels.unwrap_or_default()),
        transitions: record.transitions(),
        findings: findings(Severity::Failure),
        warnings: findings(Severity::Warning),
        changes: changes.iter().map(summarize_change).collect(),
        baseline: record.checked.as_ref().map(|checked| BaselineSummary {
            tally: checked.tally,
            unchecked: checked.unchecked,
            left_out: &checked.left_out,
        }),
        against: record.against().map(summarize_against),
        coverage: coverage(record),
        coverage_note: presentation.why_no_coverage(record),
        never_ran: never_ran(record),
        categories: categories.chain(class_categories(record)).collect(),
        dead_controls: dead.map(|control| control.label).collect(),
        avoided: controls::avoided(record),
        untried: record.untried().count(),
        walks: presentation.is_classes().then(|| WalksSummary::of(record)),
    };
    // Only a map whose keys are not strings could fail.
    serde_json::to_string_pretty(&summary).unwrap_or_default() + "\n"
}

fn by_name(rows: &[LevelRow]) -> BTreeMap<&'static str, u64> {
    rows.iter().map(|row| (row.name, row.states)).collect()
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

fn summarize_against(against: &Against) -> AgainstSummary<'_> {
    let [fixed, additions, noise] =
        [&against.fixed, &against.additions, &against.noise].map(|all| {
            let summaries = all.iter().map(|Sighting { what, steps }| SightingSummary {
                what,
                steps: steps.iter().map(|step| step.label.as_str()).collect(),
            });
            summaries.collect()
        });
    let Against { subject, old_findings, changed_code, .. } = against;
    let changed_code = changed_code.as_deref();
    AgainstSummary { subject, old_findings, fixed, additions, noise, changed_code }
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

/// The fields that only a run on classes has.
#[derive(Serialize)]
struct WalksSummary<'a> {
    sequences_by_depth: Vec<u64>,
    classes: Vec<ClassSummary<'a>>,
    /// Of those that are listed, and those that were passed over.
    classes_walked: usize,
    passed_over: &'a [Skipped],
}

#[derive(Serialize)]
struct ClassSummary<'a> {
    name: &'a str,
    stop_reason: StopReason,
    states: u64,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    states_by_level: BTreeMap<&'static str, u64>,
    sequences_by_depth: Vec<u64>,
    categories: BTreeMap<&'a str, Category>,
    skipped: Vec<Skipped>,
    search: Option<SearchSummary>,
    /// Why it was not really tested.
    obstacle: Option<&'a str>,
}

#[derive(Serialize)]
struct SearchSummary {
    stop_reason: StopReason,
    sequences: u64,
    branches: u64,
    branches_taken: u64,
}

impl<'a> WalksSummary<'a> {
    fn of(record: &'a Record) -> Self {
        let depths = record.walks.iter().map(|walk| walk.depths.len()).max().unwrap_or(0);
        let at = |depth: usize| record.walks.iter().filter_map(move |walk| walk.depths.get(depth));
        Self {
            sequences_by_depth: (0..depths).map(|depth| at(depth).map(|it| it.run).sum()).collect(),
            classes: record.walks.iter().map(summarize_class).collect(),
            classes_walked: record.share_walked().0,
            passed_over: &record.passed_over,
        }
    }
}

/// In a package, signatures repeat, so each follows the name of its class.
fn class_categories(record: &Record) -> impl Iterator<Item = (Cow<'_, str>, Category)> {
    let is_package = is_package(&record.info.subject);
    record.walks.iter().flat_map(move |walk| {
        categories_of(walk).map(move |(signature, category)| match is_package {
            true => (format!("{}.{signature}", walk.short_name()).into(), category),
            false => (signature.into(), category),
        })
    })
}

fn categories_of(walk: &Walk) -> impl Iterator<Item = (&str, Category)> {
    let operations = walk.operations.iter();
    operations.filter_map(|operation| Some((&*operation.signature, operation.category?)))
}

fn summarize_class(walk: &Walk) -> ClassSummary<'_> {
    ClassSummary {
        name: &walk.name,
        stop_reason: walk.stop_reason,
        states: walk.states,
        states_by_level: by_name(&levels::of_class(walk)),
        sequences_by_depth: walk.depths.iter().map(|depth| depth.run).collect(),
        categories: categories_of(walk).collect(),
        skipped: walk.all_skipped(),
        search: walk.search.as_ref().map(|search| SearchSummary {
            stop_reason: search.stop_reason,
            sequences: search.sequences,
            branches: search.branches,
            branches_taken: search.covered,
        }),
        obstacle: walk.obstacle(),
    }
}
