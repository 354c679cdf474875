//! However a run ends, it is kept, and the device is left as it was.

use rustix::process::Signal;

use super::rig::Rig;
use super::{SHOP, SHOP_SCREENS};
use crate::support::wait_until;

#[test]
fn ctrl_c_saves_the_run_and_puts_the_settings_back() {
    // The failed dump turns animations off for the rest of the run, and level 5 never ends.
    let rig = Rig::phone("--app pocket --fault dump-not-idle@2");
    let running = rig.start_with(&[], &["android", "com.example.pocket", "--level", "5"]);
    wait_until("it has taken some steps", || rig.journal().count("dump") > 5);
    running.signal(Signal::INT);
    assert_eq!(running.finish().exits(130).summary["stop_reason"], "interrupted");
    assert!(rig.scratch.path("statewalk-run/report.html").is_file());
    rig.journal().assert_settings_are_back();
}

#[test]
fn a_run_whose_device_goes_away_is_kept_and_goes_on_with_another() {
    let mut rig = Rig::phone("--app shop --fault dump-not-idle@2 --fault unplugged@45");
    let ran = rig.android(SHOP, &[]);
    let before = ran.summary["actions"].as_u64().unwrap();
    assert!(before > 0 && rig.scratch.path("statewalk-run/report.html").is_file());
    let remedies =
        ["has gone away", "statewalk resume", "settings delete global animator_duration"];
    ran.fails_saying(3, &remedies);

    rig.connect_phone(["--app", "shop"]);
    let summary = rig.run(&["resume", "statewalk-run", "--device", &rig.serial]).exits(0).summary;
    assert_eq!((&summary["stop_reason"], &summary["states"]), (&"exhausted".into(), &3.into()));
    assert!(summary["actions"].as_u64() > Some(before));
    rig.journal().assert_saw(&SHOP_SCREENS);
}

#[test]
fn no_dump_is_left_on_the_device() {
    let rig = Rig::phone("--app shop");
    rig.android(SHOP, &["--actions", "3"]).exits(0);
    let journal = rig.journal();
    let dumps =
        journal.entries("tool").into_iter().filter(|tool| tool["words"][0] == "uiautomator");
    let files = Vec::from_iter(dumps.map(|tool| tool["words"][2].as_str().unwrap()));
    let answer = rig.adb(&[&["shell", "cat"], &files[..]].concat());
    assert!(files.len() > 3);
    assert_eq!(answer.matches("No such file").count(), files.len());
}
