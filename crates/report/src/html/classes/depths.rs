//! The table of sequences run against pruned, by depth.

use askama::Template;
use statewalk_core::sequences::{Depth, Strategy, Walk};

use crate::html::words::{number, share};

/// Inspecting can go a thousand deep. Past these, depths share rows, in a fold.
const MAX_DEPTHS_UNFOLDED: usize = 10;
const MAX_FOLDED_ROWS: usize = 25;

#[derive(Template)]
#[template(path = "classes/depths.html")]
pub(super) struct Depths {
    first: Vec<Row>,
    folded: Vec<Row>,
    deepest: usize,
    all: Row,
    /// The header also counts sequences that belong to no depth.
    has_probed_first: bool,
}

struct Row {
    name: String,
    sum: Depth,
    extended: u64,
    /// Not pruned, but at the last depth.
    left: u64,
}

impl Depths {
    pub fn of(walk: &Walk) -> Self {
        let end = walk.depths.len();
        let shown = end.min(MAX_DEPTHS_UNFOLDED);
        let span = (end - shown).div_ceil(MAX_FOLDED_ROWS).max(1);
        let row = |from, to| Row::of(&walk.depths, from, end.min(to));
        Self {
            first: (0..shown).map(|depth| row(depth, depth + 1)).collect(),
            folded: (shown..end).step_by(span).map(|depth| row(depth, depth + span)).collect(),
            deepest: end.saturating_sub(1),
            has_probed_first: walk.plan.by_observers || walk.plan.strategy == Strategy::States,
            all: Row { name: "All".into(), ..row(0, end) },
        }
    }
}

impl Row {
    fn of(depths: &[Depth], from: usize, to: usize) -> Self {
        let kept = |depth: &Depth| depth.run.saturating_sub(depth.threw + depth.known);
        let sum = Depth::total(&depths[from..to]);
        let left = depths.last().filter(|_| to == depths.len()).map_or(0, kept);
        let name = if to > from + 1 { format!("{from}–{}", to - 1) } else { from.to_string() };
        Self { name, sum, extended: kept(&sum).saturating_sub(left), left }
    }

    fn counts(&self) -> [u64; 4] {
        [self.sum.threw, self.sum.known, self.extended, self.left]
    }

    /// The class, start and length of each part of the bar, in percent.
    fn bar(&self) -> Vec<(&'static str, f64, f64)> {
        let mut end = 0.0;
        let parts = ["threw", "known", "extended", "left"].into_iter().zip(self.counts());
        let parts = parts.map(|(class, part)| {
            let (start, length) = (end, share(part, self.sum.run));
            end += length;
            (class, start, length)
        });
        parts.collect()
    }
}
