//! Each kind of control, gesture, form and dialog is worked with default settings.

use super::explore;
use super::goal::{goals, reach, reach_on};
use super::server::Server;

goals! { "reach":
    a_delegated_handler_is_found_by_its_pointer_cursor => "delegated_pointer",
    a_delegated_handler_is_found_without_a_pointer_cursor => "delegated_plain",
    an_open_shadow_root_is_entered => "open_shadow",
    a_closed_shadow_root_is_entered => "closed_shadow",
    slotted_controls_are_clicked => "slot",
    a_frame_is_entered => "frame",
    a_frame_in_a_frame_far_down_is_entered => "nested_frames",
    a_ring_is_clicked_on_its_stroke => "svg_ring",
    a_thin_bent_line_is_clicked_on_its_stroke => "svg_line",
    a_control_far_down_inner_scrollers_is_clicked => "inner_scroller",
    a_virtual_list_is_scrolled_to_its_end => "virtual_list",
    a_popup_is_entered => "popup",
    a_new_tab_is_entered => "new_tab",
    a_canvas_is_clicked_away_from_its_centre => "canvas_click",
    a_canvas_is_drawn_on => "canvas_stroke",

    what_a_script_shows_on_hover_is_clicked => "hover_script",
    a_menu_of_css_alone_is_opened_two_levels_deep => "hover_css",
    text_is_double_clicked => "double_click",
    a_context_menu_is_opened => "right_click",
    a_touch_target_is_tapped => "touch_tap",
    a_button_is_held_down => "long_press",
    an_area_of_an_image_map_is_clicked => "image_map",
    a_redirect_by_a_meta_element_is_waited_for => "redirect_meta",
    a_redirect_by_a_timer_is_waited_for => "redirect_timer",
    a_carousel_is_swiped => "touch_swipe",
    a_handle_is_dragged => "pointer_drag",
    the_wheel_is_turned_up_as_well_as_down => "wheel",
    arrows_are_pressed_where_the_document_listens => "arrow_keys",
    arrows_are_pressed_where_a_handler_names_one_key_and_looks_up_the_others => "key_table",
    arrows_are_pressed_on_a_widget_that_listens => "focused_keys",
    escape_is_pressed => "escape_key",
    a_declared_shortcut_is_pressed => "key_shortcut",
    meta_is_pressed_where_a_handler_reads_only_that => "meta_key",
    text_in_an_editor_is_selected => "select_text",
    the_back_button_is_pressed => "back",
    the_page_is_reloaded => "reload",

    each_type_of_field_gets_a_valid_value => "form_types",
    patterns_are_matched => "form_pattern",
    ranges_steps_and_lengths_are_kept => "form_limits",
    required_selects_radios_and_checkboxes_are_set => "form_choices",
    a_strong_password_is_repeated => "form_password",
    names_and_labels_guide_the_values => "form_labels",
    fields_without_a_form_element_are_filled_together => "form_without_element",
    enter_is_pressed_once_the_page_has_taken_in_the_text => "enter_after_typing",
    a_field_is_also_sent_empty => "form_empty",
    an_option_of_a_combobox_is_chosen => "combobox",
    an_editable_element_is_typed_into => "editable",
    an_upload_is_a_valid_image_of_the_accepted_type => "upload_image",
    a_chooser_that_a_button_opens_gets_a_valid_file => "upload_by_button",
    an_input_that_takes_any_file_also_gets_one_of_the_wrong_type => "upload_wrong_type",

    a_confirm_is_accepted => "confirm_accepted",
    a_confirm_is_dismissed => "confirm_dismissed",
    a_prompt_gets_text => "prompt",

    the_result_of_a_slow_request_belongs_to_its_action => "late_request",
    the_result_of_a_timer_belongs_to_its_action => "late_timer",
    the_result_of_a_worker_belongs_to_its_action => "late_worker",
    a_late_result_is_not_taken_for_a_clocks_tick => "late_beside_a_clock",

    the_odd_control_among_3000_lookalikes_is_found => "lookalikes",
}

#[test]
fn a_form_is_also_sent_with_a_file_of_the_wrong_type() {
    let ran = explore(&Server::start().url("reach/upload_wrong_type_in_form.html"), &[]).exits(1);
    let findings = ran.findings();
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert!(finding.contains("choosing a text file"), "{finding}");
    let mut tried = ran.summary["categories"].as_object().unwrap().keys();
    assert!(tried.any(|label| label.ends_with(r#"click button "Save", choosing a text file"#)));
}

#[test]
fn a_card_is_dropped_on_its_target() {
    super::not_in_firefox!("its synthesized mouse does not complete an HTML drag and drop");
    reach_on("reach/drag_and_drop");
}

#[test]
fn a_canvas_is_drawn_on_with_each_tool_as_soon_as_that_is_chosen() {
    let ran = reach(&Server::start().url("reach/canvas_tools.html"), &["--actions", "80"]);
    let steps = ran.summary["findings"][0]["steps"].as_array().unwrap();
    assert_eq!(steps.last().unwrap(), "drag across canvas with div \"Crop\"");
}

#[test]
fn a_wizard_of_seven_steps_is_finished_though_most_buttons_start_it_over() {
    let ran = reach_on("reach/wizard");
    assert!(ran.summary["findings"][0]["steps"].as_array().unwrap().len() >= 7);
}

#[test]
fn awkward_values_come_after_a_valid_one() {
    let server = Server::start();
    reach(&server.url("reach/form_awkward.html"), &[]);
    let requests = server.requests();
    let first = requests.iter().find_map(|target| target.strip_prefix("/status/200/saved?"));
    let first = first.unwrap().replace("%20", " ");
    assert!(!first.trim().is_empty() && !first.contains(['%', '\'']), "{first:?} came first");
}

#[test]
fn a_frame_of_another_site_is_entered_only_if_its_origin_is_allowed() {
    let (app, other) = (Server::start(), Server::start());
    let url = app.url(&format!("site/foreign_frame.html?other={}/", other.other_site()));
    assert_eq!(explore(&url, &[]).exits(0).findings(), [""; 0]);
    reach(&url, &["--allow-origin", &other.other_site()]);
}
