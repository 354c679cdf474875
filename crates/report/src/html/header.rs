//! The run at a glance.

use statewalk_core::{Record, Severity, Verdict};

use super::words::{duration, number, percent};
use crate::android::is_android;
use crate::classes;
use crate::verdict::{ending, headline};

pub(super) struct Header<'a> {
    pub target: &'a str,
    pub is_java: bool,
    pub is_android: bool,
    pub subject: &'a str,
    pub outcome: String,
    /// The CSS class that colours the outcome.
    pub tone: &'static str,
    pub ending: String,
    pub reasons: Vec<String>,
    pub figures: Vec<Figure>,
}

pub(super) struct Figure {
    pub name: &'static str,
    pub value: String,
    pub note: Option<String>,
}

impl<'a> Header<'a> {
    pub fn of(record: &'a Record) -> Self {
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
        let (target, subject) = (&record.info.target, &record.info.subject);
        let is_java = classes::is_java(record);
        let figures = if is_java { java_figures(record) } else { figures(record) };
        Self {
            target,
            is_java,
            is_android: is_android(record),
            subject,
            outcome,
            tone,
            ending,
            reasons,
            figures,
        }
    }
}

fn plain(name: &'static str, value: String) -> Figure {
    Figure { name, value, note: None }
}

fn java_figures(record: &Record) -> Vec<Figure> {
    vec![
        plain("Time", duration(record.seconds)),
        plain("Sequences", number(record.sequences)),
        plain("Calls", number(record.actions)),
        plain("States", number(record.states())),
        plain("Transitions", number(record.transitions())),
    ]
}

fn figures(record: &Record) -> Vec<Figure> {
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
