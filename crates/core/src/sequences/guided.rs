//! The search that follows the exhaustive walk, and is guided by the branches of the class.

use std::time::Duration;

use super::session::{Session, WalkResult};
use super::{Round, Searched, Subject};
use crate::run::Ended;
use crate::{Event, StopReason};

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

impl<S: Subject> Session<'_, '_, S> {
    /// Goes on from the class's earlier search, if it has had one. Only a failure is an `Err`.
    pub fn search(&mut self) -> WalkResult<S, StopReason> {
        let class = self.subject.alphabet().name.clone();
        let earlier = self.journal.record().walk_of(&class).and_then(|walk| walk.search.clone());
        let mut searched = earlier.unwrap_or_else(Searched::new);
        if searched.stop_reason.is_final() {
            return Ok(searched.stop_reason);
        }
        searched.stop_reason = StopReason::Interrupted;
        let result = self.run_rounds(&mut searched);
        searched.stop_reason = match &result {
            Ok(None) => return Ok(StopReason::Exhausted),
            Ok(Some(reason)) | Err(Ended::Stopped(reason)) => *reason,
            Err(Ended::Failed(_)) => StopReason::Error,
        };
        let reason = searched.stop_reason;
        if searched.sequences > 0 || reason.is_final() {
            self.save_search(searched)?;
        }
        if let Err(failed @ Ended::Failed(_)) = result { Err(failed) } else { Ok(reason) }
    }

    /// `None` if the subject has no search.
    fn run_rounds(&mut self, searched: &mut Searched) -> WalkResult<S, Option<StopReason>> {
        let budget = self.budget;
        let (began, mut checkpoint) = (budget.elapsed(), FIRST_CHECKPOINT);
        let last_call =
            searched.calls.saturating_add(budget.actions_left(self.journal.performed()));
        loop {
            let time = budget.time().saturating_sub(budget.elapsed() + RESERVE).min(ROUND);
            let calls = last_call.saturating_sub(searched.calls);
            let round = self.subject.search(&searched.corpus, time, calls);
            let Some(mut round) = round.map_err(|error| Ended::by(error, budget))? else {
                return Ok(None);
            };
            searched.add(&mut round);
            for (fault, steps) in round.faults {
                self.triage(fault, steps, false)?;
            }
            if let Some(reason) = round.ending.or(budget.halt()) {
                return Ok(Some(reason));
            } else if budget.elapsed() - began > checkpoint {
                checkpoint *= 2;
                self.save_search(searched.clone())?;
            }
        }
    }

    fn save_search(&mut self, mut searched: Searched) -> std::io::Result<()> {
        let new = self.subject.skipped().iter().filter(|it| !searched.skipped.contains(it));
        searched.skipped.extend(Vec::from_iter(new.cloned()));
        let class = self.subject.alphabet().name.clone();
        self.journal.emit(Event::Searched { class, search: Box::new(searched) })
    }
}
