//! Which of the app's code has run, summed across reloads and browsers, by the user's own files.
//! Start at [`CoverageTracker`]. It also maps the stacks of faults to those files, and `changes`
//! finds the functions that differ from another build's.

mod changes;
mod layout;
mod names;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use statewalk_core::screen::mask;
use statewalk_core::{
    Fault, FileCoverage, Fingerprint, FunctionCoverage, PartCoverage, Ranges, SourceLines,
};

use changes::Texts;
pub(crate) use layout::{Layout, MAX_MAP_BYTES, MapLocation, Position};

/// The file under which all code without an address is counted.
pub(crate) const EVALUATED: &str = "(evaluated code)";
const MAX_CAUSES: usize = 1000;
const MAX_SCRIPTS: usize = 10_000;
const MAX_EVALUATED: usize = 1000;
/// The limit on mappings, summed over all layouts. Each takes 16 to 50 bytes.
const MAX_MAPPINGS: usize = 2_000_000;
/// In bytes. The sources that are read after that are not kept.
const MAX_SOURCE_TEXT: usize = 32 << 20;
const LINES_AROUND_A_FRAME: u32 = 4;

/// The same for a script each time that it loads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ScriptKey {
    pub file: String,
    /// Tells apart the scripts and handlers of one HTML file.
    pub part: Fingerprint,
    /// In UTF-16 code units, as every offset and column here is.
    pub length: u32,
}

pub(crate) struct CoverageTracker {
    with_dependencies: bool,
    scripts: BTreeMap<ScriptKey, Script>,
    evaluated: usize,
    mappings: usize,
    source_text: usize,
    /// The total and covered characters of each file, as far as they have been reported.
    sums: BTreeMap<String, (u64, u64)>,
    /// The causes of the faults whose stacks have been mapped.
    causes: FxHashSet<Fingerprint>,
    new_code: u32,
    started: Instant,
    waited_for_maps: Duration,
    /// Kept only for a comparison.
    texts: Option<Texts>,
}

impl CoverageTracker {
    /// Without dependencies, code from `node_modules` and the like is not counted.
    pub fn new(with_dependencies: bool) -> Self {
        Self {
            with_dependencies,
            scripts: BTreeMap::new(),
            evaluated: 0,
            mappings: 0,
            source_text: 0,
            sums: BTreeMap::new(),
            causes: FxHashSet::default(),
            new_code: 0,
            started: Instant::now(),
            waited_for_maps: Duration::ZERO,
            texts: None,
        }
    }

    /// Whether the script is new, and would be counted.
    pub fn wants(&self, script: &ScriptKey) -> bool {
        !self.scripts.contains_key(script)
            && self.scripts.len() < MAX_SCRIPTS
            && (script.file != EVALUATED || self.evaluated < MAX_EVALUATED)
            && (self.with_dependencies || !names::is_dependency(&script.file))
    }

    /// Fixes for the rest of the run how a script is shown. With no layout it has no lines.
    pub fn register(&mut self, script: &ScriptKey, layout: Option<Layout>) {
        if self.wants(script) {
            let layout = layout.filter(|layout| layout.size() <= self.capacity());
            let mut layout = layout.unwrap_or_else(|| Layout::opaque(script));
            for source in &mut layout.sources {
                source.text.take_if(|(_, text)| self.source_text + text.len() > MAX_SOURCE_TEXT);
                self.source_text += source.text.as_ref().map_or(0, |(_, text)| text.len());
            }
            self.mappings += layout.size();
            self.evaluated += usize::from(script.file == EVALUATED);
            self.scripts.insert(script.clone(), Script::new(layout));
        }
    }

