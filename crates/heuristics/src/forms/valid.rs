//! Text that suits a field's meaning and passes its constraints.

use jiff::civil::{DateTime, date};

use super::field::Field;
use super::hints;
use super::meaning::{Meaning, PLAIN_TEXT, Side};
use super::pattern::Pattern;
use super::scale::Scale;

// Weekdays in office hours, far enough ahead to stay in the future.
pub(super) const START: DateTime = date(2040, 6, 13).at(10, 30, 0, 0);
const END: DateTime = date(2040, 7, 18).at(11, 30, 0, 0);
const BIRTH: DateTime = date(1990, 6, 15).at(10, 30, 0, 0);

const PASSWORDS: [&str; 4] = ["Walk-2-states", "Walk!2@states", "Walk2states", "Wa-2!k"];
pub(super) const EMAIL_HOSTS: [&str; 3] = ["example.com", "example.org", "a.test"];
const PHONES: [&str; 4] = ["2025550142", "+12025550142", "202-555-0142", "(202) 555-0142"];
/// How long a text made from a pattern is, where the pattern leaves that open.
const USUAL_LENGTH: usize = 6;

/// The best text that is not `unlike`, or failing that the best of all.
pub(super) fn text(field: &Field, serial: u32, unlike: &str) -> String {
    let meaning = Meaning::of(field);
    if let Some(scale) = Scale::of(field) {
        return on_scale(field, meaning, &scale, unlike);
    }
    let (fewest, most) = field.lengths();
    let rules = Rules::of(field);
    // A short field would hold little but digits.
    let has_room = most >= PLAIN_TEXT.len() + token_of(serial).len();
    let drafts = drafts(field, meaning, if has_room || is_unique(meaning) { serial } else { 0 });
    let fitted = drafts.iter().map(|draft| draft.fitted(fewest, most));
    let respelled = rules.pattern.iter().flat_map(|_| fitted.clone().flat_map(respellings));
    let seed = if is_unique(meaning) { serial } else { 0 };
    let length = USUAL_LENGTH.max(fewest).min(most);
    let generated = rules.pattern.iter().flat_map(|pattern| pattern.examples(length, seed));
    let mut allowed = (fitted.clone().chain(respelled).chain(generated))
        .filter(|text| !text.is_empty() && rules.allow(text));
    match allowed.next() {
        Some(best) if best == unlike => allowed.find(|text| text != unlike).unwrap_or(best),
        Some(best) => best,
        None => fitted.clone().find(|text| text != unlike).unwrap_or_default(),
    }
}

fn on_scale(field: &Field, meaning: Meaning, scale: &Scale, unlike: &str) -> String {
    let side = Side::of(field);
    let wish = match meaning {
        _ if !scale.is_number() => scale.point_of(moment(meaning, side)),
        Meaning::Number(text) | Meaning::Fixed(text) => scale.read(text).unwrap_or(2.0),
        Meaning::Phone => scale.read(PHONES[0]).unwrap_or(2.0),
        _ => 2.0,
    };
    let wish = if scale.is_number() && side == Some(Side::End) { wish + 1.0 } else { wish };
    let differs = |text: &String| scale.read(text) != scale.read(unlike);
    scale.near(wish, side).find(differs).or_else(|| scale.nearest(wish)).unwrap_or_default()
}

fn moment(meaning: Meaning, side: Option<Side>) -> DateTime {
    match (meaning, side) {
        (Meaning::Birth, _) => BIRTH,
        (_, Some(Side::End)) => END,
        _ => START,
    }
}

fn is_unique(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Unique(_) | Meaning::Email)
}

/// A text in two parts, of which only the stem is cut or lengthened to fit.
struct Draft {
    stem: String,
    ending: String,
}

impl Draft {
    fn new(stem: &str, ending: &str) -> Self {
        Self { stem: stem.into(), ending: ending.into() }
    }

    fn fitted(&self, fewest: usize, most: usize) -> String {
        let is_digits = self.stem.chars().all(|letter| letter.is_ascii_digit());
        let padding = if is_digits { "1234567890" } else { PLAIN_TEXT }.chars().cycle();
        let lacking = fewest.saturating_sub(self.stem.encode_utf16().count() + self.ending.len());
        let stem: String = self.stem.chars().chain(padding.take(lacking)).collect();
        cut(&(cut(&stem, most.saturating_sub(self.ending.len())) + &self.ending), most)
    }
}

