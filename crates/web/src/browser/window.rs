//! The tab or one of its popups: how far it has loaded, and the frames in it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::requests::Requests;
use super::watch::text;

pub(super) const READER_WORLD: &str = "statewalk";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Loading {
    /// The page has asked for a navigation, which may yet be called off.
    Requested,
    Started,
    Parsed,
    #[default]
    Done,
}

/// The ids of a frame's two worlds. 0 is none.
#[derive(Default)]
pub(super) struct Frame {
    pub hooks: u64,
    pub reader: u64,
    origin: String,
}

#[derive(Default)]
pub(super) struct Window {
    /// Also that of its main frame.
    pub id: String,
    /// `None` stands for the browser itself, until the tab is attached.
    pub session: Option<String>,
    pub loading: Loading,
    pub requests: Requests,
    pub frames: BTreeMap<String, Frame>,
    /// Where the current action would have taken it.
    pub blocked: Option<String>,
}

impl Window {
    /// The frames that the main one cannot see into.
    pub fn foreign_frames(&self) -> Vec<String> {
        let own = self.frames.get(&self.id).map(|main| &main.origin);
        let foreign = self.frames.iter().filter(|(_, frame)| Some(&frame.origin) != own);
        foreign.map(|(id, _)| id.clone()).collect()
    }

    /// Follows an event about loading or frames.
    pub fn take_in(&mut self, method: &str, event: &Value) {
        let in_main_frame = event["frameId"] == *self.id;
        match method {
            "Page.frameRequestedNavigation"
                if in_main_frame && event["disposition"] == "currentTab" =>
            {
                self.loading = Loading::Requested;
            }
            "Page.frameStartedLoading" if in_main_frame => self.loading = Loading::Started,
            "Page.domContentEventFired" if self.loading == Loading::Started => {
                self.loading = Loading::Parsed
            }
            "Page.frameStoppedLoading" if in_main_frame => {
                self.loading = Loading::Done;
                self.requests.page_requested_at = None;
            }
            "Page.navigatedWithinDocument"
                if in_main_frame && self.loading == Loading::Requested =>
            {
                self.loading = Loading::Done;
            }
            "Page.frameNavigated" if event["frame"]["id"] == *self.id => {
                self.requests.forget_other_documents(text(&event["frame"]["loaderId"]));
            }
            "Runtime.executionContextCreated" => {
                let context = &event["context"];
                let frame =
                    self.frames.entry(text(&context["auxData"]["frameId"]).into()).or_default();
                let id = context["id"].as_u64().unwrap_or(0);
                if context["auxData"]["isDefault"] == true {
                    (frame.hooks, frame.origin) = (id, text(&context["origin"]).into());
                } else if context["name"] == READER_WORLD {
                    frame.reader = id;
                }
            }
            "Runtime.executionContextDestroyed" => {
                self.frames.retain(|_, frame| event["executionContextId"] != frame.hooks);
            }
            "Runtime.executionContextsCleared" => self.frames.clear(),
            _ => {}
        }
    }
}
