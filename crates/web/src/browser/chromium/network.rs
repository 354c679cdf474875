//! Requests, challenges and cookies in the DevTools protocol.

use serde_json::{Value, json};
use statewalk_core::screen::mask;
use url::Url;

use crate::browser::guard::{Challenge, Decision, Intercepted};
use crate::browser::requests::{Progress, RequestKind, Sent};
use crate::origin::Origin;
use crate::wire::{Plan, items, text};
use crate::{Account, Cookie};

const ENOUGH_OF_A_BODY: usize = 80;
/// Chrome 145 split the first into the other two.
const LOCAL_NETWORK_PERMISSIONS: [&str; 3] =
    ["local-network-access", "local-network", "loopback-network"];

/// From Chrome 142, a public page must ask before it calls a private address, and nobody is there to
/// agree. A browser refuses the names that it does not know.
pub(super) fn allow_local_network(context: Option<&str>) -> Plan {
    let grant = |name| {
        let mut params = json!({ "permission": { "name": name }, "setting": "granted" });
        if let Some(context) = context {
            params["browserContextId"] = context.into();
        }
        ("Browser.setPermission", params)
    };
    Plan::all(LOCAL_NETWORK_PERMISSIONS.map(grant)).or_else(|_| Plan::NOTHING)
}

pub(super) fn intercepted(event: &Value) -> Intercepted {
    let headers = event["request"]["headers"].as_object().into_iter().flatten();
    Intercepted {
        id: text(&event["requestId"]).into(),
        url: text(&event["request"]["url"]).into(),
        is_document: event["resourceType"] == "Document",
        was_redirected: event["redirectedRequestId"].is_string(),
        headers: headers.map(|(name, value)| (name.clone(), text(value).into())).collect(),
    }
}

pub(super) fn resolve(
    Intercepted { id, .. }: &Intercepted,
    decision: Decision,
    isolation: &[Value],
) -> Plan {
    let answer = |status: u16| {
        let headers =
            [&[json!({ "name": "Content-Type", "value": "text/html" })], isolation].concat();
        let params = json!({ "requestId": id, "responseCode": status, "responseHeaders": headers, "body": "" });
        Plan::call("Fetch.fulfillRequest", params)
    };
    match decision {
        Decision::Stop(_) => answer(204),
        Decision::AnswerBlank => answer(200),
        Decision::Send(headers) => {
            let mut params = json!({ "requestId": id });
            if let Some(headers) = headers {
                let header = |(name, value)| json!({ "name": name, "value": value });
                params["headers"] = headers.into_iter().map(header).collect();
            }
            Plan::call("Fetch.continueRequest", params)
        }
    }
}

/// The headers of a page's response that decide which other pages may share its process.
pub(super) fn isolation_of(response: &Value) -> Vec<Value> {
    let names = ["cross-origin-opener-policy", "cross-origin-embedder-policy"];
    let headers = response["headers"].as_object().into_iter().flatten();
    let isolating = headers.filter(|(name, _)| names.contains(&name.to_lowercase().as_str()));
    isolating.map(|(name, value)| json!({ "name": name, "value": value })).collect()
}

/// Whether a response has a file's date or may be cached for a while, as one that is computed does not.
pub(super) fn is_static(response: &Value) -> bool {
    let age = header(response, "cache-control").split_once("max-age=").map(|(_, age)| age);
    !header(response, "last-modified").is_empty() || age.is_some_and(|age| !age.starts_with('0'))
}

pub(super) fn challenge(event: &Value) -> Challenge {
    Challenge {
        request: text(&event["requestId"]).into(),
        url: text(&event["request"]["url"]).into(),
        is_from_proxy: event["authChallenge"]["source"] == "Proxy",
    }
}

pub(super) fn authenticate(challenge: &Challenge, account: Option<&Account>) -> Plan {
    let response = match account {
        Some(Account { user, password }) => {
            json!({ "response": "ProvideCredentials", "username": user, "password": password })
        }
        None => json!({ "response": "CancelAuth" }),
    };
    let params = json!({ "requestId": challenge.request, "authChallengeResponse": response });
    Plan::call("Fetch.continueWithAuth", params)
}

