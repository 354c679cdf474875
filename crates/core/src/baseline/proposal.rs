//! Today's behaviour beside the accepted one: the questions that it raises, and the baseline that
//! the answers make.

use std::collections::{BTreeMap, BTreeSet};

use super::{Baseline, Difference, JudgedFinding, Reason, Standing, Tally};
use crate::{Doubt, Finding, Severity};

#[derive(Default)]
pub struct Proposal {
    /// Empty if there was none.
    pub old: Baseline,
    /// What would be stored if every answer were to accept.
    pub new: Baseline,
    /// Those of one group stand together.
    pub questions: Vec<Question>,
    pub tally: Tally,
    /// How many transitions of the run were to be recorded, and how many of them were not.
    pub transitions: u64,
    pub unstable: u64,
    pub left_out: BTreeMap<Reason, LeftOut>,
    /// For each stop of each old tour, its place in the new one, if it could be taken again.
    pub places: Vec<Vec<Option<usize>>>,
}

/// The transitions that are unchecked for one reason.
#[derive(Default)]
pub struct LeftOut {
    pub count: u64,
    /// One of the lines that differed, if that is the reason.
    pub example: Option<String>,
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
    /// These of the tours, which have the same places in both baselines.
    ChangedTours(Vec<usize>),
    /// A failure that the run has reported.
    Finding(JudgedFinding),
    /// A failure that first showed while the tours were recorded, so nobody has seen it yet.
    NewFinding(JudgedFinding),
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
            own.map_or_else(|| known.clone(), |finding| JudgedFinding::of(finding, known.standing))
        });
        let renewed: BTreeSet<JudgedFinding> = renewed.collect();
        self.new.findings = renewed.clone();
        self.ask_about(findings, Topic::Finding);
    }

    /// Asks about the failures that only recording has met. A check follows the same tours, so it
    /// would meet them too, and fail on an app that has not changed.
    pub(crate) fn add_new_findings(&mut self, findings: &[Finding]) {
        // Recording does not test doubts. A check's own fast-forwarding would bring such a fault
        // back, but not an outage or a busy machine.
        let recurs = |finding: &&Finding| matches!(finding.doubt, None | Some(Doubt::FastForward));
        self.ask_about(findings.iter().filter(recurs), Topic::NewFinding);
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
            let judged = JudgedFinding::of(finding, Standing::Accepted);
            self.tally.asked += 1;
            self.questions.push(Question {
                group: "findings".into(),
                steps: finding.steps.iter().map(|step| step.label.clone()).collect(),
                difference: Difference {
                    missing: Vec::new(),
                    extra: vec![format!("{} {}", judged.kind, judged.message)],
                },
                topic: topic(judged),
            });
        }
    }

    /// One answer for each question. Those that are missing count as skipped.
    pub fn settle(self, answers: &[Answer]) -> Baseline {
        let Self { old, mut new, questions, places, .. } = self;
        let answers = answers.iter().copied().chain(std::iter::repeat(Answer::Skip));
        let answered: Vec<(Question, Answer)> = questions.into_iter().zip(answers).collect();
        for (question, answer) in &answered {
            let standing = match answer {
                Answer::Accept => Standing::Accepted,
                Answer::Reject => Standing::Rejected,
                Answer::Skip => Standing::Unreviewed,
            };
            match &question.topic {
                Topic::New(outcomes) => {
                    for (state, key) in outcomes {
                        let outcome =
                            new.states.get_mut(state).and_then(|state| state.outcomes.get_mut(key));
                        outcome.into_iter().for_each(|outcome| outcome.standing = standing);
                    }
                }
                Topic::Finding(_) | Topic::NewFinding(_) if *answer == Answer::Skip => {}
                Topic::Finding(finding) | Topic::NewFinding(finding) => {
                    _ = new.findings.insert(JudgedFinding { standing, ..finding.clone() })
                }
                Topic::ChangedTours(_) => {}
                Topic::Changed(_) if *answer == Answer::Accept => {}
                // What was accepted before stays, and so the change goes on failing.
                Topic::Changed(outcomes) => {
                    outcomes.iter().for_each(|(state, key)| new.take_over(&old, state, key))
                }
            }
        }
        super::tours::restore(&mut new, &old, &places, &answered);
        new.tours.retain(|tour| !tour.stops.is_empty());
        new
    }
}

impl Baseline {
    /// Takes an outcome from `old`, with the states that it needs.
    pub(super) fn take_over(&mut self, old: &Self, state: &str, key: &str) {
        let Some(outcome) = old.outcome(state, key) else { return };
        let mut needed: Vec<&str> = vec![state];
        needed.extend(outcome.leads_to.as_deref());
        while let Some(name) = needed.pop() {
            let Some(known) = old.states.get(name).filter(|_| !self.states.contains_key(name))
            else {
                continue;
            };
            self.states.insert(name.into(), known.clone());
            needed
                .extend(known.outcomes.values().filter_map(|outcome| outcome.leads_to.as_deref()));
        }
        self.states.entry(state.into()).or_default().outcomes.insert(key.into(), outcome.clone());
    }
}
