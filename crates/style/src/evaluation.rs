//! Precision and recall on designs that a model has not seen, in three views.

use crate::design::element_weight;
use crate::values::has_pointer_cursor;
use crate::{Design, Error, Event, Model, Sample, Traits};

pub(crate) const MIN_POSITIVES: usize = 100;
pub(crate) const MIN_DESIGNS: usize = 5;
/// The shares of positives that the precisions and recalls of the paper's Table 2 imply.
const PAPER_SHARES: [f64; 5] = [0.504, 0.235, 0.238, 0.134, 0.110];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum View {
    PaperShare,
    Natural,
    NotDefault,
}

/// The weight of the elements, by `[whether they take the event][whether that was predicted]`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Confusion([[f64; 2]; 2]);

impl Confusion {
    fn weight(&self, class: bool) -> f64 {
        self.0[usize::from(class)].iter().sum()
    }

    pub fn share(&self) -> Option<f64> {
        ratio(self.weight(true), self.weight(true) + self.weight(false))
    }

    fn at_share(self, share: f64) -> Self {
        Self([(false, 1.0 - share), (true, share)].map(|(class, share)| {
            let scale = ratio(share, self.weight(class)).unwrap_or_default();
            self.0[usize::from(class)].map(|weight| weight * scale)
        }))
    }

    /// Precision, recall and F-measure. There are none unless both classes occur.
    pub fn measures(&self, class: bool) -> [Option<f64>; 3] {
        if self.weight(true) == 0.0 || self.weight(false) == 0.0 {
            return [None; 3];
        }
        let (actual, class) = (self.weight(class), usize::from(class));
        let (right, predicted) = (self.0[class][class], self.0[0][class] + self.0[1][class]);
        [ratio(right, predicted), ratio(right, actual), ratio(2.0 * right, actual + predicted)]
    }
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

/// One event in one view.
#[derive(Debug, Default)]
pub(crate) struct Score {
    pub model: Confusion,
    pub pointer_rule: Confusion,
    pub positives: usize,
    /// The weight of the positives of each design that has some.
    pub sources: Vec<f64>,
}

impl Score {
    pub fn has_enough_data(&self) -> bool {
        let half = self.sources.iter().sum::<f64>() / 2.0;
        self.positives >= MIN_POSITIVES
            && self.sources.len() >= MIN_DESIGNS
            && self.sources.iter().all(|&weight| weight <= half)
    }
}

struct Judged {
    sample: Sample,
    /// The bits of the predicted events.
    predicted: u8,
    has_pointer_cursor: bool,
}

/// Displays as tables.
pub struct Evaluation {
    designs: Vec<Vec<Judged>>,
}

impl Model {
    /// On those of the designs whose families it was not trained on.
    pub fn evaluate(&self, designs: &[Design]) -> Result<Evaluation, Error> {
        Evaluation::of(designs.iter().filter(|design| !self.has_seen(design)), |design| {
            let traits: Vec<Traits> =
                design.styles.iter().map(|style| self.encode(style)).collect();
            let predicted = |sample: &Sample| {
                let is_predicted =
                    |event: &Event| self.predicts(*event, &traits[sample.style], sample.shape);
                Event::ALL.into_iter().filter(is_predicted).map(Event::bit).sum()
            };
            design.samples.iter().map(predicted).collect()
        })
    }
}

impl Evaluation {
    /// Of any predictor, which gives the bits of the predicted events for each of a design's samples.
    pub fn of<'a>(
        designs: impl Iterator<Item = &'a Design>,
        mut predict: impl FnMut(&Design) -> Vec<u8>,
    ) -> Result<Self, Error> {
        let mut judged = Vec::new();
        for design in designs.filter(|design| !design.samples.is_empty()) {
            design.check()?;
            let pointers: Vec<bool> = design.styles.iter().map(has_pointer_cursor).collect();
            let judge = |(&sample, predicted): (&Sample, u8)| Judged {
                sample,
                predicted,
                has_pointer_cursor: pointers[sample.style],
            };
            judged.push(design.samples.iter().zip(predict(design)).map(judge).collect());
        }
        if judged.is_empty() { Err(Error::NothingToJudge) } else { Ok(Self { designs: judged }) }
    }

    /// The numbers of designs and of elements.
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.designs.len(), self.designs.iter().map(Vec::len).sum())
    }

    pub(crate) fn score(&self, event: Event, view: View) -> Score {
        let mut score = Score::default();
        for design in &self.designs {
            let elements = || {
                design
                    .iter()
                    .filter(|element| view != View::NotDefault || !element.sample.is_default)
            };
            let weight = element_weight(elements().count());
            let mut positives = 0;
            for element in elements() {
                let class = usize::from(element.sample.takes(event));
                score.model.0[class][usize::from(element.predicted & event.bit() != 0)] += weight;
                score.pointer_rule.0[class][usize::from(element.has_pointer_cursor)] += weight;
                positives += class;
            }
            if positives > 0 {
                score.positives += positives;
                score.sources.push(positives as f64 * weight);
            }
        }
        if view == View::PaperShare {
            score.model = score.model.at_share(PAPER_SHARES[event as usize]);
            score.pointer_rule = score.pointer_rule.at_share(PAPER_SHARES[event as usize]);
        }
        score
    }
}
