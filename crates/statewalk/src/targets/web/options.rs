//! The flags and keys for web apps.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, Command};
use serde::Deserialize;
use statewalk_core::screen::Level;
use statewalk_web::{Strategy, Viewport};

use super::address;
use crate::config::{Config, Parsed, Span, Texts};
use crate::exit::Error;
use crate::targets::credentials::{Steps, Values};
use crate::targets::profile::{MaskFlags, Operation};
use crate::targets::shared_values::{AnyStrategy, WarningKind};

const MAX_WORKERS: u16 = 1024;

pub fn add_flags(mut command: Command, operation: Operation) -> Command {
    use Operation::{Accept, Check, Doctor, Explore, Export, Resume};
    if matches!(operation, Resume | Accept | Check) {
        command = WorkerFlags::augment_args(command);
    }
    if matches!(operation, Accept | Check | Export) {
        command = MaskSelectorFlags::augment_args(command);
    }
    match operation {
        Explore => ExploreFlags::augment_args(command),
        Doctor => DoctorFlags::augment_args(command),
        _ => ReopenFlags::augment_args(command),
    }
}

#[derive(Args)]
pub struct ExploreFlags {
    /// The app, such as localhost:3000. A folder or file is served on loopback [default: `web` in the config]
    #[arg(value_name = "URL|FOLDER|FILE")]
    pub subject: Option<String>,
    /// When two screens are one state: auto, or 1 origin, 2 route, 3 layout, 4 controls, 5 content, or dom [default: auto]
    #[arg(long)]
    pub level: Option<Level>,
    /// How elements are chosen: default, or the StyleX paper's def, rnd, stylex-click or stylex-events
    #[arg(long, value_name = "NAME")]
    pub strategy: Option<Strategy>,
    /// Predict from looks with this model, which `statewalk model train` has made
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// In how many CSS properties two elements may differ and still look alike [default: 0]
    #[arg(long, value_name = "N")]
    pub look_distance: Option<usize>,
    #[command(flatten)]
    pub browser: BrowserFlags,
    #[command(flatten)]
    pub workers: WorkerFlags,
    /// The size of the page [default: 1280x800]
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    pub viewport: Option<Viewport>,
    /// How long a page may be busy before that is a hang [default: 5s]
    #[arg(long, value_name = "DURATION")]
    pub hang_after: Option<Span>,
    /// Count warnings of this kind as findings: api_error, console_error, junk_text, leak, lost_data, missing_script, request_failed, signed_out, text_as_markup, trap
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub fail_on: Vec<WarningKind>,
    #[command(flatten)]
    pub against: AgainstFlags,
    #[command(flatten)]
    pub masks: MaskFlags,
    #[command(flatten)]
    pub mask_selectors: MaskSelectorFlags,
    #[command(flatten)]
    pub scope: ScopeFlags,
    #[command(flatten)]
    pub access: AccessFlags,
}

#[derive(Args)]
pub struct AgainstFlags {
    /// Take the same steps in this old build, and report where the two differ
    #[arg(long, value_name = "URL|FOLDER|FILE")]
    pub against: Option<String>,
    /// As --serve-command, for the old build
    #[arg(long, value_name = "COMMAND")]
    pub against_serve_command: Option<String>,
    /// As --reset-command, for the old build
    #[arg(long, value_name = "COMMAND")]
    pub against_reset_command: Option<String>,
    /// As --storage-state, for the old build [default: the new build's]
    #[arg(long, value_name = "FILE")]
    pub against_storage_state: Option<PathBuf>,
    /// As --cookie, for the old build [default: the new build's]
    #[arg(long, value_name = "NAME=VALUE; ...")]
    pub against_cookie: Vec<String>,
    /// As --header, for the old build [default: the new build's]
    #[arg(long, value_name = "NAME: VALUE")]
    pub against_header: Vec<String>,
}

#[derive(Args)]
pub struct WorkerFlags {
    /// How many browsers share the work on a web app [default: 1, or up to 4 to explore a local app that keeps no data]
    #[arg(long, value_name = "N")]
    pub workers: Option<WorkerCount>,
}

#[derive(Args)]
pub struct BrowserFlags {
    /// The browser to start [default: an installed Chromium, Chrome or Edge]
    #[arg(long, value_name = "chromium|firefox|PATH")]
    pub browser: Option<String>,
    /// Show the browser's window
    #[arg(long)]
    pub headed: bool,
    // These are plain texts, since clap would quote one that it could not parse.
    /// Get browsers from this Selenium Grid. ${NAME} is taken from the environment
    #[arg(long, value_name = "URL", conflicts_with = "connect")]
    pub grid: Option<String>,
    /// Attach to the Chromium or Electron app that has this debugging port, such as http://localhost:9222
    #[arg(long, value_name = "URL")]
    pub connect: Option<String>,
}

#[derive(Args)]
pub struct ScopeFlags {
    /// Open only the URLs that match, such as '/admin/*'
    #[arg(long, value_name = "PATTERN")]
    pub include: Vec<String>,
    /// Never open the URLs that match
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// Use only the controls within these elements
    #[arg(long, value_name = "SELECTOR")]
    pub include_selector: Vec<String>,
    /// Never use the controls within these elements
    #[arg(long, value_name = "SELECTOR")]
    pub exclude_selector: Vec<String>,
    /// Leave out a finding, by its id or by a pattern on its message or kind
    #[arg(long, value_name = "ID|PATTERN")]
    pub ignore: Vec<String>,
    /// A JavaScript expression that must be true in every state
    #[arg(long, value_name = "JS")]
    pub invariant: Vec<String>,
    /// Count node_modules in coverage too
    #[arg(long)]
    pub cover_dependencies: bool,
}

