//! Staying signed in, and saying so when that fails.

use serde_json::{Value, json};

use super::app::App;
use super::goal::start;
use super::site::{LOGIN, WITH_PASSWORD};
use crate::support::{Ran, Scratch};

const ROOMS: [&str; 6] = ["attic", "cellar", "garage", "hall", "kitchen", "study"];
const GOOD_COOKIE: [&str; 2] = ["--cookie", "sid=good-4417-session"];
const STALE_COOKIE: [&str; 2] = ["--cookie", "sid=stale-0123-session"];
const FIRST_TOKEN: &str = "first-4417-token";
const NOT_SIGNED_IN: &str = "not signed in";

fn run(app: &App, flags: &[&str]) -> Ran {
    start(&Scratch::new(), &WITH_PASSWORD, &app.url, flags).finish()
}

/// Runs tokens.mjs with a storage state that holds its token where the variant keeps it.
fn run_with_token(variant: &str, token: &str, flags: &[&str]) -> (App, Ran) {
    let app = App::start("tokens", variant);
    let ran = run_with_state(&app, variant, token, flags);
    (app, ran)
}

fn run_with_state(app: &App, variant: &str, token: &str, flags: &[&str]) -> Ran {
    let items = json!([{ "name": "token", "value": token }, { "name": "cart", "value": "empty" }]);
    let mut origin = json!({ "origin": app.url.trim_end_matches('/') });
    let mut cookies = Vec::new();
    match variant.split(',').next().unwrap() {
        "cookie" => {
            cookies.push(json!({ "name": "refresh", "value": token, "domain": "127.0.0.1" }))
        }
        "local" => origin["localStorage"] = items,
        "session" => origin["sessionStorage"] = items,
        "json" => {
            let root = json!({ "token": token, "cart": "empty" }).to_string();
            origin["localStorage"] = json!([{ "name": "root", "value": root }]);
        }
        _ => {
            let fields =
                json!([{ "k": "token", "v": token }, { "k": "at", "v": { "d": "2024-01-02" } }]);
            let record = json!({ "key": "token", "valueEncoded": { "o": fields, "id": 1 } });
            let store = json!({ "name": "things", "autoIncrement": false, "records": [record] });
            origin["indexedDB"] = json!([{ "name": "app", "version": 1, "stores": [store] }]);
        }
    }
    let scratch = Scratch::new();
    scratch.write("state.json", &json!({ "cookies": cookies, "origins": [origin] }).to_string());
    start(&scratch, &[], &app.url, &[&["--storage-state", "state.json"], flags].concat()).finish()
}

#[track_caller]
fn is_inconclusive(ran: Ran, phrases: &[&str]) {
    let ran = ran.exits(3);
    let said = ran.stdout + &ran.stderr;
    for phrase in phrases {
        assert!(said.contains(phrase), "it did not say {phrase:?}");
    }
}

#[track_caller]
fn sees_every_room(app: &App, ran: Ran) -> Ran {
    let ran = ran.exits(0);
    assert_eq!(app.reached(), ROOMS);
    ran
}

fn avoided(ran: &Ran, reason: &str) -> Vec<String> {
    let all = ran.summary["avoided"].as_array().unwrap().iter();
    let those = all.filter(|entry| entry["reason"].as_str().unwrap().contains(reason));
    those.map(|entry| entry["action"].as_str().unwrap().into()).collect()
}

#[test]
fn a_stale_cookie_or_header_is_inconclusive_in_any_language() {
    for (variant, flags) in [
        ("plain", STALE_COOKIE),
        ("finnish", STALE_COOKIE),
        ("plain", ["--header", "Authorization: stale-0123"]),
        ("public_home", STALE_COOKIE),
    ] {
        let app = App::start("members", variant);
        is_inconclusive(run(&app, &flags), &[NOT_SIGNED_IN, "--login"]);
        assert_eq!(app.state()["guesses"], Value::Null);
    }
}

