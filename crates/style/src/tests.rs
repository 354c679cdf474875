//! The features, the rows, the scores, and files that are sound by their checksum alone.

use xxhash_rust::xxh3::xxh3_64;

use crate::evaluation::View;
use crate::features::{feature_names, values};
use crate::model::Node;
use crate::training::{rows, training_side};
use crate::words::words_in;
use crate::{
    Design, Evaluation, Event, Markup, MarkupModel, Model, Sample, Shape, Style, Thresholds,
    properties,
};

/// The bytes of a model's file up to the end of the checksum.
const HEADER: usize = 28;

fn style(set: &[(&str, &str)]) -> Style {
    let value = |property| set.iter().find(|(name, _)| *name == property).map_or("", |set| set.1);
    Style(properties().map(|property| value(property).into()).collect())
}

fn markup(parent: Option<usize>, tokens: &str) -> Markup {
    Markup { parent, tokens: tokens.into() }
}

/// The positives take click, and have a pointer cursor.
fn design(family: &str, positives: usize, negatives: usize) -> Design {
    let sample = |events: u8| Sample {
        style: events.into(),
        shape: Shape::default(),
        markup: Some(events.into()),
        events,
        is_default: false,
    };
    Design {
        name: family.into(),
        family: family.into(),
        styles: ["auto", "pointer", "auto"].map(|cursor| style(&[("cursor", cursor)])).into(),
        samples: [vec![sample(1); positives], vec![sample(0); negatives]].concat(),
        markups: ["<div .text", "<div .button"].map(|it| markup(None, it)).into(),
    }
}

#[test]
fn the_two_browsers_words_for_one_look_give_the_same_features() {
    for (property, chromium, firefox) in [
        ("text-size-adjust", "100%", ""),
        ("user-select", "none", "auto"),
        ("text-align", "-webkit-center", "-moz-center"),
        ("text-align", "start", "left"),
        ("text-rendering", "auto", "optimizelegibility"),
        ("border-top-style", "solid", "inset"),
        ("will-change", "auto", "-moz-fixed-pos-containing-block"),
        ("background-color", "rgb(239, 239, 239)", "rgb(233, 233, 237)"),
        ("cursor", "url(\"a, b.png\") 1 1, pointer", "pointer"),
    ] {
        assert_eq!(values(&style(&[(property, chromium)])), values(&style(&[(property, firefox)])));
    }
}

#[test]
fn each_switch_is_turned_on_by_its_own_properties() {
    assert_eq!(feature_names().count(), 68);
    let switched_on = |property, value| -> Vec<&str> {
        let style = style(&[(property, value)]);
        let features = feature_names().skip(7).zip(values(&style));
        features.filter(|(_, value)| *value == "yes").map(|(name, _)| name).collect()
    };
    for (property, off, on, switch) in [
        ("animation-name", "none", "spin", "has animation"),
        ("transition-property", "all", "color", "has animation"),
        ("background-color", "rgba(0, 0, 0, 0)", "rgb(0, 0, 0)", "has background"),
        ("background-image", "none", "url(\"a.png\")", "has background"),
        ("border-left-style", "none", "solid", "has border"),
        ("outline-style", "none", "auto", "has outline"),
        ("box-shadow", "none", "rgb(0, 0, 0) 1px 1px", "has box-shadow"),
        ("text-decoration-line", "none", "underline", "has text-decoration"),
        ("touch-action", "auto", "none", "has touch-action"),
        ("transform", "none", "set", "has transform"),
        ("will-change", "auto", "opacity", "has will-change"),
        ("z-index", "auto", "0", "has z-index"),
    ] {
        assert!(switched_on(property, off).is_empty());
        assert_eq!(switched_on(property, on), [switch]);
    }
}

#[test]
fn a_family_stays_together_and_on_its_side_as_the_corpus_grows() {
    let designs: Vec<Design> =
        (0..400).map(|number| design(&format!("app{}", number / 2), 1, 1)).collect();
    let all = training_side(&designs);
    assert!((290..350).contains(&all.len()));
    assert!(all.chunks(2).all(|pair| pair[0].family == pair[1].family));
    let few = training_side(&designs[..40]);
    assert!(designs[..40].iter().all(|design| few.contains(&design) == all.contains(&design)));
}

