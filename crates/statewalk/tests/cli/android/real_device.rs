//! A few steps in the Settings app of the device that `ANDROID_SERIAL` names, through the user's own adb server.

use std::env;

use crate::support::Scratch;

#[test]
fn the_settings_app_of_a_real_device_is_opened_read_and_pictured() {
    let Some(serial) = env::var("ANDROID_SERIAL").ok().filter(|serial| !serial.is_empty()) else {
        return println!("Skipped: ANDROID_SERIAL names no device.");
    };
    // A tap could flip a switch on someone's phone, so only the system's events and keys are left.
    let flags = ["--device", &serial, "--actions", "4", "--time", "2m", "--exclude-widget", "*"];
    let scratch = Scratch::new();
    let ran = scratch.run(&[&["android", "com.android.settings"], &flags[..]].concat()).exits(0);
    assert!(
        ran.summary["states"].as_u64() >= Some(1) && ran.summary["actions"].as_u64() >= Some(2)
    );
    assert!(!ran.summary["avoided"].as_array().unwrap().is_empty(), "no widget was read");
    let run = statewalk_store::load(&scratch.path("statewalk-run/run.sqlite")).unwrap();
    assert!(!run.pictures.is_empty());
}
