//! A browser with one tab, and all that the driver does with it.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use statewalk_core::{Budget, Fault, PictureSize};

use super::browser::{Browser, Process};
use super::connection::parse_leniently;
use super::coverage;
use super::input::{self, Point};
use super::listeners::Listeners;
use super::requests::PageFailure;
use super::settle::{Arrival, Wait, settle, wait_for_page};
use super::tab::{Tab, Trouble, World};
use super::watch::{BLANK_PATH, Loading, READER_WORLD, Watch, text};
use crate::coverage::Tally;
use crate::faults::Frame;
use crate::offers::Move;
use crate::reading::Reading;
use crate::site::Origin;
use crate::{Error, Settings, scripts};

const START_PATIENCE: Duration = Duration::from_secs(30);
/// For what is nice to have, such as the stack of a hang.
const BRIEF: Duration = Duration::from_secs(2);
const THUMBNAIL_WIDTH: f64 = 480.0;
const MOST_READINGS: u32 = 4;

pub(crate) enum Aim {
    At(Point),
    Refused(String),
    /// The page has replaced the element since it was read.
    Replaced,
}

pub(crate) struct Page {
    tab: Tab,
    listeners: Listeners,
    process: Process,
}

impl Page {
    pub fn launch(
        browser: &Browser,
        settings: &Settings,
        origin: &Origin,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (process, connection) =
            browser.start(settings.viewport).map_err(|error| browser.failed(error.to_string()))?;
        let watch = Watch::new(origin.clone());
        let tab = Tab {
            connection,
            session: None,
            watch,
            patience: START_PATIENCE,
            budget: Some(budget.clone()),
        };
        let mut page = Self { tab, listeners: Listeners::default(), process };
        match page.prepare(settings) {
            Ok(()) => Ok(page),
            Err(Trouble::Halted) => Err(Error::Halted),
            Err(trouble) => Err(browser.failed(match page.process.last_words() {
                Some(words) => format!("{trouble} ({words})"),
                None => trouble.to_string(),
            })),
        }
    }

    fn prepare(&mut self, settings: &Settings) -> Result<(), Trouble> {
        let tab = &mut self.tab;
        tab.call_all([
            ("Fetch.enable", json!({ "patterns": [{ "resourceType": "Document" }] })),
            ("Browser.setDownloadBehavior", json!({ "behavior": "deny" })),
            ("Target.setDiscoverTargets", json!({ "discover": true })),
        ])?;
        let created = tab.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        tab.watch.tab_id = text(&created["targetId"]).into();
        let attached = tab.call(
            "Target.attachToTarget",
            json!({ "targetId": tab.watch.tab_id, "flatten": true }),
        )?;
        tab.session = Some(text(&attached["sessionId"]).into());

        let inject = "Page.addScriptToEvaluateOnNewDocument";
        let (width, height) = (settings.viewport.width, settings.viewport.height);
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        tab.call_all([
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Inspector.enable", json!({})),
            ("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 })),
            ("Debugger.enable", json!({ "maxScriptsCacheSize": 1 })),
            // So that a `debugger` statement in the app stops nothing.
            ("Debugger.setBreakpointsActive", json!({ "active": false })),
            ("Profiler.enable", json!({})),
            ("Profiler.startPreciseCoverage", json!({ "callCount": true, "detailed": true })),
            ("Page.setInterceptFileChooserDialog", json!({ "enabled": true })),
            ("Emulation.setDeviceMetricsOverride", metrics),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            (inject, json!({ "source": scripts::marked(scripts::HOOKS) })),
            (
                inject,
                json!({ "source": scripts::marked(scripts::READER), "worldName": READER_WORLD }),
            ),
        ])?;
        tab.patience = Duration::from_millis(settings.hang_after_millis);
        Ok(())
    }

    /// Leaves the app, and then clears what it stored, even while it was being left.
    pub fn forget_everything(&mut self, coverage: &mut Tally) -> Result<(), Trouble> {
        self.collect_coverage(coverage);
        let origin = self.tab.watch.origin.0.clone();
        self.navigate(&format!("{origin}{BLANK_PATH}"))?;
        wait_for_page(&mut self.tab)?;
        self.tab.send_script(World::Hooks, "forget", &[]);
        let (move_pointer, off_the_page) = input::park_pointer();
        self.tab.send(move_pointer, off_the_page);
        self.tab.call_all([
            ("Storage.clearDataForOrigin", json!({ "origin": origin, "storageTypes": "all" })),
            ("Network.clearBrowserCookies", json!({})),
            ("Page.resetNavigationHistory", json!({})),
        ])?;
        self.tab.watch.take_faults();
        Ok(())
    }

    pub fn open(&mut self, url: &str) -> Result<Arrival, Trouble> {
        let refusal = self.navigate(url)?;
        match (settle(&mut self.tab, Wait::Frame)?, refusal) {
            (Arrival::Settled { .. }, Some(reason)) => Ok(Arrival::NetworkError(reason)),
            (arrival, _) => Ok(arrival),
        }
    }

    /// Returns the browser's reason if it shows no page for the URL.
    fn navigate(&mut self, url: &str) -> Result<Option<String>, Trouble> {
        self.tab.watch.begin_action();
        self.tab.watch.loading = Loading::Requested;
        let reply = self.tab.call("Page.navigate", json!({ "url": url }))?;
        Ok(reply["errorText"].as_str().map(str::to_owned))
    }

    pub fn read(&mut self) -> Result<Reading, Trouble> {
        for _ in 1..MOST_READINGS {
            match self.read_once() {
                // The page navigated by itself.
                Err(Trouble::Protocol(_)) => _ = settle(&mut self.tab, Wait::Frame)?,
                result => return result,
            }
        }
        self.read_once()
    }

    fn read_once(&mut self) -> Result<Reading, Trouble> {
        self.listeners.refresh(&mut self.tab)?;
        let json = self.tab.run_script(World::Reader, "readPage", &[])?;
        parse_leniently(text(&json).as_bytes())
            .map_err(|error| Trouble::Protocol(error.to_string()))
    }

    /// Scrolls the control into view if need be, and finds where a click would land on it.
    pub fn aim(&mut self, control: usize) -> Result<Aim, Trouble> {
        let aiming = self.tab.send_script(World::Reader, "aim", &[control.into()]);
        // Sent now to save a round trip. It runs before any input that is sent after its reply.
        let beginning = self.tab.send_script(World::Hooks, "begin", &[]);
        let mut replies = self.tab.replies(&[aiming, beginning], Duration::ZERO)?.into_iter();
        let answer = replies.next().and_then(Result::ok).unwrap_or(Value::Null);
        let answer = &answer["result"]["value"];
        Ok(match answer["refusal"].as_str() {
            Some(reason) => Aim::Refused(reason.into()),
            None => Point::deserialize(answer).map_or(Aim::Replaced, Aim::At),
        })
    }

    pub fn perform(&mut self, chosen: &Move, point: Point) -> Result<Arrival, Trouble> {
        self.tab.watch.begin_action();
        let wait = if point.scrolled { Wait::Frame } else { Wait::Brief };
        match input::perform(&mut self.tab, chosen, point) {
            // A gesture whose first part navigates has no page for its second.
            Ok(()) | Err(Trouble::Protocol(_)) => settle(&mut self.tab, wait),
            Err(trouble) => Err(trouble),
        }
    }

    pub fn linger(&mut self) -> Result<(), Trouble> {
        settle(&mut self.tab, Wait::Patient).map(drop)
    }

    /// V8 keeps every script alive while it counts coverage, so a browser slows with each load.
    pub fn is_worn(&self) -> bool {
        self.tab.watch.scripts.are_many()
    }

    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.tab.watch.take_faults()
    }

