//! Finds the tokens in a URL that the user gave. Unlike a page's text it can be parsed, and a token
//! in it opens the app, so less evidence is needed here.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::labels::{Label, is_link_segment};
use super::shapes::{
    MIN_DISTANT_KEY, MIN_KEY, MIN_VAGUE_KEY, has_both_cases, is_file_name, is_uuid, issued_in,
    looks_random,
};
use super::suspects::{is_long_enough, is_plain};
use super::{MARK, marked};

/// How often a URL may be the parameter of another, as that of a page to return to is.
const MAX_NESTING: usize = 3;

pub struct UrlToken {
    /// That of its parameter. Empty if it has none.
    pub name: String,
    pub range: Range<usize>,
    /// What to scrub from other texts. A short token is not, since it would turn up by chance.
    pub secrets: Vec<String>,
}

/// In order. The path of a folder has none.
pub fn tokens_in_url(url: &str) -> Vec<UrlToken> {
    let Some((scheme, rest)) = url.split_once("://") else { return Vec::new() };
    let is_on_the_web = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let start = rest.find(if is_on_the_web { &['/', '?', '#'][..] } else { &['?', '#'] });
    start.map_or(Vec::new(), |start| tokens_from(url, url.len() - rest.len() + start, MAX_NESTING))
}

/// The URL as it may be stored and shown.
pub fn without_tokens(url: &str) -> String {
    marked(url, tokens_in_url(url).into_iter().map(|token| token.range).collect())
}

/// A fragment may hold a path and parameters of its own, so all parts are read alike.
fn tokens_from(url: &str, mut start: usize, nesting: usize) -> Vec<UrlToken> {
    let (mut tokens, mut segments) = (Vec::new(), Vec::new());
    let mut is_in_query = false;
    while start < url.len() {
        let rest = &url[start..];
        let name =
            rest.split(['/', '?', '#', '&', ';']).next().and_then(|part| part.split_once('='));
        let name = name.filter(|(_, value)| is_in_query || !value.trim_matches('=').is_empty());
        let name = name.map(|(name, _)| name);
        // A value may have slashes, as base64 and paths do.
        let ends: &[char] = match name {
            Some(_) if is_in_query => &['#', '&'],
            Some(_) if url[..start].contains('#') => &['?', '#', '&'],
            _ => &['/', '?', '#', '&', ';'],
        };
        let end = start + rest.find(ends).unwrap_or(rest.len());
        let range = start + name.map_or(0, |name| name.len() + 1)..end;
        let (raw, value) = (&url[range.clone()], decoded(&url[range.clone()]));
        let is_a_url = value.starts_with('/') || value.contains("://");
        let is_token = value != MARK
            && match name {
                _ if !is_a_url && !issued_in(&value).is_empty() => true,
                Some(name) => is_secret_parameter(&decoded(name), &value, is_a_url),
                None if is_in_query => is_secret_parameter("", &value, is_a_url),
                None => is_secret_segment(&segments, &value),
            };
        let inner = match nesting.checked_sub(1) {
            Some(nesting) if is_a_url && !is_token => tokens_from(&value, 0, nesting),
            _ => Vec::new(),
        };
        if is_token || !inner.is_empty() {
            let own = [raw.to_owned(), value.clone()].into_iter();
            let own = own.filter(|_| is_token && is_long_enough(&value));
            let secrets = own.chain(inner.into_iter().flat_map(|token| token.secrets)).collect();
            tokens.push(UrlToken { name: decoded(name.unwrap_or_default()), range, secrets });
        }
        match url.as_bytes().get(end) {
            Some(b'?') => is_in_query = true,
            Some(b'#') => (is_in_query, segments) = (false, Vec::new()),
            _ => segments.push(value),
        }
        start = end + 1;
    }
    tokens
}

fn is_secret_parameter(name: &str, value: &str, is_a_url: bool) -> bool {
    let is_switch = value.len() < 4 || ["true", "false", "none", "null"].contains(&value);
    let is_opaque = is_long_enough(value)
        && !is_plain(value)
        && (value.len() >= MIN_KEY || value.contains(char::is_alphabetic));
    match Label::ending(name) {
        _ if ["pw", "pwd", "pass", "pin", "otp"].contains(&name) => !is_switch,
        Label::Secret => !is_switch,
        Label::Key | Label::Parameter => is_opaque && (!is_a_url || looks_random(value)),
        Label::Id => false,
        Label::Nearby | Label::None => {
            !is_a_url
                && is_random(value, if has_both_cases(value) { MIN_KEY } else { MIN_DISTANT_KEY })
        }
    }
}

fn is_secret_segment(earlier: &[String], segment: &str) -> bool {
    let previous = earlier.last().map_or("", String::as_str);
    if is_link_segment(previous) {
        // The first word of a route may be `oauth2`.
        return segment.len() >= 8 && looks_random(segment) && !is_file_name(segment);
    }
    // As in `/s/TOKEN` and `/reset/USER/TOKEN`. A plural names a collection of records.
    let is_in_a_link = ["s", "t", "l"].contains(&previous)
        || (!previous.ends_with('s') && earlier.iter().rev().take(2).any(|it| is_link_segment(it)));
    if is_in_a_link {
        return is_random(segment, MIN_KEY);
    }
    let names_a_record = previous.ends_with('s') || Label::ending(previous) == Label::Id;
    if has_both_cases(segment) {
        is_random(segment, if names_a_record { MIN_DISTANT_KEY } else { MIN_VAGUE_KEY })
    } else {
        // Longer than the hash of a commit.
        !names_a_record && is_random(segment, 41)
    }
}

fn is_random(text: &str, min_length: usize) -> bool {
    text.len() >= min_length
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+/=.~:".contains(&byte))
        && looks_random(text)
        && !is_uuid(text)
        && !is_file_name(text)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
