//! The names of nodes, and what the level `auto` makes of a dump.

use statewalk_core::screen::{Comparison, Level, Screen, compare};

use super::dump_of;

fn screen(nodes: &str) -> Screen {
    dump_of(&format!("<node>{nodes}</node>")).screen("com.acme", "com.acme.Main")
}

/// Whether the nodes are one state at `auto` with either word in place of `{}`.
fn is_one_state(nodes: &str, words: [&str; 2]) -> bool {
    let [one, other] = words.map(|word| screen(&nodes.replace("{}", word)));
    compare(&one, &other, Level::Auto) == Comparison::Same
}

#[test]
fn a_control_is_named_by_what_stays_the_same() {
    for (node, name) in [
        ("<node clickable='true' text=' Save ' content-desc='Saves'/>", "Save"),
        ("<node clickable='true' resource-id='a:id/fab' text='&#xf07a;'/>", ""),
        ("<node clickable='true' content-desc='🎂&#10;Birthday&#10;3 days'/>", "Birthday"),
        (
            "<node clickable='true'><node text='W'/><node text='Wi-Fi'/><node text='Off'/></node>",
            "Wi-Fi",
        ),
        (
            "<node clickable='true'><node clickable='true'><node text='Delete'/></node><node text='Milk'/></node>",
            "Milk",
        ),
        ("<node class='a.EditText' text='Ann' hint='Name' resource-id='a:id/first'/>", "Name"),
        (
            "<node class='a.EditText' text='Ann' content-desc='Ann' resource-id='a:id/first'/>",
            "first",
        ),
        ("<node class='a.EditText' text='Ann'><node text='Name'/></node>", "Name"),
        ("<node class='a.EditText' text='Ann'/>", ""),
        ("<node class='a.Switch' checkable='true' text='ON' resource-id='a:id/wifi'/>", ""),
        ("<node class='a.Spinner' content-desc='Unit'><node text='Miles'/></node>", "Unit"),
        ("<node scrollable='true'><node text='Milk'/></node>", ""),
    ] {
        assert_eq!(dump_of(node).name_of(0), name, "{node}");
    }
}

#[test]
fn what_fields_switches_and_displays_hold_makes_no_state() {
    for (nodes, words) in [
        ("<node class='a.EditText' clickable='true' text='{}'/>", ["", "Ann"]),
        ("<node class='a.CheckBox' checkable='true' checked='{}'/>", ["true", "false"]),
        ("<node class='a.TextView' text='{}'/>", ["0", "sin(1 + 2)"]),
        (
            "<node class='a.TextView' clickable='true' resource-id='a:id/formula' text='{}'/>",
            ["", "sin(1 + 2)"],
        ),
        ("<node class='a.TextView' long-clickable='true' text='{}'/>", ["1 + 2", "3 × 4 − 5"]),
        ("<node clickable='true'><node text='Theme'/><node text='{}'/></node>", ["Dark", "Light"]),
    ] {
        assert!(is_one_state(nodes, words), "{nodes}");
    }
}

#[test]
fn titles_tabs_and_buttons_that_come_alive_make_states() {
    let tab = "<node class='a.Tab' clickable='true' content-desc='Other'/>";
    for nodes in [
        "<node resource-id='a:id/toolbar'><node class='a.TextView' text='{}'/></node>",
        "<node resource-id='android:id/alertTitle' text='{}'/>",
        &format!(
            "<node class='a.Tab' selected='true'><node selected='true' text='{{}}'/></node>{tab}"
        ),
        "<node clickable='true' resource-id='a:id/{}'/>",
        "<node class='a.Button' clickable='true' enabled='{}'/>",
        "<node class='a.Tab' clickable='true' selected='{}' text='Inbox'/>",
    ] {
        assert!(!is_one_state(nodes, ["true", "false"]), "{nodes}");
    }
}

#[test]
fn a_screen_is_titled_by_its_toolbar_and_tab_or_else_its_activity() {
    let bar = "<node resource-id='a:id/action_bar'>\
        <node class='a.TextView' text='Mail'/><node class='a.TextView' text='3 unread'/></node>";
    let tab = "<node clickable='true' selected='true' text='Sent'/>";
    let titles = [bar, &[bar, tab].concat(), ""].map(|nodes| screen(nodes).title);
    assert_eq!(titles, ["Mail", "Mail: Sent", "Main"]);
}

#[test]
fn a_switch_has_a_value_that_no_literal_level_reads() {
    let [on, off] =
        [true, false].map(|is_on| screen(&format!("<node checkable='true' checked='{is_on}'/>")));
    assert_ne!(on.widgets[1].value, off.widgets[1].value);
    assert_eq!(compare(&on, &off, Level::Content), Comparison::Same);
}

#[test]
fn a_scrolling_list_of_data_is_a_feed_and_a_menu_or_form_is_not() {
    let row = |id: &str| format!("<node clickable='true'><node resource-id='{id}'/></node>");
    for (class, row, is_feed) in [
        ("a.RecyclerView", row("a:id/subject"), true),
        ("a.RecyclerView", row("android:id/title"), false),
        ("android.view.View", "<node class='android.view.View' clickable='true'/>".into(), true),
        ("a.ScrollView", "<node class='a.Button' clickable='true'/>".into(), false),
    ] {
        let list = format!("<node class='{class}' scrollable='true'>{}</node>", row.repeat(4));
        assert_eq!(screen(&list).widgets[1].is_feed, is_feed, "{list}");
    }
}
