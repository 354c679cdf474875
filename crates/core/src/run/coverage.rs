//! How much of the app's code has run, by file and over time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Fingerprint, Ranges};

/// Sizes are in characters. A measurement may leave out whatever detail an earlier one gave.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileCoverage {
    pub name: String,
    pub total: u64,
    pub covered: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PartCoverage>,
    /// The lines that hold code, counted from 1.
    #[serde(default, skip_serializing_if = "Ranges::is_empty")]
    pub lines: Ranges,
    #[serde(default, skip_serializing_if = "Ranges::is_empty")]
    pub covered_lines: Ranges,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<FunctionCoverage>,
}

/// What one script holds of a file. A page has several scripts, and a module may be in two bundles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartCoverage {
    pub script: Fingerprint,
    pub size: u32,
    /// Which of its characters have run.
    pub covered: Ranges,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionCoverage {
    /// Empty if it has none.
    pub name: String,
    pub line: u32,
    pub column: u32,
    pub size: u32,
    pub ran: bool,
}

impl FileCoverage {
    /// A union, so that nothing is lost when a fresh target knows less than the record does.
    fn add(&mut self, newer: &Self) {
        for part in &newer.parts {
            match self.parts.binary_search_by_key(&part.script, |known| known.script) {
                Ok(index) => self.parts[index].covered.add(&part.covered),
                Err(index) => self.parts.insert(index, part.clone()),
            }
        }
        let position = |function: &FunctionCoverage| (function.line, function.column);
        for function in &newer.functions {
            match self.functions.binary_search_by_key(&position(function), position) {
                Ok(index) => self.functions[index].ran |= function.ran,
                Err(index) => self.functions.insert(index, function.clone()),
            }
        }
        self.lines.add(&newer.lines);
        self.covered_lines.add(&newer.covered_lines);
        // Measurements that have no parts can only be compared by their sums.
        let total = self.parts.iter().map(|part| u64::from(part.size)).sum();
        let covered = self.parts.iter().map(|part| part.covered.count()).sum();
        self.total = self.total.max(newer.total).max(total);
        self.covered = self.covered.max(newer.covered).max(covered);
    }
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
            let unknown = || FileCoverage { name: file.name.clone(), ..FileCoverage::default() };
            self.files.entry(file.name.clone()).or_insert_with(unknown).add(file);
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

    /// The functions that never ran, each with the name of its file, largest first.
    pub fn never_ran(&self) -> Vec<(&str, &FunctionCoverage)> {
        let functions = (self.files.values())
            .flat_map(|file| file.functions.iter().map(|function| (file.name.as_str(), function)));
        let mut missed: Vec<_> = functions.filter(|(_, function)| !function.ran).collect();
        missed.sort_by_key(|(_, function)| Reverse(function.size));
        missed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measurement(start: u32, end: u32, ran: bool) -> FileCoverage {
        let covered = Ranges::from(vec![(start, end)]);
        FileCoverage {
            name: "app.js".into(),
            total: 100,
            covered: covered.count(),
            parts: vec![PartCoverage { script: Fingerprint(1), size: 100, covered }],
            lines: (1..=100).collect(),
            covered_lines: (start + 1..=end).collect(),
            functions: vec![FunctionCoverage {
                name: "f".into(),
                line: 1,
                column: 1,
                size: 9,
                ran,
            }],
        }
    }

    #[test]
    fn a_measurement_that_knows_less_still_adds_what_it_knows() {
        let mut coverage = Coverage::default();
        coverage.update(&[measurement(0, 50, true)], 1.0, 1);
        coverage.update(&[measurement(40, 60, false)], 2.0, 2);
        assert_eq!(coverage.percentages(), Some((60.0, 50.0)));
        assert_eq!(coverage.files["app.js"].covered_lines.runs(), [(1, 61)]);
        assert_eq!(coverage.never_ran(), []);
    }

    #[test]
    fn a_stored_measurement_without_detail_is_never_undercut() {
        let old = serde_json::from_str(r#"{"name":"app.js","total":100,"covered":70}"#).unwrap();
        let mut coverage = Coverage::default();
        coverage.update(&[old], 1.0, 1);
        coverage.update(&[measurement(0, 10, false)], 2.0, 2);
        assert_eq!(coverage.percentages(), Some((70.0, 70.0)));
    }
}
