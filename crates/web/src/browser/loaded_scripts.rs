//! The app's scripts that V8 has parsed in a tab, by V8's ids.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;
use serde_json::Value;
use statewalk_core::Fingerprint;
use statewalk_core::screen::mask;

use crate::coverage::{CoverageTracker, EVALUATED, Position, ScriptKey};
use crate::origin::Origin;
use crate::scripts::OWN_URL;
use crate::wire::text;

/// How many characters of script a browser may load before a fresh one is faster.
const MAX_CHARACTERS_LOADED: usize = 40_000_000;

/// Taking the counts took 50 ms with Node-RED's 6 million characters, which is a third of a step.
const MAX_CHARACTERS_COUNTED_OFTEN: usize = 5_000_000;

/// In characters. With less, the debugger costs a few milliseconds a page, and so do the counts.
const MUCH_SCRIPT: usize = 500_000;

const SCRIPT_OVERHEAD: usize = 20_000;

/// Counting keeps some memory of each page, and taking the counts slows with that.
const MAX_PAGES: usize = 300;

/// Many servers put a few lines of settings into each page. Turning the debugger on for each would
/// undo what turning it off gains, so such a script is counted without its lines.
const MAX_UNREAD_LENGTH: u32 = 4000;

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
    /// Then V8 reports no script as it parses it.
    pub is_debugger_off: bool,
    /// The addresses that were loaded as scripts, and whether each was served as a static file.
    pub files: FxHashMap<String, bool>,
    /// How many pages have been loaded.
    pub pages: usize,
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
        let (file, part) = if is_evaluated(url) {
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

    pub fn may_download(&self, url: &str, length: u32) -> bool {
        self.files.get(url) == Some(&true) && length <= MAX_SCRIPT_LENGTH
    }

    pub fn are_many(&self) -> bool {
        self.is_debugger_off || self.characters() >= MUCH_SCRIPT
    }

    pub fn are_too_many(&self) -> bool {
        let overhead = self.by_id.len() * SCRIPT_OVERHEAD;
        self.characters() + overhead > MAX_CHARACTERS_LOADED || self.pages > MAX_PAGES
    }

    /// V8 visits every function of every script that is alive, whatever has run.
    pub fn are_quick_to_count(&self) -> bool {
        self.characters() <= MAX_CHARACTERS_COUNTED_OFTEN
    }

    fn characters(&self) -> usize {
        self.by_id.values().map(|script| script.length as usize).sum()
    }

    /// Without the debugger: the identity of a script, from the address and length that its coverage
    /// gives. `None` if it is new, and worth reading.
    pub fn recognise(
        &self,
        (url, length): (&str, u32),
        origin: &Origin,
        tracker: &CoverageTracker,
    ) -> Option<ScriptKey> {
        let whole = ScriptKey { file: origin.shorten(url), part: Fingerprint::default(), length };
        let file = if is_evaluated(url) { EVALUATED.into() } else { mask::route(&whole.file) };
        if !is_evaluated(url) && (self.seen.contains(&whole) || !tracker.wants(&whole)) {
            Some(whole)
        } else if let Some(known) = tracker.find(&file, length) {
            Some(known.clone())
        } else {
            let is_minor =
                file == EVALUATED || (length <= MAX_UNREAD_LENGTH && !self.files.contains_key(url));
            is_minor.then_some(ScriptKey { file, part: Fingerprint(length.into()), length })
        }
    }
}

fn is_evaluated(url: &str) -> bool {
    url.is_empty() || url.starts_with("blob:") || url.starts_with("data:")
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
