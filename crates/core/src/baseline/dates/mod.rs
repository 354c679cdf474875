//! Masks the dates and times that are near the present, which an immediate replay cannot show to vary.

mod calendar;
mod rules;
#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};

use super::placeholders::{DATE, ID};
use calendar::Now;
use rules::{Form, RULES, Reading};

/// Room for words such as "at", "on" and "a las".
const MAX_LETTERS_BESIDE_A_DATE: usize = 6;

/// `now` is the seconds since 1970 over which the line may have been made.
pub(super) fn mask(line: &str, now: &RangeInclusive<i64>) -> String {
    let Some(rules) = RULES.as_ref().filter(|rules| rules.any.is_match(line)) else {
        return line.into();
    };
    let now = Now::over(now);
    // A distant date claims its range of the text too, so that no later rule takes its year or its time.
    let mut claimed: Vec<(Range<usize>, Reading)> = Vec::new();
    for rule in rules.any.matches(line).iter().map(|index| &rules.each[index]) {
        let is_numeric = matches!(rule.form, Form::Figure | Form::DateInFigures);
        let is_dated = matches!(rule.form, Form::DateInWords | Form::DateInFigures);
        for found in rule.pattern.captures_iter(line) {
            let span = found.get_match().range();
            let is_free = |span: &Range<usize>| {
                claimed.iter().all(|(other, _)| other.end <= span.start || span.end <= other.start)
            };
            if !is_free(&span) || (is_numeric && is_part_of_a_number(line, &span)) {
                continue;
            }
            let Some(reading) = (rule.read)(&found, &now) else { continue };
            let whole = is_dated.then(|| rules.with_weekday_and_time(line, &span));
            let start = whole.clone().filter(|whole| is_free(&(whole.start..span.end)));
            let end = whole.filter(|whole| is_free(&(span.start..whole.end)));
            let span = start.map_or(span.start, |it| it.start)..end.map_or(span.end, |it| it.end);
            claimed.push((span, reading));
        }
    }
    claimed.retain(|(_, reading)| *reading != Reading::Stays);
    claimed.sort_by_key(|(span, _)| span.start);
    let (mut masked, mut done) = (String::new(), 0);
    for (span, reading) in claimed {
        let between = &line[done..span.start];
        // What is two parts today may be one tomorrow.
        let goes_on = masked.ends_with(DATE) && between.trim_matches([' ', ',']).is_empty();
        match reading {
            Reading::Token => masked.extend([between, ID]),
            _ if goes_on => {}
            _ => masked.extend([between, DATE]),
        }
        done = span.end;
    }
    masked + &line[done..]
}

/// Whether the text is a date, a time or an age, however far from the present.
pub(super) fn is_date(text: &str) -> bool {
    let Some(rules) = RULES.as_ref() else { return false };
    let found =
        rules.any.matches(text).into_iter().filter(|index| rules.each[*index].form != Form::Token);
    let rest = found.fold(text.replace(DATE, "\0"), |rest, index| {
        rules.each[index].pattern.replace_all(&rest, "\0").into_owned()
    });
    let letters = rest.chars().filter(|letter| letter.is_alphanumeric()).count();
    (rest.contains('\0') && letters <= MAX_LETTERS_BESIDE_A_DATE) || rules.short_age.is_match(text)
}

/// As in a price, a version or a longer figure.
fn is_part_of_a_number(line: &str, span: &Range<usize>) -> bool {
    let (before, after) = (&line[..span.start], &line[span.end..]);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let is_money = |letter: char| "$€£¥%".contains(letter);
    before.trim_end().ends_with(is_money)
        || after.trim_start().starts_with(is_money)
        || before.to_lowercase().ends_with("version ")
        || before.strip_suffix(['.', ',', ':']).is_some_and(|rest| rest.ends_with(is_digit))
        || after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(is_digit))
}
