//! What has run of one script, and how much of that has not been reported yet.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use statewalk_core::{FileCoverage, FunctionCoverage, PartCoverage, Ranges};

use super::ScriptKey;
use super::layout::Layout;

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

pub(super) struct Script {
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

    pub fn add(&mut self, functions: &[Function], length: u32) {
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
