//! Grows the trees with forust, and copies them into the form that is stored and walked.

use forust_ml::tree::Tree;
use forust_ml::{GradientBooster, Matrix};

use crate::columns::Columns;
use crate::forest::{Forest, Node};
use crate::model::Parts;
use crate::rows::{Row, rows, training_side};
use crate::values::FEATURES;
use crate::{Design, Error, Event, Model, Sample, Traits};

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
        let traits: Vec<Vec<Traits>> = designs.iter().map(encode).collect();
        let mut forests = Event::ALL.map(|_| Forest::constant(false));
        for (forest, event) in forests.iter_mut().zip(Event::ALL) {
            *forest = grow(&rows(&designs, event, seed), event, &columns, &traits, seed)?;
        }
        if forests.iter().all(|forest| forest.trees.is_empty()) {
            return Err(Error::NothingToLearn);
        }
        let families = designs.iter().map(|design| design.family.clone()).collect();
        Ok(Self(Parts { families, columns, forests }))
    }
}

fn grow(
    rows: &[Row],
    event: Event,
    columns: &Columns,
    traits: &[Vec<Traits>],
    seed: u64,
) -> Result<Forest, Error> {
    let positives = rows.iter().filter(|row| row.sample.takes(event)).count();
    if positives == 0 || positives == rows.len() {
        return Ok(Forest::constant(positives > 0));
    }
    // forust takes one column after another.
    let mut cells = vec![0.0; rows.len() * columns.count()];
    for (index, row) in rows.iter().enumerate() {
        let numbers = traits[row.design][row.sample.style].with(row.sample.shape);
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
