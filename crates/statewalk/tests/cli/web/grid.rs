//! `--grid`, against a real Selenium Grid.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use rustix::process::Signal;

use super::goal::{GOAL, confirmed, start};
use super::selenium::{Gate, Grid};
use super::server::{Reply, Server};
use super::site::BASIC;
use super::{explore, page};
use crate::support::{Running, Scratch, wait_until};

/// The password of `BASIC`, as a URL holds it.
const PASSWORD: &str = "tulip%26Quartz%207319";
const BUTTONS: usize = 25;

/// A Grid takes long to start, so one serves all of these. The last ones kill its nodes.
#[test]
fn a_grid_gives_browsers_and_always_gets_them_back() {
    let mut grid = Grid::start();
    let cases: [fn(&mut Grid); 6] = [
        a_grid_behind_tls_a_password_and_a_prefix_is_used_and_never_stored,
        firefox_is_driven_through_its_own_socket,
        a_browser_that_cannot_reach_the_app_is_explained,
        a_killed_node_loses_no_work_and_the_app_is_not_blamed,
        more_workers_than_slots_finish_the_work_though_a_node_is_killed,
        a_full_grid_is_waited_for_and_a_killed_run_makes_room,
    ];
    for case in cases {
        case(&mut grid);
        grid.wait_until_all_are_back();
    }
    assert_eq!(grid.decoy.requests(), [""; 0]);
}

fn a_grid_behind_tls_a_password_and_a_prefix_is_used_and_never_stored(grid: &mut Grid) {
    let (gate, scratch) = (Gate::before(grid, BASIC), Scratch::new());
    let host = format!("127.0.0.1:{}", gate.port);
    scratch.write("statewalk.toml", &format!("grid = 'https://ada:${{KEY}}@{host}/team/wd/hub'"));
    let run = |key, arguments: &[&str]| {
        let variables = [("KEY", key), ("SSL_CERT_FILE", gate.certificate.as_str())];
        scratch.start_with(&variables, arguments).finish()
    };
    let url = Server::start().url("reach/upload_image.html");
    let web = ["web", &url, "--time=120s", "--hang-after=30s", "--browser=chromium", "-vv"];
    let untrusted = scratch.start_with(&[("KEY", PASSWORD)], &web).finish();
    untrusted.fails_saying(3, &[&host, "SSL_CERT_FILE"]);
    run("wrong", &web).fails_saying(3, &["401", "credentials"]);

    let ran = run(PASSWORD, &web).exits(1);
    assert_eq!(confirmed(&ran), [GOAL]);
    assert!(!ran.stderr.contains("Quartz") && !ran.stdout.contains("Quartz"));
    run(PASSWORD, &["accept", "statewalk-run", "--baseline", "baseline"]).exits(0);
    let stored = fs::read_dir(scratch.path("statewalk-run")).unwrap().map(|it| it.unwrap().path());
    for file in stored.chain([scratch.path("baseline")]) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains("Quartz") && !text.contains(&host), "{file:?}");
    }
}

fn firefox_is_driven_through_its_own_socket(grid: &mut Grid) {
    let ran = explore(&page("reach/prompt"), &["--grid", &grid.url(), "--browser", "firefox"]);
    assert_eq!(confirmed(&ran.exits(1)), [GOAL]);
}

fn a_browser_that_cannot_reach_the_app_is_explained(grid: &mut Grid) {
    let url = Server::start().url("hang-up");
    let ran = Scratch::new().run(&["web", &url, "--grid", &grid.url(), "--browser=chromium"]);
    ran.fails_saying(3, &["remote browser", "in a container"]);
}

fn a_killed_node_loses_no_work_and_the_app_is_not_blamed(grid: &mut Grid) {
    let ((ask, asked), (tell, is_killed)) = (mpsc::channel(), mpsc::channel::<()>());
    // The kill comes while an action waits for this request, and before the goal can show.
    let server = Server::with(move |request| {
        (request.path() == "/claim").then(|| {
            _ = (ask.send(()), is_killed.recv());
            Reply::new("200", "yours")
        })
    });
    let (scratch, url) = (Scratch::new(), server.url("site/single_use.html"));
    let running = start(&scratch, &[], &url, &["--grid", &grid.url(), "--browser", "chromium"]);
    wait_until("it has clicked", || asked.try_recv().is_ok());
    grid.kill_a_busy_node();
    drop(tell);
    let ran = running.finish().exits(1);
    assert_eq!(ran.summary["stop_reason"], "exhausted");
    assert_eq!((confirmed(&ran), ran.warnings()), (vec![GOAL.to_owned()], vec![]));
}

