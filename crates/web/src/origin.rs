//! Origins: the app's own, and the patterns of `--allow-origin`.

use url::{Host, Position, Url};

use crate::Error;

/// The scheme, host and port that an exploration stays within.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin(pub String);

impl Origin {
    pub fn of(url: &str) -> Self {
        Self(match Url::parse(url) {
            // Such as `file://` or `app://main`, where a desktop app has its pages.
            Ok(url) if url.has_authority() && !url.origin().is_tuple() => {
                format!("{}://{}", url.scheme(), url.host_str().unwrap_or_default())
            }
            Ok(url) => url.origin().ascii_serialization(),
            Err(_) => url.into(),
        })
    }

    pub fn is_on_the_web(&self) -> bool {
        self.0.starts_with("http://") || self.0.starts_with("https://")
    }

    pub fn holds(&self, url: &str) -> bool {
        Self::of(url) == *self
    }

    /// The text with the app's own URLs as paths, which stay the same when its port does not.
    pub fn strip_from(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.0), "/")
    }

    /// A URL as people and stored runs should see it: without query or fragment, and short.
    pub fn shorten(&self, url: &str) -> String {
        let address = without_query(url);
        self.strip_from(address).chars().take(300).collect()
    }
}

pub(crate) fn is_loopback(host: &Host<&str>) -> bool {
    match host {
        Host::Domain(name) => name.rsplit('.').next() == Some("localhost"),
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

/// `https://id.example.com:8443`, where the scheme may be left out and the host may start with `*.`.
#[derive(Clone, Debug)]
pub(crate) struct AllowedOrigin {
    /// Without one, both http and https.
    scheme: Option<String>,
    pub host: String,
    means_subdomains: bool,
    /// `None` means the scheme's default port.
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

    pub fn holds(&self, url: &Url) -> bool {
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

    pub fn has_host(&self, host: &str) -> bool {
        host.strip_suffix(&self.host).is_some_and(|front| {
            if self.means_subdomains { front.ends_with('.') } else { front.is_empty() }
        })
    }
}

/// Also without the fragment.
pub(crate) fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}
