//! Precision and recall on designs that a model has not seen, in three views, and the tables that
//! show them and the importance of each feature.

use std::fmt::{self, Display, Formatter};

use crate::design::{MAX_DESIGN_WEIGHT, element_weight};
use crate::features::{feature_names, has_pointer_cursor};
use crate::{Design, EncodedStyle, Error, Event, Model, Sample};

const MIN_POSITIVES: usize = 100;
const MIN_DESIGNS: usize = 5;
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
    /// Evaluates the model on the designs whose families it was not trained on.
    pub fn evaluate(&self, designs: &[Design]) -> Result<Evaluation, Error> {
        Evaluation::of(designs.iter().filter(|design| !self.has_seen(design)), |design| {
            let encoded: Vec<EncodedStyle> =
                design.styles.iter().map(|style| self.encode(style)).collect();
            let predicted = |sample: &Sample| {
                let is_predicted =
                    |event: &Event| self.predicts(*event, &encoded[sample.style], sample.shape);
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

const VIEWS: [(View, &str); 3] = [
    (View::PaperShare, "At the paper's share of positives"),
    (View::Natural, "In the natural mix"),
    (View::NotDefault, "Elements that are not links or buttons, nor in one"),
];
const HEADING: &str = "
                                             actionable          non-actionable       cursor is pointer
event       positives designs   share    prec. recall      F    prec. recall      F    prec. recall      F";

impl Display for Evaluation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (designs, elements) = (self.designs.len(), self.designs.iter().flatten().count());
        writeln!(out, "Designs that were not trained on: {designs}. Their elements: {elements}.")?;
        writeln!(
            out,
            "No design weighs more than {MAX_DESIGN_WEIGHT} elements. Measures are in percent."
        )?;
        let mut lacks_data = false;
        for (view, title) in VIEWS {
            writeln!(out, "\n{title}{HEADING}")?;
            let scores = Event::ALL.map(|event| self.score(event, view));
            for (event, score) in Event::ALL.iter().zip(&scores) {
                let (name, designs) = (event.name(), score.sources.len());
                let share = percent(score.model.share());
                write!(out, "{name:<11}{:>10}{designs:>8} {share}", score.positives)?;
                write_measures(out, measures(score), score.has_enough_data())?;
            }
            let has_enough_data = scores.iter().all(Score::has_enough_data);
            write!(out, "{:<37}", "mean")?;
            write_measures(out, mean(&scores.each_ref().map(measures)), has_enough_data)?;
            lacks_data |= !has_enough_data;
        }
        if lacks_data {
            writeln!(
                out,
                "\n* Too little data to judge: under {MIN_POSITIVES} positives, under \
                 {MIN_DESIGNS} designs with any, or over half of their weight in one design."
            )?;
        }
        Ok(())
    }
}

type Measures = [[Option<f64>; 3]; 3];

fn measures(score: &Score) -> Measures {
    [score.model.measures(true), score.model.measures(false), score.pointer_rule.measures(true)]
}

/// Where an event lacks a measure there is no mean, since one of the rest would flatter.
fn mean(events: &[Measures]) -> Measures {
    [0, 1, 2].map(|group| {
        [0, 1, 2].map(|measure| {
            let sum: Option<f64> = events.iter().map(|event| event[group][measure]).sum();
            sum.map(|sum| sum / events.len() as f64)
        })
    })
}

fn write_measures(out: &mut Formatter, measures: Measures, has_enough_data: bool) -> fmt::Result {
    for group in measures {
        write!(out, "  {}", group.map(percent).concat())?;
    }
    writeln!(out, "{}", if has_enough_data { "" } else { " *" })
}

fn percent(share: Option<f64>) -> String {
    share.map_or(format!("{:>7}", "-"), |share| format!("{:7.2}", share * 100.0))
}

impl Model {
    /// A table of the 68 features, with the most important first.
    pub fn importance(&self) -> String {
        let shares =
            |feature: usize| Event::ALL.map(|event| self.forest(event).importance[feature]);
        let mut features: Vec<(&str, [f32; 5])> =
            feature_names().enumerate().map(|(feature, name)| (name, shares(feature))).collect();
        features
            .sort_by(|(_, one), (_, other)| other.iter().sum::<f32>().total_cmp(&one.iter().sum()));
        let events = Event::ALL.map(|event| format!("{:>11}", event.name())).concat();
        let mut lines = vec![
            "Importance: each feature's percentage of what the splits gained in training".into(),
            format!("{:<26}{events}", "feature"),
        ];
        for (name, shares) in features {
            let shares = shares.map(|share| format!("{:11.2}", share * 100.0)).concat();
            lines.push(format!("{name:<26}{shares}"));
        }
        lines.join("\n")
    }
}
