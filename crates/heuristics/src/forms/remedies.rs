//! What to enter into a field that the app has refused, judged by its complaint.

use serde::{Deserialize, Serialize};

use super::field::{Field, MAX_TEXT};
use super::meaning::{Meaning, PLAIN_TEXT};
use super::{examples, hints, valid};
use crate::words::{Topic, fold, needle, topics_in};

const CHARACTERS: &str = "character, characters, chars, letters, long, zeichen, caractères, \
    caracteres, caratteri, tekens, znaków, символов, 文字, 字符, 자";
const DIGITS: &str =
    "digit, digits, ziffern, chiffres, dígitos, cifre, cijfers, cyfr, цифр, 桁, 位";
const NUMBERS: &str = "number, numeric, integer, zahl, nombre, número, numero, getal, число, 数字";
const CAPITALS: &str = "uppercase, upper case, capital, capitals, großbuchstaben, majuscules";
const LETTERS: &str = "letters, letter, alphabetic, buchstaben, lettres, letras";
const BEGINNINGS: [&str; 4] = ["start with ", "starts with ", "begin with ", "begins with "];
const ENDINGS: [&str; 3] = ["end with ", "ends with ", "end in "];
const CHOICES: [&str; 2] = ["one of", "either "];

/// Its JSON is part of the keys of steps, which runs and baselines store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    /// This stem with a number that no earlier form has sent, in this run or another.
    Unique(String),
    /// For a box or a select that the markup does not say is required.
    Choose,
    /// Empty text clears the field.
    Enter(String),
}

impl Remedy {
    /// Whatever shape the field's text has was good enough to be looked up, so that is kept.
    pub fn unique_for(field: &Field) -> Self {
        match Meaning::of(field) {
            Meaning::Email | Meaning::Url => Self::Unique(String::new()),
            _ => Self::Unique(field.value.trim_end_matches(char::is_numeric).into()),
        }
    }

    /// As the config would give it. `serial` must be new to the server.
    pub fn value_for(&self, field: &Field, serial: u32) -> String {
        match self {
            Self::Enter(text) => text.clone(),
            Self::Choose => field.choices.last().map_or("true".into(), |it| it.label.clone()),
            Self::Unique(_) if Meaning::of(field) == Meaning::Email => {
                valid::text(field, serial, "")
            }
            Self::Unique(_) if Meaning::of(field) == Meaning::Url => {
                format!("{}{serial}", super::MADE_UP_SITE)
            }
            Self::Unique(stem) => {
                let number = serial.to_string();
                valid::cut(stem, field.lengths().1.saturating_sub(number.len())) + &number
            }
        }
    }
}

/// Whether a message says that something is wrong with what was entered.
pub fn is_a_complaint(message: &str) -> bool {
    topics_in(message).has_any(&[Topic::Complaint, Topic::Taken, Topic::Unknown])
}

/// What to try, the likeliest first. `names` are those that the app has shown or been given.
pub fn remedies(field: &Field, complaint: &str, names: &[String]) -> Vec<Remedy> {
    if !field.takes_text() {
        return Vec::from_iter((field.kind != "file").then_some(Remedy::Choose));
    }
    let topics = topics_in(complaint);
    let is_unknown = topics.has(Topic::Unknown);
    let known = names.iter().filter(|_| is_unknown).cloned();
    let texts = known.chain(by_shape(field, complaint)).chain(by_numbers(field, complaint));
    let texts = texts.chain(by_words(field, complaint)).chain((!field.required).then(String::new));
    let texts = texts.filter(|text| *text != field.value && text.len() <= field.lengths().1);
    let texts = texts.filter(|text| is_nobodys(text));
    let unique = (topics.has(Topic::Taken) && !is_unknown).then(|| Remedy::unique_for(field));
    unique.into_iter().chain(texts.map(Remedy::Enter)).collect()
}

/// The app might contact an address, so only those at the host that is kept for examples will do.
fn is_nobodys(text: &str) -> bool {
    let host =
        text.rsplit("://").next().and_then(|rest| rest.split('/').next()?.rsplit('@').next());
    !examples::is_address(text)
        || host.is_some_and(|host| host == "example.com" || host.ends_with(".example.com"))
}

fn mentions(complaint: &str, phrases: &str) -> bool {
    let folded = fold(complaint);
    phrases.split(',').any(|phrase| folded.contains(&needle(phrase)))
}

