//! Clears, restores and saves what the browser keeps for the app.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::guard::BLANK_PATH;
use super::page::Page;
use super::settle::wait_for_page;
use super::tab::{Trouble, World};
use super::thrown::items;
use crate::access::{Cookie, OriginStorage, StorageState};
use crate::input::{Input, Point};
use crate::site::Origin;

impl Page {
    /// Leaves the app, clears what it stored, even while it was being left, and puts `state` there.
    pub fn start_afresh(&mut self, state: &StorageState) -> Result<(), Trouble> {
        let app = self.tab.watch.guard.scope.origin.clone();
        let mut others = std::mem::take(&mut self.tab.watch.guard.visited);
        others.extend(state.origins.iter().map(|stored| stored.origin.clone()));
        others.remove(&app.0);
        // A service worker would answer for the empty page.
        self.tab.send("Network.setBypassServiceWorker", json!({ "bypass": true }));
        for origin in others.iter().chain([&app.0]) {
            self.navigate(&format!("{origin}{BLANK_PATH}"))?;
            wait_for_page(&mut self.tab)?;
            self.tab.call(
                "Storage.clearDataForOrigin",
                json!({ "origin": origin, "storageTypes": "all" }),
            )?;
            let stored = state.origins.iter().find(|stored| stored.origin == *origin);
            self.tab.send_script(World::Reader, None, "writeStorage", &[json!(stored)]);
        }
        // Off the page, where the next one would find it hovering.
        for (method, params) in super::input::commands(&Input::Move(Point { x: -1.0, y: -1.0 })) {
            self.tab.send(method, params);
        }
        self.tab.call_all([
            ("Network.setBypassServiceWorker", json!({ "bypass": false })),
            ("Network.clearBrowserCookies", json!({})),
            ("Page.resetNavigationHistory", json!({})),
        ])?;
        // One by one, so that a cookie that the browser refuses costs no other.
        let setting = state
            .cookies
            .iter()
            .map(|cookie| self.tab.send("Network.setCookie", settable(cookie, &app)));
        let ids: Vec<u64> = setting.collect();
        self.tab.replies(&ids, Duration::ZERO)?;
        self.tab.watch.take_faults();
        Ok(())
    }

    /// The cookies, and the storage of the page that is open.
    pub fn stored(&mut self) -> Result<StorageState, Trouble> {
        let all = self.tab.call("Network.getAllCookies", json!({}))?;
        let cookies = items(&all["cookies"]).filter_map(|cookie| Cookie::deserialize(cookie).ok());
        let storage = OriginStorage::deserialize(self.ask_reader(None, "readStorage", &[])?);
        Ok(StorageState { cookies: cookies.collect(), origins: storage.into_iter().collect() })
    }
}

fn settable(cookie: &Cookie, app: &Origin) -> Value {
    let mut params = json!(cookie);
    if let Some(fields) = params.as_object_mut() {
        if cookie.expires < 0.0 {
            fields.remove("expires");
        }
        // Given a domain, the browser would send it to subdomains too.
        if !cookie.domain.starts_with('.') {
            fields.remove("domain");
            let own = Url::parse(&app.0).ok().filter(|url| url.host_str() == Some(&cookie.domain));
            let scheme = if cookie.secure { "https" } else { "http" };
            let origin =
                own.as_ref().map_or(format!("{scheme}://{}", cookie.domain), Url::to_string);
            fields.insert("url".into(), origin.into());
            if let Some(port) = own.and_then(|url| url.port()) {
                fields.insert("sourcePort".into(), port.into());
            }
        }
    }
    params
}
