//! Picks the part of the state graph that is small enough to draw.

use std::collections::{BTreeMap, BTreeSet};

use super::abstraction::Machine;
use super::space::{Space, StateIndex};
use super::{Arrow, CallId, Diagram, DiagramNode, Subject};
use crate::Step;

pub(super) const MAX_NODES: usize = 24;

/// The nearest states, with the calls between them.
pub(super) fn of_states(subject: &impl Subject, space: &Space, texts: &[String]) -> Diagram {
    let shown = space.states.len().min(MAX_NODES);
    let text = |state: usize| texts.get(state).cloned().unwrap_or_else(|| format!("state {state}"));
    let nodes = (0..shown).map(|state| node(subject, space, state as StateIndex, text(state)));
    let moves = moves(space, 0..shown as StateIndex, |state| Some(state as usize));
    let label = |call: CallId| subject.alphabet().call(call).label.clone();
    Diagram { nodes: nodes.collect(), arrows: arrows(moves, label) }
}

/// The machine, and how many distinct transitions it has.
pub(super) fn of_machine(
    subject: &impl Subject,
    space: &Space,
    machine: &Machine,
) -> (Diagram, u64) {
    let groups = machine.groups.iter().take(MAX_NODES);
    let nodes = groups.map(|(state, name)| node(subject, space, *state, name.clone()));
    let moves = moves(space, machine.group_of.keys().copied(), |state| {
        machine.group_of.get(&state).copied()
    });
    let label = |call: CallId| subject.alphabet().operation_of(call).signature.clone();
    let changes = moves.iter().filter(|(from, ..)| from.is_some());
    let transitions = changes.map(|(from, to, call)| (from, to, label(*call)));
    let count = transitions.collect::<BTreeSet<_>>().len() as u64;
    (Diagram { nodes: nodes.collect(), arrows: arrows(moves, label) }, count)
}

pub(super) fn statements(subject: &impl Subject, route: &[CallId]) -> Vec<String> {
    Step::labels(&subject.steps(route))
}

fn node(subject: &impl Subject, space: &Space, state: StateIndex, text: String) -> DiagramNode {
    DiagramNode { text, route: statements(subject, &space.route_to(state)) }
}

type Moves = BTreeSet<(Option<usize>, usize, CallId)>;

fn moves(
    space: &Space,
    sources: impl Iterator<Item = StateIndex>,
    index: impl Fn(StateIndex) -> Option<usize>,
) -> Moves {
    let starts = space.starts.iter().map(|(call, to)| (None, *to, *call));
    let changes = sources.flat_map(|from| {
        space.changes(from).iter().map(move |(call, to)| (Some(from), *to, *call))
    });
    let all = starts.chain(changes);
    all.filter_map(|(from, to, call)| Some((from.and_then(&index), index(to)?, call))).collect()
}

fn arrows(moves: Moves, label: impl Fn(CallId) -> String) -> Vec<Arrow> {
    let mut labels = BTreeMap::<_, Vec<String>>::new();
    for (from, to, call) in
        moves.into_iter().filter(|(from, to, _)| from.unwrap_or(0).max(*to) < MAX_NODES)
    {
        labels.entry((from, to)).or_default().push(label(call));
    }
    let arrows = labels.into_iter().map(|((from, to), mut labels)| {
        labels.dedup();
        Arrow { from, to, labels }
    });
    arrows.collect()
}
