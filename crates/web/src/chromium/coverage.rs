//! V8's block coverage, summed by characters across reloads and browsers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::Value;
use statewalk_core::screen::mask;
use statewalk_core::{FileCoverage, Fingerprint};

use super::thrown::items;
use super::watch::text;
use crate::scripts::OWN_URL;
use crate::site::Origin;

/// How many characters of script a browser may load before a fresh one is faster.
const MOST_KEPT: usize = 40_000_000;
const SCRIPT_OVERHEAD: usize = 20_000;
const EVALUATED: &str = "(evaluated code)";

/// The same for a script each time that it loads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    file: String,
    /// Tells apart the scripts and handlers of one HTML file.
    part: Fingerprint,
    length: usize,
}

/// The app's scripts in one tab, by the ids that V8 gave them.
#[derive(Default)]
pub(super) struct Scripts(FxHashMap<String, Identity>);

impl Scripts {
    pub fn note(&mut self, parsed: &Value, origin: &Origin) {
        let (id, url) = (text(&parsed["scriptId"]), text(&parsed["url"]));
        let is_the_apps = url != OWN_URL && parsed["executionContextAuxData"]["isDefault"] == true;
        if !is_the_apps || parsed["scriptLanguage"] == "WebAssembly" {
            // Ids start again in a new renderer.
            self.0.remove(id);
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
        self.0.insert(id.into(), Identity { file, part, length: number("length") as usize });
    }

    pub fn url(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|script| script.file.as_str())
    }

    pub fn are_many(&self) -> bool {
        self.0.values().map(|script| script.length + SCRIPT_OVERHEAD).sum::<usize>() > MOST_KEPT
    }
}

#[derive(Default)]
struct Characters {
    has_run: Vec<bool>,
    covered: u64,
}

/// Which characters of each script have ever run.
#[derive(Default)]
pub(crate) struct Tally(BTreeMap<Identity, Characters>);

impl Tally {
    /// Adds what `Profiler.takePreciseCoverage` says has run since it was last called.
    pub(super) fn add(&mut self, scripts: &Scripts, taken: &Value) {
        for script in items(&taken["result"]) {
            let Some(identity) = scripts.0.get(text(&script["scriptId"])) else { continue };
            let offset = |range: &Value, end: &str| {
                (range[end].as_u64().unwrap_or(0) as usize).min(identity.length)
            };
            let ranges =
                items(&script["functions"]).flat_map(|function| items(&function["ranges"]));
            let mut ranges: Vec<_> = ranges
                .map(|range| {
                    (offset(range, "startOffset"), offset(range, "endOffset"), range["count"] != 0)
                })
                .collect();
            // Ranges nest, and the innermost has the last word.
            ranges.sort_by_key(|(start, end, _)| (*start, Reverse(*end)));
            let mut ran_now = vec![false; identity.length];
            for (start, end, ran) in ranges {
                ran_now[start..end.max(start)].fill(ran);
            }
            let characters = self.0.entry(identity.clone()).or_default();
            characters.has_run.resize(identity.length, false);
            characters.has_run.iter_mut().zip(ran_now).for_each(|(ever, now)| *ever |= now);
            characters.covered = characters.has_run.iter().filter(|ran| **ran).count() as u64;
        }
    }

    pub fn by_file(&self) -> Vec<FileCoverage> {
        let mut files: Vec<FileCoverage> = Vec::new();
        for (script, characters) in &self.0 {
            let (total, covered) = (script.length as u64, characters.covered);
            match files.last_mut().filter(|last| last.name == script.file) {
                Some(file) => {
                    (file.total, file.covered) = (file.total + total, file.covered + covered)
                }
                None => files.push(FileCoverage { name: script.file.clone(), total, covered }),
            }
        }
        files
    }
}
