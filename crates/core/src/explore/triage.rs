//! Replays each finding from a fresh start, to confirm it, test its [`Doubt`] and shrink it.
//!
//! Replays take time from exploring, so each kind may use only its [`Quota`] of the budget.

use std::io;

use super::camera::{Camera, Pictures};
use super::history::{
    Sighting, TraceStep, enabling_steps, split_at_repetition, steps_of, without_loops,
};
use super::pool::SharedState;
use super::triage_queue::{Case, MAX_CONFIRMATIONS, Quota, WHEN_IDLE};
use super::worker::{WorkResult, Worker};
use crate::findings::{Trial, shrink};
use crate::replay::{LONG_WAIT, Replayed, Reproducer, SHORT_WAIT};
use crate::{
    Doubt, Event, Finding, Fingerprint, Graph, PictureOf, PictureSize, Reproduction, SeenFault,
    Severity, StateId, Step, Target,
};

/// A wrong guess at the steps that matter wastes a reset, so it must save at least this many steps.
const MIN_STEPS_SAVED_BY_A_GUESS: usize = 5;
/// The same for a route by links that were never tried, which is more often right.
const MIN_LINKS_SAVED: usize = 2;
/// How often a fault must come with fast-forwarding, and stay away without, to be blamed on it. A
/// fault that comes by chance is then wrongly excused once in 64 times at most.
const TRIALS_OF_FAST_FORWARD: u32 = 3;

/// Triages this worker's new sightings, and helps with those of other workers.
pub(super) fn run_due<T: Target>(worker: &mut Worker<T>) -> WorkResult<T> {
    loop {
        let share_spent = worker.budget().share(worker.spending(), 1);
        let SharedState { journal, triage, .. } = &mut *worker.shared;
        let due = triage.next_due(journal.record(), &mut worker.sightings, share_spent);
        let Some((index, quota)) = due else { return Ok(()) };
        Triage { worker, index }.run(quota)?;
    }
}

/// Runs when nothing else is left to do: waits for late faults, finishes what the allowances cut
/// short, and tries the shortest routes of the finished graph.
pub(super) fn finish<T: Target>(worker: &mut Worker<T>) -> WorkResult<T> {
    worker.wait_for_late_faults(SHORT_WAIT)?;
    let round = worker.shared.activity.round;
    worker.shared.triage.begin_settling(round, std::mem::take(&mut worker.sightings));
    while let Some(index) =
        worker.shared.triage.next_unsettled(std::mem::take(&mut worker.sightings))
    {
        let was_free = Triage { worker, index }.run(WHEN_IDLE)?;
        // The worker that has it may reach its quota first, so another round is needed.
        worker.shared.activity.is_eventful |= !was_free;
    }
    Ok(())
}

/// One worker's work on one finding.
struct Triage<'w, 't, 'j, T> {
    worker: &'w mut Worker<'t, 'j, T>,
    /// Into the record's findings.
    index: usize,
}

