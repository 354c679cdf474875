//! The widgets that take an event, what each is called, and which of them do harm.

use rustc_hash::FxHashMap;
use statewalk_core::screen::mask;
use statewalk_heuristics::forms::{Field, normalized};
use statewalk_heuristics::words::{IN_A_DANGER_ZONE, Topic, declines, message_topics, topics_in};

use super::geometry::is_on_screen;
use crate::parse::{Dump, Node};

const MAX_NAME_LENGTH: usize = 60;

pub(crate) struct Control {
    pub node: usize,
    /// What it says, if anything.
    pub name: String,
    /// For people: `"Save"`, `#fab` or `ImageButton (2)`.
    pub label: String,
    /// Like the label, but unique on its screen, and without numbers and times if it is unique so.
    pub key: String,
    pub takes_tap: bool,
    pub takes_long_press: bool,
}

pub(crate) fn controls_in(dump: &Dump) -> Vec<Control> {
    let mut controls = Vec::from_iter((0..dump.nodes.len()).filter_map(|node| control(dump, node)));
    let mut sharing_words = FxHashMap::<String, u32>::default();
    for control in &controls {
        *sharing_words.entry(mask::words(&control.name)).or_default() += 1;
    }
    let mut met = FxHashMap::<String, u32>::default();
    for control in &mut controls {
        let (node, words) = (&dump.nodes[control.node], mask::words(&control.name));
        let is_distinctive = !words.is_empty() && sharing_words[&words] == 1;
        control.label = display_name(node, &control.name);
        control.key =
            display_name(node, &if is_distinctive { words } else { mask::noise(&control.name) });
        let ordinal = *met.entry(control.key.clone()).and_modify(|met| *met += 1).or_insert(1);
        if ordinal > 1 {
            control.key += &format!(" ({ordinal})");
        }
        if ordinal > 1 && control.key.starts_with(&control.label) {
            control.label.clone_from(&control.key);
        }
    }
    controls
}

fn control(dump: &Dump, index: usize) -> Option<Control> {
    let node = &dump.nodes[index];
    // The rows of an AdapterView take its events, and do not always say so.
    let list = node.parent.map(|parent| &dump.nodes[parent]).filter(|parent| is_adapter(parent));
    let takes_tap = node.is_clickable || node.is_checkable || list.is_some();
    let takes_long_press = node.is_long_clickable || list.is_some_and(|it| it.is_long_clickable);
    let takes_any = takes_tap || takes_long_press || node.is_scrollable || node.is_field();
    if !(takes_any && node.is_enabled && is_on_screen(dump, index)) {
        return None;
    }
    // The text in a list changes as it scrolls.
    let name = if node.is_list() { node.description.clone() } else { dump.name_of(index) };
    let (label, key) = Default::default();
    Some(Control { node: index, name, label, key, takes_tap, takes_long_press })
}

impl Control {
    /// Whether the config means this one, by its name, hint or id.
    pub fn is_named(&self, dump: &Dump, wanted: &str) -> bool {
        let node = &dump.nodes[self.node];
        let wanted = normalized(wanted.trim_start_matches('#'));
        let names = [&*self.name, &node.text, &node.hint, &node.resource_id, node.id_name()];
        names.into_iter().any(|name| normalized(name) == wanted)
    }

    /// Without a value, so that it is typed into whatever it holds.
    pub fn as_field(&self, dump: &Dump) -> Field {
        let node = &dump.nodes[self.node];
        Field {
            kind: if node.is_password { "password" } else { "text" }.into(),
            label: self.name.clone(),
            id: node.id_name().into(),
            // Before Android 15, a dump has an empty field's hint only as its text.
            placeholder: if node.hint.is_empty() { &node.text } else { &node.hint }.clone(),
            ..Field::default()
        }
    }
}

fn is_adapter(node: &Node) -> bool {
    ["ListView", "GridView"].iter().any(|end| node.class.ends_with(end))
}

fn display_name(node: &Node, name: &str) -> String {
    match (name, node.id_name()) {
        ("", "") => node.class_name().into(),
        ("", id) => format!("#{id}"),
        _ => quote(name),
    }
}

pub(super) fn quote(text: &str) -> String {
    let mut shown = String::from_iter(text.chars().take(MAX_NAME_LENGTH));
    shown.extend((shown.len() < text.len()).then_some('…'));
    serde_json::Value::from(shown).to_string()
}

/// A window with more controls than this does more than ask one question.
const MAX_ANSWERS: usize = 4;

/// Why the control must not be used, if only the text around it tells: a dialog's, or a danger
/// zone's.
pub(super) fn harm_in_context(
    dump: &Dump,
    controls: &[Control],
    control: &Control,
) -> Option<&'static str> {
    let node = &dump.nodes[control.node];
    if node.is_scrollable || node.is_field() {
        return None;
    }
    let is_tapped = |at: usize| controls.iter().any(|it| it.node == at && it.takes_tap);
    let is_prose =
        |at: &usize| !dump.nodes[*at].text.is_empty() && !dump.path_to_root(*at).any(is_tapped);
    let prose = || (0..control.node).filter(is_prose);
    if controls.len() <= MAX_ANSWERS && controls.iter().any(|it| declines(&it.name, "")) {
        let question = Vec::from_iter(prose().map(|at| &*dump.nodes[at].text)).join("\n");
        let harm = message_topics(&question).harm();
        if harm.is_some() {
            return harm.filter(|_| !declines(&control.name, &question));
        }
    }
    let title = prose().rfind(|at| topics_in(&dump.nodes[*at].text).has(Topic::DangerZone))?;
    // The zone is the smallest part around its title that has a control after the title.
    let first = controls.iter().find(|it| it.node > title)?;
    let zone = dump
        .path_to_root(title)
        .find(|part| dump.path_to_root(first.node).any(|at| at == *part))?;
    let is_inside = dump.path_to_root(control.node).any(|at| at == zone);
    (is_inside && !declines(&control.name, "")).then_some(IN_A_DANGER_ZONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each part is a list of texts, of which those that end in "!" are buttons.
    fn avoided(parts: &[&[&'static str]]) -> Vec<String> {
        let start = |text: &str| {
            let (name, taps) = (text.trim_end_matches('!'), text.ends_with('!'));
            format!(
                r#"<node text="{name}" clickable="{taps}" enabled="true" bounds="[0,0][99,99]">"#
            )
        };
        let node = |text, children: String| format!("{}{children}</node>", start(text));
        let part = |texts: &&[&'static str]| {
            node("", texts.iter().map(|text| node(text, String::new())).collect())
        };
        let parts = Vec::from_iter(parts.iter().map(part));
        let xml = format!("<hierarchy>{}</hierarchy>", node("", parts.concat()));
        let dump = Dump::parse(xml.as_bytes()).unwrap();
        let controls = controls_in(&dump);
        let harmful = controls.iter().filter(|it| harm_in_context(&dump, &controls, it).is_some());
        harmful.map(|control| control.name.clone()).collect()
    }

    #[test]
    fn a_question_about_wiping_is_only_declined() {
        assert_eq!(avoided(&[&["Erase all data?"], &["Cancel!", "OK!"]]), ["OK"]);
        assert_eq!(avoided(&[&["Delete this note?"], &["Cancel!", "OK!"]]), [""; 0]);
    }

    #[test]
    fn a_danger_zone_ends_with_its_part_of_the_screen() {
        assert_eq!(avoided(&[&["Save!"], &["Danger zone", "Archive!"], &["Help!"]]), ["Archive"]);
    }
}
