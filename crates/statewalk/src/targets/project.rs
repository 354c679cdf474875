//! What drivers use to recognise the project in the working directory, going by its files.
//!
//! Nothing of the project is run.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Folders of dependencies and build output, which are not modules.
const GENERATED: [&str; 4] = ["node_modules", "target", "build", "vendor"];

pub struct Detected {
    pub extent: Extent,
    /// Such as "a Django app". It goes into a comment, so it holds none of the project's text.
    pub description: String,
    /// The argument of the target's command.
    pub subject: String,
    pub serve_command: Option<String>,
    /// What the user has to do or check first. A comment too.
    pub advice: Option<&'static str>,
}

/// How an app relates to those that other drivers find in the same project.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Separate,
    /// The project's other files belong to it.
    WholeProject,
    /// It is only files, which do not count beside a `WholeProject`.
    MaybePart,
}

impl Detected {
    pub fn new(extent: Extent, description: &str, subject: &str) -> Self {
        let (description, subject) = (description.into(), subject.into());
        Self { extent, description, subject, serve_command: None, advice: None }
    }
}

/// Empty if the file cannot be read. Only ASCII is sought in it, so its encoding does not matter.
pub fn text_of(file: impl AsRef<Path>) -> String {
    let bytes = file.as_ref().is_file().then(|| fs::read(file).ok()).flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).trim_start_matches('\u{feff}').into()
}

pub fn has(file: impl AsRef<Path>) -> bool {
    file.as_ref().is_file()
}

/// The first group of the first match.
pub fn captured<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    Some(Regex::new(pattern).ok()?.captures(text)?.get(1)?.as_str())
}

pub fn port_in(pattern: &str, text: &str) -> Option<u16> {
    captured(pattern, text)?.parse().ok().filter(|port| *port != 0)
}

/// Sorted, and without hidden ones and links, which may lead out of the project or in a circle.
pub fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let names = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        .filter_map(|entry| entry.file_name().into_string().ok());
    let visible = names.filter(|name| !name.starts_with('.'));
    let mut paths = Vec::from_iter(visible.map(|name| folder.join(name)));
    paths.sort();
    paths
}

/// The folders that may be modules of a build: this one, and two levels below it.
pub fn modules() -> Vec<PathBuf> {
    let children = |folder: &PathBuf| {
        let is_generated = |path: &PathBuf| GENERATED.iter().any(|name| path.ends_with(name));
        entries_of(folder).into_iter().filter(move |path| path.is_dir() && !is_generated(path))
    };
    let first = Vec::from_iter(children(&PathBuf::new()));
    let second = Vec::from_iter(first.iter().flat_map(children));
    [vec![PathBuf::new()], first, second].concat()
}

/// Empty if the folder has no Gradle build.
pub fn gradle_script(folder: &Path) -> String {
    text_of(folder.join("build.gradle")) + &text_of(folder.join("build.gradle.kts"))
}
