//! Which of the app's code has run, summed across reloads and browsers, by the user's own files.

mod layout;
mod names;
mod script;
mod source_map;
mod stacks;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use statewalk_core::{FileCoverage, Fingerprint};

pub(crate) use layout::{Layout, Position};
use script::Script;
pub(crate) use script::{Block, Function};
pub(crate) use source_map::{LARGEST_MAP, MapPlace};

/// The file under which all code without an address is counted.
pub(crate) const EVALUATED: &str = "(evaluated code)";
const MAX_SCRIPTS: usize = 10_000;
const MAX_EVALUATED: usize = 1000;
/// Over all layouts. Each takes 16 to 50 bytes.
const MAX_MARKS: usize = 2_000_000;

/// The same for a script each time that it loads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    pub file: String,
    /// Tells apart the scripts and handlers of one HTML file.
    pub part: Fingerprint,
    /// In UTF-16 code units, as every offset and column here is.
    pub length: u32,
}

pub(crate) struct Tally {
    with_dependencies: bool,
    scripts: BTreeMap<Identity, Script>,
    evaluated: usize,
    marks: usize,
    /// The total and covered characters of each file, as far as they have been told.
    sums: BTreeMap<String, (u64, u64)>,
    /// The causes of the faults whose stacks have been mapped.
    causes: FxHashSet<Fingerprint>,
    started: Instant,
    waited_for_maps: Duration,
}

impl Tally {
    /// Without dependencies, code from `node_modules` and the like is not counted.
    pub fn new(with_dependencies: bool) -> Self {
        Self {
            with_dependencies,
            scripts: BTreeMap::new(),
            evaluated: 0,
            marks: 0,
            sums: BTreeMap::new(),
            causes: FxHashSet::default(),
            started: Instant::now(),
            waited_for_maps: Duration::ZERO,
        }
    }

    /// Whether the script is new, and would be counted.
    pub fn wants(&self, script: &Identity) -> bool {
        !self.scripts.contains_key(script)
            && self.scripts.len() < MAX_SCRIPTS
            && (script.file != EVALUATED || self.evaluated < MAX_EVALUATED)
            && (self.with_dependencies || !names::is_dependency(&script.file))
    }

    /// Settles for the rest of the run how a script is shown. With no layout it has no lines.
    pub fn admit(&mut self, script: &Identity, layout: Option<Layout>) {
        if self.wants(script) {
            let layout = layout.filter(|layout| layout.size() <= self.room());
            let layout = layout.unwrap_or_else(|| Layout::opaque(script));
            self.marks += layout.size();
            self.evaluated += usize::from(script.file == EVALUATED);
            self.scripts.insert(script.clone(), Script::new(layout));
        }
    }

    /// How many more marks fit.
    pub fn room(&self) -> usize {
        MAX_MARKS.saturating_sub(self.marks)
    }

    /// Runs `fetch`, unless slow maps have already cost `allowance` and a tenth of the run.
    pub fn wait_for_map<T>(&mut self, allowance: Duration, fetch: impl FnOnce() -> T) -> Option<T> {
        if self.waited_for_maps >= allowance + self.started.elapsed() / 10 {
            return None;
        }
        let began = Instant::now();
        let fetched = fetch();
        self.waited_for_maps += began.elapsed();
        Some(fetched)
    }

    /// Adds what has run in a script since it was last asked.
    pub fn add(&mut self, script: &Identity, functions: &[Function]) {
        self.admit(script, None);
        if let Some(known) = self.scripts.get_mut(script) {
            known.add(functions, script.length);
        }
    }

    /// The files that have changed since the last call, with only the detail that is new.
    pub fn take_news(&mut self) -> Vec<FileCoverage> {
        let mut files = BTreeMap::<String, FileCoverage>::new();
        for (identity, script) in &mut self.scripts {
            for news in script.take_news(identity, self.with_dependencies) {
                let (total, covered) = self.sums.entry(news.name.clone()).or_default();
                *total += news.total;
                *covered += news.covered;
                let file = files.entry(news.name.clone()).or_default();
                (file.name, file.total, file.covered) = (news.name, *total, *covered);
                file.parts.extend(news.parts);
                file.lines.add(&news.lines);
                file.covered_lines.add(&news.covered_lines);
                file.functions.extend(news.functions);
            }
        }
        files.into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(tally: &mut Tally, file: &str, part: u64) {
        let script = Identity { file: file.into(), part: Fingerprint(part), length: 10 };
        tally.add(
            &script,
            &[Function { name: "", blocks: vec![Block { start: 0, end: 10, ran: true }] }],
        );
    }

    #[test]
    fn endless_evaluated_code_is_counted_up_to_a_limit_and_told_once() {
        let mut tally = Tally::new(false);
        (0..5000).for_each(|part| run(&mut tally, EVALUATED, part));
        assert_eq!(tally.take_news()[0].covered, 10 * MAX_EVALUATED as u64);
        run(&mut tally, EVALUATED, 0);
        assert_eq!(tally.take_news(), []);
    }

    #[test]
    fn dependencies_are_counted_on_request() {
        for with_dependencies in [false, true] {
            let mut tally = Tally::new(with_dependencies);
            run(&mut tally, "/node_modules/pad/index.js", 0);
            assert_eq!(tally.take_news().len(), usize::from(with_dependencies));
        }
    }
}
