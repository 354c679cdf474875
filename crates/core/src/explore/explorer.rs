//! The loop that each worker runs: try new actions and finish what they begin, then pairs of actions, and settle the findings
//! when no worker has anything left.

use super::plan::{Choice, partners};
use super::pool::{SharedState, Wakeup};
use super::probes::Prober;
use super::worker::{WorkResult, Worker};
use super::{pending, triage};
use crate::graph::Hop;
use crate::replay::Player;
use crate::screen::{Level, mask};
use crate::{ActionId, Event, Order, StateId, StopReason, Target, ViewId};

/// The worker resets after this many steps, so that any failure can be replayed in seconds.
const MAX_TRACE_LENGTH: usize = 200;
/// With fewer tries left than this, the run would be over before another browser had paid.
const WORK_FOR_MORE_WORKERS: usize = 150;
/// Enough to open a dialog, fill it in, mend it three times, close it and save.
const MAX_FOLLOW_UPS: usize = 8;
/// How often an action is repeated while it keeps showing something new.
const MAX_REPEATS: usize = 12;
/// How many new screens several keys may show by taking turns.
const MAX_SCREENS_OF_A_GAME: usize = 150;

/// Explores on from all that the record holds, until no worker has anything left.
pub(crate) fn explore_on<T: Target>(worker: &mut Worker<T>) -> WorkResult<T, StopReason> {
    let order = worker.target.order();
    worker.shared.planner.rank_by(order);
    worker.shared.activity.is_eventful = true;
    // Any other level or order reproduces a paper's method, so nothing is added to it.
    let is_default_strategy =
        worker.shared.coordinator.level == Level::Auto && order == Order::Promising;
    let mut explorer =
        Explorer { worker, is_default_strategy, just_tried: None, prober: Prober::default() };
    explorer.begin()?;
    // Replays can reach states that exploring did not.
    while explorer.try_everything()? {
        pending::await_all(explorer.worker)?;
        triage::finish(explorer.worker)?;
    }
    let capped = !worker.record().capped_routes.is_empty();
    Ok(if capped { StopReason::Limit } else { StopReason::Exhausted })
}

/// Confirms and shrinks what may fail the run, however long that takes, and explores nothing.
pub(crate) fn settle_findings<T: Target>(worker: &mut Worker<T>) -> WorkResult<T> {
    worker.shared.triage.is_for_the_verdict_only = true;
    pending::await_all(worker)?;
    triage::finish(worker)?;
    loop {
        match worker.shared.idle()? {
            Wakeup::MaybeWork => {}
            Wakeup::RoundOver { was_eventful: true } => triage::finish(worker)?,
            Wakeup::RoundOver { was_eventful: false } => return Ok(()),
        }
    }
}

struct Explorer<'w, 't, 'j, T> {
    worker: &'w mut Worker<'t, 'j, T>,
    is_default_strategy: bool,
    /// What was tried since the last choice.
    just_tried: Option<ActionId>,
    prober: Prober,
}

