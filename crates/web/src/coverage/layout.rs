//! Which file, line and name each span of a script came from, by its source map if it has one.

use base64::prelude::{BASE64_STANDARD, Engine};
use oxc_sourcemap::SourceMap;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use statewalk_core::{Fingerprint, Ranges};
use url::Url;

use super::{ScriptKey, names};

/// How far from a function's start its name is looked for.
const NAME_REACH: u32 = 48;
const KEYWORD_LENGTH: u32 = "function ".len() as u32;
/// In bytes.
pub(crate) const MAX_MAP_BYTES: usize = 32 << 20;
const MAX_IDENTIFIER: usize = 100;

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
    /// The lines that hold code, counted from 1.
    pub lines: Ranges,
    /// For a finding's source lines: the line at which the text starts, from 0, and the text.
    pub text: Option<(u32, Box<str>)>,
}

/// From `offset` on, the script comes from this place.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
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

/// A span of the script that comes from one source.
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
    mappings: Vec<Mapping>,
    spans: Vec<Span>,
    /// For each line of each source, the index of the mapping that counts as the line having run.
    line_mappings: Vec<u32>,
}

pub(crate) enum MapLocation {
    Inline(Vec<u8>),
    /// On the script's own origin.
    At(Url),
}

impl MapLocation {
    /// `reference` is what the script's comment or header says.
    pub fn of(reference: &str, script_url: &str) -> Option<Self> {
        if let Some(data) = reference.strip_prefix("data:") {
            let (kind, content) = data.split_once(',')?;
            return Some(Self::Inline(if kind.ends_with(";base64") {
                BASE64_STANDARD.decode(content).ok()?
            } else {
                percent_decode_str(content).collect()
            }));
        }
        let script = Url::parse(script_url).ok().filter(|_| !reference.is_empty())?;
        let map = script.join(reference).ok()?;
        (map.scheme().starts_with("http") && map.origin() == script.origin())
            .then_some(Self::At(map))
    }
}

impl Layout {
    /// For a script whose text is not known.
    pub(super) fn opaque(script: &ScriptKey) -> Self {
        let source = Source { name: names::of_script(&script.file), ..Source::default() };
        let mut layout = Self { sources: vec![source], ..Self::default() };
        layout.assign(0, script.length, 0);
        layout
    }

    /// The script as its own source. `start` is where it starts in its file.
    pub fn plain(script: &ScriptKey, text: &[u16], start: Position) -> Self {
        let mut layout = Self::opaque(script);
        let mappings = line_starts(text).into_iter().zip(0..).map(|(offset, line)| {
            let column = if line == 0 { start.column } else { 0 };
            Mapping { offset, source: 0, position: Position { line: start.line + line, column } }
        });
        layout.set_mappings(mappings.collect(), text);
        layout.sources[0].text = Some((start.line, String::from_utf16_lossy(text).into()));
        layout
    }

    /// A measure of its memory.
    pub(super) fn size(&self) -> usize {
        self.mappings.len() + self.generated.as_ref().map_or(0, |(_, lines)| lines.len())
    }

    /// Gives the next span of the script to a source.
    fn assign(&mut self, start: u32, end: u32, source: u32) {
        let size = &mut self.sources[source as usize].size;
        match self.spans.last_mut() {
            Some(last) if last.source == source && last.end == start => last.end = end,
            _ => self.spans.push(Span { start, end, source, before: *size }),
        }
        *size += end - start;
    }

    fn set_mappings(&mut self, mut mappings: Vec<Mapping>, text: &[u16]) {
        // The leftmost code of each line stands for it.
        let mut leftmost = FxHashMap::<(u32, u32), (u32, u32)>::default();
        for (mapping, index) in mappings.iter_mut().zip(0..) {
            let Some(indent) = indent_of_code(&text[mapping.offset as usize..]) else { continue };
            if self.generated.is_none() {
                mapping.offset += indent;
                mapping.position.column += indent;
            }
            let candidate = (mapping.position.column, index);
            let best = leftmost.entry((mapping.source, mapping.position.line)).or_insert(candidate);
            *best = candidate.min(*best);
        }
        let mut lines = vec![Vec::new(); self.sources.len()];
        for ((source, line), (_, index)) in leftmost {
            lines[source as usize].push(line.saturating_add(1));
            self.line_mappings.push(index);
        }
        self.line_mappings.sort_unstable();
        for (source, lines) in self.sources.iter_mut().zip(lines) {
            source.lines = lines.into_iter().collect();
        }
        mappings.shrink_to_fit();
        self.mappings = mappings;
    }

