//! Extends sequences by one call, a whole depth at a time. Every walk is made of this.

use std::time::Duration;

use super::abstraction::COUNTED_STATES;
use super::casebook::Casebook;
use super::categories::Evidence;
use super::checkpoint::Checkpoints;
use super::roster::Roster;
use super::space::{Node, NodeId, ROOT, Space, StateIndex};
use super::strategies::Tally;
use super::{Answer, CallId, Ending, Plan, Probe, Returns, Subject, guided};
use crate::run::{Ended, Journal};
use crate::{Budget, Event, Fault, StopReason};

/// In calls. Large enough that the round trip costs nothing.
const BATCH: u64 = 100_000;
/// Keeps the process under 1 GB.
const LARGEST_SPACE: usize = 12_000_000;
/// A coin that is tossed twice looks steady half the time, so the first states get more tosses.
const RUNS_IN_FIRST_STATES: u32 = 16;
const FIRST_STATES: StateIndex = 4;
const MAX_EXAMINED: usize = 2000;
const MAX_COMPARED: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extend {
    /// Each sequence that returned.
    All,
    /// Those that reached a new state.
    New,
    /// None, at the end of a walk of all sequences, which would be many to keep.
    None,
}

/// Half of a class's budget.
#[derive(Clone, Copy)]
pub(super) struct Midpoint {
    pub plan: Plan,
    pub time: Duration,
    /// In actions performed.
    pub actions: u64,
}

/// Probes, with the place in the frontier of each.
type Batch<'c> = (Vec<usize>, Vec<Probe<'c>>);

/// How far the extension of one depth has come.
struct Pass<'a> {
    extend: Extend,
    tally: &'a mut Tally,
    depth: usize,
    next: Vec<NodeId>,
    first_new_state: StateIndex,
    faults: Vec<(Fault, Vec<CallId>)>,
}

pub(super) struct Search<'a, 'j, S> {
    pub subject: &'a mut S,
    pub journal: &'a mut Journal<'j>,
    pub budget: &'a Budget,
    pub roster: Roster,
    pub space: Space,
    pub evidence: Evidence,
    /// What the first states hold, in words.
    pub texts: Vec<String>,
    pub transitions: u64,
    pub keeps_results: bool,
    /// Whether a fault's sequence may be longer than it need be, since not all shorter ones ran.
    pub has_skipped_ahead: bool,
    /// The state of which only some calls have been answered so far.
    pub half_expanded: Option<StateIndex>,
    pub checkpoints: Option<Checkpoints>,
    /// If the walk is not done by then, the guided search has its turn, and the walk the rest.
    pub midpoint: Option<Midpoint>,
    examined: usize,
}

impl<'a, 'j, S: Subject> Search<'a, 'j, S> {
    pub fn new(subject: &'a mut S, journal: &'a mut Journal<'j>, budget: &'a Budget) -> Self {
        Self {
            roster: Roster::new(subject.alphabet()),
            evidence: Evidence::new(subject.alphabet()),
            subject,
            journal,
            budget,
            space: Space::default(),
            texts: Vec::new(),
            transitions: 0,
            keeps_results: false,
            has_skipped_ahead: false,
            half_expanded: None,
            checkpoints: None,
            midpoint: None,
            examined: 0,
        }
    }

