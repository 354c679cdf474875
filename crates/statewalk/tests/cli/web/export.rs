//! The specs that `statewalk export` writes, type-checked and run under @playwright/test.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use super::site::{LOGIN, PASSWORD, WITH_PASSWORD, guarded, home};
use super::{WRAPPED_BROWSER, page};
use crate::support::Scratch;

const MODULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../node_modules");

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
        let explore = ["web", subject, "--time", "120s", "--seed", "1", "--hang-after", "30s"];
        let ran = scratch.start_with(variables, &[&explore, flags].concat()).finish();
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

    fn spec(&self, name: &str) -> String {
        self.0.read(&format!("tests/{name}.spec.ts"))
    }

    #[track_caller]
    fn passes(&self, variables: Variables) {
        assert!(matches!(self.run("regression", variables), (2.., 0)));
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
fn tests_sign_in_with_a_password_that_is_in_no_file() {
    let server = guarded("sign_in", home);
    let flags = [&LOGIN[..], &["--actions", "3"]].concat();
    let project = Project::exported(Scratch::new(), &WITH_PASSWORD, &server.url(""), &flags);
    for file in fs::read_dir(project.0.path("tests")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(!text.contains(&PASSWORD[..5]) && !text.contains("ticket-"), "{text}");
    }
    project.passes(&WITH_PASSWORD);
}

#[test]
fn each_kind_of_gesture_has_the_same_effect_under_playwright() {
    let project = Project::of_page("gestures", &["--level", "1"]);
    project.passes(&[]);
    let spec = project.spec("regression");
    let effects = "double right hover touch wheel drop key accept cancel upload choose frame popup";
    for effect in effects.split(' ') {
        assert!(spec.contains(&format!("\"Did {effect}\", ")), "nothing asserts {effect}");
    }
}
