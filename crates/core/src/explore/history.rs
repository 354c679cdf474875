//! Traces, which are the steps since a reset: reading them back from the graph's moves, and
//! shortening them before a replay.

use crate::graph::{Bookmark, Move};
use crate::id::MoveId;
use crate::{ActionId, Doubt, Effect, Graph, Record, Step, StopReason, ViewId};

/// The longest cycle that the probe for leaks repeats.
const MAX_PERIOD: usize = 3;

/// The actions since a reset, each with the view on which it was taken.
pub(crate) type Trace = Vec<(ViewId, ActionId)>;

/// One sighting of a finding, with the trace from the last reset until it showed.
#[derive(Clone)]
pub(super) struct Sighting {
    pub finding: usize,
    /// Where the trace began, if not at the app's first screen.
    pub start: Option<Bookmark>,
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

    /// These steps of the trace, after the one that opened its address if there was one.
    pub fn steps<'a>(&self, trace: impl IntoIterator<Item = &'a TraceStep>) -> Vec<Step> {
        let opening = self.start.iter().map(|start| Step::opening(&start.address.path));
        opening.chain(steps_of(trace)).collect()
    }

    /// As [`Self::cause`], but from the app's first screen, by the steps that once led to the address.
    pub fn cause_from_a_reset(&self, graph: &Graph) -> Vec<TraceStep> {
        let way_there = self.start.iter().flat_map(|start| graph.routes.steps_to(start.view));
        way_there.map(|step| TraceStep::of(graph, step)).chain(self.cause().to_vec()).collect()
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

impl TraceStep {
    fn of(graph: &Graph, (from, action): (ViewId, ActionId)) -> Self {
        Self { from, step: graph[action].step() }
    }
}

/// The sightings of a finding that the record remembers.
pub(super) fn sightings(record: &Record, finding: usize) -> Vec<Sighting> {
    let graph = &record.graph;
    let sighting = |last: &Option<MoveId>| {
        let trace =
            trace_until(graph, *last).into_iter().map(|it| TraceStep::of(graph, it)).collect();
        Sighting { finding, start: None, trace, steps_ago: 0, is_late: true, doubt: None }
    };
    record.sites.of(finding).iter().map(sighting).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Response {
    Refused,
    Nothing,
    Something,
}

impl Response {
    pub fn to(made: &Move, graph: &Graph) -> Self {
        match *made {
            Move::Reset(_) | Move::Open { .. } | Move::Act(.., Effect::Refused(_)) => Self::Refused,
            // A page-wide listener may react to any click, so a guess must also change the screen.
            Move::Act(from, action, Effect::Arrived { view, reacted })
                if graph[view].fingerprints == graph[from].fingerprints
                    && (!reacted || graph[action].is_guess()) =>
            {
                Self::Nothing
            }
            Move::Act(..) => Self::Something,
        }
    }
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

/// The trace without the loops that came back to the very same screen.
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

/// Splits off the end of the trace in which a few steps repeat, as for a leak or an overflow. Such
/// steps are loops, and yet they are needed. `None` if it does not end so.
pub(super) fn split_at_repetition<S, K: PartialEq>(
    trace: &[S],
    key: impl Fn(&S) -> &K,
) -> Option<(&[S], &[S])> {
    let lengths = (1..=MAX_PERIOD).filter_map(|period| {
        let pairs = trace.iter().rev().zip(trace.iter().rev().skip(period));
        let repeated = pairs.take_while(|(later, earlier)| key(later) == key(earlier)).count();
        (repeated >= 2 * period).then_some(repeated + period)
    });
    Some(trace.split_at(trace.len() - lengths.max()?))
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
    steps_of(kept.into_iter().rev())
}

fn trace_until(graph: &Graph, last: Option<MoveId>) -> Trace {
    let mut trace: Vec<_> = graph.moves.steps_back(last).collect();
    trace.reverse();
    let way_there = graph.moves.start_before(last).map(|start| graph.steps_in_place_of(start));
    [way_there.unwrap_or_default(), trace].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repetition_is_three_rounds_or_more_at_the_very_end() {
        let start = |keys: &str| Some(split_at_repetition(keys.as_bytes(), |key| key)?.0.len());
        let found = ["xyababab", "xbababab", "xaaa", "xabab", "abababx", ""].map(start);
        assert_eq!(found, [Some(2), Some(1), Some(1), None, None, None]);
    }
}
