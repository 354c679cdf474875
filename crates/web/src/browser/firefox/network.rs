//! Requests, challenges and cookies in WebDriver BiDi.

use serde_json::{Value, json};

use crate::browser::guard::{Challenge, Decision, Intercepted};
use crate::browser::requests::{Progress, RequestKind, Sent};
use crate::wire::{Plan, items, text};
use crate::{Account, Cookie};

/// The reasons of a request that the page or the browser gave up.
const CANCELLATIONS: [&str; 6] = [
    "NS_BINDING_ABORTED",
    "NS_BINDING_CANCELLED_OLD_LOAD",
    "NS_BINDING_REDIRECTED",
    "NS_ERROR_ABORT",
    "NS_ERROR_DOM_ABORT_ERR",
    "NS_ERROR_PARSED_DATA_CACHED",
];
const SAME_SITES: [&str; 3] = ["Strict", "Lax", "None"];

pub(super) fn intercepted(event: &Value) -> Intercepted {
    let request = &event["request"];
    let header = |header: &Value| (text(&header["name"]).into(), string(&header["value"]).into());
    Intercepted {
        id: text(&request["request"]).into(),
        url: text(&request["url"]).into(),
        is_document: is_document(request),
        was_redirected: event["redirectCount"] != 0,
        headers: items(&request["headers"]).map(header).collect(),
    }
}

pub(super) fn resolve(Intercepted { id, .. }: &Intercepted, decision: Decision) -> Plan {
    let header = |name: &str, value: &str| json!({ "name": name, "value": bytes(value) });
    let answer = |status: u16| {
        let headers = [header("Content-Type", "text/html")];
        let params =
            json!({ "request": id, "statusCode": status, "headers": headers, "body": bytes("") });
        Plan::call("network.provideResponse", params)
    };
    match decision {
        Decision::Stop(_) => answer(204),
        Decision::AnswerBlank => answer(200),
        Decision::Send(headers) => {
            let mut params = json!({ "request": id });
            if let Some(headers) = headers {
                params["headers"] =
                    headers.iter().map(|(name, value)| header(name, value)).collect();
            }
            Plan::call("network.continueRequest", params)
        }
    }
}

pub(super) fn challenge(event: &Value) -> Challenge {
    Challenge {
        request: text(&event["request"]["request"]).into(),
        url: text(&event["request"]["url"]).into(),
        is_from_proxy: event["response"]["status"] == 407,
    }
}

pub(super) fn authenticate(
    Challenge { request, .. }: &Challenge,
    account: Option<&Account>,
) -> Plan {
    let params = match account {
        Some(Account { user, password }) => {
            let credentials = json!({ "type": "password", "username": user, "password": password });
            json!({ "request": request, "action": "provideCredentials", "credentials": credentials })
        }
        None => json!({ "request": request, "action": "cancel" }),
    };
    Plan::call("network.continueWithAuth", params)
}

pub(super) fn is_document(request: &Value) -> bool {
    ["document", "iframe", "frame", "object", "embed"].contains(&text(&request["destination"]))
}

pub(super) fn sent(request: &Value, document: &str) -> Sent {
    let kind = match (text(&request["destination"]), text(&request["initiatorType"])) {
        ("document", _) => RequestKind::Page,
        _ if is_document(request) => RequestKind::Frame,
        ("script", _) => RequestKind::Script,
        ("", "fetch" | "xmlhttprequest") => RequestKind::Call,
        // Beacons, event streams and sockets look alike.
        ("" | "report", _) => RequestKind::Ping,
        ("style" | "image" | "font" | "json" | "xslt", _) => RequestKind::Resource,
        _ => RequestKind::Unawaited,
    };
    // As in Chromium, a worker's own script is for no document.
    let is_a_workers = ["worker", "sharedworker"].contains(&text(&request["destination"]));
    let document = if is_a_workers { "" } else { document };
    Sent {
        method: text(&request["method"]).into(),
        url: text(&request["url"]).into(),
        kind,
        document: document.into(),
        // The event does not hold the body.
        body_key: request["bodySize"].to_string(),
        ends_when_read: false,
    }
}

pub(super) fn progress(method: &str, event: &Value) -> Option<Progress> {
    let (response, reason) = (&event["response"], text(&event["errorText"]));
    let status = response["status"].as_u64().unwrap_or(0);
    let header = |name: &str| {
        items(&response["headers"]).find(|header| text(&header["name"]).eq_ignore_ascii_case(name))
    };
    let has = |name: &str| header(name).is_some();
    let is_redirect = matches!(status, 301..=303 | 307 | 308) && has("location");
    Some(match method {
        // The same request goes on, perhaps with a password.
        _ if is_redirect => return None,
        "network.responseStarted" if status == 401 && has("www-authenticate") => return None,
        "network.responseStarted" => Progress::Answered {
            status,
            mime_type: text(&response["mimeType"]).split(';').next().unwrap_or_default().into(),
            retry_after: header("retry-after").map_or("", |found| string(&found["value"])).into(),
            is_cached: response["fromCache"] == true,
            is_static: has("last-modified"),
        },
        "network.responseCompleted" => Progress::Finished,
        "network.fetchError" if CANCELLATIONS.contains(&reason) => Progress::Cancelled,
        "network.fetchError" if reason == "NS_ERROR_DOCUMENT_NOT_CACHED" => {
            Progress::Expired(reason.into())
        }
        "network.fetchError" => Progress::Failed(reason.into()),
        _ => return None,
    })
}

/// The 401 that `progress` has held back, now that no password has changed it.
pub(super) fn last_challenge(method: &str, event: &Value) -> Option<Progress> {
    let is_refused = method == "network.responseCompleted" && event["response"]["status"] == 401;
    is_refused.then(|| Progress::of_status(401, ""))
}

pub(super) fn set_cookie(cookie: &Cookie) -> Plan {
    let Cookie { name, value, domain, path, http_only, secure, .. } = cookie;
    let mut fields = json!({ "name": name, "value": bytes(value), "domain": domain, "path": path, "httpOnly": http_only, "secure": secure });
    if cookie.expires >= 0.0 {
        fields["expiry"] = (cookie.expires as u64).into();
    }
    if let Some(same_site) = &cookie.same_site {
        fields["sameSite"] = same_site.to_lowercase().into();
    }
    Plan::call("storage.setCookie", json!({ "cookie": fields }))
}

pub(super) fn get_cookies() -> Plan {
    let read = |cookie: &Value| {
        let same_site = text(&cookie["sameSite"]);
        let mut plain = cookie.clone();
        plain["value"] = string(&cookie["value"]).into();
        plain["expires"] = cookie["expiry"].clone();
        plain["sameSite"] =
            SAME_SITES.into_iter().find(|name| name.eq_ignore_ascii_case(same_site)).into();
        plain
    };
    Plan::call("storage.getCookies", json!({}))
        .map(move |all| items(&all["cookies"]).map(read).collect())
}

fn bytes(text: &str) -> Value {
    json!({ "type": "string", "value": text })
}

fn string(bytes: &Value) -> &str {
    text(&bytes["value"])
}
