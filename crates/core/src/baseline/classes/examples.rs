//! The outcomes of the guided search's sequences. Each stands by itself, and leads to no state.

use std::collections::{BTreeMap, BTreeSet};

use super::causes::{Cause, Judgement};
use super::runner::pattern_of;
use super::tree::{Keys, Tree, operation_in};
use super::{ClassBaseline, Execution, Executor, Phase, States};
use crate::Step;
use crate::baseline::{Change, Decision, Difference, Outcome, Question, State, Topic, matches};
use crate::sequences::Ending;

/// They are kept as the outcomes of a state with this name.
pub(super) const STATE: &str = "(search)";
/// The approximate number of examples that are kept for one class.
const MAX_EXAMPLES: usize = 1500;
/// With this many runs in each of two processes, a random boolean is taken to be stable once in 2^15.
pub(super) const RUNS: u32 = 8;
pub(super) const NO_LONGER_COMPILES: &str = "no longer compiles";
/// How an outcome ends if it is not the last call that went wrong.
const EARLIER_FAILURES: [&str; 2] = [" before the last call", NO_LONGER_COMPILES];

pub(super) fn fails_earlier(texts: &[String]) -> bool {
    EARLIER_FAILURES.iter().any(|end| texts.iter().any(|text| text.ends_with(end)))
}

/// A key is the signature of the last call, and then the source of the whole sequence.
pub(super) fn source_in(key: &str) -> &str {
    key[operation_in(key).len()..].trim_start()
}

impl ClassBaseline<'_> {
    fn examples(&self) -> impl Iterator<Item = (&String, &Outcome)> {
        // Those of a parent class would only test that one again.
        let state = self.states.get(&self.name_of_examples()).filter(|_| !self.is_inherited);
        state.into_iter().flat_map(|state| &state.outcomes)
    }

    pub(super) fn name_of_examples(&self) -> String {
        format!("{}{STATE}", self.prefix)
    }
}

/// Adds to what the rest of the baseline has shown, which may explain a difference here.
pub(super) fn judge<E: Executor>(
    executor: &mut E,
    saved: &ClassBaseline,
    judgement: &mut Judgement,
) -> Result<(), E::Error> {
    let mut examples = Vec::from_iter(saved.examples());
    examples.sort_by_key(|(key, _)| key.len());
    let other_than = |outcome: &Outcome, result: &Execution| {
        let text = saved.masks.by_user(result.texts.first()?);
        let fits = |line: &String| *line == text || matches(&saved.masks.by_user(line), &text);
        (result.ending != Ending::Diverged && !outcome.gives.iter().any(fits)).then_some(text)
    };
    let results = run_examples(executor, Phase::Check, examples.iter().map(|it| it.0), 1)?;
    let mut differing = Vec::new();
    for ((key, outcome), result) in examples.into_iter().zip(results) {
        match (other_than(outcome, &result), outcome.decision) {
            (Some(actual), _) => differing.push((key, outcome, actual)),
            (None, Decision::Unreviewed) => {}
            (None, _) if result.ending == Ending::Diverged => judgement.unchecked += 1,
            (None, Decision::Accepted) => judgement.confirmed += 1,
            (None, Decision::Rejected) => {
                let difference = Difference::added(outcome.gives.clone());
                attribute(executor, saved, judgement, key, difference, true);
            }
        }
    }
    let again = run_examples(executor, Phase::Confirmation, differing.iter().map(|it| it.0), 1)?;
    for ((key, outcome, actual), result) in differing.into_iter().zip(again) {
        if other_than(outcome, &result).is_none() {
            judgement.unchecked += 1;
        } else if outcome.decision == Decision::Accepted {
            let difference = Difference { missing: outcome.gives.clone(), extra: vec![actual] };
            attribute(executor, saved, judgement, key, difference, false);
        } else {
            judgement.reopened.insert((saved.name_of_examples(), key.clone()));
        }
    }
    Ok(())
}

