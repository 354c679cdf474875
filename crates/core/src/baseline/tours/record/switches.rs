//! Finds a run's switches: steps that hide a part of the app for good, such as one that closes a
//! sidebar whose state the server keeps.
//!
//! Recording undoes them, or all that is in that part would be out of reach. No new tour takes
//! them, since a check that stopped midway would leave the part hidden.

use std::collections::BTreeSet;

use super::Edge;
use crate::graph::Move;
use crate::{ActionId, ActionKind, Graph, ViewId};

/// A switch hides at least this many controls. Fewer come and go between two traces with any data.
pub(super) const MIN_HIDDEN: usize = 5;

pub(super) type Keys = BTreeSet<String>;

pub(super) struct Switch {
    /// The run's step before it, which may be what shows its control.
    pub opener: Option<ActionId>,
    pub action: ActionId,
    /// The controls that it took away, and those that it brought.
    pub hidden: Keys,
    pub successors: Keys,
    /// No later step of its trace hid any of what was lost. An earlier one may have hidden its
    /// controls only for the time being, as a filter in the sidebar does.
    pub is_last: bool,
}

impl Switch {
    pub fn is_off(&self, controls: &Keys) -> bool {
        2 * self.hidden.intersection(controls).count() < self.hidden.len()
    }

    /// The transition, if the move hid the part or showed it. Its keys may stand for others elsewhere.
    pub fn flip_by(&self, graph: &Graph, made: &Move) -> Option<Edge> {
        let (Move::Act(from, action, _), Some(to)) = (made, made.arrival()) else { return None };
        let key = &graph[*action].key;
        let is_off = |view| self.is_off(&controls_of(graph, Some(view)));
        let is_a_flip = (*key == graph[self.action].key || self.successors.contains(key))
            && is_off(*from) != is_off(to)
            && has_stayed(graph, *from, to);
        is_a_flip.then(|| (graph[*from].state, *action))
    }

    /// Whether a trace of the run began without the part, and has shown it by this switch.
    pub fn was_undone_in(&self, graph: &Graph) -> bool {
        let is_off = |made: &Move| self.is_off(&controls_of(graph, made.arrival()));
        graph.moves.traces().iter().filter(|trace| is_off(trace[0])).any(|trace| {
            let first_with_it = trace.iter().find(|made| !is_off(made));
            first_with_it.is_some_and(|made| self.flip_by(graph, made).is_some())
        })
    }
}

/// The steps that took away controls which the app had opened with, and which it lacked when it was
/// next opened. `today` are the controls that it opens with after the run.
pub(super) fn switches_in(graph: &Graph, today: Keys) -> Vec<Switch> {
    let controls = |view| controls_of(graph, view);
    let (mut switches, mut next) = (Vec::new(), today);
    for trace in graph.moves.traces().iter().rev() {
        let first = controls(trace[0].arrival());
        let (mut lost, found_before) = (&first - &next, switches.len());
        if lost.len() < MIN_HIDDEN {
            lost.clear();
        }
        for [earlier, made] in trace.array_windows().rev() {
            let (Move::Act(from, action, _), Some(to), true) =
                (made, made.arrival(), !lost.is_empty())
            else {
                continue;
            };
            let [before, after] = [*from, to].map(|view| controls(Some(view)));
            let hidden = &(&before - &after) & &lost;
            if !hidden.is_empty() && has_stayed(graph, *from, to) {
                lost = &lost - &hidden;
                switches.push(Switch {
                    opener: earlier.action(),
                    action: *action,
                    hidden,
                    successors: &after - &before,
                    is_last: switches.len() == found_before,
                });
            }
        }
        next = first;
    }
    switches
}

fn controls_of(graph: &Graph, view: Option<ViewId>) -> Keys {
    let candidates =
        view.into_iter().flat_map(|view| &graph[view].candidates).map(|it| &graph[*it]);
    candidates.filter(|it| it.kind == ActionKind::Control).map(|it| it.key.clone()).collect()
}

fn has_stayed(graph: &Graph, from: ViewId, to: ViewId) -> bool {
    graph[graph[from].state].route == graph[graph[to].state].route
}
