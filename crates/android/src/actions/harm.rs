//! Finds the controls whose harm only the text around them tells: a dialog's, or a danger zone's.

use statewalk_heuristics::words::{IN_A_DANGER_ZONE, Topic, declines, message_says, says};

use super::Control;
use crate::parse::Dump;

/// A window with more controls than this does more than ask one question.
const MAX_ANSWERS: usize = 4;

/// Why the control must not be used, if it must not.
pub(super) fn from_context(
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
        let harm = message_says(&question).harm();
        if harm.is_some() {
            return harm.filter(|_| !declines(&control.name, &question));
        }
    }
    let title = prose().rfind(|at| says(&dump.nodes[*at].text).has(Topic::DangerZone))?;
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
    use crate::actions::controls_in;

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
        let harmful = controls.iter().filter(|it| from_context(&dump, &controls, it).is_some());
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
