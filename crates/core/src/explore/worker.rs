//! One worker: it drives its target, knows where the app is, and turns what happens into events.
//!
//! The moves themselves are in the [`Player`] implementation at the end of the file.

use std::io;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::history::{Sighting, TraceStep};
use super::identify::{Via, is_as_expected};
use super::plan::Planner;
use super::pool::{Coordinator, SharedState, WorkerGuard, WorkerPool};
use crate::graph::{Bookmark, Hop, Move};
use crate::replay::{
    Input, Next, Performed, Player, Reproducer, SHORT_WAIT, Taken, act_unless_withheld,
};
use crate::run::{Ended, Spending};
use crate::screen::{Level, Structure, mask};
use crate::target::Description;
use crate::{
    ActionId, Address, Budget, Candidate, Doubt, Effect, Event, Fingerprint, Graph, Outcome,
    PictureOf, PictureSize, Record, RunError, SeenFault, StateId, Step, StopReason, Target, ViewId,
};

const MIN_COVERAGE_INTERVAL: Duration = Duration::from_secs(2);
const MAX_COVERAGE_INTERVAL: Duration = Duration::from_secs(10);
/// The interval is this many times what measuring took, so that measuring costs 2% of the time.
const COVERAGE_INTERVAL_FACTOR: u32 = 50;

/// `Err` unwinds the worker when the run is over.
pub(crate) type WorkResult<T, R = ()> = Result<R, Ended<<T as Target>::Error>>;

/// An outcome, with the description of its screen if a baseline needs that.
type Described = (Outcome, Option<Description>);

#[derive(Clone)]
struct Position {
    view: ViewId,
    candidates: Vec<Candidate>,
    description: Option<Description>,
}

/// Every slow call into the target releases the lock, so the shared state may change across it.
pub(crate) struct Worker<'t, 'j, T> {
    /// Only for calls that return at once. The others go through [`Self::call`].
    pub target: &'t mut T,
    pub shared: WorkerGuard<'t, 'j>,
    /// The app that the first screen belonged to.
    app: Option<String>,
    /// `None` when only a reset can go on.
    position: Option<Position>,
    last_screen: Option<Structure>,
    /// The address at which the app was last opened, unless that was at its first screen.
    pub(super) start: Option<Bookmark>,
    /// The steps since then.
    pub(super) trace: Vec<TraceStep>,
    /// The sightings that triage has not taken yet.
    pub(super) sightings: Vec<Sighting>,
    /// How many of the shared variant keys this target has been told.
    variants_told: usize,
    /// This worker's own actions and resets.
    spent: Spending,
    measure_at: Duration,
    /// Something other than the app has ended the trace, which therefore proves nothing.
    pub was_aborted: bool,
}

impl<T: Target> Worker<'_, '_, T> {
    /// Runs the task once for each of the pool's targets.
    pub fn run_all(
        pool: impl WorkerPool<T>,
        coordinator: &Coordinator,
        task: impl Fn(&mut Worker<T>) -> WorkResult<T, StopReason> + Sync,
    ) -> WorkResult<T, StopReason> {
        pool.run(coordinator, &|target, shared| {
            let mut worker = Worker {
                target,
                shared,
                app: None,
                position: None,
                last_screen: None,
                start: None,
                trace: Vec::new(),
                sightings: Vec::new(),
                variants_told: 0,
                spent: Spending::default(),
                measure_at: MIN_COVERAGE_INTERVAL,
                was_aborted: false,
            };
            let ending = task(&mut worker);
            let has_failed = matches!(ending, Err(Ended::Failed(_)));
            match worker.finish(has_failed) {
                Err(error) if !has_failed => Err(error.into()),
                _ => ending,
            }
        })
    }

    /// Saves what only this worker knows, however its task has ended.
    fn finish(&mut self, has_failed: bool) -> io::Result<()> {
        // An app that never opened leaves no run.
        let noted = if self.graph().has_opened() { self.note_the_end(has_failed) } else { Ok(()) };
        self.shared.triage.add_sightings(std::mem::take(&mut self.sightings));
        noted?;
        if self.record().coverage.timeline.is_empty() { Ok(()) } else { self.measure_coverage() }
    }

    /// A worker that has failed does not affect the verdict, since the others may have done its work.
    fn note_the_end(&mut self, has_failed: bool) -> io::Result<()> {
        self.position = None;
        self.collect_faults()?;
        let reasons = self.target.why_inconclusive(self.record());
        let mut reasons = reasons.into_iter().filter(|_| !has_failed);
        reasons.try_for_each(|reason| self.emit(Event::Inconclusive(reason)))
    }

