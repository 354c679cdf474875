//! The section on coverage, over time and by file, with the largest functions that never ran.

use std::cmp::Reverse;

use askama::Template;
use statewalk_core::{Coverage, FunctionCoverage, Record};

use super::chart::Chart;
use super::shell::Section;
use super::words::{count, number, percent, share};
use crate::summary::MAX_MISSED_FUNCTIONS;
use crate::why_no_coverage;

const MAX_FILES_UNFOLDED: usize = 8;
const MAX_FUNCTIONS_UNFOLDED: usize = 10;

#[derive(Template)]
#[template(path = "coverage.html")]
struct CoverageSection<'a> {
    /// `None` when no code was measured.
    chart: Option<Chart>,
    why_not: &'static str,
    covered: String,
    total: String,
    first_files: &'a [FileRow<'a>],
    folded_files: &'a [FileRow<'a>],
    folded_count: String,
    missed_count: String,
    first_functions: &'a [FunctionRow<'a>],
    folded_functions: &'a [FunctionRow<'a>],
}

struct FunctionRow<'a> {
    name: &'a str,
    file: &'a str,
    line: u32,
    size: String,
}

struct FileRow<'a> {
    name: &'a str,
    size: String,
    covered: String,
    by_loading: String,
}

pub(super) fn section(record: &Record) -> askama::Result<Section> {
    let coverage = &record.coverage;
    let (covered, total) =
        coverage.timeline.last().map_or((0, 0), |last| (last.covered, last.total));
    let files = file_rows(coverage);
    let (first_files, folded_files) = files.split_at(files.len().min(MAX_FILES_UNFOLDED));
    let missed = coverage.never_ran();
    let functions: Vec<_> = missed.iter().take(MAX_MISSED_FUNCTIONS).map(function_row).collect();
    let (first_functions, folded_functions) =
        functions.split_at(functions.len().min(MAX_FUNCTIONS_UNFOLDED));
    let body = CoverageSection {
        chart: Chart::of(&coverage.timeline, record.seconds).filter(|_| total > 0),
        why_not: why_no_coverage(record).unwrap_or("No code was measured in this run."),
        covered: number(covered),
        total: number(total),
        first_files,
        folded_files,
        folded_count: count(folded_files.len(), "more file"),
        missed_count: number(missed.len() as u64),
        first_functions,
        folded_functions,
    };
    Section::new("coverage", "Coverage", None, &body)
}

/// The file with the most code that never ran comes first.
fn file_rows(coverage: &Coverage) -> Vec<FileRow<'_>> {
    let mut files: Vec<_> = coverage.files.values().collect();
    files.sort_by_key(|file| Reverse(file.total.saturating_sub(file.covered)));
    let rows = files.into_iter().map(|file| {
        let by_loading = coverage.by_loading.get(&file.name).copied().unwrap_or(0);
        FileRow {
            name: &file.name,
            size: number(file.total),
            covered: percent(share(file.covered, file.total)),
            by_loading: percent(share(by_loading, file.total)),
        }
    });
    rows.collect()
}

fn function_row<'a>(&(file, function): &(&'a str, &'a FunctionCoverage)) -> FunctionRow<'a> {
    let size = number(function.size.into());
    FunctionRow { name: &function.name, file, line: function.line, size }
}
