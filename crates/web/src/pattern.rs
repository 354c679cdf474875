//! Patterns in which `*` stands for anything.

/// Whether the pattern matches some part of the text.
pub(crate) fn occurs_in(pattern: &str, text: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// Whether the pattern matches the start of the text.
pub(crate) fn begins(pattern: &str, text: &str) -> bool {
    let (first, others) = pattern.split_once('*').unwrap_or((pattern, ""));
    text.strip_prefix(first).is_some_and(|rest| occurs_in(others, rest))
}
