//! The toy gets every shared command, through the real command line. No browser, JVM or device is needed.

use std::process::{self, Command, ExitCode};
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

const COMMAND_LINE: &str = "TOY_COMMAND_LINE";

/// A working directory for one test's commands.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Runs this test binary again as the command, which saves linking one more. Returns its output.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> String {
        let output = Command::new(env::current_exe().unwrap())
            .args(["--exact", "tests::the_command_needs_a_subject", "--nocapture"])
            .env(COMMAND_LINE, line)
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}: {said}");
        said
    }

    #[track_caller]
    fn says(&self, line: &str, code: i32, phrase: &str) {
        let said = self.run(line, code);
        assert!(said.contains(phrase), "{line}: {said}");
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn summary(&self) -> Value {
        serde_json::from_str(&self.read("statewalk-run/summary.json")).unwrap()
    }
}

/// It is also the way in for [`Folder::run`].
#[test]
fn the_command_needs_a_subject() {
    if let Ok(line) = env::var(COMMAND_LINE) {
        let arguments = ["statewalk"].into_iter().chain(line.split(' ')).map(Into::into);
        let exit = statewalk::run(&super::registry(), arguments.collect());
        process::exit((0..=u8::MAX).find(|code| ExitCode::from(*code) == exit).unwrap().into());
    }
    Folder::new().says("toy", 2, "Give a house, or `toy` in the config");
}

#[test]
fn a_bug_is_found_shrunk_replayed_and_reported_in_the_toys_words() {
    let folder = Folder::new();
    folder.says("toy Home --rotten-stairs --seed 1", 1, "crash: the stairs gave way");
    let summary = folder.summary();
    let finding = &summary["findings"][0];
    assert_eq!(summary["target"], "toy");
    assert_eq!(finding["steps"], json!(["enter the kitchen", "enter the cellar"]));
    let id = finding["id"].as_str().unwrap();
    folder.says(&format!("replay statewalk-run {id}"), 1, "It came back: the stairs gave way");

    fs::remove_file(folder.0.path().join("statewalk-run/report.html")).unwrap();
    folder.run("report statewalk-run --junit toy.xml", 0);
    let html = folder.read("statewalk-run/report.html");
    assert!(html.contains("<th>Room</th>") && !html.contains("id=\"coverage\""));
    assert!(folder.read("toy.xml").contains("the stairs gave way"));
    folder.says("export statewalk-run --to tests", 2, "cannot be exported");
}

#[test]
fn a_run_that_stopped_is_resumed_with_its_settings() {
    let folder = Folder::new();
    folder.run("toy Home --rotten-stairs --seed 1 --actions 1", 0);
    assert_eq!(folder.summary()["stop_reason"], "actions");
    folder.says("resume statewalk-run", 1, "the stairs gave way");
    assert_eq!(folder.summary()["stop_reason"], "exhausted");
    folder.says("toy Castle", 2, "holds a run of another app, Home");
}

#[test]
fn a_baseline_catches_a_change_until_that_is_masked_or_accepted() {
    let folder = Folder::new();
    folder.run("toy Home --seed 1", 0);
    assert_eq!(folder.summary()["states"], 4);
    folder.says("accept statewalk-run --baseline toy.baseline", 0, "toy.baseline is new");
    folder.says("check toy.baseline", 0, "0 changes against the baseline");
    folder.says("toy Home --baseline toy.baseline", 0, "0 changes against the baseline");

    folder.run("check toy.baseline --paint green --mask white|green", 0);
    folder.says("check toy.baseline --paint green", 1, "The walls are green");
    folder.says("accept statewalk-run --baseline toy.baseline", 0, "toy.baseline is updated");
    folder.run("check toy.baseline", 0);
    folder.run("check toy.baseline --paint white", 1);
}

#[test]
fn it_has_its_place_in_the_help_the_config_init_and_doctor() {
    let folder = Folder::new();
    folder.says("--help", 0, "Explore a toy house");
    folder.says("check --help", 0, "--paint");
    folder.says("doctor toy", 0, "Ready: toy.");
    folder.run("init", 0);
    assert!(folder.read("statewalk.toml").contains("# toy = \"Home\""));

    let configure = |text| fs::write(folder.0.path().join("statewalk.toml"), text).unwrap();
    configure("toy = 'Home'\nrotten-stairs = true");
    folder.says("toy", 1, "the stairs gave way");
    configure("toy = 'Home'\nrotten-stair = true");
    folder.says("toy", 2, "line 2: unknown field `rotten-stair`");
}
