//! An outcome is lines of text. This finds how two lists of them differ.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::diff::hunks;
use super::patterns::{fits, tokens};
use super::placeholders::{NUMBER, is_pattern, literal_part};
use crate::run::check::Change;
use crate::{Fingerprint, Step};

/// Between a control's quoted name and its value.
const HOLDS: &str = "\" = ";
/// Between a link's line and its target.
pub const LEADS_TO: &str = " -> ";
/// So many lines are searched for one that fits a pattern, which keeps a long screen's cost linear.
const MAX_LOOKAHEAD: usize = 200;

/// What a list of lines lacks, and what it has instead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    pub missing: Vec<String>,
    pub extra: Vec<String>,
}

impl Difference {
    /// Nothing is missing.
    pub(super) fn added(extra: Vec<String>) -> Self {
        Self { missing: Vec::new(), extra }
    }

    pub fn between(expected: &[String], actual: &[String]) -> Self {
        let mut whole = Self::default();
        for mismatch in align(expected, actual) {
            whole.missing.extend(mismatch.missing.iter().map(|line| expected[*line].clone()));
            whole.extra.extend(mismatch.extra.iter().map(|line| actual[*line].clone()));
        }
        whole
    }

    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }

    pub fn len(&self) -> usize {
        self.missing.len() + self.extra.len()
    }

    /// Without the lines that `other` has too, but for their numbers and for what a field holds, and
    /// without those that have had the same words replaced.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return self.clone();
        }
        let known: FxHashSet<Edit> = other.pairs().filter_map(Edit::of).collect();
        let edited =
            self.pairs().filter(|pair| Edit::of(*pair).is_some_and(|it| known.contains(&it)));
        let (were, are): (FxHashSet<&String>, FxHashSet<&String>) = edited.unzip();
        let rest = |lines: &[String], edited: FxHashSet<&String>, known: &[String]| {
            let known: FxHashSet<String> = known.iter().map(|line| subject_of(line)).collect();
            let is_new =
                |line: &&String| !edited.contains(line) && !known.contains(&subject_of(line));
            lines.iter().filter(is_new).cloned().collect()
        };
        Self {
            missing: rest(&self.missing, were, &other.missing),
            extra: rest(&self.extra, are, &other.extra),
        }
    }

    /// What [`without`](Self::without) takes away.
    pub(super) fn shared_with(&self, other: &Self) -> Self {
        let rest = self.without(other);
        let but = |lines: &[String], rest: &[String]| {
            let rest: FxHashSet<&String> = rest.iter().collect();
            lines.iter().filter(|line| !rest.contains(line)).cloned().collect()
        };
        Self { missing: but(&self.missing, &rest.missing), extra: but(&self.extra, &rest.extra) }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.without(other).len() < self.len()
    }

    /// The route of the expected screen, and its lines around the first that is missing.
    pub(super) fn surroundings_in(&self, screen: &[String]) -> Vec<String> {
        const LINES: usize = 24;
        let Some((route, rest)) = screen.split_first() else { return Vec::new() };
        let first = rest.iter().position(|line| self.missing.contains(line)).unwrap_or(0);
        let around = rest.iter().skip(first.saturating_sub(LINES / 2)).take(LINES);
        std::iter::once(route).chain(around).cloned().collect()
    }

    /// The lines that are still there, but in another place.
    pub(super) fn moved(&self) -> Self {
        let extra: FxHashSet<&String> = self.extra.iter().collect();
        let lines =
            Vec::from_iter(self.missing.iter().filter(|line| extra.contains(line)).cloned());
        Self { missing: lines.clone(), extra: lines }
    }

    /// Each line has another in its place, and no figure or value has changed.
    pub(super) fn is_a_rewording(&self) -> bool {
        let data = |line| {
            let figures = tokens(line).into_iter().filter(|token| token.contains(char::is_numeric));
            (Vec::from_iter(figures), line.split_once(HOLDS).map(|(_, value)| value))
        };
        self.missing.len() == self.extra.len()
            && self.moved().is_empty()
            && self.missing.iter().zip(&self.extra).all(|(was, is)| data(was) == data(is))
    }

    /// Each missing line with the extra line of its kind that has most likely taken its place.
    fn pairs(&self) -> impl Iterator<Item = (&String, &String)> {
        let mut by_kind = FxHashMap::<&str, Vec<&String>>::default();
        self.extra
            .iter()
            .rev()
            .for_each(|line| by_kind.entry(kind_of(line)).or_default().push(line));
        self.missing
            .iter()
            .filter_map(move |line| Some((line, by_kind.get_mut(kind_of(line))?.pop()?)))
    }
}

impl Change {
    pub fn new(steps: Vec<Step>, difference: Difference) -> Self {
        let Difference { missing: expected, extra: actual } = difference;
        let words = steps.last().map(|last| &last.key).into_iter().chain(&expected).chain(&actual);
        let id = words.fold(Fingerprint::default(), |whole, part| whole.and_text(part)).short();
        Self { id, steps, expected, actual, sightings: 1, ..Self::default() }
    }

    pub(super) fn difference(&self) -> Difference {
        Difference { missing: self.expected.clone(), extra: self.actual.clone() }
    }

