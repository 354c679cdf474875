//! How a web app is opened. A run stores these, so that its findings can be replayed.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};
use statewalk_core::screen::Level;
use statewalk_core::{Fault, Order};
use statewalk_heuristics::secrets::{MARK, without_tokens};
use statewalk_heuristics::wildcards;
use url::{Position, Url};

use crate::origin::{AllowedOrigin, Origin};
use crate::wire::Address;
use crate::{Access, Error};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// A URL, or the path of a folder or file. A URL is stored without its tokens.
    #[serde(serialize_with = "serialize_subject")]
    pub subject: String,
    /// `chromium` or `firefox` for whichever is installed, or the path or command of one.
    pub browser: String,
    pub headed: bool,
    pub viewport: Viewport,
    /// How long a page may leave input unanswered before that is a hang.
    pub hang_after_millis: u64,
    /// The kinds of warning that count as failures.
    pub fail_on: Vec<String>,
    /// When two screens are one state, as `--level` writes it.
    pub level: String,
    pub strategy: Strategy,
    /// The file of a model to use in place of the built-in one.
    pub model: Option<PathBuf>,
    /// Two style signatures match if they differ in no more CSS properties than this.
    pub look_distance: usize,
    pub allow_origins: Vec<String>,
    /// Patterns on URLs.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub include_selectors: Vec<String>,
    pub exclude_selectors: Vec<String>,
    /// Ids of findings, and patterns on their messages or kinds.
    pub ignore: Vec<String>,
    /// JavaScript that must be true in every state.
    pub invariants: Vec<String>,
    /// Whether self-signed certificates are accepted.
    pub insecure: bool,
    /// Whether coverage counts node_modules too.
    pub cover_dependencies: bool,
    /// For a baseline: regular expressions for text that does not count.
    pub masks: Vec<String>,
    /// For a baseline: the elements whose text does not count.
    pub mask_selectors: Vec<String>,
    /// Set when a baseline is recorded or checked.
    pub pins: Option<Pins>,
    /// The options that make up `access`, such as `--cookie`. To be opened again, a run needs them again.
    pub needs: Vec<String>,
    /// These two are no secrets, and so need not be given again.
    pub login_user: Option<String>,
    pub storage_state: Option<PathBuf>,
    /// While designs are collected, the one host that the browser may reach.
    #[serde(skip)]
    pub only_host: Option<String>,
    /// Where browsers come from, if statewalk does not start them.
    #[serde(skip)]
    pub remote: Option<Remote>,
    #[serde(skip)]
    pub access: Access,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            subject: String::new(),
            browser: "chromium".into(),
            headed: false,
            viewport: Viewport { width: 1280, height: 800 },
            hang_after_millis: 5000,
            fail_on: Vec::new(),
            level: "auto".into(),
            strategy: Strategy::Default,
            model: None,
            look_distance: 0,
            allow_origins: Vec::new(),
            include: Vec::new(),
            exclude: Vec::new(),
            include_selectors: Vec::new(),
            exclude_selectors: Vec::new(),
            ignore: Vec::new(),
            invariants: Vec::new(),
            insecure: false,
            masks: Vec::new(),
            mask_selectors: Vec::new(),
            pins: None,
            cover_dependencies: false,
            needs: Vec::new(),
            login_user: None,
            storage_state: None,
            only_host: None,
            remote: None,
            access: Access::default(),
        }
    }
}

impl Settings {
    /// Finds the mistakes that show without a browser.
    pub fn check(&self) -> Result<(), Error> {
        let lists = [
            ("--include", &self.include),
            ("--exclude", &self.exclude),
            ("--include-selector", &self.include_selectors),
            ("--exclude-selector", &self.exclude_selectors),
            ("--mask-selector", &self.mask_selectors),
            ("--ignore", &self.ignore),
            ("--invariant", &self.invariants),
        ];
        // An unset shell variable must not turn into a pattern that matches everything.
        match lists.iter().find(|(_, texts)| texts.iter().any(|text| text.trim().is_empty())) {
            Some((flag, _)) => Err(Error::EmptyOption(flag)),
            None => {
                self.allow_origins.iter().try_for_each(|text| AllowedOrigin::parse(text).map(drop))
            }
        }
    }

    /// The subject as it may be stored and shown.
    pub fn public_subject(&self) -> String {
        without_tokens(&self.subject)
    }

    /// Whether the subject is a stored URL, from which a token was taken out.
    pub fn lacks_a_token(&self) -> bool {
        self.subject.contains("://") && self.subject.contains(MARK)
    }