#[test]
fn in_training_negatives_are_under_sampled_and_a_huge_design_is_capped() {
    let designs = [design("huge", 10_000, 90_000), design("small", 100, 900)];
    let rows = rows(&[&designs[0], &designs[1]], Event::Click, 0);
    assert!(rows.iter().filter(|row| !row.sample.takes(Event::Click)).count() < 10_000);
    let weight = |design, class| -> f64 {
        let rows = rows
            .iter()
            .filter(|row| row.design == design && row.sample.takes(Event::Click) == class);
        rows.map(|row| row.weight).sum()
    };
    for (design, class) in [(0, false), (1, true), (1, false)] {
        assert!((0.8..1.25).contains(&(weight(design, class) / weight(0, true))));
    }
}

#[test]
fn scores_cap_each_design_and_are_reweighted_to_the_papers_share() {
    // All of the huge design is predicted to take click, and none of the small one.
    let designs = [design("huge", 1000, 9000), design("small", 300, 200)];
    let predict = |it: &Design| vec![[f32::from(it.name == "huge"); 5]; it.samples.len()];
    let evaluation = Evaluation::of(designs.iter(), Thresholds::alike([0.5; 5]), predict).unwrap();
    let measures = |view, class| {
        let measures = evaluation.score(Event::Click, view).model.measures(class);
        measures.map(|measure| format!("{:.3}", measure.unwrap())).join(" ")
    };
    assert_eq!(measures(View::Natural, true), "0.100 0.250 0.143");
    assert_eq!(measures(View::Natural, false), "0.400 0.182 0.250");
    // 0.504 × 1/4 are found rightly, and 0.496 × 9/11 wrongly.
    assert_eq!(measures(View::PaperShare, true), "0.237 0.250 0.243");
    // Of a weight of 1,500, there are 900 too many among the certain and 300 too few among the rest.
    assert_eq!(format!("{:.3}", evaluation.calibration_error(Event::Click)), "0.800");
}

#[test]
fn few_positives_few_designs_or_one_dominant_design_are_too_little_to_judge() {
    let is_enough = |positives: &[usize]| {
        let designs: Vec<Design> =
            positives.iter().map(|&count| design("app", count, 100)).collect();
        let predict = |design: &Design| vec![[0.0; 5]; design.samples.len()];
        let evaluation = Evaluation::of(designs.iter(), Thresholds::OF_MARKUP, predict);
        evaluation.unwrap().score(Event::Click, View::Natural).has_enough_data()
    };
    assert!(is_enough(&[20; 5]));
    assert!(!is_enough(&[19; 5]) && !is_enough(&[200; 4]) && !is_enough(&[81, 20, 20, 20, 20]));
}

#[test]
fn names_are_split_into_words_and_those_of_a_state_are_dropped() {
    for (token, words) in [
        (".MuiButtonBase-root", ".mui .button .base .root"),
        (".nav__item--is-active", ".nav .item .active"),
        (".ui-state-hover", ".state"),
        (".focused_over_overlay", ".overlay"),
        ("[data-hovered", "[data"),
        ("<mat-icon", "<custom .mat .icon"),
        ("[data-bs-toggle=tab", "[data-bs-toggle=tab [data .toggle .tab"),
        (">.fa-close", ">.close"),
        ("cursor:move", "cursor:move"),
        (".größe", ""),
    ] {
        assert_eq!(words_in(token).join(" "), words);
    }
}

/// In one of each four families the picker listens, and with it all that it holds.
fn pickers() -> Vec<Design> {
    let with_a_picker = |family: u8| {
        let sample = |markup| Sample {
            style: 0,
            shape: Shape::default(),
            markup: Some(markup),
            events: if markup >= 2 && family == 0 { Event::MouseDown.bit() } else { 0 },
            is_default: false,
        };
        let markups =
            [(None, "<body"), (Some(0), "<p"), (Some(0), "<div .picker"), (Some(2), "<p")];
        Design {
            markups: markups.map(|(parent, tokens)| markup(parent, tokens)).into(),
            samples: [0, 1, 1, 1, 1, 2, 3, 3, 3, 3].map(sample).into(),
            ..design(&format!("app{family}"), 0, 0)
        }
    };
    (0..4).map(with_a_picker).collect()
}

