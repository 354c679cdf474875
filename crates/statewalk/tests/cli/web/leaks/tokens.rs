//! Tokens in the start URL, and keys that a page shows.

use std::fs;
use std::path::Path;

use crate::support::{Ran, Scratch};
use crate::web::app::App;
use crate::web::explore_in;

const TOKEN: &str = "w4Rd9entryPASS27kq";
const ISSUED: &str = concat!("sk_live", "_8dJ2issuedK3y55aZq0Lm");
const LABELLED: &str = "7be1c04d9a6f3258e0d4b7a19c35f862";
const BESIDE: &str = "n5Gw2besideX8rT4uVb7Yc1e";
const IN_A_FIELD: &str = "p3Hs6fieldZ9mK2dLq8Wx4";
const SECRETS: [&str; 8] =
    [TOKEN, ISSUED, LABELLED, BESIDE, IN_A_FIELD, "t6Yb1thrown", "eyJzdWIi", "c2Vx7clicked"];

const FILE: &str = "app.baseline";
const ACCEPT: [&str; 4] = ["accept", "statewalk-run", "--baseline", FILE];

/// The scratch folder holds the last command's output too.
#[track_caller]
fn assert_none_under(folder: &Path, secrets: &[&str]) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_none_under(&path, secrets);
            continue;
        }
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        for secret in secrets {
            assert!(!text.contains(secret), "{secret} is in {path:?}");
        }
    }
}

#[track_caller]
fn run_at(scratch: &Scratch, arguments: &[&str], url: &str) -> Ran {
    let ran = scratch.run(&[arguments, &["--url", url]].concat());
    assert_none_under(&scratch.path(""), &SECRETS);
    ran
}

#[test]
fn no_file_holds_a_token_or_a_key_and_each_command_asks_for_the_url_again() {
    let (app, scratch) = (App::start("shows_keys", "faulty"), Scratch::new());
    let url = format!("{}?lang=de&token={TOKEN}", app.url);
    let stored = url.replace(TOKEN, "[secret]");
    let flags = ["--junit", "junit.xml", "--markdown", "summary.md", "-v"];
    let ran = explore_in(&scratch, &url, &flags).exits(1);
    assert_none_under(&scratch.path(""), &SECRETS);
    assert_eq!(ran.summary["subject"], stored);
    assert_eq!(ran.summary["findings"][0]["message"], "Error: refused [secret]");

    let replay = ["replay", "statewalk-run", ran.summary["findings"][0]["id"].as_str().unwrap()];
    let export = ["export", "statewalk-run", "--to", "tests"];
    for (command, code) in [(&replay[..], 1), (&ACCEPT, 0), (&export, 0), (&["check", FILE], 0)] {
        scratch.run(command).fails_saying(2, &["Give --url again", &stored]);
        run_at(&scratch, command, &url).exits(code);
    }
    assert!(scratch.read("tests/app.ts").contains(r#""/?lang=de&token=" + secret("URL_TOKEN")"#));
}

#[test]
fn a_token_in_the_path_or_the_fragment_is_not_stored_either() {
    let (app, scratch) = (App::start("shows_keys", "faulty"), Scratch::new());
    let url = format!("{}magic/{TOKEN}#access_token=z7Qp4fragment81", app.url);
    let ran = scratch.run(&["web", &url, "--actions", "1", "--hang-after", "30s"]).exits(0);
    assert_eq!(ran.summary["subject"], format!("{}magic/[secret]#access_token=[secret]", app.url));
    let resume = ["resume", "statewalk-run", "--time", "120s"];
    scratch.run(&resume).fails_saying(2, &["Give --url again"]);
    run_at(&scratch, &resume, &url).exits(1);
    assert_none_under(&scratch.path(""), &["z7Qp4fragment81"]);
}

#[test]
fn ids_hashes_and_harmless_queries_are_stored_and_need_nothing() {
    let (app, scratch) = (App::start("shows_keys", "sound"), Scratch::new());
    let url = format!("{}orders/6f1c2a9e-4b7d-4e21-9c3a-58d0e7b1f246?page=2&lang=de", app.url);
    let ran = explore_in(&scratch, &url, &[]).exits(1);
    assert_eq!(ran.summary["subject"], url);
    let top = ran.summary["findings"][0]["stack"][0].as_str().unwrap();
    assert!(top.starts_with("getToken (/token.9c35f8627be1c04d9a6f.js:"), "{top}");
    scratch.run(&ACCEPT).exits(0);
    let baseline = scratch.read(FILE);
    assert!(
        baseline.contains("text Fix the token check in commit") && !baseline.contains("[secret]"),
        "{baseline}"
    );
    scratch.run(&["check", FILE]).exits(0);
}

#[test]
fn a_baseline_that_holds_keys_still_passes_and_loses_them_at_the_next_accept() {
    let (app, scratch) = (App::start("shows_keys", "faulty"), Scratch::new());
    let url = format!("{}?token={TOKEN}", app.url);
    explore_in(&scratch, &url, &[]);
    run_at(&scratch, &ACCEPT, &url).exits(0);

    // As it was written before keys were scrubbed.
    let mut old = scratch.read(FILE);
    let mut unscrub = |before: &str, key: &str| {
        assert!(old.contains(&format!("{before}[secret]")), "{before:?} is not in:\n{old}");
        old = old.replace(&format!("{before}[secret]"), &format!("{before}{key}"));
    };
    unscrub("token=", TOKEN);
    unscrub("Your token: ", LABELLED);
    unscrub(" = \"", IN_A_FIELD);
    // Recording masks what is plainly random.
    unscrub("Signed in by ", "<*>.eyJzdWIiOiJhZGEifQ.<*>");
    unscrub("Account\n    + text ", ISSUED);
    unscrub("Webhook secret\n    + text ", BESIDE);
    scratch.write(FILE, &old);
    scratch.run(&["check", FILE]).exits(0);
    let said = run_at(&scratch, &ACCEPT, &url).exits(0).stdout;
    assert!(said.contains("0 asked") && said.contains("give each check --url"));
}
