//! Going deep: new routes first, known pages by their addresses, and jobs taken to their end.

use serde_json::json;

use super::app::App;
use super::not_in_firefox;
use crate::support::{Ran, Scratch};

fn walk(scratch: &Scratch, app: &App, actions: &str, seed: &str) -> Ran {
    let limits = ["--actions", actions, "--seed", seed, "--time", "120s", "--hang-after", "30s"];
    scratch.run(&[&["web", &app.url][..], &limits].concat())
}

fn steps_of_the_finding(ran: &Ran) -> Vec<String> {
    serde_json::from_value(ran.summary["findings"][0]["steps"].clone()).unwrap()
}

#[test]
fn a_link_to_an_unseen_route_comes_before_the_controls_of_known_pages() {
    for seed in ["1", "2", "3"] {
        let ran = walk(&Scratch::new(), &App::start("feed", ""), "30", seed).exits(1);
        assert_eq!(
            ran.findings(),
            [r#"server_error: GET /issue answered 500 <- click link "the issue""#]
        );
    }
}

#[test]
fn a_refused_form_is_mended_and_what_it_made_is_used_then_deleted_then_archived() {
    let app = App::start("fussy_form", "sound");
    app.explore(&["--time", "8m"]).exits(0);
    let mut done: Vec<String> = serde_json::from_value(app.state()["done"].take()).unwrap();
    let mut seen = std::collections::BTreeSet::new();
    done.retain(|write| seen.insert(write.clone()));
    assert_eq!(done, ["create", "publish", "delete", "archive"]);
}

#[test]
fn a_button_that_deletes_does_not_send_the_fields_beside_it() {
    let tried = App::start("clearing", "").explore(&[]).exits(0).summary["categories"].to_string();
    assert!(tried.contains("and send it") && !tried.contains("and click"), "{tried}");
}

#[test]
fn a_finding_behind_a_mended_form_is_replayed_by_another_process() {
    let (app, scratch) = (App::start("fussy_form", "faulty"), Scratch::new());
    let ran = walk(&scratch, &app, "80", "1").exits(1);
    let steps = steps_of_the_finding(&ran).join("\n");
    assert!(steps.contains(r#"budget: "250", team: "Otters""#), "{steps}");
    let id = ran.summary["findings"][0]["id"].as_str().unwrap();
    scratch.run(&["replay", "statewalk-run", id]).exits(1);
}

#[test]
fn a_node_is_placed_connected_and_named_and_each_is_deployed() {
    let app = App::start("flow_editor", "");
    walk(&Scratch::new(), &app, "35", "1").exits(0);
    assert_eq!(app.reached(), ["name", "node", "wire"]);
}

#[test]
fn a_known_page_is_opened_by_its_address_and_a_finding_there_has_only_clicks() {
    let app = App::start("deep_page", "sound");
    walk(&Scratch::new(), &app, "12", "1").exits(0);
    assert_eq!(app.state()["entries"], 1, "all eight rooms were seen without walking there again");

    let ran = App::start("deep_page", "faulty").explore(&[]).exits(1);
    let steps = steps_of_the_finding(&ran);
    assert!(steps.len() == 5 && steps.iter().all(|it| it.starts_with("click link")), "{steps:?}");
}

#[test]
fn a_fault_that_needs_the_address_says_so_and_is_replayed() {
    let (app, scratch) = (App::start("deep_page", "forgetful"), Scratch::new());
    let ran = walk(&scratch, &app, "60", "1").exits(1);
    assert_eq!(steps_of_the_finding(&ran)[0], "open the address /hub");
    let id = ran.summary["findings"][0]["id"].as_str().unwrap();
    scratch.run(&["replay", "statewalk-run", id]).exits(1);
}

#[test]
fn what_was_tried_only_after_an_address_is_tried_again_by_clicks() {
    App::start("deep_page", "with_cookie").explore(&["--time", "5m"]).exits(1);
}

#[test]
fn a_page_that_fails_only_when_it_is_opened_by_its_address_is_excused() {
    let ran = App::start("deep_page", "stateful").explore(&[]).exits(0);
    assert!(ran.summary.to_string().contains("opened the page by its address"), "{}", ran.stdout);
}

#[test]
fn a_link_that_arrives_over_a_socket_or_a_stream_is_followed() {
    for variant in ["socket", "stream"] {
        let app = App::start("late_link", variant);
        app.explore(&[]).exits(0);
        assert_eq!(app.reached(), ["story"], "{variant}");
    }
}

#[test]
fn a_large_script_that_is_loaded_often_keeps_its_exact_coverage() {
    not_in_firefox!("it measures no coverage");
    let scratch = Scratch::new();
    let ran = walk(&scratch, &App::start("much_script", ""), "40", "1").exits(1);
    let coverage = &ran.summary["coverage"];
    assert!(coverage["total"].as_u64() > Some(600_000), "{coverage}");
    assert!(coverage["covered"].as_u64() < Some(1000), "{coverage}");
    assert_eq!(
        ran.summary["findings"][0]["stack"][0],
        json!("HTMLButtonElement.late (/late.js:2:9)")
    );
    let lcov = scratch.read("statewalk-run/lcov.info");
    assert!(lcov.contains("FNDA:1,late"), "{lcov}");
}

#[test]
fn a_script_that_comes_after_a_large_one_is_mapped_to_its_source() {
    not_in_firefox!("it measures no coverage");
    for variant in ["comment", "header"] {
        let ran = walk(&Scratch::new(), &App::start("much_script", variant), "40", "1").exits(1);
        let frame = &ran.summary["findings"][0]["stack"][0];
        assert!(frame.as_str().unwrap().contains("src/late.ts:2:"), "{variant}: {frame}");
    }
}

#[test]
fn archiving_is_tried_at_the_end_of_a_run_that_cannot_try_everything() {
    let app = App::start("archive", "");
    walk(&Scratch::new(), &app, "50", "1").exits(1);
    assert!(app.state()["before"].as_u64() >= Some(40), "{}", app.state());
}

#[test]
fn a_menu_is_found_by_a_style_sheet_that_an_earlier_page_has_loaded_the_same_or_not() {
    for variant in ["", "changing"] {
        let ran = App::start("large_sheet", variant).explore(&[]).exits(1);
        assert_eq!(steps_of_the_finding(&ran).last().unwrap(), r#"click link "Hidden""#);
    }
}

#[test]
fn a_page_that_hangs_when_it_is_opened_by_its_address_fails() {
    let (app, scratch) = (App::start("deep_page", "hanging"), Scratch::new());
    let ran = scratch.run(&["web", &app.url, "--hang-after", "3s", "--time", "120s"]).exits(1);
    assert_eq!(steps_of_the_finding(&ran), ["open the address /hub"]);
}

#[test]
fn a_message_to_a_worker_on_leaving_is_no_pending_work() {
    let ran = walk(&Scratch::new(), &App::start("farewell", ""), "1", "1").exits(0);
    assert!(!ran.stdout.contains("were not waited for"), "{}", ran.stdout);
}

#[test]
fn a_script_that_the_server_computes_is_not_asked_for_again() {
    let app = App::start("much_script", "computed");
    walk(&Scratch::new(), &app, "40", "1").exits(1);
    assert!(app.state()["surplus"].as_i64().unwrap() <= 0, "{}", app.state());
}
