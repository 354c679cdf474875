//! Which URLs an exploration may open, and which of the given cookies and storage belong to them.

use percent_encoding::percent_decode_str;
use statewalk_heuristics::wildcards;
use url::{Position, Url};

use crate::origin::{AllowedOrigin, Origin};
use crate::{Access, Cookie, Error, Item, OriginStorage, Settings, StorageState, settings};

pub(crate) const LEADS_OUT: &str = "it leads out of the app";
pub(crate) const EXCLUDED: &str = "it is excluded";
pub(crate) const NOT_INCLUDED: &str = "it is not included";

#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub origin: Origin,
    /// Whether the app is a folder, which gets a new port in each run.
    pub is_served: bool,
    /// The start URL from its path on.
    start: String,
    /// The app's own comes first, if it is on the web.
    allowed: Vec<AllowedOrigin>,
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Scope {
    pub fn new(origin: Origin, settings: &Settings) -> Result<Self, Error> {
        settings.check()?;
        let allowed =
            origin.is_on_the_web().then_some(&origin.0).into_iter().chain(&settings.allow_origins);
        let in_window = settings.desktop_page();
        Ok(Self {
            allowed: allowed.map(|text| AllowedOrigin::parse(text)).collect::<Result<_, _>>()?,
            origin,
            is_served: in_window.is_none() && settings::is_served(&settings.subject),
            start: match in_window {
                Some(page) => page[Position::BeforePath..].into(),
                None => settings::start_path(&settings.subject),
            },
            include: settings.include.clone(),
            exclude: settings.exclude.clone(),
        })
    }

    pub fn start_url(&self) -> String {
        format!("{}{}", self.origin.0, self.start)
    }

    /// Whether the URL is of the app's origin or of an allowed one.
    pub fn allows_origin(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| self.allowed.iter().any(|allowed| allowed.holds(&url)))
            || self.origin.holds(url)
    }

    /// Why the URL must not be opened, if it must not. The start URL always may be.
    pub fn why_forbidden(&self, url: &str) -> Option<&'static str> {
        let Some(parsed) = Url::parse(url).ok().filter(|_| self.allows_origin(url)) else {
            return Some(LEADS_OUT);
        };
        let is_start = self.origin.holds(url)
            && without_empty_route(&parsed[Position::BeforePath..])
                == without_empty_route(&self.start);
        let any_matches = |patterns: &[String]| patterns.iter().any(|text| matches(text, &parsed));
        if is_start {
            None
        } else if any_matches(&self.exclude) {
            Some(EXCLUDED)
        } else {
            (!self.include.is_empty() && !any_matches(&self.include)).then_some(NOT_INCLUDED)
        }
    }

    /// Whether a pattern of `--include` matches the start URL, which is open in any case.
    pub fn includes_the_start(&self) -> bool {
        let start = Url::parse(&self.start_url());
        start.is_ok_and(|start| self.include.iter().any(|pattern| matches(pattern, &start)))
    }

    /// Whether a cookie with this domain would be sent to the app or an allowed origin.
    pub fn gets_cookies_of(&self, domain: &str) -> bool {
        let domain = domain.to_lowercase();
        self.allowed.iter().any(|allowed| {
            allowed.has_host(domain.trim_start_matches('.'))
                || (domain.starts_with('.') && format!(".{}", allowed.host).ends_with(&domain))
        })
    }

    /// What the browser holds before the app opens. Warns of a file that is all for other sites.
    pub fn initial_state(&self, access: &Access, start: &Url) -> StorageState {
        let host = start.host_str().unwrap_or_default();
        let mut state = StorageState::default();
        for mut cookie in access.state.cookies.iter().cloned() {
            if self.is_served && is_loopback(cookie.domain.trim_start_matches('.')) {
                cookie.domain = host.into();
                if let Some(site) = cookie.partition_key.as_mut().filter(|site| is_local(site)) {
                    *site = format!("{}://{host}", start.scheme());
                }
            }
            if self.gets_cookies_of(&cookie.domain) {
                state.add_cookie(cookie);
            }
        }
        for mut storage in access.state.origins.iter().cloned() {
            let is_local = is_local(&storage.origin);
            storage.origin = Origin::of(&storage.origin).0;
            if !self.allows_origin(&storage.origin) {
                if !(self.is_served && is_local) {
                    continue;
                }
                storage.origin.clone_from(&self.origin.0);
            }
            state.add_storage(storage);
        }
        if state.is_empty() && !access.state.is_empty() {
            tracing::warn!(
                "Nothing in the storage state is for {}, so it is not used.",
                self.origin.0
            );
        }

        for (name, value) in access.cookies.iter().cloned() {
            state.add_cookie(Cookie::for_session(name, value, host));
        }
        if !access.session_storage.is_empty() {
            let items = access.session_storage.iter().cloned();
            state.add_storage(OriginStorage {
                origin: self.origin.0.clone(),
                session_storage: items.map(|(name, value)| Item { name, value }).collect(),
                ..OriginStorage::default()
            });
        }
        state
    }
}

/// A router adds `#/` to the URL that it starts at.
fn without_empty_route(path: &str) -> &str {
    path.strip_suffix("#/").or(path.strip_suffix('#')).unwrap_or(path)
}

fn matches(pattern: &str, url: &Url) -> bool {
    let text = if pattern.starts_with('/') { &url[Position::BeforePath..] } else { url.as_str() };
    let is_anchored = pattern.starts_with('/') || pattern.starts_with("http");
    let test = if is_anchored { wildcards::begins } else { wildcards::occurs_in };
    test(pattern, text) || test(pattern, &percent_decode_str(text).decode_utf8_lossy())
}

fn is_local(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.host_str().is_some_and(is_loopback))
}

fn is_loopback(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "[::1]")
}

#[cfg(test)]
mod tests;
