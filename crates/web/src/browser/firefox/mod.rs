//! Firefox: translates commands into calls of WebDriver BiDi, and its notifications into events.

mod errors;
mod evaluate;
mod input;
mod network;
mod start;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use statewalk_core::PictureSize;

use super::dialogs::Dialog;
use super::input::{Input, Point};
use super::protocol::{Chooser, Command, Event, Protocol, READER_WORLD, THUMBNAIL_WIDTH, World};
use super::requests::Progress;
use super::window::Navigation;
use crate::origin::Origin;
use crate::wire::{Message, Plan, text};
use crate::{Pins, Settings, Viewport, scripts};
use errors::Faults;
use evaluate::{call_polyfill, evaluate, target};
pub(super) use start::{PROGRAMS, capabilities, connect, start};

pub(super) struct Firefox {
    viewport: Viewport,
    /// `None` if a Grid has already begun the session.
    session_capabilities: Option<Value>,
    is_hooked: bool,
    has_prepared: bool,
    /// Where the mouse was moved last.
    pointer: Point,
    /// Windows and their frames alike, by their ids.
    contexts: FxHashMap<String, Context>,
    faults: Faults,
}

#[derive(Default)]
struct Context {
    /// None for a window.
    parent: Option<String>,
    origin: String,
    /// It is sandboxed, and shares its origin with nothing.
    is_opaque: bool,
    /// The navigation that has started, and has not brought a document yet.
    pending: Option<String>,
    /// The navigation that brought its document, or is about to.
    document: String,
}

impl Protocol for Firefox {
    fn plan(&mut self, window: &str, command: Command) -> Plan {
        let in_window = |method, mut params: Value| {
            params["context"] = window.into();
            Plan::call(method, params)
        };
        match command {
            Command::Begin => self.begin(),
            Command::OpenTab => first_tab(),
            Command::Prepare => self.prepare(window),
            // Their errors are reported on their window.
            Command::PrepareWorker(_) => Plan::NOTHING,
            Command::Close | Command::CloseAtOnce => in_window("browsingContext.close", json!({})),
            Command::PingPage => evaluate(World::Reader, window, "0"),
            Command::PingBrowser => Plan::call("session.status", json!({})),
            Command::Evaluate { world, frame, expression } => {
                evaluate(world, frame.unwrap_or(window), expression)
            }
            Command::Input(inputs) => input::perform(window, inputs, &mut self.pointer),
            // BiDi keeps the pointer within the page, so `EndReset` moves it aside.
            Command::ParkPointer => {
                self.pointer = Point::default();
                in_window("input.releaseActions", json!({}))
            }
            Command::FindCorner(frame) => find_corner(window, frame),
            Command::Upload { chooser, may_guess } => upload(chooser, may_guess),
            Command::Screenshot(size) => screenshot(window, size),

            Command::Navigate(url) => in_window("browsingContext.navigate", json!({ "url": url }))
                .map(|_| Value::Null)
                .or_else(|reason| Plan::ready(reason.trim_start_matches("Error: ").into())),
            Command::GoBack => in_window("browsingContext.traverseHistory", json!({ "delta": -1 })),
            Command::Reload => in_window("browsingContext.reload", json!({})),

            Command::Resolve(request, decision) => network::resolve(request, decision),
            Command::Authenticate(challenge, account) => network::authenticate(challenge, account),
            Command::AnswerDialog(answer) => in_window(
                "browsingContext.handleUserPrompt",
                json!({ "accept": answer.accept, "userText": answer.text }),
            ),

            Command::BeginReset => Plan::NOTHING,
            Command::ClearStorage(_) => call_polyfill(window, "clearStorage", &[]),
            Command::EndReset => {
                let aside = self.move_pointer_aside(window);
                Plan::call("storage.deleteCookies", json!({})).then(|_| aside)
            }
            Command::SetCookie(cookie) => network::set_cookie(cookie),
            Command::GetCookies => network::get_cookies(),

            Command::PinPlace(pins) => pin_place(pins),
            Command::PinClock { script, replaces } => {
                let removal =
                    replaces.map(|id| ("script.removePreloadScript", json!({ "script": id })));
                let addition = ("script.addPreloadScript", preload(script));
                Plan::all(removal.into_iter().chain([addition])).field("script")
            }
            Command::Pause
            | Command::Resume
            | Command::SetDebugger(_)
            | Command::ListProcesses
            | Command::ForgetHistory
            | Command::StopScript
            | Command::Leave
            | Command::Native(..) => Plan::refusal("Firefox cannot do that"),
        }
    }