fn more_workers_than_slots_finish_the_work_though_a_node_is_killed(grid: &mut Grid) {
    grid.fill_up();
    let is_killed = Arc::new(AtomicBool::new(false));
    let hurries = is_killed.clone();
    let button = |number| {
        format!("<button onclick='fetch(`/work?{number}`)'>{}</button>", "I".repeat(number))
    };
    let buttons = String::from_iter((1..=BUTTONS).map(button));
    // Until the kill, each action takes long enough for the work to last.
    let server = Server::with(move |request| match request.path() {
        "/" => Some(Reply::new("200", &buttons)),
        "/work" if hurries.load(Ordering::Relaxed) => Some(Reply::new("200", "")),
        "/work" => Some(Reply::redirect("/delay/2000")),
        _ => None,
    });
    let scratch = Scratch::new();
    let flags = ["--grid", &grid.url(), "--browser", "chromium", "--workers", "3"];
    let running = start(&scratch, &[], &server.url(""), &flags);
    wait_until("two workers are in the app, and one of them has clicked", || {
        let requests = server.requests();
        let mut later = requests.rsplit(|target| target == "/");
        later.next().unwrap().iter().any(|it| it.starts_with("/work")) && later.count() >= 2
    });
    grid.kill_a_busy_node();
    is_killed.store(true, Ordering::Relaxed);
    let ran = running.finish().exits(0);
    assert_eq!(ran.summary["stop_reason"], "exhausted");
    assert_eq!((ran.findings(), ran.warnings()), (vec![], vec![]));
    assert!(!ran.stderr.contains("A worker has stopped"));
    assert_eq!(ran.summary["categories"].as_object().unwrap().len(), BUTTONS);
}

/// One node is left.
fn a_full_grid_is_waited_for_and_a_killed_run_makes_room(grid: &mut Grid) {
    let (server, [first, late, patient]) = (Server::start(), [(); 3].map(|()| Scratch::new()));
    let flags = ["--grid", &grid.url(), "--browser", "chromium"];
    let wait_in = |scratch| -> Running {
        let running = start(scratch, &[], &server.url("endless.html"), &flags);
        wait_until("it waits", || Scratch::read(scratch, "stderr").contains("is full. Waiting"));
        running
    };
    let holding = [&flags[..], &["--reset-command", "touch held; sleep 59"]].concat();
    let holder = start(&first, &[], &page("empty"), &holding);
    wait_until("the first run has the slot", || first.path("held").exists());
    let (gives_up, stays) = (wait_in(&late), wait_in(&patient));

    // Its request stays in the queue, and is granted when nobody wants it any more.
    gives_up.signal(Signal::INT);
    gives_up.finish().exits(130);
    holder.signal(Signal::KILL);
    wait_until("the patient run has clicked", || server.was_asked_for("slow"));
    stays.signal(Signal::INT);
    assert_eq!(stays.finish().exits(130).summary["stop_reason"], "interrupted");
}

#[test]
fn a_grid_that_is_not_there_or_is_no_grid_exits_3() {
    let server = Server::with(|request| {
        request.path().starts_with("/hang-up").then(|| Reply::new("no status", ""))
    });
    for (path, remedy) in [("hang-up", "Check that it is running"), ("", "port and path")] {
        let ran = Scratch::new().run(&["web", &page("empty"), "--grid", &server.url(path)]);
        ran.fails_saying(3, &["the Grid at http://127.0.0.1:", remedy]);
    }
}

#[test]
fn a_request_that_times_out_in_the_queue_is_made_again_until_the_grid_refuses() {
    let timed_out =
        r#"{"value": {"message": "Could not start a new session. New session request timed out"}}"#;
    let mut replies = [("500", timed_out); 4].into_iter().chain([("403", "")]);
    let server = Server::with(move |request| {
        let (status, body) = (request.method == "POST").then(|| replies.next())??;
        Some(Reply::new(status, body))
    });
    let ran = Scratch::new().run(&["web", &page("empty"), "--grid", &server.url("")]);
    ran.fails_saying(3, &["403"]);
}

#[test]
fn a_wait_for_the_grid_ends_with_the_time() {
    // The request for a session is answered only once the test is over.
    let (_hold, released) = mpsc::channel::<()>();
    let server = Server::with(move |request| {
        (request.method == "POST").then(|| released.recv().map(|()| Reply::new("200", "")).ok())?
    });
    let arguments = ["web", &page("empty"), "--grid", &server.url(""), "--time", "5s"];
    Scratch::new().run(&arguments).fails_saying(3, &["more --time"]);
}

#[test]
fn a_bad_grid_exits_2_and_its_password_is_not_shown() {
    let url = Server::start().url("");
    let garbled = url.replace("//", "//ada:12/Quartz@");
    let socket = url.replace("http", "ws");
    let mistakes: [(&[&str], &str); 5] = [
        (&["--grid", &garbled], "percent-encoded"),
        (&["--grid", &url.replace("http://", "")], "http://HOST:PORT"),
        (&["--grid", &socket], "must start with http"),
        (&["--grid", &url, "--browser", "/bin/sh"], "chromium or firefox"),
        (&["--grid", &url, "--connect", &url], "cannot be used with"),
    ];
    for (flags, remedy) in mistakes {
        let ran = Scratch::new().run(&[&["web", &page("empty")], flags].concat());
        assert!(!ran.stderr.contains("Quartz"));
        ran.fails_saying(2, &[remedy]);
    }
}
