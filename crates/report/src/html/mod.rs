//! Writes report.html, by choosing the sections that the shell puts on the page.

mod changes;
mod classes;
mod controls;
mod coverage;
mod findings;
mod levels;
mod map;
mod next_run;
mod overview;
mod pictures;
mod routes;
mod shell;
mod sketch;
mod untried;
mod walkthrough;

use statewalk_core::Record;

use crate::presentation::Presentation;
use crate::routes::Routes;
use crate::{Commands, Pictures, advice, names, words};
use overview::Overview;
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
    let (advice, extent) = match presentation {
        Presentation::Classes => {
            sections.extend(classes::sections(record));
            (advice::for_classes(record), None)
        }
        Presentation::Screens(terms) => {
            let (routes, names) = (Routes::of(record), names::of_states(&record.graph, terms));
            sections.extend(routes::section(record, &routes, &names, &thumbnails, terms));
            sections.push(map::section(record, &routes, &names, &thumbnails, terms));
            if terms.has_coverage {
                sections.push(coverage::section(record, terms));
            }
            sections.push(controls::by_category(record, terms));
            sections.extend(controls::avoided(record, terms));
            sections.push(untried::section(record, &routes, &names, terms));
            (advice::for_screens(record, &routes, terms), overview::extent(&routes, terms))
        }
    };
    sections.extend(next_run::section(&advice));
    let overview = Overview::of(record, presentation, extent, advice.first());
    shell::page(record, presentation, overview, sections, &thumbnails)
}
