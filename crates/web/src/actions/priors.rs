//! The weights that rank actions, all in one table.
//!
//! A weight says how likely an action is to lead somewhere new before anything like it has been
//! tried. A click on an ordinary button weighs 1. The planner counts the weight as one try of the
//! action's style signature, beside what the real tries have done.
//!
//! Every number here is a guess that puts actions in the order which its comment argues for. None
//! was measured by itself. A change to one changes the walks, so run the benchmarks after it.

use statewalk_core::ActionKind::{self, Control, Extra, Guess, Return, Shortcut};

use super::intent::Intent;
use crate::snapshot::{Affordance, Evidence, Locator};

/// An action's kind and weight, for the first control of its name on the page.
#[derive(Clone, Copy)]
pub(super) struct Prior(pub ActionKind, pub f32);

/// Text goes in before any click, since buttons often act on it.
pub const TYPING: Prior = Prior(Control, 1.5);
/// One field of several. Filling in the whole form covers it.
pub const TYPING_IN_A_FORM: Prior = Prior(Control, 0.5);
/// A date, colour or range, which is set and not typed.
pub const SETTING: Prior = Prior(Control, 0.5);
/// A whole form with valid values comes before its fields.
pub const FILLING: Prior = Prior(Control, 1.6);
/// Values from the page's own hints come right after the valid ones, in case those were refused.
pub const FILLING_BY_HINTS: Prior = Prior(Control, 1.5);
/// With the optional fields too, with another button, or what may be a toolbar and no form.
pub const FILLING_AGAIN: Prior = Prior(Extra, 0.4);
/// It follows the refusal at once, so this only counts where it is offered later.
pub const MENDING: Prior = Prior(Extra, 0.4);
/// Empty, odd, long and extreme values are mostly refused, so they seldom open a new page.
pub const AWKWARD_VALUES: Prior = Prior(Extra, 0.15);

/// A key that the markup or the handler's source names.
pub const KNOWN_KEY: Prior = Prior(Shortcut, 0.7);
/// A key such as Escape, where all that is known is that something listens for keys.
pub const USUAL_KEY: Prior = Prior(Shortcut, 0.1);

/// These two mostly lead to a page that has been seen.
pub const GOING_BACK: Prior = Prior(Return, 0.02);
pub const RELOADING: Prior = Prior(Return, 0.01);
/// Above those, since it is the only way on.
pub const CLOSING_A_POPUP: Prior = Prior(Shortcut, 0.1);
/// Waiting takes seconds, so it comes after whatever else the page offers.
pub const AWAITING_A_REDIRECT: Prior = Prior(Shortcut, 0.05);
/// A page with hardly a control is only there to be left, and may go in the middle of any other step.
pub const AWAITING_A_PASSING_PAGE: Prior = Prior(Shortcut, 5.0);
/// Most sockets bring nothing while nobody acts.
pub const AWAITING_NEWS: Prior = Prior(Guess, 0.02);
/// For an action that is only listed as avoided.
pub const NEVER: Prior = Prior(Extra, 0.0);
/// The StyleX paper's strategies have no weights.
pub const UNIFORM: Prior = Prior(Control, 1.0);

/// A stroke and a click on a canvas must both come before the click that chooses the next tool.
pub const STROKE_WITH_A_TOOL: Prior = Prior(Extra, 1.5);
pub const CLICK_WITH_A_TOOL: Prior = Prior(Extra, 1.2);
/// These three are what an editor of diagrams is for, and nothing else in it works without them.
pub const PLACING: Prior = Prior(Extra, 2.5);
pub const CONNECTING: Prior = Prior(Extra, 2.0);
pub const OPENING_A_THING: Prior = Prior(Guess, 1.5);
/// What was selected before the canvas came up is more often a setting than its tool.
pub const OLD_TOOL_FACTOR: f32 = 0.1;
/// Opening another section of the app runs more new code than most clicks do.
pub const SECTION_FACTOR: f32 = 1.1;
/// A form that saves something comes before any link that leads away from it.
pub const FORM_FACTOR: f32 = 3.0;
/// A button that sends a write does a whole job in one step.
pub const WRITE_FACTOR: f32 = 2.0;
/// Buttons such as "Add a link" in a form only change what the form holds.
pub const IN_A_FORM_FACTOR: f32 = 0.5;
/// Each section that the navigation leads to has jobs of its own, so it comes before a record's pages.
pub const NAVIGATION_FACTOR: f32 = 1.8;
/// A menu is how most apps reach their other sections.
pub const MENU_FACTOR: f32 = 1.5;
/// A further direction of a swipe or drag, or another spot of a canvas, mostly runs the same code.
pub const VARIATION_FACTOR: f32 = 0.25;
/// A drop of something that can be dragged, where nothing says that it is meant to be dropped.
pub const GUESSED_DROP_FACTOR: f32 = 0.5;
/// A control that only its style gives away is less certain than one with a role or a listener.
const STYLE_ONLY_FACTOR: f32 = 0.8;
/// A record is used before it is deleted.
const DELETION_FACTOR: f32 = 0.15;
/// "Cancel" takes away what there is to try beside it, so it comes late.
const CANCEL_FACTOR: f32 = 0.45;
/// The model's chance is clamped to this range, so it scales the odds by 1/3 to 9 and never
/// outweighs what the listeners say.
const CHANCE_RANGE: (f32, f32) = (0.25, 0.9);

