//! Puts back the tours with a change that was not accepted, so that it goes on failing.

use std::collections::BTreeSet;

use super::atlas::Atlas;
use super::compare::derails;
use super::listing::Listing;
use crate::baseline::lines::{hunks, kind_of};
use crate::baseline::{Answer, Baseline, Difference, Question, Stop, Topic, Tour};

pub(in crate::baseline) fn restore(
    new: &mut Baseline,
    old: &Baseline,
    places: &[Vec<Option<usize>>],
    answered: &[(Question, Answer)],
) {
    let changes_in = |tour: usize, is_accepted: bool| -> Vec<&Difference> {
        let about = answered.iter().filter(|(question, answer)| {
            (*answer == Answer::Accept) == is_accepted
                && matches!(&question.topic, Topic::ChangedTours(tours) if tours.contains(&tour))
        });
        about.map(|(question, _)| &question.difference).collect()
    };
    let restored: Vec<usize> =
        (0..old.tours.len()).filter(|tour| !changes_in(*tour, false).is_empty()).collect();
    let (atlas, mut refused_stops) = (Atlas::of(old), Vec::new());
    for &index in &restored {
        let today = std::mem::take(&mut new.tours[index].stops);
        let today =
            Vec::from_iter(places[index].iter().map_while(|place| today.get((*place)?).cloned()));
        let stops = merged(&atlas, index, &today, &changes_in(index, true));
        for stop in 0..stops.len() {
            new.take_over(old, Baseline::state_before(&stops, stop), &stops[stop].key);
        }
        let pairs = today.into_iter().zip(&stops);
        refused_stops.extend(pairs.filter(|(is, was)| is.lines != was.lines).map(|(is, _)| is));
        new.tours[index] = Tour { stops, ..old.tours[index].clone() };
    }

    // Another tour that showed such a change would fail once it is put right.
    let old_stops: BTreeSet<_> = old.stops().map(|stop| (&stop.key, &stop.lines)).collect();
    let old_lines: BTreeSet<_> = old_stops.iter().flat_map(|(_, lines)| *lines).collect();
    let refused =
        restored.iter().flat_map(|tour| changes_in(*tour, false)).flat_map(|change| &change.extra);
    let refused_lines: BTreeSet<_> = refused.filter(|line| !old_lines.contains(line)).collect();
    let is_refused = |stop: &Stop| {
        (refused_stops.contains(stop) && !old_stops.contains(&(&stop.key, &stop.lines)))
            || stop.lines.iter().any(|line| refused_lines.contains(line))
    };
    for (_, tour) in new.tours.iter_mut().enumerate().filter(|(place, _)| !restored.contains(place))
    {
        tour.stops.truncate(tour.stops.iter().position(is_refused).unwrap_or(usize::MAX));
    }
}

/// The old tour with the accepted changes in it. It ends where one of them bars the way.
fn merged(old: &Atlas, index: usize, today: &[Stop], accepted: &[&Difference]) -> Vec<Stop> {
    let was = &old.baseline.tours[index].stops;
    let mut tour = was.to_vec();
    for place in 0..tour.len() {
        let (before, merged_before) = match place.checked_sub(1) {
            Some(before) => (&was[before].lines[..], &tour[before].lines[..]),
            None => (&[][..], &[][..]),
        };
        let Some(is) = today.get(place) else {
            let lost = Difference::between(before, merged_before).missing;
            if lost.iter().any(|line| !["text", "heading", "title"].contains(&kind_of(line))) {
                tour.truncate(place);
            } else {
                tour[place..]
                    .iter_mut()
                    .for_each(|stop| stop.lines = carried_on(&stop.lines, accepted));
            }
            break;
        };
        // A step follows its control's new name once that is accepted.
        let name = is.key.split('"').nth(1).unwrap_or_default();
        if accepted.iter().flat_map(|change| &change.extra).any(|line| line.contains(name)) {
            tour[place].key.clone_from(&is.key);
        }
        let updated = |old: &[String], new: &[String]| {
            accepted.iter().fold(old.to_vec(), |lines, change| partly_updated(&lines, new, change))
        };
        tour[place].lines = updated(&was[place].lines, &is.lines);
        tour[place].effects = updated(&was[place].effects, &is.effects);
        let taken = Difference::between(&was[place].lines, &tour[place].lines);
        let is_detour =
            old.is_another_state((index, place), &Listing::from_stored(&tour[place].lines));
        if (is_detour && !taken.is_empty()) || derails(&taken, before, &was[place].lines) {
            tour.truncate(place + 1);
            break;
        }
    }
    tour
}

/// For a screen that cannot be seen today: it has each accepted rewording too.
fn carried_on(lines: &[String], accepted: &[&Difference]) -> Vec<String> {
    let rewordings = accepted.iter().filter(|change| change.missing.len() == change.extra.len());
    let pairs: Vec<_> =
        rewordings.flat_map(|change| change.missing.iter().zip(&change.extra)).collect();
    lines
        .iter()
        .map(|line| pairs.iter().find(|pair| pair.0 == line).map_or(line, |pair| pair.1).clone())
        .collect()
}

/// The `old` lines, with those stretches taken from `new` that belong to the accepted difference.
fn partly_updated(old: &[String], new: &[String], accepted: &Difference) -> Vec<String> {
    let mut lines = old.to_vec();
    for (was, is) in hunks(old, new).into_iter().rev() {
        let stretch = Difference { missing: old[was.clone()].to_vec(), extra: new[is].to_vec() };
        let Difference { missing: kept, extra: refused } = stretch.without(accepted);
        let taken = stretch.extra.into_iter().filter(|line| !refused.contains(line));
        lines.splice(was, taken.chain(kept));
    }
    lines
}
