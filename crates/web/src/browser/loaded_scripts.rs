//! The app's scripts that V8 has parsed in a tab, by V8's ids.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;
use serde_json::Value;
use statewalk_core::Fingerprint;
use statewalk_core::screen::mask;

use crate::coverage::{EVALUATED, Position, ScriptKey};
use crate::origin::Origin;
use crate::scripts::OWN_URL;
use crate::wire::text;

/// How many characters of script a browser may load before a fresh one is faster.
const MAX_CHARACTERS_LOADED: usize = 40_000_000;

const SCRIPT_OVERHEAD: usize = 20_000;

/// A page that evaluates code in a loop must not fill the memory.
const MAX_SCRIPTS_IN_A_TAB: usize = 50_000;

/// A longer script is counted without its lines.
const MAX_SCRIPT_LENGTH: u32 = 24_000_000;

/// The app's scripts in one tab.
#[derive(Default)]
pub(super) struct Scripts {
    /// By the ids that V8 gave them.
    pub by_id: FxHashMap<String, ScriptKey>,
    seen: BTreeSet<ScriptKey>,
    pub unread: VecDeque<Unread>,
}

impl Scripts {
    pub fn note(&mut self, parsed: &Value, origin: &Origin) {
        let (id, url) = (text(&parsed["scriptId"]), text(&parsed["url"]));
        let is_the_apps = url != OWN_URL && parsed["executionContextAuxData"]["isDefault"] == true;
        if !is_the_apps
            || parsed["scriptLanguage"] == "WebAssembly"
            || self.by_id.len() >= MAX_SCRIPTS_IN_A_TAB
        {
            // Ids start again in a new renderer.
            self.by_id.remove(id);
            return;
        }
        let number = |field: &str| parsed[field].as_u64().unwrap_or(0);
        let (line, column) = (number("startLine"), number("startColumn"));
        let is_evaluated = url.is_empty() || url.starts_with("blob:") || url.starts_with("data:");
        let (file, part) = if is_evaluated {
            (EVALUATED.into(), Fingerprint::of(text(&parsed["hash"])))
        } else if line + column > 0 {
            // By position and not by text, since a page may put a fresh token into its script.
            (mask::route(&origin.shorten(url)), Fingerprint(line).and(column))
        } else {
            (origin.shorten(url), Fingerprint::default())
        };
        let identity = ScriptKey { file, part, length: number("length") as u32 };
        let is_readable = identity.file != EVALUATED && identity.length <= MAX_SCRIPT_LENGTH;
        if is_readable && self.seen.insert(identity.clone()) {
            self.unread.push_back(Unread {
                id: id.into(),
                identity: identity.clone(),
                url: url.into(),
                start: Position { line: line as u32, column: column as u32 },
                map_reference: text(&parsed["sourceMapURL"]).into(),
            });
        }
        self.by_id.insert(id.into(), identity);
    }

    pub fn url(&self, id: &str) -> Option<&str> {
        self.by_id.get(id).map(|script| script.file.as_str())
    }

    pub fn are_too_many(&self) -> bool {
        self.by_id.values().map(|script| script.length as usize + SCRIPT_OVERHEAD).sum::<usize>()
            > MAX_CHARACTERS_LOADED
    }
}

/// A script that has been parsed, and whose text has not been looked at.
pub(super) struct Unread {
    pub id: String,
    pub identity: ScriptKey,
    pub url: String,
    pub start: Position,
    /// From its comment or its `SourceMap` header. Empty if it has neither.
    pub map_reference: String,
}
