//! An app's address as people type it, such as `localhost:3000`, and whether two are of one app.

use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};

use statewalk_core::RunInfo;
use url::{Host, Url};

use crate::atomic::resolved;

const TLS_PORTS: [u16; 2] = [443, 8443];
/// Linux starts here, and macOS higher.
const FIRST_EPHEMERAL_PORT: u16 = 32768;

/// A URL, folder or file from the command line.
pub fn subject(text: &str) -> String {
    subject_in(Path::new(""), text)
}

/// The same from the config, whose paths start from its folder.
pub fn subject_in(folder: &Path, text: &str) -> String {
    // A file or folder of that name wins, such as the `localhost:3000` that `wget --mirror` makes.
    let first = folder.join(text.split('/').next().unwrap_or_default());
    match with_scheme(text).filter(|_| first.symlink_metadata().is_err()) {
        Some(url) => url,
        None if text.contains("://") => text.into(),
        None => folder.join(text).to_string_lossy().into_owned(),
    }
}

/// The URL, if the text lacks only its scheme and cannot be a mistyped path.
///
/// `dist` and `index.html` are valid host names too, and a typo must not send a request there. So
/// a name needs a port, unless it is `localhost`.
pub fn with_scheme(text: &str) -> Option<String> {
    let authority = text.split(['/', '?', '#']).next()?;
    let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
        Some((host, port)) => (host.to_lowercase(), Some(port.parse::<u16>().ok()?)),
        None => (authority.to_lowercase(), None),
    };
    let is_surely_a_host = host.rsplit('.').next() == Some("localhost")
        || host.parse::<Ipv4Addr>().is_ok()
        || host.starts_with('[');
    // An editor writes `index.html:12` for a line, and `ada:12/34@host` holds a password.
    let is_something_else = host.ends_with(".html") || host.ends_with(".htm") || text.contains('@');
    let is_address = is_surely_a_host || (port.is_some() && !is_something_else);
    let scheme = if port.is_some_and(|port| TLS_PORTS.contains(&port)) { "https" } else { "http" };
    let url = format!("{scheme}://{text}");
    (is_address && !authority.contains('@') && Url::parse(&url).is_ok()).then_some(url)
}

/// Paths do not count, and nor does a port that the system has picked.
pub fn is_same_site(old: &RunInfo, new: &str) -> bool {
    match (path_of(&old.subject), path_of(new)) {
        (None, None) => {
            let ports = fixed_port_of(&old.subject).zip(fixed_port_of(new));
            host_of(&old.subject) == host_of(new) && ports.is_none_or(|(old, new)| old == new)
        }
        (Some(as_typed), Some(new)) => {
            let new = resolved(&new);
            let stored =
                old.settings["subject"].as_str().and_then(path_of).unwrap_or(as_typed.clone());
            let has_moved = !stored.exists() && stored.file_name() == new.file_name();
            let is_page_of =
                |page: &Path, folder: &Path| page.is_file() && page.parent() == Some(folder);
            // In a copy of the project, the same words name the copy's folder.
            has_moved
                || [stored, resolved(&as_typed)]
                    .iter()
                    .any(|old| *old == new || is_page_of(old, &new) || is_page_of(&new, old))
        }
        _ => false,
    }
}

fn path_of(subject: &str) -> Option<PathBuf> {
    match Url::parse(subject) {
        Ok(url) if subject.contains("://") => {
            url.to_file_path().ok().filter(|_| url.scheme() == "file")
        }
        _ => Some(subject.into()),
    }
}

fn fixed_port_of(subject: &str) -> Option<u16> {
    Url::parse(subject).ok()?.port().filter(|port| *port < FIRST_EPHEMERAL_PORT)
}

/// This machine has one name.
fn host_of(subject: &str) -> Option<String> {
    let is_local = |address: IpAddr| address.is_loopback() || address.is_unspecified();
    Some(match Url::parse(subject).ok()?.host()? {
        Host::Ipv4(address) if is_local(address.into()) => "localhost".into(),
        Host::Ipv6(address) if is_local(address.into()) => "localhost".into(),
        host => host.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gets_its_scheme() {
        let plain = [
            "localhost",
            "LocalHost:3000",
            "localhost:3000/@ada?next=http://a/#b",
            "localhost:3000?a=b",
            "shop.localhost/cart",
            "127.0.0.1:8080/path",
            "192.0.2.7",
            "[::1]",
            "[::1]:3000",
            "web:3000",
            "app.test:80",
        ];
        for text in plain {
            assert_eq!(with_scheme(text), Some(format!("http://{text}")));
        }
        for text in ["app.test:443", "localhost:8443/a"] {
            assert_eq!(with_scheme(text), Some(format!("https://{text}")));
        }
    }

    #[test]
    fn nothing_else_does() {
        let texts = [
            "",
            ".",
            "dist",
            "dist/a:80",
            "index.html",
            "index.html:12",
            "example.com",
            "3000",
            "1.2",
            ":3000",
            "[slug]",
            "./localhost:3000",
            "localhost:",
            "localhost:99999",
            "my site:80",
            "ada:12/34@localhost",
            "ada@shop.localhost:80",
            "http://localhost:3000",
            "file:///a",
        ];
        for text in texts {
            assert_eq!(with_scheme(text), None, "{text}");
        }
    }
}
