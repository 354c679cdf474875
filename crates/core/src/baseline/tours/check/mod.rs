//! Follows a baseline's tours in today's app, and finds the causes of what differs.

mod account;
mod agenda;
mod causes;
mod confirm;
mod follow;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::atlas::{Atlas, Place, Transition};
use crate::baseline::{Baseline, Checked, Masks};
use crate::explore::{Camp, Team, Walker, explore_on, settle_findings};
use crate::run::{Ended, Journal, conclude};
use crate::screen::Level;
use crate::{Budget, Event, RunError, RunInfo, Sink, StopReason, Target};
use agenda::{Agenda, Job};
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
    run: (RunInfo, Level),
    accepted: (&Baseline, &Masks),
    afterwards: Afterwards,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    check_by(target, run, accepted, afterwards, budget, sink)
}

pub(crate) fn check_by<T: Target>(
    team: impl Team<T>,
    (info, level): (RunInfo, Level),
    (baseline, masks): (&Baseline, &Masks),
    afterwards: Afterwards,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<StopReason, RunError<T::Error>> {
    let lessons = baseline.stops().map(|stop| stop.key.clone()).collect();
    let journal = Journal::start(info, sink, budget).map_err(RunError::Sink)?;
    let camp = Camp::new(journal, level, lessons).describing();
    let atlas = Atlas::of(baseline);
    let checker = Mutex::new(Checker::new(&atlas, masks));
    let result = team.work(&camp, |walker| {
        walker.trace_typed_text(baseline.has_lasting_data);
        let mut follower =
            Follower { checker: &checker, atlas: &atlas, masks, course: Course::fresh() };
        follower.do_jobs(walker)?;
        walker.set_clock(None);
        checker.lock().close(walker, afterwards)?;
        match afterwards {
            Afterwards::Stop => settle_findings(walker).map(|()| StopReason::Exhausted),
            Afterwards::Explore | Afterwards::ExploreFor(_) => explore_on(walker),
        }
    });
    let (checker, journal) = (checker.into_inner(), &mut camp.lock().journal);
    conclude(result, |reason| {
        // An app that never opened leaves no run.
        if journal.graph().reset.attempts > 0 {
            let explored =
                checker.known_transitions.filter(|_| !matches!(afterwards, Afterwards::Stop));
            let new = explored.map(|known| journal.graph().transitions().saturating_sub(known));
            let checked = checker.account(new.unwrap_or(0) as u64);
            let is_cut_short = checker.known_transitions.is_none();
            journal.emit(Event::Checked(Box::new(Checked { is_cut_short, ..checked })))?;
        }
        journal.emit(Event::Stopped(reason))
    })
}

/// What all workers have learned of the app's differences.
struct Checker<'a> {
    atlas: &'a Atlas<'a>,
    masks: &'a Masks,
    agenda: Agenda,
    causes: Vec<Cause>,
    /// The transitions that do not lead where they did, with the cause if that is a change.
    blocked: BTreeMap<Transition, Option<usize>>,
    /// The stops that were compared, and whether each did as expected at some time.
    compared: BTreeMap<Place, bool>,
    /// Their transitions.
    checked: BTreeSet<Transition>,
    /// The transitions that showed their own text when they were recorded, and rightly do not today.
    paged_away: BTreeSet<Transition>,
    /// How many lines the screens had, and how many of them the masks hid.
    lines: (u64, u64),
    reached: BTreeSet<&'a str>,
    returns: u32,
    /// How many replays in a row each has led astray.
    strays: BTreeMap<Transition, u32>,
    /// How many transitions the graph had when the check was done. `None` until then.
    known_transitions: Option<usize>,
}

impl<'a> Checker<'a> {
    fn new(atlas: &'a Atlas<'a>, masks: &'a Masks) -> Self {
        let (causes, blocked, compared, checked, lines, reached, returns, known_transitions) =
            Default::default();
        let agenda = Agenda::of(atlas.baseline);
        Self {
            atlas,
            masks,
            agenda,
            causes,
            blocked,
            compared,
            checked,
            paged_away: BTreeSet::new(),
            lines,
            reached,
            returns,
            strays: BTreeMap::new(),
            known_transitions,
        }
    }

    /// The first worker to find all jobs done gives the account, and readies what comes next.
    fn close<T: Target>(
        &mut self,
        walker: &mut Walker<T>,
        next: Afterwards,
    ) -> std::io::Result<()> {
        if self.known_transitions.is_none() {
            walker.emit(Event::Checked(Box::new(self.account(0))))?;
            self.known_transitions = Some(walker.graph().transitions());
            if let Afterwards::ExploreFor(time) = next {
                walker.budget().end_in(time);
            }
            walker.brief_the_planner();
        }
        Ok(())
    }
}

/// One worker's part in a check.
struct Follower<'c, 'a> {
    /// Never held while the walker is in its target, or the others would wait for that too.
    checker: &'c Mutex<Checker<'a>>,
    atlas: &'a Atlas<'a>,
    masks: &'a Masks,
    course: Course,
}

impl Follower<'_, '_> {
    /// Returns when no worker has any left.
    fn do_jobs<T: Target>(&mut self, walker: &mut Walker<T>) -> Result<(), Ended<T::Error>> {
        loop {
            let job = self.checker.lock().claim_job();
            let Some(job) = job else {
                if !self.checker.lock().agenda.is_busy() {
                    return Ok(());
                }
                walker.seat.await_progress()?;
                continue;
            };
            tracing::debug!(?job);
            let result = match job {
                Job::Follow { tour } => self.follow(walker, tour),
                Job::Confirm { cause } => self.confirm(walker, cause),
            };
            self.checker.lock().release_job(job, result.is_ok());
            walker.seat.tell_of_progress();
            result?;
        }
    }
}

/// How a worker's app has come to be where it is.
#[derive(Default)]
struct Course {
    /// The stops since the last reset.
    way: Vec<Place>,
    /// All has been as recorded since the tour began, so the app holds what it held then.
    is_exact: bool,
    /// What the app's clock is set back to, since the tour differs by the date alone.
    clock: Option<Timestamp>,
    /// Late work was waited for since the last reset.
    has_lingered: bool,
    /// The latest step was on offer, and could not be performed.
    was_refused: Cell<bool>,
}

impl Course {
    fn fresh() -> Self {
        Self { is_exact: true, ..Self::default() }
    }
}
