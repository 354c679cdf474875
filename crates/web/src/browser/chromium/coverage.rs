//! Keeps track of a tab's scripts, and takes V8's block coverage of them.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use statewalk_core::screen::mask;
use statewalk_core::{Fault, Fingerprint};

use super::sources::{self, Unread};
use crate::browser::protocol::Command;
use crate::browser::tab::Tab;
use crate::browser::wire::{items, text};
use crate::coverage::{Block, EVALUATED, Function, Identity, Position, Tally};
use crate::scripts::OWN_URL;
use crate::site::Origin;

/// How many characters of script a browser may load before a fresh one is faster.
const MAX_KEPT: usize = 40_000_000;
const SCRIPT_OVERHEAD: usize = 20_000;
/// A page that evaluates code in a loop must not fill the memory.
const MAX_IN_A_TAB: usize = 50_000;
/// A longer script is counted without its lines.
const MAX_READ: u32 = 24_000_000;

/// The app's scripts in one tab.
#[derive(Default)]
pub(in crate::browser) struct Scripts {
    /// By the ids that V8 gave them.
    by_id: FxHashMap<String, Identity>,
    met: BTreeSet<Identity>,
    unread: VecDeque<Unread>,
}

impl Scripts {
    pub fn note(&mut self, parsed: &Value, origin: &Origin) {
        let (id, url) = (text(&parsed["scriptId"]), text(&parsed["url"]));
        let is_the_apps = url != OWN_URL && parsed["executionContextAuxData"]["isDefault"] == true;
        if !is_the_apps
            || parsed["scriptLanguage"] == "WebAssembly"
            || self.by_id.len() >= MAX_IN_A_TAB
        {
            // Ids start again in a new renderer.
            self.by_id.remove(id);
            return;
        }
        let number = |field: &str| parsed[field].as_u64().unwrap_or(0);
        let (file, part) = if url.is_empty() || url.starts_with("blob:") || url.starts_with("data:")
        {
            (EVALUATED.into(), Fingerprint::of(text(&parsed["hash"])))
        } else if number("startLine") + number("startColumn") > 0 {
            // By place and not by text, since a page may put a fresh token into its script.
            (
                mask::route(&origin.shorten(url)),
                Fingerprint(number("startLine")).and(number("startColumn")),
            )
        } else {
            (origin.shorten(url), Fingerprint::default())
        };
        let identity = Identity { file, part, length: number("length") as u32 };
        let is_readable = identity.file != EVALUATED && identity.length <= MAX_READ;
        if is_readable && self.met.insert(identity.clone()) {
            self.unread.push_back(Unread {
                id: id.into(),
                identity: identity.clone(),
                url: url.into(),
                start: Position {
                    line: number("startLine") as u32,
                    column: number("startColumn") as u32,
                },
                map_reference: text(&parsed["sourceMapURL"]).into(),
            });
        }
        self.by_id.insert(id.into(), identity);
    }

    pub fn url(&self, id: &str) -> Option<&str> {
        self.by_id.get(id).map(|script| script.file.as_str())
    }

    pub fn are_many(&self) -> bool {
        self.by_id.values().map(|script| script.length as usize + SCRIPT_OVERHEAD).sum::<usize>()
            > MAX_KEPT
    }
}

/// For after each step: reads new scripts while their page is still there, and learns what is
/// needed to map the stacks of `faults`. It sends nothing if neither is new.
pub(in crate::browser) fn study(tab: &mut Tab, tally: &mut Tally, faults: &[Fault]) {
    read_new_scripts(tab, tally);
    if tally.needs_functions_for(faults) {
        collect(tab, tally);
    }
}

/// Adds what has run since the last call.
pub(in crate::browser) fn collect(tab: &mut Tab, tally: &mut Tally) {
    if tab.protocol.scripts().is_none() || is_held_back(tab) {
        return;
    }
    let Ok(taken) = tab.call(Command::Native("Profiler.takePreciseCoverage", json!({}))) else {
        return;
    };
    read_new_scripts(tab, tally);
    let Some(scripts) = tab.protocol.scripts() else { return };
    for script in items(&taken["result"]) {
        if let Some(identity) = scripts.by_id.get(text(&script["scriptId"])) {
            tally.add(identity, &items(&script["functions"]).map(function).collect::<Vec<_>>());
        }
    }
}

fn read_new_scripts(tab: &mut Tab, tally: &mut Tally) {
    // Only those that are there now, since a page may go on making more.
    let Some(scripts) = tab.protocol.scripts() else { return };
    let mut unread = std::mem::take(&mut scripts.unread);
    while let Some(script) = unread.front().filter(|_| !is_held_back(tab)) {
        if tally.wants(&script.identity) {
            // The next step meets the same trouble, and knows what to do about it.
            let Ok(layout) = sources::layout(tab, script, tally) else { break };
            tally.admit(&script.identity, layout);
        }
        unread.pop_front();
    }
    if let Some(scripts) = tab.protocol.scripts() {
        unread.append(&mut scripts.unread);
        scripts.unread = unread;
    }
}

/// The browser answers nothing while it waits for the server to send a page, and a popup's scripts
/// are not measured.
fn is_held_back(tab: &Tab) -> bool {
    tab.watch.window.requests.page_requested_at.is_some() || !tab.watch.openers.is_empty()
}

fn function(function: &Value) -> Function<'_> {
    let blocks = items(&function["ranges"]).map(|range| {
        let offset = |field: &str| range[field].as_u64().unwrap_or(0) as u32;
        Block { start: offset("startOffset"), end: offset("endOffset"), ran: range["count"] != 0 }
    });
    Function { name: text(&function["functionName"]), blocks: blocks.collect() }
}
