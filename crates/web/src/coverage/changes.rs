//! Finds the functions whose text differs from the old build's, and whether what differs has run.
//!
//! Bundlers rename and split files, so scripts are not paired by name. Those that both builds have
//! are set aside, and the statements of all others are compared as one list.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use statewalk_core::baseline::ChangedCode;
use statewalk_core::screen::mask::MAX_MINIFIED_NAME;
use statewalk_core::{CodeChanges, Fingerprint};

use super::{CoverageTracker, Script, ScriptKey};

/// After this long, a diff settles for larger differences than there are.
const TIME_FOR_A_DIFF: Duration = Duration::from_millis(500);
/// In characters. A script whose lines are longer on average has been minified.
const MAX_LINE_BY_HAND: usize = 200;
/// In characters, over all scripts. Each takes about three bytes.
const MAX_TEXT: usize = 30_000_000;
/// More words than this would fit nearly every control.
const MAX_WORDS: usize = 200;
const MIN_WORD: usize = 4;

struct Text {
    code: Vec<u16>,
    /// Where each starts, and the hash of its words.
    statements: Vec<(u32, Fingerprint)>,
    whole: Fingerprint,
}

/// Where a statement starts and ends. It is empty where code has only gone.
type Span = (u32, u32);

#[derive(Default)]
pub(super) struct Texts {
    scripts: BTreeMap<ScriptKey, Text>,
    length: usize,
    origin: String,
    /// The statements that the old build lacks, in order, and their words.
    edits: BTreeMap<ScriptKey, Vec<Span>>,
    words: BTreeSet<String>,
    /// Of the scripts that differed when `edits` was made.
    compared: Fingerprint,
}

impl CoverageTracker {
    pub fn keep_texts(&mut self, origin: &str) {
        self.texts = Some(Texts { origin: origin.into(), ..Texts::default() });
    }

    pub fn note_text(&mut self, script: &ScriptKey, code: &[u16]) {
        if let Some(texts) = self.texts.as_mut().filter(|it| it.length + code.len() <= MAX_TEXT) {
            texts.length += code.len();
            texts.scripts.insert(script.clone(), Text::of(code, &texts.origin));
        }
    }

    pub fn changes_since(&mut self, old: &Self) -> CodeChanges {
        let Some((texts, old)) = self.texts.as_mut().zip(old.texts.as_ref()) else {
            return CodeChanges::default();
        };
        texts.find_edits(old);
        let (mut functions, mut words) = (Vec::new(), texts.words.clone());
        for (key, spans) in &texts.edits {
            let script = self.scripts.get(key);
            functions.extend(
                script
                    .into_iter()
                    .flat_map(|it| it.changed_functions(spans, self.with_dependencies)),
            );
        }
        words.extend(functions.iter().flat_map(|function| words_of(&function.name)));
        if words.len() > MAX_WORDS {
            words.clear();
        }
        CodeChanges { functions, words }
    }
}

impl Script {
    /// The innermost function around each span. Code outside any runs as the page loads.
    fn changed_functions(&self, spans: &[Span], with_dependencies: bool) -> Vec<ChangedCode> {
        let (mut ahead, mut open) = (self.functions.iter().peekable(), Vec::new());
        // By where the function starts: where it first differs, or first differs without having run.
        let mut changed = BTreeMap::<u32, u32>::new();
        for &(start, end) in spans {
            // A statement may begin before the function that it declares.
            let last = end.saturating_sub(1).max(start);
            open.extend(std::iter::from_fn(|| ahead.next_if(|(begins, _)| **begins <= last)));
            while open.pop_if(|(_, function)| function.end <= last).is_some() {}
            let Some(&(&begins, _)) = open.last() else { continue };
            let (start, known) = (start.max(begins), changed.get(&begins));
            if known
                .is_none_or(|known| self.covered.contains(*known) && !self.covered.contains(start))
            {
                changed.insert(begins, start);
            }
        }
        let described = changed.into_iter().filter_map(|(begins, start)| {
            let function = self.functions.get(&begins)?;
            let (source, position) =
                self.layout.position(start).or(self.layout.position(begins))?;
            let source = self.layout.sources.get(source as usize)?;
            (with_dependencies || !source.is_dependency).then(|| ChangedCode {
                name: self
                    .layout
                    .original_name(begins, &function.name)
                    .unwrap_or(&function.name)
                    .into(),
                file: source.name.clone(),
                line: position.line.saturating_add(1),
                has_run: function.ran && self.covered.contains(start),
            })
        });
        described.collect()
    }
}

