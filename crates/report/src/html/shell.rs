//! The page around the sections: its header, styles, script and security policy.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use statewalk_core::{Record, RunInfo, Severity, Verdict};

use super::pictures::Thumbnails;
use super::words::{duration, number, percent};
use crate::presentation::Presentation;
use crate::text::{ending, headline};

const STYLE: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/findings.css"),
    include_str!("../../assets/map.css"),
    include_str!("../../assets/tables.css"),
    include_str!("../../assets/classes.css"),
);

const SCRIPT: &str = statewalk_bundle::bundle!("assets/main.js");

/// One titled part of the page, which the navigation bar links to.
pub(super) struct Section {
    id: &'static str,
    pub title: &'static str,
    count: Option<String>,
    pub body: String,
}

impl Section {
    pub fn new(
        id: &'static str,
        title: &'static str,
        count: Option<usize>,
        body: &impl Template,
    ) -> Self {
        Self { id, title, count: count.map(|count| number(count as u64)), body: render(body) }
    }
}

fn render(template: &impl Template) -> String {
    // Templates that write text and numbers into a string have no way to fail.
    template.render().unwrap_or_else(|error| format!("The report is broken: {error}"))
}

#[derive(Template)]
#[template(path = "shell.html")]
struct Shell<'a> {
    info: &'a RunInfo,
    is_classes: bool,
    is_portrait: bool,
    outcome: String,
    /// The CSS class that colours the outcome.
    tone: &'static str,
    ending: String,
    reasons: Vec<String>,
    figures: Vec<Figure>,
    sections: Vec<Section>,
    thumbnails: Vec<String>,
    style: Inline,
    script: Inline,
}

/// A style sheet or script, and the hash by which the policy allows it and no other.
struct Inline {
    text: String,
    hash: String,
}

impl Inline {
    fn new(source: &str) -> Self {
        // Browsers hash the text after they have normalized its line ends.
        let text = source.replace("\r\n", "\n");
        Self { hash: BASE64_STANDARD.encode(Sha256::digest(&text)), text }
    }
}

pub(super) fn page(
    record: &Record,
    presentation: Presentation,
    sections: Vec<Section>,
    thumbnails: &Thumbnails,
) -> String {
    let judgement = record.judge();
    let outcome = headline(&judgement);
    // The outcome already says what failed.
    let (tone, mut reasons) = match judgement.verdict {
        Verdict::Passed => ("good", judgement.reasons),
        Verdict::Failed => ("bad", judgement.gaps),
        Verdict::Inconclusive => ("doubtful", judgement.gaps),
    };
    reasons.extend(record.capped_findings.iter().map(|severity| match severity {
        Severity::Failure => "There are more findings than a run keeps.".into(),
        Severity::Warning => "There are more warnings than a run keeps.".into(),
    }));
    render(&Shell {
        info: &record.info,
        is_classes: presentation.is_classes(),
        is_portrait: presentation.terms().is_some_and(|terms| terms.is_portrait),
        outcome,
        tone,
        ending: ending(record),
        reasons,
        figures: figures(record, presentation),
        sections,
        thumbnails: thumbnails.in_base64(),
        style: Inline::new(STYLE),
        script: Inline::new(SCRIPT),
    })
}

/// A name, a value, and perhaps a note on the value.
type Figure = (&'static str, String, Option<String>);

/// The run at a glance.
fn figures(record: &Record, presentation: Presentation) -> Vec<Figure> {
    let counted = |name, amount| (name, number(amount), None);
    let time = ("Time", duration(record.seconds), None);
    let states = counted("States", record.states());
    let transitions = counted("Transitions", record.transitions());
    if presentation.is_classes() {
        let sequences = counted("Sequences", record.sequences);
        return vec![time, sequences, counted("Calls", record.actions), states, transitions];
    }
    let mut figures = vec![time, counted("Actions", record.actions), states, transitions];
    figures.extend(record.coverage.percentages().map(|(covered, by_loading)| {
        ("Coverage", percent(covered), Some(format!("{} by loading alone", percent(by_loading))))
    }));
    figures.push(("Seed", record.info.seed.to_string(), None));
    figures
}
