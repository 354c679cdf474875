//! Makes a stored [`Change`] of a [`Difference`], and recognises it again.

use super::{Change, Difference};
use crate::{Fingerprint, Step};

impl Change {
    pub fn new(steps: Vec<Step>, difference: Difference) -> Self {
        let Difference { missing: expected, extra: actual } = difference;
        let words = steps.last().map(|last| &last.key).into_iter().chain(&expected).chain(&actual);
        let print = words.fold(Fingerprint::default(), |whole, part| whole.and_text(part));
        Self {
            id: format!("{:08x}", print.0 >> 32),
            steps,
            expected,
            actual,
            sightings: 1,
            ..Self::default()
        }
    }

    /// Whether a difference that was found again is this one.
    pub fn accounts_for(&self, difference: &Difference) -> bool {
        let own = Difference { missing: self.expected.clone(), extra: self.actual.clone() };
        difference.overlaps(&own)
    }
}
