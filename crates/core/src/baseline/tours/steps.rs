//! One step of a tour: finding its control in today's app, even if renamed, and noting what it
//! shows and does.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::listing::{Listing, shape_of};
use super::{Description, OPEN};
use crate::baseline::lines::{Mismatch, align, kind_of, without_target, without_value};
use crate::baseline::patterns::tokens;
use crate::baseline::placeholders::{OWN, TYPED, literal_part};
use crate::baseline::{Difference, Masks};
use crate::explore::{WorkResult, Worker};
use crate::replay::{Input, Player};
use crate::screen::mask;
use crate::{Fingerprint, Target};

/// In bytes. A file of licences is one line of a megabyte.
const MAX_LINE: usize = 10_000;
/// In characters.
const START_OF_A_LONG_LINE: usize = 2000;
/// A smaller number in a message too easily equals a count of rows by chance.
const MIN_LIMIT: usize = 5;
/// The only line of the screen when the app is gone.
pub(in crate::baseline) const GONE: &str = "outcome the app was left, or showed an error page";
/// The kind of line that says what a write does to the screen.
pub(super) const DOES: &str = "does";

/// Among the effects of a step that the run has seen lead to several states.
pub(super) const MAY_FORK: &str = "may lead elsewhere";

/// The result of a step.
#[derive(Clone)]
pub(super) struct Seen {
    /// It differs from the wanted key if the control has been renamed.
    pub key: String,
    pub label: String,
    pub screen: Description,
    /// Its requests, and what they have done to the screen.
    pub effects: Vec<String>,
}

impl Seen {
    pub fn is_gone(&self) -> bool {
        self.screen.lines == [GONE]
    }
}

/// A step, with what it takes to find its control.
pub(in crate::baseline) struct Wanted<'a> {
    pub key: &'a str,
    /// The screen that it was recorded on, as it is stored.
    pub before: &'a [String],
    /// Which row to take, if the key fits several that other walks have made.
    pub row: usize,
}

impl<'a> Wanted<'a> {
    pub fn key(key: &'a str) -> Self {
        Self { key, before: &[], row: 0 }
    }
}

pub(super) fn find<T: Target>(worker: &Worker<T>, wanted: &Wanted) -> Option<Input> {
    if wanted.key == OPEN {
        Some(Input::Open)
    } else {
        candidate_for(worker, wanted).map(Input::Act)
    }
}

/// [`Player::open`] for a tour.
pub(super) fn open<T: Target>(
    worker: &mut Worker<T>,
    masks: &Masks,
) -> WorkResult<T, Option<Seen>> {
    worker.open()?;
    Ok(observe(worker, OPEN.into(), OPEN.into(), Vec::new(), masks))
}

/// [`Player::perform`] for a tour. The inner `None` is that of [`observe`].
pub(super) fn perform<T: Target>(
    worker: &mut Worker<T>,
    index: usize,
    masks: &Masks,
) -> WorkResult<T, Option<Option<Seen>>> {
    let Some(screen) = worker.description() else { return Ok(None) };
    let (key, before) = (screen.keys[index].clone().unwrap_or_default(), screen.lines.clone());
    Ok(worker.perform(index)?.map(|done| observe(worker, key, done.label, before, masks)))
}

/// What the latest step has shown and done. `None` if it [met a limit](has_met_a_limit).
fn observe<T: Target>(
    worker: &Worker<T>,
    key: String,
    label: String,
    mut before: Vec<String>,
    masks: &Masks,
) -> Option<Seen> {
    let gone = || Description { lines: vec![GONE.into()], ..Description::default() };
    let mut screen = worker.description().cloned().unwrap_or_else(gone);
    screen.lines.iter_mut().chain(&mut before).for_each(|line| abridge(line, masks));
    if has_met_a_limit(&before, &screen) {
        return None;
    }
    let mut effects = Vec::from_iter(screen.requests.iter().map(|it| format!("sends {it}")));
    if screen.has_written && before.first() == screen.lines.first() {
        effects.extend(effects_on(&before, &screen.lines, masks));
    }
    Some(Seen { key, label, screen, effects })
}

/// Whether the lines have a text that this walk has typed.
pub(super) fn shows_own_text(lines: &[String]) -> bool {
    lines.iter().any(|line| without_target(line).contains(OWN))
}

/// Waits, and replaces the screen that was seen with the one that the app shows then.
pub(super) fn observe_again<T: Target>(
    worker: &mut Worker<T>,
    seen: &mut Seen,
    pause: Duration,
    masks: &Masks,
) -> WorkResult<T> {
    worker.observe_again(pause)?;
    if let Some(screen) = worker.description() {
        seen.screen.clone_from(screen);
        seen.screen.lines.iter_mut().for_each(|line| abridge(line, masks));
    }
    Ok(())
}

/// Whether a write was refused with a message that names about the number of rows that walks have
/// made, as in "No more than 25 topics". Then earlier checks have used the step up, and it is no
/// change.
fn has_met_a_limit(before: &[String], after: &Description) -> bool {
    let is_refused =
        |request: &String| request.rsplit(' ').next().is_some_and(|status| status.starts_with('4'));
    if !after.requests.iter().any(is_refused) {
        return false;
    }
    let mut rows = FxHashMap::<String, usize>::default();
    let shapes = before.iter().map(|line| shape_of(line)).filter(|shape| shape.contains(TYPED));
    shapes.for_each(|shape| *rows.entry(shape).or_default() += 1);
    let counts = Vec::from_iter(rows.values().copied().chain([rows.values().sum()]));
    let added = Difference::between(before, &after.lines).extra;
    let mut numbers =
        added.iter().flat_map(|line| tokens(line)).filter_map(|word| word.parse::<usize>().ok());
    numbers.any(|limit| limit >= MIN_LIMIT && counts.iter().any(|rows| rows.abs_diff(limit) <= 2))
}

