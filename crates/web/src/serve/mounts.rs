//! What a single page loads from outside its folder.
//!
//! The page is at `/page.html`, so the browser asks for `../lib.js` as `/lib.js`. Serving the parent
//! folder would give out all that is in it, and change the page's route. So the page is read, with the
//! scripts and styles that it names, and only the assets that they name are served from outside.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::files::{has_extension, is_asset, is_hidden};

const PAGES: [&str; 3] = ["html", "htm", "xhtml"];
const CODE: [&str; 4] = ["js", "mjs", "cjs", "css"];
/// These two bound the time that reading takes before a run, to a fraction of a second.
const MAX_FILES: usize = 2000;
const MAX_BYTES: u64 = 32 << 20;
const MAX_REFERENCE: usize = 300;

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
