//! Gets JPEGs into the page.

use std::iter::successors;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use statewalk_core::{Finding, Graph, Marks, PictureOf, StateId};

use crate::Pictures;

// In the screen's pixels. A card is about 430 wide, so text keeps two thirds of its size.
const CLOSE_UP_WIDTH: i32 = 640;
const MARGIN: i32 = 24;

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

/// A hung app cannot be pictured, so the screen before it stands in. Also gives the caption.
pub(super) fn of_finding(
    graph: &Graph,
    pictures: &Pictures,
    finding: &Finding,
) -> Option<(&'static str, Screenshot)> {
    let own = pictures.get(&PictureOf::Finding(finding.id.clone()));
    let own = own.map(|jpeg| ("The screen when it happened", jpeg.as_slice()));
    let before = || {
        Some((
            "The screen before the last step",
            own_or_inherited(graph, pictures, finding.state?)?,
        ))
    };
    own.or_else(before).map(|(caption, jpeg)| (caption, Screenshot::whole(caption, jpeg, None)))
}

/// A picture that enlarges, perhaps with rectangles drawn over it.
#[derive(Template)]
#[template(path = "screenshot.html")]
pub(super) struct Screenshot {
    alt: String,
    jpeg: String,
    marks: Option<Marks>,
    /// The left, top, width and height of the part that is shown until it is enlarged.
    view: [i32; 4],
}

impl askama::filters::HtmlSafe for Screenshot {}

impl Screenshot {
    pub fn whole(alt: &str, jpeg: &[u8], marks: Option<&Marks>) -> Self {
        let marks = marks.filter(|marks| !marks.boxes.is_empty()).cloned();
        let view = marks.as_ref().map_or([0; 4], |it| [0, 0, it.width as i32, it.height as i32]);
        Self { alt: alt.into(), jpeg: in_base64(jpeg), marks, view }
    }

    /// Of a wide screen it shows only the part around the mark, so that its text can be read.
    pub fn close_up(alt: &str, jpeg: &[u8], marks: &Marks) -> Self {
        let whole = Self::whole(alt, jpeg, Some(marks));
        let ([_, _, width, height], Some(&[left, top, wide, high])) =
            (whole.view, marks.boxes.first())
        else {
            return whole;
        };
        if width <= height || width <= CLOSE_UP_WIDTH {
            return whole;
        }
        let part_width = CLOSE_UP_WIDTH.max(wide.saturating_add(2 * MARGIN)).min(width);
        let part_height = (part_width * 5 / 8).max(high.saturating_add(2 * MARGIN)).min(height);
        let start = |at: i32, length: i32, part: i32, all: i32| {
            at.saturating_add(length.saturating_sub(part) / 2).clamp(0, all - part)
        };
        let (x, y) = (start(left, wide, part_width, width), start(top, high, part_height, height));
        Self { view: [x, y, part_width, part_height], ..whole }
    }
}
