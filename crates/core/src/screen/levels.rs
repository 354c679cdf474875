//! The five comparison levels of GUICC, as the paper defines them.

use std::fmt;
use std::str::FromStr;

use super::{Screen, Structure, Widget};
use crate::Fingerprint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    #[default]
    Auto,
    App,
    Route,
    Layout,
    Controls,
    Content,
    /// Any change in [`Screen::markup`] makes another state.
    Markup,
}

const GUICC_LEVELS: [Level; 5] =
    [Level::App, Level::Route, Level::Layout, Level::Controls, Level::Content];

impl Level {
    /// Its index among GUICC's levels. `Auto` and `Markup` have none.
    pub(super) fn index(self) -> Option<usize> {
        GUICC_LEVELS.iter().position(|level| *level == self)
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut levels = GUICC_LEVELS.into_iter().chain([Self::Auto, Self::Markup]);
        levels.find(|level| level.to_string() == text).ok_or_else(|| {
            format!("{text:?} is not a level: use auto, a number from 1 to 5, or dom")
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index() {
            Some(index) => write!(formatter, "{}", index + 1),
            None if *self == Self::Markup => formatter.write_str("dom"),
            None => formatter.write_str("auto"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// The screen is not the app's.
    Terminated,
    Same,
    /// With the lowest level that tells the two apart.
    New(Level),
}

/// Compares `seen` with a screen that is known to be the app's, going no higher than `highest`.
pub fn compare(known: &Screen, seen: &Screen, highest: Level) -> Comparison {
    if known.app != seen.app {
        return Comparison::Terminated;
    }
    let differing = match highest.index() {
        None if highest == Level::Markup => (known.markup != seen.markup).then_some(highest),
        None => {
            (Structure::of(known).identity() != Structure::of(seen).identity()).then_some(highest)
        }
        Some(top) => {
            let app = Fingerprint::of(&known.app);
            let (known, seen) = (fingerprints(known, app), fingerprints(seen, app));
            (0..=top).find(|index| known[*index] != seen[*index]).map(|index| GUICC_LEVELS[index])
        }
    };
    differing.map_or(Comparison::Same, Comparison::New)
}

pub(super) fn fingerprints(screen: &Screen, app: Fingerprint) -> [Fingerprint; 5] {
    let route = app.and_text(&screen.route);
    let (mut layout, mut executable) = (route, Fingerprint::default());
    for place in screen.composition() {
        match place.part {
            Part::Layout => layout = layout.and(place.sequence.0),
            Part::Executable(events) => {
                executable = executable.and(place.sequence.0).and(events.into());
            }
            Part::Inert => {}
        }
    }
    let controls = layout.and(executable.0);
    [app, route, layout, controls, controls.and(content(screen).0)]
}

fn content(screen: &Screen) -> Fingerprint {
    let first_items = screen.first_items().map(|index| &screen.widgets[index]);
    let texts = first_items.map(|widget| widget.content.as_ref().unwrap_or(&widget.text));
    let length = screen.widgets.iter().map(Widget::length).sum::<usize>();
    texts.fold(Fingerprint::default(), |all, text| all.and_text(text)).and(length as u64)
}

impl Screen {
    /// The widgets that make up the first item of each list, whose text level 5 compares.
    pub fn first_items(&self) -> impl Iterator<Item = usize> + use<> {
        let mut is_within = vec![false; self.widgets.len()];
        for (index, children) in self.children().into_iter().enumerate() {
            for (position, child) in children.into_iter().enumerate() {
                is_within[child] =
                    is_within[index] || (self.widgets[index].is_list && position == 0);
            }
        }
        (0..is_within.len()).filter(move |index| is_within[*index])
    }
}

impl Widget {
    /// In characters: what it adds to the sum that level 5 compares.
    pub fn length(&self) -> usize {
        match &self.content {
            Some(content) => content.chars().count(),
            None => self.text.chars().count() + self.value.chars().count(),
        }
    }
}

/// Where a widget stands in the tree, which levels 3 and 4 compare. GUICC calls this its cumulative
/// index sequence: that of its parent, and then its own position.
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
