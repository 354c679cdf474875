//! Recognises what a program prints in place of a value, such as `NaN`. Start at [`new_junk`].

use std::sync::LazyLock;

use regex::Regex;

/// A longer text is a sentence that someone wrote, or an error's message. A guess.
const MAX_WORDS: usize = 6;
/// A screen with one of these may list templates for its user to write.
const ABOUT_TEMPLATES: [&str; 5] = ["template", "placeholder", "variable", "syntax", "expression"];

static JUNK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let value = r"\bNaN(?:\b|px)|\bundefined\b|\[object [A-Z]\w*\]|\bInvalid Date\b|[$€£]-?Infinity\b|\bInfinity%";
    let template = r"\{\{ ?[A-Za-z_$][\w.$]* ?\}\}|\$\{[A-Za-z_][\w.]*\}|<%= ?[\w.]+ ?%>";
    Regex::new(&format!("{value}|{template}")).ok()
});

/// The words before and after junk that make it a word of the sentence, and no value.
const BEFORE_A_MENTION: [&str; 17] = [
    "a", "an", "the", "or", "not", "as", "use", "uses", "using", "like", "e.g.", "example",
    "returns", "return", "null", "type", "about",
];
const AFTER_A_MENTION: [&str; 14] = [
    "is",
    "means",
    "or",
    "if",
    "when",
    "behavior",
    "behaviour",
    "value",
    "values",
    "variable",
    "variables",
    "reference",
    "symbol",
    "index",
];

/// One text of a screen.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub text: &'a str,
    /// It is code, or part of a longer passage, or the user wrote it.
    pub is_quoted: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Junk<'a> {
    /// Such as `NaN`.
    pub token: &'a str,
    /// The whole text that has it.
    pub text: &'a str,
}

impl Junk<'_> {
    /// Begins with the token, which [`token_in`] reads back.
    pub fn message(&self, place: &str) -> String {
        match self.text == self.token {
            true => format!("{} is shown on {place}", self.token),
            false => format!("{} is shown on {place}, in \"{}\"", self.token, self.text),
        }
    }
}

/// The first junk in a text, whoever put it there.
pub fn token_in(text: &str) -> Option<&str> {
    Some(JUNK.as_ref()?.find(text)?.as_str())
}

/// Each kind of junk on a screen, in the first text that `is_new`. A token that the screen quotes
/// or talks about anywhere is the app's own word, and so is one in `context`, such as the page's title.
pub fn new_junk<'a>(
    screen: impl Iterator<Item = Shown<'a>> + Clone,
    context: &str,
    is_new: impl Fn(&str) -> bool,
) -> Vec<Junk<'a>> {
    let (mut found, mut mentioned) = (Vec::<Junk>::new(), Vec::new());
    for Shown { text, is_quoted } in screen.clone() {
        let Some(token) = token_in(text) else { continue };
        if is_quoted || is_a_mention(text, token) {
            let all = JUNK.iter().flat_map(|junk| junk.find_iter(text));
            mentioned.extend(all.map(|each| each.as_str()));
        } else if is_new(text) && found.iter().all(|junk| junk.token != token) {
            found.push(Junk { token, text });
        }
    }
    let is_about_templates = || {
        let texts = screen.clone().map(|shown| shown.text).chain([context]).map(str::to_lowercase);
        texts.into_iter().any(|text| ABOUT_TEMPLATES.iter().any(|word| text.contains(word)))
    };
    found.retain(|Junk { token, .. }| {
        let is_offered = token.ends_with(['}', '>']) && is_about_templates();
        !(mentioned.contains(token) || context.contains(token) || is_offered)
    });
    found
}

fn is_a_mention(text: &str, token: &str) -> bool {
    let (before, after) = text.split_once(token).unwrap_or_default();
    let is_among = |word: Option<&str>, words: &[&str]| {
        word.is_some_and(|word| words.contains(&word.to_lowercase().trim_end_matches([',', ':'])))
    };
    // "Type: undefined" is a label and its value.
    let previous = before.split_whitespace().next_back().filter(|word| !word.ends_with(':'));
    let words = format!("{before} {after}");
    words.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count() > MAX_WORDS
        || before.ends_with('`')
        || is_among(previous, &BEFORE_A_MENTION)
        || is_among(after.split_whitespace().next(), &AFTER_A_MENTION)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(texts: &[&'static str]) -> Vec<&'static str> {
        let screen = texts.iter().map(|text| Shown { text, is_quoted: false });
        new_junk(screen, "", |_| true).iter().map(|junk| junk.token).collect()
    }

    #[test]
    fn a_value_that_went_wrong_is_junk() {
        for (text, token) in [
            ("Total: $NaN", "NaN"),
            ("NaN-NaN-NaN", "NaN"),
            ("Average: $Infinity", "$Infinity"),
            ("Hello, undefined!", "undefined"),
            ("Type: undefined", "undefined"),
            ("Error: [object Object]", "[object Object]"),
            ("Due Invalid Date", "Invalid Date"),
            ("{{ cart.count }} items", "{{ cart.count }}"),
            ("Welcome ${name}", "${name}"),
        ] {
            assert_eq!(tokens(&[text]), [token]);
        }
    }

    #[test]
    fn an_apps_own_words_are_not() {
        for texts in [
            &["Undefined", "NaNoWriMo", "Infinity pool", "Invalid date", "/pets/{id}"][..],
            &["Avoid undefined behavior"],
            &["Use {{name}} here"],
            &["Write `${name}`"],
            &["Insert a variable", "{{name}}"],
            &["Dividing zero by zero gives NaN in every browser", "NaN"],
        ] {
            assert_eq!(tokens(texts), [""; 0], "{texts:?}");
        }
    }
}
