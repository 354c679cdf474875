//! Writes report.html, by choosing the sections that the shell puts on the page.

mod changes;
mod classes;
mod controls;
mod coverage;
mod findings;
mod levels;
mod map;
mod pictures;
mod shell;
mod sketch;
mod untried;
mod walkthrough;

use statewalk_core::Record;

use crate::presentation::Presentation;
use crate::{Commands, Pictures, words};
use pictures::Thumbnails;

/// The text of report.html: one file that needs no network.
pub fn html(
    record: &Record,
    pictures: &Pictures,
    presentation: Presentation,
    commands: &Commands,
) -> String {
    let thumbnails = Thumbnails::of(&record.graph, pictures);
    let mut sections = Vec::from_iter(changes::section(record, pictures, presentation, commands));
    sections.extend(findings::sections(record, pictures, presentation, commands));
    match presentation {
        Presentation::Classes => sections.extend(classes::sections(record)),
        Presentation::Screens(terms) => {
            sections.push(map::section(record, &thumbnails, terms));
            sections.extend(levels::of_screens(record, terms));
            if terms.has_coverage {
                sections.push(coverage::section(record, terms));
            }
            sections.push(controls::by_category(record, terms));
            sections.extend(controls::avoided(record, terms));
            sections.push(untried::section(record, terms));
        }
    }
    shell::page(record, presentation, sections, &thumbnails)
}