    fn interpret(&mut self, notification: Message) -> Vec<(String, Event)> {
        let (method, event) = (notification.method.as_str(), &notification.params);
        let id = event["context"].as_str().unwrap_or(text(&event["source"]["context"]));
        let mut translated = Vec::from_iter(self.register_context(id, method, event));
        let window = self.ancestors(id).last().unwrap_or(id).to_owned();
        match method.split_once('.').unwrap_or_default() {
            ("browsingContext", "contextDestroyed") => {
                translated.extend(self.forget_frames_in(id));
                self.contexts.remove(id);
                translated.push(if id == window {
                    Event::Closed
                } else {
                    Event::FrameGone(id.into())
                });
            }
            ("browsingContext", "navigationCommitted") => translated.extend(self.commit(id, event)),
            ("browsingContext", "userPromptOpened") if event["handler"] == "ignore" => {
                let (kind, message) = (text(&event["type"]).into(), text(&event["message"]).into());
                translated.push(Event::DialogOpened(Dialog { kind, message }));
            }
            ("browsingContext", stage) => {
                translated
                    .extend(self.contexts.get_mut(id).and_then(|one| one.navigate(stage, event)));
            }
            ("network", _) => translated.extend(self.follow_request(id, &window, method, event)),
            ("input", "fileDialogOpened") => {
                let input = event["element"]["sharedId"].clone();
                translated.push(Event::FileWanted(Chooser { frame: id.into(), input }));
            }
            ("log", "entryAdded") => translated.extend(self.faults.logged(event)),
            ("script", "message") => translated.extend(self.faults.reported(event)),
            ("script", "realmCreated") if let Some(context) = self.contexts.get_mut(id) => {
                context.is_opaque = event["origin"] == "null";
            }
            _ => {}
        }
        translated.retain(|event| !event.is_skipped_transition());
        let addressee =
            |event: &Event| if matches!(event, Event::Intercepted(_)) { id } else { &window };
        translated.into_iter().map(|event| (addressee(&event).into(), event)).collect()
    }
}

impl Firefox {
    pub fn new(settings: &Settings) -> Self {
        let is_local = settings.remote.is_none();
        Self {
            viewport: settings.viewport,
            session_capabilities: is_local.then(|| start::session_capabilities(settings)),
            is_hooked: settings.hooks_the_page(),
            has_prepared: false,
            pointer: Point::default(),
            contexts: FxHashMap::default(),
            faults: Faults::default(),
        }
    }

    /// BiDi tells the version only to whoever begins the session, which may be a Grid.
    fn begin(&self) -> Plan {
        let begin = |session_capabilities| {
            ("session.new", json!({ "capabilities": { "alwaysMatch": session_capabilities } }))
        };
        Plan::all(self.session_capabilities.as_ref().map(begin)).then(|_| first_tab()).then(|tab| {
            evaluate(World::Page, text(&tab), "navigator.userAgent")
                .field("value")
                .or_else(|_| Plan::NOTHING)
        })
    }

    /// Otherwise the next page would start with a hover. The far corner is the least likely to
    /// react.
    fn move_pointer_aside(&mut self, window: &str) -> Plan {
        let [x, y] = [self.viewport.width, self.viewport.height].map(|side| f64::from(side) - 1.0);
        let moving = input::perform(window, &[Input::Move(Point { x, y })], &mut self.pointer);
        moving.or_else(|_| Plan::NOTHING)
    }

