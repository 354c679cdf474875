//! The ways of choosing and ordering elements: statewalk's own, and the four of the StyleX paper.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use statewalk_core::Order;
use statewalk_core::screen::Level;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// Listeners, with the model as a prior.
    #[default]
    Default,
    /// Links and buttons, in the order of the document.
    Def,
    /// Every element, in random order.
    Rnd,
    /// What the model takes for clickable, rarest style signature first.
    StylexClick,
    /// The same, with all five events.
    StylexEvents,
}

const NAMES: [(Strategy, &str); 5] = [
    (Strategy::Default, "default"),
    (Strategy::Def, "def"),
    (Strategy::Rnd, "rnd"),
    (Strategy::StylexClick, "stylex-click"),
    (Strategy::StylexEvents, "stylex-events"),
];

impl Strategy {
    /// The paper's strategies read no listeners, and put nothing into the page's own world.
    pub(crate) fn hooks_the_page(self) -> bool {
        self == Self::Default
    }

    /// The paper's strategies take any change of the DOM for a new state.
    pub fn usual_level(self) -> Level {
        if self == Self::Default { Level::Auto } else { Level::Markup }
    }

    pub(crate) fn order(self) -> Order {
        match self {
            Self::Default => Order::Promising,
            Self::Def => Order::Listed,
            Self::Rnd => Order::Random,
            Self::StylexClick | Self::StylexEvents => Order::RarestSignature,
        }
    }
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = NAMES.iter().find(|(_, name)| *name == text);
        known.map(|(strategy, _)| *strategy).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            format!("{text:?} is not a strategy for a web app: write one of {names}")
        })
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(NAMES[*self as usize].1)
    }
}