    pub fn record(&self) -> &Record {
        self.shared.journal.record()
    }

    pub fn graph(&self) -> &Graph {
        self.shared.journal.graph()
    }

    pub fn budget(&self) -> &Budget {
        self.shared.coordinator.budget
    }

    pub fn spending(&self) -> Spending {
        Spending { time: self.budget().elapsed(), ..self.spent }
    }

    pub fn view(&self) -> Option<ViewId> {
        self.position.as_ref().map(|position| position.view)
    }

    pub fn state(&self) -> Option<StateId> {
        self.view().map(|view| self.graph()[view].state)
    }

    pub fn details(&self) -> Option<Fingerprint> {
        self.view().map(|view| self.graph()[view].fingerprints.details)
    }

    pub fn description(&self) -> Option<&Description> {
        self.position.as_ref()?.description.as_ref()
    }

    pub fn knows_every_variant(&self) -> bool {
        self.variants_told == self.shared.variant_keys.len()
    }

    /// Rebuilds the planner from the record, so that what was done without it is not done again.
    pub fn refresh_planner(&mut self) {
        self.shared.planner = Planner::after(self.record());
    }

    pub fn room_for_workers(&mut self) -> u16 {
        self.call(T::room_for_workers)
    }

    pub fn allow_fast_forward(&mut self, allowed: bool) {
        self.call(|target| target.allow_fast_forward(allowed));
    }

    /// Returns whether the action was performed.
    pub fn act(&mut self, action: ActionId) -> WorkResult<T, bool> {
        let taken = self.take(self.find(action))?;
        if let Taken::Missing = taken {
            self.note_missing(action)?;
        }
        Ok(taken.done().is_some())
    }

    /// Returns the view at the route's end, or `None` as soon as the app goes elsewhere.
    pub fn follow(&mut self, route: &[Hop]) -> WorkResult<T, Option<ViewId>> {
        let find =
            |this: &mut Self, hop: &Hop| hop.action.map_or(Some(Input::Open), |id| this.find(id));
        let has_arrived = self.take_steps(route.iter(), find, |this, hop, taken| {
            if let (Taken::Missing, Some(action)) = (taken, hop.action) {
                this.note_missing(action)?;
            }
            Ok(Next::continue_if(this.state() == Some(hop.arrives)))
        })?;
        Ok(self.view().filter(|_| has_arrived))
    }

    /// Opens the app afresh at an address, or else at its first screen.
    pub fn start_at(&mut self, start: Option<Bookmark>) -> WorkResult<T, Performed> {
        self.before_move()?;
        self.position = None;
        // Faults that came after the last step belong to the trace that ends here.
        self.collect_faults()?;
        self.trace.clear();
        self.was_aborted = false;
        self.start.clone_from(&start);
        let describes = self.shared.coordinator.describes;
        let opened = self.call(|target| {
            let outcome = match &start {
                Some(start) => target.open_at(&start.address.path)?,
                None => target.reset()?,
            };
            Ok(described(target, outcome, describes))
        });
        let mut opened = opened.map_err(|error| self.ended_by(error))?;
        if let Some(start) = &start {
            if let (Outcome::Arrived(seen), _) = &opened
                && !is_as_expected(self.record(), &seen.screen, start)
            {
                opened = (Outcome::Lost, None);
            }
            self.update_position(opened, Via::Address(start.view))?;
            self.note_opening(start)?;
        } else {
            self.update_position(opened, Via::Reset)?;
            self.emit_own(Event::Reset(self.view()))?;
            self.note_pending_work(None)?;
        }
        self.spent.resets += 1;
        let faults = self.collect_faults()?;
        // What a page does after it has broken for want of the earlier steps would prove nothing.
        let may_need_steps = |seen: &Sighting| {
            self.record().findings[seen.finding].doubt == Some(Doubt::OpenedByAddress)
        };
        let mut latest = self.sightings.iter().rev().take(faults.len());
        if start.is_some() && latest.any(may_need_steps) {
            self.give_up_the_address()?;
        }
        Ok(Performed { label: String::new(), faults })
    }

    /// The address that this trace began at is not used again, and only a fresh start goes on.
    pub fn give_up_the_address(&mut self) -> io::Result<()> {
        self.position = None;
        self.start.clone().map_or(Ok(()), |start| self.note_opening(&start))
    }

    fn note_opening(&mut self, Bookmark { address, view, .. }: &Bookmark) -> io::Result<()> {
        self.emit_own(Event::Opened {
            path: address.path.clone(),
            expected: *view,
            arrival: self.view(),
        })
    }

