//! Learns, from the same stop seen twice, which parts of a screen vary by themselves.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::baseline::lines::{form_of, generalize, hunks, kind_of};
use crate::baseline::{Difference, WILDCARD, matches};

/// If more lines than this come and go, the app went elsewhere.
const MOST_FLEETING: usize = 4;

#[derive(Default)]
pub(super) struct Variation {
    /// The pattern for each form of line that was seen to vary.
    patterns: FxHashMap<String, String>,
    pub fleeting: BTreeSet<String>,
}

impl Variation {
    pub fn knowing(fleeting: BTreeSet<String>) -> Self {
        Self { fleeting, ..Self::default() }
    }

    /// Makes `known` match `again` too. Returns false if they are not the same screen, or if the
    /// step itself, which was taken on the screen `before`, did something else.
    pub fn reconcile(
        &mut self,
        before: &[String],
        known: &mut Vec<String>,
        again: &[String],
    ) -> bool {
        self.note_shuffling(known, again);
        let (first, again) = (self.steadied(known), self.steadied(again));
        let mut loose = Difference::between(&first, &again);
        let mut merged = first.clone();
        let mut learned = Vec::new();
        for (old, new) in
            hunks(&first, &again).into_iter().filter(|(old, new)| old.len() == new.len())
        {
            for (place, other) in old.zip(&again[new]) {
                let line = &first[place];
                let pattern = generalize(line, other);
                let is_loose = loose.missing.contains(line) && loose.extra.contains(other);
                // A control or a route with nothing in common is another one.
                let is_alike = kind_of(line) == "text"
                    || form_of(line) == form_of(other)
                    || has_words(&pattern);
                if is_loose && kind_of(line) == kind_of(other) && is_alike {
                    remove_one(&mut loose.missing, line);
                    remove_one(&mut loose.extra, other);
                    learned.extend([line, other].map(|varied| (form_of(varied), pattern.clone())));
                    merged[place] = pattern;
                }
            }
        }
        let before = self.steadied(before);
        let is_the_steps_doing =
            |line: &String| !before.is_empty() && before.contains(line) != first.contains(line);
        let is_text = |line: &String| kind_of(line) == "text";
        let mut odd = loose.missing.iter().chain(&loose.extra);
        // A step that stayed put and then led to another page has not met with fleeting lines.
        let has_heading = |lines: &[String]| lines.iter().any(|line| kind_of(line) == "heading");
        let is_elsewhere =
            before == first && has_heading(&loose.missing) && has_heading(&loose.extra);
        if is_elsewhere
            || loose.len() > MOST_FLEETING
            || odd.any(|line| {
                kind_of(line) == "route" || (is_the_steps_doing(line) && !is_text(line))
            })
        {
            return false;
        }
        self.fleeting.extend(
            loose
                .missing
                .into_iter()
                .chain(loose.extra)
                .filter(|line| has_words(line) || !line.contains(WILDCARD)),
        );
        self.patterns.extend(learned);
        *known = merged;
        true
    }

    /// Lines that only change places never count, and neither do those that they pass.
    fn note_shuffling(&mut self, known: &[String], again: &[String]) {
        let Difference { missing, extra } = Difference::between(known, again);
        if !missing.iter().any(|line| extra.contains(line)) {
            return;
        }
        let shared = |own: &[String], other: &[String]| -> Vec<String> {
            own.iter().filter(|line| other.contains(line)).cloned().collect()
        };
        let (ours, theirs) = (shared(known, again), shared(again, known));
        if ours.len() == theirs.len() {
            let displaced = ours.into_iter().zip(theirs).filter(|(own, other)| own != other);
            self.fleeting.extend(displaced.map(|(own, _)| own).filter(|line| has_words(line)));
        }
    }

    /// How much has been learned, which only ever grows.
    pub fn extent(&self) -> usize {
        self.patterns.len() + self.fleeting.len()
    }

    /// A clock may have shown the same twice at one stop, so what one stop teaches holds for all.
    pub fn steadied(&self, lines: &[String]) -> Vec<String> {
        let steady = |line: &String| {
            let pattern =
                self.patterns.get(&form_of(line)).filter(|pattern| matches(pattern, line));
            pattern.unwrap_or(line).clone()
        };
        let lasting =
            lines.iter().filter(|line| !self.fleeting.iter().any(|pattern| matches(pattern, line)));
        if self.patterns.is_empty() {
            lasting.cloned().collect()
        } else {
            lasting.map(steady).collect()
        }
    }
}

/// Whether anything but its kind and wildcards is left of the line.
fn has_words(pattern: &str) -> bool {
    pattern[kind_of(pattern).len()..].contains(char::is_alphanumeric)
}

fn remove_one(lines: &mut Vec<String>, line: &String) {
    if let Some(place) = lines.iter().position(|each| each == line) {
        lines.remove(place);
    }
}
