//! Gets a browser from wherever the settings say, and prepares its one tab. `doctor` probes the
//! installed browsers in the same way.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use statewalk_core::Budget;

use super::START_TIMEOUT;
use super::chromium::{BrowserContext, Chromium};
use super::dialogs::Dialogs;
use super::error::{BrowserError, BrowserResult};
use super::firefox::Firefox;
use super::guard::RequestGuard;
use super::installed::{
    BrowserKind, Browsers, Program, check_version, installed, require_display, version_of,
};
use super::page::{Ownership, Page};
use super::protocol::{Command, Protocol};
use super::remote::{Grid, LaunchReason, attach};
use super::tab::Tab;
use super::tab_state::TabState;
use crate::origin::Origin;
use crate::scope::Scope;
use crate::snapshot::Rules;
use crate::wire::{Address, Connection, text};
use crate::{Error, Remote, Settings};

/// A node may die just after it has granted a session.
const MAX_SESSIONS_LOST: u32 = 3;

/// Where browsers come from.
pub(crate) enum BrowserSource {
    Program(Browsers),
    Grid(Grid),
    Running(Address),
}

impl BrowserSource {
    pub fn of(settings: &Settings) -> Result<Self, Error> {
        let browser = &settings.browser;
        match &settings.remote {
            None => Browsers::find(browser, settings.headed).map(Self::Program),
            Some(Remote::Grid(address)) => Grid::new(address, browser).map(Self::Grid),
            Some(Remote::Running(_)) if browser == "firefox" => {
                let reason = "it attaches only to Chromium. Give --browser chromium";
                Err(Error::BadRemote { flag: "--connect", reason })
            }
            Some(Remote::Running(address)) => Ok(Self::Running(address.clone())),
        }
    }

    /// The value of `--browser` for this kind of browser.
    pub fn name(&self) -> &'static str {
        self.kind().name()
    }

    pub fn measures_coverage(&self) -> bool {
        self.kind() == BrowserKind::Chromium
    }

    fn kind(&self) -> BrowserKind {
        match self {
            Self::Program(browsers) => browsers.kind,
            Self::Grid(grid) => grid.kind,
            Self::Running(_) => BrowserKind::Chromium,
        }
    }
}

/// What every browser of a worker is started with.
#[derive(Clone, Copy)]
pub(crate) struct Launch<'a> {
    pub settings: &'a Settings,
    pub rules: &'a Rules,
    pub budget: &'a Budget,
}

impl Launch<'_> {
    pub fn page(self, source: &BrowserSource, reason: LaunchReason) -> Result<Page, Error> {
        let Self { settings, rules, budget } = self;
        let mut attempts_left = MAX_SESSIONS_LOST;
        loop {
            attempts_left -= 1;
            let (ownership, connection, context) = match source {
                BrowserSource::Program(browsers) => {
                    return browsers.first_that_starts(|it| self.start(it)).map(|(page, _)| page);
                }
                BrowserSource::Grid(grid) => {
                    let (_held, connection) = grid.session(settings, reason, budget)?;
                    (Ownership::GridSession { _held }, connection, None)
                }
                BrowserSource::Running(address) => {
                    let start = rules.scope.start_url();
                    let (context, connection) = attach(address, settings, &start, budget)?;
                    let ownership = if context.is_borrowed() {
                        Ownership::BorrowedWindow
                    } else {
                        Ownership::Context
                    };
                    (ownership, connection, Some(context))
                }
            };
            let tab = self.tab(source.kind(), connection, context);
            let mut page = Page::over(tab, ownership, settings);
            return match (open(&mut page.tab, source.kind(), settings), source) {
                (Ok(_), _) => Ok(page),
                (Err(BrowserError::Halted), _) => Err(Error::Halted),
                (Err(BrowserError::TooOld(reason)), _) => Err(Error::OldRemoteBrowser(reason)),
                (Err(_), BrowserSource::Grid(_)) if attempts_left > 0 => continue,
                (Err(error), _) => Err(error.into()),
            };
        }
    }

    /// Starts an installed browser, and prepares its tab. Also gives its version.
    fn start(self, browser: &Program) -> Result<(Page, String), Error> {
        let Self { settings, budget, .. } = self;
        let (process, connection) = browser.start(settings, budget)?;
        let mut tab = self.tab(browser.kind, connection, None);
        match open(&mut tab, browser.kind, settings) {
            Ok(version) => {
                Ok((Page::over(tab, Ownership::Process { _held: process }, settings), version))
            }
            Err(BrowserError::Halted) => Err(Error::Halted),
            Err(BrowserError::TooOld(reason)) => Err(browser.failure(reason)),
            // An old one, such as 140, refuses the session before it can be asked for its version.
            Err(BrowserError::Protocol(refusal)) if browser.kind == BrowserKind::Firefox => {
                let printed = version_of(&browser.path).unwrap_or_default();
                Err(match check_version(browser.kind, &printed) {
                    Ok(_) => browser.failed(&refusal, &process),
                    Err(reason) => browser.failure(reason),
                })
            }
            Err(error) => Err(browser.failed(&error, &process)),
        }
    }

    fn tab(
        self,
        kind: BrowserKind,
        connection: Connection,
        context: Option<BrowserContext>,
    ) -> Tab {
        let Self { settings, rules, budget } = self;
        let protocol: Box<dyn Protocol> = match kind {
            BrowserKind::Chromium => {
                Box::new(Chromium::new(settings, &rules.scope.origin, context))
            }
            BrowserKind::Firefox => Box::new(Firefox::new(settings)),
        };
        let guard = RequestGuard::new(rules.scope.clone(), &settings.access);
        let dialogs = Dialogs { values: rules.values.clone(), ..Dialogs::default() };
        Tab {
            connection,
            protocol,
            state: TabState::new(guard, dialogs),
            closing: BTreeSet::new(),
            is_hooked: settings.hooks_the_page(),
            timeout: START_TIMEOUT,
            budget: Some(budget.clone()),
        }
    }
}

