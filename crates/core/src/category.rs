//! JWalk's three kinds of operation.

use serde::{Deserialize, Serialize};

/// Ordered by strength: an operation has the highest category that any of its calls earned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    /// It changed nothing.
    Observer,
    /// It changed something, and led to a known state.
    Transformer,
    /// It opened a new state.
    Constructor,
}

impl Category {
    pub(crate) fn of_call(changed: bool, reached_new_state: bool) -> Self {
        match (changed, reached_new_state) {
            (_, true) => Self::Constructor,
            (true, false) => Self::Transformer,
            (false, false) => Self::Observer,
        }
    }
}
