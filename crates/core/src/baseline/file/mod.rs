//! A baseline as text: one fact to a line, sorted, so that it merges and reads well in a diff.
//!
//! A line is a keyword and its text. A tour's stop holds only how its screen differs from the one
//! before, or from the first screen of its state. So a label stands in few places.

mod read;
mod write;

/// Raise it when an older release could not read a new file.
const FORMAT: u32 = 2;
const HEAD: &str = "statewalk baseline";
/// Without it the file was cut off.
const END: &str = "end";

/// Why a text is no baseline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

/// Keeps the text to one line, and its outer spaces safe from editors.
fn escape(text: &str) -> String {
    let last = text.chars().count().saturating_sub(1);
    let escaped = text.chars().enumerate().map(|(place, letter)| match letter {
        '\\' => "\\\\".into(),
        '\n' => "\\n".into(),
        _ if letter.is_control()
            || "\u{2028}\u{2029}\u{feff}".contains(letter)
            || (letter.is_whitespace() && (place == 0 || place == last)) =>
        {
            letter.escape_unicode().to_string()
        }
        _ => letter.to_string(),
    });
    escaped.collect()
}

fn unescape(text: &str) -> Option<String> {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        let (letter, after) = match after.split_at_checked(1)? {
            ("\\", after) => ('\\', after),
            ("n", after) => ('\n', after),
            ("u", after) => {
                let (digits, after) = after.strip_prefix('{')?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, after)
            }
            _ => return None,
        };
        plain.push_str(before);
        plain.push(letter);
        rest = after;
    }
    Some(plain + rest)
}
