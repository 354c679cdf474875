//! `--connect`, to a Chromium in which its user has a tab of their own.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::{fs, thread};

use rustix::process::Signal;
use serde_json::Value;
use statewalk_process::Process;

use super::goal::{confirmed, has_confirmed, start, stop_when};
use super::server::Server;
use super::{WINDOWLESS_BROWSER, explore, page};
use crate::support::{Scratch, background, wait_until};

struct UsersBrowser {
    url: String,
    socket: String,
    _process: Process,
}

impl UsersBrowser {
    fn showing(url: &str) -> Self {
        let flags = ["--remote-debugging-port=0", "--user-data-dir=profile", "--no-sandbox"];
        let flags = [&flags[..], &["--disable-popup-blocking"]].concat();
        let quiet =
            ["--no-first-run", "--disable-background-networking", "--disable-component-update"];
        let process = background(WINDOWLESS_BROWSER, &[&flags[..], &quiet, &[url]].concat());
        let address = || fs::read_to_string(process.folder().join("profile/DevToolsActivePort"));
        wait_until("it listens", || address().is_ok_and(|text| text.contains("/browser/")));
        let address = address().unwrap();
        let (port, path) = address.split_once('\n').unwrap();
        let (url, socket) =
            (format!("http://127.0.0.1:{port}"), format!("ws://127.0.0.1:{port}{path}"));
        Self { url, socket, _process: process }
    }

    /// A field of each tab.
    fn tabs(&self, field: &str) -> Vec<String> {
        let mut reply = ureq::get(format!("{}/json/list", self.url)).call().unwrap();
        let all: Vec<Value> = serde_json::from_reader(reply.body_mut().as_reader()).unwrap();
        let tabs = all.iter().filter(|target| target["type"] == "page");
        tabs.map(|tab| tab[field].as_str().unwrap().into()).collect()
    }
}

/// What the tab with this query has said of itself: its storage, when it loaded, and any hooks.
fn reports_of(tab: &str, server: &Server) -> Vec<String> {
    let prefix = format!("/status/200/{tab}/");
    server.requests().iter().filter_map(|it| Some(it.strip_prefix(&prefix)?.into())).collect()
}

#[test]
fn the_users_tab_cookies_and_storage_are_neither_seen_nor_touched() {
    let (server, other) = (Server::start(), Server::start());
    let own = server.url("site/users_tab.html?first");
    let browser = UsersBrowser::showing(&own);
    wait_until("the user's tab has loaded", || !reports_of("first", &server).is_empty());

    // That page throws if it finds anything stored, by the user or by an earlier walk.
    let flags = ["--connect", &browser.url, "--browser", "chromium", "--header", "X-Walk: yes"];
    assert_eq!(explore(&server.url("storage.html"), &flags).exits(0).summary["states"], 3);
    let leaving = server.url(&format!("leaving.html?away={}", other.url("")));
    explore(&leaving, &["--connect", &browser.socket, "--browser=chromium", "--workers=2"])
        .exits(0);
    assert_eq!(other.requests(), [""; 0]);

    wait_until("only the user's tab is left", || browser.tabs("url") == [own.as_str()]);
    let so_far = reports_of("first", &server).len();
    wait_until("it is still alive", || reports_of("first", &server).len() > so_far);
    let mut reports = reports_of("first", &server);
    reports.dedup();
    assert!(
        matches!(&reports[..], [only] if only.starts_with("mine=1,mine=1,mine=1/") && only.ends_with("/undefined")),
        "{reports:?}"
    );
    let has_header = |path: &str| {
        server.log().iter().any(|it| it.path().starts_with(path) && it.header("x-walk") == "yes")
    };
    assert!(has_header("/storage.html") && !has_header("/status"));
}

