//! Chromium, Chrome and Edge: translates commands into calls of the DevTools protocol, and its
//! notifications into events.

mod context;
mod errors;
mod input;
mod network;
mod start;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use statewalk_core::PictureSize;

use super::dialogs::Dialog;
use super::guard::{Challenge, Intercepted};
use super::input::{Input, Point};
use super::loaded_scripts::Scripts;
use super::protocol::{Chooser, Command, Event, Protocol, READER_WORLD, THUMBNAIL_WIDTH, World};
use super::requests::{Progress, RequestKind};
use super::window::Navigation;
use crate::origin::Origin;
use crate::wire::{Call, Message, Plan, text};
use crate::{Pins, Settings, scripts};
pub(super) use context::BrowserContext;
pub(super) use network::cookies;
pub(super) use start::{NAMES_IN_A_GRID, capabilities, programs, start};

const INJECT: &str = "Page.addScriptToEvaluateOnNewDocument";

#[derive(Default)]
pub(super) struct Chromium {
    app: Origin,
    /// `None` if the whole browser is statewalk's.
    browser_context: Option<BrowserContext>,
    /// In a user's browser, the session that has intercepted each request, by the request's id.
    interceptors: BTreeMap<String, String>,
    /// The parameters of `Fetch.enable`.
    interception: Value,
    /// What each window needs before its first script runs.
    preparation: Vec<Call>,
    has_prepared_tab: bool,
    /// The app's latest page had these headers. The empty page gets them too, or else each reset
    /// would start two new processes, with nothing compiled.
    isolation: Vec<Value>,
    /// Since the last reset.
    may_have_cached_redirect: bool,
    /// By the ids of the windows.
    targets: BTreeMap<String, Target>,
    /// By their sessions.
    workers: BTreeMap<String, Worker>,
    scripts: Scripts,
}

/// A window, as the protocol addresses it.
struct Target {
    session: String,
    /// By the ids of the frames.
    contexts: BTreeMap<String, Contexts>,
}

struct Worker {
    /// The window that the worker's errors and requests are attributed to.
    window: String,
    is_service_worker: bool,
}

/// The ids of a frame's two worlds. 0 is none.
#[derive(Clone, Copy, Default)]
struct Contexts {
    page: u64,
    reader: u64,
}

impl Chromium {
    pub fn new(settings: &Settings, app: &Origin, browser_context: Option<BrowserContext>) -> Self {
        let mut patterns = vec![json!({ "resourceType": "Document" })];
        if !settings.access.headers.is_empty() || settings.access.basic.is_some() {
            patterns.push(json!({ "urlPattern": format!("{}/*", app.0) }));
        }
        let interception = json!({ "patterns": patterns, "handleAuthRequests": true });
        let mut preparation = preparation(settings);
        // Per tab, since the browser's session would intercept the requests of the user's tabs too.
        if browser_context.is_some() {
            preparation.push(("Fetch.enable", interception.clone()));
            let trust = ("Security.setIgnoreCertificateErrors", json!({ "ignore": true }));
            preparation.extend(settings.insecure.then_some(trust));
        }
        Self { app: app.clone(), browser_context, interception, preparation, ..Self::default() }
    }

