//! What each worker does: try what is new, then pairs, and settle the findings when nobody has more.

use super::camp::Shared;
use super::history::{self, Response};
use super::plan::Choice;
use super::seat::Waking;
use super::walker::Walker;
use super::{pairs, pending, triage};
use crate::graph::Leg;
use crate::run::Ended;
use crate::screen::Level;
use crate::{ActionId, Order, StateId, StopReason, Target};

/// A walk this long starts afresh, so that any failure in it can be replayed in seconds.
const MAX_WALK: usize = 200;

/// Explores on from all that the record holds, until no worker has anything left.
pub(crate) fn explore_on<T: Target>(walker: &mut Walker<T>) -> Result<StopReason, Ended<T::Error>> {
    let order = walker.order();
    walker.seat.planner.rank_by(order);
    walker.seat.crew.is_eventful = true;
    // A literal level or another order is a paper's method, with nothing added.
    let tries_pairs = walker.seat.camp.level == Level::Auto && order == Order::Promising;
    let mut explorer = Explorer { walker, tries_pairs, just_tried: None };
    explorer.begin()?;
    // Replays can reach states that exploring did not.
    while explorer.try_everything()? {
        pending::await_all(explorer.walker)?;
        triage::finish(explorer.walker)?;
    }
    let capped = !walker.record().capped_routes.is_empty();
    Ok(if capped { StopReason::Limit } else { StopReason::Exhausted })
}

/// Confirms and shrinks what may fail the run, however long that takes, and explores nothing.
pub(crate) fn settle_findings<T: Target>(walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
    walker.seat.cases.is_for_the_verdict_only = true;
    pending::await_all(walker)?;
    triage::finish(walker)?;
    loop {
        match walker.seat.rest()? {
            Waking::Called => {}
            Waking::RoundOver { was_eventful: true } => triage::finish(walker)?,
            Waking::RoundOver { was_eventful: false } => return Ok(()),
        }
    }
}

struct Explorer<'w, 't, 'j, T> {
    walker: &'w mut Walker<'t, 'j, T>,
    tries_pairs: bool,
    /// What was tried since the last choice.
    just_tried: Option<ActionId>,
}

impl<T: Target> Explorer<'_, '_, '_, T> {
    fn begin(&mut self) -> Result<(), Ended<T::Error>> {
        self.walker.allow_fast_forward(true);
        self.walker.reset()?;
        self.walker.measure()?;
        let mut is_fresh = true;
        while let Some(walk) = self.walker.seat.cut_walks.pop() {
            let opened = if is_fresh { Ok(Vec::new()) } else { self.walker.reset() };
            if let Err(ended) = opened.and_then(|_| self.walker.retrace(&walk)) {
                self.walker.seat.cut_walks.push(walk);
                return Err(ended);
            }
            is_fresh = false;
        }
        Ok(())
    }

    /// Returns when no worker has anything left to try, and says whether any had.
    fn try_everything(&mut self) -> Result<bool, Ended<T::Error>> {
        loop {
            pending::attend(self.walker)?;
            triage::attend(self.walker)?;
            if self.walker.walk_length() >= MAX_WALK {
                self.walker.reset()?;
            }
            if self.try_something_new()? || (self.tries_pairs && pairs::try_next(self.walker)?) {
                self.walker.seat.crew.is_eventful = true;
            } else if let Waking::RoundOver { was_eventful } = self.walker.seat.rest()? {
                return Ok(was_eventful);
            }
        }
    }

    /// Returns whether anything was left to try.
    fn try_something_new(&mut self) -> Result<bool, Ended<T::Error>> {
        let (worker, here) = (self.walker.seat.worker, self.walker.view());
        let Shared { journal, planner, .. } = &mut *self.walker.seat;
        if let Some(action) = self.just_tried.take() {
            planner.note_if_dead_end(journal.graph(), action, here);
        }
        let action = match planner.choose(journal.record(), worker, here) {
            None => return Ok(false),
            Some(Choice::Try(action)) => Some(action),
            Some(Choice::Travel { goal, route }) => self.travel(goal, &route)?,
        };
        if let Some(action) = action {
            let performed = self.walker.act(action)?;
            let Shared { journal, planner, .. } = &mut *self.walker.seat;
            let response = performed.then(|| history::last_response(journal.graph(), worker));
            planner.note_try(action, response.unwrap_or(Response::Refused));
            planner.release(worker);
            self.just_tried = performed.then_some(action);
        }
        Ok(true)
    }

    /// Returns the action to try there, which is claimed.
    fn travel(
        &mut self,
        goal: StateId,
        route: &[Leg],
    ) -> Result<Option<ActionId>, Ended<T::Error>> {
        let (worker, mut arrived) = (self.walker.seat.worker, None);
        for leg in route.chunks(1) {
            arrived = self.walker.follow(leg)?;
            // Another, who was there already, has taken over what the trip was for.
            if !self.walker.seat.planner.has_claim(worker) {
                return Ok(None);
            } else if arrived.is_none() {
                break;
            }
        }
        // An action that its target has not heard of yet is not to be missed on the screen.
        let is_telling = self.walker.knows_every_lesson();
        let Shared { journal, planner, .. } = &mut *self.walker.seat;
        planner.release(worker);
        if is_telling && let Some(loss) = planner.note_trip(journal.record(), goal, arrived) {
            journal.emit(loss)?;
        }
        // Choosing afresh could send it straight on to somewhere else.
        Ok(arrived.and_then(|view| planner.claim_on_screen(journal.record(), worker, view)))
    }
}