impl<T: Target> Explorer<'_, '_, '_, T> {
    fn begin(&mut self) -> WorkResult<T> {
        self.worker.allow_fast_forward(true);
        self.worker.open()?;
        self.worker.measure_coverage()?;
        let mut is_fresh = true;
        while let Some(trace) = self.worker.shared.cut_traces.pop() {
            let opened = if is_fresh { Ok(()) } else { self.worker.open().map(drop) };
            if let Err(ended) = opened.and_then(|()| self.worker.retrace(&trace)) {
                self.worker.shared.cut_traces.push(trace);
                return Err(ended);
            }
            is_fresh = false;
        }
        Ok(())
    }

    /// Runs until the round is over, and returns whether any worker did anything in it.
    fn try_everything(&mut self) -> WorkResult<T, bool> {
        loop {
            self.adjust_workers()?;
            pending::run_due(self.worker)?;
            triage::run_due(self.worker)?;
            if self.worker.trace.len() >= MAX_TRACE_LENGTH || self.worker.target.wants_a_reset() {
                self.worker.open()?;
            }
            if self.try_something_new()? || (self.is_default_strategy && self.try_a_pair()?) {
                self.worker.shared.activity.is_eventful = true;
            } else if let Wakeup::RoundOver { was_eventful } = self.worker.shared.idle()? {
                return Ok(was_eventful);
            }
        }
    }

    /// In an elastic pool, the first worker says how many are wanted, and the others leave if they are
    /// not. One that has left does not come back.
    fn adjust_workers(&mut self) -> WorkResult<T> {
        let (id, record) = (self.worker.shared.id, self.worker.record());
        let Some(wanted) = self.worker.shared.wanted_workers else { return Ok(()) };
        let planner = &self.worker.shared.planner;
        if id == 0 && (wanted > 1 || planner.has_work_for(record, WORK_FOR_MORE_WORKERS)) {
            self.worker.shared.wanted_workers = Some(self.worker.room_for_workers().max(1));
        }
        // Only the first worker's ending is the run's.
        if id >= wanted || (id > 0 && self.worker.room_for_workers() == 0) {
            Err(StopReason::Limit.into())
        } else {
            Ok(())
        }
    }

    /// Returns whether anything was left to try.
    fn try_something_new(&mut self) -> WorkResult<T, bool> {
        if self.worker.shared.planner.is_retrying_by_steps && self.worker.start.is_some() {
            self.worker.open()?;
        }
        let (id, here) = (self.worker.shared.id, self.worker.view());
        let progress =
            self.worker.budget().repeatable_progress(self.worker.shared.journal.performed());
        let is_ending = progress >= self.worker.shared.coordinator.disruption_begins_at;
        let SharedState { journal, planner, .. } = &mut *self.worker.shared;
        if is_ending {
            planner.allow_disruption(journal.graph());
        }
        if let Some(action) = self.just_tried.take() {
            planner.note_if_dead_end(journal.graph(), action, here);
        }
        let action = match planner.choose(journal.record(), id, here) {
            None => return Ok(planner.begin_retrying_by_steps(journal.graph())),
            Some(Choice::Try(action)) => Some(action),
            Some(Choice::Travel { goal, route }) => self.travel(goal, &route)?,
        };
        if let Some(action) = action {
            let performed = self.try_action(action)?;
            self.worker.shared.planner.release(id);
            self.just_tried = performed.then_some(action);
            if performed && self.is_default_strategy {
                self.finish_job(action)?;
                self.prober.run_due(self.worker)?;
            }
        }
        Ok(true)
    }

    /// Performs the action, and tells the planner what came of it if that was its first time in this
    /// state. Returns whether it was performed.
    fn try_action(&mut self, action: ActionId) -> WorkResult<T, bool> {
        let (id, graph) = (self.worker.shared.id, self.worker.graph());
        let Some(state) = self.worker.state() else { return Ok(false) };
        let (is_first, known) = (graph[state].edges[&action].attempts == 0, graph.actions.len());
        let performed = self.worker.act(action)?;
        if !is_first {
            return Ok(performed);
        }
        if performed && self.is_default_strategy {
            let SharedState { journal, planner, .. } = &*self.worker.shared;
            let is_news = planner.has_new_signature(&journal.graph().actions[known..]);
            self.worker.collect_reward(!planner.has_tried(action), is_news)?;
        }
        let SharedState { journal, planner, .. } = &mut *self.worker.shared;
        let made = journal.graph().moves.latest_of(id).filter(|_| performed);
        planner.note_try(journal.record(), (state, action), made);
        Ok(performed)
    }

    /// Takes the steps that finish what `first` has begun, such as filling in the dialog that it has
    /// opened and then saving. They may have been tried before, but not after this.
    fn finish_job(&mut self, first: ActionId) -> WorkResult<T> {
        let mut taken = vec![first];
        while taken.len() <= MAX_FOLLOW_UPS {
            let mut next = None;
            for action in self.worker.follow_ups() {
                let SharedState { journal, planner, .. } = &mut *self.worker.shared;
                if !taken.contains(&action)
                    && planner.jobs.allow(journal.record(), first, action)
                    && self.try_action(action)?
                {
                    next = Some(action);
                    break;
                }
            }
            let Some(action) = next else { break };
            taken.push(action);
            self.just_tried = None;
        }
        let SharedState { journal, planner, .. } = &mut *self.worker.shared;
        planner.jobs.note(journal.graph(), &taken);
        Ok(())
    }

    /// Follows the route, and returns the action to try at its end, which is then claimed.
    fn travel(&mut self, goal: StateId, route: &[Hop]) -> WorkResult<T, Option<ActionId>> {
        let (id, mut arrived) = (self.worker.shared.id, None);
        for hop in route.chunks(1) {
            if let Some(address) = hop[0].address {
                self.worker.start_at(Some(self.worker.graph().bookmarks[address].clone()))?;
            } else {
                self.worker.follow(hop)?;
            }
            arrived = self.worker.view().filter(|_| self.is_as_good_as(hop[0].arrives));
            // A worker that was already there has taken over the action that the trip was for.
            if self.worker.shared.planner.claim_of(id).is_none() {
                return Ok(None);
            } else if arrived.is_none() {
                break;
            }
        }
        let mut at_goal = arrived.filter(|_| self.worker.state() == Some(goal));
        // The page may need the steps that the address has left out, as a checkout needs a basket.
        let sought = self.worker.shared.planner.claim_of(id);
        let is_there = |view: ViewId| {
            sought.is_some_and(|it| self.worker.graph()[view].candidates.contains(&it))
        };
        if route.first().is_some_and(|hop| hop.address.is_some())
            && self.worker.view().is_some()
            && !arrived.is_some_and(is_there)
        {
            self.worker.give_up_the_address()?;
            (arrived, at_goal) = (None, None);
        }
        // A variant is rightly absent from the screen if this target has not been told of it yet.
        let is_informed = self.worker.knows_every_variant();
        let SharedState { journal, planner, .. } = &mut *self.worker.shared;
        planner.release(id);
        if is_informed && let Some(loss) = planner.note_trip(journal.record(), goal, at_goal) {
            journal.emit(loss)?;
        }
        // Choosing afresh could send the worker straight on to somewhere else.
        Ok(arrived.and_then(|view| planner.claim_on_screen(journal.record(), id, view)))
    }

    /// Whether a trip may go on from here, though it meant to be in that state. Where data lasts, a
    /// page seldom stays in one state for long, and yet keeps most of its controls.
    fn is_as_good_as(&self, expected: StateId) -> bool {
        let route = |state: StateId| mask::route(&self.worker.graph()[state].route);
        self.worker.state().is_some_and(|state| {
            state == expected
                || (self.worker.record().has_left_data && route(state) == route(expected))
        })
    }

    /// Returns whether a pair was left.
    fn try_a_pair(&mut self) -> WorkResult<T, bool> {
        let worker = &mut *self.worker;
        let (id, here) = (worker.shared.id, worker.state());
        let SharedState { journal, pairs, .. } = &mut *worker.shared;
        let Some((state, (first, second), route)) = pairs.choose(journal.record(), id, here) else {
            return Ok(false);
        };
        let graph = worker.graph();
        let untouched = Some(graph[graph[state].views[0]].fingerprints.details);
        let route = route.filter(|_| first.is_some() || worker.details() == untouched);
        let route = route.or_else(|| graph.route_from_start(&[state])).unwrap_or_default();
        worker.follow(&route)?;
        let (before, mut in_vain) = (worker.details(), worker.state() != Some(state));
        match first {
            _ if in_vain => {}
            None => _ = worker.act(second)?,
            Some(first) if first == second => repeat(worker, state, first)?,
            Some(first) => {
                if worker.act(first)? && worker.state() == Some(state) {
                    // It may have cleared a box that was ticked, and will then tick it next time.
                    in_vain = before != untouched && worker.details() != before;
                    worker.act(second)?;
                }
            }
        }
        worker.emit(Event::PairTried { first, second, in_vain })?;
        worker.shared.pairs.release(id);
        self.prober.run_due(worker)?;
        Ok(true)
    }
}

/// Repeats the action while that shows something new. A key that stops doing so hands over to its
/// [`partners`], which may free it again, as the arrow keys do in a game.
fn repeat<T: Target>(worker: &mut Worker<T>, state: StateId, first: ActionId) -> WorkResult<T> {
    let turns = [vec![first], partners(worker.graph(), state, first)].concat();
    let (mut shown, mut idle_turns) = (vec![worker.details()], 0);
    for action in turns.iter().cycle() {
        let before = shown.len();
        while worker.act(*action)? && worker.state() == Some(state) {
            if shown.contains(&worker.details()) {
                break;
            }
            shown.push(worker.details());
            if shown.len() - before >= MAX_REPEATS {
                return Ok(());
            }
        }
        idle_turns = if shown.len() == before { idle_turns + 1 } else { 0 };
        let is_over = turns.len() == 1 || idle_turns == turns.len();
        if is_over || shown.len() > MAX_SCREENS_OF_A_GAME || worker.state() != Some(state) {
            break;
        }
    }
    Ok(())
}
