//! Reads the name of an APK's package from its binary manifest.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::iter::successors;
use std::path::Path;

use zip::ZipArchive;

const MAX_MANIFEST_BYTES: u64 = 32 << 20;

// The kinds of chunk, and a flag of the string pool, from ResourceTypes.h.
const DOCUMENT: usize = 0x0003;
const STRING_POOL: usize = 0x0001;
const START_ELEMENT: usize = 0x0102;
const IS_UTF8: usize = 0x0100;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ApkError {
    #[error("it cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not an APK, or is cut off: it is not a whole zip file. Build or copy it again")]
    NotAZip,
    #[error("it is an app bundle, which no device installs. Make APKs of it with bundletool")]
    Bundle,
    #[error("it is an archive of APKs. Unzip it, and name the APKs")]
    Archive,
    #[error("it is not an APK: it has no AndroidManifest.xml. Name the APK that the build made")]
    NoManifest,
    #[error(
        "its AndroidManifest.xml is not a compiled one that names a package. Name the APK that the build made"
    )]
    NoPackage,
}

/// The name has only the characters that Android allows in one.
pub(crate) fn package_in(apk: &Path) -> Result<String, ApkError> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
    let is_name = |name: &String| !name.is_empty() && name.chars().all(is_allowed);
    package_of(&manifest_in(apk)?).filter(is_name).ok_or(ApkError::NoPackage)
}

fn manifest_in(apk: &Path) -> Result<Vec<u8>, ApkError> {
    let file = BufReader::new(File::open(apk)?);
    let mut archive = ZipArchive::new(file).map_err(|_| ApkError::NotAZip)?;
    let Some(index) = archive.index_for_name("AndroidManifest.xml") else {
        return Err(if archive.index_for_name("base/manifest/AndroidManifest.xml").is_some() {
            ApkError::Bundle
        } else if archive.file_names().flatten().any(|name| name.ends_with(".apk")) {
            ApkError::Archive
        } else {
            ApkError::NoManifest
        });
    };
    let mut manifest = Vec::new();
    let entry = archive.by_index(index).map_err(io::Error::other)?;
    entry.take(MAX_MANIFEST_BYTES).read_to_end(&mut manifest)?;
    Ok(manifest)
}

/// The attribute `package` of the first element.
fn package_of(manifest: &[u8]) -> Option<String> {
    let document = Bytes(manifest);
    document.short(0).filter(|kind| *kind == DOCUMENT)?;
    let first = document.skip(document.short(2)?);
    let mut chunks = successors(first, |chunk| chunk.skip(chunk.long(4)?.max(8)));
    let pool = chunks.find(|chunk| chunk.short(0) == Some(STRING_POOL))?;
    let chunk = chunks.find(|chunk| chunk.short(0) == Some(START_ELEMENT))?;
    let element = chunk.skip(chunk.short(2)?)?;
    let (start, size, count) = (element.short(8)?, element.short(10)?, element.short(12)?);
    let attribute =
        (0..count).filter_map(|index| element.skip(start + index * size)).find(|attribute| {
            attribute.long(4).and_then(|name| string(pool, name)).as_deref() == Some("package")
        })?;
    // The raw value may have been stripped, which leaves the typed one.
    string(pool, attribute.long(8)?).or_else(|| string(pool, attribute.long(16)?))
}

/// Lengths take a second unit if the top bit of the first is set.
fn string(pool: Bytes, index: usize) -> Option<String> {
    pool.long(8).filter(|count| index < *count)?;
    let offset = pool.skip(pool.short(2)?)?.long(index.checked_mul(4)?)?;
    let entry = pool.skip(pool.long(20)?)?.skip(offset)?;
    if pool.long(16)? & IS_UTF8 != 0 {
        // Its length in characters comes before that in bytes.
        let entry = entry.skip(1 + usize::from(*entry.0.first()? >> 7))?;
        let (length, text) = match *entry.0 {
            [high @ 0x80..=0xff, low, ref text @ ..] => {
                (u16::from_be_bytes([high & 0x7f, low]), text)
            }
            [length, ref text @ ..] => (length.into(), text),
            [] => return None,
        };
        String::from_utf8(text.get(..length.into())?.into()).ok()
    } else {
        // No name that matters here is long enough for two units.
        let length = entry.short(0).filter(|length| *length < 0x8000)?;
        let (units, _) = entry.0.get(2..2 + 2 * length)?.as_chunks();
        String::from_utf16(&Vec::from_iter(units.iter().copied().map(u16::from_le_bytes))).ok()
    }
}

/// Little-endian numbers, where an offset beyond the end gives `None`.
#[derive(Clone, Copy)]
struct Bytes<'a>(&'a [u8]);

impl Bytes<'_> {
    fn skip(self, offset: usize) -> Option<Self> {
        self.0.get(offset..).map(Self)
    }

    fn short(self, offset: usize) -> Option<usize> {
        Some(u16::from_le_bytes(*self.0.get(offset..)?.first_chunk()?).into())
    }

    fn long(self, offset: usize) -> Option<usize> {
        u32::from_le_bytes(*self.0.get(offset..)?.first_chunk()?).try_into().ok()
    }
}
