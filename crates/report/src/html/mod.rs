//! Writes report.html, by choosing the sections that the shell puts on the page.

mod avoided;
mod changes;
mod chart;
mod controls;
mod coverage;
mod findings;
mod header;
mod java;
mod levels;
mod map;
mod pictures;
mod shell;
mod untried;

use statewalk_core::Record;

use crate::android::is_android;
use crate::{Pictures, classes, words};
use header::Header;
use pictures::Thumbnails;

/// The text of report.html: one file that needs no network.
pub fn html(record: &Record, pictures: &Pictures) -> String {
    // Templates that write text and numbers into a string have no way to fail.
    render(record, pictures).unwrap_or_else(|error| format!("The report is broken: {error}"))
}

fn render(record: &Record, pictures: &Pictures) -> askama::Result<String> {
    let thumbnails = Thumbnails::of(&record.graph, pictures);
    let mut sections = Vec::from_iter(changes::section(record, pictures)?);
    sections.push(findings::failures(record, pictures)?);
    sections.extend(findings::known(record, pictures)?);
    sections.extend(findings::warnings(record, pictures)?);
    if classes::is_java(record) {
        sections.extend(java::sections(record)?);
    } else {
        sections.push(map::section(record, &thumbnails)?);
        sections.extend(levels::of_screens(record)?);
        if !is_android(record) {
            sections.push(coverage::section(record)?);
        }
        sections.push(controls::section(record)?);
        sections.extend(avoided::section(record)?);
        sections.push(untried::section(record)?);
    }
    shell::page(Header::of(record), sections, &thumbnails)
}
