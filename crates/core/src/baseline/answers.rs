//! Makes the new baseline of a [`Proposal`] and the answers to its questions.

use super::{Answer, Baseline, Decision, JudgedFinding, Proposal, Question, Topic, outcome_mut};

impl Proposal {
    /// One answer for each question. Those that are missing count as skipped.
    pub fn settle(self, answers: &[Answer]) -> Baseline {
        let Self { old, mut new, questions, indices, .. } = self;
        let answers = answers.iter().copied().chain(std::iter::repeat(Answer::Skip));
        let answered: Vec<(Question, Answer)> = questions.into_iter().zip(answers).collect();
        for (question, answer) in &answered {
            let decision = match answer {
                Answer::Accept => Decision::Accepted,
                Answer::Reject => Decision::Rejected,
                Answer::Skip => Decision::Unreviewed,
            };
            match &question.topic {
                Topic::New(outcomes) => {
                    for (state, key) in outcomes {
                        let outcome = outcome_mut(&mut new.states, state, key);
                        outcome.into_iter().for_each(|outcome| outcome.decision = decision);
                    }
                }
                Topic::Finding(found) | Topic::NewFinding(found) | Topic::Regression(found) => {
                    if *answer != Answer::Skip {
                        new.findings.insert(JudgedFinding { decision, ..found.clone() });
                    }
                }
                Topic::ChangedTours(_) => {}
                Topic::Changed(_) if *answer == Answer::Accept => {}
                // What was accepted before stays, and so the change goes on failing.
                Topic::Changed(outcomes) => {
                    outcomes.iter().for_each(|(state, key)| new.copy_outcome(&old, state, key))
                }
            }
        }
        super::tours::restore(&mut new, &old, &indices, &answered);
        new.tours.retain(|tour| !tour.stops.is_empty());
        new
    }
}
