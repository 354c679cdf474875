//! Takes from the target what a move leaves behind: faults, pictures and coverage.

use std::io;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::Walker;
use crate::explore::history::Sighting;
use crate::finding::MOST_FINDINGS;
use crate::{Event, Fault, PictureOf, PictureSize, Target};

pub(super) const MEASURE_EVERY: Duration = Duration::from_secs(2);
/// Where measuring is dear it is done less often, and so takes one part in this many of the time.
const PARTS_FOR_ONE_OF_MEASURING: u32 = 50;

impl<T: Target> Walker<'_, '_, T> {
    /// The record adds what this target has covered to what the others have.
    pub fn measure(&mut self) -> io::Result<()> {
        let started = self.budget().elapsed();
        let files = self.ask(T::coverage);
        let cost = self.budget().elapsed().saturating_sub(started);
        let pause = (cost * PARTS_FOR_ONE_OF_MEASURING).clamp(MEASURE_EVERY, 5 * MEASURE_EVERY);
        self.measure_at = started + pause;
        let Some(mut files) = files else { return Ok(()) };
        let known = &self.record().coverage;
        files.retain(|file| known.files.get(&file.name) != Some(file));
        if files.is_empty() && !known.timeline.is_empty() {
            return Ok(());
        }
        self.emit(Event::Measured(files))
    }

    pub(super) fn measure_now_and_then(&mut self) -> io::Result<()> {
        let is_due = self.budget().elapsed() >= self.measure_at;
        if is_due { self.measure() } else { Ok(()) }
    }

    pub fn picture(&mut self, of: &PictureOf) -> io::Result<()> {
        let picture = self.ask(|target| target.picture(PictureSize::Full));
        self.seat.journal.attach(of, picture)
    }

    /// Notes the faults since the last move, and pictures the state if it is new.
    pub(super) fn look_around(&mut self) -> io::Result<Vec<Fault>> {
        let mut faults = self.ask(T::take_faults);
        let mut ids = FxHashSet::default();
        faults.retain(|fault| ids.insert(fault.id()));
        faults.iter().try_for_each(|fault| self.note(fault))?;
        if let Some(state) = self.state().filter(|state| self.seat.pictured.insert(*state))
            && !self.seat.journal.has_picture(&PictureOf::State(state))
        {
            let picture = self.ask(|target| target.picture(PictureSize::Thumbnail));
            self.seat.journal.attach(&PictureOf::State(state), picture)?;
        }
        Ok(faults)
    }

    fn note(&mut self, fault: &Fault) -> io::Result<()> {
        let id = fault.id();
        let known = self.record().place_of(&id);
        let finding = known.unwrap_or(self.record().findings.len());
        if known.is_some() {
            self.emit_own(Event::FaultSeenAgain(id))?;
        } else if finding < MOST_FINDINGS {
            let state = self.walk.last().map(|last| self.graph()[last.from].state);
            let steps = self.walk.iter().map(|past| past.step.clone()).collect();
            self.emit_own(Event::FaultFound { fault: fault.clone(), state, steps })?;
            self.picture(&PictureOf::Finding(id))?;
        } else {
            return Ok(());
        }
        self.sightings.push(Sighting { finding, walk: self.walk.clone() });
        Ok(())
    }
}
