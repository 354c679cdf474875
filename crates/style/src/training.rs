//! Chooses the families and elements to train on, grows the trees with forust, and copies them into
//! the form that is stored and walked.

use std::collections::BTreeSet;

use fastrand::Rng;
use forust_ml::tree::Tree;
use forust_ml::{GradientBooster, Matrix};
use xxhash_rust::xxh3::xxh3_64;

use crate::columns::Columns;
use crate::design::element_weight;
use crate::features::FEATURES;
use crate::model::{Forest, Node, Parts};
use crate::{Design, EncodedStyle, Error, Event, MarkupModel, Model, Sample};

/// The chances from which the events are predicted. Like the booster's settings, they were chosen by
/// cross-validation, for the best F-measure at the paper's shares of positives.
const THRESHOLDS: [f32; 5] = [0.43, 0.37, 0.37, 0.5, 0.48];

impl Model {
    /// Holds out about a fifth of the families, if there are five or more.
    pub fn train(designs: &[Design], seed: u64) -> Result<Self, Error> {
        designs.iter().try_for_each(Design::check)?;
        let designs = training_side(designs);
        let columns = Columns::common_in(&designs);
        let encode =
            |design: &&Design| design.styles.iter().map(|style| columns.encode(style)).collect();
        let encoded: Vec<Vec<EncodedStyle>> = designs.iter().map(encode).collect();
        let mut forests = Event::ALL.map(|_| Forest::constant(false));
        for (forest, event) in forests.iter_mut().zip(Event::ALL) {
            *forest = grow(&rows(&designs, event, seed), event, &columns, &encoded, seed)?;
        }
        if forests.iter().all(|forest| forest.trees.is_empty()) {
            return Err(Error::NothingToLearn);
        }
        let families = designs.iter().map(|design| design.family.clone()).collect();
        Ok(Self(Parts { families, columns, forests }, MarkupModel::train(&designs)))
    }
}

fn grow(
    rows: &[Row],
    event: Event,
    columns: &Columns,
    encoded: &[Vec<EncodedStyle>],
    seed: u64,
) -> Result<Forest, Error> {
    let positives = rows.iter().filter(|row| row.sample.takes(event)).count();
    if positives == 0 || positives == rows.len() {
        return Ok(Forest::constant(positives > 0));
    }
    // forust takes one column after another.
    let mut cells = vec![0.0; rows.len() * columns.count()];
    for (index, row) in rows.iter().enumerate() {
        let numbers = encoded[row.design][row.sample.style].with(row.sample.shape);
        for (cell, number) in cells[index..].iter_mut().step_by(rows.len()).zip(numbers) {
            *cell = number.into();
        }
    }
    let labels: Vec<f64> = rows.iter().map(|row| label(&row.sample, event)).collect();
    let weights: Vec<f64> = rows.iter().map(|row| row.weight).collect();
    let mut booster = booster(seed);
    booster
        .fit(&Matrix::new(&cells, rows.len(), columns.count()), &labels, &weights, None)
        .map_err(|error| Error::Training(error.to_string()))?;
    Ok(Forest {
        base: booster.base_score as f32,
        threshold: THRESHOLDS[event as usize],
        trees: booster.trees.iter().map(copy).collect(),
        importance: importance(&booster.trees, columns),
    })
}

/// Widgets that are dragged or hovered look alike, so each of the rare events learns from the others.
fn label(sample: &Sample, event: Event) -> f64 {
    if sample.takes(event) {
        1.0
    } else if sample.events & !Event::Click.bit() != 0 {
        0.3
    } else {
        0.0
    }
}

/// The penalties are heavy, since finer trees learn to tell the sites apart and no more.
fn booster(seed: u64) -> GradientBooster {
    let mut booster = GradientBooster::default();
    booster.iterations = 200;
    booster.learning_rate = 0.05;
    booster.max_depth = 6;
    booster.min_leaf_weight = 15.0;
    booster.l2 = 100.0;
    booster.nbins = 32;
    booster.colsample_bytree = 0.4;
    booster.allow_missing_splits = false;
    // So that the number of cores has no bearing on the sums.
    booster.parallel = false;
    booster.seed = seed;
    booster
}

/// Breadth first, which puts each pair of children side by side, after their parent.
fn copy(tree: &Tree) -> Vec<Node> {
    let mut order = vec![0];
    let mut nodes = Vec::new();
    while let Some(node) = order.get(nodes.len()).map(|&index| &tree.nodes[index]) {
        if node.is_leaf {
            nodes.push(Node { column: 0, lower: 0, value: node.weight_value });
        } else {
            let value = (node.split_value as f32).min(f32::MAX);
            nodes.push(Node { column: node.split_feature as u8, lower: order.len() as u16, value });
            order.extend([node.left_child, node.right_child]);
        }
    }
    nodes
}

fn importance(trees: &[Tree], columns: &Columns) -> Vec<f32> {
    let mut gains = vec![0.0; FEATURES];
    for node in trees.iter().flat_map(|tree| &tree.nodes).filter(|node| !node.is_leaf) {
        gains[columns.feature_of(node.split_feature)] += node.split_gain;
    }
    let total = gains.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    gains.into_iter().map(|gain| gain / total).collect()
}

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
pub fn training_side(designs: &[Design]) -> Vec<&Design> {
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
