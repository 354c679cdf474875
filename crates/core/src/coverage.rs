//! How much of the app's code has run, by file and over time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Sizes are in characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileCoverage {
    pub name: String,
    pub total: u64,
    pub covered: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CoveragePoint {
    pub seconds: f64,
    pub actions: u64,
    pub covered: u64,
    pub total: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub files: BTreeMap<String, FileCoverage>,
    /// The characters of each file that opening the app covered, before any action.
    pub by_loading: BTreeMap<String, u64>,
    /// Empty when the target measures no coverage. The first point is that of loading alone.
    pub timeline: Vec<CoveragePoint>,
}

impl Coverage {
    pub(crate) fn update(&mut self, changed: &[FileCoverage], seconds: f64, actions: u64) {
        for file in changed {
            if self.timeline.is_empty() {
                self.by_loading.insert(file.name.clone(), file.covered);
            }
            self.files.insert(file.name.clone(), file.clone());
        }
        let covered = self.files.values().map(|file| file.covered).sum();
        let total = self.files.values().map(|file| file.total).sum();
        self.timeline.push(CoveragePoint { seconds, actions, covered, total });
    }

    /// What the run covered and what loading alone did, as percentages of all the code it loaded.
    pub fn percentages(&self) -> Option<(f64, f64)> {
        let (first, last) = (self.timeline.first()?, self.timeline.last()?);
        let percent = |covered: u64| 100.0 * covered as f64 / last.total as f64;
        (last.total > 0).then(|| (percent(last.covered), percent(first.covered)))
    }
}
