//! A baseline on disk: reading and replacing it, and its settings, whose paths start from the file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use statewalk_core::baseline::{Baseline, Decision, Masks, WILDCARD};
use statewalk_heuristics::Secrets;
use statewalk_heuristics::secrets::{MARK, keys_in_lines, tokens_in_url};

use crate::atomic;
use crate::config::joined;
use crate::exit::Error;

/// The setting that every kind of target has.
const MASKS: &str = "masks";

pub struct BaselineFile {
    /// As the user gave it.
    pub path: PathBuf,
    /// Empty if the file is not there yet.
    pub baseline: Baseline,
    /// What the file says, before any secret is hidden, as statewalk would write it. Empty for an older format.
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
        Ok(file)
    }

    /// Whoever reads a file calls this, once its target is known.
    pub fn scrubbed(mut self, scrubbing: Scrubbing) -> Self {
        hide_secrets(&mut self.baseline, scrubbing);
        self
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

/// What a baseline stores of a target's settings.
pub fn without_defaults<T: Default + Serialize>(settings: &T) -> BTreeMap<String, Value> {
    let defaults = json!(T::default());
    let Value::Object(all) = json!(settings) else { return BTreeMap::new() };
    all.into_iter().filter(|(name, value)| defaults.get(name) != Some(value)).collect()
}

/// How many outcomes have this decision.
pub fn outcomes(baseline: &Baseline, decision: Decision) -> usize {
    let all = baseline.states.values().flat_map(|state| state.outcomes.values());
    all.filter(|outcome| outcome.decision == decision).count()
}

fn holds_nothing(baseline: &Baseline) -> bool {
    outcomes(baseline, Decision::Accepted) + outcomes(baseline, Decision::Rejected) == 0
}

/// How a target takes secrets out of what it observes, which its baselines must match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scrubbing {
    /// What it observes is compared as it is.
    None,
    /// It may find fewer secrets than a baseline's lines show, so each becomes a wildcard.
    Partial,
    /// It finds the same ones, so each becomes the mark that the target puts in its place.
    Exact,
}

/// Recording has masked the most random parts of a key, as in `<*>.<*>.<*>` for a JWT. With this in
/// each wildcard's place it has its shape again, whichever part that was.
const SAMPLE: &str = "eyJ0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6";

/// Hides the secrets in a baseline. One from an earlier release holds what the drivers now scrub,
/// and would otherwise differ from an app that has not changed.
///
/// The subject stays whole, so that such a baseline still opens its app.
pub fn hide_secrets(baseline: &mut Baseline, scrubbing: Scrubbing) {
    if scrubbing == Scrubbing::None {
        return;
    }
    let is_exact = scrubbing == Scrubbing::Exact;
    let mut secrets = Secrets::default();
    let tokens = tokens_in_url(&baseline.subject).into_iter().flat_map(|token| token.secrets);
    secrets.add(&Vec::from_iter(tokens));
    let scrubbed = |mut text: String| {
        secrets.scrub(&mut text);
        text
    };
    let hide_in = |lines: &mut [String], keys: &[String]| {
        for line in lines {
            let mark = if is_exact && !line.contains(WILDCARD) { MARK } else { WILDCARD };
            let hidden = line.split(MARK).map(|piece| {
                let piece = keys.iter().fold(filled(piece), |piece, key| piece.replace(key, MARK));
                scrubbed(piece).replace(MARK, mark).replace(SAMPLE, WILDCARD)
            });
            *line = Vec::from_iter(hidden).join(MARK);
        }
    };

    let mut all_keys = Vec::new();
    for stop in baseline.tours.iter_mut().flat_map(|tour| &mut tour.stops) {
        let keys = keys_in_lines(&Vec::from_iter(stop.lines.iter().map(|line| filled(line))));
        hide_in(&mut stop.lines, &keys);
        secrets.scrub(&mut stop.key);
        secrets.scrub(&mut stop.state);
        all_keys.extend(keys);
    }
    all_keys.sort();
    all_keys.dedup();
    for (name, mut state) in std::mem::take(&mut baseline.states) {
        hide_in(&mut state.reach, &all_keys);
        for (key, mut outcome) in std::mem::take(&mut state.outcomes) {
            hide_in(std::slice::from_mut(&mut outcome.label), &all_keys);
            outcome.leads_to = outcome.leads_to.map(scrubbed);
            state.outcomes.insert(scrubbed(key), outcome);
        }
        baseline.states.insert(scrubbed(name), state);
    }
    let mut volatile_lines = Vec::from_iter(std::mem::take(&mut baseline.volatile_lines));
    hide_in(&mut volatile_lines, &all_keys);
    baseline.volatile_lines.extend(volatile_lines);
    for mut finding in std::mem::take(&mut baseline.findings) {
        secrets.scrub(&mut finding.message);
        finding.after.iter_mut().for_each(|key| _ = secrets.scrub(key));
        baseline.findings.insert(finding);
    }
}

fn filled(line: &str) -> String {
    line.replace(WILDCARD, SAMPLE)
}
