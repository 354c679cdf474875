//! A device that replays DroidBot's runs of real apps.

use std::path::Path;

use super::rig::Rig;

/// Beside the repository, since the recordings have licences of their own.
const RECORDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/android");

/// `expected` has the start of DroidBot's id for each state that must be reached.
#[track_caller]
fn replays(run: &str, api: &str, package: &str, expected: &str) {
    let folder = Path::new(RECORDINGS).join(run);
    if !folder.is_dir() {
        return println!("Skipped: there is no recording at {}.", folder.display());
    }
    let mut rig = Rig::without_devices();
    rig.connect_phone(["--api", api, "--app", &format!("recorded:{}", folder.display())]);
    let ran = rig.android(package, &["--actions", "150"]).exits(0);

    let journal = rig.journal();
    let screens = journal.screens().into_iter().filter(|screen| screen.len() == 32);
    let reached = Vec::from_iter(screens.map(|id| &id[..6]));
    println!("{run}: {} states of {reached:?}", ran.summary["states"]);
    assert!(expected.split_whitespace().all(|id| reached.contains(&id)));
    let may_be_touched = |owner: &&str| {
        *owner == package || owner.ends_with("packageinstaller") || owner.ends_with("controller")
    };
    assert!(journal.values("touch", "owner").iter().all(may_be_touched));
}

#[test]
fn a2dp_volume_on_api_25_with_five_permissions_a_menu_and_a_browser() {
    // The other three are deeper in the browser.
    let expected = "18bcaa d5874d 7a1e04 18f35f d9ed48 b21de9 1b5c1e 191850 041e55 9eab4c \
        c8634c d5f199 71a552";
    replays("run-a2dp-api25", "25", "a2dp.Vol", expected);
}

#[test]
fn a2dp_volume_on_api_29_with_its_device_editor() {
    // The other two differ only in which boxes are ticked, and take them in a certain order.
    let expected = "06c830 d72045 9c8b7f 149b6a 3a1a7f 3291c8 294c80 2cd39f 8cb156";
    replays("run-a2dp-droidbotx", "29", "a2dp.Vol", expected);
}

#[test]
fn my_expenses_with_its_onboarding_and_a_rotation() {
    // The only other one is the launcher.
    let expected = "be4151 4e5b12 bb07a9 776678 9193b6 4a2903 37699a a13c1e 0b7156 633d85";
    replays("run-myexpenses-kea", "28", "org.totschnig.myexpenses.debug", expected);
}
