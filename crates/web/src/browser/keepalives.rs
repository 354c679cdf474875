//! The requests that go on when their page is left: beacons, `keepalive` fetches, and those of a
//! service worker. No user waits for them, but they may yet fail.

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::screen::mask;

#[derive(Default)]
pub(super) struct Keepalives {
    /// The URLs that the hooks have named during this action, since no protocol marks such a fetch.
    announced: FxHashSet<String>,
    /// By id, the route of each, and whether the current action has sent it.
    unanswered: FxHashMap<String, (String, bool)>,
    /// The routes that have outlasted all patience.
    endless: FxHashSet<String>,
}

impl Keepalives {
    pub fn begin_action(&mut self) {
        self.announced.clear();
        self.unanswered.values_mut().for_each(|(_, is_current)| *is_current = false);
    }

    pub fn announce(&mut self, url: &str) {
        self.announced.insert(url.into());
    }

    pub fn is_announced(&self, url: &str) -> bool {
        self.announced.contains(url)
    }

    pub fn start(&mut self, id: &str, url: &str) {
        let route = mask::route(url.split(['?', '#']).next().unwrap_or(url));
        self.unanswered.insert(id.into(), (route, true));
    }

    pub fn end(&mut self, id: &str) {
        self.unanswered.remove(id);
    }

    pub fn holds(&self, id: &str) -> bool {
        self.unanswered.contains_key(id)
    }

    pub fn any_pending(&self, of_any_action: bool) -> bool {
        let mut all = self.unanswered.values();
        all.any(|(route, is_current)| {
            (*is_current || of_any_action) && !self.endless.contains(route)
        })
    }

    pub fn give_up_pending(&mut self) {
        self.endless.extend(self.unanswered.values().map(|(route, _)| route.clone()));
    }

    pub fn clear(&mut self) {
        self.unanswered.clear();
    }
}
