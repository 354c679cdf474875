//! An app with tabs, a list, a calculator, a permission dialog and a deep crash, at each level.

use super::rig::Rig;
use crate::support::Ran;

const POCKET: &str = "com.example.pocket";
const SCREENS: [&str; 7] =
    ["Notes", "Note", "Calculator", "More", "More with a photo", "Settings", "Storage"];
const CRASH: &str = r#"crash: java.lang.IllegalStateException: the database is closed <- tap "More", tap "Settings", tap "Storage", tap "Compact""#;

fn states(ran: &Ran) -> u64 {
    ran.summary["states"].as_u64().unwrap()
}

#[test]
fn auto_stays_small_sees_every_screen_and_finds_the_crash_in_four_steps() {
    let rig = Rig::phone("--app pocket");
    let ran = rig.explore(POCKET, &[]).exits(1);
    assert_eq!(ran.findings(), [CRASH]);
    let finding = &ran.summary["findings"][0];
    assert!(finding["reproduced"] == true && finding["minimal"] == true);
    assert!(finding["stack"][0].as_str().unwrap().contains("Storage.compact"));
    assert!(states(&ran) <= 2 * SCREENS.len() as u64);

    let journal = rig.journal();
    journal.assert_saw(&SCREENS);
    journal.assert_settings_are_back();
    assert!(journal.entries("permission").iter().all(|answer| answer["isGranted"] == true));
    assert_eq!(journal.count("clear") + journal.count("install"), 0);

    let replay = ["replay", "statewalk-run", finding["id"].as_str().unwrap()];
    let crashes = journal.count("crash");
    rig.run(&replay).exits(1);
    assert_eq!(rig.journal().count("crash"), crashes + 1);
}

#[test]
fn levels_2_to_4_give_growing_graphs() {
    let at = |level| states(&Rig::phone("--app pocket").explore(POCKET, &["--level", level]));
    // Four activities, then two more tabs, then the button that a photo adds.
    assert_eq!(["2", "3", "4"].map(at), [4, 6, 7]);
}

#[test]
fn the_calculator_explodes_at_level_5() {
    let rig = Rig::phone("--app pocket");
    let ran = rig.android(POCKET, &["--level", "5", "--actions", "150"]).exits(1);
    assert_eq!(ran.summary["stop_reason"], "actions");
    // Each new state is pictured once.
    let journal = rig.journal();
    let pictures = journal.entries("screenshot").into_iter();
    let of_the_calculator = pictures.filter(|it| it["screen"] == "Calculator").count();
    assert!(of_the_calculator > 2 * SCREENS.len(), "{of_the_calculator}");
    assert!(states(&ran) > 3 * ran.summary["states_by_level"]["4"].as_u64().unwrap());
}
