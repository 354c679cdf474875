//! The baseline of an app with a screen: a few long walks that cover every transition.

mod atlas;
mod check;
mod compare;
mod cutting;
mod listing;
mod questions;
mod record;
mod restore;
mod steady;
mod steps;

use std::ops::Range;

pub(crate) use check::check_by;
pub use check::{Afterwards, check};
pub use cutting::{Piece, pieces, steady_tours};
pub use listing::MAX_ROW;
pub(crate) use record::propose_by;
pub use record::{Recorded, propose};
pub(super) use restore::restore;

use super::Difference;
use crate::Observation;

/// The key of a tour's first stop.
pub const OPEN: &str = "open the app";
/// The key of the step that loads the same page again.
pub const RELOAD: &str = "reload the page";

/// A screen as a user sees it, with nothing that a refactoring would change.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Each starts with its kind: `route`, which is first, `title`, `heading`, `text` or a control's role.
    pub lines: Vec<String>,
    /// The lines of each row of each list. A list comes before those within it.
    pub lists: Vec<Vec<Range<usize>>>,
    /// For each offer, a key that goes by nothing invisible, if there is one. Only the controls in
    /// rows of typed text may share one.
    pub keys: Vec<Option<String>>,
    /// The keys that some offers have where typed text is not traced, as in the run.
    pub aliases: Vec<(usize, String)>,
    /// The writes and the failed reads of the step that led here, such as `POST /notes 303`.
    pub requests: Vec<String>,
    /// The server has taken one of the writes.
    pub has_written: bool,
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
            ..Self::default()
        }
    }
}

/// Stands for a step that could not be taken.
fn missing_action(label: &str) -> Difference {
    Difference { missing: vec![format!("action {label}")], extra: Vec::new() }
}
