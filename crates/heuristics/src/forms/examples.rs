//! Text that follows the example that a page gives for a field, in whatever language.

use std::net::Ipv4Addr;

use super::field::Field;
use super::meaning::Meaning;
use super::scale::Scale;
use super::valid::Rules;
use super::{MADE_UP_SITE, hints, valid};
use crate::words::is_unspaced;

const MAX_LENGTH: usize = 40;
/// Shorter numbers in a hint are mostly limits, as in "at most 500".
const MIN_CODE_LENGTH: usize = 5;

/// None if the hints add nothing to [`valid::text`].
pub(super) fn text(field: &Field, serial: u32) -> Option<String> {
    let has_hints = [&field.placeholder, &field.label, &field.caption, &field.description];
    if !field.takes_text() || has_hints.iter().all(|hint| hint.is_empty()) {
        return None;
    }
    // The text beside a field stands in for a label that says nothing.
    let mut read = field.clone();
    if Meaning::of(field) == Meaning::Plain && !field.caption.is_empty() {
        read.label.clone_from(&field.caption);
    }
    if hints::formatted(&read, valid::START).is_none() {
        let formats = Field { label: field.description.replace('\n', " "), ..Field::default() };
        if hints::formatted(&formats, valid::START).is_some() {
            read.placeholder = formats.label;
        }
    }
    let by_hints = |serial| {
        let example = examples(field).find_map(|example| following(&read, &example, serial));
        example.unwrap_or_else(|| valid::text(&read, serial, ""))
    };
    let is_unchanged = read.label == field.label && read.placeholder == field.placeholder;
    if is_unchanged && examples(field).next().is_none() {
        return None;
    }
    (by_hints(0) != valid::text(field, 0, "")).then(|| by_hints(serial))
}

/// The surest first: what is marked as an example, a placeholder that is a value, and then anything
/// in a hint that looks like a code or an address.
fn examples(field: &Field) -> impl Iterator<Item = String> {
    let hints = [&field.placeholder, &field.caption, &field.label].map(String::as_str);
    let hints = hints.into_iter().chain(field.description.lines());
    let marked = hints.clone().filter_map(hints::marked_example).map(|it| without_remark(&it));
    let bare = is_a_value(field).then(|| unmasked(&field.placeholder));
    marked.chain(bare).chain(hints.filter_map(code_in))
}

/// What to enter for an example, if it suits the field.
fn following(field: &Field, example: &str, serial: u32) -> Option<String> {
    let meaning = Meaning::of(field);
    if let Some(scale) = Scale::of(field) {
        return scale.nearest(scale.read(example).filter(|_| scale.is_number())?);
    }
    let text = match meaning {
        Meaning::Password | Meaning::Email => return None,
        // An example address may be someone's, and the app might contact it.
        _ if is_address(example) => made_up_address(field, example, serial),
        Meaning::Url => return None,
        _ if example.chars().count() > MAX_LENGTH => return None,
        _ if meaning.is_digits() && !example.contains(char::is_numeric) => return None,
        Meaning::Unique(_) => valid::numbered(example, serial),
        _ => example.into(),
    };
    Rules::of(field).allow(&text).then_some(text)
}

pub(super) fn is_address(text: &str) -> bool {
    let is_host = |word: &str| {
        let top_level = word.rsplit_once('.').filter(|(name, _)| !name.is_empty()).map(|it| it.1);
        word.parse::<Ipv4Addr>().is_ok()
            || word == "localhost"
            || top_level.is_some_and(|top| top.len() > 1 && top.chars().all(char::is_alphabetic))
    };
    text.contains("://") || text.contains("::") || text.split([' ', '/', ':', '@']).any(is_host)
}

fn made_up_address(field: &Field, example: &str, serial: u32) -> String {
    if let Some((_, rest)) = example.split_once("://") {
        return format!("{MADE_UP_SITE}{}", rest.split_once('/').map_or("", |(_, path)| path));
    }
    let is_ip = example.split([':', '/']).next().is_some_and(|it| it.parse::<Ipv4Addr>().is_ok());
    let label = match example {
        _ if example.contains('@') => "email",
        _ if is_ip => "ip",
        _ if Meaning::of(field) == Meaning::Url => "url",
        _ => "domain",
    };
    valid::text(&Field { label: label.into(), ..Field::default() }, serial, "")
}

/// Whether the placeholder is itself something to enter, and not a label or an instruction.
fn is_a_value(field: &Field) -> bool {
    let text = field.placeholder.trim();
    let has_own_label = !field.caption.is_empty() || ![text, ""].contains(&field.label.as_str());
    let has_digits = text.contains(char::is_numeric) || text.contains("__") || text.contains("##");
    // Without case, only the length tells a name from a sentence.
    let is_short = text.chars().filter(|letter| !letter.is_ascii()).count() <= 7;
    let is_wordy = text.split(' ').any(|word| {
        word.chars().filter(|one| one.is_lowercase()).count() > 2
            && !word.contains(char::is_numeric)
    });
    let mixes_scripts = has_digits && text.contains(is_unspaced);
    (has_digits || (has_own_label && text.contains(char::is_alphabetic)))
        && is_short
        && !(is_wordy || mixes_scripts || text.ends_with(['?', '…', '.', ':']))
        && hints::marked_example(text).is_none()
        && hints::formatted(field, valid::START).is_none()
}

/// A mask such as `(___) ___-____` or `XXX-XXXX`, with digits in its gaps.
fn unmasked(text: &str) -> String {
    let is_gap = |letter| matches!(letter, '_' | '#' | 'X' | 'x');
    let is_mask = text.chars().all(|letter| is_gap(letter) || !letter.is_alphabetic());
    let mut digits = ('1'..='9').cycle();
    let filled = |letter| if is_mask && is_gap(letter) { digits.next() } else { Some(letter) };
    text.trim().chars().filter_map(filled).collect()
}

/// Without what follows in brackets or as a sentence, as in "10115 (five digits)".
fn without_remark(example: &str) -> String {
    let is_remark = |at: &usize| *at > 0 && example[*at..].contains(char::is_alphabetic);
    let end = [example.find('('), example.find(". ")].into_iter().flatten().filter(is_remark).min();
    unmasked(&example[..end.unwrap_or(example.len())])
}

/// The first word of a sentence that is an address, or has digits and is no range such as "8-20".
fn code_in(hint: &str) -> Option<String> {
    let words = hint.split(|letter: char| !letter.is_ascii_graphic() || "(),;\"".contains(letter));
    let mut words = words.map(|word| word.trim_end_matches(['.', ':', '!', '?']));
    let is_small = |number: &str| number.len() <= 3 && number.parse::<u16>().is_ok();
    let is_code = |word: &&str| {
        word.len() >= MIN_CODE_LENGTH
            && (word.contains(|one: char| one.is_ascii_digit()) || is_address(word))
            && !word.split_once('-').is_some_and(|(from, to)| is_small(from) && is_small(to))
    };
    words.find(is_code).map(str::to_owned)
}
