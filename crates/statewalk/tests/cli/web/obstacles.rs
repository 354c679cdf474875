//! Screens that only some ways of using a page get to.

use super::app::App;

/// Explores a variant of top_layer.mjs, and returns what was pressed. Nothing inert is even offered.
#[track_caller]
fn pressed_in_top_layer(variant: &str) -> Vec<String> {
    let app = App::start("top_layer", variant);
    let ran = app.explore(&[]);
    assert!(!ran.summary.to_string().contains("Inert"), "{variant}: {}", ran.summary);
    assert_eq!(ran.summary["untried"], 0, "{variant}");
    app.reached()
}

#[test]
fn a_modal_dialog_escapes_the_inertness_around_it() {
    for variant in ["layers", "shadow"] {
        assert_eq!(pressed_in_top_layer(variant), ["usable"], "{variant}");
    }
}

#[test]
fn the_top_layer_goes_by_the_order_of_opening_and_by_document_and_is_not_clipped() {
    for variant in ["stacked", "frame", "clipped"] {
        assert_eq!(pressed_in_top_layer(variant), ["usable"], "{variant}");
    }
}

#[test]
fn what_is_really_inert_is_left_alone() {
    assert_eq!(pressed_in_top_layer("sound"), ["usable"]);
    assert_eq!(pressed_in_top_layer("own_inert"), [""; 0]);
}

/// Explores a variant of foreign_form.mjs, which must be accepted, and get no real address.
#[track_caller]
fn check_form_is_accepted(variant: &str) {
    let app = App::start("foreign_form", variant);
    app.explore(&[]).exits(0);
    assert_eq!(app.reached(), ["accepted"], "{variant}");
    for email in app.state()["emails"].as_array().unwrap() {
        let host = email.as_str().unwrap().rsplit('@').next().unwrap();
        assert!(["example.com", "example.org"].contains(&host), "{email}");
    }
}

#[test]
fn a_form_in_another_language_is_filled_by_its_labels() {
    ["labels", "captions"].into_iter().for_each(check_form_is_accepted);
}

#[test]
fn a_form_in_any_language_is_filled_by_its_examples() {
    ["examples", "unknown_language", "one_field"].into_iter().for_each(check_form_is_accepted);
}

#[test]
fn an_english_form_with_examples_still_gets_the_usual_values() {
    check_form_is_accepted("english");
}
