//! The last section: what would most help the next run.

use askama::Template;

use super::shell::Section;
use super::words::code_spans;
use crate::advice::Advice;

#[derive(Template)]
#[template(path = "next_run.html")]
struct NextRun<'a> {
    all: &'a [Advice],
}

pub(super) fn section(all: &[Advice]) -> Option<Section> {
    (!all.is_empty()).then(|| Section::new("next-run", "Next run", None, &NextRun { all }))
}