    /// Runs once, for the tab. Popups inherit everything.
    fn prepare(&mut self, tab: &str) -> Plan {
        if std::mem::replace(&mut self.has_prepared, true) {
            return Plan::NOTHING;
        }
        self.contexts.entry(tab.into()).or_default();
        let stand_in = if self.is_hooked { "" } else { scripts::UNHOOKED };
        let in_sandbox = [scripts::READER, stand_in, scripts::FIREFOX_POLYFILLS].join("\n");
        let mut reader = preload(&format!("{in_sandbox}\n__statewalk.reportFaults(arguments[0])"));
        reader["sandbox"] = READER_WORLD.into();
        reader["arguments"] = json!([{ "type": "channel", "value": { "channel": "faults" } }]);
        let viewport = json!({ "viewport": self.viewport, "userContexts": EVERYWHERE });
        let calls = [
            ("session.subscribe", json!({ "events": EVENTS })),
            // BiDi cannot intercept documents only.
            ("network.addIntercept", json!({ "phases": ["beforeRequestSent", "authRequired"] })),
            ("browser.setDownloadBehavior", json!({ "downloadBehavior": { "type": "denied" } })),
            ("browsingContext.setViewport", viewport),
            ("script.addPreloadScript", reader),
        ];
        let hooks = self.is_hooked.then(|| ("script.addPreloadScript", preload(scripts::HOOKS)));
        // The page that is open came before the scripts.
        let first_reader = evaluate(World::Reader, tab, &in_sandbox);
        Plan::all(calls.into_iter().chain(hooks)).then(|_| first_reader)
    }

    /// A popup may start loading before it is announced.
    fn register_context(&mut self, id: &str, method: &str, event: &Value) -> Option<Event> {
        let first_events = ["browsingContext.contextCreated", "browsingContext.navigationStarted"];
        if !first_events.contains(&method) || self.contexts.contains_key(id) {
            return None;
        }
        let parent = event["parent"].as_str().map(str::to_owned);
        let is_window = parent.is_none();
        self.contexts.insert(id.into(), Context { parent, ..Context::default() });
        is_window.then_some(Event::Opened)
    }

    /// The frame itself, and then its ancestors.
    fn ancestors<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(id), |id| self.contexts.get(*id)?.parent.as_deref())
    }

    /// Firefox reports the end of inner frames only later, if at all.
    fn forget_frames_in(&mut self, id: &str) -> Vec<Event> {
        let is_inside = |frame: &&String| self.ancestors(frame).skip(1).any(|outer| outer == id);
        let inner = Vec::from_iter(self.contexts.keys().filter(is_inside).cloned());
        self.contexts.retain(|frame, _| !inner.contains(frame));
        inner.into_iter().map(Event::FrameGone).collect()
    }

    fn commit(&mut self, id: &str, event: &Value) -> Vec<Event> {
        let (url, document) = (text(&event["url"]), text(&event["navigation"]));
        let parent = self.ancestors(id).nth(1).and_then(|parent| self.contexts.get(parent));
        let inherited = parent.map(|parent| parent.origin.clone()).unwrap_or_default();
        let mut translated = self.forget_frames_in(id);
        let Some(context) = self.contexts.get_mut(id) else { return translated };
        let is_unasked = context.pending.take().is_none() && !context.origin.is_empty();
        context.document = document.into();
        context.origin = match url.split_once(':').unwrap_or_default().0 {
            _ if context.is_opaque => "null".into(),
            "about" => inherited,
            _ => Origin::of(url).0,
        };
        translated.push(Event::FrameShown { frame: id.into(), origin: context.origin.clone() });
        if context.parent.is_some() {
            return translated;
        }
        // There is no event for a crash, only the page that Firefox puts in its place.
        if url.starts_with("about:tabcrashed") || (url == "about:blank" && is_unasked) {
            return vec![Event::Crashed];
        }
        let committed = Navigation::Committed { document: document.into(), url: url.into() };
        translated.push(Event::Navigation(committed));
        // An error page has no load event.
        translated
            .extend(url.starts_with("about:").then_some(Event::Navigation(Navigation::Ended)));
        translated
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
                let intercepted = (event["isBlocked"] == true)
                    .then(|| Event::Intercepted(network::intercepted(event)));
                return intercepted.into_iter().chain([sent]).collect();
            }
            // The new page's requests may come before its navigation is committed.
            "network.responseStarted" if is_for_page => {
                page.document = navigation.unwrap_or_default().into();
            }
            _ => {}
        }
        let progress = network::progress(method, event);
        // It was stopped, or answered with "no content", and nothing else will say so.
        let is_cancelled = is_for_page
            && matches!(progress, Some(Progress::Cancelled))
            && page.pending.as_deref() == navigation;
        let told = network::last_challenge(method, event).into_iter().chain(progress).map(tell);
        told.chain(is_cancelled.then(|| page.cancel_navigation())).collect()
    }
}

