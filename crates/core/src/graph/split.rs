//! Splits a state in two by the one thing on its screens that foretold where an action leads.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::screen::{KeptMarks, Mark, Marks};
use crate::{ActionId, Graph, StateId, ViewId};

/// The most states that splitting makes of one.
const LARGEST_FAMILY: usize = 12;

/// Says which views leave the state that is split. Its first view never does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SplitTest {
    rung: usize,
    mark: Mark,
    leaves_if_present: bool,
}

#[derive(Clone, Debug, Default)]
struct Family {
    splits: usize,
    /// The kind of mark by which it was first split.
    rung: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Splits {
    pub marks: KeptMarks,
    /// For each state, the tests in the order in which they were made, and the state each leads to.
    tests: FxHashMap<StateId, Vec<(SplitTest, StateId)>>,
    families: FxHashMap<StateId, Family>,
}

impl Splits {
    /// The state, among `state` and those split from it, to which a screen with these marks belongs.
    pub fn place(&self, marks: &Marks, state: StateId) -> StateId {
        let leaves = |test: &SplitTest| {
            marks.at(test.rung).binary_search(&test.mark).is_ok() == test.leaves_if_present
        };
        let next = |state: &StateId| {
            self.tests.get(state)?.iter().find(|(test, _)| leaves(test)).map(|(_, next)| *next)
        };
        std::iter::successors(Some(state), next).last().unwrap_or(state)
    }

    /// A test that would have told where the action leads from the state, if it led to several places.
    pub fn find_test(&self, graph: &Graph, state: StateId, action: ActionId) -> Option<SplitTest> {
        let arrivals = &graph[state].edges.get(&action)?.arrivals;
        let own_family = graph.family(state);
        let family = self.families.get(&own_family);
        if arrivals.len() < 2 || family.is_some_and(|family| family.splits + 1 >= LARGEST_FAMILY) {
            return None;
        }
        let is_marked = |view: &ViewId| self.marks.get(*view).is_some();
        let first_view = graph[state].views.first().copied().filter(is_marked)?;
        (0..Marks::RUNGS).find_map(|rung| {
            // The states of a family count as one place, so that a split does not spread. Only
            // within its own family does it, as from a wizard's last step to those before it.
            let spreads = family.is_some_and(|family| family.rung == Some(rung));
            let place = |state: StateId| match graph.family(state) {
                family if family == own_family && spreads => state,
                family => family,
            };
            let sources = |at: StateId, is_there: bool| -> Vec<ViewId> {
                let those = arrivals
                    .iter()
                    .filter(|arrival| (place(arrival.state) == place(at)) == is_there);
                those
                    .flat_map(|arrival| arrival.sources.iter().copied())
                    .filter(is_marked)
                    .collect()
            };
            let marks = arrivals.iter().filter_map(|arrival| {
                self.mark_of_only(
                    &sources(arrival.state, true),
                    &sources(arrival.state, false),
                    rung,
                )
            });
            let tests = marks.map(|mark| SplitTest {
                rung,
                mark,
                leaves_if_present: !self.marks.has(first_view, rung, mark),
            });
            // The first view's own mark, such as a count of 0, is likelier to be the cause.
            tests.min_by_key(|test| test.leaves_if_present)
        })
    }

    /// The views of the state that the test sends away.
    pub fn leaving(&self, graph: &Graph, state: StateId, test: SplitTest) -> Vec<ViewId> {
        let leaves = |view: &ViewId| {
            self.marks.get(*view).is_some()
                && self.marks.has(*view, test.rung, test.mark) == test.leaves_if_present
        };
        graph[state].views.iter().copied().filter(leaves).collect()
    }

    /// Takes in the split that made the graph's latest state.
    pub fn note(&mut self, graph: &Graph, state: StateId, test: SplitTest) {
        self.tests.entry(state).or_default().push((test, StateId::at(graph.states.len() - 1)));
        let family = self.families.entry(graph.family(state)).or_default();
        family.splits += 1;
        family.rung.get_or_insert(test.rung);
    }

    /// A mark that all of `these` have, and none of the `others`.
    fn mark_of_only(&self, these: &[ViewId], others: &[ViewId], rung: usize) -> Option<Mark> {
        let mut marks = self.marks.at(*these.first()?, rung).into_iter();
        marks.find(|mark| {
            let has_it = |view: &ViewId| self.marks.has(*view, rung, *mark);
            !others.is_empty() && these.iter().all(has_it) && !others.iter().any(has_it)
        })
    }
}
