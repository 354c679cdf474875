//! The URL of a Grid or a debugging port: its requests and sockets, and its credentials.

use std::time::Duration;
use std::{fmt, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ureq::Agent;
use ureq::http::{Method, Request};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use url::Url;

use super::json::{parse_leniently, text};
use super::socket::trusted_roots;
use super::transport::Transport;
use crate::{Access, Account};

/// For requests that a server answers at once.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_MESSAGE_LENGTH: usize = 300;

/// It shows only its origin, since a path or a query may be a token.
#[derive(Clone)]
pub struct Address {
    /// As it was given, with any credentials.
    pub(crate) given: String,
    url: Url,
    account: Option<Account>,
    /// For the `Host` header, in place of the URL's.
    host: Option<&'static str>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct HttpReply {
    pub status: u16,
    /// A body that is not JSON is one string.
    pub body: Value,
}

impl Address {
    /// No error quotes the text.
    pub(crate) fn parse(given: &str) -> Result<Self, &'static str> {
        let garbled = "write it as http://HOST:PORT, or as http://USER:PASSWORD@HOST:PORT with the password percent-encoded";
        let (bare, account) = Account::split_from(given).map_err(|_| garbled)?;
        let url = Url::parse(&bare).map_err(|_| garbled)?;
        // After a slash in a password, the rest of it would pass for a path.
        if bare.contains('@') || !["http", "https", "ws", "wss"].contains(&url.scheme()) {
            return Err(garbled);
        }
        Ok(Self { given: given.into(), url, account, host: None })
    }

    /// The same server, with `localhost` in the `Host` header.
    pub(crate) fn as_localhost(&self) -> Self {
        Self { host: Some("localhost"), ..self.clone() }
    }

    pub(crate) fn is_socket(&self) -> bool {
        self.url.scheme().starts_with("ws")
    }

    /// Without a slash at its end.
    pub(crate) fn path(&self) -> &str {
        self.url.path().trim_end_matches('/')
    }

    pub(crate) fn get(&self, path: &str) -> io::Result<HttpReply> {
        self.request(Method::GET, path, "", TIMEOUT)
    }

    /// `path` is appended to the address's own path.
    pub(crate) fn request(
        &self,
        method: Method,
        path: &str,
        body: &str,
        timeout: Duration,
    ) -> io::Result<HttpReply> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}{path}", self.path()));
        let mut request = Request::builder()
            .method(method)
            .uri(url.as_str())
            .header("Content-Type", "application/json; charset=utf-8");
        if let Some(authorization) = self.authorization() {
            request = request.header("Authorization", authorization);
        }
        if let Some(host) = self.host {
            request = request.header("Host", host);
        }
        let request = request.body(body).map_err(io::Error::other)?;
        let mut response = self.agent(timeout).run(request).map_err(ureq::Error::into_io)?;
        let bytes = response.body_mut().read_to_vec().map_err(ureq::Error::into_io)?;
        let body =
            parse_leniently(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        Ok(HttpReply { status: response.status().as_u16(), body })
    }

    /// Opens the socket with this path at its own host.
    pub(crate) fn open_socket(&self, path: &str) -> io::Result<Transport> {
        let mut url = self.url.clone();
        _ = url.set_scheme(&self.url.scheme().replace("http", "ws"));
        url.set_path(path);
        Transport::web_socket(&url, self.host, self.authorization(), TIMEOUT)
    }

    /// The status and what the server said with it, in one line that is safe to show.
    pub(crate) fn error_message_in(&self, HttpReply { status, body }: &HttpReply) -> String {
        let said = body["value"]["message"].as_str().unwrap_or(text(body));
        // The rest of Selenium's message describes its machine, and a proxy's is a whole page.
        let said = said.split("Host info:").next().and_then(|said| said.split("<!").next());
        let mut words = Vec::from_iter(said.unwrap_or_default().split_whitespace()).join(" ");
        Access { basic: self.account.clone(), ..Access::default() }.secrets().scrub(&mut words);
        match words.trim_end_matches('.') {
            "" => format!("it answered {status}"),
            words => format!("it answered {status} ({words:.MAX_MESSAGE_LENGTH$})"),
        }
    }

    fn authorization(&self) -> Option<String> {
        let Account { user, password } = self.account.as_ref()?;
        Some(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
    }

    fn agent(&self, timeout: Duration) -> Agent {
        let roots = if self.url.scheme() == "https" { trusted_roots() } else { &[] };
        let roots = RootCerts::from(roots.iter().map(|root| Certificate::from_der(root)));
        Agent::config_builder()
            .http_status_as_error(false)
            // The socket can go through no proxy, and credentials are for this host alone.
            .proxy(None)
            .max_redirects(0)
            .tls_config(TlsConfig::builder().root_certs(roots).build())
            .timeout_connect(Some(TIMEOUT))
            .timeout_global(Some(timeout))
            .build()
            .new_agent()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.url.origin().ascii_serialization())
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn credentials_are_sent_decoded_and_never_shown() {
        let address = Address::parse("https://ada:tulip%2F7319@grid.test/a/?key=b").unwrap();
        assert_eq!(address.authorization().unwrap(), "Basic YWRhOnR1bGlwLzczMTk=");
        assert_eq!(format!("{address} {address:?}"), "https://grid.test https://grid.test");
        let body = json!({ "value": { "message": "No ada:tulip%2F7319.\nHost info: a" } });
        let complaint = address.error_message_in(&HttpReply { status: 500, body });
        assert_eq!(complaint, "it answered 500 (No ada:[secret])");
    }
}
