//! Origins and patterns, on URLs that are never opened.

use super::*;
fn scope(change: impl FnOnce(&mut Settings)) -> Scope {
    let mut settings = Settings { subject: "http://app.test/home".into(), ..Settings::default() };
    change(&mut settings);
    Scope::new(Origin("http://app.test".into()), &settings).unwrap()
}

fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

#[test]
fn an_origin_is_allowed_by_scheme_host_and_port() {
    let allowed = ["*.sso.test", "HTTPS://Id.test/", "localhost:80", "http://[::1]:9"];
    let scope = scope(|settings| settings.allow_origins = texts(&allowed));
    for url in [
        "http://app.test:80/a",
        "blob:http://app.test/1",
        "https://a.b.sso.test",
        "http://a.sso.test",
        "https://id.test:443/x",
        "http://localhost",
        "http://[::1]:9",
    ] {
        assert!(scope.allows_origin(url), "{url}");
    }
    for url in [
        "https://app.test",
        "http://app.test:81",
        "http://my.app.test",
        "http://app.test@other.test",
        "blob:http://other.test/1",
        "https://sso.test",
        "https://notsso.test",
        "https://a.sso.test:8",
        "http://id.test",
        "https://localhost",
        "data:,",
        "/a",
    ] {
        assert_eq!(scope.why_forbidden(url), Some("it leads out of the app"), "{url}");
    }
}

#[test]
fn what_is_no_origin_is_refused() {
    for text in [
        "",
        "*",
        "a.*.test",
        "ftp://a.test",
        "a.test/path",
        "a.test,b.test",
        "u:p@a.test",
        "a.test:x",
    ] {
        assert!(AllowedOrigin::parse(text).is_err(), "{text}");
    }
}

#[test]
fn patterns_match_from_the_start_of_the_path_or_url_or_else_anywhere() {
    let patterns = ["/admin", "/users/*/edit", "http://app.test/#/x", "?delete=", "/größe"];
    let scope = scope(|settings| settings.exclude = texts(&patterns));
    let why = |path| scope.why_forbidden(&format!("http://app.test{path}"));
    for path in ["/admin/a", "/users/7/edit?a", "/#/x/1", "/a?delete=1", "/gr%C3%B6%C3%9Fe"] {
        assert_eq!(why(path), Some("it is excluded"), "{path}");
    }
    for path in ["/a/admin", "/users/7", "/#/y", "/delete"] {
        assert_eq!(why(path), None, "{path}");
    }
}

#[test]
fn exclusion_beats_inclusion_and_the_start_is_always_open() {
    let scope = scope(|settings| {
        (settings.include, settings.exclude) = (texts(&["/shop"]), texts(&["/shop/pay"]));
    });
    let why = |path| scope.why_forbidden(&format!("http://app.test{path}"));
    assert_eq!([why("/home"), why("/home#/"), why("/shop/a")], [None; 3]);
    assert_eq!(why("/home#/other"), Some("it is not included"));
    assert_eq!(why("/shop/pay"), Some("it is excluded"));
}

#[test]
fn a_served_file_starts_at_its_name() {
    let scope = scope(|settings| {
        settings.subject = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml").into();
        settings.include = texts(&["/shop"]);
    });
    assert_eq!(scope.why_forbidden("http://app.test/Cargo.toml"), None);
    assert_eq!(scope.why_forbidden("http://app.test/"), Some("it is not included"));
}
