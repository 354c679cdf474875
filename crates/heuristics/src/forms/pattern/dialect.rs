//! Reads a JavaScript pattern with `regex-syntax`, which lacks lookarounds and backreferences.
//!
//! Those become groups whose names say what they were.

use regex_syntax::ast::parse::ParserBuilder;
use regex_syntax::ast::{Ast, RepetitionKind, RepetitionRange};
use regex_syntax::hir::translate::Translator;
use regex_syntax::hir::{Capture, Hir};

use crate::forms::field::MAX_TEXT;

const MAX_NESTING: u32 = 60;
const LOOKAROUNDS: [(&str, &str); 4] =
    [("?=", "ahead"), ("?!", "unless"), ("?<=", "behind"), ("?<!", "behind")];

pub(super) enum Group {
    Plain,
    Ahead,
    NotAhead,
    Behind,
    /// Repeats the plain group of this number.
    Reference(usize),
}

impl Group {
    pub fn of(capture: &Capture) -> Self {
        match capture.name.as_deref().and_then(|name| name.split('_').next()) {
            Some("ahead") => Self::Ahead,
            Some("unless") => Self::NotAhead,
            Some("behind") => Self::Behind,
            Some(name) => {
                name.trim_start_matches("same").parse().map_or(Self::Plain, Self::Reference)
            }
            None => Self::Plain,
        }
    }
}

pub(super) fn parse(source: &str) -> Option<Hir> {
    // Only under the `v` flag does a bracket within a class open another.
    let mut readings = [true, false].into_iter().filter_map(|nests| translate(source, nests));
    readings.find_map(|reading| {
        let syntax = ParserBuilder::new().nest_limit(MAX_NESTING).build().parse(&reading).ok()?;
        let is_modest = forced_rounds(&syntax) <= MAX_TEXT;
        is_modest.then(|| Translator::new().translate(&reading, &syntax).ok())?
    })
}

/// How often the innermost part must repeat. Only the syntax shows this: `(){999999999}` is gone
/// from the translated tree, yet `regress` would go through every round.
fn forced_rounds(syntax: &Ast) -> usize {
    use RepetitionRange::{AtLeast, Bounded, Exactly};
    match syntax {
        Ast::Repetition(repetition) => {
            let rounds = match repetition.op.kind {
                RepetitionKind::Range(Exactly(least) | AtLeast(least) | Bounded(least, _)) => least,
                _ => 1,
            };
            forced_rounds(&repetition.ast).saturating_mul(rounds.max(1) as usize)
        }
        Ast::Group(group) => forced_rounds(&group.ast),
        Ast::Concat(parts) => parts.asts.iter().map(forced_rounds).max().unwrap_or(1),
        Ast::Alternation(branches) => branches.asts.iter().map(forced_rounds).max().unwrap_or(1),
        _ => 1,
    }
}

fn translate(source: &str, classes_nest: bool) -> Option<String> {
    let mut out = String::new();
    let mut depth = 0;
    let mut rest = source;
    while let Some(letter) = take(&mut rest) {
        match letter {
            '\\' => out += &escape(&mut rest, depth > 0)?,
            '[' if depth > 0 && !classes_nest => out += r"\[",
            '[' => {
                depth += 1;
                out.push('[');
            }
            ']' if depth > 0 => {
                depth -= 1;
                out.push(']');
            }
            '~' => out += r"\~",
            '(' if depth == 0 => out += &open_group(&mut rest),
            _ => out.push(letter),
        }
    }
    Some(out)
}

fn take(rest: &mut &str) -> Option<char> {
    let letter = rest.chars().next()?;
    *rest = &rest[letter.len_utf8()..];
    Some(letter)
}

/// Names must differ, so each ends with how much of the pattern is left.
fn open_group(rest: &mut &str) -> String {
    for (opening, name) in LOOKAROUNDS {
        if let Some(inside) = rest.strip_prefix(opening) {
            *rest = inside;
            return format!("(?<{name}_{}>", rest.len());
        }
    }
    if let Some((_, inside)) = rest.strip_prefix("?<").and_then(|named| named.split_once('>')) {
        *rest = inside;
    }
    "(".into()
}

fn escape(rest: &mut &str, is_in_class: bool) -> Option<String> {
    Some(match take(rest)? {
        // JavaScript's are ASCII only.
        'd' => "[0-9]".into(),
        'D' => "[^0-9]".into(),
        'w' => "[0-9A-Za-z_]".into(),
        'W' => "[^0-9A-Za-z_]".into(),
        's' => r"[\s]".into(),
        '0' => r"\x00".into(),
        'b' if is_in_class => r"\x08".into(),
        number @ '1'..='9' => format!("(?<same{number}_{}>)", rest.len()),
        letter if "SbBpPuxtnrfv".contains(letter) => format!(r"\{letter}"),
        letter => format!(r"\x{{{:x}}}", u32::from(letter)),
    })
}
