//! A neutral picture of what an app shows, and the ways of comparing two of them.

mod auto;
mod composition;
mod kept_marks;
mod levels;
mod marks;
pub mod mask;

use serde::{Deserialize, Serialize};

pub(crate) use auto::Signature;
pub use composition::{Part, Place};
pub use levels::{Comparison, Level, compare};

pub(crate) use kept_marks::KeptMarks;
pub use kept_marks::ViewMarks;
pub(crate) use marks::{Mark, Marks};

use crate::Fingerprint;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Screen {
    /// A page's origin, or a package.
    pub app: String,
    /// A page's path and hash route, or an activity.
    pub route: String,
    /// For people only: no comparison reads it.
    pub title: String,
    /// The visible widget tree, parents before their children.
    pub widgets: Vec<Widget>,
    /// Of the route and the whole document, seen or not. Only [`Level::Markup`] needs it.
    pub markup: Option<Fingerprint>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Widget {
    /// The index of the parent, which comes earlier.
    pub parent: Option<usize>,
    pub role: String,
    /// What a control or heading is called.
    pub name: String,
    /// What tells a nameless control from others, such as its id. It may yet prove random.
    pub hint: String,
    /// Its own text, without that of its children.
    pub text: String,
    /// What a field holds, or whether a switch is on.
    pub value: String,
    /// All that level 5 reads of it, where that is not just its text and value.
    pub content: Option<String>,
    /// One bit for each kind of event that it takes. The target chooses the bits.
    pub events: u32,
    pub is_heading: bool,
    /// Its children are rows.
    pub is_list: bool,
    /// It is a list of data, of which only the rows in sight are known.
    pub is_feed: bool,
    /// It is the chosen one of a set of tabs.
    pub is_current: bool,
}

/// A screen's fingerprints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprints {
    /// At the five literal levels. Each includes those before it.
    pub levels: [Fingerprint; 5],
    /// At the level `auto`, or of the markup if the screen has that.
    pub identity: Fingerprint,
    /// The same, but blind to hints, and to what the rows of lists are called.
    pub outline: Fingerprint,
    /// Of all values and text, without clocks and ids. Screens of one state differ in this.
    pub details: Fingerprint,
}

impl Fingerprints {
    /// `app` stands for the screen's own, whose port may differ when a run is resumed.
    pub(crate) fn of(
        screen: &Screen,
        app: Fingerprint,
        signature: &Signature,
        marks: &Marks,
    ) -> Self {
        Self {
            levels: levels::fingerprints(screen, app),
            identity: screen.markup.unwrap_or_else(|| signature.identity()),
            outline: signature.outline,
            details: marks.details,
        }
    }

    pub(crate) fn at(&self, level: Level) -> Fingerprint {
        level.rung().map_or(self.identity, |rung| self.levels[rung])
    }
}

impl Screen {
    /// The children of each widget, in order.
    fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.widgets.len()];
        for (index, widget) in self.widgets.iter().enumerate() {
            if let Some(parent) = widget.parent.filter(|parent| *parent < index) {
                children[parent].push(index);
            }
        }
        children
    }
}
