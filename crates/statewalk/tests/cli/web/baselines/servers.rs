//! Baselines of apps with a server and no reset command. Each passes while it is sound, and fails
//! once it is broken.

use super::super::app::App;
use super::{ACCEPT, CHECK, FILE, assert_holds, changes};
use crate::support::{Ran, Scratch};

/// An app of tests/apps, and the baseline of its "sound" variant.
struct Accepted {
    app: App,
    scratch: Scratch,
    /// What `accept` printed.
    said: String,
}

impl Accepted {
    #[track_caller]
    fn new(name: &str) -> Self {
        Self::with(name, &[], 0)
    }

    /// `code` is that of the exploring run. Lasting data can keep a run from ever being exhausted,
    /// so its actions are capped.
    #[track_caller]
    fn with(name: &str, flags: &[&str], code: i32) -> Self {
        let (app, scratch) = (App::start(name, "sound"), Scratch::new());
        let budget = ["--seed", "1", "--actions", "20", "--time", "120s", "--hang-after", "30s"];
        scratch.run(&[&["web", &app.url], &budget[..], flags].concat()).exits(code);
        let said = scratch.run(&ACCEPT).exits(0).stdout;
        Self { app, scratch, said }
    }

    fn check(&self, variant: &str) -> Ran {
        self.app.change_to(variant);
        self.scratch.run(&CHECK)
    }

    #[track_caller]
    fn passes(&self, variant: &str) -> Ran {
        let ran = self.check(variant).exits(0);
        assert_eq!(changes(&ran), [""; 0]);
        ran
    }

    /// The check fails with one change, which holds the phrases.
    #[track_caller]
    fn has_one_change(&self, variant: &str, phrases: &[&str]) -> Ran {
        let ran = self.check(variant).exits(1);
        let found = changes(&ran);
        assert_eq!(found.len(), 1, "{found:#?}");
        assert_holds(&found[0], phrases);
        ran
    }
}

#[test]
fn rows_of_earlier_runs_are_no_change_and_a_save_that_is_lost_is_one() {
    let notes = Accepted::new("lost_save");
    let count = || notes.app.state()["notes"].as_array().unwrap().len();
    let before = count();
    notes.passes("sound");
    assert!(count() > before, "the check added no note");
    notes.passes("sound");
    notes.has_one_change("faulty", &["text <own>", "does add to the screen"]);
}

#[test]
fn records_that_the_app_numbers_are_no_change_when_their_numbers_go_on() {
    let workbook = Accepted::new("numbered_rows");
    workbook.passes("sound");
    workbook.passes("sound");
    assert_holds(&changes(&workbook.check("faulty").exits(1)).concat(), &["Untitled"]);
}

#[test]
fn a_lost_save_is_a_change_though_the_page_shows_it_from_memory() {
    let notes = Accepted::new("optimistic_notes");
    notes.passes("sound");
    notes.has_one_change("faulty", &["text <own>", "reload the page"]);
}

#[test]
fn what_an_input_mask_makes_of_a_walks_number_is_typed_text() {
    let invoice = Accepted::new("masked_field");
    let file = invoice.scratch.read(FILE);
    assert_holds(&file, &["data lasts", "textbox \"Reference\" = \"<typed>\""]);
    assert!(!file.contains("/<number>"), "{file}");
    invoice.passes("sound");
    invoice.has_one_change("faulty", &["Invoice", "Untitled"]);
}

#[test]
fn a_renamed_link_is_one_change_and_what_is_behind_it_stays_checked() {
    let shop = Accepted::new("renamed_link");
    shop.has_one_change("renamed", &["Check out", "Go to till"]);
    assert_holds(&shop.scratch.run(&ACCEPT).exits(0).stdout, &["1 change"]);
    shop.passes("renamed");
    shop.has_one_change("faulty", &["Total 12.50", "Total 0.00", "Go to till", "Add up"]);
}

#[test]
fn a_check_goes_on_through_a_renamed_link() {
    let found = changes(&Accepted::new("renamed_link").check("faulty").exits(1));
    assert_eq!(found.len(), 2, "{found:#?}");
    assert_holds(&found.join("\n"), &["Check out", "Go to till", "Total 0.00"]);
}

