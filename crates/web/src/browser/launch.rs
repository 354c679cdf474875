//! Starts a browser, and prepares its one tab.

use std::time::Duration;

use statewalk_core::Budget;

use super::dialogs::Dialogs;
use super::guard::Guard;
use super::page::Page;
use super::program::{Browser, START_PATIENCE};
use super::protocol::Command;
use super::tab::{Tab, Trouble};
use super::watch::Watch;
use super::wire::text;
use crate::scene::Rules;
use crate::{Error, Settings};

impl Page {
    pub fn launch(
        browser: &Browser,
        settings: &Settings,
        rules: &Rules,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (process, connection) = browser.start(settings, budget)?;
        let guard = Guard::new(rules.scope.clone(), &settings.access);
        let dialogs = Dialogs { values: rules.values.clone(), ..Dialogs::default() };
        let mut tab = Tab {
            connection,
            protocol: browser.protocol(settings, &rules.scope.origin),
            watch: Watch::new(guard, dialogs),
            is_hooked: settings.hooks_the_page(),
            patience: START_PATIENCE,
            budget: Some(budget.clone()),
        };
        match open(&mut tab, settings) {
            Ok(()) => Ok(Self::over(tab, process, settings)),
            Err(Trouble::Halted) => Err(Error::Halted),
            Err(trouble) => Err(browser.failed(&trouble, &process)),
        }
    }
}

fn open(tab: &mut Tab, settings: &Settings) -> Result<(), Trouble> {
    tab.watch.window.id = text(&tab.call(Command::OpenTab)?).into();
    tab.call(Command::Prepare)?;
    tab.patience = Duration::from_millis(settings.hang_after_millis);
    Ok(())
}
