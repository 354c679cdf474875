//! The JavaScript that runs in every page, embedded in the binary.

/// Stack frames and coverage from a script with this URL are statewalk's, not the app's.
pub(crate) const OWN_URL: &str = "statewalk:script";

macro_rules! bundle {
    ($($file:literal),+) => {
        concat!("(() => {\n\"use strict\";\n", $(include_str!(concat!("../", $file)),)+ "})();")
    };
}

/// Runs in the page's own world, and sees its timers.
pub(crate) const HOOKS: &str =
    bundle!("hooks/intercept.js", "hooks/activity.js", "hooks/frames.js", "hooks/settle.js");

/// Runs in an isolated world, and reads the page.
pub(crate) const READER: &str = bundle!(
    "page/tree.js",
    "page/roles.js",
    "page/names.js",
    "page/look.js",
    "page/sight.js",
    "page/controls.js",
    "page/read.js",
    "page/aim.js",
    "page/entry.js"
);

pub(crate) fn marked(source: &str) -> String {
    format!("{source}\n//# sourceURL={OWN_URL}")
}
