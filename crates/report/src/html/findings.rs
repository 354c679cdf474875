//! The sections of findings, of known ones and of warnings.

use askama::Template;
use statewalk_core::{Finding, Record, Reproduction, Severity, StateId, Step};

use super::pictures;
use super::shell::Section;
use crate::verdict::evidence;
use crate::{Pictures, classes};

/// A walk that was never shrunk can have thousands of steps, of which the last matter most.
const MAX_STEPS_UNFOLDED: usize = 12;

#[derive(Template)]
#[template(path = "findings.html")]
struct Failures<'a> {
    cards: Vec<Card<'a>>,
    explored: bool,
    has_known: bool,
    is_java: bool,
}

#[derive(Template)]
#[template(path = "warnings.html")]
struct Warnings<'a> {
    cards: Vec<Card<'a>>,
}

struct Card<'a> {
    finding: &'a Finding,
    kind: String,
    /// A short mark for one that does not count, or that replaying has not brought back.
    mark: Option<&'static str>,
    evidence: String,
    /// A class's steps, as a block of code.
    statements: Option<String>,
    folded_steps: &'a [Step],
    last_steps: &'a [Step],
    state: Option<StateId>,
    screenshot: Option<String>,
}

pub(super) fn failures(record: &Record, pictures: &Pictures) -> askama::Result<Section> {
    let (known, new): (Vec<_>, Vec<_>) =
        record.findings_of(Severity::Failure).partition(|finding| record.is_known(finding));
    let (cards, has_known) = (cards(record, pictures, new), !known.is_empty());
    let explored = record.states() > 0;
    let is_java = classes::is_java(record);
    Section::new(
        "findings",
        "Findings",
        Some(cards.len()),
        &Failures { cards, explored, has_known, is_java },
    )
}

/// The failures that the baseline has accepted.
pub(super) fn known(record: &Record, pictures: &Pictures) -> askama::Result<Option<Section>> {
    let known = record.findings_of(Severity::Failure).filter(|finding| record.is_known(finding));
    folded("known", "Known findings", cards(record, pictures, known.collect()))
}

pub(super) fn warnings(record: &Record, pictures: &Pictures) -> askama::Result<Option<Section>> {
    folded(
        "warnings",
        "Warnings",
        cards(record, pictures, record.findings_of(Severity::Warning).collect()),
    )
}

fn folded(
    id: &'static str,
    title: &'static str,
    cards: Vec<Card>,
) -> askama::Result<Option<Section>> {
    if cards.is_empty() {
        return Ok(None);
    }
    Section::new(id, title, Some(cards.len()), &Warnings { cards }).map(Some)
}

/// The state that stands for a finding on the map.
pub(super) fn state_of(record: &Record, finding: &Finding) -> Option<StateId> {
    finding.state.or(record.graph.reset.arrivals.first().map(|start| start.state))
}

/// Those that count come first, led by those that came back, and otherwise the order is that of discovery.
fn cards<'a>(
    record: &Record,
    pictures: &Pictures,
    mut findings: Vec<&'a Finding>,
) -> Vec<Card<'a>> {
    findings.sort_by_key(|finding| (finding.doubt.is_some(), !finding.reproduced()));
    findings.into_iter().map(|finding| card(record, pictures, finding)).collect()
}

fn card<'a>(record: &Record, pictures: &Pictures, finding: &'a Finding) -> Card<'a> {
    let is_java = classes::is_java(record);
    let labels = finding.steps.iter().map(|step| step.label.as_str());
    let folded = finding.steps.len().saturating_sub(MAX_STEPS_UNFOLDED);
    let (folded_steps, last_steps) = finding.steps.split_at(folded);
    Card {
        finding,
        kind: finding.fault.kind.replace(['_', '-'], " "),
        mark: mark(finding),
        evidence: format!(
            "{} {}",
            evidence(record, finding),
            about_the_steps(finding.reproduction)
        ),
        statements: is_java.then(|| labels.collect::<Vec<_>>().join("\n")),
        folded_steps,
        last_steps,
        state: state_of(record, finding),
        screenshot: pictures::of_finding_in_base64(&record.graph, pictures, finding),
    }
}

fn mark(finding: &Finding) -> Option<&'static str> {
    match finding.reproduction {
        _ if finding.is_excused() => Some("Excused"),
        _ if finding.doubt.is_some() => Some("Undecided"),
        Reproduction::NotReplayed => Some("Not replayed"),
        Reproduction::NotReproduced | Reproduction::Unrepeatable => Some("Did not come back"),
        Reproduction::Reproduced | Reproduction::Minimal => None,
    }
}

fn about_the_steps(reproduction: Reproduction) -> &'static str {
    match reproduction {
        Reproduction::Minimal => "No step can be left out.",
        Reproduction::Reproduced => "Some of the steps may not be needed.",
        _ => "These are all the steps taken before it was first seen.",
    }
}
