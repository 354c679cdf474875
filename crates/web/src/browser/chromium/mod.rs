//! Chromium, Chrome and Edge, over the DevTools protocol.

mod by_hand;
mod commands;
pub(super) mod coverage;
mod events;
mod input;
mod network;
mod sources;
mod start;
mod thrown;

use std::collections::BTreeMap;

pub use by_hand::SignInWindow;
pub(super) use coverage::Scripts;
use serde_json::{Value, json};
pub(super) use start::{find, start};

use super::protocol::{Command, Event, Protocol, READER_WORLD};
use super::wire::{Call, Message, Plan};
use crate::site::Origin;
use crate::{Settings, scripts};

const INJECT: &str = "Page.addScriptToEvaluateOnNewDocument";

pub(super) struct Chromium {
    app: Origin,
    /// The parameters of `Fetch.enable`.
    interception: Value,
    /// What each window needs before its first script runs.
    preparation: Vec<Call>,
    has_prepared_tab: bool,
    /// By the ids of the windows.
    targets: BTreeMap<String, Target>,
    scripts: Scripts,
}

/// A window, as the protocol addresses it.
struct Target {
    session: String,
    /// By the ids of the frames.
    contexts: BTreeMap<String, Contexts>,
}

/// The ids of a frame's two worlds. 0 is none.
#[derive(Clone, Copy, Default)]
struct Contexts {
    page: u64,
    reader: u64,
}

impl Chromium {
    pub fn new(settings: &Settings, app: &Origin) -> Self {
        let mut patterns = vec![json!({ "resourceType": "Document" })];
        if !settings.access.headers.is_empty() || settings.access.basic.is_some() {
            patterns.push(json!({ "urlPattern": format!("{}/*", app.0) }));
        }
        Self {
            app: app.clone(),
            interception: json!({ "patterns": patterns, "handleAuthRequests": true }),
            preparation: preparation(settings),
            has_prepared_tab: false,
            targets: BTreeMap::new(),
            scripts: Scripts::default(),
        }
    }
}

impl Protocol for Chromium {
    fn plan(&mut self, window: &str, command: Command) -> Plan {
        // Requests are held by the browser itself, so that those of popups and workers are seen too.
        let is_for_browser = matches!(
            command,
            Command::OpenTab | Command::Close | Command::Rule(..) | Command::Authenticate(..)
        );
        let target = self.targets.get(window).filter(|_| !is_for_browser);
        let session = target.map(|target| target.session.clone());
        self.word(window, command).in_session(session)
    }

    fn interpret(&mut self, notification: Message) -> Vec<(String, Event)> {
        let Message { method, params, session_id, .. } = notification;
        match session_id {
            None => Vec::from_iter(self.hear_browser(&method, &params)),
            Some(session) => self.hear_session(&session, &method, &params),
        }
    }

    fn scripts(&mut self) -> Option<&mut Scripts> {
        Some(&mut self.scripts)
    }
}

fn preparation(settings: &Settings) -> Vec<Call> {
    let (width, height) = (settings.viewport.width, settings.viewport.height);
    let metrics =
        json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
    let in_reader = |source| json!({ "source": scripts::marked(source), "worldName": READER_WORLD, "runImmediately": true });
    let hooks = if settings.hooks_the_page() {
        json!({ "source": scripts::marked(scripts::HOOKS), "runImmediately": true })
    } else {
        in_reader(scripts::UNHOOKED)
    };
    vec![
        ("Page.enable", json!({})),
        ("Runtime.enable", json!({})),
        ("Inspector.enable", json!({})),
        ("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 })),
        ("Page.setInterceptFileChooserDialog", json!({ "enabled": true })),
        ("Emulation.setDeviceMetricsOverride", metrics),
        ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        (INJECT, in_reader(scripts::READER)),
        (INJECT, hooks),
    ]
}
