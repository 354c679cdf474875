//! Trains the markup model, by gradient descent on the log loss of its probabilities. That loss, on
//! the elements in their natural mix, is what makes them calibrated.

use crate::design::element_weight;
use crate::markup::{MarkupModel, PerEvent, add_scaled, log_odds, softplus};
use crate::words::{BIAS, Vocabulary, Words};
use crate::{Design, Event};

/// The penalty on the squares of the weights, beside a loss whose elements weigh 1 together. In
/// cross-validation, less is worse calibrated, and more has a worse F-measure.
const PENALTY: f32 = 0.005;
/// These two are guesses, and were not tuned.
const STEPS: i32 = 100;
const LEARNING_RATE: f32 = 0.05;
/// Where descent starts: few elements listen themselves.
const FIRST_LOG_ODDS: f32 = -4.0;
/// Keeps the gradient finite for a positive that the model holds impossible.
const MIN_HAZARD: f32 = 1e-6;

/// The elements of one design that have the same markup.
struct Row {
    /// An earlier row.
    parent: Option<usize>,
    words: Words,
    weight: f32,
    /// The part of that weight that takes each event.
    positives: PerEvent,
}

impl MarkupModel {
    /// There is none if most of the designs lack markup, since the trees then know more.
    pub fn train(all: &[&Design]) -> Option<Self> {
        let designs = Vec::from_iter(all.iter().copied().filter(|it| it.has_markup()));
        if designs.is_empty() || 2 * designs.len() < all.len() {
            return None;
        }
        let vocabulary = Vocabulary::common_in(&designs);
        let weights = descend(&rows(&designs, &vocabulary), vocabulary.feature_count());
        Some(Self { vocabulary, weights, shares: shares(&designs) })
    }
}

fn rows(designs: &[&Design], vocabulary: &Vocabulary) -> Vec<Row> {
    let weight_of = |design: &Design| element_weight(design.samples.len());
    let total: f64 = designs.iter().map(|it| weight_of(it) * it.samples.len() as f64).sum();
    let mut rows: Vec<Row> = Vec::new();
    for design in designs {
        let (first, weight) = (rows.len(), (weight_of(design) / total) as f32);
        for markup in &design.markups {
            let parent = markup.parent.map(|parent| first + parent);
            let words = vocabulary.words_of(&markup.tokens, parent.map(|it| &rows[it].words));
            rows.push(Row { parent, words, weight: 0.0, positives: [0.0; 5] });
        }
        for sample in &design.samples {
            let Some(row) = sample.markup.map(|index| &mut rows[first + index]) else { continue };
            row.weight += weight;
            add_scaled(&mut row.positives, &Event::ALL.map(|it| sample.takes(it).into()), weight);
        }
    }
    rows
}

fn shares(designs: &[&Design]) -> PerEvent {
    let (mut positives, mut total) = ([0.0; 5], f64::MIN_POSITIVE);
    for design in designs {
        let weight = element_weight(design.samples.len());
        for sample in design.samples.iter().filter(|sample| !sample.is_default) {
            total += weight;
            for event in Event::ALL.into_iter().filter(|event| sample.takes(*event)) {
                positives[event as usize] += weight;
            }
        }
    }
    positives.map(|positives| (positives / total) as f32)
}

/// Adam (Kingma and Ba, 2015) on all rows at once, so that no seed is needed. The rate falls to 0.
fn descend(rows: &[Row], features: usize) -> Vec<PerEvent> {
    const DECAY: (f32, f32) = (0.8, 0.99);
    let mut weights = vec![[0.0; 5]; features];
    weights[0] = [FIRST_LOG_ODDS / BIAS; 5];
    let mut moments = vec![(0.0, 0.0); features * 5];
    for step in 1..=STEPS {
        let rate = LEARNING_RATE * (1.0 - (step - 1) as f32 / STEPS as f32);
        let slopes = gradient(rows, &weights).into_flattened();
        let all = weights.as_flattened_mut().iter_mut().zip(slopes).zip(&mut moments);
        for ((weight, slope), (mean, square)) in all {
            let slope = slope + PENALTY * *weight;
            *mean += (1.0 - DECAY.0) * (slope - *mean);
            *square += (1.0 - DECAY.1) * (slope * slope - *square);
            let spread = (*square / (1.0 - DECAY.1.powi(step))).sqrt();
            *weight -= rate * *mean / (1.0 - DECAY.0.powi(step)) / (spread + 1e-8);
        }
    }
    weights
}

/// Hazards add up from the root to the leaves, so their slopes add up from the leaves to the root.
fn gradient(rows: &[Row], weights: &[PerEvent]) -> Vec<PerEvent> {
    let odds: Vec<PerEvent> = rows.iter().map(|row| log_odds(weights, &row.words)).collect();
    let mut hazards: Vec<PerEvent> = Vec::with_capacity(rows.len());
    for (row, odds) in rows.iter().zip(&odds) {
        let mut hazard = row.parent.map_or([MIN_HAZARD; 5], |parent| hazards[parent]);
        add_scaled(&mut hazard, &odds.map(softplus), 1.0);
        hazards.push(hazard);
    }
    let mut from_below = vec![[0.0; 5]; rows.len()];
    let mut gradient = vec![[0.0; 5]; weights.len()];
    for (index, row) in rows.iter().enumerate().rev() {
        // A negative's loss is its hazard h, and a positive's is -ln(1 - e^-h).
        let by_hazard: PerEvent = std::array::from_fn(|event| {
            let positives = row.positives[event];
            let own = row.weight - positives - positives / hazards[index][event].exp_m1();
            own + from_below[index][event]
        });
        if let Some(parent) = row.parent {
            add_scaled(&mut from_below[parent], &by_hazard, 1.0);
        }
        let by_odds: PerEvent =
            std::array::from_fn(|event| by_hazard[event] / (1.0 + (-odds[index][event]).exp()));
        row.words.for_each_feature(|at, value| add_scaled(&mut gradient[at], &by_odds, value));
    }
    gradient
}
