//! Tells the errors that come from another site's missing script from the app's own.
//!
//! Nobody can know what a script that never arrived would have defined. So an error is excused if
//! it is for lack of a global whose name is a vendor's, and which the app does not define itself.

use super::is_same_site;
use crate::origin::{Origin, without_query};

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
/// Words in the URLs of scripts that only measure or advertise, and give an app no classes to build on.
const MEASURING: [&str; 12] = [
    "analytics",
    "track",
    "tracker",
    "tracking",
    "tag",
    "pixel",
    "metrics",
    "telemetry",
    "insights",
    "beacon",
    "stats",
    "ads",
];
/// Words in the names of what else sites get from others, and can do without.
const OTHER_SERVICES: [&str; 10] = [
    "collect", "consent", "captcha", "chat", "widget", "sdk", "vendor", "maps", "payments",
    "sentry",
];
/// What JSX is compiled to, up to the component's name.
const BEFORE_A_COMPONENT: [&str; 7] =
    ["createElement(", "jsx(", "jsxs(", "jsxDEV(", "jsx)(", "jsxs)(", "jsxDEV)("];
/// A shorter name is within one letter of too many others. A guess.
const MIN_MISSPELLED_LENGTH: usize = 5;
/// Words in the paths that bundlers and their development servers give an app's code.
const BUNDLES: [&str; 9] =
    ["main", "app", "index", "bundle", "chunk", "src", "assets", "static", "vite"];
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
const DECLARING: [&str; 5] = ["let ", "const ", "var ", "function ", "class "];
const GLOBAL_OBJECTS: [&str; 3] = ["window", "self", "globalThis"];

/// Another port or subdomain of the app's site may serve its bundle, or a service of its own.
pub(crate) fn is_own_script(url: &str, app: &Origin) -> bool {
    if app.holds(url) {
        return !ADDED_BY_THE_HOST.iter().any(|part| url.contains(part));
    }
    let path = url.splitn(4, '/').nth(3).unwrap_or_default();
    is_same_site(url, app) && has_word_of(path, &BUNDLES) && !names_a_service(url)
}

pub(crate) fn names_a_service(name: &str) -> bool {
    has_word_of(name, &MEASURING) || has_word_of(name, &OTHER_SERVICES)
}

/// Words end at punctuation, and before a capital.
fn has_word_of(name: &str, words: &[&str]) -> bool {
    let spaced = String::from_iter(name.chars().flat_map(|letter| {
        letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase())
    }));
    spaced.split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&word))
}

/// The scripts that a document lacks, and the app's code around an error in it.
pub(crate) struct MissingScripts<'a> {
    pub urls: &'a [String],
    pub source: &'a str,
    /// The page's other scripts of its own origin.
    pub other_sources: &'a str,
    /// An earlier error was excused, and so has stopped some script of the app halfway.
    pub has_stopped_a_script: bool,
}

impl MissingScripts<'_> {
    /// Whether the error, in either browser's words, is caused by a missing script.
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
            (Some(global), None) if self.define(global) => true,
            // The page may have set up a stub for the vendor's script to fill.
            (Some(stub), Some(_)) if self.are_known_to_define(stub) || names_a_service(stub) => {
                true
            }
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
        let is_vendor_like = || {
            names_a_service(global) || VENDORS.iter().any(|(_, globals)| globals.contains(&global))
        };
        self.are_known_to_define(global)
            || (!self.is_declared(global)
                && (self.are_named_for(global)
                    || (is_vendor_like() && !self.are_all_known())
                    || self.may_be_from_a_library(global)))
    }

    /// The last resort for a capitalized name: some missing script has no known purpose, and
    /// nothing says that the name is the app's.
    fn may_be_from_a_library(&self, global: &str) -> bool {
        let is_a_component = || {
            let mut mentions = mentions_in(self.source, global);
            mentions.any(|(before, _)| {
                BEFORE_A_COMPONENT.iter().any(|call| before.trim_end().ends_with(call))
            })
        };
        // As when an import is missing, or the name is misspelled.
        let has_a_namesake = || {
            let mut declared = [self.source, self.other_sources].into_iter().flat_map(declared_in);
            declared.any(|name| name == global || is_a_misspelling(global, name))
        };
        global.len() > 2
            && global.starts_with(char::is_uppercase)
            && self.urls.iter().any(|url| !self.is_accounted_for(url))
            && !is_a_component()
            && !has_a_namesake()
    }

    /// Whether it is known what the script is for: by its vendor or its words, or since the app uses
    /// a global of its name, as `Chart` is for `chart.js`.
    fn is_accounted_for(&self, url: &str) -> bool {
        let file = without_query(url).rsplit('/').next().unwrap_or(url);
        let stem = file.split(['.', '@']).next().unwrap_or(file).replace(['-', '_'], "");
        let is_used = |name: &str| {
            mentions_in(self.source, name)
                .any(|(before, after)| before.ends_with("new ") || after.starts_with('('))
        };
        let mut names = self.source.split(|letter| !is_in_name(letter));
        VENDORS.iter().any(|(part, _)| url.contains(part))
            || has_word_of(url, &MEASURING)
            || names
                .find(|name| {
                    name.starts_with(char::is_uppercase) && name.eq_ignore_ascii_case(&stem)
                })
                .is_some_and(|name| is_used(name) && !self.is_declared(name))
    }

    fn are_known_to_define(&self, global: &str) -> bool {
        let mut vendors = VENDORS.iter().filter(|(_, globals)| globals.contains(&global));
        vendors.any(|(part, _)| self.urls.iter().any(|url| url.contains(part)))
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
        mentions_in(self.source, name).any(|(before, after)| {
            DECLARING.iter().any(|word| before.ends_with(word)) && !is_an_alias(after)
        })
    }

    /// For each assignment to the variable, the source from the value on.
    fn values_of(&self, variable: &str) -> impl Iterator<Item = &str> {
        mentions_in(self.source, variable).filter_map(|(_, after)| assigned(after))
    }
}

