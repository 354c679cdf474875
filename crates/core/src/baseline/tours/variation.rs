//! Learns, from the same stop seen twice, which parts of a screen vary by themselves.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::{ANY_SENTENCE, Volatile, unexcused};
use super::listing::{Listing, common};
use super::steps::{DOES, MAY_FORK};
use crate::baseline::lines::{Mismatch, has_words, kind_of, without_numbers, without_target};
use crate::baseline::patterns::{fits, generalize, tokens, with_numbers_masked};
use crate::baseline::{Difference, OWN, WILDCARD, is_pattern};

/// If more lines than this come and go, the app went elsewhere.
const MAX_VOLATILE: usize = 4;
/// With lasting data, one line in this many may, since a switch can change much of a page.
const SHARE_WITH_LASTING_DATA: usize = 2;
/// A list in which so many rows are others is a list of data, even if it is no longer.
const MIN_ROWS_REPLACED: usize = 3;
/// A text with fewer words may be a label and its value.
const MIN_WORDS_OF_A_SENTENCE: usize = 5;

#[derive(Default)]
pub(super) struct Variation {
    /// The pattern for each [form](form_of) of line that was seen to vary, and for each
    /// [context](contexts_of) that has shown unrelated sentences.
    patterns: FxHashMap<String, String>,
    pub volatile: Volatile,
    pub has_lasting_data: bool,
}

impl Variation {
    pub fn new(volatile: &BTreeSet<String>, has_lasting_data: bool) -> Self {
        Self { volatile: Volatile::of(volatile), has_lasting_data, ..Self::default() }
    }

    /// Makes `known` match `again` too. Fails with what differs if they are not the same screen, or
    /// if the step itself, which was taken on the screen `before`, did something else.
    pub fn reconcile(
        &mut self,
        before: &[String],
        known: &mut Listing,
        mut again: Listing,
    ) -> Result<(), Difference> {
        let mut merged = known.clone();
        self.apply_patterns(&mut merged);
        let mut learned = Vec::new();
        self.generalize_pairs(&mut merged, &mut again, &mut learned, |pattern| {
            !pattern.contains(WILDCARD)
        });
        self.note_shuffling(&merged, &again);
        self.find_lists_of_data(&mut merged, &mut again);
        // A control or a route with nothing in common is another one.
        let is_alike = |pattern: &str| match kind_of(pattern) {
            "text" | "tooltip" => true,
            "route" => false,
            _ => has_words(without_target(pattern)),
        };
        self.generalize_pairs(&mut merged, &mut again, &mut learned, is_alike);

        let mut loose = Difference::default();
        for mismatch in self.mismatches(&merged, &mut again) {
            loose.missing.extend(mismatch.missing.iter().map(|at| merged.lines[*at].text.clone()));
            loose.extra.extend(mismatch.extra.iter().map(|at| again.lines[*at].text.clone()));
        }
        if self.is_elsewhere(before, &known.texts(), &loose) {
            return Err(loose);
        }
        for line in loose.missing.iter().chain(&loose.extra) {
            if self.has_lasting_data && has_words(without_target(line)) {
                // An app that numbers its records, as in "Sheet 8", has others by the next check.
                self.volatile.add(&with_numbers_masked(line));
            } else if has_words(line) || !line.contains(WILDCARD) {
                // A wildcard without words would stand for every line.
                self.volatile.add(line);
            }
        }
        for (form, pattern) in learned {
            let known = self.patterns.entry(form).or_insert_with(|| pattern.clone());
            *known = generalize(known, &pattern);
        }
        merged.retain(|line| !(line.text.contains(OWN) && loose.missing.contains(&line.text)));
        keep_what_all_rows_have(&mut merged, &again);
        *known = merged;
        Ok(())
    }

    /// Keeps only the effects that the step has had each time.
    pub fn reconcile_effects(&mut self, known: &mut Vec<String>, again: &[String]) {
        let mut extra =
            Vec::from_iter(again.iter().filter(|it| !known.iter().any(|line| fits(line, it))));
        known.retain_mut(|line| {
            if line == MAY_FORK || again.iter().any(|it| fits(line, it)) {
                return true;
            }
            let status = |line: &str| line.rsplit(' ').next().map(str::to_owned);
            let patterns = extra.iter().map(|it| (generalize(line, it), status(it)));
            let mut patterns = patterns.enumerate().filter(|(_, (it, _))| !it.contains(WILDCARD));
            match patterns.find(|(_, (_, its))| *its == status(line)) {
                Some((index, (pattern, _))) => (*line, _) = (pattern, extra.remove(index)),
                None if kind_of(line) == DOES => return false,
                None => self.volatile.add(line),
            }
            true
        });
        extra.into_iter().filter(|it| kind_of(it) != DOES).for_each(|it| self.volatile.add(it));
    }

