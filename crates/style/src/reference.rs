//! What another learner needs to be compared fairly: the same rows, as the same 68 features.

use std::collections::HashMap;

use crate::features::{feature_names, values};
use crate::training::{rows, training_side};
use crate::{Design, Event, Sample};

/// Writes CSV. A value of a style is a code such as `v12`, which no reader has to unquote.
#[derive(Default)]
pub struct CsvWriter {
    codes: HashMap<String, usize>,
}

impl CsvWriter {
    /// The rows that [`Model::train`](crate::Model::train) takes, each after its label and weight.
    pub fn training(&mut self, designs: &[Design], event: Event, seed: u64) -> String {
        let designs = training_side(designs);
        let mut table = format!("label,weight,{}", heading());
        for row in rows(&designs, event, seed) {
            let features = self.features(designs[row.design], &row.sample);
            table += &format!("{},{},{features}", u8::from(row.sample.takes(event)), row.weight);
        }
        table
    }

    /// Every element, in order and without its label.
    pub fn unlabelled(&mut self, designs: &[&Design]) -> String {
        let mut table = heading();
        for design in designs {
            table.extend(design.samples.iter().map(|sample| self.features(design, sample)));
        }
        table
    }

    fn features(&mut self, design: &Design, sample: &Sample) -> String {
        let mut cells = Vec::from(sample.shape.0.map(|measure| measure.to_string()));
        for value in values(&design.styles[sample.style]) {
            let next = self.codes.len();
            cells.push(format!("v{}", self.codes.entry(value.into()).or_insert(next)));
        }
        cells.join(",") + "\n"
    }
}

fn heading() -> String {
    feature_names().collect::<Vec<_>>().join(",").replace([' ', '-'], "_") + "\n"
}
