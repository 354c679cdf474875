//! Finds keys that nobody has told statewalk of: by their issuer's format, or by their label and
//! their randomness.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::labels::{Label, is_link_segment};
use super::suspects::is_plain;

/// No key is shorter, which lets nearly every text pass after one look at each byte.
pub(super) const MIN_KEY: usize = 16;
/// A token whose label is vague must be longer than a nanoid or a Firestore id.
pub(super) const MIN_VAGUE_KEY: usize = 22;
/// One whose label is far away, as the head of a table's column is, must be longer than any id.
pub(super) const MIN_DISTANT_KEY: usize = 32;

/// Each has the secret part as its only group. The lengths are below the issuers' own, since pages
/// cut long texts short.
const FORMATS: [&str; 10] = [
    // Stripe, GitHub, npm, Hugging Face, Shopify, Supabase, DigitalOcean, Linear
    r"\b((?:[sr]k_(?:live|test)|whsec|gh[pousr]|npm|hf|shp(?:at|ca|pa|ss)|sbp|do[opr]_v1|lin_api)_[A-Za-z0-9]{12,}\w*)",
    // GitHub, Docker, GitLab, Grafana, Google, PyPI, Vault
    r"\b((?:github_pat_|dckr_pat_|gl(?:pat|ptt|rt|dt)-|glsa_|AIza|GOCSPX-|ya29\.|pypi-AgE|hvs\.)[\w-]{16,})",
    // Slack
    r"\b((?:xox[abeprs]|xapp)-\d[\w-]{10,})",
    r"hooks\.slack\.com/services/([\w/]{20,})",
    // OpenAI, Anthropic
    r"\b(sk-[\w-]{20,})",
    // AWS
    r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b",
    // SendGrid
    r"\b(SG\.[\w-]{16,}\.[\w-]{16,})",
    // A JSON Web Token, signed or encrypted
    r"\b(eyJ[\w-]{8,}\.(?:eyJ[\w-]*|[\w-]{24,}|\.[\w-]{8,})(?:\.[\w-]+){0,3})",
    // A private key, whose end may be cut off. Its first line alone is often a field's hint.
    r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\w\s:,.\\-]{0,120}?)[A-Za-z0-9+/]{20,}(?:[\w\s+/=\\]*-----END [A-Z ]*-----|(?:(?:\s|\\[nr])*[A-Za-z0-9+/=]{16,})*[A-Za-z0-9+/=]*))",
    // The password of a URL, such as a database's.
    r"://[\w.%+-]*:([\w.%+~!$&*=-]{8,})@\w",
];

/// One pattern for all, so that a text is read once. The tests show that it compiles.
static ISSUED: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(&format!("(?-u){}", FORMATS.join("|"))).ok());

/// Where the text has keys. The places may overlap.
pub(super) fn keys_in(text: &str) -> Vec<Range<usize>> {
    if text.len() < MIN_KEY || !has_a_long_word(text) {
        return Vec::new();
    }
    let mut places = issued_in(text);
    for place in candidates(text) {
        let (before, token) = (&text[..place.start], &text[place.clone()]);
        if is_labelled(before, token) {
            places.push(place);
        } else {
            places.extend(
                link_token_in(token).map(|own| place.start + own.start..place.start + own.end),
            );
        }
    }
    places
}

