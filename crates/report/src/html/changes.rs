//! The section of changes against the baseline or the old build.

use askama::Template;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use statewalk_core::baseline::{Change, Checked, JudgedFinding};
use statewalk_core::{PictureOf, Record};

use super::pictures::Screenshot;
use super::shell::Section;
use super::sketch::Sketch;
use crate::against::{List, check_extent, comparison_extent, comparison_lists};
use crate::presentation::Presentation;
use crate::{Commands, Pictures, text, words};

const MAX_LINES: usize = 40;

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes<'a> {
    cards: Vec<Card<'a>>,
    checked: &'a Checked,
    /// The old build, or the baseline's file if that is known.
    reference: Option<&'a str>,
    /// How much was compared with it.
    extent: String,
    /// The commands that accept all changes, and that ask about each.
    decisions: Option<(String, String)>,
    conditions: String,
    lists: Vec<List>,
    known_but_not_met: Vec<&'a JudgedFinding>,
    is_classes: bool,
}

struct Card<'a> {
    change: &'a Change,
    extent: String,
    sides: Vec<Side>,
    accept: Option<String>,
}

/// What was expected, or what happened.
struct Side {
    title: &'static str,
    class: &'static str,
    lines: Vec<Line>,
    more: Option<String>,
    screenshot: Option<Screenshot>,
    sketch: Option<Sketch>,
}

/// Spans of text, and whether each differs from the other side.
type Line = Vec<(String, bool)>;

pub(super) fn section(
    record: &Record,
    pictures: &Pictures,
    presentation: Presentation,
    commands: &Commands,
) -> Option<Section> {
    let checked = record.checked.as_ref()?;
    let titles =
        if checked.against.is_some() { ["Old build", "New build"] } else { ["Before", "Now"] };
    let changes = Changes {
        cards: checked
            .changes
            .iter()
            .map(|change| card(change, titles, pictures, commands))
            .collect(),
        checked,
        reference: record.against().map(|it| &*it.subject).or(commands.baseline.as_deref()),
        extent: comparison_extent(record).unwrap_or_else(|| check_extent(checked)),
        decisions: commands.accept_all_changes(record).zip(commands.review()),
        conditions: commands.conditions(),
        lists: comparison_lists(record),
        known_but_not_met: checked.known_but_not_met(&record.findings),
        is_classes: presentation.is_classes(),
    };
    Some(Section::new("changes", "Changes", Some(changes.cards.len()), &changes))
}

fn card<'a>(
    change: &'a Change,
    [old, new]: [&'static str; 2],
    pictures: &Pictures,
    commands: &Commands,
) -> Card<'a> {
    let screenshot = |title, of: fn(String) -> PictureOf, side: usize| {
        let alt = format!("{title}: the screen after the last step");
        Some(Screenshot::whole(
            &alt,
            pictures.get(&of(change.id.clone()))?,
            change.marks[side].as_ref(),
        ))
    };
    let before = Side {
        screenshot: screenshot(old, PictureOf::BeforeChange, 0),
        sketch: Sketch::before(change),
        ..side(old, "expected", &change.expected, &change.actual)
    };
    let now = Side {
        screenshot: screenshot(new, PictureOf::Change, 1),
        ..side(new, "actual", &change.actual, &change.expected)
    };
    Card {
        change,
        extent: text::extent(change),
        sides: (!change.is_rejected).then_some(before).into_iter().chain([now]).collect(),
        accept: commands.accept([change]),
    }
}

fn side(title: &'static str, class: &'static str, own: &[String], others: &[String]) -> Side {
    let mut own: Vec<_> = own.iter().collect();
    let more = words::keep_first(&mut own, MAX_LINES, "line");
    let others = &others[..others.len().min(MAX_LINES)];
    let lines = own.into_iter().map(|line| marked(line, others)).collect();
    Side { title, class, lines, more, screenshot: None, sketch: None }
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