/// The most natural first. There are always two that differ.
fn drafts(field: &Field, meaning: Meaning, serial: u32) -> Vec<Draft> {
    let is_traced = meaning == Meaning::Plain && super::TRACED_SERIALS.contains(&serial);
    let is_marked = is_traced || (serial > 0 && is_unique(meaning));
    let token = if is_marked { token_of(serial) } else { String::new() };
    let whole = |text: &str| Draft::new(text, "");
    let moment = moment(meaning, Side::of(field));
    let dated = |format: &str| whole(&moment.strftime(format).to_string());
    let mut all = Vec::new();
    if !matches!(meaning, Meaning::Password | Meaning::Email | Meaning::Url) {
        let days = [moment, moment.tomorrow().unwrap_or(moment)];
        all.extend(
            days.iter().filter_map(|day| hints::formatted(field, *day)).map(|text| whole(&text)),
        );
        // An example host or number could be someone's, and the app might contact it.
        let is_free = matches!(meaning, Meaning::Plain | Meaning::Unique(_));
        let example =
            [&field.placeholder, &field.label].into_iter().find_map(|it| hints::marked_example(it));
        let example = example.filter(|text| is_free && !is_address(text));
        let suggested = field.choices.iter().take(2).map(|choice| whole(&choice.value));
        all.extend(suggested.chain(example.map(|example| with_token(&example, &token))));
    }
    match meaning {
        Meaning::Plain => all.push(Draft::new(PLAIN_TEXT, &token)),
        Meaning::Unique(stem) => all.push(Draft::new(stem, &token)),
        Meaning::Fixed(text) | Meaning::Number(text) => all.push(whole(text)),
        Meaning::Password => all.extend(PASSWORDS.map(whole)),
        Meaning::Phone => all.extend(PHONES.map(whole)),
        Meaning::Email => {
            for host in EMAIL_HOSTS {
                all.push(Draft::new("walker", &format!("{token}@{host}")));
            }
        }
        Meaning::Url => {
            all.extend(["https://walker.example.com", "https://walker.example.com/a"].map(whole))
        }
        Meaning::Date | Meaning::Birth => {
            all.extend(["%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y"].map(dated));
        }
        Meaning::Time => all.extend(["%H:%M", "%H:%M:%S"].map(dated)),
        Meaning::Expiry => all.extend(["%m/%y", "%m/%Y", "%m%y", "%Y-%m-%d"].map(dated)),
    }
    if meaning == Meaning::Url {
        // Padding must lengthen the path, and never change the host.
        all.retain(|draft| draft.stem.len() >= field.lengths().0 || draft.stem.ends_with("/a"));
    }
    all.extend(second_choice(meaning).map(|text| Draft::new(text, &token)));
    // A bare placeholder is an example only if a pattern vouches for it.
    if !field.pattern.is_empty()
        && !field.placeholder.is_empty()
        && !is_marked
        && !is_address(&field.placeholder)
    {
        all.push(whole(&field.placeholder));
    }
    all
}

fn is_address(text: &str) -> bool {
    text.contains(['@', '.']) || text.contains("://")
}

/// The digits that a serial adds to a text.
pub fn token_of(serial: u32) -> String {
    (u64::from(serial) + 100).to_string()
}

/// The example, made unique only if it ends in enough digits to keep its shape.
pub(super) fn numbered(example: &str, serial: u32) -> String {
    let Draft { stem, ending } = with_token(example, &token_of(serial));
    if serial > 0 && stem.len() + ending.len() == example.len() {
        stem + &ending
    } else {
        example.into()
    }
}

/// The token replaces an example's last digits, so that its shape is kept.
fn with_token(example: &str, token: &str) -> Draft {
    let digits = example.bytes().rev().take_while(u8::is_ascii_digit).count();
    Draft::new(&example[..example.len() - digits.min(token.len())], token)
}

/// For a field that already holds the first choice.
fn second_choice(meaning: Meaning) -> Option<&'static str> {
    match meaning {
        Meaning::Plain | Meaning::Unique(_) => Some("wanderer"),
        Meaning::Number(year) if year.len() == 4 => Some("2021"),
        Meaning::Number(_) => Some("3"),
        Meaning::Fixed(text) => Some(match text {
            "123" => "321",
            "1234" => "4321",
            "12345" => "54321",
            "123456" => "654321",
            "4242424242424242" => "4111111111111111",
            "DE89370400440532013000" => "GB82WEST12345698765432",
            "192.0.2.1" => "192.0.2.2",
            "example.com" => "example.org",
            "UTC" => "Europe/Paris",
            "US" => "CA",
            "United States" => "Canada",
            "Illinois" => "Ohio",
            "Alex Walker" => "Robin Walker",
            "12 Main Street" => "34 Main Street",
            _ if text.starts_with('#') => "#996633",
            _ if text.starts_with('{') => "{}",
            _ if !text.contains(char::is_alphabetic) => "54321",
            _ => "Robin",
        }),
        _ => None,
    }
}

/// Spellings that a pattern may prefer. Where digits are barred, letters carry the token.
fn respellings(text: String) -> [String; 5] {
    let lettered = text
        .chars()
        .map(|one| one.to_digit(10).map_or(one, |digit| char::from(b'a' + digit as u8)));
    let lettered: String =
        if text.contains(char::is_alphabetic) { lettered.collect() } else { String::new() };
    let capitalised = text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1));
    let bare = text.chars().filter(|letter| letter.is_alphanumeric());
    [text.to_lowercase(), capitalised.collect(), text.to_uppercase(), bare.collect(), lettered]
}

/// What the browser's own validation asks of a text.
pub(super) struct Rules<'a> {
    field: &'a Field,
    pub pattern: Option<Pattern>,
}

impl<'a> Rules<'a> {
    pub fn of(field: &'a Field) -> Self {
        Self { field, pattern: Pattern::new(&field.pattern) }
    }

    pub fn allow(&self, text: &str) -> bool {
        if text.is_empty() {
            return !self.field.required;
        }
        let (fewest, most) = self.field.lengths();
        let is_of_type = match self.field.kind.as_str() {
            "email" => is_email(text),
            "url" => url::Url::parse(text).is_ok(),
            _ => true,
        };
        is_of_type
            && (fewest..=most).contains(&text.encode_utf16().count())
            && self.pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
    }
}

/// The start of a text, in the UTF-16 units by which browsers measure it.
pub(super) fn cut(text: &str, most: usize) -> String {
    let mut length = 0;
    let fits = |letter: &char| {
        length += letter.len_utf16();
        length <= most
    };
    text.chars().take_while(fits).collect()
}

fn is_email(text: &str) -> bool {
    let is_made_of = |part: &str, signs: &str| {
        !part.is_empty()
            && part.chars().all(|one| one.is_ascii_alphanumeric() || signs.contains(one))
    };
    text.split_once('@').is_some_and(|(user, host)| {
        is_made_of(user, ".!#$%&'*+/=?^_`{|}~-")
            && host.split('.').all(|label| {
                is_made_of(label, "-") && label.len() < 64 && label.trim_matches('-') == label
            })
    })
}