#[test]
fn a_popup_of_a_worker_that_is_idle_is_not_let_out_by_another_worker() {
    let (server, other) = (Server::start(), Server::start());
    let browser = UsersBrowser::showing("about:blank");
    let url = server.url(&format!("site/popping_up.html?{}", other.url("popup")));
    explore(&url, &["--connect", &browser.url, "--browser=chromium", "--workers=2"]).exits(0);
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn the_user_can_open_a_tab_while_statewalk_is_busy_and_a_killed_run_leaves_none() {
    let (server, scratch) = (Server::start(), Scratch::new());
    let browser = UsersBrowser::showing("about:blank");
    // While this runs, statewalk takes in none of the browser's messages.
    let busy = "touch busy; sleep 59";
    let flags = ["--connect", &browser.url, "--browser", "chromium", "--reset-command", busy];
    let mut running = start(&scratch, &[], &server.url("empty.html"), &flags);
    wait_until("it is busy", || scratch.path("busy").exists());
    let own = server.url("site/users_tab.html?second");
    ureq::put(format!("{}/json/new?{own}", browser.url)).send_empty().unwrap();
    wait_until("the user's new tab has loaded", || !reports_of("second", &server).is_empty());
    assert!(reports_of("second", &server)[0].ends_with("/undefined"));
    assert!(!running.has_ended() && !server.was_asked_for("empty.html"));
    assert_eq!(browser.tabs("url").len(), 3);
    running.signal(Signal::KILL);
    wait_until("only the user's tabs are left", || browser.tabs("url").len() == 2);
}

#[test]
fn a_popup_that_hangs_is_closed_when_its_borrowed_window_is_given_back() {
    let url = format!("file://{}", page("site/hanging_popup"));
    let (browser, scratch) = (UsersBrowser::showing(&url), Scratch::new());
    wait_until("the app has loaded", || browser.tabs("title") == ["Opener"]);
    let flags = ["--connect", &browser.url, "--browser", "chromium", "--hang-after", "3s"];
    stop_when(&scratch, start(&scratch, &[], &url, &flags), |record| {
        has_confirmed(record, "did not respond")
    });
    wait_until("only the user's window is left", || browser.tabs("url") == [url.as_str()]);
}

/// This is the way into an Electron app.
#[test]
fn a_window_that_shows_a_file_is_borrowed_and_given_back_with_its_storage() {
    let url = format!("file://{}#/home", page("site/desktop"));
    let (browser, scratch) = (UsersBrowser::showing(&url), Scratch::new());
    wait_until("the app has loaded", || browser.tabs("title") == ["Alone at load 1"]);
    let flags = ["--connect", &browser.url, "--browser", "chromium", "--hang-after", "5s"];
    let other_file = format!("file://{}", page("empty"));
    start(&scratch, &[], &other_file, &flags).finish().fails_saying(3, &["site/desktop.html"]);
    let with_cookie = [&flags[..], &["--cookie", "a=b"]].concat();
    start(&scratch, &[], &url, &with_cookie).finish().fails_saying(2, &["its own storage"]);

    let window = browser.tabs("id");
    let ran = stop_when(&scratch, start(&scratch, &[], &url, &flags), |record| {
        has_confirmed(record, "Error: goal") && has_confirmed(record, "did not respond")
    });
    let findings = ["exception: Uncaught Error: goal", "hang: The page did not respond for 5s"];
    assert_eq!(confirmed(&ran), findings);
    // While the window goes back to its page, it may have its old title and no address.
    wait_until("the window is given back", || {
        let title = browser.tabs("title").concat();
        let loads = title.strip_prefix("Alone at load ").map(|it| it.parse::<u32>().unwrap());
        loads > Some(3) && browser.tabs("url") == [url.as_str()]
    });
    assert_eq!(browser.tabs("id"), window);
}

/// Passes each connection on as if the browser had been called `chrome`, as in a Docker network.
fn under_a_host_name(browser: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (own, browser) = (listener.local_addr().unwrap().to_string(), browser.to_owned());
    let relay = |client: TcpStream, browser: &str| {
        let mut server = TcpStream::connect(browser)?;
        server.set_nodelay(true).and(client.set_nodelay(true))?;
        let (mut replies, mut back) = (server.try_clone()?, client.try_clone()?);
        thread::spawn(move || io::copy(&mut replies, &mut back));
        let (mut requests, mut head) = (BufReader::new(client), String::new());
        while !head.ends_with("\r\n\r\n") && requests.read_line(&mut head)? > 0 {}
        server.write_all(head.replace("127.0.0.1", "chrome").as_bytes())?;
        _ = io::copy(&mut requests, &mut server);
        server.shutdown(Shutdown::Both)
    };
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let browser = browser.clone();
            thread::spawn(move || relay(client, &browser));
        }
    });
    own
}

#[test]
fn a_browser_is_reached_under_a_host_name_that_it_does_not_know() {
    let browser = UsersBrowser::showing("about:blank");
    let address = browser.url.trim_start_matches("http://");
    let alias = under_a_host_name(address);
    let refusal = ureq::get(format!("http://{alias}/json/version")).call();
    assert!(matches!(refusal, Err(ureq::Error::StatusCode(500))));
    for url in [&browser.url, &browser.socket] {
        let flags = ["--connect", &url.replace(address, &alias), "--browser=chromium"];
        explore(&page("back"), &flags).exits(0);
    }
}

#[test]
fn what_is_no_debugging_port_of_a_chromium_is_refused() {
    let url = Server::start().url("");
    let tab = format!("{}devtools/page/1", url.replace("http", "ws"));
    let mistakes = [
        (&url, "chromium", 3, "--remote-debugging-port"),
        (&url, "firefox", 2, "only to Chromium"),
        (&tab, "chromium", 2, "one tab"),
    ];
    for (address, browser, code, remedy) in mistakes {
        let arguments = ["web", &page("empty"), "--connect", address, "--browser", browser];
        Scratch::new().run(&arguments).fails_saying(code, &[remedy]);
    }
}
