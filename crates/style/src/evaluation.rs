//! Precision, recall and calibration on designs that a model has not seen, and the tables that
//! show them and the importance of each feature.

use std::fmt::{self, Display, Formatter};

use crate::design::{MAX_DESIGN_WEIGHT, element_weight};
use crate::features::{feature_names, has_pointer_cursor};
use crate::{
    Design, EncodedStyle, Error, Event, JudgedMarkup, MarkupModel, Model, PerEvent, Sample,
};

const MIN_POSITIVES: usize = 100;
const MIN_DESIGNS: usize = 5;
/// The shares of positives that the precisions and recalls of the paper's Table 2 imply.
const PAPER_SHARES: [f64; 5] = [0.504, 0.235, 0.238, 0.134, 0.110];
const CALIBRATION_BINS: usize = 10;
const WORDS_SHOWN: usize = 12;

/// The probabilities from which events count as predicted. Where positives are commoner, lower
/// ones give the best F-measure.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    pub at_paper_share: PerEvent,
    pub natural: PerEvent,
}

impl Thresholds {
    /// From cross-validation within the training side, by `bench/run model`. Only evaluation needs
    /// them, since exploring uses the probabilities.
    pub const OF_MARKUP: Self = Self {
        at_paper_share: [0.26, 0.08, 0.12, 0.14, 0.14],
        natural: [0.36, 0.08, 0.14, 0.14, 0.16],
    };

    pub fn alike(thresholds: PerEvent) -> Self {
        Self { at_paper_share: thresholds, natural: thresholds }
    }
}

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
    chances: PerEvent,
    has_pointer_cursor: bool,
}

/// Displays as tables.
pub struct Evaluation {
    designs: Vec<Vec<Judged>>,
    thresholds: Thresholds,
}

impl Model {
    /// The tables of both models, for the designs whose families they were not trained on.
    pub fn evaluate(&self, designs: &[Design]) -> Result<String, Error> {
        let unseen = designs.iter().filter(|design| !self.has_seen(design));
        let thresholds = Thresholds::alike(Event::ALL.map(|event| self.threshold(event)));
        let trees = Evaluation::of(unseen.clone(), thresholds, |it| self.probabilities(it))?;
        let trees =
            format!("The trees, on the paper's 68 features\n{trees}\n{}", self.importance());
        let mut with_markup = unseen.filter(|design| design.has_markup()).peekable();
        let Some(model) = self.markup().filter(|_| with_markup.peek().is_some()) else {
            return Ok(trees);
        };
        let markup =
            Evaluation::of(with_markup, Thresholds::OF_MARKUP, |it| model.probabilities(it))?;
        Ok(format!(
            "The markup model, on the designs that have markup\n{markup}\n{}\n\n{trees}",
            model.importance()
        ))
    }

    fn probabilities(&self, design: &Design) -> Vec<PerEvent> {
        let encoded: Vec<EncodedStyle> =
            design.styles.iter().map(|style| self.encode(style)).collect();
        let of = |sample: &Sample| {
            Event::ALL.map(|event| self.probability(event, &encoded[sample.style], sample.shape))
        };
        design.samples.iter().map(of).collect()
    }
}

impl MarkupModel {
    /// For each sample of a sound design that has markup.
    pub fn probabilities(&self, design: &Design) -> Vec<PerEvent> {
        let mut judged: Vec<JudgedMarkup> = Vec::new();
        for markup in &design.markups {
            judged.push(self.judge(&markup.tokens, markup.parent.map(|parent| &judged[parent])));
        }
        let markups = design.samples.iter().filter_map(|sample| sample.markup);
        markups.map(|index| Event::ALL.map(|event| judged[index].probability(event))).collect()
    }

    fn importance(&self) -> String {
        let line = |event: Event| {
            let words = self.strongest_words(event, WORDS_SHOWN).join(" ");
            format!("\n{:<11}{}", event.name(), words.escape_debug())
        };
        format!("The words that speak most for each event{}", Event::ALL.map(line).concat())
    }
}

impl Evaluation {
    /// Of any predictor, which gives the events' probabilities for each of a design's samples.
    pub fn of<'a>(
        designs: impl Iterator<Item = &'a Design>,
        thresholds: Thresholds,
        mut predict: impl FnMut(&Design) -> Vec<PerEvent>,
    ) -> Result<Self, Error> {
        let mut judged = Vec::new();
        for design in designs.filter(|design| !design.samples.is_empty()) {
            design.check()?;
            let pointers: Vec<bool> = design.styles.iter().map(has_pointer_cursor).collect();
            let judge = |(&sample, chances): (&Sample, PerEvent)| Judged {
                sample,
                chances,
                has_pointer_cursor: pointers[sample.style],
            };
            judged.push(design.samples.iter().zip(predict(design)).map(judge).collect());
        }
        if judged.is_empty() {
            Err(Error::NothingToJudge)
        } else {
            Ok(Self { designs: judged, thresholds })
        }
    }

    /// The mean gap between probability and outcome, over bins of like probability, in the natural mix.
    pub(crate) fn calibration_error(&self, event: Event) -> f64 {
        let (mut gaps, mut total) = ([0.0; CALIBRATION_BINS], 0.0);
        for design in &self.designs {
            let weight = element_weight(design.len());
            for element in design {
                let chance = f64::from(element.chances[event as usize]);
                let bin = ((chance * CALIBRATION_BINS as f64) as usize).min(CALIBRATION_BINS - 1);
                gaps[bin] += weight * (chance - f64::from(element.sample.takes(event)));
                total += weight;
            }
        }
        gaps.map(f64::abs).iter().sum::<f64>() / total
    }

    /// Takes the thresholds that give the best F-measures on these designs.
    pub fn tune(&mut self) {
        let [at_paper_share, natural] = [View::PaperShare, View::Natural].map(|view| {
            Event::ALL.map(|event| {
                let measure = |at| self.score_at(event, view, at).model.measures(true)[2];
                let all = (1..50).map(|step| step as f32 / 50.0).map(|at| (measure(at), at));
                all.fold((None, 0.5), |best, next| if next.0 > best.0 { next } else { best }).1
            })
        });
        self.thresholds = Thresholds { at_paper_share, natural };
    }

    pub(crate) fn score(&self, event: Event, view: View) -> Score {
        let Thresholds { at_paper_share, natural } = self.thresholds;
        let thresholds = if view == View::PaperShare { at_paper_share } else { natural };
        self.score_at(event, view, thresholds[event as usize])
    }

    fn score_at(&self, event: Event, view: View, threshold: f32) -> Score {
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
                score.model.0[class][usize::from(element.chances[event as usize] >= threshold)] +=
                    weight;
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
        let error =
            |event: Event| format!("{} {:.2}", event.name(), 100.0 * self.calibration_error(event));
        let [at_share, natural] = [self.thresholds.at_paper_share, self.thresholds.natural];
        writeln!(out, "\nThresholds: {at_share:?} at the paper's share, and else {natural:?}.")?;
        writeln!(out, "Calibration error: {}.", Event::ALL.map(error).join(", "))?;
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
    fn importance(&self) -> String {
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
