//! `model train` and `model evaluate`, on small made-up designs.

use std::fs;

use statewalk_style::{Design, Event, Markup, Sample, Shape, Style, properties};

use crate::support::Scratch;

/// Of 200 elements, 40 have a pointer cursor and take click, as do 40 small ones. Another 40 are dragged.
fn design(family: &str) -> Design {
    let style = |cursor: &str| {
        let value = |property| if property == "cursor" { cursor.into() } else { String::new() };
        Style(properties().map(value).collect())
    };
    let sample = |number: i32| {
        let (style, width, events) = match number % 5 {
            0 => (1, 300, Event::Click.bit()),
            1 => (0, 20, Event::Click.bit()),
            2 => (2, 300, Event::MouseDown.bit()),
            _ => (0, 300, 0),
        };
        Sample {
            style,
            shape: Shape([0, number, width, 20, 5, 0, 0]),
            markup: Some((number % 5).min(3) as usize),
            events,
            is_default: style == 1,
        }
    };
    Design {
        name: family.into(),
        family: family.into(),
        styles: vec![style("auto"), style("pointer"), style("move"), style("auto")],
        samples: (0..200).map(sample).collect(),
        markups: ["<a :actionable", "<i .close", "<div .handle", "<p"]
            .map(|tokens| Markup { parent: None, tokens: tokens.into() })
            .into(),
    }
}

fn save(scratch: &Scratch, folder: &str, design: &Design) {
    let text = String::from_utf8(design.to_bytes()).unwrap();
    scratch.write(&format!("{folder}/{}.design", design.name), &text);
}

fn with_designs(count: usize) -> Scratch {
    let scratch = Scratch::new();
    (0..count).for_each(|number| save(&scratch, "designs", &design(&format!("app{number}"))));
    scratch
}

