//! The small things by which two screens of one state differ, and by which it can be split.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Screen, mask};
use crate::{Fingerprint, ViewId};

/// In each tier, so that a huge page costs little memory.
const MAX_FEATURES: usize = 300;

/// The upper half of a fingerprint, which is enough among the few hundred of one state.
pub(crate) type Feature = u32;

/// In sorted tiers, from coarse to fine: what fields and lists hold, words, and small numbers.
#[derive(Clone)]
pub(crate) struct Features {
    tiers: [Box<[Feature]>; Self::TIERS],
    /// See [`Fingerprints::details`](super::Fingerprints::details).
    pub details: Fingerprint,
}

impl Features {
    pub const TIERS: usize = 3;

    pub fn of(screen: &Screen) -> Self {
        let [mut values, mut words, mut numbers] = [const { BTreeSet::new() }; Self::TIERS];
        let mut all_text = Fingerprint::default();
        for (widget, children) in screen.widgets.iter().zip(screen.children()) {
            if widget.is_list {
                values.insert(Fingerprint::of(&widget.role).and(children.len().min(2) as u64));
            }
            let field =
                Fingerprint::of(&mask::words(&widget.name)).and_text(&mask::words(&widget.hint));
            let shown = [
                (&widget.value, &mut values, field),
                (&widget.text, &mut words, Fingerprint::default()),
            ];
            for (text, features, owner) in shown.into_iter().filter(|(text, ..)| !text.is_empty()) {
                let (plain, exact) = (mask::words(text), mask::noise(text));
                features.insert(owner.and_text(&plain));
                all_text = all_text.and_text(&exact);
                if exact != plain {
                    // A bare number is known by what it stands in.
                    let parent = widget.parent.and_then(|parent| screen.widgets.get(parent));
                    let around = parent.map(|parent| mask::words(&parent.text)).unwrap_or_default();
                    numbers.insert(owner.and_text(&around).and_text(&exact));
                }
            }
        }
        Self {
            details: all_text.and_all(&values).and_all(&words),
            tiers: [values, words, numbers].map(|fingerprints| {
                let halves =
                    fingerprints.iter().take(MAX_FEATURES).map(|hash| (hash.0 >> 32) as Feature);
                halves.collect::<BTreeSet<_>>().into_iter().collect()
            }),
        }
    }

    pub fn at(&self, tier: usize) -> &[Feature] {
        self.tiers.get(tier).map_or(&[], |features| features)
    }
}

/// The features of a view as they are stored: whole, or as their difference from a similar view's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewFeatures {
    /// A view whose features are stored whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<ViewId>,
    /// Sorted: the features that either this view or its base has, but not both.
    #[serde(rename = "rungs")]
    tiers: [Box<[Feature]>; Features::TIERS],
}

/// The features of every view. A view has none if the run was killed just after it was found.
#[derive(Clone, Debug, Default)]
pub(crate) struct FeatureStore(Vec<Option<ViewFeatures>>);

impl FeatureStore {
    pub fn get(&self, view: ViewId) -> Option<&ViewFeatures> {
        self.0.get(view.index())?.as_ref()
    }

    /// The smaller form in which to store the features of a view that is much like `similar`.
    pub fn compact(&self, features: &Features, similar: Option<ViewId>) -> ViewFeatures {
        let whole =
            ViewFeatures { base: None, tiers: std::array::from_fn(|at| features.at(at).into()) };
        let base = similar.and_then(|view| Some(self.get(view)?.base.unwrap_or(view)));
        let Some(theirs) = base.and_then(|base| self.get(base)) else { return whole };
        let tiers = std::array::from_fn(|at| {
            symmetric_difference(features.at(at), &theirs.tiers[at]).into()
        });
        let size =
            |features: &ViewFeatures| features.tiers.iter().map(|tier| tier.len()).sum::<usize>();
        std::cmp::min_by_key(whole, ViewFeatures { base, tiers }, size)
    }

    pub fn insert(&mut self, view: ViewId, features: ViewFeatures) {
        self.0.resize(self.0.len().max(view.index() + 1), None);
        self.0[view.index()] = Some(features);
    }

    /// Sorted.
    pub fn at(&self, view: ViewId, tier: usize) -> Vec<Feature> {
        let [own, base] = self.parts(view, tier);
        symmetric_difference(own, base)
    }

    pub fn has(&self, view: ViewId, tier: usize, feature: Feature) -> bool {
        let [own, base] = self.parts(view, tier);
        own.binary_search(&feature).is_ok() != base.binary_search(&feature).is_ok()
    }

    fn parts(&self, view: ViewId, tier: usize) -> [&[Feature]; 2] {
        let own = self.get(view);
        let base = own.and_then(|own| self.get(own.base?));
        [own, base]
            .map(|part| part.and_then(|part| part.tiers.get(tier)).map_or(&[][..], |all| all))
    }
}

fn symmetric_difference(one: &[Feature], other: &[Feature]) -> Vec<Feature> {
    let mut both = [one, other].concat();
    both.sort();
    both.chunk_by(Feature::eq).filter(|equal| equal.len() == 1).map(|only| only[0]).collect()
}
