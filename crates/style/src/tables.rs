//! An evaluation, and the importance of each feature, as text.

use std::fmt::{self, Display, Formatter};

use crate::design::MAX_DESIGN_WEIGHT;
use crate::evaluation::{MIN_DESIGNS, MIN_POSITIVES, Score, View};
use crate::values::feature_names;
use crate::{Evaluation, Event, Model};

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
        let (designs, elements) = self.size();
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
