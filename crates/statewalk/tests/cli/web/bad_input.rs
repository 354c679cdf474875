//! Each mistake gets its exit code, and one message with the cause and the remedy.

use super::server::Server;
use super::{explore_in, page};
use crate::support::Scratch;

#[test]
fn a_missing_folder_exits_2() {
    Scratch::new().run(&["web", "nowhere"]).fails_saying(2, &["nowhere", "Give one that exists"]);
}

#[test]
fn a_bad_duration_exits_2() {
    let ran = Scratch::new().run(&["web", &page("empty"), "--time", "soon"]);
    ran.fails_saying(2, &["soon", "such as 90s"]);
}

#[test]
fn an_unknown_config_key_exits_2() {
    let scratch = Scratch::new();
    scratch.write("statewalk.toml", "seed = 1\ntiem = '5s'");
    scratch.run(&["web", &page("empty")]).fails_saying(2, &["line 2", "`tiem`", "`time`"]);
}

#[test]
fn a_browser_that_is_missing_or_does_not_start_exits_3() {
    for browser in ["/no/such/browser", "false"] {
        let ran = Scratch::new().run(&["web", &page("empty"), "--browser", browser]);
        ran.fails_saying(3, &[browser, "--browser"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn headed_without_a_display_exits_3() {
    let ran = Scratch::new().run(&["web", &page("empty"), "--headed"]);
    ran.fails_saying(3, &["no display", "--headed"]);
}

#[test]
fn a_start_that_redirects_to_another_origin_exits_3_without_going_there() {
    let (app, other) = (Server::start(), Server::start());
    let ran = Scratch::new().run(&["web", &app.url(&format!("redirect?{}", other.url("")))]);
    ran.fails_saying(3, &["another origin", "give that URL"]);
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn out_never_overwrites_a_folder_that_is_not_a_run() {
    let scratch = Scratch::new();
    scratch.write("mine/report.html", "precious");
    let ran = scratch.run(&["web", &page("empty"), "--out", "mine"]);
    ran.fails_saying(2, &["not a statewalk run", "--out"]);
    assert_eq!(scratch.read("mine/report.html"), "precious");
}

#[test]
fn an_unreachable_url_exits_3_and_spares_the_earlier_run() {
    let scratch = Scratch::new();
    let server = Server::start();
    let earlier = explore_in(&scratch, &server.url("warnings.html"), &[]).exits(0);
    for url in [server.url("hang-up"), server.url("status/502")] {
        scratch.run(&["web", &url]).fails_saying(3, &[&url, "Check that the app is running"]);
    }
    assert_eq!(scratch.run(&["report", "statewalk-run"]).exits(0).summary, earlier.summary);
}
