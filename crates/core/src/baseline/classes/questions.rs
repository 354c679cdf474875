//! Checks a class against its baseline, and proposes a new one that asks only about what is new or
//! has changed.

use std::collections::BTreeSet;

use super::causes::{self, Cause, Judgement};
use super::record::record;
use super::tree::{Keys, Tree, operation_in};
use super::{ClassBaseline, Draft, Executor, count, examples};
use crate::Step;
use crate::baseline::{
    Change, Checked, Decision, Difference, Outcome, Proposal, Question, START, Topic, matches,
    outcome_mut,
};

/// Runs each recorded outcome, and after each the observers of the state that it should lead to.
pub fn check<E: Executor>(executor: &mut E, saved: &ClassBaseline) -> Result<Checked, E::Error> {
    Ok(judge(executor, saved)?.checked())
}

fn judge<E: Executor>(executor: &mut E, saved: &ClassBaseline) -> Result<Judgement, E::Error> {
    let mut judgement = causes::judge(executor, saved)?;
    examples::judge(executor, saved, &mut judgement)?;
    Ok(judgement)
}

/// `depth` is the number of method calls after the constructor, and `corpus` is the search's.
pub fn propose<E: Executor>(
    executor: &mut E,
    saved: &ClassBaseline,
    depth: usize,
    corpus: &BTreeSet<String>,
) -> Result<Draft, E::Error> {
    let judgement = judge(executor, saved)?;
    let recorded = record(executor, saved, depth)?;
    let (mut checked, mut states) = (judgement.checked(), recorded.states);
    let mut searched = examples::record(executor, saved, &states, corpus)?;
    let mut questions = Vec::from_iter(judgement.changes().map(question_about_change));

    let tree = Tree::new(&states, &Keys::new(executor.alphabet(), &saved.prefix));
    let (mut new, mut kept) =
        (examples::questions(executor, saved, &judgement, &mut searched), Vec::new());
    // A state that only a change leads to is accepted or refused with it.
    let mut comes_with_a_change = vec![false; tree.nodes.len()];
    for (index, edge) in tree.edges.iter().enumerate() {
        let address = tree.address(index);
        let is_changed = judgement.has_changed(&address) || comes_with_a_change[edge.from];
        let own_end = edge.to.filter(|to| tree.nodes[*to].entry_edge == Some(index));
        if let Some(to) = own_end.filter(|to| !saved.states.contains_key(tree.nodes[*to].name)) {
            comes_with_a_change[to] = is_changed;
        }
        let old = saved.states.get(&address.0).and_then(|state| state.outcomes.get(edge.key));
        match old.filter(|_| !judgement.reopened.contains(&address)) {
            _ if is_changed => {}
            Some(old) if old.decision != Decision::Unreviewed => kept.push((address, old)),
            _ => new.push(question_about_new(executor, &tree, index)),
        }
    }
    new.sort_by(|one, other| one.group.cmp(&other.group));
    checked.tally.asked += new.len() as u64;
    questions.extend(new);
    let predicted_by = predicted_by(&tree, depth);
    for ((state, key), old) in kept {
        let old_end = old.leads_to.clone().filter(|name| states.contains_key(name));
        if let Some(today) = outcome_mut(&mut states, &state, &key) {
            today.keep_answer_of(old);
            // A shallower run does not follow every call of the deeper states.
            today.leads_to = today.leads_to.take().or(old_end);
        }
    }
    states.extend((!searched.outcomes.is_empty()).then(|| (saved.name_of_examples(), searched)));
    Ok(Draft { checked, states, questions, predicted_by, ..recorded })
}

impl Outcome {
    /// What was seen to vary once stays masked.
    pub(super) fn keep_answer_of(&mut self, old: &Self) {
        self.decision = old.decision;
        if old.gives.iter().zip(&self.gives).all(|(old, new)| matches(old, new)) {
            self.gives.clone_from(&old.gives);
        }
    }
}