    /// Tries each call after each sequence, counting at `depth`. Returns those to extend next.
    pub fn extend(
        &mut self,
        frontier: &[NodeId],
        extend: Extend,
        tally: &mut Tally,
        depth: usize,
    ) -> Result<Vec<NodeId>, Ended<S::Error>> {
        // Even a depth without sequences is listed.
        tally.at(depth);
        self.checkpoint_if_due(tally, Some(depth))?;
        let first_new_state = self.space.states.len() as StateIndex;
        let mut pass =
            Pass { extend, tally, depth, next: Vec::new(), first_new_state, faults: Vec::new() };
        let (mut done, mut next_call) = (0, 0);
        loop {
            let live = self.roster.live(self.subject.alphabet(), frontier == [ROOT]);
            let (places, probes) = self.next_batch(frontier, done, &live, next_call)?;
            if probes.is_empty() {
                self.half_expanded = None;
                self.examine_new_states()?;
                return Ok(pass.next);
            }
            let answers =
                self.subject.probe(&probes).map_err(|error| Ended::by(error, self.budget))?;
            let asked = places.iter().zip(&probes);
            let asked = asked.flat_map(|(place, probe)| {
                probe.calls.iter().map(move |call| (*place, probe, *call))
            });
            let (mut calls, sequences) = (0, answers.len() as u64);
            for ((place, probe, call), answer) in asked.zip(answers) {
                self.take_in(&mut pass, frontier[place], &probe.route, call, answer);
                calls += probe.route.len() as u64 + 1;
                (done, next_call) = (place, call + 1);
            }
            let is_midway = live.last().is_some_and(|last| *last >= next_call);
            let state = self.space.nodes.get(frontier[done] as usize).map(|node| node.state);
            self.half_expanded = state.filter(|state| {
                is_midway && self.space.states[*state as usize].expanded_by == frontier[done]
            });
            self.journal.emit(Event::Probed { calls, sequences })?;
            for (fault, route) in std::mem::take(&mut pass.faults) {
                let (steps, shrinks) = (self.subject.steps(&route), self.has_skipped_ahead);
                self.casebook().note(fault, steps, shrinks)?;
            }
            self.checkpoint_if_due(pass.tally, None)?;
            let (time, actions) = (self.budget.elapsed(), self.journal.performed());
            let is_past = |half: &mut Midpoint| half.time <= time || half.actions <= actions;
            if let Some(Midpoint { plan, .. }) = self.midpoint.take_if(is_past) {
                self.give_account(plan, pass.tally, StopReason::Interrupted)?;
                guided::search(self.subject, self.journal, self.budget)?;
            }
        }
    }

