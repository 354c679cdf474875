//! Records tours that cover a run's transitions, and keeps what is the same each time.
//!
//! `recording` is shared by all workers and hands out the jobs, `recorder` does them, and `result`
//! makes the baseline and the questions.

mod recorder;
mod recording;
mod result;
mod switches;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use parking_lot::Mutex;

use super::RELOAD;
use super::listing::Listing;
use super::steps::shows_own_text;
use crate::baseline::lines::kind_of;
use crate::baseline::{Baseline, Masks, Proposal};
use crate::explore::{Coordinator, RunResult, Worker, WorkerPool, direct_trace_until};
use crate::graph::Move;
use crate::id::MoveId;
use crate::run::{Ended, Journal};
use crate::screen::Level;
use crate::{
    ActionId, ActionKind, Budget, Effect, Graph, Record, RunError, Sink, StateId, StopReason,
    Target,
};
use recorder::Recorder;
use recording::Recording;

type Edge = (StateId, ActionId);

pub enum Recorded {
    Proposal(Box<Proposal>),
    /// `absent` of the run's transitions were not there to be taken, so this is not the app that
    /// the run saw.
    AnotherApp {
        absent: u64,
        of: u64,
    },
    Halted(StopReason),
}

/// A tour as it is being recorded.
#[derive(Clone, Default)]
struct Draft {
    stops: Vec<DraftStop>,
    visits: u32,
    /// The latest visit has shown new variation, so the next may show more.
    is_in_doubt: bool,
    /// It is an old tour that still holds, with the visits that it had.
    is_settled: bool,
    recorded: Option<Timestamp>,
    /// What the app's clock is set back to for it.
    clock: Option<Timestamp>,
}

#[derive(Clone)]
struct DraftStop {
    key: String,
    label: String,
    screen: Listing,
    effects: Vec<String>,
    /// The transitions of the run that it makes.
    edges: Vec<Edge>,
    /// One of them was in no tour before, or it shows that a write was kept.
    is_new: bool,
    /// Its index in the old tour.
    origin: Option<usize>,
}

/// The inputs of a recording, which do not change.
struct Source<'a> {
    /// As the run left it.
    graph: Graph,
    wanted: BTreeSet<Edge>,
    traces: Vec<Vec<Edge>>,
    /// The move by which the run first made each transition.
    first_moves: BTreeMap<Edge, MoveId>,
    /// How many steps the run took, resets included.
    steps: u64,
    old: &'a Baseline,
    masks: &'a Masks,
    has_lasting_data: bool,
}

/// Replays the old baseline's tours, and adds tours for what the run has found besides. The sink
/// need keep nothing, and is there to hear of the progress.
#[expect(private_bounds, reason = "`WorkerPool` is sealed")]
pub fn propose<T: Target>(
    pool: impl WorkerPool<T>,
    (run, level): (Record, Level),
    (old, masks): (&Baseline, &Masks),
    budget: &Budget,
    sink: &mut dyn Sink,
) -> RunResult<T, Recorded> {
    let keys = run.graph.actions.iter().map(|action| &action.key);
    let variant_keys = keys.chain(old.stops().map(|stop| &stop.key)).cloned().collect();
    let (findings, wanted) = (run.findings.clone(), worth_recording(&run.graph));
    let source = Source {
        graph: run.graph.clone(),
        first_moves: first_moves_of(&run.graph),
        traces: traces_of(&run.graph, &wanted),
        wanted,
        steps: run.actions + u64::from(run.graph.reset.attempts),
        old,
        masks,
        has_lasting_data: old.will_have_lasting_data(&run),
    };
    let shared = Mutex::new(Recording::of(&source));
    let journal = Journal::resume(run, sink, budget).map_err(RunError::Sink)?;
    let coordinator = Coordinator::new(journal, level, variant_keys).describing();
    let ending = Worker::run_all(pool, &coordinator, |worker| {
        worker.target.trace_typed_text(source.has_lasting_data);
        Recorder::new(worker, &source, &shared).do_jobs()
    });
    match ending {
        Ok(_) => {
            let met = coordinator.lock().journal.record().findings[findings.len()..].to_vec();
            Ok(shared.into_inner().result(&source, &findings, &met))
        }
        Err(Ended::Stopped(reason)) => Ok(Recorded::Halted(reason)),
        Err(Ended::Failed(error)) => Err(error),
    }
}

