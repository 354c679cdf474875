//! The models together, their trees, and their file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::columns::{Columns, Numbers};
use crate::features::FEATURES;
use crate::{Design, EncodedStyle, Error, Event, MarkupModel, Shape, Style};

const MAGIC: &[u8] = b"statewalk model\n";
/// Raise it when the layout changes, or the features, their order or the wording of their values.
const VERSION: u32 = 2;
/// It ends after the trees.
const VERSION_WITHOUT_MARKUP: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Model(pub(crate) Parts, pub(crate) Option<MarkupModel>);

/// Apart from [`Model`], so that none can be deserialised without being checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parts {
    /// Those that it was trained on.
    pub families: BTreeSet<String>,
    pub columns: Columns,
    /// In the order of [`Event::ALL`].
    pub forests: [Forest; 5],
}

impl Model {
    pub fn built_in() -> Result<Self, Error> {
        Self::from_bytes(include_bytes!("../built-in.model"))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let cut_off = || Error::DamagedModel("it is cut off");
        let rest = bytes.strip_prefix(MAGIC).ok_or(Error::NoModel)?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
        let found = u32::from_le_bytes(*version);
        if ![VERSION, VERSION_WITHOUT_MARKUP].contains(&found) {
            return Err(Error::ModelVersion { found, known: VERSION });
        }
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_off)?;
        if u64::from_le_bytes(*checksum) != xxh3_64(body) {
            return Err(Error::DamagedModel("it is cut off or altered, for its checksum is wrong"));
        }
        let model = match found {
            VERSION => postcard::from_bytes(body).map(|(parts, markup)| Self(parts, markup)),
            _ => postcard::from_bytes(body).map(|parts| Self(parts, None)),
        };
        let malformed = Error::DamagedModel("its trees or weights are malformed");
        model.ok().filter(Self::is_sound).ok_or(malformed)
    }

    fn is_sound(&self) -> bool {
        self.0.columns.are_sound()
            && self.0.forests.iter().all(Forest::is_sound)
            && self.markup().is_none_or(MarkupModel::is_sound)
    }

    /// There is none if most of the designs that it was trained on lacked markup.
    pub fn markup(&self) -> Option<&MarkupModel> {
        self.1.as_ref()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Only a list of unknown length has no such form.
        let body = postcard::to_allocvec(&(&self.0, &self.1)).unwrap_or_default();
        [MAGIC, &VERSION.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// Worth keeping for each style: it takes longer than a prediction.
    pub fn encode(&self, style: &Style) -> EncodedStyle {
        self.0.columns.encode(style)
    }

    /// From 0 to 1. It is higher than the true odds, since training weighs both classes alike.
    pub fn probability(&self, event: Event, encoded: &EncodedStyle, shape: Shape) -> f32 {
        self.forest(event).probability(&encoded.with(shape))
    }

    /// The least chance at which an element is predicted to take the event.
    pub fn threshold(&self, event: Event) -> f32 {
        self.forest(event).threshold
    }

    /// Whether it was trained on this design's family.
    pub fn has_seen(&self, design: &Design) -> bool {
        self.0.families.contains(&design.family)
    }

    /// If not, all of the elements that it was trained on took the event, or none did.
    pub fn has_learned(&self, event: Event) -> bool {
        !self.forest(event).trees.is_empty()
    }

    pub(crate) fn forest(&self, event: Event) -> &Forest {
        &self.0.forests[event as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub column: u8,
    /// The child for numbers below `value`. The other one follows it. It is 0 in a leaf.
    pub lower: u16,
    /// In a leaf, what it adds to the log-odds.
    pub value: f32,
}

/// The boosted trees of one event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forest {
    /// The log-odds before any tree.
    pub base: f32,
    /// The chance from which the event is predicted.
    pub threshold: f32,
    /// Each with its root first.
    pub trees: Vec<Vec<Node>>,
    /// Each feature's share of what the splits gained in training.
    pub importance: Vec<f32>,
}

impl Forest {
    /// For an event that every element took, or none.
    pub fn constant(answer: bool) -> Self {
        let base = if answer { f32::MAX } else { f32::MIN };
        Self { base, threshold: 0.5, trees: Vec::new(), importance: vec![0.0; FEATURES] }
    }

    pub fn probability(&self, numbers: &Numbers) -> f32 {
        let odds = self.trees.iter().fold(self.base, |odds, tree| odds + leaf(tree, numbers));
        1.0 / (1.0 + (-odds).exp())
    }

    /// Whether every walk ends in a leaf, and every chance is a number.
    pub fn is_sound(&self) -> bool {
        let is_sound = |tree: &Vec<Node>| {
            let leads_on = |index, lower| lower == 0 || (index < lower && lower + 1 < tree.len());
            let mut nodes = tree.iter().enumerate();
            !tree.is_empty()
                && nodes.all(|(index, node)| {
                    node.value.is_finite() && leads_on(index, node.lower.into())
                })
        };
        self.base.is_finite()
            && (0.0..=1.0).contains(&self.threshold)
            && self.importance.len() == FEATURES
            && self.trees.iter().all(is_sound)
    }
}

fn leaf(tree: &[Node], numbers: &Numbers) -> f32 {
    let mut node = tree[0];
    while node.lower != 0 {
        let is_higher = numbers[usize::from(node.column)] >= node.value;
        node = tree[usize::from(node.lower) + usize::from(is_higher)];
    }
    node.value
}
