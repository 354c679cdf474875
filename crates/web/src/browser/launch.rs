//! Gets a browser from wherever the settings say, and prepares its one tab.

use std::time::Duration;

use statewalk_core::Budget;
use statewalk_process::Process;

use super::chromium::Chromium;
use super::dialogs::Dialogs;
use super::firefox::Firefox;
use super::guard::Guard;
use super::page::Page;
use super::program::{Browser, Kind, START_PATIENCE};
use super::protocol::{Command, Protocol};
use super::remote::{Grid, Need, Remote, Running, Session};
use super::tab::{Tab, Trouble};
use super::watch::Watch;
use super::wire::{Connection, text};
use crate::scene::Rules;
use crate::scope::Scope;
use crate::{Error, Settings};

/// A node may die just after it has granted a session.
const MOST_SESSIONS_LOST: u32 = 3;

/// Where browsers come from.
pub(crate) enum Source {
    Program(Browser),
    Grid(Grid),
    Running(Running),
}

/// On what terms statewalk has a browser. Dropping it ends them.
pub(super) enum Tenure {
    Process(Process),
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
            None => Browser::find(browser, settings.headed).map(Self::Program),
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
            Self::Program(browser) => browser.kind,
            Self::Grid(grid) => grid.kind,
            Self::Running(_) => Kind::Chromium,
        }
    }

    fn take(
        &self,
        settings: &Settings,
        scope: &Scope,
        need: Need,
        budget: &Budget,
    ) -> Result<(Tenure, Connection, Box<dyn Protocol>), Error> {
        let (tenure, connection, room) = match self {
            Self::Program(browser) => {
                let (process, connection) = browser.start(settings, budget)?;
                (Tenure::Process(process), connection, None)
            }
            Self::Grid(grid) => {
                let (_held, connection) = grid.session(settings, need, budget)?;
                (Tenure::Session { _held }, connection, None)
            }
            Self::Running(running) => {
                let (room, connection) = running.attach(settings, &scope.start_url(), budget)?;
                let tenure =
                    if room.is_borrowed() { Tenure::BorrowedWindow } else { Tenure::Context };
                (tenure, connection, Some(room))
            }
        };
        let protocol: Box<dyn Protocol> = match self.kind() {
            Kind::Chromium => Box::new(Chromium::new(settings, &scope.origin, room)),
            Kind::Firefox => Box::new(Firefox::new(settings)),
        };
        Ok((tenure, connection, protocol))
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
        let mut attempts_left = MOST_SESSIONS_LOST;
        loop {
            attempts_left -= 1;
            let (tenure, connection, protocol) =
                source.take(settings, &rules.scope, need, budget)?;
            let guard = Guard::new(rules.scope.clone(), &settings.access);
            let dialogs = Dialogs { values: rules.values.clone(), ..Dialogs::default() };
            let tab = Tab {
                connection,
                protocol,
                watch: Watch::new(guard, dialogs),
                is_hooked: settings.hooks_the_page(),
                patience: START_PATIENCE,
                budget: Some(budget.clone()),
            };
            let mut page = Self::over(tab, tenure, settings);
            return match (open(&mut page.tab, settings), source, &page.tenure) {
                (Ok(()), ..) => Ok(page),
                (Err(Trouble::Halted), ..) => Err(Error::Halted),
                (Err(trouble), Source::Program(browser), Tenure::Process(process)) => {
                    Err(browser.failed(&trouble, process))
                }
                (Err(_), Source::Grid(_), _) if attempts_left > 0 => continue,
                (Err(trouble), ..) => Err(trouble.into()),
            };
        }
    }
}

fn open(tab: &mut Tab, settings: &Settings) -> Result<(), Trouble> {
    tab.watch.window.id = text(&tab.call(Command::OpenTab)?).into();
    tab.call(Command::Prepare)?;
    tab.patience = Duration::from_millis(settings.hang_after_millis);
    Ok(())
}
