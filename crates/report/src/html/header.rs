//! The run at a glance.

use statewalk_core::{Record, Severity};

use super::words::{count, duration, number, percent};
use crate::classes;

pub(super) struct Header<'a> {
    pub target: &'a str,
    pub is_java: bool,
    pub subject: &'a str,
    pub outcome: String,
    /// The CSS class that colours the outcome.
    pub tone: &'static str,
    pub ending: String,
    pub figures: Vec<Figure>,
}

pub(super) struct Figure {
    pub name: &'static str,
    pub value: String,
    pub note: Option<String>,
}

impl<'a> Header<'a> {
    pub fn of(record: &'a Record) -> Self {
        let (outcome, tone) = outcome(record);
        let ending = match record.stop_reason {
            Some(reason) => format!("The run stopped because {}.", reason.explanation()),
            None => "The run was cut off before it could finish.".into(),
        };
        let (target, subject) = (&record.info.target, &record.info.subject);
        let is_java = classes::is_java(record);
        let figures = if is_java { java_figures(record) } else { figures(record) };
        Self { target, is_java, subject, outcome, tone, ending, figures }
    }
}

fn outcome(record: &Record) -> (String, &'static str) {
    let failures: Vec<_> = record.findings_of(Severity::Failure).collect();
    let confirmed = failures.iter().filter(|finding| finding.reproduced()).count();
    match (confirmed, failures.len() - confirmed) {
        (0, 0) if record.states() == 0 => ("Nothing explored".into(), "doubtful"),
        (0, 0) => ("No findings".into(), "good"),
        (0, doubtful) => (count(doubtful, "unconfirmed finding"), "doubtful"),
        (_, 0) => (count(confirmed, "finding"), "bad"),
        (_, doubtful) => {
            (format!("{}, and {doubtful} unconfirmed", count(confirmed, "finding")), "bad")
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
