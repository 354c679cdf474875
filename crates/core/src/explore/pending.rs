//! Waits for the requests and timers that steps left under way.
//!
//! The next step or reset cuts such work off, and a fault in it would go unseen. So before a run is
//! exhausted or its budget ends, each such step is taken once more, and the worker waits there.

use std::time::Duration;

use super::history::direct_trace_until;
use super::worker::{WorkResult, Worker};
use crate::graph::Move;
use crate::id::MoveId;
use crate::replay::{LONG_WAIT, Reproducer, SHORT_WAIT};
use crate::{ActionId, Event, Target};

// These three are shares of the budget, and are guesses.
/// When the waiting begins. Exploring finds least at the end, and what remains afterwards is for
/// replaying what the waiting finds.
const SHARE_BEGINS_AT: f64 = 0.7;
/// No further step is taken again once this much is spent on waiting.
const SHARE: f64 = 0.1;
/// One slow answer may take the waiting this far.
const MAX_SHARE: f64 = 0.2;

/// Follows up all pending work. The workers share it out.
pub(super) fn await_all<T: Target>(worker: &mut Worker<T>) -> WorkResult<T> {
    loop {
        let Some((action, made)) = unclaimed(worker).next() else { return Ok(()) };
        follow_up(worker, action, made, LONG_WAIT)?;
    }
}

/// Waits, without moving, for what the latest `moves` moves have left, unless that was done before.
/// Returns whether it waited, in which case the screen may have changed since it was observed.
pub(crate) fn await_in_place<T: Target>(
    worker: &mut Worker<T>,
    moves: usize,
) -> WorkResult<T, bool> {
    let recent = worker.graph().moves.recent(worker.shared.id);
    let latest = Vec::from_iter(recent.take(moves).map(Move::action));
    let mut due = Vec::from_iter(unclaimed(worker).map(|(action, _)| action));
    due.retain(|action| latest.contains(action));
    if due.is_empty() || worker.view().is_none() {
        return Ok(false);
    }
    worker.wait_in_place(LONG_WAIT)?;
    due.into_iter().try_for_each(|action| worker.emit(Event::WorkAwaited(action)))?;
    Ok(true)
}

/// As [`await_all`], for a run that its budget is about to end, within a share of that budget.
pub(super) fn run_due<T: Target>(worker: &mut Worker<T>) -> WorkResult<T> {
    while let Some(wait) = wait_left(worker) {
        let had_a_turn = &worker.shared.follow_ups.had_a_turn;
        let due = unclaimed(worker).filter(|(action, _)| !had_a_turn.contains(action));
        // Opening the app comes last, since what it leaves is mostly a long poll.
        let cost = |(action, made): &(Option<ActionId>, MoveId)| {
            (action.is_none(), direct_trace_until(worker.graph(), *made).len())
        };
        let Some((action, made)) = due.min_by_key(cost) else { break };
        worker.shared.follow_ups.had_a_turn.insert(action);
        let before = worker.spending();
        follow_up(worker, action, made, wait)?;
        let after = worker.spending();
        worker.shared.follow_ups.spent.add_between(before, after);
    }
    Ok(())
}

/// How long the next wait may be. `None` if the share has not begun, or is used up.
fn wait_left<T: Target>(worker: &Worker<T>) -> Option<Duration> {
    let (budget, spent) = (worker.budget(), worker.shared.follow_ups.spent);
    let workers = worker.shared.activity.workers;
    let time = budget.time().mul_f64(MAX_SHARE);
    let left = time.saturating_mul(workers as u32).saturating_sub(spent.time).min(time);
    let is_due = budget.progress(worker.shared.journal.performed()) >= SHARE_BEGINS_AT;
    (is_due && budget.share(spent, workers) < SHARE && left > SHORT_WAIT)
        .then_some(left.min(LONG_WAIT))
}

fn unclaimed<T: Target>(worker: &Worker<T>) -> impl Iterator<Item = (Option<ActionId>, MoveId)> {
    let claims = &worker.shared.follow_ups.claims;
    worker.record().pending.unsettled().filter(|(action, _)| !claims.contains_key(action))
}

fn follow_up<T: Target>(
    worker: &mut Worker<T>,
    action: Option<ActionId>,
    made: MoveId,
    wait: Duration,
) -> WorkResult<T> {
    let id = worker.shared.id;
    worker.shared.follow_ups.claims.insert(action, id);
    let graph = worker.graph();
    let trace = direct_trace_until(graph, made);
    let steps = Vec::from_iter(trace.into_iter().map(|(_, action)| graph[action].step()));
    let performed = worker.reproduce(&steps, |_| false, wait)?.performed;
    // The step may be gone, as when the server's data has moved on. The verdict then says so.
    let was_taken = performed.last().map(|step| &step.key) == steps.last().map(|step| &step.key);
    if was_taken && wait < LONG_WAIT && worker.target.has_pending_work() {
        // The wait was cut short. It gets a whole one if nothing else is left to try.
        worker.shared.follow_ups.claims.remove(&action);
    } else if was_taken {
        worker.emit(Event::WorkAwaited(action))?;
    }
    Ok(())
}
