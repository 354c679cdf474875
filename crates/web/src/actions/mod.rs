//! What can be done on a page, and doing it. `generator` lists a page's [`Action`]s, `priors`
//! weighs them, and `executor` carries one out. Start at [`Gesture`].
//!
//! Three more help to finish jobs: `intent` says what a control is for, `follow_ups` what comes after
//! a step, and `mending` what to do about a form that was refused.

mod dialog_variants;
mod executor;
mod follow_ups;
mod generator;
mod intent;
mod mending;
mod names;
mod priors;
mod recording;
mod surfaces;

use statewalk_core::Candidate;
use statewalk_heuristics::forms::Flavour;

use crate::browser::{OtherAnswer, Point};
pub(crate) use dialog_variants::{DialogVariants, split_key};
pub(crate) use executor::{ActionExecutor, LONG_PRESS, NEWS_TIMEOUT};
pub(crate) use follow_ups::{Effects, Transition, follow_ups};
pub(crate) use generator::{GeneratorContext, Sections, generate};
pub(crate) use intent::Intent;
use mending::Remedies;
pub(crate) use mending::{Answer, Mending};
pub(crate) use recording::{Call, LocatorChain, RecordedAction, RecordingEntry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Right,
    Down,
    Left,
    Up,
}

impl Direction {
    fn word(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Down => "down",
            Self::Left => "left",
            Self::Up => "up",
        }
    }

    fn vector(self) -> Point {
        match self {
            Self::Right => Point { x: 1.0, y: 0.0 },
            Self::Down => Point { x: 0.0, y: 1.0 },
            Self::Left => Point { x: -1.0, y: 0.0 },
            Self::Up => Point { x: 0.0, y: -1.0 },
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Gesture {
    Click,
    /// At these fractions of the control's width and height.
    ClickAt([f64; 2]),
    DoubleClick,
    RightClick,
    Hover,
    /// A hover that shows something by CSS, and so leaves no other trace.
    Reveal,
    /// Onto the control, and off it again.
    HoverAndLeave,
    Tap,
    /// With a finger, or else with the mouse.
    LongPress {
        by_touch: bool,
    },
    Swipe(Direction),
    Drag(Direction),
    /// From one spot of a surface to another.
    Draw,
    DragOnto(usize),
    Wheel(Direction),
    ScrollThrough,
    ScrollToEnd,
    SelectText,
    /// As in `aria-keyshortcuts`: `Escape`, `Control+k`.
    Press(String),
    /// The same, but to the page and not to the control.
    Shortcut(String),
    Type {
        text: String,
        enter: bool,
    },
    /// Gives a value to a field that takes no plain text, such as a date.
    Set(String),
    Select {
        option: usize,
    },
    /// The control is the form's first field. `submit` counts among its buttons.
    Fill {
        flavour: Flavour,
        submit: usize,
        remedies: Remedies,
    },
    /// Until the page goes elsewhere by itself.
    AwaitRedirect,
    /// Until a socket or a stream brings new controls.
    AwaitNews,
    Back,
    Reload,
    ClosePopup,
}

impl Gesture {
    pub fn is_on_a_control(&self) -> bool {
        !self.is_return() && !matches!(self, Self::AwaitRedirect | Self::AwaitNews)
    }

    /// Whether it leads back to an earlier page or window.
    pub fn is_return(&self) -> bool {
        matches!(self, Self::Back | Self::Reload | Self::ClosePopup)
    }
}

/// A candidate for the engine, and how to carry it out on the page that it was made for.
#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub candidate: Candidate,
    /// The key for baselines, which does not depend on ids or classes.
    pub stable_key: Option<String>,
    pub control: usize,
    pub gesture: Gesture,
    /// For a dialog that it raises, in place of the usual one.
    pub other_answer: Option<OtherAnswer>,
}
