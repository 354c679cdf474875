//! Comparing two builds, which take turns on one device.

use super::rig::Rig;

#[test]
fn identical_builds_pass_and_a_changed_one_fails_with_its_shortest_steps() {
    let rig = Rig::phone("");
    rig.build_apk("shop", "shop.apk", None);
    rig.build_apk("changedShop", "changed.apk", None);
    let flags = ["--against", "shop.apk", "--actions", "8"];
    let same = rig.android("shop.apk", &flags).exits(0).summary;
    assert!(same["baseline"]["confirmed"].as_u64() > Some(2));

    let changed = rig.android("changed.apk", &flags).exits(1).summary;
    let [change] = &changed["changes"].as_array().unwrap()[..] else { panic!("not one change") };
    assert_eq!(change["steps"], serde_json::json!([r#"tap "Basket""#, r#"tap "Pay""#]));
    assert!(change["expected"].as_str().unwrap().contains("Paid in full"));
    assert!(change["actual"].as_str().unwrap().contains("Paid nothing"));
}

#[test]
fn the_old_build_is_not_installed_over_the_users_data() {
    let rig = Rig::phone("--app shop");
    rig.build_apk("shop", "shop.apk", None);
    rig.android("shop.apk", &["--against", "shop.apk"]).fails_saying(2, &["--clear-data"]);
    assert_eq!((rig.journal().count("install"), rig.journal().count("clear")), (0, 0));
    rig.build_apk("welcome", "other.apk", None);
    rig.android("shop.apk", &["--against", "other.apk"])
        .fails_saying(2, &["two builds of one app"]);
    rig.android(super::SHOP, &["--against", "shop.apk"]).fails_saying(2, &["give the APK of each"]);
}
