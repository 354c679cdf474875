//! Records tours that cover a run's transitions, and keeps what is the same each time.

mod agenda;
mod drafting;
mod repeating;
mod result;
mod switches;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use parking_lot::Mutex;

use super::RELOAD;
use super::listing::Listing;
use super::steady::Variation;
use super::steps::shows_own_text;
use crate::baseline::lines::kind_of;
use crate::baseline::{Baseline, Masks, Proposal};
use crate::explore::{Camp, Team, Walker, direct_walk_until};
use crate::graph::Move;
use crate::id::MoveId;
use crate::run::{Ended, Journal};
use crate::screen::Level;
use crate::{
    ActionId, ActionKind, Budget, Effect, Graph, Record, RunError, Sink, StateId, StopReason,
    Target,
};
use agenda::{Agenda, Job};

type Edge = (StateId, ActionId);

pub enum Recorded {
    Proposal(Box<Proposal>),
    /// So many of so many transitions were not there to be taken: it is not the app that the run saw.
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
    /// The latest visit has taught something, and so the next may teach more.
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
    /// Its place in the old tour.
    origin: Option<usize>,
}

/// What all workers have recorded and learned.
struct Recording {
    agenda: Agenda,
    /// The old tours come first.
    drafts: Vec<Draft>,
    variation: Variation,
    /// The transitions that are in no tour, and are taken wherever they are on offer.
    waiting: BTreeSet<Edge>,
    /// Those that a route on the map has not led to. Only the run's own way is tried for them.
    missed: BTreeSet<Edge>,
    /// Those for which that way has been set out on, since they were last taken.
    retraced: BTreeSet<Edge>,
    /// How often each was refused, or was cut off with the end of a tour.
    failures: BTreeMap<Edge, u32>,
    /// The actions that did something else when they were repeated, each with a line that differed.
    unsteady: BTreeMap<Edge, Option<String>>,
    /// The same for opening the app.
    unsteady_opening: Option<String>,
    /// The actions that were on offer, and have no key for a baseline.
    nameless: BTreeSet<Edge>,
    /// The actions that the server's data has taken away.
    gone: BTreeSet<Edge>,
    /// The actions that hide a part of the app for good, or bring it back.
    switches: BTreeSet<Edge>,
    /// Resets included.
    steps_taken: u64,
}

/// What recording goes by.
struct Source<'a> {
    /// As the run left it.
    graph: Graph,
    wanted: BTreeSet<Edge>,
    walks: Vec<Vec<Edge>>,
    /// The move by which the run first made each transition.
    first_moves: BTreeMap<Edge, MoveId>,
    /// How many steps the run took, resets included.
    steps: u64,
    old: &'a Baseline,
    masks: &'a Masks,
    has_lasting_data: bool,
}

/// One worker's part in recording.
struct Recorder<'r, 't, 'j, T> {
    walker: &'r mut Walker<'t, 'j, T>,
    source: &'r Source<'r>,
    /// Never held while the walker is in its target.
    shared: &'r Mutex<Recording>,
    /// The state of the run that the screen stands for.
    at: Option<StateId>,
}

