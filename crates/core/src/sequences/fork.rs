//! Lets several classes be walked at once: each writes a record of its own, which is then merged
//! into the run's.

use std::io;

use super::Survey;
use crate::{Budget, Entry, Event, Record, SeenFault, Sink};

/// What the walk of one class needs of the run, and then what it has to add.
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
    pub fn survey<'a>(&'a mut self, budget: &'a Budget) -> io::Result<Survey<'a>> {
        Survey::resume(std::mem::take(&mut self.record), budget, &mut self.events)
    }
}

impl Survey<'_> {
    pub fn set_out(&self, class: &str) -> Fork {
        let (whole, mut record) = (self.record(), Record::default());
        record.walks = Vec::from_iter(whole.walk_of(class).cloned());
        record.findings.clone_from(&whole.findings);
        record.ledger.clone_from(&whole.ledger);
        Fork { record, events: Vec::new() }
    }

    /// A fault that another class's walk has found meanwhile stays as that one has it.
    pub fn take_in(&mut self, fork: Fork) -> io::Result<()> {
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
}