    /// Asks the target what the try that was just made has done, and records its reward.
    pub fn collect_reward(&mut self, with_code: bool, shows_new_controls: bool) -> io::Result<()> {
        let Some(feedback) = self.call(|target| target.feedback(with_code)) else { return Ok(()) };
        self.emit_own(self.record().rewards.assess(&feedback, shows_new_controls))
    }

    /// The actions that would finish what the latest one has begun, the best first.
    pub fn follow_ups(&self) -> Vec<ActionId> {
        let offered = self.view().map_or(&[][..], |view| &self.graph()[view].candidates);
        self.target.follow_ups().into_iter().filter_map(|at| offered.get(at).copied()).collect()
    }

    /// Takes a trace again as far as it can be taken, and waits for what it breaks.
    pub fn retrace(&mut self, trace: &[(ViewId, ActionId)]) -> WorkResult<T> {
        let Some(&(from, last)) = trace.last() else { return Ok(()) };
        self.split_if_ambiguous(from, last)?;
        self.take_steps(
            trace.iter(),
            |this, (_, action)| this.find(*action),
            |_, _, taken| Ok(Next::continue_if(taken.done().is_some())),
        )?;
        self.wait_for_late_faults(SHORT_WAIT).map(drop)
    }

    /// Waits for late faults, and keeps the latest candidates. Those that have gone will be refused.
    pub fn wait_in_place(&mut self, limit: Duration) -> WorkResult<T> {
        let position = self.position.clone();
        self.wait_for_late_faults(limit)?;
        self.position = position;
        Ok(())
    }

    /// Observes the screen after a pause, and treats it as the result of the latest move.
    pub fn observe_again(&mut self, pause: Duration) -> WorkResult<T> {
        let via = match self.graph().moves.recent(self.shared.id).next() {
            Some(Move::Act(from, action, _)) => Via::Act(*from, *action),
            _ => Via::Reset,
        };
        let seen = self
            .call(|target| Ok(target.observe_again(pause)?.map(|it| described(target, it, true))));
        if let Some(seen) = seen.map_err(|error| self.ended_by(error))? {
            self.update_position(seen, via)?;
        }
        Ok(())
    }

    /// The record adds what this target has covered to what the others have.
    pub fn measure_coverage(&mut self) -> io::Result<()> {
        let started = self.budget().elapsed();
        let files = self.call(T::coverage);
        let interval = self.budget().elapsed().saturating_sub(started) * COVERAGE_INTERVAL_FACTOR;
        self.measure_at = started + interval.clamp(MIN_COVERAGE_INTERVAL, MAX_COVERAGE_INTERVAL);
        let Some(mut files) = files else { return Ok(()) };
        let known = &self.record().coverage;
        files.retain(|file| known.files.get(&file.name) != Some(file));
        if files.is_empty() && !known.timeline.is_empty() {
            return Ok(());
        }
        self.emit(Event::Measured(files))
    }

    pub fn take_picture(&mut self, of: &PictureOf, size: PictureSize) -> io::Result<()> {
        let picture = self.call(|target| target.picture(size));
        picture.map_or(Ok(()), |jpeg| self.shared.journal.sink.picture(of, &jpeg))
    }

    pub fn emit(&mut self, event: Event) -> io::Result<()> {
        self.shared.journal.emit(event)
    }

    /// Emits an event that belongs to this worker's trace.
    fn emit_own(&mut self, event: Event) -> io::Result<()> {
        self.announce()?;
        self.emit(event)
    }

    /// Marks the events that follow as this worker's.
    fn announce(&mut self) -> io::Result<()> {
        let id = self.shared.id;
        if self.graph().moves.worker == id { Ok(()) } else { self.emit(Event::Worker(id)) }
    }

    /// Calls the target without the lock.
    pub fn call<R>(&mut self, call: impl FnOnce(&mut T) -> R) -> R {
        self.shared.unlocked(|| call(self.target))
    }

    fn find(&self, action: ActionId) -> Option<Input> {
        self.graph()[self.view()?].candidates.iter().position(|id| *id == action).map(Input::Act)
    }

    /// Counts an attempt at an action that the screen lacks, so that plans stop relying on it.
    fn note_missing(&mut self, action: ActionId) -> io::Result<()> {
        let Some(from) = self.view() else { return Ok(()) };
        let effect = Effect::Refused("it was not on the screen".into());
        self.emit_own(Event::Acted { from, action, effect })
    }

