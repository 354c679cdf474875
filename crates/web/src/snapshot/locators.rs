//! Names each control: a key to find it again after a reload, a label for people, and a stable key
//! for baselines, which survives a refactoring of the markup.

use rustc_hash::FxHashMap;
use statewalk_core::baseline::{MAX_ROW, OWN, TYPED};
use statewalk_core::screen::mask;

use super::dom::{Affordance, Control, DomSnapshot, hint, id};
use super::tracer::Tracer;
use crate::origin::Origin;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Locator {
    /// Unique on the page, and free of counts and generated ids. Runs store it.
    pub key: String,
    /// The key for baselines, made only from what users can see. See
    /// [`PageModel::assign_stable_keys`](super::PageModel::assign_stable_keys).
    pub stable_key: Option<String>,
    /// Such as `button "Save"`.
    pub label: String,
    /// It is 1 for the first control with this label, 2 for the second, and so on.
    pub position: u32,
    /// The same, among those whose labels differ only by numbers.
    pub position_among_similar: u32,
}

/// A locator for each control: by test id, else role and name, else id or class, and position last.
pub(super) fn locate_all(dom: &DomSnapshot, origin: &Origin) -> Vec<Locator> {
    // Plain elements are counted apart, so that they do not shift any control's position.
    let mut counts: [[FxHashMap<String, u32>; 2]; 2] = Default::default();
    let locators = dom.controls.iter().map(|control| {
        let (key, label) = locate(control, dom.role(control), origin);
        let [keys, labels] = &mut counts[usize::from(control.is_certain())];
        let (position, position_among_similar) = (count(labels, &label), count(keys, &key));
        let key = format!(
            "{}{key} {position_among_similar}",
            if control.is_certain() { "" } else { "plain " }
        );
        let label = if position == 1 { label } else { format!("{label} ({})", ordinal(position)) };
        Locator { key, stable_key: None, label, position, position_among_similar }
    });
    locators.collect()
}

/// The key and the label, each without its position among equal ones.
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
        let position = if href.contains('#') { fragment.into() } else { origin.shorten(address) };
        key = format!("{key} to {}", mask::route(&position));
    }
    let called =
        (!name.is_empty()).then(|| quote(name)).or(test_id).or(hint).or_else(|| id(control));
    (key, called.map_or_else(|| noun.into(), |called| format!("{noun} {called}")))
}

pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Counts one more of `text`, and returns how many there are now.
pub(crate) fn count(counts: &mut FxHashMap<String, u32>, text: &str) -> u32 {
    *counts.entry(text.into()).and_modify(|count| *count += 1).or_insert(1)
}

pub(crate) fn ordinal(position: u32) -> String {
    let ending = match (position % 100, position % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{position}{ending}")
}

/// A stable key for each control, from its role and words. Most plain elements without words have
/// none.
pub(super) fn stable_keys(dom: &DomSnapshot, tracer: Option<&Tracer>) -> Vec<Option<String>> {
    let typed_rows = tracer.map(|tracer| typed_rows(dom, tracer)).unwrap_or_default();
    // Each row of typed text counts its own controls, so that it does not shift the positions of
    // others.
    let mut counts = FxHashMap::<Option<usize>, FxHashMap<String, u32>>::default();
    let keys = dom.controls.iter().map(|control| {
        let name = control.stable_name();
        let name = tracer.map_or(name.into(), |tracer| tracer.mark(name));
        // A nameless control gets a hint, since data would shift its position. If the hint changes,
        // the step is left unchecked and does not fail.
        let hint = hint(control).filter(|_| tracer.is_some() && name.is_empty());
        let key = match (key_of(control, dom.role(control), &name), hint) {
            (Some(key), Some(hint)) if control.is_certain() => format!("{key} {hint}"),
            // Only by id, since any other element of its class would shift its position.
            (None, Some(hint)) if hint.starts_with('#') => format!("element {hint}"),
            (key, _) => key?,
        };
        let mut rows = dom.rows_around(control.widget).take_while(|_| !typed_rows.is_empty());
        let row = rows.find_map(|(_, row)| typed_rows.get_key_value(&row));
        let is_typed = name.contains(OWN) || name.contains(TYPED);
        let key = match count(counts.entry(row.map(|(row, _)| *row)).or_default(), &key) {
            position if position == 1 || (is_typed && row.is_none()) => key,
            position => format!("{key} ({})", ordinal(position)),
        };
        Some(match row.filter(|_| !is_typed) {
            Some((_, mark)) => format!("{key} in a row of {mark}"),
            None => key,
        })
    });
    keys.collect()
}

fn key_of(control: &Control, role: &str, name: &str) -> Option<String> {
    let noun = match role {
        _ if control.is_page() => {
            return Some(if control.widget == 0 { "the page" } else { "a frame" }.into());
        }
        // A new wrapper would shift the positions of nameless elements. Those that reveal something
        // on hover are safe to count, since a wrapper does not.
        _ if control.is_anonymous() => {
            return control.uses.contains(&Affordance::Reveal).then(|| "a hover area".into());
        }
        _ if !control.is_certain() => "text",
        "" => "control",
        role => role,
    };
    let name = if control.is_virtual { name.into() } else { mask::words(name) };
    Some(format!("{noun} {}", quote(&name)))
}

/// By a row's widget, whether it shows text that this walk or another has typed.
fn typed_rows(dom: &DomSnapshot, tracer: &Tracer) -> FxHashMap<usize, &'static str> {
    let (mut lengths, mut marks) = (FxHashMap::<usize, usize>::default(), FxHashMap::default());
    for (widget, text) in &dom.text {
        let text = tracer.mark(text);
        let mark = [OWN, TYPED].into_iter().find(|mark| text.contains(mark));
        for (_, row) in dom.rows_around(*widget) {
            *lengths.entry(row).or_default() += 1;
            if let Some(mark) = mark.filter(|_| marks.get(&row) != Some(&OWN)) {
                marks.insert(row, mark);
            }
        }
    }
    marks.retain(|row, _| lengths[row] <= MAX_ROW);
    marks
}
