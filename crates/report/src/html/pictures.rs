//! Gets JPEGs into the page.

use std::iter::successors;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use statewalk_core::{Finding, Graph, PictureOf, StateId};

use crate::Pictures;

/// The pictures of states, each kept once however many states look the same.
pub(super) struct Thumbnails<'a> {
    distinct: IndexSet<&'a [u8]>,
    by_state: Vec<Option<usize>>,
}

impl<'a> Thumbnails<'a> {
    pub fn of(graph: &Graph, pictures: &'a Pictures) -> Self {
        let mut distinct = IndexSet::new();
        let index = |state| Some(distinct.insert_full(own_or_inherited(graph, pictures, state)?).0);
        let by_state = graph.state_ids().map(index).collect();
        Self { distinct, by_state }
    }

    pub fn index(&self, state: StateId) -> Option<usize> {
        self.by_state.get(state.index()).copied().flatten()
    }

    pub fn in_base64(&self) -> Vec<String> {
        self.distinct.iter().map(in_base64).collect()
    }
}

/// A split makes states without visiting them, so they may have no picture of their own.
fn own_or_inherited<'a>(graph: &Graph, pictures: &'a Pictures, state: StateId) -> Option<&'a [u8]> {
    successors(Some(state), |&state| graph[state].split_from)
        .find_map(|state| pictures.get(&PictureOf::State(state)))
        .map(Vec::as_slice)
}

pub(super) fn in_base64(jpeg: impl AsRef<[u8]>) -> String {
    BASE64_STANDARD.encode(jpeg)
}

/// A hung app or a missing page cannot be pictured, so the screen before it stands in.
pub(super) fn of_finding(graph: &Graph, pictures: &Pictures, finding: &Finding) -> Option<String> {
    let own = pictures.get(&PictureOf::Finding(finding.id.clone())).map(Vec::as_slice);
    own.or_else(|| own_or_inherited(graph, pictures, finding.state?)).map(in_base64)
}
