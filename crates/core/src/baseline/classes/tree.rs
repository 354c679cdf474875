//! A class's baseline as a tree of routes, in terms of the calls that today's build has.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::States;
use crate::baseline::{Decision, Outcome, START, WILDCARD};
use crate::sequences::{Alphabet, CallId, OperationKind};

/// How many observers are called to check the state that an outcome leads to.
const MAX_OBSERVERS: usize = 16;

/// The key of each call, and the call of each key.
pub(super) struct Keys {
    all: Vec<String>,
    calls: FxHashMap<String, CallId>,
}

impl Keys {
    pub fn new(alphabet: &Alphabet, prefix: &str) -> Self {
        let all =
            alphabet.calls.iter().map(|call| match alphabet.operations[call.operation].kind {
                OperationKind::Method => call.key.clone(),
                _ => format!("{prefix}{}", call.key),
            });
        let all: Vec<String> = all.collect();
        Self { calls: all.iter().cloned().zip(0..).collect(), all }
    }

    pub fn of(&self, call: CallId) -> &str {
        &self.all[call as usize]
    }

    pub fn call(&self, key: &str) -> Option<CallId> {
        self.calls.get(key).copied()
    }

    pub fn offers(&self, operation: &str) -> bool {
        self.all.iter().any(|key| operation_in(key) == operation)
    }
}

/// `push(int)` for the key `push(int) 1`.
pub(super) fn operation_in(key: &str) -> &str {
    key.split_inclusive(')').next().unwrap_or(key)
}

/// The name of the state whose route ends with this call.
pub(super) fn name_after(state: &str, key: &str) -> String {
    if state == START { key.into() } else { format!("{state}; {key}") }
}

pub(super) struct Node<'a> {
    pub name: &'a str,
    /// The index of the edge that ends its route. The start has none.
    pub entry_edge: Option<usize>,
    /// `None` if a call on the way is no longer offered.
    pub route: Option<Vec<CallId>>,
    pub edges: std::ops::Range<usize>,
}

pub(super) struct Edge<'a> {
    pub from: usize,
    pub key: &'a str,
    pub outcome: &'a Outcome,
    pub to: Option<usize>,
    /// The route, and then the call.
    pub sequence: Option<Vec<CallId>>,
}

/// An edge and then an observer, which must give what it gives in the state that the edge leads to.
pub(super) struct FollowUp {
    pub edge: usize,
    pub observer: usize,
    pub sequence: Vec<CallId>,
}

/// Nearest first. A state that its own route no longer leads to is left out.
pub(super) struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
}

impl<'a> Tree<'a> {
    pub fn new(states: &'a States, keys: &Keys) -> Self {
        let start = Node { name: START, entry_edge: None, route: Some(Vec::new()), edges: 0..0 };
        let (mut nodes, mut edges, mut from) = (vec![start], Vec::new(), 0);
        while let Some(&Node { name, .. }) = nodes.get(from) {
            let first = edges.len();
            for (key, outcome) in states.get(name).into_iter().flat_map(|state| &state.outcomes) {
                let sequence = (nodes[from].route.as_deref().zip(keys.call(key)))
                    .map(|(route, call)| [route, &[call]].concat());
                if let Some(name) =
                    outcome.leads_to.as_deref().filter(|next| *next == name_after(name, key))
                {
                    let (entry_edge, route) = (Some(edges.len()), sequence.clone());
                    nodes.push(Node { name, entry_edge, route, edges: 0..0 });
                }
                edges.push(Edge { from, key, outcome, to: None, sequence });
            }
            nodes[from].edges = first..edges.len();
            from += 1;
        }
        let index: FxHashMap<&str, usize> = nodes.iter().map(|node| node.name).zip(0..).collect();
        for edge in &mut edges {
            edge.to = edge.outcome.leads_to.as_deref().and_then(|name| index.get(name).copied());
        }
        Self { nodes, edges }
    }

    /// The state and key by which a baseline knows an edge.
    pub fn address(&self, edge: usize) -> (String, String) {
        (self.nodes[self.edges[edge].from].name.into(), self.edges[edge].key.into())
    }

    /// A state's entry edge needs none, since the state's own outcomes are those very sequences.
    pub fn follow_ups(&self) -> Vec<FollowUp> {
        let mut answers = FxHashMap::<&str, BTreeSet<&[String]>>::default();
        for edge in &self.edges {
            answers.entry(edge.key).or_default().insert(&edge.outcome.gives);
        }
        let observers = |node: &Node| {
            let tells = |edge: &usize| {
                let outcome = self.edges[*edge].outcome;
                outcome.decision == Decision::Accepted
                    && outcome.gives != [format!("returns {WILDCARD}")]
            };
            let mut edges: Vec<usize> = node.edges.clone().filter(tells).collect();
            // The more different answers a call has, the more it says of a state.
            edges.sort_by_key(|edge| {
                let Edge { from, to, key, .. } = self.edges[*edge];
                (Reverse(answers[key].len()), to != Some(from))
            });
            edges.truncate(MAX_OBSERVERS);
            edges
        };
        let observers: Vec<Vec<usize>> = self.nodes.iter().map(observers).collect();
        let mut follow_ups = Vec::new();
        for (index, edge) in self.edges.iter().enumerate() {
            let Some((to, before)) = edge.to.zip(edge.sequence.as_deref()) else { continue };
            if self.nodes[to].entry_edge == Some(index) {
                continue;
            }
            follow_ups.extend(observers[to].iter().filter_map(|&observer| {
                let call = *self.edges[observer].sequence.as_ref()?.last()?;
                Some(FollowUp { edge: index, observer, sequence: [before, &[call]].concat() })
            }));
        }
        follow_ups
    }
}
