//! The baseline of an app with a screen: a few long walks that cover every transition.

mod atlas;
mod check;
mod cutting;
mod questions;
mod record;
mod restore;
mod steady;

use std::collections::BTreeSet;

pub(crate) use check::check_by;
pub use check::{Afterwards, check};
pub use cutting::{Piece, pieces};
pub use record::propose;
pub(super) use restore::restore;

use super::{Difference, Masks, matches};
use crate::explore::Walker;
use crate::journal::Ended;
use crate::{Observation, Target};

/// The key of a tour's first stop.
pub const OPEN: &str = "open the app";
/// The one line of a screen that is no more.
const GONE: &str = "outcome the app was left, or showed an error page";

/// A screen as a user sees it, with nothing that a refactoring would change.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Each starts with its kind: `route`, `title`, `heading`, `text` or a control's role.
    pub lines: Vec<String>,
    /// For each offer, a key that goes by nothing invisible, if there is one.
    pub keys: Vec<Option<String>>,
}

impl Description {
    /// For a target that does not describe its screens itself.
    pub(crate) fn of(seen: &Observation) -> Self {
        let widgets = seen.screen.widgets.iter().filter_map(|widget| match widget {
            _ if widget.is_heading => Some(format!("heading {}", widget.name)),
            _ if widget.events != 0 => {
                Some(format!("control {:?} {}", widget.name, widget.value).trim_end().into())
            }
            _ => (!widget.text.is_empty()).then(|| format!("text {}", widget.text)),
        });
        Self {
            lines: std::iter::once(format!("route {}", seen.screen.route)).chain(widgets).collect(),
            keys: seen.offers.iter().map(|offer| Some(offer.key.clone())).collect(),
        }
    }
}

/// What came of a step: the lines of the screen, or `None` if it could not be taken.
type Seen = Option<Vec<String>>;

/// Takes the step with this key, and returns its label with what the screen then shows.
fn take<T: Target>(walker: &mut Walker<T>, key: &str) -> Result<(String, Seen), Ended<T::Error>> {
    let label = if key == OPEN {
        walker.reset().map(|_| OPEN.to_owned())?
    } else {
        let Some(offer) = offer_for(walker, key) else { return Ok((String::new(), None)) };
        let label = walker.offers()[offer].label.clone();
        if walker.perform(offer)?.is_none() {
            return Ok((label, None));
        }
        label
    };
    Ok((
        label,
        Some(walker.description().map_or_else(|| vec![GONE.into()], |seen| seen.lines.clone())),
    ))
}

fn offer_for<T: Target>(walker: &Walker<T>, key: &str) -> Option<usize> {
    walker.description()?.keys.iter().position(|own| own.as_deref() == Some(key))
}

/// Stands for a step that could not be taken.
fn missing_action(label: &str) -> Difference {
    Difference { missing: vec![format!("action {label}")], extra: Vec::new() }
}

/// Compares two screens, but for what never counts.
fn compare(
    expected: &[String],
    actual: &[String],
    fleeting: &BTreeSet<String>,
    masks: &Masks,
) -> Difference {
    let counting = |lines: &[String]| -> Vec<String> {
        let masked = lines.iter().map(|line| masks.by_user(line));
        masked.filter(|line| !fleeting.iter().any(|pattern| matches(pattern, line))).collect()
    };
    Difference::between(&counting(expected), &counting(actual))
}

/// Whether a difference undoes most of what the step was to do, so that the tour cannot go on.
fn derails(difference: &Difference, before: &[String], expected: &[String]) -> bool {
    let effect = Difference::between(before, expected);
    let undone = effect.extra.iter().filter(|line| difference.missing.contains(line)).count()
        + effect
            .missing
            .iter()
            .filter(|line| difference.extra.iter().any(|extra| matches(line, extra)))
            .count();
    let is_elsewhere =
        difference.extra.iter().any(|line| line.starts_with("route ") || line == GONE);
    !before.is_empty() && (is_elsewhere || 2 * undone > effect.len())
}
