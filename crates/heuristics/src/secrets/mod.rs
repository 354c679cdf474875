//! Takes secrets out of text before it is stored or shown.

mod encodings;
mod labels;
mod randomness;
mod shapes;
mod suspects;
#[cfg(test)]
mod tests;
mod urls;

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::AhoCorasick;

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
            secrets.flat_map(encodings::forms).chain(self.forms.iter().cloned()).collect();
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
