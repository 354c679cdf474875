//! Explores a class: first JWalk's breadth-first walks, which classify each operation and find what
//! breaks it, and then a search that is guided by branch coverage.
//!
//! A call costs a microsecond, so a [`Subject`] is asked in batches, and only a summary is stored.
//! Start at [`Survey::walk`], which runs `exhaustive` and then `guided`.

mod abstraction;
mod categories;
mod diagram;
mod exhaustive;
mod fork;
mod guided;
mod live_calls;
mod space;
mod subject;
mod triage;

use std::io;

pub use crate::run::walk::{
    Arrow, Classified, Depth, Diagram, DiagramNode, Levels, OperationKind, Plan, Searched, Skipped,
    Strategy, Walk,
};
pub use fork::Excursion;
pub use subject::{
    Alphabet, Answer, Call, CallId, Ending, Examined, Operation, Probe, Returns, Round, Subject,
};

use crate::run::check::Checked;
use crate::run::{Journal, conclude};
use crate::{Budget, Event, Record, RunError, RunInfo, Sink, StopReason};
use exhaustive::{Checkpoints, Counts, ExhaustiveWalk, Midpoint};

/// A run that walks one class after another.
pub struct Survey<'a> {
    journal: Journal<'a>,
}

impl<'a> Survey<'a> {
    pub fn start(info: RunInfo, budget: &'a Budget, sink: &'a mut dyn Sink) -> io::Result<Self> {
        Ok(Self { journal: Journal::start(info, sink, budget)? })
    }

    /// Goes on from a stored run. An unfinished class is walked again from depth 0, and adds to the
    /// counts, the actions spent and its summary only once it is past where it had stopped.
    pub fn resume(record: Record, budget: &'a Budget, sink: &'a mut dyn Sink) -> io::Result<Self> {
        Ok(Self { journal: Journal::resume(record, sink, budget)? })
    }

    pub fn record(&self) -> &Record {
        self.journal.record()
    }

    /// Walks and then searches within `budget`, which is this class's part of the run's. What was
    /// found is saved however that ends. A finished walk is not repeated.
    pub fn walk<S: Subject>(
        &mut self,
        subject: &mut S,
        plan: Plan,
        budget: &Budget,
    ) -> Result<StopReason, RunError<S::Error>> {
        let earlier = self.record().walk_of(&subject.alphabet().name).map(|walk| walk.stop_reason);
        let walked = match earlier.filter(|reason| reason.is_final()) {
            Some(reason) => reason,
            None => self.walk_exhaustively(subject, plan, budget)?,
        };
        let is_begun =
            self.record().walk_of(&subject.alphabet().name).map(|it| it.search.is_some());
        let is_due = walked.is_final() || (walked == StopReason::Time && is_begun == Some(false));
        let searched = if is_due { self.search(subject, budget)? } else { walked };
        Ok(if searched.is_final() && walked != StopReason::Exhausted { walked } else { searched })
    }

    /// For a class that has been walked, in part or in full.
    pub fn search<S: Subject>(
        &mut self,
        subject: &mut S,
        budget: &Budget,
    ) -> Result<StopReason, RunError<S::Error>> {
        conclude(guided::search(subject, &mut self.journal, budget), |_| Ok(()))
    }

    fn walk_exhaustively<S: Subject>(
        &mut self,
        subject: &mut S,
        plan: Plan,
        budget: &Budget,
    ) -> Result<StopReason, RunError<S::Error>> {
        let class = subject.alphabet().name.clone();
        self.journal.emit(Event::WalkBegun(class)).map_err(RunError::Sink)?;
        let switched = match plan.by_observers {
            true => ExhaustiveWalk::new(subject, &mut self.journal, budget).switch_to_observers(),
            false => Ok(()),
        };
        let mut walk = ExhaustiveWalk::new(subject, &mut self.journal, budget);
        walk.checkpoints = Some(Checkpoints::new(plan, budget.elapsed()));
        // The walk may use all actions, unless some operations are called only by the walk.
        let performed = walk.journal.performed();
        let actions = match walk.subject.alphabet().needs_search {
            true => performed + budget.actions_left(performed) / 2,
            false => u64::MAX,
        };
        let time = budget.elapsed() + budget.time_left() / 2;
        walk.midpoint = Some(Midpoint { plan, time, actions });
        let mut counts = Counts::default();
        let result = switched.and_then(|()| walk.follow(plan, &mut counts));
        conclude(result.map(|()| StopReason::Exhausted), |reason| {
            walk.save_summary(plan, &counts, reason)
        })
    }

    /// Notes a class that could not be walked.
    pub fn pass_over(&mut self, class: Skipped) -> io::Result<()> {
        self.journal.emit(Event::PassedOver(class))
    }

    /// Replaces any earlier result of checking the baseline.
    pub fn note_check(&mut self, checked: Checked) -> io::Result<()> {
        self.journal.emit(Event::Checked(Box::new(checked)))
    }

    pub fn finish(mut self, reason: StopReason) -> io::Result<()> {
        self.journal.emit(Event::Stopped(reason))
    }
}
