//! The JavaScript that statewalk runs in pages. Each script is linked from its entry module at
//! compile time. Start reading at page/entry.js and hooks/entry.js.

use serde_json::Value;
use statewalk_bundle::bundle;

/// Stack frames and coverage from a script with this URL are statewalk's, not the app's.
pub(crate) const OWN_URL: &str = "statewalk:script";

/// Runs in an isolated world, and reads the page.
pub(crate) const READER: &str = bundle!("page/entry.js");

/// Runs in the page's own world before the app does, and tracks its timers and listeners.
pub(crate) const HOOKS: &str = bundle!("hooks/entry.js");

/// Runs after the reader and in its world, in place of the hooks.
pub(crate) const UNHOOKED: &str = bundle!("hooks/unhooked.js");

/// Runs after the reader and in its world, and does there what WebDriver BiDi has no command for.
pub(crate) const FIREFOX_POLYFILLS: &str = bundle!("firefox/polyfills.js");

/// Runs in the reader's world, each time that `model collect` takes samples.
pub(crate) const SAMPLER: &str = bundle!("page/samples.js");

/// A function that evaluates an invariant.
pub(crate) const HOLDS: &str = bundle!("hooks/invariant.js", invariantHolds);

/// A function that gives the page's markup and the text of its scripts.
pub(crate) const SOURCES_AROUND: &str = bundle!("hooks/sources.js", sourcesAround);

/// An expression that reads the page's IndexedDB, and needs no other script.
pub(crate) const READ_DATABASES: &str = bundle!("page/login.js", databases);

/// The expression that calls a function of an injected script.
pub(crate) fn call(function: &str, arguments: &[Value]) -> String {
    let arguments = Vec::from_iter(arguments.iter().map(Value::to_string));
    format!("__statewalk.{function}({})", arguments.join(","))
}

/// Gives a script the URL [`OWN_URL`].
pub(crate) fn marked(source: &str) -> String {
    format!("{source}\n//# sourceURL={OWN_URL}")
}
