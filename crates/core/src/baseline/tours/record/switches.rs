//! The steps that hide a part of the app for good, such as one that closes a sidebar whose state the
//! server keeps. Recording undoes them, or all that is in that part would be out of reach. No new
//! tour takes them, since a check that stopped midway would leave the part hidden.

use std::collections::BTreeSet;

use super::{Edge, Recorder};
use crate::baseline::lines::without_numbers;
use crate::baseline::tours::OPEN;
use crate::baseline::tours::steps::Wanted;
use crate::graph::Move;
use crate::run::Ended;
use crate::{ActionId, ActionKind, Graph, Target, ViewId};

/// Fewer controls come and go between two walks with any data.
const MIN_HIDDEN: usize = 5;
/// Of the controls that came in the place of the hidden ones, so many are tried. Each costs a reset.
const MAX_SUCCESSORS: usize = 3;
const MAX_HOVERS: usize = 100;
/// For so many steps a way to undo them is looked for.
const MAX_SEARCHES: usize = 5;

type Keys = BTreeSet<String>;

struct Switch {
    /// The run's step before it, which may be what shows its control.
    opener: Option<ActionId>,
    action: ActionId,
    /// The controls that it took away, and those that it brought.
    hidden: Keys,
    successors: Keys,
    /// No later step of its walk hid any of what was lost. An earlier one may have hidden its
    /// controls only for the time being, as a filter in the sidebar does.
    is_last: bool,
}

impl Switch {
    fn is_off(&self, controls: &Keys) -> bool {
        2 * self.hidden.intersection(controls).count() < self.hidden.len()
    }

    /// The transition, if the move hid the part or showed it. Its keys may stand for others elsewhere.
    fn flip_by(&self, graph: &Graph, made: &Move) -> Option<Edge> {
        let (Move::Act(from, action, _), Some(to)) = (made, made.arrival()) else { return None };
        let key = &graph[*action].key;
        let is_off = |view| self.is_off(&controls_of(graph, Some(view)));
        let is_a_flip = (*key == graph[self.action].key || self.successors.contains(key))
            && is_off(*from) != is_off(to)
            && has_stayed(graph, *from, to);
        is_a_flip.then(|| (graph[*from].state, *action))
    }

    /// Whether a walk of the run began without the part, and has shown it by this switch.
    fn was_undone_in(&self, graph: &Graph) -> bool {
        let is_off = |made: &Move| self.is_off(&controls_of(graph, made.arrival()));
        graph.moves.walks().iter().filter(|walk| is_off(walk[0])).any(|walk| {
            let first_with_it = walk.iter().find(|made| !is_off(made));
            first_with_it.is_some_and(|made| self.flip_by(graph, made).is_some())
        })
    }
}

