//! The JavaScript that runs in every page, embedded in the binary.

use serde_json::Value;

/// Stack frames and coverage from a script with this URL are statewalk's, not the app's.
pub(crate) const OWN_URL: &str = "statewalk:script";

// The parameters keep the built-ins, which a page may replace later.
macro_rules! bundle {
    ($($file:literal),+) => {
        concat!(
            "((Map, Set, WeakMap, WeakRef, Promise, Proxy, Number) => {\n\"use strict\";\n",
            $(include_str!(concat!("../", $file)),)+
            "})(Map, Set, WeakMap, WeakRef, Promise, Proxy, Number);"
        )
    };
}

/// Runs in the page's own world, and sees its timers and listeners.
pub(crate) const HOOKS: &str = bundle!(
    "page/events.js",
    "hooks/intercept.js",
    "hooks/mutations.js",
    "hooks/background.js",
    "hooks/activity.js",
    "hooks/work.js",
    "hooks/bodies.js",
    "hooks/channels.js",
    "hooks/signs.js",
    "hooks/busy.js",
    "hooks/clipboard.js",
    "hooks/timers.js",
    "hooks/clock.js",
    "hooks/frames.js",
    "hooks/frameworks.js",
    "hooks/listeners.js",
    "hooks/settle.js",
    "hooks/entry.js",
    "hooks/errors.js"
);

/// Runs after the reader and in its world, in place of the hooks.
pub(crate) const UNHOOKED: &str = bundle!(
    "hooks/intercept.js",
    "hooks/mutations.js",
    "hooks/background.js",
    "hooks/signs.js",
    "hooks/busy.js",
    "hooks/settle.js",
    "hooks/unhooked.js"
);

/// A function that judges an invariant.
pub(crate) const HOLDS: &str = include_str!("../hooks/holds.js");

/// A function that gives the page's markup and the text of its scripts.
pub(crate) const SOURCES_AROUND: &str = include_str!("../hooks/sources.js");

/// An expression that reads the page's IndexedDB, and needs no other script.
pub(crate) const READ_DATABASES: &str =
    concat!("(() => {", include_str!("../page/storage.js"), "return readDatabases(); })()");

/// Runs in an isolated world, and reads the page.
pub(crate) const READER: &str = bundle!(
    "page/events.js",
    "page/tree.js",
    "page/roles.js",
    "page/names.js",
    "page/look.js",
    "page/sight.js",
    "page/hearing.js",
    "page/delegation.js",
    "page/keys.js",
    "page/hover.js",
    "page/uses.js",
    "page/fields.js",
    "page/sections.js",
    "page/controls.js",
    "page/thinning.js",
    "page/place.js",
    "page/text.js",
    "page/read.js",
    "page/aim.js",
    "page/scroll.js",
    "page/uploads.js",
    "page/storage.js",
    "page/accessible.js",
    "page/locate.js",
    "page/effects.js",
    "page/entry.js"
);

/// Runs in the reader's world, each time that `model collect` takes samples.
pub(crate) const SAMPLER: &str = bundle!(
    "page/events.js",
    "page/tree.js",
    "page/look.js",
    "page/sight.js",
    "page/labels.js",
    "page/samples.js"
);

/// Runs after the reader and in its world, and does there what Firefox's protocol cannot.
pub(crate) const FIREFOX_AIDS: &str = bundle!("firefox/faults.js", "firefox/errands.js");

/// The expression that calls a function of an injected script.
pub(crate) fn call(function: &str, arguments: &[Value]) -> String {
    let arguments = Vec::from_iter(arguments.iter().map(Value::to_string));
    format!("__statewalk.{function}({})", arguments.join(","))
}

pub(crate) fn marked(source: &str) -> String {
    format!("{source}\n//# sourceURL={OWN_URL}")
}