impl Texts {
    fn find_edits(&mut self, old: &Self) {
        let (ours, theirs) = (self.without_those_of(old), old.without_those_of(self));
        let compared =
            Fingerprint::default().and_all(ours.iter().chain(&theirs).map(|(_, text)| &text.whole));
        if compared == self.compared {
            return;
        }
        let hashes = |scripts: &[(&ScriptKey, &Text)]| {
            Vec::from_iter(
                scripts.iter().flat_map(|(_, text)| &text.statements).map(|(_, hash)| *hash),
            )
        };
        let spans = Vec::from_iter(ours.iter().flat_map(|(key, text)| {
            let ends = text
                .statements
                .iter()
                .skip(1)
                .map(|(start, _)| *start)
                .chain([text.code.len() as u32]);
            text.statements
                .iter()
                .zip(ends)
                .map(|((start, _), end)| (*key, *start, text.end_before(end)))
        }));
        let deadline = Some(Instant::now() + TIME_FOR_A_DIFF);
        let operations = capture_diff_slices_deadline(
            Algorithm::Patience,
            &hashes(&theirs),
            &hashes(&ours),
            deadline,
        );
        let (mut edits, mut words) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for operation in operations.iter().filter(|it| it.tag() != DiffTag::Equal) {
            let range = operation.new_range();
            if let Some(&(key, start, _)) = spans.get(range.start).filter(|_| range.is_empty()) {
                edits.entry(key.clone()).or_default().push((start, start));
            }
            for &(key, start, end) in &spans[range] {
                edits.entry(key.clone()).or_default().push((start, end));
                let code = self.scripts[key].code.get(start as usize..end as usize);
                let code = code.filter(|_| words.len() <= MAX_WORDS).unwrap_or_default();
                words.extend(words_of(&String::from_utf16_lossy(code)));
            }
        }
        (self.edits, self.words, self.compared) = (edits, words, compared);
    }

    fn without_those_of(&self, other: &Self) -> Vec<(&ScriptKey, &Text)> {
        let shared = FxHashSet::from_iter(other.scripts.values().map(|text| text.whole));
        self.scripts.iter().filter(|(_, text)| !shared.contains(&text.whole)).collect()
    }
}

impl Text {
    /// A statement ends with a line, a semicolon or a brace. Spacing does not count, and neither do
    /// lines of comment, the app's origin, or the names that a minifier has given.
    fn of(code: &[u16], origin: &str) -> Self {
        let is_one_of =
            |marks: &'static [u8]| move |unit: &u16| marks.iter().any(|it| u16::from(*it) == *unit);
        let is_minified = code.len() > MAX_LINE_BY_HAND * code.split(is_one_of(b"\n")).count();
        let (mut statements, mut offset) = (Vec::new(), 0);
        for piece in code.split_inclusive(is_one_of(b"\n;{}")) {
            let text = String::from_utf16_lossy(piece).replace(origin, "");
            let start =
                offset + piece.iter().take_while(|unit| is_one_of(b" \t\r\n")(unit)).count();
            offset += piece.len();
            let text = text.trim();
            if !text.is_empty()
                && !["//", "/*", "* ", "*/"].iter().any(|mark| text.starts_with(mark))
            {
                statements.push((start as u32, hash_of(text, is_minified)));
            }
        }
        let whole = Fingerprint::default().and_all(statements.iter().map(|(_, hash)| hash));
        Self { code: code.into(), statements, whole }
    }

    /// Leaves out the space before this offset.
    fn end_before(&self, offset: u32) -> u32 {
        let space =
            self.code[..offset as usize].iter().rev().take_while(|unit| **unit <= u16::from(b' '));
        offset - space.count() as u32
    }
}

fn hash_of(statement: &str, is_minified: bool) -> Fingerprint {
    let is_of_a_name = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let mut plain = String::new();
    for piece in statement.split_inclusive(|letter| !is_of_a_name(letter)) {
        let name = piece.trim_end_matches(|letter| !is_of_a_name(letter));
        let is_given = is_minified
            && name.len() <= MAX_MINIFIED_NAME
            && !name.starts_with(char::is_numeric)
            && !plain.ends_with(['.', '"', '\'']);
        plain.extend([if is_given { "" } else { name }, piece[name.len()..].trim()]);
    }
    Fingerprint::of(&plain)
}

/// `collapseAll` has two.
fn words_of(code: &str) -> Vec<String> {
    let spaced = code.chars().flat_map(|letter| {
        letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase())
    });
    let spaced = String::from_iter(spaced);
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| word.len() >= MIN_WORD).map(Into::into).collect()
}