    /// By now this worker has claimed its work, so an idle one may look at what is left.
    fn before_move(&mut self) -> WorkResult<T> {
        self.shared.await_budget()?;
        let keys = &self.shared.variant_keys;
        keys[self.variants_told..].iter().for_each(|key| self.target.learn_variant(key));
        self.variants_told = keys.len();
        self.shared.wake_one();
        Ok(())
    }

    fn split_if_ambiguous(&mut self, from: ViewId, action: ActionId) -> io::Result<()> {
        let SharedState { journal, identifier, .. } = &mut *self.shared;
        identifier.split_if_ambiguous(journal, from, action)
    }

    fn update_position(&mut self, described: Described, via: Via) -> io::Result<Effect> {
        let (outcome, description) = described;
        let seen = match outcome {
            Outcome::Arrived(seen) => seen,
            Outcome::Refused(reason) => return Ok(Effect::Refused(reason)),
            Outcome::Left(destination) => return Ok(self.lose_position(Effect::Left(destination))),
            Outcome::Lost | Outcome::Aborted => return Ok(self.lose_position(Effect::Lost)),
        };
        if *self.app.get_or_insert_with(|| seen.screen.app.clone()) != seen.screen.app {
            return Ok(self.lose_position(Effect::Left(seen.screen.app)));
        }
        let knew_every_variant = self.knows_every_variant();
        let SharedState { journal, identifier, variant_keys, .. } = &mut *self.shared;
        if let (Via::Act(from, _), [_, ..]) = (via, &seen.variants[..]) {
            identifier.widen(journal, from, &seen.variants)?;
            variant_keys.extend(seen.variants.iter().map(|variant| variant.key.clone()));
        }
        if knew_every_variant {
            self.variants_told = variant_keys.len();
        }
        let view = identifier.identify(journal, &seen, via, &mut self.last_screen)?;
        self.position = Some(Position { view, candidates: seen.candidates, description });
        Ok(Effect::Arrived { view, reacted: seen.reacted })
    }

    fn lose_position(&mut self, effect: Effect) -> Effect {
        self.position = None;
        effect
    }

    /// Running out of time is an error only if the app never opened.
    fn ended_by(&self, error: T::Error) -> Ended<T::Error> {
        if !self.graph().has_opened() && self.budget().halt() == Some(StopReason::Time) {
            return RunError::Target(error).into();
        }
        Ended::by(error, self.budget())
    }

    /// `action` is that of the move just made, or `None` after a reset.
    fn note_pending_work(&mut self, action: Option<ActionId>) -> io::Result<()> {
        let is_new = self.target.has_pending_work() && !self.record().pending.knows(action);
        if is_new && self.position.is_some() { self.emit_own(Event::WorkPending) } else { Ok(()) }
    }

    fn note_address(&mut self) -> io::Result<()> {
        let Some((address, view)) = self.target.address().zip(self.view()) else { return Ok(()) };
        // At the other levels, what an address shows later could not count as the same state.
        let is_wanted = self.shared.coordinator.level == Level::Auto
            && self.graph().wants_bookmark(&address.path, view, self.record().has_left_data);
        if is_wanted { self.emit(Event::Bookmarked(address, view)) } else { Ok(()) }
    }

    /// Records the faults since the last call, and takes a thumbnail of the state if it has none.
    fn collect_faults(&mut self) -> io::Result<Vec<SeenFault>> {
        let mut faults = self.call(T::take_faults);
        let mut ids = FxHashSet::default();
        faults.retain(|seen| ids.insert(seen.fault.id()));
        faults.iter().try_for_each(|seen| self.note_fault(seen))?;
        if let Some(state) = self.state().filter(|state| self.shared.pictured.insert(*state))
            && !self.shared.journal.sink.has_picture(&PictureOf::State(state))
        {
            self.take_picture(&PictureOf::State(state), PictureSize::Thumbnail)?;
        }
        Ok(faults)
    }

