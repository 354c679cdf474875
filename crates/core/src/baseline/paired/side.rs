//! One of the two builds: its target, what it shows now, and how it finds the other's step.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::shown::{Normaliser, Shown};
use crate::baseline::Description;
use crate::baseline::tours::{GONE, Wanted, candidate_in};
use crate::findings::OPEN;
use crate::replay::{Input, Next, Player, act_unless_withheld};
use crate::{Candidate, Outcome, SeenFault, Step, Target};

/// A step of the new build, with all that the old one needs to find it.
pub(super) struct Sought {
    pub step: Step,
    stable_key: Option<String>,
    /// The new build's screen before the step.
    lines: Vec<String>,
    /// How many candidates have its key, but for the position in it.
    namesakes: usize,
    /// The same, by its stable key.
    with_its_words: usize,
}

impl Sought {
    /// If the old build lacks such a step, it is an addition, and not only other markup.
    pub fn is_of_a_control(&self) -> bool {
        self.stable_key.as_deref().is_some_and(|key| !is_of_a_text(key))
    }
}

/// Whether the step is on a plain element that is known by its words.
fn is_of_a_text(stable_key: &str) -> bool {
    stable_key.split('"').next().is_some_and(|start| start.ends_with(" text "))
}

/// What came of a step in one build.
#[derive(Clone, Default)]
pub(super) struct Seen {
    pub shown: Shown,
    pub status: Status,
    pub faults: Vec<SeenFault>,
}

impl Seen {
    pub fn has_fault(&self, id: &str) -> bool {
        self.faults.iter().any(|seen| seen.fault.id() == id)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Status {
    /// The build does not offer the step.
    #[default]
    Missing,
    Refused,
    /// Something other than the app has ended it, so it proves nothing.
    Aborted,
    Performed,
}

pub(super) struct Side<'a, T> {
    pub target: T,
    normaliser: Normaliser<'a>,
    pub candidates: Vec<Candidate>,
    description: Description,
    shown: Shown,
    is_after_a_hover: bool,
}

impl<'a, T: Target> Side<'a, T> {
    pub fn new(target: T, normaliser: Normaliser<'a>) -> Self {
        let (candidates, description, shown, is_after_a_hover) = Default::default();
        Self { target, normaliser, candidates, description, shown, is_after_a_hover }
    }

    /// Takes the step with this key, which opens the app afresh.
    pub fn start(&mut self, key: &str) -> Result<(Outcome, Seen), T::Error> {
        let outcome = match Step::path_opened_by(key) {
            Some(path) => self.target.open_at(path)?,
            None => self.target.reset()?,
        };
        self.is_after_a_hover = false;
        let mut seen = self.note(&outcome);
        seen.shown.has_left_data = false;
        Ok((outcome, seen))
    }

    pub fn act(&mut self, index: usize) -> Result<(Outcome, Seen), T::Error> {
        let outcome = act_unless_withheld(&mut self.target, &self.candidates, index)?;
        self.is_after_a_hover = self.candidates[index].key.starts_with("hover");
        let seen = self.note(&outcome);
        Ok((outcome, seen))
    }

    /// Takes the step if there is one, and otherwise stays where it is.
    pub fn follow(&mut self, index: Option<usize>) -> Result<Seen, T::Error> {
        match index {
            Some(index) => Ok(self.act(index)?.1),
            None => Ok(self.unmoved(Status::Missing)),
        }
    }

    /// Waits, and puts what the build shows then in the place of what was seen.
    pub fn look_again(
        &mut self,
        pause: Duration,
        seen: &mut Seen,
    ) -> Result<Option<Outcome>, T::Error> {
        if seen.status != Status::Performed || self.candidates.is_empty() {
            return Ok(None);
        }
        let outcome = self.target.observe_again(pause)?;
        if let Some(mut later) = outcome.as_ref().map(|outcome| self.note(outcome)) {
            later.faults.splice(..0, std::mem::take(&mut seen.faults));
            *seen = later;
        }
        Ok(outcome)
    }

    /// Takes the steps from a fresh start, and skips those that are missing. The first opens the app.
    pub fn visit(&mut self, keys: &[Option<&str>]) -> Result<Vec<Seen>, T::Error> {
        let Some((first, rest)) = keys.split_first() else { return Ok(Vec::new()) };
        let mut visit = vec![self.start(first.unwrap_or(OPEN))?.1];
        let find = |this: &mut Self, key: &Option<&str>| Input::by_key(&this.candidates, (*key)?);
        self.take_steps(rest.iter(), find, |this, _, taken| {
            visit.push(taken.done().unwrap_or_else(|| this.unmoved(Status::Missing)));
            Ok(Next::Continue)
        })?;
        Ok(visit)
    }

