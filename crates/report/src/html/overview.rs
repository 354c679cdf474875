//! The page's first screen, for a reader who has never run statewalk: what it did, what that has
//! shown, and what to do next.

use askama::Template;
use statewalk_core::{Judgement, Record, Severity, Verdict};

use super::words::{code_spans, count, duration, number, percent, shortened};
use crate::advice::Advice;
use crate::presentation::{Presentation, ScreenTerms};
use crate::routes::Routes;
use crate::text::{ending, first_line, headline};

const MAX_MESSAGE: usize = 90;

#[derive(Template)]
#[template(path = "overview.html")]
pub(super) struct Overview<'a> {
    record: &'a Record,
    pub outcome: String,
    /// The CSS class that colours the outcome.
    tone: &'static str,
    figures: Vec<Figure>,
    method: String,
    extent: Option<String>,
    /// The verdict's grounds. Commands stand between backticks.
    reasons: Vec<String>,
    steps: Vec<NextStep>,
}

/// A name, a value, and perhaps a note on the value.
type Figure = (&'static str, String, Option<String>);

/// The id that it links to, the words of the link, and the rest of the sentence.
type NextStep = (String, String, String);

impl<'a> Overview<'a> {
    pub fn of(
        record: &'a Record,
        presentation: Presentation,
        extent: Option<String>,
        advice: Option<&Advice>,
    ) -> Self {
        let judgement = record.judge();
        Self {
            record,
            outcome: headline(&judgement),
            tone: match judgement.verdict {
                Verdict::Passed => "good",
                Verdict::Failed => "bad",
                Verdict::Inconclusive => "doubtful",
            },
            figures: figures(record, presentation),
            method: format!("{} {}", method(record, presentation), ending(record)),
            extent,
            reasons: reasons(record, &judgement),
            steps: next_steps(record, &judgement, advice),
        }
    }
}

/// How much of the app was tested, in a sentence.
pub(super) fn extent(routes: &Routes, terms: &ScreenTerms) -> Option<String> {
    let (tried, seen) = (number(routes.tried as u64), routes.tried + routes.never_tried);
    let controls = match routes.never_tried {
        0 => count(seen, "control"),
        _ => format!("{tried} of {}", count(seen, "control")),
    };
    let links = match routes.unopened.len() {
        0 => String::new(),
        links => format!(", and saw links to {} more that it never opened", number(links as u64)),
    };
    let visited = terms.count_routes(routes.visited.len());
    (seen > 0)
        .then(|| format!("It tried {controls} (buttons, fields and the like) on {visited}{links}."))
}

fn method(record: &Record, presentation: Presentation) -> &'static str {
    if record.against().is_some() || record.info.old_build().is_some() {
        "It took the same steps in this build and in an older one, and compared what they did."
    } else if record.checked.is_some() || record.info.baseline().is_some() {
        "It repeated the steps of a baseline, which is a record of behaviour that someone has accepted as right, and looked for differences and errors."
    } else if record.states() == 0 && record.sequences == 0 {
        "It reached nothing that it could test."
    } else if presentation.is_classes() {
        "It made objects and called their methods in many orders, watching for unintended exceptions, hangs and broken contracts."
    } else {
        "It used the app by itself, pressing and typing as a person might, and watched for errors."
    }
}

fn reasons(record: &Record, judgement: &Judgement) -> Vec<String> {
    let mut reasons = Vec::new();
    let reference = record.reference();
    reasons.extend(match judgement.changes.len() {
        0 => None,
        1 => Some(format!("One thing differs from {reference}. It is listed as a change.")),
        many => Some(format!("{many} things differ from {reference}. Each is listed as a change.")),
    });
    reasons.extend(match judgement.failures.len() {
        0 => None,
        1 => Some("One thing went wrong. It is listed as a finding, with its steps.".into()),
        many => {
            Some(format!("{many} things went wrong. Each is listed as a finding, with its steps."))
        }
    });
    if judgement.verdict == Verdict::Inconclusive {
        reasons.push(
            "Nothing is known to be wrong, but this run is no evidence that all is well.".into(),
        );
    }
    // The other reasons of a failure are those above, in fewer words.
    let is_a_pass = judgement.verdict == Verdict::Passed;
    reasons.extend_from_slice(if is_a_pass { &judgement.reasons } else { &judgement.gaps });
    reasons.extend(record.capped_findings.iter().map(|severity| match severity {
        Severity::Failure => "There are more findings than a run keeps.".into(),
        Severity::Warning => "There are more warnings than a run keeps.".into(),
    }));
    reasons
}

fn next_steps(record: &Record, judgement: &Judgement, advice: Option<&Advice>) -> Vec<NextStep> {
    let mut steps = Vec::new();
    let mut add =
        |id: &str, link: &str, rest: &str| steps.push((id.into(), link.into(), rest.into()));
    if !judgement.changes.is_empty() {
        let link =
            if judgement.changes.len() == 1 { "Judge the change" } else { "Judge each change" };
        let rest = match record.against() {
            Some(_) => ": if nobody meant it, it is a bug.",
            None => ": fix it if it is a bug, or accept it if it was meant.",
        };
        add("changes", link, rest);
    }
    if let Some(first) = judgement.failures.first() {
        let which = if judgement.failures.len() == 1 { "the" } else { "the first" };
        let message = shortened(first_line(first), MAX_MESSAGE);
        let link = format!("Follow the steps of {which} finding");
        add(&format!("finding-{}", first.id), &link, &format!(" to see it yourself: {message}"));
    }
    if judgement.verdict == Verdict::Inconclusive {
        add("verdict", "Remove the cause of the verdict", ", and run statewalk again.");
    }
    if let known @ 1.. = judgement.known.len() {
        let noun = if record.against().is_some() { "old finding" } else { "known finding" };
        add(
            "known",
            &format!("Fix {}", count(known, noun)),
            ". What was there before fails no run.",
        );
    }
    let not_met = record.checked.iter().flat_map(|it| it.known_but_not_met(&record.findings));
    if let not_met @ 1.. = not_met.count() {
        let link = format!("Look at {}", count(not_met, "known finding"));
        add("not-met", &link, " that this run did not meet, and that may still be there.");
    }
    if let warnings @ 1.. = record.findings_of(Severity::Warning).count() {
        add(
            "warnings",
            &format!("Look at {}", count(warnings, "warning")),
            ". Warnings fail no run.",
        );
    }
    if let Some(advice) = advice {
        add("next-run", advice.title, " to test more.");
    }
    steps
}

fn figures(record: &Record, presentation: Presentation) -> Vec<Figure> {
    let counted = |name, amount| (name, number(amount), None);
    let time = ("Time", duration(record.seconds), None);
    if presentation.is_classes() {
        let sequences = counted("Call sequences", record.sequences);
        let states = counted("Object states", record.states());
        return vec![time, sequences, counted("Calls", record.actions), states];
    }
    let mut figures = vec![
        time,
        counted("Actions taken", record.actions),
        counted("Screens seen", record.states()),
    ];
    figures.extend(record.coverage.percentages().map(|(covered, by_loading)| {
        let note = format!("{} by loading alone", percent(by_loading));
        ("Code that ran", percent(covered), Some(note))
    }));
    figures
}
