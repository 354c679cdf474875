//! Reads from a Grid's status whether it has room for a browser.

use serde_json::Value;

use crate::browser::chromium;
use crate::browser::program::Kind;
use crate::browser::wire::{items, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Supply {
    Free,
    Full,
    /// It may yet start a node, as a Grid that scales does.
    NoNode,
}

impl Supply {
    /// A Grid that does not list its nodes is taken to have room.
    pub fn of(status: &Value, kind: Kind) -> Self {
        let names: &[&str] = match kind {
            Kind::Chromium => &chromium::NAMES_IN_A_GRID.map(|(name, _)| name),
            Kind::Firefox => &["firefox"],
        };
        let fits = |slot: &Value| names.contains(&text(&slot["stereotype"]["browserName"]));
        let has_room = |node: &&Value| {
            let taken = items(&node["slots"]).filter(|slot| !slot["session"].is_null()).count();
            node["maxSessions"].as_u64().is_none_or(|most| (taken as u64) < most)
                && items(&node["slots"]).any(|slot| fits(slot) && slot["session"].is_null())
        };
        let up = items(&status["nodes"]).filter(|node| node["availability"] == "UP");
        let fitting = Vec::from_iter(up.filter(|node| items(&node["slots"]).any(fits)));
        if !status["nodes"].is_array() || fitting.iter().any(has_room) {
            Self::Free
        } else if fitting.is_empty() {
            Self::NoNode
        } else {
            Self::Full
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_free_slot_counts_only_on_a_node_that_is_up_and_has_room() {
        let slot =
            |name, session| json!({ "stereotype": { "browserName": name }, "session": session });
        let slots = [slot("MicrosoftEdge", Value::Null), slot("safari", json!({}))];
        let supply = |availability, most, kind| {
            let node = json!({ "availability": availability, "maxSessions": most, "slots": slots });
            Supply::of(&json!({ "nodes": [node] }), kind)
        };
        assert_eq!(supply("UP", 2, Kind::Chromium), Supply::Free);
        assert_eq!(supply("UP", 1, Kind::Chromium), Supply::Full);
        assert_eq!(supply("DOWN", 2, Kind::Chromium), Supply::NoNode);
        assert_eq!(supply("UP", 2, Kind::Firefox), Supply::NoNode);
    }
}
