//! Finds the installed browsers, and starts the first that works, in a profile folder of its own.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs, io, path};

use statewalk_core::Budget;
use statewalk_process::{Process, Workplace};

use super::kind::{BrowserKind, version_of};
use super::{chromium, firefox};
use crate::wire::Connection;
use crate::{Error, Settings};

/// The browsers that `--browser` may mean, in the order in which they are tried.
pub(crate) struct Browsers {
    /// Never empty.
    candidates: Vec<Program>,
    pub(super) kind: BrowserKind,
    /// The user has named the program, so there is nothing to install.
    is_named: bool,
    /// A run keeps to one browser, since another could behave differently.
    chosen: OnceLock<usize>,
}

pub(super) fn require_display(headed: bool) -> Result<(), Error> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some());
    if headed && cfg!(target_os = "linux") && !has_display {
        return Err(Error::NoDisplay);
    }
    Ok(())
}

impl Browsers {
    pub fn find(choice: &str, headed: bool) -> Result<Self, Error> {
        require_display(headed)?;
        let family = BrowserKind::named(choice);
        let (kind, candidates) = if let Some(kind) = family {
            (kind, installed(kind, headed))
        } else {
            let path = which::which(choice).map_err(|_| Error::BrowserNotThere(choice.into()))?;
            let kind = BrowserKind::of(&path);
            (kind, vec![Program { path, kind, headed }])
        };
        match kind {
            _ if !candidates.is_empty() => {
                Ok(Self { candidates, kind, is_named: family.is_none(), chosen: OnceLock::new() })
            }
            BrowserKind::Chromium => Err(Error::NoBrowser("Chromium, Chrome or Edge")),
            BrowserKind::Firefox => Err(Error::NoBrowser("Firefox")),
        }
    }

    /// Refuses a command that Firefox cannot carry out.
    pub fn require_chromium(&self, command: &'static str) -> Result<(), Error> {
        if self.kind == BrowserKind::Chromium { Ok(()) } else { Err(Error::NeedsChromium(command)) }
    }

    /// Goes on to the next browser for as long as `start` gives [`Error::BrowserFailed`].
    pub(super) fn first_that_starts<T>(
        &self,
        start: impl Fn(&Program) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(index) = self.chosen.get().or(self.is_named.then_some(&0)) {
            return start(&self.candidates[*index]);
        }
        let mut failures = Vec::new();
        for (index, browser) in self.candidates.iter().enumerate() {
            match start(browser) {
                Err(Error::BrowserFailed { path, reason }) => failures.push((path, reason)),
                Ok(started) => {
                    let chosen = *self.chosen.get_or_init(|| {
                        for (path, reason) in &failures {
                            let other = &browser.path;
                            tracing::warn!("Using {other:?}, as {path:?} did not start: {reason}.");
                        }
                        index
                    });
                    // Another worker may have chosen meanwhile.
                    return if chosen == index {
                        Ok(started)
                    } else {
                        start(&self.candidates[chosen])
                    };
                }
                Err(other) => return Err(other),
            }
        }
        Err(Error::NoBrowserStarted(failures))
    }
}

/// A browser that has several names is listed under the first.
pub(super) fn installed(kind: BrowserKind, headed: bool) -> Vec<Program> {
    let names = match kind {
        BrowserKind::Chromium => chromium::programs(headed),
        BrowserKind::Firefox => firefox::PROGRAMS.to_vec(),
    };
    let mut seen = BTreeSet::new();
    (names.into_iter().filter_map(|name| which::which(name).ok()))
        .filter(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())))
        .map(|path| Program { path, kind, headed })
        .collect()
}

/// Chromium's own message is long, and its advice is for a command line that the user does not have.
const NO_SANDBOX: &str = "it has no usable sandbox, which statewalk turns off only for root. On Ubuntu, Google Chrome has one, and on Debian the package chromium-sandbox. For an app that you trust, --browser may name a script that adds --no-sandbox";

pub(super) struct Program {
    pub path: PathBuf,
    pub kind: BrowserKind,
    pub headed: bool,
}

