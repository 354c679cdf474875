//! One worker's target, and where it is in the app.

mod moving;
mod noting;

use std::io;
use std::time::Duration;

use super::history::{Footstep, Sighting};
use super::plan::Planner;
use super::seat::Seat;
use crate::run::Ended;
use crate::run::Spending;
use crate::screen::Signature;
use crate::target::Description;
use crate::{
    Budget, Candidate, Event, Fingerprint, Graph, Order, Record, StateId, StopReason, Target,
    ViewId,
};

#[derive(Clone)]
struct Position {
    view: ViewId,
    candidates: Vec<Candidate>,
    description: Option<Description>,
}

/// Whatever goes into the target lets the other workers go on meanwhile.
pub(crate) struct Walker<'t, 'j, T> {
    target: &'t mut T,
    pub seat: Seat<'t, 'j>,
    /// The app that the first screen belonged to.
    app: Option<String>,
    /// `None` when only a reset can go on.
    position: Option<Position>,
    last_screen: Option<Signature>,
    walk: Vec<Footstep>,
    /// Those that triage has not taken yet.
    pub(super) sightings: Vec<Sighting>,
    /// How many of the camp's lessons the target has heard.
    lessons_heard: usize,
    /// This worker's own actions and resets.
    spent: Spending,
    measure_at: Duration,
    /// Something other than the app has ended the walk, which therefore proves nothing.
    pub was_aborted: bool,
}

impl<'t, 'j, T: Target> Walker<'t, 'j, T> {
    pub fn new(target: &'t mut T, seat: Seat<'t, 'j>) -> Self {
        Self {
            target,
            seat,
            app: None,
            position: None,
            last_screen: None,
            walk: Vec::new(),
            sightings: Vec::new(),
            lessons_heard: 0,
            spent: Spending::default(),
            measure_at: noting::MEASURE_EVERY,
            was_aborted: false,
        }
    }

    /// However the task ends, what only this worker knows is handed in before it leaves.
    pub(super) fn carry_out(
        mut self,
        task: impl Fn(&mut Self) -> Result<StopReason, Ended<T::Error>>,
    ) -> Result<StopReason, Ended<T::Error>> {
        let ending = task(&mut self);
        let noted = self.note_the_end(!matches!(ending, Err(Ended::Failed(_))));
        self.seat.cases.hand_over(std::mem::take(&mut self.sightings));
        let is_measured = !self.record().coverage.timeline.is_empty();
        match (ending, noted.and_then(|()| if is_measured { self.measure() } else { Ok(()) })) {
            (Ok(_) | Err(Ended::Stopped(_)), Err(error)) => Err(error.into()),
            (ending, _) => ending,
        }
    }

    /// Makes the planner take in what was done without it, so that it is not done again.
    pub fn brief_the_planner(&mut self) {
        self.seat.planner = Planner::after(self.record());
    }

    pub fn description(&self) -> Option<&Description> {
        self.position.as_ref()?.description.as_ref()
    }

    pub fn candidates(&self) -> &[Candidate] {
        self.position.as_ref().map_or(&[], |position| &position.candidates)
    }

    pub fn order(&self) -> Order {
        self.target.order()
    }

    pub fn has_pending_work(&self) -> bool {
        self.target.has_pending_work()
    }

    pub fn record(&self) -> &Record {
        self.seat.journal.record()
    }

    pub fn graph(&self) -> &Graph {
        self.seat.journal.graph()
    }

    pub fn budget(&self) -> &Budget {
        self.seat.camp.budget
    }

    pub fn view(&self) -> Option<ViewId> {
        self.position.as_ref().map(|position| position.view)
    }

    pub fn state(&self) -> Option<StateId> {
        self.view().map(|view| self.graph()[view].state)
    }

    pub fn details(&self) -> Option<Fingerprint> {
        self.view().map(|view| self.graph()[view].fingerprints.details)
    }

    pub fn walk_length(&self) -> usize {
        self.walk.len()
    }

    pub fn spending(&self) -> Spending {
        Spending { time: self.budget().elapsed(), ..self.spent }
    }

    pub fn knows_every_lesson(&self) -> bool {
        self.lessons_heard == self.seat.lessons.len()
    }

    pub fn emit(&mut self, event: Event) -> io::Result<()> {
        self.seat.journal.emit(event)
    }

    /// For an event that belongs to this worker's walk.
    fn emit_own(&mut self, event: Event) -> io::Result<()> {
        self.take_turn()?;
        self.emit(event)
    }

    /// Marks the events that follow as this worker's.
    fn take_turn(&mut self) -> io::Result<()> {
        let is_its_turn = self.graph().moves.worker == self.seat.worker;
        if is_its_turn { Ok(()) } else { self.emit(Event::Worker(self.seat.worker)) }
    }

    fn ask<R>(&mut self, question: impl FnOnce(&mut T) -> R) -> R {
        self.seat.away(|| question(self.target))
    }
}
