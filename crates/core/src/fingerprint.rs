//! The hash behind every stored identity: XXH3-64 with seed 0.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    pub fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }

    /// The fingerprint of this one followed by `number`, both as little-endian bytes.
    #[must_use]
    pub fn and(self, number: u64) -> Self {
        let pair = u128::from(self.0) | u128::from(number) << 64;
        Self(xxh3_64(&pair.to_le_bytes()))
    }

    #[must_use]
    pub fn and_text(self, text: &str) -> Self {
        self.and(Self::of(text).0)
    }

    #[must_use]
    pub fn and_all<'a>(self, parts: impl IntoIterator<Item = &'a Fingerprint>) -> Self {
        parts.into_iter().fold(self, |whole, part| whole.and(part.0))
    }

    /// The eight digits by which people know a finding or a change.
    pub fn short(self) -> String {
        format!("{:08x}", self.0 >> 32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_the_published_xxh3() {
        assert_eq!(Fingerprint::of("").0, 0x2d06_8005_38d3_94c2);
    }

    #[test]
    fn the_boundary_between_parts_counts() {
        assert_ne!(Fingerprint::of("ab").and_text("c"), Fingerprint::of("a").and_text("bc"));
    }
}
