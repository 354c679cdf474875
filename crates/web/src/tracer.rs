//! Tells the text that this walk has typed from that of other walks, in an app that keeps its data.
//!
//! Each walk ends what it types with a number that no other has used.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU32, Ordering};

use statewalk_core::baseline::{OWN, TYPED};
use statewalk_knowledge::forms::{TRACED_SERIALS, replace_made_up, token_of};

/// The last serial that this process has given out.
static LATEST: AtomicU32 = AtomicU32::new(u32::MAX);

#[derive(Default)]
pub(crate) struct Tracer {
    /// The endings of what this walk has typed, or may yet.
    tokens: Vec<String>,
}

impl Tracer {
    /// The serials count down with the clock, ten a second, and come round after about 100 days. So
    /// the newest row is also the first in a list that is sorted by name, and not on a later page.
    pub fn next_serial(&mut self) -> u32 {
        let tenths = jiff::Timestamp::now().as_millisecond() / 100;
        let by_the_clock =
            TRACED_SERIALS.end - 1 - tenths.rem_euclid(TRACED_SERIALS.len() as i64) as u32;
        let after = |latest: u32| (latest - 1).min(by_the_clock).max(TRACED_SERIALS.start);
        let serial = after(LATEST.update(Ordering::Relaxed, Ordering::Relaxed, after));
        self.tokens.push(token_of(serial));
        serial
    }

    /// With a placeholder for each word that any walk has made up.
    pub fn mark<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let is_own = |word: &str| self.tokens.iter().any(|token| word.contains(token));
        replace_made_up(text, |word| if is_own(word) { OWN } else { TYPED })
    }

    /// As a person would take the step, who needs no such number.
    pub fn without_tokens(&self, label: &str) -> String {
        self.tokens.iter().fold(label.into(), |label, token| label.replace(token, ""))
    }
}