/// For a gesture that the control is known to take.
pub(super) fn known(affordance: Affordance, evidence: Evidence, is_cancel: bool) -> Prior {
    use Affordance::*;
    let certainty = if evidence == Evidence::Style { STYLE_ONLY_FACTOR } else { 1.0 };
    // Most gestures take longer than a click, and more often do nothing new.
    let share = match affordance {
        Click | DoubleClick | RightClick | Draw | DragAndDrop => 1.0,
        Reveal | Tap | SelectText | Scroll => 0.7,
        Hover | Swipe | Drag | Wheel | LongPress => 0.3,
    };
    Prior(Control, certainty * if is_cancel { CANCEL_FACTOR } else { 1.0 } * share)
}

/// For a gesture that a listener on an ancestor may be meant for. `chance` is the model's.
pub(super) fn guessed(affordance: Affordance, evidence: Evidence, chance: Option<f32>) -> Prior {
    use Affordance::*;
    let weight = match (evidence, affordance) {
        // It may load more rows.
        (_, Scroll) => 0.3,
        // Its handler for going down starts a timer, though that may only be for a ripple.
        (_, LongPress) => 0.2,
        // The listener's source names this element.
        (Evidence::Mention, Click) => 0.6,
        // Few pages listen for these without meaning something by it.
        (_, DoubleClick | RightClick) => 0.1,
        // A listener on the whole page says almost nothing of one element.
        (Evidence::Far, _) => 0.01,
        // Of the remaining gestures, a named element's and a press of the button are the likeliest.
        (Evidence::Mention, _) | (_, Click | Draw) => 0.1,
        _ => 0.04,
    };
    // Bayes' rule. The chance is that for balanced classes, so its odds are a likelihood ratio.
    let updated =
        |chance: f32| weight * chance / (weight * chance + (1.0 - weight) * (1.0 - chance));
    Prior(Guess, chance.map_or(weight, |it| updated(it.clamp(CHANCE_RANGE.0, CHANCE_RANGE.1))))
}

/// Scales a click by what its control is for. Most of an app's code runs only on what was made.
pub(super) fn promise(intent: Intent) -> f32 {
    match intent {
        Intent::Create => 3.0,
        Intent::Edit | Intent::Commit | Intent::Choose => 1.5,
        _ => 1.0,
    }
}

/// Scales every action on a control.
pub(super) fn lateness(intent: Intent) -> f32 {
    if intent == Intent::Delete { DELETION_FACTOR } else { 1.0 }
}

/// For the `nth` option of a select, from 1. One handler takes them all, so each weighs less.
pub(super) fn option(nth: u8) -> Prior {
    Prior(Control, 1.0 / f32::from(nth).sqrt())
}

impl Prior {
    /// A variation of this action, with its weight scaled.
    pub fn extra(self, factor: f32) -> Self {
        Self(Extra, self.1 * factor)
    }

    /// The fifth "Delete" of a list weighs a fifth of the first. "Item 5" falls only by the square
    /// root, since names that differ in a number are less certain to do the same.
    pub fn weight_at(self, locator: &Locator) -> f32 {
        self.1 / (locator.position as f32).max((locator.position_among_similar as f32).sqrt())
    }
}
