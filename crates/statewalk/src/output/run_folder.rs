//! The folder of a run: its store, and the reports that are written from it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use statewalk_core::{Entry, PictureOf, Record};
use statewalk_heuristics::secrets::without_tokens;
use statewalk_store::{Run, Writer, draft_of, is_run};

use super::ci_files::CiFiles;
use super::commands::commands_for;
use crate::atomic::{resolved, survive_size_limit};
use crate::exit::Error;
use crate::targets::profile::Profile;

const STORE: &str = "run.sqlite";
const REPORT: &str = "report.html";
const SUMMARY: &str = "summary.json";
const MAP: &str = "map.dot";
const LCOV: &str = "lcov.info";
/// A run replaces these and the store, and leaves alone whatever else the user has put there.
const REPORTS: [&str; 4] = [SUMMARY, REPORT, MAP, LCOV];

pub struct RunFolder {
    pub path: PathBuf,
    /// Held from the first write to the end, so that two runs cannot share the folder.
    lock: Option<File>,
    pub ci: CiFiles,
    /// The pictures that a resumed run came with. `None` for a new run.
    resumed_pictures: Option<BTreeSet<PictureOf>>,
}

impl RunFolder {
    pub fn at(path: &Path) -> Self {
        survive_size_limit();
        Self { path: path.into(), lock: None, ci: CiFiles::default(), resumed_pictures: None }
    }

    /// These are written whenever the reports are.
    pub fn with_ci(self, ci: CiFiles) -> Result<Self, Error> {
        let is_own = |path: &&PathBuf| self.own_files().any(|own| resolved(&own) == resolved(path));
        if let Some(path) = ci.paths().find(is_own) {
            return Err(Error::BadInput(format!(
                "{path:?} is one of the run's own files. Give --junit and --markdown another name"
            )));
        }
        Ok(Self { ci, ..self })
    }

    /// Fails if the baseline is a file that a run writes.
    pub fn refuse_to_overwrite(&self, baseline: &Path) -> Result<(), Error> {
        let mut written = self.own_files().chain(self.ci.paths().cloned());
        if written.any(|path| resolved(&path) == resolved(baseline)) {
            return Err(Error::BadInput(format!(
                "a run would write over the baseline {baseline:?}. Give one of them another name"
            )));
        }
        Ok(())
    }

