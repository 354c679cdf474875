//! `statewalk login`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use clap::Parser;
use statewalk_core::Budget;
use statewalk_web::{OriginStorage, Settings, SignInWindow, StorageState};
use tempfile::NamedTempFile;
use url::Url;

use super::address;
use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::output::terminal::{count, remark, say, shell_word};

pub const DEFAULT_FILE: &str = "statewalk-login.json";
const MINUTES: u64 = 15;

/// Sign in to a web app by hand once, and save the session for --storage-state
#[derive(Parser)]
#[command(name = "login")]
pub struct Flags {
    /// Where the app is running, such as localhost:3000
    url: String,
    /// Where to save the cookies and storage
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    storage_state: PathBuf,
    /// The browser to start [default: an installed Chromium, Chrome or Edge]
    #[arg(long, value_name = "chromium|PATH")]
    browser: Option<String>,
    /// Save what belongs to this origin too, such as https://api.example.com
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// Accept self-signed certificates
    #[arg(long)]
    insecure: bool,
}

pub fn login(flags: Flags) -> Result<Exit, Error> {
    let (start, path) = (start_url(&flags.url)?, &flags.storage_state);
    // Before a person goes to the trouble of signing in.
    draft_for(path).map_err(|error| Error::BadInput(cannot_write(path, &error)))?;
    let state = match sign_in(&start, &flags) {
        Err(statewalk_web::Error::Halted) if interrupt::has_happened() => {
            remark("Interrupted. Nothing was saved.");
            return Ok(Exit::Interrupted);
        }
        Err(statewalk_web::Error::Halted) => {
            return Err(Error::CouldNotRun(format!(
                "nothing was saved, since {MINUTES} minutes have passed. Run this again, and press Enter or close the window once you are signed in"
            )));
        }
        other => other?,
    };
    if state.is_empty() {
        return Err(Error::CouldNotRun(format!(
            "nothing was saved, since the browser had no cookies or storage for {}. Finish signing in first. If the app is at another origin, give that URL, or add it with --allow-origin",
            start.origin().ascii_serialization()
        )));
    }
    save(&state, path).map_err(|error| Error::CouldNotRun(cannot_write(path, &error)))?;

    let stored = state.origins.iter().map(OriginStorage::count);
    say(&format!(
        "Saved {} and {} to {}.\nWhoever has this file is signed in as you, so keep it out of git.\nNext: {}",
        count(state.cookies.len(), "cookie"),
        count(stored.sum::<usize>(), "storage item"),
        path.display(),
        next_command(start, &flags)
    ));
    Ok(Exit::Clean)
}

/// The error does not quote the text, which may hold a password.
fn start_url(text: &str) -> Result<Url, Error> {
    let text = address::with_scheme(text).unwrap_or(text.into());
    Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        Error::BadInput(
            "that is not the URL of a running app. Give one such as http://localhost:3000/".into(),
        )
    })
}

fn sign_in(start: &Url, flags: &Flags) -> Result<StorageState, statewalk_web::Error> {
    let defaults = Settings::default();
    let settings = Settings {
        subject: start.to_string(),
        browser: flags.browser.clone().unwrap_or(defaults.browser),
        allow_origins: flags.allow_origin.clone(),
        insecure: flags.insecure,
        ..defaults
    };
    let budget = Budget::new(Duration::from_secs(MINUTES * 60), None, interrupt::flag());
    let window = SignInWindow::open(start, &settings, budget)?;
    remark("Sign in in the browser's window. Then press Enter here, or close the window.");
    let enter = listen_for_enter();
    window.wait(|| enter.try_recv().is_ok())
}

/// The end of the input is not Enter.
fn listen_for_enter() -> Receiver<()> {
    let (pressed, enter) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = io::stdin().lock().bytes().map_while(Result::ok);
        if bytes.any(|byte| byte == b'\n') {
            _ = pressed.send(());
        }
    });
    enter
}

/// A file beside `path` that only its owner can read.
fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    let names_a_folder = path.to_string_lossy().ends_with('/');
    if names_a_folder || (path.exists() && !path.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // The library's message would name the draft.
    NamedTempFile::new_in(path.parent().unwrap_or(path)).map_err(|error| error.kind().into())
}

fn save(state: &StorageState, path: &Path) -> io::Result<()> {
    let mut draft = draft_for(path)?;
    writeln!(draft, "{}", serde_json::to_string_pretty(state)?)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {path:?}: {error}. Check its folder, or choose another --storage-state")
}

fn next_command(mut start: Url, flags: &Flags) -> String {
    _ = start.set_password(None);
    _ = start.set_username("");
    let path = flags.storage_state.to_string_lossy();
    let mut words = vec!["statewalk", "web", start.as_str(), "--storage-state", &path];
    words.extend(flags.allow_origin.iter().flat_map(|origin| ["--allow-origin", origin]));
    words.extend(flags.insecure.then_some("--insecure"));
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./:".contains(letter);
    words.into_iter().map(|word| shell_word(word, is_plain)).collect::<Vec<_>>().join(" ")
}
