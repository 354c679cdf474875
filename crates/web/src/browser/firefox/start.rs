//! Finds Firefox, starts it on a profile of its own, and connects to the port that it picks.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use statewalk_core::Budget;
use statewalk_process::{Process, Workplace};
use url::Url;

use crate::Error;
use crate::browser::program::START_PATIENCE;
use crate::browser::wire::Transport;

const NAMES: [&str; 3] =
    ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"];
const PREFERENCES: &str = include_str!("../../../firefox/preferences.txt");
/// Keeping the toolbars up to date would take most of the time that a page takes to load.
const NO_TOOLBARS: &str = "#navigator-toolbox, #statuspanel { display: none !important }";
const LISTENING: &str = "WebDriver BiDi listening on ";
const LOG_INTERVAL: Duration = Duration::from_millis(20);

pub fn find() -> Result<PathBuf, Error> {
    NAMES.iter().find_map(|name| which::which(name).ok()).ok_or(Error::NoFirefox)
}

pub fn start(mut command: Command, profile: Workplace, headed: bool) -> io::Result<Process> {
    fs::write(profile.folder().join("user.js"), PREFERENCES)?;
    if !headed {
        fs::create_dir(profile.folder().join("chrome"))?;
        fs::write(profile.folder().join("chrome/userChrome.css"), NO_TOOLBARS)?;
    }
    command
        .arg("--profile")
        .arg(profile.folder())
        .args(["--no-remote", "--remote-debugging-port=0"])
        .args((!headed).then_some("--headless"))
        .arg("about:blank")
        .env("MOZ_CRASHREPORTER_DISABLE", "1")
        // Without it, the preference that keeps Firefox from fetching its settings is ignored.
        .env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
    Process::start(command, profile)
}

pub fn connect(process: &mut Process, budget: &Budget) -> io::Result<Transport> {
    let started = Instant::now();
    while started.elapsed() < START_PATIENCE && budget.halt().is_none() {
        if process.exit_within(LOG_INTERVAL).is_some() {
            return Err(io::Error::other("it exited"));
        }
        if let Some(address) = address_in(&process.log()) {
            return Transport::web_socket(&address, START_PATIENCE);
        }
    }
    Err(io::Error::other("it opened no port for WebDriver BiDi"))
}

/// Only from a line that has been written to its end.
fn address_in(log: &str) -> Option<Url> {
    let (address, _) = log.split_once(LISTENING)?.1.split_once('\n')?;
    Url::parse(address.trim()).ok()?.join("session").ok()
}