#[test]
fn a_failure_that_only_the_tours_meet_is_shown_and_then_known() {
    let (app, scratch) = (App::start("same_message", "sound"), Scratch::new());
    scratch.run(&["web", &app.url, "--seed", "1", "--hang-after", "30s"]).exits(1);
    app.change_to("faulty");
    let said = scratch.run(&ACCEPT).exits(0).stdout;
    assert_holds(&said, &["click button \"Pay\"", "fails with:", "2 known findings"]);
    scratch.run(&CHECK).exits(0);
}

#[test]
fn so_is_one_that_only_a_new_tour_meets_after_a_check() {
    let (app, scratch) = (App::start("same_message", "sound"), Scratch::new());
    let explore = ["web", &app.url, "--seed", "1", "--hang-after", "30s"];
    scratch.run(&[&explore[..], &["--actions", "1"]].concat()).exits(1);
    scratch.run(&ACCEPT).exits(0);
    assert!(!scratch.read(FILE).contains("do click button \"Pay\""));
    scratch.run(&[&explore[..], &["--baseline", FILE]].concat()).exits(0);
    app.change_to("faulty");
    assert_holds(&scratch.run(&ACCEPT).exits(0).stdout, &["fails with:", "2 known findings"]);
    scratch.run(&CHECK).exits(0);
}

#[test]
fn accepting_a_check_leaves_out_a_failure_that_it_did_not_show() {
    let shop = Accepted::with("same_message", &[], 1);
    shop.passes("sound");
    shop.app.change_to("faulty");
    let said = shop.scratch.run(&ACCEPT).exits(0).stdout;
    assert_holds(&said, &["Not accepted", "fails with:", "1 known finding"]);
    shop.check("faulty").exits(1);
}

#[test]
fn accept_refuses_an_app_that_is_not_the_one_that_the_run_saw() {
    let trees = Accepted::new("maintenance");
    let before = trees.scratch.read(FILE);
    trees.app.change_to("down");
    trees.scratch.run(&ACCEPT).exits(3);
    assert_eq!(trees.scratch.read(FILE), before);
    trees.passes("sound");
}

#[test]
fn a_steady_outcome_that_is_now_mostly_wrong_is_a_change() {
    let till = Accepted::new("mostly_failing");
    till.passes("sound");
    till.has_one_change("faulty", &["Payment failed", "click button \"Pay\""]);
}

#[test]
fn a_known_finding_does_not_hide_another_with_the_same_message() {
    let shop = Accepted::with("same_message", &[], 1);
    assert_holds(&shop.passes("sound").stdout, &["0 findings, 1 known"]);
    let ran = shop.check("faulty").exits(1);
    let findings = ran.summary["findings"].as_array().unwrap();
    let new: Vec<_> = findings.iter().filter(|finding| finding["known"] != true).collect();
    assert_eq!(new.len(), 1);
    assert_holds(&new[0]["steps"].to_string(), &["Pay"]);
}

#[test]
fn an_answer_over_a_socket_is_compared() {
    let basket = Accepted::new("socket_total");
    basket.passes("sound");
    basket.has_one_change("faulty", &["Total: 42.50", "Total: NaN", "Show total"]);
}

#[test]
fn a_masked_date_matches_no_junk_and_the_target_of_a_link_counts() {
    let shop = Accepted::new("masked_junk");
    shop.passes("sound");
    shop.has_one_change("date", &["Ordered on Invalid Date"]);
    shop.has_one_change("link", &["/checkout", "/undefined"]);
}

#[test]
fn render_times_in_a_footer_cost_no_step() {
    let parts = Accepted::new("render_times");
    assert_holds(&parts.said, &["(100%)"]);
    for _ in 0..3 {
        assert_eq!(parts.passes("sound").summary["baseline"]["unchecked"], 0);
    }
    parts.has_one_change("faulty", &["Part b", "Untitled"]);
}

