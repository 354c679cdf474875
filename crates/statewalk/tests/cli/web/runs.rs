//! The run folder, the commands that read it, and the config file.

use std::fs;

use serde_json::json;

use super::server::Server;
use super::{PAGES, explore, explore_in, page};
use crate::support::{Ran, Scratch};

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

/// A run of one action.
fn glance(scratch: &Scratch, subject: &str, flags: &[&str]) -> Ran {
    scratch.run(&[&["web", subject, "--actions", "1", "--hang-after", "30s"], flags].concat())
}

fn with_apps(folders: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for folder in folders {
        scratch.write(&format!("{folder}/index.html"), "<button>Go</button>");
    }
    scratch
}

#[test]
fn a_run_is_replaced_by_one_of_another_app_only_if_out_names_it() {
    let (scratch, server) = (with_apps(&["shop/dist", "blog/dist"]), Server::start());
    let earlier = glance(&scratch, "shop/dist", &[]).exits(0).summary;
    for other in ["blog/dist", &server.url("empty.html")] {
        glance(&scratch, other, &[]).fails_saying(2, &["another app, shop/dist", "--out"]);
    }
    scratch.write("statewalk.toml", "out = 'statewalk-run'");
    scratch.run(&["android", "com.example.shop"]).fails_saying(2, &["another app"]);
    assert_eq!(server.requests(), [""; 0]);
    assert_eq!(scratch.run(&["report", "statewalk-run"]).exits(0).summary, earlier);

    let asked = glance(&scratch, "blog/dist", &["--out", "statewalk-run"]).exits(0);
    assert_eq!(asked.summary["subject"], "blog/dist");
}

#[test]
fn the_same_app_replaces_its_run_from_another_port_page_or_checkout() {
    let (scratch, first, second) = (Scratch::new(), Server::start(), Server::start());
    glance(&scratch, &first.url("warnings.html"), &[]).exits(0);
    let moved = second.url("warnings.html?page=2").replace("127.0.0.1", "localhost");
    assert_eq!(glance(&scratch, &moved, &[]).exits(0).summary["subject"], moved);

    let scratch = with_apps(&["old/app"]);
    glance(&scratch, "old/app", &[]).exits(0);
    fs::rename(scratch.path("old"), scratch.path("new")).unwrap();
    glance(&scratch, "new/app", &[]).exits(0);
    glance(&scratch, "./new/app/index.html", &[]).exits(0);
}

#[test]
fn a_check_replaces_a_run_of_its_baselines_app_and_any_check_that_found_nothing() {
    let scratch = with_apps(&["blog", "shop", "preview"]);
    for (app, out) in [("blog", "other"), ("shop", "statewalk-run")] {
        glance(&scratch, app, &["--out", out]).exits(0);
        scratch.run(&["accept", out, "--baseline", &format!("{app}.baseline")]).exits(0);
    }
    scratch.run(&["check", "blog.baseline"]).fails_saying(2, &["another app"]);
    scratch.run(&["check", "shop.baseline", "--url", "preview"]).exits(0);
    scratch.write("blog/index.html", "<button>Stop</button>");
    scratch.run(&["check", "blog.baseline"]).exits(1);
    scratch.run(&["check", "shop.baseline"]).fails_saying(2, &["another app"]);
}

#[test]
fn reports_for_ci_replace_no_file_of_another_kind() {
    let scratch = with_apps(&["app"]);
    let files = [
        ("README.md", "# Shop\n\n## statewalk: how we test\n"),
        ("phpunit.xml", "<?xml version=\"1.0\"?>\n<phpunit><testsuites/></phpunit>"),
        ("statewalk.toml", "seed = 1"),
    ];
    for (name, text) in files {
        scratch.write(name, text);
        for flag in ["--junit", "--markdown"] {
            glance(&scratch, "app", &[flag, name]).fails_saying(2, &[flag, name, "another name"]);
        }
        assert_eq!(scratch.read(name), text);
    }
    glance(&scratch, "app", &["--junit", "statewalk-run/run.sqlite"])
        .fails_saying(2, &["own files"]);
    glance(&scratch, "app", &["--junit", "a", "--markdown", "./a"]).fails_saying(2, &["both"]);
    assert!(!scratch.path("statewalk-run").exists());
}

#[test]
fn reports_for_ci_replace_empty_files_and_their_own_kind() {
    let scratch = with_apps(&["app"]);
    scratch.write("summary.md", "");
    scratch.write("junit.xml", "<?xml version=\"1.0\"?>\n<testsuite name=\"earlier\"/>");
    let flags = ["--junit", "junit.xml", "--markdown", "summary.md"];
    glance(&scratch, "app", &flags).exits(0);
    scratch.run(&[&["report", "statewalk-run"], &flags[..]].concat()).exits(0);
    assert_eq!(scratch.read("summary.md").matches("## statewalk: ").count(), 1);
    assert!(!scratch.read("junit.xml").contains("earlier"));
    scratch
        .run(&["report", "statewalk-run", "--junit", "/dev/null", "--markdown", "/dev/null"])
        .exits(0);
    scratch.run(&["report", "statewalk-run", "--junit", "summary.md"]).exits(2);
}
