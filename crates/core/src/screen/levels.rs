//! The five comparison levels of GUICC, as the paper defines them.

use std::fmt;
use std::str::FromStr;

use super::{Part, Screen, Signature, Widget};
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

const LADDER: [Level; 5] =
    [Level::App, Level::Route, Level::Layout, Level::Controls, Level::Content];

impl Level {
    /// Its place on the ladder, from 0. `Auto` and `Markup` have none.
    pub(super) fn rung(self) -> Option<usize> {
        LADDER.iter().position(|level| *level == self)
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut levels = LADDER.into_iter().chain([Self::Auto, Self::Markup]);
        levels.find(|level| level.to_string() == text).ok_or_else(|| {
            format!("{text:?} is not a level: use auto, a number from 1 to 5, or dom")
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rung() {
            Some(rung) => write!(formatter, "{}", rung + 1),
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
    let differing = match highest.rung() {
        None if highest == Level::Markup => (known.markup != seen.markup).then_some(highest),
        None => {
            (Signature::of(known).identity() != Signature::of(seen).identity()).then_some(highest)
        }
        Some(top) => {
            let app = Fingerprint::of(&known.app);
            let (known, seen) = (fingerprints(known, app), fingerprints(seen, app));
            (0..=top).find(|rung| known[*rung] != seen[*rung]).map(|rung| LADDER[rung])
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
