//! A text in which the user wrote `${NAME}`, with the place of each variable.

use std::ops::Range;

#[derive(Clone)]
pub struct Template {
    pub purpose: Purpose,
    /// With the variables filled in.
    pub text: String,
    /// Each one's name and place, in order.
    pub variables: Vec<(String, Range<usize>)>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Purpose {
    Cookies,
    Header,
    SessionItem,
    /// By its key in `[values]`.
    Value(String),
    /// By its index among the steps for signing in.
    Step(usize),
}

impl Template {
    /// Each variable's name and value.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables.iter().map(|(name, place)| (name.as_str(), &self.text[place.clone()]))
    }

    /// The place of the value, if the text holds this cookie, header or item.
    pub(crate) fn place_of(
        &self,
        name: &str,
        separator: char,
        value: &str,
    ) -> Option<Range<usize>> {
        self.text.match_indices(name).find_map(|(start, _)| {
            let before = self.text[..start].trim_end();
            let after = self.text[start + name.len()..].trim_start().strip_prefix(separator)?;
            let rest =
                [after, after.trim_start()].into_iter().find(|rest| rest.starts_with(value))?;
            let start = self.text.len() - rest.len();
            (before.is_empty() || before.ends_with([';', ':'])).then(|| start..start + value.len())
        })
    }
}
