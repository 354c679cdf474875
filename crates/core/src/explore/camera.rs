//! Watches a replay, and takes a picture and a log of each step for the finding's [`Walkthrough`].

use std::io;
use std::time::Duration;

use super::worker::{WorkResult, Worker};
use crate::replay::{Performed, Player, Reproducer};
use crate::run::Ended;
use crate::{
    Candidate, Event, Frame, PictureOf, PictureSize, SeenFault, Step, StepLog, Target, Walkthrough,
};

/// A picture costs as much as three steps, and the last steps matter most.
const MAX_PICTURES: usize = 12;

#[derive(Clone, Copy)]
pub(super) enum Pictures {
    Take,
    Skip,
}

/// What the camera has taken of one replay.
#[derive(Default)]
pub(super) struct Footage {
    opening: StepLog,
    frames: Vec<(Frame, Option<Vec<u8>>)>,
    /// The steps before this one have only their logs.
    first_pictured: usize,
}

pub(super) struct Camera<'w, 't, 'j, T> {
    worker: &'w mut Worker<'t, 'j, T>,
    pub footage: Footage,
}

impl<'w, 't, 'j, T: Target> Camera<'w, 't, 'j, T> {
    pub fn on(worker: &'w mut Worker<'t, 'j, T>, steps: &[Step], pictures: Pictures) -> Self {
        let first_pictured = match pictures {
            Pictures::Take => steps.len().saturating_sub(MAX_PICTURES),
            Pictures::Skip => steps.len(),
        };
        Self { worker, footage: Footage { first_pictured, ..Footage::default() } }
    }

    fn begin(&mut self) {
        self.footage.opening = self.worker.call(T::step_log);
        self.footage.frames.clear();
    }
}

impl Footage {
    /// The finding's steps must be the first ones of the replay.
    pub fn keep_for<T: Target>(&self, index: usize, worker: &mut Worker<T>) -> io::Result<()> {
        let finding = worker.record().findings[index].clone();
        let Some(frames) = self.frames.get(..finding.steps.len()) else { return Ok(()) };
        let logs = Vec::from_iter(frames.iter().map(|(frame, _)| &frame.log));
        let Some(context) = worker.call(|target| target.context_of(&finding, &logs)) else {
            return Ok(());
        };
        for (step, (_, jpeg)) in frames.iter().enumerate() {
            let of = PictureOf::Step(finding.id.clone(), step);
            jpeg.iter().try_for_each(|jpeg| worker.shared.journal.sink.picture(&of, jpeg))?;
        }
        worker.shared.triage.case(index).lacks_pictures =
            !frames.is_empty() && self.first_pictured > frames.len().saturating_sub(MAX_PICTURES);
        let frames = frames.iter().map(|(frame, _)| frame.clone()).collect();
        let walkthrough = Walkthrough { opening: self.opening.clone(), frames, context };
        worker.emit(Event::WalkedThrough(finding.id, Box::new(walkthrough)))
    }
}

impl<T: Target> Player for Camera<'_, '_, '_, T> {
    type Seen = Performed;
    type Error = Ended<T::Error>;

    fn open(&mut self) -> WorkResult<T, Performed> {
        self.worker.open().inspect(|_| self.begin())
    }

    fn perform(&mut self, index: usize) -> WorkResult<T, Option<Performed>> {
        let key = self.candidates()[index].key.clone();
        let is_pictured = self.footage.frames.len() >= self.footage.first_pictured;
        let pictured = self.worker.call(|target| {
            let marks = target.point_out(index).filter(|_| is_pictured)?;
            Some((marks, target.picture(PictureSize::Full)?))
        });
        let performed = self.worker.perform(index)?;
        let (log, (marks, jpeg)) = (self.worker.call(T::step_log), pictured.unzip());
        self.footage
            .frames
            .extend(performed.is_some().then_some((Frame { key, marks, log }, jpeg)));
        Ok(performed)
    }
}

impl<T: Target> Reproducer for Camera<'_, '_, '_, T> {
    fn candidates(&self) -> &[Candidate] {
        self.worker.candidates()
    }

    fn open_at(&mut self, path: &str) -> WorkResult<T, Performed> {
        let opened = self.worker.open_at(path)?;
        self.begin();
        let frame = Frame { key: Step::opening(path).key, ..Frame::default() };
        self.footage.frames.push((frame, None));
        Ok(opened)
    }

    fn wait_for_late_faults(&mut self, limit: Duration) -> WorkResult<T, Vec<SeenFault>> {
        let faults = self.worker.wait_for_late_faults(limit)?;
        let Footage { opening, frames, .. } = &mut self.footage;
        let log = frames.last_mut().map_or(opening, |(frame, _)| &mut frame.log);
        log.lines.extend(self.worker.call(T::step_log).lines);
        Ok(faults)
    }
}
