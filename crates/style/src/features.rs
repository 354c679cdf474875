//! The 68 features of the paper's Table 1: 7 of place and size, 51 CSS values, and 10 switches.

use serde::{Deserialize, Serialize};

/// The properties whose values are features as they are.
#[rustfmt::skip]
pub(crate) const VALUED: [&str; 51] = [
    "align-content", "align-items", "align-self", "backface-visibility", "border-block-end-style",
    "border-block-start-style", "border-bottom-style", "border-collapse", "border-inline-end-style",
    "border-inline-start-style", "border-left-style", "border-right-style", "border-top-style",
    "box-sizing", "clear", "cursor", "display", "flex-direction", "flex-grow", "flex-wrap", "float",
    "font-style", "font-weight", "hyphens", "justify-content", "list-style-position",
    "list-style-type", "mix-blend-mode", "object-fit", "opacity", "outline-style", "overflow-wrap",
    "overflow-x", "overflow-y", "pointer-events", "position", "resize", "table-layout",
    "text-align", "text-decoration-line", "text-decoration-style", "text-overflow",
    "text-rendering", "text-size-adjust", "text-transform", "transform-style", "unicode-bidi",
    "user-select", "visibility", "white-space", "word-break",
];

/// The other properties that the switches are read from, or that tell styles apart.
#[rustfmt::skip]
const FURTHER: [&str; 11] = [
    "animation-name", "transition-property", "background-color", "background-image",
    "border-top-color", "border-top-width", "box-shadow", "touch-action", "transform",
    "will-change", "z-index",
];

/// The CSS properties that a page is asked for, in the order of a [`Style`]'s values.
pub fn properties() -> impl Iterator<Item = &'static str> {
    VALUED.into_iter().chain(FURTHER)
}

/// The computed values of [`properties`]. One that the browser does not know is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Style(pub Vec<String>);

impl Style {
    /// In how many properties the two differ.
    pub fn distance(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).filter(|(own, theirs)| own != theirs).count()
    }
}

/// The box's x, y, width and height in the page, the depth in the DOM, the number of descendants,
/// and the height of the subtree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape(pub [i32; 7]);
