//! Plays steps from a fresh start, to see whether a fault comes back.

use std::time::Duration;

use crate::{Candidate, Fault, Finding, Outcome, SeenFault, Step, Target};

/// How long a replay waits after its last step, for a fault that came promptly the first time.
pub(crate) const BRIEF_PATIENCE: Duration = Duration::from_secs(2);
/// As long as servers and proxies commonly allow for a request.
pub(crate) const LONG_PATIENCE: Duration = Duration::from_secs(30);

pub struct Replayed {
    /// The steps that could be performed, up to the one that showed the fault.
    pub performed: Vec<Step>,
    /// The fault, if it came back.
    pub fault: Option<Fault>,
}

/// Replays the finding's steps on the target, looking for its fault.
pub fn replay<T: Target>(target: &mut T, finding: &Finding) -> Result<Replayed, T::Error> {
    let Finding { id, steps, fault: stored, .. } = finding;
    steps.iter().for_each(|step| target.learn_variant(&step.key));
    // The release that stored the run may have made its ids in another way. For React Native, it
    // kept Java's stack, and JavaScript's at the end of the message.
    let is_sought = |SeenFault { fault, .. }: &SeenFault| {
        let is_alike = fault.stack == stored.stack
            || (fault.kind == "crash" && stored.message.starts_with(&fault.message));
        fault.id() == *id || (fault.kind == stored.kind && !stored.stack.is_empty() && is_alike)
    };
    play(&mut Unrecorded { target, candidates: Vec::new() }, steps, is_sought, LONG_PATIENCE)
}

/// Where steps are played. Each move returns the faults that it caused.
pub(crate) trait Stage {
    type Error;

    fn open(&mut self) -> Result<Vec<SeenFault>, Self::Error>;
    fn candidates(&self) -> &[Candidate];
    /// `None` if the offer was refused.
    fn take(&mut self, candidate: usize) -> Result<Option<Vec<SeenFault>>, Self::Error>;
    fn wait(&mut self, patience: Duration) -> Result<Vec<SeenFault>, Self::Error>;
}

/// A step that is not on offer is skipped: without "open the menu", its item goes too.
pub(crate) fn play<S: Stage>(
    stage: &mut S,
    steps: &[Step],
    is_sought: impl Fn(&SeenFault) -> bool,
    patience: Duration,
) -> Result<Replayed, S::Error> {
    let sought =
        |faults: Vec<SeenFault>| faults.into_iter().find(&is_sought).map(|seen| seen.fault);
    let mut fault = sought(stage.open()?);
    let mut performed = Vec::new();
    for step in steps {
        if fault.is_some() {
            break;
        }
        let Some(candidate) =
            stage.candidates().iter().position(|candidate| candidate.key == step.key)
        else {
            continue;
        };
        let label = stage.candidates()[candidate].label.clone();
        if let Some(faults) = stage.take(candidate)? {
            performed.push(Step { key: step.key.clone(), label });
            fault = sought(faults);
        }
    }
    if fault.is_none() {
        fault = sought(stage.wait(patience)?);
    }
    Ok(Replayed { performed, fault })
}

/// An action that one screen allowed may be withheld on the next, so each use is checked.
pub(crate) fn attempt<T: Target>(
    target: &mut T,
    candidates: &[Candidate],
    candidate: usize,
) -> Result<Outcome, T::Error> {
    match &candidates[candidate].withheld {
        Some(reason) => Ok(Outcome::Refused(reason.clone())),
        None => target.act(candidate),
    }
}

struct Unrecorded<'a, T> {
    target: &'a mut T,
    candidates: Vec<Candidate>,
}

impl<T: Target> Unrecorded<'_, T> {
    fn take_in(&mut self, outcome: Outcome) -> Option<Vec<SeenFault>> {
        match outcome {
            Outcome::Refused(_) => return None,
            Outcome::Arrived(seen) => self.candidates = seen.candidates,
            Outcome::Left(_) | Outcome::Lost => self.candidates.clear(),
            Outcome::Aborted => {
                self.candidates.clear();
                return None;
            }
        }
        Some(self.target.take_faults())
    }
}

impl<T: Target> Stage for Unrecorded<'_, T> {
    type Error = T::Error;

    fn open(&mut self) -> Result<Vec<SeenFault>, T::Error> {
        let outcome = self.target.reset()?;
        Ok(self.take_in(outcome).unwrap_or_default())
    }

    fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    fn take(&mut self, candidate: usize) -> Result<Option<Vec<SeenFault>>, T::Error> {
        let outcome = attempt(self.target, &self.candidates, candidate)?;
        Ok(self.take_in(outcome))
    }

    fn wait(&mut self, patience: Duration) -> Result<Vec<SeenFault>, T::Error> {
        self.target.wait_for_late_faults(patience)?;
        Ok(self.target.take_faults())
    }
}
