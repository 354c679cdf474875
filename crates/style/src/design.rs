//! The labelled elements of one site, which models are trained and judged on.

use serde::{Deserialize, Serialize};

use crate::{Error, Shape, Style, properties};

/// Raise it when [`properties`] or the meaning of a field changes.
const VERSION: u32 = 1;
/// A larger design weighs as much as this many elements.
pub(crate) const MAX_DESIGN_WEIGHT: usize = 1000;

/// The weight of each element, in a design that has this many.
pub(crate) fn element_weight(elements: usize) -> f64 {
    MAX_DESIGN_WEIGHT as f64 / elements.max(MAX_DESIGN_WEIGHT) as f64
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub name: String,
    /// Related designs share this, and are kept on one side of a split.
    pub family: String,
    pub styles: Vec<Style>,
    pub samples: Vec<Sample>,
    /// Empty if it was collected without markup. It then trains only the trees.
    #[serde(default)]
    pub markups: Vec<Markup>,
}

/// What the markup model sees of an element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Markup {
    /// An earlier index into the design's markups.
    pub parent: Option<usize>,
    /// Separated by spaces. See page/markup.js in the web crate.
    pub tokens: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// An index into the design's styles.
    pub style: usize,
    pub shape: Shape,
    /// An index into the design's markups.
    #[serde(default)]
    pub markup: Option<usize>,
    /// The [bits](crate::Event::bit) of the events that it takes.
    pub events: u8,
    /// It is a link or a button, or lies in one.
    pub is_default: bool,
}

impl Sample {
    pub(crate) fn takes(&self, event: Event) -> bool {
        self.events & event.bit() != 0
    }
}

#[derive(Serialize)]
struct File<'a> {
    statewalk_design: u32,
    #[serde(flatten)]
    design: &'a Design,
}

#[derive(Deserialize)]
struct Header {
    statewalk_design: u32,
}

impl Design {
    /// Of a design's file, without the dot.
    pub const EXTENSION: &str = "design";

    /// JSON, with the format's version as `statewalk_design`.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Strings, numbers and lists always have a JSON form.
        serde_json::to_vec(&File { statewalk_design: VERSION, design: self }).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |error: serde_json::Error| Error::DamagedDesign(error.to_string());
        match serde_json::from_slice::<Header>(bytes) {
            Ok(Header { statewalk_design: VERSION }) => {}
            Ok(Header { statewalk_design: found }) => {
                return Err(Error::DesignVersion { found, known: VERSION });
            }
            Err(error) if bytes.starts_with(br#"{"statewalk_design""#) => {
                return Err(damaged(error));
            }
            Err(_) => return Err(Error::NoDesign),
        }
        let design: Self = serde_json::from_slice(bytes).map_err(damaged)?;
        design.check()?;
        Ok(design)
    }

    pub fn has_markup(&self) -> bool {
        !self.markups.is_empty() && !self.samples.is_empty()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let count = properties().count();
        let lacks_markup = |sample: &Sample| {
            sample.markup.map_or(self.has_markup(), |index| index >= self.markups.len())
        };
        let is_orphan = |(index, markup): (usize, &Markup)| markup.parent >= Some(index);
        if self.styles.iter().any(|style| style.0.len() != count) {
            Err(Error::DamagedDesign(format!("a style does not have {count} values")))
        } else if self.samples.iter().any(|sample| sample.style >= self.styles.len()) {
            Err(Error::DamagedDesign("an element's style is missing".into()))
        } else if self.samples.iter().any(lacks_markup) {
            Err(Error::DamagedDesign("an element's markup is missing".into()))
        } else if self.markups.iter().enumerate().any(is_orphan) {
            Err(Error::DamagedDesign("a markup does not come after its parent".into()))
        } else {
            Ok(())
        }
    }
}

/// The five events that are predicted, in the order in which StyleX tries them on one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Event {
    Click,
    MouseOver,
    MouseOut,
    MouseDown,
    TouchStart,
}

impl Event {
    pub const ALL: [Self; 5] =
        [Self::Click, Self::MouseOver, Self::MouseOut, Self::MouseDown, Self::TouchStart];

    /// The event's name in the DOM.
    pub fn name(self) -> &'static str {
        ["click", "mouseover", "mouseout", "mousedown", "touchstart"][self as usize]
    }

    /// Its place in [`Sample::events`](crate::Sample::events).
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}
