//! Tells the errors that come of another site's missing script from the app's own.
//!
//! Nobody can know what a script that never arrived would have defined. So an error is excused if it
//! is for lack of a global whose name is a vendor's, and which the app does not define itself.

/// Globals that cannot be told from their script's URL, with a part of such a URL.
const VENDORS: [(&str, &[&str]); 17] = [
    ("jquery", &["$"]),
    ("lodash", &["_"]),
    ("underscore", &["_"]),
    ("leaflet", &["L"]),
    ("googletagmanager", &["gtag", "ga", "dataLayer", "google_tag_manager"]),
    ("google-analytics", &["ga", "_gaq", "_gat"]),
    ("googleapis.com/maps", &["google"]),
    ("apis.google", &["gapi"]),
    ("recaptcha", &["grecaptcha"]),
    ("facebook", &["fbq", "FB"]),
    ("hotjar", &["hj"]),
    ("matomo", &["_paq", "Piwik"]),
    ("segment", &["analytics"]),
    ("youtube", &["YT"]),
    ("twitter", &["twttr"]),
    ("highlight", &["hljs"]),
    ("sweetalert", &["Swal", "swal"]),
];
/// Parts of the names of what sites get from others, and can do without.
const SERVICES: [&str; 16] = [
    "analytic", "track", "tag", "pixel", "metric", "telemetr", "insight", "beacon", "ads",
    "consent", "captcha", "chat", "widget", "sdk", "vendor", "maps",
];
/// Parts of the paths of scripts that a host or a development server adds on the app's own origin.
const ADDED_BY_THE_HOST: [&str; 9] = [
    "/_vercel/",
    "/cdn-cgi/",
    "/.netlify/",
    "livereload",
    "browser-sync",
    "/analytics.js",
    "/gtag/",
    "/matomo.js",
    "/cordova.js",
];
const GLOBAL_OBJECTS: [&str; 3] = ["window", "self", "globalThis"];

pub(crate) fn is_added_by_the_host(url: &str) -> bool {
    ADDED_BY_THE_HOST.iter().any(|part| url.contains(part))
}

/// The scripts that a document lacks, and the app's code around an error in it.
pub(crate) struct MissingScripts<'a> {
    pub urls: &'a [String],
    pub source: &'a str,
    /// An earlier error was excused, and so has stopped some script of the app halfway.
    pub has_stopped_a_script: bool,
}

impl MissingScripts<'_> {
    /// Whether the error, in either browser's words, comes of a missing script.
    pub fn explain(&self, message: &str) -> bool {
        let message = message.lines().next().unwrap_or_default();
        let message = message.split_once(": ").map_or(message, |(_, words)| words);
        if message.ends_with("before initialization") {
            return self.has_stopped_a_script;
        }
        let endings = [
            " is not defined",
            " is not a function",
            " is not a constructor",
            " is undefined",
            " is null",
        ];
        if let Some(front) = endings.iter().find_map(|ending| message.strip_suffix(ending)) {
            return self.provide(front.rsplit(' ').next().unwrap_or(front));
        }
        // Chromium names only the property, so the source must tell whose it is.
        let property =
            message.split_once("properties of ").and_then(|(_, rest)| rest.split('\'').nth(1));
        property.is_some_and(|property| {
            let access = format!(".{property}");
            let uses = self.source.match_indices(&access).map(|(at, _)| at);
            let mut whole =
                uses.filter(|at| !self.source[at + access.len()..].starts_with(is_in_name));
            whole.any(|at| self.provide(path_before(&self.source[..at])))
        })
    }

    /// Whether a missing script would have provided this, such as `gtag`, `window.Stripe` or `$(...).slick`.
    fn provide(&self, path: &str) -> bool {
        let mut names = names_in(path);
        match (names.next(), names.next_back()) {
            (Some(root), _) if self.define(root) => true,
            (Some("$" | "jQuery" | "$(" | "jQuery("), Some(plugin)) => {
                self.are_named_for(plugin) || !self.are_all_known()
            }
            // As in `const stripe = Stripe(key)`.
            (Some(variable), None) => self.values_of(variable).any(|value| {
                let value = value.strip_prefix("new ").unwrap_or(value);
                let end = value.find(|letter| !is_in_path(letter)).unwrap_or(value.len());
                names_in(&value[..end]).next().is_some_and(|root| self.define(root))
            }),
            _ => false,
        }
    }

    fn define(&self, global: &str) -> bool {
        let is_listed = |(part, globals): &(&str, &[&str])| {
            globals.contains(&global) && self.urls.iter().any(|url| url.contains(part))
        };
        let is_vendor_like = || {
            global.starts_with(char::is_uppercase)
                || SERVICES.iter().any(|word| global.to_lowercase().contains(word))
                || VENDORS.iter().any(|(_, globals)| globals.contains(&global))
        };
        VENDORS.iter().any(is_listed)
            || (!self.is_declared(global)
                && (self.are_named_for(global) || (is_vendor_like() && !self.are_all_known())))
    }

    fn are_named_for(&self, name: &str) -> bool {
        let name = name.trim_start_matches(['_', '$']).to_lowercase();
        self.urls.iter().map(|url| url.to_lowercase().replace(['-', '_'], "")).any(|url| {
            // `d3` may be a whole word of it, but `e` is in any.
            url.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name)
                || (name.len() >= 5 && url.contains(&name))
        })
    }

    fn are_all_known(&self) -> bool {
        self.urls.iter().all(|url| VENDORS.iter().any(|(part, _)| url.contains(part)))
    }

    fn is_declared(&self, name: &str) -> bool {
        self.mentions_of(name).any(|(before, after)| {
            let is_declaration = ["let ", "const ", "var ", "function ", "class "]
                .iter()
                .any(|word| before.ends_with(word));
            // `const analytics = window.analytics` only passes the vendor's on.
            let value = assigned(after).unwrap_or_default();
            is_declaration && !GLOBAL_OBJECTS.iter().any(|object| value.starts_with(object))
        })
    }

    /// The source from each value that is assigned to the variable on.
    fn values_of(&self, variable: &str) -> impl Iterator<Item = &str> {
        self.mentions_of(variable).filter_map(|(_, after)| assigned(after))
    }

    /// The source before and after each.
    fn mentions_of(&self, name: &str) -> impl Iterator<Item = (&str, &str)> {
        let around =
            |(at, name): (usize, &str)| (&self.source[..at], &self.source[at + name.len()..]);
        let is_whole = |(before, after): &(&str, &str)| {
            !before.ends_with(is_in_name) && !after.starts_with(is_in_name)
        };
        self.source.match_indices(name).map(around).filter(is_whole)
    }
}

