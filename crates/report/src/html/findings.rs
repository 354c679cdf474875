//! The sections of findings, of known ones and of warnings.

use askama::Template;
use statewalk_core::{Finding, Record, Reproduction, Severity, SourceLines, StateId};

use super::shell::Section;
use super::walkthrough::Steps;
use crate::presentation::Presentation;
use crate::text::evidence;
use crate::ticket::{circumstances, ticket};
use crate::{Commands, Pictures};

#[derive(Template)]
#[template(path = "findings.html")]
struct Failures<'a> {
    cards: Vec<Card<'a>>,
    explored: bool,
    has_known: bool,
    is_classes: bool,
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
    steps: Steps<'a>,
    state: Option<StateId>,
    source: Option<&'a SourceLines>,
    replay: String,
    /// What that command needs.
    conditions: String,
    test: Option<&'a str>,
    circumstances: Vec<(&'static str, String)>,
    ticket: String,
}

/// New failures, then those that the baseline has accepted or the old build has, then warnings.
pub(super) fn sections(
    record: &Record,
    pictures: &Pictures,
    presentation: Presentation,
    commands: &Commands,
) -> Vec<Section> {
    let (known, new): (Vec<_>, Vec<_>) =
        record.findings_of(Severity::Failure).partition(|finding| record.is_known(finding));
    let warnings = record.findings_of(Severity::Warning).collect();
    // Those that count come first, led by those that came back. Otherwise the order is that of discovery.
    let [new, known, warnings] = [new, known, warnings].map(|mut findings| {
        findings.sort_by_key(|finding| (finding.doubt.is_some(), !finding.reproduced()));
        Vec::from_iter(
            findings.into_iter().map(|it| card(record, pictures, presentation, commands, it)),
        )
    });
    let failures = Failures {
        cards: new,
        explored: record.states() > 0,
        has_known: !known.is_empty(),
        is_classes: presentation.is_classes(),
    };
    let mut sections =
        vec![Section::new("findings", "Findings", Some(failures.cards.len()), &failures)];
    let of_known = if record.against().is_some() { "Old findings" } else { "Known findings" };
    for (id, title, cards) in [("known", of_known, known), ("warnings", "Warnings", warnings)] {
        if !cards.is_empty() {
            sections.push(Section::new(id, title, Some(cards.len()), &Warnings { cards }));
        }
    }
    sections
}

/// The state that stands for a finding on the map.
pub(super) fn state_of(record: &Record, finding: &Finding) -> Option<StateId> {
    finding.state.or(record.graph.reset.arrivals.first().map(|start| start.state))
}

fn card<'a>(
    record: &'a Record,
    pictures: &Pictures,
    presentation: Presentation,
    commands: &'a Commands,
    finding: &'a Finding,
) -> Card<'a> {
    let labels = finding.steps.iter().map(|step| step.label.as_str());
    let about_the_steps = match finding.reproduction {
        _ if finding.steps.is_empty() => "",
        Reproduction::Minimal => "No step can be left out.",
        Reproduction::Reproduced => "Some of the steps may not be needed.",
        _ => "These are all the steps taken before it was first seen.",
    };
    Card {
        finding,
        kind: finding.fault.kind.replace(['_', '-'], " "),
        mark: mark(finding),
        evidence: format!("{} {about_the_steps}", evidence(finding, presentation)),
        statements: presentation.is_classes().then(|| labels.collect::<Vec<_>>().join("\n")),
        steps: Steps::of(record, pictures, finding),
        state: state_of(record, finding),
        source: record.walkthrough_of(finding).and_then(|it| it.context.source.as_ref()),
        replay: commands.replay(finding),
        conditions: commands.conditions(),
        test: commands.test_of(record, finding),
        circumstances: circumstances(record, finding),
        ticket: ticket(record, finding, presentation, commands),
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
