//! Finds Chromium, and starts it with a pair of pipes.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use rustix::process::geteuid;
use statewalk_process::{Process, Workplace};

use crate::browser::wire::Transport;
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

pub fn find(headed: bool) -> Result<PathBuf, Error> {
    let mut names = HEADLESS_SHELLS.iter().filter(|_| !headed).chain(&FULL_BROWSERS);
    let package = if headed { "chromium" } else { "chromium-headless-shell" };
    names.find_map(|name| which::which(name).ok()).ok_or(Error::NoBrowser { package })
}

pub fn start(
    mut command: Command,
    profile: Workplace,
    settings: &Settings,
    headed: bool,
) -> io::Result<(Process, Transport)> {
    let viewport = settings.viewport;
    command
        .args(FLAGS)
        .args(if headed { &[][..] } else { &["--headless", "--disable-gpu", "--hide-scrollbars"] })
        .args(geteuid().is_root().then_some("--no-sandbox"))
        .args(settings.insecure.then_some("--ignore-certificate-errors"))
        .args(settings.only_host.iter().flat_map(|host| flags_to_reach_only(host)))
        // Cookies otherwise go to every port of their host.
        .args(settings.access.cookies.first().map(|_| "--enable-features=EnablePortBoundCookies"))
        .arg(format!("--window-size={},{}", viewport.width, viewport.height))
        .arg(format!("--user-data-dir={}", profile.folder().display()))
        .arg("about:blank");
    let (process, pipes) = Process::start_with_pipes(command, profile)?;
    Ok((process, Transport::pipes(pipes.from_child, pipes.to_child)))
}

/// A proxy would look up the other hosts in the browser's place.
fn flags_to_reach_only(host: &str) -> [String; 2] {
    let host = host.trim_matches(['[', ']']);
    [format!("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {host}"), "--no-proxy-server".into()]
}
