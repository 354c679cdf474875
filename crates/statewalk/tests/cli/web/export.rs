//! The specs that `statewalk export` writes, type-checked and run under @playwright/test.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::app::App;
use super::oracles::BY_STEPS;
use super::server::{Reply, Server};
use super::site::{BASIC, LOGIN, PASSWORD, WITH_PASSWORD, guarded, home};
use super::{MODULES, WRAPPED_BROWSER, page};
use crate::support::{Scratch, in_firefox};

type Variables<'a> = &'a [(&'a str, &'a str)];

/// A folder whose `tests` were exported from a run.
struct Project(Scratch);

impl Project {
    fn of_page(name: &str, flags: &[&str]) -> Self {
        let scratch = Scratch::new();
        for (from, to) in [(name, "index"), ("popup", "popup")] {
            let text = fs::read_to_string(page(&format!("export/{from}"))).unwrap();
            scratch.write(&format!("app/{to}.html"), &text);
        }
        Self::exported(scratch, &[], "app", flags)
    }

    fn exported(scratch: Scratch, variables: Variables, subject: &str, flags: &[&str]) -> Self {
        let explore = ["web", subject, "--time", "120s", "--seed", "1"];
        // A busy machine must not pass for a hang.
        let patience = ["--hang-after", "30s"];
        let patience = if flags.contains(&patience[0]) { &[][..] } else { &patience };
        let ran = scratch.start_with(variables, &[&explore, patience, flags].concat()).finish();
        assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.stderr);
        scratch
            .start_with(variables, &["export", "statewalk-run", "--to", "tests"])
            .finish()
            .exits(0);
        symlink(MODULES, scratch.path("node_modules")).unwrap();
        let project = Self(scratch);
        project.check_types();
        project
    }

    fn node(&self, script: &str) -> Command {
        let mut command = Command::new("node");
        command.arg(format!("{MODULES}/{script}")).current_dir(self.0.path("tests"));
        command
    }

    fn check_types(&self) {
        let options = r#""strict": true, "noEmit": true, "skipLibCheck": true, "types": ["node"]"#;
        self.0.write("tsconfig.json", &format!(r#"{{ "compilerOptions": {{ {options} }} }}"#));
        let output = self.node("typescript/bin/tsc").args(["--project", ".."]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }

    /// How many tests of the file passed, and how many failed.
    fn run(&self, spec: &str, variables: Variables) -> (u64, u64) {
        let mut playwright = self.node("@playwright/test/cli.js");
        playwright.args(["test", spec, "--reporter=list,json", "--global-timeout=150000"]);
        playwright.env("PLAYWRIGHT_JSON_OUTPUT_FILE", self.0.path("results.json"));
        playwright.env("BROWSER_PATH", WRAPPED_BROWSER).env_remove("BASE_URL");
        // The tests are for Chromium, whichever browser has explored.
        playwright.env_remove("STATEWALK_TEST_BROWSER");
        let output = playwright.envs(variables.iter().copied()).output().unwrap();
        // Shown only if the test fails.
        println!(
            "{}{}",
            self.spec(spec),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
        let results: Value = serde_json::from_str(&self.0.read("results.json")).unwrap();
        let count = |status: &str| results["stats"][status].as_u64().unwrap();
        (count("expected"), count("unexpected"))
    }

    /// The text of all files of that kind.
    fn spec(&self, kind: &str) -> String {
        self.files_of(kind).iter().map(|name| self.0.read(&format!("tests/{name}"))).collect()
    }

    fn files_of(&self, kind: &str) -> Vec<String> {
        let files = fs::read_dir(self.0.path("tests")).unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut names = Vec::from_iter(names.filter(|it| it.ends_with(&format!("{kind}.spec.ts"))));
        names.sort();
        names
    }

    #[track_caller]
    fn passes(&self, variables: Variables) {
        assert!(matches!(self.run("regression", variables), (2.., 0)));
    }

    #[track_caller]
    fn holds_none_of(&self, secrets: &[&str]) {
        for file in fs::read_dir(self.0.path("tests")).unwrap() {
            let text = fs::read_to_string(file.unwrap().path()).unwrap();
            assert!(!secrets.iter().any(|secret| text.contains(secret)), "{text}");
        }
    }

    fn edit(&self, from: &str, to: &str) {
        let text = self.0.read("app/index.html");
        assert!(text.contains(from));
        self.0.write("app/index.html", &text.replace(from, to));
    }
}

#[test]
fn the_suite_fails_on_a_change_and_a_finding_until_it_is_fixed_however_awkward_their_text() {
    let project = Project::of_page("awkward", &[]);
    project.passes(&[]);
    assert_eq!(project.run("findings", &[]), (0, 1));

    project.edit("throw new Error", "String");
    assert_eq!(project.run("findings", &[]), (1, 0));
    project.edit("`${four}`", "five");
    assert!(matches!(project.run("regression", &[]), (_, 1..)));
}

#[test]
fn a_few_named_journeys_cover_each_area_and_a_flag_gives_every_transition() {
    let project = Project::of_page("areas", &[]);
    let areas = ["home", "prices", "visit"].map(|area| format!("{area}.regression.spec.ts"));
    assert_eq!(project.files_of("regression"), areas);
    let few = project.spec("regression");
    assert!(few.contains(r#"Prices: "Cheapest first" changes the order"#), "{few}");
    assert!(!few.contains(r#"click button "Idle""#), "{few}");
    project.passes(&[]);
    project.edit("a - b", "b - a");
    assert!(matches!(project.run("regression.spec.ts", &[]), (2.., 1)));
    project.edit("b - a", "a - b");

    project.0.run(&["export", "statewalk-run", "--to", "tests", "--every-transition"]).exits(0);
    let steps = |spec: &str| spec.matches("await step(").count();
    assert!(steps(&project.spec("regression")) > 2 * steps(&few));
    project.passes(&[]);
}

#[test]
fn a_pattern_that_the_screen_already_fitted_is_not_asserted() {
    let spec = Project::of_page("drafts", &["--actions", "5"]).spec("regression");
    assert!(spec.contains(r#"getByText("Numbered""#) && !spec.contains("draft$/"), "{spec}");
}

#[test]
fn tests_sign_in_with_a_password_that_is_in_no_file() {
    let server = guarded("sign_in", home);
    let flags = [&LOGIN[..], &["--actions", "3"]].concat();
    let project = Project::exported(Scratch::new(), &WITH_PASSWORD, &server.url(""), &flags);
    project.holds_none_of(&[&PASSWORD[..5], "ticket-"]);
    project.passes(&WITH_PASSWORD);
}

#[test]
fn each_kind_of_gesture_has_the_same_effect_under_playwright() {
    let project = Project::of_page("gestures", &["--level", "1"]);
    project.passes(&[]);
    let spec = project.spec("regression");
    let effects = "double right hover touch wheel drop key accept cancel upload choose frame popup";
    // Firefox completes no HTML drag and drop.
    for effect in effects.split(' ').filter(|effect| *effect != "drop" || !in_firefox()) {
        assert!(spec.contains(&format!("\"Did {effect}\", ")), "nothing asserts {effect}");
    }
}

#[test]
fn a_form_with_a_field_named_children_gets_locators() {
    let spec = Project::of_page("field_named_children", &[]).spec("findings");
    assert!(spec.contains(r#"getByRole("button", { name: "Book""#), "{spec}");
}

#[test]
fn a_finding_of_each_kind_fails_until_it_is_fixed() {
    super::not_in_firefox!("its heap cannot be limited");
    let is_faulty = Arc::new(AtomicBool::new(true));
    let switch = is_faulty.clone();
    let server = Server::with(move |request| {
        let value = switch.load(Ordering::SeqCst).to_string();
        (request.path() == "/").then(|| Reply::page("export/faults", &[("true", &value)]))
    });
    let scratch = Scratch::new();
    let config =
        format!("browser = '{WRAPPED_BROWSER}'\ninvariant = '!(await window.isOverdrawn)'");
    scratch.write("statewalk.toml", &config);
    let project = Project::exported(scratch, &[], &server.url(""), &[]);
    let spec = project.spec("findings");
    for kind in ["crash", "rejection", "invariant", "server error", "broken link"] {
        assert!(spec.contains(&format!("no {kind}: ")), "{spec}");
    }
    assert_eq!(project.run("findings", &[]), (0, 6));
    is_faulty.store(false, Ordering::SeqCst);
    assert_eq!(project.run("findings", &[]), (6, 0));
}

#[test]
fn a_failure_that_throws_nothing_fails_until_it_is_fixed() {
    for name in ["errors_with_200", "missing_route", "vue_crash"] {
        fails_until_it_is_fixed(name, &[]);
    }
}

#[track_caller]
fn fails_until_it_is_fixed(name: &str, flags: &[&str]) {
    let (faulty, sound) = (App::start(name, "faulty"), App::start(name, "sound"));
    let project = Project::exported(Scratch::new(), &[], &faulty.url, flags);
    assert_eq!(project.run("findings", &[]), (0, 1), "{name}");
    assert_eq!(project.run("findings", &[("BASE_URL", &sound.url)]), (1, 0), "{name}");
}

#[test]
fn junk_text_lost_data_and_text_as_markup_fail_until_they_are_fixed() {
    for name in ["junk_text", "lost_data", "text_as_markup"] {
        fails_until_it_is_fixed(name, &BY_STEPS);
    }
}

#[test]
fn a_trap_fails_until_it_is_fixed() {
    fails_until_it_is_fixed("stuck_dialog", &BY_STEPS);
    fails_until_it_is_fixed("stuck_spinner", &BY_STEPS);
}

#[test]
fn a_leak_fails_until_it_is_fixed() {
    super::not_in_firefox!("it does not count nodes and listeners");
    fails_until_it_is_fixed("leak", &BY_STEPS);
}

#[test]
fn a_warning_of_each_kind_fails_until_it_is_fixed() {
    let library = Server::start();
    let scratch = Scratch::new();
    let text = fs::read_to_string(page("export/warnings")).unwrap();
    scratch.write("app/index.html", &text.replace("LIBRARY", &library.other_site()));
    let project = Project::exported(scratch, &[], "app", &[]);
    let spec = project.spec("findings");
    for kind in ["console_error", "missing_script", "request_failed"] {
        assert!(spec.contains(&format!("no {}: ", kind.replace('_', " "))), "{spec}");
    }
    assert_eq!(project.run("findings", &[]), (0, 3));
    project.edit("isFaulty = true", "isFaulty = false");
    assert_eq!(project.run("findings", &[]), (3, 0));
}

#[test]
fn a_hang_fails_even_if_it_ends_before_playwright_gives_up() {
    let project = Project::of_page("spin", &["--hang-after", "5s"]);
    project.edit("Infinity", "12000");
    assert_eq!(project.run("findings", &[]), (0, 1));
    assert!(project.0.read("results.json").contains("did not respond for 5000 ms"));
    project.edit("12000", "0");
    assert_eq!(project.run("findings", &[]), (1, 0));
}

#[test]
fn cookies_that_scripts_set_last_years_after_the_export() {
    let project = Project::of_page("cookies", &[]);
    assert!(project.spec("regression").contains("Kept: jar"));
    let app = project.0.read("tests/app.ts");
    let date = app.split("date: \"").nth(1).unwrap().split('"').next().unwrap();
    project.0.write("tests/app.ts", &app.replace(date, "2021-03-04T05:06:07Z"));
    project.passes(&[]);
}

#[test]
fn every_way_in_is_read_from_the_variables_that_the_user_named() {
    const CONFIG: &str = r##"
        basic-auth = "ada"
        cookie = ["one=${ONE}; two=${TWO}; three=plain", "${COPIED}"]
        header = "X-Key: Key ${KEY}"
        session-storage = "draft=${DRAFT}"
        storage-state = "state.json"
        sign-in = [
            { open = "/site/unusual_sign_in.html" },
            { click = "#staff" },
            { fill = "#badge", with = "ada" },
            { fill = "#phrase", with = "${PHRASE}" },
            { press = "Enter" },
            { wait-for = "#home" },
        ]"##;
    let server = guarded("unusual_sign_in", |request| {
        let cookies = ["one=", "two=", "three=plain", "four=x", "five=y=", "id=stored-2201"];
        let has_cookies = cookies.iter().all(|cookie| request.header("cookie").contains(cookie));
        Some(if request.header("authorization") != BASIC {
            Reply::new("401", "").header("WWW-Authenticate", "Basic")
        } else if has_cookies && request.header("x-key").starts_with("Key ") {
            Reply::page("export/inside", &[])
        } else {
            Reply::new("403", "")
        })
    });
    let scratch = Scratch::new();
    let state = json!({
        "cookies": [{ "name": "id", "value": "stored-2201", "domain": "127.0.0.1" }],
        "origins": [{
            "origin": server.url(""),
            "localStorage": [{ "name": "theme", "value": "local-2202" }],
            "sessionStorage": [{ "name": "tab", "value": "session-2203" }],
        }],
    });
    scratch.write("state.json", &state.to_string());
    scratch.write("statewalk.toml", CONFIG);
    let same = ["ONE", "TWO", "KEY", "DRAFT"].map(|name| (name, "same-2204"));
    let others = [("COPIED", "four=x; five=y="), ("PHRASE", PASSWORD), WITH_PASSWORD[0]];
    let variables = [&same[..], &others].concat();
    let project = Project::exported(scratch, &variables, &server.url(""), &["--actions", "3"]);

    project.holds_none_of(&[&PASSWORD[..5], &BASIC[6..], "ticket-", "-220", "plain", "four=x"]);
    let app = project.0.read("tests/app.ts");
    for code in [
        r#""one", value: secret("ONE")"#,
        r#""two", value: secret("TWO")"#,
        r#""Key " + secret("KEY")"#,
        r#""draft", secret("DRAFT")"#,
        r#"secret("PHRASE")"#,
        r##"waitFor(page, "#home")"##,
    ] {
        assert!(app.contains(code), "{code} is not in:\n{app}");
    }
    assert!(project.spec("regression").contains("All is stored"));
    let for_tests = [("COOKIE_THREE", "plain"), ("STORAGE_STATE", "../state.json")];
    project.passes(&[&variables[..], &for_tests].concat());
}

#[test]
fn a_single_page_gets_its_scripts_from_above_its_folder() {
    let scratch = Scratch::new();
    scratch.write(
        "lib.js",
        "async function greet() { out.append((await import('./words/' + 'en.js')).hello); }",
    );
    scratch.write("words/en.js", "export const hello = 'Good day';");
    let page = r#"<script src="../lib.js"></script><button onclick="greet()">Greet</button><p id="out"></p>"#;
    scratch.write("demo/page.html", page);
    let project = Project::exported(scratch, &[], "demo/page.html", &["--actions", "2"]);
    assert!(project.spec("regression").contains("Good day"));
    project.passes(&[]);
}
