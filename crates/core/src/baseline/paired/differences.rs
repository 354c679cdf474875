//! The lines in which two builds' screens differ, and which of those are noise.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shown::Shown;
use crate::Fingerprint;
use crate::baseline::lines::{Mismatch, align, has_words, kind_of, without_numbers};
use crate::baseline::patterns::{fits, shows_failure, tokens};
use crate::baseline::tours::MAX_ROW;
use crate::baseline::{Difference, is_pattern};

/// A line is noise once it has failed to differ again this often. Once may be an accident.
const STRIKES: u32 = 2;
/// Where data lasts, a number with this many digits and no separator is taken for a record's id.
const DIGITS_OF_AN_ID: usize = 5;

/// A line that only one build shows, or that both show with other figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Item {
    pub old: Option<String>,
    pub new: Option<String>,
    /// Equal for the same line, whatever its figures.
    pub form: Fingerprint,
    /// Set if the line stands in the place of another. Equal for the same place, whatever it holds.
    place: Option<Fingerprint>,
    /// The route, if the line has only changed places.
    moved_on: Option<Fingerprint>,
    /// The route, if it is in a row of a list where each build has a row that the other lacks.
    swapped_on: Option<Fingerprint>,
    /// It is in a row of a list, or stands where the other build has one.
    pub is_listed: bool,
}

impl Item {
    fn of(old: Option<&str>, new: Option<&str>, form: Fingerprint) -> Self {
        let [old, new] = [old, new].map(|line| line.map(str::to_owned));
        Self { old, new, form, place: None, moved_on: None, swapped_on: None, is_listed: false }
    }

    /// A line that is no part of a screen, such as a request.
    pub fn only_in(is_old: bool, line: &str) -> Self {
        // A request's figures are its status.
        Self::of(is_old.then_some(line), (!is_old).then_some(line), Fingerprint::of(line))
    }

    pub fn is_of_figures(&self) -> bool {
        self.old.is_some() && self.new.is_some()
    }

    pub fn has_moved(&self) -> bool {
        self.moved_on.is_some()
    }

    /// Whether other data would explain it.
    pub fn may_be_data(&self) -> bool {
        self.is_listed || self.is_of_figures()
    }

    /// The same line on the same side, whatever its figures.
    pub fn is_like(&self, other: &Self) -> bool {
        self.kind() == other.kind()
    }

    pub fn kind(&self) -> (Fingerprint, bool, bool) {
        (self.form, self.old.is_some(), self.new.is_some())
    }

    pub fn has_the_place_of(&self, other: &Self) -> bool {
        self.place.is_some() && self.place == other.place
    }

    /// The pairs of words in which the two lines differ.
    pub fn figures(&self) -> Vec<(&str, &str)> {
        let Some((old, new)) = self.old.as_ref().zip(self.new.as_ref()) else { return Vec::new() };
        let pairs = tokens(old).into_iter().zip(tokens(new));
        pairs.filter(|(old, new)| old != new && old.contains(char::is_numeric)).collect()
    }
}

pub(super) fn as_difference(items: &[Item]) -> Difference {
    Difference {
        missing: items.iter().filter_map(|item| item.old.clone()).collect(),
        extra: items.iter().filter_map(|item| item.new.clone()).collect(),
    }
}

/// Those that were not there before. Each earlier one accounts for one.
pub(super) fn fresh(mut items: Vec<Item>, before: &[Item]) -> Vec<Item> {
    let mut counts = FxHashMap::<_, usize>::default();
    let lines = |item: &Item| (item.old.clone(), item.new.clone());
    before.iter().for_each(|item| *counts.entry(lines(item)).or_default() += 1);
    items.retain(|item| {
        let left = counts.get_mut(&lines(item)).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_none()
    });
    items
}

