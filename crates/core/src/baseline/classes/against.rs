//! Compares a class in two builds. The old build's outcomes take the place of a baseline's, and are
//! judged and grouped as those are.
//!
//! Each stage of a [`Comparison`] keeps what it has found if it ends with an error, so the caller can
//! give each a deadline of its own. Shrinking and confirming again come last.

use std::collections::BTreeMap;

use super::causes::{self, Cause, Judgement};
use super::examples::{
    NO_LONGER_COMPILES, RUNS, attribute, fails_earlier, run_examples, source_in,
};
use super::record::record;
use super::runner::{Runner, pattern_of};
use super::tree::{Keys, Tree, operation_in};
use super::{ClassBaseline, Execution, Executor, Phase, States};
use crate::baseline::{
    Change, Decision, Difference, Masks, Sighting, WILDCARD, matches, outcome_mut,
};
use crate::sequences::{CallId, Ending};
use crate::{Fault, Step};

/// How many examples run on one build before the other has its turn. A deadline loses at most these.
const BATCH: usize = 100;
/// The same for suspects, each of which runs many times.
const BATCH_OF_SUSPECTS: usize = 20;
/// Each round takes one statement away, or makes one argument plainer. A guess.
const MAX_SHRINKING_ROUNDS: usize = 60;
/// Before a result that varies only in the new build is a change, the old one must keep to its result
/// in so many further processes. An order that each process draws from two passes once in 64.
const PROCESSES_TO_BE_CONSTANT: usize = 6;
/// In each of those. Far more than the new build gets, so that a rare result of both shows here too.
const RUNS_TO_BE_CONSTANT: u32 = 256;
/// The text of a sequence that the sandbox has stopped.
const REFUSED: &str = "is refused by the sandbox";

/// A class in one of the two builds. [`Executor::restart`] may go back to an earlier process.
pub trait Build: Executor {
    /// The examples that are one step simpler than this source.
    fn simplify(&mut self, source: &str) -> Result<Vec<String>, Self::Error>;

    /// What follows runs in a process that has not been used before.
    fn end_process(&mut self);
}

pub struct Comparison<'a, B> {
    pub old: &'a mut B,
    pub new: &'a mut B,
    masks: &'a Masks,
    /// The failures that only the old build has. What it does in place of those is no change.
    fixed: &'a [Fault],
    found: &'a mut Compared,
}

/// What the comparison of one class has shown so far.
#[derive(Default)]
pub struct Compared {
    /// Without changed code, a result that varies in one build only does so by chance.
    reaches_changed_code: bool,
    /// For each operation that has varied in the new build only, whether the old one stayed constant.
    is_constant: BTreeMap<String, bool>,
    /// What the states have shown, until [`Comparison::confirm_states`] has ended.
    unconfirmed: Vec<Cause>,
    /// The examples whose one run on each build has differed, by operation.
    suspects: BTreeMap<String, Vec<String>>,
    /// The examples whose differences have been confirmed.
    differences: Vec<(String, Difference)>,
    judgement: Judgement,
    /// The shortest steps of each operation whose differences have not held.
    noise: BTreeMap<String, Vec<Step>>,
}

impl Compared {
    pub fn new(reaches_changed_code: bool) -> Self {
        Self { reaches_changed_code, ..Self::default() }
    }

    /// Whether a difference was found that is neither confirmed nor refuted.
    pub fn has_unconfirmed(&self) -> bool {
        !self.unconfirmed.is_empty()
    }

    /// Each with the operation that it is blamed on.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &Change)> {
        self.judgement.causes.iter().map(|cause| (&*cause.operation, &cause.change))
    }

    pub fn noise(&self, class: &str) -> impl Iterator<Item = Sighting> {
        self.noise.iter().map(move |(operation, steps)| Sighting {
            what: format!("{operation} of {class} varies between two runs of one build"),
            steps: steps.clone(),
        })
    }

    /// How many outcomes both builds share.
    pub fn confirmed(&self) -> u64 {
        self.judgement.confirmed
    }

    /// How many outcomes vary, are wholly masked, or could not be had of both builds.
    pub fn unchecked(&self) -> u64 {
        self.judgement.unchecked
    }
}