/// By an example, a format, a list of choices, or how the text must begin or end.
fn by_shape(field: &Field, complaint: &str) -> Vec<String> {
    let word_after = |marks: &[&str]| {
        let lower = complaint.to_ascii_lowercase();
        let rest = marks.iter().find_map(|mark| Some(&complaint[lower.find(mark)? + mark.len()..]));
        let word = rest?.trim_start_matches(':').split([' ', ',']).find(|word| !word.is_empty())?;
        Some(word.trim_matches(['"', '\'', '“', '”', '‘', '’']).trim_end_matches(['.', '"', '\'']))
    };
    let explained = Field { description: complaint.into(), ..field.clone() };
    let digits = numbers_in(complaint).last().filter(|_| mentions(complaint, DIGITS));
    let rest = digits.map_or(field.value.clone(), |count| fitted("1234567890", count));
    let texts = [
        word_after(&BEGINNINGS).map(|start| format!("{start}{rest}")),
        word_after(&ENDINGS).map(|end| format!("{rest}{end}")),
        word_after(&CHOICES).map(str::to_owned),
        hints::formatted(&Field { label: complaint.into(), ..Field::default() }, valid::START),
        examples::text(&explained, 0)
            .filter(|text| Some(text) != examples::text(field, 0).as_ref()),
    ];
    texts.into_iter().flatten().collect()
}

/// By the limits that it names, on the length or on the value.
fn by_numbers(field: &Field, complaint: &str) -> Vec<String> {
    let limits = numbers_in(complaint).filter(|limit| limit.to_string() != field.value);
    let stem = if Meaning::of(field) == Meaning::Password { "Walk-2-states!" } else { PLAIN_TEXT };
    if mentions(complaint, DIGITS) {
        limits.map(|count| fitted("1234567890", count)).collect()
    } else if mentions(complaint, CHARACTERS) || mentions(complaint, LETTERS) {
        let cased = |text: String| {
            if mentions(complaint, CAPITALS) && stem == PLAIN_TEXT {
                text.to_uppercase()
            } else {
                text
            }
        };
        limits.map(|count| cased(fitted(stem, count))).collect()
    } else {
        let around = |limit: usize| [limit, limit.saturating_add(1), limit.saturating_sub(1)];
        limits.flat_map(around).map(|number| number.to_string()).collect()
    }
}

/// By the kind of value that it asks for.
fn by_words(field: &Field, complaint: &str) -> Vec<String> {
    let asked = valid::text(&Field { label: complaint.into(), ..Field::default() }, 0, "");
    let letters = String::from_iter(field.value.chars().filter(|one| one.is_alphabetic()));
    let texts = [
        mentions(complaint, CAPITALS).then(|| field.value.to_uppercase()),
        mentions(complaint, LETTERS).then_some(letters),
        mentions(complaint, NUMBERS).then(|| "2".into()),
        (asked != PLAIN_TEXT || field.value.is_empty()).then_some(asked),
    ];
    texts.into_iter().flatten().filter(|text| !text.is_empty()).collect()
}

fn numbers_in(text: &str) -> impl Iterator<Item = usize> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

fn fitted(stem: &str, length: usize) -> String {
    stem.chars().cycle().take(length.min(MAX_TEXT)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(value: &str, complaint: &str) -> Remedy {
        let field = Field { kind: "text".into(), value: value.into(), ..Field::default() };
        remedies(&field, complaint, &["Mabel".into()]).remove(0)
    }

    #[test]
    fn the_first_remedy_does_what_the_complaint_asks() {
        for (complaint, text) in [
            ("Must be at least 12 characters", "statewalksta"),
            ("Mindestens 3 Zeichen", "sta"),
            ("Enter exactly 6 digits", "123456"),
            ("Must be between 18 and 65", "18"),
            ("Must be a whole number", "2"),
            ("Use the format DD.MM.YYYY", "13.06.2040"),
            ("Invalid code, e.g. AB-1234", "AB-1234"),
            ("It must start with \"PRJ-\".", "PRJ-statewalk"),
            ("Must be one of: small, large", "small"),
            ("Enter a valid email address", "walker@example.com"),
            ("That user does not exist", "Mabel"),
            ("This is not allowed", ""),
        ] {
            assert_eq!(first("statewalk", complaint), Remedy::Enter(text.into()), "{complaint}");
        }
        assert_eq!(
            first("statewalk", "That name is already taken"),
            Remedy::Unique("statewalk".into())
        );
    }

    #[test]
    fn an_address_from_a_complaint_is_never_entered() {
        let field =
            Field { kind: "text".into(), value: "walker@example.com".into(), ..Field::default() };
        for complaint in ["Must be one of: db.acme.io", "Unknown host", "Must end with .acme.io"] {
            let all = remedies(&field, complaint, &["db.acme.io".into()]);
            assert!(!format!("{all:?}").contains("acme"), "{complaint}");
        }
    }
}