    pub fn sought(&self, index: usize) -> Sought {
        let Candidate { key, label, .. } = &self.candidates[index];
        Sought {
            step: Step { key: key.clone(), label: label.clone() },
            stable_key: self.stable_key(index).map(str::to_owned),
            lines: self.description.lines.clone(),
            namesakes: self.count_namesakes(key),
            with_its_words: self
                .stable_key(index)
                .map_or(0, |key| self.count_with_the_words_of(key)),
        }
    }

    /// The candidate that is the other build's step, even if its control has another name here.
    pub fn find(&self, sought: &Sought) -> Option<usize> {
        let same_key = self.candidates.iter().position(|it| it.key == sought.step.key);
        let Some(key) = &sought.stable_key else {
            // Among more such elements, or fewer, its position may be another's.
            return same_key.filter(|_| self.count_namesakes(&sought.step.key) == sought.namesakes);
        };
        let wanted = Wanted { key, before: &sought.lines, row: 0 };
        let exact = same_key.filter(|at| self.stable_key(*at) == Some(key));
        // A wrapper around a text is one more element with its words, and shifts the positions of the rest.
        if is_of_a_text(key) && self.count_with_the_words_of(key) != sought.with_its_words {
            return None;
        }
        exact.or_else(|| candidate_in(&self.description, &wanted)).or(same_key)
    }

    pub fn stable_key(&self, index: usize) -> Option<&str> {
        self.description.keys.get(index)?.as_deref()
    }

    pub fn stable_keys(&self) -> FxHashSet<&str> {
        (0..self.candidates.len()).filter_map(|at| self.stable_key(at)).collect()
    }

    fn count_namesakes(&self, key: &str) -> usize {
        let stem = key.trim_end_matches(char::is_numeric);
        self.candidates
            .iter()
            .filter(|it| it.key.trim_end_matches(char::is_numeric) == stem)
            .count()
    }

    fn count_with_the_words_of(&self, stable_key: &str) -> usize {
        let stem = stable_key.rfind('"').map_or(stable_key, |end| &stable_key[..=end]);
        let ends = self.description.keys.iter().flatten().filter_map(|key| key.strip_prefix(stem));
        // A variant adds to its action's key after a comma, and is no further element.
        ends.filter(|end| !end.contains(',')).count()
    }

    fn unmoved(&self, status: Status) -> Seen {
        let shown = Shown { requests: Vec::new(), has_left_data: false, ..self.shown.clone() };
        Seen { shown, status, faults: Vec::new() }
    }

    fn note(&mut self, outcome: &Outcome) -> Seen {
        (self.description, self.candidates, self.shown) = match outcome {
            Outcome::Refused(_) => return self.unmoved(Status::Refused),
            Outcome::Arrived(seen) => {
                let description = self.target.describe().unwrap_or_else(|| Description::of(seen));
                let shown = self.normaliser.screen(&description, self.is_after_a_hover);
                (description, seen.candidates.clone(), shown)
            }
            Outcome::Left(place) => {
                // A query may hold a nonce, or the way back.
                let place = place.split('?').next().unwrap_or(place);
                let line = self.normaliser.line(&format!("outcome the app was left for {place}"));
                (Description::default(), Vec::new(), Shown::outcome(line))
            }
            Outcome::Lost | Outcome::Aborted => {
                (Description::default(), Vec::new(), Shown::outcome(GONE.into()))
            }
        };
        self.shown.has_left_data = self.target.has_left_data();
        let status =
            if matches!(outcome, Outcome::Aborted) { Status::Aborted } else { Status::Performed };
        Seen { shown: self.shown.clone(), status, faults: self.target.take_faults() }
    }
}

impl<T: Target> Player for Side<'_, T> {
    type Seen = Seen;
    type Error = T::Error;

    fn open(&mut self) -> Result<Seen, T::Error> {
        Ok(self.start(OPEN)?.1)
    }

    fn perform(&mut self, index: usize) -> Result<Option<Seen>, T::Error> {
        Ok(Some(self.act(index)?.1))
    }
}
