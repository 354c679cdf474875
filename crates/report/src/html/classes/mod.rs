//! The sections on the classes that a run walked.

mod categories;
mod depths;
mod diagram;
mod failure_paths;
mod layers;
mod statements;

use askama::Template;
use statewalk_core::baseline::classes::is_package;
use statewalk_core::sequences::{Depth, Skipped, Strategy, Walk};
use statewalk_core::{Record, StopReason};

use super::shell::Section;
use super::words::{count, number};
use categories::Categories;
use depths::Depths;
use diagram::Drawing;
use failure_paths::Chart;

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
        [only] if !is_package(&record.info.subject) => parts(record, only),
        walks => {
            let classes = walks.iter().map(|walk| class(record, walk)).collect();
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

fn class<'a>(record: &Record, walk: &'a Walk) -> Class<'a> {
    let ending = match walk.stop_reason {
        _ if walk.obstacle().is_some() => "Not really tested",
        StopReason::Exhausted if walk.is_closed && walk.states > 0 => "Every state reached",
        StopReason::Exhausted => "Finished",
        _ => "Cut short",
    };
    Class { walk, sequences: Depth::total(&walk.depths).run, ending, parts: parts(record, walk) }
}

fn parts(record: &Record, walk: &Walk) -> Vec<Section> {
    let operations = Some(walk.operations.len());
    let skipped = Omissions { heading: "Skipped", rows: &walk.all_skipped() };
    let extent = Extent { walk, plan: plan(walk), skipped };
    let chart = Chart::of(record, walk);
    vec![
        Section::new("covered", "Covered", None, &extent),
        Section::new("categories", "Operations", operations, &Categories::of(walk)),
        Section::new("states", "States", Some(walk.states as usize), &Drawing::of(walk, &chart)),
        Section::new("sequences", "Sequences", None, &Depths::of(walk)),
    ]
}

fn plan(walk: &Walk) -> String {
    let calls = count(walk.plan.depth, "call");
    let reach = match walk.plan.strategy {
        Strategy::Inspect => "go as deep as it takes to tell what each operation does".into(),
        Strategy::States => {
            format!("make {calls} from each combination of what the boolean methods return")
        }
        Strategy::Algebra => format!("make {calls} on a new object, going on only from new states"),
        Strategy::Protocol => format!("make {calls} on a new object, in every order"),
    };
    let compared = match walk.plan.by_observers {
        true => "their observers, the methods that change nothing, return the same",
        false => "their fields hold the same",
    };
    format!("The plan was to {reach}. Two objects are in one state if {compared}.")
}
