//! Sums up a check.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use super::causes::{Kind, Verdict};
use super::follow::MAX_CHANGES;
use crate::baseline::tours::atlas::{Place, Transition};
use crate::baseline::{Change, Checked, Reason, Tally};

/// A check that leaves more than one outcome in this many unchecked proves too little.
const MAX_UNCHECKED_SHARE: usize = 3;
/// Of ten lines, the masks may hide so many.
const MAX_MASKED_TENTHS: u64 = 8;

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
            tries: cause.tries,
            shown: cause.shown,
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
        let as_expected = self.compared.iter().filter(|(_, is_right)| **is_right);
        let as_expected =
            Vec::from_iter(as_expected.map(|(place, _)| self.atlas.transition(*place)));
        let confirmed = BTreeSet::from_iter(&as_expected);
        let flaky = self.causes.iter().filter(|cause| cause.verdict == Verdict::Flaky);
        let varying = flaky.flat_map(|cause| {
            let line = cause.difference.extra.iter().chain(&cause.difference.missing).next();
            cause.sightings.iter().map(move |place| (self.atlas.transition(*place), line))
        });
        let varying = BTreeMap::from_iter(varying);
        let (mut left_out, mut all, mut unchecked) =
            (self.atlas.baseline.unchecked.clone(), BTreeSet::new(), 0);
        for place in self.atlas.places().filter(|place| all.insert(self.atlas.transition(*place))) {
            let transition = self.atlas.transition(place);
            let reason = match self.checked.contains(&transition) {
                _ if varying.contains_key(&transition) => Reason::Varying,
                true => continue,
                false if self.paged_away.contains(&transition) => Reason::OnALaterPage,
                false if changes.is_empty() => Reason::OutOfReach,
                false => Reason::BehindAChange,
            };
            unchecked += usize::from(!confirmed.contains(&transition));
            let line =
                varying.get(&transition).copied().flatten().map(|line| format!(", as in: {line}"));
            let label = self.atlas.step(place).label;
            let step = format!("{label} in {}{}", transition.0, line.unwrap_or_default());
            left_out.entry(reason.words().into()).or_default().insert(step);
        }
        // Their requests and the rest of their screens were compared.
        let partly_checked = self.paged_away.difference(&self.checked).count();
        let asked = new + changes.iter().filter(|change| !change.is_rejected).count() as u64;
        let (confirmed, (lines, masked)) = (confirmed.len() as u64, self.lines);
        Checked {
            is_thin: changes.is_empty()
                && (MAX_UNCHECKED_SHARE * (unchecked - partly_checked) > all.len()
                    || self.causes.len() >= MAX_CHANGES),
            is_overmasked: 10 * masked > MAX_MASKED_TENTHS * lines,
            changes,
            tally: Tally { confirmed, predicted: as_expected.len() as u64 - confirmed, asked },
            unchecked: unchecked as u64,
            is_cut_short: false,
            left_out,
            findings: self.atlas.baseline.findings.iter().cloned().collect(),
        }
    }
}