#[test]
fn a_stale_cookie_is_inconclusive_though_no_public_page_leads_to_a_closed_one() {
    for variant in ["menu", "landing", "quotes"] {
        let flags = [&STALE_COOKIE[..], &["--actions", "12"]].concat();
        let ran = run(&App::start("public_pages", variant), &flags);
        is_inconclusive(ran, &[NOT_SIGNED_IN, "looks the same without"]);
    }
}

#[test]
fn a_good_cookie_passes_by_any_sign_that_it_is_taken() {
    for variant in ["menu", "greeting", "landing", "proxy"] {
        let flags = [&GOOD_COOKIE[..], &["--actions", "12"]].concat();
        run(&App::start("public_pages", variant), &flags).exits(0);
    }
}

#[test]
fn a_good_cookie_passes() {
    for variant in ["plain", "public_home"] {
        let app = App::start("members", variant);
        sees_every_room(&app, run(&app, &GOOD_COOKIE));
    }
}

#[test]
fn a_form_that_comes_after_a_401_is_inconclusive() {
    is_inconclusive(run_with_token("local", "stale-0123-token", &[]).1, &[NOT_SIGNED_IN]);
}

#[test]
fn a_given_session_that_ends_halfway_is_inconclusive_and_its_faults_fail_nothing() {
    for variant in ["short", "short,public_home"] {
        is_inconclusive(run(&App::start("members", variant), &GOOD_COOKIE), &[NOT_SIGNED_IN]);
    }
    is_inconclusive(run_with_token("local,short", FIRST_TOKEN, &[]).1, &[NOT_SIGNED_IN]);
}

#[test]
fn a_run_without_credentials_that_never_gets_past_the_form_is_inconclusive() {
    for variant in ["plain", "finnish"] {
        let ran = run(&App::start("members", variant), &["--actions", "40"]);
        is_inconclusive(ran, &["never got past", "--login"]);
    }
}

#[test]
fn an_app_that_is_open_to_all_passes_though_it_has_a_form() {
    let harmless = ["--cookie", "theme=dark", "--header", "X-Test-Run: 4417abcd"];
    for (variant, flags) in [
        ("beside_a_button", &[][..]),
        ("on_every_page", &harmless),
        ("takes_anyone", &[]),
        ("behind_a_link", &harmless),
    ] {
        let app = App::start("sign_in_box", variant);
        run(&app, &[flags, &["--actions", "40"]].concat()).exits(0);
        assert_eq!(app.reached(), ["app"], "{variant}");
    }
}

#[test]
fn forms_that_a_signed_in_user_can_reach_are_no_loss_and_get_no_guess() {
    for flags in [LOGIN, GOOD_COOKIE] {
        let app = App::start("members", "extras");
        let ran = run(&app, &[&flags[..], &["--actions", "120"]].concat()).exits(0);
        assert!(app.reached().contains(&"new user".into()));
        assert_eq!(app.state()["guesses"], Value::Null);
        assert!(app.state()["signIns"].as_u64() <= Some(1));
        assert_ne!(avoided(&ran, "guess a password"), [""; 0]);
        assert_eq!(avoided(&ran, "signed out"), [""; 0]);
    }
}

#[test]
fn a_run_may_start_at_a_form_that_stays_for_those_who_are_signed_in() {
    let app = App::start("members", "plain");
    let ran = start(&Scratch::new(), &WITH_PASSWORD, &format!("{}login", app.url), &LOGIN).finish();
    sees_every_room(&app, ran);
    assert_eq!(app.state()["signIns"], 1);
}

#[test]
fn a_second_step_is_never_guessed() {
    for variant in ["app", "boxes", "foreign"] {
        let app = App::start("second_step", variant);
        is_inconclusive(run(&app, &LOGIN), &["one-time code", "statewalk login", "[[sign-in]]"]);
        assert_eq!((app.reached(), &app.state()["signIns"]), (vec![], &json!(1)));
    }
}

#[test]
fn a_code_for_enrolling_is_withheld_and_a_coupon_is_not() {
    let app = App::start("second_step", "sound");
    let ran = run(&app, &[&LOGIN[..], &["--actions", "40"]].concat()).exits(0);
    assert_eq!(app.reached(), ["coupon"]);
    assert_ne!(avoided(&ran, "one-time code"), [""; 0]);
}