    /// Where a page that does not respond is busy.
    pub fn running_frames(&mut self) -> Vec<Frame> {
        self.tab.watch.paused_in = None;
        self.tab.send("Debugger.setBreakpointsActive", json!({ "active": true }));
        self.tab.send("Debugger.pause", json!({}));
        _ = self.tab.wait_until(BRIEF, |watch| watch.paused_in.is_some());
        self.tab.watch.paused_in.take().unwrap_or_default()
    }

    pub fn screenshot(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        // The step that led to a missing page says more than the page does.
        if matches!(
            self.tab.watch.requests.page_failure,
            Some(PageFailure::Network(_) | PageFailure::Status(404 | 410))
        ) {
            return None;
        }
        let mut params = json!({ "format": "jpeg", "quality": 65, "optimizeForSpeed": true });
        if size == PictureSize::Thumbnail {
            let metrics = self.tab.call("Page.getLayoutMetrics", json!({})).ok()?;
            let shown = &metrics["cssVisualViewport"];
            let (width, height) = (shown["clientWidth"].as_f64()?, &shown["clientHeight"]);
            let scale = (THUMBNAIL_WIDTH / width).min(1.0);
            params["clip"] = json!({ "x": shown["pageX"], "y": shown["pageY"], "width": width, "height": height, "scale": scale });
        }
        let shot = self.tab.call("Page.captureScreenshot", params).ok()?;
        BASE64_STANDARD.decode(text(&shot["data"])).ok()
    }

    /// Works after the run has halted too, so that its last second counts.
    pub fn collect_coverage(&mut self, coverage: &mut Tally) {
        let budget = self.tab.budget.take_if(|budget| budget.halt().is_some());
        if budget.is_some() {
            self.tab.patience = BRIEF.min(self.tab.patience);
        }
        coverage::collect(&mut self.tab, coverage);
        self.tab.budget = self.tab.budget.take().or(budget);
    }

    pub fn study_scripts(&mut self, coverage: &mut Tally, faults: &[Fault]) {
        coverage::study(&mut self.tab, coverage, faults);
    }
}