impl<'a, B: Build> Comparison<'a, B> {
    pub fn new(
        [old, new]: [&'a mut B; 2],
        masks: &'a Masks,
        fixed: &'a [Fault],
        found: &'a mut Compared,
    ) -> Self {
        Self { old, new, masks, fixed, found }
    }

    /// Runs each example once on each build. An example is a signature, a space and a source.
    pub fn screen(&mut self, examples: &[String]) -> Result<(), B::Error> {
        for batch in examples.chunks(BATCH) {
            let before = run_examples(self.old, Phase::Check, batch.iter(), 1)?;
            let now = run_examples(self.new, Phase::Check, batch.iter(), 1)?;
            for (example, (before, now)) in batch.iter().zip(before.into_iter().zip(now)) {
                // Not so in the old build, where each example of an addition fails to compile.
                if now.texts == [NO_LONGER_COMPILES] {
                    self.found.judgement.unchecked += 1;
                    continue;
                }
                // The call that has failed earlier is the last of another example.
                if fails_earlier(&before.texts) || fails_earlier(&now.texts) {
                    continue;
                }
                if self.difference(&[&before], &[&now]).is_some() {
                    let operation = operation_in(example).into();
                    self.found.suspects.entry(operation).or_default().push(example.clone());
                    self.found.judgement.unchecked += 1;
                } else if before.is_outcome() && now.is_outcome() && self.tells(&before.texts) {
                    self.found.judgement.confirmed += 1;
                } else {
                    self.found.judgement.unchecked += 1;
                }
            }
        }
        Ok(())
    }

    /// Records the old build's states, as for a baseline, and checks the new build against them.
    /// [`Self::confirm_states`] must follow.
    pub fn compare_states(&mut self, depth: usize) -> Result<(), B::Error> {
        let mut states = record(self.old, &self.baseline_of(States::new()), depth)?.states;
        // That a method has gone is for the caller to say, who knows the static ones too.
        let offered = Keys::new(self.new.alphabet(), "");
        for state in states.values_mut() {
            state.outcomes.retain(|key, _| offered.call(key).is_some());
        }
        self.leave_out_fixed(&mut states)?;
        let outcomes = states.values().flat_map(|state| state.outcomes.values());
        let masked = outcomes.filter(|outcome| !self.tells(&outcome.gives)).count() as u64;
        let judgement = causes::judge(self.new, &self.baseline_of(states))?;
        self.found.judgement.confirmed += judgement.confirmed.saturating_sub(masked);
        self.found.judgement.unchecked += judgement.unchecked + masked;
        self.found.unconfirmed = judgement.causes;
        Ok(())
    }

    /// A stage of its own, so that the deadline of the states cannot lose what they have shown.
    pub fn confirm_states(&mut self) -> Result<(), B::Error> {
        self.found.judgement.causes = self.those_that_hold(self.found.unconfirmed.clone())?;
        self.found.unconfirmed.clear();
        // The states tell better which call is to blame, so their causes come first.
        let (saved, Compared { differences, judgement, .. }) =
            (self.baseline_of(States::new()), &mut *self.found);
        for (example, difference) in differences.iter() {
            attribute(self.new, &saved, judgement, example, difference.clone(), false);
        }
        Ok(())
    }

    /// Confirms the shortest so many of each operation's examples that [`Self::screen`] has seen to
    /// differ, and groups them with what has been found before.
    pub fn judge_suspects(&mut self, per_operation: usize) -> Result<(), B::Error> {
        let mut suspects = Vec::new();
        for own in self.found.suspects.values_mut() {
            own.sort_by_key(String::len);
            suspects.extend(own.drain(..per_operation.min(own.len())));
        }
        suspects.sort_by_key(String::len);
        let saved = self.baseline_of(States::new());
        for batch in suspects.chunks(BATCH_OF_SUSPECTS) {
            for (example, difference) in batch.iter().zip(self.confirm_examples(batch)?) {
                let steps = self.new.steps_of(source_in(example));
                let Some(difference) = difference else {
                    self.found.noise.entry(operation_in(example).into()).or_insert(steps);
                    continue;
                };
                self.found.judgement.unchecked -= 1;
                if !self.is_fixed(&steps, &difference.missing)? {
                    self.found.differences.push((example.clone(), difference.clone()));
                    let judgement = &mut self.found.judgement;
                    attribute(self.new, &saved, judgement, example, difference, false);
                }
            }
        }
        Ok(())
    }

    pub fn has_changes(&self) -> bool {
        !self.found.judgement.causes.is_empty()
    }

    /// The changes of states need no shrinking, since states are compared nearest first.
    pub fn shrink(&mut self) -> Result<(), B::Error> {
        for index in 0..self.found.judgement.causes.len() {
            let cause = self.found.judgement.causes[index].clone();
            if cause.route.is_empty()
                && let Some(shrunk) = self.shrunk(&cause)?
            {
                let sightings = cause.change.sightings;
                self.found.judgement.causes[index].change = Change { sightings, ..shrunk };
            }
        }
        Ok(())
    }

    /// For other processes than those so far, since a process may draw a seed once and keep it.
    pub fn confirm_again(&mut self) -> Result<(), B::Error> {
        self.found.judgement.causes = self.those_that_hold(self.found.judgement.causes.clone())?;
        Ok(())
    }

    fn baseline_of(&self, states: States) -> ClassBaseline<'a> {
        ClassBaseline { states, prefix: String::new(), is_inherited: false, masks: self.masks }
    }

