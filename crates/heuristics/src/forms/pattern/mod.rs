//! A field's `pattern`: checking a text against it, and making one that matches.

mod dialect;
mod generate;
mod matcher;

use std::cell::Cell;

use regex_syntax::hir::Hir;
use regress::{Flags, Regex};

const MAX_PATTERN: usize = 4000;
/// The steps that all work on one pattern may take together.
const FUEL: usize = 200_000;
/// `regress` has no deadline, so it is not asked when it might backtrack more often than this.
const MAX_BACKTRACKING: u64 = 50_000;
const ATTEMPTS: u64 = 200;

pub(super) struct Pattern {
    exact: Regex,
    tree: Hir,
    budget: Budget,
}

struct Budget(Cell<usize>);

impl Budget {
    fn spend(&self, steps: usize) -> Option<()> {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }
}

impl Pattern {
    /// None if there is no pattern that can be read, which browsers too take as no constraint.
    pub fn new(source: &str) -> Option<Self> {
        if source.is_empty() || source.len() > MAX_PATTERN {
            return None;
        }
        let tree = dialect::parse(source)?;
        let whole = format!("^(?:{source})$");
        // Browsers use the `v` flag, but an app's own script may read the pattern without it.
        // Optimising would unroll nested counts.
        let exact = ["v", "u", ""].into_iter().find_map(|flags| {
            Regex::with_flags(&whole, Flags { no_opt: true, ..flags.into() }).ok()
        })?;
        Some(Self { exact, tree, budget: Budget(Cell::new(FUEL)) })
    }

    pub fn matches(&self, text: &str) -> bool {
        matcher::ways_to_try(&self.tree, text, &self.budget)
            .is_some_and(|ways| ways > MAX_BACKTRACKING || self.exact.find(text).is_some())
    }

    /// Texts that probably match, about `length` long. Seed 0 begins with the plainest.
    pub fn examples(&self, length: usize, seed: u32) -> impl Iterator<Item = String> {
        let first = u64::from(seed) * ATTEMPTS;
        (first..first + ATTEMPTS)
            .filter_map(move |seed| generate::example(&self.tree, length, seed, &self.budget))
    }
}