    fn note_fault(&mut self, seen: &SeenFault) -> io::Result<()> {
        // What a server draws of a record needs no earlier page, and clicks may lead to another record.
        let is_of_a_record = |start: &Bookmark| {
            let Address { path, was_loaded } = &start.address;
            *was_loaded && self.record().has_left_data && mask::route(path) != *path
        };
        let is_certain = self.start.as_ref().is_some_and(is_of_a_record);
        let doubt = seen.doubt.filter(|doubt| !(is_certain && *doubt == Doubt::OpenedByAddress));
        let (id, steps_ago) = (seen.fault.id(), seen.steps_ago);
        let (trace, is_late) = (self.trace.clone(), steps_ago > 0);
        let start = self.start.clone();
        let mut sighting = Sighting { finding: 0, start, trace, steps_ago, is_late, doubt };
        if let Some(finding) = self.record().index_of_finding(&id) {
            sighting.finding = finding;
            self.emit_own(Event::FaultSeenAgain(id.clone()))?;
            if doubt.is_none() && self.record().findings[finding].doubt.is_some() {
                self.emit(Event::DoubtLifted(id))?;
            }
        } else {
            let state = sighting.cause().last().map(|last| self.graph()[last.from].state);
            self.announce()?;
            let steps = sighting.steps(sighting.cause());
            let added = self.shared.journal.add_finding(
                SeenFault { doubt, ..seen.clone() },
                state,
                steps,
            )?;
            let Some(finding) = added else { return Ok(()) };
            sighting.finding = finding;
            self.take_picture(&PictureOf::Finding(id), PictureSize::Full)?;
        }
        self.sightings.push(sighting);
        Ok(())
    }
}

impl<T: Target> Player for Worker<'_, '_, T> {
    type Seen = Performed;
    type Error = Ended<T::Error>;

    fn open(&mut self) -> WorkResult<T, Performed> {
        self.start_at(None)
    }

    fn perform(&mut self, index: usize) -> WorkResult<T, Option<Performed>> {
        self.before_move()?;
        let Some(Position { view: from, candidates, .. }) = &self.position else { return Ok(None) };
        let (from, action) = (*from, self.graph()[*from].candidates[index]);
        let label = candidates[index].label.clone();
        let step = Step { key: candidates[index].key.clone(), label: label.clone() };
        let (target, describes) = (&mut *self.target, self.shared.coordinator.describes);
        let result = self.shared.act_unlocked(|| {
            let outcome = act_unless_withheld(target, candidates, index)?;
            Ok(described(target, outcome, describes))
        });
        // A step that was cut short or aborted may still have broken something. It joins the trace,
        // and its faults are collected at the next reset or at the end.
        let outcome = result.map_err(|error| {
            self.trace.push(TraceStep { from, step: step.clone() });
            self.ended_by(error)
        })?;
        self.was_aborted = matches!(outcome, (Outcome::Aborted, _));
        let effect = self.update_position(outcome, Via::Act(from, action))?;
        if self.was_aborted {
            self.trace.push(TraceStep { from, step });
            return Ok(None);
        }
        let (worker, state) = (self.shared.id, self.graph()[from].state);
        tracing::debug!(step = label, from = state.0, ?effect, worker);
        let was_refused = matches!(effect, Effect::Refused(_));
        self.emit_own(Event::Acted { from, action, effect })?;
        if was_refused {
            return Ok(None);
        }
        self.spent.actions += 1;
        if !self.record().has_left_data && self.target.has_left_data() {
            self.emit(Event::DataLeft)?;
        }
        self.note_pending_work(Some(action))?;
        self.note_address()?;
        self.trace.push(TraceStep { from, step });
        self.split_if_ambiguous(from, action)?;
        if self.budget().elapsed() >= self.measure_at {
            self.measure_coverage()?;
        }
        Ok(Some(Performed { label, faults: self.collect_faults()? }))
    }
}

impl<T: Target> Reproducer for Worker<'_, '_, T> {
    fn candidates(&self) -> &[Candidate] {
        self.position.as_ref().map_or(&[], |position| &position.candidates)
    }

    fn open_at(&mut self, path: &str) -> WorkResult<T, Performed> {
        self.start_at(self.graph().bookmarks.find(path).cloned())
    }

    /// The screen may change meanwhile, so only a reset can follow.
    fn wait_for_late_faults(&mut self, limit: Duration) -> WorkResult<T, Vec<SeenFault>> {
        if self.position.take().is_some() {
            let waited = self.call(|target| target.wait_for_late_faults(limit));
            waited.map_err(|error| self.ended_by(error))?;
        }
        let earlier = self.sightings.len();
        let faults = self.collect_faults()?;
        self.sightings[earlier..].iter_mut().for_each(|sighting| sighting.is_late = true);
        Ok(faults)
    }
}

fn described<T: Target>(target: &mut T, outcome: Outcome, is_wanted: bool) -> Described {
    let description = match &outcome {
        Outcome::Arrived(seen) if is_wanted => {
            Some(target.describe().unwrap_or_else(|| Description::of(seen)))
        }
        _ => None,
    };
    (outcome, description)
}