impl Program {
    pub fn start(
        &self,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<(Process, Connection), Error> {
        let not_started = |error: std::io::Error| self.failure(error.to_string());
        let (profile, command) = prepare_profile(&self.path, self.kind).map_err(not_started)?;
        let (process, transport) = match self.kind {
            BrowserKind::Chromium => {
                chromium::start(command, profile, settings, self.headed).map_err(not_started)?
            }
            BrowserKind::Firefox => {
                let mut process =
                    firefox::start(command, profile, self.headed).map_err(not_started)?;
                match firefox::connect(&mut process, budget) {
                    Ok(transport) => (process, transport),
                    Err(_) if budget.halt().is_some() => return Err(Error::Halted),
                    Err(error) => return Err(self.failed(&error, &process)),
                }
            }
        };
        Ok((process, Connection::over(transport)))
    }

    /// An error that quotes the most relevant line of the browser's log.
    pub fn failed(&self, reason: &dyn Display, process: &Process) -> Error {
        let log = process.log();
        if log.contains("No usable sandbox") {
            return self.failure(NO_SANDBOX.into());
        }
        let mut lines = log.lines().map(str::trim).filter(|line| !line.is_empty());
        let significant =
            lines.clone().find(|line| line.contains("FATAL") || line.contains("DISPLAY"));
        self.failure(match significant.or(lines.next_back()) {
            Some(words) => format!("{reason} ({words:.300})"),
            None => reason.to_string(),
        })
    }

    pub fn failure(&self, reason: String) -> Error {
        Error::BrowserFailed { path: self.path.clone(), reason }
    }
}

const PURPOSE: &str = "browser";
const SHORT_TEMP_DIR: &str = "/tmp";
/// Chromium puts a socket two folders below this one, and dies if the socket's path has more than
/// 107 bytes. The folders' names and the socket's take about 80.
const MAX_TEMP_DIR_BYTES: usize = 24;
const SNAP_COMMANDS: &str = "/snap/bin/";
/// A larger program is no wrapper script.
const MAX_SCRIPT_BYTES: u64 = 1 << 16;

/// The folder, and the command to which the browser's arguments are then added.
fn prepare_profile(program: &Path, kind: BrowserKind) -> io::Result<(Workplace, Command)> {
    let snap_folder = snap_folder(program);
    let is_too_long = path::absolute(env::temp_dir())?.as_os_str().len() > MAX_TEMP_DIR_BYTES;
    let profile = match &snap_folder {
        Some(folder) => Workplace::within(folder, PURPOSE)?,
        // If /tmp is read-only, the headless shell still works, since it has no such socket.
        None if kind == BrowserKind::Chromium && is_too_long => {
            Workplace::within(Path::new(SHORT_TEMP_DIR), PURPOSE)
                .or_else(|_| Workplace::new(PURPOSE))?
        }
        None => Workplace::new(PURPOSE)?,
    };
    // A killed browser cannot clear its temporary files, so they go with the profile. A snap's
    // profile has too long a path for that.
    let temp_dir = if snap_folder.is_some() { Path::new(SHORT_TEMP_DIR) } else { profile.folder() };
    let mut command = profile.command(program);
    // On macOS, Chromium ignores TMPDIR.
    command.env("TMPDIR", temp_dir).env("MAC_CHROMIUM_TMPDIR", temp_dir);
    Ok((profile, command))
}

/// A snap has a /tmp of its own. This is a folder that both it and statewalk see.
fn snap_folder(program: &Path) -> Option<PathBuf> {
    let name = snap_name(program)?;
    let folder = env::home_dir()?.join("snap").join(name).join("common");
    // snapd makes the folder when the user first runs the snap.
    if !folder.is_dir() {
        version_of(program);
    }
    folder.is_dir().then_some(folder)
}

/// Ubuntu's /usr/bin/firefox and /usr/bin/chromium-browser are scripts that run a snap's command.
fn snap_name(program: &Path) -> Option<String> {
    let name_in = |text: &str| {
        let letters = text.split_once(SNAP_COMMANDS)?.1.chars();
        let name = letters.take_while(|it| it.is_ascii_alphanumeric() || "-_".contains(*it));
        Some(String::from_iter(name)).filter(|name| !name.is_empty())
    };
    name_in(program.to_str()?).or_else(|| name_in(fs::read_link(program).ok()?.to_str()?)).or_else(
        || {
            fs::metadata(program).ok().filter(|file| file.len() <= MAX_SCRIPT_BYTES)?;
            name_in(&fs::read_to_string(program).ok()?)
        },
    )
}
