//! What the browser's own validation asks of a text.

use super::field::Field;
use super::pattern::Pattern;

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