    fn translate_command(&mut self, window: &str, command: Command) -> Plan {
        let bare = |method| Plan::call(method, json!({}));
        match command {
            Command::Begin => bare("Browser.getVersion").field("product"),
            Command::OpenTab => self.open_tab(),
            Command::Prepare => self.prepare(),
            Command::PrepareWorker(_) => Plan::all([
                // A service worker that is running already would report its old errors again.
                ("Runtime.discardConsoleEntries", json!({})),
                ("Runtime.enable", json!({})),
                ("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 })),
                ("Runtime.runIfWaitingForDebugger", json!({})),
            ]),
            Command::Close if self.browser_context.is_some() => leave_and_close(window),
            Command::Close | Command::CloseAtOnce => close(window),
            Command::PingPage => bare("Page.getFrameTree"),
            Command::PingBrowser => bare("Browser.getVersion"),
            Command::Evaluate { world, frame, expression } => {
                let context = match (world, frame) {
                    (World::Page, None) => None,
                    (World::Page, Some(frame)) => Some(self.contexts(window, frame).page),
                    (World::Reader, _) => {
                        Some(self.contexts(window, frame.unwrap_or(window)).reader)
                    }
                };
                evaluate(context, expression)
            }
            Command::Input(inputs) => Plan::all(inputs.iter().flat_map(input::calls)),
            Command::ParkPointer => {
                Plan::all(input::calls(&Input::Move(Point { x: -1.0, y: -1.0 })))
            }
            Command::FindCorner(frame) => find_corner(frame),
            Command::Upload { chooser, may_guess } => {
                upload(chooser, may_guess, self.contexts(window, &chooser.frame).reader)
            }
            Command::Screenshot(size) => screenshot(size),

            Command::Navigate(url) => {
                Plan::call("Page.navigate", json!({ "url": url })).field("errorText")
            }
            Command::GoBack => bare("Page.getNavigationHistory").then(|history| {
                let before = history["currentIndex"].as_u64().unwrap_or(0).saturating_sub(1);
                let entry = json!({ "entryId": history["entries"][before as usize]["id"] });
                Plan::call("Page.navigateToHistoryEntry", entry)
            }),
            Command::Reload => bare("Page.reload"),

            Command::Resolve(request, decision) => {
                network::resolve(request, decision, &self.isolation)
            }
            Command::Authenticate(challenge, account) => network::authenticate(challenge, account),
            Command::AnswerDialog(answer) => Plan::call(
                "Page.handleJavaScriptDialog",
                json!({ "accept": answer.accept, "promptText": answer.text }),
            ),
            Command::Pause => Plan::all([
                ("Debugger.setBreakpointsActive", json!({ "active": true })),
                ("Debugger.pause", json!({})),
            ]),
            Command::SetDebugger(true) => Plan::all(debugger()),
            Command::SetDebugger(false) => bare("Debugger.disable"),
            Command::ListProcesses => bare("SystemInfo.getProcessInfo").field("processInfo"),
            Command::Resume => bare("Debugger.resume"),

            // A service worker would answer for the empty page.
            Command::BeginReset => {
                Plan::call("Network.setBypassServiceWorker", json!({ "bypass": true }))
            }
            Command::ClearStorage(origin) => self.clear_storage(origin),
            Command::EndReset => self.end_reset(),
            Command::SetCookie(cookie) => network::set_cookie(cookie, &self.app),
            Command::GetCookies => bare("Network.getAllCookies").map(|all| network::cookies(&all)),

            Command::ForgetHistory => bare("Page.resetNavigationHistory"),
            Command::StopScript => bare("Runtime.terminateExecution"),
            Command::Leave => {
                self.browser_context.as_ref().map_or(Plan::NOTHING, BrowserContext::leave)
            }

            Command::PinPlace(pins) => self.pin_place(pins),
            Command::PinClock { script, replaces } => self.pin_clock(script, replaces),
            Command::Native(method, params) => Plan::call(method, params),
        }
    }

    fn contexts(&self, window: &str, frame: &str) -> Contexts {
        let target = self.targets.get(window);
        target.and_then(|target| target.contexts.get(frame)).copied().unwrap_or_default()
    }

    fn open_tab(&self) -> Plan {
        let popups = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "page" }] });
        let tab = match &self.browser_context {
            Some(browser_context) => browser_context.enter(),
            None => Plan::all([
                ("Fetch.enable", self.interception.clone()),
                ("Browser.setDownloadBehavior", json!({ "behavior": "deny" })),
            ])
            .then(|_| network::allow_local_network(None))
            .then(|_| Plan::call("Target.createTarget", json!({ "url": "about:blank" })))
            .field("targetId"),
        };
        Plan::call("Target.setDiscoverTargets", json!({ "discover": true })).then(|_| tab).then(
            |tab| {
                Plan::call("Target.attachToTarget", json!({ "targetId": tab, "flatten": true }))
                    .then(|_| Plan::call("Target.setAutoAttach", popups))
                    .map(|_| tab)
            },
        )
    }

    fn prepare(&mut self) -> Plan {
        let is_popup = std::mem::replace(&mut self.has_prepared_tab, true);
        let last = if is_popup {
            vec![("Runtime.runIfWaitingForDebugger", json!({}))]
        } else {
            let counting = [
                ("Profiler.enable", json!({})),
                ("Profiler.startPreciseCoverage", json!({ "callCount": true, "detailed": true })),
            ];
            [debugger(), counting].concat()
        };
        Plan::all(self.preparation.iter().cloned().chain(last))
    }

    /// A service worker lives on while it is attached, and may fail for the loss of its storage.
    fn clear_storage(&mut self, origin: &str) -> Plan {
        let leaving = self.workers.extract_if(.., |_, worker| worker.is_service_worker);
        let detach = |(session, _)| ("Target.detachFromTarget", json!({ "sessionId": session }));
        let clearing = json!({ "origin": origin, "storageTypes": "all" });
        Plan::all(leaving.map(detach))
            .or_else(|_| Plan::NOTHING)
            .then(|_| Plan::call("Storage.clearDataForOrigin", clearing))
    }

    /// The HTTP cache makes loads fast, so it is cleared only if it may hold a redirect.
    fn end_reset(&mut self) -> Plan {
        let calls = [
            ("Network.setBypassServiceWorker", json!({ "bypass": false })),
            ("Network.clearBrowserCookies", json!({})),
            ("Page.resetNavigationHistory", json!({})),
        ];
        let is_stale = std::mem::take(&mut self.may_have_cached_redirect);
        Plan::all(
            calls.into_iter().chain(is_stale.then(|| ("Network.clearBrowserCache", json!({})))),
        )
    }

    fn pin_place(&mut self, Pins { time_zone, locale, .. }: &Pins) -> Plan {
        let calls = [
            ("Emulation.setTimezoneOverride", json!({ "timezoneId": time_zone })),
            ("Emulation.setLocaleOverride", json!({ "locale": locale })),
            // An empty user agent leaves the browser's own.
            (
                "Emulation.setUserAgentOverride",
                json!({ "userAgent": "", "acceptLanguage": locale }),
            ),
        ];
        self.preparation.extend(calls.clone());
        Plan::all(calls)
    }

    fn pin_clock(&mut self, script: &str, replaces: Option<Value>) -> Plan {
        let removal = replaces.map(|id| {
            self.preparation.pop();
            ("Page.removeScriptToEvaluateOnNewDocument", json!({ "identifier": id }))
        });
        let injection = (INJECT, json!({ "source": scripts::marked(script) }));
        self.preparation.push(injection.clone());
        Plan::all(removal.into_iter().chain([injection])).field("identifier")
    }

    fn translate_browser_event(&mut self, method: &str, event: &Value) -> Option<(String, Event)> {
        let frame = &event["frameId"];
        let (window, translated) = match method {
            "Fetch.requestPaused" => (frame, Event::Intercepted(network::intercepted(event))),
            "Fetch.authRequired" => (frame, Event::Challenged(network::challenge(event))),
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
        Some((text(window).into(), translated))
    }

    fn translate_session_event(
        &mut self,
        session: &str,
        method: &str,
        event: &Value,
    ) -> Vec<(String, Event)> {
        if let Some(worker) = self.workers.get(session) {
            let translated = worker.translate_event(session, method, event);
            return Vec::from_iter(translated.map(|event| (worker.window.clone(), event)));
        }
        let mut targets = self.targets.iter_mut();
        let Some((window, target)) = targets.find(|(_, target)| target.session == session) else {
            return Vec::new();
        };
        self.scripts.pages += usize::from(method == "Page.domContentEventFired");
        if method == "Network.requestWillBeSent" && event["type"] == "Script" {
            self.scripts.files.entry(text(&event["request"]["url"]).into()).or_default();
        } else if method == "Network.responseReceived" && event["type"] == "Script" {
            let response = &event["response"];
            self.scripts.files.insert(text(&response["url"]).into(), network::is_static(response));
        }
        let is_a_page = event["type"] == "Document" && event["frameId"] == **window;
        if method == "Network.responseReceived"
            && is_a_page
            && self.app.holds(text(&event["response"]["url"]))
        {
            self.isolation = network::isolation_of(&event["response"]);
        }
        let translated = match method {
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
            "Debugger.paused" => vec![Event::Paused(errors::paused_frames(event, &self.scripts))],
            _ if method.starts_with("Runtime.executionContext") => target.follow(method, event),
            _ => Vec::from_iter(
                in_page(window, method, event).filter(|event| !event.is_skipped_transition()),
            ),
        };
        translated.into_iter().map(|event| (window.clone(), event)).collect()
    }
}

