//! Splits a state in two by the one thing on its screens that foretold where an action leads.

use rustc_hash::FxHashMap;

use crate::screen::Marks;
use crate::{ActionId, Fingerprint, Graph, StateId, ViewId};

/// The most states that splitting makes of one.
const LARGEST_FAMILY: usize = 12;

/// Says which views leave the state that is split. Its first view never does.
#[derive(Clone, Copy)]
pub(super) struct Test {
    rung: usize,
    mark: Fingerprint,
    leaves_if_present: bool,
}

#[derive(Default)]
struct Family {
    splits: usize,
    /// The kind of mark by which it was first split.
    rung: Option<usize>,
}

#[derive(Default)]
pub(super) struct Splits {
    /// One for each view.
    marks: Vec<Marks>,
    /// For each state, the tests in the order in which they were made, and the state each leads to.
    tests: FxHashMap<StateId, Vec<(Test, StateId)>>,
    families: FxHashMap<StateId, Family>,
}

impl Splits {
    /// Takes in the next view, and returns its state within the family.
    pub fn place(&mut self, marks: Marks, family: StateId) -> StateId {
        let view = ViewId::at(self.marks.len());
        self.marks.push(marks);
        let next = |state: &StateId| {
            let mut tests = self.tests.get(state)?.iter();
            tests.find(|(test, _)| self.leaves(view, *test)).map(|(_, next)| *next)
        };
        std::iter::successors(Some(family), next).last().unwrap_or(family)
    }

    /// Takes in the next view, which shows the same as an earlier one.
    pub fn place_like(&mut self, earlier: ViewId) {
        self.marks.push(self.marks[earlier.index()].clone());
    }

    /// A test that would have told where the action leads from the state, if it led to several places.
    pub fn find_test(&self, graph: &Graph, state: StateId, action: ActionId) -> Option<Test> {
        let arrivals = &graph[state].edges.get(&action)?.arrivals;
        let own_family = graph.family(state);
        let family = self.families.get(&own_family);
        if arrivals.len() < 2 || family.is_some_and(|family| family.splits + 1 >= LARGEST_FAMILY) {
            return None;
        }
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
                those.flat_map(|arrival| arrival.sources.iter().copied()).collect()
            };
            let marks = arrivals.iter().filter_map(|arrival| {
                self.mark_of_only(
                    &sources(arrival.state, true),
                    &sources(arrival.state, false),
                    rung,
                )
            });
            let first_view = *graph[state].views.first()?;
            let tests = marks.map(|mark| Test {
                rung,
                mark,
                leaves_if_present: !self.has(first_view, rung, mark),
            });
            // The first view's own mark, such as a count of 0, is likelier to be the cause.
            tests.min_by_key(|test| test.leaves_if_present)
        })
    }

    /// Makes `new` of `state`, and returns the views that go there.
    pub fn apply(
        &mut self,
        graph: &Graph,
        state: StateId,
        test: Test,
        new: StateId,
    ) -> Vec<(ViewId, StateId)> {
        self.tests.entry(state).or_default().push((test, new));
        let family = self.families.entry(graph.family(state)).or_default();
        family.splits += 1;
        family.rung.get_or_insert(test.rung);
        let leaving = graph[state].views.iter().filter(|view| self.leaves(**view, test));
        leaving.map(|view| (*view, new)).collect()
    }

    /// A mark that all of `these` have, and none of the `others`.
    fn mark_of_only(
        &self,
        these: &[ViewId],
        others: &[ViewId],
        rung: usize,
    ) -> Option<Fingerprint> {
        let mut marks = self.marks[these.first()?.index()].at(rung).iter().copied();
        marks.find(|mark| {
            let has_it = |view: &ViewId| self.has(*view, rung, *mark);
            !others.is_empty() && these.iter().all(has_it) && !others.iter().any(has_it)
        })
    }

    fn leaves(&self, view: ViewId, test: Test) -> bool {
        self.has(view, test.rung, test.mark) == test.leaves_if_present
    }

    fn has(&self, view: ViewId, rung: usize, mark: Fingerprint) -> bool {
        self.marks[view.index()].at(rung).binary_search(&mark).is_ok()
    }
}
