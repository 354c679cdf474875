//! The page around the sections: its header, styles, script and security policy.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use statewalk_core::{Record, Severity, Verdict};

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
    ) -> askama::Result<Self> {
        let count = count.map(|count| number(count as u64));
        Ok(Self { id, title, count, body: body.render()? })
    }
}

#[derive(Template)]
#[template(path = "shell.html")]
struct Shell<'a> {
    header: Header<'a>,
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
) -> askama::Result<String> {
    let header = Header::of(record, presentation);
    let (style, script) = (Inline::new(STYLE), Inline::new(SCRIPT));
    Shell { header, sections, thumbnails: thumbnails.in_base64(), style, script }.render()
}

/// The run at a glance.
struct Header<'a> {
    target: &'a str,
    is_classes: bool,
    is_portrait: bool,
    subject: &'a str,
    outcome: String,
    /// The CSS class that colours the outcome.
    tone: &'static str,
    ending: String,
    reasons: Vec<String>,
    figures: Vec<Figure>,
}

struct Figure {
    name: &'static str,
    value: String,
    note: Option<String>,
}

impl<'a> Header<'a> {
    fn of(record: &'a Record, presentation: Presentation) -> Self {
        let judgement = record.judge();
        let (outcome, ending) = (headline(&judgement), ending(record));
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
        let is_classes = presentation.is_classes();
        Self {
            target: &record.info.target,
            is_classes,
            is_portrait: presentation.terms().is_some_and(|terms| terms.is_portrait),
            subject: &record.info.subject,
            outcome,
            tone,
            ending,
            reasons,
            figures: if is_classes { class_figures(record) } else { screen_figures(record) },
        }
    }
}

fn plain(name: &'static str, value: String) -> Figure {
    Figure { name, value, note: None }
}

fn class_figures(record: &Record) -> Vec<Figure> {
    vec![
        plain("Time", duration(record.seconds)),
        plain("Sequences", number(record.sequences)),
        plain("Calls", number(record.actions)),
        plain("States", number(record.states())),
        plain("Transitions", number(record.transitions())),
    ]
}

fn screen_figures(record: &Record) -> Vec<Figure> {
    let mut figures = vec![
        plain("Time", duration(record.seconds)),
        plain("Actions", number(record.actions)),
        plain("States", number(record.states())),
        plain("Transitions", number(record.transitions())),
    ];
    figures.extend(record.coverage.percentages().map(|(covered, by_loading)| Figure {
        name: "Coverage",
        value: percent(covered),
        note: Some(format!("{} by loading alone", percent(by_loading))),
    }));
    figures.push(plain("Seed", record.info.seed.to_string()));
    figures
}