// These are plain texts, since clap would quote one that it could not parse.
#[derive(Args)]
pub struct AccessFlags {
    /// Sign in through the app's form, with the password in STATEWALK_PASSWORD
    #[arg(long, value_name = "USER")]
    pub login: Option<String>,
    /// Use HTTP authentication, with the password in STATEWALK_BASIC_PASSWORD or STATEWALK_PASSWORD
    #[arg(long, value_name = "USER")]
    pub basic_auth: Option<String>,
    /// Start with these cookies. ${NAME} is taken from the environment
    #[arg(long, value_name = "NAME=VALUE; ...")]
    pub cookie: Vec<String>,
    /// Send this header to the app's origin. ${NAME} is taken from the environment
    #[arg(long, value_name = "NAME: VALUE")]
    pub header: Vec<String>,
    /// Start with the cookies and storage in this file, which has Playwright's format
    #[arg(long, value_name = "FILE")]
    pub storage_state: Option<PathBuf>,
    /// Start with this item in sessionStorage. ${NAME} is taken from the environment
    #[arg(long, value_name = "KEY=VALUE")]
    pub session_storage: Vec<String>,
    /// Let the browser go to this origin too, such as https://id.example.com or '*.example.com'
    #[arg(long, value_name = "ORIGIN")]
    pub allow_origin: Vec<String>,
    /// Accept self-signed certificates
    #[arg(long)]
    pub insecure: bool,
    /// Start the app with this shell command, and stop it after the run
    #[arg(long, value_name = "COMMAND")]
    pub serve_command: Option<String>,
    /// Restore the app's data with this shell command before each fresh start
    #[arg(long, value_name = "COMMAND")]
    pub reset_command: Option<String>,
}

// What each command takes that opens the app of a stored run.
#[derive(Args)]
pub struct ReopenFlags {
    /// Where the app is now, if it has moved or its URL holds a token
    #[arg(long, value_name = "URL|FOLDER|FILE")]
    pub url: Option<String>,
    #[command(flatten)]
    pub browser: BrowserFlags,
    #[command(flatten)]
    pub access: AccessFlags,
}

#[derive(Args)]
pub struct MaskSelectorFlags {
    /// The text within these elements does not count in a baseline
    #[arg(long, value_name = "SELECTOR")]
    pub mask_selector: Vec<String>,
}

#[derive(Args)]
pub struct DoctorFlags {
    /// The browser that runs would be given [default: an installed Chromium, Chrome or Edge]
    #[arg(long, value_name = "chromium|firefox|PATH")]
    pub browser: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Keys {
    pub web: Option<String>,
    pub mask_selector: Texts,
    pub level: Option<Parsed<Level>>,
    pub model: Option<PathBuf>,
    pub look_distance: Option<usize>,
    pub browser: Option<String>,
    pub headed: bool,
    pub grid: Option<String>,
    pub connect: Option<String>,
    pub viewport: Option<Parsed<Viewport>>,
    pub workers: Option<Parsed<WorkerCount>>,
    pub hang_after: Option<Parsed<Span>>,
    pub fail_on: Vec<Parsed<WarningKind>>,
    pub include: Texts,
    pub exclude: Texts,
    pub include_selector: Texts,
    pub exclude_selector: Texts,
    pub ignore: Texts,
    pub invariant: Texts,
    pub cover_dependencies: bool,
    pub login: Option<String>,
    pub basic_auth: Option<String>,
    pub cookie: Texts,
    pub header: Texts,
    pub storage_state: Option<PathBuf>,
    pub session_storage: Texts,
    pub allow_origin: Texts,
    pub insecure: bool,
    pub serve_command: Option<String>,
    pub reset_command: Option<String>,
    pub against: Texts,
    pub against_serve_command: Option<String>,
    pub against_reset_command: Option<String>,
    pub against_storage_state: Option<PathBuf>,
    pub against_cookie: Texts,
    pub against_header: Texts,
    pub values: Values,
    pub sign_in: Steps,
}

impl Keys {
    /// With paths that work from the working directory.
    pub fn of(config: &Config) -> Result<Self, Error> {
        let (mut keys, folder) = (config.keys::<Self>()?, config.folder());
        let paths = [&mut keys.model, &mut keys.storage_state, &mut keys.against_storage_state];
        for path in paths.into_iter().flatten() {
            *path = folder.join(&path);
        }
        if let Some(browser) = keys.browser.as_mut().filter(|browser| browser.contains('/')) {
            *browser = folder.join(&browser).to_string_lossy().into_owned();
        }
        let web = keys.web.filter(|text| !text.is_empty());
        Ok(Self { web: web.map(|text| address::subject_in(folder, &text)), ..keys })
    }
}

/// The key is declared among those of Java, which takes it too.
pub fn strategy_in(config: &Config) -> Result<Option<Strategy>, Error> {
    #[derive(Deserialize)]
    struct Key {
        strategy: Option<Parsed<AnyStrategy>>,
    }
    Ok(config.keys::<Key>()?.strategy.and_then(|key| key.0.for_the_web))
}

/// How many workers a run has.
#[derive(Clone, Copy)]
pub struct WorkerCount(pub NonZeroU16);

impl FromStr for WorkerCount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let count = text.parse().ok().filter(|count: &NonZeroU16| count.get() <= MAX_WORKERS);
        count.map(Self).ok_or_else(|| {
            format!("{text:?} is not a number of workers: give one from 1 to {MAX_WORKERS}")
        })
    }
}
