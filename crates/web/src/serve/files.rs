//! Which file a URL's path names, and whether a page may have it. playwright/serve.mjs has the same rules.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::mounts::{Mounts, mounts_of};

/// What pages are built from. Data, such as JSON and text, is not among them, since credentials are
/// kept in such files.
const ASSETS: [&str; 24] = [
    "js", "mjs", "cjs", "css", "map", "wasm", "png", "jpg", "jpeg", "gif", "svg", "webp", "avif",
    "ico", "bmp", "woff", "woff2", "ttf", "otf", "mp3", "mp4", "ogg", "wav", "webm",
];
/// The hidden folders from which any file is served. Others give only assets, as `.next` must.
const PUBLIC_FOLDERS: [&str; 3] = [".well-known", ".vite", ".pnpm"];
const PACKAGES: &str = "node_modules";

const HIDDEN: &str =
    "hidden files often hold secrets. If the app needs it, give it a name without the dot";
const LINKED: &str =
    "it is behind a link that leaves the folder. If the app needs it, copy it there";
const NO_ASSET: &str =
    "only scripts, styles, fonts and media are served from outside the page's folder";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    Missing,
    Folder,
    /// With the reason, for the user.
    Forbidden(&'static str),
}

pub(super) struct Files {
    /// Without links.
    folder: PathBuf,
    /// The page that the user named, which is served whatever its name.
    page: Option<PathBuf>,
    mounts: Mounts,
}

impl Files {
    pub fn of(subject: &Path) -> io::Result<Self> {
        let subject = subject.canonicalize()?;
        Ok(match subject.parent().filter(|_| !subject.is_dir()) {
            Some(folder) => {
                let mounts = mounts_of(&subject);
                for path in &mounts.shadowed {
                    tracing::warn!(
                        "{path:?} is not served, since a file in the page's folder has the same URL. Serve the folder that holds both, and give the page's URL."
                    );
                }
                Self { folder: folder.into(), mounts, page: Some(subject) }
            }
            None => Self { folder: subject, page: None, mounts: Mounts::default() },
        })
    }

    /// `address` is decoded, and starts with a slash.
    pub fn find(&self, address: &str) -> Result<PathBuf, Refusal> {
        let relative = Path::new(address.trim_start_matches('/'));
        if let Some(page) = self.page.as_ref().filter(|page| **page == self.folder.join(relative)) {
            return Ok(page.clone());
        } else if let Some(file) = self.mounts.paths.get(address) {
            return Ok(self.folder.join(file));
        }
        let own = find_in(&self.folder, relative);
        let mounted = self.mounts.paths.iter().filter(|(start, _)| start.ends_with('/'));
        let mut mounted = mounted.filter_map(|(start, folder)| {
            let folder = self.folder.join(folder).canonicalize().ok()?;
            let file = find_in(&folder, Path::new(address.strip_prefix(start)?)).ok()?;
            Some(if is_asset(&file) { Ok(file) } else { Err(Refusal::Forbidden(NO_ASSET)) })
        });
        match own {
            Err(Refusal::Missing) => mounted.next().unwrap_or(own),
            _ => own,
        }
    }
}

/// `folder` has no links in it, and neither has the result.
fn find_in(folder: &Path, relative: &Path) -> Result<PathBuf, Refusal> {
    if !relative.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(Refusal::Missing);
    }
    let file = folder.join(relative).canonicalize().map_err(|_| Refusal::Missing)?;
    if !file.is_file() {
        return Err(if file.is_dir() { Refusal::Folder } else { Refusal::Missing });
    }
    // Package managers link to a store or a workspace, which may be anywhere.
    let is_of_a_package = relative.iter().any(|part| part == PACKAGES);
    let package = || package_of(folder, relative);
    let behind_links = (file.strip_prefix(folder).ok())
        .or_else(|| file.strip_prefix(package()?).ok())
        .or_else(|| file.file_name().filter(|_| is_of_a_package && is_asset(&file)).map(Path::new));
    match behind_links {
        None => Err(Refusal::Forbidden(LINKED)),
        Some(real) if is_hidden(relative) || is_hidden(real) => Err(Refusal::Forbidden(HIDDEN)),
        Some(_) => Ok(file),
    }
}

/// Where the innermost package in node_modules that the path passes through really is.
fn package_of(folder: &Path, relative: &Path) -> Option<PathBuf> {
    let mut within = relative.ancestors().skip(1).take_while(|path| {
        path.parent().is_some_and(|parent| parent.iter().any(|part| part == PACKAGES))
    });
    let package = within.find(|path| folder.join(path).join("package.json").is_file())?;
    folder.join(package).canonicalize().ok()
}

pub(super) fn is_hidden(file: &Path) -> bool {
    let names = file.components().filter(|part| matches!(part, Component::Normal(_)));
    let mut names = names.map(|part| part.as_os_str().to_string_lossy());
    names.next_back().is_some_and(|name| name.starts_with('.'))
        || (!is_asset(file)
            && names.any(|name| name.starts_with('.') && !PUBLIC_FOLDERS.contains(&&*name)))
}

pub(super) fn is_asset(file: &Path) -> bool {
    has_extension(file, &ASSETS)
}

pub(super) fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}
