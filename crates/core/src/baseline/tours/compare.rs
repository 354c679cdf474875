//! Compares a screen with a recorded one, leaving out what never counts: volatile lines, rows of
//! data, and what other walks have typed.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::listing::{Listing, MAX_ROW, shape_of};
use super::steps::{DOES, GONE, Seen};
use crate::baseline::lines::{
    LEADS_TO, Mismatch, align, kind_of, without_numbers, without_target, without_value,
};
use crate::baseline::patterns::{fits, junk_in};
use crate::baseline::{
    Difference, Masks, OWN, Stop, TYPED, Tour, WILDCARD, is_pattern, matches, untyped,
};

/// With this many rows of data, a list may have pushed other rows off the page: with three others
/// they exceed the five rows of a list of recent items.
const FULL_LIST: usize = 3;
/// Format 1 holds no more lines of a screen than this, and no more characters of a line.
const FORMAT_1_LIMIT: usize = 2000;

/// Stands for a position that has shown unrelated sentences. Between two of them it may be empty.
pub(super) const ANY_SENTENCE: &str = "text <*>";

/// The lines that come and go by themselves.
#[derive(Clone, Default)]
pub(super) struct Volatile {
    pub all: BTreeSet<String>,
    patterns: Vec<String>,
}

impl Volatile {
    pub fn of(lines: &BTreeSet<String>) -> Self {
        let mut volatile = Self::default();
        lines.iter().for_each(|line| volatile.add(line));
        volatile
    }

    pub fn add(&mut self, line: &str) {
        if self.all.insert(line.into()) && is_pattern(line) {
            self.patterns.push(line.into());
        }
    }

    /// One that is given without a link's target stands for the link, wherever it leads.
    pub fn holds(&self, line: &str) -> bool {
        [line, without_target(line)].into_iter().any(|line| {
            self.all.contains(line) || self.patterns.iter().any(|pattern| fits(pattern, line))
        })
    }
}

pub(super) struct Comparer<'a> {
    pub volatile: &'a Volatile,
    pub masks: &'a Masks,
    /// Typed text is traced now, and was not when the tours were recorded.
    pub is_newly_traced: bool,
}

impl Comparer<'_> {
    /// How what a step has shown differs from the tour's stop.
    pub fn difference(&self, tour: &Tour, stop: &Stop, seen: &Seen) -> Difference {
        let actual = Listing::of(&seen.screen, |line| self.masks.by_user(line));
        self.between(tour, stop, actual, &seen.effects)
    }

    /// The same, for a screen that is already masked.
    pub fn between(
        &self,
        tour: &Tour,
        stop: &Stop,
        mut actual: Listing,
        effects: &[String],
    ) -> Difference {
        let mut expected = self.stored(stop);
        if tour.visits.is_none() {
            as_in_format_1(&mut actual);
        } else if self.is_newly_traced {
            actual.lines.iter_mut().for_each(|line| line.text = untyped(&line.text));
        }
        for listing in [&mut expected, &mut actual] {
            // After any step but a hover, whether a tooltip has appeared yet is a race.
            listing
                .retain(|line| stop.key.starts_with("hover") || kind_of(&line.text) != "tooltip");
            // This walk's own text must show wherever it was recorded.
            listing.retain(|line| line.text.contains(OWN) || !self.volatile.holds(&line.text));
        }
        let mut difference = Difference::default();
        for mismatch in unexcused(&expected, &mut actual) {
            let mut extra = Vec::from_iter(mismatch.extra.iter().map(|at| &actual.lines[*at].text));
            extra.retain(|line| !self.volatile.holds(line));
            for line in mismatch.missing.iter().map(|at| &expected.lines[*at].text) {
                // A mask may have been added, or learned, since the stop was recorded.
                match extra.iter().position(|masked| {
                    is_pattern(masked) && fits(masked, line) && !line.contains(OWN)
                }) {
                    Some(masked) => _ = extra.remove(masked),
                    None => difference.missing.push(line.clone()),
                }
            }
            difference.extra.extend(extra.into_iter().cloned());
        }
        difference.missing.extend(lacking_in_rows(&expected, &actual, self.volatile));
        if tour.visits.is_some() {
            let effects = [effects, &Vec::from_iter(actual.junk_among_data())].concat();
            let Difference { missing, extra } = self.of_effects(&stop.effects, &effects, &actual);
            difference.missing.extend(missing);
            difference.extra.extend(extra);
        }
        difference
    }

    /// With the masks that were added since.
    pub fn stored(&self, stop: &Stop) -> Listing {
        let mut listing = Listing::from_stored(&stop.lines);
        listing.lines.iter_mut().for_each(|line| line.text = self.masks.by_user(&line.text));
        listing
    }

    /// Compares effects, in any order. Doing more to the screen than before is no change by itself.
    fn of_effects(&self, expected: &[String], actual: &[String], screen: &Listing) -> Difference {
        let [expected, actual] = [expected, actual].map(|lines| {
            let masked = lines.iter().map(|line| self.masks.by_user(line));
            Vec::from_iter(masked.filter(|line| !self.volatile.holds(line)))
        });
        let is_met = |pattern: &String| match kind_of(pattern) {
            "each" | "may" => true,
            DOES if screen.is_paged => true,
            _ => actual.iter().any(|line| fits(pattern, line)),
        };
        let is_foreseen = |line: &String| {
            [DOES, "may"].contains(&kind_of(line)) || expected.iter().any(|it| fits(it, line))
        };
        Difference {
            missing: expected.iter().filter(|line| !is_met(line)).cloned().collect(),
            extra: actual.iter().filter(|line| !is_foreseen(line)).cloned().collect(),
        }
    }
}

