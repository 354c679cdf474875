//! Tells the text that this walk has typed from that of other walks, in an app that keeps its data.
//!
//! Each walk ends what it types with a number that no other has used.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};

use statewalk_core::baseline::{OWN, TYPED};
use statewalk_heuristics::forms::{Field, TRACED_SERIALS, replace_made_up, token_of};

use super::PageModel;

/// Fewer would be found in other text too.
const MIN_DIGITS: usize = 4;

/// The last serial that this process has given out.
static LATEST: AtomicU32 = AtomicU32::new(u32::MAX);

#[derive(Default)]
pub(crate) struct Tracer {
    /// The endings of what this walk has typed, or may yet.
    tokens: Vec<String>,
    /// The keys of the fields that it has typed them into.
    fields: BTreeSet<String>,
    /// What such fields have made of them, as an input mask does that takes only digits.
    reshaped: BTreeSet<String>,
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

    /// Comes after a step that has typed. `text_for` gives what a field gets.
    pub fn note_typing(
        &mut self,
        before: &PageModel,
        after: &PageModel,
        text_for: impl Fn(&Field) -> String,
    ) {
        let earlier = BTreeSet::from_iter(fields_of(before).map(|(key, _, value)| (key, value)));
        for (key, field, value) in fields_of(after) {
            let is_traced = || self.tokens.iter().any(|token| text_for(field).contains(token));
            if !earlier.contains(&(key, value)) && is_traced() {
                self.fields.insert(key.into());
            }
        }
    }

    /// Comes after any step, since a mask may do its work only when the field is left.
    pub fn note_values(&mut self, model: &PageModel) {
        let values = fields_of(model).filter(|(key, ..)| self.fields.contains(*key)).map(|it| it.2);
        let is_reshaped = |value: &&str| {
            !value.contains(char::is_alphabetic)
                && value.matches(char::is_numeric).count() >= MIN_DIGITS
        };
        self.reshaped.extend(values.filter(is_reshaped).map(|value| value.trim().into()));
    }

    /// With a placeholder for each word that any walk has made up.
    pub fn mark<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let is_own = |word: &str| self.tokens.iter().any(|token| word.contains(token));
        let marked = replace_made_up(text, |word| if is_own(word) { OWN } else { TYPED });
        // In reverse, so that a value comes before any that it begins with.
        let reshaped = self.reshaped.iter().rev().filter(|value| text.contains(*value));
        reshaped.fold(marked, |text, value| text.replace(value, TYPED).into())
    }

    /// As a person would take the step, who needs no such number.
    pub fn without_tokens(&self, label: &str) -> String {
        self.tokens.iter().fold(label.into(), |label, token| label.replace(token, ""))
    }
}

/// Each with its key and its value.
fn fields_of(model: &PageModel) -> impl Iterator<Item = (&str, &Field, &str)> {
    model.indices().filter_map(|index| {
        let control = model.control(index);
        let value = &model.dom.widgets[control.widget].value;
        Some((model.locators[index].key.as_str(), control.field.as_ref()?, value.as_str()))
    })
}