/// The cells after the name, of each row that starts with it.
fn rows(tables: &str, name: &str) -> Vec<String> {
    let rows = tables.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_model_is_judged_only_on_the_families_that_were_held_out() {
    let scratch = with_designs(40);
    let trained = scratch.run(&["model", "train", "designs", "--out", "new/looks.model"]).exits(0);
    assert!(trained.stderr.contains("Nothing is learned of touchstart"));
    let held_out = trained.stdout.split("evaluate`: ").nth(1).unwrap().split(' ').next().unwrap();
    assert!((5..15).contains(&held_out.parse::<u32>().unwrap()));

    let ran = scratch.run(&["model", "evaluate", "designs", "--model", "new/looks.model"]).exits(0);
    assert!(ran.stdout.contains(&format!("not trained on: {held_out}.")));
    let perfect = ["100.00"; 6].join(" ");
    let click = rows(&ran.stdout, "click");
    assert!(click[0].ends_with(&format!("{held_out} 50.40 {perfect} 100.00 50.00 66.67")));
    assert!(click[1].ends_with(&format!("{held_out} 40.00 {perfect} 100.00 50.00 66.67")));
    assert!(click[2].ends_with(&format!("{held_out} 25.00 {perfect} - 0.00 0.00")));
    assert_eq!(click[3], ".close <i");
    assert_eq!(click[4..], click[..3], "the trees are as good");
    assert_eq!(rows(&ran.stdout, "touchstart")[0], "0 0 0.00 - - - - - - - - - *");
    assert!(ran.stdout.contains("* Too little data to judge"));
    let features: Vec<&str> =
        ran.stdout.split("\nfeature").nth(1).unwrap().lines().skip(1).collect();
    assert_eq!(features.len(), 68);
    assert!(features[0].starts_with("cursor") && features[1].starts_with("width"));
}

#[test]
fn one_app_is_enough_to_train_on_but_judging_takes_another() {
    let scratch = with_designs(1);
    let trained = scratch.run(&["model", "train", "designs/app0.design", "--out", "m"]).exits(0);
    assert_eq!(trained.stdout, "Trained on 1 design with 200 elements.\nModel: m\n");
    scratch
        .run(&["model", "evaluate", "designs", "--model", "m"])
        .fails_saying(2, &["another family"]);

    save(&scratch, "other", &design("shop"));
    let ran = scratch.run(&[
        "model",
        "evaluate",
        "designs",
        "other",
        "other/shop.design",
        "--model",
        "m",
    ]);
    assert!(rows(&ran.exits(0).stdout, "mousedown")[1].starts_with("40 1 20.00 100.00 100.00"));
}

#[test]
fn the_seed_decides_the_model_and_the_order_of_the_files_does_not() {
    let scratch = with_designs(2);
    let train = |[one, other]: [&str; 2], seed| {
        scratch.run(&["model", "train", one, other, "--out", "m", "--seed", seed]).exits(0);
        fs::read(scratch.path("m")).unwrap()
    };
    let [one, other] = ["designs/app0.design", "designs/app1.design"];
    let first = train([one, other], "1");
    assert!(first == train([other, one], "1"));
    assert!(first != train([one, other], "2"));
}

#[test]
fn the_built_in_model_is_judged_when_none_is_named() {
    let ran = with_designs(1).run(&["model", "evaluate", "designs"]).exits(0);
    assert!(rows(&ran.stdout, "click")[1].starts_with("80 1 40.00"));
}

#[test]
fn a_model_and_a_design_without_markup_give_the_tables_that_their_release_printed() {
    let scratch = with_designs(1);
    scratch.write("old.design", include_str!("../format-1/labels.design"));
    fs::write(scratch.path("old.model"), include_bytes!("../format-1/shop.model")).unwrap();
    let ran = scratch.run(&["model", "evaluate", "old.design", "--model", "old.model"]).exits(0);
    let released = include_str!("../format-1/labels.evaluation");
    for row in ["click", "mousedown", "width", "cursor"] {
        assert_eq!(rows(&ran.stdout, row), rows(released, row));
    }

    scratch.run(&["model", "train", "old.design", "designs", "--out", "mixed"]).exits(0);
    save(&scratch, "other", &design("shop"));
    let ran = scratch.run(&["model", "evaluate", "other", "--model", "mixed"]).exits(0);
    assert!(ran.stdout.starts_with("The markup model"));
}

#[test]
fn a_bad_model_is_refused_with_its_name_and_the_cause() {
    let scratch = with_designs(1);
    scratch.run(&["model", "train", "designs", "--out", "good"]).exits(0);
    let good = fs::read(scratch.path("good")).unwrap();
    let altered = |place: usize| [&good[..place], &[good[place] ^ 2], &good[place + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "not a statewalk model"),
        (design("shop").to_bytes(), "not a statewalk model"),
        (good[..18].to_vec(), "cut off"),
        (good[..good.len() / 2].to_vec(), "cut off"),
        (altered(good.len() / 2), "checksum"),
        (altered(17), "Upgrade statewalk"),
    ] {
        fs::write(scratch.path("bad"), bytes).unwrap();
        let ran = scratch.run(&["model", "evaluate", "designs", "--model", "bad"]);
        ran.fails_saying(2, &["cannot use bad", cause]);
    }
    for path in ["missing", "designs"] {
        let ran = scratch.run(&["model", "evaluate", "designs", "--model", path]);
        ran.fails_saying(2, &["cannot read", path]);
    }
}

#[test]
fn a_bad_design_is_refused_with_its_name_and_the_cause() {
    let scratch = Scratch::new();
    let good = String::from_utf8(design("shop").to_bytes()).unwrap();
    for (text, cause) in [
        ("<html>".into(), "not a statewalk design"),
        (good[..500].into(), "damaged"),
        (good.replace("\"statewalk_design\":1", "\"statewalk_design\":99"), "Upgrade statewalk"),
        (good.replace("\"style\":2", "\"style\":9"), "style is missing"),
        (good.replace("\"move\",", ""), "62 values"),
        (good.replace("\"markup\":2", "\"markup\":9"), "markup is missing"),
        (good.replace("\"markup\":2", "\"markup\":null"), "markup is missing"),
        (good.replace("\"parent\":null", "\"parent\":0"), "after its parent"),
    ] {
        scratch.write("bad.design", &text);
        let ran = scratch.run(&["model", "train", ".", "--out", "m"]);
        ran.fails_saying(2, &["bad.design", cause]);
    }
    assert!(!scratch.path("m").exists());
}

#[test]
fn training_refuses_what_can_give_no_model() {
    let scratch = with_designs(1);
    let train = |designs, out| scratch.run(&["model", "train", designs, "--out", out]);
    train("missing", "m").fails_saying(2, &["cannot read missing"]);
    train("tmp", "m").fails_saying(2, &["holds no .design file"]);
    train("designs", "designs/app0.design").fails_saying(2, &["--out"]);
    train("designs", "designs/app0.design/m").fails_saying(3, &["cannot write"]);

    let mut plain = design("plain");
    plain.samples.retain(|sample| sample.events == 0);
    save(&scratch, "plain", &plain);
    save(&scratch, "empty", &Design { samples: Vec::new(), ..design("empty") });
    for designs in ["plain", "empty"] {
        train(designs, "m").fails_saying(2, &["nothing to learn"]);
    }
}