/// Where the two differ by more than their data. A list in `actual` that stands where a gap is
/// expected becomes a gap too.
pub(super) fn unexcused(expected: &Listing, actual: &mut Listing) -> Vec<Mismatch> {
    let expected_texts = expected.texts();
    let mut mismatches = align(&expected_texts, &actual.texts());
    while let Some(list) = list_in_a_gap(&mismatches, expected, actual) {
        actual.collapse(list);
        mismatches = align(&expected_texts, &actual.texts());
    }
    let route = actual.lines.first().and_then(|line| line.text.strip_prefix("route "));
    let own_query = route.map(|route| format!("{LEADS_TO}{route}?"));
    let is_full = actual.most_rows >= FULL_LIST;
    let data: FxHashSet<&String> = actual.data.iter().collect();
    for Mismatch { old, new, missing, extra } in &mut mismatches {
        let [was_at_a_gap, is_at_a_gap] = [expected.has_gap_at(old), actual.has_gap_at(new)];
        excuse_typed_text(missing, extra, expected, actual);
        let extra_shapes: FxHashSet<String> =
            extra.iter().map(|at| without_numbers(&actual.lines[*at].text)).collect();
        // A list that has the oldest rows first has this walk's own on a later page.
        let is_on_a_later_page = |at: &usize| {
            expected.lines[*at].text.contains(OWN)
                && actual.is_paged
                && expected.has_gap_at(&(old.start..*at))
        };
        let is_own_row = missing.len() <= MAX_ROW && missing.iter().any(is_on_a_later_page);
        let last_own = missing.iter().copied().rfind(is_on_a_later_page);
        missing.retain(|at| {
            let line = &expected.lines[*at];
            let is_excused = match line.text.contains(OWN) {
                true => is_on_a_later_page(at),
                // A stored screen does not say where that row ends. A control is the row's if other rows have it.
                false if is_own_row && !line.is_listed => {
                    kind_of(&line.text) == "text"
                        || last_own > Some(*at)
                        || actual.data.iter().any(|shown| shape_of(shown) == shape_of(&line.text))
                }
                // Such as "Page 1 of 3", or what the page says while the list is empty.
                false if is_at_a_gap && !was_at_a_gap => true,
                false if is_at_a_gap && extra_shapes.contains(&without_numbers(&line.text)) => true,
                false if line.text == ANY_SENTENCE && extra.is_empty() => true,
                false => line.is_listed && (is_full || data.contains(&line.text)),
            };
            !is_excused
        });
        let has_lost_a_row = missing.iter().any(|at| expected.lines[*at].is_listed);
        let replaces_others = !missing.is_empty() && !has_lost_a_row;
        extra.retain(|at| {
            let line = &actual.lines[*at];
            // Such as "Show all", which comes with the second page.
            let is_a_view = actual.is_paged
                && !replaces_others
                && own_query.as_ref().is_some_and(|it| line.text.contains(it));
            let may_be_data =
                is_a_view || line.is_listed || ((was_at_a_gap || is_at_a_gap) && !replaces_others);
            !may_be_data
                || has_lost_a_row
                || line.text.contains(OWN)
                || junk_in(&line.text).is_some()
        });
    }
    mismatches.retain(|mismatch| !mismatch.missing.is_empty() || !mismatch.extra.is_empty());
    mismatches
}

