//! Reads the notifications of WebDriver BiDi as the driver's events.

use serde_json::Value;

use super::{Context, Firefox, network};
use crate::browser::dialogs::Dialog;
use crate::browser::protocol::{Chooser, Event};
use crate::browser::requests::Progress;
use crate::browser::window::Navigation;
use crate::browser::wire::text;
use crate::site::Origin;

/// A navigation to any other is for another program, and nothing says that it has ended.
const SCHEMES_OF_PAGES: [&str; 4] = ["http:", "https:", "blob:", "about:"];

impl Firefox {
    pub(super) fn hear(&mut self, method: &str, event: &Value) -> Vec<(String, Event)> {
        let id = event["context"].as_str().unwrap_or(text(&event["source"]["context"]));
        let mut heard = Vec::from_iter(self.meet(id, method, event));
        let window = self.window_of(id).to_owned();
        match method.split_once('.').unwrap_or_default() {
            ("browsingContext", "contextDestroyed") => {
                heard.extend(self.forget_frames_in(id));
                self.contexts.remove(id);
                heard.push(if id == window { Event::Closed } else { Event::FrameGone(id.into()) });
            }
            ("browsingContext", "navigationCommitted") => heard.extend(self.commit(id, event)),
            ("browsingContext", "userPromptOpened") if event["handler"] == "ignore" => {
                let (kind, message) = (text(&event["type"]).into(), text(&event["message"]).into());
                heard.push(Event::DialogOpened(Dialog { kind, message }));
            }
            ("browsingContext", stage) => {
                heard.extend(self.contexts.get_mut(id).and_then(|one| one.navigate(stage, event)));
            }
            ("network", _) => heard.extend(self.follow_request(id, &window, method, event)),
            ("input", "fileDialogOpened") => {
                let input = event["element"]["sharedId"].clone();
                heard.push(Event::FileWanted(Chooser { frame: id.into(), input }));
            }
            ("log", "entryAdded") => heard.extend(self.faults.logged(event)),
            ("script", "message") => heard.extend(self.faults.reported(event)),
            ("script", "realmCreated") if let Some(context) = self.contexts.get_mut(id) => {
                context.is_opaque = event["origin"] == "null";
            }
            _ => {}
        }
        heard.retain(|event| !event.is_skipped_transition());
        let addressee = |event: &Event| if matches!(event, Event::Held(_)) { id } else { &window };
        heard.into_iter().map(|event| (addressee(&event).into(), event)).collect()
    }

    /// A popup may start loading before it is announced.
    fn meet(&mut self, id: &str, method: &str, event: &Value) -> Option<Event> {
        let is_first_word = ["browsingContext.contextCreated", "browsingContext.navigationStarted"];
        if !is_first_word.contains(&method) || self.contexts.contains_key(id) {
            return None;
        }
        let parent = event["parent"].as_str().map(str::to_owned);
        let is_window = parent.is_none();
        self.contexts.insert(id.into(), Context { parent, ..Context::default() });
        is_window.then_some(Event::Opened)
    }

