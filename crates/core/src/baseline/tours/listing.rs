//! A screen's lines, with the rows that are data set apart from what must stay the same.
//!
//! A server's lists grow with every walk. So the rows of other walks are replaced by one
//! [`GAP`], and only what all of them have in common is kept.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Description;
use crate::baseline::lines::{has_words, kind_of, without_target, without_value};
use crate::baseline::patterns::{junk_in, with_numbers_masked};
use crate::baseline::placeholders::{OWN, TYPED};

/// Stands for any number of rows.
const GAP: &str = "rows that vary";
/// Starts a line that every row of the gap before it has.
const EACH: &str = "each ";
/// Starts a line of a row that is not data, but that data may push off the page.
const LISTED: &str = "listed ";
/// In lines. Anything longer is a part of the page's layout.
pub const MAX_ROW: usize = 24;

const MAX_NAMELESS_IN_A_ROW: usize = 12;

/// Matches a link such as "2" or "Next", with the number of a page or a cursor in its target.
static PAGING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let name =
        r#""[^\p{L}"]*(?:(?:next|prev|first|last|older|newer|page|(?:load |show )?more)[^"]*)?""#;
    let target =
        r"(?:[?&](?:(?:p|page|paged|offset|start|skip)=[\d<]|(?:cursor|after|before)=)|/page/\d)";
    Regex::new(&format!(r"(?i)^\w+ {name} -> .*{target}")).ok()
});

#[derive(Clone, Debug, PartialEq)]
pub(in crate::baseline) struct Line {
    pub text: String,
    pub is_listed: bool,
    /// Each list that it lies in, with its row there. A stored screen has none.
    pub rows: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::baseline) struct Gap {
    /// The index of the line after it.
    pub at: usize,
    /// The lines that every row has. `None` if it stands for no row.
    pub each: Option<BTreeSet<String>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::baseline) struct Listing {
    pub lines: Vec<Line>,
    pub gaps: Vec<Gap>,
    /// The lines of the rows that the gaps stand for. A stored screen has none.
    pub data: Vec<String>,
    /// The most rows that one gap stands for.
    pub most_rows: usize,
    /// It links to further pages of rows.
    pub is_paged: bool,
}

impl Listing {
    /// `mask` is applied to each line.
    pub fn of(seen: &Description, mask: impl Fn(&str) -> String) -> Self {
        let line = |text: &String| Line { text: mask(text), is_listed: false, rows: Vec::new() };
        let mut listing = Self { lines: seen.lines.iter().map(line).collect(), ..Self::default() };
        let (mut typed_rows, mut own_rows) = (FxHashSet::default(), FxHashSet::default());
        for (list, rows) in seen.lists.iter().enumerate() {
            for (row, span) in rows.iter().enumerate() {
                let lines = listing.lines.get_mut(span.clone()).unwrap_or_default();
                lines.iter_mut().for_each(|line| line.rows.push((list, row)));
                let shows = |mark| lines.iter().any(|line| shows(&line.text, mark));
                if shows(OWN) {
                    own_rows.insert((list, row));
                } else if lines.len() <= MAX_ROW && shows(TYPED) {
                    typed_rows.insert((list, row));
                }
            }
        }
        let lists: FxHashSet<usize> = typed_rows.iter().map(|(list, _)| *list).collect();
        for line in &mut listing.lines {
            line.is_listed =
                line.rows.iter().any(|row| lists.contains(&row.0) && !own_rows.contains(row));
        }
        listing.replace_with_gaps(|row| typed_rows.contains(&row));
        listing.cap_nameless_runs();
        listing
    }

    pub fn from_stored(stored: &[String]) -> Self {
        let mut listing = Self::default();
        for line in stored {
            let at = listing.lines.len();
            let gap = listing.gaps.last_mut().filter(|gap| gap.at == at);
            match (line.strip_prefix(EACH), gap) {
                _ if line == GAP => listing.gaps.push(Gap { at, each: None }),
                (Some(common), Some(gap)) => {
                    _ = gap.each.get_or_insert_default().insert(common.into())
                }
                _ => {
                    let listed = line.strip_prefix(LISTED);
                    let (text, is_listed) = (listed.unwrap_or(line).into(), listed.is_some());
                    listing.lines.push(Line { text, is_listed, rows: Vec::new() });
                }
            }
        }
        listing.cap_nameless_runs();
        listing
    }

    /// Caps runs of nameless controls, such as the cells of a chart or a calendar, whose number may
    /// depend on the day.
    fn cap_nameless_runs(&mut self) {
        let (mut previous, mut run) = (String::new(), 0);
        self.retain(|line| {
            let is_nameless = line.text.ends_with(" \"\"");
            run = if is_nameless && line.text == previous { run + 1 } else { 1 };
            previous.clone_from(&line.text);
            run <= MAX_NAMELESS_IN_A_ROW
        });
    }

    pub fn to_stored(&self) -> Vec<String> {
        let (mut stored, mut gaps) = (Vec::new(), self.gaps.iter().peekable());
        for at in 0..=self.lines.len() {
            while let Some(gap) = gaps.next_if(|gap| gap.at == at) {
                stored.push(GAP.into());
                stored.extend(gap.each.iter().flatten().map(|line| format!("{EACH}{line}")));
            }
            stored.extend(self.lines.get(at).map(|line| match line.is_listed {
                true => format!("{LISTED}{}", line.text),
                false => line.text.clone(),
            }));
        }
        stored
    }

