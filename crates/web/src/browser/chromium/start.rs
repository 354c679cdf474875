//! Starts Chromium with a pair of pipes.

use std::io;
use std::process::Command;

use rustix::process::geteuid;
use serde_json::{Value, json};
use statewalk_process::{Process, WorkDir};

use crate::Settings;
use crate::wire::Transport;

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

/// Selenium's names for the browsers, each with the key of its options.
pub const NAMES_IN_A_GRID: [(&str, &str); 2] =
    [("chrome", "goog:chromeOptions"), ("MicrosoftEdge", "ms:edgeOptions")];

const FLAGS: &[&str] = &[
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
    // With MacAppCodeSignClone, each Chrome that is killed leaves a copy of itself on a Mac's disk.
    "--disable-features=BackForwardCache,RenderDocument,DeferRendererTasksAfterInput,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,PaintHolding,HttpsUpgrades,NetworkTimeServiceQuerying,Prerender2,IsolateSandboxedIframes,OverscrollHistoryNavigation,TouchpadOverscrollHistoryNavigation,MacAppCodeSignClone",
    // Frames of other origins stay in the page's process, where one session reaches them.
    "--disable-site-isolation-trials",
    // Without a screen the browser reports no mouse, and pages leave out their hover styles.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    // Code from that cache has no counters for its blocks, so all of a function would count as run.
    "--v8-cache-options=none",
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
    // Without a GPU there is otherwise no WebGL, and every map would be a finding.
    "--enable-unsafe-swiftshader",
];

/// In the order in which they are tried.
pub fn programs(headed: bool) -> Vec<&'static str> {
    HEADLESS_SHELLS.into_iter().filter(|_| !headed).chain(FULL_BROWSERS).collect()
}

pub fn start(
    mut command: Command,
    profile: WorkDir,
    settings: &Settings,
    headed: bool,
) -> io::Result<(Process, Transport)> {
    command
        // Over a pipe there is no port for others to find, and the browser ends when statewalk does.
        .arg("--remote-debugging-pipe")
        .args(flags(settings, headed))
        .args(geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.folder().display()))
        .arg("about:blank");
    let (process, pipes) = Process::start_with_pipes(command, profile)?;
    Ok((process, Transport::pipes(pipes.from_child, pipes.to_child)))
}

/// For a Grid to start it as `start` does.
pub fn capabilities(settings: &Settings) -> Value {
    let options = json!({ "args": flags(settings, settings.headed) });
    let choices = NAMES_IN_A_GRID.map(|(name, key)| json!({ "browserName": name, key: options }));
    json!({ "alwaysMatch": { "unhandledPromptBehavior": "ignore" }, "firstMatch": choices })
}

fn flags(settings: &Settings, headed: bool) -> Vec<String> {
    let mut flags = FLAGS.to_vec();
    if !headed {
        flags.extend(["--headless", "--hide-scrollbars"]);
        // A Mac may have no WebGL without its GPU.
        let is_on_a_mac = cfg!(target_os = "macos") && settings.remote.is_none();
        flags.extend((!is_on_a_mac).then_some("--disable-gpu"));
    }
    flags.extend(settings.insecure.then_some("--ignore-certificate-errors"));
    // Cookies otherwise go to every port of their host.
    flags.extend(
        settings.access.cookies.first().map(|_| "--enable-features=EnablePortBoundCookies"),
    );
    let size = format!("--window-size={},{}", settings.viewport.width, settings.viewport.height);
    let reach = settings.only_host.iter().flat_map(|host| flags_to_reach_only(host));
    flags.into_iter().map(String::from).chain([size]).chain(reach).collect()
}

/// A proxy would look up the other hosts in the browser's place.
fn flags_to_reach_only(host: &str) -> [String; 2] {
    let host = host.trim_matches(['[', ']']);
    [format!("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {host}"), "--no-proxy-server".into()]
}
