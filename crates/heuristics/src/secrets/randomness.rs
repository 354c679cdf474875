//! Tells text that was generated at random from words, identifiers and dates.

/// Whether it could be a token or a generated id. Length is the caller's concern.
///
/// Random base62 or hex changes between digits, capitals and small letters at nearly every second
/// character, and a camel-case name at about every sixth. A change from a capital to a small letter
/// is not counted, since that is how words start.
pub(super) fn looks_random(text: &str) -> bool {
    let count = |test: fn(&u8) -> bool| text.bytes().filter(test).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    let length = count(u8::is_ascii_alphanumeric);
    let is_change = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric)
            && (pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()))
    };
    let changes = text.as_bytes().windows(2).filter(is_change).count();
    if digits == 0 {
        changes * 6 >= length && capitals * 3 >= length
    } else if length == text.len() && !has_both_cases(text) {
        // Base32 and base36 have few digits.
        changes >= 2
    } else {
        changes * 5 >= length || is_uuid(text)
    }
}

/// Hashes and most ids are written in one case, and most tokens in both.
pub(super) fn has_both_cases(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_lowercase())
        && text.bytes().any(|byte| byte.is_ascii_uppercase())
}

pub(super) fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// Such as `app.3f9a8b7c.js`.
pub(super) fn is_file_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= 5
            && extension.starts_with(|first: char| first.is_ascii_lowercase())
            && extension.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    })
}
