//! The 68 features of the paper's Table 1: 7 of place and size, 51 CSS values, and 10 switches.
//! Their values are worded alike whichever browser computed the style.

use serde::{Deserialize, Serialize};

/// The properties whose values are features as they are.
#[rustfmt::skip]
const VALUED: [&str; 51] = [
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

const SHAPE: [&str; 7] = ["x", "y", "width", "height", "depth", "descendants", "subtree height"];
pub(crate) const SHAPE_FEATURES: usize = SHAPE.len();
pub(crate) const STYLE_FEATURES: usize = VALUED.len() + SWITCHES.len();
pub(crate) const FEATURES: usize = SHAPE_FEATURES + STYLE_FEATURES;

/// Each is on if one of its properties has another value than the one given.
#[rustfmt::skip]
const SWITCHES: [(&str, &[(&str, &str)]); 10] = [
    ("has animation", &[("animation-name", "none"), ("transition-property", "all")]),
    ("has background", &[("background-color", "rgba(0, 0, 0, 0)"), ("background-image", "none")]),
    ("has border", &[
        ("border-top-style", "none"), ("border-right-style", "none"),
        ("border-bottom-style", "none"), ("border-left-style", "none"),
    ]),
    ("has outline", &[("outline-style", "none")]),
    ("has box-shadow", &[("box-shadow", "none")]),
    ("has text-decoration", &[("text-decoration-line", "none")]),
    ("has touch-action", &[("touch-action", "auto")]),
    ("has transform", &[("transform", "none")]),
    ("has will-change", &[("will-change", "auto")]),
    ("has z-index", &[("z-index", "auto")]),
];

/// Those of the shape, then those of [`values`].
pub(crate) fn feature_names() -> impl Iterator<Item = &'static str> {
    SHAPE.into_iter().chain(VALUED).chain(SWITCHES.map(|(name, _)| name))
}

pub(crate) fn values(style: &Style) -> [&str; STYLE_FEATURES] {
    std::array::from_fn(|feature| match VALUED.get(feature) {
        Some(property) => normalised(property, style.0.get(feature).map_or("", String::as_str)),
        None => {
            let (_, defaults) = SWITCHES[feature - VALUED.len()];
            let is_set = |(property, default): &(&str, &str)| {
                !["", default].contains(&value_of(style, property))
            };
            if defaults.iter().any(is_set) { "yes" } else { "no" }
        }
    })
}

pub(crate) fn has_pointer_cursor(style: &Style) -> bool {
    value_of(style, "cursor") == "pointer"
}

fn value_of<'a>(style: &'a Style, property: &str) -> &'a str {
    let value = properties().zip(&style.0).find(|(name, _)| *name == property);
    value.map_or("", |(_, value)| normalised(property, value))
}

fn normalised<'a>(property: &str, value: &'a str) -> &'a str {
    let mut prefixes = ["-webkit-", "-moz-", "-internal-"].into_iter();
    let value = prefixes.find_map(|prefix| value.strip_prefix(prefix)).unwrap_or(value);
    match (property, value) {
        // No model may lean on these: Firefox lacks the first, and only Chromium inherits the second.
        ("text-size-adjust" | "user-select", _) => "auto",
        // Firefox gives these to list items, form controls and options, where Chromium does not.
        ("text-align", "left") => "start",
        ("text-rendering", "optimizelegibility") => "auto",
        (_, "inset") if property.starts_with("border") => "solid",
        ("will-change", "fixed-pos-containing-block") => "auto",
        // A list of pictures ends with the keyword that they stand for.
        ("cursor", _) => value.rsplit(", ").next().unwrap_or(value),
        ("opacity", "0" | "1") | ("flex-grow", "0") => value,
        ("opacity" | "flex-grow", _) => "some",
        _ => value,
    }
}