    /// How many more mappings fit.
    pub fn capacity(&self) -> usize {
        MAX_MAPPINGS.saturating_sub(self.mappings)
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
    pub fn add(&mut self, script: &ScriptKey, functions: &[Function]) {
        self.register(script, None);
        if let Some(known) = self.scripts.get_mut(script) {
            self.new_code = self.new_code.saturating_add(known.add(functions, script.length));
        }
    }

    /// How many characters have run for the first time since the last call.
    pub fn take_new_code(&mut self) -> u32 {
        std::mem::take(&mut self.new_code)
    }

    /// A known script of this length in the file.
    pub fn find(&self, file: &str, length: u32) -> Option<&ScriptKey> {
        let first = ScriptKey { file: file.into(), part: Fingerprint::default(), length: 0 };
        let keys = self.scripts.range(first..).map(|(key, _)| key);
        keys.take_while(|key| key.file == file).find(|key| key.length == length)
    }

    /// The files that have changed since the last call, with only the detail that is new.
    pub fn take_changes(&mut self) -> Vec<FileCoverage> {
        let mut files = BTreeMap::<String, FileCoverage>::new();
        for (identity, script) in &mut self.scripts {
            for changes in script.take_changes(identity, self.with_dependencies) {
                let (total, covered) = self.sums.entry(changes.name.clone()).or_default();
                *total += changes.total;
                *covered += changes.covered;
                let file = files.entry(changes.name.clone()).or_default();
                (file.name, file.total, file.covered) = (changes.name, *total, *covered);
                file.parts.extend(changes.parts);
                file.lines.add(&changes.lines);
                file.covered_lines.add(&changes.covered_lines);
                file.functions.extend(changes.functions);
            }
        }
        files.into_values().collect()
    }

    /// Whether one of the faults is new and passes through a mapped script. The functions of a
    /// script are known only from its coverage, which costs too much to take for every fault.
    pub fn needs_functions_for(&self, faults: &[Fault], may_lack_scripts: bool) -> bool {
        let new =
            faults.iter().filter(|fault| !self.causes.contains(&Fingerprint::of(&fault.cause)));
        self.causes.len() < MAX_CAUSES
            && new
                .flat_map(|fault| &fault.stack)
                .any(|line| may_lack_scripts || self.map_line(line).is_some())
    }

    /// Changes nothing but the stacks, so that an id is the same with or without a map.
    pub fn map_stacks(&mut self, faults: &mut [Fault]) {
        for fault in faults {
            if self.causes.len() < MAX_CAUSES {
                self.causes.insert(Fingerprint::of(&fault.cause));
            }
            for line in &mut fault.stack {
                if let Some(mapped) = self.map_line(line) {
                    *line = mapped;
                }
            }
        }
    }

    /// The lines around a frame that was mapped already, and its column. `None` if that source was not kept.
    pub fn source_around(&self, frame: &str) -> Option<(SourceLines, u32)> {
        let (_, file, Position { line, column }) = parts_of(frame)?;
        let names = [file.into(), names::of_script(file), mask::route(file)];
        let sources = self.scripts.values().flat_map(|script| &script.layout.sources);
        let texts = sources.filter(|it| names.contains(&it.name)).filter_map(|it| it.text.as_ref());
        let around = texts.map(|(first, text)| {
            let lines = (*first..).zip(text.lines());
            let near = lines.filter(|(number, _)| number.abs_diff(line) <= LINES_AROUND_A_FRAME);
            Vec::from_iter(near.map(|(number, text)| (number + 1, text.to_owned())))
        });
        let mut holding =
            around.filter(|lines| lines.iter().any(|(number, _)| *number == line + 1));
        // Several handlers may share a line of a page, and several pages a route.
        let lines = holding.next().filter(|first| holding.all(|other| other == *first))?;
        Some((SourceLines { file: file.into(), line: line + 1, lines }, column))
    }

    /// Reads and writes `function (file:line:column)`.
    fn map_line(&self, line: &str) -> Option<String> {
        let (function, file, place) = parts_of(line)?;
        // An inline script is known by the route of its page.
        let mut scripts = self.scripts_in(file.into()).chain(self.scripts_in(mask::route(file)));
        scripts.find_map(|script| {
            let offset = script.layout.offset(place)?;
            let (source, Position { line, column }) = script.layout.position(offset)?;
            let file = &script.layout.sources.get(source as usize)?.name;
            // V8 writes `new`, `async` or a class before the name.
            let name = function.rsplit(['.', ' ']).next()?;
            let prefix = function.strip_suffix(name)?;
            let name = script.original_name(offset, name).unwrap_or(name);
            Some(format!(
                "{prefix}{name} ({file}:{}:{})",
                u64::from(line) + 1,
                u64::from(column) + 1
            ))
        })
    }

    fn scripts_in(&self, file: String) -> impl Iterator<Item = &Script> {
        let first = ScriptKey { file: file.clone(), part: Fingerprint::default(), length: 0 };
        let scripts = self.scripts.range(first..);
        scripts.take_while(move |(identity, _)| identity.file == file).map(|(_, script)| script)
    }
}

/// The function, the file and the position of a frame.
fn parts_of(frame: &str) -> Option<(&str, &str, Position)> {
    let (function, place) = frame.strip_suffix(')')?.split_once(" (")?;
    let mut fields = place.rsplitn(3, ':');
    let mut from_zero = || fields.next()?.parse::<u32>().ok()?.checked_sub(1);
    let position = Position { column: from_zero()?, line: from_zero()? };
    Some((function, fields.next()?, position))
}

const MAX_NAME: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub start: u32,
    pub end: u32,
    pub ran: bool,
}

