//! Maestro flows. They cannot be run without a device, so Maestro only parses them and
//! matches their selectors.

use std::fs;

use super::SHOP;
use super::rig::Rig;
use crate::tools::{fetched, of_the_jdk};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/maestro");

/// Each command of the exported flows, as Maestro describes it.
#[track_caller]
fn read_by_maestro(rig: &Rig) -> String {
    run_on_flows(rig, "ReadFlows.java", &[])
}

/// Those of the widgets, each written `ID=WORDS`, that any selector in the flows matches.
#[track_caller]
fn found_by_maestro(rig: &Rig, widgets: &[&str]) -> Vec<String> {
    let found = run_on_flows(rig, "FindWidgets.java", &[&widgets.join(",")]);
    found.lines().map(String::from).collect()
}

#[track_caller]
fn run_on_flows(rig: &Rig, program: &str, arguments: &[&str]) -> String {
    let files = fs::read_dir(rig.scratch.path("flows")).unwrap().flatten().map(|file| file.path());
    let output = of_the_jdk("java")
        .args(["-XX:TieredStopAtLevel=1", "-cp"])
        .args([fetched("maestro-2.10.0").join("*"), format!("{PROGRAMS}/{program}").into()])
        .args(arguments)
        .args(files.filter(|file| file.extension().is_some_and(|ending| ending == "yaml")))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// The commands of each flow whose file's name starts so.
#[track_caller]
fn flows(rig: &Rig, package: &str, kind: &str) -> Vec<String> {
    flows_with(rig, package, kind, &[])
}

/// Steps that show nothing are in no journey.
#[track_caller]
fn every_transition(rig: &Rig, package: &str) -> String {
    flows_with(rig, package, "regression", &["--every-transition"]).concat()
}

#[track_caller]
fn flows_with(rig: &Rig, package: &str, kind: &str, flags: &[&str]) -> Vec<String> {
    rig.run(&[&["export", "statewalk-run", "--to", "flows"], flags].concat()).exits(0);
    let files = fs::read_dir(rig.scratch.path("flows")).unwrap().flatten();
    let files = files.filter(|file| file.file_name().to_str().unwrap().starts_with(kind));
    let commands_in = |file: fs::DirEntry| {
        let flow = fs::read_to_string(file.path()).unwrap();
        println!("{flow}");
        let (header, commands) = flow.split_once("\n---\n").unwrap();
        assert!(header.lines().any(|line| line == format!("appId: {package}")));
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
    let pay = r#"{ text: "Pay", id: "com\\.example\\.shop:id/pay" }"#;
    assert!(all.contains(&format!("- tapOn: {pay}\n- assertVisible: \"Receipt\"\n")));
    assert!(all.contains("- assertVisible: \"Paid in full\"\n"));
    assert!(!all.contains("clearState"), "the user's data must stay");
}

#[test]
fn a_finding_becomes_a_flow_of_its_steps() {
    let rig = Rig::phone("--app crashOnLongPress");
    rig.explore("com.example.press", &["--clear-data"]).exits(1);
    let [flow] = &flows(&rig, "com.example.press", "finding")[..] else { panic!("not one flow") };
    let steps = "- launchApp: { clearState: true }\n- longPressOn: { text: \"Photo\", id: ";
    assert!(flow.starts_with(steps) && flow.contains("- assertNotVisible"));
    assert!(read_by_maestro(&rig).contains("Long press on \"Photo\""));

    // From Android 15 on, the launcher draws the navigation bar, which shows under every app.
    let gone = ["com.google.android.apps.nexuslauncher:id/workspace=", "android:id/aerr_close="];
    let others = [
        "com.google.android.apps.nexuslauncher:id/taskbar_container=",
        "com.google.android.apps.nexuslauncher:id/home=Home",
        "com.example.press:id/workspace=",
    ];
    assert_eq!(found_by_maestro(&rig, &[&gone[..], &others].concat()), gone);
}

#[test]
fn the_apps_text_stays_text_in_flows_and_in_the_report() {
    let rig = Rig::phone("--app oddText");
    rig.android("com.example.odd", &["--actions", "2"]).exits(0);
    assert!(!rig.scratch.read("statewalk-run/report.html").contains("<b>\"it"));
    let selector =
        r#"{ text: "<b>\"it's\" \\$\\(echo a\\) \\$\\{b\\}: #1 \\(5\\+\\) 😀\u000aline" }"#;
    assert!(flows(&rig, "com.example.odd", "regression").concat().contains(selector));
    assert!(read_by_maestro(&rig).contains(r"\$\(echo a\) \$\{b\}: #1"));
}

#[test]
fn scrolling_and_typing_are_worded_as_maestro_takes_them() {
    let rig = Rig::phone("--app notebook");
    rig.scratch.write("statewalk.toml", "[values]\nPassphrase = \"plum 4711\"\nMemo = \"$${run}\"");
    rig.android("com.example.notebook", &["--actions", "9"]).exits(0);
    assert!(!flows(&rig, "com.example.notebook", "regression").concat().contains("plum"));
    let commands = read_by_maestro(&rig);
    // The very stroke that statewalk made: from 80% to 20% of the list's height.
    let swipe = "Swipe from (180,599) to (180,476) in 800 ms";
    for command in [swipe, "Input text ${PASSWORD_1}", r"Input text \${run}"] {
        assert!(commands.contains(command), "no {command} in {commands}");
    }
}

#[test]
fn the_keyboard_is_hidden_wherever_it_came_up_and_only_if_it_shows() {
    let rig = Rig::phone("--app search");
    rig.android("com.example.search", &["--actions", "6"]).exits(0);
    let all = every_transition(&rig, "com.example.search");
    let hides = |line: &str| line.starts_with("- runFlow: { when: ") && line.contains("hideKey");
    let lines = Vec::from_iter(all.lines());
    for opener in ["- tapOn: { text: \"Search\"", "- pressKey: Enter"] {
        let next = lines.iter().position(|line| line.starts_with(opener)).unwrap() + 1;
        assert!(hides(lines[next]), "after {opener}");
    }
    assert!(lines.iter().all(|line| hides(line) || !line.contains("hideKeyboard")));
    let keyboard =
        ["com.google.android.inputmethod.latin:id/key_pos_0_0=q", "android:id/inputArea="];
    let widgets = [&keyboard[..], &["android:id/content="]].concat();
    assert_eq!(found_by_maestro(&rig, &widgets), keyboard);
}

#[test]
fn no_selector_hits_a_button_of_the_navigation_bar() {
    let rig = Rig::phone("--app tabs");
    rig.explore("com.example.tabs", &[]).exits(0);
    every_transition(&rig, "com.example.tabs");
    let own = ["com.example.tabs:id/home=Home", "=Back"];
    let bar = ["com.android.systemui:id/home=Home", "com.android.launcher3:id/back=Back"];
    assert_eq!(found_by_maestro(&rig, &[own, bar].concat()), own);
}

#[test]
fn a_key_gets_maestros_name_for_it_and_one_that_maestro_lacks_is_named() {
    let rig = Rig::phone("--app shop");
    rig.scratch.write("statewalk.toml", "sign-in = [{ press = 'DPAD_DOWN' }]");
    rig.android(SHOP, &["--actions", "1"]).exits(0);
    flows(&rig, SHOP, "regression");
    assert!(read_by_maestro(&rig).contains("Remote Dpad Down"));

    rig.scratch.write("statewalk.toml", "sign-in = [{ press = 'Search' }]");
    let export = rig.run(&["export", "statewalk-run", "--to", "flows"]);
    export.fails_saying(2, &["Maestro cannot press \"Search\""]);
}

#[test]
fn flows_sign_in_only_if_the_form_shows_and_take_the_password_from_outside() {
    let rig = Rig::phone("--app bank");
    let steps = "sign-in = [{ fill = 'User name', with = 'ada' }, { fill = '#password', with = 'tulip&Quartz 7319' }, { press = 'Enter' }]";
    rig.scratch.write("statewalk.toml", steps);
    rig.android("com.example.bank", &["--actions", "1"]).exits(0);
    let flow = flows(&rig, "com.example.bank", "regression").concat();
    assert!(flow.contains("${SIGN_IN_STEP_2}") && !flow.contains("Quartz"));
    assert!(read_by_maestro(&rig).contains("Run flow when \"User name"));
}

#[test]
fn an_earlier_exports_flow_is_removed_and_the_users_own_stays() {
    let rig = Rig::phone("--app crashOnLongPress");
    let finding_flows = |flags: &[&str]| {
        rig.explore("com.example.press", flags);
        flows(&rig, "com.example.press", "finding").len()
    };
    assert_eq!(finding_flows(&[]), 1);
    rig.scratch.write("flows/finding-mine.yaml", "appId: com.example.press\n---\n- launchApp\n");
    assert_eq!(finding_flows(&["--ignore", "crash"]), 1);
    assert!(rig.scratch.path("flows/finding-mine.yaml").exists());
}