    /// What to start when these were stored: never a path, which may be of another machine.
    pub fn kind_of_browser(&self) -> &'static str {
        if self.browser == "firefox" { "firefox" } else { "chromium" }
    }

    /// The subject, if it is a page that only a window of the running browser can show, such as
    /// the `file://` or `app://` page of an Electron app.
    pub(crate) fn desktop_page(&self) -> Option<Url> {
        let is_running = matches!(self.remote, Some(Remote::Running(_)));
        let url = Url::parse(&self.subject).ok().filter(|url| is_running && url.has_authority())?;
        (!Origin::of(url.as_str()).is_on_the_web()).then_some(url)
    }

    /// Whether scripts go into the page's own world. A baseline needs them for its calendar.
    pub(crate) fn hooks_the_page(&self) -> bool {
        self.strategy.hooks_the_page() || self.pins.is_some()
    }

    pub fn ignores(&self, fault: &Fault) -> bool {
        self.ignore.iter().any(|pattern| wildcards::matches_fault(pattern, fault))
    }
}

fn serialize_subject<S: Serializer>(subject: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&without_tokens(subject))
}

/// The time zone, locale and date that a baseline pins the page to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pins {
    pub time_zone: String,
    pub locale: String,
    /// When the baseline was first recorded.
    pub start: jiff::Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl FromStr for Viewport {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side =
            |digits: &str| digits.trim().parse().ok().filter(|side| (100..=8000).contains(side));
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or_else(|| format!("{text:?} is not a viewport: write WIDTHxHEIGHT, such as 1280x800, each from 100 to 8000"))
    }
}

/// Whether the subject is a folder or file.
pub(crate) fn is_served(subject: &str) -> bool {
    !Url::parse(subject).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// The URL at which the subject opens, from its path on.
pub(crate) fn start_path(subject: &str) -> String {
    let url = Url::parse(subject).ok();
    if let Some(url) = url.as_ref().filter(|_| !is_served(subject)) {
        return url[Position::BeforePath..].into();
    }
    let path = url.and_then(|url| url.to_file_path().ok()).unwrap_or(subject.into());
    let file = path.canonicalize().ok().filter(|path| path.is_file());
    let page =
        file.and_then(|file| Url::from_file_path(Path::new("/").join(file.file_name()?)).ok());
    page.map_or("/".into(), |page| page.path().into())
}

/// Where browsers come from, if statewalk does not start them. It may hold credentials, and is
/// never stored.
#[derive(Clone, Debug)]
pub enum Remote {
    Grid(Address),
    Running(Address),
}

impl Remote {
    pub fn grid(url: &str) -> Result<Self, Error> {
        let bad = |reason| Error::BadRemote { flag: "--grid", reason };
        match Address::parse(url).map_err(bad)? {
            address if address.is_socket() => Err(bad("it must start with http:// or https://")),
            address => Ok(Self::Grid(address)),
        }
    }

    pub fn running(url: &str) -> Result<Self, Error> {
        let bad = |reason| Error::BadRemote { flag: "--connect", reason };
        match Address::parse(url).map_err(bad)? {
            address if address.path().contains("/devtools/page/") => {
                Err(bad("it is that of one tab. Give the browser's, such as http://localhost:9222"))
            }
            address => Ok(Self::Running(address)),
        }
    }
}

/// The ways of choosing and ordering elements: statewalk's own, and the four of the StyleX paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// Listeners, with the model as a prior.
    #[default]
    Default,
    /// Links and buttons, in the order of the document.
    Def,
    /// Every element, in random order.
    Rnd,
    /// What the model takes for clickable, rarest style signature first.
    StylexClick,
    /// The same, with all five events.
    StylexEvents,
}

const STRATEGIES: [(Strategy, &str); 5] = [
    (Strategy::Default, "default"),
    (Strategy::Def, "def"),
    (Strategy::Rnd, "rnd"),
    (Strategy::StylexClick, "stylex-click"),
    (Strategy::StylexEvents, "stylex-events"),
];

impl Strategy {
    /// The paper's strategies read no listeners, and put nothing into the page's own world.
    pub(crate) fn hooks_the_page(self) -> bool {
        self == Self::Default
    }

    /// The paper's strategies take any change of the DOM for a new state.
    pub fn usual_level(self) -> Level {
        if self == Self::Default { Level::Auto } else { Level::Markup }
    }

    pub(crate) fn order(self) -> Order {
        match self {
            Self::Default => Order::Promising,
            Self::Def => Order::Listed,
            Self::Rnd => Order::Random,
            Self::StylexClick | Self::StylexEvents => Order::RarestSignature,
        }
    }
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = STRATEGIES.iter().find(|(_, name)| *name == text);
        known.map(|(strategy, _)| *strategy).ok_or_else(|| {
            let names = STRATEGIES.map(|(_, name)| name).join(", ");
            format!("{text:?} is not a strategy for a web app: write one of {names}")
        })
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(STRATEGIES[*self as usize].1)
    }
}
