//! Reads the notifications of the DevTools protocol as the driver's events.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Chromium, Target, Worker, network, thrown};
use crate::browser::dialogs::Dialog;
use crate::browser::protocol::{Chooser, Event, READER_WORLD};
use crate::browser::requests::{Kind, Progress};
use crate::browser::window::Navigation;
use crate::browser::wire::text;

impl Chromium {
    pub(super) fn hear_browser(&mut self, method: &str, event: &Value) -> Option<(String, Event)> {
        let (window, heard) = match method {
            "Fetch.requestPaused" => (&event["frameId"], Event::Held(network::held(event))),
            "Fetch.authRequired" => {
                (&event["frameId"], Event::Challenged(network::challenge(event)))
            }
            "Target.attachedToTarget" => {
                let (id, session) = (&event["targetInfo"]["targetId"], text(&event["sessionId"]));
                // The tab is attached a second time, along with the popups.
                let target = Target { session: session.into(), contexts: BTreeMap::new() };
                self.targets.entry(text(id).into()).or_insert(target);
                (id, (event["waitingForDebugger"] == true).then_some(Event::Opened)?)
            }
            "Target.targetDestroyed" => {
                self.targets.remove(text(&event["targetId"]));
                (&event["targetId"], Event::Closed)
            }
            _ => return None,
        };
        Some((text(window).into(), heard))
    }

    pub(super) fn hear_session(
        &mut self,
        session: &str,
        method: &str,
        event: &Value,
    ) -> Vec<(String, Event)> {
        if let Some(worker) = self.workers.get(session) {
            let heard = worker.hear(session, method, event);
            return Vec::from_iter(heard.map(|event| (worker.window.clone(), event)));
        }
        let mut targets = self.targets.iter_mut();
        let Some((window, target)) = targets.find(|(_, target)| target.session == session) else {
            return Vec::new();
        };
        let heard = match method {
            "Debugger.scriptParsed" => {
                self.scripts.note(event, &self.app);
                Vec::new()
            }
            "Target.attachedToTarget" => {
                let worker = text(&event["sessionId"]);
                let is_service_worker = event["targetInfo"]["type"] == "service_worker";
                self.workers
                    .insert(worker.into(), Worker { window: window.clone(), is_service_worker });
                vec![Event::WorkerStarted(worker.into())]
            }
            "Target.detachedFromTarget" => {
                self.workers.remove(text(&event["sessionId"]));
                Vec::new()
            }
            "Debugger.paused" => vec![Event::Paused(thrown::paused_frames(event, &self.scripts))],
            _ if method.starts_with("Runtime.executionContext") => target.follow(method, event),
            _ => Vec::from_iter(
                in_page(window, method, event).filter(|event| !event.is_skipped_transition()),
            ),
        };
        heard.into_iter().map(|event| (window.clone(), event)).collect()
    }
}

impl Worker {
    fn hear(&self, session: &str, method: &str, event: &Value) -> Option<Event> {
        if method == "Inspector.targetReloadedAfterCrash" {
            // A service worker that was stopped starts again, and waits as it did at first.
            return Some(Event::WorkerStarted(session.into()));
        } else if !method.starts_with("Network.") && !method.starts_with("Runtime.exception") {
            return None;
        }
        let mut heard = in_page(&self.window, method, event)?;
        match &mut heard {
            _ if !self.is_service_worker => {}
            Event::Request(_, Progress::Sent(sent)) => sent.kind = Kind::ServiceWorker,
            // It passes on each failed request by a rejection, also one for another site.
            Event::Thrown(_, thrown) if thrown.is_about_the_network() => {
                thrown.kind = "console_error";
            }
            _ => {}
        }
        Some(heard)
    }
}

impl Target {
    /// A frame is there for as long as its page's own world is.
    fn follow(&mut self, method: &str, event: &Value) -> Vec<Event> {
        if method != "Runtime.executionContextCreated" {
            let are_all_gone = method == "Runtime.executionContextsCleared";
            let gone = self.contexts.extract_if(.., |_, contexts| {
                are_all_gone || event["executionContextId"] == contexts.page
            });
            return gone.map(|(frame, _)| Event::FrameGone(frame)).collect();
        }
        let context = &event["context"];
        let (frame, id) = (text(&context["auxData"]["frameId"]), context["id"].as_u64());
        let contexts = self.contexts.entry(frame.into()).or_default();
        if context["auxData"]["isDefault"] == true {
            contexts.page = id.unwrap_or(0);
            let origin = text(&context["origin"]).into();
            return vec![Event::FrameShown { frame: frame.into(), origin }];
        } else if context["name"] == READER_WORLD {
            contexts.reader = id.unwrap_or(0);
        }
        Vec::new()
    }
}

fn in_page(window: &str, method: &str, event: &Value) -> Option<Event> {
    if let Some(navigation) = navigation(window, method, event) {
        return Some(Event::Navigation(navigation));
    }
    Some(match method {
        "Page.navigatedWithinDocument" | "Page.downloadWillBegin" => Event::Reacted,
        "Page.windowOpen" => Event::PopupAnnounced,
        "Page.javascriptDialogOpening" => Event::DialogOpened(Dialog {
            kind: text(&event["type"]).into(),
            message: text(&event["message"]).into(),
        }),
        "Page.fileChooserOpened" => Event::FileWanted(Chooser {
            frame: text(&event["frameId"]).into(),
            input: event["backendNodeId"].clone(),
        }),
        "Runtime.exceptionThrown" => {
            let details = &event["exceptionDetails"];
            Event::Thrown(details["exceptionId"].as_u64(), thrown::exception(details))
        }
        "Runtime.exceptionRevoked" => Event::Revoked(event["exceptionId"].as_u64()?),
        "Runtime.consoleAPICalled" if event["type"] == "error" => {
            Event::Thrown(None, thrown::console_error(event))
        }
        "Inspector.targetCrashed" => Event::Crashed,
        _ => {
            let progress = network::progress(method, event, event["frameId"] == window)?;
            Event::Request(text(&event["requestId"]).into(), progress)
        }
    })
}

fn navigation(window: &str, method: &str, event: &Value) -> Option<Navigation> {
    let frame = &event["frame"];
    Some(match method {
        "Page.domContentEventFired" => Navigation::Parsed,
        "Page.frameNavigated" if frame["id"] == window => Navigation::Committed {
            document: text(&frame["loaderId"]).into(),
            url: text(&frame["url"]).into(),
        },
        _ if event["frameId"] != window => return None,
        "Page.frameRequestedNavigation" if event["disposition"] == "currentTab" => {
            Navigation::Requested
        }
        "Page.frameStartedLoading" => Navigation::Started,
        "Page.frameStoppedLoading" => Navigation::Ended,
        "Page.navigatedWithinDocument" => Navigation::WithinDocument,
        _ => return None,
    })
}
