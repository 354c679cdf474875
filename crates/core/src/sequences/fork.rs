//! Lets several classes be walked at once: each writes a record of its own, which is then merged
//! into the run's.

use std::io;

use super::Survey;
use crate::{Budget, Entry, Event, PictureOf, Record, SeenFault, Sink};

/// What the walk of one class needs of the run, and then what it has to add.
pub struct Excursion {
    record: Record,
    events: Events,
}

struct Events(Vec<Event>);

impl Sink for Events {
    fn event(&mut self, entry: &Entry, _: &Record) -> io::Result<()> {
        self.0.push(entry.event.clone());
        Ok(())
    }

    fn picture(&mut self, _: &PictureOf, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

impl Excursion {
    pub fn survey<'a>(&'a mut self, budget: &'a Budget) -> io::Result<Survey<'a>> {
        Survey::resume(std::mem::take(&mut self.record), budget, &mut self.events)
    }
}

impl Survey<'_> {
    pub fn set_out(&self, class: &str) -> Excursion {
        let (whole, mut record) = (self.record(), Record::default());
        record.walks = Vec::from_iter(whole.walk_of(class).cloned());
        record.findings.clone_from(&whole.findings);
        record.ledger.clone_from(&whole.ledger);
        Excursion { record, events: Events(Vec::new()) }
    }

    /// A fault that another class's walk has found meanwhile stays as that one has it.
    pub fn take_in(&mut self, excursion: Excursion) -> io::Result<()> {
        let mut foreign = Vec::new();
        for event in excursion.events.0 {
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
}
