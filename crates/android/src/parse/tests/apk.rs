//! The package of an APK.

use std::io::Write;

use tempfile::NamedTempFile;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::parse::package_in;

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(kind: u32, header: &[u32], body: &[u8]) -> Vec<u8> {
    let header_size = 8 + 4 * header.len() as u32;
    let sizes = longs(&[kind | header_size << 16, header_size + body.len() as u32]);
    [&sizes, &longs(header), body].concat()
}

/// `<manifest versionCode="1" package="…">`, as aapt compiles it.
fn manifest(package: &str, is_utf8: bool) -> Vec<u8> {
    let (mut offsets, mut strings) = (Vec::new(), Vec::new());
    for text in ["versionCode", "manifest", "package", package] {
        offsets.push(strings.len() as u32);
        let length = text.len() as u8;
        if is_utf8 {
            let length = if length < 0x80 { vec![length] } else { vec![0x80, length] };
            strings.extend([&length, &length, text.as_bytes(), &[0]].concat());
        } else {
            let units = [length.into()].into_iter().chain(text.encode_utf16()).chain([0]);
            strings.extend(units.flat_map(u16::to_le_bytes));
        }
    }
    let pool =
        chunk(1, &[4, 0, u32::from(is_utf8) << 8, 44, 0], &[longs(&offsets), strings].concat());
    let element = [!0, 1, 20 | 20 << 16, 2, 0];
    let attributes = [[!0, 0, !0, 0x1000_0008, 1], [!0, 2, 3, 0x0300_0008, 3]];
    let element = chunk(0x102, &[1, !0], &longs(&[element, attributes[0], attributes[1]].concat()));
    chunk(3, &[], &[pool, chunk(0x180, &[], &longs(&[0x0101_021b])), element].concat())
}

fn package_of_zip(entry: &str, bytes: &[u8]) -> Result<String, String> {
    let file = NamedTempFile::new().unwrap();
    let mut zip = ZipWriter::new(file.as_file());
    zip.start_file(entry, SimpleFileOptions::default()).unwrap();
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap();
    package_in(file.path()).map_err(|error| error.to_string())
}

#[test]
fn the_package_is_read_from_either_kind_of_string_pool() {
    for package in ["com.acme", &"com.acme_2".repeat(20)] {
        for is_utf8 in [true, false] {
            let read = package_of_zip("AndroidManifest.xml", &manifest(package, is_utf8));
            assert_eq!(read.as_deref(), Ok(package));
        }
    }
}

#[test]
fn a_file_that_is_no_apk_is_named_with_what_it_is() {
    for (entry, bytes, cause) in [
        ("base/manifest/AndroidManifest.xml", &b""[..], "app bundle"),
        ("splits/base-master.apk", b"", "archive of APKs"),
        ("Main.class", b"", "no AndroidManifest.xml"),
        ("AndroidManifest.xml", b"<manifest package='com.acme'/>", "not a compiled one"),
        ("AndroidManifest.xml", &manifest("com.acme; reboot", true), "names a package"),
    ] {
        assert!(package_of_zip(entry, bytes).unwrap_err().contains(cause), "{cause}");
    }
    let empty = NamedTempFile::new().unwrap();
    let message = package_in(empty.path()).unwrap_err().to_string();
    assert!(message.contains("not a whole zip"));
    assert!(package_in("gone.apk".as_ref()).unwrap_err().to_string().contains("No such file"));
}

#[test]
fn a_damaged_manifest_gives_its_package_or_an_error() {
    let whole = manifest("com.acme", true);
    for index in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[index] = 0xff;
        for bytes in [&damaged, &whole[..index]] {
            let read = package_of_zip("AndroidManifest.xml", bytes);
            assert!(
                read.as_ref().map_or(true, |package| package == "com.acme"),
                "{index}: {read:?}"
            );
        }
    }
}