/// All that differs on the screens, noise included.
pub(super) fn between(old: &Shown, new: &Shown) -> Vec<Item> {
    let (were, are) = (old.listing.texts(), new.listing.texts());
    let mismatches = if were == are { Vec::new() } else { align(&were, &are) };
    if mismatches.is_empty() {
        return Vec::new();
    }
    let lengths = [old, new].map(|shown| shown.listing.row_lengths());
    let mut items = Vec::new();
    for mismatch in mismatches {
        let sides = [(old, &mismatch.missing), (new, &mismatch.extra)].into_iter().zip(&lengths);
        let is_listed = sides.into_iter().any(|((shown, lines), lengths)| {
            let mut rows = lines.iter().flat_map(|at| &shown.listing.lines[*at].rows);
            rows.any(|row| lengths[row] <= MAX_ROW)
        });
        items.extend(items_of(&mismatch, &were, &are).map(|item| Item { is_listed, ..item }));
    }
    let moved = FxHashSet::from_iter(as_difference(&items).moved().missing);
    for item in &mut items {
        let has_moved = item.old.iter().chain(&item.new).all(|line| moved.contains(line));
        item.moved_on = has_moved.then(|| route_of(old));
    }
    let is_of_a_row = |item: &Item| item.is_listed && !item.has_moved();
    let rows = || items.iter().filter(|item| is_of_a_row(item));
    if rows().any(|item| item.old.is_some()) && rows().any(|item| item.new.is_some()) {
        let rows = items.iter_mut().filter(|item| is_of_a_row(item));
        rows.for_each(|item| item.swapped_on = Some(route_of(old)));
    }
    items
}

/// The requests that only one build has sent.
pub(super) fn of_requests(old: &Shown, new: &Shown) -> Vec<Item> {
    let only = |own: &Shown, other: &Shown, is_old| {
        let lines = own.requests.iter().filter(|line| !other.requests.contains(line));
        Vec::from_iter(lines.map(|line| Item::only_in(is_old, line)))
    };
    [only(old, new, true), only(new, old, false)].concat()
}

fn items_of(mismatch: &Mismatch, were: &[String], are: &[String]) -> impl Iterator<Item = Item> {
    let mut extra = FxHashMap::<String, Vec<usize>>::default();
    let shape = |line: &str| without_numbers(&masked_as_figures(line));
    mismatch.extra.iter().rev().for_each(|at| extra.entry(shape(&are[*at])).or_default().push(*at));
    let (mut items, mut singles) = (Vec::new(), Vec::new());
    for &at in &mismatch.missing {
        let (line, form) = (&were[at], form_of(were, at));
        match extra.get_mut(&shape(line)).and_then(Vec::pop).map(|other| &are[other]) {
            // The masks have caught it on one side only.
            Some(other) if is_pattern(other) && fits(other, line) => {}
            Some(other) => items.push(Item::of(Some(line), Some(other), form)),
            None => singles.push(Item::of(Some(line), None, form)),
        }
    }
    let mut extra = Vec::from_iter(extra.into_values().flatten());
    extra.sort_unstable();
    let around = [mismatch.old.start.wrapping_sub(1), mismatch.old.end];
    let around = around.map(|at| were.get(at).map(|line| shape(line)).unwrap_or_default());
    let place = Fingerprint::of(&around[0]).and_text(&around[1]);
    let place = (singles.len() == extra.len()).then_some(place);
    singles.extend(extra.into_iter().map(|at| Item::of(None, Some(&are[at]), form_of(are, at))));
    items.into_iter().chain(singles.into_iter().map(move |item| Item { place, ..item }))
}

fn masked_as_figures(line: &str) -> String {
    tokens(line).into_iter().map(|token| if is_pattern(token) { "9" } else { token }).collect()
}

/// A line without words goes by the one before it too.
fn form_of(lines: &[String], at: usize) -> Fingerprint {
    let form = Fingerprint::of(&without_numbers(&lines[at]));
    match at.checked_sub(1).filter(|_| !has_words(&lines[at])) {
        Some(before) => form.and_text(&without_numbers(&lines[before])),
        None => form,
    }
}

fn route_of(shown: &Shown) -> Fingerprint {
    Fingerprint::of(&without_numbers(shown.route()))
}

