//! One cause is one change, with the shortest steps, and accepting it changes little else.

use super::{ACCEPT, CHECK, FILE, SHOP, accepted, assert_holds, changes, edit};

#[test]
fn a_removed_button_is_one_change_with_the_states_behind_it() {
    let scratch = accepted(SHOP);
    edit(&scratch, r#""Two apples", "Pay", "#, r#""Two apples", "#);
    let ran = scratch.run(&CHECK).exits(1);
    let found = changes(&ran);
    assert_eq!(found.len(), 1);
    assert_holds(&found[0], &["button \"Pay\""]);
    assert!(found[0].ends_with("<- click button \"Basket\""));
    let command = "statewalk accept statewalk-run --baseline app.baseline";
    assert_holds(&ran.stdout, &["- button \"Pay\"", "1 state behind it", "Pay page", command]);

    assert_holds(&scratch.run(&ACCEPT).exits(0).stdout, &["Accepted 1 change."]);
    scratch.run(&CHECK).exits(0);
}

#[test]
fn an_edited_header_is_one_change_and_accepting_it_changes_only_its_lines() {
    let scratch = accepted(SHOP);
    let before = scratch.read(FILE);
    edit(&scratch, "Corner shop", "Corner store");
    let ran = scratch.run(&CHECK).exits(1);
    assert_eq!(changes(&ran), ["text Corner shop -> text Corner store <- "]);
    assert_eq!(scratch.read(FILE), before);

    scratch.run(&ACCEPT).exits(0);
    assert_eq!(scratch.read(FILE), before.replace("Corner shop", "Corner store"));
}

#[test]
fn what_a_row_shows_on_hover_is_checked_and_a_wrapper_does_not_count() {
    let scratch = accepted(
        r##"<!doctype html><style>.row:not(:hover) button { display: none }</style><h1>Post</h1>
        <div class="row"><a href="#">Letter</a><button onclick="note.innerText = 'Filed'">File</button></div>
        <p id="note">Unread</p>"##,
    );
    assert_holds(&scratch.read(FILE), &["do hover over a hover area"]);
    edit(&scratch, r#"<div class="row">"#, r#"<div><div class="row">"#);
    edit(&scratch, "</div>", "</div></div>");
    scratch.run(&CHECK).exits(0);

    edit(&scratch, "Filed", "Lost");
    let found = changes(&scratch.run(&CHECK).exits(1));
    assert_eq!(found.len(), 1);
    assert_holds(&found[0], &["text Filed -> text Lost"]);
}

#[test]
fn two_independent_faults_are_both_found() {
    let scratch = accepted(SHOP);
    edit(&scratch, "Thank you", "Card declined");
    edit(&scratch, "Ask at the till", "undefined");
    assert_eq!(
        changes(&scratch.run(&CHECK).exits(1)),
        [
            "text Ask at the till -> text undefined <- click button \"Help\"",
            "text Thank you -> text Card declined <- click button \"Basket\", click button \"Pay\"",
        ]
    );
}

#[test]
fn an_accepted_finding_is_known_also_after_its_line_moves_and_a_new_one_is_not() {
    let throwing = "function show(name) {\n if (name === 'Help') throw new Error('no help');";
    let scratch = accepted(&SHOP.replace("function show(name) {", throwing));
    edit(&scratch, "<script>", "\n\n<script>\n// Three lines further down.");
    let said = scratch.run(&["check", FILE, "--time", "60s"]).exits(0).stdout;
    assert_holds(&said, &["known: ", "no help", "0 findings, 1 known"]);

    edit(&scratch, "no help", "out of paper");
    assert_holds(&scratch.run(&CHECK).exits(1).stdout, &["out of paper", "1 finding,"]);
}
