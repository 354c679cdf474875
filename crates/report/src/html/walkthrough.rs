//! A finding's steps as a row of pictures, each with what it caused, and then the failure.

use askama::Template;
use statewalk_core::{Finding, LogLine, PictureOf, Record, Step};

use super::pictures::{self, Screenshot};
use crate::Pictures;
use crate::text::first_line;
use crate::ticket::address_of;

/// A walk that was never shrunk can have thousands of steps, of which the last matter most.
const MAX_STEPS_UNFOLDED: usize = 12;

#[derive(Template)]
#[template(path = "walkthrough.html")]
pub(super) struct Steps<'a> {
    /// Where the app opens, if that is known.
    start: Option<&'a str>,
    session: &'a str,
    /// What opening has logged. If there are steps, only its errors.
    opening: Vec<&'a LogLine>,
    folded: &'a [Step],
    last: Vec<Shown<'a>>,
    has_pictures: bool,
    /// With its caption.
    failure: Option<(&'static str, Screenshot)>,
    address: Option<&'a str>,
    /// The screen may not show what went wrong.
    message: &'a str,
}

impl askama::filters::HtmlSafe for Steps<'_> {}

struct Shown<'a> {
    label: &'a str,
    screenshot: Option<Screenshot>,
    log: &'a [LogLine],
}

impl<'a> Steps<'a> {
    pub fn of(record: &'a Record, pictures: &Pictures, finding: &'a Finding) -> Self {
        let walkthrough = record.walkthrough_of(finding);
        let folded = finding.steps.len().saturating_sub(MAX_STEPS_UNFOLDED);
        let shown = |(index, Step { label, .. }): (usize, &'a Step)| {
            let frame = walkthrough.and_then(|it| it.frames.get(index));
            let jpeg = pictures.get(&PictureOf::Step(finding.id.clone(), index));
            let alt = format!("The screen before step {}, with its element marked", index + 1);
            let pictured = jpeg.zip(frame.and_then(|it| it.marks.as_ref()));
            let screenshot = pictured.map(|(jpeg, marks)| Screenshot::close_up(&alt, jpeg, marks));
            Shown { label, screenshot, log: frame.map_or(&[], |it| &it.log.lines) }
        };
        let last = Vec::from_iter(finding.steps.iter().enumerate().skip(folded).map(shown));
        let opening = walkthrough.into_iter().flat_map(|it| &it.opening.lines);
        Self {
            start: walkthrough.map(|it| it.opening.address.as_str()).filter(|it| !it.is_empty()),
            session: walkthrough.map_or("", |it| &it.context.session),
            opening: opening.filter(|line| line.is_an_error || finding.steps.is_empty()).collect(),
            folded: &finding.steps[..folded],
            has_pictures: last.iter().any(|step| step.screenshot.is_some()),
            last,
            failure: pictures::of_finding(&record.graph, pictures, finding),
            address: address_of(record, finding),
            message: first_line(finding),
        }
    }
}
