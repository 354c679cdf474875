//! Records tours that cover a run's transitions, and keeps what is the same each time.

mod drafting;
mod repeating;

use std::collections::{BTreeMap, BTreeSet};

use super::atlas::{state_name, states_of};
use super::questions;
use super::steady::Variation;
use crate::baseline::{Baseline, Masks, Proposal, Tour};
use crate::explore::{Camp, Walker};
use crate::journal::{Ended, Journal};
use crate::moves::Move;
use crate::screen::Level;
use crate::{
    ActionId, Budget, Discard, Effect, Graph, Nature, Record, RunError, StateId, StopReason, Target,
};

/// How often a transition is set out for, before it is left out.
const MOST_ATTEMPTS: u32 = 3;

type Edge = (StateId, ActionId);

/// A tour as it is being recorded.
#[derive(Default)]
struct Draft {
    stops: Tour,
    labels: Vec<String>,
    /// For each stop, the transition of the run that it made.
    edges: Vec<Option<Edge>>,
}

struct Recorder<'t, 'j, T> {
    walker: Walker<'t, 'j, T>,
    masks: &'t Masks,
    variation: Variation,
    /// The transitions that are in no tour yet, with the attempts on each.
    waiting: BTreeMap<Edge, u32>,
    covered: BTreeSet<Edge>,
    /// The actions that did something else when they were repeated.
    unsteady: BTreeSet<Edge>,
    progress: &'t mut dyn FnMut(u64, u64),
}