const EVENTS: [&str; 6] = [
    "browsingContext",
    "input.fileDialogOpened",
    "log.entryAdded",
    "network",
    "script.message",
    "script.realmCreated",
];
/// The default user context. What is set for it holds for every window, popups included.
const EVERYWHERE: [&str; 1] = ["default"];

fn first_tab() -> Plan {
    Plan::call("browsingContext.getTree", json!({ "maxDepth": 0 }))
        .map(|tree| tree["contexts"][0]["context"].clone())
}

fn preload(script: &str) -> Value {
    json!({ "functionDeclaration": format!("function () {{{}\n}}", scripts::marked(script)) })
}

fn find_corner(window: &str, frame: &str) -> Plan {
    let of_window = call_polyfill(window, "cornerOnScreen", &[]);
    call_polyfill(frame, "cornerOnScreen", &[]).then(|inner| {
        of_window.then(move |outer| {
            let offset = |axis| Some(inner[axis].as_f64()? - outer[axis].as_f64()?);
            match (offset("x"), offset("y")) {
                (Some(x), Some(y)) => Plan::ready(json!({ "x": x, "y": y })),
                _ => Plan::refusal("the frame is not shown"),
            }
        })
    })
}

fn upload(Chooser { frame, input }: &Chooser, may_guess: bool) -> Plan {
    let call = json!({
        "functionDeclaration": "__statewalk.uploadSample",
        "target": target(World::Reader, frame),
        "arguments": [{ "sharedId": input }, { "type": "boolean", "value": may_guess }],
        "awaitPromise": false,
    });
    Plan::call("script.callFunction", call).field("result")
}

fn screenshot(window: &str, size: PictureSize) -> Plan {
    let params = json!({ "context": window, "format": { "type": "image/jpeg", "quality": 0.65 } });
    let (full, window) =
        (Plan::call("browsingContext.captureScreenshot", params), window.to_owned());
    full.field("data").then(move |jpeg| match size {
        PictureSize::Full => Plan::ready(jpeg),
        PictureSize::Thumbnail => {
            call_polyfill(&window, "shrinkPicture", &[jpeg, THUMBNAIL_WIDTH.into()])
        }
    })
}

fn pin_place(Pins { time_zone, locale, .. }: &Pins) -> Plan {
    Plan::all([
        (
            "emulation.setTimezoneOverride",
            json!({ "timezone": time_zone, "userContexts": EVERYWHERE }),
        ),
        ("emulation.setLocaleOverride", json!({ "locale": locale, "userContexts": EVERYWHERE })),
    ])
}

/// A navigation to any other scheme is for another program, and nothing says that it has ended.
const SCHEMES_OF_PAGES: [&str; 4] = ["http:", "https:", "blob:", "about:"];

impl Context {
    fn navigate(&mut self, stage: &str, event: &Value) -> Option<Event> {
        let (id, url) = (event["navigation"].as_str(), text(&event["url"]));
        let is_for_a_page = SCHEMES_OF_PAGES.iter().any(|scheme| url.starts_with(scheme));
        let is_pending = id.is_some() && self.pending.as_deref() == id;
        let navigation = match stage {
            "downloadWillBegin" | "navigationFailed" if is_pending && self.parent.is_none() => {
                return Some(self.cancel_navigation());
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

    fn cancel_navigation(&mut self) -> Event {
        self.pending = None;
        Event::Navigation(Navigation::Ended)
    }
}
