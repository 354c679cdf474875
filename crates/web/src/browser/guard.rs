//! Every request for a document waits here before it is sent, and so does each that needs a secret.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use url::Url;

use super::watch::text;
use crate::access::{Access, Account};
use crate::scope::{EXCLUDED, Scope};
use crate::site::Origin;
use crate::words::{Topic, says};

/// An empty page on each origin, which statewalk answers for itself.
pub(super) const BLANK_PATH: &str = "/__statewalk/blank";

pub(super) struct Guard {
    pub scope: Scope,
    headers: Vec<(String, String)>,
    account: Option<Account>,
    has_credentials: bool,
    /// While the app opens or someone signs in, every page of the allowed origins is open.
    pub is_lenient: bool,
    /// The other origins whose pages have been loaded, and may have stored something.
    pub visited: BTreeSet<String>,
    /// The request whose challenge was answered last. If it comes again, the password was wrong.
    challenged: String,
    pub has_authenticated: bool,
}

/// The command that lets a request go on or ends it, and where it led if it was stopped.
pub(super) struct Ruling {
    pub method: &'static str,
    pub params: Value,
    pub stopped: Option<String>,
}

impl Guard {
    pub fn new(scope: Scope, access: &Access) -> Self {
        Self {
            scope,
            headers: access.headers.clone(),
            account: access.basic.clone().or_else(|| access.login.clone()),
            has_credentials: access.has_credentials(),
            is_lenient: false,
            visited: BTreeSet::new(),
            challenged: String::new(),
            has_authenticated: false,
        }
    }

    /// The parameters of `Fetch.enable`.
    pub fn interception(&self, access: &Access) -> Value {
        let mut patterns = vec![json!({ "resourceType": "Document" })];
        if !self.headers.is_empty() || access.basic.is_some() {
            patterns.push(json!({ "urlPattern": format!("{}/*", self.scope.origin.0) }));
        }
        json!({ "patterns": patterns, "handleAuthRequests": true })
    }

    /// A page that may not be opened is answered "no content", on which a browser stays where it is.
    pub fn rule_on(&mut self, event: &Value, is_whole_page: bool) -> Ruling {
        let (id, url) = (&event["requestId"], text(&event["request"]["url"]));
        let answer = |status: u16, stopped| {
            let headers = [json!({ "name": "Content-Type", "value": "text/html" })];
            let params = json!({ "requestId": id, "responseCode": status, "responseHeaders": headers, "body": "" });
            Ruling { method: "Fetch.fulfillRequest", params, stopped }
        };
        let is_own = self.scope.origin.holds(url);
        if event["resourceType"] == "Document" {
            if let Some(place) = self.forbidden_place(url, is_whole_page) {
                return answer(204, Some(place));
            } else if url.ends_with(BLANK_PATH) {
                return answer(200, None);
            } else if !is_own {
                self.visited.insert(Origin::of(url).0);
            }
        }
        let mut params = json!({ "requestId": id });
        if is_own && !self.headers.is_empty() {
            params["headers"] = self.with_headers(event["request"]["headers"].as_object());
        }
        Ruling { method: "Fetch.continueRequest", params, stopped: None }
    }

    /// The parameters of `Fetch.continueWithAuth`.
    pub fn answer_challenge(&mut self, event: &Value) -> Value {
        let (id, challenge) = (text(&event["requestId"]), &event["authChallenge"]);
        let is_own = challenge["source"] != "Proxy"
            && self.scope.origin.holds(text(&event["request"]["url"]));
        let response = match &self.account {
            Some(Account { user, password }) if is_own && self.challenged != id => {
                self.has_authenticated = true;
                json!({ "response": "ProvideCredentials", "username": user, "password": password })
            }
            _ => json!({ "response": "CancelAuth" }),
        };
        self.challenged = id.into();
        json!({ "requestId": id, "authChallengeResponse": response })
    }

    fn forbidden_place(&self, url: &str, is_whole_page: bool) -> Option<String> {
        if !self.scope.allows_origin(url) {
            return Some(Origin::of(url).0);
        } else if self.is_lenient || url.ends_with(BLANK_PATH) {
            return None;
        }
        // A frame is part of the page that was included.
        let is_closed =
            self.scope.why_closed(url).is_some_and(|why| is_whole_page || why == EXCLUDED);
        let signs_out = self.has_credentials
            && Url::parse(url).is_ok_and(|url| says(url.path()).has(Topic::SignOut));
        (is_closed || signs_out).then(|| self.scope.origin.shorten(url))
    }

    /// These hold for this request alone, and not for one that it is redirected to.
    fn with_headers(&self, usual: Option<&Map<String, Value>>) -> Value {
        let is_replaced =
            |name: &str| self.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
        let kept = usual.into_iter().flatten().filter(|(name, _)| !is_replaced(name));
        let all = kept
            .map(|(name, value)| (name, text(value)))
            .chain(self.headers.iter().map(|(name, value)| (name, value.as_str())));
        all.map(|(name, value)| json!({ "name": name, "value": value })).collect()
    }
}