impl Protocol for Chromium {
    fn plan(&mut self, window: &str, command: Command) -> Plan {
        let session = match command {
            Command::Close if self.browser_context.is_none() => None,
            Command::Begin
            | Command::OpenTab
            | Command::CloseAtOnce
            | Command::PingBrowser
            | Command::ListProcesses => None,
            Command::PrepareWorker(session) => Some(session.into()),
            // In statewalk's own browser, the browser's session intercepts requests, so that those
            // of web workers are seen too.
            Command::Resolve(Intercepted { id: request, .. }, _)
            | Command::Authenticate(Challenge { request, .. }, _) => {
                self.interceptors.remove(request)
            }
            _ => self.targets.get(window).map(|target| target.session.clone()),
        };
        self.translate_command(window, command).in_session(session)
    }

    fn interpret(&mut self, notification: Message) -> Vec<(String, Event)> {
        let Message { method, params, session_id, .. } = notification;
        self.may_have_cached_redirect |=
            matches!(params["redirectResponse"]["status"].as_u64(), Some(301 | 308));
        match session_id {
            None => Vec::from_iter(self.translate_browser_event(&method, &params)),
            Some(session) if method.starts_with("Fetch.") => {
                self.interceptors.insert(text(&params["requestId"]).into(), session);
                Vec::from_iter(self.translate_browser_event(&method, &params))
            }
            Some(session) => self.translate_session_event(&session, &method, &params),
        }
    }

