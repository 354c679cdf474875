//! Reads a browser's JSON without trusting its shape.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// The string, or an empty one for anything else.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items, or none for anything that is not an array.
pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// JavaScript strings may hold half of a surrogate pair, which Rust's may not.
pub fn parse_leniently<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(json)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(json))))
}

fn without_lone_surrogates(json: &str) -> String {
    let code_unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find('\\') {
        mended.push_str(&rest[..start]);
        rest = &rest[start..];
        let (length, is_whole) = match code_unit(rest) {
            Some(0xD800..=0xDBFF) if matches!(code_unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => {
                (12, true)
            }
            Some(unit) => (6, !(0xD800..=0xDFFF).contains(&unit)),
            None => (rest.chars().take(2).map(char::len_utf8).sum(), true),
        };
        mended.push_str(if is_whole { &rest[..length] } else { "\u{FFFD}" });
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_surrogate_spoils_nothing_around_it() {
        let text: String = parse_leniently(br#""a\ud83d \ud83d\ude00 \\ud83d \ude00""#).unwrap();
        assert_eq!(text, "a\u{FFFD} \u{1F600} \\ud83d \u{FFFD}");
    }
}
