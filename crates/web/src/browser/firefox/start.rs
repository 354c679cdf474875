//! Starts Firefox on a profile of its own, and connects to the port that it picks.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use serde_json::{Map, Value, json};
use statewalk_core::Budget;
use statewalk_process::{Process, WorkDir};
use url::Url;

use crate::Settings;
use crate::browser::START_TIMEOUT;
use crate::wire::Transport;

/// In the order in which they are tried.
pub const PROGRAMS: [&str; 3] =
    ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"];
const PREFERENCES: &str = include_str!("../../../firefox/preferences.txt");
/// Keeping the toolbars up to date would take most of the time that a page takes to load.
const NO_TOOLBARS: &str = "#navigator-toolbox, #statuspanel { display: none !important }";
const LISTENING: &str = "WebDriver BiDi listening on ";
const LOG_INTERVAL: Duration = Duration::from_millis(20);

pub fn start(mut command: Command, profile: WorkDir, headed: bool) -> io::Result<Process> {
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

/// The capabilities that any session needs, local or in a Grid.
pub(super) fn session_capabilities(settings: &Settings) -> Value {
    let prompts = json!({ "default": "ignore", "beforeUnload": "accept", "file": "dismiss" });
    json!({ "acceptInsecureCerts": settings.insecure, "unhandledPromptBehavior": prompts })
}

/// For a Grid to start it as `start` does.
pub fn capabilities(settings: &Settings) -> Value {
    let preferences = Map::from_iter(PREFERENCES.lines().filter_map(preference_in));
    let flags = Vec::from_iter((!settings.headed).then_some("--headless"));
    let mut session_capabilities = session_capabilities(settings);
    session_capabilities["browserName"] = "firefox".into();
    session_capabilities["webSocketUrl"] = true.into();
    session_capabilities["moz:firefoxOptions"] = json!({ "args": flags, "prefs": preferences });
    json!({ "alwaysMatch": session_capabilities })
}

fn preference_in(line: &str) -> Option<(String, Value)> {
    let arguments = line.strip_prefix("user_pref(")?.strip_suffix(");")?;
    serde_json::from_str(&format!("[{arguments}]")).ok()
}

pub fn connect(process: &mut Process, budget: &Budget) -> io::Result<Transport> {
    let started = Instant::now();
    while started.elapsed() < START_TIMEOUT && budget.halt().is_none() {
        if process.exit_within(LOG_INTERVAL).is_some() {
            return Err(io::Error::other("it exited"));
        }
        if let Some(address) = address_in(&process.log()) {
            return Transport::web_socket(&address, None, None, START_TIMEOUT);
        }
    }
    Err(io::Error::other("it opened no port for WebDriver BiDi"))
}

/// Only from a line that has been written to its end.
fn address_in(log: &str) -> Option<Url> {
    let (address, _) = log.split_once(LISTENING)?.1.split_once('\n')?;
    Url::parse(address.trim()).ok()?.join("session").ok()
}