/// Adds the difference to the cause of a changed operation that the sequence calls, or else makes a
/// new cause of it.
pub(super) fn attribute(
    executor: &impl Executor,
    saved: &ClassBaseline,
    judgement: &mut Judgement,
    key: &str,
    difference: Difference,
    is_rejected: bool,
) {
    let steps = executor.steps_of(source_in(key));
    let explains = |cause: &Cause| {
        let operation = cause.operation.strip_prefix(&saved.prefix).unwrap_or(&cause.operation);
        let name = operation.split('(').next().unwrap_or_default();
        let class = executor.alphabet().name.rsplit(['.', '$']).next().unwrap_or_default();
        let call = if name == "new" { class.into() } else { format!("{name}(") };
        let mut calls = key.match_indices(&call).map(|(at, _)| &key[..at]);
        let is_a_call = |before: &str| match name {
            "new" => before.ends_with("new "),
            _ => !before.ends_with(char::is_alphanumeric),
        };
        let ends_alike =
            difference.extra == cause.change.actual && fails_earlier(&difference.extra);
        // Two observers of one state differ for one reason.
        let has_its_state = steps.len() > 1
            && cause.change.steps.split_last().map(|it| it.1) == steps.split_last().map(|it| it.1);
        cause.change.is_rejected == is_rejected
            && (calls.any(is_a_call) || ends_alike || has_its_state)
    };
    let index = judgement.causes.iter().position(explains).unwrap_or_else(|| {
        let change = Change { is_rejected, ..Change::new(steps.clone(), difference.clone()) };
        let (operation, outcomes) = (operation_in(key).into(), BTreeSet::new());
        judgement.causes.push(Cause { operation, change, route: Vec::new(), outcomes });
        judgement.causes.len() - 1
    });
    let cause = &mut judgement.causes[index];
    cause.outcomes.insert((saved.name_of_examples(), key.into()));
    cause.change.sightings += u64::from(cause.outcomes.len() > 1 || cause.change.sightings == 0);
}

/// Today's outcomes of the old examples, and of those of the corpus that reach something more.
pub(super) fn record<E: Executor>(
    executor: &mut E,
    saved: &ClassBaseline,
    states: &States,
    corpus: &BTreeSet<String>,
) -> Result<State, E::Error> {
    let mut keys = BTreeSet::from_iter(saved.examples().map(|(key, _)| key.clone()));
    if !corpus.is_empty() {
        let tree = Tree::new(states, &Keys::new(executor.alphabet(), &saved.prefix));
        let routes = tree.edges.iter().filter_map(|edge| edge.sequence.as_deref());
        let source = |route| executor.steps(route).into_iter().map(|step| step.label).collect();
        let old = keys.iter().map(|key| source_in(key).to_owned());
        let known: Vec<String> = routes.map(source).chain(old).collect();
        executor.restart(Phase::Discovery);
        keys.extend(executor.choose(&known, corpus, MAX_EXAMPLES.saturating_sub(keys.len()))?);
    }
    let first = run_examples(executor, Phase::Check, keys.iter(), RUNS)?;
    let second = run_examples(executor, Phase::Confirmation, keys.iter(), RUNS)?;
    let both = keys.into_iter().zip(first.into_iter().zip(second));
    let outcomes = both.filter_map(|(key, (one, other))| {
        let is_outcome = one.is_outcome() && other.is_outcome();
        let texts = [one.texts, other.texts].concat();
        let gives =
            vec![pattern_of(&texts, saved.masks).filter(|_| is_outcome && !fails_earlier(&texts))?];
        let leads_to = Some(saved.name_of_examples());
        Some((key.clone(), Outcome { label: key, gives, leads_to, ..Outcome::default() }))
    });
    Ok(State { reach: Vec::new(), outcomes: BTreeMap::from_iter(outcomes) })
}

/// One question for each outcome that has no answer yet. The others keep theirs.
pub(super) fn questions(
    executor: &impl Executor,
    saved: &ClassBaseline,
    judgement: &Judgement,
    today: &mut State,
) -> Vec<Question> {
    let old = BTreeMap::from_iter(saved.examples());
    let mut questions = Vec::new();
    for (key, outcome) in &mut today.outcomes {
        let address = (saved.name_of_examples(), key.clone());
        match old.get(key).filter(|_| !judgement.reopened.contains(&address)) {
            _ if judgement.has_changed(&address) => {}
            Some(old) if old.decision != Decision::Unreviewed => outcome.keep_answer_of(old),
            _ => questions.push(Question {
                group: format!("{} in {}", operation_in(key), executor.alphabet().name),
                steps: Step::labels(&executor.steps_of(source_in(key))),
                difference: Difference::added(outcome.gives.clone()),
                topic: Topic::New(vec![address]),
            }),
        }
    }
    questions
}

/// Runs the examples in a new process. None is started if there are no examples.
pub(super) fn run_examples<'k, E: Executor>(
    executor: &mut E,
    phase: Phase,
    keys: impl Iterator<Item = &'k String>,
    runs: u32,
) -> Result<Vec<Execution>, E::Error> {
    let (keys, mut results) = (Vec::from_iter(keys), Vec::new());
    executor.restart(phase);
    // Each hang costs seconds, and one of an operation is enough to show it.
    let mut fatal = BTreeSet::new();
    while let Some(rest) = keys.get(results.len()..).filter(|rest| !rest.is_empty()) {
        let safe = rest.iter().take_while(|key| !fatal.contains(operation_in(key)));
        match &Vec::from_iter(safe.map(|key| source_in(key)))[..] {
            [] => results.push(Execution::not_run()),
            sources => results.extend(executor.run_sources(sources, runs)?),
        }
        if results.last().is_some_and(|result| result.ending == Ending::Fatal) {
            fatal.insert(operation_in(keys[results.len() - 1]));
        }
    }
    Ok(results)
}
