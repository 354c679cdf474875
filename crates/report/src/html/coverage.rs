//! The section on coverage, over time and by file, with the largest functions that never ran.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use statewalk_core::{CoveragePoint, FileCoverage, FunctionCoverage, Record};

use super::shell::Section;
use super::words::{count, duration, number, percent, share};
use crate::presentation::ScreenTerms;
use crate::summary::MAX_MISSED_FUNCTIONS;

const MAX_FILES_UNFOLDED: usize = 8;
const MAX_FUNCTIONS_UNFOLDED: usize = 10;

/// The size of the plot inside the SVG's margins.
const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 220.0;
const MAX_POINTS: usize = 400;
const MAX_TIME_TICKS: f64 = 6.0;
const ROUND_SECONDS: [f64; 14] =
    [0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0];

#[derive(Template)]
#[template(path = "coverage.html")]
struct CoverageSection<'a> {
    /// `None` when no code was measured.
    chart: Option<Chart>,
    why_not: &'static str,
    covered: u64,
    total: u64,
    by_loading: &'a BTreeMap<String, u64>,
    first_files: &'a [&'a FileCoverage],
    folded_files: &'a [&'a FileCoverage],
    missed_count: u64,
    /// Each with the name of its file.
    first_functions: &'a [(&'a str, &'a FunctionCoverage)],
    folded_functions: &'a [(&'a str, &'a FunctionCoverage)],
}

impl CoverageSection<'_> {
    /// The percentages of the file that the run covered, and that loading alone did.
    fn percentages(&self, file: &FileCoverage) -> (String, String) {
        let by_loading = self.by_loading.get(&file.name).copied().unwrap_or(0);
        (percent(share(file.covered, file.total)), percent(share(by_loading, file.total)))
    }
}

pub(super) fn section(record: &Record, terms: &ScreenTerms) -> Section {
    let coverage = &record.coverage;
    let (covered, total) =
        coverage.timeline.last().map_or((0, 0), |last| (last.covered, last.total));
    let mut files = Vec::from_iter(coverage.files.values());
    // The file with the most code that never ran comes first.
    files.sort_by_key(|file| Reverse(file.total.saturating_sub(file.covered)));
    let (first_files, folded_files) = files.split_at(files.len().min(MAX_FILES_UNFOLDED));
    let missed = coverage.never_ran();
    let functions = &missed[..missed.len().min(MAX_MISSED_FUNCTIONS)];
    let (first_functions, folded_functions) =
        functions.split_at(functions.len().min(MAX_FUNCTIONS_UNFOLDED));
    let body = CoverageSection {
        chart: Chart::of(&coverage.timeline, record.seconds).filter(|_| total > 0),
        why_not: (terms.why_no_coverage)(record).unwrap_or("No code was measured in this run."),
        covered,
        total,
        by_loading: &coverage.by_loading,
        first_files,
        folded_files,
        missed_count: missed.len() as u64,
        first_functions,
        folded_functions,
    };
    Section::new("coverage", "Coverage", None, &body)
}

/// The geometry of the chart of coverage over time.
#[derive(Template)]
#[template(path = "chart.html")]
struct Chart {
    /// SVG points.
    line: String,
    start_x: String,
    time_ticks: Vec<Mark>,
    share_ticks: Vec<Mark>,
    reached: Mark,
    by_loading: Mark,
}

/// A label at a position along one axis.
struct Mark {
    at: String,
    label: String,
}

impl Chart {
    /// Shares are of all the code that was ever loaded, so that a late script makes no dip.
    fn of(timeline: &[CoveragePoint], run_seconds: f64) -> Option<Self> {
        let (first, last) = (timeline.first()?, timeline.last()?);
        let span = run_seconds.max(last.seconds).max(ROUND_SECONDS[0]);
        let x = |seconds: f64| format!("{:.1}", WIDTH * seconds / span);
        let y = |share: f64| format!("{:.1}", HEIGHT * (1.0 - share / 100.0));
        let share_at = |point: &CoveragePoint| share(point.covered, last.total);
        let level = |point| Mark { at: y(share_at(point)), label: percent(share_at(point)) };

        let sampled = timeline.iter().step_by(timeline.len().div_ceil(MAX_POINTS));
        // Nothing is recorded once coverage stops growing, so the line goes on level to the end.
        let corners =
            sampled.chain([last]).map(|point| (point.seconds, point)).chain([(span, last)]);
        let line: Vec<_> =
            corners.map(|(time, point)| format!("{},{}", x(time), y(share_at(point)))).collect();
        Some(Self {
            line: line.join(" "),
            start_x: x(first.seconds),
            time_ticks: round_times(span)
                .map(|time| Mark { at: x(time), label: duration(time) })
                .collect(),
            share_ticks: [0.0, 25.0, 50.0, 75.0, 100.0]
                .map(|share| Mark { at: y(share), label: format!("{share}%") })
                .into(),
            reached: level(last),
            by_loading: level(first),
        })
    }
}

fn round_times(span: f64) -> impl Iterator<Item = f64> {
    let least = span / MAX_TIME_TICKS;
    let whole_hours = (least / 3600.0).ceil() * 3600.0;
    let step = ROUND_SECONDS.into_iter().find(|&step| step >= least).unwrap_or(whole_hours);
    (0..=(span / step) as u32).map(move |index| f64::from(index) * step)
}
