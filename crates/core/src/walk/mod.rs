//! The breadth-first walks of a class, which tell what each operation is and what breaks it.

mod abstraction;
mod account;
mod casebook;
mod categories;
mod diagram;
mod roster;
mod search;
mod space;
mod strategies;
mod subject;

use std::io;

pub use account::{Arrow, Classified, Depth, Diagram, DiagramNode, Plan, Skipped, Strategy, Walk};
pub use subject::{
    Alphabet, Answer, Call, CallId, Ending, Examined, Operation, OperationKind, Probe, Returns,
    Subject,
};

use crate::journal::{Journal, conclude};
use crate::{Budget, Event, RunError, RunInfo, Sink, StopReason};
use diagram::statements;
use search::Search;
use strategies::Tally;

/// A run that walks one class after another.
pub struct Survey<'a> {
    journal: Journal<'a>,
}

impl<'a> Survey<'a> {
    pub fn start(info: RunInfo, budget: &'a Budget, sink: &'a mut dyn Sink) -> io::Result<Self> {
        let mut journal = Journal::new(sink, budget);
        journal.emit(Event::Started(info))?;
        Ok(Self { journal })
    }

    /// Walks within `budget`, which is this class's part of the run's. What was found is accounted
    /// for however the walk ends.
    pub fn walk<S: Subject>(
        &mut self,
        subject: &mut S,
        plan: Plan,
        budget: &Budget,
    ) -> Result<StopReason, RunError<S::Error>> {
        let switched = match plan.by_observers {
            true => Search::new(subject, &mut self.journal, budget).switch_to_observers(),
            false => Ok(()),
        };
        let mut search = Search::new(subject, &mut self.journal, budget);
        let mut tally = Tally::default();
        let result = switched.and_then(|()| search.follow(plan, &mut tally));
        conclude(result.map(|()| StopReason::Exhausted), |reason| {
            let walk = account(&search, plan, tally, reason);
            search.journal.emit(Event::Walked(Box::new(walk)))
        })
    }

    /// Notes a class that could not be walked.
    pub fn pass_over(&mut self, class: Skipped) -> io::Result<()> {
        self.journal.emit(Event::PassedOver(class))
    }

    pub fn finish(mut self, reason: StopReason) -> io::Result<()> {
        self.journal.emit(Event::Stopped(reason))
    }
}

fn account<S: Subject>(
    search: &Search<S>,
    plan: Plan,
    tally: Tally,
    stop_reason: StopReason,
) -> Walk {
    let (subject, space) = (&*search.subject, &search.space);
    let operations = subject.alphabet().operations.iter().zip(search.proofs());
    let operations = operations.map(|(operation, proof)| Classified {
        signature: operation.signature.clone(),
        kind: operation.kind,
        category: proof.as_ref().map(|proof| proof.category),
        proof: proof.as_ref().map_or_else(Vec::new, |proof| statements(subject, &proof.route)),
        same_as: proof.map_or_else(Vec::new, |proof| statements(subject, &proof.same_as)),
    });
    let (states, (diagram, transitions)) = if plan.strategy == Strategy::States {
        let machine = search.machine();
        (machine.groups.len(), diagram::of_machine(subject, space, &machine))
    } else {
        (
            space.states.len(),
            (diagram::of_states(subject, space, &search.texts), search.transitions),
        )
    };
    Walk {
        name: subject.alphabet().name.clone(),
        plan,
        stop_reason,
        depths: tally.depths,
        whole_depths: tally.whole_depths,
        is_closed: tally.is_closed && !search.roster.has_gaps,
        states: states as u64,
        transitions,
        operations: operations.collect(),
        skipped: search.roster.skipped.clone(),
        diagram,
    }
}
