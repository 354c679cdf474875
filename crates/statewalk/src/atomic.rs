//! Writes a file of the user's, so that it is never seen half written.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Component, Path, PathBuf};
use std::sync::Arc;

use signal_hook::consts::SIGXFSZ;

const MAX_LINKS: usize = 40;

/// Makes the file's folder if need be. A file that is there keeps its permissions, and a link stays one.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    survive_size_limit();
    let path = resolved(path);
    let folder = path.parent().unwrap_or(Path::new("/"));
    fs::create_dir_all(folder)?;
    // The umask applies to these, as it does to any new file.
    let usual = Permissions::from_mode(0o666);
    let mut draft =
        tempfile::Builder::new().prefix(".statewalk").permissions(usual).tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(contents.as_ref())?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    // Some file systems cannot sync a folder, and the file is whole either way.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A limit on the size of files must fail the write, as a full disk does, and not kill.
pub fn survive_size_limit() {
    _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// The absolute path without links, also of a file that is not there yet.
pub fn resolved(path: &Path) -> PathBuf {
    let mut path = path::absolute(path).unwrap_or(path.into());
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path.components().fold(PathBuf::new(), |mut so_far, part| {
        match part {
            Component::ParentDir => _ = so_far.pop(),
            part => so_far.push(part),
        }
        so_far.canonicalize().unwrap_or(so_far)
    })
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_is_followed_and_its_file_keeps_its_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (link, file) = (folder.path().join("link"), folder.path().join("kept/file"));
        symlink("kept/file", &link).unwrap();
        write(&link, "first").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
        write(&link, "second").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "second");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(folder.path().join("kept")).unwrap().count(), 1);
    }
}
