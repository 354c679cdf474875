//! Takes the account of a walk: now and then while it lasts, in case it is killed, and at its end.

use std::io;
use std::time::Duration;

use super::abstraction::levels;
use super::diagram::{self, statements};
use super::search::Search;
use super::strategies::Tally;
use super::{Classified, Plan, Strategy, Subject, Walk};
use crate::{Event, StopReason};

const MIN_GAP: Duration = Duration::from_secs(1);
/// Checkpoints take at most one part in this many of the time. In a long walk they are also such
/// a part of its age apart, so that they do not fill the store.
const PARTS: u32 = 20;
/// Probing goes on for a thousand depths of a few sequences each.
const DEEPEST_WITH_ITS_OWN: usize = 12;

pub(super) struct Checkpoints {
    plan: Plan,
    began: Duration,
    last: Duration,
    last_cost: Duration,
}

impl Checkpoints {
    pub fn new(plan: Plan, now: Duration) -> Self {
        Self { plan, began: now, last: now, last_cost: Duration::ZERO }
    }
}

impl<S: Subject> Search<'_, '_, S> {
    /// `begins` is the depth that is about to be walked, if it is called between two.
    pub fn checkpoint_if_due(&mut self, tally: &Tally, begins: Option<usize>) -> io::Result<()> {
        let Some(Checkpoints { plan, began, last, last_cost }) = self.checkpoints else {
            return Ok(());
        };
        let now = self.budget.elapsed();
        let is_due = begins.is_some_and(|depth| (1..=DEEPEST_WITH_ITS_OWN).contains(&depth))
            || now - last >= MIN_GAP.max((now - began) / PARTS);
        if is_due && now - last >= last_cost * PARTS {
            self.give_account(plan, tally, StopReason::Interrupted)?;
            let last = self.budget.elapsed();
            self.checkpoints = Some(Checkpoints { plan, began, last, last_cost: last - now });
        }
        Ok(())
    }

    /// A walk that has not caught up with an earlier one of its class leaves that one's account.
    pub fn give_account(&mut self, plan: Plan, tally: &Tally, why: StopReason) -> io::Result<()> {
        if why != StopReason::Exhausted && self.journal.record().ledger.is_behind() {
            return Ok(());
        }
        let nothing = Tally::default();
        let walk = self.account(plan, if tally.is_preliminary { &nothing } else { tally }, why);
        self.journal.emit(Event::Walked(Box::new(walk)))
    }

    fn account(&self, plan: Plan, tally: &Tally, stop_reason: StopReason) -> Walk {
        let (subject, space) = (&*self.subject, &self.space);
        let operations = subject.alphabet().operations.iter().zip(self.proofs());
        let operations = operations.map(|(operation, proof)| Classified {
            signature: operation.signature.clone(),
            kind: operation.kind,
            category: proof.as_ref().map(|proof| proof.category),
            proof: proof.as_ref().map_or_else(Vec::new, |proof| statements(subject, &proof.route)),
            same_as: proof.map_or_else(Vec::new, |proof| statements(subject, &proof.same_as)),
        });
        let mut whole_depths = tally.whole_depths;
        let (states, (diagram, transitions)) = if plan.strategy == Strategy::States {
            let machine = self.machine();
            // It has come upon a combination from which no depth is done.
            if tally.depths.first().is_some_and(|starts| starts.run < machine.groups.len() as u64) {
                whole_depths = 0;
            }
            (machine.groups.len(), diagram::of_machine(subject, space, &machine))
        } else {
            (
                space.states.len(),
                (diagram::of_states(subject, space, &self.texts), self.transitions),
            )
        };
        Walk {
            name: subject.alphabet().name.clone(),
            plan,
            stop_reason,
            depths: tally.depths.clone(),
            whole_depths,
            is_closed: tally.is_closed && !self.roster.has_gaps,
            states: states as u64,
            transitions,
            levels: levels(subject.alphabet(), space, plan, self.half_expanded),
            operations: operations.collect(),
            skipped: [&self.roster.skipped[..], subject.skipped()].concat(),
            diagram,
            search: None,
        }
    }
}