    fn window_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.lineage(id).last().unwrap_or(id)
    }

    /// The frame, and then each that holds it.
    fn lineage<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(id), |id| self.contexts.get(*id)?.parent.as_deref())
    }

    /// Firefox tells of their end only later, if at all.
    fn forget_frames_in(&mut self, id: &str) -> Vec<Event> {
        let is_inside = |frame: &&String| self.lineage(frame).skip(1).any(|outer| outer == id);
        let inner = Vec::from_iter(self.contexts.keys().filter(is_inside).cloned());
        self.contexts.retain(|frame, _| !inner.contains(frame));
        inner.into_iter().map(Event::FrameGone).collect()
    }

    fn commit(&mut self, id: &str, event: &Value) -> Vec<Event> {
        let (url, document) = (text(&event["url"]), text(&event["navigation"]));
        let parent = self.lineage(id).nth(1).and_then(|parent| self.contexts.get(parent));
        let inherited = parent.map(|parent| parent.origin.clone()).unwrap_or_default();
        let mut heard = self.forget_frames_in(id);
        let Some(context) = self.contexts.get_mut(id) else { return heard };
        let is_unasked = context.pending.take().is_none() && !context.origin.is_empty();
        context.document = document.into();
        context.origin = match url.split_once(':').unwrap_or_default().0 {
            _ if context.is_opaque => "null".into(),
            "about" => inherited,
            _ => Origin::of(url).0,
        };
        heard.push(Event::FrameShown { frame: id.into(), origin: context.origin.clone() });
        if context.parent.is_some() {
            return heard;
        }
        // There is no event for a crash, only the page that Firefox puts in its place.
        if url.starts_with("about:tabcrashed") || (url == "about:blank" && is_unasked) {
            return vec![Event::Crashed];
        }
        let committed = Navigation::Committed { document: document.into(), url: url.into() };
        heard.push(Event::Navigation(committed));
        // An error page has no load event.
        heard.extend(url.starts_with("about:").then_some(Event::Navigation(Navigation::Ended)));
        heard
    }

    fn follow_request(
        &mut self,
        id: &str,
        window: &str,
        method: &str,
        event: &Value,
    ) -> Vec<Event> {
        let (request, navigation) = (&event["request"], event["navigation"].as_str());
        let tell = |progress| Event::Request(text(&request["request"]).into(), progress);
        let mut unknown = Context::default();
        let page = self.contexts.get_mut(window).unwrap_or(&mut unknown);
        let is_for_page = id == window && navigation.is_some() && network::is_document(request);
        match method {
            "network.authRequired" => return vec![Event::Challenged(network::challenge(event))],
            "network.beforeRequestSent" => {
                let document = navigation.filter(|_| is_for_page).unwrap_or(&page.document);
                let sent = tell(Progress::Sent(network::sent(request, document)));
                let held = (event["isBlocked"] == true).then(|| Event::Held(network::held(event)));
                return held.into_iter().chain([sent]).collect();
            }
            // The new page's requests may come before the word that it is there.
            "network.responseStarted" if is_for_page => {
                page.document = navigation.unwrap_or_default().into();
            }
            _ => {}
        }
        let progress = network::progress(method, event);
        // It was stopped, or answered with "no content", and nothing else will say so.
        let is_off = is_for_page
            && matches!(progress, Some(Progress::Cancelled))
            && page.pending.as_deref() == navigation;
        let told = network::last_challenge(method, event).into_iter().chain(progress).map(tell);
        told.chain(is_off.then(|| page.call_off())).collect()
    }
}

impl Context {
    fn navigate(&mut self, stage: &str, event: &Value) -> Option<Event> {
        let (id, url) = (event["navigation"].as_str(), text(&event["url"]));
        let is_for_a_page = SCHEMES_OF_PAGES.iter().any(|scheme| url.starts_with(scheme));
        let is_pending = id.is_some() && self.pending.as_deref() == id;
        let navigation = match stage {
            "downloadWillBegin" | "navigationFailed" if is_pending && self.parent.is_none() => {
                return Some(self.call_off());
            }
            "downloadWillBegin" => return Some(Event::Reacted),
            "navigationStarted" if !is_for_a_page => return Some(Event::Reacted),
            "fragmentNavigated" | "historyUpdated" if self.parent.is_some() => {
                return Some(Event::Reacted);
            }
            _ if self.parent.is_some() => return None,
            "navigationStarted" => {
                self.pending = id.map(str::to_owned);
                Navigation::Started
            }
            "fragmentNavigated" | "historyUpdated" => Navigation::WithinDocument,
            // These may still come from the page that is being left.
            "domContentLoaded" if self.pending.is_none() => Navigation::Parsed,
            "load" if self.pending.is_none() => Navigation::Ended,
            _ => return None,
        };
        Some(Event::Navigation(navigation))
    }

    fn call_off(&mut self) -> Event {
        self.pending = None;
        Event::Navigation(Navigation::Ended)
    }
}
