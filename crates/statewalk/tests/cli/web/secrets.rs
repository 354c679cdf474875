//! Secrets go to the app's origin, and nowhere else: no other origin, no file and no log.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::goal::{has_confirmed, reach_in, start, stop_when};
use super::server::{Reply, Server};
use super::site::{BASIC, LOGIN, PASSWORD, WITH_PASSWORD, guarded};
use crate::support::Scratch;

const GIVEN: [&str; 6] = [
    "--cookie",
    "id=cookie3301",
    "--header",
    "X-Api-Key: header3302",
    "--session-storage",
    "key=tab3303",
];
/// Parts of the secrets that look the same however they are escaped.
const TRACES: [&str; 6] =
    ["cookie3301", "header3302", "tab3303", "local3304", "Quartz", BASIC.split_at(6).1];

#[track_caller]
fn assert_no_secret_in(place: &str, text: &str) {
    for trace in TRACES {
        assert!(!text.contains(trace), "{trace} is in {place}");
    }
}

fn assert_no_secret_under(folder: &Path) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_secret_under(&path);
        } else {
            let bytes = fs::read(&path).unwrap();
            assert_no_secret_in(&path.to_string_lossy(), &String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn another_origin_gets_no_secret_even_through_a_redirect_or_when_allowed() {
    let app = Server::with(|request| {
        let challenge = Reply::new("401", "").header("WWW-Authenticate", "Basic");
        (request.header("authorization") != BASIC).then_some(challenge)
    });
    let other = Server::start();
    let origin = other.other_site();
    let url = app.url(&format!("site/third_party.html?other={origin}/"));
    let flags = [&GIVEN[..], &["--basic-auth", "ada", "--allow-origin", &origin]].concat();
    reach_in(&Scratch::new(), &WITH_PASSWORD, &url, &flags);
    assert!(app.log().iter().any(|request| request.header("x-api-key") == "header3302"));
    assert!(other.was_asked_for("/api") && other.was_asked_for("/redirected"));
    assert_no_secret_in("a request to the other origin", &format!("{:?}", other.log()));
}

#[test]
fn another_port_that_asks_for_basic_auth_gets_no_password_or_header() {
    let other = Server::with(|_| Some(Reply::new("401", "").header("WWW-Authenticate", "Basic")));
    let (app, scratch) = (Server::start(), Scratch::new());
    let url = app.url(&format!("site/third_party.html?other={}", other.url("")));
    let flags = ["--basic-auth", "ada", "--header", "X-Api-Key: header3302"];
    start(&scratch, &WITH_PASSWORD, &url, &flags).finish().exits(0);
    assert!(other.was_asked_for("/goal.js"));
    assert_no_secret_in("a request to the other port", &format!("{:?}", other.log()));
}

#[test]
fn secrets_that_the_page_echoes_are_in_no_file_and_no_log() {
    let server = guarded("sign_in", |request| {
        let sent = [PASSWORD, request.header("cookie"), request.header("x-api-key")].join(" ");
        (request.path() == "/").then(|| Reply::page("site/echo", &[("SECRETS", &sent)]))
    });
    let scratch = Scratch::new();
    let origin = json!({
        "origin": server.url("").trim_end_matches('/'),
        "localStorage": [{ "name": "key", "value": "local3304" }],
    });
    scratch.write("state.json", &json!({ "cookies": [], "origins": [origin] }).to_string());
    let flags = [&GIVEN[..], &LOGIN, &["--storage-state", "state.json", "-vv"]].concat();
    let running = start(&scratch, &WITH_PASSWORD, &server.url(""), &flags);
    let is_enough = |record: &_| has_confirmed(record, "leaked") && has_confirmed(record, "500");
    let ran = stop_when(&scratch, running, is_enough);

    assert_eq!(ran.findings().len(), 2);
    for trace in &TRACES[..5] {
        assert!(server.was_asked_for(trace), "the page never echoed {trace}");
    }
    assert_no_secret_in("the output", &(ran.stdout + &ran.stderr));
    assert_no_secret_under(&scratch.path("statewalk-run"));
}