    /// The index of the source that `offset` comes from, and the place there.
    pub(super) fn position(&self, offset: u32) -> Option<(u32, Position)> {
        self.spans_from(offset).first().filter(|span| span.start <= offset)?;
        let mapping = self.mappings
            [..self.mappings.partition_point(|mapping| mapping.offset <= offset)]
            .last()?;
        // A map says nothing of what lies between two mappings.
        let further = if self.generated.is_some() { 0 } else { offset - mapping.offset };
        Some((
            mapping.source,
            Position { column: mapping.position.column + further, ..mapping.position },
        ))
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
        let mapping = |index: &u32| &self.mappings[*index as usize];
        for &(start, end) in covered.runs() {
            for span in self.spans_from(start).iter().take_while(|span| span.start < end) {
                let within =
                    |offset: u32| span.before + (offset.clamp(span.start, span.end) - span.start);
                divided[span.source as usize].0.push((within(start), within(end)));
            }
            let first = self.line_mappings.partition_point(|index| mapping(index).offset < start);
            for mapping in self.line_mappings[first..]
                .iter()
                .map(mapping)
                .take_while(|mapping| mapping.offset < end)
            {
                divided[mapping.source as usize].1.push(mapping.position.line.saturating_add(1));
            }
        }
        divided.into_iter().map(|(ranges, lines)| (ranges.into(), lines.into_iter().collect()))
    }

    fn spans_from(&self, offset: u32) -> &[Span] {
        &self.spans[self.spans.partition_point(|span| span.end <= offset)..]
    }

    /// `None` if the map is corrupt, says nothing of this text, or may need more mappings than
    /// `capacity`. Its sources are relative to `base`, and `start` is where the script starts in
    /// its file.
    pub fn mapped(
        map: &[u8],
        base: &str,
        text: &[u16],
        start: Position,
        capacity: usize,
    ) -> Option<Self> {
        // Counted first, because a decoded mapping is many times the size of its text.
        if map.len() > MAX_MAP_BYTES
            || map.iter().filter(|byte| b",;".contains(byte)).count() > capacity
        {
            return None;
        }
        // Servers may put a line before the JSON, so that it cannot be run as a script.
        let json = str::from_utf8(map).ok()?;
        let map = SourceMap::from_json_string(&json[json.find('{')?..]).ok()?;
        let mut layout = Self::default();
        let indices = layout.add_sources(&map, base);
        let lines = line_starts(text);

        let tokens = map.get_tokens().zip(0..).filter_map(|(token, index)| {
            let line = token.get_dst_line() as usize;
            let offset = lines.get(line)?.checked_add(token.get_dst_col())?;
            let line_end = lines.get(line + 1).copied().unwrap_or(text.len() as u32);
            (offset < line_end).then_some((offset, index, line_end))
        });
        let mut tokens: Vec<(u32, u32, u32)> = tokens.collect();
        tokens.sort_unstable();

        let mut mappings = Vec::with_capacity(tokens.len());
        for (nth, &(offset, index, line_end)) in tokens.iter().enumerate() {
            let token = map.get_token(index)?;
            let source = token.get_source_id().and_then(|id| *indices.get(id as usize)?);
            let Some(source) = source else { continue };
            let end = tokens.get(nth + 1).map_or(line_end, |next| next.0.min(line_end));
            layout.assign(offset, end, source);
            let position = Position { line: token.get_src_line(), column: token.get_src_col() };
            mappings.push(Mapping { offset, source, position });
            if let Some(original) = token.get_name_id() {
                let changed = identifier(&text[offset as usize..]);
                if !changed.is_empty() && map.get_name(original) != Some(&changed) {
                    layout.renames.push(Rename {
                        offset,
                        original,
                        changed: Fingerprint::of(&changed),
                    });
                }
            }
        }
        if mappings.is_empty() {
            return None;
        }
        layout.names = map.get_names().map(Box::from).collect();
        layout.generated = Some((start, lines));
        layout.set_mappings(mappings, text);
        Some(layout)
    }

    /// Returns our index for each of the map's sources. Those of one name become one.
    fn add_sources(&mut self, map: &SourceMap, base: &str) -> Vec<Option<u32>> {
        let root = map.get_source_root().unwrap_or_default();
        let ignored = map.get_ignore_list().unwrap_or_default();
        let mut by_name = FxHashMap::default();
        let indices = map.get_sources().zip(0..).map(|(source, id)| {
            let name = names::of_source(source?, root, base)?;
            Some(*by_name.entry(name.clone()).or_insert_with(|| {
                let is_dependency = ignored.contains(&id) || names::is_dependency(&name);
                let text = map.get_source_content(id).filter(|_| !is_dependency);
                let text = text.map(|text| (0, text[..].into()));
                self.sources.push(Source { name, is_dependency, text, ..Source::default() });
                self.sources.len() as u32 - 1
            }))
        });
        indices.collect()
    }
}

fn ends_line(unit: u16) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}

fn line_starts(text: &[u16]) -> Vec<u32> {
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

fn identifier(text: &[u16]) -> String {
    let letters = char::decode_utf16(text.iter().copied().take(MAX_IDENTIFIER));
    (letters.map_while(Result::ok))
        .take_while(|letter| letter.is_alphanumeric() || "_$#".contains(*letter))
        .collect()
}
