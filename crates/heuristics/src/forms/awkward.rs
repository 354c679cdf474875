//! Texts that a careless app mishandles, all of them harmless.

use super::field::{Field, Flavour};
use super::meaning::Meaning;
use super::scale::Scale;
use super::valid::{Rules, cut};

const LONG: usize = 300;
/// The most telling characters come first, since the text may be cut.
const ODD: &str = " '\"<b>%\\😀 &amp; O'Neil</b> שלום é ";
/// The part of the odd text by which it is known if an app makes an element of its tag.
pub const MARKER: &str = "<b>%\\😀";
pub(super) const ODD_EMAIL: &str = "o'neil+%&{odd}@example.com";
const ODD_URL: &str = "https://walker.example.com/a b/%25?q='\"<b>&é=😀#\\";
/// Past the integers that a JavaScript number holds exactly.
const HUGE: &str = "99999999999999999999";

/// None if the flavour does not apply to the field.
pub(super) fn text(field: &Field, flavour: Flavour) -> Option<String> {
    if !field.takes_text() {
        return None;
    }
    let (scale, meaning) = (Scale::of(field), Meaning::of(field));
    let (fewest, most) = field.lengths();
    let text = match (flavour, scale) {
        (Flavour::Valid | Flavour::Brief | Flavour::Full | Flavour::Hinted, _) => return None,
        (Flavour::Extreme, _) if field.kind == "color" => "#000000".into(),
        _ if field.kind == "color" => return None,
        (Flavour::Empty, _) => return (field.kind != "range").then(String::new),
        (Flavour::Extreme, Some(scale)) => return extreme_point(field, &scale),
        (_, Some(_)) => return None,
        (Flavour::Long, None) => long(meaning, LONG.max(fewest).min(most)),
        (Flavour::Odd, None) => match meaning {
            Meaning::Email => ODD_EMAIL.into(),
            Meaning::Url => ODD_URL.into(),
            _ => ODD.repeat(1 + fewest / ODD.chars().count()),
        },
        (Flavour::Extreme, None) => match meaning {
            Meaning::Number(_) => "-1".into(),
            Meaning::Phone => HUGE.into(),
            Meaning::Date | Meaning::Birth => "9999-12-31".into(),
            Meaning::Time => "23:59".into(),
            _ => return None,
        },
    };
    Some(cut(&text, most))
}

/// The same, but only if the browser would let the form be submitted with it.
pub(super) fn submittable_text(field: &Field, flavour: Flavour) -> Option<String> {
    text(field, flavour).filter(|text| Rules::of(field).allow(text))
}

fn long(meaning: Meaning, length: usize) -> String {
    let (start, end) = match meaning {
        Meaning::Email => ("walker", "@example.com"),
        Meaning::Url => (super::MADE_UP_SITE, ""),
        Meaning::Password => ("Walk-2-", ""),
        _ => ("", ""),
    };
    let is_digits = matches!(meaning, Meaning::Phone | Meaning::Number(_));
    let filler = if is_digits { "9" } else { "statewalk" }.chars().cycle();
    let room = length.saturating_sub(start.len() + end.len());
    start.chars().chain(filler.take(room)).chain(end.chars()).collect()
}

/// The bound that the field sets, or a far value if it sets none. A minimum of 1 is no test, so
/// there the value is huge.
fn extreme_point(field: &Field, scale: &Scale) -> Option<String> {
    let far = match field.kind.as_str() {
        "date" => "9999-12-31",
        "month" => "9999-12",
        "week" => "9999-W50",
        "time" => "23:59",
        "datetime-local" => "9999-12-30T23:59",
        _ if scale.min.is_some() => "1e15",
        _ => "-1e9",
    };
    let lowest = scale.min.filter(|min| scale.is_number() && *min <= 0.0);
    scale.nearest(scale.max.or(lowest).or_else(|| scale.read(far))?)
}
