//! The reports that go where a CI job asks for them.

use std::env;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use statewalk_core::Record;
use statewalk_report::{Commands, Presentation, junit, markdown};

use super::terminal::escape_ci_commands;
use crate::atomic::{self, resolved};
use crate::config::Config;
use crate::exit::Error;

/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 4096;

#[derive(Args, Default)]
pub struct CiFiles {
    /// Write the findings and changes to this file too, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a summary in Markdown to this file too. $GITHUB_STEP_SUMMARY is appended to
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

impl CiFiles {
    /// Adds those of the config. Fails if writing one would destroy something else.
    pub fn or_keys(self, config: &Config) -> Result<Self, Error> {
        let junit = self.junit.or(config.junit.clone());
        let markdown = self.markdown.or(config.markdown.clone());
        if let Some(path) = &junit {
            check_replaceable("--junit", path, "a JUnit report", is_junit)?;
        }
        if let Some(path) = &markdown {
            let is_summary = |head: &str| head.starts_with("## statewalk: ");
            check_replaceable("--markdown", path, "a summary of statewalk's", is_summary)?;
            if !is_appended_to(path) && junit.as_deref().map(resolved) == Some(resolved(path)) {
                return Err(Error::BadInput(format!(
                    "--junit and --markdown both name {path:?}. Give each its own file"
                )));
            }
        }
        Ok(Self { junit, markdown })
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> + use<'_> {
        self.junit.iter().chain(&self.markdown)
    }

    pub fn write(
        &self,
        record: &Record,
        presentation: Presentation,
        commands: &Commands,
    ) -> Result<(), Error> {
        self.junit.iter().try_for_each(|path| put(path, &junit(record, presentation)))?;
        self.markdown
            .iter()
            .try_for_each(|path| put(path, &markdown(record, presentation, commands)))
    }
}

fn check_replaceable(
    flag: &str,
    path: &Path,
    kind: &str,
    is_of_the_kind: fn(&str) -> bool,
) -> Result<(), Error> {
    if path.is_dir() {
        return Err(Error::BadInput(format!(
            "{path:?} is a folder. Give {flag} the name of a file"
        )));
    } else if !path.exists() || is_appended_to(path) {
        return Ok(());
    }
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    let head = String::from_utf8_lossy(&head);
    let text = head.trim_start_matches('\u{feff}').trim_start();
    let why = match read {
        Ok(length) if is_of_the_kind(text) || (text.is_empty() && (length as u64) < HEAD_BYTES) => {
            return Ok(());
        }
        Ok(_) => format!("is not {kind}"),
        Err(error) => format!("cannot be read ({error})"),
    };
    Err(Error::BadInput(format!(
        "{flag} would replace {path:?}, which {why}. Give another name, or remove that file"
    )))
}

/// By the root element, since the configs of test runners have such elements further in.
fn is_junit(head: &str) -> bool {
    let root = head.split('<').skip(1).find(|tag| !tag.starts_with(['?', '!']));
    head.starts_with('<') && root.is_some_and(|tag| tag.starts_with("testsuite"))
}

fn is_appended_to(path: &Path) -> bool {
    // Other commands of the job's step write to its summary too.
    let is_shared = env::var_os("GITHUB_STEP_SUMMARY")
        .is_some_and(|summary| resolved(Path::new(&summary)) == resolved(path));
    // The shell may have sent one of these to a plain file.
    let streams = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    is_shared
        || streams.iter().any(|stream| path.starts_with(stream))
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

fn put(path: &Path, text: &str) -> Result<(), Error> {
    // Jobs print these files, and JUnit has a command of its own.
    let text = escape_ci_commands(text);
    let written = match path.to_str() {
        // Opened anew, a plain file would have a second position, and what follows would overwrite this.
        Some("/dev/stdout") => io::stdout().write_all(text.as_bytes()),
        Some("/dev/stderr") => io::stderr().write_all(text.as_bytes()),
        _ if is_appended_to(path) => append(path, &text),
        _ => atomic::write(path, text),
    };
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
