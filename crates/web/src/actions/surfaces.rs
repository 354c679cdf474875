//! The parts of an editor: a surface to draw on, what can be dragged onto it, and ports to connect.

use crate::snapshot::{Affordance, PageModel};

/// The last few are those of the things that were added last.
const MAX_PORTS: usize = 6;
/// One thing that can be dragged is more often a slider or a window.
const MIN_PALETTE: usize = 2;
const NAMES_OF_A_PORT: [&str; 6] = ["port", "handle", "socket", "connector", "endpoint", "anchor"];
const OTHER_HANDLES: [&str; 6] = ["resize", "resizable", "slider", "drag", "draggable", "sortable"];

/// Indices of controls.
#[derive(Default)]
pub(super) struct Surfaces {
    all: Vec<usize>,
    pub ports: Vec<usize>,
    pub palette: Vec<usize>,
}

impl Surfaces {
    pub fn of(model: &PageModel) -> Self {
        let all = model.indices().filter(|index| is_for_tools(model, *index));
        let all = all.filter(|index| model.control(*index).uses.contains(&Affordance::Draw));
        let mut ports = Vec::from_iter(model.indices().filter(|index| is_a_port(model, *index)));
        ports.drain(..ports.len().saturating_sub(MAX_PORTS));
        let mut surfaces = Self { all: all.collect(), ports, palette: Vec::new() };
        let is_an_item = |index: &usize| {
            let control = model.control(*index);
            let is_dragged =
                |it: &Affordance| matches!(it, Affordance::Drag | Affordance::DragAndDrop);
            control.uses.iter().any(is_dragged)
                && !control.name.is_empty()
                && !surfaces.hold(model, *index)
        };
        let items = Vec::from_iter(model.indices().filter(is_an_item));
        let is_alike = |one: &usize, other: &usize| {
            let (one, other) = (model.control(*one), model.control(*other));
            (&one.tag, one.handlers) == (&other.tag, other.handlers) && one.name != other.name
        };
        let groups = items.chunk_by(is_alike).filter(|group| group.len() >= MIN_PALETTE);
        surfaces.palette = groups.flatten().copied().collect();
        surfaces
    }

    pub fn first(&self) -> Option<usize> {
        self.all.first().copied()
    }

    /// Whether the control is a thing on a surface.
    pub fn hold(&self, model: &PageModel, index: usize) -> bool {
        self.all.iter().any(|surface| is_within(model, index, *surface))
    }

    /// Whether the control is a surface, or the box around one.
    pub fn are_at(&self, model: &PageModel, index: usize) -> bool {
        self.all.iter().any(|surface| *surface == index || is_within(model, *surface, index))
    }
}

/// Whether a surface is a canvas for tools. One that is named by its text is only text to select,
/// and further surfaces of one name do the same as the first.
pub(super) fn is_for_tools(model: &PageModel, surface: usize) -> bool {
    let control = model.control(surface);
    let is_blank = control.name.is_empty() || ["canvas", "svg"].contains(&control.tag.as_str());
    control.listeners != 0 && is_blank && model.locators[surface].position == 1
}

fn is_a_port(model: &PageModel, index: usize) -> bool {
    let control = model.control(index);
    let words = || control.classes.split(|letter: char| !letter.is_alphabetic());
    control.name.is_empty()
        && control.listens_for_a_press()
        && model.may_use(index)
        && words().any(|word| NAMES_OF_A_PORT.contains(&word))
        && !words().any(|word| OTHER_HANDLES.contains(&word))
}

fn is_within(model: &PageModel, inner: usize, outer: usize) -> bool {
    let outer = model.control(outer).widget;
    model.dom.ancestors(model.control(inner).widget).any(|widget| widget == outer)
}