fn assigned(after_name: &str) -> Option<&str> {
    let value = after_name.trim_start().strip_prefix('=')?;
    (!value.starts_with(['=', '>'])).then(|| value.trim_start())
}

fn names_in(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('.').filter(|name| !name.is_empty() && !GLOBAL_OBJECTS.contains(name))
}

/// `a.b` of a text that ends in `(a.b`.
fn path_before(source: &str) -> &str {
    &source[source.trim_end_matches(is_in_path).len()..]
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

fn is_in_path(letter: char) -> bool {
    is_in_name(letter) || letter == '.'
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNKNOWN: &str = "https://cdn.example.net/v2/loader.js";
    const TAG_MANAGER: &str = "https://www.googletagmanager.com/gtag/js";
    const READING_TRACK: &str = "TypeError: Cannot read properties of undefined (reading 'track')";

    fn is_excused(url: &str, message: &str, source: &str) -> bool {
        MissingScripts { urls: &[url.into()], source, has_stopped_a_script: false }.explain(message)
    }

    #[test]
    fn the_lack_of_a_vendors_global_is_excused() {
        for (url, message, source) in [
            (TAG_MANAGER, "ReferenceError: gtag is not defined", "gtag('event')"),
            (TAG_MANAGER, "TypeError: window.gtag is not a function", ""),
            (
                "https://js.stripe.com/v3/",
                "ReferenceError: stripe is not defined",
                "const stripe = Stripe(key)",
            ),
            ("https://cdn.example.net/d3.v7.js", "ReferenceError: d3 is not defined", ""),
            (UNKNOWN, "ReferenceError: Payments is not defined", ""),
            (UNKNOWN, "TypeError: $(...).slick is not a function", ""),
            (UNKNOWN, READING_TRACK, "() => window.analytics.track('buy')"),
            (UNKNOWN, READING_TRACK, "let t=window.analytics;t.track('buy')"),
            (
                UNKNOWN,
                r#"TypeError: can't access property "track", window.analytics is undefined"#,
                "",
            ),
        ] {
            assert!(is_excused(url, message, source), "{message} in {source}");
        }
    }

    #[test]
    fn the_apps_own_mistakes_are_not() {
        for (url, message, source) in [
            (UNKNOWN, "ReferenceError: saveOrder is not defined", ""),
            (UNKNOWN, "ReferenceError: total is not defined", ""),
            (UNKNOWN, "ReferenceError: Cart is not defined", "{ class Cart {} } new Cart()"),
            (TAG_MANAGER, "ReferenceError: OrderList is not defined", ""),
            (UNKNOWN, "TypeError: data.items.map is not a function", ""),
            (
                UNKNOWN,
                READING_TRACK,
                "const data = {}; data.album.track; window.analytics.tracking",
            ),
            (UNKNOWN, "TypeError: Cannot read properties of null (reading 'total')", "null.total"),
            (UNKNOWN, "ReferenceError: Cannot access 'cart' before initialization", ""),
            (UNKNOWN, "Error: analytics", ""),
        ] {
            assert!(!is_excused(url, message, source), "{message} in {source}");
        }
    }
}