impl<T: Target> Triage<'_, '_, '_, T> {
    /// Returns false, and does nothing, if another worker has the finding.
    fn run(mut self, quota: Quota) -> WorkResult<T, bool> {
        let id = self.worker.shared.id;
        if !self.worker.shared.triage.claim(self.index, id) {
            return Ok(false);
        }
        let is_known = || self.worker.record().is_known(self.finding());
        let is_for_verdict = self.worker.shared.triage.is_for_the_verdict_only;
        let (confirming, shrinking) = match self.finding().fault.severity {
            // A check should last as long as its baseline, and these cannot change its verdict.
            severity if is_for_verdict && (severity == Severity::Warning || is_known()) => {
                (0.0, 0.0)
            }
            Severity::Failure => (quota.confirming, quota.shrinking),
            Severity::Warning => (quota.confirming_warnings, quota.shrinking_warnings),
        };
        if !self.finding().reproduced() {
            while self.case().confirmations < MAX_CONFIRMATIONS
                && self.can_afford(confirming)
                && let Some(sighting) = self.case().untried.pop()
            {
                self.case().confirmations += 1;
                self.confirm(&sighting)?;
            }
        } else if self.can_afford(shrinking) {
            self.try_a_shorter_route()?;
        }
        if self.finding().reproduction == Reproduction::Reproduced {
            self.minimize(shrinking)?;
        }
        self.worker.shared.triage.release(self.index);
        Ok(true)
    }

    /// Tries to bring a sighting back. Short sequences come first: only the steps that put the last
    /// one on the screen, then the graph's own route, then the trace itself. Steps that
    /// open an address come last, since they say less about how a user gets there.
    fn confirm(&mut self, sighting: &Sighting) -> WorkResult<T> {
        let graph = self.worker.graph();
        let trace = &sighting.cause_from_a_reset(graph)[..];
        let direct = shortest_route(graph, &trace[trace.len().saturating_sub(1)..]);
        let mut attempts = Vec::from_iter(direct.filter(|steps| steps.len() < trace.len()));
        let shortened = steps_of(without_loops(graph, trace, |past| past.from));
        attempts.push(shortened);
        attempts.extend(split_at_repetition(trace, |past| &past.step.key).map(
            |(before, rounds)| {
                let way_there = without_loops(graph, &trace[..=before.len()], |past| past.from);
                steps_of(way_there.into_iter().chain(&rounds[1..]))
            },
        ));
        // A late fault may need the later steps too, as when one removes what a timer is about to use.
        attempts.extend([sighting.steps(sighting.cause()), sighting.steps(&sighting.trace)]);
        let guess = enabling_steps(graph, trace);
        if guess.len() + MIN_STEPS_SAVED_BY_A_GUESS <= attempts[0].len() {
            attempts.insert(0, guess);
        }
        if let Some(likely) =
            likely_route(graph, trace).filter(|it| it.len() + MIN_LINKS_SAVED <= attempts[0].len())
        {
            attempts.insert(0, likely);
        }
        if sighting.doubt == Some(Doubt::OpenedByAddress) {
            attempts.retain(|steps| {
                steps.first().is_none_or(|it| Step::path_opened_by(&it.key).is_none())
            });
        }
        attempts.dedup();
        let (earlier_sightings, mut was_repeated) = (self.worker.sightings.len(), false);
        for steps in &attempts {
            let Replayed { performed, fault: None } = self.replay(steps, Pictures::Take)? else {
                return Ok(());
            };
            let was_taken = |cause: &TraceStep| performed.iter().any(|it| it.key == cause.step.key);
            was_repeated |= trace.last().is_none_or(was_taken);
        }
        // Counted only now: a shortcut that fails where the whole trace succeeds makes no fault flaky.
        for _ in &attempts {
            let id = self.finding().id.clone();
            self.worker.emit(Event::FaultReplayed { id, came_back: false })?;
        }
        // A replay against a server that is still down has tested nothing.
        let is_outage =
            |seen: &Sighting| seen.finding == self.index && seen.doubt == Some(Doubt::Outage);
        was_repeated &= !self.worker.sightings[earlier_sightings..].iter().any(is_outage);
        let is_the_apps_fault = match self.finding().doubt {
            // The replays have opened the app, so its server is back.
            Some(Doubt::Shutdown) => true,
            Some(Doubt::FastForward) => {
                !was_repeated || !self.needs_fast_forward(&sighting.steps(&sighting.trace))?
            }
            _ => false,
        };
        if self.finding().reproduced() {
            return Ok(());
        } else if is_the_apps_fault {
            self.worker.emit(Event::DoubtLifted(self.finding().id.clone()))?;
        }
        was_repeated |= self.finding().reproduction == Reproduction::NotReproduced;
        let result =
            if was_repeated { Reproduction::NotReproduced } else { Reproduction::Unrepeatable };
        Ok(self.judge(self.index, result, self.finding().steps.clone())?)
    }

    /// Whether these steps, which have just passed at a user's pace, fail each time with
    /// fast-forwarding and never without.
    fn needs_fast_forward(&mut self, steps: &[Step]) -> WorkResult<T, bool> {
        let id = self.finding().id.clone();
        for trial in 0..TRIALS_OF_FAST_FORWARD {
            let before = self.worker.spending();
            let fast = self.worker.reproduce(steps, |seen| seen.fault.id() == id, LONG_WAIT)?;
            let after = self.worker.spending();
            self.worker.shared.triage.spent.add_between(before, after);
            if fast.fault.is_none()
                || (trial > 0 && self.replay(steps, Pictures::Take)?.fault.is_some())
            {
                return Ok(false);
            }
        }
        // Other traces to the same fault would only repeat this test.
        self.case().confirmations = MAX_CONFIRMATIONS;
        Ok(true)
    }

    fn try_a_shorter_route(&mut self) -> WorkResult<T> {
        let best = self.finding().steps.len();
        let Case { sites, tried_routes, .. } = &self.worker.shared.triage.cases[self.index];
        let route = shortest_route(self.worker.graph(), sites);
        if let Some(route) = route.filter(|it| it.len() < best && !tried_routes.contains(it)) {
            self.case().tried_routes.push(route.clone());
            self.replay(&route, Pictures::Take)?;
        }
        Ok(())
    }

    fn minimize(&mut self, share: f64) -> WorkResult<T> {
        let is_minimal = shrink(self.finding().steps.clone(), |steps| -> WorkResult<T, _> {
            let shown = self.worker.shared.triage.shown_by.get(&fingerprint(steps));
            if shown.is_some_and(|findings| !findings.contains(&self.index)) {
                return Ok(Trial::Passes);
            } else if !self.can_afford(share) {
                return Ok(Trial::Unaffordable);
            }
            let Replayed { performed, fault } = self.replay(steps, Pictures::Skip)?;
            Ok(fault.map_or(Trial::Passes, |_| Trial::Fails(performed)))
        })?;
        // Most trials pass, so pictures are taken once, of the steps that are left.
        if share > 0.0 && std::mem::take(&mut self.case().lacks_pictures) {
            self.replay(&self.finding().steps.clone(), Pictures::Take)?;
        }
        if is_minimal {
            self.judge(self.index, Reproduction::Minimal, self.finding().steps.clone())?;
        }
        Ok(())
    }

    /// If the fault comes back, the steps that brought it back become the finding's.
    fn replay(&mut self, steps: &[Step], pictures: Pictures) -> WorkResult<T, Replayed> {
        let finding = self.finding();
        let (id, doubt) = (finding.id.clone(), finding.doubt);
        let (before, known) = (self.worker.spending(), self.worker.record().findings.len());
        let earlier = self.worker.sightings.len();
        let wait = if self.case().is_late { LONG_WAIT } else { SHORT_WAIT };
        let is_sought = |seen: &SeenFault| seen.fault.id() == id && proves(seen.doubt, doubt);
        // Fast-forwarding would bring a doubt of its own, and the replay would then settle nothing.
        let needs_real_time = matches!(doubt, Some(Doubt::FastForward | Doubt::OpenedByAddress));
        self.worker.allow_fast_forward(!needs_real_time);
        let mut retries = 0..MAX_CONFIRMATIONS;
        let (replayed, footage) = loop {
            let mut camera = Camera::on(self.worker, steps, pictures);
            let (replayed, footage) = (camera.reproduce(steps, is_sought, wait)?, camera.footage);
            if replayed.fault.is_some() || !self.worker.was_aborted || retries.next().is_none() {
                break (replayed, footage);
            }
        };
        self.worker.allow_fast_forward(true);
        let sightings = self.worker.sightings[earlier..].to_vec();
        if replayed.fault.is_some() {
            self.worker.emit(Event::FaultReplayed { id: id.clone(), came_back: true })?;
            self.case().confirmations = MAX_CONFIRMATIONS;
            self.judge(self.index, Reproduction::Reproduced, replayed.performed.clone())?;
            self.worker.take_picture(&PictureOf::Finding(id), PictureSize::Full)?;
            footage.keep_for(self.index, self.worker)?;
        } else {
            let shown = sightings.iter().map(|sighting| sighting.finding).collect();
            self.worker.shared.triage.shown_by.insert(fingerprint(steps), shown);
        }
        // A replay for one finding also counts for any other that it brings back.
        for seen in sightings.into_iter().filter(|seen| seen.finding < known) {
            let (steps, other) =
                (seen.steps(&seen.trace), &self.worker.record().findings[seen.finding]);
            let is_better = match other.reproduced() {
                true => steps.len() < other.steps.len(),
                false => proves(seen.doubt, other.doubt),
            };
            // Another worker that has that finding would overwrite the result with its own.
            let shared = &self.worker.shared;
            let is_free = shared.triage.holder_of(seen.finding).is_none_or(|id| id == shared.id);
            if is_better && is_free && replayed.performed.starts_with(&steps) {
                self.judge(seen.finding, Reproduction::Reproduced, steps)?;
                footage.keep_for(seen.finding, self.worker)?;
            }
        }
        let after = self.worker.spending();
        self.worker.shared.triage.spent.add_between(before, after);
        Ok(replayed)
    }

    fn finding(&self) -> &Finding {
        &self.worker.record().findings[self.index]
    }

    fn case(&mut self) -> &mut Case {
        self.worker.shared.triage.case(self.index)
    }

    fn can_afford(&self, share: f64) -> bool {
        let shared = &self.worker.shared;
        self.worker.budget().share(shared.triage.spent, shared.activity.workers) < share
    }

    fn judge(&mut self, index: usize, result: Reproduction, steps: Vec<Step>) -> io::Result<()> {
        let id = self.worker.record().findings[index].id.clone();
        self.worker.emit(Event::FaultJudged { id, reproduction: result, steps })
    }
}

