//! Shares out a check: first the tours, and once they are all gone, the causes to confirm.

use std::collections::VecDeque;

use super::Checker;
use super::causes::Verdict;

#[derive(Clone, Copy, PartialEq, Eq)]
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
}

impl Agenda {
    pub fn of(tours: usize) -> Self {
        let waiting = (0..tours).map(|tour| Job::Follow { tour }).collect();
        Self { waiting, under_way: Vec::new(), is_confirming: false, confirmed: Vec::new() }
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
            causes.sort_by_key(|index| self.causes[*index].way.len());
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
        self.agenda.under_way.retain(|other| *other != job);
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
