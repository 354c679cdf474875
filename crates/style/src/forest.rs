//! The boosted trees of one event, and walking them.

use serde::{Deserialize, Serialize};

use crate::columns::Numbers;
use crate::values::FEATURES;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub column: u8,
    /// The child for numbers below `value`. The other one follows it. It is 0 in a leaf.
    pub lower: u16,
    /// In a leaf, what it adds to the log-odds.
    pub value: f32,
}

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

    pub fn chance(&self, numbers: &Numbers) -> f32 {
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