/// Whether a sighting during a replay shows that a finding comes back.
fn proves(doubt_of_sighting: Option<Doubt>, doubt_of_finding: Option<Doubt>) -> bool {
    doubt_of_finding.is_none() || !doubt_of_sighting.is_some_and(Doubt::taints_a_replay)
}

fn fingerprint(steps: &[Step]) -> Fingerprint {
    steps.iter().fold(Fingerprint::default(), |whole, step| whole.and_text(&step.key))
}

/// The graph's best route to any of the sites, followed by that site's step.
fn shortest_route(graph: &Graph, sites: &[TraceStep]) -> Option<Vec<Step>> {
    let states: Vec<StateId> = sites.iter().map(|site| graph[site.from].state).collect();
    let route = graph.route_from_start(&states)?;
    let goal = route.last()?.arrives;
    let site = sites.iter().find(|site| graph[site.from].state == goal)?;
    let steps = route.into_iter().filter_map(|hop| hop.action).map(|id| graph[id].step());
    Some(steps.chain([site.step.clone()]).collect())
}

/// The likely way to the page on which the trace ends, followed by all that it has done there.
fn likely_route(graph: &Graph, trace: &[TraceStep]) -> Option<Vec<Step>> {
    let route_of = |past: &TraceStep| &graph[graph[past.from].state].route;
    let on_page = trace.chunk_by(|one, next| route_of(one) == route_of(next)).next_back()?;
    let way_there = graph.likely_steps_to(graph[on_page[0].from].state)?;
    let way_there = way_there.into_iter().map(|action| graph[action].step());
    Some(way_there.chain(steps_of(without_loops(graph, on_page, |past| past.from))).collect())
}
