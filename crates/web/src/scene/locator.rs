//! Names each control twice: for finding it again after a reload, and for people.

use rustc_hash::FxHashMap;
use statewalk_core::screen::mask;

use super::{Control, Reading};
use crate::site::Origin;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Locator {
    /// Unique on the page, and free of counts and generated ids. Runs store it.
    pub key: String,
    /// The same, by nothing that users cannot see. See [`Scene::give_lasting_keys`](super::Scene::give_lasting_keys).
    pub lasting_key: Option<String>,
    /// Such as `button "Save"`.
    pub label: String,
    /// 1 for the first control with this label, 2 for the second, and so on.
    pub place: u32,
    /// The same, among those whose labels differ only by numbers.
    pub place_among_kin: u32,
}

/// A locator for each control: by test id, else role and name, else id or class, and position last.
pub(super) fn locate_all(reading: &Reading, origin: &Origin) -> Vec<Locator> {
    // Plain elements are counted apart, so that they move no control's place.
    let mut counts: [[FxHashMap<String, u32>; 2]; 2] = Default::default();
    let locators = reading.controls.iter().map(|control| {
        let (key, label) = locate(control, reading.role(control), origin);
        let [keys, labels] = &mut counts[usize::from(control.is_sure())];
        let (place, place_among_kin) = (count(labels, &label), count(keys, &key));
        let key =
            format!("{}{key} {place_among_kin}", if control.is_sure() { "" } else { "plain " });
        let label = if place == 1 { label } else { format!("{label} ({})", ordinal(place)) };
        Locator { key, lasting_key: None, label, place, place_among_kin }
    });
    locators.collect()
}

/// The key and the label, each without the place among its like.
fn locate(control: &Control, role: &str, origin: &Origin) -> (String, String) {
    if control.is_page() {
        let noun = if control.widget == 0 { "page" } else { "frame" };
        return (noun.into(), format!("the {noun}"));
    }
    let name = control.name.as_str();
    let noun = if role.is_empty() { &control.tag } else { role };
    let test_id = control.test_id.as_ref().map(|id| format!("[test id {}]", quote(id)));
    let hint = hint(control);
    let mut key = match (&control.test_id, &hint) {
        // Its number is all that tells such a row from the one that was in its place.
        _ if control.is_virtual && !name.is_empty() => format!("{noun} {}", quote(name)),
        (Some(id), _) => format!("{noun} test-id={}", mask::words(&id.replace(['-', '_'], " "))),
        (None, Some(hint)) if name.is_empty() => format!("{noun} {hint}"),
        _ => format!("{noun} {}", quote(&mask::words(name))),
    };
    if let Some(href) = control.href.as_deref().filter(|href| href.starts_with("http")) {
        // A link within the page is the same link on every page.
        let (address, fragment) = href.split_once('#').unwrap_or((href, ""));
        let place = if href.contains('#') { fragment.into() } else { origin.shorten(address) };
        key = format!("{key} to {}", mask::route(&place));
    }
    let called =
        (!name.is_empty()).then(|| quote(name)).or(test_id).or(hint).or_else(|| id(control));
    (key, called.map_or_else(|| noun.into(), |called| format!("{noun} {called}")))
}

/// What tells a nameless control from others, if anything does that will be there next time.
pub(super) fn hint(control: &Control) -> Option<String> {
    let field_name = control.field_name.as_deref().filter(|name| mask::is_written_by_hand(name));
    if field_name.is_some() || control.takes_text {
        // Frameworks generate the ids of fields, to tie labels to them.
        return field_name.map(|name| format!("[name={name}]"));
    }
    let class =
        control.classes.split_whitespace().next().filter(|class| mask::is_written_by_hand(class));
    id(control).or_else(|| Some(format!(".{}", class?)))
}

fn id(control: &Control) -> Option<String> {
    control.id.as_deref().filter(|id| mask::is_written_by_hand(id)).map(|id| format!("#{id}"))
}

pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Counts one more of `text`, and returns how many there are now.
pub(crate) fn count(counts: &mut FxHashMap<String, u32>, text: &str) -> u32 {
    *counts.entry(text.into()).and_modify(|count| *count += 1).or_insert(1)
}

pub(crate) fn ordinal(place: u32) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}
