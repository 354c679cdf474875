//! The folder of a run: its store, and the reports that are written from it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use statewalk_store::{Run, Writer};

use crate::exit::Error;

const STORE: &str = "run.sqlite";
const REPORT: &str = "report.html";
const SUMMARY: &str = "summary.json";
const MAP: &str = "map.dot";
const LCOV: &str = "lcov.info";
/// A new run replaces these, and leaves alone whatever else the user has put there.
const OWN_FILES: [&str; 7] =
    [SUMMARY, REPORT, MAP, LCOV, "run.sqlite-wal", "run.sqlite-shm", STORE];

pub struct RunFolder {
    path: PathBuf,
    /// Held from the first write to the end, so that two runs cannot share the folder.
    lock: Option<File>,
}

impl RunFolder {
    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), lock: None }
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
            Ok(false) if !statewalk_store::is_run(&path.join(STORE)) => {
                return Err(refuse("it holds other files, and is not a statewalk run"));
            }
            Ok(_) => {}
        }
        folder.lock().map_err(|error| refuse(&error.to_string()))?;
        Ok(folder)
    }

    pub fn begin(&mut self) -> io::Result<Writer> {
        fs::create_dir_all(&self.path)?;
        self.lock()?;
        for name in OWN_FILES {
            match fs::remove_file(self.path.join(name)) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Writer::create(&self.path.join(STORE)).map_err(io::Error::other)
    }

    pub fn load(&self) -> Result<Run, Error> {
        statewalk_store::load(&self.path.join(STORE)).map_err(|error| {
            let remedy = match error {
                statewalk_store::Error::NotARun => ". Give the folder that --out named",
                _ => "",
            };
            Error::BadInput(format!("cannot read {:?}: {error}{remedy}", self.path))
        })
    }

    /// Returns the path of the HTML report.
    pub fn write_reports(&self, run: &Run) -> Result<PathBuf, Error> {
        self.replace(SUMMARY, &statewalk_report::summary_json(&run.record))?;
        self.replace(MAP, &statewalk_report::dot(&run.record))?;
        if let Some(lcov) = statewalk_report::lcov(&run.record) {
            self.replace(LCOV, &lcov)?;
        }
        self.replace(REPORT, &statewalk_report::html(&run.record, &run.pictures))?;
        Ok(std::path::absolute(self.path.join(REPORT))?)
    }

    /// No reader ever sees half a file.
    fn replace(&self, name: &str, text: &str) -> io::Result<()> {
        let draft = self.path.join(format!(".{name}.new"));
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
