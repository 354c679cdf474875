//! What the executor really did, and to which elements, so that it can be exported as a test.

use serde::Deserialize;
use statewalk_heuristics::forms::Field;

use super::Gesture;
use crate::browser::Point;
use crate::snapshot::Control;

pub(crate) enum RecordedAction {
    /// A gesture that needs no further detail. A `Set` stands for any text that goes in at once.
    Gesture(Gesture),
    /// Text that goes in key by key.
    Keys(String),
    /// An option of a select: by its label if that is unique, or else by its index.
    Choose(Result<String, usize>),
    ScrollTo(f64),
    Open(String),
    Blur,
    /// The pointer leaves whatever it is on.
    PointAway,
    /// The config's step for signing in with this index begins.
    SignInStep(usize),
}

impl RecordedAction {
    pub(super) fn typing(control: &Control, text: &str) -> Self {
        // A handler that names no key may mask the input, or act on each letter.
        let listens = control.keys.as_ref().is_some_and(Vec::is_empty);
        let is_refused = control.is_field_of(&["number"]) && text.parse::<f64>().is_err();
        let is_short_line = text.len() <= 40 && !text.contains(char::is_control);
        if !text.is_empty() && (is_refused || (listens && is_short_line)) {
            Self::Keys(text.into())
        } else {
            Self::Gesture(Gesture::Set(text.into()))
        }
    }

    pub(super) fn choosing(control: &Control, option: usize) -> Self {
        let choices = || control.field.iter().flat_map(|field| &field.choices);
        let label = choices().find(|choice| choice.index == option).map(|choice| &choice.label);
        let is_significant = |label: &&String| {
            (1..80).contains(&label.len())
                && choices().filter(|choice| choice.label == **label).count() == 1
        };
        Self::Choose(label.filter(is_significant).cloned().ok_or(option))
    }
}

pub(crate) struct RecordingEntry {
    pub action: RecordedAction,
    /// `None` if Playwright cannot reach it.
    pub element: Option<TargetElement>,
    /// The field that it was done to.
    pub field: Option<Field>,
    /// How far a drag or a swipe went.
    pub travel: Point,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TargetElement {
    pub calls: LocatorChain,
    /// Where to point within the element, unless its centre will do.
    pub position: Option<Point>,
    pub is_forced: bool,
}

/// A chain of Playwright's locator calls. An empty one stands for the page itself.
#[derive(Default, Deserialize)]
pub(crate) struct LocatorChain(pub Vec<Call>);

/// See page/locate.js.
#[derive(Deserialize)]
pub(crate) struct Call {
    pub method: String,
    #[serde(default)]
    pub text: String,
    pub name: Option<String>,
    #[serde(default)]
    pub r#match: String,
    #[serde(default)]
    pub index: usize,
}
