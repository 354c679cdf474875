//! What all workers have recorded, and which job is next. The jobs go in rounds, which
//! [`Recording::plan_round`] chooses: make tours, extend them to what is left, and repeat them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{Draft, Edge, Source};
use crate::baseline::tours::variation::Variation;
use crate::{ActionId, StateId};

/// It takes two visits to see what varies.
const MIN_VISITS: u32 = 2;
/// With this many, an outcome that goes either way half of the time is missed once in 128 times.
const MAX_VISITS: u32 = 8;
/// Further visits are made while the recording has taken fewer steps than the run, by this factor.
const SHARE_OF_THE_RUN: f64 = 1.2;
/// However short the run was, so many steps take only seconds, and show what varies in a small app.
const MIN_STEPS: f64 = 64.0;
/// How many rounds retrace the run's own steps. The second takes whole traces or, with lasting
/// data, what was cut off from the tours of the first.
const RETRACINGS: u32 = 2;
/// How often a transition may fail before it is left out.
const MAX_ATTEMPTS: u32 = 3;
/// A control that a change to the server's data has removed seldom comes back.
const MAX_ATTEMPTS_WITH_LASTING_DATA: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    /// Undoes what the run has hidden for good.
    SwitchBack,
    /// Takes an old tour again.
    Follow {
        tour: usize,
    },
    /// Makes a new tour of a trace of the run, if that wastes few steps.
    Adopt {
        trace: usize,
    },
    /// Makes one that leads to transitions that are waiting.
    Extend,
    /// Makes one from the run's trace to a transition, without its loops.
    Approach {
        edge: Edge,
    },
    /// Makes one from a whole trace of the run, since the app may have state that no screen shows.
    Retrace {
        trace: usize,
    },
    Repeat {
        tour: usize,
    },
}

#[derive(Default)]
pub(super) struct JobQueue {
    round: VecDeque<Job>,
    under_way: usize,
    /// While this holds, a worker without a job gets [`Job::Extend`].
    pub is_extending: bool,
    has_extended: bool,
    has_adopted: bool,
    /// How many rounds have retraced the run's own steps to what is left.
    retracings: u32,
    /// How many tours there were when they were first repeated.
    first_repeated: Option<usize>,
    /// The last round has begun, after which no tour is made.
    is_closing: bool,
}

impl JobQueue {
    /// Whether a worker that was given no job may yet get one.
    pub fn is_busy(&self) -> bool {
        self.under_way > 0
    }
}

/// What all workers have recorded and learned.
#[derive(Default)]
pub(super) struct Recording {
    pub jobs: JobQueue,
    /// The old tours come first.
    pub drafts: Vec<Draft>,
    pub variation: Variation,
    /// The transitions that are in no tour yet, and are taken wherever they are among the
    /// candidates.
    pub waiting: BTreeSet<Edge>,
    /// The waiting ones that a route on the graph has not led to. Only the run's own trace is tried
    /// for them.
    pub missed: BTreeSet<Edge>,
    /// Those for which that trace has been tried, since they were last taken.
    pub retraced: BTreeSet<Edge>,
    /// How often each was refused, or was cut off with the end of a tour.
    pub failures: BTreeMap<Edge, u32>,
    /// The actions that did something else when they were repeated, each with a line that differed.
    pub unsteady: BTreeMap<Edge, Option<String>>,
    /// The same for opening the app.
    pub unsteady_opening: Option<String>,
    /// The actions that were among the candidates, and have no key for a baseline.
    pub nameless: BTreeSet<Edge>,
    /// The actions that the server's data has taken away.
    pub gone: BTreeSet<Edge>,
    /// The actions that hide a part of the app for good, or bring it back.
    pub switches: BTreeSet<Edge>,
    /// The ids of the findings that first showed while an old tour was taken.
    pub met_on_old_tours: BTreeSet<String>,
    /// Resets included.
    pub steps_taken: u64,
}

impl Recording {
    pub fn of(source: &Source) -> Self {
        let Source { old, has_lasting_data, .. } = *source;
        let follow = (0..old.tours.len()).map(|tour| Job::Follow { tour });
        let round = has_lasting_data.then_some(Job::SwitchBack).into_iter().chain(follow).collect();
        Self {
            jobs: JobQueue { round, ..JobQueue::default() },
            drafts: vec![Draft::default(); old.tours.len()],
            variation: Variation::new(&old.volatile_lines, has_lasting_data),
            waiting: source.wanted.clone(),
            ..Self::default()
        }
    }

    pub fn covered(&self) -> BTreeSet<Edge> {
        self.drafts.iter().flat_map(Draft::edges).collect()
    }

    /// The transitions that are in no tour, and could be.
    pub fn left(&self, source: &Source) -> BTreeSet<Edge> {
        &(&source.wanted - &self.covered()) - &(&self.nameless | &self.switches)
    }

    pub fn waiting_in(&self, state: StateId) -> impl Iterator<Item = Edge> {
        self.waiting.range((state, ActionId(0))..=(state, ActionId(u32::MAX))).copied()
    }

    /// Whether a route on the graph is yet to be tried for some waiting transition.
    fn has_routes_to_try(&self) -> bool {
        !self.waiting.is_subset(&self.missed)
    }

    pub fn fail(&mut self, edges: impl IntoIterator<Item = Edge>, source: &Source) {
        for edge in edges {
            *self.failures.entry(edge).or_default() += 1;
            if !self.may_retry(&edge, source) {
                self.waiting.remove(&edge);
            }
        }
    }

