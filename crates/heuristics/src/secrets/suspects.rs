//! Tells the values of cookies, headers and storage that could be secrets from those that cannot.

use percent_encoding::percent_decode_str;
use serde_json::Value;

const MIN_SECRET: usize = 8;
/// Letters mixed with digits are seldom anything else, but six may be a colour.
const MIN_MIXED_SECRET: usize = 7;
const MAX_WORD: usize = 15;
/// Under a name that ends so, even plain words are a secret.
const SECRET_NAMES: [&str; 9] = [
    "token",
    "secret",
    "password",
    "apikey",
    "session",
    "sessionid",
    "sid",
    "jwt",
    "authorization",
];

/// Each part of the value that could be a secret.
pub fn suspects_in(name: &str, value: &str) -> Vec<String> {
    let value = value.trim();
    let decoded = percent_decode_str(value).decode_utf8_lossy();
    let json = serde_json::from_str(value).or_else(|_| serde_json::from_str(&decoded));
    if let Ok(json @ (Value::Object(_) | Value::Array(_) | Value::String(_))) = json {
        return suspects_within(name, &json);
    }
    let is_named = names_a_secret(name);
    // Word by word, which also finds the token of `Bearer x`. A URL is no secret, but may hold one.
    let is_url = decoded.contains("://");
    let parts = [value, &decoded].into_iter().flat_map(|text| {
        text.split(move |letter: char| {
            letter.is_whitespace() || (is_url && "/?&=#".contains(letter))
        })
    });
    let suspects = parts
        .filter(|part| is_long_enough(part))
        .filter(|part| (is_named && !is_url) || !is_plain(part));
    suspects.map(str::to_owned).collect()
}

pub(super) fn is_long_enough(part: &str) -> bool {
    let is_mixed = part.contains(char::is_numeric)
        && part.contains(char::is_alphabetic)
        && part.chars().all(char::is_alphanumeric);
    part.chars().count() >= if is_mixed { MIN_MIXED_SECRET } else { MIN_SECRET }
}

fn suspects_within(name: &str, json: &Value) -> Vec<String> {
    // The ids of an app's records look random, and show in its links.
    let is_id =
        |name: &str, field: &Value| names_an_id(name) && field.is_string() && !names_a_secret(name);
    match json {
        Value::String(text) => suspects_in(name, text),
        Value::Array(items) => items.iter().flat_map(|item| suspects_within(name, item)).collect(),
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(name, field)| !is_id(name, field));
            fields.flat_map(|(name, field)| suspects_within(name, field)).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a field of some JSON holds the id of a record.
pub fn names_an_id(name: &str) -> bool {
    name == "id" || name.ends_with("_id") || name.ends_with("Id")
}

fn names_a_secret(name: &str) -> bool {
    let name = name.to_lowercase().replace(['-', '_'], "");
    SECRET_NAMES.iter().any(|end| name.ends_with(end))
}

/// Whether it is a date, or words and small numbers between punctuation.
pub(super) fn is_plain(text: &str) -> bool {
    let is_date = text.find('-') == Some(4)
        && text.chars().all(|letter| letter.is_ascii_digit() || "-:.+TZ".contains(letter))
        && text.matches('-').count() <= 3;
    let is_small_number =
        |piece: &str| piece.len() <= 5 && piece.bytes().all(|byte| byte.is_ascii_digit());
    let mut pieces = text.split(|letter: char| !letter.is_alphanumeric());
    is_date || pieces.all(|piece| is_small_number(piece) || is_word(piece))
}

/// Such as `dark`, `Berlin`, `UTC` or `createdAt`.
fn is_word(piece: &str) -> bool {
    if !piece.is_ascii() {
        return true;
    }
    let capitals = piece.bytes().filter(u8::is_ascii_uppercase).count();
    piece.len() <= MAX_WORD
        && piece.bytes().all(|byte| byte.is_ascii_alphabetic())
        && (capitals <= 2 || capitals == piece.len())
}
