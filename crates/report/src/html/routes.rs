//! The table of routes: those that were visited, and then those that were only linked to.

use askama::Template;
use statewalk_core::{Finding, Record, Severity};

use super::findings::state_of;
use super::pictures::Thumbnails;
use super::shell::Section;
use super::words::{
    amount, capitalized, keep_first, number, of_screens, percent, share, shortened,
};
use crate::presentation::ScreenTerms;
use crate::routes::{Importance, Link, Route, Routes};
use crate::text::first_line;

const MAX_FINDINGS_NAMED: usize = 3;
const MAX_MESSAGE: usize = 60;

#[derive(Template)]
#[template(path = "routes.html")]
struct Table<'a> {
    rows: Vec<Row<'a>>,
    unopened: &'a [Link<'a>],
    names: &'a [String],
    has_masks: bool,
    terms: &'a ScreenTerms,
}

struct Row<'a> {
    /// In [`Routes::visited`].
    index: usize,
    route: &'a Route<'a>,
    picture: Option<usize>,
    /// Failures first.
    findings: Vec<&'a Finding>,
    more_findings: Option<String>,
    writes: usize,
}

/// `None` if the app never opened.
pub(super) fn section(
    record: &Record,
    routes: &Routes,
    names: &[String],
    thumbnails: &Thumbnails,
    terms: &ScreenTerms,
) -> Option<Section> {
    let mut findings = vec![Vec::new(); routes.visited.len()];
    for finding in
        [Severity::Failure, Severity::Warning].iter().flat_map(|it| record.findings_of(*it))
    {
        if let Some(state) = state_of(record, finding) {
            findings[routes.of_state[state.index()]].push(finding);
        }
    }
    let rows = routes.visited.iter().zip(findings).enumerate();
    let mut rows = Vec::from_iter(rows.map(|(index, (route, mut findings))| Row {
        index,
        route,
        picture: route.states.iter().find_map(|state| thumbnails.index(*state)),
        more_findings: keep_first(&mut findings, MAX_FINDINGS_NAMED, "finding"),
        findings,
        writes: route.count_untried(Importance::MayWrite),
    }));
    rows.sort_by_key(|row| !row.findings.first().is_some_and(|finding| is_failure(finding)));
    let (visited, unopened) = (rows.len(), &routes.unopened);
    let has_masks = routes.visited.iter().any(|route| route.path.contains('*'));
    let table = Table { rows, unopened, names, has_masks, terms };
    (visited > 0).then(|| Section::new("routes", capitalized(terms.routes), Some(visited), &table))
}

impl Row<'_> {
    fn share_tried(&self) -> String {
        percent(share(self.route.tried as u64, self.route.offered() as u64))
    }
}

fn is_failure(finding: &Finding) -> bool {
    finding.fault.severity == Severity::Failure
}

fn message(finding: &Finding) -> String {
    shortened(first_line(finding), MAX_MESSAGE)
}
