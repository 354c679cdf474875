//! The page around the sections: its styles, script and security policy.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sha2::{Digest, Sha256};
use statewalk_core::{Record, RunInfo};

use super::overview::Overview;
use super::pictures::Thumbnails;
use super::words::number;
use crate::presentation::Presentation;

const STYLE: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/findings.css"),
    include_str!("../../assets/map.css"),
    include_str!("../../assets/tables.css"),
    include_str!("../../assets/routes.css"),
    include_str!("../../assets/classes.css"),
);

const SCRIPT: &str = statewalk_bundle::bundle!("assets/main.js");

/// One titled part of the page, which the navigation bar links to.
pub(super) struct Section {
    id: &'static str,
    pub title: String,
    count: Option<String>,
    pub body: String,
}

impl Section {
    pub fn new(
        id: &'static str,
        title: impl Into<String>,
        count: Option<usize>,
        body: &impl Template,
    ) -> Self {
        let count = count.map(|count| number(count as u64));
        Self { id, title: title.into(), count, body: render(body) }
    }
}

fn render(template: &impl Template) -> String {
    // Templates that write text and numbers into a string have no way to fail.
    template.render().unwrap_or_else(|error| format!("The report is broken: {error}"))
}

#[derive(Template)]
#[template(path = "shell.html")]
struct Shell<'a> {
    info: &'a RunInfo,
    is_classes: bool,
    is_portrait: bool,
    overview: Overview<'a>,
    sections: Vec<Section>,
    thumbnails: Vec<String>,
    style: Inline,
    script: Inline,
}

/// A style sheet or script, and the hash by which the policy allows it and no other.
struct Inline {
    text: String,
    hash: String,
}

impl Inline {
    fn new(source: &str) -> Self {
        // Browsers hash the text after they have normalized its line ends.
        let text = source.replace("\r\n", "\n");
        Self { hash: BASE64_STANDARD.encode(Sha256::digest(&text)), text }
    }
}

pub(super) fn page(
    record: &Record,
    presentation: Presentation,
    overview: Overview,
    sections: Vec<Section>,
    thumbnails: &Thumbnails,
) -> String {
    render(&Shell {
        info: &record.info,
        is_classes: presentation.is_classes(),
        is_portrait: presentation.terms().is_some_and(|terms| terms.is_portrait),
        overview,
        sections,
        thumbnails: thumbnails.in_base64(),
        style: Inline::new(STYLE),
        script: Inline::new(SCRIPT),
    })
}

/// JSON for a script element. Without a `<`, no text can close the element or open a comment in it.
pub(super) fn embeddable(data: &impl Serialize) -> String {
    // Only a map whose keys are not strings could fail.
    serde_json::to_string(data).unwrap_or_default().replace('<', "\\u003c")
}
