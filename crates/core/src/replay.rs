//! Takes recorded steps again.
//!
//! [`Player::take_steps`] is the one loop that does so. Triage, routing, recording and checking
//! tours, [`replay`] and the exports all run on it. They differ in three things, which they supply:
//! how an action is performed (the [`Player`]), how a step is found among today's candidates, and
//! what to do with each result.

use std::time::Duration;

use crate::{Candidate, Fault, Finding, Outcome, SeenFault, Step, Target};

/// How long a replay waits after its last step, for a fault that came promptly the first time.
pub(crate) const SHORT_WAIT: Duration = Duration::from_secs(2);
/// The wait for a late fault: as long as servers and proxies commonly allow for a request.
pub(crate) const LONG_WAIT: Duration = Duration::from_secs(30);

/// What a recorded step comes down to in today's app.
#[derive(Clone, Copy)]
pub enum Input {
    Open,
    /// Perform the candidate with this index.
    Act(usize),
}

impl Input {
    /// Finds a step by its [key](Candidate::key).
    pub(crate) fn by_key(candidates: &[Candidate], key: &str) -> Option<Self> {
        candidates.iter().position(|candidate| candidate.key == key).map(Self::Act)
    }
}

/// The result of one step.
pub enum Taken<S> {
    /// It is not among the candidates.
    Missing,
    /// It is, but it was refused or aborted.
    Refused,
    Done(S),
}

impl<S> Taken<S> {
    pub fn done(self) -> Option<S> {
        if let Self::Done(seen) = self { Some(seen) } else { None }
    }
}

/// What the loop does after a step.
pub enum Next {
    Continue,
    Stop,
    /// Go back to the first step.
    Restart,
}

impl Next {
    pub fn continue_if(condition: bool) -> Self {
        if condition { Self::Continue } else { Self::Stop }
    }
}

/// An app in which steps can be taken, together with whatever watches them.
pub trait Player: Sized {
    /// What is noted of a step, such as its faults or the code that repeats it.
    type Seen;
    type Error;

    /// Opens the app afresh.
    fn open(&mut self) -> Result<Self::Seen, Self::Error>;

    /// Performs the candidate with this index. `None` if it was refused or aborted.
    fn perform(&mut self, index: usize) -> Result<Option<Self::Seen>, Self::Error>;

    /// Takes a single step, if it was found.
    fn take(&mut self, input: Option<Input>) -> Result<Taken<Self::Seen>, Self::Error> {
        Ok(match input {
            None => Taken::Missing,
            Some(Input::Open) => Taken::Done(self.open()?),
            Some(Input::Act(index)) => self.perform(index)?.map_or(Taken::Refused, Taken::Done),
        })
    }

    /// Looks up each step with `find`, takes it, and lets `then` decide how to go on. Returns false
    /// if `then` stopped it.
    fn take_steps<S: Copy>(
        &mut self,
        steps: impl Iterator<Item = S> + Clone,
        mut find: impl FnMut(&mut Self, S) -> Option<Input>,
        mut then: impl FnMut(&mut Self, S, Taken<Self::Seen>) -> Result<Next, Self::Error>,
    ) -> Result<bool, Self::Error> {
        let mut rest = steps.clone();
        while let Some(step) = rest.next() {
            let input = find(self, step);
            let taken = self.take(input)?;
            match then(self, step, taken)? {
                Next::Continue => {}
                Next::Stop => return Ok(false),
                Next::Restart => rest = steps.clone(),
            }
        }
        Ok(true)
    }
}

pub struct Replayed {
    /// The steps that could be performed, up to the one that showed the fault.
    pub performed: Vec<Step>,
    /// The fault, if it came back.
    pub fault: Option<Fault>,
}

/// Replays a stored finding's steps on the target, looking for its fault.
pub fn replay<T: Target>(target: &mut T, finding: &Finding) -> Result<Replayed, T::Error> {
    let Finding { id, steps, fault: stored, .. } = finding;
    steps.iter().for_each(|step| target.learn_variant(&step.key));
    // The release that stored the run may have made its ids in another way.
    let is_sought = |SeenFault { fault, .. }: &SeenFault| {
        let is_alike = fault.stack == stored.stack || T::was_stored_as(fault, stored);
        fault.id() == *id || (fault.kind == stored.kind && !stored.stack.is_empty() && is_alike)
    };
    BareTarget { target, candidates: Vec::new() }.reproduce(steps, is_sought, LONG_WAIT)
}

