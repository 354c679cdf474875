//! Follows a baseline's tours in today's app, and finds the causes of what differs.

mod account;
mod causes;
mod confirm;
mod follow;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::atlas::{Atlas, Place, Transition};
use crate::baseline::{Baseline, Checked, Masks};
use crate::explore::{Explorer, Walker};
use crate::journal::{Journal, conclude};
use crate::screen::Level;
use crate::{Budget, Event, RunError, RunInfo, Sink, StopReason, Target};
use causes::Cause;

/// What a run does once the baseline is checked.
#[derive(Clone, Copy)]
pub enum Afterwards {
    Stop,
    /// For what is left of the budget.
    Explore,
    ExploreFor(Duration),
}

pub fn check<T: Target>(
    target: &mut T,
    (info, level): (RunInfo, Level),
    (baseline, masks): (&Baseline, &Masks),
    afterwards: Afterwards,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    baseline.tours.iter().flatten().for_each(|stop| target.recall(&stop.key));
    let journal = Journal::start(info, sink, budget).map_err(RunError::Sink)?;
    let mut explorer = Explorer::over(Walker::describing(target, journal, level), level);
    let mut checker = Checker::new(baseline, masks);
    let mut known_transitions = None;
    let result = checker.run(&mut explorer.walker).and_then(|()| {
        explorer.walker.emit(Event::Checked(Box::new(checker.account(0))))?;
        known_transitions = Some(explorer.walker.graph().transitions());
        if let Afterwards::ExploreFor(time) = afterwards {
            budget.end_in(time);
        }
        explorer.catch_up();
        match afterwards {
            Afterwards::Stop => explorer.settle_findings().map(|()| StopReason::Exhausted),
            Afterwards::Explore | Afterwards::ExploreFor(_) => explorer.run(&[]),
        }
    });
    conclude(result, |reason| {
        let explored = known_transitions.filter(|_| !matches!(afterwards, Afterwards::Stop));
        let new =
            explored.map_or(0, |known| explorer.walker.graph().transitions().saturating_sub(known));
        // An app that never opened leaves no run.
        if explorer.walker.graph().reset.attempts > 0 {
            let checked = checker.account(new as u64);
            // Something that differs each time is no change, but may have kept the check from most.
            let is_blind =
                checked.changes.is_empty() && checked.unchecked > checked.tally.confirmed;
            let checked =
                Checked { is_cut_short: known_transitions.is_none() || is_blind, ..checked };
            explorer.walker.emit(Event::Checked(Box::new(checked)))?;
        }
        explorer.walker.finish(reason)
    })
}

struct Checker<'a> {
    atlas: Atlas<'a>,
    masks: &'a Masks,
    causes: Vec<Cause>,
    /// The transitions that do not lead where they did, with the cause if that is a change.
    blocked: BTreeMap<Transition, Option<usize>>,
    /// How often each transition did as expected. 0 for one that only showed a change.
    checked: BTreeMap<Transition, u64>,
    reached: BTreeSet<&'a str>,
    /// The stops since the last reset.
    way: Vec<Place>,
    /// All has been as recorded since the tour began, so the app holds what it held then.
    is_exact: bool,
    returns: u32,
}

impl<'a> Checker<'a> {
    fn new(baseline: &'a Baseline, masks: &'a Masks) -> Self {
        let (causes, blocked, checked, reached, way) = Default::default();
        Self {
            atlas: Atlas::of(baseline),
            masks,
            causes,
            blocked,
            checked,
            reached,
            way,
            is_exact: true,
            returns: 0,
        }
    }
}
