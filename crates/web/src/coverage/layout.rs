//! Which file, line and name each stretch of a script came from.

use rustc_hash::FxHashMap;
use statewalk_core::{Fingerprint, Ranges};

use super::{Identity, names};

/// How far from a function's start its name is looked for.
const NAME_REACH: u32 = 48;
const KEYWORD_LENGTH: u32 = "function ".len() as u32;

/// Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Default)]
pub(super) struct Source {
    pub name: String,
    pub is_dependency: bool,
    /// How many of the script's characters came from it.
    pub size: u32,
    /// Those that hold code, counted from 1.
    pub lines: Ranges,
}

/// From `offset` on, the script comes from this place.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub offset: u32,
    pub source: u32,
    pub position: Position,
}

/// An identifier that the build has changed.
pub(super) struct Rename {
    pub offset: u32,
    /// Its index in `Layout::names`.
    pub original: u32,
    pub changed: Fingerprint,
}

/// A stretch of the script that comes from one source.
struct Span {
    start: u32,
    end: u32,
    source: u32,
    /// How many characters of that source come before it.
    before: u32,
}

/// Every list is in the order of the script.
#[derive(Default)]
pub(crate) struct Layout {
    pub(super) sources: Vec<Source>,
    pub(super) renames: Vec<Rename>,
    pub(super) names: Vec<Box<str>>,
    /// Where the script starts in its file, and where its lines do. `None` if it has no map.
    pub(super) generated: Option<(Position, Vec<u32>)>,
    marks: Vec<Mark>,
    spans: Vec<Span>,
    /// For each line of each source, the index of the mark whose running counts as the line's.
    line_marks: Vec<u32>,
}

impl Layout {
    /// For a script whose text is not known.
    pub(super) fn opaque(script: &Identity) -> Self {
        let source = Source { name: names::of_script(&script.file), ..Source::default() };
        let mut layout = Self { sources: vec![source], ..Self::default() };
        layout.assign(0, script.length, 0);
        layout
    }

    /// The script as its own source. `start` is where it starts in its file.
    pub fn plain(script: &Identity, text: &[u16], start: Position) -> Self {
        let mut layout = Self::opaque(script);
        let marks = line_starts(text).into_iter().zip(0..).map(|(offset, line)| {
            let column = if line == 0 { start.column } else { 0 };
            Mark { offset, source: 0, position: Position { line: start.line + line, column } }
        });
        layout.set_marks(marks.collect(), text);
        layout
    }

    /// A measure of its memory.
    pub(super) fn size(&self) -> usize {
        self.marks.len() + self.generated.as_ref().map_or(0, |(_, lines)| lines.len())
    }

    /// Gives the next stretch of the script to a source.
    pub(super) fn assign(&mut self, start: u32, end: u32, source: u32) {
        let size = &mut self.sources[source as usize].size;
        match self.spans.last_mut() {
            Some(last) if last.source == source && last.end == start => last.end = end,
            _ => self.spans.push(Span { start, end, source, before: *size }),
        }
        *size += end - start;
    }

    pub(super) fn set_marks(&mut self, mut marks: Vec<Mark>, text: &[u16]) {
        // The leftmost code of each line stands for it.
        let mut leftmost = FxHashMap::<(u32, u32), (u32, u32)>::default();
        for (mark, index) in marks.iter_mut().zip(0..) {
            let Some(indent) = indent_of_code(&text[mark.offset as usize..]) else { continue };
            if self.generated.is_none() {
                mark.offset += indent;
                mark.position.column += indent;
            }
            let candidate = (mark.position.column, index);
            let best = leftmost.entry((mark.source, mark.position.line)).or_insert(candidate);
            *best = candidate.min(*best);
        }
        let mut lines = vec![Vec::new(); self.sources.len()];
        for ((source, line), (_, index)) in leftmost {
            lines[source as usize].push(line.saturating_add(1));
            self.line_marks.push(index);
        }
        self.line_marks.sort_unstable();
        for (source, lines) in self.sources.iter_mut().zip(lines) {
            source.lines = lines.into_iter().collect();
        }
        marks.shrink_to_fit();
        self.marks = marks;
    }

