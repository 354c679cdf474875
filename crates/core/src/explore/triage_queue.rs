//! Which findings are due for replays, what is known of each, and which worker has it.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::history::{self, Sighting, TraceStep};
use crate::graph::WorkerId;
use crate::run::{MAX_SITES, Spending};
use crate::{Fingerprint, Record, Reproduction, Severity, Step};

/// How many different traces are replayed before a finding counts as not reproducible.
pub(super) const MAX_CONFIRMATIONS: u32 = 3;

/// Warnings are not replayed until this share of the budget is spent. They fail no run, and
/// exploring finds most at the start. By then the graph has shorter routes too.
const WARNINGS_START_AT: f64 = 0.3;

/// The share of the budget after which no more replays of a kind begin.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub shrinking_warnings: f64,
    pub confirming_warnings: f64,
    pub shrinking: f64,
    pub confirming: f64,
}

const WHILE_EXPLORING: Quota =
    Quota { shrinking_warnings: 0.03, confirming_warnings: 0.06, shrinking: 0.2, confirming: 0.25 };
/// A doubt that is never tested makes the run inconclusive, so nothing else is worth more.
const WHEN_THE_VERDICT_DEPENDS_ON_IT: Quota = Quota { confirming: 1.0, ..WHILE_EXPLORING };
pub(super) const WHEN_IDLE: Quota =
    Quota { shrinking_warnings: 1.0, confirming_warnings: 1.0, shrinking: 1.0, confirming: 1.0 };

/// The triage of one finding.
#[derive(Default)]
pub(super) struct Case {
    /// The sightings with the shortest traces that have not been replayed. The shortest is last.
    pub untried: Vec<Sighting>,
    /// Its replays must wait for slow requests and timers.
    pub is_late: bool,
    /// The last steps of the traces that showed it.
    pub sites: Vec<TraceStep>,
    pub confirmations: u32,
    pub tried_routes: Vec<Vec<Step>>,
    /// Its steps come from a replay that has not pictured them.
    pub lacks_pictures: bool,
    /// A sighting of it has been filed. Until then it is a placeholder, since another worker may
    /// file a later finding first.
    is_filed: bool,
    pub holder: Option<WorkerId>,
    /// Its turn came again while a worker had it.
    is_due_again: bool,
}

#[derive(Default)]
pub(super) struct TriageQueue {
    /// By the index of the finding. The latest findings may have none yet.
    pub cases: Vec<Case>,
    /// The cases to work on next, in order.
    due: VecDeque<(usize, Quota)>,
    /// The cases that a resumed run or a worker has left unfinished.
    overdue: Vec<usize>,
    /// The warnings that wait for [`WARNINGS_START_AT`].
    postponed: BTreeSet<usize>,
    /// The cases that are yet to have their turn after the round `settling_after`.
    unsettled: BTreeSet<usize>,
    settling_after: Option<u64>,
    pub spent: Spending,
    /// Nothing is replayed that could not make the run fail.
    pub is_for_the_verdict_only: bool,
    /// The findings that each finished replay showed. One step often shows several.
    pub shown_by: FxHashMap<Fingerprint, Vec<usize>>,
}

impl TriageQueue {
    pub fn after(record: &Record) -> Self {
        let mut queue = Self::default();
        (0..record.findings.len()).for_each(|case| queue.reopen(record, case));
        queue
    }

    /// A replay can show a finding whose sighting has not been filed yet.
    pub fn case(&mut self, finding: usize) -> &mut Case {
        self.cases.resize_with(self.cases.len().max(finding + 1), Case::default);
        &mut self.cases[finding]
    }

    /// Files the sightings of a worker that is leaving.
    pub fn add_sightings(&mut self, sightings: Vec<Sighting>) {
        let due = self.file(sightings);
        self.overdue.extend(due);
    }

    /// Reopens the case that this worker had, so that another starts it over.
    pub fn release_case(&mut self, record: &Record, worker: WorkerId) {
        if let Some(case) = self.cases.iter().position(|case| case.holder == Some(worker)) {
            self.cases[case] = Case::default();
            self.reopen(record, case);
        }
    }