    /// How much has been learned that may well be incomplete. It only ever grows.
    pub fn extent(&self) -> usize {
        let loose = self.patterns.values().filter(|pattern| pattern.contains(WILDCARD));
        loose.count() + self.volatile.all.len()
    }

    /// Applies the patterns of all stops to this one, since a clock may have shown the same twice
    /// here.
    pub fn apply_patterns(&self, listing: &mut Listing) {
        for at in (0..listing.lines.len()).filter(|_| !self.patterns.is_empty()) {
            let in_context =
                contexts_of(listing, at).find_map(|context| self.patterns.get(&context));
            let pattern = in_context.or_else(|| self.patterns.get(&form_of(listing, at)));
            let line = &listing.lines[at].text;
            if let Some(pattern) = pattern.filter(|it| fits(it, line) && !line.contains(OWN)) {
                listing.lines[at].text.clone_from(pattern);
            }
        }
    }

    /// Where the two differ in lines that count.
    fn mismatches(&self, known: &Listing, again: &mut Listing) -> Vec<Mismatch> {
        let mut mismatches = unexcused(known, again);
        for Mismatch { missing, extra, .. } in &mut mismatches {
            let counts = |line: &str| line.contains(OWN) || !self.volatile.holds(line);
            missing.retain(|at| counts(&known.lines[*at].text));
            extra.retain(|at| !self.volatile.holds(&again.lines[*at].text));
        }
        mismatches
    }

    /// Replaces each pair of differing lines with one pattern, if that passes the test.
    fn generalize_pairs(
        &self,
        known: &mut Listing,
        again: &mut Listing,
        learned: &mut Vec<(String, String)>,
        test: impl Fn(&str) -> bool,
    ) {
        for Mismatch { missing, extra, .. } in self.mismatches(known, again) {
            let is_one_for_one = missing.len() == extra.len();
            let mut by_form = FxHashMap::<String, Vec<usize>>::default();
            for other in extra.iter().filter(|_| !is_one_for_one) {
                by_form.entry(form_of(again, *other)).or_default().push(*other);
            }
            for (index, at) in missing.into_iter().enumerate().rev() {
                let line = &known.lines[at].text;
                let alike = by_form.get_mut(&form_of(known, at)).and_then(Vec::pop);
                let Some(other) = alike.or(is_one_for_one.then(|| extra[index])) else { continue };
                let is_unrelated = are_unrelated(line, &again.lines[other].text);
                let pattern = match is_unrelated {
                    true => ANY_SENTENCE.into(),
                    false => generalize(line, &again.lines[other].text),
                };
                if kind_of(line) == kind_of(&again.lines[other].text) && test(&pattern) {
                    // Whose text a line shows depends on the tour, and so teaches the others nothing.
                    if !line.contains(OWN) {
                        let forms = [form_of(known, at), form_of(again, other)];
                        learned.extend(forms.map(|form| (form, pattern.clone())));
                    }
                    let contexts = contexts_of(known, at).filter(|_| is_unrelated);
                    learned.extend(contexts.map(|context| (context, pattern.clone())));
                    known.lines[at].text = pattern;
                }
            }
        }
    }

    /// A list that has gained, lost or replaced whole rows becomes a gap.
    fn find_lists_of_data(&self, known: &mut Listing, again: &mut Listing) {
        loop {
            let mismatches = self.mismatches(known, again);
            let old = list_of_data(known, &mismatches, |it| (&it.missing, &it.extra));
            let new = list_of_data(again, &mismatches, |it| (&it.extra, &it.missing));
            match (old, new) {
                (Some((list, _)), _) => known.collapse(list),
                (_, Some((list, mismatch))) => {
                    // Then the next comparison finds the gap, and takes the rest for data too.
                    let around = [mismatch.old.start.wrapping_sub(1), mismatch.old.start];
                    let depth =
                        |at: usize| again.lines.get(at)?.rows.iter().position(|row| row.0 == list);
                    let beside = [mismatch.new.start.wrapping_sub(1), mismatch.new.end].map(depth);
                    let own = around
                        .into_iter()
                        .zip(beside)
                        .find_map(|(at, depth)| Some(known.lines.get(at)?.rows.get(depth?)?.0));
                    known.add_gap(mismatch.old.start);
                    own.into_iter().for_each(|own| known.collapse(own));
                    again.collapse(list);
                }
                _ => return,
            }
        }
    }

    /// Lines that only change places never count, and neither do those that they pass.
    fn note_shuffling(&mut self, known: &Listing, again: &Listing) {
        let (known, again) = (known.texts(), again.texts());
        if self.has_lasting_data || Difference::between(&known, &again).moved().is_empty() {
            return;
        }
        let shared = |own: &[String], other: &[String]| -> Vec<String> {
            let other: FxHashSet<&String> = other.iter().collect();
            own.iter().filter(|line| other.contains(line)).cloned().collect()
        };
        let (ours, theirs) = (shared(&known, &again), shared(&again, &known));
        if ours.len() == theirs.len() {
            let displaced = ours.iter().zip(&theirs).filter(|(own, other)| own != other);
            displaced.filter(|(own, _)| has_words(own)).for_each(|(own, _)| self.volatile.add(own));
        }
    }