    /// The index of the source that `offset` comes from, and the place there.
    pub(super) fn position(&self, offset: u32) -> Option<(u32, Position)> {
        self.spans_from(offset).first().filter(|span| span.start <= offset)?;
        let mark = self.marks[..self.marks.partition_point(|mark| mark.offset <= offset)].last()?;
        // A map says nothing of what lies between two marks.
        let further = if self.generated.is_some() { 0 } else { offset - mark.offset };
        Some((mark.source, Position { column: mark.position.column + further, ..mark.position }))
    }

    /// The offset of a place in the script's file, if the script has a map and may be there.
    pub(super) fn offset(&self, place: Position) -> Option<u32> {
        let (start, lines) = self.generated.as_ref()?;
        let line = place.line.checked_sub(start.line)? as usize;
        let column = place.column.checked_sub(if line == 0 { start.column } else { 0 })?;
        let offset = lines.get(line)?.checked_add(column)?;
        lines.get(line + 1).is_none_or(|next| offset < *next).then_some(offset)
    }

    /// What the function at `start` was called before the build called it `name`.
    pub(super) fn original_name(&self, start: u32, name: &str) -> Option<&str> {
        let first = start.saturating_sub(NAME_REACH);
        let near = self.renames[self.renames.partition_point(|rename| rename.offset < first)..]
            .iter()
            .take_while(|rename| rename.offset < start.saturating_add(NAME_REACH));
        // The name follows `function`, or comes before an arrow. What lies between is a parameter.
        let (changed, between) = (Fingerprint::of(name), start..start + KEYWORD_LENGTH);
        let nearest = (near.filter(|rename| rename.changed == changed)).min_by_key(|rename| {
            (between.contains(&rename.offset), rename.offset.abs_diff(start))
        })?;
        self.names.get(nearest.original as usize).map(|name| &**name)
    }

    /// For each source, which of its characters and which of its lines are among `covered`.
    pub(super) fn divide(&self, covered: &Ranges) -> impl Iterator<Item = (Ranges, Ranges)> {
        let mut divided = vec![(Vec::new(), Vec::new()); self.sources.len()];
        let mark = |index: &u32| &self.marks[*index as usize];
        for &(start, end) in covered.runs() {
            for span in self.spans_from(start).iter().take_while(|span| span.start < end) {
                let within =
                    |offset: u32| span.before + (offset.clamp(span.start, span.end) - span.start);
                divided[span.source as usize].0.push((within(start), within(end)));
            }
            let first = self.line_marks.partition_point(|index| mark(index).offset < start);
            for mark in
                self.line_marks[first..].iter().map(mark).take_while(|mark| mark.offset < end)
            {
                divided[mark.source as usize].1.push(mark.position.line.saturating_add(1));
            }
        }
        divided.into_iter().map(|(ranges, lines)| (ranges.into(), lines.into_iter().collect()))
    }

    fn spans_from(&self, offset: u32) -> &[Span] {
        &self.spans[self.spans.partition_point(|span| span.end <= offset)..]
    }
}

fn ends_line(unit: u16) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}

pub(super) fn line_starts(text: &[u16]) -> Vec<u32> {
    let ends = (0..text.len())
        .filter(|&index| ends_line(text[index]) && !text[index..].starts_with(&[0x0D, 0x0A]));
    std::iter::once(0).chain(ends.map(|index| index as u32 + 1)).collect()
}

/// How many blanks come before the code. `None` if the rest of the line looks like none.
fn indent_of_code(text: &[u16]) -> Option<u32> {
    let indent = text.iter().take(1000).position(|unit| !matches!(unit, 0x09 | 0x20))?;
    let byte = |index| text.get(index).map_or(b'\n', |unit| u8::try_from(*unit).unwrap_or(b'a'));
    let is_comment = matches!(
        (byte(indent), byte(indent + 1)),
        (b'/', b'/' | b'*') | (b'*', b' ' | b'/' | b'\r' | b'\n')
    );
    (!is_comment && !ends_line(text[indent])).then_some(indent as u32)
}