/// What a [`Reproducer`] notes of a step.
#[derive(Default)]
pub(crate) struct Performed {
    /// As the action is labelled today. Empty for opening the app.
    pub label: String,
    pub faults: Vec<SeenFault>,
}

/// A player that watches for faults.
pub(crate) trait Reproducer: Player<Seen = Performed> {
    fn candidates(&self) -> &[Candidate];

    /// Opens the app afresh at an address.
    fn open_at(&mut self, path: &str) -> Result<Performed, Self::Error>;

    fn wait_for_late_faults(&mut self, limit: Duration) -> Result<Vec<SeenFault>, Self::Error>;

    /// Takes the steps from a fresh start until the fault shows, and then waits for it.
    ///
    /// A missing step is skipped, so that when shrinking drops "open the menu", its item goes too.
    fn reproduce(
        &mut self,
        steps: &[Step],
        is_sought: impl Fn(&SeenFault) -> bool,
        wait: Duration,
    ) -> Result<Replayed, Self::Error> {
        let sought =
            |faults: Vec<SeenFault>| faults.into_iter().find(&is_sought).map(|seen| seen.fault);
        let path = steps.first().and_then(|first| Step::path_opened_by(&first.key));
        let opened = if let Some(path) = path { self.open_at(path)? } else { self.open()? };
        let (opening, steps) = steps.split_at(usize::from(path.is_some()));
        let (mut fault, mut performed) = (sought(opened.faults), opening.to_vec());
        if fault.is_none() {
            let find = |this: &mut Self, step: &Step| Input::by_key(this.candidates(), &step.key);
            self.take_steps(steps.iter(), find, |_, step, taken| {
                if let Taken::Done(Performed { label, faults }) = taken {
                    performed.push(Step { key: step.key.clone(), label });
                    fault = sought(faults);
                }
                Ok(Next::continue_if(fault.is_none()))
            })?;
        }
        if fault.is_none() {
            fault = sought(self.wait_for_late_faults(wait)?);
        }
        Ok(Replayed { performed, fault })
    }
}

/// An action that one screen allowed may be withheld on the next, so each use is checked.
pub(crate) fn act_unless_withheld<T: Target>(
    target: &mut T,
    candidates: &[Candidate],
    index: usize,
) -> Result<Outcome, T::Error> {
    match &candidates[index].withheld {
        Some(reason) => Ok(Outcome::Refused(reason.clone())),
        None => target.act(index),
    }
}

/// A target outside any run, so that nothing is recorded.
struct BareTarget<'a, T> {
    target: &'a mut T,
    candidates: Vec<Candidate>,
}

impl<T: Target> BareTarget<'_, T> {
    fn note(&mut self, label: String, outcome: Outcome) -> Option<Performed> {
        match outcome {
            Outcome::Refused(_) => return None,
            Outcome::Arrived(seen) => self.candidates = seen.candidates,
            Outcome::Left(_) | Outcome::Lost => self.candidates.clear(),
            Outcome::Aborted => {
                self.candidates.clear();
                return None;
            }
        }
        Some(Performed { label, faults: self.target.take_faults() })
    }
}

impl<T: Target> Player for BareTarget<'_, T> {
    type Seen = Performed;
    type Error = T::Error;

    fn open(&mut self) -> Result<Performed, T::Error> {
        let outcome = self.target.reset()?;
        Ok(self.note(String::new(), outcome).unwrap_or_default())
    }

    fn perform(&mut self, index: usize) -> Result<Option<Performed>, T::Error> {
        let outcome = act_unless_withheld(self.target, &self.candidates, index)?;
        Ok(self.note(self.candidates[index].label.clone(), outcome))
    }
}

impl<T: Target> Reproducer for BareTarget<'_, T> {
    fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    fn open_at(&mut self, path: &str) -> Result<Performed, T::Error> {
        let outcome = self.target.open_at(path)?;
        Ok(self.note(String::new(), outcome).unwrap_or_default())
    }

    fn wait_for_late_faults(&mut self, limit: Duration) -> Result<Vec<SeenFault>, T::Error> {
        self.target.wait_for_late_faults(limit)?;
        Ok(self.target.take_faults())
    }
}
