//! The manual matches the program, and its links lead somewhere.

use std::path::{Path, PathBuf};
use std::{env, fs};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::help;

const FLAGS_PAGE: &str = "docs/reference/flags.md";
const UPDATE_VARIABLE: &str = "STATEWALK_UPDATE_DOCS";

#[test]
fn the_flags_page_is_the_programs_help() {
    let path = root().join(FLAGS_PAGE);
    let page = flags_page();
    if env::var_os(UPDATE_VARIABLE).is_some() {
        fs::write(&path, &page).unwrap();
    }
    // Not `assert_eq!`, which would print both pages in full.
    assert!(
        fs::read_to_string(path).unwrap_or_default() == page,
        "{FLAGS_PAGE} differs from --help. To rewrite it, run\n    {}",
        update_command()
    );
}

#[test]
fn every_relative_link_resolves() {
    let mut broken = Vec::new();
    for page in files_in(&root()).iter().filter(|file| is_markdown(file)) {
        for link in links_in(page).iter().filter(|link| !link.contains(':')) {
            if !resolves(page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn every_page_that_a_file_names_exists() {
    // A path from the repository's root, or one that climbs to it. Not the tail of a URL.
    let mention = Regex::new(r"(?:^|[^\w/-]|\.\./)(docs/[\w/-]+\.(?:md|png|svg)(?:#[\w-]+)?)");
    let (mention, readme) = (mention.unwrap(), root().join("README.md"));
    let mut missing = Vec::new();
    for file in files_in(&root()) {
        let Ok(text) = fs::read_to_string(&file) else { continue };
        for found in mention.captures_iter(&text).filter(|found| !resolves(&readme, &found[1])) {
            missing.push(format!("{}: {}", file.display(), &found[1]));
        }
    }
    assert!(missing.is_empty(), "these pages do not exist:\n{}", missing.join("\n"));
}

#[test]
fn the_table_of_contents_lists_every_page() {
    let docs = root().join("docs");
    let contents = docs.join("README.md");
    let listed: Vec<PathBuf> = links_in(&contents).iter().map(|link| docs.join(link)).collect();
    let mut unlisted = files_in(&docs);
    unlisted.retain(|file| is_markdown(file) && *file != contents && !listed.contains(file));
    assert!(unlisted.is_empty(), "docs/README.md does not list {unlisted:?}");
}

fn update_command() -> String {
    format!("{UPDATE_VARIABLE}=1 cargo test -p statewalk --test cli docs::")
}

fn flags_page() -> String {
    let mut page = format!(
        "<!-- Generated from --help. Do not edit, but run: {} -->\n\n\
         # Commands and flags\n\n\
         This is each command's `--help`. [Config](config.md) says which flags repeat, and how to \
         keep them in `statewalk.toml`.\n",
        update_command()
    );
    for command in help::commands() {
        let name = format!("statewalk {command}");
        let text = help::text(&command);
        page += &format!("\n## {}\n\n```text\n{}\n```\n", name.trim_end(), text.trim_end());
    }
    page
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().into()
}

/// All files in the folder and below it, without what tools have built or fetched.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if [".git", "node_modules", "statewalk-run", "target"]
            .iter()
            .any(|it| entry.file_name() == *it)
        {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            files.extend(files_in(&entry.path()));
        } else {
            files.push(entry.path());
        }
    }
    files
}

fn is_markdown(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "md")
}

fn links_in(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let destination = |event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.to_string())
        }
        _ => None,
    };
    Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(destination).collect()
}

/// Whether a link on this page leads to a file, and to a heading in it if it names one.
fn resolves(page: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let file = if path.is_empty() { page.into() } else { page.parent().unwrap().join(path) };
    let needs_heading = !anchor.is_empty() && is_markdown(&file);
    file.exists() && (!needs_heading || anchors_in(&file).iter().any(|it| it == anchor))
}

/// The anchors that GitHub gives to a page's headings. It numbers those that repeat.
fn anchors_in(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading.push_str(&words),
            Event::End(TagEnd::Heading(_)) => {
                let mut plain = heading.to_lowercase().replace(' ', "-");
                plain.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
                let (mut anchor, mut repeats) = (plain.clone(), 0);
                while anchors.contains(&anchor) {
                    repeats += 1;
                    anchor = format!("{plain}-{repeats}");
                }
                anchors.push(anchor);
            }
            _ => {}
        }
    }
    anchors
}
