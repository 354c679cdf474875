//! Tells the in-page script which elements have real event listeners, which no page can see.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::tab::{Tab, Trouble};
use super::thrown::items;
use super::watch::text;
use crate::scripts;

/// The events behind each bit of a widget's `events`, lowest bit first.
const KINDS: [&[&str]; 5] = [
    &["click", "mousedown", "mouseup", "pointerdown", "pointerup"],
    &["dblclick"],
    &["contextmenu"],
    &["keydown", "keyup", "keypress"],
    &["input", "change"],
];
/// A node with this many listeners is a framework's root, which listens on behalf of others.
const LISTENERS_OF_A_ROOT: u32 = 40;
const MOST_NODES: usize = 5000;

/// What the reader of one document has been told.
#[derive(Default)]
pub(super) struct Listeners {
    context: u64,
    document: Value,
    told: BTreeMap<u64, Told>,
}

struct Told {
    handle: Value,
    bits: u32,
}

impl Listeners {
    /// Sends the reader what has changed since the last call.
    pub fn refresh(&mut self, tab: &mut Tab) -> Result<(), Trouble> {
        let context = tab.watch.reader_context;
        if self.context != context {
            // From the page's own world. Asked about an isolated world's document, Chromium 156
            // mixes up the two worlds' wrappers, and crashes at a later garbage collection.
            let expression = scripts::marked("document");
            let mut found = tab.call("Runtime.evaluate", json!({ "expression": expression }))?;
            *self = Self {
                context,
                document: found["result"]["objectId"].take(),
                told: BTreeMap::new(),
            };
        }
        let query = json!({ "objectId": self.document, "depth": -1, "pierce": true });
        let now = bits_by_node(&tab.call("DOMDebugger.getEventListeners", query)?);

        let new: Vec<u64> =
            now.keys().copied().filter(|node| !self.told.contains_key(node)).collect();
        let resolve = |node| json!({ "backendNodeId": node, "executionContextId": context });
        let ids: Vec<u64> =
            new.iter().map(|node| tab.send("DOM.resolveNode", resolve(node))).collect();
        for (node, resolved) in new.iter().zip(tab.replies(&ids, Duration::ZERO)?) {
            let handle =
                resolved.map_or(Value::Null, |mut found| found["object"]["objectId"].take());
            self.told.insert(*node, Told { handle, bits: 0 });
        }

        let (mut changed_bits, mut handles) = (Vec::new(), Vec::new());
        for (node, told) in &mut self.told {
            let bits = now.get(node).copied().unwrap_or(0);
            if std::mem::replace(&mut told.bits, bits) != bits && told.handle.is_string() {
                changed_bits.push(bits);
                handles.push(json!({ "objectId": told.handle }));
            }
        }
        if !handles.is_empty() {
            handles.insert(0, json!({ "value": changed_bits }));
            let call = json!({
                "functionDeclaration": "__statewalk.noteListeners",
                "executionContextId": context,
                "arguments": handles,
            });
            tab.send("Runtime.callFunctionOn", call);
        }
        Ok(())
    }
}

fn bits_by_node(reply: &Value) -> BTreeMap<u64, u32> {
    let mut nodes = BTreeMap::<u64, (u32, u32)>::new();
    for listener in items(&reply["listeners"]) {
        let Some(node) = listener["backendNodeId"].as_u64() else { continue };
        let kind = KINDS.iter().position(|events| events.contains(&text(&listener["type"])));
        let (bits, count) = nodes.entry(node).or_default();
        *bits |= kind.map_or(0, |kind| 1 << kind);
        *count += 1;
    }
    let own =
        nodes.into_iter().filter(|(_, (bits, count))| *bits != 0 && *count < LISTENERS_OF_A_ROOT);
    own.map(|(node, (bits, _))| (node, bits)).take(MOST_NODES).collect()
}
