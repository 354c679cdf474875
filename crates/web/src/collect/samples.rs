//! The distinct samples of one design, up to a cap.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::json;
use statewalk_style::{Design, Sample, Shape, Style, properties};

use crate::browser::{Page, Trouble};
use crate::scripts::SAMPLER;

/// So that no site outweighs the others.
const MAX_SAMPLES: usize = 12_000;
/// So that one long page does not fill its design.
const MAX_FROM_A_STATE: usize = 3_000;

/// What page/samples.js returns.
#[derive(Deserialize)]
struct Batch {
    /// The look, the shape, the events, and whether it is a default actionable.
    rows: Vec<(u32, Shape, u8, bool)>,
    styles: Vec<(u32, Style)>,
}

#[derive(Default)]
pub(super) struct Samples {
    design: Design,
    places: FxHashMap<Style, usize>,
    seen: FxHashSet<(usize, Shape, u8)>,
}

impl Samples {
    pub fn is_full(&self) -> bool {
        self.design.samples.len() >= MAX_SAMPLES
    }

    pub fn take_from(&mut self, page: &mut Page) -> Result<(), Trouble> {
        let room = MAX_SAMPLES.saturating_sub(self.design.samples.len());
        let (properties, most) = (json!(Vec::from_iter(properties())), MAX_FROM_A_STATE.min(room));
        let script = format!("{SAMPLER}\n__statewalkSampler({properties}, {most})");
        page.run_beside_reader(&script).map(|batch| self.add(batch))
    }

    fn add(&mut self, batch: Batch) {
        let styles = FxHashMap::from_iter(batch.styles);
        let mut places = FxHashMap::default();
        for (signature, shape, events, is_default) in batch.rows {
            let Some(values) = styles.get(&signature).filter(|_| !self.is_full()) else { continue };
            let style = *places.entry(signature).or_insert_with(|| self.place_of(values));
            if self.seen.insert((style, shape, events)) {
                self.design.samples.push(Sample { style, shape, events, is_default });
            }
        }
    }

    fn place_of(&mut self, style: &Style) -> usize {
        *self.places.entry(style.clone()).or_insert_with(|| {
            self.design.styles.push(style.clone());
            self.design.styles.len() - 1
        })
    }

    pub fn into_design(self) -> Design {
        self.design
    }
}