pub(super) fn progress(method: &str, event: &Value, in_main_frame: bool) -> Option<Progress> {
    Some(match (method, text(&event["errorText"])) {
        ("Network.requestWillBeSent", _) => Progress::Sent(sent(event, in_main_frame)),
        ("Network.responseReceived", _) => Progress::Answered {
            status: event["response"]["status"].as_u64()?,
            mime_type: text(&event["response"]["mimeType"]).into(),
            retry_after: header(&event["response"], "retry-after").into(),
            is_cached: ["fromDiskCache", "fromServiceWorker"]
                .iter()
                .any(|from| event["response"][from] == true),
            is_static: is_static(&event["response"]),
        },
        // A server's error often lacks the headers for CORS, and the page is then told of no status.
        // Nor is a page that has been left.
        ("Network.responseReceivedExtraInfo", _) => {
            server_error(event["statusCode"].as_u64()?, header(event, "retry-after"))
                .unwrap_or(Progress::Arrived)
        }
        ("Network.webSocketCreated", _) => Progress::Sent(Sent {
            method: "GET".into(),
            url: text(&event["url"]).replacen("ws", "http", 1),
            kind: RequestKind::Ping,
            document: String::new(),
            body_key: String::new(),
            ends_when_read: false,
        }),
        // Only this tells the status of a handshake that has failed.
        ("Network.webSocketFrameError", _) => server_error(
            text(&event["errorMessage"]).split_once("response code: ")?.1.parse().ok()?,
            "",
        )?,
        ("Network.webSocketClosed", _) => Progress::Finished,
        ("Network.loadingFailed", "") if event["blockedReason"].is_string() => {
            Progress::Failed(format!("blocked by {}", text(&event["blockedReason"])))
        }
        ("Network.loadingFinished", _) => Progress::Finished,
        ("Network.loadingFailed", _) if event["canceled"] == true => Progress::Cancelled,
        ("Network.loadingFailed", "net::ERR_ABORTED") => Progress::Cancelled,
        ("Network.loadingFailed", reason @ "net::ERR_CACHE_MISS") => {
            Progress::Expired(reason.into())
        }
        ("Network.loadingFailed", reason) => Progress::Failed(reason.into()),
        _ => return None,
    })
}

fn server_error(status: u64, retry_after: &str) -> Option<Progress> {
    (status >= 500).then(|| Progress::of_status(status, retry_after))
}

fn header<'a>(response: &'a Value, name: &str) -> &'a str {
    let mut headers = response["headers"].as_object().into_iter().flatten();
    headers.find(|header| header.0.eq_ignore_ascii_case(name)).map_or("", |header| text(header.1))
}

fn sent(event: &Value, in_main_frame: bool) -> Sent {
    let (request, document) = (&event["request"], text(&event["loaderId"]));
    let kind = match text(&event["type"]) {
        "Ping" => RequestKind::Ping,
        // A worker's own script has no loader, and its end is reported to the worker.
        _ if document.is_empty() => RequestKind::Unawaited,
        "Document" if in_main_frame => RequestKind::Page,
        "Document" => RequestKind::Frame,
        "Script" => RequestKind::Script,
        "XHR" | "Fetch" => RequestKind::Call,
        "EventSource" | "Media" | "Prefetch" | "Other" => RequestKind::Unawaited,
        _ => RequestKind::Resource,
    };
    let body: String = text(&request["postData"]).chars().take(ENOUGH_OF_A_BODY).collect();
    Sent {
        method: text(&request["method"]).into(),
        url: text(&request["url"]).into(),
        kind,
        document: document.into(),
        body_key: mask::words(&body.replace(|letter: char| !letter.is_alphanumeric(), " ")),
        ends_when_read: event["type"] == "Fetch",
    }
}

/// The cookies in a reply, in the form of [`Cookie`].
pub fn cookies(reply: &Value) -> Value {
    let read = |cookie: &Value| {
        let (mut plain, partition) = (cookie.clone(), &cookie["partitionKey"]);
        plain["partitionKey"] = partition["topLevelSite"].clone();
        plain["_crHasCrossSiteAncestor"] = partition["hasCrossSiteAncestor"].clone();
        plain
    };
    items(&reply["cookies"]).map(read).collect()
}

fn is_within(domain: &str, site: &str) -> bool {
    let site = Url::parse(site).ok();
    let host = site.as_ref().and_then(Url::host_str);
    host.is_some_and(|host| format!(".{domain}").ends_with(&format!(".{host}")))
}

pub(super) fn set_cookie(cookie: &Cookie, app: &Origin) -> Plan {
    let mut params = json!(cookie);
    if let Some(fields) = params.as_object_mut() {
        if cookie.expires < 0.0 {
            fields.remove("expires");
        }
        fields.remove("_crHasCrossSiteAncestor");
        if let Some(site) = &cookie.partition_key {
            // Unless the file tells, a cookie of the top-level site itself is for its own pages.
            let is_embedded =
                cookie.has_cross_site_ancestor.unwrap_or_else(|| !is_within(&cookie.domain, site));
            let key = json!({ "topLevelSite": site, "hasCrossSiteAncestor": is_embedded });
            fields.insert("partitionKey".into(), key);
        }
        // Given a domain, the browser would send it to subdomains too.
        if !cookie.domain.starts_with('.') {
            fields.remove("domain");
            let own = Url::parse(&app.0).ok().filter(|url| url.host_str() == Some(&cookie.domain));
            let scheme = if cookie.secure { "https" } else { "http" };
            let origin =
                own.as_ref().map_or(format!("{scheme}://{}", cookie.domain), Url::to_string);
            fields.insert("url".into(), origin.into());
            if let Some(port) = own.and_then(|url| url.port()) {
                fields.insert("sourcePort".into(), port.into());
            }
        }
    }
    Plan::call("Network.setCookie", params)
}
