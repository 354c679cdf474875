//! Emits events: each is applied to the record, and then handed to the sink.

use std::io;

use crate::{
    Budget, Entry, Event, Graph, PictureOf, Record, RunInfo, SeenFault, StateId, Step, StopReason,
};

/// Receives a run as it happens, from one worker's thread at a time.
pub trait Sink: Send {
    /// `record` already includes `entry`.
    fn event(&mut self, entry: &Entry, record: &Record) -> io::Result<()>;

    /// A later picture of the same thing replaces the earlier one.
    fn picture(&mut self, _of: &PictureOf, _jpeg: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// Whether it has this picture from before the run was resumed.
    fn has_picture(&self, _of: &PictureOf) -> bool {
        false
    }

    /// Reports the progress of a check or a recording, in steps. `all` is an estimate.
    fn progress(&mut self, _done: u64, _all: u64) {}
}

/// The sink of a run that nobody keeps. It asks for no pictures of states.
pub struct Discard;

impl Sink for Discard {
    fn event(&mut self, _: &Entry, _: &Record) -> io::Result<()> {
        Ok(())
    }

    fn has_picture(&self, _: &PictureOf) -> bool {
        true
    }
}

/// Why statewalk itself could not go on.
#[derive(Debug)]
pub enum RunError<E> {
    Target(E),
    Sink(io::Error),
}

/// Unwinds the engine from any depth when the run is over.
pub(crate) enum Ended<E> {
    Stopped(StopReason),
    Failed(RunError<E>),
}

impl<E> Ended<E> {
    /// A wait that the budget cut short is no error.
    pub fn by(error: E, budget: &Budget) -> Self {
        budget.halt().map_or(Self::Failed(RunError::Target(error)), Self::Stopped)
    }
}

/// Saves why the work stopped, however it did. The work's own error wins over one in saving.
pub(crate) fn conclude<E>(
    result: Result<StopReason, Ended<E>>,
    save: impl FnOnce(StopReason) -> io::Result<()>,
) -> Result<StopReason, RunError<E>> {
    match result {
        Ok(reason) | Err(Ended::Stopped(reason)) => {
            save(reason).map(|()| reason).map_err(RunError::Sink)
        }
        Err(Ended::Failed(error)) => {
            _ = save(StopReason::Error);
            Err(error)
        }
    }
}

impl<E> From<StopReason> for Ended<E> {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl<E> From<RunError<E>> for Ended<E> {
    fn from(error: RunError<E>) -> Self {
        Self::Failed(error)
    }
}

impl<E> From<io::Error> for Ended<E> {
    fn from(error: io::Error) -> Self {
        Self::Failed(RunError::Sink(error))
    }
}

/// The engine changes its record only by emitting, so a stored run folds into the very same one.
pub(crate) struct Journal<'a> {
    record: Record,
    /// For pictures and progress. Events go through [`Self::emit`].
    pub sink: &'a mut dyn Sink,
    /// It covers only what is spent after `earlier_millis` and `earlier_actions`.
    pub budget: &'a Budget,
    earlier_millis: u64,
    earlier_actions: u64,
}

impl<'a> Journal<'a> {
    pub fn start(info: RunInfo, sink: &'a mut dyn Sink, budget: &'a Budget) -> io::Result<Self> {
        Self::open(Record::default(), Event::Started(info), sink, budget)
    }

    pub fn resume(record: Record, sink: &'a mut dyn Sink, budget: &'a Budget) -> io::Result<Self> {
        Self::open(record, Event::Resumed, sink, budget)
    }

    fn open(
        record: Record,
        first: Event,
        sink: &'a mut dyn Sink,
        budget: &'a Budget,
    ) -> io::Result<Self> {
        let (earlier_millis, earlier_actions) =
            ((record.seconds * 1000.0).round() as u64, record.actions);
        let mut journal = Self { record, sink, budget, earlier_millis, earlier_actions };
        journal.emit(first)?;
        Ok(journal)
    }

    /// The actions that count against the budget.
    pub fn performed(&self) -> u64 {
        self.record.actions - self.earlier_actions
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn graph(&self) -> &Graph {
        &self.record.graph
    }

    pub fn emit(&mut self, event: Event) -> io::Result<()> {
        let millis = self.earlier_millis + self.budget.elapsed().as_millis() as u64;
        let entry = Entry { millis, event };
        let fits = self.record.apply(&entry);
        debug_assert!(fits, "the engine emitted {entry:?} out of order");
        self.sink.event(&entry, &self.record)
    }

    /// Returns the index of the fault's finding, or `None` if there is no room for another.
    pub fn add_finding(
        &mut self,
        SeenFault { fault, doubt, .. }: SeenFault,
        state: Option<StateId>,
        steps: Vec<Step>,
    ) -> io::Result<Option<usize>> {
        if self.record.has_room_for(fault.severity) {
            self.emit(Event::FaultFound { fault, state, steps, doubt })?;
            return Ok(Some(self.record.findings.len() - 1));
        }
        if !self.record.capped_findings.contains(&fault.severity) {
            self.emit(Event::FindingsCapped(fault.severity))?;
        }
        Ok(None)
    }
}
