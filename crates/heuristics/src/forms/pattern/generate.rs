//! Makes one text by walking a pattern.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::Budget;
use super::dialect::Group;
use super::matcher::holds;
use crate::forms::field::MAX_TEXT;

/// Drawn from when a class allows any of them. The plainest come first.
const ALPHABET: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890";
const SIGNS: &str = "!-_.@#$%&*+?/:, ";
/// A lookahead that needs more than this is about the length, and matters least.
const MAX_DEMAND: usize = 4;

/// Seed 0 takes the first branch and the plainest character everywhere.
pub(super) fn example(tree: &Hir, length: usize, seed: u64, budget: &Budget) -> Option<String> {
    let mut random = (seed > 0).then(|| Rng::with_seed(seed));
    let length = match &mut random {
        Some(random) if seed % 2 == 1 => random.usize(0..=length + 12),
        _ => length,
    };
    let (text, owed, groups) = Default::default();
    let mut writer = Writer { text, owed, groups, length, random, budget };
    writer.write(tree)?;
    Some(writer.text.into_iter().collect())
}

struct Writer<'a> {
    text: Vec<char>,
    /// Characters that lookaheads want to see.
    owed: Vec<char>,
    groups: Vec<Vec<char>>,
    /// Repetitions go on until the text is this long.
    length: usize,
    random: Option<Rng>,
    budget: &'a Budget,
}

impl Writer<'_> {
    fn write(&mut self, tree: &Hir) -> Option<()> {
        self.budget.spend(1)?;
        match tree.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => {
                self.extend(String::from_utf8_lossy(&literal.0).chars())?
            }
            HirKind::Class(class) => {
                let letter = self.letter(class)?;
                self.extend([letter])?;
            }
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.write(part))?,
            HirKind::Alternation(branches) => {
                let branch = self.one_of(branches.len());
                self.write(branches.get(branch)?)?;
            }
            HirKind::Repetition(repetition) => self.repeat(repetition)?,
            HirKind::Capture(capture) => match Group::of(capture) {
                Group::Plain => self.capture(&capture.sub)?,
                Group::Ahead => self.note_lookahead(&capture.sub)?,
                Group::NotAhead | Group::Behind => {}
                Group::Reference(number) => {
                    self.extend(self.groups.get(number - 1).cloned().unwrap_or_default())?;
                }
            },
        }
        Some(())
    }

    fn extend(&mut self, letters: impl IntoIterator<Item = char>) -> Option<()> {
        let start = self.text.len();
        self.text.extend(letters);
        self.budget.spend(self.text.len() - start)?;
        (self.text.len() <= MAX_TEXT).then_some(())
    }

    fn one_of(&mut self, count: usize) -> usize {
        self.random.as_mut().map_or(0, |random| random.usize(..count.max(1)))
    }

    fn letter(&mut self, class: &Class) -> Option<char> {
        let mut owed = self.owed.iter().take(ALPHABET.len());
        if let Some(place) = owed.position(|letter| holds(class, *letter)) {
            return Some(self.owed.remove(place));
        }
        let allowed = |all: &str| all.chars().filter(|letter| holds(class, *letter)).collect();
        let mut letters: Vec<char> = allowed(ALPHABET);
        if letters.is_empty() {
            letters = allowed(SIGNS);
        }
        if let (true, Class::Unicode(class)) = (letters.is_empty(), class) {
            // A script's first ranges are often signs, and its widest its letters.
            let width = |start: char, end: char| u32::from(end) - u32::from(start);
            let common = class.iter().filter(|range| range.start() <= '\u{ffff}');
            let widest = common.max_by_key(|range| width(range.start(), range.end()));
            let range = widest.or(class.ranges().first())?;
            letters = (range.start()..=range.end()).take(ALPHABET.len()).collect();
        }
        letters.get(self.one_of(letters.len())).copied()
    }

    fn repeat(&mut self, repetition: &Repetition) -> Option<()> {
        if repetition.min as usize > MAX_TEXT {
            return None;
        }
        (0..repetition.min).try_for_each(|_| self.write(&repetition.sub))?;
        let mut is_paying = !self.owed.is_empty();
        for _ in repetition.min..repetition.max.unwrap_or(u32::MAX) {
            let (written, owed) = (self.text.len(), self.owed.len());
            if written >= self.length && !is_paying {
                break;
            }
            self.write(&repetition.sub)?;
            is_paying = (1..owed).contains(&self.owed.len());
            if self.text.len() == written {
                break;
            }
        }
        Some(())
    }

    fn capture(&mut self, tree: &Hir) -> Option<()> {
        let (number, start) = (self.groups.len(), self.text.len());
        self.groups.push(Vec::new());
        self.write(tree)?;
        self.groups[number] = self.text[start..].to_vec();
        Some(())
    }

    /// Notes the shortest text that a lookahead accepts, for later classes to draw from.
    fn note_lookahead(&mut self, tree: &Hir) -> Option<()> {
        let start = self.text.len();
        let saved = (std::mem::take(&mut self.length), std::mem::take(&mut self.owed));
        self.write(tree)?;
        (self.length, self.owed) = saved;
        let demand = self.text.split_off(start);
        if demand.len() > MAX_DEMAND {
            self.length = self.length.max(start + demand.len());
        } else {
            self.owed.extend(demand);
        }
        Some(())
    }
}
