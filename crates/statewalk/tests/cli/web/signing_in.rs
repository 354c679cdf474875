//! Each way to get past a login, and to stay in.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use serde_json::json;

use super::goal::{reach, reach_in, start};
use super::server::{Reply, Request, Server};
use super::site::{
    BASIC, LOGIN, PASSWORD, Sessions, WITH_PASSWORD, guarded, guarded_for, has_credentials, home,
};
use crate::support::Scratch;

#[track_caller]
fn signs_in_at(door: &str) {
    let server = guarded(door, home);
    reach_in(&Scratch::new(), &WITH_PASSWORD, &server.url(""), &LOGIN);
    assert!(!server.was_asked_for("/goodbye"));
}

#[test]
fn an_ordinary_form_is_found_and_filled() {
    signs_in_at("sign_in");
}

#[test]
fn a_banner_a_form_to_sign_up_and_another_provider_do_not_mislead() {
    signs_in_at("crowded_sign_in");
}

#[test]
fn a_first_page_that_is_forbidden_may_hold_the_form() {
    let mut sessions = Sessions::default();
    let server = Server::with(move |request| match request.path() {
        "/session" if has_credentials(request) => Some(sessions.open(usize::MAX)),
        _ if sessions.admit(request) => home(request),
        _ => Some(Reply::new("403", include_str!("../../pages/site/sign_in.html"))),
    });
    reach_in(&Scratch::new(), &WITH_PASSWORD, &server.url(""), &LOGIN);
}

#[test]
fn a_form_behind_a_link_is_found() {
    signs_in_at("welcome");
}

#[test]
fn a_form_may_ask_for_the_name_first_and_the_password_second() {
    signs_in_at("two_steps");
}

#[test]
fn a_lost_session_is_signed_in_again() {
    let rooms = Arc::new(Mutex::new(BTreeSet::new()));
    let entered = rooms.clone();
    // No session lasts for all six rooms.
    let server = guarded_for(5, "sign_in", move |request| {
        entered.lock().unwrap().extend(request.path().strip_prefix("/rooms/").map(String::from));
        Some(Reply::page("site/rooms", &[]))
    });
    let flags = [&LOGIN[..], &["--actions", "40"]].concat();
    let ran = start(&Scratch::new(), &WITH_PASSWORD, &server.url(""), &flags).finish().exits(0);
    assert_eq!(ran.findings(), [""; 0]);
    assert_eq!(rooms.lock().unwrap().len(), 6);
    let mut attempts = server.log().into_iter().filter(|request| request.path() == "/session");
    assert!(attempts.all(|request| has_credentials(&request)), "it explored the sign-in form");
}

#[test]
fn a_token_in_local_storage_outlasts_resets() {
    let server = Server::with(|request| match request.path() {
        "/api/token" if has_credentials(request) => Some(Reply::new("200", "token-5521")),
        "/api/me" if request.header("authorization") == "Bearer token-5521" => {
            Some(Reply::new("200", "ada"))
        }
        "/api/token" | "/api/me" => Some(Reply::new("401", "")),
        _ => None,
    });
    reach_in(&Scratch::new(), &WITH_PASSWORD, &server.url("site/token.html"), &LOGIN);
}

#[test]
fn a_wrong_password_is_an_error_and_is_not_tried_until_the_account_locks() {
    let (server, scratch) = (guarded("sign_in", home), Scratch::new());
    let running =
        start(&scratch, &[("STATEWALK_PASSWORD", "not-it-4410")], &server.url(""), &LOGIN);
    running.finish().fails_saying(3, &["STATEWALK_PASSWORD"]);
    let attempts = server.requests().iter().filter(|target| *target == "/session").count();
    assert!((1..=2).contains(&attempts), "{attempts} attempts");
}

#[test]
fn a_login_without_a_password_is_bad_input() {
    let server = guarded("sign_in", home);
    start(&Scratch::new(), &[], &server.url(""), &LOGIN)
        .finish()
        .fails_saying(2, &["STATEWALK_PASSWORD"]);
}