#[test]
fn a_masked_footer_that_holds_a_link_costs_no_step() {
    let trees = Accepted::with("linked_footer", &["--mask-selector", "footer"], 0);
    assert_holds(&trees.said, &["(100%)"]);
    assert_eq!(trees.passes("rebuilt").summary["baseline"]["unchecked"], 0);
    trees.has_one_change("faulty", &["Tree /elm", "Untitled"]);
}

#[test]
fn relative_times_in_any_language_are_no_change() {
    let news = Accepted::new("relative_times");
    news.passes("later");
    news.has_one_change("faulty", &["Post", "Untitled"]);
}

#[test]
fn wording_that_varies_by_visitor_is_no_change_and_the_price_behind_it_is_checked() {
    let planner = Accepted::new("variant_text");
    for _ in 0..3 {
        planner.passes("sound");
    }
    planner.has_one_change("faulty", &["9 euros a month", "90 euros a month"]);
}

#[test]
fn a_tip_that_recording_never_saw_is_no_change_and_the_price_beside_it_is_checked() {
    let trees = Accepted::new("rotating_tip");
    trees.passes("other_tip");
    trees.passes("no_tip");
    trees.has_one_change("faulty", &["9 euros", "90 euros"]);
}

#[test]
fn a_page_that_a_server_rendered_still_hydrates_long_after_the_accept() {
    let rooms = Accepted::new("hydration");
    assert_eq!(rooms.app.reached(), ["hydrated"]);

    // As if it had been accepted long ago. A file that stores no time has no age.
    if let Some((before, rest)) = rooms.scratch.read(FILE).split_once("\"start\":\"") {
        let after = rest.split_once('"').unwrap().1;
        rooms.scratch.write(FILE, &format!("{before}\"start\":\"2021-03-04T05:06:07Z\"{after}"));
    }
    assert_eq!(rooms.passes("sound").findings(), [""; 0]);
    assert_holds(&rooms.check("faulty").exits(1).stdout, &["React error #418"]);
}

#[test]
fn a_walks_own_row_is_compared_whole_and_is_the_one_that_it_removes() {
    let guests = Accepted::new("guest_list");
    assert_holds(&guests.scratch.read(FILE), &["data lasts", "sends POST /remove 302", "<own>"]);
    guests.has_one_change("wrong_cell", &["Table 4", "Table 9"]);
    guests.check("no_delete").exits(1);
    // The steps that need room stay unchecked.
    let full = guests.check("small");
    assert_eq!(changes(&full), [""; 0]);
    assert_ne!(full.summary["verdict"], "failed");
    guests.passes("fresh");
}

#[test]
fn a_sidebar_that_the_run_has_closed_for_good_is_opened_again_and_stays_open() {
    let (app, scratch) = (App::start("sidebar", "stuck"), Scratch::new());
    scratch
        .run(&["web", &app.url, "--seed", "1", "--actions", "20", "--hang-after", "30s"])
        .exits(0);
    assert_eq!(app.state()["isHidden"], true);
    app.change_to("sound");
    let said = scratch.run(&ACCEPT).exits(0).stdout;
    let studio = Accepted { app, scratch, said };
    assert_holds(&studio.said, &["hides or shows a part of the app for good"]);
    studio.has_one_change("faulty", &["button \"Knife\""]);
    studio.passes("sound");
    assert_eq!(studio.app.state()["isHidden"], false);
}

#[test]
fn a_save_whose_row_is_on_a_later_page_is_listed_as_unchecked() {
    let notes = Accepted::new("paged_notes");
    assert_eq!(notes.passes("sound").summary["baseline"]["unchecked"], 0);
    assert_ne!(notes.passes("crowded").summary["baseline"]["unchecked"], 0);
    assert_holds(
        &notes.scratch.read("statewalk-run/report.html"),
        &["on a later page of its list"],
    );
    notes.has_one_change("crowded_and_faulty", &["Print"]);
}

#[test]
fn the_pages_of_a_record_that_a_tour_makes_are_checked_beside_a_feed_that_fills_up() {
    let projects = Accepted::new("projects");
    projects.passes("sound");
    projects.has_one_change("faulty", &["Wike"]);
}
