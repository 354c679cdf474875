//! Shares out a check: first the tours, and once they are all gone, the causes to confirm.

use std::collections::VecDeque;

use super::Checker;
use super::causes::Verdict;
use crate::baseline::Baseline;

const MAX_ROUNDS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    Follow { tour: usize },
    Confirm { cause: usize },
}

pub(super) struct Agenda {
    waiting: VecDeque<Job>,
    under_way: Vec<Job>,
    is_confirming: bool,
    /// The causes that have come back every time.
    confirmed: Vec<usize>,
    /// The tours that were put off, until the others may have made the data that they need.
    put_off: Vec<usize>,
    /// How many stops are to be taken in all, and how many were.
    stops: (u64, u64),
}

impl Agenda {
    /// A tour is followed half as often as it was recorded. That fits in the time of the run, and
    /// shows more of what goes wrong only at times.
    pub fn of(baseline: &Baseline) -> Self {
        let rounds = Vec::from_iter(
            baseline.tours.iter().map(|tour| (tour.visits.unwrap_or(0) / 2).clamp(1, MAX_ROUNDS)),
        );
        let due =
            |round| (0..rounds.len()).filter(|tour| rounds[*tour] > round).collect::<Vec<_>>();
        let tours = Vec::from_iter((0..MAX_ROUNDS).flat_map(due));
        let stops = tours.iter().map(|tour| baseline.tours[*tour].stops.len() as u64).sum();
        let waiting = tours.into_iter().map(|tour| Job::Follow { tour }).collect();
        let (under_way, is_confirming, confirmed, put_off) = Default::default();
        Self { waiting, under_way, is_confirming, confirmed, put_off, stops: (stops, 0) }
    }

    /// So many more stops are done. Returns how many there are, and how many are done.
    pub fn advance(&mut self, stops: usize) -> (u64, u64) {
        self.stops.1 = (self.stops.1 + stops as u64).min(self.stops.0);
        self.stops
    }

    /// The tour is followed once more after all others, unless that was tried.
    pub fn put_off(&mut self, tour: usize) {
        if !self.put_off.contains(&tour) {
            self.put_off.push(tour);
            self.waiting.push_back(Job::Follow { tour });
        }
    }

    pub fn has_confirmed_any(&self) -> bool {
        !self.confirmed.is_empty()
    }

    /// Whether a worker that was given no job may yet get one.
    pub fn is_busy(&self) -> bool {
        !self.under_way.is_empty()
    }
}

impl Checker<'_> {
    pub(super) fn claim_job(&mut self) -> Option<Job> {
        let agenda = &mut self.agenda;
        if agenda.waiting.is_empty() && !agenda.is_busy() && !agenda.is_confirming {
            agenda.is_confirming = true;
            let mut causes = Vec::from_iter(0..self.causes.len());
            causes.sort_by_key(|index| {
                (self.causes[*index].is_off_its_tour(), self.causes[*index].way.len())
            });
            agenda.waiting.extend(causes.into_iter().map(|cause| Job::Confirm { cause }));
        }
        loop {
            let place = self.agenda.waiting.iter().position(|job| !self.must_wait(*job))?;
            let job = self.agenda.waiting.remove(place)?;
            // Of the causes that blame one action, the one that is quickest to show speaks for all.
            if let Job::Confirm { cause } = job
                && let Some(&speaker) =
                    self.agenda.confirmed.iter().find(|it| self.are_kin(**it, cause))
            {
                self.causes[cause].verdict = Verdict::Echoes(speaker);
            } else {
                self.agenda.under_way.push(job);
                return Some(job);
            }
        }
    }

    /// A job that was not finished goes to the next who asks.
    pub(super) fn release_job(&mut self, job: Job, is_finished: bool) {
        if let Some(own) = self.agenda.under_way.iter().position(|other| *other == job) {
            self.agenda.under_way.remove(own);
        }
        match job {
            _ if !is_finished => self.agenda.waiting.push_front(job),
            Job::Confirm { cause } if self.causes[cause].verdict == Verdict::Stands => {
                self.agenda.confirmed.push(cause);
            }
            _ => {}
        }
    }

    /// Whether a cause that is being confirmed may yet speak for this one.
    fn must_wait(&self, job: Job) -> bool {
        self.agenda.under_way.iter().any(|other| match (*other, job) {
            (Job::Confirm { cause: other }, Job::Confirm { cause }) => self.are_kin(other, cause),
            _ => false,
        })
    }

    fn are_kin(&self, one: usize, other: usize) -> bool {
        self.blame_one_action(&self.causes[one], &self.causes[other])
    }
}
