//! Intercepts requests before they are sent: stops documents that are out of scope, and gives
//! credentials to the app's origin only.

use std::collections::BTreeSet;

use statewalk_heuristics::words::{Topic, topics_in};
use url::Url;

use crate::origin::Origin;
use crate::scope::{EXCLUDED, Scope};
use crate::{Access, Account};

/// An empty page on each origin, which statewalk answers for itself.
pub(super) const BLANK_PATH: &str = "/__statewalk/blank";

pub(super) type Headers = Vec<(String, String)>;

/// A request that the browser has not sent yet.
pub(super) struct Intercepted {
    pub id: String,
    pub url: String,
    /// It is for a whole page or frame.
    pub is_document: bool,
    pub was_redirected: bool,
    pub headers: Headers,
}

pub(super) enum Decision {
    /// Let it go, with these headers in place of its own if any are given.
    Send(Option<Headers>),
    /// The request is for the empty page, so statewalk answers it itself.
    AnswerBlank,
    /// It led to this destination, which is out of scope. The answer is "no content", on which a
    /// browser stays where it is.
    Stop(String),
}

/// A server asks for a name and password.
pub(super) struct Challenge {
    pub request: String,
    pub url: String,
    pub is_from_proxy: bool,
}

#[derive(Default)]
pub(super) struct RequestGuard {
    pub scope: Scope,
    headers: Headers,
    /// The cookies that the user gave, each as `name=`.
    cookies: Vec<String>,
    account: Option<Account>,
    has_credentials: bool,
    /// Set while the app opens or signs in. Then every page of the allowed origins is open.
    pub ignores_url_filters: bool,
    /// The other origins whose pages have been loaded, and may have stored something.
    pub visited: BTreeSet<String>,
    /// The request whose challenge was answered last. If it comes again, the password was wrong.
    challenged: String,
    pub has_authenticated: bool,
}

impl RequestGuard {
    pub fn new(scope: Scope, access: &Access) -> Self {
        Self {
            scope,
            headers: access.headers.clone(),
            cookies: access.cookies.iter().map(|(name, _)| format!("{name}=")).collect(),
            account: access.basic.clone().or_else(|| access.login.clone()),
            has_credentials: access.has_credentials(),
            ..Self::default()
        }
    }

    pub fn decide(&mut self, request: &Intercepted, is_whole_page: bool) -> Decision {
        let url = request.url.as_str();
        let is_own = self.scope.origin.holds(url);
        if request.is_document {
            if let Some(destination) = self.forbidden_destination(url, is_whole_page) {
                return Decision::Stop(destination);
            } else if url.ends_with(BLANK_PATH) {
                return Decision::AnswerBlank;
            } else if !is_own {
                self.visited.insert(Origin::of(url).0);
            }
        }
        let headers =
            if is_own { self.with_secrets(request) } else { self.without_secrets(request) };
        Decision::Send(Some(headers).filter(|headers| *headers != request.headers))
    }

    pub fn account_for(&mut self, challenge: &Challenge) -> Option<&Account> {
        let is_own = !challenge.is_from_proxy && self.scope.origin.holds(&challenge.url);
        let is_new = self.challenged != challenge.request;
        self.challenged.clone_from(&challenge.request);
        let account = self.account.as_ref().filter(|_| is_own && is_new);
        self.has_authenticated |= account.is_some();
        account
    }

    fn forbidden_destination(&self, url: &str, is_whole_page: bool) -> Option<String> {
        if !self.scope.allows_origin(url) {
            return Some(Origin::of(url).0);
        } else if self.ignores_url_filters || url.ends_with(BLANK_PATH) {
            return None;
        }
        // A frame is part of the page that was included.
        let is_closed =
            self.scope.why_forbidden(url).is_some_and(|why| is_whole_page || why == EXCLUDED);
        let signs_out = self.has_credentials
            && Url::parse(url).is_ok_and(|url| topics_in(url.path()).has(Topic::SignOut));
        (is_closed || signs_out).then(|| self.scope.origin.shorten(url))
    }

    fn with_secrets(&self, request: &Intercepted) -> Headers {
        let kept = request.headers.iter().filter(|(name, _)| !self.sets_header(name));
        kept.chain(&self.headers).cloned().collect()
    }

    /// Firefox takes headers along on a redirect, and sends cookies to every port of their host.
    fn without_secrets(&self, request: &Intercepted) -> Headers {
        let host =
            |url: &str| Url::parse(url).ok().and_then(|url| url.host().map(|host| host.to_owned()));
        let is_on_the_apps_host = host(&request.url) == host(&self.scope.origin.0);
        let kept = request.headers.iter().filter_map(|(name, value)| {
            let is_given = self.headers.iter().any(|(_, given)| given == value);
            if request.was_redirected && self.sets_header(name) && is_given {
                None
            } else if is_on_the_apps_host && name.eq_ignore_ascii_case("cookie") {
                // By name, since the app may have renewed it.
                let is_given =
                    |cookie: &&str| self.cookies.iter().any(|start| cookie.starts_with(start));
                let others = Vec::from_iter(value.split("; ").filter(|cookie| !is_given(cookie)));
                (!others.is_empty()).then(|| (name.clone(), others.join("; ")))
            } else {
                Some((name.clone(), value.clone()))
            }
        });
        kept.collect()
    }

    fn sets_header(&self, name: &str) -> bool {
        self.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
    }
}
