//! Finds a node's relatives in the flat list of a dump.

use std::iter::successors;

use super::{Dump, Node};

/// Names and roles go by near relatives only, so that a huge tree costs no more for each node.
const FARTHEST: usize = 200;

impl Dump {
    /// The nearest comes first.
    pub(super) fn ancestors(&self, node: usize) -> impl Iterator<Item = &Node> {
        let parent_of = |node: &Node| self.nodes.get(node.parent?);
        successors(parent_of(&self.nodes[node]), move |above| parent_of(above)).take(FARTHEST)
    }

    /// In the order of the document, without those that `is_closed` names and all inside them.
    pub(super) fn descendants(
        &self,
        node: usize,
        is_closed: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = &Node> {
        let later = self.nodes.iter().enumerate().skip(node + 1).take(FARTHEST);
        let mut closed = None;
        later.take_while(move |(_, inner)| inner.parent >= Some(node)).filter_map(
            move |(index, inner)| {
                if closed.is_none() || inner.parent < closed {
                    closed = is_closed(index).then_some(index);
                }
                closed.is_none().then_some(inner)
            },
        )
    }

    /// The nearest comes first.
    pub(super) fn earlier_siblings(&self, node: usize) -> impl Iterator<Item = &Node> {
        let parent = self.nodes[node].parent;
        let earlier = self.nodes[..node].iter().rev().take(FARTHEST);
        earlier.filter(move |other| other.parent == parent)
    }

    pub(super) fn later_siblings(&self, node: usize) -> impl Iterator<Item = &Node> {
        let parent = self.nodes[node].parent;
        self.nodes[node + 1..].iter().take(FARTHEST).filter(move |other| other.parent == parent)
    }

    pub(super) fn is_in_a_row(&self, node: usize) -> bool {
        self.ancestors(node).any(Node::has_adapter)
    }
}
