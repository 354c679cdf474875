//! Formats and examples that a field shows in its placeholder or label.

use jiff::civil::DateTime;

use super::field::Field;

const EXAMPLE_MARKS: [&str; 11] =
    ["e.g.", "e.g ", "eg.", "eg:", "for example", "example:", "z.b.", "z. b.", "ex.", "ex:", "ej."];

/// What follows "e.g." in the placeholder or label.
pub(super) fn example(field: &Field) -> Option<String> {
    [&field.placeholder, &field.label].into_iter().find_map(|hint| {
        let lower = hint.to_ascii_lowercase();
        let start = EXAMPLE_MARKS.iter().find_map(|mark| {
            let at = lower.find(mark)?;
            (!lower[..at].ends_with(char::is_alphabetic)).then_some(at + mark.len())
        })?;
        let rest = hint[start..].trim_start_matches([' ', ',', ':']);
        let first = rest.split(", ").next()?.split(" or ").next()?;
        let first = if lower[..start].contains('(') { first.split(')').next()? } else { first };
        let example = first.trim_matches([' ', '"', '\'', '“', '”', '…', '.']);
        (!example.is_empty()).then(|| example.to_owned())
    })
}

/// The moment in a format such as `DD/MM/YYYY`, `TT.MM.JJJJ` or `hh:mm`, if the field shows one.
pub(super) fn formatted(field: &Field, moment: DateTime) -> Option<String> {
    [&field.placeholder, &field.label].into_iter().find_map(|hint| {
        let hint = hint.to_lowercase().replace(" / ", "/");
        let words = hint.split([' ', '(', ')', ',']);
        let parts: Vec<_> = words.filter_map(|word| fill(word, moment)).collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    })
}

fn fill(format: &str, moment: DateTime) -> Option<String> {
    let is_clock = format.starts_with('h');
    // The French day is "jj", and so is the German year.
    let is_german = format.contains("tt");
    let letters: Vec<char> = format.trim_end_matches([':', '*', '.']).chars().collect();
    let (mut filled, mut numbers) = (String::new(), 0);
    for run in letters.chunk_by(|one, next| one == next) {
        let number = match (run[0], run.len()) {
            ('/' | '.' | '-' | ':', 1) => {
                filled.push(run[0]);
                continue;
            }
            ('y' | 'j' | 'a', 4) => moment.year(),
            ('j', 2) if !is_german => moment.day().into(),
            ('y' | 'j' | 'a', 2) => moment.year() % 100,
            ('d' | 't', 1 | 2) => moment.day().into(),
            ('m', 2) if is_clock => moment.minute().into(),
            ('m', 1 | 2) => moment.month().into(),
            ('h', 1 | 2) => moment.hour().into(),
            ('s', 2) => 0,
            _ => return None,
        };
        filled += &format!("{number:0width$}", width = run.len());
        numbers += 1;
    }
    (numbers > 0 && letters.len() >= 4 && (numbers > 1 || filled.len() == 4)).then_some(filled)
}
