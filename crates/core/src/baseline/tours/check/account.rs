//! Sums up a check.

use std::collections::BTreeSet;

use super::Checker;
use super::causes::{Kind, Verdict};
use crate::baseline::tours::atlas::{Place, Transition};
use crate::baseline::{Change, Checked, Tally};

impl Checker<'_> {
    pub(super) fn change(&self, index: usize) -> Change {
        let cause = &self.causes[index];
        let steps = cause.way.iter().skip(1).map(|place| self.atlas.step(*place)).collect();
        let own = (0..self.causes.len()).filter(|other| self.speaker_for(*other) == index);
        let sightings = own.flat_map(|other| &self.causes[other].sightings);
        let transitions: BTreeSet<Transition> =
            sightings.map(|place| self.atlas.transition(*place)).collect();
        let mut difference = cause.difference.clone();
        let is_rejected = cause.kind == Kind::Rejected;
        if is_rejected {
            let gone = std::mem::take(&mut difference.missing);
            difference.extra.extend(gone.into_iter().map(|line| format!("no more {line}")));
        }
        Change {
            is_rejected,
            sightings: transitions.len() as u64,
            behind: self.behind(index),
            ..Change::new(steps, difference)
        }
    }

    fn speaker_for(&self, cause: usize) -> usize {
        if let Verdict::Echoes(speaker) = self.causes[cause].verdict { speaker } else { cause }
    }

    /// The states that were not reached, and that the tours reach only after this cause blocks them.
    fn behind(&self, cause: usize) -> Vec<String> {
        let blocker =
            |place: Place| self.blocked.get(&self.atlas.transition(place)).copied().flatten();
        let is_behind = |name: &&String| {
            let mut way = self.atlas.way_to_state(name).into_iter().flatten();
            !self.reached.contains(name.as_str())
                && way.find_map(blocker).map(|own| self.speaker_for(own)) == Some(cause)
        };
        self.atlas.baseline.states.keys().filter(is_behind).cloned().collect()
    }

    /// `new` is how many transitions exploring has added.
    pub(super) fn account(&self, new: u64) -> Checked {
        let lasting =
            (0..self.causes.len()).filter(|index| self.causes[*index].verdict == Verdict::Stands);
        let changes: Vec<Change> = lasting.map(|index| self.change(index)).collect();
        let all: BTreeSet<Transition> =
            self.atlas.places().map(|place| self.atlas.transition(place)).collect();
        let confirmed = self.checked.values().filter(|times| **times > 0).count() as u64;
        let asked = new + changes.iter().filter(|change| !change.is_rejected).count() as u64;
        Checked {
            changes,
            tally: Tally {
                confirmed,
                predicted: self.checked.values().sum::<u64>() - confirmed,
                asked,
            },
            unchecked: (all.len() - self.checked.len()) as u64,
            is_cut_short: false,
            findings: self.atlas.baseline.findings.iter().cloned().collect(),
        }
    }
}
