//! Clears, restores and saves what the browser keeps for the app.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::guard::BLANK_PATH;
use super::page::Page;
use super::protocol::{Command, World};
use super::settle::wait_for_page;
use super::tab::Trouble;
use super::wire::items;
use crate::access::{Cookie, OriginStorage, StorageState};

/// A page that a service worker shows in place of the empty one may register it again.
const MOST_CLEARINGS: u32 = 4;

impl Page {
    /// Leaves the app, clears what it stored, even while it was being left, and puts `state` there.
    /// What a borrowed window has stored stays.
    pub fn start_afresh(&mut self, state: &StorageState) -> Result<(), Trouble> {
        if self.is_borrowed() {
            self.tab.watch.take_faults();
            return self.tab.call(Command::ParkPointer).map(drop);
        }
        let app = self.tab.watch.guard.scope.origin.clone();
        let mut others = std::mem::take(&mut self.tab.watch.guard.visited);
        others.extend(state.origins.iter().map(|stored| stored.origin.clone()));
        others.remove(&app.0);
        self.tab.send(Command::BeginReset);
        for origin in others.iter().chain([&app.0]) {
            self.clear(origin)?;
            let stored = state.origins.iter().find(|stored| stored.origin == *origin);
            self.tab.send_script(World::Reader, None, "writeStorage", &[json!(stored)]);
        }
        self.tab.send(Command::ParkPointer);
        self.tab.call(Command::EndReset)?;
        // One by one, so that a cookie that the browser refuses costs no other.
        let setting = state.cookies.iter().map(|cookie| self.tab.send(Command::SetCookie(cookie)));
        let tickets = Vec::from_iter(setting);
        self.tab.replies(&tickets, Duration::ZERO)?;
        self.tab.watch.take_faults();
        Ok(())
    }

    /// Leaves the origin's empty page open.
    fn clear(&mut self, origin: &str) -> Result<(), Trouble> {
        for _ in 0..MOST_CLEARINGS {
            self.navigate(&format!("{origin}{BLANK_PATH}"))?;
            wait_for_page(&mut self.tab)?;
            if self.tab.call(Command::ClearStorage(origin))? != true {
                return Ok(());
            }
        }
        Err(Trouble::Protocol("a service worker could not be removed".into()))
    }

    /// The cookies, and the storage of the page that is open.
    pub fn stored(&mut self) -> Result<StorageState, Trouble> {
        let all = self.tab.call(Command::GetCookies)?;
        let cookies = items(&all).filter_map(|cookie| Cookie::deserialize(cookie).ok());
        let storage = OriginStorage::deserialize(self.ask_reader(None, "readStorage", &[])?);
        Ok(StorageState { cookies: cookies.collect(), origins: storage.into_iter().collect() })
    }
}
