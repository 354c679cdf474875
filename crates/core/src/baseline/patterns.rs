//! A pattern is a line with placeholders for what varies. Each matches only text of its own type.

use std::sync::LazyLock;

use regex::Regex;

use super::dates;
use super::diff::hunks;
use super::placeholders::*;
use crate::screen::mask;

/// In bytes. Only the wildcard stands for more.
const MAX_VALUE: usize = 200;

const FIGURE: &str = r"\d+(?:[.,'\u{a0}\u{202f}]\d+)*";
/// One in forty starts with a group of digits, which would be taken for a figure.
const UUID: &str = r"[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}";
const TIME_UNIT: &str = r"(?:[nµμm]?s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|days?)";
const SIZE_UNIT: &str = r"(?:[kKMGT]i?B|B|[bB]ytes?)";

struct Regexes {
    token: Regex,
    number: Regex,
    duration: Regex,
    size: Regex,
    junk: Regex,
    failure: Regex,
    /// These two find a number's placeholder with its unit, since the unit may change too.
    masked_duration: Regex,
    masked_size: Regex,
}

/// `None` only if one is broken, which the tests would show.
static REGEXES: LazyLock<Option<Regexes>> = LazyLock::new(|| {
    let regex = |pattern: String| Regex::new(&pattern).ok();
    Some(Regexes {
        token: regex(format!(r"<[a-z*]+>|{UUID}\b|{FIGURE}\b|\w+(?:[-.]\w+)*|(?s:.)"))?,
        number: regex(format!(r"^[-+−]?{FIGURE}[kKM]?$"))?,
        duration: regex(format!(r"^(?:{FIGURE} ?{TIME_UNIT},? ?)+$"))?,
        size: regex(format!(r"^{FIGURE} ?{SIZE_UNIT}$"))?,
        junk: regex(
            r"(?-u:\b)(?:NaN|undefined|null|Infinity|Invalid [Dd]ate|1970)(?-u:\b)|NaN[a-z]|\[object \w+\]"
                .into(),
        )?,
        failure: regex(r"(?i)\b(?:error|fail(?:ed|ure)|declined|denied|unable to|could ?n.?t|went wrong|try again)\b|^sends .* [45]\d\d$".into())?,
        masked_duration: regex(format!(r"{NUMBER} ?{TIME_UNIT}\b"))?,
        masked_size: regex(format!(r"{NUMBER} ?{SIZE_UNIT}\b"))?,
    })
});

/// What programs print in the place of a value that they failed to compute.
pub(super) fn junk_in(text: &str) -> Option<&str> {
    Some(REGEXES.as_ref()?.junk.find(text)?.as_str())
}

/// Whether the line is junk, an error message or a request that was refused.
pub(super) fn shows_failure(line: &str) -> bool {
    junk_in(line).is_some() || REGEXES.as_ref().is_some_and(|it| it.failure.is_match(line))
}

fn accepts(placeholder: &str, value: &str) -> bool {
    let Some(regexes) = REGEXES.as_ref() else { return false };
    value == placeholder
        || match placeholder {
            TYPED => value == OWN,
            NUMBER => regexes.number.is_match(value),
            DURATION => regexes.duration.is_match(value),
            SIZE => regexes.size.is_match(value),
            DATE => dates::is_date(value),
            ID => [OWN, TYPED, NUMBER].contains(&value) || is_id(value),
            WILDCARD => true,
            _ => false,
        }
}

fn is_id(value: &str) -> bool {
    let is_one_word =
        value.chars().all(|one| one.is_ascii_alphanumeric() || "-_.+/=".contains(one));
    let is_hexadecimal = value.chars().all(|one| one.is_ascii_hexdigit());
    is_one_word && !value.is_empty() && (is_hexadecimal || !mask::is_written_by_hand(value))
}

/// The text may be a pattern too.
pub fn matches(pattern: &str, text: &str) -> bool {
    // Where the part of the pattern that was read so far can end in the text, in order.
    let (mut ends, mut rest) = (vec![0], pattern);
    loop {
        let next = first_placeholder(rest);
        let literal = &rest[..next.map_or(rest.len(), |(start, _)| start)];
        ends.retain(|end| text[*end..].starts_with(literal));
        ends.iter_mut().for_each(|end| *end += literal.len());
        let (Some((start, placeholder)), Some(&first)) = (next, ends.first()) else {
            return next.is_none() && ends.contains(&text.len());
        };
        rest = &rest[start + placeholder.len()..];
        let following = &rest[..first_placeholder(rest).map_or(rest.len(), |(start, _)| start)];
        let may_end_at = |end: &usize| match text.get(*end..) {
            Some(after) if rest.is_empty() => after.is_empty(),
            after => after.is_some_and(|after| after.starts_with(following)),
        };
        let has_a_value_until = |end: &usize| {
            let starts = ends[..ends.partition_point(|start| start < end)].iter().rev();
            let mut near = starts.take_while(|start| end - **start <= MAX_VALUE);
            placeholder == WILDCARD || near.any(|start| accepts(placeholder, &text[*start..*end]))
        };
        ends = (first..=text.len()).filter(may_end_at).filter(has_a_value_until).collect();
    }
}

