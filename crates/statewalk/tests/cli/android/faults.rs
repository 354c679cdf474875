//! Each fault of a device is survived, or else named.

use serde_json::json;

use super::rig::Rig;
use super::{SHOP, SHOP_SCREENS};
use crate::support::once;

/// The graph is the same as on a sound device. A stale dump would add a transition or hide one.
#[track_caller]
fn survives(options: &str) {
    let graph_on = |rig: &Rig| {
        let summary = rig.explore(SHOP, &[]).exits(0).summary;
        json!(["states", "transitions", "findings"].map(|field| &summary[field])).to_string()
    };
    let rig = Rig::phone(&format!("--app shop {options}"));
    assert_eq!(graph_on(&rig), once("sound-device", || graph_on(&Rig::phone("--app shop"))));

    let journal = rig.journal();
    assert_eq!(journal.values("fault", "name").len(), options.matches("--fault").count());
    journal.assert_saw(&SHOP_SCREENS);
    journal.assert_settings_are_back();
}

#[track_caller]
fn is_named(options: &str, flags: &[&str], phrases: &[&str]) {
    Rig::phone(&format!("--app shop {options}")).android(SHOP, flags).fails_saying(3, phrases);
}

#[test]
fn a_dump_that_does_not_get_idle_or_has_no_root_is_taken_again() {
    survives("--fault dump-not-idle/5 --fault dump-null-root/3");
}

#[test]
fn a_dump_that_claims_success_but_wrote_nothing_or_half_is_never_taken_for_fresh() {
    survives("--api 35 --fault dump-unwritten/3 --fault dump-cut-off/5");
}

#[test]
fn a_killed_dumper_is_no_crash_of_the_app_and_an_exit_code_spoils_no_dump() {
    survives("--api 28 --fault dump-killed/3 --fault dump-exit-code");
}

#[test]
fn a_null_focus_a_second_user_and_the_resolver_change_nothing() {
    survives(
        "--api 30 --fault null-window/2 --fault null-activity/3 --fault second-user --fault resolver",
    );
}

#[test]
fn a_locked_screen_is_opened_and_screenshots_are_not_needed() {
    survives("--api 23 --fault locked --fault screenshot-empty");
}

#[test]
fn another_apps_anr_is_dismissed_and_is_no_finding() {
    survives("--fault other-anr/7");
}

#[test]
fn a_command_that_never_answers_is_given_up() {
    let rig = Rig::phone("--app shop --fault silent@30");
    assert_eq!(rig.explore(SHOP, &[]).exits(0).summary["states"], 3);
    assert_eq!(rig.journal().count("fault"), 1);
}

#[test]
fn a_device_that_never_answers_does_not_outlast_the_time() {
    is_named("--fault silent", &["--time", "1s"], &["before the app had opened"]);
}

#[test]
fn dumps_that_always_fail_are_named_with_their_cause() {
    for (fault, cause) in [
        ("not-idle", "idle"),
        ("null-root", "null root"),
        ("killed", "Killed"),
        ("cut-off", "cut off"),
        ("unwritten", "No such file"),
    ] {
        is_named(&format!("--fault dump-{fault}"), &[], &["cannot be read", cause]);
    }
}

#[test]
fn a_refusal_to_clear_data_is_named() {
    is_named("--fault clear-failed", &["--clear-data"], &["pm clear", "Failed"]);
    is_named("--fault clear-refused", &["--clear-data"], &["pm clear", "CLEAR_APP_USER_DATA"]);
}

#[test]
fn a_refusal_of_input_is_named() {
    for api in [23, 33] {
        is_named(&format!("--api {api} --fault input-refused"), &[], &["refuses injected input"]);
    }
}

#[test]
fn each_error_of_am_start_is_named() {
    for (fault, cause) in [
        ("missing", "does not exist"),
        ("unresolved", "unable to resolve Intent"),
        ("refused", "SecurityException"),
    ] {
        is_named(&format!("--fault start-{fault}"), &[], &["cannot be started", cause]);
    }
}

#[test]
fn a_refusal_to_install_is_named() {
    for api in [23, 33] {
        let rig = Rig::phone(&format!("--api {api} --fault install-failed"));
        rig.build_apk("shop", "shop.apk", None);
        rig.android("shop.apk", &[]).fails_saying(3, &["INSTALL_FAILED_INSUFFICIENT_STORAGE"]);
    }
}

#[test]
fn a_refusal_to_change_settings_is_named_once_and_survived() {
    let rig = Rig::phone("--app shop --fault settings-refused");
    let ran = rig.explore(SHOP, &[]).exits(0);
    assert_eq!(ran.summary["states"], 3);
    assert_eq!(ran.stderr.matches("WRITE_SECURE_SETTINGS").count(), 1);
}

#[test]
fn a_log_that_is_switched_off_makes_the_run_inconclusive() {
    for (options, times) in [("--fault log-off", 1), ("--api 23", 0), ("", 0)] {
        let ran = Rig::phone(&format!("--app shop {options}")).android(SHOP, &["--actions", "8"]);
        assert_eq!(ran.stdout.matches("crashes may go unseen").count(), times, "{options}");
        assert_eq!(ran.code == Some(3), times == 1, "{options}");
    }
}