fn open(tab: &mut Tab, kind: BrowserKind, settings: &Settings) -> BrowserResult<String> {
    let product = tab.call(Command::Begin)?;
    let version = check_version(kind, text(&product)).map_err(BrowserError::TooOld)?;
    tab.state.product.clone_from(&version);
    tab.state.window.id = text(&tab.call(Command::OpenTab)?).into();
    tab.call(Command::Prepare)?;
    tab.timeout = Duration::from_millis(settings.hang_after_millis);
    Ok(version)
}

/// Each step of a start has a shorter deadline of its own.
const MAX_PROBE_TIME: Duration = Duration::from_secs(300);

/// What came of starting one installed browser.
#[derive(Clone, Debug)]
pub struct BrowserProbe {
    pub program: PathBuf,
    /// What `--browser` calls its kind: `chromium` or `firefox`.
    pub kind: &'static str,
    /// Its name and version, such as `Chromium 156` or `Firefox 153`, or why it cannot be used.
    pub result: Result<String, String>,
}

/// Starts and stops every installed browser, in the order in which a run would try them. The
/// Firefoxes come last, and a run tries them only with `--browser firefox`.
pub fn probe_browsers(headed: bool) -> Result<Vec<BrowserProbe>, Error> {
    require_display(headed)?;
    let browsers = BrowserKind::ALL.into_iter().flat_map(|kind| installed(kind, headed));
    let probes = browsers.map(|browser| {
        let result = probe(&browser).map_err(|error| match error {
            Error::BrowserFailed { reason, .. } => reason,
            other => other.to_string(),
        });
        BrowserProbe { kind: browser.kind.name(), program: browser.path, result }
    });
    Ok(probes.collect())
}

/// Starts and stops the program that `--browser` names, and gives its path and version.
pub fn probe_named_browser(name: &str, headed: bool) -> Result<(PathBuf, String), Error> {
    Browsers::find(name, headed)?.first_that_starts(|it| Ok((it.path.clone(), probe(it)?)))
}

/// Prepares a tab as a run does, and opens no page in it.
fn probe(browser: &Program) -> Result<String, Error> {
    let settings = Settings::default();
    let scope = Scope::new(Origin::of("http://localhost"), &settings)?;
    let rules = Rules::new(scope, &settings.access);
    let budget = Budget::new(MAX_PROBE_TIME, None, Arc::default());
    let launch = Launch { settings: &settings, rules: &rules, budget: &budget };
    launch.start(browser).map(|(_, version)| version)
}
