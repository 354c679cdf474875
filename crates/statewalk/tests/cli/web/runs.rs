//! The run folder, the commands that read it, and the config file.

use std::fs;

use serde_json::json;

use super::{PAGES, explore, explore_in, page};
use crate::support::Scratch;

#[test]
fn coverage_is_exact_across_reloads_late_scripts_and_navigation() {
    super::not_in_firefox!("it measures no coverage");
    let html = fs::read_to_string(page("coverage")).unwrap();
    let script = html.split_once("<script>").unwrap().1.split_once("</script>").unwrap().0;
    let late = fs::read_to_string(format!("{PAGES}/late.js")).unwrap();
    let never = r#"function never() { return "never"; }"#;
    // Each line is one function, and loading calls none of them.
    let functions = script.lines().filter_map(|line| {
        let start = line.find("function").or(line.find("() =>"))?;
        Some(line[start..].trim_end_matches(';').len())
    });
    let expected = json!({
        "total": script.len() + late.len(),
        "covered": script.len() + late.len() - never.len(),
        "by_loading": script.len() - functions.sum::<usize>(),
    });
    assert_eq!(explore(&page("coverage"), &[]).exits(0).summary["coverage"], expected);
}

#[test]
fn replay_shows_a_finding_again_until_it_is_fixed() {
    let scratch = Scratch::new();
    scratch.write("app/index.html", "<button onclick='save()'>Save</button>");
    let ran = explore_in(&scratch, "app", &[]).exits(1);
    let replay = ["replay", "statewalk-run", ran.summary["findings"][0]["id"].as_str().unwrap()];
    assert!(scratch.run(&replay).exits(1).stdout.contains("It came back: ReferenceError"));
    scratch.write("app/index.html", "<button>Save</button>");
    assert!(scratch.run(&replay).exits(0).stdout.contains("It did not come back."));
    scratch.run(&["replay", "statewalk-run", "xyz"]).fails_saying(2, &["xyz", replay[2]]);
}

#[test]
fn report_writes_the_same_files_again() {
    let scratch = Scratch::new();
    let ran = explore_in(&scratch, &page("thrown"), &[]).exits(1);
    assert!(ran.stdout.trim_end().ends_with("statewalk-run/report.html"));
    let names =
        ["summary.json", "report.html", "map.dot"].map(|name| format!("statewalk-run/{name}"));
    let before = names.each_ref().map(|name| scratch.read(name));
    names.iter().for_each(|name| fs::remove_file(scratch.path(name)).unwrap());
    scratch.run(&["report", "statewalk-run"]).exits(0);
    assert!(before == names.map(|name| scratch.read(&name)));
}

#[test]
fn the_config_file_is_read_and_flags_win_over_it() {
    let scratch = Scratch::new();
    scratch.write("statewalk.toml", "seed = 5\ntime = '2m'\nfail-on = ['console_error']");
    let ran = scratch.run(&["web", &page("warnings")]).exits(1);
    assert_eq!(ran.summary["seed"], 5);
    assert_eq!(ran.summary["findings"][0]["kind"], "console_error");

    let flags = ["--seed", "6", "--fail-on", "request_failed"];
    let ran = explore_in(&scratch, &page("warnings"), &flags).exits(1);
    assert_eq!(ran.summary["seed"], 6);
    assert_eq!(ran.summary["warnings"][0]["kind"], "console_error");
}
