//! Attributes each difference to an operation, so that one cause is one change.

use std::collections::{BTreeMap, BTreeSet};

use super::compare::{Compared, Comparison, compare};
use super::tree::{Keys, Tree, operation_in};
use super::{ClassBaseline, Executor};
use crate::baseline::{Change, Checked, Decision, Difference, Tally};
use crate::sequences::CallId;
use crate::{Fingerprint, Step};

/// If one in this many of a state's operations differ, the state itself is taken to be wrong.
const SHARE_OF_A_WRONG_STATE: usize = 4;

#[derive(Clone)]
pub(super) struct Cause {
    pub operation: String,
    pub change: Change,
    /// The calls of the change's steps. Empty if those are an example's.
    pub route: Vec<CallId>,
    /// The outcomes that are accepted or rejected with it, by state and key.
    pub outcomes: BTreeSet<(String, String)>,
}

#[derive(Default)]
pub(super) struct Judgement {
    pub causes: Vec<Cause>,
    /// The outcomes that were rejected or unreviewed, and have changed since, with all behind them.
    pub reopened: BTreeSet<(String, String)>,
    pub confirmed: u64,
    pub unchecked: u64,
}

impl Judgement {
    /// The causes, without the rejected outcomes that are still there.
    pub fn changes(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().filter(|cause| !cause.change.is_rejected)
    }

    pub fn has_changed(&self, outcome: &(String, String)) -> bool {
        self.changes().any(|cause| cause.outcomes.contains(outcome))
    }

    pub fn checked(&self) -> Checked {
        let changes: Vec<Change> = self.causes.iter().map(|cause| cause.change.clone()).collect();
        let asked = self.changes().count() as u64;
        let tally = Tally { confirmed: self.confirmed, predicted: 0, asked };
        Checked { changes, tally, unchecked: self.unchecked, ..Checked::default() }
    }
}

/// Why a state's outcomes are not reported.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blocker {
    Cause(usize),
    /// A call that was never accepted does something else now.
    Reopened,
}

struct Judge<'a, E> {
    executor: &'a E,
    saved: &'a ClassBaseline<'a>,
    keys: &'a Keys,
    tree: &'a Tree<'a>,
    seen: &'a Comparison,
    blocked: Vec<Option<Blocker>>,
    /// The edges that differ, or lead elsewhere.
    differing: BTreeSet<usize>,
    judgement: Judgement,
}

pub(super) fn judge<E: Executor>(
    executor: &mut E,
    saved: &ClassBaseline,
) -> Result<Judgement, E::Error> {
    let keys = &Keys::new(executor.alphabet(), &saved.prefix);
    let tree = &Tree::new(&saved.states, keys);
    let seen = &compare(executor, tree, saved.masks)?;
    let (blocked, differing, judgement) = (vec![None; tree.nodes.len()], [].into(), <_>::default());
    let mut judge = Judge { executor, saved, keys, tree, seen, blocked, differing, judgement };
    let wrong_everywhere = judge.wrong_everywhere();
    for node in 0..tree.nodes.len() {
        judge.blocked[node] = judge.obstacle_to(node, &wrong_everywhere);
        if judge.blocked[node].is_none() {
            tree.nodes[node].edges.clone().for_each(|edge| judge.judge_own(edge));
        }
    }
    judge.judge_follow_ups();
    Ok(judge.conclude())
}

