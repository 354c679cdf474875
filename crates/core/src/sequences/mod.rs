//! The breadth-first walks of a class, which tell what each operation is and what breaks it, and
//! the guided search that follows them.

mod abstraction;
mod apart;
mod casebook;
mod categories;
mod checkpoint;
mod diagram;
mod guided;
mod roster;
mod search;
mod space;
mod strategies;
mod subject;

use std::io;

pub use crate::run::walk::{
    Arrow, Classified, Depth, Diagram, DiagramNode, Levels, OperationKind, Plan, Searched, Skipped,
    Strategy, Walk,
};
pub use apart::Excursion;
pub use guided::Round;
pub use subject::{
    Alphabet, Answer, Call, CallId, Ending, Examined, Operation, Probe, Returns, Subject,
};

use crate::run::check::Checked;
use crate::run::{Journal, conclude};
use crate::{Budget, Event, Record, RunError, RunInfo, Sink, StopReason};
use checkpoint::Checkpoints;
use search::{Midpoint, Search};
use strategies::Tally;

/// A run that walks one class after another.
pub struct Survey<'a> {
    journal: Journal<'a>,
}

impl<'a> Survey<'a> {
    pub fn start(info: RunInfo, budget: &'a Budget, sink: &'a mut dyn Sink) -> io::Result<Self> {
        Ok(Self { journal: Journal::start(info, sink, budget)? })
    }

    /// Goes on from a stored run. A class that it has an account of is walked again from depth 0,
    /// and adds to the counts, the budget's actions and the account only once it is past that.
    pub fn resume(record: Record, budget: &'a Budget, sink: &'a mut dyn Sink) -> io::Result<Self> {
        Ok(Self { journal: Journal::resume(record, sink, budget)? })
    }

    pub fn record(&self) -> &Record {
        self.journal.record()
    }

    /// Walks and then searches within `budget`, which is this class's part of the run's. What was
    /// found is accounted for however that ends. A walk that is finished is not made again.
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
            true => Search::new(subject, &mut self.journal, budget).switch_to_observers(),
            false => Ok(()),
        };
        let mut search = Search::new(subject, &mut self.journal, budget);
        search.checkpoints = Some(Checkpoints::new(plan, budget.elapsed()));
        // A limit on actions is all the walk's, unless it would leave some operations uncalled.
        let performed = search.journal.performed();
        let actions = match search.subject.alphabet().needs_search {
            true => performed + budget.actions_left(performed) / 2,
            false => u64::MAX,
        };
        let time = budget.elapsed() + budget.time_left() / 2;
        search.midpoint = Some(Midpoint { plan, time, actions });
        let mut tally = Tally::default();
        let result = switched.and_then(|()| search.follow(plan, &mut tally));
        conclude(result.map(|()| StopReason::Exhausted), |reason| {
            search.give_account(plan, &tally, reason)
        })
    }

    /// Notes a class that could not be walked.
    pub fn pass_over(&mut self, class: Skipped) -> io::Result<()> {
        self.journal.emit(Event::PassedOver(class))
    }

    /// It replaces any earlier account of the baseline.
    pub fn note_check(&mut self, checked: Checked) -> io::Result<()> {
        self.journal.emit(Event::Checked(Box::new(checked)))
    }

    pub fn finish(mut self, reason: StopReason) -> io::Result<()> {
        self.journal.emit(Event::Stopped(reason))
    }
}
