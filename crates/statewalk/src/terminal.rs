//! Printing that neither a closed pipe nor text from an app can upset.

use std::io::{self, Write};

/// A result, on standard output.
pub fn say(text: &str) {
    _ = writeln!(io::stdout(), "{}", printable(text));
}

/// Progress or an error, on standard error.
pub fn remark(text: &str) {
    _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Without escape codes, by which an app could redraw the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n' && letter != '\t', "\u{FFFD}")
}

pub fn first_line(text: &str) -> String {
    const LONGEST: usize = 200;
    let line = text.lines().next().unwrap_or_default();
    match line.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.into(),
    }
}

/// `1 state` or `2 states`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