impl Draft {
    /// For a class that is gone, or of which no object can be made any more. That is one change.
    pub fn of_missing_class(saved: &ClassBaseline, class: &str, why: &str) -> Self {
        if saved.outcomes() == 0 {
            return Self::default();
        }
        let missing = vec!["a class that can be made".into()];
        let step = Step { key: class.into(), label: format!("// {class}") };
        let mut change = Change::new(vec![step], Difference { missing, extra: vec![why.into()] });
        change.behind = saved.states.keys().filter(|name| *name != START).cloned().collect();
        let outcomes = saved.states.iter().flat_map(|(name, state)| {
            state.outcomes.keys().map(move |key| (name.clone(), key.clone()))
        });
        let (route, outcomes) = (Vec::new(), outcomes.collect());
        let cause = Cause { operation: class.into(), change, route, outcomes };
        let questions = vec![question_about_change(&cause)];
        let lost =
            Judgement { causes: vec![cause], unchecked: saved.outcomes(), ..Judgement::default() };
        Self { checked: lost.checked(), questions, ..Self::default() }
    }

    /// How many of a walk's sequences need no answer of their own. It is never more than the
    /// recorded outcomes predict.
    pub fn predicted(&self, walked: u64) -> u64 {
        let (sequences, outcomes) = self.predicted_by;
        walked.min(sequences).saturating_sub(outcomes)
    }

    pub fn add_to(self, proposal: &mut Proposal, walked: u64) {
        proposal.tally.confirmed += self.checked.tally.confirmed;
        proposal.tally.predicted += self.predicted(walked);
        proposal.tally.asked += self.checked.tally.asked;
        proposal.transitions += count(&self.states) + self.unstable;
        proposal.unstable += self.unstable;
        proposal.questions.extend(self.questions);
        for (name, state) in self.states {
            // The classes of a package share the start.
            let own = proposal.new.states.entry(name).or_default();
            own.reach = state.reach;
            own.outcomes.extend(state.outcomes);
        }
    }
}

fn question_about_change(Cause { operation, change, outcomes, .. }: &Cause) -> Question {
    Question {
        group: format!("changes to {operation}"),
        steps: Step::labels(&change.steps),
        difference: change.difference(),
        topic: Topic::Changed(outcomes.iter().cloned().collect()),
    }
}

fn question_about_new(executor: &impl Executor, tree: &Tree, index: usize) -> Question {
    let edge = &tree.edges[index];
    let steps = executor.steps(edge.sequence.as_deref().unwrap_or_default());
    let mut extra = edge.outcome.gives.clone();
    let known_end =
        edge.to.filter(|to| *to != edge.from && tree.nodes[*to].entry_edge != Some(index));
    extra.extend(known_end.map(|to| format!("leaves it as after {}", tree.nodes[to].name)));
    Question {
        group: format!("{} in {}", operation_in(edge.key), executor.alphabet().name),
        steps: Step::labels(&steps),
        difference: Difference::added(extra),
        topic: Topic::New(vec![tree.address(index)]),
    }
}

/// As in a walk, a sequence that threw is not extended.
fn predicted_by(tree: &Tree, depth: usize) -> (u64, u64) {
    let (mut sequences, mut used) = (0u64, BTreeSet::new());
    let mut ways: Vec<u64> = (0..tree.nodes.len()).map(|node| u64::from(node == 0)).collect();
    for _ in 0..=depth {
        let mut next = vec![0u64; ways.len()];
        for (index, edge) in tree.edges.iter().enumerate().filter(|(_, edge)| ways[edge.from] > 0) {
            used.insert(index);
            sequences = sequences.saturating_add(ways[edge.from]);
            let returns = edge.outcome.gives.iter().any(|text| text.starts_with("returns"));
            if let Some(to) = edge.to.filter(|_| returns) {
                next[to] = next[to].saturating_add(ways[edge.from]);
            }
        }
        ways = next;
    }
    (sequences, used.len() as u64)
}