/// An app, and the provider on another site that it sends strangers to.
fn single_sign_on() -> (Server, Server) {
    let callback = Arc::new(Mutex::new(String::new()));
    let way_back = callback.clone();
    let provider = Server::with(move |request| {
        has_credentials(request).then(|| Reply::redirect(&way_back.lock().unwrap()))
    });
    let door = format!("{}/site/sign_in.html", provider.other_site());
    let mut sessions = Sessions::default();
    let app = Server::with(move |request| match request.target.as_str() {
        "/callback?code=granted" => Some(sessions.open(usize::MAX)),
        "/favicon.ico" => None,
        _ if sessions.admit(request) => home(request),
        _ => Some(Reply::redirect(&door)),
    });
    *callback.lock().unwrap() = app.url("callback?code=granted");
    (app, provider)
}

#[test]
fn single_sign_on_works_through_an_allowed_origin() {
    let (app, provider) = single_sign_on();
    let origin = provider.other_site();
    let flags = [&LOGIN[..], &["--allow-origin", &origin]].concat();
    reach_in(&Scratch::new(), &WITH_PASSWORD, &app.url(""), &flags);
}

#[test]
fn single_sign_on_through_an_origin_that_is_not_allowed_names_the_flag() {
    let ((app, provider), scratch) = (single_sign_on(), Scratch::new());
    let ran = start(&scratch, &WITH_PASSWORD, &app.url(""), &LOGIN).finish();
    ran.fails_saying(3, &["--allow-origin", &provider.other_site()]);
    assert_eq!(provider.requests(), [""; 0]);
}

#[test]
fn scripted_steps_sign_in_where_no_ordinary_form_is() {
    let (server, scratch) = (guarded("unusual_sign_in", home), Scratch::new());
    let steps = r##"
        sign-in = [
            { open = "/site/unusual_sign_in.html" },
            { click = "#staff" },
            { fill = "#badge", with = "ada" },
            { fill = "#phrase", with = "${PHRASE}" },
            { press = "Enter" },
            { wait-for = "#home" },
        ]"##;
    scratch.write("statewalk.toml", steps);
    reach_in(&scratch, &[("PHRASE", PASSWORD)], &server.url(""), &[]);
}

#[test]
fn a_step_that_names_an_unset_variable_is_bad_input() {
    let (server, scratch) = (guarded("sign_in", home), Scratch::new());
    scratch.write("statewalk.toml", "[[sign-in]]\nfill = 'input'\nwith = '${NEVER_SET}'");
    start(&scratch, &[], &server.url(""), &[]).finish().fails_saying(2, &["NEVER_SET"]);
}

#[test]
fn a_storage_state_gives_cookies_and_both_kinds_of_storage() {
    let (server, scratch) = (Server::start(), Scratch::new());
    let state = json!({
        "cookies": [{
            "name": "id", "value": "first-2201", "domain": "127.0.0.1", "path": "/", "expires": -1,
            "httpOnly": false, "secure": false, "sameSite": "Lax",
        }],
        "origins": [{
            "origin": server.url("").trim_end_matches('/'),
            "localStorage": [{ "name": "token", "value": "second-2202" }],
            "sessionStorage": [{ "name": "tab", "value": "third-2203" }],
        }],
    });
    scratch.write("state.json", &state.to_string());
    let wanted =
        "cookie.id=first-2201&localStorage.token=second-2202&sessionStorage.tab=third-2203";
    let url = server.url(&format!("site/stored.html?{wanted}"));
    reach_in(&scratch, &[], &url, &["--storage-state", "state.json"]);
}

#[test]
fn session_storage_can_be_given_by_a_flag() {
    let url = Server::start().url("site/stored.html?sessionStorage.tab=padded-2204==");
    reach(&url, &["--session-storage", "tab=padded-2204=="]);
}

/// An app that wants every request to pass `is_known`.
fn demanding(is_known: fn(&Request) -> bool) -> Server {
    Server::with(move |request| {
        if is_known(request) {
            return home(request);
        }
        Some(Reply::new("401", "Who is it?").header("WWW-Authenticate", r#"Basic realm="app""#))
    })
}

#[test]
fn a_cookie_is_sent_with_every_request() {
    let server = demanding(|request| request.header("cookie") == "id=cookie-2205");
    reach(&server.url(""), &["--cookie", "id=cookie-2205"]);
}

#[test]
fn a_header_is_sent_with_every_request() {
    let server = demanding(|request| request.header("x-api-key") == "key: 2206");
    reach(&server.url(""), &["--header", "X-Api-Key: key: 2206"]);
}

#[test]
fn basic_auth_is_answered() {
    let server = demanding(|request| request.header("authorization") == BASIC);
    reach_in(&Scratch::new(), &WITH_PASSWORD, &server.url(""), &["--basic-auth", "ada"]);
}
