//! What is done to an app, and what is not.

use std::collections::BTreeSet;

use super::rig::Rig;
use super::{API_LEVELS, SHOP, SHOP_SCREENS};

#[test]
fn each_enabled_widget_gets_the_events_that_it_takes_and_no_other_is_touched() {
    let rig = Rig::phone("--app widgets");
    let ran = rig.explore("com.example.widgets", &["--exclude-widget", "Erase*"]).exits(0);
    let expected = [
        "long press photo",
        "scroll down terms",
        "scroll up terms",
        "tap agree",
        "tap card",
        "tap inner",
    ];
    assert_eq!(rig.journal().touches(), expected.map(String::from).into());
    assert_eq!(ran.summary["avoided"].as_array().unwrap().len(), 3);
}

#[test]
fn back_menu_home_and_rotation_are_tried_and_a_phone_is_never_called() {
    let rig = Rig::phone("--app shop");
    rig.explore(SHOP, &[]).exits(0);
    let journal = rig.journal();
    assert!(journal.values("key", "key").is_superset(&["BACK", "MENU", "HOME"].into()));
    assert!(journal.count("rotation") >= 2);
    assert_eq!(journal.count("call"), 0);
    journal.assert_settings_are_back();
}

#[test]
fn a_step_at_rest_costs_one_dump_and_no_sleep() {
    let rig = Rig::phone("--app shop");
    let summary = rig.explore(SHOP, &[]).exits(0).summary;
    let journal = rig.journal();
    let count = |name: &str| summary[name].as_u64().unwrap() as usize;
    // Rotating there and back is one action with two screens, and a run ends with a last dump.
    let steps = count("actions") + count("resets") + journal.count("rotation") / 2 + 1;
    assert!(journal.count("dump") <= steps, "{} dumps", journal.count("dump"));
    assert!(journal.values("script", "script").iter().all(|script| !script.contains("sleep")));
}

#[test]
fn each_state_has_a_screenshot_and_only_one_is_taken_of_it() {
    let rig = Rig::phone("--app shop");
    assert_eq!(rig.explore(SHOP, &[]).exits(0).summary["states"], 3);
    assert_eq!(rig.journal().values("screenshot", "screen"), SHOP_SCREENS.into());
    assert_eq!(rig.journal().count("screenshot"), 3);

    let run = statewalk_store::load(&rig.scratch.path("statewalk-run/run.sqlite")).unwrap();
    let decode = |jpeg: &Vec<u8>| jpeg_decoder::Decoder::new(&jpeg[..]).decode().unwrap();
    assert_eq!(run.pictures.values().map(decode).collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn permissions_are_granted_on_every_api_level_and_their_dialogs_are_no_states() {
    for api in API_LEVELS {
        let rig = Rig::phone(&format!("--api {api} --app camera"));
        let ran = rig.android("com.example.camera", &["--actions", "3"]).exits(0);
        assert_eq!(ran.summary["states"], 2);
        let journal = rig.journal();
        assert_eq!(journal.values("permission", "permission"), ["camera", "microphone"].into());
        assert!(!journal.screens().contains("Refused"));
    }
}

#[test]
fn it_comes_back_from_another_app_without_touching_it() {
    let rig = Rig::phone("--app leaving");
    assert_eq!(rig.explore("com.example.leaving", &[]).exits(0).summary["states"], 2);
    let journal = rig.journal();
    journal.assert_saw(&["browser", "launcher", "About"]);
    assert_eq!(journal.values("touch", "owner"), ["com.example.leaving"].into());
}

#[test]
fn deep_links_from_the_config_are_opened_as_they_are_written() {
    let link = "linked://offer?a=1&b='$(echo x)';`echo y` z";
    let rig = Rig::phone("--app linked");
    rig.scratch.write("statewalk.toml", &format!("link = [{link:?}, \"unknown://link\"]"));
    assert_eq!(rig.explore("com.example.linked", &[]).exits(0).summary["states"], 2);
    assert_eq!(rig.journal().values("start", "uri"), [link].into());
}

#[test]
fn a_screen_that_never_rests_is_named_and_the_others_are_explored() {
    let rig = Rig::phone("--app restless");
    let ran = rig.explore("com.example.restless", &[]).exits(0);
    assert!(ran.stderr.contains("VideoActivity cannot be read"));
    let journal = rig.journal();
    journal.assert_saw(&["About"]);
    let is_still = |entry: &&serde_json::Value| entry["global"]["animator_duration_scale"] == "0";
    assert!(journal.entries("settings").iter().any(is_still));
    journal.assert_settings_are_back();
}

#[test]
fn a_splash_and_a_spinner_are_waited_out_and_are_no_states() {
    let rig = Rig::phone("--app slow");
    assert_eq!(rig.android("com.example.slow", &["--actions", "2"]).exits(0).summary["states"], 1);
    rig.journal().assert_saw(&["Ready"]);
}

#[test]
fn another_apps_sheet_at_the_start_is_closed() {
    let rig = Rig::phone("--app greeting");
    rig.android("com.example.greeting", &["--actions", "1"]).exits(0);
    assert_eq!(rig.journal().touches(), ["tap help".into()].into());
}
