//! Uses the report as a reader would. The checks themselves are in scenarios.js.

use crate::browser::play;
use crate::run::Run;
use crate::samples;

#[test]
fn text_from_the_app_stays_text() {
    play("hostileText", &samples::hostile().html());
}

#[test]
fn search_finds_states_by_title_route_finding_and_offered_action() {
    play("search", &samples::shop().html());
}

#[test]
fn a_clicked_state_shows_its_picture_path_and_actions() {
    play("clickState", &samples::shop().html());
}

#[test]
fn the_map_pans_and_zooms() {
    play("panAndZoom", &samples::shop().html());
}

#[test]
fn the_keyboard_walks_the_map() {
    play("keyboard", &samples::shop().html());
}

#[test]
fn a_finding_links_to_its_state_and_its_screenshot_enlarges() {
    play("finding", &samples::shop().html());
}

#[test]
fn a_large_map_opens_by_route_and_its_screens_are_named_and_found_by_their_headings() {
    play("byRoute", &samples::site().html());
}

#[test]
fn untried_controls_that_write_come_first_and_all_can_be_searched() {
    play("untried", &samples::shop_with_leftovers().html());
}

#[test]
fn two_thousand_states_open_and_can_be_searched() {
    play("large", &samples::large().html());
}

#[test]
fn a_very_long_chain_without_pictures_opens() {
    play("chain", &samples::chain().html());
}

#[test]
fn a_report_without_states_opens_without_errors() {
    play("empty", &Run::default().html());
}
