//! Crashes and ANRs: each is found by the one event that causes it, and replayed.

use super::API_LEVELS;
use super::rig::Rig;

/// Each has come back on replay.
#[track_caller]
fn findings_on(rig: &Rig, name: &str) -> Vec<String> {
    let ran = rig.explore(&format!("com.example.{name}"), &[]).exits(1);
    let findings = ran.summary["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| finding["reproduced"] == true));
    ran.findings()
}

fn crash(occasion: &str, steps: &str) -> [String; 1] {
    [format!("crash: java.lang.IllegalStateException: {occasion} <- {steps}")]
}

#[test]
fn a_crash_is_found_on_every_api_level_with_or_without_its_dialog() {
    for api in API_LEVELS {
        let rig = Rig::phone(&format!("--api {api} --app crashOnTap"));
        assert_eq!(findings_on(&rig, "tap"), crash("tapped", r#"tap "Save""#));
    }
}

#[test]
fn a_crash_on_a_long_press() {
    let rig = Rig::phone("--app crashOnLongPress");
    assert_eq!(findings_on(&rig, "press"), crash("pressed", r#"long-press "Photo""#));
}

#[test]
fn a_crash_after_scrolling() {
    let rig = Rig::phone("--app crashAfterScrolling");
    let steps = r#"scroll down in #items, tap "Last""#;
    assert_eq!(findings_on(&rig, "scroll"), crash("scrolled", steps));
}

#[test]
fn a_crash_in_the_menu_whose_window_has_no_component_for_a_title() {
    let rig = Rig::phone("--api 28 --app crashInMenu");
    assert_eq!(findings_on(&rig, "menu"), crash("chosen", r#"press Menu, tap "Export""#));
}

#[test]
fn a_crash_on_rotation_leaves_the_screen_upright() {
    let rig = Rig::phone("--app crashOnRotation");
    assert_eq!(findings_on(&rig, "rotation"), crash("rotated", "rotate the screen and back"));
    rig.journal().assert_settings_are_back();
}

#[test]
fn a_crash_on_the_return_from_home() {
    let rig = Rig::phone("--app crashOnReturn");
    assert_eq!(findings_on(&rig, "comeback"), crash("returned", "go home and return"));
}

#[test]
fn a_crash_on_a_call_to_an_emulator_which_is_then_hung_up() {
    let rig = Rig::emulator("--app crashOnCall");
    assert_eq!(findings_on(&rig, "call"), crash("called", "receive a call"));
    assert_eq!(rig.journal().entries("call").last().unwrap()["action"], "cancel");
}

#[test]
fn a_crash_at_the_start_is_a_finding_without_steps() {
    let ran = Rig::phone("--app crashAtStart").android("com.example.start", &[]).exits(1);
    assert_eq!(ran.findings(), crash("started", ""));
}

#[test]
fn a_crash_of_the_apps_other_process_counts() {
    let rig = Rig::phone("--app crashInService");
    assert_eq!(findings_on(&rig, "worker"), crash("uploaded", r#"tap "Upload""#));
}

#[test]
fn crashes_are_grouped_by_cause() {
    let findings = findings_on(&Rig::phone("--app twoCauses"), "causes");
    assert_eq!(findings.len(), 2);
    assert!(findings[0].contains("ArrayIndexOutOfBounds") && findings[1].contains("NullPointer"));
}

#[test]
fn native_crashes_are_told_apart_whatever_their_addresses() {
    let expected = [
        r#"native-crash: SIGABRT in libcodec.so (encode_frame): no key frame <- tap "Encode""#,
        r#"native-crash: SIGSEGV in libcodec.so (decode_frame) <- tap "Decode""#,
    ];
    for api in [23, 33] {
        let rig = Rig::phone(&format!("--api {api} --app nativeCrash"));
        assert_eq!(findings_on(&rig, "codec"), expected);
    }
}

#[test]
fn an_anr_is_found_also_if_android_notices_it_only_at_the_next_input() {
    for (options, name) in [("--api 23 --app notResponding", "busy"), ("--app frozen", "frozen")] {
        let message =
            format!("ANR in com.example.{name}/.MainActivity: Input dispatching timed out");
        let findings = findings_on(&Rig::phone(options), name);
        assert_eq!(findings, [format!(r#"anr: {message} <- tap "Sync""#)]);
    }
}

#[test]
fn another_apps_crash_and_one_from_before_the_run_are_no_findings() {
    let rig = Rig::phone("--app bystander");
    assert!(rig.explore("com.example.bystander", &[]).exits(0).findings().is_empty());
    let log = rig.adb(&["shell", "logcat -d"]);
    assert!(log.contains("Process: com.example.bystander.other,"));
    assert!(log.contains("Process: com.example.bystander,"));
}

#[test]
fn an_ignored_crash_fails_no_run() {
    let rig = Rig::phone("--app crashOnTap");
    assert!(rig.explore("com.example.tap", &["--ignore", "tapped"]).exits(0).findings().is_empty());
    assert!(rig.journal().count("crash") > 0);
}
