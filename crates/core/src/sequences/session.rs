//! What the walk and the search of a class share, and how a fault of either becomes a finding.

use super::Subject;
use crate::findings::{Trial, shrink};
use crate::run::{Ended, Journal};
use crate::{Budget, Event, Fault, Reproduction, SeenFault, Step};

/// `Err` unwinds the walk or the search when it is over.
pub(super) type WalkResult<S, R = ()> = Result<R, Ended<<S as Subject>::Error>>;

pub(super) struct Session<'a, 'j, S> {
    pub subject: &'a mut S,
    pub journal: &'a mut Journal<'j>,
    pub budget: &'a Budget,
}

impl<S: Subject> Session<'_, '_, S> {
    /// Makes one finding of each cause, reproduced and shrunk.
    ///
    /// A breadth-first walk meets each fault by a shortest sequence, which needs no shrinking.
    pub fn triage(&mut self, fault: Fault, steps: Vec<Step>, shrinks: bool) -> WalkResult<S> {
        let (id, record) = (fault.id(), self.journal.record());
        match record.index_of_finding(&id).map(|index| record.findings[index].reproduction) {
            // An earlier walk was cut short while it judged this one.
            Some(Reproduction::NotReplayed | Reproduction::Reproduced) => {}
            Some(_) => return Ok(()),
            None => {
                let seen = SeenFault { doubt: self.subject.doubt_of(&fault), ..fault.into() };
                if self.journal.add_finding(seen, None, steps.clone())?.is_none() {
                    return Ok(());
                }
            }
        }
        if !self.reproduces(&steps, &id)? {
            return self.judge(id, Reproduction::NotReproduced, steps);
        }
        let mut best = steps.clone();
        if let Some((creation, calls)) = steps.split_first().filter(|_| shrinks) {
            self.judge(id.clone(), Reproduction::Reproduced, steps.clone())?;
            shrink(calls.to_vec(), |calls| -> WalkResult<S, _> {
                let candidate = [std::slice::from_ref(creation), calls].concat();
                if !self.reproduces(&candidate, &id)? {
                    return Ok(Trial::Passes);
                }
                best = candidate;
                Ok(Trial::Fails(calls.to_vec()))
            })?;
        }
        self.judge(id, Reproduction::Minimal, best)
    }

    fn reproduces(&mut self, steps: &[Step], id: &str) -> WalkResult<S, bool> {
        let faults =
            self.subject.reproduce(steps).map_err(|error| Ended::by(error, self.budget))?;
        Ok(faults.iter().any(|fault| fault.id() == id))
    }

    fn judge(&mut self, id: String, reproduction: Reproduction, steps: Vec<Step>) -> WalkResult<S> {
        Ok(self.journal.emit(Event::FaultJudged { id, reproduction, steps })?)
    }
}