    /// The probes that come next. None when it is done.
    fn next_batch<'c>(
        &mut self,
        frontier: &[NodeId],
        done: usize,
        live: &'c [CallId],
        next_call: CallId,
    ) -> Result<Batch<'c>, Ended<S::Error>> {
        let further = self.budget.actions_left(self.journal.performed());
        let allowed = further.saturating_add(self.journal.record().ledger.calls_to_repeat());
        let to_half =
            self.midpoint.map(|half| half.actions.saturating_sub(self.journal.performed()));
        let most = to_half.unwrap_or(BATCH).min(BATCH);
        let (mut places, mut probes, mut planned) = (Vec::new(), Vec::new(), 0);
        for (place, node) in frontier.iter().enumerate().skip(done) {
            let calls = &live[live.partition_point(|call| place == done && *call < next_call)..];
            let route = self.space.route(*node);
            if calls.is_empty() || !self.roster.allows(self.subject.alphabet(), &route) {
                continue;
            }
            let length = route.len() as u64 + 1;
            let affordable = allowed.saturating_sub(planned) / length;
            if probes.is_empty() {
                self.check_limits(affordable)?;
            }
            let wanted =
                affordable.min(to_half.map_or(u64::MAX, |left| left.div_ceil(length).max(1)));
            let taken = calls.len().min(usize::try_from(wanted).unwrap_or(usize::MAX));
            planned += length * taken as u64;
            places.push(place);
            probes.push(Probe { route, calls: &calls[..taken], runs: self.begin_expanding(*node) });
            if planned >= most || taken < calls.len() {
                break;
            }
        }
        Ok((places, probes))
    }

    fn check_limits(&self, affordable: u64) -> Result<(), Ended<S::Error>> {
        let reason = (self.budget.halt())
            .or((affordable == 0).then_some(StopReason::Actions))
            .or((self.space.size() >= LARGEST_SPACE).then_some(StopReason::Limit));
        reason.map_or(Ok(()), |reason| Err(Ended::Stopped(reason)))
    }

    /// Returns how often to run the node's calls. Only a state's first expansion is checked twice.
    fn begin_expanding(&mut self, node: NodeId) -> u32 {
        let Some(&Node { state: index, .. }) = self.space.nodes.get(node as usize) else {
            return RUNS_IN_FIRST_STATES;
        };
        let state = &mut self.space.states[index as usize];
        if state.expanded_by == ROOT {
            state.expanded_by = node;
        }
        match (state.expanded_by == node, index < FIRST_STATES) {
            (true, true) => RUNS_IN_FIRST_STATES,
            (true, false) => 2,
            (false, _) => 1,
        }
    }

    fn take_in(
        &mut self,
        pass: &mut Pass,
        node: NodeId,
        route: &[CallId],
        call: CallId,
        mut answer: Answer,
    ) {
        pass.tally.at(pass.depth).run += 1;
        pass.faults.extend(answer.fault.take().map(|fault| (*fault, [route, &[call]].concat())));
        let from = self.space.nodes.get(node as usize).map(|node| node.state);
        // A state's calls do the same by whichever route it was reached, so they are kept once.
        let expanding = from.filter(|from| self.space.states[*from as usize].expanded_by == node);
        if let Some(from) = expanding {
            self.evidence.note(self.subject.alphabet(), from, call, &answer);
            self.keep_result(from, call, &answer);
        }
        if answer.ending != Ending::Returned {
            pass.tally.at(pass.depth).threw += 1;
            match answer.ending {
                Ending::Fatal => self.roster.note_fatal(self.subject.alphabet(), route, call),
                Ending::Diverged => self.roster.note_diverged(),
                Ending::Returned | Ending::Threw => {}
            }
            return;
        }

        let (to, is_new) = match from {
            Some(from) if !answer.changed => (from, false),
            _ => self.space.reach(answer.state, node, call),
        };
        self.transitions += u64::from(expanding.is_some());
        match expanding {
            Some(from) if from != to => self.space.add_change(from, call, to),
            None if node == ROOT => self.space.starts.push((call, to)),
            _ => {}
        }
        match (pass.extend, is_new) {
            (Extend::None, _) => {}
            (_, true) => pass.next.push(self.space.states[to as usize].node),
            (Extend::All, false) => {
                pass.next.push(self.space.add_node(Node { parent: node, call, state: to }))
            }
            (Extend::New, false) => {
                pass.tally.at(pass.depth).known += 1;
                if to >= pass.first_new_state {
                    self.prefer_plain_route(Node { parent: node, call, state: to });
                }
            }
        }
    }

    /// An awkward argument would excuse the faults behind a state that can be reached without it.
    fn prefer_plain_route(&mut self, rival: Node) {
        let is_awkward = |call: CallId| self.subject.alphabet().calls[call as usize].is_awkward;
        let first = self.space.states[rival.state as usize].node;
        if self.space.calls_back_from(first).any(is_awkward)
            && !self.space.calls_back_from(rival.parent).chain([rival.call]).any(is_awkward)
        {
            self.space.nodes[first as usize] = rival;
        }
    }

    fn keep_result(&mut self, state: StateIndex, call: CallId, answer: &Answer) {
        if !self.keeps_results && state >= COUNTED_STATES {
            return;
        }
        let alphabet = self.subject.alphabet();
        let returns = alphabet.operation_of(call).returns;
        let results = self.space.results.entry(state).or_default();
        if returns != Returns::Nothing && !alphabet.calls[call as usize].is_awkward {
            results.all = results.all.and(answer.result.0);
            results.each.extend((state < COUNTED_STATES).then_some((call, answer.result)));
        }
        if returns == Returns::Truth && !alphabet.calls[call as usize].has_arguments {
            results
                .truths
                .push((call, (answer.ending == Ending::Returned).then_some(answer.result.0 == 1)));
        }
    }

    fn examine_new_states(&mut self) -> Result<(), Ended<S::Error>> {
        let end = self.space.states.len().min(MAX_EXAMINED);
        let routes = |states: std::ops::Range<usize>| -> Vec<_> {
            states.map(|state| self.space.route_to(state as StateIndex)).collect()
        };
        let (others, new) = (routes(0..end.min(MAX_COMPARED)), routes(self.examined..end));
        if new.is_empty() {
            return Ok(());
        }
        let examined =
            self.subject.examine(&others, &new).map_err(|error| Ended::by(error, self.budget))?;
        // If looking at a state ended the process, looking at more would too.
        self.examined = if examined.len() < new.len() { MAX_EXAMINED } else { end };
        for seen in examined {
            self.texts.push(seen.text);
            if let Some((fault, steps)) = seen.breach {
                self.casebook().note(fault, steps, false)?;
            }
        }
        Ok(())
    }

    fn casebook(&mut self) -> Casebook<'_, 'j, S> {
        Casebook { subject: self.subject, journal: self.journal, budget: self.budget }
    }
}
