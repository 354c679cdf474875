//! An outcome is lines of text, in which a wildcard stands for what varies.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

pub const WILDCARD: &str = "<*>";
/// Between a control's quoted name and its value.
const HOLDS: &str = "\" = ";

/// What a list of lines lacks, and what it has instead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    pub missing: Vec<String>,
    pub extra: Vec<String>,
}

impl Difference {
    pub fn between(expected: &[String], actual: &[String]) -> Self {
        // Lines with wildcards differ from all, so the lines around them anchor the comparison.
        let (mut missing, mut extra) = (Vec::<String>::new(), Vec::new());
        for (old, new) in hunks(expected, actual) {
            missing.extend_from_slice(&expected[old]);
            extra.extend_from_slice(&actual[new]);
        }
        let mut patterns: Vec<String> =
            missing.iter().filter(|line| line.contains(WILDCARD)).cloned().collect();
        // The strictest first, so that a loose one takes no other's line.
        patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.replace(WILDCARD, "").len()));
        for pattern in patterns {
            let Some(own) = missing.iter().position(|line| *line == pattern) else { continue };
            // The nearest, or a loose one could take the line that has really changed.
            let fitting = (0..extra.len()).filter(|line| matches(&pattern, &extra[*line]));
            if let Some(line) = fitting.min_by_key(|line| line.abs_diff(own)) {
                extra.remove(line);
                missing.remove(own);
            }
        }
        Self { missing, extra }
    }

    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }

    pub fn len(&self) -> usize {
        self.missing.len() + self.extra.len()
    }

    /// Without the lines that `other` has too, but for their numbers and for what a field holds.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        let rest = |lines: &[String], known: &[String]| {
            let known: Vec<String> = known.iter().map(|line| subject_of(line)).collect();
            lines.iter().filter(|line| !known.contains(&subject_of(line))).cloned().collect()
        };
        Self {
            missing: rest(&self.missing, &other.missing),
            extra: rest(&self.extra, &other.extra),
        }
    }

    /// The lines that are still there, but in another place.
    pub(super) fn moved(&self) -> Self {
        let lines: Vec<String> =
            self.missing.iter().filter(|line| self.extra.contains(line)).cloned().collect();
        Self { missing: lines.clone(), extra: lines }
    }

    /// Each line has another in its place, and no figure or value is involved.
    pub(super) fn is_a_rewording(&self) -> bool {
        let holds_data = |line: &String| line.contains(char::is_numeric) || line.contains(HOLDS);
        self.missing.len() == self.extra.len()
            && self.moved().is_empty()
            && !self.missing.iter().chain(&self.extra).any(holds_data)
    }

    /// Without the pairs of lines that differ only by a mask that was added after recording.
    pub(super) fn without_newly_masked(mut self) -> Self {
        self.extra.retain(|masked| {
            let is_same = |line: &String| masked.contains(WILDCARD) && matches(masked, line);
            self.missing.iter().position(is_same).map(|line| self.missing.remove(line)).is_none()
        });
        self
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.without(other).len() < self.len()
    }
}

pub(super) type Hunk = (std::ops::Range<usize>, std::ops::Range<usize>);

/// The stretches of `old` that must be replaced by those of `new`.
pub(super) fn hunks<T: std::hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let operations = capture_diff_slices(Algorithm::Myers, old, new);
    let changed =
        operations.iter().map(DiffOp::as_tag_tuple).filter(|(tag, ..)| *tag != DiffTag::Equal);
    let mut shift = 0;
    // An insertion's place in `old` is worked out from the lines before it.
    let placed = changed.map(|(tag, old, new)| {
        let start =
            if tag == DiffTag::Insert { new.start.wrapping_add_signed(shift) } else { old.start };
        shift += old.len() as isize - new.len() as isize;
        (start..start + old.len(), new)
    });
    placed.collect()
}

pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once(WILDCARD) else { return pattern == text };
    let (middle, last) = others.rsplit_once(WILDCARD).unwrap_or(("", others));
    let Some(mut rest) = text.strip_prefix(first) else { return false };
    for part in middle.split(WILDCARD) {
        let Some(start) = rest.find(part) else { return false };
        rest = &rest[start + part.len()..];
    }
    rest.ends_with(last)
}

/// The pattern that matches both, with a wildcard for each run of words in which they differ.
pub(super) fn generalize(one: &str, other: &str) -> String {
    if matches(one, other) {
        return one.into();
    }
    let (ours, theirs) = (tokens(one), tokens(other));
    let (mut pattern, mut done) = (String::new(), 0);
    for (old, _) in hunks(&ours, &theirs) {
        pattern.extend(ours[done..old.start].iter().copied());
        pattern.push_str(WILDCARD);
        done = old.end;
    }
    pattern.extend(ours[done..].iter().copied());
    // The number of words may vary too.
    while let Some(joined) = [" ", ""]
        .iter()
        .map(|gap| format!("{WILDCARD}{gap}{WILDCARD}"))
        .find(|two| pattern.contains(two))
    {
        pattern = pattern.replace(&joined, WILDCARD);
    }
    pattern
}

/// Words, and each separator by itself.
fn tokens(line: &str) -> Vec<&str> {
    let is_separator = |letter: char| " \"/(),=?#[]{}".contains(letter);
    let pieces = line.split_inclusive(is_separator).flat_map(|piece| {
        let (word, separator) = piece.split_at(piece.trim_end_matches(is_separator).len());
        [word, separator]
    });
    pieces.filter(|token| !token.is_empty()).collect()
}

/// Equal for the lines of one control, whatever it holds.
fn subject_of(line: &str) -> String {
    let name_end = line.find(HOLDS).filter(|_| kind_of(line) != "text");
    without_numbers(name_end.map_or(line, |quote| &line[..=quote]))
}

/// Equal for `3 items left` and `1 item left`.
pub(super) fn without_numbers(line: &str) -> String {
    let words = tokens(line).into_iter().map(|token| {
        if token.contains(char::is_numeric) { "9" } else { token.trim_end_matches('s') }
    });
    words.collect()
}

/// Equal for lines that differ only in which digits, or which letters among digits, they have.
pub(super) fn form_of(line: &str) -> String {
    let form = |token: &str| -> String {
        let has_digits = token.contains(char::is_numeric);
        token
            .chars()
            .map(|letter| if has_digits && letter.is_alphanumeric() { '9' } else { letter })
            .collect()
    };
    tokens(line).into_iter().map(form).collect()
}

/// A line starts with its kind: `route`, `heading`, `text`, a control's role, `returns`.
pub(super) fn kind_of(line: &str) -> &str {
    line.split(' ').next().unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn lines(text: &str) -> Vec<String> {
        text.split('|').map(str::to_owned).collect()
    }

    #[test]
    fn only_the_words_that_vary_are_masked() {
        assert_eq!(
            generalize("text Order k3j9 is placed", "text Order x81p is placed"),
            "text Order <*> is placed"
        );
        assert_eq!(
            generalize("route /orders/17/edit", "route /orders/18/edit"),
            "route /orders/<*>/edit"
        );
        assert!(!matches("text Order <*> is placed", "text Order k3j9 is lost"));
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

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_generalization_matches_both(one in "[ab /\"é]{0,12}", other in "[ab /\"é]{0,12}") {
            let pattern = generalize(&one, &other);
            prop_assert!(matches(&pattern, &one) && matches(&pattern, &other), "{pattern}");
        }
    }
}
