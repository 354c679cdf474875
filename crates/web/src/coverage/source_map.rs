//! Finds a script's source map, and reads it into a layout.

use base64::prelude::{BASE64_STANDARD, Engine};
use oxc_sourcemap::SourceMap;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use statewalk_core::Fingerprint;
use url::Url;

use super::layout::{Layout, Mark, Position, Rename, Source, line_starts};
use super::names;

/// In bytes.
pub(crate) const LARGEST_MAP: usize = 32 << 20;
const MAX_IDENTIFIER: usize = 100;

pub(crate) enum MapPlace {
    Inline(Vec<u8>),
    /// On the script's own origin.
    At(Url),
}

impl MapPlace {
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
    /// `None` if the map is corrupt, says nothing of this text, or may need more marks than `room`.
    /// Its sources are relative to `base`, and `start` is where the script starts in its file.
    pub fn mapped(
        map: &[u8],
        base: &str,
        text: &[u16],
        start: Position,
        room: usize,
    ) -> Option<Self> {
        // Counted first, because a decoded mapping is many times the size of its text.
        if map.len() > LARGEST_MAP || map.iter().filter(|byte| b",;".contains(byte)).count() > room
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

        let mut marks = Vec::with_capacity(tokens.len());
        for (place, &(offset, index, line_end)) in tokens.iter().enumerate() {
            let token = map.get_token(index)?;
            let source = token.get_source_id().and_then(|id| *indices.get(id as usize)?);
            let Some(source) = source else { continue };
            let end = tokens.get(place + 1).map_or(line_end, |next| next.0.min(line_end));
            layout.assign(offset, end, source);
            let position = Position { line: token.get_src_line(), column: token.get_src_col() };
            marks.push(Mark { offset, source, position });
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
        if marks.is_empty() {
            return None;
        }
        layout.names = map.get_names().map(Box::from).collect();
        layout.generated = Some((start, lines));
        layout.set_marks(marks, text);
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
                self.sources.push(Source { name, is_dependency, ..Source::default() });
                self.sources.len() as u32 - 1
            }))
        });
        indices.collect()
    }
}

fn identifier(text: &[u16]) -> String {
    let letters = char::decode_utf16(text.iter().copied().take(MAX_IDENTIFIER));
    (letters.map_while(Result::ok))
        .take_while(|letter| letter.is_alphanumeric() || "_$#".contains(*letter))
        .collect()
}
