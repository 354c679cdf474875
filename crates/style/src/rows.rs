//! Chooses what is trained on: the families, and from them the elements for each event.

use std::collections::BTreeSet;

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

use crate::design::element_weight;
use crate::{Design, Event, Sample};

/// One family in this many is held out.
const PARTS: u64 = 5;
/// Shared out evenly among the designs, most of which have fewer than their part.
const MAX_POSITIVES: usize = 30_000;
/// There are as many negatives as positives, or this many for a rare event.
const MIN_NEGATIVES: usize = 3000;
/// What the rows of each class weigh together. The booster's penalties are relative to it.
const CLASS_WEIGHT: f64 = 5000.0;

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
    let mut rows = draw(designs, |sample| sample.takes(event), MAX_POSITIVES, &mut random);
    let negatives = rows.len().max(MIN_NEGATIVES);
    rows.extend(draw(designs, |sample| !sample.takes(event), negatives, &mut random));
    rows
}

/// About `most` rows of one class, or fewer. A row also bears the weight of those not drawn.
///
/// A hundred cells of one table teach less than a hundred different controls. So a design's part of
/// the class, and a style's part of that, grow only with the square root of their numbers.
fn draw(
    designs: &[&Design],
    is_member: impl Fn(&Sample) -> bool,
    most: usize,
    random: &mut Rng,
) -> Vec<Row> {
    let quota = most as f64 / designs.len() as f64;
    let mut rows = Vec::new();
    for (index, design) in designs.iter().enumerate() {
        let members: Vec<Sample> = design.samples.iter().copied().filter(&is_member).collect();
        let mut alike = vec![0.0_f64; design.styles.len()];
        members.iter().for_each(|sample| alike[sample.style] += 1.0);
        let all_styles: f64 = alike.iter().map(|count| count.sqrt()).sum();
        let design_weight = (members.len() as f64 * element_weight(design.samples.len())).sqrt();
        for sample in members {
            let part = 1.0 / (alike[sample.style].sqrt() * all_styles);
            let chance = (quota * part).min(1.0);
            if random.f64() < chance {
                rows.push(Row { design: index, sample, weight: design_weight * part / chance });
            }
        }
    }
    let scale = CLASS_WEIGHT / rows.iter().map(|row| row.weight).sum::<f64>();
    rows.iter_mut().for_each(|row| row.weight *= scale);
    rows
}
