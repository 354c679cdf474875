//! Keeps text as text in a flow, which is YAML, and holds regular expressions and scripts.

use std::fmt::Write;

/// As a YAML scalar in double quotes, on one line.
pub(super) fn yaml(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            // YAML forbids these, or breaks the line at them.
            '\0'..' '
            | '\x7f'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => _ = write!(quoted, "\\u{:04x}", u32::from(letter)),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

/// The regular expression that matches only this.
pub(super) fn regex_literal(text: &str) -> String {
    let escaped =
        |letter| r"\.+*?()|[]{}^$".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}

/// Maestro runs what stands in `${…}`, unless a backslash comes first.
pub(super) fn escape_scripts(text: &str) -> String {
    let mut parts = text.split('$');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        let is_script = part.starts_with('{') && part.contains('}');
        done + if is_script { r"\$" } else { "$" } + part
    })
}

/// On one line, after a `#`.
pub(super) fn comment(text: &str) -> String {
    let is_break =
        |letter: char| letter.is_control() || letter.is_whitespace() || letter > '\u{fffd}';
    let words = text.split(is_break).filter(|word| !word.is_empty());
    format!("# {}\n", Vec::from_iter(words).join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apps_text_is_no_script_pattern_or_second_line() {
        assert_eq!(escape_scripts("5$ ${run()} ${open"), r"5$ \${run()} ${open");
        assert_eq!(regex_literal("${a} (1+1)."), r"\$\{a\} \(1\+1\)\.");
        assert_eq!(yaml("a\"\n\u{85}\\é"), r#""a\"\u000a\u0085\\é""#);
        assert_eq!(comment("a\u{2028}- back\r\n"), "# a - back\n");
    }
}
