//! Splits a state that has proved too coarse.
//!
//! If one action leads from a state to several others, and one feature of its screens predicts
//! which, the views with that feature become a state of their own. A state and those split from it
//! are a *family*.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::screen::{Feature, FeatureStore, Features};
use crate::{ActionId, Graph, StateId, ViewId};

/// The most states that splitting makes of one.
const MAX_FAMILY_SIZE: usize = 12;

/// Says which views leave the state that is split. Its first view never does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SplitTest {
    #[serde(rename = "rung")]
    tier: usize,
    #[serde(rename = "mark")]
    feature: Feature,
    leaves_if_present: bool,
}

#[derive(Clone, Debug, Default)]
struct Family {
    splits: usize,
    /// The tier of the feature by which it was first split.
    tier: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Splits {
    pub features: FeatureStore,
    /// For each state, the tests in the order in which they were made, and the state each leads to.
    tests: FxHashMap<StateId, Vec<(SplitTest, StateId)>>,
    families: FxHashMap<StateId, Family>,
}

impl Splits {
    /// Where a screen with these features belongs, among `state` and those split from it.
    pub fn classify(&self, features: &Features, state: StateId) -> StateId {
        let leaves = |test: &SplitTest| {
            features.at(test.tier).binary_search(&test.feature).is_ok() == test.leaves_if_present
        };
        let next = |state: &StateId| {
            self.tests.get(state)?.iter().find(|(test, _)| leaves(test)).map(|(_, next)| *next)
        };
        std::iter::successors(Some(state), next).last().unwrap_or(state)
    }

    /// A test that predicts where the action leads from the state, if it has led to several states.
    pub fn find_test(&self, graph: &Graph, state: StateId, action: ActionId) -> Option<SplitTest> {
        let arrivals = &graph[state].edges.get(&action)?.arrivals;
        let own_family = graph.family(state);
        let family = self.families.get(&own_family);
        if arrivals.len() < 2 || family.is_some_and(|family| family.splits + 1 >= MAX_FAMILY_SIZE) {
            return None;
        }
        let has_features = |view: &ViewId| self.features.get(*view).is_some();
        let first_view = graph[state].views.first().copied().filter(has_features)?;
        (0..Features::TIERS).find_map(|tier| {
            // A family counts as one destination, so that a split does not spread to the states
            // before it. It may spread within its own family, as from a wizard's last step to the
            // earlier ones.
            let spreads = family.is_some_and(|family| family.tier == Some(tier));
            let destination = |state: StateId| match graph.family(state) {
                family if family == own_family && spreads => state,
                family => family,
            };
            let features = arrivals.iter().filter_map(|arrival| {
                let sources = |is_there: bool| -> Vec<ViewId> {
                    let goal = destination(arrival.state);
                    let those =
                        arrivals.iter().filter(|it| (destination(it.state) == goal) == is_there);
                    those.flat_map(|it| it.sources.iter().copied()).filter(has_features).collect()
                };
                self.distinguishing_feature(&sources(true), &sources(false), tier)
            });
            let tests = features.map(|feature| SplitTest {
                tier,
                feature,
                leaves_if_present: !self.features.has(first_view, tier, feature),
            });
            // The first view's own feature, such as a count of 0, is likelier to be the cause.
            tests.min_by_key(|test| test.leaves_if_present)
        })
    }

    /// The views of the state that the test moves to a new state.
    pub fn leaving(&self, graph: &Graph, state: StateId, test: SplitTest) -> Vec<ViewId> {
        let leaves = |view: &ViewId| {
            self.features.get(*view).is_some()
                && self.features.has(*view, test.tier, test.feature) == test.leaves_if_present
        };
        graph[state].views.iter().copied().filter(leaves).collect()
    }

    /// Records the split that made the graph's latest state.
    pub fn note(&mut self, graph: &Graph, state: StateId, test: SplitTest) {
        self.tests.entry(state).or_default().push((test, StateId::at(graph.states.len() - 1)));
        let family = self.families.entry(graph.family(state)).or_default();
        family.splits += 1;
        family.tier.get_or_insert(test.tier);
    }

    /// A feature that all of `these` have, and none of the `others`.
    fn distinguishing_feature(
        &self,
        these: &[ViewId],
        others: &[ViewId],
        tier: usize,
    ) -> Option<Feature> {
        let mut features = self.features.at(*these.first()?, tier).into_iter();
        features.find(|feature| {
            let has_it = |view: &ViewId| self.features.has(*view, tier, *feature);
            !others.is_empty() && these.iter().all(has_it) && !others.iter().any(has_it)
        })
    }
}