#[test]
fn markup_gives_the_true_chance_to_a_widget_and_to_all_that_it_holds() {
    let model = MarkupModel::train(&Vec::from_iter(&pickers())).unwrap();
    let chance = |path: &[&str]| {
        let judge = |parent: Option<_>, tokens: &&str| Some(model.judge(tokens, parent.as_ref()));
        path.iter().fold(None, judge).unwrap().probability(Event::MouseDown)
    };
    assert!(chance(&["<body", "<p"]) < 0.05);
    assert!((0.2..0.3).contains(&chance(&["<body", "<div .picker", "<p"])));
    let widget = chance(&["<body", "<div .picker"]);
    assert_eq!(chance(&["<body", "<div .x-datepicker"]), widget);
    assert!(chance(&["<body", "<div .picker", "<unknown", "<unknown"]) >= widget);
    assert!(model.judge("<a :actionable", None).probability(Event::Click) > 0.999);
    let judged = model.judge("<div .picker", None);
    assert!(model.balanced_probability(Event::MouseDown, &judged) > 0.6);
    assert_eq!(model.balanced_probability(Event::TouchStart, &judged), 0.0);
}

#[test]
fn there_is_no_markup_model_if_most_designs_lack_markup() {
    let (new, old) = (&pickers()[0], &Design { markups: Vec::new(), ..design("old", 5, 5) });
    assert!(MarkupModel::train(&[new, old]).is_some());
    assert!(MarkupModel::train(&[new, old, old]).is_none());
}

#[test]
fn a_model_survives_its_file() {
    let design = design("app", 50, 50);
    let model = Model::train(std::slice::from_ref(&design), 0).unwrap();
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap(), model);
    let predicts =
        |style| model.probability(Event::Click, &model.encode(style), Shape::default()) > 0.5;
    assert!(
        predicts(&design.styles[1]) && !predicts(&design.styles[0]) && !predicts(&Style::default())
    );
}

#[test]
fn a_tree_that_loops_leads_nowhere_or_holds_no_number_is_refused() {
    let mut model = Model::train(&[design("app", 50, 50)], 0).unwrap();
    let node = |lower, value| Node { column: 255, lower, value };
    for tree in [
        vec![],
        vec![node(1, 0.0), node(1, 0.0), node(0, 0.0)],
        vec![node(1, 0.0), node(0, 0.0)],
        vec![node(0, f32::NAN)],
    ] {
        model.0.forests[0].trees = vec![tree];
        assert!(
            Model::from_bytes(&model.to_bytes()).unwrap_err().to_string().contains("malformed")
        );
    }
}

#[test]
fn whatever_file_is_accepted_gives_chances_from_0_to_1() {
    let good = Model::train(&[design("app", 50, 50)], 0).unwrap().to_bytes();
    let mut random = fastrand::Rng::with_seed(0);
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut bytes = good.clone();
        for part in [HEADER..HEADER + 40, HEADER..good.len(), good.len() - 200..good.len()] {
            bytes[random.usize(part)] ^= random.u8(..) & random.u8(..) & random.u8(..);
        }
        let checksum = xxh3_64(&bytes[HEADER..]).to_le_bytes();
        bytes[HEADER - checksum.len()..HEADER].copy_from_slice(&checksum);
        let Ok(model) = Model::from_bytes(&bytes) else { continue };
        accepted += 1;
        let encoded = model.encode(&style(&[("cursor", "pointer")]));
        for event in Event::ALL {
            let probability = model.probability(event, &encoded, Shape([i32::MIN; 7]));
            assert!((0.0..=1.0).contains(&probability));
            let Some(markup) = model.markup() else { continue };
            let judged = markup.judge("<div .button :actionable", None);
            assert!((0.0..=1.0).contains(&markup.balanced_probability(event, &judged)));
        }
    }
    assert!(accepted > 100);
}

#[test]
fn the_built_in_model_is_small_and_has_learned_every_event() {
    let model = Model::built_in().unwrap();
    assert!(model.to_bytes().len() < 1_000_000 && model.markup().is_some());
    assert!(Event::ALL.into_iter().all(|event| model.has_learned(event)));
}