/// A function as V8 reports it. Its first block is the whole of it.
pub(crate) struct Function<'a> {
    pub name: &'a str,
    pub blocks: Vec<Block>,
}

struct KnownFunction {
    name: Box<str>,
    end: u32,
    ran: bool,
}

/// What has run of one script, and how much of that has not been reported yet.
struct Script {
    pub layout: Layout,
    covered: Ranges,
    /// By where they start.
    functions: BTreeMap<u32, KnownFunction>,
    is_new: bool,
    newly_covered: Ranges,
    changed_functions: Vec<u32>,
}

impl Script {
    pub fn new(layout: Layout) -> Self {
        let (covered, functions, newly_covered, changed_functions) = Default::default();
        Self { layout, covered, functions, is_new: true, newly_covered, changed_functions }
    }

    /// Returns how many characters have run for the first time.
    pub fn add(&mut self, functions: &[Function], length: u32) -> u32 {
        let blocks = functions.iter().flat_map(|function| &function.blocks).copied().collect();
        let fresh = covered_by(blocks, length).without(&self.covered);
        self.covered.add(&fresh);
        self.newly_covered.add(&fresh);
        for function in functions {
            let Some(&Block { start, end, ran }) = function.blocks.first() else { continue };
            // V8 makes up functions for the script itself, and for a class's fields.
            let is_made_up = function.name.starts_with('<')
                || (function.name.is_empty() && start == 0 && end >= length);
            let is_known = self.functions.get(&start).is_some_and(|known| known.ran || !ran);
            if !is_made_up && !is_known && self.layout.position(start).is_some() {
                let name = function.name.chars().take(MAX_NAME).collect::<String>().into();
                self.functions.insert(start, KnownFunction { name, end, ran });
                self.changed_functions.push(start);
            }
        }
        fresh.count() as u32
    }

    /// The original name of the innermost function around `offset`, if the script calls it `name`.
    pub fn original_name(&self, offset: u32, name: &str) -> Option<&str> {
        let mut earlier = self.functions.range(..=offset).rev();
        let (start, function) = earlier.find(|(_, function)| offset < function.end)?;
        self.layout.original_name(*start, name).filter(|_| *function.name == *name)
    }