    /// Whether the masks have left anything of an outcome.
    fn tells(&self, texts: &[String]) -> bool {
        texts.iter().any(|text| {
            let text = self.masks.by_user(text);
            let value = text.split_once(' ').map_or("", |(_, value)| value);
            !value.contains(WILDCARD) || value.replace(WILDCARD, "").contains(char::is_alphanumeric)
        })
    }

    /// `None` unless every run of the new build gave what no run of the old one leads to expect.
    fn difference(&self, before: &[&Execution], now: &[&Execution]) -> Option<Difference> {
        let is_refused = now.iter().all(|run| run.texts == [REFUSED]);
        if !before.iter().all(|run| run.is_outcome())
            || (!is_refused && now.iter().any(|run| run.ending == Ending::Diverged))
        {
            return None;
        }
        let texts =
            |runs: &[&Execution]| Vec::from_iter(runs.iter().flat_map(|it| it.texts.clone()));
        let (before, now) = (texts(before), texts(now));
        let expected = pattern_of(&before, self.masks)?;
        let fits =
            |text: &String| before.contains(text) || matches(&expected, &self.masks.by_user(text));
        if now.iter().any(fits) {
            return None;
        }
        let actual = self.masks.by_user(now.first()?);
        let is_new_within_noise = pattern_of(&now, self.masks).is_some_and(|pattern| {
            before.iter().any(|text| matches(&pattern, &self.masks.by_user(text)))
        });
        (!is_new_within_noise).then(|| Difference { missing: vec![expected], extra: vec![actual] })
    }

    /// `None` unless all runs of the old build gave one result, and some run of the new one another.
    fn new_variation(&self, before: &[&Execution], now: &[&Execution]) -> Option<Difference> {
        let expected = self.masks.by_user(before.first()?.texts.first()?);
        let is_comparable = self.found.reaches_changed_code
            && before.iter().all(|run| self.gives_only(run, &expected))
            && now.iter().all(|run| run.is_outcome());
        let mut texts = now.iter().flat_map(|run| &run.texts).map(|text| self.masks.by_user(text));
        let actual = texts.find(|text| is_comparable && !matches(&expected, text))?;
        Some(Difference { missing: vec![expected], extra: vec![actual] })
    }

