//! Clears, restores and saves what the browser keeps for the app.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::guard::BLANK_PATH;
use super::page::Page;
use super::protocol::{Command, World};
use super::settle::wait_for_page;
use super::tab::{Trouble, returned_value};
use super::wire::{items, parse_leniently};
use crate::access::{Cookie, OriginStorage, StorageState};

/// A page that a service worker shows in place of the empty one may register it again.
const MAX_CLEARINGS: u32 = 4;
/// How long a page that is being thrown away may hold up the run. Both are guesses.
const MAX_LAST_WAIT: Duration = Duration::from_secs(2);
const TIME_TO_STORE: Duration = Duration::from_millis(50);

impl Page {
    /// Leaves the app, clears what it stored, even while it was being left, and puts `state` there.
    /// What a borrowed window has stored stays.
    pub fn start_afresh(&mut self, state: &StorageState) -> Result<(), Trouble> {
        if self.is_borrowed() {
            self.tab.watch.window.responses.forget_all();
            self.tab.watch.sightings.take();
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
            let writing =
                self.tab.send_script(World::Reader, None, "writeStorage", &[json!(stored)]);
            // Leaving the page would abort the transaction.
            if stored.is_some_and(|stored| !stored.databases.is_empty()) {
                self.tab.replies(&[writing], Duration::ZERO)?;
            }
        }
        self.tab.send(Command::ParkPointer);
        self.tab.call(Command::EndReset)?;
        // One by one, so that a cookie that the browser refuses costs no other.
        let setting = state.cookies.iter().map(|cookie| self.tab.send(Command::SetCookie(cookie)));
        let tickets = Vec::from_iter(setting);
        self.tab.replies(&tickets, Duration::ZERO)?;
        self.tab.watch.window.responses.forget_all();
        self.tab.watch.sightings.take();
        Ok(())
    }

    /// Leaves the origin's empty page open.
    fn clear(&mut self, origin: &str) -> Result<(), Trouble> {
        for _ in 0..MAX_CLEARINGS {
            self.navigate(&format!("{origin}{BLANK_PATH}"))?;
            wait_for_page(&mut self.tab)?;
            if self.tab.call(Command::ClearStorage(origin))? != true {
                return Ok(());
            }
        }
        Err(Trouble::Protocol("a service worker could not be removed".into()))
    }

    /// Brings `held` up to date with the cookies, and with the storage of the page that is open.
    /// Without `with_databases`, IndexedDB stays as `held` has it.
    pub fn read_stored(
        &mut self,
        held: &mut StorageState,
        with_databases: bool,
    ) -> Result<(), Trouble> {
        let how = json!({ "withDatabases": with_databases, "ifChanged": !with_databases });
        let tickets = [
            self.tab.send(Command::GetCookies),
            self.tab.send_script(World::Reader, None, "readStorage", &[how]),
        ];
        let mut replies = self.tab.replies(&tickets, Duration::ZERO)?.into_iter();
        if let Some(Ok(all)) = replies.next() {
            held.cookies = cookies_in(&all);
        }
        // An error page has no storage.
        let json = replies.next().and_then(|reply| reply.and_then(returned_value).ok());
        let json: Option<Value> =
            json.and_then(|json| parse_leniently(json.as_str()?.as_bytes()).ok());
        if let Some(json) = json
            && let Ok(mut stored) = OriginStorage::deserialize(&json)
        {
            if let Some(old) = held.origins.iter_mut().find(|old| old.origin == stored.origin)
                && json.get("indexedDB").is_none()
            {
                stored.databases = std::mem::take(&mut old.databases);
            }
            held.replace_storage(stored);
        }
        Ok(())
    }

    /// The browser itself answers for these, even while its page hangs.
    pub fn rescue_cookies(&mut self) -> Option<Vec<Cookie>> {
        let patience = self.tab.patience;
        self.tab.patience = patience.min(MAX_LAST_WAIT);
        let all = self.tab.call(Command::GetCookies);
        self.tab.patience = patience;
        all.ok().as_ref().map(cookies_in)
    }

    /// Lets the requests that are under way end, since one may be trading the session's token for
    /// the next. Then leaves the app for the empty page, where its storage can still be read.
    pub fn stop_app(&mut self) -> Result<(), Trouble> {
        if self.is_borrowed() {
            return Ok(());
        }
        if self.tab.watch.window.requests.any_awaited() {
            self.tab.wait_until(MAX_LAST_WAIT, |watch| !watch.window.requests.any_awaited())?;
            // The page's script has yet to store the answer.
            self.pause(TIME_TO_STORE)?;
        }
        self.tab.send(Command::BeginReset);
        self.navigate(&format!("{}{BLANK_PATH}", self.tab.watch.guard.scope.origin.0))?;
        wait_for_page(&mut self.tab)
    }
}

fn cookies_in(all: &Value) -> Vec<Cookie> {
    items(all).filter_map(|cookie| Cookie::deserialize(cookie).ok()).collect()
}
