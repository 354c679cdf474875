//! Takes secrets out of text before it is stored or shown.

mod labels;
mod shapes;
mod suspects;
#[cfg(test)]
mod tests;
mod urls;

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

pub use shapes::{keys_among, keys_in_lines};
pub use suspects::{names_an_id, suspects_in};
pub use urls::{UrlToken, tokens_in_url, without_tokens};

/// What stands in the place of a secret.
pub const MARK: &str = "[secret]";
/// This many characters of a secret give it away, even where the rest was cut off.
const REVEALING_PREFIX: usize = 12;

#[derive(Clone, Default)]
pub struct Secrets {
    /// Every form of every secret.
    forms: Vec<String>,
    /// Finds the start of each form.
    starts: Option<AhoCorasick>,
}

impl Secrets {
    /// Whether none was added.
    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    /// Replaces each secret with `[secret]`, and says whether there was one. What has the shape of a
    /// key counts too, though it was never added.
    pub fn scrub(&self, text: &mut String) -> bool {
        let mut places = self.places_in(text);
        places.extend(shapes::keys_in(text));
        if places.is_empty() {
            return false;
        }
        *text = marked(text, places);
        true
    }

    fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        let Some(starts) = &self.starts else { return Vec::new() };
        let places = starts.find_overlapping_iter(text).map(|found| {
            let pairs = text[found.start()..].chars().zip(self.forms[found.pattern()].chars());
            let shared = pairs.take_while(|(seen, secret)| seen == secret);
            found.start()..found.start() + shared.map(|(seen, _)| seen.len_utf8()).sum::<usize>()
        });
        // Scrubbing twice must change nothing, even if the password is "secret".
        let is_in_mark = |place: &Range<usize>| {
            (place.end.saturating_sub(MARK.len())..=place.start)
                .any(|start| text.as_bytes()[start..].starts_with(MARK.as_bytes()))
        };
        places.filter(|place| !is_in_mark(place)).collect()
    }

    pub fn add(&mut self, secrets: &[String]) {
        let secrets =
            secrets.iter().map(|secret| secret.trim()).filter(|secret| !secret.is_empty());
        let forms: BTreeSet<String> =
            secrets.flat_map(encodings).chain(self.forms.iter().cloned()).collect();
        if forms.len() == self.forms.len() {
            return;
        }
        let starts =
            forms.iter().map(|form| form.chars().take(REVEALING_PREFIX).collect::<String>());
        // This fails only past billions of patterns.
        if let Ok(starts) = AhoCorasick::new(starts) {
            *self = Self { forms: forms.into_iter().collect(), starts: Some(starts) };
        }
    }
}

/// The text with a mark in each place. Places that overlap get one.
fn marked(text: &str, mut places: Vec<Range<usize>>) -> String {
    places.sort_by_key(|place| place.start);
    let (mut marked, mut done) = (String::new(), 0);
    for place in places {
        if place.start >= done {
            marked.push_str(&text[done..place.start]);
            marked.push_str(MARK);
        }
        done = done.max(place.end);
    }
    marked + &text[done..]
}

const STRICT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// As by `encodeURIComponent`.
const COMPONENT: &AsciiSet =
    &STRICT.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');
/// As by a browser, in each part of a URL.
const ANYWHERE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');
const QUERY: &AsciiSet = &ANYWHERE.add(b'\'');
const PATH: &AsciiSet = &ANYWHERE.add(b'`').add(b'{').add(b'}').add(b'^').add(b'|');
/// A shorter piece of base64 would turn up by chance.
const MIN_PIECE: usize = 8;

/// The forms in which a secret turns up in URLs, messages, headers and replies.
fn encodings(secret: &str) -> Vec<String> {
    let quoted = Value::from(secret).to_string();
    let json = &quoted[1..quoted.len() - 1];
    let html = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut forms = vec![
        secret.to_owned(),
        json.to_owned(),
        // As by Go and Rails, and by PHP.
        json.replace('&', r"\u0026").replace('<', r"\u003c").replace('>', r"\u003e"),
        json.replace('/', r"\/"),
        byte_serialize(secret.as_bytes()).collect(),
        STANDARD.encode(secret),
    ];
    for double in ["\"", "&quot;", "&#34;"] {
        let singles = ["'", "&#39;", "&#039;", "&#x27;"];
        forms.extend(singles.map(|single| html.replace('"', double).replace('\'', single)));
    }
    let sets = [STRICT, COMPONENT, ANYWHERE, QUERY, PATH];
    forms.extend(sets.map(|set| utf8_percent_encode(secret, set).to_string()));
    for engine in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
        // Within a longer text it starts at any of three offsets, and its neighbours change its ends.
        let pieces = (0..3).filter_map(|offset| {
            let rest = secret.as_bytes().get(offset..)?;
            let mut piece = engine.encode(rest);
            piece.truncate(rest.len() * 4 / 3);
            Some(piece)
        });
        forms
            .extend(pieces.chain([engine.encode(secret)]).filter(|piece| piece.len() >= MIN_PIECE));
    }
    forms
}
