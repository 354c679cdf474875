//! Printing that survives a closed pipe, and is safe for an app's text.

use std::env;
use std::io::{self, IsTerminal, Write};

pub use statewalk_core::count;

#[derive(Clone, Copy)]
pub enum Colour {
    Red = 31,
    Green = 32,
}

/// A result, on standard output.
pub fn say(text: &str) {
    _ = writeln!(io::stdout(), "{}", printable(text));
}

/// The same, in colour if a person is looking who has not set `NO_COLOR`.
pub fn say_in(colour: Colour, text: &str) {
    if io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) {
        _ = writeln!(io::stdout(), "\x1b[{}m{}\x1b[0m", colour as u8, printable(text));
    } else {
        say(text);
    }
}

/// A question, whose answer is typed on the same line.
pub fn prompt(text: &str) {
    _ = write!(io::stdout(), "{}", printable(text)).and_then(|()| io::stdout().flush());
}

/// Progress or an error, on standard error.
pub fn remark(text: &str) {
    _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Standard error for `tracing`, which writes each event in one piece.
pub struct Log;

impl Write for Log {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        remark(String::from_utf8_lossy(event).trim_end_matches('\n'));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Without escape codes, by which an app could redraw the terminal, and without commands to CI.
pub fn printable(text: &str) -> String {
    let is_unsafe = |letter: char| {
        (letter.is_control() && letter != '\n' && letter != '\t')
            || matches!(letter, '\u{2028}' | '\u{2029}')
    };
    escape_ci_commands(&text.replace(is_unsafe, "\u{FFFD}"))
}

pub fn shell_word(text: &str, is_plain: fn(char) -> bool) -> String {
    let needs_quotes = !text.chars().all(is_plain);
    if needs_quotes { format!("'{}'", text.replace('\'', r"'\''")) } else { text.into() }
}

pub fn first_line(text: &str) -> String {
    const MAX_CHARACTERS: usize = 200;
    let line = text.lines().next().unwrap_or_default();
    match line.char_indices().nth(MAX_CHARACTERS) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.into(),
    }
}

/// GitHub reads the first after any indentation. The others are Buildkite's groups.
const CI_COMMANDS_AT_LINE_START: [&str; 5] = ["::", "--- ", "+++ ", "~~~ ", "^^^ "];
/// GitLab's and Travis's sections, and the attachments of Jenkins and GitLab.
const CI_COMMANDS_ANYWHERE: [&str; 5] =
    ["section_start:", "section_end:", "travis_fold:", "travis_time:", "[[ATTACHMENT|"];

/// CI systems obey commands that they find in a job's output: to set variables, upload files, fold
/// the log or pass the build. An app's text must not be able to give them, so each gets a
/// backslash, and people can still read it.
pub fn escape_ci_commands(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let indented = line
            .trim_start_matches(|letter: char| letter.is_whitespace() || may_be_ignored(letter));
        escaped.push_str(&line[..line.len() - indented.len()]);
        let start = indented.chars().filter(|letter| !may_be_ignored(*letter)).take(4);
        let start: String = start.map(|letter| if letter == '\t' { ' ' } else { letter }).collect();
        if CI_COMMANDS_AT_LINE_START.iter().any(|command| start.starts_with(command)) {
            escaped.push('\\');
        }
        push_with_brackets_escaped(indented, &mut escaped);
    }
    CI_COMMANDS_ANYWHERE.iter().fold(escaped, |text, command| {
        let (word, sign) = command.split_at(command.len() - 1);
        text.replace(command, &format!("{word}\\{sign}"))
    })
}

/// `##[` of GitHub and Azure, `##vso[` and `##teamcity[` count anywhere in a line.
fn push_with_brackets_escaped(line: &str, escaped: &mut String) {
    let (mut previous, mut is_after_hashes) = (' ', false);
    for letter in line.chars() {
        if letter == '[' && is_after_hashes {
            escaped.push('\\');
        }
        escaped.push(letter);
        if !may_be_ignored(letter) {
            is_after_hashes = (previous == '#' && letter == '#')
                || (is_after_hashes && (letter.is_alphanumeric() || letter == '_'));
            previous = letter;
        }
    }
}

/// Runners that are written in .NET compare by culture, which passes over invisible characters.
fn may_be_ignored(letter: char) -> bool {
    !letter.is_ascii() && !letter.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_is_escaped_once() {
        for expected in [
            "a\n  \\::add-mask::b",
            "\u{a0}\\:\u{200b}:error::a",
            "a ##\\[error]b ###vso\\[task.complete] ##teamcity\\[message]",
            "#\u{200b}#\\[error]",
            "\\--- a\n\\+++\tb\n\\~~~ c\n\\^^^ +++",
            "section_start\\:1:a [[ATTACHMENT\\|/a]]",
        ] {
            assert_eq!(escape_ci_commands(&expected.replace('\\', "")), expected);
            assert_eq!(escape_ci_commands(expected), expected);
        }
    }

    #[test]
    fn other_text_stays_as_it_is() {
        let text = "## statewalk: [a]\nList::add a[0] #b[c]\n---\n- a --- b\n  + é\n";
        assert_eq!(escape_ci_commands(text), text);
    }
}
