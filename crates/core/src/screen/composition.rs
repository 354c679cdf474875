//! GUICC's cumulative index sequences, which levels 3 and 4 compare.

use super::Screen;
use crate::Fingerprint;

/// Where a widget stands in the tree. Its index sequence is its parent's, and then its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// An index into [`Screen::widgets`].
    pub widget: usize,
    /// The index of its parent's place, which comes earlier.
    pub parent: Option<usize>,
    /// Among its siblings, from 0.
    pub position: usize,
    /// The hash of its index sequence, so that depth costs nothing.
    pub sequence: Fingerprint,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// It has children.
    Layout,
    /// A leaf, with the events that it or its parent takes.
    Executable(u32),
    /// Any other leaf.
    Inert,
}

impl Screen {
    /// The place of every widget, breadth-first. Widgets without a parent are `[0]`, `[1]` and so on.
    pub fn composition(&self) -> Vec<Place> {
        let children = self.children();
        let part_of = |index: usize| {
            let widget = &self.widgets[index];
            let parent = widget.parent.and_then(|parent| self.widgets.get(parent));
            match widget.events | parent.map_or(0, |parent| parent.events) {
                _ if !children[index].is_empty() => Part::Layout,
                0 => Part::Inert,
                events => Part::Executable(events),
            }
        };
        let tops = (0..self.widgets.len()).filter(|index| self.widgets[*index].parent.is_none());
        let mut places = Vec::from_iter(tops.enumerate().map(|(position, widget)| {
            let sequence = Fingerprint(position as u64);
            Place { widget, parent: None, position, sequence, part: part_of(widget) }
        }));
        let mut next = 0;
        while let Some(&above) = places.get(next) {
            places.extend(children[above.widget].iter().enumerate().map(|(position, &widget)| {
                let sequence = above.sequence.and(position as u64);
                Place { widget, parent: Some(next), position, sequence, part: part_of(widget) }
            }));
            next += 1;
        }
        places
    }
}
