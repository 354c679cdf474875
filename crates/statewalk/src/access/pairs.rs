//! Reads cookies, headers and storage items. Its errors never quote them, as they may be secrets.

use crate::exit::Error;

type Pair = (String, String);

pub fn cookies(text: &str) -> Result<Vec<Pair>, Error> {
    let parts = text.split(';').filter(|part| !part.trim().is_empty());
    let cookies: Option<Vec<Pair>> = parts.map(|part| split(part, '=', "[]@/:")).collect();
    cookies.filter(|cookies| !cookies.is_empty()).ok_or_else(|| {
        Error::BadInput(
            "a --cookie is malformed. Write 'name=value; other=value' on one line, without attributes such as HttpOnly".into(),
        )
    })
}

pub fn header(text: &str) -> Result<Pair, Error> {
    split(text, ':', "").filter(|(_, value)| !value.is_empty()).ok_or_else(|| {
        Error::BadInput(
            "a --header is malformed. Write 'Name: value' on one line, in quotes".into(),
        )
    })
}

pub fn item(text: &str) -> Result<Pair, Error> {
    let pair = text.split_once('=').filter(|(key, _)| !key.is_empty());
    pair.map(|(key, value)| (key.into(), value.into()))
        .ok_or_else(|| Error::BadInput("a --session-storage is malformed. Write KEY=VALUE".into()))
}

/// The name must be an HTTP token, or have only these `other_marks` besides.
fn split(text: &str, separator: char, other_marks: &str) -> Option<Pair> {
    let (name, value) = text.split_once(separator)?;
    let (name, value) = (name.trim(), value.trim());
    let is_of_name = |letter: char| {
        letter.is_ascii_alphanumeric()
            || "!#$%&'*+-.^_`|~".contains(letter)
            || other_marks.contains(letter)
    };
    (!name.is_empty() && name.chars().all(is_of_name) && !value.contains(char::is_control))
        .then(|| (name.into(), value.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_separator_splits() {
        let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
        assert_eq!(cookies(" a=b==; c= ;").unwrap(), [pair("a", "b=="), pair("c", "")]);
        assert_eq!(header("Referer:http://a:1/\n").unwrap(), pair("Referer", "http://a:1/"));
        assert_eq!(item("user:1= a=b").unwrap(), pair("user:1", " a=b"));
    }
}
