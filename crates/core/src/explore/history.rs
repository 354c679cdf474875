//! Traces, which are the steps since a reset: reading them back from the graph's moves, and
//! shortening them before a replay.

use rustc_hash::FxHashSet;

use crate::graph::{Move, WorkerId};
use crate::id::MoveId;
use crate::{ActionId, Doubt, Effect, Graph, Record, Step, StopReason, ViewId};

/// The actions since a reset, each with the view on which it was taken.
pub(crate) type Trace = Vec<(ViewId, ActionId)>;

/// One sighting of a finding, with the trace from the last reset until it showed.
#[derive(Clone)]
pub(super) struct Sighting {
    pub finding: usize,
    pub trace: Vec<TraceStep>,
    /// How many of the trace's steps came after the one that caused it.
    pub steps_ago: usize,
    /// It may have come only after its step was over.
    pub is_late: bool,
    pub doubt: Option<Doubt>,
}

impl Sighting {
    /// The trace up to the step that caused it.
    pub fn cause(&self) -> &[TraceStep] {
        &self.trace[..self.trace.len().saturating_sub(self.steps_ago)]
    }
}

pub(super) fn steps_of<'a>(trace: impl IntoIterator<Item = &'a TraceStep>) -> Vec<Step> {
    trace.into_iter().map(|past| past.step.clone()).collect()
}

#[derive(Clone)]
pub(super) struct TraceStep {
    pub from: ViewId,
    pub step: Step,
}

/// The sightings of a finding that the record remembers.
pub(super) fn sightings(record: &Record, finding: usize) -> Vec<Sighting> {
    let graph = &record.graph;
    let trace_step = |(from, action): (_, ActionId)| TraceStep { from, step: graph[action].step() };
    let sighting = |last: &Option<MoveId>| {
        let trace = trace_until(graph, *last).into_iter().map(trace_step).collect();
        Sighting { finding, trace, steps_ago: 0, is_late: true, doubt: None }
    };
    record.sites.of(finding).iter().map(sighting).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Response {
    Refused,
    Nothing,
    Something,
}

/// What the action of the worker's latest move did.
pub(super) fn last_response(graph: &Graph, worker: WorkerId) -> Response {
    match graph.moves.latest_of(worker).map(|id| &graph.moves[id]) {
        Some(Move::Act(from, action, effect)) => response(graph, *from, *action, effect),
        _ => Response::Refused,
    }
}

fn response(graph: &Graph, from: ViewId, action: ActionId, effect: &Effect) -> Response {
    match effect {
        Effect::Refused(_) => Response::Refused,
        // A page-wide listener may react to any click, so a guess must also change the screen.
        Effect::Arrived { view, reacted }
            if graph[*view].fingerprints == graph[from].fingerprints
                && (!reacted || graph[action].is_guess()) =>
        {
            Response::Nothing
        }
        _ => Response::Something,
    }
}

/// The first time that an action was tried in a state.
pub(super) struct FirstTry {
    pub action: ActionId,
    pub response: Response,
    pub arrived: Option<ViewId>,
    pub ended_its_trace: bool,
}

pub(super) fn first_tries(graph: &Graph) -> impl Iterator<Item = FirstTry> {
    let mut tried = FxHashSet::default();
    let resets = graph.moves.leaving(None);
    let last_of_traces: FxHashSet<_> = resets.filter_map(|id| graph.moves.before(id)).collect();
    graph.moves.all().iter().enumerate().filter_map(move |(index, made)| {
        let Move::Act(from, action, effect) = made else { return None };
        let performed = !matches!(effect, Effect::Refused(_));
        tried.insert((graph[*from].state, *action)).then(|| FirstTry {
            action: *action,
            response: response(graph, *from, *action, effect),
            arrived: if let Effect::Arrived { view, .. } = effect { Some(*view) } else { None },
            ended_its_trace: performed && last_of_traces.contains(&MoveId::at(index)),
        })
    })
}

/// Each worker's last trace in a run that was cut off, whose faults may never have been saved.
pub(super) fn cut_traces(record: &Record) -> Vec<Trace> {
    if record.stop_reason.is_some_and(|reason| reason != StopReason::Error) {
        return Vec::new();
    }
    let graph = &record.graph;
    let traces = graph.moves.latest_of_each().map(|last| direct_trace_until(graph, last));
    traces.filter(|trace| !trace.is_empty()).collect()
}

pub(crate) fn direct_trace_until(graph: &Graph, last: MoveId) -> Trace {
    let trace = trace_until(graph, Some(last));
    without_loops(graph, &trace, |(from, _)| *from).into_iter().copied().collect()
}

/// The trace without the stretches that came back to the very same screen.
pub(super) fn without_loops<'a, S>(
    graph: &Graph,
    trace: &'a [S],
    from: impl Fn(&S) -> ViewId,
) -> Vec<&'a S> {
    let screen = |step: &S| (graph[from(step)].state, graph[from(step)].fingerprints.details);
    let mut kept: Vec<&S> = Vec::new();
    for next in trace {
        let earlier = kept.iter().position(|past| screen(past) == screen(next));
        kept.truncate(earlier.unwrap_or(kept.len()));
        kept.push(next);
    }
    kept
}

/// The last step, the one that brought its control onto the screen, and so on back to the start.
pub(super) fn enabling_steps(graph: &Graph, trace: &[TraceStep]) -> Vec<Step> {
    let is_offered = |needed: &TraceStep, at: &TraceStep| {
        graph[at.from].candidates.iter().any(|action| graph[*action].key == needed.step.key)
    };
    let mut kept: Vec<&TraceStep> = Vec::new();
    for past in trace.iter().rev() {
        if kept.last().is_none_or(|next| !is_offered(next, past) && !is_offered(next, &trace[0])) {
            kept.push(past);
        }
    }
    kept.into_iter().rev().map(|past| past.step.clone()).collect()
}

fn trace_until(graph: &Graph, last: Option<MoveId>) -> Trace {
    let mut trace: Vec<_> = graph.moves.steps_back(last).collect();
    trace.reverse();
    trace
}
