//! How new the [destination](crate::Candidate::destination) of an action is, judged by its parts.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Fingerprint;

/// A destination, taken apart once.
#[derive(Clone)]
pub(super) struct Destination {
    whole: Fingerprint,
    /// Of the last two parts, which mostly say what kind of page it is: `issues/new`.
    ending: Fingerprint,
    parts: Box<[Fingerprint]>,
}

impl Destination {
    pub fn of(text: &str) -> Self {
        let words = text.split(['/', ' ']).filter(|part| !part.is_empty());
        let parts: Box<[_]> = words.map(Fingerprint::of).collect();
        let all = |parts: &[Fingerprint]| {
            parts.iter().fold(Fingerprint::default(), |all, part| all.and(part.0))
        };
        Self { whole: all(&parts), ending: all(&parts[parts.len().saturating_sub(2)..]), parts }
    }
}

/// The destinations that were reached or tried.
#[derive(Default)]
pub(super) struct Visited {
    wholes: FxHashSet<Fingerprint>,
    endings: FxHashMap<Fingerprint, u32>,
    parts: FxHashSet<Fingerprint>,
}

impl Visited {
    pub fn add(&mut self, destination: &Destination) {
        if self.wholes.insert(destination.whole) {
            *self.endings.entry(destination.ending).or_default() += 1;
            self.parts.extend(&destination.parts);
        }
    }

    /// `None` if it was visited. Otherwise how many visited ones end as it does, which counts only if
    /// none of its parts is new. So `/b/issues/new` is like `/a/issues/new` once `/b` was visited.
    pub fn count_alike(&self, destination: &Destination) -> Option<u32> {
        let is_familiar = destination.parts.iter().all(|part| self.parts.contains(part));
        let alike = self.endings.get(&destination.ending).filter(|_| is_familiar);
        (!self.wholes.contains(&destination.whole)).then(|| alike.copied().unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_page_of_another_known_owner_is_no_news() {
        let mut visited = Visited::default();
        for route in ["/shop/issues/new", "/blog", "/wiki/blog/issues/new"] {
            visited.add(&Destination::of(route));
        }
        let alike = |route| visited.count_alike(&Destination::of(route));
        assert_eq!(alike("/shop/issues/new/"), None);
        assert_eq!(alike("/blog/issues/new"), Some(2));
        assert_eq!(alike("/shop/labels/new"), Some(0));
        assert_eq!(alike("/admin/issues/new"), Some(0));
    }
}