    /// The next case to work on. New sightings are filed only once the earlier ones are dealt with.
    pub fn next_due(
        &mut self,
        record: &Record,
        sightings: &mut Vec<Sighting>,
        share_spent: f64,
    ) -> Option<(usize, Quota)> {
        if self.due.is_empty() {
            let mut due = self.file(std::mem::take(sightings));
            due.append(&mut self.overdue);
            if share_spent < WARNINGS_START_AT {
                let is_warning =
                    |case: &mut usize| record.findings[*case].fault.severity == Severity::Warning;
                self.postponed.extend(due.extract_if(.., is_warning));
            } else {
                due.extend(std::mem::take(&mut self.postponed));
            }
            if due.is_empty() {
                return None;
            }
            due.sort_by_key(|case| record.findings[*case].fault.severity);
            let has_failed = record.findings.iter().any(|finding| record.fails_for(finding));
            let quota = |case: usize| match record.findings[case].doubt {
                Some(_) if !has_failed => WHEN_THE_VERDICT_DEPENDS_ON_IT,
                _ => WHILE_EXPLORING,
            };
            self.due.extend(due.into_iter().map(|case| (case, quota(case))));
        }
        self.due.pop_front()
    }

    /// Gives every case one turn after each round. A worker's sightings may arrive after some cases
    /// have had theirs.
    pub fn begin_settling(&mut self, round: u64, sightings: Vec<Sighting>) {
        let due = self.file(sightings);
        self.unsettled.extend(due);
        if self.settling_after.replace(round) != Some(round) {
            self.unsettled.extend(0..self.cases.len());
        }
    }

    pub fn next_unsettled(&mut self, sightings: Vec<Sighting>) -> Option<usize> {
        self.file(sightings);
        self.unsettled.pop_first()
    }

    /// Returns whether the case was free. If not, it is due again when its holder is done.
    pub fn claim(&mut self, case: usize, worker: WorkerId) -> bool {
        let case = &mut self.cases[case];
        case.is_due_again = case.holder.is_some();
        case.holder.get_or_insert(worker);
        !case.is_due_again
    }

    pub fn release(&mut self, case: usize) {
        self.cases[case].holder = None;
        self.overdue.extend(self.cases[case].is_due_again.then_some(case));
    }

    /// The worker that has claimed the finding, which may not be filed yet.
    pub fn holder_of(&self, finding: usize) -> Option<WorkerId> {
        self.cases.get(finding)?.holder
    }

    fn reopen(&mut self, record: &Record, case: usize) {
        self.file(history::sightings(record, case));
        let reproduction = record.findings[case].reproduction;
        self.cases[case].confirmations = match reproduction {
            Reproduction::NotReplayed => 0,
            Reproduction::NotReproduced | Reproduction::Unrepeatable => MAX_CONFIRMATIONS - 1,
            Reproduction::Reproduced | Reproduction::Minimal => MAX_CONFIRMATIONS,
        };
        if matches!(reproduction, Reproduction::NotReplayed | Reproduction::Reproduced) {
            self.overdue.push(case);
        }
    }

    /// Returns the cases about which the sightings say something new.
    fn file(&mut self, sightings: Vec<Sighting>) -> Vec<usize> {
        let mut due = Vec::new();
        for sighting in sightings {
            let (finding, trace) = (sighting.finding, sighting.cause());
            if !std::mem::replace(&mut self.case(finding).is_filed, true) {
                self.unsettled.insert(finding);
            }
            let case = self.case(finding);
            let new_site = trace.last().filter(|last| {
                let is_known = |site: &TraceStep| site.from == last.from && site.step == last.step;
                case.sites.len() < MAX_SITES && !case.sites.iter().any(is_known)
            });
            if new_site.is_some() || case.confirmations < MAX_CONFIRMATIONS {
                due.push(finding);
            }
            case.sites.extend(new_site.cloned());
            case.is_late |= sighting.is_late;
            if case.confirmations < MAX_CONFIRMATIONS {
                let index = case.untried.partition_point(|other| other.cause().len() > trace.len());
                case.untried.insert(index, sighting);
                case.untried.drain(..case.untried.len().saturating_sub(MAX_CONFIRMATIONS as usize));
            }
        }
        due
    }
}
