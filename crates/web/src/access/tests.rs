//! What counts as a secret, and what the browser starts with.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::Settings;
use crate::origin::Origin;
use crate::scope::Scope;

use super::*;
fn with_password(password: &str) -> Access {
    let basic = Some(Account { user: "ada".into(), password: password.into() });
    Access { basic, ..Access::default() }
}

fn scrubbed(secrets: &Secrets, text: &str) -> String {
    let mut scrubbed = text.to_owned();
    assert_eq!(secrets.scrub(&mut scrubbed), scrubbed != text);
    scrubbed
}

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect()
}

fn state(json: Value) -> StorageState {
    serde_json::from_value(json).unwrap()
}

#[test]
fn a_password_is_scrubbed_in_each_encoding() {
    let password = "pä ss\"&(1)";
    let secrets = with_password(password).secrets();
    let basic = STANDARD.encode(format!("ada:{password}"));
    for form in [
        password,
        "p%C3%A4%20ss%22%26(1)",
        "p%C3%A4+ss%22%26%281%29",
        "p%C3%A4%20ss%22&(1)",
        "pä ss\\\"&(1)",
        &basic,
    ] {
        assert_eq!(scrubbed(&secrets, &format!("é<{form}>")), "é<[secret]>");
    }
    for front in ["", "a", "ab"] {
        let encoded = STANDARD.encode(format!("{front}{password}!"));
        assert!(scrubbed(&secrets, &encoded).contains("[secret]"));
    }
    assert!(!format!("{:?}", with_password(password)).contains("ss\\\""));
}

#[test]
fn a_secret_that_was_cut_short_is_scrubbed_from_twelve_characters() {
    let secrets = with_password("0123456789äbcdefgh").secrets();
    assert_eq!(scrubbed(&secrets, "0123456789äbcd… 0123456789ä"), "[secret]… 0123456789ä");
}

#[test]
fn scrubbing_twice_changes_nothing() {
    let secrets = with_password("secret").secrets();
    assert_eq!(scrubbed(&secrets, "secret, [secret]"), "[secret], [secret]");
}

#[test]
fn plain_values_are_no_secrets() {
    let values = [
        "application/json",
        "dark-mode",
        "Europe/Berlin",
        "createdAt",
        "a1b2c3",
        "Buy more milk tomorrow",
        "2024-01-02T03:04:05.678Z",
        "http://localhost:8000/dashboard",
        r#"[{"id":"9f8e7d6c5b4a"}]"#,
    ];
    let cookies = pairs(&values.map(|value| ("preference", value)));
    assert!(Access { cookies, ..Access::default() }.secrets().is_empty());
}

#[test]
fn tokens_are_found_in_headers_cookies_and_stored_json() {
    let headers = pairs(&[("Authorization", "Bearer tok_4f9a2b"), ("X-Api-Key", "let-me-in")]);
    let mut secrets = Access { headers, ..Access::default() }.secrets();
    let nested = json!({ "auth": json!({ "access": ["eyJhbGciOi9.x"] }).to_string() }).to_string();
    secrets.add(
        &state(json!({
            "cookies": [{ "name": "id", "value": "s%3A77aa88bb", "domain": "a", "expires": null }],
            "origins": [{ "origin": "a", "sessionStorage": [{ "name": "root", "value": nested }] }],
        }))
        .secrets(),
    );
    for token in ["tok_4f9a2b", "let-me-in", "s:77aa88bb", "s%3A77aa88bb", "eyJhbGciOi9.x"] {
        assert_eq!(scrubbed(&secrets, &format!("Bearer {token}")), "Bearer [secret]");
    }
}

#[test]
fn credentials_are_split_from_a_url_and_from_nothing_else() {
    let (subject, account) = Account::split_from("http://ada:p%40s@s@app.test/a@b").unwrap();
    assert_eq!((subject.as_str(), account), ("http://app.test/a@b", with_password("p@s@s").basic));
    for subject in ["http://app.test/@ada", "packages/@acme/app"] {
        assert_eq!(Account::split_from(subject).unwrap(), (subject.into(), None));
    }
}

fn initial_state(access: &Access, subject: &str, start: &str) -> Value {
    let allow_origins = vec!["*.sso.test".into()];
    let settings = Settings { subject: subject.into(), allow_origins, ..Settings::default() };
    let scope = Scope::new(Origin::of(start), &settings).unwrap();
    json!(scope.initial_state(access, &start.parse().unwrap()))
}

fn fields<'a>(list: &'a Value, name: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[name].as_str().unwrap()).collect()
}

#[test]
fn the_initial_state_is_only_for_allowed_origins_and_flags_win_over_the_file() {
    let domains = [
        ".app.test",
        "app.test",
        "www.app.test",
        ".other.test",
        "id.sso.test",
        ".sso.test",
        "localhost",
    ];
    let origins =
        ["http://www.app.test/", "http://other.test", "https://id.sso.test", "http://localhost:1"];
    let item = json!([{ "name": "k", "value": "old" }]);
    let access = Access {
        state: state(json!({
            "cookies": domains.map(|domain| json!({ "name": "a", "value": "old", "domain": domain })),
            "origins": origins.map(|origin| json!({ "origin": origin, "sessionStorage": item, "indexedDB": [] })),
        })),
        cookies: pairs(&[("a", "new")]),
        session_storage: pairs(&[("k", "new")]),
        ..Access::default()
    };
    let state = initial_state(&access, "http://www.app.test/", "http://www.app.test/");
    assert_eq!(
        fields(&state["cookies"], "domain"),
        [".app.test", "id.sso.test", ".sso.test", "www.app.test"]
    );
    assert_eq!(state["cookies"][3]["value"], "new");
    assert_eq!(fields(&state["origins"], "origin"), ["http://www.app.test", "https://id.sso.test"]);
    assert_eq!(fields(&state["origins"][0]["sessionStorage"], "value"), ["new"]);

    let access = Access { state: access.state, ..Access::default() };
    let served = initial_state(&access, "site", "http://127.0.0.1:2/");
    assert_eq!(fields(&served["cookies"], "domain"), ["id.sso.test", ".sso.test", "127.0.0.1"]);
    assert_eq!(fields(&served["origins"], "origin"), ["https://id.sso.test", "http://127.0.0.1:2"]);
}

#[test]
fn only_tokens_and_their_expiry_are_renewed() {
    let holding = |token: &str, expiry: u32, cart: &str, extra: &[&str]| {
        let root = json!({ "auth": { "accessToken": token, "expiresAt": expiry }, "cart": cart });
        let cookies = [("sid", token), ("cart", cart)].into_iter();
        let cookies = cookies.chain(extra.iter().map(|name| (*name, "new-4417-value")));
        let cookies =
            cookies.map(|(name, value)| json!({ "name": name, "value": value, "domain": "a" }));
        state(json!({
            "cookies": Vec::from_iter(cookies),
            "origins": [{ "origin": "a", "localStorage": [{ "name": "root", "value": root.to_string() }] }],
        }))
    };
    let mut saved = holding("t1", 1, "c0ffee4417aa", &[]);
    assert!(saved.renew_from(&holding("t2", 2, "facade4418bb", &["token"])));
    assert_eq!(json!(saved), json!(holding("t2", 2, "c0ffee4417aa", &[])));
    assert!(!saved.renew_from(&holding("", 2, "", &[])));
    assert!(!saved.renew_from(&StorageState::default()));
    assert_eq!(json!(saved), json!(holding("t2", 2, "c0ffee4417aa", &[])));
}
