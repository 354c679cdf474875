//! The five comparison levels of GUICC, as the paper defines them.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use super::{Screen, Signature};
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
    let children = screen.children();
    let route = app.and_text(&screen.route);
    let (mut layout, mut executable) = (route, Fingerprint::default());
    // Each index sequence is carried as its hash, so that depth costs nothing.
    let top = (!screen.widgets.is_empty()).then_some((0, Fingerprint::default()));
    let mut queue: VecDeque<_> = top.into_iter().collect();
    while let Some((index, sequence)) = queue.pop_front() {
        let widget = &screen.widgets[index];
        if children[index].is_empty() {
            let parent = widget.parent.and_then(|parent| screen.widgets.get(parent));
            let events = widget.events | parent.map_or(0, |parent| parent.events);
            if events != 0 {
                executable = executable.and(sequence.0).and(events.into());
            }
        } else {
            layout = layout.and(sequence.0);
            let numbered = children[index].iter().zip(0..);
            queue.extend(numbered.map(|(child, position)| (*child, sequence.and(position))));
        }
    }
    let controls = layout.and(executable.0);
    [app, route, layout, controls, controls.and(content(screen, &children).0)]
}

/// The summed length of all text, and the text of each list's first item.
fn content(screen: &Screen, children: &[Vec<usize>]) -> Fingerprint {
    let mut length = 0;
    let mut first_items = Fingerprint::default();
    let mut in_first_item = vec![false; screen.widgets.len()];
    for (index, widget) in screen.widgets.iter().enumerate() {
        length += (widget.text.chars().count() + widget.value.chars().count()) as u64;
        if in_first_item[index] {
            first_items = first_items.and_text(&widget.text);
        }
        for (position, child) in children[index].iter().enumerate() {
            in_first_item[*child] = in_first_item[index] || (widget.is_list && position == 0);
        }
    }
    first_items.and(length)
}
