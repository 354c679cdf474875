//! Shares out the recording in rounds, and decides how often each tour is repeated.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::{Draft, Edge, Recording, Source};

/// One visit shows nothing of what varies.
const MIN_VISITS: u32 = 2;
/// So many show a coin's two sides, but for once in 128 times.
const MAX_VISITS: u32 = 8;
/// Further visits are made while the recording has taken fewer steps than the run, by this factor.
const SHARE_OF_THE_RUN: f64 = 1.2;
/// However short the run was, so many steps take only seconds, and show what varies in a small app.
const MIN_STEPS: f64 = 64.0;
/// The second takes the whole walks, or with lasting data what was cut off from the tours of the first.
const RETRACINGS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    /// Undoes what the run has hidden for good.
    SwitchBack,
    /// Takes an old tour again.
    Follow {
        tour: usize,
    },
    /// Makes a new tour of a walk of the run, if that wastes few steps.
    Adopt {
        walk: usize,
    },
    /// Makes one that leads to transitions that are waiting.
    Roam,
    /// Makes one from the run's way to a transition, without its loops.
    Approach {
        edge: Edge,
    },
    /// Makes one from a whole walk of the run, since the app may hold what no screen shows.
    Retrace {
        walk: usize,
    },
    Repeat {
        tour: usize,
    },
}

pub(super) struct Agenda {
    round: VecDeque<Job>,
    under_way: usize,
    /// Until this is false, whoever has no job roams.
    pub is_roaming: bool,
    has_roamed: bool,
    has_adopted: bool,
    /// How many rounds have gone the run's own ways to what is left.
    retracings: u32,
}

impl Agenda {
    pub fn of(source: &Source) -> Self {
        let first = source.has_lasting_data.then_some(Job::SwitchBack);
        let tours = (0..source.old.tours.len()).map(|tour| Job::Follow { tour });
        let round = first.into_iter().chain(tours).collect();
        Self {
            round,
            under_way: 0,
            is_roaming: false,
            has_roamed: false,
            has_adopted: false,
            retracings: 0,
        }
    }

    /// Whether a worker that was given no job may yet get one.
    pub fn is_busy(&self) -> bool {
        self.under_way > 0
    }

    /// Some transitions wait that did not before.
    pub fn reopen(&mut self) {
        self.has_roamed = false;
    }
}

impl Recording {
    pub(super) fn claim_job(&mut self, source: &Source) -> Option<Job> {
        self.agenda.is_roaming &= self.seeks_any();
        if self.agenda.round.is_empty() && !self.agenda.is_roaming && !self.agenda.is_busy() {
            self.plan_round(source);
        }
        let job = self.agenda.round.pop_front().or(self.agenda.is_roaming.then_some(Job::Roam))?;
        self.agenda.under_way += 1;
        Some(job)
    }

    /// A job that was not finished goes to the next who asks, with the transitions that it had taken.
    pub(super) fn release_job(&mut self, job: Job, is_finished: bool, source: &Source) {
        self.agenda.under_way -= 1;
        if !is_finished {
            self.agenda.round.push_front(job);
            let covered = self.covered();
            self.put_back(source.wanted.difference(&covered).copied(), source);
        }
    }

    /// Each round is in the order of the file. So a tour finds the server's data as it will in a check.
    fn plan_round(&mut self, source: &Source) {
        let walks = 0..source.walks.len();
        if !std::mem::replace(&mut self.agenda.has_adopted, true) && !walks.is_empty() {
            self.agenda.round.extend(walks.map(|walk| Job::Adopt { walk }));
            return;
        }
        let is_empty = self.drafts.is_empty();
        if is_empty || (!self.agenda.has_roamed && self.seeks_any()) {
            self.agenda.round.extend(is_empty.then_some(Job::Roam));
            (self.agenda.is_roaming, self.agenda.has_roamed) = (self.seeks_any(), true);
            return;
        }
        let mut round = self.repeats(|draft| draft.visits < MIN_VISITS);
        while round.is_empty() && self.agenda.retracings < RETRACINGS {
            self.agenda.retracings += 1;
            // With lasting data, a walk cannot find the app as it was in the run anyway.
            round = if self.agenda.retracings < RETRACINGS || source.has_lasting_data {
                // The way to a later one often passes earlier ones.
                let mut left = Vec::from_iter(self.left(source));
                left.sort_by_key(|edge| Reverse(source.first_moves.get(edge)));
                left.into_iter().map(|edge| Job::Approach { edge }).collect()
            } else {
                self.retraced.clear();
                walks.clone().map(|walk| Job::Retrace { walk }).collect()
            };
        }
        // With lasting data nearly every tour teaches something, and one more round would cost a run.
        if round.is_empty() && !source.has_lasting_data {
            round = self.repeats(|draft| draft.is_in_doubt);
        }
        if round.is_empty() && self.steps_in_a_round() <= self.steps_left(source) {
            round = self.repeats(|_| true);
        }
        self.agenda.round = round;
    }

    fn repeats(&self, is_due: impl Fn(&Draft) -> bool) -> VecDeque<Job> {
        let due = (0..self.drafts.len())
            .filter(|tour| may_repeat(&self.drafts[*tour]) && is_due(&self.drafts[*tour]));
        due.map(|tour| Job::Repeat { tour }).collect()
    }

    fn steps_in_a_round(&self) -> u64 {
        self.drafts
            .iter()
            .filter(|draft| may_repeat(draft))
            .map(|draft| draft.stops.len() as u64)
            .sum()
    }

    pub(super) fn steps_left(&self, source: &Source) -> u64 {
        let allowed = (SHARE_OF_THE_RUN * source.steps as f64).max(MIN_STEPS);
        (allowed as u64).saturating_sub(self.steps_taken)
    }

    /// An estimate of the steps that are still to come.
    pub(super) fn steps_to_come(&self, source: &Source) -> u64 {
        let once = self.drafts.iter().filter(|draft| draft.visits < MIN_VISITS);
        let needed = once.map(|draft| draft.stops.len()).sum::<usize>()
            + self.waiting.len() * (MIN_VISITS as usize + 1);
        let spare = self.steps_left(source).min(self.steps_in_a_round() * u64::from(MAX_VISITS));
        spare.max(needed as u64)
    }
}

fn may_repeat(draft: &Draft) -> bool {
    !draft.is_settled && !draft.stops.is_empty() && draft.visits < MAX_VISITS
}
