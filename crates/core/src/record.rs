//! All that is known of a run: the fold of its events.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::walk::{Skipped, Walk};
use crate::{
    ActionId, Category, Coverage, Effect, Entry, Event, Finding, Graph, RunInfo, Severity, StateId,
    StopReason, Verdict,
};

pub(crate) const OUT_OF_REACH: &str = "its state could not be reached again";

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub info: RunInfo,
    pub graph: Graph,
    /// Failures and warnings, in the order of discovery.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    /// Everything performed, routing and replay included.
    pub actions: u64,
    pub seconds: f64,
    /// `None` while the run lasts, and for one that was killed.
    pub stop_reason: Option<StopReason>,
    pub capped_routes: Vec<String>,
    /// One for each class. A run has these or a graph, and not both.
    pub walks: Vec<Walk>,
    pub passed_over: Vec<Skipped>,
    pub sequences: u64,
    given_up: FxHashMap<(StateId, ActionId), String>,
}

/// What an action did over all the states in which it was performed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control {
    pub action: ActionId,
    pub category: Category,
    /// It never did anything at all.
    pub dead: bool,
}

/// A control that a state offered, and that was never performed there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Untried<'a> {
    pub state: StateId,
    pub action: ActionId,
    pub reason: &'a str,
}

impl Record {
    /// Takes in the next entry. Returns false, and changes nothing, if the entry names something
    /// that no earlier one introduced.
    #[must_use]
    pub fn apply(&mut self, entry: &Entry) -> bool {
        if !self.graph.can_apply(&entry.event) {
            return false;
        }
        let seconds = entry.millis as f64 / 1000.0;
        self.graph.apply(&entry.event);
        match &entry.event {
            Event::Started(info) => self.info = info.clone(),
            Event::RouteCapped(route) => self.capped_routes.push(route.clone()),
            Event::Acted { effect, .. } if !matches!(effect, Effect::Refused(_)) => {
                self.actions += 1;
            }
            Event::GaveUp { state, actions, reason } => {
                self.given_up.extend(actions.iter().map(|id| ((*state, *id), reason.clone())));
            }
            Event::FaultFound { fault, state, steps } => self.findings.push(Finding {
                id: fault.id(),
                fault: fault.clone(),
                state: *state,
                steps: steps.clone(),
                verdict: Verdict::NotReplayed,
                sightings: 1,
            }),
            Event::FaultSeenAgain(id) => {
                let Some(finding) = self.finding_mut(id) else { return false };
                finding.sightings += 1;
            }
            Event::FaultJudged { id, verdict, steps } => {
                let Some(finding) = self.finding_mut(id) else { return false };
                finding.verdict = *verdict;
                finding.steps.clone_from(steps);
            }
            Event::Measured(files) => self.coverage.update(files, seconds, self.actions),
            Event::Probed { calls, sequences } => {
                self.actions += calls;
                self.sequences += sequences;
            }
            Event::Walked(walk) => self.walks.push(Walk::clone(walk)),
            Event::PassedOver(class) => self.passed_over.push(class.clone()),
            Event::Stopped(reason) => self.stop_reason = Some(*reason),
            _ => {}
        }
        self.seconds = seconds;
        true
    }

    pub fn states(&self) -> u64 {
        self.graph.states.len() as u64 + self.walks.iter().map(|walk| walk.states).sum::<u64>()
    }

    pub fn transitions(&self) -> u64 {
        self.graph.transitions() as u64
            + self.walks.iter().map(|walk| walk.transitions).sum::<u64>()
    }

    fn finding_mut(&mut self, id: &str) -> Option<&mut Finding> {
        self.findings.iter_mut().find(|finding| finding.id == id)
    }

    pub fn findings_of(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.fault.severity == severity)
    }

    /// Every control that was used, and every other action that did something, in the order of
    /// discovery.
    pub fn controls(&self) -> Vec<Control> {
        let mut controls = BTreeMap::new();
        for (&action, edge) in self.graph.states.iter().flat_map(|state| &state.edges) {
            let Some(category) = edge.category else { continue };
            let control =
                controls.entry(action).or_insert(Control { action, category, dead: true });
            control.category = control.category.max(category);
            control.dead &= !edge.reacted;
        }
        let counts = |used: &Control| !used.dead || self.graph[used.action].nature.is_control();
        controls.into_values().filter(counts).collect()
    }

    pub fn untried(&self) -> impl Iterator<Item = Untried<'_>> {
        let otherwise = match self.stop_reason {
            Some(StopReason::Exhausted | StopReason::Limit) => OUT_OF_REACH,
            _ => "the run ended first",
        };
        self.graph.state_ids().flat_map(move |state| {
            let edges = self.graph[state].edges.iter().filter(|(action, edge)| {
                edge.category.is_none() && self.graph[**action].nature.is_control()
            });
            edges.map(move |(&action, edge)| {
                let reason = (self.graph.why_avoided(action))
                    .or(edge.refusal.as_deref())
                    .or(self.why_given_up(state, action))
                    .unwrap_or(otherwise);
                Untried { state, action, reason }
            })
        })
    }

    pub(crate) fn why_given_up(&self, state: StateId, action: ActionId) -> Option<&str> {
        self.given_up.get(&(state, action)).map(String::as_str)
    }
}
