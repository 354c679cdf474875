//! Text as TypeScript, in which nothing that an app says can become code.

use std::fmt::Write;

use statewalk_core::baseline::WILDCARD;

/// A string literal, in the quotes that need less escaping.
pub(super) fn literal(text: &str) -> String {
    let quote = if text.contains('"') && !text.contains('\'') { '\'' } else { '"' };
    format!("{quote}{}{quote}", escaped(text, &format!("\\{quote}")))
}

/// The source of a regular expression for the text, in which wildcards match anything.
pub(super) fn pattern(text: &str) -> String {
    let parts: Vec<String> =
        text.split(WILDCARD).map(|part| escaped(part, r"\/^$.*+?()[]{}|")).collect();
    parts.join(".*")
}

/// For a `//` comment or a title.
pub(super) fn one_line(text: &str, longest: usize) -> String {
    let words: Vec<&str> = text
        .split(|letter: char| letter.is_whitespace() || is_invisible(letter))
        .filter(|word| !word.is_empty())
        .collect();
    let line = words.join(" ");
    match line.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

fn escaped(text: &str, special: &str) -> String {
    let mut written = String::new();
    for letter in text.chars() {
        match letter {
            '\n' => written.push_str("\\n"),
            _ if is_invisible(letter) => _ = write!(written, "\\u{:04x}", u32::from(letter)),
            _ if special.contains(letter) => written.extend(['\\', letter]),
            _ => written.push(letter),
        }
    }
    written
}

/// It ends a line, or changes how an editor shows the code around it.
fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_ends_a_literal_a_pattern_or_a_comment() {
        assert_eq!(literal("'\"`${a}\\\n\u{2028}"), r#""'\"`${a}\\\n\u2028""#);
        assert_eq!(literal("say \"a\""), r#"'say "a"'"#);
        assert_eq!(pattern("a/<*> (b)\r"), r"a\/.* \(b\)\u000d");
        assert_eq!(one_line("a\r\nb\u{2028}cdé f", 7), "a b cdé…");
    }
}