impl<T: Target> Recorder<'_, '_, '_, T> {
    pub(super) fn switch_back(&mut self) -> Result<(), Ended<T::Error>> {
        self.reopen()?;
        let (graph, mut searched) = (&self.source.graph, Keys::new());
        for switch in switches_in(graph, self.controls()) {
            let is_proved = if self.is_off(&switch) {
                searched.len() < MAX_SEARCHES
                    && searched.insert(graph[switch.action].key.clone())
                    && self.undo(&switch)?
            } else {
                switch.hidden.len() >= MIN_HIDDEN && (switch.is_last || switch.was_undone_in(graph))
            };
            tracing::debug!(step = graph[switch.action].label, is_proved, "may hide for good");
            if is_proved {
                let shared = &mut *self.shared.lock();
                let moves = graph.moves.all().iter();
                shared.switches.extend(moves.filter_map(|made| switch.flip_by(graph, made)));
                shared.waiting.retain(|edge| !shared.switches.contains(edge));
            }
        }
        Ok(())
    }

    /// Returns whether the app opens with what was hidden, and leaves it freshly opened. The step
    /// itself is taken once at most, since it may be one that deletes a row.
    fn undo(&mut self, switch: &Switch) -> Result<bool, Ended<T::Error>> {
        let graph = &self.source.graph;
        let own = &graph[switch.action].key;
        if self.try_key(own)? {
            return self.is_back(switch);
        }
        let successors = &switch.successors & &self.controls();
        for key in
            successors.iter().take(MAX_SUCCESSORS).filter(|_| switch.hidden.len() >= MIN_HIDDEN)
        {
            if self.try_key(key)? && self.is_back(switch)? {
                return Ok(true);
            }
        }
        if let Some(opener) = switch.opener
            && self.try_key(&graph[opener].key)?
        {
            if self.try_key(own)? {
                return self.is_back(switch);
            }
            self.reopen()?;
        }
        for key in self.hovers() {
            if self.try_key(&key)? && self.try_key(own)? {
                break;
            }
        }
        self.is_back(switch)
    }

    fn is_back(&mut self, switch: &Switch) -> Result<bool, Ended<T::Error>> {
        self.reopen()?;
        Ok(!self.is_off(switch))
    }

    fn reopen(&mut self) -> Result<(), Ended<T::Error>> {
        self.walker.allow_fast_forward(true);
        self.step(&Wanted { key: OPEN, before: &[], row: 0 }).map(drop)
    }

    /// Returns whether it was on offer, and was performed.
    fn try_key(&mut self, key: &str) -> Result<bool, Ended<T::Error>> {
        let candidate = self.walker.candidates().iter().position(|candidate| candidate.key == key);
        candidate.map_or(Ok(false), |candidate| Ok(self.walker.perform(candidate)?.is_some()))
    }

    /// One of each kind, the likeliest first.
    fn hovers(&self) -> Vec<String> {
        let mut hovers = Vec::from_iter(
            self.walker.candidates().iter().filter(|it| it.key.starts_with("hover")),
        );
        hovers.sort_by(|one, other| other.prior.total_cmp(&one.prior));
        let mut kinds = Keys::new();
        hovers.retain(|candidate| kinds.insert(without_numbers(&candidate.key)));
        hovers.into_iter().take(MAX_HOVERS).map(|candidate| candidate.key.clone()).collect()
    }

    /// By their keys in the run.
    fn controls(&self) -> Keys {
        let controls = self
            .walker
            .candidates()
            .iter()
            .filter(|candidate| candidate.kind == ActionKind::Control);
        let aliases = self.walker.description().into_iter().flat_map(|seen| &seen.aliases);
        controls
            .map(|candidate| &candidate.key)
            .chain(aliases.map(|(_, key)| key))
            .cloned()
            .collect()
    }

    fn is_off(&self, switch: &Switch) -> bool {
        switch.is_off(&self.controls())
    }
}

/// Each took away controls that the app had opened with, and that it lacked when it was next opened.
/// `today` are those that it opens with after the run.
fn switches_in(graph: &Graph, today: Keys) -> Vec<Switch> {
    let controls = |view| controls_of(graph, view);
    let (mut switches, mut next) = (Vec::new(), today);
    for walk in graph.moves.walks().iter().rev() {
        let first = controls(walk[0].arrival());
        let (mut lost, found_before) = (&first - &next, switches.len());
        if lost.len() < MIN_HIDDEN {
            lost.clear();
        }
        for [earlier, made] in walk.array_windows().rev() {
            let (Move::Act(from, action, _), Some(to), true) =
                (made, made.arrival(), !lost.is_empty())
            else {
                continue;
            };
            let [before, after] = [*from, to].map(|view| controls(Some(view)));
            let hidden = &(&before - &after) & &lost;
            if !hidden.is_empty() && has_stayed(graph, *from, to) {
                lost = &lost - &hidden;
                let opener =
                    if let Move::Act(_, opener, _) = earlier { Some(*opener) } else { None };
                switches.push(Switch {
                    opener,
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
