//! The folder of exported tests, in which only what an export wrote is ever replaced.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use statewalk_core::Fingerprint;

use crate::atomic;
use crate::exit::Error;

/// Has a line for each file that was exported: the fingerprint of its text, and its path.
const LIST: &str = ".statewalk-export";

pub struct ExportFolder {
    path: PathBuf,
    exported: BTreeSet<String>,
}

impl ExportFolder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        match fs::read_dir(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::BadInput(format!(
                "cannot put tests in {path:?}: {error}. Give --to a folder"
            ))),
            _ => {
                let list = fs::read_to_string(path.join(LIST)).unwrap_or_default();
                Ok(Self { path: path.into(), exported: list.lines().map(String::from).collect() })
            }
        }
    }

    /// Writes nothing if one of the files would replace the user's work.
    pub fn write(mut self, files: &[(String, String)]) -> Result<(), Error> {
        let in_the_way = files.iter().filter(|(name, text)| !self.is_free(name, text));
        let in_the_way: Vec<&str> = in_the_way.map(|(name, _)| name.as_str()).collect();
        if !in_the_way.is_empty() {
            return Err(Error::BadInput(format!(
                "nothing was exported, since that would replace what you wrote or edited in {:?}: {}. Move it away, or choose another --to",
                self.path,
                in_the_way.join(", ")
            )));
        }
        // Old and new texts are both listed meanwhile, so that after a kill each file still counts as exported.
        self.exported.extend(files.iter().map(|(name, text)| entry(name, text)));
        self.put_list()?;
        for (name, text) in files {
            self.put(name, text)?;
            self.exported.retain(|line| line.split_once(' ').is_some_and(|(_, own)| own != name));
            self.exported.insert(entry(name, text));
        }
        self.remove_old_tests(files);
        self.put_list()
    }

    /// Flows are numbered and specs are named for areas, so one that is left over would test what
    /// the app no longer does. JUnit classes stay, since they may be from a run on other classes.
    fn remove_old_tests(&mut self, files: &[(String, String)]) {
        let kind_of = |name: &str| {
            let ends_so = |ending: &&str| name.ends_with(ending) && !name.contains('/');
            [".yaml", ".spec.ts"].into_iter().find(ends_so)
        };
        let kinds = BTreeSet::from_iter(files.iter().filter_map(|(name, _)| kind_of(name)));
        self.exported.retain(|line| {
            let name = line.split_once(' ').map_or("", |(_, name)| name);
            let is_old = kind_of(name).is_some_and(|kind| kinds.contains(kind))
                && files.iter().all(|(new, _)| new != name);
            let path = self.path.join(name);
            let is_unedited =
                || fs::read_to_string(&path).is_ok_and(|text| entry(name, &text) == *line);
            !(is_old && is_unedited() && fs::remove_file(&path).is_ok())
        });
    }

    fn is_free(&self, name: &str, new: &str) -> bool {
        let is_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        is_inside
            && match fs::read_to_string(self.path.join(name)) {
                Ok(old) => old == new || self.exported.contains(&entry(name, &old)),
                Err(error) => error.kind() == ErrorKind::NotFound,
            }
    }

    fn put_list(&self) -> Result<(), Error> {
        self.put(LIST, &self.exported.iter().flat_map(|line| [line, "\n"]).collect::<String>())
    }

    fn put(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        atomic::write(&path, text).map_err(|error| {
            Error::CouldNotRun(format!(
                "cannot write {path:?}: {error}. Check the disk's space and permissions"
            ))
        })
    }
}

/// Git may have changed the line endings, which is no edit.
fn entry(name: &str, text: &str) -> String {
    format!("{:016x} {name}", Fingerprint::default().and_text(&text.replace("\r\n", "\n")).0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_export_replaces_its_own_files_but_none_that_a_person_wrote_or_edited() {
        let folder = tempfile::tempdir().unwrap();
        let export = |files: &[(&str, &str)]| {
            let files: Vec<_> =
                files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
            ExportFolder::open(folder.path())?.write(&files)
        };
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        export(&[("tests/a", "first"), ("b", "first")]).unwrap();
        export(&[("tests/a", "second")]).unwrap();
        export(&[("b", "second")]).unwrap();

        fs::write(folder.path().join("b"), "edited").unwrap();
        fs::write(folder.path().join("c"), "mine").unwrap();
        let refusal = export(&[("tests/a", "third"), ("b", "third"), ("c", "third")]).unwrap_err();
        assert!(refusal.to_string().contains(": b, c."), "{refusal}");
        assert_eq!([read("tests/a"), read("b"), read("c")], ["second", "edited", "mine"]);
    }
}
