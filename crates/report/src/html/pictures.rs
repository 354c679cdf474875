//! Gets JPEGs into the page.

use std::collections::HashMap;
use std::iter::successors;

use base64::prelude::{BASE64_STANDARD, Engine};
use statewalk_core::{Finding, Graph, PictureOf, StateId};

use crate::Pictures;

/// The pictures of states, each kept once however many states look the same.
pub(super) struct Thumbnails<'a> {
    distinct: Vec<&'a [u8]>,
    by_state: Vec<Option<usize>>,
}

impl<'a> Thumbnails<'a> {
    pub fn of(graph: &Graph, pictures: &'a Pictures) -> Self {
        let mut distinct = Vec::new();
        let mut indices = HashMap::new();
        let mut index_of = |jpeg: &'a [u8]| {
            *indices.entry(jpeg).or_insert_with(|| {
                distinct.push(jpeg);
                distinct.len() - 1
            })
        };
        let by_state = (graph.state_ids())
            .map(|state| own_or_inherited(graph, pictures, state).map(&mut index_of))
            .collect();
        Self { distinct, by_state }
    }

    pub fn index(&self, state: StateId) -> Option<usize> {
        self.by_state.get(state.index()).copied().flatten()
    }

    pub fn in_base64(&self) -> Vec<String> {
        self.distinct.iter().map(|jpeg| BASE64_STANDARD.encode(jpeg)).collect()
    }
}

/// A split makes states without visiting them, so they may have no picture of their own.
fn own_or_inherited<'a>(graph: &Graph, pictures: &'a Pictures, state: StateId) -> Option<&'a [u8]> {
    successors(Some(state), |&state| graph[state].split_from)
        .find_map(|state| pictures.get(&PictureOf::State(state)))
        .map(Vec::as_slice)
}

pub(super) fn in_base64(pictures: &Pictures, of: &PictureOf) -> Option<String> {
    pictures.get(of).map(|jpeg| BASE64_STANDARD.encode(jpeg))
}

/// A hung app or a missing page cannot be pictured, so the screen before it stands in.
pub(super) fn of_finding_in_base64(
    graph: &Graph,
    pictures: &Pictures,
    finding: &Finding,
) -> Option<String> {
    let own = pictures.get(&PictureOf::Finding(finding.id.clone())).map(Vec::as_slice);
    let jpeg = own.or_else(|| own_or_inherited(graph, pictures, finding.state?))?;
    Some(BASE64_STANDARD.encode(jpeg))
}
