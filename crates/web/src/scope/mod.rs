//! Which URLs an exploration may open.

use percent_encoding::percent_decode_str;
use statewalk_heuristics::wildcards;
use url::{Position, Url};

use crate::site::{self, Origin};
use crate::{Error, Settings};

pub(crate) const LEADS_OUT: &str = "it leads out of the app";
pub(crate) const EXCLUDED: &str = "it is excluded";
pub(crate) const NOT_INCLUDED: &str = "it is not included";

#[derive(Clone, Debug)]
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
        let in_window = settings.page_of_a_window();
        Ok(Self {
            allowed: allowed.map(|text| AllowedOrigin::parse(text)).collect::<Result<_, _>>()?,
            origin,
            is_served: in_window.is_none() && site::is_served(&settings.subject),
            start: match in_window {
                Some(page) => page[Position::BeforePath..].into(),
                None => site::start_path(&settings.subject),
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
    pub fn why_closed(&self, url: &str) -> Option<&'static str> {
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

/// `https://id.example.com:8443`, where the scheme may be left out and the host may start with `*.`.
#[derive(Clone, Debug)]
pub(crate) struct AllowedOrigin {
    /// Without one, both http and https.
    scheme: Option<String>,
    host: String,
    means_subdomains: bool,
    /// Without one, the scheme's own.
    port: Option<u16>,
}

impl AllowedOrigin {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let bad = || Error::BadOrigin(text.rsplit('@').next().unwrap_or_default().into());
        let (scheme, rest) = match text.trim().split_once("://") {
            Some((scheme, rest)) => (Some(scheme.to_lowercase()), rest),
            None => (None, text.trim()),
        };
        let named = rest.strip_prefix("*.");
        let parse = |scheme| Url::parse(&format!("{scheme}://{}", named.unwrap_or(rest)));
        let url = parse("http").map_err(|_| bad())?;
        let is_origin = matches!(scheme.as_deref(), None | Some("http" | "https"))
            && &url[Position::BeforePath..] == "/"
            && !rest.contains('@');
        let host = url
            .host_str()
            .filter(|host| is_origin && !host.contains(['*', ',']))
            .ok_or_else(bad)?;
        // Each scheme hides its own port.
        let port = url.port().or_else(|| parse("https").ok()?.port());
        Ok(Self { scheme, host: host.into(), means_subdomains: named.is_some(), port })
    }

    fn holds(&self, url: &Url) -> bool {
        let url::Origin::Tuple(scheme, host, port) = url.origin() else { return false };
        let usual_port = match scheme.as_str() {
            "http" => 80,
            "https" => 443,
            _ => return false,
        };
        self.scheme.as_ref().is_none_or(|own| *own == scheme)
            && self.port.unwrap_or(usual_port) == port
            && self.has_host(&host.to_string())
    }

    fn has_host(&self, host: &str) -> bool {
        host.strip_suffix(&self.host).is_some_and(|front| {
            if self.means_subdomains { front.ends_with('.') } else { front.is_empty() }
        })
    }
}

#[cfg(test)]
mod tests;
