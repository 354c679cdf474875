//! The section of changes against the baseline or the old build.

use askama::Template;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use statewalk_core::baseline::{Change, Checked};
use statewalk_core::{PictureOf, Record};

use super::pictures::in_base64;
use super::shell::Section;
use crate::against::{List, comparison_extent, comparison_lists};
use crate::presentation::Presentation;
use crate::{Pictures, text, words};

const MAX_LINES: usize = 40;

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes<'a> {
    cards: Vec<Card<'a>>,
    /// A number, what it counts, and what that means.
    counts: [(String, &'static str, &'static str); 4],
    checked: &'a Checked,
    /// The old build, and how much was compared with it.
    against: Option<(&'a str, String)>,
    lists: Vec<List>,
    is_classes: bool,
}

struct Card<'a> {
    change: &'a Change,
    extent: String,
    sides: Vec<Side>,
    /// Each with its caption.
    screenshots: Vec<(&'static str, String)>,
}

/// What was expected, or what happened.
struct Side {
    title: &'static str,
    class: &'static str,
    lines: Vec<Line>,
    more: Option<String>,
}

/// Spans of text, and whether each differs from the other side.
type Line = Vec<(String, bool)>;

pub(super) fn section(
    record: &Record,
    pictures: &Pictures,
    presentation: Presentation,
) -> Option<Section> {
    let checked = record.checked.as_ref()?;
    let counts = [
        (checked.tally.confirmed, "confirmed", "They agree with the baseline"),
        (checked.tally.predicted, "predicted", "They follow from the answers for others"),
        (checked.tally.asked, "to review", "They are new or changed"),
        (checked.unchecked, "unchecked", "They could not be compared, or time ran out"),
    ];
    let titles =
        if checked.against.is_some() { ["Old build", "New build"] } else { ["Expected", "Actual"] };
    let changes = Changes {
        cards: checked.changes.iter().map(|change| card(change, titles, pictures)).collect(),
        against: record.against().map(|it| &*it.subject).zip(comparison_extent(record)),
        lists: comparison_lists(record),
        counts: counts.map(|(amount, name, meaning)| (words::number(amount), name, meaning)),
        checked,
        is_classes: presentation.is_classes(),
    };
    Some(Section::new("changes", "Changes", Some(changes.cards.len()), &changes))
}

fn card<'a>(change: &'a Change, [old, new]: [&'static str; 2], pictures: &Pictures) -> Card<'a> {
    let mut sides = Vec::new();
    if !change.is_rejected {
        sides.push(side(old, "expected", &change.expected, &change.actual));
    }
    sides.push(side(new, "actual", &change.actual, &change.expected));
    let id = || change.id.clone();
    let screenshots = [(old, PictureOf::BeforeChange(id())), (new, PictureOf::Change(id()))];
    let screenshots =
        screenshots.iter().filter_map(|(title, of)| Some((*title, in_base64(pictures.get(of)?))));
    Card { change, extent: text::extent(change), sides, screenshots: screenshots.collect() }
}

fn side(title: &'static str, class: &'static str, own: &[String], others: &[String]) -> Side {
    let mut own: Vec<_> = own.iter().collect();
    let more = words::keep_first(&mut own, MAX_LINES, "line");
    let others = &others[..others.len().min(MAX_LINES)];
    Side { title, class, lines: own.into_iter().map(|line| marked(line, others)).collect(), more }
}

/// Marks the words in which the line differs from the most similar of the others, if one is similar.
fn marked(line: &str, others: &[String]) -> Line {
    let own = tokens(line);
    let against = |other: &String| -> Line {
        let operations = capture_diff_slices(Algorithm::Myers, &own, &tokens(other));
        let spans = operations.iter().filter(|operation| operation.tag() != DiffTag::Insert);
        spans.map(|each| (own[each.old_range()].concat(), each.tag() != DiffTag::Equal)).collect()
    };
    let shared = |line: &Line| -> usize {
        line.iter().filter(|(_, differs)| !differs).map(|(text, _)| text.len()).sum()
    };
    let of_its_kind =
        others.iter().filter(|other| other.split(' ').next() == line.split(' ').next());
    of_its_kind.map(against).max_by_key(shared).unwrap_or_else(|| vec![(line.into(), false)])
}

/// Words, and each other character by itself.
fn tokens(line: &str) -> Vec<&str> {
    let pieces = line.split_inclusive(|letter: char| !letter.is_alphanumeric()).flat_map(|piece| {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        [word, &piece[word.len()..]]
    });
    pieces.filter(|token| !token.is_empty()).collect()
}
