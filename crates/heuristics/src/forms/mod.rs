//! Decides what to enter into the fields of a form. Start at [`Values::plan`].

mod awkward;
mod examples;
mod field;
mod hints;
mod meaning;
mod pattern;
mod remedies;
mod scale;
#[cfg(test)]
mod tests;
mod valid;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::words::{Topic, fold, topics_in};
pub use awkward::MARKER;
pub use field::{Choice, Entry, Field, Flavour};
use meaning::{Meaning, Side};
pub use remedies::{Remedy, is_a_complaint, remedies};
pub use valid::token_of;

/// How every made-up URL begins, once a browser has parsed it. No app asks for it by itself.
pub const MADE_UP_SITE: &str = "https://walker.example.com/";

/// A serial number in this range is put into all free text, and not only into values that must be
/// unique, so that a baseline can tell which run typed a text. Its token has eight digits.
pub const TRACED_SERIALS: Range<u32> = 10_000_000..99_999_000;

/// Replaces each word that statewalk has most likely typed, in this run or another.
pub fn replace_made_up<'t>(text: &'t str, by: impl Fn(&str) -> &'static str) -> Cow<'t, str> {
    let is_made_up = |word: &str| {
        let (stem, lower) =
            (word.trim_end_matches(|it: char| it.is_ascii_digit()), word.to_lowercase());
        let digits = word.len() - stem.len();
        lower.contains(meaning::PLAIN_TEXT)
            || lower.starts_with("wanderer")
            || word == "Neil"
            || (digits >= 3 && ["walker", "example"].iter().any(|it| stem.eq_ignore_ascii_case(it)))
            || (digits == 9 && stem.is_empty() && word.starts_with('1'))
            || (digits == 8 && stem.len() > 2 && stem.chars().all(char::is_alphabetic))
    };
    let words = || text.split_inclusive(|letter: char| !letter.is_alphanumeric());
    let bare = |piece: &'t str| piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
    if !words().map(bare).any(is_made_up) {
        return text.into();
    }
    let parts = words().flat_map(|piece| match bare(piece) {
        word if is_made_up(word) => [by(word), &piece[word.len()..]],
        _ => [piece, ""],
    });
    Cow::Owned(parts.collect())
}

/// Whether an email address is one that statewalk itself types.
pub fn is_made_up(email: &str) -> bool {
    email == awkward::ODD_EMAIL
        || email.starts_with("walker")
            && valid::EMAIL_HOSTS.iter().any(|host| email.ends_with(host))
}

/// The values that the config gives, with made-up ones for all other fields.
#[derive(Clone, Default)]
pub struct Values {
    given: BTreeMap<String, String>,
}

impl Values {
    pub fn new(given: BTreeMap<String, String>) -> Self {
        let keyed = given.into_iter().map(|(name, value)| (normalized(&name), value));
        Self { given: keyed.filter(|(key, _)| !key.is_empty()).collect() }
    }

    /// These values, with more under other names.
    pub fn and(&self, more: BTreeMap<String, String>) -> Self {
        let mut all = Self::new(more);
        all.given.extend(self.given.clone());
        all
    }

    /// One entry for each field, in order; None leaves it alone. A `serial` above 0 goes into
    /// the texts that a server may refuse to take twice.
    pub fn plan(&self, fields: &[Field], flavour: Flavour, serial: u32) -> Vec<Option<Entry>> {
        let mut plan: Vec<Option<Entry>> = Vec::with_capacity(fields.len());
        for (index, field) in fields.iter().enumerate() {
            let entry = match field.kind.as_str() {
                "checkbox" => self.tick(field, flavour),
                "radio" => self.radio(fields, index, flavour),
                "select" => self.select(field, flavour),
                "combobox" => match self.given(field) {
                    Some(given) => Some(Entry::Pick(Some(given.into()))),
                    None if flavour == Flavour::Brief && !field.required => None,
                    None => is_open(field, flavour).then_some(Entry::Pick(None)),
                },
                "file" => is_open(field, flavour).then_some(Entry::Upload),
                _ => {
                    match repeated_field(fields, index).filter(|_| !self.overrides(field, flavour))
                    {
                        Some(first) => repeat(&fields[first], &plan[first], field),
                        None => self.text(fields, index, flavour, serial).map(Entry::Text),
                    }
                }
            };
            plan.push(entry);
        }
        plan
    }