/// The source before and after each whole-word mention of the name.
fn mentions_in<'a>(source: &'a str, name: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let around = |(at, name): (usize, &str)| (&source[..at], &source[at + name.len()..]);
    let is_whole = |(before, after): &(&str, &str)| {
        !before.ends_with(is_in_name) && !after.starts_with(is_in_name)
    };
    source.match_indices(name).map(around).filter(is_whole)
}

/// The names that the source declares, except for aliases of globals.
fn declared_in(source: &str) -> impl Iterator<Item = &str> {
    let keywords = DECLARING.iter().flat_map(|word| source.match_indices(word));
    keywords.filter_map(|(at, word)| {
        let rest = &source[at + word.len()..];
        let (name, after) = rest.split_at(rest.find(|letter| !is_in_name(letter))?);
        (!is_an_alias(after)).then_some(name)
    })
}

/// Whether one letter is added, dropped or changed, or two are swapped. The first must be the same,
/// since `chart` is what an app calls its instance of a library's `Chart`.
fn is_a_misspelling(name: &str, of: &str) -> bool {
    let (name, of) = (name.as_bytes(), of.as_bytes());
    let same = std::iter::zip(name, of).take_while(|(one, other)| one == other).count();
    let is_close = match (&name[same..], &of[same..]) {
        ([a, b, rest @ ..], [c, d, others @ ..]) if (a, b, rest) == (d, c, others) => true,
        (rest, others) => {
            [(1, 1), (1, 0), (0, 1)].iter().any(|&(a, b)| rest.get(a..) == others.get(b..))
        }
    };
    same > 0 && name.len() >= MIN_MISSPELLED_LENGTH && is_close
}

/// `const analytics = window.analytics` only passes the vendor's on.
fn is_an_alias(after_name: &str) -> bool {
    assigned(after_name).is_some_and(|value| GLOBAL_OBJECTS.iter().any(|it| value.starts_with(it)))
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
        MissingScripts {
            urls: &[url.into()],
            source,
            other_sources: "",
            has_stopped_a_script: false,
        }
        .explain(message)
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
            (UNKNOWN, "ReferenceError: Plotter is not defined", "let plotter = new Plotter()"),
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
    fn a_bundle_on_another_port_or_subdomain_is_the_apps_own() {
        let is_own = |url, app| is_own_script(url, &Origin::of(app));
        assert!(is_own("http://localhost:5173/src/main.ts", "http://127.0.0.1:8000/"));
        assert!(is_own("https://cdn.shop.test/assets/a1b2.js", "https://www.shop.test/"));
        assert!(!is_own("https://stats.shop.test/index.js", "https://www.shop.test/"));
        assert!(!is_own("https://cdn.example.net/main.js", "https://www.shop.test/"));
    }

    #[test]
    fn the_apps_own_mistakes_are_not() {
        for (url, message, source) in [
            (UNKNOWN, "ReferenceError: saveOrder is not defined", ""),
            (UNKNOWN, "ReferenceError: total is not defined", ""),
            (UNKNOWN, "ReferenceError: Cart is not defined", "{ class Cart {} } new Cart()"),
            (TAG_MANAGER, "ReferenceError: OrderList is not defined", ""),
            ("https://example.net/js/stats.js", "ReferenceError: OrderList is not defined", ""),
            (
                "https://example.net/chart.min.js",
                "ReferenceError: OrderList is not defined",
                "new Chart()",
            ),
            (UNKNOWN, "ReferenceError: OrderList is not defined", "(0,r.jsx)(OrderList,{})"),
            (UNKNOWN, "ReferenceError: OrderLsit is not defined", "class OrderList {}"),
            (UNKNOWN, "ReferenceError: OrdersList is not defined", "class OrderList {}"),
            (UNKNOWN, "TypeError: data.items.map is not a function", ""),
            (
                UNKNOWN,
                READING_TRACK,
                "const data = {}; data.album.track; window.analytics.tracking",
            ),
            (UNKNOWN, "TypeError: Cannot read properties of null (reading 'total')", "null.total"),
            (UNKNOWN, "ReferenceError: Cannot access 'cart' before initialization", ""),
            (UNKNOWN, "Error: analytics", ""),
            (UNKNOWN, "ReferenceError: loadSettings is not defined", ""),
            (UNKNOWN, "TypeError: JSON.prase is not a function", ""),
            (UNKNOWN, "TypeError: T is not a function", ""),
            (UNKNOWN, "TypeError: loader.save is not a function", ""),
        ] {
            assert!(!is_excused(url, message, source), "{message} in {source}");
        }
    }
}