    /// Fails unless the folder is missing, empty or an earlier run. Nothing is written yet.
    pub fn for_new_run(path: &Path) -> Result<Self, Error> {
        let refuse = |why: &str| {
            Error::BadInput(format!("cannot put the run in {path:?}: {why}. Choose another --out"))
        };
        let mut folder = Self::at(path);
        match fs::read_dir(path).map(|mut entries| entries.next().is_none()) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(folder),
            Err(error) => return Err(refuse(&error.to_string())),
            Ok(false) if !is_run(&folder.store()) && !draft_of(&folder.store()).exists() => {
                return Err(refuse("it holds other files, and is not a statewalk run"));
            }
            Ok(_) => {}
        }
        folder.lock().map_err(|error| refuse(&error.to_string()))?;
        Ok(folder)
    }

    /// The run that a new one would replace. One that cannot be read is of no use to anyone.
    pub fn earlier_run(&self) -> Option<Record> {
        statewalk_store::load_to_resume(&self.store()).ok().map(|(record, _)| record)
    }

    /// Takes the folder's lock, and then reads its record.
    pub fn load_to_resume(&mut self) -> Result<Record, Error> {
        if self.path.is_dir() {
            self.lock().map_err(|error| {
                Error::BadInput(format!(
                    "cannot resume {:?}: {error}. Wait until it has ended",
                    self.path
                ))
            })?;
        }
        let (record, pictures) = statewalk_store::load_to_resume(&self.store())
            .map_err(|error| self.unreadable(&error))?;
        self.resumed_pictures = Some(pictures);
        Ok(record)
    }

    pub fn is_resumed(&self) -> bool {
        self.resumed_pictures.is_some()
    }

    pub fn had_picture(&self, of: &PictureOf) -> bool {
        self.resumed_pictures.as_ref().is_some_and(|pictures| pictures.contains(of))
    }

    /// Adds these entries to a resumed run. Otherwise they begin one, which replaces any earlier run.
    pub fn writer(&mut self, first: &[Entry]) -> io::Result<Writer> {
        if !self.is_resumed() {
            fs::create_dir_all(&self.path)?;
            self.lock()?;
            self.remove_reports()?;
            return Writer::create(&self.store(), first).map_err(io::Error::other);
        }
        let mut writer = Writer::append(&self.store()).map_err(io::Error::other)?;
        self.remove_reports()?;
        first.iter().try_for_each(|entry| writer.add_event(entry)).map_err(io::Error::other)?;
        Ok(writer)
    }

    pub fn load(&self) -> Result<Run, Error> {
        let mut run =
            statewalk_store::load(&self.store()).map_err(|error| self.unreadable(&error))?;
        // Earlier releases stored the whole URL.
        run.record.info.subject = without_tokens(&run.record.info.subject);
        Ok(run)
    }

    /// Returns the path of the HTML report.
    pub fn write_reports(&self, run: &Run, profile: &Profile) -> Result<PathBuf, Error> {
        let (presentation, commands) =
            (profile.presentation, commands_for(&run.record, &self.path, profile));
        self.replace(SUMMARY, &statewalk_report::summary_json(&run.record, presentation))?;
        self.replace(MAP, &statewalk_report::dot(&run.record, presentation))?;
        if let Some(lcov) = statewalk_report::lcov(&run.record) {
            self.replace(LCOV, &lcov)?;
        }
        self.replace(
            REPORT,
            &statewalk_report::html(&run.record, &run.pictures, presentation, &commands),
        )?;
        self.ci.write(&run.record, presentation, &commands)?;
        Ok(std::path::absolute(self.path.join(REPORT))?)
    }

    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let reports = REPORTS.into_iter().flat_map(|name| [self.path.join(name), self.draft(name)]);
        reports.chain([self.store()])
    }

    fn store(&self) -> PathBuf {
        self.path.join(STORE)
    }

    fn unreadable(&self, error: &statewalk_store::Error) -> Error {
        let remedy = match error {
            statewalk_store::Error::NotARun if draft_of(&self.store()).exists() => {
                ", since it was killed before anything was saved. Start it again"
            }
            statewalk_store::Error::NotARun => ". Give the folder that --out named",
            _ => "",
        };
        let message = format!("cannot read {:?}: {error}{remedy}", self.path);
        if error.is_the_disks_fault() {
            return Error::CouldNotRun(format!(
                "{message}. Check the disk's space and permissions"
            ));
        }
        Error::BadInput(message)
    }

    /// After a kill, they would pass for those of the run that was killed.
    fn remove_reports(&self) -> io::Result<()> {
        for path in REPORTS.into_iter().flat_map(|name| [self.path.join(name), self.draft(name)]) {
            match fs::remove_file(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    fn draft(&self, name: &str) -> PathBuf {
        self.path.join(format!(".{name}.new"))
    }

    /// No reader ever sees half a file.
    fn replace(&self, name: &str, text: &str) -> io::Result<()> {
        let draft = self.draft(name);
        let written =
            fs::write(&draft, text).and_then(|()| fs::rename(&draft, self.path.join(name)));
        written.inspect_err(|_| _ = fs::remove_file(&draft))
    }

    fn lock(&mut self) -> io::Result<()> {
        if self.lock.is_none() {
            let folder = File::open(&self.path)?;
            // Some network file systems have no locks, which is no reason to refuse.
            if let Err(TryLockError::WouldBlock) = folder.try_lock() {
                return Err(io::Error::other("another statewalk is writing there"));
            }
            self.lock = Some(folder);
        }
        Ok(())
    }
}
