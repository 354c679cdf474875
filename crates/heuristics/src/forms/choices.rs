//! Which of a select's options to choose.

use super::{Choice, Entry, Field};
use crate::words::{fold, says};

/// How options that only ask for a choice begin.
const PROMPTS: [&str; 24] = [
    "select",
    "choose",
    "please",
    "pick",
    "bitte",
    "wahlen",
    "choisir",
    "choisissez",
    "selectionnez",
    "seleccione",
    "elige",
    "selecione",
    "seleziona",
    "kies",
    "wybierz",
    "valj",
    "vyberte",
    "seciniz",
    "выберите",
    "оберіть",
    "pilih",
    "選択してください",
    "请选择",
    "請選擇",
];

pub(super) fn usual(field: &Field, wants_last: bool) -> Option<Entry> {
    let is_real =
        |choice: &&Choice| !is_placeholder(choice) && says(&choice.label).harm().is_none();
    let mut real = field.choices.iter().filter(is_real);
    if wants_last {
        return real.next_back().and_then(|last| choose(field, last));
    }
    let is_settled = !field.is_invalid && real.clone().any(|choice| choice.value == field.value);
    real.next().filter(|_| !is_settled).map(|first| Entry::Choose(first.index))
}

pub(super) fn named<'a>(field: &'a Field, wish: &str) -> Option<&'a Choice> {
    let wish = wish.trim().to_lowercase();
    let is_wished = |text: &str| text.trim().to_lowercase() == wish;
    let by_label = field.choices.iter().find(|choice| is_wished(&choice.label));
    by_label.or_else(|| field.choices.iter().find(|choice| is_wished(&choice.value)))
}

/// None if it is chosen already.
pub(super) fn choose(field: &Field, choice: &Choice) -> Option<Entry> {
    (field.is_invalid || choice.value != field.value).then_some(Entry::Choose(choice.index))
}

fn is_placeholder(choice: &Choice) -> bool {
    let label = choice.label.trim();
    let is_prompt =
        || fold(label).split_whitespace().next().is_some_and(|word| PROMPTS.contains(&word));
    choice.value.is_empty()
        || label.starts_with("--")
        || label.chars().all(|letter| "-–—…. ".contains(letter)) && choice.index == 0
        || choice.index == 0 && is_prompt()
}
