//! A text in which the user wrote `${NAME}`, with the range of each variable.

use std::ops::Range;

use statewalk_heuristics::secrets::tokens_in_url;

#[derive(Clone)]
pub struct Template {
    pub purpose: Purpose,
    /// With the variables filled in.
    pub text: String,
    /// Each variable's name and range in `text`, in order.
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
    /// Its variables are its tokens, under names that statewalk has made up.
    StartUrl,
}

impl Template {
    /// `None` if the URL has no token.
    pub fn of_start_url(url: &str) -> Option<Self> {
        let mut variables: Vec<(String, Range<usize>)> = Vec::new();
        for token in tokens_in_url(url) {
            let mut name = Self::variable_name(
                "URL",
                if token.name.is_empty() { "token" } else { &token.name },
            );
            if variables.iter().any(|(taken, _)| *taken == name) {
                name = format!("{name}_{}", variables.len() + 1);
            }
            variables.push((name, token.place));
        }
        (!variables.is_empty()).then(|| Self {
            purpose: Purpose::StartUrl,
            text: url.into(),
            variables,
        })
    }

    /// Such as `COOKIE_SESSION_ID`.
    pub(crate) fn variable_name(kind: &str, name: &str) -> String {
        let words = name
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        Vec::from_iter([kind].into_iter().chain(words)).join("_").to_uppercase()
    }

    pub(super) fn secrets(&self) -> Vec<String> {
        if self.purpose == Purpose::StartUrl {
            tokens_in_url(&self.text).into_iter().flat_map(|token| token.secrets).collect()
        } else {
            self.values().map(|(_, value)| value.to_owned()).collect()
        }
    }

    /// Each variable's name and value.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables.iter().map(|(name, range)| (name.as_str(), &self.text[range.clone()]))
    }

    /// The range of the value, if the text holds this cookie, header or item.
    pub(crate) fn range_of(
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
