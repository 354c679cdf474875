//! Why a web app could not be explored. Each message names the cause and the remedy.

use std::io;
use std::path::PathBuf;

/// The advice that is given when no browser is found.
pub const BROWSER_ADVICE: &str = "Install Chrome, Edge or Chromium 127 or newer (on Debian: apt install chromium chromium-sandbox), or Firefox 153 or newer for --browser firefox (apt install firefox-esr)";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0:?} is not a file or folder. Give one that exists, or a URL that starts with http:// or https://"
    )]
    NoSuchPath(String),
    #[error("the folder {0:?} has no index.html. Name the page to open instead of the folder")]
    NoIndex(PathBuf),
    #[error("the folder {0:?} has no HTML page. Give one that has, or the URL of the running app")]
    NoPages(PathBuf),
    #[error("nothing was collected from {subject}: {reason}. Check that it opens in a browser")]
    NothingCollected { subject: String, reason: String },
    #[error("{text:?} is not a URL that can be explored: {reason}")]
    BadUrl { text: String, reason: String },
    #[error(
        "statewalk {0} does not work with Firefox. Give --browser chromium for this command: what it writes serves Firefox too"
    )]
    NeedsChromium(&'static str),
    #[error("no {0} was found. {BROWSER_ADVICE}, or give the path of one with --browser")]
    NoBrowser(&'static str),
    #[error("no browser started.{}\n{BROWSER_ADVICE}, or give the path of one with --browser", list(.0))]
    NoBrowserStarted(Vec<(PathBuf, String)>),
    #[error("the remote browser is too old: {0}. Update it")]
    OldRemoteBrowser(String),
    #[error(
        "the browser {0:?} is not there, or is not executable. Correct --browser, or leave it out to use an installed one"
    )]
    BrowserNotThere(String),
    #[error(
        "the browser {path:?} did not start: {reason}. Check that it runs by itself, or name another with --browser"
    )]
    BrowserFailed { path: PathBuf, reason: String },
    #[error("cannot use {flag}: {reason}")]
    BadRemote { flag: &'static str, reason: &'static str },
    #[error("the Grid at {address} gave no browser: {reason}")]
    Grid { address: String, reason: String },
    #[error("the Grid is full, so this worker leaves its work to the others")]
    GridFull,
    #[error("cannot attach to the browser at {address}: {reason}")]
    Connect { address: String, reason: String },
    #[error(
        "the remote browser cannot open {url}: {reason}. If it is on another machine or in a container, that address is its own. Serve the app where the browser can reach it, and give that URL"
    )]
    LoopbackFromRemote { url: String, reason: String },
    #[error("there is no display to show the browser on. Leave out --headed, or set DISPLAY")]
    NoDisplay,
    #[error(
        "there is no display to sign in on. Set DISPLAY, or run statewalk login on a desktop and copy its file here"
    )]
    NoDisplayToSignIn,
    #[error("cannot open {url}: {reason}. Check that the app is running and that the URL is right")]
    Unreachable { url: String, reason: String },
    #[error(
        "{url} leads to another origin, {elsewhere}, which is not allowed. If that is the app, give that URL. If it signs users in, add it with --allow-origin"
    )]
    Redirected { url: String, elsewhere: String },
    #[error(
        "the run ended before the app had loaded. Give it more --time, or check that the app answers"
    )]
    Halted,
    #[error("the browser keeps failing: {0}. Try another with --browser")]
    Browser(String),
    #[error("cannot serve the folder on loopback: {0}")]
    Serve(io::Error),
    #[error("cannot sign in: {reason}")]
    SignInFailed { reason: String },
    #[error(
        "{selector:?} is not a CSS selector. Correct it, or try it in document.querySelector()"
    )]
    BadSelector { selector: String },
    // The `r#` keeps thiserror from taking the field for the error's cause.
    #[error(
        "the invariant {source:?} is not valid JavaScript: {reason}. Write an expression that is true in every state"
    )]
    BadInvariant { r#source: String, reason: String },
    #[error("the certificate of {url} is not trusted. If it is self-signed, use --insecure")]
    Certificate { url: String },
    #[error(
        "{0:?} is not an origin. Give --allow-origin one such as https://id.example.com or *.example.com, without a path"
    )]
    BadOrigin(String),
    #[error("cannot use the model {path:?}: {reason}. The key `model` of the config names another")]
    BadModel { path: PathBuf, reason: String },
    #[error("{0} is empty. Give it a value, or leave it out")]
    EmptyOption(&'static str),
    #[error(
        "cannot use the storage state {path:?}: {reason}. Give --storage-state a file in Playwright's format"
    )]
    BadStorageState { path: PathBuf, reason: String },
    #[error(
        "--serve-command needs the URL at which the app will answer. Give that instead of {0:?}"
    )]
    NothingToServe(String),
    #[error("{flag} {reason}")]
    CommandFailed { flag: &'static str, reason: String },
}

/// Each browser with the reason for which it failed, on a line of its own.
fn list(failures: &[(PathBuf, String)]) -> String {
    let lines = failures.iter().map(|(path, reason)| format!("\n    {path:?}: {reason}"));
    Vec::from_iter(lines).concat()
}

impl Error {
    /// Whether the arguments are wrong, as opposed to the machine or the app not being ready.
    pub fn is_bad_input(&self) -> bool {
        matches!(
            self,
            Self::NoSuchPath(_)
                | Self::NoIndex(_)
                | Self::NoPages(_)
                | Self::BadUrl { .. }
                | Self::NeedsChromium(_)
                | Self::BadRemote { .. }
                | Self::BadSelector { .. }
                | Self::BadInvariant { .. }
                | Self::BadOrigin(_)
                | Self::BadModel { .. }
                | Self::EmptyOption(_)
                | Self::BadStorageState { .. }
                | Self::NothingToServe(_)
        )
    }
}
