//! Records tours that cover a run's transitions, and keeps what is the same each time.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::atlas::{state_name, states_of};
use super::steady::Variation;
use super::{GONE, OPEN, questions, take};
use crate::baseline::lines::generalize;
use crate::baseline::{Baseline, Masks, Proposal, Stop, Tour};
use crate::explore::Walker;
use crate::journal::{Ended, Journal};
use crate::route::Search;
use crate::screen::Level;
use crate::{
    ActionId, Budget, Entry, Graph, Nature, PictureOf, Record, RunError, Sink, StateId, StopReason,
    Target,
};

/// A longer tour would make each retry dear, and lose more to one unsteady step.
const LONGEST_TOUR: usize = 60;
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
    keys.for_each(|key| target.recall(key));
    let (findings, waiting) = (run.findings.clone(), worth_recording(&run.graph));
    let transitions = waiting.len() as u64;
    let mut sink = Nowhere;
    let journal = Journal::resume(run, &mut sink, budget).map_err(RunError::Sink)?;
    let mut recorder = Recorder {
        walker: Walker::describing(target, journal, level),
        masks,
        variation: Variation::knowing(old.fleeting.clone()),
        waiting: waiting.iter().map(|edge| (*edge, 0)).collect(),
        covered: BTreeSet::new(),
        unsteady: BTreeSet::new(),
        progress,
    };
    let drafts = match recorder.record_all(&old.tours, transitions) {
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
    fn record_all(
        &mut self,
        old_tours: &[Tour],
        transitions: u64,
    ) -> Result<Vec<Draft>, Ended<T::Error>> {
        let mut drafts = Vec::new();
        loop {
            (self.progress)(transitions - self.waiting.len() as u64, transitions);
            let before = self.waiting.clone();
            self.walker.allow_haste(true);
            let is_old = drafts.len() < old_tours.len();
            let mut draft = match old_tours.get(drafts.len()) {
                Some(tour) => self.follow(tour)?,
                None if self.waiting.is_empty() && !drafts.is_empty() => return Ok(drafts),
                None => self.roam()?,
            };
            // Once as a user would, so that nothing is kept that only haste has caused.
            for is_hasty in [false, true] {
                self.walker.allow_haste(is_hasty);
                self.repeat(&mut draft)?;
            }
            let kept: BTreeSet<Edge> = draft.edges.iter().flatten().copied().collect();
            let is_news = kept.iter().any(|edge| before.contains_key(edge));
            for (edge, attempts) in before
                .iter()
                .filter(|(edge, _)| !self.waiting.contains_key(edge))
                .collect::<Vec<_>>()
            {
                let was_cut_off = draft.edges.len() < LONGEST_TOUR
                    && !kept.contains(edge)
                    && !self.unsteady.contains(edge);
                if was_cut_off && attempts + 1 < MOST_ATTEMPTS {
                    self.waiting.insert(*edge, attempts + 1);
                }
            }
            self.covered.extend(kept);
            let is_stuck = !is_old && self.waiting == before;
            if is_old || is_news || drafts.is_empty() {
                drafts.push(draft);
            }
            if is_stuck {
                return Ok(drafts);
            }
        }
    }

    /// Leaves out the steps that can no longer be taken.
    fn follow(&mut self, tour: &Tour) -> Result<Draft, Ended<T::Error>> {
        let mut draft = Draft::default();
        for stop in tour {
            self.extend(&mut draft, &stop.key)?;
        }
        Ok(draft)
    }

    /// Takes waiting transitions, nearest first, until only a reset would lead to more.
    fn roam(&mut self) -> Result<Draft, Ended<T::Error>> {
        let mut draft = Draft::default();
        self.extend(&mut draft, OPEN)?;
        let first = self.waiting.len();
        while let Some(here) = self
            .walker
            .state()
            .filter(|_| draft.stops.len() < LONGEST_TOUR || self.waiting.len() == first)
        {
            let graph = self.walker.graph();
            let waiting_in = |state: StateId| {
                self.waiting
                    .range((state, ActionId(0))..=(state, ActionId(u32::MAX)))
                    .map(|(edge, _)| *edge)
            };
            // Those that stay in the state come first, to save the way back.
            let leaves = |(state, action): &Edge| {
                graph[*state].edges[action].usual_arrival() != Some(*state)
            };
            if let Some(edge) =
                waiting_in(here).filter(|edge| self.offer_of(edge.1).is_some()).min_by_key(leaves)
            {
                self.perform(&mut draft, edge.1)?;
                self.waiting.remove(&edge);
                continue;
            }
            let mut search = Search::avoiding(graph, here, &self.unsteady);
            let Some((goal, _)) =
                search.find(|(state, _)| *state != here && waiting_in(*state).next().is_some())
            else {
                self.note_miss(here);
                break;
            };
            for leg in search.route_to(goal) {
                let Some(action) = leg.action else {
                    self.note_miss(here);
                    return Ok(draft);
                };
                if !self.perform(&mut draft, action)? || self.walker.state() != Some(leg.arrives) {
                    break;
                }
            }
            let on_offer = self.waiting.keys().any(|(state, action)| {
                Some(*state) == self.walker.state() && self.offer_of(*action).is_some()
            });
            if !on_offer {
                self.note_miss(goal);
            }
        }
        Ok(draft)
    }

    /// The state was set out for, and its waiting transitions were not to be had.
    fn note_miss(&mut self, state: StateId) {
        self.waiting.retain(|(own, _), attempts| {
            *attempts += u32::from(*own == state);
            *attempts < MOST_ATTEMPTS
        });
    }

    fn offer_of(&self, action: ActionId) -> Option<usize> {
        self.walker.graph()[self.walker.view()?].offers.iter().position(|own| *own == action)
    }

    fn perform(&mut self, draft: &mut Draft, action: ActionId) -> Result<bool, Ended<T::Error>> {
        let key = self
            .offer_of(action)
            .and_then(|offer| self.walker.description()?.keys.get(offer)?.clone());
        key.map_or(Ok(false), |key| self.extend(draft, &key))
    }

    /// Returns whether the step was taken.
    fn extend(&mut self, draft: &mut Draft, key: &str) -> Result<bool, Ended<T::Error>> {
        let edge = self.walker.view().zip(self.walker.description()).and_then(|(view, seen)| {
            let offer = seen.keys.iter().position(|own| own.as_deref() == Some(key))?;
            let view = &self.walker.graph()[view];
            Some((view.state, view.offers[offer]))
        });
        let (label, Some(lines)) = take(&mut self.walker, key)? else { return Ok(false) };
        edge.iter().for_each(|edge| _ = self.waiting.remove(edge));
        draft.stops.push(Stop {
            key: key.into(),
            state: String::new(),
            lines: self.masked(&lines),
        });
        draft.labels.push(self.masks.for_recording(&label));
        draft.edges.push(edge);
        Ok(true)
    }

    /// Goes the tour again, masks what varies, and ends it before the first step that is unsteady.
    fn repeat(&mut self, draft: &mut Draft) -> Result<(), Ended<T::Error>> {
        for place in 0..draft.stops.len() {
            let (label, seen) = take(&mut self.walker, &draft.stops[place].key)?;
            let again = seen.filter(|lines| lines != &[GONE]).map(|lines| self.masked(&lines));
            let (earlier, later) = draft.stops.split_at_mut(place);
            let before = earlier.last().map_or(&[][..], |stop| &stop.lines);
            if !again
                .is_some_and(|again| self.variation.reconcile(before, &mut later[0].lines, &again))
            {
                self.unsteady.extend(draft.edges[place]);
                draft.stops.truncate(place);
                draft.labels.truncate(place);
                draft.edges.truncate(place);
                break;
            }
            draft.labels[place] =
                generalize(&draft.labels[place], &self.masks.for_recording(&label));
        }
        Ok(())
    }

    fn masked(&self, lines: &[String]) -> Vec<String> {
        lines.iter().map(|line| self.masks.for_recording(line)).collect()
    }
}

/// Recording adds nothing to the run.
struct Nowhere;

impl Sink for Nowhere {
    fn event(&mut self, _: &Entry, _: &Record) -> io::Result<()> {
        Ok(())
    }

    fn picture(&mut self, _: &PictureOf, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn has_picture(&self, _: &PictureOf) -> bool {
        true
    }
}