    /// Whether a difference that was found again is this one.
    pub fn accounts_for(&self, difference: &Difference) -> bool {
        difference.overlaps(&self.difference())
    }
}

/// The words that were replaced in a line that is otherwise the same.
#[derive(PartialEq, Eq, Hash)]
struct Edit {
    old: String,
    new: String,
}

impl Edit {
    fn of((was, is): (&String, &String)) -> Option<Self> {
        let (was, is) = (tokens(was), tokens(is));
        let is_same = |(old, new): &(&&str, &&str)| old == new || fits(old, new);
        let start = was.iter().zip(&is).take_while(is_same).count();
        let ends = was[start..].iter().rev().zip(is[start..].iter().rev());
        let end = ends.take_while(is_same).count();
        let [old, new] =
            [&was, &is].map(|words| without_numbers(&words[start..words.len() - end].concat()));
        (old != new).then_some(Self { old, new })
    }
}

/// A place where two lists of lines differ. Lines are given by their indices.
pub(super) struct Mismatch {
    pub old: Range<usize>,
    pub new: Range<usize>,
    /// Those of each range that nothing on the other side fits.
    pub missing: Vec<usize>,
    pub extra: Vec<usize>,
}

pub(super) fn align<S: AsRef<str>>(expected: &[S], actual: &[S]) -> Vec<Mismatch> {
    let [expected, actual] =
        [expected, actual].map(|all| Vec::from_iter(all.iter().map(S::as_ref)));
    let known: FxHashSet<&str> = expected.iter().copied().collect();
    let mut patterns = Vec::from_iter(known.iter().copied().filter(|line| is_pattern(line)));
    // The strictest first, so that a loose one takes no other's line.
    patterns.sort_by_cached_key(|line| (std::cmp::Reverse(literal_part(line).len()), *line));
    patterns.truncate(MAX_LOOKAHEAD);
    let as_expected = actual.iter().map(|line| {
        let mut fitting = patterns.iter().filter(|pattern| fits(pattern, line));
        known.get(line).or_else(|| fitting.next()).unwrap_or(line)
    });
    let as_expected = Vec::from_iter(as_expected.copied());
    let mismatches = hunks(&expected, &as_expected).into_iter().map(|(old, new)| {
        let (mut missing, mut extra, mut next) = (Vec::new(), Vec::new(), new.start);
        for line in old.clone() {
            let mut ahead =
                (next..new.end).take(MAX_LOOKAHEAD).filter(|_| is_pattern(expected[line]));
            match ahead.find(|other| fits(expected[line], actual[*other])) {
                Some(other) => extra.extend(std::mem::replace(&mut next, other + 1)..other),
                None => missing.push(line),
            }
        }
        extra.extend(next..new.end);
        Mismatch { old, new, missing, extra }
    });
    mismatches.filter(|it| !it.missing.is_empty() || !it.extra.is_empty()).collect()
}

/// Equal for the lines of one control, whatever it holds.
fn subject_of(line: &str) -> String {
    without_numbers(without_value(line))
}

pub(super) fn without_value(line: &str) -> &str {
    let name_end = line.find(HOLDS).filter(|_| kind_of(line) != "text");
    name_end.map_or(line, |quote| &line[..=quote])
}

pub(super) fn without_target(line: &str) -> &str {
    let is_a_link = |(name, target): &(&str, &str)| {
        !["text", "heading", "title"].contains(&kind_of(name)) && !target.contains('"')
    };
    line.rsplit_once(LEADS_TO).filter(is_a_link).map_or(line, |(name, _)| name)
}

/// Equal for `3 items left` and `1 item left`.
pub(super) fn without_numbers(line: &str) -> String {
    let words = tokens(line).into_iter().map(|token| {
        let is_figure = token.contains(char::is_numeric) || token == NUMBER;
        if is_figure { "9" } else { token.trim_end_matches('s') }
    });
    words.collect()
}

/// A line starts with its kind: `route`, `heading`, `text`, a control's role, `returns`.
pub(super) fn kind_of(line: &str) -> &str {
    line.split(' ').next().unwrap_or(line)
}

/// Whether anything but its kind, figures and placeholders is left of the line.
pub(super) fn has_words(line: &str) -> bool {
    let literal = literal_part(&line[kind_of(line).len()..]);
    tokens(&literal).iter().any(|word| word.chars().all(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        text.split('|').map(str::to_owned).collect()
    }

    #[test]
    fn a_wildcard_takes_one_line_and_order_counts() {
        let difference = Difference::between(
            &lines("text <*>|text Hi <*>|a"),
            &lines("text 1|text Hi you|text 2|a"),
        );
        assert_eq!(difference, Difference { missing: vec![], extra: lines("text 2") });
        assert!(!Difference::between(&lines("a|b"), &lines("b|a")).is_empty());
    }

    #[test]
    fn one_word_that_is_replaced_in_different_lines_is_one_difference() {
        let of = |was, is| Difference::between(&lines(was), &lines(is));
        let first = of("text Oak is in stock", "text Oak is sold");
        assert!(of("text Elm is in stock", "text Elm is sold").without(&first).is_empty());
        assert!(!of("text Elm is in stock", "text Elm is gone").overlaps(&first));
    }
}