    /// Valid text for one field alone. It differs from what the field holds, so that editing
    /// changes something, unless the config gave it.
    pub fn text_for(&self, field: &Field) -> String {
        self.traced_text_for(field, 0)
    }

    /// The same, with the serial in it if that is one of [`TRACED_SERIALS`].
    pub fn traced_text_for(&self, field: &Field, serial: u32) -> String {
        let serial = if TRACED_SERIALS.contains(&serial) { serial } else { 0 };
        self.given(field).map_or_else(|| valid::text(field, serial, &field.value), str::to_owned)
    }

    /// Text for one field alone, which its constraints may refuse. None if the flavour does not
    /// apply to it.
    pub fn awkward_for(&self, field: &Field, flavour: Flavour) -> Option<String> {
        awkward::text(field, flavour)
    }

    /// Text for one field alone by the page's hints, if they ask for other than the valid text.
    pub fn hinted_for(&self, field: &Field) -> Option<String> {
        examples::text(field, 0).filter(|_| !self.is_given(field))
    }

    pub fn is_given(&self, field: &Field) -> bool {
        self.given(field).is_some()
    }

    fn given(&self, field: &Field) -> Option<&str> {
        let names = [&field.label, &field.name, &field.id, &field.placeholder];
        names.into_iter().find_map(|name| self.given.get(&normalized(name))).map(String::as_str)
    }

    fn overrides(&self, field: &Field, flavour: Flavour) -> bool {
        matches!(flavour, Flavour::Valid | Flavour::Brief | Flavour::Full | Flavour::Hinted)
            && self.is_given(field)
    }

    fn text(
        &self,
        fields: &[Field],
        index: usize,
        flavour: Flavour,
        serial: u32,
    ) -> Option<String> {
        let field = &fields[index];
        let awkward = awkward::submittable_text(field, flavour);
        let hinted = || (flavour == Flavour::Hinted).then(|| examples::text(field, serial))?;
        awkward.or_else(|| self.given(field).map(str::to_owned)).or_else(hinted).or_else(|| {
            // Sending another walk's text again would not show whether an edit is saved.
            let is_of_another_walk = TRACED_SERIALS.contains(&serial)
                && matches!(Meaning::of(field), Meaning::Plain | Meaning::Unique(_))
                && replace_made_up(&field.value, |_| "") != field.value
                && !field.value.contains(&token_of(serial));
            if !is_open(field, flavour) && !is_of_another_walk {
                return None;
            }
            let bounded = within_span(fields, index).filter(|_| flavour != Flavour::Full);
            // What is invalid, or is to be replaced, is not typed again.
            Some(valid::text(bounded.as_ref().unwrap_or(field), serial, &field.value))
        })
    }

    fn tick(&self, field: &Field, flavour: Flavour) -> Option<Entry> {
        let is_ticked = !field.value.is_empty();
        let wanted = self.given(field).and_then(parse_bool).unwrap_or_else(|| {
            is_ticked || field.required || flavour == Flavour::Full || meaning::asks_consent(field)
        });
        (wanted != is_ticked).then_some(Entry::Tick(wanted))
    }

    fn radio(&self, fields: &[Field], index: usize, flavour: Flavour) -> Option<Entry> {
        let field = &fields[index];
        let group = fields.iter().enumerate();
        let group = group.filter(|(_, other)| other.kind == "radio" && other.name == field.name);
        let configured =
            group.clone().find(|(_, radio)| self.configured_state(radio) == Some(true));
        let mut allowed = group.filter(|(_, radio)| self.configured_state(radio) != Some(false));
        let (chosen, _) = configured.or_else(|| match flavour {
            Flavour::Full => allowed.next_back(),
            _ => allowed.clone().find(|(_, radio)| !radio.value.is_empty()).or(allowed.next()),
        })?;
        (chosen == index && field.value.is_empty()).then_some(Entry::Tick(true))
    }

