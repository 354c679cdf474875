//! Mistakes in credentials and scope are named without quoting a secret, and runs store none.

use std::fs;

use super::page;
use super::server::Server;
use crate::support::{Ran, Scratch};

const SECRET: &str = "hunter2";
const NO_PASSWORDS: [(&str, &str); 2] =
    [("STATEWALK_PASSWORD", ""), ("STATEWALK_BASIC_PASSWORD", "")];

#[track_caller]
fn refuses(ran: Ran, phrase: &str) {
    assert!(!ran.stderr.contains(SECRET), "{}", ran.stderr);
    ran.fails_saying(2, &[phrase]);
}

#[test]
fn a_bad_flag_exits_2() {
    let cases: [(&[&str], &str); 15] = [
        (&["--login", "ada"], "STATEWALK_PASSWORD"),
        (&["--basic-auth", "ada"], "STATEWALK_BASIC_PASSWORD"),
        (&["--basic-auth", "ada:hunter2"], "only the user's name"),
        (&["--cookie", "hunter2"], "name=value"),
        (&["--cookie", "a=b;", "c=hunter2"], "in quotes"),
        (&["--cookie", "a=${hunter2"], "${NAME}"),
        (&["--header", "Bearer hunter2"], "Name: value"),
        (&["--header", "A: b\nC: hunter2"], "one line"),
        (&["--header", "Authorization:", "hunter2"], "in quotes"),
        (&["--header", "A: hunter2 ${STATEWALK_NOT_SET}"], "STATEWALK_NOT_SET"),
        (&["--session-storage", "hunter2"], "KEY=VALUE"),
        (&["--storage-state", "nowhere.json"], "nowhere.json"),
        (&["--allow-origin", "http://ada:hunter2@id.test/a"], "not an origin"),
        (&["--ignore", ""], "--ignore is empty"),
        (&["--include-selector", " "], "--include-selector is empty"),
    ];
    let subject = page("empty");
    for (flags, phrase) in cases {
        refuses(
            Scratch::new()
                .start_with(&NO_PASSWORDS, &[&["web", &subject], flags].concat())
                .finish(),
            phrase,
        );
    }
}

#[test]
fn a_bad_url_with_a_password_exits_2() {
    for subject in
        ["http://ada:hunter2/x@localhost/", "ada:hunter2@localhost", "ftp://ada:hunter2@localhost"]
    {
        refuses(Scratch::new().run(&["web", subject]), "localhost");
    }
}

#[test]
fn a_bad_key_exits_2() {
    for (config, phrase) in [
        ("seed = 1\ncookie = { a = 'hunter2' }", "line 2"),
        ("cookie = a=hunter2", "line 1"),
        ("header = [['hunter2']]", "in quotes"),
        ("header = 'hunter2'", "Name: value"),
        ("values = 'hunter2'", "[values]"),
        ("[values]\nuser.pin = 'hunter2'", "with a dot"),
        ("[values]\npin = '${STATEWALK_NOT_SET}'", "STATEWALK_NOT_SET"),
        ("[sign-in]\nclick = 'hunter2'", "double brackets"),
        ("[[sign-in]]\nopen = '/'\n[[sign-in]]\nclick = 'a'\nwith = 'hunter2'", "step 2"),
        ("[[sign-in]]\nopen = '/'\nclick = 'a'", "exactly one"),
        ("[[sign-in]]\nfill = 'a'", "`with`"),
    ] {
        let scratch = Scratch::new();
        scratch.write("statewalk.toml", config);
        refuses(scratch.run(&["web", &page("empty")]), phrase);
    }
}

#[test]
fn a_bad_storage_state_exits_2() {
    for (file, phrase) in [
        ("hunter2", "not JSON"),
        (r#"[{"name": "a", "value": "hunter2"}]"#, "neither"),
        ("\u{FEFF}{\"cookies\":\n[\"hunter2\"]}", "line 2"),
        (r#"{"cookies": [{"name": "a", "value": "hunter2"}]}"#, "`domain`"),
    ] {
        let scratch = Scratch::new();
        scratch.write("config/state.json", file);
        scratch.write("config/statewalk.toml", "storage-state = 'state.json'");
        refuses(scratch.run(&["web", &page("empty"), "--config", "config/statewalk.toml"]), phrase);
    }
}

#[test]
fn a_run_stores_no_credentials_and_replay_asks_for_them_again() {
    let (scratch, server) = (Scratch::new(), Server::start());
    let url = server.url("status/500").replace("//", "//ada:hunter2@");
    scratch.write("state.json", r#"{"cookies": []}"#);
    let given =
        ["--cookie", "a=hunter2", "--storage-state", "state.json", "--reset-command", ": hunter2"];
    let ran = scratch.run(&[&["web", &url, "--time", "120s"][..], &given].concat()).exits(1);
    for file in fs::read_dir(scratch.path("statewalk-run")).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(SECRET));
    }
    assert!(!(ran.stdout + &ran.stderr).contains(SECRET));

    let replay = ["replay", "statewalk-run", ran.summary["findings"][0]["id"].as_str().unwrap()];
    refuses(scratch.run(&replay), "Give --basic-auth and --cookie again");
    let again = scratch.run(&[&replay[..], &["--url", &url, "--cookie", "a=b"]].concat()).exits(1);
    assert!(again.stderr.contains("made with --reset-command"));
}