impl<'a, E: Executor> Judge<'a, E> {
    fn operation(&self, edge: usize) -> &'a str {
        operation_in(self.tree.edges[edge].key)
    }

    fn is_accepted(&self, edge: usize) -> bool {
        self.tree.edges[edge].outcome.decision == Decision::Accepted
    }

    fn actual(&self, edge: usize) -> Option<&'a str> {
        if let Compared::Other(actual) = &self.seen.edges[edge] { Some(actual) } else { None }
    }

    fn cause_of(&self, operation: &str, is_rejected: bool) -> Option<usize> {
        (self.judgement.causes.iter()).position(|cause| {
            cause.operation == operation && cause.change.is_rejected == is_rejected
        })
    }

    fn wrong_everywhere(&self) -> BTreeSet<&'a str> {
        let all = 0..self.tree.edges.len();
        let right = all.clone().filter(|edge| self.seen.edges[*edge] == Compared::Same);
        let right: BTreeSet<&str> = right.map(|edge| self.tree.edges[edge].key).collect();
        let wrong = all.filter(|edge| self.actual(*edge).is_some());
        wrong.map(|edge| self.tree.edges[edge].key).filter(|key| !right.contains(key)).collect()
    }

    /// Decides whether the last call of a state's route failed to make that state.
    fn obstacle_to(&mut self, node: usize, wrong_everywhere: &BTreeSet<&str>) -> Option<Blocker> {
        let entry_edge = self.tree.nodes[node].entry_edge?;
        if let Some(earlier) = self.blocked[self.tree.edges[entry_edge].from] {
            return Some(earlier);
        }
        let is_unexplained = |edge: &usize| {
            self.is_accepted(*edge)
                && self.actual(*edge).is_some()
                && self.cause_of(self.operation(*edge), false).is_none()
        };
        let edges = self.tree.nodes[node].edges.clone();
        let mut unexplained: Vec<usize> = edges.clone().filter(is_unexplained).collect();
        let is_blocked = self.differing.contains(&entry_edge)
            && !self.actual(entry_edge).is_some_and(|actual| actual.starts_with("returns"));
        if !self.is_accepted(entry_edge) {
            let has_moved = edges.into_iter().any(|edge| self.actual(edge).is_some());
            self.differing.extend(has_moved.then_some(entry_edge));
            return (is_blocked || has_moved).then_some(Blocker::Reopened);
        }
        if let Some(cause) = self.cause_of(self.operation(entry_edge), false)
            && (is_blocked || !unexplained.is_empty())
        {
            self.differing.insert(entry_edge);
            return Some(Blocker::Cause(cause));
        }
        unexplained.retain(|edge| !wrong_everywhere.contains(self.tree.edges[*edge].key));
        unexplained.sort_by_key(|edge| self.tree.edges[*edge].to != Some(node));
        let shown_by = *unexplained.first().filter(|_| self.is_wrong_state(node, &unexplained))?;
        let sequence = self.tree.edges[shown_by].sequence.as_deref()?;
        Some(Blocker::Cause(self.blame(entry_edge, sequence, shown_by, self.actual(shown_by)?)))
    }

    fn is_wrong_state(&self, node: usize, unexplained: &[usize]) -> bool {
        let is_right_by_another_way = self.seen.follow_ups.iter().any(|(follow_up, seen)| {
            *seen == Compared::Same
                && unexplained.contains(&follow_up.observer)
                && self.tree.edges[follow_up.edge].from != node
        });
        // A check of arguments that has changed says nothing of the state.
        let is_plain = |edge: &usize| {
            let call = self.keys.call(self.tree.edges[*edge].key);
            call.is_some_and(|call| !self.executor.alphabet().call(call).is_awkward)
        };
        let returns = |text: &str| text.starts_with("returns ");
        let has_value = |edge: &usize| {
            self.tree.edges[*edge].outcome.gives.iter().any(|text| returns(text))
                || self.actual(*edge).is_some_and(returns)
        };
        let operations = |edges: &mut dyn Iterator<Item = usize>| {
            let telling = edges.filter(is_plain).filter(has_value);
            telling.map(|edge| self.operation(edge)).collect::<BTreeSet<_>>().len()
        };
        // It may show only after one more call.
        let later = self.seen.follow_ups.iter().filter(|(follow_up, seen)| {
            self.tree.edges[follow_up.edge].from == node
                && matches!(seen, Compared::Other(_))
                && self.seen.edges[follow_up.observer] == Compared::Same
        });
        let later = later.map(|(follow_up, _)| follow_up.observer);
        let wrong = operations(&mut unexplained.iter().copied().chain(later));
        let all = operations(&mut self.tree.nodes[node].edges.clone());
        is_right_by_another_way || (wrong > 1 && wrong * SHARE_OF_A_WRONG_STATE >= all)
    }

    fn judge_own(&mut self, index: usize) {
        let edge = &self.tree.edges[index];
        match (&edge.sequence, self.actual(index), &self.tree.nodes[edge.from].route) {
            (_, Some(_), _) if !self.is_accepted(index) => _ = self.differing.insert(index),
            (Some(sequence), Some(actual), _) => _ = self.blame(index, sequence, index, actual),
            (None, _, Some(route)) if self.is_accepted(index) && self.is_removed(index) => {
                let operation = self.operation(index);
                let is_first = self.cause_of(operation, false).is_none();
                let cause = self.blame(index, route, index, &format!("{operation} is gone"));
                if is_first {
                    let change = &mut self.judgement.causes[cause].change;
                    let last = Step { key: edge.key.into(), label: format!("// {}", edge.key) };
                    *change =
                        Change::new([&change.steps[..], &[last]].concat(), change.difference());
                }
            }
            _ => {}
        }
    }

    /// An operation that is skipped, or is offered with other arguments, is still there.
    fn is_removed(&self, edge: usize) -> bool {
        let operation = self.operation(edge);
        let bare = operation.strip_prefix(&self.saved.prefix).unwrap_or(operation);
        let alphabet = self.executor.alphabet();
        let class = alphabet.name.rsplit(['.', '$']).next().unwrap_or_default();
        let signature =
            bare.strip_prefix("new(").map_or(bare.into(), |rest| format!("{class}({rest}"));
        !(self.keys.offers(operation)
            || alphabet.skipped.iter().any(|skipped| skipped.what == signature)
            || (self.saved.is_inherited && self.tree.edges[edge].from == 0))
    }

    fn judge_follow_ups(&mut self) {
        for (follow_up, seen) in &self.seen.follow_ups {
            let Compared::Other(actual) = seen else { continue };
            let ends = [follow_up.edge, follow_up.observer].map(|edge| self.tree.edges[edge].from);
            let is_explained = ends.iter().any(|node| self.blocked[*node].is_some())
                || self.differing.contains(&follow_up.edge)
                || self.seen.edges[follow_up.observer] != Compared::Same
                || self.cause_of(self.operation(follow_up.observer), false).is_some();
            match (is_explained, self.is_accepted(follow_up.edge)) {
                (true, _) => {}
                (false, true) => {
                    _ = self.blame(follow_up.edge, &follow_up.sequence, follow_up.observer, actual)
                }
                (false, false) => _ = self.differing.insert(follow_up.edge),
            }
        }
    }

    /// The sequence ends with the call of `shown_by`. Edges come nearest first, so the first
    /// sequence of a cause is its shortest.
    fn blame(&mut self, edge: usize, sequence: &[CallId], shown_by: usize, actual: &str) -> usize {
        self.differing.insert(edge);
        let missing = self.tree.edges[shown_by].outcome.gives.clone();
        self.attribute(edge, sequence, Difference { missing, extra: vec![actual.into()] }, false)
    }

    fn attribute(
        &mut self,
        edge: usize,
        sequence: &[CallId],
        difference: Difference,
        is_rejected: bool,
    ) -> usize {
        let operation = self.operation(edge);
        let index = self.cause_of(operation, is_rejected).unwrap_or_else(|| {
            let mut change = Change::new(self.executor.steps(sequence), difference);
            // Two operations may go wrong in a way that one observer shows alike.
            let fingerprint = Fingerprint::default().and_text(&change.id).and_text(operation);
            (change.id, change.is_rejected) = (fingerprint.short(), is_rejected);
            let (operation, outcomes) = (operation.into(), BTreeSet::new());
            self.judgement.causes.push(Cause {
                operation,
                change,
                route: sequence.to_vec(),
                outcomes,
            });
            self.judgement.causes.len() - 1
        });
        let cause = &mut self.judgement.causes[index];
        cause.outcomes.insert(self.tree.address(edge));
        cause.change.sightings = cause.outcomes.len() as u64;
        index
    }

    fn conclude(mut self) -> Judgement {
        let mut dependents = BTreeMap::<usize, Vec<usize>>::new();
        for (index, edge) in self.tree.edges.iter().enumerate() {
            let (blocker, differs) = (self.blocked[edge.from], self.differing.contains(&index));
            match blocker.or(edge.to.and_then(|to| self.blocked[to])) {
                Some(Blocker::Cause(cause)) => dependents.entry(cause).or_default().push(index),
                _ if blocker.is_some() || (differs && !self.is_accepted(index)) => {
                    self.judgement.reopened.insert(self.tree.address(index));
                }
                _ => {}
            }
            let holds = blocker.is_none() && !differs && self.seen.edges[index] == Compared::Same;
            match (edge.outcome.decision, &edge.sequence) {
                (Decision::Accepted, _) if holds => self.judgement.confirmed += 1,
                (Decision::Rejected, Some(sequence)) if holds => {
                    let difference = Difference::added(edge.outcome.gives.clone());
                    self.attribute(index, sequence, difference, true);
                }
                // Nobody has said what it should be, so there is nothing to check.
                (Decision::Unreviewed, _) => {}
                _ => self.judgement.unchecked += u64::from(!differs),
            }
        }
        for (cause, edges) in dependents {
            let addresses = edges.into_iter().map(|edge| self.tree.address(edge));
            self.judgement.causes[cause].outcomes.extend(addresses);
        }
        for (node, blocker) in self.tree.nodes.iter().zip(self.blocked) {
            if let Some(Blocker::Cause(cause)) = blocker {
                self.judgement.causes[cause].change.behind.push(node.name.into());
            }
        }
        self.judgement
    }
}
