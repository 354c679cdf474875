//! How Maestro finds a widget.

use statewalk_heuristics::secrets::MARK;

use super::text::{regex_literal, yaml};
use crate::parse::{Dump, Node};

/// What the navigation bar's buttons are called in English.
const SYSTEM_BUTTONS: [&str; 5] = ["back", "home", "overview", "recent apps", "recents"];

/// The best selector, in YAML's flow style: words or an id that only this widget has, or failing
/// that, one with an index. `None` if it has neither.
pub(super) fn selector_for(dump: &Dump, index: usize) -> Option<String> {
    let node = &dump.nodes[index];
    let by_id = (!node.resource_id.is_empty()).then(|| {
        let keys = format!("id: {}", yaml(&regex_literal(&node.resource_id)));
        ranked(dump, index, &keys, |other| other.resource_id == node.resource_id)
    });
    let by_words = words_for(dump, index).map(|(holder, words)| {
        let lower = words.to_lowercase();
        let says_it = |other: &Node| {
            [&other.text, &other.description, &other.hint]
                .iter()
                .any(|own| own.to_lowercase() == lower)
        };
        // Maestro searches the system's windows too, whose widgets have ids of their own.
        let own_id = &dump.nodes[holder].resource_id;
        let id = match own_id.as_str() {
            // In Maestro's multiline mode, `^$` does not match an empty id.
            "" => SYSTEM_BUTTONS.contains(&&*lower).then(|| r"\A\z".to_owned()),
            own => Some(regex_literal(own)),
        };
        let and_id = id.as_ref().map(|id| format!(", id: {}", yaml(id))).unwrap_or_default();
        let keys = format!("text: {}{and_id}", yaml(&regex_literal(words)));
        ranked(dump, holder, &keys, |other| {
            says_it(other) && (id.is_none() || other.resource_id == *own_id)
        })
    });
    // What a field says changes as it is typed in.
    let in_order = if node.is_field() { [by_id, by_words] } else { [by_words, by_id] };
    in_order.into_iter().flatten().min_by_key(|(is_shared, _)| *is_shared).map(|(_, yaml)| yaml)
}

/// Its own words, or those of the first widget inside it on which a touch would reach it.
fn words_for(dump: &Dump, index: usize) -> Option<(usize, &str)> {
    let passes_touches_on = |inner: &usize| {
        dump.path_to_root(*inner).find(|at| *at == index || dump.nodes[*at].is_clickable)
            == Some(index)
    };
    let end = if dump.nodes[index].is_list() { index + 1 } else { dump.nodes.len() };
    (index..end).filter(passes_touches_on).find_map(|holder| {
        let Node { hint, description, text, .. } = &dump.nodes[holder];
        let words = [hint, description, text].into_iter().find(|words| is_public(words))?;
        Some((holder, words.as_str()))
    })
}

pub(super) fn is_public(words: &str) -> bool {
    !words.trim().is_empty() && !words.contains(MARK)
}

/// Whether others match too, and the selector. Maestro counts matches from the top left.
fn ranked(
    dump: &Dump,
    index: usize,
    keys: &str,
    matches: impl Fn(&Node) -> bool,
) -> (bool, String) {
    let place = |node: &Node| (node.bounds.top, node.bounds.left);
    let all = Vec::from_iter(dump.nodes.iter().filter(|node| matches(node)).map(place));
    let before = all.iter().filter(|other| **other < place(&dump.nodes[index])).count();
    let counted = if all.len() > 1 { format!(", index: {before}") } else { String::new() };
    (all.len() > 1, format!("{{ {keys}{counted} }}"))
}
