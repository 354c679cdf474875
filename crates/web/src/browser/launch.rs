//! Starts a browser, and prepares its one tab.

use std::time::Duration;

use serde_json::json;
use statewalk_core::Budget;

use super::dialogs::Dialogs;
use super::guard::Guard;
use super::page::Page;
use super::program::Browser;
use super::tab::{Tab, Trouble};
use super::watch::{Command, Watch, text};
use super::window::READER_WORLD;
use crate::scene::Rules;
use crate::{Error, Settings, scripts};

const START_PATIENCE: Duration = Duration::from_secs(30);

impl Page {
    pub fn launch(
        browser: &Browser,
        settings: &Settings,
        rules: &Rules,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (process, connection) =
            browser.start(settings).map_err(|error| browser.failed(error.to_string()))?;
        let guard = Guard::new(rules.scope.clone(), &settings.access);
        let dialogs = Dialogs { values: rules.values.clone(), ..Dialogs::default() };
        let watch = Watch::new(guard, dialogs, preparation(settings));
        let mut tab = Tab {
            connection,
            watch,
            is_hooked: settings.hooks_the_page(),
            patience: START_PATIENCE,
            budget: Some(budget.clone()),
        };
        match attach(&mut tab, settings) {
            Ok(()) => Ok(Self::over(tab, process, settings)),
            Err(Trouble::Halted) => Err(Error::Halted),
            Err(trouble) => Err(browser.failed(match process.last_words() {
                Some(words) => format!("{trouble} ({words})"),
                None => trouble.to_string(),
            })),
        }
    }
}

fn attach(tab: &mut Tab, settings: &Settings) -> Result<(), Trouble> {
    // Requests are held by the browser itself, so that those of popups and workers are seen too.
    tab.call_all([
        ("Fetch.enable", tab.watch.guard.interception(&settings.access)),
        ("Browser.setDownloadBehavior", json!({ "behavior": "deny" })),
        ("Target.setDiscoverTargets", json!({ "discover": true })),
    ])?;
    let created = tab.call("Target.createTarget", json!({ "url": "about:blank" }))?;
    let id = text(&created["targetId"]);
    let popups = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "page" }] });
    let attached = tab.call("Target.attachToTarget", json!({ "targetId": id, "flatten": true }))?;
    tab.call("Target.setAutoAttach", popups)?;
    tab.watch.window.id = id.into();
    tab.watch.window.session = Some(text(&attached["sessionId"]).into());

    let measuring = [
        ("Debugger.enable", json!({ "maxScriptsCacheSize": 1 })),
        // So that a `debugger` statement in the app stops nothing.
        ("Debugger.setBreakpointsActive", json!({ "active": false })),
        ("Profiler.enable", json!({})),
        ("Profiler.startPreciseCoverage", json!({ "callCount": true, "detailed": true })),
    ];
    tab.call_all(tab.watch.preparation.clone().into_iter().chain(measuring))?;
    tab.patience = Duration::from_millis(settings.hang_after_millis);
    Ok(())
}

/// What the tab and each popup need.
fn preparation(settings: &Settings) -> Vec<Command> {
    let inject = "Page.addScriptToEvaluateOnNewDocument";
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
        (inject, in_reader(scripts::READER)),
        (inject, hooks),
    ]
}
