//! Takes a tour's steps in today's app, and says what each has shown and done.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::listing::{Listing, shape_of};
use super::{Description, OPEN};
use crate::baseline::lines::{align, kind_of, without_target, without_value};
use crate::baseline::patterns::{OWN, TYPED, literal_part, tokens};
use crate::baseline::{Difference, Masks};
use crate::explore::Walker;
use crate::run::Ended;
use crate::screen::mask;
use crate::{Fingerprint, Target};

/// In bytes. A file of licences is one line of a megabyte.
const MAX_LINE: usize = 10_000;
/// In characters.
const START_OF_A_LONG_LINE: usize = 2000;
/// A smaller number in a message too easily equals a count of rows by chance.
const MIN_LIMIT: usize = 5;
/// The one line of a screen that is no more.
pub(super) const GONE: &str = "outcome the app was left, or showed an error page";
/// The kind of line that says what a write does to the screen.
pub(super) const DOES: &str = "does";

/// Among the effects of a step that the run has seen lead to several states.
pub(super) const MAY_FORK: &str = "may lead elsewhere";

/// What came of a step that was taken.
#[derive(Clone)]
pub(super) struct Seen {
    /// Another than was asked for, if the control has been renamed.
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
pub(super) struct Wanted<'a> {
    pub key: &'a str,
    /// The screen that it was recorded on, as it is stored.
    pub before: &'a [String],
    /// Which row to take, if the key fits several that other walks have made.
    pub row: usize,
}

/// `None` if the step could not be taken.
pub(super) fn take<T: Target>(
    walker: &mut Walker<T>,
    wanted: &Wanted,
    masks: &Masks,
) -> Result<Option<Seen>, Ended<T::Error>> {
    let (key, label, mut before) = if wanted.key == OPEN {
        walker.reset()?;
        (OPEN.to_owned(), OPEN.to_owned(), Vec::new())
    } else {
        let Some((seen, candidate)) = walker.description().zip(offer_for(walker, wanted)) else {
            return Ok(None);
        };
        let key = seen.keys[candidate].clone().unwrap_or_default();
        let taken = (key, walker.candidates()[candidate].label.clone(), seen.lines.clone());
        if walker.perform(candidate)?.is_none() {
            return Ok(None);
        }
        taken
    };
    let gone = || Description { lines: vec![GONE.into()], ..Description::default() };
    let mut screen = walker.description().cloned().unwrap_or_else(gone);
    screen.lines.iter_mut().chain(&mut before).for_each(|line| abridge(line, masks));
    if has_met_a_limit(&before, &screen) {
        return Ok(None);
    }
    let mut effects = Vec::from_iter(screen.requests.iter().map(|it| format!("sends {it}")));
    if screen.has_written && before.first() == screen.lines.first() {
        effects.extend(effects_on(&before, &screen.lines, masks));
    }
    Ok(Some(Seen { key, label, screen, effects }))
}

/// Whether the lines have a text that this walk has typed.
pub(super) fn shows_own_text(lines: &[String]) -> bool {
    lines.iter().any(|line| without_target(line).contains(OWN))
}

/// Waits, and puts the screen that the app shows then in the place of the one that was seen.
pub(super) fn observe_again<T: Target>(
    walker: &mut Walker<T>,
    seen: &mut Seen,
    pause: Duration,
    masks: &Masks,
) -> Result<(), Ended<T::Error>> {
    walker.observe_again(pause)?;
    if let Some(screen) = walker.description() {
        seen.screen.clone_from(screen);
        seen.screen.lines.iter_mut().for_each(|line| abridge(line, masks));
    }
    Ok(())
}

/// Whether a write was refused with a message that names the number of rows that walks have made,
/// as in "No more than 25 topics". Then it is the checks that have used the step up.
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
    let news = Difference::between(before, &after.lines).extra;
    let mut numbers =
        news.iter().flat_map(|line| tokens(line)).filter_map(|word| word.parse::<usize>().ok());
    numbers.any(|limit| limit >= MIN_LIMIT && counts.iter().any(|rows| rows.abs_diff(limit) <= 2))
}

/// The end of a very long line still counts, by its hash.
fn abridge(line: &mut String, masks: &Masks) {
    if line.len() > MAX_LINE {
        let masked = masks.by_user(line);
        let start: String = masked.chars().take(START_OF_A_LONG_LINE).collect();
        *line = format!(
            "{start} … and more, with the hash {:08x}",
            Fingerprint::of(&masks.without_times(&masked)).0 >> 32
        );
    }
}

/// It holds however many rows the list has, and whichever way a switch stands.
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

/// The key under which the step is on offer.
pub(super) fn key_today<T: Target>(walker: &Walker<T>, wanted: &Wanted) -> Option<String> {
    walker.description()?.keys[offer_for(walker, wanted)?].clone()
}

pub(super) fn offer_for<T: Target>(walker: &Walker<T>, wanted: &Wanted) -> Option<usize> {
    let seen = walker.description()?;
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

/// The keys that the step would have, if its control is the one that now stands in its place.
fn renamed_keys(wanted: &Wanted, actual: &[String]) -> Vec<Key> {
    let expected = Listing::from_stored(wanted.before).texts();
    let mut keys = Vec::new();
    for stretch in align(&expected, actual) {
        let controls = |lines: &'_ [String], indices: &[usize]| -> Vec<Control> {
            indices.iter().filter_map(|at| Control::at(lines, *at)).collect()
        };
        let (were, are) = (controls(&expected, &stretch.missing), controls(actual, &stretch.extra));
        for (place, was) in were.iter().enumerate() {
            let same_target =
                are.iter().find(|is| !was.target.is_empty() && is.target == was.target);
            let is = same_target.or(are.get(place).filter(|_| were.len() == are.len()));
            keys.extend(is.into_iter().flat_map(|is| was.renamed_in(wanted.key, is)));
        }
    }
    keys
}

/// A control's name in quotes ends `start`. Then may come its place among namesakes, as in `(2nd)`.
struct Key {
    start: String,
    place: usize,
    end: String,
}

impl Key {
    fn is(&self, key: &str) -> bool {
        let between = key.strip_prefix(&self.start).and_then(|rest| rest.strip_suffix(&self.end));
        between.is_some_and(|place| {
            place.replace(|letter: char| !letter.is_numeric(), "").parse().unwrap_or(1)
                == self.place
                && (place.is_empty() || place.ends_with(')'))
        })
    }
}

struct Control {
    role: String,
    name: String,
    target: String,
    /// Among those with its role and name, from 1.
    place: usize,
}

impl Control {
    fn at(lines: &[String], index: usize) -> Option<Self> {
        let (line, role) = (&lines[index], kind_of(&lines[index]));
        let subject = without_value(without_target(line));
        let quoted =
            subject.get(role.len()..).filter(|_| !["text", "heading", "title"].contains(&role))?;
        let (name, target) =
            (serde_json::from_str(quoted).ok()?, line[without_target(line).len()..].into());
        let place = lines[..=index].iter().filter(|other| other.starts_with(subject)).count();
        Some(Self { role: role.into(), name, target, place })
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
            place: new.place,
            end: end.into(),
        });
        keys.into()
    }
}
