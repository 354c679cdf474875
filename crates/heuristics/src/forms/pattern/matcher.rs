//! Follows all the ways through a pattern at once, to learn what backtracking through it would cost.

use std::collections::BTreeMap;

use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

use super::Budget;
use super::dialect::Group;

/// How many paths through the pattern reach each byte offset of the text.
type PathCounts = BTreeMap<usize, u64>;

/// None if the text cannot match, or the budget runs out. Lookbehinds, word boundaries and
/// backreferences are taken to hold.
pub(super) fn ways_to_try(tree: &Hir, text: &str, budget: &Budget) -> Option<u64> {
    let mut matcher = Matcher { text, budget, tried: 0 };
    let ends = matcher.advance(tree, PathCounts::from([(0, 1)]))?;
    ends.contains_key(&text.len()).then_some(matcher.tried)
}

pub(super) fn holds(class: &Class, letter: char) -> bool {
    match class {
        Class::Unicode(class) => {
            let place = class.ranges().partition_point(|range| range.end() < letter);
            class.ranges().get(place).is_some_and(|range| range.start() <= letter)
        }
        Class::Bytes(_) => false,
    }
}

struct Matcher<'a> {
    text: &'a str,
    budget: &'a Budget,
    tried: u64,
}

impl Matcher<'_> {
    fn advance(&mut self, tree: &Hir, from: PathCounts) -> Option<PathCounts> {
        self.budget.spend(1 + from.len())?;
        self.tried = from.values().fold(self.tried, |sum, ways| sum.saturating_add(*ways));
        match tree.kind() {
            HirKind::Literal(literal) => Some(self.step(from, |_, rest| {
                rest.as_bytes().starts_with(&literal.0).then_some(literal.0.len())
            })),
            HirKind::Class(class) => Some(self.step(from, |_, rest| {
                rest.chars().next().filter(|letter| holds(class, *letter)).map(char::len_utf8)
            })),
            HirKind::Look(Look::Start) => Some(self.step(from, |at, _| (at == 0).then_some(0))),
            HirKind::Look(Look::End) => {
                Some(self.step(from, |_, rest| rest.is_empty().then_some(0)))
            }
            HirKind::Empty | HirKind::Look(_) => Some(from),
            HirKind::Concat(parts) => {
                parts.iter().try_fold(from, |at, part| self.advance(part, at))
            }
            HirKind::Alternation(branches) => {
                branches.iter().try_fold(PathCounts::new(), |all, branch| {
                    Some(merge(all, &self.advance(branch, from.clone())?))
                })
            }
            HirKind::Repetition(repetition) => self.repeat(repetition, from),
            HirKind::Capture(capture) => match Group::of(capture) {
                Group::Plain => self.advance(&capture.sub, from),
                Group::Ahead => self.look_ahead(&capture.sub, from, true),
                Group::NotAhead => self.look_ahead(&capture.sub, from, false),
                Group::Behind => self.advance(&capture.sub, self.anywhere(0, 1)).map(|_| from),
                Group::Reference(_) => {
                    let ways = from.values().copied().fold(0, u64::saturating_add);
                    Some(from.keys().next().map(|at| self.anywhere(*at, ways)).unwrap_or_default())
                }
            },
        }
    }

    /// Moves each way on by the bytes that `width` takes of the text from there.
    fn step(&self, from: PathCounts, width: impl Fn(usize, &str) -> Option<usize>) -> PathCounts {
        let moved = |(at, ways)| Some((at + width(at, self.text.get(at..)?)?, ways));
        from.into_iter().filter_map(moved).collect()
    }

    fn anywhere(&self, start: usize, ways: u64) -> PathCounts {
        (start..=self.text.len()).map(|at| (at, ways)).collect()
    }

    fn repeat(&mut self, repetition: &Repetition, mut at: PathCounts) -> Option<PathCounts> {
        let mut ends = PathCounts::new();
        let least = repetition.min as usize;
        // Further rounds could only match nothing.
        let useful = least.saturating_add(self.text.len());
        let most = repetition.max.map_or(useful, |most| useful.min(most as usize));
        for round in 0..=most {
            if round >= least {
                ends = merge(ends, &at);
            }
            if at.is_empty() || round == most {
                break;
            }
            at = self.advance(&repetition.sub, at)?;
        }
        Some(ends)
    }

    fn look_ahead(&mut self, tree: &Hir, from: PathCounts, must_match: bool) -> Option<PathCounts> {
        let mut kept = PathCounts::new();
        for (at, ways) in from {
            if self.advance(tree, PathCounts::from([(at, ways)]))?.is_empty() != must_match {
                kept.insert(at, ways);
            }
        }
        Some(kept)
    }
}

fn merge(mut all: PathCounts, more: &PathCounts) -> PathCounts {
    for (at, ways) in more {
        let sum = all.entry(*at).or_default();
        *sum = sum.saturating_add(*ways);
    }
    all
}
