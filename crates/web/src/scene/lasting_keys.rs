//! Names each control for a baseline: by its role and words, which outlast a refactoring.

use rustc_hash::FxHashMap;
use statewalk_core::baseline::{MAX_ROW, OWN, TYPED};
use statewalk_core::screen::mask;

use super::locator::hint;
use super::{Control, Reading, Use, count, ordinal, quote};
use crate::tracer::Tracer;

/// One for each control. Most plain elements without words have none.
pub(super) fn of(reading: &Reading, tracer: Option<&Tracer>) -> Vec<Option<String>> {
    let typed_rows = tracer.map(|tracer| typed_rows(reading, tracer)).unwrap_or_default();
    // Each row of typed text counts its own controls, so that it moves no other's place.
    let mut counts = FxHashMap::<Option<usize>, FxHashMap<String, u32>>::default();
    let keys = reading.controls.iter().map(|control| {
        let name = control.lasting_name();
        let name = tracer.map_or(name.into(), |tracer| tracer.mark(name));
        // Data would shift its place among the nameless. If the hint changes, the step is only unchecked.
        let hint = hint(control).filter(|_| tracer.is_some() && name.is_empty());
        let key = match (key_of(control, reading.role(control), &name), hint) {
            (Some(key), Some(hint)) if control.is_sure() => format!("{key} {hint}"),
            // Any other element of a class would shift its place.
            (None, Some(hint)) if hint.starts_with('#') => format!("element {hint}"),
            (key, _) => key?,
        };
        let mut rows = reading.rows_around(control.widget).take_while(|_| !typed_rows.is_empty());
        let row = rows.find_map(|(_, row)| typed_rows.get_key_value(&row));
        let is_typed = name.contains(OWN) || name.contains(TYPED);
        let key = match count(counts.entry(row.map(|(row, _)| *row)).or_default(), &key) {
            place if place == 1 || (is_typed && row.is_none()) => key,
            place => format!("{key} ({})", ordinal(place)),
        };
        Some(match row.filter(|_| !is_typed) {
            Some((_, mark)) => format!("{key} in a row of {mark}"),
            None => key,
        })
    });
    keys.collect()
}

fn key_of(control: &Control, role: &str, name: &str) -> Option<String> {
    let noun = match role {
        _ if control.is_page() => {
            return Some(if control.widget == 0 { "the page" } else { "a frame" }.into());
        }
        // Any wrapper would shift a count of these, but it reveals nothing.
        _ if control.is_anonymous() => {
            return control.uses.contains(&Use::Reveal).then(|| "a hover area".into());
        }
        _ if !control.is_sure() => "text",
        "" => "control",
        role => role,
    };
    let name = if control.is_virtual { name.into() } else { mask::words(name) };
    Some(format!("{noun} {}", quote(&name)))
}

/// Whose typed text each row shows, by its widget.
fn typed_rows(reading: &Reading, tracer: &Tracer) -> FxHashMap<usize, &'static str> {
    let (mut lengths, mut marks) = (FxHashMap::<usize, usize>::default(), FxHashMap::default());
    for (widget, text) in &reading.text {
        let text = tracer.mark(text);
        let mark = [OWN, TYPED].into_iter().find(|mark| text.contains(mark));
        for (_, row) in reading.rows_around(*widget) {
            *lengths.entry(row).or_default() += 1;
            if let Some(mark) = mark.filter(|_| marks.get(&row) != Some(&OWN)) {
                marks.insert(row, mark);
            }
        }
    }
    marks.retain(|row, _| lengths[row] <= MAX_ROW);
    marks
}
