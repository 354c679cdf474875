//! The markup model: a logistic regression over the words of an element's markup.
//!
//! An element takes an event if it or one of its ancestors listens. So the regression gives each of
//! them a chance of listening, and a noisy-OR joins those chances.

use serde::{Deserialize, Serialize};

use crate::Event;
use crate::words::{Vocabulary, Words};

/// A number for each event, in the order of [`Event::ALL`].
pub type PerEvent = [f32; 5];

/// Added to the log-odds of a click on a link or a button, which takes one by definition.
const CERTAIN: f32 = 30.0;
/// No trained weight comes near it, and no sum of such weights overflows.
const MAX_WEIGHT: f32 = 1000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkupModel {
    pub(crate) vocabulary: Vocabulary,
    /// One for each of the vocabulary's features.
    pub(crate) weights: Vec<PerEvent>,
    /// The share of positives among the training elements that are not links or buttons.
    pub(crate) shares: PerEvent,
}

/// An element as one model has judged it. It is not valid for another model.
#[derive(Clone, Debug)]
pub struct JudgedMarkup {
    words: Words,
    /// The negative logarithm of the chance that neither it nor an ancestor listens.
    hazards: PerEvent,
}

impl JudgedMarkup {
    pub fn probability(&self, event: Event) -> f32 {
        -(-self.hazards[event as usize]).exp_m1()
    }
}

impl MarkupModel {
    pub fn judge(&self, tokens: &str, parent: Option<&JudgedMarkup>) -> JudgedMarkup {
        let words = self.vocabulary.words_of(tokens, parent.map(|parent| &parent.words));
        let mut hazards = parent.map_or([0.0; 5], |parent| parent.hazards);
        for (hazard, odds) in hazards.iter_mut().zip(log_odds(&self.weights, &words)) {
            *hazard += softplus(odds);
        }
        JudgedMarkup { words, hazards }
    }

    /// The probability as it would be if half of all elements took the event, as the trees give it.
    pub fn balanced_probability(&self, event: Event, judged: &JudgedMarkup) -> f32 {
        let (chance, share) = (judged.probability(event), self.shares[event as usize]);
        let (yes, no) = (chance * (1.0 - share), (1.0 - chance) * share);
        // If no element took the event in training, or all did, that is all that is known.
        if share == 0.0 || share == 1.0 { share } else { yes / (yes + no) }
    }

    /// The words whose presence on an element speaks most for the event.
    pub(crate) fn strongest_words(&self, event: Event, count: usize) -> Vec<&str> {
        let weight = |features: &[usize]| -> f32 {
            features.iter().map(|feature| self.weights[*feature][event as usize]).sum()
        };
        let words = self.vocabulary.features().map(|(word, features)| (word, weight(&features)));
        let mut words = Vec::from_iter(words.filter(|(_, weight)| *weight > 0.0));
        words.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(other.0)));
        words.into_iter().take(count).map(|(word, _)| word).collect()
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.vocabulary.is_sound()
            && self.weights.len() == self.vocabulary.feature_count()
            && self.weights.iter().flatten().all(|weight| weight.abs() <= MAX_WEIGHT)
            && self.shares.iter().all(|share| (0.0..=1.0).contains(share))
    }
}

/// That the element itself listens.
pub(crate) fn log_odds(weights: &[PerEvent], words: &Words) -> PerEvent {
    let mut odds = [0.0; 5];
    words.for_each_feature(|feature, value| add_scaled(&mut odds, &weights[feature], value));
    if words.is_actionable {
        odds[Event::Click as usize] += CERTAIN;
    }
    odds
}

pub(crate) fn add_scaled(sums: &mut PerEvent, terms: &PerEvent, scale: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * scale);
}

/// `ln(1 + e^x)`, which turns log-odds into a hazard, in a form that cannot overflow.
pub(crate) fn softplus(odds: f32) -> f32 {
    odds.max(0.0) + (-odds.abs()).exp().ln_1p()
}