/// What has been seen to differ between two visits to one build.
#[derive(Default)]
pub(super) struct Noise {
    /// By a line's form, and whether it is only its figures that vary.
    strikes: FxHashMap<(Fingerprint, bool), u32>,
    /// Where something else stands each time, such as a tip of the day.
    places: FxHashSet<Fingerprint>,
    /// The routes whose lines come in any order.
    shuffled: FxHashSet<Fingerprint>,
    /// The lines of rows that a build has shown, each with its route and whether the build is the old one.
    listed: FxHashSet<(Fingerprint, bool)>,
    /// The lines of the old build that read as errors, without their figures.
    old_failures: FxHashSet<String>,
    pub has_lasting_data: bool,
}

impl Noise {
    pub fn holds(&self, item: &Item) -> bool {
        let is_an_id = |word: &str| word.len() >= DIGITS_OF_AN_ID && word.parse::<u128>().is_ok();
        let has_other_ids = || {
            let figures = item.figures();
            !figures.is_empty() && figures.iter().all(|(old, new)| is_an_id(old) && is_an_id(new))
        };
        let varies = self.strikes.get(&(item.form, item.is_of_figures())) >= Some(&STRIKES)
            || item.place.is_some_and(|place| self.places.contains(&place));
        (varies && !self.is_a_new_failure(item))
            || item.moved_on.is_some_and(|route| self.shuffled.contains(&route))
            || self.is_cut_off(item)
            || (self.has_lasting_data && has_other_ids())
    }

    /// When a list outgrows its page, rows that come in any order fall on either side of the end.
    /// The build that lacks such a row has shown it before.
    fn is_cut_off(&self, item: &Item) -> bool {
        let Some(route) = item.swapped_on.filter(|route| self.shuffled.contains(route)) else {
            return false;
        };
        let has_shown =
            |is_old, line: &String| self.listed.contains(&(route.and_text(line), is_old));
        item.old.iter().all(|line| has_shown(false, line))
            && item.new.iter().all(|line| has_shown(true, line))
    }

    pub fn note_rows(&mut self, shown: &Shown, is_old: bool) {
        let (route, lines) = (route_of(shown), shown.listing.lines.iter());
        let listed = lines.filter(|line| !line.rows.is_empty());
        self.listed.extend(listed.map(|line| (route.and_text(&line.text), is_old)));
    }

    /// Whether it reads as an error, and the old build has never shown it.
    pub fn is_a_new_failure(&self, item: &Item) -> bool {
        let is_new =
            |line: &str| shows_failure(line) && !self.old_failures.contains(&without_numbers(line));
        item.old.is_none() && item.new.as_deref().is_some_and(is_new)
    }

    pub fn note_old_failures<'a>(&mut self, lines: impl Iterator<Item = &'a String>) {
        self.old_failures
            .extend(lines.filter(|line| shows_failure(line)).map(|line| without_numbers(line)));
    }

    /// The line has differed, and then has not after the same steps.
    pub fn strike(&mut self, item: &Item) {
        // A route that differs at times is a step that forks, and says nothing of other steps.
        if item.old.iter().chain(&item.new).all(|line| kind_of(line) != "route")
            || item.is_of_figures()
        {
            *self.strikes.entry((item.form, item.is_of_figures())).or_default() += 1;
        }
    }

    /// The same steps have shown other figures, or other words in the same place.
    pub fn note_varying(&mut self, item: &Item) {
        match item.place {
            Some(place) => _ = self.places.insert(place),
            None => _ = self.strikes.insert((item.form, item.is_of_figures()), STRIKES),
        }
    }

    pub fn note_shuffled(&mut self, shown: &Shown) {
        self.shuffled.insert(route_of(shown));
    }

    /// Takes two visits to one build.
    pub fn note_order(&mut self, one: &Shown, other: &Shown) {
        if !Difference::between(&one.listing.texts(), &other.listing.texts()).moved().is_empty() {
            self.note_shuffled(one);
        }
    }
}