/// The keys that stand alone in one of a screen's texts, and have their label in an earlier one.
pub fn keys_among<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let (mut earlier, mut keys) = (Vec::<&str>::new(), Vec::new());
    // How many of the earlier texts were searched for a label, and whether one had it.
    let (mut searched, mut is_announced) = (0, false);
    for text in texts.into_iter().filter(|text| text.contains(char::is_alphanumeric)) {
        let first = candidates(text).next();
        let alone = first.filter(|place| !text[..place.start].contains(char::is_alphanumeric));
        let Some(token) = alone.map(|place| &text[place]).filter(|token| could_be_a_key(token))
        else {
            earlier.push(text);
            continue;
        };
        is_announced = is_announced
            || earlier[searched..].iter().any(|text| Label::ending(text).speaks_of_a_secret());
        searched = earlier.len();
        let label = earlier.last().copied().unwrap_or_default();
        let is_distant_key = is_announced
            && token.len() >= MIN_DISTANT_KEY
            && has_both_cases(token)
            && Label::ending(label) != Label::Id;
        // A long text that ends in "token" is a sentence, such as the subject of a commit.
        let is_a_label = label.split_whitespace().count() <= 4
            || label.trim_end().ends_with(':')
            || has_both_cases(token);
        if is_distant_key || (is_a_label && is_labelled(&format!("{label} "), token)) {
            keys.push(token.to_owned());
        }
        // The label is used up.
        earlier.push("");
    }
    keys
}

/// The same for the lines of a baseline, each of which starts with its kind.
pub fn keys_in_lines(lines: &[String]) -> Vec<String> {
    keys_among(lines.iter().filter_map(|line| Some(line.split_once(' ')?.1)))
}

pub(super) fn issued_in(text: &str) -> Vec<Range<usize>> {
    let Some(issued) = ISSUED.as_ref() else { return Vec::new() };
    let found =
        issued.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next());
    // A class such as `sk-fading-circle-large`, or a hint such as `user:password@`.
    let is_real = |key: &str| !is_plain(key) && !key.to_ascii_lowercase().ends_with("xxxxxxxx");
    found.filter(|key| is_real(key.as_str())).map(|key| key.range()).collect()
}

fn has_a_long_word(text: &str) -> bool {
    text.as_bytes().split(|byte| !byte.is_ascii_graphic()).any(|word| word.len() >= MIN_KEY)
}

/// The long runs of the characters that tokens are made of.
fn candidates(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+/%.~".contains(byte);
    let mut next = 0;
    text.as_bytes().split(move |byte| !is_part(byte)).filter_map(move |run| {
        let start = next;
        next += run.len() + 1;
        // Full stops end a sentence, and equals signs pad base64.
        let end = start + run.iter().rposition(|byte| *byte != b'.')? + 1;
        let padding = text.as_bytes()[end..].iter().take(2).take_while(|byte| **byte == b'=');
        (end - start >= MIN_KEY).then(|| start..end + padding.count())
    })
}

/// Whether it is random, and neither a path nor the name of a file.
fn could_be_a_key(token: &str) -> bool {
    // Base64 has slashes too, but no words between them.
    let is_word =
        |piece: &str| piece.len() >= 3 && piece.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_path = token.contains('/') && (token.split('/').any(is_word) || !has_both_cases(token));
    looks_random(token) && !is_file_name(token) && !is_path
}

fn is_labelled(before: &str, token: &str) -> bool {
    if !could_be_a_key(token) {
        return false;
    }
    let is_unlike_an_id = token.len() >= MIN_VAGUE_KEY && has_both_cases(token);
    match Label::ending(before) {
        Label::Secret => true,
        Label::Key => !is_uuid(token),
        Label::Parameter if before.ends_with('=') => !is_uuid(token),
        Label::Parameter | Label::Nearby => is_unlike_an_id,
        Label::Id | Label::None => false,
    }
}

/// The token in a path such as `/invite/TOKEN`.
fn link_token_in(path: &str) -> Option<Range<usize>> {
    let (mut start, mut previous) = (0, "");
    for segment in path.split('/') {
        let is_long =
            segment.len() >= if has_both_cases(segment) { MIN_VAGUE_KEY } else { MIN_DISTANT_KEY };
        if is_long && !is_uuid(segment) && could_be_a_key(segment) && is_link_segment(previous) {
            return Some(start..start + segment.len());
        }
        (start, previous) = (start + segment.len() + 1, segment);
    }
    None
}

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
