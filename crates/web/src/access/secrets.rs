//! Takes secrets out of text before it is stored or shown.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::{Access, SignInStep, StorageState, encodings, suspects};

const MARK: &str = "[secret]";
/// This many characters of a secret give it away, even where the rest was cut off.
const TELLING_START: usize = 12;

#[derive(Clone, Default)]
pub struct Secrets {
    /// Every form of every secret.
    forms: Vec<String>,
    /// Finds the start of each form.
    starts: Option<AhoCorasick>,
}

impl Secrets {
    pub fn of(access: &Access) -> Self {
        let mut found = Vec::from_iter(access.variables().map(|(_, value)| value.to_owned()));
        for account in access.login.iter().chain(&access.basic) {
            found.push(account.password.clone());
        }
        if let Some(basic) = &access.basic {
            found.push(encodings::basic_token(&basic.user, &basic.password));
            // Some services take a token in the place of the user's name.
            found.extend(basic.password.is_empty().then(|| basic.user.clone()));
        }
        let steps = access.steps.iter().filter_map(|step| match step {
            SignInStep::Fill { field, with } => Some((field, with)),
            _ => None,
        });
        for (field, text) in steps {
            if field.to_lowercase().contains("pass") {
                found.push(text.clone());
            }
            suspects::collect(field, text, &mut found);
        }
        for (name, value) in
            access.headers.iter().chain(&access.cookies).chain(&access.session_storage)
        {
            suspects::collect(name, value, &mut found);
        }
        let mut secrets = Self::default();
        secrets.add(&found);
        secrets.learn(&access.state);
        secrets
    }

    /// Adds the session cookies and tokens that signing in has brought.
    pub fn learn(&mut self, state: &StorageState) {
        let mut found = Vec::new();
        for cookie in &state.cookies {
            suspects::collect(&cookie.name, &cookie.value, &mut found);
        }
        for storage in &state.origins {
            for item in storage.local_storage.iter().chain(&storage.session_storage) {
                suspects::collect(&item.name, &item.value, &mut found);
            }
        }
        self.add(&found);
    }

    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    /// Replaces each secret with `[secret]`, and says whether there was one.
    pub fn scrub(&self, text: &mut String) -> bool {
        let mut places = self.places_in(text);
        if places.is_empty() {
            return false;
        }
        places.sort_by_key(|place| place.start);
        let (mut scrubbed, mut done) = (String::new(), 0);
        for place in places {
            if place.start >= done {
                scrubbed.push_str(&text[done..place.start]);
                scrubbed.push_str(MARK);
            }
            done = done.max(place.end);
        }
        *text = scrubbed + &text[done..];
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

    fn add(&mut self, secrets: &[String]) {
        let secrets =
            secrets.iter().map(|secret| secret.trim()).filter(|secret| !secret.is_empty());
        let forms: BTreeSet<String> =
            secrets.flat_map(encodings::forms).chain(self.forms.iter().cloned()).collect();
        if forms.len() == self.forms.len() {
            return;
        }
        let starts = forms.iter().map(|form| form.chars().take(TELLING_START).collect::<String>());
        // This fails only past billions of patterns.
        if let Ok(starts) = AhoCorasick::new(starts) {
            *self = Self { forms: forms.into_iter().collect(), starts: Some(starts) };
        }
    }
}