    fn scripts(&mut self) -> Option<&mut Scripts> {
        Some(&mut self.scripts)
    }
}

fn close(window: &str) -> Plan {
    Plan::call("Target.closeTarget", json!({ "targetId": window }))
}

/// In a user's browser, interception ends with the window's session, and a request that is just
/// beginning would then get out.
fn leave_and_close(window: &str) -> Plan {
    let closing = close(window);
    Plan::call("Page.navigate", json!({ "url": "about:blank" }))
        // A window that is closed before its new page has answered stays open.
        .then(|_| Plan::call("Page.getFrameTree", json!({})))
        .or_else(|_| Plan::NOTHING)
        .then(|_| closing)
}

fn debugger() -> [Call; 2] {
    [
        ("Debugger.enable", json!({ "maxScriptsCacheSize": 1 })),
        // So that a `debugger` statement in the app stops nothing.
        ("Debugger.setBreakpointsActive", json!({ "active": false })),
    ]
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
    let workers = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "worker" }, { "type": "service_worker" }] });
    vec![
        ("Page.enable", json!({})),
        ("Runtime.enable", json!({})),
        ("Inspector.enable", json!({})),
        ("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 })),
        ("Target.setAutoAttach", workers),
        ("Page.setInterceptFileChooserDialog", json!({ "enabled": true })),
        ("Emulation.setDeviceMetricsOverride", metrics),
        ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        (INJECT, in_reader(scripts::READER)),
        (INJECT, hooks),
    ]
}

