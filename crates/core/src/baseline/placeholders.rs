//! The marks that stand in a line for what varies. `patterns` says what each of them matches.

/// Any text.
pub const WILDCARD: &str = "<*>";
/// A word that this walk has typed.
pub const OWN: &str = "<own>";
/// A word that any walk has typed, in this run or an earlier one.
pub const TYPED: &str = "<typed>";
pub(super) const DATE: &str = "<date>";
pub const ID: &str = "<id>";
pub(super) const NUMBER: &str = "<number>";
pub(super) const DURATION: &str = "<duration>";
pub(super) const SIZE: &str = "<size>";

/// Narrowest first.
pub(super) const PLACEHOLDERS: [&str; 8] = [OWN, TYPED, NUMBER, DURATION, SIZE, DATE, ID, WILDCARD];

pub fn is_pattern(text: &str) -> bool {
    first_placeholder(text).is_some()
}

/// Replaces every placeholder with the wildcard, for readers that support only that.
pub fn untyped(pattern: &str) -> String {
    PLACEHOLDERS.iter().fold(pattern.to_owned(), |text, mark| text.replace(mark, WILDCARD))
}

/// What is left of it without its placeholders.
pub(super) fn literal_part(pattern: &str) -> String {
    untyped(pattern).replace(WILDCARD, "")
}

pub(super) fn first_placeholder(text: &str) -> Option<(usize, &'static str)> {
    text.match_indices('<').find_map(|(start, _)| {
        Some((start, PLACEHOLDERS.into_iter().find(|mark| text[start..].starts_with(mark))?))
    })
}
