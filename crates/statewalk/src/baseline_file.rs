//! A baseline on disk: reading and replacing it, and its settings, whose paths start from the file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use statewalk_core::baseline::{Baseline, Masks, Standing};
use statewalk_core::{Record, RunInfo};

use crate::config::joined;
use crate::exit::Error;
use crate::{atomic, baseline_secrets};

/// The setting that every kind of target has.
pub const MASKS: &str = "masks";

pub struct BaselineFile {
    /// As the user gave it.
    pub path: PathBuf,
    /// Empty if the file is not there yet. Any keys that the file holds are hidden.
    pub baseline: Baseline,
    /// What the file says, with those keys, as statewalk would write it. Empty for an older format.
    canonical_text: String,
    text: String,
}

impl BaselineFile {
    pub fn absent(path: &Path) -> Self {
        let (baseline, canonical_text, text) = Default::default();
        Self { path: path.into(), baseline, canonical_text, text }
    }

    /// For checking. `target` is the kind that is wanted, if any is.
    pub fn read(path: &Path, target: Option<&str>) -> Result<Self, Error> {
        let file = Self::read_if_there(path, target)?;
        if !file.is_there() {
            return Err(Error::BadInput(format!(
                "{}: there is no such baseline. Make it with `statewalk accept RUN --baseline FILE`",
                path.display()
            )));
        }
        if holds_nothing(&file.baseline) {
            let cause = "it holds no outcome, so any check would pass. Accept a run into it";
            return Err(file.bad_at(1, cause));
        }
        Ok(file)
    }

    pub fn read_if_there(path: &Path, target: Option<&str>) -> Result<Self, Error> {
        let mut file = Self::absent(path);
        let unreadable = |cause: &dyn Display| {
            Error::BadInput(format!("{}: {cause}. Give the baseline's file", path.display()))
        };
        let bytes = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(file),
            Ok(found) if found.is_dir() => return Err(unreadable(&"it is a folder")),
            // Reading a pipe or a device might never end.
            Ok(found) if !found.is_file() => return Err(unreadable(&"it is not a plain file")),
            _ => fs::read(path).map_err(|error| unreadable(&error))?,
        };
        file.text = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.split(|byte| *byte == b'\n').count();
            file.bad_at(line, "it is not UTF-8 text. Save it as UTF-8, or restore it from git")
        })?;
        file.baseline = Baseline::from_text(&file.text, target)
            .map_err(|malformed| file.bad_at(malformed.line, malformed.cause))?;
        if Baseline::has_latest_format(&file.text) {
            file.canonical_text = file.baseline.to_text();
        }
        baseline_secrets::hide(&mut file.baseline);
        Ok(file)
    }

    pub fn is_there(&self) -> bool {
        !self.text.is_empty()
    }

    /// A file that would say the same is left alone, with its line endings and comments.
    pub fn replace(&self, new: &Baseline) -> Result<(), Error> {
        let path = self.path.display();
        if holds_nothing(new) {
            return Err(Error::CouldNotRun(format!(
                "{path} was not written, since there is no outcome to keep: none was accepted, or none was the same twice. Mask what varies, or give a --reset-command"
            )));
        }
        if self.says_the_same_as(new) {
            return Ok(());
        }
        atomic::write(&self.path, new.to_text()).map_err(|error| {
            Error::CouldNotRun(format!(
                "cannot write {path}: {error}. It is as it was. Check the disk's space and permissions"
            ))
        })
    }

    pub fn says_the_same_as(&self, new: &Baseline) -> bool {
        self.canonical_text == new.to_text()
    }

    /// The target's defaults, with the stored settings over them.
    pub fn settings<T: Default + Serialize + DeserializeOwned>(&self) -> Result<T, Error> {
        let (mut all, mut settings) = (json!(T::default()), T::default());
        for (name, value) in &self.baseline.settings {
            let bad = |cause: String| self.bad_line(&format!("setting {name} "), cause);
            match all.get_mut(name) {
                Some(slot) => *slot = value.clone(),
                None if name == MASKS => continue,
                None => {
                    return Err(bad(format!(
                        "this statewalk has no setting {name:?}. Upgrade it, or remove the line"
                    )));
                }
            }
            settings = T::deserialize(&all).map_err(|error| {
                bad(format!("the setting {name:?} is wrong: {error}. Restore the file from git"))
            })?;
        }
        Ok(settings)
    }

    /// The stored masks and `more`: as patterns, and compiled.
    pub fn masks(&self, more: &[String]) -> Result<(Vec<String>, Masks), Error> {
        let bad = |cause: String| self.bad_line(&format!("setting {MASKS} "), cause);
        let stored = self.baseline.settings.get(MASKS).cloned().unwrap_or(json!([]));
        let stored: Vec<String> = serde_json::from_value(stored)
            .map_err(|_| bad("the masks are not a list of texts, such as [\"a\", \"b\"]".into()))?;
        Masks::new(&stored).map_err(bad)?;
        let patterns = joined(stored, more);
        let masks = Masks::new(&patterns).map_err(Error::BadInput)?;
        Ok((patterns, masks))
    }

    /// A path as the file holds it.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let relative = pathdiff::diff_paths(atomic::resolved(path), self.folder());
        match relative {
            Some(relative) if relative.as_os_str().is_empty() => ".".into(),
            relative => relative.unwrap_or(path.into()),
        }
    }

    /// A path of the file's, as it works from anywhere.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        atomic::resolved(&self.folder().join(path))
    }

    /// Notes in a new run that it checks this file.
    pub fn note_in(&self, info: &mut RunInfo) {
        info.set_baseline(&atomic::resolved(&self.path).to_string_lossy());
    }

    /// The error for the first line that starts so.
    pub fn bad_line(&self, start: &str, cause: impl Display) -> Error {
        let index = self.text.lines().position(|line| line.trim_start().starts_with(start));
        self.bad_at(index.unwrap_or_default() + 1, cause)
    }

    fn bad_at(&self, line: usize, cause: impl Display) -> Error {
        Error::BadInput(format!("{}:{line}: {cause}", self.path.display()))
    }

    fn folder(&self) -> PathBuf {
        let mut folder = atomic::resolved(&self.path);
        folder.pop();
        folder
    }
}

/// The baseline that the run was started to check.
pub fn checked_by(record: &Record) -> Option<&Path> {
    file_checked_in(&record.info)
}

pub fn file_checked_in(info: &RunInfo) -> Option<&Path> {
    info.baseline().map(Path::new)
}

/// What a baseline stores of a target's settings.
pub fn without_defaults<T: Default + Serialize>(settings: &T) -> BTreeMap<String, Value> {
    let defaults = json!(T::default());
    let Value::Object(all) = json!(settings) else { return BTreeMap::new() };
    all.into_iter().filter(|(name, value)| defaults.get(name) != Some(value)).collect()
}

/// How many outcomes have this standing.
pub fn outcomes(baseline: &Baseline, standing: Standing) -> usize {
    let all = baseline.states.values().flat_map(|state| state.outcomes.values());
    all.filter(|outcome| outcome.standing == standing).count()
}

fn holds_nothing(baseline: &Baseline) -> bool {
    outcomes(baseline, Standing::Accepted) + outcomes(baseline, Standing::Rejected) == 0
}
