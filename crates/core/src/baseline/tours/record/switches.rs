//! The steps that hide a part of the app for good, such as one that closes a sidebar whose state the
//! server keeps. Recording undoes them, or all that is in that part would be out of reach.

use std::collections::BTreeSet;

use crate::moves::Move;
use crate::{ActionId, Graph, ViewId};

/// Fewer controls come and go with any data.
const MIN_HIDDEN: usize = 5;

pub(super) struct Switch {
    /// The run's step before it, which may be what shows its control.
    pub opener: Option<ActionId>,
    pub action: ActionId,
    /// The keys of the offers that it took away.
    hidden: BTreeSet<String>,
}

impl Switch {
    /// Whether most of what it hides is missing among the offers with these keys.
    pub fn is_off<'k>(&self, offered: impl Iterator<Item = &'k String>) -> bool {
        2 * offered.filter(|key| self.hidden.contains(*key)).count() < self.hidden.len()
    }
}

/// Each took away offers that the app had opened with, and that it lacked when it was next opened.
pub(super) fn switches_in(graph: &Graph) -> Vec<Switch> {
    let keys = |view: Option<ViewId>| -> BTreeSet<String> {
        let offers = view.into_iter().flat_map(|view| &graph[view].offers);
        offers.map(|action| graph[*action].key.clone()).collect()
    };
    let mut switches = Vec::new();
    for [walk, next] in graph.moves.walks().array_windows() {
        let mut lost = &keys(walk[0].arrival()) - &keys(next[0].arrival());
        for [earlier, made] in walk.array_windows().rev() {
            let (Move::Act(from, action, _), Some(to), true) =
                (made, made.arrival(), lost.len() >= MIN_HIDDEN)
            else {
                continue;
            };
            let hidden = &(&keys(Some(*from)) - &keys(Some(to))) & &lost;
            if hidden.len() >= MIN_HIDDEN {
                lost = &lost - &hidden;
                let opener =
                    if let Move::Act(_, opener, _) = earlier { Some(*opener) } else { None };
                switches.push(Switch { opener, action: *action, hidden });
            }
        }
    }
    switches
}