#[test]
fn a_rotating_token_is_carried_across_resets_and_the_cart_is_not() {
    for place in ["cookie", "local", "session", "json", "database"] {
        let (app, ran) = run_with_token(&format!("{place},rotating"), FIRST_TOKEN, &[]);
        sees_every_room(&app, ran);
    }
}

#[test]
fn a_rotation_that_is_under_way_at_a_reset_is_not_lost() {
    let (app, ran) = run_with_token("local,rotating,late", FIRST_TOKEN, &[]);
    sees_every_room(&app, ran);
}

#[test]
fn a_rotating_token_outlives_a_browser_that_hangs() {
    let (app, ran) = run_with_token("cookie,rotating,hang", FIRST_TOKEN, &["--hang-after", "5s"]);
    assert!(ran.exits(1).findings().iter().any(|finding| finding.starts_with("hang")));
    assert_eq!(app.reached(), ROOMS);
}

#[test]
fn a_reset_command_may_bring_back_the_token_that_was_given() {
    let variant = "cookie,rotating";
    let app = App::start("tokens", variant);
    let restore = format!("node -e 'fetch(\"{}restore\")'", app.url);
    sees_every_room(
        &app,
        run_with_state(&app, variant, FIRST_TOKEN, &["--reset-command", &restore]),
    );
}

#[test]
fn workers_that_share_a_rotating_token_are_inconclusive() {
    // The run must not be over before the second browser has started.
    let (_, ran) = run_with_token("cookie,rotating,late", FIRST_TOKEN, &["--workers", "2"]);
    is_inconclusive(ran, &[NOT_SIGNED_IN, "--workers 1"]);
}

#[test]
fn a_session_in_indexed_db_needs_one_sign_in() {
    let app = App::start("tokens", "database");
    sees_every_room(&app, run(&app, &LOGIN));
    assert_eq!(app.state()["signIns"], 1);
}

#[test]
fn a_renewed_cookie_is_a_secret_before_an_error_shows_it() {
    let findings = run(&App::start("members", "renewing"), &GOOD_COOKIE).exits(1).findings();
    assert_eq!(findings, [r#"exception: Error: bad [secret] <- click link "attic""#]);
}

#[test]
fn a_sign_out_is_learned_from_its_effect() {
    // One that shows nothing is only a suspect at first.
    for (variant, most) in [("exit_link", 1), ("exit_button", 1), ("exit_silent", 2)] {
        let app = App::start("members", variant);
        let ran = sees_every_room(&app, run(&app, &LOGIN));
        assert!((1..=most).contains(&app.state()["signOuts"].as_u64().unwrap()), "{variant}");
        let avoided = avoided(&ran, "signed out");
        assert!(!avoided.is_empty() && avoided.iter().all(|action| action.contains("Farewell")));
    }
}

#[test]
fn after_a_sign_out_the_saved_session_is_restored_if_the_server_takes_it() {
    let (app, ran) = run_with_token("local,exit", FIRST_TOKEN, &[]);
    sees_every_room(&app, ran);
    assert_eq!(app.state()["signOuts"], 1);
    let ran = run(&App::start("members", "exit_link"), &GOOD_COOKIE);
    is_inconclusive(ran, &[NOT_SIGNED_IN, "Farewell"]);
}

#[test]
fn no_action_is_blamed_for_a_session_that_timed_out() {
    for (name, variant) in [("members", "short"), ("tokens", "local,short")] {
        let app = App::start(name, variant);
        let ran = sees_every_room(&app, run(&app, &LOGIN));
        assert!(app.state()["signIns"].as_u64() > Some(1));
        assert_eq!(avoided(&ran, "signed out"), [""; 0]);
    }
}

#[test]
fn workers_that_end_each_others_sessions_blame_no_action() {
    let app = App::start("members", "single");
    let ran = run(&app, &[&LOGIN[..], &["--workers", "2"]].concat());
    if ran.code == Some(3) {
        return is_inconclusive(ran, &["--workers 1"]);
    }
    assert_eq!(avoided(&sees_every_room(&app, ran), "signed out"), [""; 0]);
}
