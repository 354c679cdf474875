//! Writes report.html, by choosing the sections that the shell puts on the page.

mod chart;
mod controls;
mod coverage;
mod findings;
mod header;
mod map;
mod pictures;
mod shell;
mod untried;
mod words;

use statewalk_core::Record;

use crate::Pictures;
use header::Header;
use pictures::Thumbnails;

/// The text of report.html: one file that needs no network.
pub fn html(record: &Record, pictures: &Pictures) -> String {
    // Templates that write text and numbers into a string have no way to fail.
    render(record, pictures).unwrap_or_else(|error| format!("The report is broken: {error}"))
}

fn render(record: &Record, pictures: &Pictures) -> askama::Result<String> {
    let thumbnails = Thumbnails::of(&record.graph, pictures);
    let sections = [
        Some(findings::failures(record, pictures)?),
        findings::warnings(record, pictures)?,
        Some(map::section(record, &thumbnails)?),
        Some(coverage::section(record)?),
        Some(controls::section(record)?),
        Some(untried::section(record)?),
    ];
    shell::page(Header::of(record), sections.into_iter().flatten().collect(), &thumbnails)
}
