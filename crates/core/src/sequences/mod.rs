//! Explores a class: first JWalk's breadth-first walks, which classify each operation and find what
//! breaks it, and then a search that is guided by branch coverage.
//!
//! A call costs a microsecond, so a [`Subject`] is asked in batches, and only a summary is stored.
//! Start at [`ClassRun::walk`], which runs `exhaustive` and then `guided`.

mod abstraction;
mod beyond_diagram;
mod categories;
mod diagram;
mod exhaustive;
mod guided;
mod live_calls;
mod session;
mod space;
mod subject;

use std::io;

pub use crate::run::walk::{
    Arrow, BeyondDiagram, Classified, Depth, Diagram, DiagramNode, Levels, Omission, OperationKind,
    Plan, Searched, Skipped, Strategy, Walk, Waypoint,
};
pub use subject::{
    Alphabet, Answer, Call, CallId, Ending, Examined, Operation, Probe, Returns, Round, Subject,
};

use crate::run::check::Checked;
use crate::run::{Journal, conclude};
use crate::{Budget, Entry, Event, Record, RunError, RunInfo, SeenFault, Sink, StopReason};
use session::Session;

/// A run that walks one class after another.
pub struct ClassRun<'a> {
    journal: Journal<'a>,
}

impl<'a> ClassRun<'a> {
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
            None => exhaustive::walk(subject, &mut self.journal, budget, plan)?,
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
        conclude(Session { subject, journal: &mut self.journal, budget }.search(), |_| Ok(()))
    }

    /// Notes a class that could not be walked.
    pub fn skip_class(&mut self, class: Skipped) -> io::Result<()> {
        self.journal.emit(Event::PassedOver(class))
    }

    /// Replaces any earlier result of checking the baseline.
    pub fn note_check(&mut self, checked: Checked) -> io::Result<()> {
        self.journal.emit(Event::Checked(Box::new(checked)))
    }

    /// Notes a reason against a pass.
    pub fn note_inconclusive(&mut self, reason: String) -> io::Result<()> {
        self.journal.emit(Event::Inconclusive(reason))
    }

    /// Copies the parts of the record that are needed to walk this class on another thread.
    pub fn fork(&self, class: &str) -> Fork {
        let (whole, mut record) = (self.record(), Record::default());
        record.walks = Vec::from_iter(whole.walk_of(class).cloned());
        record.findings.clone_from(&whole.findings);
        record.progress.clone_from(&whole.progress);
        Fork { record, events: Vec::new() }
    }

    /// Merges a fork's events into the run. If two classes find the same fault, the first is kept.
    pub fn merge(&mut self, fork: Fork) -> io::Result<()> {
        let mut foreign = Vec::new();
        for event in fork.events {
            match event {
                Event::Resumed => {}
                Event::FaultFound { fault, state, steps, doubt } => {
                    let id = fault.id();
                    let seen = SeenFault { doubt, ..fault.into() };
                    if self.record().index_of_finding(&id).is_some()
                        || self.journal.add_finding(seen, state, steps)?.is_none()
                    {
                        foreign.push(id);
                    }
                }
                Event::FaultJudged { id, .. } if foreign.contains(&id) => {}
                event => self.journal.emit(event)?,
            }
        }
        Ok(())
    }

    pub fn finish(mut self, reason: StopReason) -> io::Result<()> {
        self.journal.emit(Event::Stopped(reason))
    }
}

/// Lets several classes be walked at once: each writes a record of its own, which is then merged
/// into the run's.
pub struct Fork {
    record: Record,
    events: Vec<Event>,
}

impl Sink for Vec<Event> {
    fn event(&mut self, entry: &Entry, _: &Record) -> io::Result<()> {
        self.push(entry.event.clone());
        Ok(())
    }
}

impl Fork {
    pub fn resume<'a>(&'a mut self, budget: &'a Budget) -> io::Result<ClassRun<'a>> {
        ClassRun::resume(std::mem::take(&mut self.record), budget, &mut self.events)
    }
}
