//! Gets a browser from wherever the settings say, and prepares its one tab.

use std::time::Duration;

use statewalk_core::Budget;
use statewalk_process::Process;

use super::chromium::{Chromium, Room};
use super::dialogs::Dialogs;
use super::firefox::Firefox;
use super::guard::Guard;
use super::installed::Browsers;
use super::page::Page;
use super::program::{Browser, Kind, START_PATIENCE, version_of};
use super::protocol::{Command, Protocol};
use super::remote::{Grid, Need, Remote, Running, Session};
use super::tab::{Tab, Trouble};
use super::version::Version;
use super::watch::Watch;
use super::wire::{Connection, text};
use crate::scene::Rules;
use crate::{Error, Settings};

/// A node may die just after it has granted a session.
const MAX_SESSIONS_LOST: u32 = 3;

/// Where browsers come from.
pub(crate) enum Source {
    Program(Browsers),
    Grid(Grid),
    Running(Running),
}

/// On what terms statewalk has a browser. Dropping it ends them.
pub(super) enum Tenure {
    Process {
        _held: Process,
    },
    Session {
        _held: Session,
    },
    Context,
    /// Its storage is not statewalk's to clear.
    BorrowedWindow,
}

impl Source {
    pub fn of(settings: &Settings) -> Result<Self, Error> {
        let browser = &settings.browser;
        match &settings.remote {
            None => Browsers::find(browser, settings.headed).map(Self::Program),
            Some(Remote::Grid(address)) => Grid::new(address, browser).map(Self::Grid),
            Some(Remote::Running(address)) => Running::new(address, browser).map(Self::Running),
        }
    }

    /// What `--browser` calls any of its kind.
    pub fn name(&self) -> &'static str {
        self.kind().name()
    }

    pub fn measures_coverage(&self) -> bool {
        self.kind() == Kind::Chromium
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Program(browsers) => browsers.kind,
            Self::Grid(grid) => grid.kind,
            Self::Running(_) => Kind::Chromium,
        }
    }
}

impl Page {
    pub fn launch(
        source: &Source,
        settings: &Settings,
        rules: &Rules,
        need: Need,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut attempts_left = MAX_SESSIONS_LOST;
        loop {
            attempts_left -= 1;
            let (tenure, connection, room) = match source {
                Source::Program(browsers) => {
                    let start = |browser: &Browser| Self::start(browser, settings, rules, budget);
                    return browsers.first_that_starts(start).map(|(page, _)| page);
                }
                Source::Grid(grid) => {
                    let (_held, connection) = grid.session(settings, need, budget)?;
                    (Tenure::Session { _held }, connection, None)
                }
                Source::Running(running) => {
                    let start = rules.scope.start_url();
                    let (room, connection) = running.attach(settings, &start, budget)?;
                    let tenure =
                        if room.is_borrowed() { Tenure::BorrowedWindow } else { Tenure::Context };
                    (tenure, connection, Some(room))
                }
            };
            let tab = new_tab(source.kind(), connection, room, settings, rules, budget);
            let mut page = Self::over(tab, tenure, settings);
            return match (open(&mut page.tab, source.kind(), settings), source) {
                (Ok(_), _) => Ok(page),
                (Err(Trouble::Halted), _) => Err(Error::Halted),
                (Err(Trouble::TooOld(reason)), _) => Err(Error::OldRemoteBrowser(reason)),
                (Err(_), Source::Grid(_)) if attempts_left > 0 => continue,
                (Err(trouble), _) => Err(trouble.into()),
            };
        }
    }

    /// In a browser of statewalk's own.
    pub(super) fn start(
        browser: &Browser,
        settings: &Settings,
        rules: &Rules,
        budget: &Budget,
    ) -> Result<(Self, Version), Error> {
        let (process, connection) = browser.start(settings, budget)?;
        let mut tab = new_tab(browser.kind, connection, None, settings, rules, budget);
        match open(&mut tab, browser.kind, settings) {
            Ok(version) => {
                Ok((Self::over(tab, Tenure::Process { _held: process }, settings), version))
            }
            Err(Trouble::Halted) => Err(Error::Halted),
            Err(Trouble::TooOld(reason)) => Err(browser.failure(reason)),
            // An old one, such as 140, refuses the session before it can be asked for its version.
            Err(Trouble::Protocol(refusal)) if browser.kind == Kind::Firefox => {
                let printed = version_of(&browser.path).unwrap_or_default();
                Err(match Version::check(browser.kind, &printed) {
                    Ok(_) => browser.failed(&refusal, &process),
                    Err(reason) => browser.failure(reason),
                })
            }
            Err(trouble) => Err(browser.failed(&trouble, &process)),
        }
    }
}

fn new_tab(
    kind: Kind,
    connection: Connection,
    room: Option<Room>,
    settings: &Settings,
    rules: &Rules,
    budget: &Budget,
) -> Tab {
    let protocol: Box<dyn Protocol> = match kind {
        Kind::Chromium => Box::new(Chromium::new(settings, &rules.scope.origin, room)),
        Kind::Firefox => Box::new(Firefox::new(settings)),
    };
    let guard = Guard::new(rules.scope.clone(), &settings.access);
    let dialogs = Dialogs { values: rules.values.clone(), ..Dialogs::default() };
    Tab {
        connection,
        protocol,
        watch: Watch::new(guard, dialogs),
        is_hooked: settings.hooks_the_page(),
        patience: START_PATIENCE,
        budget: Some(budget.clone()),
    }
}

fn open(tab: &mut Tab, kind: Kind, settings: &Settings) -> Result<Version, Trouble> {
    let product = tab.call(Command::Begin)?;
    let version = Version::check(kind, text(&product)).map_err(Trouble::TooOld)?;
    tab.watch.window.id = text(&tab.call(Command::OpenTab)?).into();
    tab.call(Command::Prepare)?;
    tab.patience = Duration::from_millis(settings.hang_after_millis);
    Ok(version)
}
