//! `statewalk compare`, on the example of the paper and on changes to it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, Scratch};

/// The paper's tree. The leaves of `[0,0,2]` are executable because it is clickable.
const EXAMPLE: &str = r#"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
<node index="0" class="android.widget.FrameLayout" package="com.acme" bounds="[0,0][720,1280]">
  <node index="0" class="android.widget.LinearLayout">
    <node index="0" class="android.widget.Button" resource-id="com.acme:id/add" text="Add" clickable="true"/>
    <node index="2" class="android.widget.TextView" text="Notes" content-desc="Título"/>
    <node index="5" class="android.widget.ListView" clickable="true">
      <node index="0" class="android.widget.TextView" text="Milk"/>
      <node index="1" class="android.widget.TextView" text="Eggs"/>
    </node>
  </node>
  <node index="1" class="android.widget.LinearLayout">
    <node index="0" class="android.widget.CheckBox" text="Done" checkable="true" checked="false"/>
    <node index="1" class="android.widget.ImageView"/>
  </node>
</node>
</hierarchy>"#;

fn compare_with(other: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let scratch = Scratch::new();
    scratch.write("a.xml", EXAMPLE);
    fs::write(scratch.path("b.xml"), other).unwrap();
    scratch.run(&[&["compare", "a.xml", "b.xml"], flags].concat())
}

fn answer(other: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&compare_with(other, &["--json"]).exits(0).stdout).unwrap()
}

fn changed(from: &str, to: &str) -> String {
    assert!(EXAMPLE.contains(from), "{from}");
    EXAMPLE.replace(from, to)
}

#[test]
fn the_example_has_the_sequences_of_the_paper() {
    let sequences = json!({
        "layout": "[0]-[0,0]-[0,1]-[0,0,2]",
        "executable": "[0,0,0]-[0,1,0]-[0,0,2,0]-[0,0,2,1]",
    });
    assert_eq!(answer(EXAMPLE), json!({ "differs_at": null, "a": sequences, "b": sequences }));
    let said = compare_with(EXAMPLE, &[]).exits(0).stdout;
    assert!(said.contains("same state") && said.contains("does not name its activity"));
}

#[test]
fn each_change_shows_at_its_level_and_names_its_widget() {
    for (from, to, level, words) in [
        (r#"package="com.acme""#, r#"package="com.other""#, 1, r#""com.acme" against "com.other""#),
        (r#"ImageView"/>"#, r#"ImageView"><node/></node>"#, 3, "b.xml:\n  [0,1,1] ImageView\n"),
        (r#""Add" clickable"#, r#""Add" long-clickable"#, 4, r#"[0,0,0] Button #add "Add" (long-"#),
        (r#"ListView" clickable="true""#, r#"ListView""#, 4, r#"[0,0,2,1] TextView "Eggs""#),
        ("Notes", "My notes", 5, r#"[0,0,1] TextView "My notes""#),
        ("Título", "Títulos", 5, "26 characters long against 27"),
        ("Milk", "Salt", 5, "first item of a list differs.\nOnly in a.xml:\n  [0,0,2,0]"),
    ] {
        assert_eq!(answer(changed(from, to))["differs_at"], level, "{to}");
        let said = compare_with(changed(from, to), &[]).exits(0).stdout;
        assert!(said.contains(&format!("level {level}:")) && said.contains(words), "{said}");
    }
}

#[test]
fn what_the_levels_leave_out_makes_no_difference() {
    for (from, to) in [
        ("[720,1280]", "[1080,2400]"),
        (r#"index="5""#, r#"index="2""#),
        (r#"checked="false""#, r#"checked="true""#),
        ("Eggs", "Rice"),
        ("ImageView", "TextView"),
    ] {
        assert_eq!(answer(changed(from, to))["differs_at"], Value::Null, "{to}");
    }
}

#[test]
fn a_dump_that_powershell_saved_reads_as_a_clean_one() {
    let text = format!("\u{feff}{EXAMPLE}UI hierchary dumped to: /dev/tty\n").replace('\n', "\r\n");
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(answer(bytes), answer(EXAMPLE));
}

#[test]
fn a_file_that_is_no_dump_is_named_with_the_cause() {
    for (text, cause) in [
        (&EXAMPLE[..300], "cut off"),
        ("", "empty"),
        ("ERROR: could not get idle state.\n", "could not get idle state"),
        ("<html></html>", "no <hierarchy>"),
    ] {
        compare_with(text, &["--json"]).fails_saying(2, &["b.xml", cause, "uiautomator dump"]);
    }
    Scratch::new().run(&["compare", "gone.xml", "b.xml"]).fails_saying(2, &["gone.xml", "No such"]);
}

#[test]
fn a_dump_too_deep_for_json_is_still_compared() {
    let deep = ["<node package='com.acme'>".repeat(30_000), "</node>".repeat(30_000)].concat();
    let deep = format!("<hierarchy>{deep}</hierarchy>");
    assert!(compare_with(&deep, &[]).exits(0).stdout.contains("level 3"));
    compare_with(&deep, &["--json"]).fails_saying(2, &["b.xml", "Leave out --json"]);
}
