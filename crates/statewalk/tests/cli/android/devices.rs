//! Several devices on one map.

use super::SHOP;
use super::journal::Journal;
use super::rig::Rig;

/// The rig, and the flags that name both of its phones.
fn two_phones(first: &str, second: &str) -> (Rig, [String; 2]) {
    let mut rig = Rig::phone(first);
    let one = format!("--device={}", rig.serial);
    rig.connect_phone(second.split_whitespace());
    let other = format!("--device={}", rig.serial);
    (rig, [one, other])
}

#[test]
fn two_devices_share_a_run_and_a_check() {
    let (rig, [one, other]) = two_phones("--app shop", "--api 28 --app shop");
    let summary = rig.explore(SHOP, &[&one, &other]).exits(0).summary;
    assert_eq!(summary["states"], 3);
    for journal in ["journal-1", "journal-2"] {
        let journal = Journal::read(&rig.scratch.read(journal));
        assert!(journal.count("dump") > 1);
    }
    rig.run(&["accept", "statewalk-run", "--baseline", "shop.baseline", &one]).exits(0);
    rig.run(&["check", "shop.baseline", &one, &other]).exits(0);
}

#[test]
fn a_device_that_goes_away_leaves_its_work_to_the_other() {
    let (rig, [one, other]) = two_phones("--app shop", "--app shop --fault unplugged@30..");
    let ran = rig.explore(SHOP, &[&one, &other]).exits(0);
    assert_eq!(ran.summary["states"], 3);
    assert_eq!(Journal::read(&rig.scratch.read("journal-2")).count("fault"), 1);
}