    /// As it is kept between visits.
    pub fn without_data(self) -> Self {
        Self { data: Vec::new(), ..self }
    }

    pub fn texts(&self) -> Vec<String> {
        self.lines.iter().map(|line| line.text.clone()).collect()
    }

    /// Whether a gap lies at either end of these lines, or among them.
    pub fn has_gap_at(&self, lines: &std::ops::Range<usize>) -> bool {
        self.gaps.iter().any(|gap| lines.start <= gap.at && gap.at <= lines.end)
    }

    pub fn add_gap(&mut self, at: usize) {
        if !self.has_gap_at(&(at..at)) {
            let index = self.gaps.partition_point(|gap| gap.at < at);
            self.gaps.insert(index, Gap { at, each: None });
        }
    }

    /// Makes data of all the list's rows but those that this walk has made.
    pub fn collapse(&mut self, list: usize) {
        let own = self.lines.iter().filter(|line| shows(&line.text, OWN));
        let own: FxHashSet<(usize, usize)> = own.flat_map(|line| line.rows.clone()).collect();
        self.replace_with_gaps(|row| row.0 == list && !own.contains(&row));
        self.lines.iter_mut().for_each(|line| line.rows.retain(|row| row.0 != list));
    }

    /// How many lines each row has.
    pub fn row_lengths(&self) -> FxHashMap<(usize, usize), usize> {
        let mut lengths = FxHashMap::default();
        for row in self.lines.iter().flat_map(|line| &line.rows) {
            *lengths.entry(*row).or_default() += 1;
        }
        lengths
    }

    /// Drops the lines for which `keep` is false. The gaps stay where they are.
    pub fn retain(&mut self, keep: impl FnMut(&Line) -> bool) {
        let is_kept = Vec::from_iter(self.lines.iter().map(keep));
        let (mut kept, mut done) = (0, 0);
        for gap in &mut self.gaps {
            kept += is_kept[done..gap.at].iter().filter(|is_kept| **is_kept).count();
            done = std::mem::replace(&mut gap.at, kept);
        }
        let mut is_kept = is_kept.into_iter();
        self.lines.retain(|_| is_kept.next().unwrap_or(true));
        self.gaps.dedup_by(|later, earlier| {
            let is_same_place = later.at == earlier.at;
            if is_same_place {
                earlier.each = common(earlier.each.take(), later.each.take());
            }
            is_same_place
        });
    }

    /// Puts a gap in the place of each of these rows, and of the links to further pages of them.
    fn replace_with_gaps(&mut self, is_data: impl Fn((usize, usize)) -> bool) {
        let row_of = |line: &Line| line.rows.iter().copied().find(|row| is_data(*row));
        let (mut counts, mut at) = (FxHashMap::<usize, usize>::default(), 0);
        for lines in self.lines.chunk_by(|one, other| row_of(one) == row_of(other)) {
            if let Some((list, _)) = row_of(&lines[0]) {
                let shapes =
                    lines.iter().map(|line| shape_of(&line.text)).filter(|line| has_words(line));
                self.gaps.push(Gap { at, each: Some(shapes.collect()) });
                self.data.extend(lines.iter().map(|line| line.text.clone()));
                *counts.entry(list).or_default() += 1;
            }
            at += lines.len();
        }
        self.most_rows = counts.into_values().fold(self.most_rows, usize::max);
        if self.gaps.is_empty() {
            return;
        }
        let pagers = (0..self.lines.len()).filter(|at| leads_to_more_rows(&self.lines[*at].text));
        let pagers = Vec::from_iter(pagers.map(|at| Gap { at, each: None }));
        self.is_paged |= !pagers.is_empty();
        self.gaps.extend(pagers);
        self.gaps.sort_by_key(|gap| gap.at);
        self.retain(|line| row_of(line).is_none() && !leads_to_more_rows(&line.text));
    }

    /// One line for each kind of junk among the data, which is never right there either.
    pub fn junk_among_data(&self) -> BTreeSet<String> {
        let junk = self.data.iter().filter_map(|line| junk_in(line));
        junk.map(|junk| format!("{EACH}row may show {junk}")).collect()
    }
}

/// What is equal for the same line of different rows.
pub(super) fn shape_of(line: &str) -> String {
    with_numbers_masked(without_value(line)).replace(OWN, TYPED)
}

/// The lines that all rows of both have.
pub(super) fn common(
    one: Option<BTreeSet<String>>,
    other: Option<BTreeSet<String>>,
) -> Option<BTreeSet<String>> {
    match (one, other) {
        (Some(one), Some(other)) => Some(&one & &other),
        (one, other) => one.or(other),
    }
}

/// Whether a user reads this mark in the line: not in a field, and not in an address.
fn shows(line: &str, mark: &str) -> bool {
    !["route", "title"].contains(&kind_of(line))
        && without_value(without_target(line)).contains(mark)
}

fn leads_to_more_rows(line: &str) -> bool {
    PAGING.as_ref().is_some_and(|paging| paging.is_match(line))
}
