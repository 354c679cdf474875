//! Crashes and ANRs: each is found by the one event that causes it, and replayed.

use super::API_LEVELS;
use super::rig::Rig;
use crate::report::Report;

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
    let marks = &Report::of(&rig.scratch, "statewalk-run").cards[0].marks;
    assert!(matches!(&marks[..], [list, last, ..] if list[0][1] > last[0][1]), "{marks:?}");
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

#[test]
fn a_process_with_a_global_name_is_the_apps_and_a_web_views_renderer_is_not() {
    for api in [23, 33] {
        let rig = Rig::phone(&format!("--api {api} --app crashInGlobalProcess"));
        assert_eq!(findings_on(&rig, "player"), crash(".Playback", r#"tap "Play""#));
    }
}

#[test]
fn an_uncaught_cpp_exception_is_blamed_on_the_function_that_threw_it() {
    let findings = findings_on(&Rig::phone("--app uncaughtInCpp"), "thrower");
    assert_eq!(findings.len(), 2, "{findings:?}");
    assert!(findings[0].starts_with("native-crash: SIGABRT in libcodec.so (decode_frame): "));
    assert!(findings[1].starts_with("native-crash: SIGABRT in libcodec.so (encode_frame): "));
}

#[test]
fn react_natives_crashes_are_told_apart_by_their_javascript_stacks() {
    let message =
        "com.facebook.react.common.JavascriptException: TypeError: undefined is not a function";
    let expected = ["Pay", "Share"].map(|name| format!("crash: {message} <- tap {name:?}"));
    assert_eq!(findings_on(&Rig::phone("--app reactNative"), "react"), expected);
}

#[test]
fn flutters_errors_are_found_and_told_apart_by_their_dart_stacks() {
    let expected = [
        ("caught_exception", "Add"),
        ("caught_exception", "Split"),
        ("exception", "Load"),
        ("exception", "Save"),
    ];
    let expected = expected.map(|(kind, name)| {
        format!("{kind}: Null check operator used on a null value <- tap {name:?}")
    });
    assert_eq!(findings_on(&Rig::phone("--app flutter"), "flutter"), expected);
}

#[test]
fn a_flutter_app_is_explored_beyond_an_error_at_its_start() {
    let rig = Rig::phone("--app flutterFailingAtStart");
    let findings = findings_on(&rig, "early");
    assert_eq!(findings, ["exception: Null check operator used on a null value <- "]);
    rig.journal().assert_saw(&["About"]);
}

#[test]
fn a_handled_flutter_error_is_a_warning_and_another_apps_error_is_nothing() {
    let ran = Rig::phone("--app soundFlutter").explore("com.example.sound", &[]).exits(0);
    assert_eq!(ran.warnings(), [r#"logged_error: Sync failed, will retry: timeout <- tap "Sync""#]);
}

#[test]
fn a_crash_keeps_its_id_when_its_line_moves() {
    let [one, other] = ["crashOnTap", "laterCrashOnTap"].map(|app| {
        let ran = Rig::phone(&format!("--app {app}")).explore("com.example.tap", &[]).exits(1);
        ran.summary["findings"][0]["id"].as_str().unwrap().to_owned()
    });
    assert_eq!(one, other);
}

#[test]
fn a_replay_on_a_device_that_logs_nothing_does_not_pass() {
    let rig = Rig::phone("--app crashOnTap");
    let ran = rig.explore("com.example.tap", &[]).exits(1);
    let (run, id) = (rig.scratch.path("statewalk-run"), &ran.summary["findings"][0]["id"]);
    Rig::phone("--app crashOnTap --fault log-off")
        .run(&["replay", run.to_str().unwrap(), id.as_str().unwrap()])
        .fails_saying(3, &["crashes may go unseen"]);
}

#[test]
fn a_crash_that_was_stored_with_a_line_in_its_id_comes_back_on_replay() {
    let rig = Rig::phone("--app crashOnTap");
    rig.explore("com.example.tap", &[]).exits(1);
    let path = rig.scratch.path("statewalk-run/run.sqlite");
    let today = statewalk_store::load(&path).unwrap().record.findings.remove(0).fault;
    let mut stored = today.clone();
    stored.cause += "(Main.java:41)";
    let sql = "UPDATE events SET event = replace(replace(event, ?1, ?2), ?3, ?4)";
    let changes = [&today.cause, &stored.cause, &today.id(), &stored.id()];
    rusqlite::Connection::open(&path).unwrap().execute(sql, changes).unwrap();
    rig.run(&["replay", "statewalk-run", &stored.id()]).exits(1);
}

#[test]
fn a_react_native_crash_that_was_stored_with_javas_stack_comes_back_on_replay() {
    let rig = Rig::phone("--app reactNative");
    rig.explore("com.example.react", &[]).exits(1);
    let path = rig.scratch.path("statewalk-run/run.sqlite");
    let today = statewalk_store::load(&path).unwrap().record.findings.remove(0).fault;
    let frame = "com.facebook.react.modules.core.ExceptionsManagerModule.reportException(a:65)";
    let mut stored = today.clone();
    stored.message += ", js engine: hermes, stack:";
    stored.cause = format!("com.facebook.react.common.JavascriptException {frame}");
    let database = rusqlite::Connection::open(&path).unwrap();
    for change in [
        [&*today.cause, &stored.cause],
        [&today.message, &stored.message],
        [&today.stack[0], frame],
        [&today.id(), &stored.id()],
    ] {
        database.execute("UPDATE events SET event = replace(event, ?1, ?2)", change).unwrap();
    }
    rig.run(&["replay", "statewalk-run", &stored.id()]).exits(1);
}