fn evaluate(context: Option<u64>, expression: &str) -> Plan {
    let mut params = json!({ "expression": scripts::marked(expression), "returnByValue": true, "awaitPromise": true });
    if let Some(context) = context {
        params["contextId"] = context.into();
    }
    Plan::call("Runtime.evaluate", params).map(|mut reply| {
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(thrown) => json!({ "thrown": thrown }),
            None => reply["result"].take(),
        }
    })
}

fn find_corner(frame: &str) -> Plan {
    let owner = Plan::call("DOM.getFrameOwner", json!({ "frameId": frame })).field("backendNodeId");
    let boxes = owner.then(|node| Plan::call("DOM.getBoxModel", json!({ "backendNodeId": node })));
    boxes.field("model").then(|model| {
        if ["width", "height"].iter().all(|side| model[side].as_f64() > Some(1.0)) {
            Plan::ready(json!({ "x": model["content"][0], "y": model["content"][1] }))
        } else {
            Plan::refusal("the frame is not shown")
        }
    })
}

fn upload(chooser: &Chooser, may_guess: bool, reader: u64) -> Plan {
    let node = json!({ "backendNodeId": chooser.input, "executionContextId": reader });
    Plan::call("DOM.resolveNode", node).then(move |input| {
        let arguments = [json!({ "objectId": input["object"]["objectId"] }), json!({ "value": may_guess })];
        let call = json!({ "functionDeclaration": "__statewalk.uploadSample", "executionContextId": reader, "arguments": arguments });
        Plan::call("Runtime.callFunctionOn", call).field("result")
    })
}

fn screenshot(size: PictureSize) -> Plan {
    let mut params = json!({ "format": "jpeg", "quality": 65, "optimizeForSpeed": true });
    let capture = |params| Plan::call("Page.captureScreenshot", params).field("data");
    if size == PictureSize::Full {
        return capture(params);
    }
    Plan::call("Page.getLayoutMetrics", json!({})).field("cssVisualViewport").then(move |shown| {
        let (width, height) = (&shown["clientWidth"], &shown["clientHeight"]);
        let scale = width.as_f64().map(|width| (THUMBNAIL_WIDTH / width).min(1.0));
        params["clip"] = json!({ "x": shown["pageX"], "y": shown["pageY"], "width": width, "height": height, "scale": scale });
        capture(params)
    })
}

impl Worker {
    fn translate_event(&self, session: &str, method: &str, event: &Value) -> Option<Event> {
        if method == "Inspector.targetReloadedAfterCrash" {
            // A service worker that was stopped starts again, and waits as it did at first.
            return Some(Event::WorkerStarted(session.into()));
        } else if !method.starts_with("Network.") && !method.starts_with("Runtime.exception") {
            return None;
        }
        let mut translated = in_page(&self.window, method, event)?;
        match &mut translated {
            _ if !self.is_service_worker => {}
            Event::Request(_, Progress::Sent(sent)) => sent.kind = RequestKind::ServiceWorker,
            // A service worker passes on each failed request as a rejection, even one for another
            // site.
            Event::Thrown(_, thrown) if thrown.is_about_the_network() => {
                thrown.kind = "console_error";
            }
            _ => {}
        }
        Some(translated)
    }
}

impl Target {
    /// Tracks execution contexts. A frame exists for as long as its main world does.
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
            Event::Thrown(details["exceptionId"].as_u64(), errors::exception(details))
        }
        "Runtime.exceptionRevoked" => Event::Revoked(event["exceptionId"].as_u64()?),
        "Runtime.consoleAPICalled" if event["type"] == "error" => {
            Event::Thrown(None, errors::console_error(event))
        }
        "Runtime.consoleAPICalled" => Event::Logged(errors::logged(event)),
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
