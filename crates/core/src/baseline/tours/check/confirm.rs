//! Finds the shortest steps that show each change, and makes sure that they do so every time.

use super::Checker;
use super::causes::{Cause, Kind, Verdict};
use crate::baseline::tours::Seen;
use crate::baseline::tours::atlas::Place;
use crate::explore::Walker;
use crate::journal::Ended;
use crate::{PictureOf, Target};

/// With the two sightings before them, a coin that recording missed passes once in 500 times.
const CONFIRMATIONS: usize = 7;

struct Way {
    stops: Vec<Place>,
    /// It passes the very screens that were recorded, and not only their states.
    is_exact: bool,
}

impl Checker<'_> {
    /// Of the causes that blame one action, the one that is quickest to show speaks for all.
    pub(super) fn confirm_all<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
    ) -> Result<(), Ended<T::Error>> {
        let mut waiting = Vec::from_iter(0..self.causes.len());
        waiting.sort_by_key(|index| self.causes[*index].way.len());
        let mut confirmed: Vec<usize> = Vec::new();
        for index in waiting {
            let is_kin =
                |other: &&usize| self.blame_one_action(&self.causes[**other], &self.causes[index]);
            if let Some(&speaker) = confirmed.iter().find(is_kin) {
                self.causes[index].verdict = Verdict::Echoes(speaker);
                continue;
            }
            self.confirm(walker, index)?;
            confirmed.extend((self.causes[index].verdict == Verdict::Stands).then_some(index));
        }
        Ok(())
    }

    fn confirm<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        index: usize,
    ) -> Result<(), Ended<T::Error>> {
        for way in self.ways_to(&self.causes[index]) {
            let Some(&place) = way.stops.last() else { continue };
            let Some(seen) = self.show_each_time(walker, &self.causes[index], &way, place)? else {
                continue;
            };
            let shown = self.difference(place, &seen);
            let cause = &mut self.causes[index];
            // The numbers are those that these steps show.
            if way.is_exact && cause.kind != Kind::Rejected && shown.overlaps(&cause.difference) {
                cause.difference = shown.without(&shown.without(&cause.difference));
            } else if cause.kind == Kind::Order && way.is_exact {
                cause.difference = shown.moved();
            }
            cause.way = way.stops;
            return Ok(walker.picture(&PictureOf::Change(self.change(index).id))?);
        }
        self.causes[index].verdict = Verdict::Flaky;
        Ok(())
    }

    /// Those that could show it, from the shortest to the one that did.
    fn ways_to(&self, cause: &Cause) -> Vec<Way> {
        let exact_way = self.atlas.exact_ways(|_| true);
        let by_screens = cause.sightings.iter().filter_map(|&place| {
            Some(Way { stops: [exact_way(place)?, vec![place]].concat(), is_exact: true })
        });
        let evident = cause.sightings.iter().filter(|place| {
            cause.kind != Kind::Rejected
                && !self.atlas.evident_part(**place, &cause.difference).is_empty()
        });
        let by_states = evident.filter_map(|&place| {
            let way = self.atlas.way_to_state(self.atlas.state_before(place))?;
            Some(Way { stops: [way, vec![place]].concat(), is_exact: false })
        });
        let length = |way: &Way| way.stops.len();
        let shortest =
            by_screens.min_by_key(length).into_iter().chain(by_states.min_by_key(length));
        let mut ways: Vec<Way> = shortest.filter(|way| length(way) < cause.way.len()).collect();
        ways.push(Way { stops: cause.way.clone(), is_exact: true });
        ways.sort_by_key(length);
        ways
    }

    /// Returns what the last replay showed, if every one showed the cause.
    fn show_each_time<T: Target>(
        &self,
        walker: &mut Walker<T>,
        cause: &Cause,
        way: &Way,
        place: Place,
    ) -> Result<Option<Seen>, Ended<T::Error>> {
        let is_shown = |seen: &Seen| {
            let difference = self.difference(place, seen);
            match cause.kind {
                Kind::Rejected => self.unexplained(place, seen).is_empty(),
                _ if way.is_exact => cause.is_in(&difference),
                _ => self
                    .atlas
                    .evident_part(place, &cause.difference)
                    .without(&difference)
                    .is_empty(),
            }
        };
        let mut seen = None;
        for _ in 0..if cause.kind == Kind::Rejected { 1 } else { CONFIRMATIONS } {
            seen = Some(self.replay(walker, &way.stops)?).filter(is_shown);
            if seen.is_none() {
                break;
            }
        }
        Ok(seen)
    }
}
