//! What an app shows, in a form that every target can give, and the ways of telling whether two
//! screens are one state.
//!
//! Start with [`Screen`]. `levels` has the five fixed levels of the GUICC paper. `auto` is the
//! default level, which `features` refines when a state has to be split. [`mask`] takes out of text
//! what varies by itself.

mod auto;
mod features;
mod levels;
pub mod mask;

use serde::{Deserialize, Serialize};

pub(crate) use auto::Structure;
pub use features::ViewFeatures;
pub(crate) use features::{Feature, FeatureStore, Features};
pub use levels::{Comparison, Level, Part, Place, compare};

use crate::Fingerprint;

/// Enough to name a screen and to find it, while a long article's outline stays out of the store.
const MAX_HEADINGS: usize = 12;
const MAX_HEADING_LENGTH: usize = 120;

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
    /// At GUICC's five levels. Each includes those before it.
    pub levels: [Fingerprint; 5],
    /// At the level `auto`, or of the markup if the screen has that.
    pub identity: Fingerprint,
    /// As `identity`, but without hints and the names in the rows of lists.
    pub outline: Fingerprint,
    /// Of all values and text, without clocks and ids. Screens of one state differ in this.
    pub details: Fingerprint,
}

impl Fingerprints {
    /// `app` stands for the screen's own, whose port may differ when a run is resumed.
    pub(crate) fn of(
        screen: &Screen,
        app: Fingerprint,
        structure: &Structure,
        features: &Features,
    ) -> Self {
        Self {
            levels: levels::fingerprints(screen, app),
            identity: screen.markup.unwrap_or_else(|| structure.identity()),
            outline: structure.outline,
            details: features.details,
        }
    }

    pub(crate) fn at(&self, level: Level) -> Fingerprint {
        level.index().map_or(self.identity, |index| self.levels[index])
    }
}

impl Screen {
    /// The first distinct headings, in order.
    pub(crate) fn headings(&self) -> Vec<String> {
        let mut headings = Vec::new();
        for widget in self.widgets.iter().filter(|widget| widget.is_heading) {
            let name = String::from_iter(widget.name.trim().chars().take(MAX_HEADING_LENGTH));
            if headings.len() < MAX_HEADINGS && !name.is_empty() && !headings.contains(&name) {
                headings.push(name);
            }
        }
        headings
    }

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
