//! Waits for what steps left under way, since the next step or reset may have cut it off unseen.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::direct_walk_until;
use super::walker::Walker;
use crate::graph::{Move, WorkerId};
use crate::id::MoveId;
use crate::replay::{BRIEF_PATIENCE, LONG_PATIENCE, play};
use crate::run::Ended;
use crate::run::Spending;
use crate::{ActionId, Event, Target};

// Parts of the budget, and all guesses.
/// Exploring finds least at the end. What remains after the waiting is for replaying what it finds.
const SHARE_BEGINS_AT: f64 = 0.7;
/// No further step is taken again once this much has gone into that.
const SHARE: f64 = 0.1;
/// One slow answer may take the waiting this far.
const MAX_SHARE: f64 = 0.2;

/// What the workers have done about the pending work, since the run began or was resumed.
#[derive(Default)]
pub(super) struct FollowUps {
    /// Who has taken on each piece.
    claims: FxHashMap<Option<ActionId>, WorkerId>,
    /// The pieces that have had their turn within the share.
    had_a_turn: FxHashSet<Option<ActionId>>,
    spent: Spending,
}

impl FollowUps {
    pub fn release_all(&mut self, worker: WorkerId) {
        self.claims.retain(|_, holder| *holder != worker);
    }
}

/// Takes each such step once more, and stays. Workers share these out.
pub(super) fn await_all<T: Target>(walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
    loop {
        let Some((action, made)) = unclaimed(walker).next() else { return Ok(()) };
        follow_up(walker, action, made, LONG_PATIENCE)?;
    }
}

/// Waits where the app is for what the latest so many moves have left, unless that was done before.
/// Returns whether it has waited, in which case the screen may no longer be the one that was observed.
pub(crate) fn await_in_place<T: Target>(
    walker: &mut Walker<T>,
    moves: usize,
) -> Result<bool, Ended<T::Error>> {
    let all = &walker.graph().moves;
    let latest = all.back_from(all.latest_of(walker.seat.worker)).take(moves);
    let latest = Vec::from_iter(
        latest.map(|made| if let Move::Act(_, action, _) = made { Some(*action) } else { None }),
    );
    let due = Vec::from_iter(
        unclaimed(walker).map(|(action, _)| action).filter(|action| latest.contains(action)),
    );
    if due.is_empty() || walker.view().is_none() {
        return Ok(false);
    }
    walker.linger_and_go_on(LONG_PATIENCE)?;
    due.into_iter().try_for_each(|action| walker.emit(Event::WorkAwaited(action)))?;
    Ok(true)
}

/// As [`await_all`], for a run that its budget is about to end, within a share of that budget.
pub(super) fn attend<T: Target>(walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
    while let Some(patience) = patience_left(walker) {
        let had_a_turn = &walker.seat.follow_ups.had_a_turn;
        let due = unclaimed(walker).filter(|(action, _)| !had_a_turn.contains(action));
        // Opening the app comes last, since what it leaves is mostly a long poll.
        let cost = |(action, made): &(Option<ActionId>, MoveId)| {
            (action.is_none(), direct_walk_until(walker.graph(), *made).len())
        };
        let Some((action, made)) = due.min_by_key(cost) else { break };
        walker.seat.follow_ups.had_a_turn.insert(action);
        let before = walker.spending();
        follow_up(walker, action, made, patience)?;
        let after = walker.spending();
        walker.seat.follow_ups.spent.add_between(before, after);
    }
    Ok(())
}

/// How long the next piece may be waited for. `None` if the share has not begun, or is used up.
fn patience_left<T: Target>(walker: &Walker<T>) -> Option<Duration> {
    let (budget, spent) = (walker.budget(), walker.seat.follow_ups.spent);
    let workers = walker.seat.crew.size;
    let time = budget.time().mul_f64(MAX_SHARE);
    let left = time.saturating_mul(workers as u32).saturating_sub(spent.time).min(time);
    let is_due = budget.progress(walker.seat.journal.performed()) >= SHARE_BEGINS_AT;
    (is_due && budget.share(spent, workers) < SHARE && left > BRIEF_PATIENCE)
        .then_some(left.min(LONG_PATIENCE))
}

fn unclaimed<T: Target>(walker: &Walker<T>) -> impl Iterator<Item = (Option<ActionId>, MoveId)> {
    let claims = &walker.seat.follow_ups.claims;
    walker.record().pending.unsettled().filter(|(action, _)| !claims.contains_key(action))
}

fn follow_up<T: Target>(
    walker: &mut Walker<T>,
    action: Option<ActionId>,
    made: MoveId,
    patience: Duration,
) -> Result<(), Ended<T::Error>> {
    let worker = walker.seat.worker;
    walker.seat.follow_ups.claims.insert(action, worker);
    let graph = walker.graph();
    let walk = direct_walk_until(graph, made);
    let steps = Vec::from_iter(walk.into_iter().map(|(_, action)| graph[action].step()));
    let performed = play(walker, &steps, |_| false, patience)?.performed;
    // The step may be gone, as when the server's data has moved on. The verdict then says so.
    let was_taken = performed.last().map(|step| &step.key) == steps.last().map(|step| &step.key);
    if was_taken && patience < LONG_PATIENCE && walker.has_pending_work() {
        // It gets the whole wait if nothing else is left to try.
        walker.seat.follow_ups.claims.remove(&action);
    } else if was_taken {
        walker.emit(Event::WorkAwaited(action))?;
    }
    Ok(())
}
