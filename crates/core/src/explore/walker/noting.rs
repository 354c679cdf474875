//! Takes from the target what a move leaves behind: faults, pictures and coverage.

use std::io;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::Walker;
use crate::explore::history::{Sighting, steps_of};
use crate::{ActionId, Event, PictureOf, PictureSize, SeenFault, Target};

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
    pub(super) fn look_around(&mut self) -> io::Result<Vec<SeenFault>> {
        let mut faults = self.ask(T::take_faults);
        let mut ids = FxHashSet::default();
        faults.retain(|seen| ids.insert(seen.fault.id()));
        faults.iter().try_for_each(|seen| self.note(seen))?;
        if let Some(state) = self.state().filter(|state| self.seat.pictured.insert(*state))
            && !self.seat.journal.has_picture(&PictureOf::State(state))
        {
            let picture = self.ask(|target| target.picture(PictureSize::Thumbnail));
            self.seat.journal.attach(&PictureOf::State(state), picture)?;
        }
        Ok(faults)
    }

    /// `action` is that of the move just made, unless that was a reset.
    pub(super) fn note_pending_work(&mut self, action: Option<ActionId>) -> io::Result<()> {
        let is_new = self.target.has_pending_work() && !self.record().pending.knows(action);
        if is_new && self.position.is_some() { self.emit_own(Event::WorkPending) } else { Ok(()) }
    }

    /// A worker that has failed has no say in the verdict, since the others may have done its work.
    pub(super) fn note_the_end(&mut self, has_ended_well: bool) -> io::Result<()> {
        // An app that never opened leaves no run.
        if self.graph().reset.attempts == 0 {
            return Ok(());
        }
        self.position = None;
        self.look_around()?;
        let reasons = self.target.why_inconclusive(self.record());
        let mut reasons = reasons.into_iter().filter(|_| has_ended_well);
        reasons.try_for_each(|reason| self.emit(Event::Inconclusive(reason)))
    }

    fn note(&mut self, seen: &SeenFault) -> io::Result<()> {
        let (id, steps_ago, doubt) = (seen.fault.id(), seen.steps_ago, seen.doubt);
        let (walk, is_late) = (self.walk.clone(), steps_ago > 0);
        let mut sighting = Sighting { finding: 0, walk, steps_ago, is_late, doubt };
        if let Some(finding) = self.record().index_of_finding(&id) {
            sighting.finding = finding;
            self.emit_own(Event::FaultSeenAgain(id.clone()))?;
            if doubt.is_none() && self.record().findings[finding].doubt.is_some() {
                self.emit(Event::DoubtLifted(id))?;
            }
        } else {
            let state = sighting.cause().last().map(|last| self.graph()[last.from].state);
            self.take_turn()?;
            let added =
                self.seat.journal.add_finding(seen.clone(), state, steps_of(sighting.cause()));
            let Some(finding) = added? else { return Ok(()) };
            sighting.finding = finding;
            self.picture(&PictureOf::Finding(id))?;
        }
        self.sightings.push(sighting);
        Ok(())
    }
}