/// Replays the old baseline's tours, and adds tours for what the run has found besides. The sink
/// need keep nothing, and is there to hear of the progress.
pub fn propose<T: Target>(
    target: &mut T,
    run: (Record, Level),
    accepted: (&Baseline, &Masks),
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Recorded, RunError<T::Error>> {
    propose_by(target, run, accepted, budget, sink)
}

pub(crate) fn propose_by<T: Target>(
    team: impl Team<T>,
    (run, level): (Record, Level),
    (old, masks): (&Baseline, &Masks),
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Recorded, RunError<T::Error>> {
    let keys = run.graph.actions.iter().map(|action| &action.key);
    let lessons = keys.chain(old.stops().map(|stop| &stop.key)).cloned().collect();
    let (findings, wanted) = (run.findings.clone(), worth_recording(&run.graph));
    let source = Source {
        graph: run.graph.clone(),
        first_moves: first_moves_of(&run.graph),
        walks: walks_of(&run.graph, &wanted),
        wanted,
        steps: run.actions + u64::from(run.graph.reset.attempts),
        old,
        masks,
        has_lasting_data: old.will_have_lasting_data(&run),
    };
    let shared = Mutex::new(Recording {
        agenda: Agenda::of(&source),
        drafts: vec![Draft::default(); old.tours.len()],
        variation: Variation::knowing(&old.volatile_lines, source.has_lasting_data),
        waiting: source.wanted.clone(),
        missed: BTreeSet::new(),
        retraced: BTreeSet::new(),
        failures: BTreeMap::new(),
        unsteady: BTreeMap::new(),
        unsteady_opening: None,
        nameless: BTreeSet::new(),
        gone: BTreeSet::new(),
        switches: BTreeSet::new(),
        steps_taken: 0,
    });
    let journal = Journal::resume(run, sink, budget).map_err(RunError::Sink)?;
    let camp = Camp::new(journal, level, lessons).describing();
    let ending = team.work(&camp, |walker| {
        walker.trace_typed_text(source.has_lasting_data);
        Recorder { walker, source: &source, shared: &shared, at: None }.do_jobs()
    });
    match ending {
        Ok(_) => {
            let met = camp.lock().journal.record().findings[findings.len()..].to_vec();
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

impl<T: Target> Recorder<'_, '_, '_, T> {
    /// Returns when no worker has any left.
    fn do_jobs(&mut self) -> Result<StopReason, Ended<T::Error>> {
        loop {
            let job = self.shared.lock().claim_job(self.source);
            let Some(job) = job else {
                if !self.shared.lock().agenda.is_busy() {
                    return Ok(StopReason::Exhausted);
                }
                self.walker.seat.await_progress()?;
                continue;
            };
            tracing::debug!(?job);
            let result = match job {
                Job::Follow { tour } => self.follow(tour),
                Job::SwitchBack => self.switch_back(),
                Job::Adopt { walk } => self.retrace_if_rich(&self.source.walks[walk]),
                Job::Roam => self.roam(&[]),
                Job::Approach { edge } => self.retrace(&self.source.direct_walk_to(edge)),
                Job::Retrace { walk } => self.retrace(&self.source.walks[walk]),
                Job::Repeat { tour } => self.repeat(tour),
            };
            self.shared.lock().release_job(job, result.is_ok(), self.source);
            self.walker.seat.tell_of_progress();
            result?;
        }
    }
}

impl Source<'_> {
    /// The walk that first made the transition, up to that and without its loops.
    fn direct_walk_to(&self, edge: Edge) -> Vec<Edge> {
        let walk = self.first_moves.get(&edge).map(|made| direct_walk_until(&self.graph, *made));
        walk.into_iter().flatten().map(|(from, action)| (self.graph[from].state, action)).collect()
    }
}

impl Recording {
    fn covered(&self) -> BTreeSet<Edge> {
        self.drafts.iter().flat_map(Draft::edges).collect()
    }

    /// The transitions that are in no tour, and could be.
    fn left(&self, source: &Source) -> BTreeSet<Edge> {
        &(&source.wanted - &self.covered()) - &(&self.nameless | &self.switches)
    }
}

impl Draft {
    fn edges(&self) -> impl Iterator<Item = Edge> {
        self.stops.iter().flat_map(|stop| stop.edges.iter().copied())
    }

    /// The stops after it lead to nothing.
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
    fn before(&self, place: usize) -> Vec<String> {
        place.checked_sub(1).map(|before| self.stops[before].screen.to_stored()).unwrap_or_default()
    }
}

/// Guesses that did nothing are no behaviour to keep.
fn worth_recording(graph: &Graph) -> BTreeSet<Edge> {
    let is_behaviour = |&(state, action): &Edge| {
        let edge = &graph[state].edges[&action];
        graph[action].kind == ActionKind::Control
            || edge.stirred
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

/// The run's steps from each reset, without those that are not `wanted` and changed nothing.
fn walks_of(graph: &Graph, wanted: &BTreeSet<Edge>) -> Vec<Vec<Edge>> {
    let step = |made: &Move| match made {
        Move::Act(from, action, Effect::Arrived { view, .. }) => {
            let edge = (graph[*from].state, *action);
            (view != from || wanted.contains(&edge)).then_some(edge)
        }
        _ => None,
    };
    graph
        .moves
        .walks()
        .into_iter()
        .map(|walk| walk.into_iter().filter_map(step).collect())
        .collect()
}