impl Baseline {
    /// Whether it has once this run is accepted into it.
    pub fn will_have_lasting_data(&self, run: &Record) -> bool {
        self.has_lasting_data || run.has_left_data
    }
}

impl Source<'_> {
    /// The trace that first made the transition, up to that and without its loops.
    fn direct_trace_to(&self, edge: Edge) -> Vec<Edge> {
        let trace = self.first_moves.get(&edge).map(|made| direct_trace_until(&self.graph, *made));
        trace.into_iter().flatten().map(|(from, action)| (self.graph[from].state, action)).collect()
    }
}

impl Draft {
    fn edges(&self) -> impl Iterator<Item = Edge> {
        self.stops.iter().flat_map(|stop| stop.edges.iter().copied())
    }

    /// The last stop that is worth keeping.
    fn last_new_stop(&self) -> Option<usize> {
        self.stops.iter().rposition(|stop| stop.is_new)
    }

    /// Whether it ends on a page that shows the walk's own text, and has not been loaded since it
    /// sent a write with that on it. A redirect loads the page.
    fn shows_own_text_from_memory(&self) -> bool {
        let Some(last) = self.stops.last().map(|stop| stop.screen.texts()) else { return false };
        let sends = |stop: &DraftStop, class: char| {
            let requests = stop.effects.iter().filter(|line| kind_of(line) == "sends");
            requests
                .filter_map(|line| line.rsplit(' ').next())
                .any(|status| status.starts_with(class))
        };
        let mut since_loading =
            self.stops.iter().rev().take_while(|stop| stop.key != RELOAD && !sends(stop, '3'));
        shows_own_text(&last)
            && since_loading.any(|stop| sends(stop, '2') && shows_own_text(&stop.screen.texts()))
    }

    /// The screen before this stop, as it would be stored.
    fn before(&self, index: usize) -> Vec<String> {
        index.checked_sub(1).map(|before| self.stops[before].screen.to_stored()).unwrap_or_default()
    }
}

/// Guesses that did nothing are no behaviour to keep.
fn worth_recording(graph: &Graph) -> BTreeSet<Edge> {
    let is_behaviour = |&(state, action): &Edge| {
        let edge = &graph[state].edges[&action];
        graph[action].kind == ActionKind::Control
            || edge.changed_content
            || edge.arrivals.iter().any(|arrival| arrival.state != state)
    };
    let is_whole = |(state, action): &Edge| !graph[*state].edges[action].lost;
    transitions_of(graph).filter(is_behaviour).filter(is_whole).collect()
}

/// The actions that have led to a screen of the app.
fn transitions_of(graph: &Graph) -> impl Iterator<Item = Edge> {
    graph.state_ids().flat_map(|state| {
        let edges = graph[state].edges.tried().filter(|(_, edge)| !edge.arrivals.is_empty());
        edges.map(move |(action, _)| (state, *action))
    })
}

fn first_moves_of(graph: &Graph) -> BTreeMap<Edge, MoveId> {
    let latest_first = graph.moves.all().iter().enumerate().rev();
    let made = latest_first.filter_map(|(at, made)| match made {
        Move::Act(from, action, Effect::Arrived { .. }) => {
            Some(((graph[*from].state, *action), MoveId::at(at)))
        }
        _ => None,
    });
    made.collect()
}

/// The run's steps from each fresh start, without those that are not `wanted` and changed nothing.
/// An address may hold the id of a record, so the steps that led there take its place.
fn traces_of(graph: &Graph, wanted: &BTreeSet<Edge>) -> Vec<Vec<Edge>> {
    let step = |made: &Move| match made {
        Move::Act(from, action, Effect::Arrived { view, .. }) => {
            let edge = (graph[*from].state, *action);
            (view != from || wanted.contains(&edge)).then_some(edge)
        }
        _ => None,
    };
    let steps = |trace: &[&Move]| {
        let way_there = graph.steps_in_place_of(trace[0]).into_iter();
        let way_there = way_there.map(|(from, action)| (graph[from].state, action));
        way_there.chain(trace.iter().copied().filter_map(step)).collect()
    };
    let traces = graph.moves.traces();
    let parts = traces.iter().flat_map(|trace| trace.chunk_by(|_, next| next.source().is_some()));
    parts.map(steps).collect()
}
