//! Junk text and lost data, each beside a twin that is not at fault.

use super::rig::Rig;

#[track_caller]
fn warnings_of(app: &str, name: &str) -> Vec<String> {
    Rig::phone(&format!("--app {app}"))
        .explore(&format!("com.example.{name}"), &[])
        .exits(0)
        .warnings()
}

#[test]
fn text_that_rotating_or_the_background_takes_is_lost_data() {
    for (app, name, how, step) in [
        ("forgetsOnRotation", "rotating", "rotating", "rotate the screen and back"),
        ("forgetsOnReturn", "returning", "coming back from the background", "go home and return"),
    ] {
        let message =
            format!(r#""statewalk" is gone from com.example.{name}.MainActivity after {how}"#);
        let steps = format!(r#"type "statewalk" into "title", {step}"#);
        assert_eq!(warnings_of(app, name), [format!("lost_data: {message} <- {steps}")]);
    }
    assert_eq!(warnings_of("keepsItsDraft", "keeping"), [""; 0]);
    assert_eq!(warnings_of("clearsItsSearch", "searching"), [""; 0]);
}

#[test]
fn junk_in_place_of_a_value_is_found() {
    let message = r#"NaN is shown on com.example.junk.MainActivity, in "Total: NaN""#;
    assert_eq!(
        warnings_of("showsJunk", "junk"),
        [format!(r#"junk_text: {message} <- tap "Add up""#)]
    );
    assert_eq!(warnings_of("explainsJunk", "explaining"), [""; 0]);
}

#[test]
fn each_kind_can_be_ignored_or_fail_the_run_and_is_then_replayed_and_exported() {
    for (app, package, kind, assertion) in [
        (
            "forgetsOnRotation",
            "com.example.rotating",
            "lost_data",
            r#"- assertVisible: "statewalk""#,
        ),
        ("showsJunk", "com.example.junk", "junk_text", r#"- assertNotVisible: ".*NaN.*""#),
    ] {
        let rig = Rig::phone(&format!("--app {app}"));
        assert_eq!(rig.explore(package, &["--ignore", kind]).exits(0).warnings(), [""; 0]);
        let ran = rig.explore(package, &["--fail-on", kind]).exits(1);
        let id = ran.summary["findings"][0]["id"].as_str().unwrap();
        rig.run(&["replay", "statewalk-run", id]).exits(1);
        rig.run(&["export", "statewalk-run", "--to", "flows"]).exits(0);
        let flow = rig.scratch.read(&format!("flows/finding-{id}.yaml"));
        assert_eq!(flow.lines().last(), Some(assertion));
    }
}
