//! The first pages of a subject: a URL or file itself, or a spread of a folder's HTML files.

use std::fs;
use std::path::{Path, PathBuf};

use url::Url;

use crate::Error;
use crate::site::{FolderServer, Site};

const MAX_FOLDER_DEPTH: usize = 20;

pub(super) struct Pages {
    pub first: Url,
    /// With their names for people.
    pub all: Vec<(String, Url)>,
    _server: Option<FolderServer>,
    _site: Option<Site>,
}

impl Pages {
    pub fn of(subject: &str, most: usize) -> Result<Self, Error> {
        let folder = Path::new(subject);
        if !folder.is_dir() {
            let site = Site::open(subject)?;
            let first = site.start.clone();
            let all = vec![(subject.into(), first.clone())];
            return Ok(Self { first, all, _server: None, _site: Some(site) });
        }
        let server = FolderServer::start(folder).map_err(Error::Serve)?;
        let root = server.url().map_err(Error::Serve)?;
        let files = spread(html_files(folder, Path::new("")), most);
        let all: Vec<(String, Url)> =
            files.iter().map(|file| (file.display().to_string(), url_of(&root, file))).collect();
        let (_, first) = all.first().cloned().ok_or_else(|| Error::NoPages(folder.into()))?;
        Ok(Self { first, all, _server: Some(server), _site: None })
    }
}

/// Relative to `root`. Hidden folders, node_modules and links to folders are not entered.
fn html_files(root: &Path, within: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(within)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let path = within.join(entry.file_name());
        if name.starts_with('.') || name == "node_modules" {
            continue;
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            if path.iter().count() <= MAX_FOLDER_DEPTH {
                files.extend(html_files(root, &path));
            }
        } else if (name.ends_with(".html") || name.ends_with(".htm")) && entry.path().is_file() {
            files.push(path);
        }
    }
    files
}

/// The front page, and then others at even steps through the sorted paths.
fn spread(mut files: Vec<PathBuf>, most: usize) -> Vec<PathBuf> {
    files.sort_by_key(|file| (file != Path::new("index.html"), file.clone()));
    let count = most.min(files.len());
    let mut indices: Vec<usize> = (0..count).collect();
    // First, middle, quarters and so on, so that a design that is full early is spread too.
    indices.sort_by_key(|index| index.reverse_bits());
    indices.into_iter().map(|index| files[index * files.len() / count].clone()).collect()
}

fn url_of(root: &Url, file: &Path) -> Url {
    let mut url = root.clone();
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.pop_if_empty().extend(file.iter().map(|part| part.to_string_lossy()));
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_page_comes_first_and_every_part_of_a_folder_has_its_turn() {
        let parts = ["a", "b", "c", "d"].into_iter();
        let files = parts.flat_map(|part| (0..10).map(move |page| format!("{part}/{page}.html")));
        let chosen = spread(files.chain(["index.html".into()]).map(PathBuf::from).collect(), 5);
        let expected = ["index.html", "d/1.html", "b/5.html", "a/7.html", "c/3.html"];
        assert_eq!(chosen, expected.map(PathBuf::from));
    }
}
