//! A set of numbers that is held, and stored, as its runs.

use serde::{Deserialize, Serialize};

/// Half-open ranges in order, of which no two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<(u32, u32)>")]
pub struct Ranges(Vec<(u32, u32)>);

impl From<Vec<(u32, u32)>> for Ranges {
    fn from(mut ranges: Vec<(u32, u32)>) -> Self {
        ranges.retain(|(start, end)| start < end);
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        ranges.shrink_to_fit();
        Self(ranges)
    }
}

impl FromIterator<u32> for Ranges {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let ranges = numbers.into_iter().map(|number| (number, number.saturating_add(1)));
        ranges.collect::<Vec<_>>().into()
    }
}

impl Ranges {
    pub fn runs(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|&(start, end)| start..end)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|(start, end)| u64::from(end - start)).sum()
    }

    pub fn contains(&self, number: u32) -> bool {
        self.ending_after(number).first().is_some_and(|(start, _)| *start <= number)
    }

    pub fn add(&mut self, other: &Self) {
        if !other.is_empty() {
            *self = [self.runs(), other.runs()].concat().into();
        }
    }

    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for &(mut start, end) in &self.0 {
            for gap in other.ending_after(start).iter().take_while(|gap| gap.0 < end) {
                left.push((start, gap.0));
                start = gap.1;
            }
            left.push((start, end));
        }
        left.into()
    }

    fn ending_after(&self, number: u32) -> &[(u32, u32)] {
        &self.0[self.0.partition_point(|(_, end)| *end <= number)..]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use proptest::proptest;

    use super::*;

    proptest! {
        #[test]
        fn ranges_agree_with_a_plain_set(
            one in btree_set(0..40u32, 0..40),
            other in btree_set(0..40u32, 0..40),
        ) {
            let ranges = |set: &BTreeSet<u32>| set.iter().copied().collect::<Ranges>();
            assert_eq!(ranges(&one).without(&ranges(&other)), ranges(&(&one - &other)));
            let (mut both, expected) = (ranges(&one), &one | &other);
            both.add(&ranges(&other));
            assert!(both.numbers().eq(expected.iter().copied()));
            assert_eq!(both.count(), expected.len() as u64);
            assert!((0..41).all(|number| both.contains(number) == expected.contains(&number)));
        }
    }
}
