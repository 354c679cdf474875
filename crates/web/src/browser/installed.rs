//! Finds the installed browsers, tells their kinds and versions, and starts the first that works, in
//! a profile folder of its own.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs, io, path};

use statewalk_core::Budget;
use statewalk_process::{Process, WorkDir};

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
fn prepare_profile(program: &Path, kind: BrowserKind) -> io::Result<(WorkDir, Command)> {
    let snap_folder = snap_folder(program);
    let is_too_long = path::absolute(env::temp_dir())?.as_os_str().len() > MAX_TEMP_DIR_BYTES;
    let profile = match &snap_folder {
        Some(folder) => WorkDir::within(folder, PURPOSE)?,
        // If /tmp is read-only, the headless shell still works, since it has no such socket.
        None if kind == BrowserKind::Chromium && is_too_long => {
            WorkDir::within(Path::new(SHORT_TEMP_DIR), PURPOSE)
                .or_else(|_| WorkDir::new(PURPOSE))?
        }
        None => WorkDir::new(PURPOSE)?,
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

const VERSION_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BrowserKind {
    Chromium,
    Firefox,
}

impl BrowserKind {
    pub const ALL: [Self; 2] = [Self::Chromium, Self::Firefox];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
        }
    }

    /// By the file's name, or else, as for a wrapper script, by what it says its version is.
    pub fn of(path: &Path) -> Self {
        let by_name = path.file_name().and_then(|name| Self::named_in(&name.to_string_lossy()));
        by_name.or_else(|| Self::named_in(&version_of(path)?)).unwrap_or(Self::Chromium)
    }

    fn named_in(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        match (text.contains("firefox"), text.contains("chrom") || text.contains("edge")) {
            (true, false) => Some(Self::Firefox),
            (false, true) => Some(Self::Chromium),
            _ => None,
        }
    }
}

/// The last line that it prints, since warnings come first.
pub(super) fn version_of(path: &Path) -> Option<String> {
    let work_dir = WorkDir::new("browser").ok()?;
    let mut command = work_dir.command(path);
    command.arg("--version").env("TMPDIR", work_dir.folder());
    let mut process = Process::start(command, work_dir).ok()?;
    process.exit_within(VERSION_TIMEOUT);
    process.log().trim_end().lines().next_back().map(str::to_owned)
}

/// From here on, the DevTools protocol takes a cookie's `partitionKey` as an object. The newest page
/// API that the scripts need is `visibilityProperty` of `checkVisibility`, from 121.
const OLDEST_CHROMIUM: u32 = 127;
/// The newest command, `browser.setDownloadBehavior`, is from 149. But in 149, 150 and 151 the wait
/// for a page to settle never ends, so every app would seem to hang. 152 has not been tried.
const OLDEST_FIREFOX: u32 = 153;

/// The browser's name and version, unless it is too old. `product` holds such as
/// `Chrome/156.0.8078.159`.
pub(super) fn check_version(kind: BrowserKind, product: &str) -> Result<String, String> {
    let (name, marks, oldest): (_, &[&str], _) = match kind {
        BrowserKind::Chromium => ("Chromium", &["Chrome/", "Edg/"], OLDEST_CHROMIUM),
        BrowserKind::Firefox => ("Firefox", &["Firefox/", "Firefox "], OLDEST_FIREFOX),
    };
    let after = |mark| product.split_once(mark)?.1.split('.').next()?.parse::<u32>().ok();
    match marks.iter().find_map(after) {
        Some(major) if major < oldest => {
            Err(format!("it is {name} {major}, and statewalk needs {oldest} or newer"))
        }
        Some(major) => Ok(format!("{name} {major}")),
        // A browser with a user agent of its owner's choice may not tell.
        None => Ok(format!("{name} of unknown version")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BROWSER_ADVICE;

    #[test]
    fn only_a_browser_that_is_known_to_be_too_old_is_refused() {
        let read = |kind, product| check_version(kind, product).ok();
        assert_eq!(
            read(BrowserKind::Chromium, "HeadlessChrome/127.0.6533.0").unwrap(),
            "Chromium 127"
        );
        assert_eq!(read(BrowserKind::Chromium, "Edg/126.0.2592.113"), None);
        assert_eq!(
            read(BrowserKind::Firefox, "Gecko/20100101 Firefox/153.0").unwrap(),
            "Firefox 153"
        );
        assert_eq!(read(BrowserKind::Firefox, "Gecko/20100101 Firefox/152.0"), None);
        assert_eq!(read(BrowserKind::Firefox, "Mozilla Firefox 140.12.0esr"), None);
        assert_eq!(read(BrowserKind::Firefox, "Robot").unwrap(), "Firefox of unknown version");
    }

    #[test]
    fn the_advice_and_the_docs_state_the_oldest_versions() {
        for text in [BROWSER_ADVICE, include_str!("../../../../docs/reference/browsers.md")] {
            assert!(text.contains(&format!("Chromium {OLDEST_CHROMIUM} or newer")));
            assert!(text.contains(&format!("Firefox {OLDEST_FIREFOX} or newer")));
        }
    }
}
