//! The page around the sections: its header, styles, script and security policy.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::header::Header;
use super::pictures::Thumbnails;
use super::words;

const STYLE: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/findings.css"),
    include_str!("../../assets/map.css"),
    include_str!("../../assets/tables.css"),
    include_str!("../../assets/classes.css"),
);

const SCRIPT: &str = statewalk_bundle::bundle!("assets/main.js");

/// One titled part of the page, which the navigation bar links to.
pub(super) struct Section {
    id: &'static str,
    pub title: &'static str,
    count: Option<String>,
    pub body: String,
}

impl Section {
    pub fn new(
        id: &'static str,
        title: &'static str,
        count: Option<usize>,
        body: &impl Template,
    ) -> askama::Result<Self> {
        let count = count.map(|count| words::number(count as u64));
        Ok(Self { id, title, count, body: body.render()? })
    }
}

#[derive(Template)]
#[template(path = "shell.html")]
struct Shell<'a> {
    header: Header<'a>,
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
    header: Header,
    sections: Vec<Section>,
    thumbnails: &Thumbnails,
) -> askama::Result<String> {
    let (style, script) = (Inline::new(STYLE), Inline::new(SCRIPT));
    Shell { header, sections, thumbnails: thumbnails.in_base64(), style, script }.render()
}
