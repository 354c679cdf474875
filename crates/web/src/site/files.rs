//! Which file a URL's path names, and whether a page may have it. playwright/serve.mjs has the same
//! rules.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs::File;
use std::io;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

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

fn is_hidden(file: &Path) -> bool {
    let names = file.components().filter(|part| matches!(part, Component::Normal(_)));
    let mut names = names.map(|part| part.as_os_str().to_string_lossy());
    names.next_back().is_some_and(|name| name.starts_with('.'))
        || (!is_asset(file)
            && names.any(|name| name.starts_with('.') && !PUBLIC_FOLDERS.contains(&&*name)))
}

fn is_asset(file: &Path) -> bool {
    has_extension(file, &ASSETS)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

const PAGES: [&str; 3] = ["html", "htm", "xhtml"];
const CODE: [&str; 4] = ["js", "mjs", "cjs", "css"];
/// These two bound the time that reading takes before a run, to a fraction of a second.
const MAX_FILES: usize = 2000;
const MAX_BYTES: u64 = 32 << 20;
const MAX_REFERENCE: usize = 300;

/// What a single page loads from outside its folder. The page is at `/page.html`, so the browser
/// asks for `../lib.js` as `/lib.js`. Serving the parent folder would give out all that is in it,
/// and change the page's route. So the page is read, with the scripts and styles that it names, and
/// only the assets that they name are served from outside.
#[derive(Default)]
pub(crate) struct Mounts {
    /// By the path in the URL, the path from the page's folder. A folder's URL ends with a slash.
    pub paths: BTreeMap<String, PathBuf>,
    /// The files that are left out, since the page loads one of its own folder by the same URL.
    pub shadowed: Vec<PathBuf>,
}

/// A file as the browser knows it, and where it is from the page's folder.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Resource {
    address: PathBuf,
    path: PathBuf,
}

/// `page` is absolute, and has no links in it.
pub(crate) fn mounts_of(page: &Path) -> Mounts {
    let (Some(folder), Some(name)) = (page.parent(), page.file_name()) else {
        return Mounts::default();
    };
    let page = Resource { address: Path::new("/").join(name), path: name.into() };
    let (mut seen, mut unread) = (BTreeSet::from([page.clone()]), VecDeque::from([page.clone()]));
    let (mut mounts, mut inside) = (BTreeMap::new(), BTreeSet::new());
    let mut bytes_left = MAX_BYTES;
    for _ in 0..MAX_FILES {
        let Some(source) = unread.pop_front() else { break };
        let mut bytes = Vec::new();
        _ = File::open(folder.join(&source.path))
            .and_then(|file| file.take(bytes_left).read_to_end(&mut bytes));
        bytes_left -= bytes.len() as u64;
        let text = String::from_utf8_lossy(&bytes);
        // A script's imports start from the script, and its other URLs from the page.
        let is_script = has_extension(&source.path, &CODE[..3]);
        let named = references_in(&text).into_iter().flat_map(|reference| {
            [Some(source.join(reference)), is_script.then(|| page.join(reference))]
        });
        for resource in named.flatten().filter(|resource| seen.insert(resource.clone())) {
            let Ok(real) = folder.join(&resource.path).canonicalize() else { continue };
            let address = resource.address.to_string_lossy().into_owned();
            if !resource.path.starts_with("..") {
                inside.insert(address);
            } else if is_hidden(&resource.path) || folder.starts_with(&real) {
                continue;
            } else if real.is_dir() && !real.starts_with(folder) {
                mounts.entry(format!("{address}/")).or_insert(resource.path.clone());
            } else if real.is_file() && is_asset(&real) && is_asset(&resource.path) {
                mounts.entry(address).or_insert(resource.path.clone());
            } else {
                continue;
            }
            if real.is_file() && (has_extension(&real, &CODE) || has_extension(&real, &PAGES)) {
                unread.push_back(resource);
            }
        }
    }
    let shadowed = inside.iter().filter_map(|address| mounts.remove(address)).collect();
    Mounts { paths: mounts, shadowed }
}

impl Resource {
    fn join(&self, reference: &str) -> Self {
        let reference = percent_decode_str(reference).decode_utf8_lossy();
        let [mut address, mut path] = [&self.address, &self.path].map(|own| own.with_file_name(""));
        for part in Path::new(&*reference).components() {
            match part {
                Component::RootDir => (address, path) = ("/".into(), PathBuf::new()),
                Component::ParentDir => {
                    // A URL stops at its root, and the path goes on.
                    address.pop();
                    if path.file_name().is_none() || !path.pop() {
                        path.push("..");
                    }
                }
                Component::Normal(name) => (address, path) = (address.join(name), path.join(name)),
                Component::CurDir | Component::Prefix(_) => {}
            }
        }
        Self { address, path }
    }
}

/// Whatever looks like a relative URL, in HTML, CSS or JavaScript. What names no file does no harm.
fn references_in(text: &str) -> BTreeSet<&str> {
    let strings =
        text.split(['"', '\'', '`', '(', ')', '<', '>', '{', '}', '$', '?', '#', '\\', '\n']);
    let strings = strings.filter(|string| string.contains('.')).map(str::trim);
    // Without quotes, or in a list such as `srcset`.
    let pieces =
        strings.flat_map(|string| string.split([' ', '\t', ',', ';', '=']).chain([string]));
    let plausible = pieces.filter(|piece| piece.len() <= MAX_REFERENCE && !piece.contains(':'));
    let references = plausible.filter_map(|piece| match Path::new(piece) {
        path if is_asset(path) || has_extension(path, &PAGES) => Some(piece),
        // A script adds the rest, as to `../icons/` or `../icons/size-`.
        path if (piece.starts_with("../") || piece.starts_with("./"))
            && path.extension().is_none() =>
        {
            piece.rfind('/').map(|slash| &piece[..slash])
        }
        _ => None,
    });
    references.collect()
}
