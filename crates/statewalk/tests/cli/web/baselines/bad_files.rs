//! A bad baseline is refused before any browser starts, and is left as it was.

use std::fs;

use super::{ACCEPT, CHECK, FILE, assert_holds, explored};
use crate::support::Scratch;

const GOOD: &str = "statewalk baseline 1
target web
subject app
setting level \"auto\"

state (start)
  on open the app

tour
  do open the app

end
";
const NO_BROWSER: [&str; 2] = ["--browser", "/no/such/browser"];

#[test]
fn each_bad_file_is_refused_with_its_line_and_cause() {
    let scratch = explored("<button>Only</button>");
    let with = |from: &str, to: &str| GOOD.replacen(from, to, 1).into_bytes();
    let setting = |text: &str| with("level \"auto\"", text);
    let files = [
        (with("tour", "<<<<<<< HEAD"), ":9: ", "merge conflict"),
        (with("\nend\n", ""), ":10: ", "cut off"),
        (with("baseline 1", "baseline 99"), ":1: ", "Upgrade"),
        (with("target web", "target toaster"), ":2: ", "toaster"),
        (b"statewalk baseline 1\ntarget \xff\nend\n".to_vec(), ":2: ", "not UTF-8"),
        (Vec::new(), ":1: ", "empty"),
        (setting("level \"9\""), ":4: ", "level"),
        (setting("viewport 3"), ":4: ", "viewport"),
        (setting("masks [\"(\"]"), ":4: ", "not a regular expression"),
        (setting("colour 3"), ":4: ", "no setting \"colour\""),
    ];
    for (bytes, line, cause) in files {
        fs::write(scratch.path(FILE), &bytes).unwrap();
        for command in [&CHECK[..], &ACCEPT, &["web", "app", "--baseline", FILE]] {
            let ran = scratch.run(&[command, &NO_BROWSER].concat());
            ran.fails_saying(2, &[&format!("{FILE}{line}"), cause]);
            assert_eq!(fs::read(scratch.path(FILE)).unwrap(), bytes);
        }
    }
    let into_folder = ["accept", "statewalk-run", "--baseline", "app"];
    scratch.run(&into_folder).fails_saying(2, &["app: it is a folder"]);
}

#[test]
fn a_missing_or_hollow_baseline_or_one_for_the_web_given_to_java_is_refused() {
    let scratch = Scratch::new();
    scratch.run(&["check"]).fails_saying(2, &["no baseline is named"]);
    scratch.run(&CHECK).fails_saying(2, &["app.baseline: there is no such baseline"]);
    scratch.write(FILE, "statewalk baseline 1\ntarget web\nsubject app\nend\n");
    scratch.run(&CHECK).fails_saying(2, &["holds no outcome"]);
    scratch.write(FILE, GOOD);
    scratch.run(&["java", "Stack", "--baseline", FILE]).fails_saying(2, &["app.baseline:2: "]);
}

#[test]
fn no_output_may_replace_the_baseline() {
    let scratch = explored("<button>Only</button>");
    scratch.write("kept/app.baseline", GOOD);
    for flags in
        [["--out", "kept"], ["--out", "kept/app.baseline"], ["--junit", "./kept/app.baseline"]]
    {
        scratch.run(&[&["check", "kept/app.baseline"], &flags[..]].concat()).exits(2);
    }
    assert_eq!(scratch.read("kept/app.baseline"), GOOD);
    scratch.write("statewalk-run/map.dot", GOOD);
    let said = scratch.run(&["check", "statewalk-run/map.dot"]).exits(2).stderr;
    assert_holds(&said, &["would write over the baseline"]);
}
