//! Printing that neither a closed pipe nor text from an app can upset.

use std::env;
use std::io::{self, IsTerminal, Write};

pub use statewalk_core::count;

use crate::ci_commands;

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
    ci_commands::escaped(&text.replace(is_unsafe, "\u{FFFD}"))
}

pub fn first_line(text: &str) -> String {
    const LONGEST: usize = 200;
    let line = text.lines().next().unwrap_or_default();
    match line.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.into(),
    }
}