    /// Whether the config wants this radio on. It may map the group's name to a radio's label or id,
    /// or one radio to true or false.
    fn configured_state(&self, radio: &Field) -> Option<bool> {
        if self.given.is_empty() {
            return None;
        }
        let names = [normalized(&radio.label), normalized(&radio.id)];
        let own = names.iter().find_map(|name| parse_bool(self.given.get(name)?));
        own.or_else(|| {
            let wanted = normalized(self.given.get(&normalized(&radio.name))?);
            let is_same_bool =
                parse_bool(&wanted).is_some() && parse_bool(&wanted) == parse_bool(&radio.label);
            (names.contains(&wanted) || is_same_bool).then_some(true)
        })
    }

    fn select(&self, field: &Field, flavour: Flavour) -> Option<Entry> {
        match self.given(field).and_then(|wanted| choice_named(field, wanted)) {
            Some(choice) => choose(field, choice),
            None => usual_choice(field, flavour == Flavour::Full),
        }
    }
}

/// A name as the config may write it: in any case, and without a closing colon or asterisk.
pub fn normalized(name: &str) -> String {
    let words: Vec<_> = name.split_whitespace().collect();
    words.join(" ").trim_end_matches([':', '*', ' ']).to_lowercase()
}

fn parse_bool(text: &str) -> Option<bool> {
    match normalized(text).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn is_open(field: &Field, flavour: Flavour) -> bool {
    flavour == Flavour::Full || field.needs_filling()
}

/// The earlier password or email that this field asks for again.
fn repeated_field(fields: &[Field], index: usize) -> Option<usize> {
    let meaning = Meaning::of(&fields[index]);
    let is_current = |field: &Field| {
        let names = [&field.autocomplete, &field.label, &field.name, &field.id];
        names.into_iter().any(|name| topics_in(name).has(Topic::CurrentPassword))
    };
    let repeats = match meaning {
        Meaning::Password => !is_current(&fields[index]),
        Meaning::Email => meaning::asks_again(&fields[index]),
        _ => false,
    };
    let is_alike =
        |other: &Field| other.takes_text() && Meaning::of(other) == meaning && !is_current(other);
    repeats.then(|| fields[..index].iter().rposition(is_alike))?
}

fn repeat(first: &Field, entry: &Option<Entry>, again: &Field) -> Option<Entry> {
    entry.clone().or_else(|| (first.value != again.value).then(|| Entry::Text(first.value.clone())))
}

/// One end of a span, bounded by what its neighbour, the other end, already holds.
fn within_span(fields: &[Field], index: usize) -> Option<Field> {
    let field = &fields[index];
    let scale = scale::Scale::of(field)?;
    let side = Side::of(field)?;
    let other =
        fields.get(if side == Side::Start { index + 1 } else { index.checked_sub(1)? })?;
    let is_other_end = other.kind == field.kind && Side::of(other).is_some_and(|its| its != side);
    let point = scale.read(&other.value).filter(|_| is_other_end && !other.is_invalid)?;
    let is_within =
        scale.min.is_none_or(|min| min <= point) && scale.max.is_none_or(|max| point <= max);
    let bound = scale.nearest(point).filter(|_| is_within)?;
    Some(match side {
        Side::Start => Field { max: bound, ..field.clone() },
        Side::End => Field { min: bound, ..field.clone() },
    })
}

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

fn usual_choice(field: &Field, wants_last: bool) -> Option<Entry> {
    let is_real =
        |choice: &&Choice| !is_placeholder(choice) && topics_in(&choice.label).harm().is_none();
    let mut real = field.choices.iter().filter(is_real);
    if wants_last {
        return real.next_back().and_then(|last| choose(field, last));
    }
    let is_settled = !field.is_invalid && real.clone().any(|choice| choice.value == field.value);
    real.next().filter(|_| !is_settled).map(|first| Entry::Choose(first.index))
}

fn choice_named<'a>(field: &'a Field, wish: &str) -> Option<&'a Choice> {
    let wish = wish.trim().to_lowercase();
    let is_wished = |text: &str| text.trim().to_lowercase() == wish;
    let by_label = field.choices.iter().find(|choice| is_wished(&choice.label));
    by_label.or_else(|| field.choices.iter().find(|choice| is_wished(&choice.value)))
}

/// The entry that selects the choice, or `None` if it is already selected.
fn choose(field: &Field, choice: &Choice) -> Option<Entry> {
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
