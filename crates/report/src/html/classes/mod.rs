//! The sections on the classes that a run walked.

mod categories;
mod depths;
mod diagram;
mod layers;
mod statements;

use askama::Template;
use statewalk_core::baseline::classes::is_package;
use statewalk_core::sequences::{Depth, Skipped, Strategy, Walk};
use statewalk_core::{Record, StopReason};

use super::levels;
use super::shell::Section;
use super::words::{count, number};
use categories::Categories;
use depths::Depths;
use diagram::Drawing;

#[derive(Template)]
#[template(path = "classes/extent.html")]
struct Extent<'a> {
    walk: &'a Walk,
    plan: String,
    skipped: Omissions<'a>,
}

#[derive(Template)]
#[template(path = "classes/skipped.html")]
struct Omissions<'a> {
    heading: &'static str,
    rows: &'a [Skipped],
}

#[derive(Template)]
#[template(path = "classes/classes.html")]
struct Classes<'a> {
    classes: Vec<Class<'a>>,
}

struct Class<'a> {
    walk: &'a Walk,
    sequences: u64,
    ending: &'static str,
    parts: Vec<Section>,
}

/// One class's parts are sections of the page. Several classes share a section, each in a fold.
pub(super) fn sections(record: &Record) -> Vec<Section> {
    let mut sections = match &record.walks[..] {
        [only] if !is_package(&record.info.subject) => parts(only),
        walks => {
            let classes = walks.iter().map(class).collect();
            vec![Section::new("classes", "Classes", Some(walks.len()), &Classes { classes })]
        }
    };
    let rows = &record.passed_over;
    if !rows.is_empty() {
        let body = Omissions { heading: "Class", rows };
        sections.push(Section::new("passed-over", "Passed over", Some(rows.len()), &body));
    }
    sections
}

fn class(walk: &Walk) -> Class<'_> {
    let ending = match walk.stop_reason {
        _ if walk.obstacle().is_some() => "Not really tested",
        StopReason::Exhausted if walk.is_closed && walk.states > 0 => "Every state reached",
        StopReason::Exhausted => "Finished",
        _ => "Cut short",
    };
    Class { walk, sequences: Depth::total(&walk.depths).run, ending, parts: parts(walk) }
}

fn parts(walk: &Walk) -> Vec<Section> {
    let operations = Some(walk.operations.len());
    let skipped = Omissions { heading: "Skipped", rows: &walk.all_skipped() };
    let extent = Extent { walk, plan: plan(walk), skipped };
    let mut parts = vec![
        Section::new("covered", "Covered", None, &extent),
        Section::new("categories", "Categories", operations, &Categories::of(walk)),
        Section::new("states", "States", Some(walk.states as usize), &Drawing::of(walk)),
    ];
    parts.extend(levels::of_class(walk));
    parts.push(Section::new("sequences", "Sequences", None, &Depths::of(walk)));
    parts
}

fn plan(walk: &Walk) -> String {
    let (strategy, calls) = (walk.plan.strategy, count(walk.plan.depth, "call"));
    let reach = match strategy {
        Strategy::Inspect => "the algebra walk, as deep as it takes to tell the categories".into(),
        Strategy::States => {
            format!("the states walk, to {calls} from each combination of the boolean observers")
        }
        _ => format!("the {strategy} walk, to {calls} after the constructor"),
    };
    let compared =
        if walk.plan.by_observers { "what the observers return" } else { "their fields" };
    format!("The plan was {reach}. Objects were compared by {compared}.")
}