/// What other walks have typed comes and goes, and may take the place of other text.
fn excuse_typed_text(
    missing: &mut Vec<usize>,
    extra: &mut Vec<usize>,
    expected: &Listing,
    actual: &Listing,
) {
    let is_of_others = |line: &str| {
        without_target(line).contains(TYPED) && !line.contains(OWN) && kind_of(line) != "route"
    };
    let (old, new) = (|at: &usize| &expected.lines[*at].text, |at: &usize| &actual.lines[*at].text);
    // A control that holds such text is still missed if it is gone.
    let is_just_data =
        |line: &str| is_of_others(line) && without_value(without_target(line)).contains(TYPED);
    if missing.len() == extra.len() {
        let differs = |(was, is): &(usize, usize)| {
            let (was, is) = (old(was), new(is));
            let subject =
                |line| without_numbers(&without_value(without_target(line)).replace(TYPED, ""));
            let is_replaced = (is_of_others(was) || is_of_others(is))
                && kind_of(was) == kind_of(is)
                && (subject(was) == subject(is) || is_just_data(was) != is_just_data(is));
            !is_replaced || was.contains(OWN) || is.contains(OWN) || junk_in(is).is_some()
        };
        (*missing, *extra) =
            missing.iter().copied().zip(extra.iter().copied()).filter(differs).unzip();
        // Both sides have typed text, so it is the words around it that differ.
        if missing
            .iter()
            .zip(&*extra)
            .all(|(was, is)| is_just_data(old(was)) && is_just_data(new(is)))
        {
            return;
        }
    }
    missing.retain(|at| !is_just_data(old(at)));
    extra.retain(|at| !is_just_data(new(at)) || junk_in(new(at)).is_some());
}

/// The outermost list that has a whole row of unexpected lines beside a gap.
fn list_in_a_gap(mismatches: &[Mismatch], expected: &Listing, actual: &Listing) -> Option<usize> {
    let mut at_gaps = mismatches.iter().filter(|mismatch| expected.has_gap_at(&mismatch.old));
    at_gaps.find_map(|mismatch| {
        let first = *mismatch.extra.iter().find(|at| !actual.lines[**at].is_listed)?;
        let before = mismatch.new.start.checked_sub(1).map(|at| &actual.lines[at].rows);
        let mut rows = actual.lines[first].rows.iter();
        Some(rows.find(|row| before.is_none_or(|before| !before.contains(row)))?.0)
    })
}

/// The lines that every row of data had, and that none has today.
fn lacking_in_rows(expected: &Listing, actual: &Listing, volatile: &Volatile) -> Vec<String> {
    let lines = actual.data.iter().chain(actual.lines.iter().map(|line| &line.text));
    let shapes: FxHashSet<String> = lines.map(|line| shape_of(line)).collect();
    let with_rows =
        |listing: &Listing| listing.gaps.iter().filter(|gap| gap.each.is_some()).count();
    // With fewer, one of the lists may be empty today.
    if actual.data.is_empty() || with_rows(actual) < with_rows(expected) {
        return Vec::new();
    }
    let common = expected.gaps.iter().flat_map(|gap| gap.each.iter().flatten());
    let is_there = |line: &&String| {
        shapes.contains(*line) || actual.data.iter().any(|shown| fits(line, shown))
    };
    let lacking = common.filter(|line| !is_there(line) && !volatile.holds(line));
    lacking.map(|line| format!("each {line}")).collect()
}

fn as_in_format_1(listing: &mut Listing) {
    listing.retain(|line| kind_of(&line.text) != "further");
    listing.lines.truncate(FORMAT_1_LIMIT);
    listing.gaps.retain(|gap| gap.at <= FORMAT_1_LIMIT);
    for line in &mut listing.lines {
        if let Some(text) = line.text.strip_prefix("tooltip ").filter(|text| !text.starts_with('"'))
        {
            line.text = format!("text {text}");
        }
        line.text = untyped(without_target(&line.text)).chars().take(FORMAT_1_LIMIT).collect();
    }
}

/// Whether a difference undoes most of what the step was to do, so that the tour cannot go on.
pub(in crate::baseline) fn derails(
    difference: &Difference,
    before: &[String],
    expected: &[String],
) -> bool {
    if difference.is_empty() || before.is_empty() {
        return false;
    }
    let [before, expected] = [before, expected].map(|lines| Listing::from_stored(lines).texts());
    let effect = Difference::between(&before, &expected);
    let missing: FxHashSet<&String> = difference.missing.iter().collect();
    let extra: FxHashSet<&String> = difference.extra.iter().collect();
    let is_still_there = |line: &&String| {
        extra.contains(line)
            || (line.contains(WILDCARD) && extra.iter().any(|it| matches(line, it)))
    };
    let undone = effect.extra.iter().filter(|line| missing.contains(line)).count()
        + effect.missing.iter().filter(is_still_there).count();
    let is_elsewhere = extra.iter().any(|line| kind_of(line) == "route" || *line == GONE);
    is_elsewhere || 2 * undone > effect.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_comes_and_goes_is_not_missed_in_rows_of_data() {
        let stored = |each: &str| Listing::from_stored(&["rows that vary".into(), each.into()]);
        let expected = stored("each text Saved");
        let actual = Listing { data: vec!["text Other".into()], ..stored("each text Other") };
        let lacking = |volatile| lacking_in_rows(&expected, &actual, &Volatile::of(&volatile));
        assert_eq!(lacking(BTreeSet::new()), ["each text Saved"]);
        assert_eq!(lacking(BTreeSet::from(["text Saved".into()])), [""; 0]);
    }
}
