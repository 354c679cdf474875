//! Chooses what is trained on: the families, and from them the elements for each event.

use std::collections::BTreeSet;

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Design, Event, Sample};

/// One family in this many is held out.
const PARTS: u64 = 5;
/// Of each class, from one design.
const MOST_ROWS: usize = 400;

pub(crate) struct Row {
    /// An index into the designs that are trained on.
    pub design: usize,
    pub sample: Sample,
    pub weight: f64,
}

/// By the hash of the family alone, so that a growing corpus moves none across. A few are all used.
/// They come sorted, so that the order of the files has no bearing on the model.
pub(crate) fn training_side(designs: &[Design]) -> Vec<&Design> {
    let is_held_out = |family: &str| xxh3_64(family.as_bytes()).is_multiple_of(PARTS);
    let mut designs: Vec<&Design> =
        designs.iter().filter(|design| !design.samples.is_empty()).collect();
    let families: BTreeSet<&str> = designs.iter().map(|design| &*design.family).collect();
    if families.len() as u64 >= PARTS && !families.into_iter().all(is_held_out) {
        designs.retain(|design| !is_held_out(&design.family));
    }
    designs.sort_by_key(|design| (&design.family, &design.name));
    designs
}

pub(crate) fn rows(designs: &[&Design], event: Event, seed: u64) -> Vec<Row> {
    let mut random = Rng::with_seed(seed);
    let [mut positives, mut negatives] = [true, false].map(|class| {
        let mut rows = Vec::new();
        for (place, design) in designs.iter().enumerate() {
            let samples = design.samples.iter().filter(|sample| sample.takes(event) == class);
            let samples = random.choose_multiple(samples, MOST_ROWS);
            rows.extend(samples.into_iter().map(|&sample| Row {
                design: place,
                sample,
                weight: 1.0,
            }));
        }
        rows
    });
    random.shuffle(&mut negatives);
    negatives.truncate(positives.len().max(MOST_ROWS));
    positives.append(&mut negatives);
    positives
}
