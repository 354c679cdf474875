//! Draws a screen from a baseline's lines, since a baseline has no pictures.

use askama::Template;
use statewalk_core::baseline::{Change, LEADS_TO};

#[derive(Template)]
#[template(path = "sketch.html")]
pub(super) struct Sketch {
    parts: Vec<Part>,
}

impl askama::filters::HtmlSafe for Sketch {}

struct Part {
    /// The CSS class that gives it its look.
    shape: &'static str,
    words: String,
    /// What a control holds, or where a link leads if that has changed.
    detail: String,
    differs: bool,
}

impl Sketch {
    pub fn before(change: &Change) -> Option<Self> {
        let part = |line: &String| {
            // A row that data may push off the page has such a word before its kind.
            let line =
                ["listed ", "each "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
            part_of(line, change.expected.iter().any(|expected| expected.ends_with(line)))
        };
        let parts = Vec::from_iter(change.before.iter().filter_map(part));
        (!parts.is_empty() && !change.is_rejected).then_some(Self { parts })
    }
}

fn part_of(line: &str, differs: bool) -> Option<Part> {
    let (kind, rest) = line.split_once(' ')?;
    let shape = match kind {
        "title" | "further" if !differs => return None,
        "route" => "address",
        "heading" => "heading",
        "title" | "text" | "tooltip" | "further" | "rows" => "text",
        "link" => "link",
        "textbox" | "searchbox" | "combobox" | "spinbutton" | "slider" => "field",
        _ => "button",
    };
    let mut names = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let name = names
        .next()
        .and_then(Result::ok)
        .filter(|_| !["address", "heading", "text"].contains(&shape));
    let Some(name) = name else {
        let words = if kind == "rows" { line } else { rest };
        return Some(Part { shape, words: words.into(), detail: String::new(), differs });
    };
    let detail = &rest[names.byte_offset()..];
    let detail = if differs { detail } else { detail.split(LEADS_TO).next().unwrap_or_default() };
    Some(Part { shape, words: name, detail: detail.trim().into(), differs })
}