/// As [`matches`], for a screen: no placeholder stands for junk, and a count's noun may be plural.
pub(super) fn fits(pattern: &str, line: &str) -> bool {
    let singular = |text: &str| -> String {
        tokens(text).into_iter().map(|word| word.strip_suffix('s').unwrap_or(word)).collect()
    };
    let is_match = || {
        matches(pattern, line)
            || (pattern.contains(NUMBER)
                && line.contains(char::is_numeric)
                && matches(&singular(pattern), &singular(line)))
    };
    pattern == line
        || (pattern.bytes().next() == line.bytes().next()
            && is_match()
            && junk_in(line).is_none_or(|junk| pattern.contains(junk)))
}

/// The pattern that matches both, with the narrowest placeholder for each place where they differ.
pub(super) fn generalize(one: &str, other: &str) -> String {
    if matches(one, other) {
        return one.into();
    }
    let (ours, theirs) = (tokens(one), tokens(other));
    let (mut pattern, mut done) = (String::new(), 0);
    for (old, new) in hunks(&ours, &theirs) {
        pattern.extend(ours[done..old.start].iter().copied());
        done = old.end;
        pattern += &covering(&ours[old].concat(), &theirs[new].concat());
    }
    pattern.extend(ours[done..].iter().copied());
    if let Some(regexes) = REGEXES.as_ref() {
        pattern = regexes.masked_duration.replace_all(&pattern, DURATION).into_owned();
        pattern = regexes.masked_size.replace_all(&pattern, SIZE).into_owned();
    }
    if !matches(&pattern, one) || !matches(&pattern, other) {
        pattern = untyped(&pattern);
    }
    // The number of words may vary too.
    while let Some(joined) = [" ", ""]
        .iter()
        .map(|gap| format!("{WILDCARD}{gap}{WILDCARD}"))
        .find(|two| pattern.contains(two))
    {
        pattern = pattern.replace(&joined, WILDCARD);
    }
    pattern
}

/// The narrowest pattern for two values.
fn covering(one: &str, other: &str) -> String {
    let is_plural = |word: &str, of: &str| word.strip_suffix('s') == Some(of) && !of.is_empty();
    let narrowest =
        PLACEHOLDERS.into_iter().find(|mark| accepts(mark, one) && accepts(mark, other));
    let narrowest = narrowest.unwrap_or(WILDCARD);
    let numbered = with_numbers_masked(one);
    // `page2` and `page3` are no ids, but `a7f3` and `a2f9` may be.
    let has_one_number = numbered.matches(NUMBER).count() == 1;
    match narrowest {
        ID | WILDCARD if has_one_number && numbered == with_numbers_masked(other) => numbered,
        WILDCARD if is_plural(one, other) => format!("{other}{WILDCARD}"),
        WILDCARD if is_plural(other, one) => format!("{one}{WILDCARD}"),
        _ => narrowest.into(),
    }
}

pub(super) fn with_numbers_masked(text: &str) -> String {
    let parts = Vec::from_iter(text.split(|one: char| one.is_ascii_digit()));
    let last = parts.len() - 1;
    let kept =
        parts.iter().enumerate().filter(|(at, part)| !part.is_empty() || [0, last].contains(at));
    Vec::from_iter(kept.map(|(_, part)| *part)).join(NUMBER)
}

/// Placeholders, figures, words, and each other character by itself.
pub(super) fn tokens(line: &str) -> Vec<&str> {
    let found = REGEXES.iter().flat_map(|regexes| regexes.token.find_iter(line));
    found.map(|token| token.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn what_varies_gets_a_placeholder_that_fits_its_own_type_only() {
        let cases = [
            [
                "Order k3j9 is placed",
                "Order x81p is placed",
                "Order 7hq2 is placed",
                "Order is placed",
            ],
            ["/orders/17/edit", "/orders/18/edit", "/orders/1024/edit", "/orders/new/edit"],
            ["Total $1,234.50", "Total $1,240.00", "Total $7", "Total $NaN"],
            ["2 items left", "3 items left", "1 item left", "no items left"],
            ["Made in 12 ms", "Made in 9 ms", "Made in 1.2s", "Made in 12 GB"],
            ["Took 3ms", "Took 40ms", "Took 1s", "Took "],
            ["Uses 22 KiB", "Uses 23 KiB", "Uses 1.1 MiB", "Uses 22"],
            ["by <own>", "by <typed>", "by <own>", "by admin"],
            ["Tip: eat pears", "Tip: try plums", "Tip: go home now", "Tip: undefined"],
            ["On <date>", "On <date>", "On 3 March 2031", "On Invalid Date"],
            ["On <date>", "On <date>", "On yesterday", "On 1/1/1970"],
            ["On <date>", "On <date>", "On 5 minutes ago", "On hold"],
        ];
        for [one, other, right, wrong] in cases {
            let [one, other, right, wrong] =
                [one, other, right, wrong].map(|it| format!("text {it}"));
            let pattern = generalize(&one, &other);
            assert!(fits(&pattern, &right) && !fits(&pattern, &wrong), "{pattern}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_generalization_matches_both(one in "[as12 /\".é]{0,12}", other in "[as12 /\".é]{0,12}") {
            let pattern = generalize(&one, &other);
            prop_assert!(matches(&pattern, &one) && matches(&pattern, &other), "{pattern}");
        }
    }

    #[test]
    fn a_uuid_is_one_id_whatever_it_starts_with() {
        let one = "text Receipt b6039b01-143a-4ae2-803e-0b7b1a1cbc49 is lost";
        let other = "text Receipt 46039801-143a-4ae2-803e-0b7b1a1cbc48 is lost";
        let alike = super::super::lines::without_numbers;
        assert_eq!(alike(one), alike(other));
        assert_eq!(generalize(one, other), "text Receipt <id> is lost");
    }
}
