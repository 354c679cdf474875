//! Maestro flows. No Maestro runs here, so they are read for the commands that it documents.

use std::fs;

use super::SHOP;
use super::rig::Rig;

const COMMANDS: [&str; 15] = [
    "assertNotVisible",
    "assertVisible",
    "back",
    "eraseText",
    "hideKeyboard",
    "inputText",
    "launchApp",
    "longPressOn",
    "openLink",
    "pressKey",
    "runFlow",
    "setOrientation",
    "swipe",
    "tapOn",
    "waitForAnimationToEnd",
];

/// The commands of each flow whose file's name starts so.
#[track_caller]
fn flows(rig: &Rig, package: &str, kind: &str) -> Vec<String> {
    rig.run(&["export", "statewalk-run", "--to", "flows"]).exits(0);
    let files = fs::read_dir(rig.scratch.path("flows")).unwrap().flatten();
    let files = files.filter(|file| file.file_name().to_str().unwrap().starts_with(kind));
    let commands_in = |file: fs::DirEntry| {
        let flow = fs::read_to_string(file.path()).unwrap();
        println!("{flow}");
        let (header, commands) = flow.split_once("\n---\n").unwrap();
        assert!(header.lines().any(|line| line == format!("appId: {package}")));
        for line in commands.lines() {
            let name = line.strip_prefix("- ").and_then(|command| command.split(':').next());
            assert!(name.is_some_and(|name| COMMANDS.contains(&name)), "{line}");
        }
        assert!(commands.starts_with("- launchApp"));
        commands.to_owned()
    };
    files.map(commands_in).collect()
}

#[test]
fn regression_flows_walk_to_each_screen_and_assert_its_text() {
    let rig = Rig::phone("--app shop");
    rig.android(SHOP, &["--actions", "8"]).exits(0);
    let all = flows(&rig, SHOP, "regression").concat();
    assert!(all.contains("- tapOn: { text: \"Pay\" }\n- assertVisible: \"Receipt\"\n"));
    assert!(all.contains("- assertVisible: \"Paid in full\"\n"));
    assert!(!all.contains("clearState"), "the user's data must stay");
}

#[test]
fn a_finding_becomes_a_flow_of_its_steps() {
    let rig = Rig::phone("--app crashOnLongPress");
    rig.explore("com.example.press", &["--clear-data"]).exits(1);
    let [flow] = &flows(&rig, "com.example.press", "finding")[..] else { panic!("not one flow") };
    let steps = "- launchApp: { clearState: true }\n- longPressOn: { text: \"Photo\" }\n";
    assert!(flow.starts_with(steps) && flow.contains("- assertNotVisible"));
}

#[test]
fn the_apps_text_stays_text_in_flows_and_in_the_report() {
    let rig = Rig::phone("--app oddText");
    rig.android("com.example.odd", &["--actions", "2"]).exits(0);
    assert!(!rig.scratch.read("statewalk-run/report.html").contains("<b>\"it"));
    let selector =
        r#"{ text: "<b>\"it's\" \\$\\(echo a\\) \\$\\{b\\}: #1 \\(5\\+\\) 😀\u000aline" }"#;
    assert!(flows(&rig, "com.example.odd", "regression").concat().contains(selector));
}
