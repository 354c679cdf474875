//! The diff of two sequences, of lines or of words.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

type Hunk = (Range<usize>, Range<usize>);

/// The ranges of `old` that must be replaced by those of `new`.
pub(super) fn hunks<T: std::hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<Hunk> {
    // Myers' algorithm is quadratic in what differs, so it gets only the items that both sides have.
    let shared = |own: &[T], other: &[T]| {
        let other: FxHashSet<&T> = other.iter().collect();
        Vec::from_iter((0..own.len()).filter(|index| other.contains(&own[*index])))
    };
    let (ours, theirs) = (shared(old, new), shared(new, old));
    let operations = capture_diff_slices(
        Algorithm::Myers,
        &Vec::from_iter(ours.iter().map(|index| &old[*index])),
        &Vec::from_iter(theirs.iter().map(|index| &new[*index])),
    );
    let equal =
        operations.iter().map(DiffOp::as_tag_tuple).filter(|(tag, ..)| *tag == DiffTag::Equal);
    let matched = equal.flat_map(|(_, one, other)| one.zip(other));
    let (mut hunks, mut next) = (Vec::new(), (0, 0));
    for (one, other) in
        matched.map(|(one, other)| (ours[one], theirs[other])).chain([(old.len(), new.len())])
    {
        if (one, other) != next {
            hunks.push((next.0..one, next.1..other));
        }
        next = (one + 1, other + 1);
    }
    hunks
}
