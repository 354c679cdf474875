//! All that is known of a run: the fold of its events.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::backlog::{Pairs, PendingWork, Sites};
use super::check::{Against, Checked};
use super::rewards::Rewards;
use super::walk::{Skipped, Walk, WalkProgress};
use crate::findings::MAX_FINDINGS;
use crate::graph::{Move, Splits};
use crate::{
    ActionId, ActionKind, Category, Coverage, Effect, Entry, Event, Finding, Graph, Reproduction,
    RunInfo, Severity, State, StateId, StopReason, ViewId, Walkthrough,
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
    pub capped_findings: Vec<Severity>,
    /// The reasons against a pass that the target or the command has given.
    pub inconclusive: Vec<String>,
    /// The same, from before the run was resumed. The target says whether they still hold.
    pub earlier_inconclusive: Vec<String>,
    /// One for each class. A run has these or a graph, and not both.
    pub walks: Vec<Walk>,
    pub passed_over: Vec<Skipped>,
    pub sequences: u64,
    /// `None` for a run without a baseline.
    pub checked: Option<Checked>,
    /// Some action has sent the app data that outlasts a reset.
    pub has_left_data: bool,
    pub(crate) splits: Splits,
    pub(crate) pairs: Pairs,
    pub(crate) sites: Sites,
    pub(crate) pending: PendingWork,
    pub(crate) rewards: Rewards,
    pub(crate) progress: WalkProgress,
    given_up: FxHashMap<(StateId, ActionId), String>,
    /// By the finding's id.
    walkthroughs: FxHashMap<String, Walkthrough>,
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
    /// Applies the next entry. Returns false, and changes nothing, if the entry names something
    /// that no earlier one introduced.
    #[must_use]
    pub fn apply(&mut self, entry: &Entry) -> bool {
        if !has_known_ids(&self.graph, &entry.event) {
            return false;
        }
        let seconds = entry.millis as f64 / 1000.0;
        match &entry.event {
            Event::Started(info) => self.info = info.clone(),
            Event::Resumed => {
                self.graph.resume();
                self.stop_reason = None;
                self.earlier_inconclusive = std::mem::take(&mut self.inconclusive);
            }
            Event::Worker(worker) => self.graph.moves.worker = *worker,
            Event::ActionFound(action) => self.graph.actions.push(action.clone()),
            Event::StateFound { title, route, split_from, headings } => {
                self.graph.states.push(State {
                    title: title.clone(),
                    headings: headings.clone(),
                    route: route.clone(),
                    split_from: *split_from,
                    ..State::default()
                })
            }
            Event::ViewFound(view) => self.graph.add_view(view.clone()),
            Event::ViewsMoved(moved) => self.graph.regroup(moved.iter().copied()),
            Event::ViewFeatures(view, features) => {
                self.splits.features.insert(*view, features.clone())
            }
            Event::Split { state, test, moved } => {
                self.graph.split(*state, moved);
                self.splits.note(&self.graph, *state, *test);
            }
            Event::PairTried { first, second, in_vain } => {
                self.pairs.note((*first, *second), *in_vain);
            }
            Event::RouteCapped(route) => self.capped_routes.push(route.clone()),
            Event::Reset(view) => self.graph.add_move(Move::Reset(*view)),
            Event::Acted { from, action, effect } => {
                self.graph.add_move(Move::Act(*from, *action, effect.clone()));
                self.actions += u64::from(!matches!(effect, Effect::Refused(_)));
            }
            Event::Bookmarked(address, view) => self.graph.bookmarks.add(address, *view),
            Event::Opened { path, expected, arrival } => {
                self.graph.bookmarks.note_use(path, *arrival);
                self.graph.add_move(Move::Open { expected: *expected, arrival: *arrival });
            }
            Event::Rewarded { reward, has_written, requests } => {
                let Graph { moves, writes, .. } = &mut self.graph;
                let made = moves.latest_of(moves.worker);
                writes.extend(made.and_then(|id| moves[id].action()).filter(|_| *has_written));
                self.rewards.note(made, *reward, requests);
            }
            Event::GaveUp { state, actions, reason } => {
                self.given_up.extend(actions.iter().map(|id| ((*state, *id), reason.clone())));
            }
            Event::FaultFound { fault, state, steps, doubt } => {
                self.sites.note(&self.graph, self.findings.len());
                self.findings.push(Finding {
                    id: fault.id(),
                    fault: fault.clone(),
                    state: *state,
                    steps: steps.clone(),
                    reproduction: Reproduction::NotReplayed,
                    sightings: 1,
                    replays: 0,
                    came_back: 0,
                    doubt: *doubt,
                });
            }
            Event::FaultSeenAgain(id) => {
                let Some(finding) = self.index_of_finding(id) else { return false };
                self.sites.note(&self.graph, finding);
                self.findings[finding].sightings += 1;
            }
            Event::DoubtLifted(id) => {
                let Some(finding) = self.finding_mut(id) else { return false };
                finding.doubt = None;
            }
            Event::FaultReplayed { id, came_back } => {
                let Some(finding) = self.finding_mut(id) else { return false };
                finding.replays += 1;
                finding.came_back += u32::from(*came_back);
            }
            Event::FaultJudged { id, reproduction, steps } => {
                let Some(finding) = self.finding_mut(id) else { return false };
                finding.reproduction = *reproduction;
                finding.steps.clone_from(steps);
                if finding.reproduced() {
                    finding.doubt = None;
                    finding.came_back = finding.came_back.max(1);
                }
                // The replay may have been made for another finding, or not have been counted.
                finding.replays = finding.replays.max(finding.came_back).max(1);
            }
            Event::WalkedThrough(id, shown) => {
                _ = self.walkthroughs.insert(id.clone(), *shown.clone())
            }
            Event::FindingsCapped(severity) => self.capped_findings.push(*severity),
            Event::DataLeft => self.has_left_data = true,
            Event::WorkPending => self.pending.note(&self.graph),
            Event::WorkAwaited(action) => self.pending.settle(*action),
            Event::Inconclusive(reason) if self.inconclusive.contains(reason) => {}
            Event::Inconclusive(reason) => self.inconclusive.push(reason.clone()),
            Event::Measured(files) => self.coverage.update(files, seconds, self.actions),
            Event::WalkBegun(class) => self.progress.begin(class),
            Event::Probed { calls, sequences } => {
                let new = self.progress.add(*calls, *sequences);
                self.actions += new.calls;
                self.sequences += new.sequences;
            }
            Event::Walked(walk) => self.replace_walk(walk),
            Event::Searched { class, search } => {
                let Some(walk) = self.walks.iter_mut().find(|walk| walk.name == *class) else {
                    return false;
                };
                let earlier = walk.search.replace(*search.clone());
                let (calls, sequences) = earlier.map_or((0, 0), |it| (it.calls, it.sequences));
                self.actions += search.calls.saturating_sub(calls);
                self.sequences += search.sequences.saturating_sub(sequences);
            }
            Event::PassedOver(class) => {
                self.passed_over.retain(|earlier| earlier.what != class.what);
                self.passed_over.push(class.clone());
            }
            Event::Checked(checked) => self.checked = Some(Checked::clone(checked)),
            Event::Stopped(reason) => self.stop_reason = Some(*reason),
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

    /// Whether resuming it could add nothing.
    pub fn is_finished(&self) -> bool {
        self.stop_reason.is_some_and(StopReason::is_final)
            && self.walks.iter().all(|walk| walk.reasons().all(StopReason::is_final))
            && !(self.graph.states.is_empty() && self.walks.is_empty())
    }

    /// The summary of a class's walk. A nested class may be named with `$` or with `.`.
    pub fn walk_of(&self, class: &str) -> Option<&Walk> {
        self.walks.iter().find(|walk| is_same_class(&walk.name, class))
    }

    fn replace_walk(&mut self, walk: &Walk) {
        self.progress.note_summary();
        self.passed_over.retain(|class| !is_same_class(&class.what, &walk.name));
        match self.walks.iter_mut().find(|earlier| earlier.name == walk.name) {
            Some(earlier) => *earlier = Walk { search: earlier.search.take(), ..walk.clone() },
            None => {
                // Classes that are walked at once end in any order.
                let index = self.walks.partition_point(|earlier| earlier.name < walk.name);
                self.walks.insert(index, walk.clone());
            }
        }
    }

    /// How many classes were really tested, and how many there are.
    pub fn share_walked(&self) -> (usize, usize) {
        let walks = self.walks.iter().filter(|walk| {
            !self.passed_over.iter().any(|class| is_same_class(&class.what, &walk.name))
        });
        let (tested, others): (Vec<_>, Vec<_>) = walks.partition(|walk| walk.obstacle().is_none());
        (tested.len(), tested.len() + others.len() + self.passed_over.len())
    }

    pub(crate) fn index_of_finding(&self, id: &str) -> Option<usize> {
        self.findings.iter().position(|finding| finding.id == id)
    }

    fn finding_mut(&mut self, id: &str) -> Option<&mut Finding> {
        self.findings.iter_mut().find(|finding| finding.id == id)
    }

    /// Failures that are excused or known do not count towards the cap, or they could push out one
    /// that fails the run.
    pub(crate) fn has_room_for(&self, severity: Severity) -> bool {
        let takes_room = |finding: &&Finding| {
            severity == Severity::Warning || !(finding.is_excused() || self.is_known(finding))
        };
        self.findings_of(severity).filter(takes_room).count() < MAX_FINDINGS
    }

    /// What the comparison with an old build has shown, if the run made one.
    pub fn against(&self) -> Option<&Against> {
        self.checked.as_ref()?.against.as_ref()
    }

    /// What the run's changes are changes against.
    pub fn reference(&self) -> &'static str {
        if self.against().is_some() { "the old build" } else { "the baseline" }
    }

    /// Whether the baseline has accepted the finding or the old build has it, so that it fails no run.
    pub fn is_known(&self, finding: &Finding) -> bool {
        self.checked.as_ref().is_some_and(|checked| checked.knows(finding))
    }

    pub fn walkthrough_of(&self, finding: &Finding) -> Option<&Walkthrough> {
        let keys = finding.steps.iter().map(|step| &step.key);
        self.walkthroughs.get(&finding.id).filter(|it| it.frames.iter().map(|it| &it.key).eq(keys))
    }

    pub fn findings_of(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.fault.severity == severity)
    }

    /// Every control that was used, and every other action that did something, in the order of
    /// discovery.
    pub fn controls(&self) -> Vec<Control> {
        let mut controls = BTreeMap::new();
        for (&action, edge) in self.graph.states.iter().flat_map(|state| state.edges.tried()) {
            let Some(category) = edge.category else { continue };
            let control =
                controls.entry(action).or_insert(Control { action, category, dead: true });
            control.category = control.category.max(category);
            control.dead &= !edge.reacted;
        }
        let counts = |used: &Control| match self.graph[used.action].kind {
            ActionKind::Control => true,
            ActionKind::Return => false,
            _ => !used.dead,
        };
        controls.into_values().filter(counts).collect()
    }

    /// Whether the run has taken its baseline's steps, all of them and no others.
    pub fn is_only_a_check(&self) -> bool {
        let checked = self.checked.as_ref();
        checked.is_some_and(|it| it.against.is_none() && !it.has_explored && !it.is_cut_short)
    }

    pub fn untried(&self) -> impl Iterator<Item = Untried<'_>> {
        let otherwise = match self.stop_reason {
            _ if self.is_only_a_check() => "a check takes only the steps of its baseline",
            Some(StopReason::Exhausted | StopReason::Limit) => OUT_OF_REACH,
            _ => "the run ended first",
        };
        self.graph.state_ids().flat_map(move |state| {
            let edges = self.graph[state].edges.iter().filter(|(action, edge)| {
                edge.category.is_none() && self.graph[**action].kind.is_control()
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

    /// Whether exploring has dropped an action because it could not get back to it.
    pub fn has_given_up(&self) -> bool {
        !self.given_up.is_empty()
    }

    pub(crate) fn why_given_up(&self, state: StateId, action: ActionId) -> Option<&str> {
        self.given_up.get(&(state, action)).map(String::as_str)
    }
}

fn is_same_class(one: &str, other: &str) -> bool {
    one.split(['$', '.']).eq(other.split(['$', '.']))
}

/// Whether every id in the event names something already found.
fn has_known_ids(graph: &Graph, event: &Event) -> bool {
    let state = |id: &StateId| id.index() < graph.states.len();
    let view = |id: &ViewId| id.index() < graph.views.len();
    let action = |id: &ActionId| id.index() < graph.actions.len();
    match event {
        Event::StateFound { split_from: id, .. } | Event::FaultFound { state: id, .. } => {
            id.iter().all(state)
        }
        Event::ViewFound(found) => state(&found.state) && found.candidates.iter().all(action),
        Event::ViewsMoved(moved) => moved.iter().all(|(id, to)| view(id) && state(to)),
        Event::ViewFeatures(id, _) | Event::Bookmarked(_, id) => view(id),
        Event::Opened { expected, arrival, .. } => view(expected) && arrival.iter().all(view),
        Event::Split { state: id, moved, .. } => state(id) && moved.iter().all(view),
        Event::PairTried { first, second, .. } => first.iter().all(action) && action(second),
        Event::WorkAwaited(id) => id.iter().all(action),
        Event::Reset(id) => id.iter().all(view),
        Event::Acted { from, action: id, effect } => {
            let to = if let Effect::Arrived { view, .. } = effect { view } else { from };
            view(from) && action(id) && view(to)
        }
        Event::GaveUp { state: id, actions, .. } => state(id) && actions.iter().all(action),
        _ => true,
    }
}
