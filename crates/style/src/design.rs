//! The labelled elements of one site, which models are trained and judged on.

use serde::{Deserialize, Serialize};

use crate::{Shape, Style};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub name: String,
    /// Related designs share this, and are kept on one side of a split.
    pub family: String,
    pub styles: Vec<Style>,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// An index into the design's styles.
    pub style: usize,
    pub shape: Shape,
    /// The [bits](crate::Event::bit) of the events that it takes.
    pub events: u8,
    /// It is a link or a button, or lies in one. Only evaluation reads this.
    pub is_default: bool,
}