    fn gives_only(&self, run: &Execution, expected: &str) -> bool {
        run.is_outcome() && run.texts.iter().all(|text| self.masks.by_user(text) == expected)
    }

    /// Confirms some sequences, of which these are the operations. `run` is given the indices of those
    /// to run, and how often.
    ///
    /// The old build runs first and last, so that what moves with the clock is seen to vary in it.
    fn confirm(
        &mut self,
        operations: &[&str],
        mut run: impl FnMut(&mut B, Phase, &[usize], u32) -> Result<Vec<Execution>, B::Error>,
    ) -> Result<Vec<Option<Difference>>, B::Error> {
        let all = Vec::from_iter(0..operations.len());
        let first = run(self.old, Phase::Check, &all, RUNS)?;
        let now = run(self.new, Phase::Check, &all, RUNS)?;
        let again = run(self.new, Phase::Confirmation, &all, RUNS)?;
        let last = run(self.old, Phase::Confirmation, &all, RUNS)?;
        let (mut differences, mut variations) = (Vec::new(), BTreeMap::new());
        for at in 0..first.len() {
            let (before, now) = ([&first[at], &last[at]], [&now[at], &again[at]]);
            let difference = self.difference(&before, &now);
            if difference.is_none() {
                variations.extend(self.new_variation(&before, &now).map(|it| (at, it)));
            }
            differences.push(difference);
        }

        // New processes are costly, so one sequence stands for its operation.
        let mut doubted: Vec<usize> = Vec::new();
        for &at in variations.keys() {
            if !self.found.is_constant.contains_key(operations[at])
                && doubted.iter().all(|other| operations[*other] != operations[at])
            {
                doubted.push(at);
            }
        }
        let mut constant = doubted.clone();
        for _ in 0..PROCESSES_TO_BE_CONSTANT {
            if constant.is_empty() {
                break;
            }
            self.old.restart(Phase::Check);
            self.old.end_process();
            let mut runs = run(self.old, Phase::Check, &constant, RUNS_TO_BE_CONSTANT)?.into_iter();
            constant.retain(|at| {
                runs.next().is_some_and(|run| self.gives_only(&run, &variations[at].missing[0]))
            });
        }
        for at in doubted {
            self.found.is_constant.insert(operations[at].into(), constant.contains(&at));
        }
        for (at, variation) in variations {
            differences[at] = self.found.is_constant[operations[at]].then_some(variation);
        }
        Ok(differences)
    }

    fn confirm_examples(
        &mut self,
        examples: &[String],
    ) -> Result<Vec<Option<Difference>>, B::Error> {
        let operations = Vec::from_iter(examples.iter().map(|example| operation_in(example)));
        self.confirm(&operations, |build, phase, wanted, runs| {
            run_examples(build, phase, wanted.iter().map(|at| &examples[*at]), runs)
        })
    }

    /// The others become noise.
    fn those_that_hold(&mut self, causes: Vec<Cause>) -> Result<Vec<Cause>, B::Error> {
        let keys = Keys::new(self.new.alphabet(), "");
        let mut held = Vec::new();
        for cause in causes {
            let differences = match &cause.route[..] {
                [] => self.confirm_examples(&[example_of(&cause)])?,
                route => self.confirm(&[&cause.operation], |build, phase, _, runs| {
                    let own = Keys::new(build.alphabet(), "");
                    let route = route.iter().map(|call| own.call(keys.of(*call)));
                    run_routes(build, phase, &Vec::from_iter(route.collect::<Option<_>>()), runs)
                })?,
            };
            if differences.iter().any(Option::is_some) {
                held.push(cause);
            } else {
                self.found.noise.entry(cause.operation).or_insert(cause.change.steps);
            }
        }
        Ok(held)
    }