/// The end of a very long line still counts, by its hash.
fn abridge(line: &mut String, masks: &Masks) {
    if line.len() > MAX_LINE {
        let masked = masks.by_user(line);
        let start: String = masked.chars().take(START_OF_A_LONG_LINE).collect();
        let hash = Fingerprint::of(&masks.without_times(&masked)).short();
        *line = format!("{start} … and more, with the hash {hash}");
    }
}

/// Whether a write has added lines or removed some. That holds however many rows a list has, and
/// whichever way a switch stands.
fn effects_on(before: &[String], after: &[String], masks: &Masks) -> impl Iterator<Item = String> {
    let [before, after] = [before, after].map(|lines| {
        let shown =
            lines.iter().map(|line| masks.without_times(without_value(without_target(line))));
        let mut shown = Vec::from_iter(shown);
        shown.sort();
        shown
    });
    let Difference { missing, extra } = Difference::between(&before, &after);
    let effects = [(extra, "add to the screen"), (missing, "take from the screen")].into_iter();
    effects.filter(|(lines, _)| !lines.is_empty()).map(|(_, words)| format!("{DOES} {words}"))
}

pub(super) fn candidate_for<T: Target>(worker: &Worker<T>, wanted: &Wanted) -> Option<usize> {
    candidate_in(worker.description()?, wanted)
}

pub(in crate::baseline) fn candidate_in(seen: &Description, wanted: &Wanted) -> Option<usize> {
    let with_key = |key: &str, row: usize| {
        let candidates = (0..seen.keys.len()).filter(|at| seen.keys[*at].as_deref() == Some(key));
        let candidates = Vec::from_iter(candidates);
        candidates.get(row.checked_rem(candidates.len())?).copied()
    };
    // A row of this walk's own is as it was made. Any other may have been changed since.
    let own = wanted.key.contains(TYPED).then(|| with_key(&wanted.key.replace(TYPED, OWN), 0));
    own.flatten().or_else(|| with_key(wanted.key, wanted.row)).or_else(|| {
        let renamed = renamed_keys(wanted, &seen.lines);
        renamed.iter().find_map(|new| {
            seen.keys.iter().position(|key| key.as_ref().is_some_and(|key| new.is(key)))
        })
    })
}

/// The keys that the step would have, if its control is the one that now stands where it stood.
fn renamed_keys(wanted: &Wanted, actual: &[String]) -> Vec<Key> {
    let expected = Listing::from_stored(wanted.before).texts();
    let mut keys = Vec::new();
    for Mismatch { missing, extra, .. } in align(&expected, actual) {
        let controls = |lines: &'_ [String], indices: &[usize]| -> Vec<Control> {
            indices.iter().filter_map(|at| Control::at(lines, *at)).collect()
        };
        let (were, are) = (controls(&expected, &missing), controls(actual, &extra));
        for (index, was) in were.iter().enumerate() {
            let same_target =
                are.iter().find(|is| !was.target.is_empty() && is.target == was.target);
            let is = same_target.or(are.get(index).filter(|_| were.len() == are.len()));
            keys.extend(is.into_iter().flat_map(|is| was.renamed_in(wanted.key, is)));
        }
    }
    keys
}

/// The key of a renamed control. `start` ends with its quoted name. Then may come its ordinal among
/// the controls with that name, as in `(2nd)`.
struct Key {
    start: String,
    ordinal: usize,
    end: String,
}

impl Key {
    fn is(&self, key: &str) -> bool {
        let between = key.strip_prefix(&self.start).and_then(|rest| rest.strip_suffix(&self.end));
        between.is_some_and(|ordinal| {
            ordinal.replace(|letter: char| !letter.is_numeric(), "").parse().unwrap_or(1)
                == self.ordinal
                && (ordinal.is_empty() || ordinal.ends_with(')'))
        })
    }
}

struct Control {
    role: String,
    name: String,
    target: String,
    /// Among those with its role and name, from 1.
    ordinal: usize,
}

impl Control {
    fn at(lines: &[String], index: usize) -> Option<Self> {
        let (line, role) = (&lines[index], kind_of(&lines[index]));
        let subject = without_value(without_target(line));
        let quoted =
            subject.get(role.len()..).filter(|_| !["text", "heading", "title"].contains(&role))?;
        let (name, target) =
            (serde_json::from_str(quoted).ok()?, line[without_target(line).len()..].into());
        let ordinal = lines[..=index].iter().filter(|other| other.starts_with(subject)).count();
        Some(Self { role: role.into(), name, target, ordinal })
    }

    /// A key has the name as it is, or its words alone.
    fn renamed_in(&self, key: &str, new: &Self) -> Vec<Key> {
        let spellings = |name: &str| {
            let words = mask::words(&literal_part(name));
            [name, &mask::words(name), &words].map(|name| serde_json::Value::from(name).to_string())
        };
        let old = spellings(&self.name).into_iter().find_map(|name| key.split_once(&name));
        let Some((start, end)) = old.filter(|_| !self.name.contains(OWN)) else {
            return Vec::new();
        };
        let start = match start.trim_end().strip_suffix(&self.role) {
            Some(verb) => format!("{verb}{} ", new.role),
            None => start.into(),
        };
        let end = end
            .strip_prefix(" (")
            .and_then(|rest| rest.split_once(')'))
            .map_or(end, |(_, end)| end);
        let keys = spellings(&new.name).map(|name| Key {
            start: format!("{start}{name}"),
            ordinal: new.ordinal,
            end: end.into(),
        });
        keys.into()
    }
}
