//! Notes what the diagram leaves out: the way to each failure, and the calls that lead elsewhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::abstraction::Machine;
use super::diagram::MAX_NODES;
use super::space::{ROOT, Space, StateIndex};
use super::{BeyondDiagram, CallId, Omission, Subject, Waypoint};
use crate::{Record, Severity};

/// Filling something up can take a thousand calls, which nobody would follow in a drawing.
const MAX_WAYPOINTS: usize = 12;

/// A walk's states, and how they are drawn.
pub(super) struct DrawnSpace<'a> {
    pub space: &'a Space,
    /// If there is one, a node is one of its groups. Otherwise it is a state.
    pub machine: Option<&'a Machine>,
    pub texts: &'a [String],
    pub half_expanded: Option<StateIndex>,
}

impl DrawnSpace<'_> {
    pub fn beyond_diagram(&self, subject: &impl Subject, record: &Record) -> BeyondDiagram {
        let mut beyond = BeyondDiagram::default();
        let mut on_a_path = FxHashSet::default();
        for (id, calls) in failing_calls(subject, record) {
            let (mut at, mut path) = (None, Vec::new());
            for call in calls {
                let Some(to) = self.after(at, call) else { break };
                let Some(waypoint) = self.waypoint(to) else { break };
                on_a_path.insert((at.replace(to), call));
                path.push(waypoint);
            }
            beyond.paths.extend((!path.is_empty()).then(|| (id.to_owned(), path)));
        }

        let states: Vec<StateIndex> = match self.machine {
            Some(machine) => machine.group_of.keys().copied().collect(),
            None => (0..self.space.states.len().min(MAX_NODES) as StateIndex).collect(),
        };
        let nodes = self.machine.map_or(states.len(), |machine| machine.groups.len());
        beyond.omissions.resize(nodes.min(MAX_NODES), Omission::default());
        for from in states {
            let Some(omission) = self.node(from).map(|node| &mut beyond.omissions[node]) else {
                continue;
            };
            omission.is_unexplored |= !self.is_explored(from);
            for (call, to) in self.space.changes(from) {
                let signature = &subject.alphabet().operation_of(*call).signature;
                let is_drawn = self.node(*to).is_some() || on_a_path.contains(&(Some(from), *call));
                if !is_drawn && !omission.operations.contains(signature) {
                    omission.operations.insert(signature.clone());
                }
            }
        }
        beyond
    }

    /// `None` if the walk has not made this call here.
    fn after(&self, from: Option<StateIndex>, call: CallId) -> Option<StateIndex> {
        let changes = from.map_or(&self.space.starts[..], |from| self.space.changes(from));
        let changed = changes.iter().find(|(made, _)| *made == call).map(|(_, to)| *to);
        changed.or(from.filter(|from| self.is_explored(*from)))
    }

    fn is_explored(&self, state: StateIndex) -> bool {
        self.space.states[state as usize].expanded_by != ROOT && self.half_expanded != Some(state)
    }

    fn number(&self, state: StateIndex) -> Option<usize> {
        self.machine.map_or(Some(state as usize), |it| it.group_of.get(&state).copied())
    }

    fn node(&self, state: StateIndex) -> Option<usize> {
        self.number(state).filter(|number| *number < MAX_NODES)
    }

    fn waypoint(&self, state: StateIndex) -> Option<Waypoint> {
        let number = self.number(state)?;
        let text = self.machine.map_or(self.texts.get(number), |it| Some(&it.groups[number].1));
        Some(Waypoint { state: number, text: text.filter(|_| number >= MAX_NODES).cloned() })
    }
}

/// Each failure's id, with its steps before the last for as long as they are calls of this walk.
fn failing_calls<'r>(subject: &impl Subject, record: &'r Record) -> Vec<(&'r str, Vec<CallId>)> {
    let mut by_key = FxHashMap::default();
    let failures = record.findings_of(Severity::Failure).map(|finding| {
        if by_key.is_empty() {
            let calls = 0..subject.alphabet().calls.len() as CallId;
            by_key.extend(calls.filter_map(|call| Some((subject.steps(&[call]).pop()?.key, call))));
        }
        let steps = finding.steps.iter().take(finding.steps.len().saturating_sub(1));
        let calls = steps.take(MAX_WAYPOINTS).map_while(|step| by_key.get(&step.key).copied());
        (&*finding.id, calls.collect())
    });
    failures.collect()
}