    /// One entry for each file that has changed. Its sizes are to be added to those reported
    /// before.
    pub fn take_changes(
        &mut self,
        identity: &ScriptKey,
        with_dependencies: bool,
    ) -> Vec<FileCoverage> {
        let is_new = std::mem::take(&mut self.is_new);
        if !is_new && self.newly_covered.is_empty() && self.changed_functions.is_empty() {
            return Vec::new();
        }
        let fresh = std::mem::take(&mut self.newly_covered);
        let mut functions = self.take_changed_functions();
        let script = identity.part.and_text(&identity.file).and(identity.length.into());
        let sources = self.layout.sources.iter().zip(self.layout.divide(&fresh));
        let changes = sources.zip(0..).filter_map(|((source, (covered, covered_lines)), index)| {
            let functions = functions.remove(&index).unwrap_or_default();
            let has_changed = is_new || !covered.is_empty() || !functions.is_empty();
            let counts = source.size > 0 && (with_dependencies || !source.is_dependency);
            (has_changed && counts).then(|| FileCoverage {
                name: source.name.clone(),
                total: if is_new { source.size.into() } else { 0 },
                covered: covered.count(),
                parts: vec![PartCoverage { script, size: source.size, covered }],
                lines: if is_new { source.lines.clone() } else { Ranges::default() },
                covered_lines,
                functions,
            })
        });
        changes.collect()
    }

    /// By the index of their source.
    fn take_changed_functions(&mut self) -> BTreeMap<u32, Vec<FunctionCoverage>> {
        let mut by_source = BTreeMap::<_, Vec<_>>::new();
        for start in std::mem::take(&mut self.changed_functions) {
            let (Some(function), Some((source, position))) =
                (self.functions.get(&start), self.layout.position(start))
            else {
                continue;
            };
            let name = self.layout.original_name(start, &function.name).unwrap_or(&function.name);
            by_source.entry(source).or_default().push(FunctionCoverage {
                name: name.chars().take(MAX_NAME).collect(),
                line: position.line.saturating_add(1),
                column: position.column.saturating_add(1),
                size: function.end.saturating_sub(start),
                ran: function.ran,
            });
        }
        by_source
    }
}

/// Blocks nest, and the innermost decides whether its code ran.
fn covered_by(mut blocks: Vec<Block>, length: u32) -> Ranges {
    blocks.sort_by_key(|block| (block.start, Reverse(block.end)));
    blocks.push(Block { start: u32::MAX, end: u32::MAX, ran: false });
    let (mut covered, mut open, mut reached) = (Vec::new(), Vec::<Block>::new(), 0);
    for block in blocks {
        while let Some(&around) = open.last() {
            let end = around.end.min(block.start).min(length).max(reached);
            if around.ran {
                covered.push((reached, end));
            }
            reached = end;
            if around.end > block.start {
                break;
            }
            open.pop();
        }
        reached = reached.max(block.start);
        open.push(block);
    }
    covered.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(tracker: &mut CoverageTracker, file: &str, part: u64) {
        let script = ScriptKey { file: file.into(), part: Fingerprint(part), length: 10 };
        tracker.add(
            &script,
            &[Function { name: "", blocks: vec![Block { start: 0, end: 10, ran: true }] }],
        );
    }

    #[test]
    fn endless_evaluated_code_is_counted_up_to_a_limit_and_told_once() {
        let mut tracker = CoverageTracker::new(false);
        (0..5000).for_each(|part| run(&mut tracker, EVALUATED, part));
        assert_eq!(tracker.take_changes()[0].covered, 10 * MAX_EVALUATED as u64);
        run(&mut tracker, EVALUATED, 0);
        assert_eq!(tracker.take_changes(), []);
    }

    #[test]
    fn dependencies_are_counted_on_request() {
        for with_dependencies in [false, true] {
            let mut tracker = CoverageTracker::new(with_dependencies);
            run(&mut tracker, "/node_modules/pad/index.js", 0);
            assert_eq!(tracker.take_changes().len(), usize::from(with_dependencies));
        }
    }
}