    fn is_elsewhere(&self, before: &[String], first: &[String], loose: &Difference) -> bool {
        let mut odd = loose.missing.iter().chain(&loose.extra);
        if odd.clone().any(|line| kind_of(line) == "route") {
            return true;
        } else if self.has_lasting_data {
            return loose.len() > MAX_VOLATILE.max(first.len() / SHARE_WITH_LASTING_DATA);
        }
        // Where the address has changed, and to the same one, the step has done its work.
        let has_stayed = !before.is_empty() && before.first() == first.first();
        let is_the_steps_doing = |line: &String| {
            !["text", "tooltip"].contains(&kind_of(line))
                && before.contains(line) != first.contains(line)
        };
        let has_heading = |lines: &[String]| lines.iter().any(|line| kind_of(line) == "heading");
        loose.len() > MAX_VOLATILE
            || (before == first && has_heading(&loose.missing) && has_heading(&loose.extra))
            || (has_stayed && odd.any(is_the_steps_doing))
    }
}

/// The outermost list that has rows which the other side lacks, and one mismatch where it does.
/// `sides` gives a mismatch's own lines, and those of the other side.
fn list_of_data<'s>(
    listing: &Listing,
    mismatches: &'s [Mismatch],
    sides: impl Fn(&Mismatch) -> (&Vec<usize>, &Vec<usize>),
) -> Option<(usize, &'s Mismatch)> {
    let lengths = listing.row_lengths();
    let mut replaced = FxHashMap::<usize, FxHashSet<usize>>::default();
    mismatches.iter().find_map(|mismatch| {
        let (own, others) = sides(mismatch);
        let rows = own.iter().flat_map(|at| &listing.lines[*at].rows);
        let mut rows = rows.filter(|row| lengths[row] <= super::listing::MAX_ROW);
        let row = rows.find(|row| {
            let rows = replaced.entry(row.0).or_default();
            rows.insert(row.1);
            own.len() >= others.len() + lengths[row] || rows.len() >= MIN_ROWS_REPLACED
        });
        Some((row?.0, mismatch))
    })
}

fn keep_what_all_rows_have(known: &mut Listing, again: &Listing) {
    let theirs = Vec::from_iter(again.gaps.iter().filter_map(|gap| gap.each.as_ref()));
    for gap in known.gaps.iter_mut().filter(|gap| gap.each.is_some()) {
        let shared = theirs.iter().map(|each| common(gap.each.clone(), Some((*each).clone())));
        gap.each = shared.flatten().max_by_key(BTreeSet::len).or(Some(BTreeSet::new()));
    }
}

/// Whether they are sentences that share words only by chance, as two tips of the day do.
fn are_unrelated(one: &str, other: &str) -> bool {
    let [Some(one), Some(other)] = [one, other].map(|line| line.strip_prefix("text ")) else {
        return false;
    };
    let [ours, theirs] =
        [one, other].map(|text| Vec::from_iter(without_numbers(text).split(' ').map(String::from)));
    let shared = ours.iter().filter(|word| theirs.contains(word)).count();
    let fewer = ours.len().min(theirs.len());
    fewer >= MIN_WORDS_OF_A_SENTENCE && 2 * shared < fewer && !one.contains(OWN)
}

/// What a sentence's position is known by: the lines on both sides of it or, on the same route, the
/// three on one side, since what is on its other side may change. Other lines have no context.
fn contexts_of(listing: &Listing, at: usize) -> impl Iterator<Item = String> + use<> {
    let context = |lines: &[usize]| {
        let forms = lines.iter().map(|at| Some(without_numbers(&listing.lines.get(*at)?.text)));
        format!("{:?}", Vec::from_iter(forms))
    };
    let words = listing.lines[at].text.strip_prefix("text ").map(|text| text.split(' ').count());
    let before = |lines: usize| at.wrapping_sub(lines);
    let contexts = (words >= Some(MIN_WORDS_OF_A_SENTENCE)).then(|| {
        let one_side = [[0, before(3), before(2), before(1)], [at + 1, at + 2, at + 3, 0]];
        [context(&[before(1), at + 1]), context(&one_side[0]), context(&one_side[1])]
    });
    contexts.into_iter().flatten()
}

/// Equal for lines that differ only in their figures. One without words goes by the line before it too.
fn form_of(listing: &Listing, at: usize) -> String {
    let form = |line: &str| {
        let figures = tokens(line).into_iter().map(|it| if is_pattern(it) { "9" } else { it });
        without_numbers(&figures.collect::<String>())
    };
    let line = &listing.lines[at].text;
    match at.checked_sub(1).filter(|_| !has_words(line)) {
        Some(before) => format!("{}\n{}", form(&listing.lines[before].text), form(line)),
        None => form(line),
    }
}
