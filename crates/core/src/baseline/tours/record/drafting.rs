//! Goes a tour for the first time: an old one again, or a new one to what is waiting.

use super::{Draft, Edge, MOST_ATTEMPTS, Recorder};
use crate::baseline::tours::{OPEN, compare, take};
use crate::baseline::{Baseline, Stop, Tour, matches};
use crate::journal::Ended;
use crate::route::Search;
use crate::{ActionId, StateId, Target};

/// A longer tour would make each retry dear, and lose more to one unsteady step.
const LONGEST_TOUR: usize = 60;

impl<T: Target> Recorder<'_, '_, T> {
    /// Leaves out the steps that can no longer be taken.
    pub(super) fn follow(&mut self, old: &Baseline, tour: &Tour) -> Result<Draft, Ended<T::Error>> {
        let mut draft = Draft::default();
        for (place, was) in tour.iter().enumerate() {
            if !self.extend(&mut draft, &was.key)? {
                continue;
            }
            // What still holds is kept as it was written, whatever would be masked at this hour.
            let (last, label) = (draft.stops.len() - 1, old.step(tour, place).label);
            let holds = |lines| compare(&was.lines, lines, &old.fleeting, self.masks).is_empty();
            if self.walker.description().is_some_and(|seen| holds(&seen.lines)) {
                draft.stops[last].lines =
                    was.lines.iter().map(|line| self.masks.by_user(line)).collect();
            }
            if matches(&label, &draft.labels[last]) {
                draft.labels[last] = label;
            }
        }
        Ok(draft)
    }

    /// Takes waiting transitions, nearest first, until only a reset would lead to more.
    pub(super) fn roam(&mut self) -> Result<Draft, Ended<T::Error>> {
        let mut draft = Draft::default();
        self.extend(&mut draft, OPEN)?;
        let mut has_taken_any = false;
        while let Some(here) = self.walker.state()
            && (draft.stops.len() < LONGEST_TOUR || !has_taken_any)
        {
            if let Some(edge) = self.next_on_offer() {
                has_taken_any |= self.perform(&mut draft, edge.1)?;
                self.waiting.remove(&edge);
                continue;
            }
            let mut search = Search::avoiding(self.walker.graph(), here, &self.unsteady);
            let goal = search.find(|(state, _)| self.waiting_in(*state).next().is_some());
            let Some((goal, route)) = goal.map(|(goal, _)| (goal, search.route_to(goal))) else {
                break;
            };
            for leg in route {
                // Only a tour that has done nothing else can be said to have set out in vain.
                let Some(action) = leg.action else {
                    if !has_taken_any {
                        self.note_miss(goal);
                    }
                    return Ok(draft);
                };
                let was_taken = self.perform(&mut draft, action)?;
                // From a fresh start the state may well offer it.
                if !was_taken && has_taken_any {
                    return Ok(draft);
                } else if self.walker.state() != Some(leg.arrives) {
                    break;
                }
            }
            if self.next_on_offer().is_none() {
                self.note_miss(goal);
            }
        }
        Ok(draft)
    }

    /// Takes the steps of one of the run's own walks, leaving out those that cannot be taken.
    pub(super) fn retrace(&mut self, walk: &[Edge]) -> Result<Draft, Ended<T::Error>> {
        let mut draft = Draft::default();
        self.extend(&mut draft, OPEN)?;
        for (_, action) in walk {
            self.perform(&mut draft, *action)?;
        }
        Ok(draft)
    }

    fn waiting_in(&self, state: StateId) -> impl Iterator<Item = Edge> {
        self.waiting
            .range((state, ActionId(0))..=(state, ActionId(u32::MAX)))
            .map(|(edge, _)| *edge)
    }

    /// Those that stay in the state come first, to save the way back.
    fn next_on_offer(&self) -> Option<Edge> {
        let here = self.walker.state()?;
        let leaves = |(_, action): &Edge| {
            self.walker.graph()[here].edges[action].usual_arrival() != Some(here)
        };
        self.waiting_in(here).filter(|edge| self.offer_of(edge.1).is_some()).min_by_key(leaves)
    }

    /// The state was set out for, and its waiting transitions were not to be had.
    fn note_miss(&mut self, state: StateId) {
        self.waiting.retain(|(own, _), attempts| {
            *attempts += u32::from(*own == state);
            *attempts < MOST_ATTEMPTS
        });
    }

    fn offer_of(&self, action: ActionId) -> Option<usize> {
        self.walker.graph()[self.walker.view()?].offers.iter().position(|own| *own == action)
    }

    fn perform(&mut self, draft: &mut Draft, action: ActionId) -> Result<bool, Ended<T::Error>> {
        let key = self
            .offer_of(action)
            .and_then(|offer| self.walker.description()?.keys.get(offer)?.clone());
        key.map_or(Ok(false), |key| self.extend(draft, &key))
    }

    /// Returns whether the step was taken.
    fn extend(&mut self, draft: &mut Draft, key: &str) -> Result<bool, Ended<T::Error>> {
        let edge = self.walker.view().zip(self.walker.description()).and_then(|(view, seen)| {
            let offer = seen.keys.iter().position(|own| own.as_deref() == Some(key))?;
            let view = &self.walker.graph()[view];
            Some((view.state, view.offers[offer]))
        });
        let (label, Some(lines)) = take(&mut self.walker, key)? else { return Ok(false) };
        edge.iter().for_each(|edge| _ = self.waiting.remove(edge));
        draft.stops.push(Stop {
            key: key.into(),
            state: String::new(),
            lines: self.masked(&lines),
        });
        draft.labels.push(self.masks.for_recording(&label));
        draft.edges.push(edge);
        Ok(true)
    }
}
