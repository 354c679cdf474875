//! The search that follows the exhaustive walk, and is guided by the branches of the class.

use std::time::Duration;

use super::triage::Triage;
use super::{Round, Searched, Subject};
use crate::run::{Ended, Journal};
use crate::{Budget, Event, StopReason};

/// What a round has found is lost if its process dies, so they are short.
const ROUND: Duration = Duration::from_millis(250);
/// Left at the end for the last round's report, and for replaying what it has found.
const RESERVE: Duration = Duration::from_millis(100);
/// A checkpoint holds the whole corpus, so each comes twice as late as the one before.
const FIRST_CHECKPOINT: Duration = Duration::from_secs(15);

impl Searched {
    fn add(&mut self, round: &mut Round) {
        self.sequences += round.sequences;
        self.calls += round.calls;
        if let Some(coverage) = round.coverage {
            (self.covered, self.branches) = coverage;
            self.obstacle = round.obstacle.take();
        }
        round.dropped.iter().for_each(|source| _ = self.corpus.remove(source));
        self.corpus.extend(round.added.drain(..));
    }
}

/// Goes on from the class's earlier search, if it has had one. Only a failure is an `Err`.
pub(super) fn search<S: Subject>(
    subject: &mut S,
    journal: &mut Journal,
    budget: &Budget,
) -> Result<StopReason, Ended<S::Error>> {
    let class = subject.alphabet().name.clone();
    let earlier = journal.record().walk_of(&class).and_then(|walk| walk.search.clone());
    let mut searched = earlier.unwrap_or_else(Searched::new);
    if searched.stop_reason.is_final() {
        return Ok(searched.stop_reason);
    }
    searched.stop_reason = StopReason::Interrupted;
    let result = run_rounds(subject, journal, budget, &mut searched);
    searched.stop_reason = match &result {
        Ok(None) => return Ok(StopReason::Exhausted),
        Ok(Some(reason)) | Err(Ended::Stopped(reason)) => *reason,
        Err(Ended::Failed(_)) => StopReason::Error,
    };
    let reason = searched.stop_reason;
    if searched.sequences > 0 || reason.is_final() {
        save_summary(subject, journal, searched)?;
    }
    if let Err(failed @ Ended::Failed(_)) = result { Err(failed) } else { Ok(reason) }
}

/// `None` if the subject has no search.
fn run_rounds<S: Subject>(
    subject: &mut S,
    journal: &mut Journal,
    budget: &Budget,
    searched: &mut Searched,
) -> Result<Option<StopReason>, Ended<S::Error>> {
    let (began, mut checkpoint) = (budget.elapsed(), FIRST_CHECKPOINT);
    let last_call = searched.calls.saturating_add(budget.actions_left(journal.performed()));
    loop {
        let time = budget.time().saturating_sub(budget.elapsed() + RESERVE).min(ROUND);
        let calls = last_call.saturating_sub(searched.calls);
        let round = subject.search(&searched.corpus, time, calls);
        let Some(mut round) = round.map_err(|error| Ended::by(error, budget))? else {
            return Ok(None);
        };
        searched.add(&mut round);
        for (fault, steps) in round.faults {
            Triage { subject, journal, budget }.note(fault, steps, false)?;
        }
        if let Some(reason) = round.ending.or(budget.halt()) {
            return Ok(Some(reason));
        } else if budget.elapsed() - began > checkpoint {
            checkpoint *= 2;
            save_summary(subject, journal, searched.clone())?;
        }
    }
}

fn save_summary(
    subject: &impl Subject,
    journal: &mut Journal,
    mut searched: Searched,
) -> std::io::Result<()> {
    let new = subject.skipped().iter().filter(|it| !searched.skipped.contains(it));
    searched.skipped.extend(Vec::from_iter(new.cloned()));
    let class = subject.alphabet().name.clone();
    journal.emit(Event::Searched { class, search: Box::new(searched) })
}
