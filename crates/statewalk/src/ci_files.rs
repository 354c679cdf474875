//! The reports that go where a CI job asks for them.

use std::env;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use statewalk_core::Record;

use crate::args::CiArguments;
use crate::atomic::{self, resolved};
use crate::config::Config;
use crate::exit::Error;

#[derive(Default)]
pub struct CiFiles {
    junit: Option<PathBuf>,
    markdown: Option<PathBuf>,
}

impl CiFiles {
    pub fn new(flags: CiArguments, config: &Config) -> Result<Self, Error> {
        let files = Self {
            junit: flags.junit.or(config.junit.clone()),
            markdown: flags.markdown.or(config.markdown.clone()),
        };
        let folder = files.paths().find(|path| path.is_dir()).cloned();
        match folder {
            Some(folder) => Err(Error::BadInput(format!(
                "{folder:?} is a folder. Give --junit and --markdown the name of a file"
            ))),
            None => Ok(files),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> + use<'_> {
        self.junit.iter().chain(&self.markdown)
    }

    pub fn write(&self, record: &Record) -> Result<(), Error> {
        self.junit.iter().try_for_each(|path| put(path, &statewalk_report::junit(record)))?;
        self.markdown.iter().try_for_each(|path| put(path, &statewalk_report::markdown(record)))
    }
}

fn put(path: &Path, text: &str) -> Result<(), Error> {
    // Other commands of the job's step write to its summary too.
    let is_shared = env::var_os("GITHUB_STEP_SUMMARY")
        .is_some_and(|summary| resolved(Path::new(&summary)) == resolved(path));
    let is_device = fs::metadata(path).is_ok_and(|found| !found.is_file());
    let written =
        if is_shared || is_device { append(path, text) } else { atomic::write(path, text) };
    written.map_err(|error| {
        Error::CouldNotRun(format!(
            "cannot write {path:?}: {error}. The run is saved, so `statewalk report` can write it elsewhere"
        ))
    })
}

fn append(path: &Path, text: &str) -> io::Result<()> {
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
    write!(file, "{gap}{text}")
}
