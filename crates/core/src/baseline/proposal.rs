//! Today's behaviour beside the accepted one: the questions that it raises, and what is left out.

use std::collections::BTreeMap;

use super::{Baseline, Decision, Difference, JudgedFinding, Tally};
use crate::{Doubt, Finding, Severity, Step};

#[derive(Default)]
pub struct Proposal {
    /// Empty if there was none.
    pub old: Baseline,
    /// What would be stored if every answer were to accept.
    pub new: Baseline,
    /// The questions of one group are adjacent.
    pub questions: Vec<Question>,
    pub tally: Tally,
    /// How many transitions of the run were to be recorded, and how many of them were not.
    pub transitions: u64,
    pub unstable: u64,
    pub left_out: BTreeMap<Reason, LeftOut>,
    /// For each stop of each old tour, its index in the new one, if it could be taken again.
    pub indices: Vec<Vec<Option<usize>>>,
}

/// The transitions that are unchecked for one reason.
#[derive(Default)]
pub struct LeftOut {
    pub count: u64,
    /// One of the lines that differed, if that is the reason.
    pub example: Option<String>,
}

/// Why a transition of a run is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Unsteady,
    OutOfReach,
    Nameless,
    Lasting,
    Broken,
    /// These do not count among the run's transitions that could be checked.
    Idle,
    /// The remaining reasons arise only in a check, and not in recording.
    OnALaterPage,
    BehindAChange,
    Varying,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::Unsteady => "it, or the only way to it, did something else when it was repeated",
            Self::OutOfReach => "its screen or its control was not there again",
            Self::Nameless => "its element has no words to be found by",
            Self::Lasting => "it hides or shows a part of the app for good",
            Self::Broken => "it breaks the app, which is a finding",
            Self::Idle => "it was a guess that did nothing",
            Self::OnALaterPage => "what it saves would be on a later page of its list",
            Self::BehindAChange => "it lies behind a change",
            Self::Varying => "it differed in some tries, too few to tell a change from chance",
        }
    }

    pub fn advice(self) -> Option<&'static str> {
        Some(match self {
            Self::Unsteady => {
                "Give --mask or --mask-selector for what varies, or a --reset-command"
            }
            Self::OutOfReach => "If that is since the data has moved on, give a --reset-command",
            Self::Nameless => {
                "Give the element a role and a name, or leave it out with --exclude-selector"
            }
            Self::Lasting => "Give a --reset-command",
            Self::Broken => "Fix the finding",
            _ => return None,
        })
    }
}

pub struct Question {
    /// Questions that one answer may settle together, such as all about one method.
    pub group: String,
    /// The labels of the steps that show it.
    pub steps: Vec<String>,
    /// For a change, what was expected and what is there instead. For a new outcome, what the
    /// action takes away and what it gives.
    pub difference: Difference,
    pub topic: Topic,
}

/// Outcomes are named by their state and key.
pub enum Topic {
    New(Vec<(String, String)>),
    Changed(Vec<(String, String)>),
    /// The tours at these indices. Tours have the same indices in both baselines.
    ChangedTours(Vec<usize>),
    /// A failure that the run has reported.
    Finding(JudgedFinding),
    /// A failure that first showed while new tours were recorded, so nobody has seen it yet.
    NewFinding(JudgedFinding),
    /// The same on an old tour, so the app has changed.
    Regression(JudgedFinding),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Accept,
    Reject,
    Skip,
}

impl Proposal {
    /// Asks about each failure that has no verdict yet.
    pub fn add_findings(&mut self, findings: &[Finding]) {
        // One of format 1 gets its place in the code.
        let renewed = self.old.findings.iter().map(|known| {
            let mut today =
                findings.iter().filter(|finding| known.after.is_none() && known.covers(finding));
            let own = today.clone().find(|finding| finding.id == known.id).or_else(|| today.next());
            own.map_or_else(|| known.clone(), |finding| JudgedFinding::of(finding, known.decision))
        });
        self.new.findings = renewed.collect();
        self.ask_about(findings, Topic::Finding);
    }

    /// Asks about the failures that only recording has met. A check follows the same tours, so it
    /// would meet them too, and fail on an app that has not changed.
    pub(crate) fn add_new_findings(
        &mut self,
        findings: &[Finding],
        topic: fn(JudgedFinding) -> Topic,
    ) {
        // Recording does not test doubts. A check's own fast-forwarding would bring such a fault
        // back, but not an outage or a busy machine.
        let recurs = |finding: &&Finding| matches!(finding.doubt, None | Some(Doubt::FastForward));
        self.ask_about(findings.iter().filter(recurs), topic);
    }

    fn ask_about<'a>(
        &mut self,
        findings: impl IntoIterator<Item = &'a Finding>,
        topic: fn(JudgedFinding) -> Topic,
    ) {
        for finding in findings {
            let is_judged = self.new.findings.iter().any(|known| known.covers(finding));
            if finding.fault.severity != Severity::Failure || is_judged {
                continue;
            }
            let judged = JudgedFinding::of(finding, Decision::Accepted);
            self.tally.asked += 1;
            self.questions.push(Question {
                group: "findings".into(),
                steps: Step::labels(&finding.steps),
                difference: Difference::added(vec![format!("{} {}", judged.kind, judged.message)]),
                topic: topic(judged),
            });
        }
    }
}
