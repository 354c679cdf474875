//! Junk text: a step makes the page show `NaN`, `undefined` or the like in place of a value.

use statewalk_core::Fault;
use statewalk_core::screen::mask;
use statewalk_heuristics::junk::{Shown, new_junk, token_in};

use super::Observed;
use crate::actions::Transition;
use crate::faults::{JUNK_TEXT, fault};
use crate::snapshot::{DomSnapshot, RawWidget};

/// With more words than this around it, an element is a stressed part of a sentence. A guess.
const MAX_WORDS_AROUND: usize = 4;

#[derive(Default)]
pub(super) struct JunkText {
    /// The texts with junk that the app opened with, which no action has made.
    at_first: Vec<String>,
    /// The junk that this walk has typed, as the config may ask.
    typed: String,
}

impl JunkText {
    pub fn begin_walk(&mut self, dom: &DomSnapshot) {
        let junk = texts(dom).map(|shown| shown.text).filter(|text| token_in(text).is_some());
        *self = Self { at_first: junk.map(Into::into).collect(), typed: String::new() };
    }

    pub fn judge(&mut self, seen: &Observed) -> Vec<Fault> {
        let Transition { before, chosen, after, .. } = *seen.step;
        let typed = seen.typed.iter().map(|typed| typed.text.as_str());
        self.typed.extend(typed.filter(|text| token_in(text).is_some()));
        let dom = &after.dom;
        let context = format!("{} {} {}", self.typed, chosen.candidate.label, dom.title);
        let is_new = |text: &str| {
            self.at_first.iter().all(|old| old != text)
                && texts(&before.dom).all(|old| old.text != text)
        };
        let found = new_junk(texts(dom), &context, is_new).into_iter().map(|junk| {
            let cause = format!("{} {}", mask::route(&dom.route), junk.token);
            fault(JUNK_TEXT, &junk.message(&dom.route), cause)
        });
        found.collect()
    }
}

/// The texts of elements, and the values of fields.
fn texts(dom: &DomSnapshot) -> impl Iterator<Item = Shown<'_>> + Clone {
    let texts = dom.widgets.iter().enumerate().filter(|(_, widget)| !widget.text.is_empty());
    let texts = texts.map(|(index, widget)| Shown {
        text: &widget.text,
        is_quoted: widget.is_verbatim || is_in_a_sentence(dom, index),
    });
    let fields = dom.controls.iter().filter(|control| control.takes_text);
    let values = fields.filter_map(|control| {
        let text = &control.field.as_ref()?.value;
        Some(Shown { text, is_quoted: control.is_field_of(&["textarea", "editor"]) })
    });
    texts.chain(values)
}

/// The sentence is its parent's text, or is split among its siblings, as in a document viewer.
fn is_in_a_sentence(dom: &DomSnapshot, index: usize) -> bool {
    let Some(parent) = dom.ancestors(index).next() else { return false };
    let is_long = |text: &str| text.split(' ').nth(MAX_WORDS_AROUND).is_some();
    let is_a_sibling =
        |widget: &&RawWidget| widget.parent() == Some(parent) && !dom.is_a_row(parent);
    let mut earlier = dom.widgets[..index].iter().rev().take_while(is_a_sibling);
    let mut later = dom.widgets[index + 1..].iter().take_while(is_a_sibling);
    is_long(&dom.widgets[parent].text)
        || (later
            .find(|it| !it.text.is_empty())
            .is_some_and(|it| it.text.starts_with(char::is_lowercase))
            && earlier.find(|it| !it.text.is_empty()).is_some_and(|it| is_long(&it.text)))
}
