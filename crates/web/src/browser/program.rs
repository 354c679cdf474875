//! Finds a browser, starts it, and makes sure that it ends.

use std::path::PathBuf;
use std::{env, io};

use rustix::process::geteuid;
use statewalk_process::Workplace;

use super::connection::Connection;
use crate::{Error, Settings};

/// These reset in half the time, but cannot show a window.
const HEADLESS_SHELLS: [&str; 2] = ["chromium-headless-shell", "chrome-headless-shell"];
const FULL_BROWSERS: [&str; 9] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

const FLAGS: &[&str] = &[
    // Over a pipe there is no port for others to find, and the browser ends when statewalk does.
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-sync",
    "--disable-quic",
    "--no-pings",
    "--disable-features=BackForwardCache,RenderDocument,DeferRendererTasksAfterInput,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,PaintHolding,HttpsUpgrades,NetworkTimeServiceQuerying,Prerender2,IsolateSandboxedIframes,OverscrollHistoryNavigation,TouchpadOverscrollHistoryNavigation",
    // Frames of other origins stay in the page's process, where one session reaches them.
    "--disable-site-isolation-trials",
    // Without a screen the browser reports no mouse, and pages leave out their hover styles.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--disable-popup-blocking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--disable-smooth-scrolling",
    "--disable-dev-shm-usage",
    "--allow-pre-commit-input",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
];

pub(crate) struct Browser {
    path: PathBuf,
    headed: bool,
}

impl Browser {
    pub fn find(choice: &str, headed: bool) -> Result<Self, Error> {
        let has_display =
            ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some());
        if headed && cfg!(target_os = "linux") && !has_display {
            return Err(Error::NoDisplay);
        }
        let path = match choice {
            "firefox" => return Err(Error::UnsupportedBrowser),
            "chromium" => {
                let mut names = HEADLESS_SHELLS.iter().filter(|_| !headed).chain(&FULL_BROWSERS);
                let package = if headed { "chromium" } else { "chromium-headless-shell" };
                names
                    .find_map(|name| which::which(name).ok())
                    .ok_or(Error::NoBrowser { package })?
            }
            named => which::which(named).map_err(|_| Error::BrowserNotThere(named.into()))?,
        };
        Ok(Self { path, headed })
    }

    pub(super) fn start(&self, settings: &Settings) -> io::Result<(Process, Connection)> {
        let viewport = settings.viewport;
        let profile = Workplace::new("browser")?;
        let mut command = profile.command(&self.path);
        command
            .args(FLAGS)
            .args(if self.headed {
                &[][..]
            } else {
                &["--headless", "--disable-gpu", "--hide-scrollbars"]
            })
            .args(geteuid().is_root().then_some("--no-sandbox"))
            .args(settings.insecure.then_some("--ignore-certificate-errors"))
            // Cookies otherwise go to every port of their host.
            .args(
                settings.access.cookies.first().map(|_| "--enable-features=EnablePortBoundCookies"),
            )
            .arg(format!("--window-size={},{}", viewport.width, viewport.height))
            .arg(format!("--user-data-dir={}", profile.folder().display()))
            .arg("about:blank")
            // A killed browser cannot clear its temporary files, so they go with the profile.
            .env("TMPDIR", profile.folder());
        let (process, pipes) = statewalk_process::Process::start_with_pipes(command, profile)?;
        Ok((Process(process), Connection::over(pipes.from_child, pipes.to_child)))
    }

    pub(super) fn failed(&self, reason: String) -> Error {
        Error::BrowserFailed { path: self.path.clone(), reason }
    }
}

pub(super) struct Process(statewalk_process::Process);

impl Process {
    /// The last thing that it complained of.
    pub fn last_words(&self) -> Option<String> {
        let log = self.0.log();
        let lines = log.lines().map(str::trim).filter(|line| !line.is_empty());
        let telling =
            lines.clone().find(|line| line.contains("FATAL") || line.contains("$DISPLAY"));
        telling.or(lines.into_iter().next_back()).map(|line| line.chars().take(300).collect())
    }
}