    pub fn put_back(&mut self, edges: impl Iterator<Item = Edge>, source: &Source) {
        let edges = Vec::from_iter(edges.filter(|edge| self.may_retry(edge, source)));
        self.waiting.extend(edges);
        self.jobs.has_extended = false;
    }

    fn may_retry(&self, edge: &Edge, source: &Source) -> bool {
        let most =
            if source.has_lasting_data { MAX_ATTEMPTS_WITH_LASTING_DATA } else { MAX_ATTEMPTS };
        source.wanted.contains(edge)
            && !self.unsteady.contains_key(edge)
            && !self.nameless.contains(edge)
            && !self.gone.contains(edge)
            && !self.switches.contains(edge)
            && self.failures.get(edge).is_none_or(|failures| *failures < most)
    }

    pub fn claim_job(&mut self, source: &Source) -> Option<Job> {
        self.jobs.is_extending &= self.has_routes_to_try();
        if self.jobs.round.is_empty() && !self.jobs.is_extending && !self.jobs.is_busy() {
            self.plan_round(source);
        }
        let job = self.jobs.round.pop_front().or(self.jobs.is_extending.then_some(Job::Extend))?;
        self.jobs.under_way += 1;
        Some(job)
    }

    /// A job that was not finished goes to the next who asks, with the transitions that it had taken.
    pub fn release_job(&mut self, job: Job, is_finished: bool, source: &Source) {
        self.jobs.under_way -= 1;
        if !is_finished {
            self.jobs.round.push_front(job);
            let covered = self.covered();
            self.put_back(source.wanted.difference(&covered).copied(), source);
        }
    }

    /// Each round is in the order of the file. So a tour finds the server's data as it will in a check.
    fn plan_round(&mut self, source: &Source) {
        if self.jobs.is_closing {
            return;
        }
        let traces = 0..source.traces.len();
        if !std::mem::replace(&mut self.jobs.has_adopted, true) && !traces.is_empty() {
            self.jobs.round.extend(traces.map(|trace| Job::Adopt { trace }));
            return;
        }
        let is_empty = self.drafts.is_empty();
        if is_empty || (!self.jobs.has_extended && self.has_routes_to_try()) {
            self.jobs.round.extend(is_empty.then_some(Job::Extend));
            (self.jobs.is_extending, self.jobs.has_extended) = (self.has_routes_to_try(), true);
            return;
        }
        let early_tours = *self.jobs.first_repeated.get_or_insert(self.drafts.len());
        let mut round = self.repeats(|draft| draft.visits < MIN_VISITS);
        while round.is_empty() && self.jobs.retracings < RETRACINGS {
            self.jobs.retracings += 1;
            // With lasting data, a walk cannot find the app as it was in the run anyway.
            round = if self.jobs.retracings < RETRACINGS || source.has_lasting_data {
                // The trace to a later one often passes earlier ones.
                let mut left = Vec::from_iter(self.left(source));
                left.sort_by_key(|edge| Reverse(source.first_moves.get(edge)));
                left.into_iter().map(|edge| Job::Approach { edge }).collect()
            } else {
                self.retraced.clear();
                traces.clone().map(|trace| Job::Retrace { trace }).collect()
            };
        }
        // The tours that came later have not seen what the others add to the server's lists between
        // two visits, nor the others what they add. A check would take that for a change.
        if round.is_empty() && source.has_lasting_data && self.drafts.len() > early_tours {
            self.jobs.is_closing = true;
            let open = (0..self.drafts.len()).filter(|tour| is_open(&self.drafts[*tour]));
            round = open.map(|tour| Job::Repeat { tour }).collect();
        }
        // With lasting data nearly every visit shows more variation, so that is no reason for a round.
        if round.is_empty() && !source.has_lasting_data {
            round = self.repeats(|draft| draft.is_in_doubt);
        }
        if round.is_empty() && self.steps_in_a_round() <= self.steps_left(source) {
            round = self.repeats(|_| true);
        }
        self.jobs.round = round;
    }

    fn repeats(&self, is_due: impl Fn(&Draft) -> bool) -> VecDeque<Job> {
        let due = (0..self.drafts.len())
            .filter(|tour| may_repeat(&self.drafts[*tour]) && is_due(&self.drafts[*tour]));
        due.map(|tour| Job::Repeat { tour }).collect()
    }

    fn steps_in_a_round(&self) -> u64 {
        let repeatable = self.drafts.iter().filter(|draft| may_repeat(draft));
        repeatable.map(|draft| draft.stops.len() as u64).sum()
    }

    fn steps_left(&self, source: &Source) -> u64 {
        let allowed = (SHARE_OF_THE_RUN * source.steps as f64).max(MIN_STEPS);
        (allowed as u64).saturating_sub(self.steps_taken)
    }

    /// An estimate of the steps that are still to come.
    pub fn steps_to_come(&self, source: &Source) -> u64 {
        let once = self.drafts.iter().filter(|draft| draft.visits < MIN_VISITS);
        let needed = once.map(|draft| draft.stops.len()).sum::<usize>()
            + self.waiting.len() * (MIN_VISITS as usize + 1);
        let spare = self.steps_left(source).min(self.steps_in_a_round() * u64::from(MAX_VISITS));
        spare.max(needed as u64)
    }
}

fn is_open(draft: &Draft) -> bool {
    !draft.is_settled && !draft.stops.is_empty()
}

fn may_repeat(draft: &Draft) -> bool {
    is_open(draft) && draft.visits < MAX_VISITS
}
