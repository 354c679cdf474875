//! The flags for web apps.

use std::path::PathBuf;

use clap::Args;
use statewalk_core::screen::Level;
use statewalk_web::{Strategy, Viewport};

use super::{MaskArguments, RunArguments};
use crate::values::{Span, WarningKind, WorkerCount};

#[derive(Args)]
pub struct WebArguments {
    /// The app, such as localhost:3000. A folder or file is served on loopback [default: `web` in the config]
    #[arg(value_name = "URL|FOLDER|FILE")]
    pub subject: Option<String>,
    #[command(flatten)]
    pub run: RunArguments,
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
    pub window: BrowserArguments,
    #[command(flatten)]
    pub workers: WorkerArguments,
    /// The size of the page [default: 1280x800]
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    pub viewport: Option<Viewport>,
    /// How long a page may be busy before that is a hang [default: 5s]
    #[arg(long, value_name = "DURATION")]
    pub hang_after: Option<Span>,
    /// Count warnings of this kind as findings: api_error, console_error, missing_script, request_failed, signed_out
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub fail_on: Vec<WarningKind>,
    #[command(flatten)]
    pub masks: MaskArguments,
    #[command(flatten)]
    pub heuristics: HeuristicsArguments,
    #[command(flatten)]
    pub access: AccessArguments,
}

#[derive(Args)]
pub struct WorkerArguments {
    /// How many browsers share the work on a web app [default: 1]
    #[arg(long, value_name = "N")]
    pub workers: Option<WorkerCount>,
}

#[derive(Args)]
pub struct BrowserArguments {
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
pub struct HeuristicsArguments {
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
pub struct AccessArguments {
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
pub struct ReopenArguments {
    /// Where the app is now, if it has moved or its URL holds a token
    #[arg(long, value_name = "URL|FOLDER|FILE")]
    pub url: Option<String>,
    #[command(flatten)]
    pub window: BrowserArguments,
    #[command(flatten)]
    pub access: AccessArguments,
}