    /// Whether the outcome is an exception of a type that one of the fixed failures has.
    fn may_be_fixed(&self, gives: &[String]) -> bool {
        let mut types = gives.iter().filter_map(|text| text.strip_prefix("throws "));
        types.any(|name| self.fixed.iter().any(|fault| fault.message.contains(name)))
    }

    fn is_fixed(&mut self, steps: &[Step], gives: &[String]) -> Result<bool, B::Error> {
        if !self.may_be_fixed(gives) {
            return Ok(false);
        }
        let shown = self.old.reproduce(steps)?;
        Ok(shown.iter().any(|fault| self.fixed.iter().any(|fixed| fixed.cause == fault.cause)))
    }

    /// An outcome that is unreviewed may change freely.
    fn leave_out_fixed(&mut self, states: &mut States) -> Result<(), B::Error> {
        let tree = Tree::new(states, &Keys::new(self.new.alphabet(), ""));
        let (edges, routes): (Vec<_>, Vec<_>) = (tree.edges.iter().enumerate())
            .filter(|(_, edge)| self.may_be_fixed(&edge.outcome.gives))
            .filter_map(|(index, edge)| Some((index, edge.sequence.clone()?)))
            .unzip();
        let (results, mut fixed) = (run_routes(self.new, Phase::Check, &routes, 1)?, Vec::new());
        for ((edge, route), now) in edges.into_iter().zip(&routes).zip(results) {
            let (gives, steps) = (&tree.edges[edge].outcome.gives, self.new.steps(route));
            if now.texts != *gives && self.is_fixed(&steps, gives)? {
                fixed.push(tree.address(edge));
            }
        }
        for (state, key) in fixed {
            let outcome = outcome_mut(states, &state, &key);
            outcome.into_iter().for_each(|outcome| outcome.decision = Decision::Unreviewed);
        }
        Ok(())
    }

    /// It keeps the last operation, and whether each build returns or what it throws, so that it does
    /// not turn into another change.
    fn shrunk(&mut self, cause: &Cause) -> Result<Option<Change>, B::Error> {
        let kinds = |difference: &Difference| {
            let texts = difference.missing.iter().chain(&difference.extra);
            Vec::from_iter(texts.map(|text| (!text.starts_with("returns")).then(|| text.clone())))
        };
        let (wanted, mut best) = (kinds(&cause.change.difference()), example_of(cause));
        for _ in 0..MAX_SHRINKING_ROUNDS {
            let mut simpler = self.new.simplify(source_in(&best))?;
            simpler.retain(|example| operation_in(example) == cause.operation);
            simpler.sort_by_key(String::len);
            let before = run_examples(self.old, Phase::Check, simpler.iter(), 1)?;
            let now = run_examples(self.new, Phase::Check, simpler.iter(), 1)?;
            let shows_it = |(before, now): (&Execution, &Execution)| {
                self.difference(&[before], &[now]).is_some_and(|it| kinds(&it) == wanted)
            };
            let Some(index) = before.iter().zip(&now).position(shows_it) else { break };
            best = simpler.swap_remove(index);
        }
        let steps = self.new.steps_of(source_in(&best));
        Ok(match self.confirm_examples(&[best])?.pop().flatten() {
            Some(it) if !self.is_fixed(&steps, &it.missing)? => Some(Change::new(steps, it)),
            _ => None,
        })
    }
}

/// For a cause that an example has shown.
fn example_of(cause: &Cause) -> String {
    format!("{} {}", cause.operation, Step::labels(&cause.change.steps).join(" "))
}

fn run_routes<B: Build>(
    build: &mut B,
    phase: Phase,
    routes: &[Vec<CallId>],
    runs: u32,
) -> Result<Vec<Execution>, B::Error> {
    let routes = Vec::from_iter(routes.iter().map(Vec::as_slice));
    let results = Runner::in_new_process(build, phase).run(&routes, runs)?;
    Ok(results.into_iter().map(|result| result.unwrap_or_else(Execution::not_run)).collect())
}