/// Replays the old baseline's tours, and adds tours for what the run has found besides.
/// `progress` hears how many transitions are done, and of how many. `Ok(Err)` if the budget halted.
pub fn propose<T: Target>(
    target: &mut T,
    run: Record,
    level: Level,
    old: Baseline,
    masks: &Masks,
    budget: &Budget,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Result<Proposal, StopReason>, RunError<T::Error>> {
    let keys = run
        .graph
        .actions
        .iter()
        .map(|action| &action.key)
        .chain(old.tours.iter().flatten().map(|stop| &stop.key));
    let lessons = keys.cloned().collect();
    let (findings, waiting) = (run.findings.clone(), worth_recording(&run.graph));
    let (transitions, walks) = (waiting.len() as u64, walks_of(&run.graph, &waiting));
    // Recording adds nothing to the run.
    let mut sink = Discard;
    let journal = Journal::resume(run, &mut sink, budget).map_err(RunError::Sink)?;
    let camp = Camp::new(journal, level, lessons).describing();
    let mut recorder = Recorder {
        walker: Walker::new(target, camp.seat(0)),
        masks,
        variation: Variation::knowing(old.fleeting.clone()),
        waiting: waiting.iter().map(|edge| (*edge, 0)).collect(),
        covered: BTreeSet::new(),
        unsteady: BTreeSet::new(),
        progress,
    };
    let recorded = recorder.record_all(&old, transitions);
    let drafts = match recorded.and_then(|drafts| recorder.add_the_rest(drafts, &walks, &waiting)) {
        Ok(drafts) => drafts,
        Err(Ended::Stopped(reason)) => return Ok(Err(reason)),
        Err(Ended::Failed(error)) => return Err(error),
    };
    let unstable = waiting.difference(&recorder.covered).count() as u64;
    let new = baseline_of(drafts, recorder.variation, &old);
    let mut proposal = Proposal { transitions, unstable, ..questions::raise(old, new, masks) };
    proposal.add_findings(&findings);
    Ok(Ok(proposal))
}

/// Guesses that did nothing, and steps that broke the app or left it, are no behaviour to keep.
fn worth_recording(graph: &Graph) -> BTreeSet<Edge> {
    let of_state = |state: StateId| {
        graph[state].edges.tried().filter_map(move |(&action, edge)| {
            let did_something =
                edge.stirred || edge.arrivals.iter().any(|arrival| arrival.state != state);
            let counts = graph[action].nature == Nature::Control || did_something;
            (counts && !edge.arrivals.is_empty() && !edge.lost).then_some((state, action))
        })
    };
    graph.state_ids().flat_map(of_state).collect()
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

fn baseline_of(drafts: Vec<Draft>, variation: Variation, old: &Baseline) -> Baseline {
    let (mut tours, labels): (Vec<Tour>, Vec<_>) =
        drafts.into_iter().map(|draft| (draft.stops, draft.labels)).unzip();
    for stop in tours.iter_mut().flatten() {
        stop.lines = variation.steadied(&stop.lines);
        stop.state = state_name(&stop.lines);
    }
    Baseline {
        states: states_of(&tours, &labels),
        tours,
        fleeting: variation.fleeting,
        ..old.clone()
    }
}

impl<T: Target> Recorder<'_, '_, T> {
    /// It ends, since each round covers a transition, finds one unsteady, or uses up an attempt.
    fn record_all(
        &mut self,
        old: &Baseline,
        transitions: u64,
    ) -> Result<Vec<Draft>, Ended<T::Error>> {
        let mut drafts = Vec::new();
        let mut old_tours = old.tours.iter();
        loop {
            (self.progress)(transitions - self.waiting.len() as u64, transitions);
            let (before, unsteady) = (self.waiting.clone(), self.unsteady.len());
            self.walker.allow_haste(true);
            let old_tour = old_tours.next();
            let mut draft = match old_tour {
                Some(tour) => self.follow(old, tour)?,
                None if self.waiting.is_empty() && !drafts.is_empty() => return Ok(drafts),
                None => self.roam()?,
            };
            let drafted = self.steady(&mut draft)?;
            let has_learned = self.unsteady.len() > unsteady;
            let is_news = draft.edges.iter().flatten().any(|edge| !self.covered.contains(edge));
            self.covered.extend(draft.edges.iter().flatten());
            self.put_back(&drafted, &before, has_learned);
            if old_tour.is_some() || is_news || drafts.is_empty() {
                drafts.push(draft);
            }
            if old_tour.is_none() && !has_learned && self.waiting == before {
                return Ok(drafts);
            }
        }
    }

    /// A state may offer an action only after a certain history, which no route on the map has.
    /// The walk that first took it does.
    fn add_the_rest(
        &mut self,
        mut drafts: Vec<Draft>,
        walks: &[Vec<Edge>],
        wanted: &BTreeSet<Edge>,
    ) -> Result<Vec<Draft>, Ended<T::Error>> {
        for walk in walks {
            let is_left = |edge: &Edge| wanted.contains(edge) && !self.covered.contains(edge);
            let steady = walk.split(|edge| self.unsteady.contains(edge)).next().unwrap_or_default();
            let Some(last) = steady.iter().rposition(is_left) else { continue };
            self.walker.allow_haste(true);
            let mut draft = self.retrace(&steady[..=last])?;
            let has_news = |draft: &Draft, covered: &BTreeSet<Edge>| {
                draft
                    .edges
                    .iter()
                    .flatten()
                    .any(|edge| wanted.contains(edge) && !covered.contains(edge))
            };
            if has_news(&draft, &self.covered) {
                self.steady(&mut draft)?;
            }
            if has_news(&draft, &self.covered) {
                self.covered.extend(draft.edges.iter().flatten());
                drafts.push(draft);
            }
        }
        Ok(drafts)
    }

    /// What was cut off with an unsteady step waits again. If that step was not known to be one,
    /// no attempt of this round counts, since it may have led them all astray.
    fn put_back(&mut self, drafted: &[Edge], before: &BTreeMap<Edge, u32>, has_learned: bool) {
        for (edge, &attempts) in before {
            if self.covered.contains(edge) || self.unsteady.contains(edge) {
                continue;
            }
            if has_learned {
                self.waiting.insert(*edge, attempts);
            } else if drafted.contains(edge) && attempts + 1 < MOST_ATTEMPTS {
                self.waiting.insert(*edge, attempts + 1);
            }
        }
    }
}
