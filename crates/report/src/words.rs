//! Numbers, durations and phrases as people read them.

use std::borrow::Borrow;

/// With a comma between thousands.
pub(crate) fn number(value: u64) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", number(thousands), value % 1000),
    }
}

/// As [`number`]. Templates pass some values by reference.
pub(crate) fn amount(value: impl Borrow<usize>) -> String {
    number(*value.borrow() as u64)
}

/// `1 state`, `2,000 states`.
pub(crate) fn count(amount: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(amount as u64), if amount == 1 { "" } else { "s" })
}

pub(crate) fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match whole {
        0..10 => format!("{} s", (seconds * 10.0).round() / 10.0),
        10..120 => format!("{whole} s"),
        120..3600 => in_two_units(whole, "min", "s"),
        _ => in_two_units(whole / 60, "h", "min"),
    }
}

fn in_two_units(amount: u64, large: &str, small: &str) -> String {
    match amount % 60 {
        0 => format!("{} {large}", amount / 60),
        rest => format!("{} {large} {rest} {small}", amount / 60),
    }
}

/// From 0 to 100.
pub(crate) fn share(part: u64, whole: u64) -> f64 {
    100.0 * part.min(whole) as f64 / whole.max(1) as f64
}

pub(crate) fn percent(share: f64) -> String {
    format!("{share:.1}%")
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Cuts a list down to its first `most` items, and says how many went.
pub(crate) fn keep_first<T>(items: &mut Vec<T>, most: usize, noun: &str) -> Option<String> {
    let dropped = items.len().saturating_sub(most);
    items.truncate(most);
    (dropped > 0).then(|| count(dropped, &format!("more {noun}")))
}

/// The engine's reason for leaving a control untried, with the page's word for a state.
pub(crate) fn of_screens(reason: &str) -> String {
    let words = reason.split(' ').map(|word| match word {
        "state" => "screen",
        "states" => "screens",
        other => other,
    });
    Vec::from_iter(words).join(" ")
}

/// The pieces of a sentence, and whether each stood between backticks.
pub(crate) fn code_spans(text: &str) -> Vec<(&str, bool)> {
    match text.matches('`').count() % 2 {
        0 => text.split('`').zip([false, true].into_iter().cycle()).collect(),
        _ => vec![(text, false)],
    }
}

/// With an ellipsis in place of what is past `longest` characters.
pub(crate) fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}
