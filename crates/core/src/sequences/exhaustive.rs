//! JWalk's exhaustive walks. Start at [`ExhaustiveWalk::follow`]: each strategy is an order in which
//! to call `extend`, which adds one call to every sequence of a depth.

use std::io;
use std::time::Duration;

use super::abstraction::{COUNTED_STATES, Machine, levels, observers};
use super::beyond_diagram::DrawnSpace;
use super::categories::{Evidence, Proof, classify};
use super::diagram::{self, statements};
use super::live_calls::LiveCalls;
use super::session::{Session, WalkResult};
use super::space::{Node, NodeId, ROOT, Space, StateIndex};
use super::{
    Alphabet, Answer, CallId, Classified, Depth, Ending, Plan, Probe, Returns, Strategy, Subject,
    Walk,
};
use crate::run::{Ended, Journal, conclude};
use crate::{Budget, Event, Fault, RunError, StopReason};

/// In calls. Large enough that the round trip costs nothing.
const BATCH: u64 = 100_000;
/// Keeps the process under 1 GB.
const MAX_SPACE_SIZE: usize = 12_000_000;
/// A random boolean gives the same result twice half of the time, so calls in the first states are
/// run more often.
const RUNS_IN_FIRST_STATES: u32 = 16;
const FIRST_STATES: StateIndex = 4;
const MAX_EXAMINED: usize = 2000;
const MAX_COMPARED: usize = 32;
/// Probing stops at this many calls, or this depth, if the states have not run out by then.
const CALLS_FOR_PROBING: u64 = 5_000_000;
const CALLS_FOR_FINDING_OBSERVERS: u64 = 100_000;
const MAX_PROBE_DEPTH: usize = 1100;
/// While probing, a depth of more sequences than this is sampled.
const MAX_DEPTH_WIDTH: usize = 50_000;
const SAMPLE: usize = 32;
/// A sample narrows so that the calls that are left would last this many more depths.
const DEPTHS_AHEAD: usize = 128;
const MIN_GAP: Duration = Duration::from_secs(1);
/// Checkpoints, which save the summary in case the run is killed, take at most 1/20 of the time.
/// They are also 1/20 of the walk's age apart, so that a long walk does not fill the store.
const TIME_PER_CHECKPOINT_TIME: u32 = 20;
/// Deeper ones get none of their own, since probing runs a thousand depths of a few sequences each.
const MAX_DEPTH_WITH_A_CHECKPOINT: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extend {
    /// Each sequence that returned.
    All,
    /// Those that reached a new state.
    New,
    /// None, at the end of a walk of all sequences, which would be many to keep.
    None,
}

/// The point at which half of a class's budget is spent.
#[derive(Clone, Copy)]
struct Midpoint {
    time: Duration,
    /// In actions performed.
    actions: u64,
}

/// Probes, with the index in the frontier of each.
type Batch<'c> = (Vec<usize>, Vec<Probe<'c>>);

/// How far the extension of one depth has come.
struct Pass {
    extend: Extend,
    depth: usize,
    next: Vec<NodeId>,
    first_new_state: StateIndex,
    faults: Vec<(Fault, Vec<CallId>)>,
}

#[derive(Default)]
struct Counts {
    depths: Vec<Depth>,
    whole_depths: usize,
    is_closed: bool,
    /// It counts the probing that comes before the walk itself.
    is_preliminary: bool,
}

impl Counts {
    fn at(&mut self, depth: usize) -> &mut Depth {
        self.depths.resize(self.depths.len().max(depth + 1), Depth::default());
        &mut self.depths[depth]
    }
}

struct Checkpoints {
    began: Duration,
    last: Duration,
    last_cost: Duration,
}

/// Walks the class from depth 0, and saves its summary however that ends.
pub(super) fn walk<S: Subject>(
    subject: &mut S,
    journal: &mut Journal,
    budget: &Budget,
    plan: Plan,
) -> Result<StopReason, RunError<S::Error>> {
    journal.emit(Event::WalkBegun(subject.alphabet().name.clone())).map_err(RunError::Sink)?;
    let switched = match plan.by_observers {
        true => ExhaustiveWalk::new(subject, journal, budget, plan).switch_to_observers(),
        false => Ok(()),
    };
    // The walk may use all actions, unless some operations are called only by the walk.
    let actions = match subject.alphabet().needs_search {
        true => journal.performed() + budget.actions_left(journal.performed()) / 2,
        false => u64::MAX,
    };
    let (mut walk, now) = (ExhaustiveWalk::new(subject, journal, budget, plan), budget.elapsed());
    walk.checkpoints = Some(Checkpoints { began: now, last: now, last_cost: Duration::ZERO });
    walk.midpoint = Some(Midpoint { time: now + budget.time_left() / 2, actions });
    let result = switched.and_then(|()| walk.follow());
    conclude(result.map(|()| StopReason::Exhausted), |reason| walk.save_summary(reason))
}

struct ExhaustiveWalk<'a, 'j, S> {
    subject: &'a mut S,
    journal: &'a mut Journal<'j>,
    budget: &'a Budget,
    plan: Plan,
    counts: Counts,
    live_calls: LiveCalls,
    space: Space,
    evidence: Evidence,
    /// What the first states hold, in words.
    texts: Vec<String>,
    transitions: u64,
    keeps_results: bool,
    /// Whether a fault's sequence may be longer than it need be, since not all shorter ones ran.
    has_skipped_ahead: bool,
    /// The state of which only some calls have been answered so far.
    half_expanded: Option<StateIndex>,
    checkpoints: Option<Checkpoints>,
    /// If the walk is not done by then, the guided search has its turn, and the walk the rest.
    midpoint: Option<Midpoint>,
    examined: usize,
}

impl<'a, 'j, S: Subject> ExhaustiveWalk<'a, 'j, S> {
    fn new(
        subject: &'a mut S,
        journal: &'a mut Journal<'j>,
        budget: &'a Budget,
        plan: Plan,
    ) -> Self {
        Self {
            live_calls: LiveCalls::new(subject.alphabet()),
            evidence: Evidence::new(subject.alphabet()),
            subject,
            journal,
            budget,
            plan,
            counts: Counts::default(),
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

    fn follow(&mut self) -> WalkResult<S> {
        let Plan { strategy, depth, .. } = self.plan;
        match strategy {
            Strategy::Protocol => self.walk(vec![ROOT], 0, depth, Extend::All),
            Strategy::Algebra => self.walk(vec![ROOT], 0, depth, Extend::New),
            Strategy::Inspect => self.probe_deeply(CALLS_FOR_PROBING),
            Strategy::States => self.walk_from_each_combination(depth),
        }
    }

    /// Finds the observers by a short walk over the fields, and has the subject compare by them.
    fn switch_to_observers(mut self) -> WalkResult<S> {
        self.keeps_results = true;
        self.probe_deeply(CALLS_FOR_FINDING_OBSERVERS)?;
        let calls = observers(self.subject.alphabet(), &self.space);
        self.subject.observe_by(&calls).map_err(|error| Ended::by(error, self.budget))
    }

    fn proofs(&self) -> Vec<Option<Proof>> {
        classify(self.subject.alphabet(), &self.space, &self.evidence)
    }

    fn machine(&self) -> Machine {
        Machine::of(self.subject.alphabet(), &self.space, &self.proofs(), self.half_expanded)
    }

    fn walk(
        &mut self,
        mut frontier: Vec<NodeId>,
        first: usize,
        last: usize,
        extend: Extend,
    ) -> WalkResult<S> {
        for depth in first..=last {
            let known = self.space.states.len();
            let extend = if depth == last && extend == Extend::All { Extend::None } else { extend };
            frontier = self.extend(&frontier, extend, depth)?;
            self.counts.whole_depths = depth + 1;
            self.counts.is_closed |= first == 0 && self.space.states.len() == known;
        }
        Ok(())
    }

    /// The algebra walk without a depth. Where it grows too wide, it goes on from a sample.
    fn probe_deeply(&mut self, max_calls: u64) -> WalkResult<S> {
        let last_call = self.journal.record().progress.calls() + max_calls;
        let methods = self.live_calls.live(self.subject.alphabet(), false).len();
        let mut frontier = vec![ROOT];
        for depth in 0..=MAX_PROBE_DEPTH {
            frontier = self.extend(&frontier, Extend::New, depth)?;
            self.counts.whole_depths += usize::from(!self.has_skipped_ahead);
            let calls_left =
                last_call.saturating_sub(self.journal.record().progress.calls()) as usize;
            if frontier.is_empty() || calls_left == 0 {
                break;
            }
            if self.has_skipped_ahead || frontier.len() * methods > MAX_DEPTH_WIDTH {
                let first = self.space.nodes[frontier[0] as usize].state;
                self.evidence.first_sampled = self.evidence.first_sampled.min(first);
                let spread = calls_left / (methods * (depth + 2) * DEPTHS_AHEAD);
                frontier = sample(self.subject.alphabet(), &self.space, &frontier, spread);
                self.has_skipped_ahead = true;
            }
        }
        self.counts.is_closed = frontier.is_empty() && !self.has_skipped_ahead;
        Ok(())
    }

    fn walk_from_each_combination(&mut self, depth: usize) -> WalkResult<S> {
        self.keeps_results = true;
        self.counts.is_preliminary = true;
        self.probe_deeply(CALLS_FOR_PROBING)?;
        self.counts = Counts { is_closed: self.counts.is_closed, ..Counts::default() };
        self.has_skipped_ahead = true;
        // Without methods, a state has no results, and is a combination all the same.
        if !self.space.states.is_empty() {
            self.space.results.entry(0).or_default();
        }
        let (mut walked, mut ending) = (Vec::<String>::new(), Ok(()));
        loop {
            // A walk from one combination may come upon another.
            let mut groups = self.machine().groups;
            groups.retain(|(_, name)| !walked.contains(name));
            if groups.is_empty() {
                return ending;
            }
            // Even a walk that was cut short may have found one, of which no depth is done.
            self.counts.whole_depths = 0;
            ending?;
            // Copies, so that they do not count as the states' first expansions.
            let copy = |(state, name): (StateIndex, String)| {
                walked.push(name);
                let first = self.space.states[state as usize].node;
                self.space.add_node(self.space.nodes[first as usize])
            };
            let starts: Vec<NodeId> = groups.into_iter().map(copy).collect();
            self.counts.at(0).run += starts.len() as u64;
            self.counts.whole_depths = 1;
            ending = self.walk(starts, 1, depth, Extend::All);
        }
    }

    /// Tries each call after each sequence, counting at `depth`. Returns those to extend next.
    fn extend(
        &mut self,
        frontier: &[NodeId],
        extend: Extend,
        depth: usize,
    ) -> WalkResult<S, Vec<NodeId>> {
        // Even a depth without sequences is listed.
        self.counts.at(depth);
        self.checkpoint_if_due(Some(depth))?;
        let first_new_state = self.space.states.len() as StateIndex;
        let mut pass =
            Pass { extend, depth, next: Vec::new(), first_new_state, faults: Vec::new() };
        let (mut done, mut next_call) = (0, 0);
        loop {
            let live = self.live_calls.live(self.subject.alphabet(), frontier == [ROOT]);
            let (indices, probes) = self.next_batch(frontier, done, &live, next_call)?;
            if probes.is_empty() {
                self.half_expanded = None;
                self.examine_new_states()?;
                return Ok(pass.next);
            }
            let answers =
                self.subject.probe(&probes).map_err(|error| Ended::by(error, self.budget))?;
            let asked = indices.iter().zip(&probes);
            let asked = asked.flat_map(|(index, probe)| {
                probe.calls.iter().map(move |call| (*index, probe, *call))
            });
            let (mut calls, sequences) = (0, answers.len() as u64);
            for ((index, probe, call), answer) in asked.zip(answers) {
                self.record_answer(&mut pass, frontier[index], &probe.route, call, answer);
                calls += probe.route.len() as u64 + 1;
                (done, next_call) = (index, call + 1);
            }
            let is_midway = live.last().is_some_and(|last| *last >= next_call);
            let state = self.space.nodes.get(frontier[done] as usize).map(|node| node.state);
            self.half_expanded = state.filter(|state| {
                is_midway && self.space.states[*state as usize].expanded_by == frontier[done]
            });
            self.journal.emit(Event::Probed { calls, sequences })?;
            for (fault, route) in std::mem::take(&mut pass.faults) {
                let (steps, shrinks) = (self.subject.steps(&route), self.has_skipped_ahead);
                self.session().triage(fault, steps, shrinks)?;
            }
            self.checkpoint_if_due(None)?;
            let (time, actions) = (self.budget.elapsed(), self.journal.performed());
            let is_past = |half: &mut Midpoint| half.time <= time || half.actions <= actions;
            if self.midpoint.take_if(is_past).is_some() {
                self.save_summary(StopReason::Interrupted)?;
                self.session().search()?;
            }
        }
    }

    /// The next probes. It is empty when the depth is done.
    fn next_batch<'c>(
        &mut self,
        frontier: &[NodeId],
        done: usize,
        live: &'c [CallId],
        next_call: CallId,
    ) -> WalkResult<S, Batch<'c>> {
        let further = self.budget.actions_left(self.journal.performed());
        let allowed = further.saturating_add(self.journal.record().progress.calls_to_repeat());
        let to_half =
            self.midpoint.map(|half| half.actions.saturating_sub(self.journal.performed()));
        let max_calls = to_half.unwrap_or(BATCH).min(BATCH);
        let (mut indices, mut probes, mut planned) = (Vec::new(), Vec::new(), 0);
        for (index, node) in frontier.iter().enumerate().skip(done) {
            let calls = &live[live.partition_point(|call| index == done && *call < next_call)..];
            let route = self.space.route(*node);
            if calls.is_empty() || !self.live_calls.allows(self.subject.alphabet(), &route) {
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
            indices.push(index);
            probes.push(Probe { route, calls: &calls[..taken], runs: self.begin_expanding(*node) });
            if planned >= max_calls || taken < calls.len() {
                break;
            }
        }
        Ok((indices, probes))
    }

    fn check_limits(&self, affordable: u64) -> WalkResult<S> {
        let reason = (self.budget.halt())
            .or((affordable == 0).then_some(StopReason::Actions))
            .or((self.space.size() >= MAX_SPACE_SIZE).then_some(StopReason::Limit));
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

    fn record_answer(
        &mut self,
        pass: &mut Pass,
        node: NodeId,
        route: &[CallId],
        call: CallId,
        mut answer: Answer,
    ) {
        self.counts.at(pass.depth).run += 1;
        pass.faults.extend(answer.fault.take().map(|fault| (*fault, [route, &[call]].concat())));
        let from = self.space.nodes.get(node as usize).map(|node| node.state);
        // A state's calls do the same by whichever route it was reached, so they are kept once.
        let expanding = from.filter(|from| self.space.states[*from as usize].expanded_by == node);
        if let Some(from) = expanding {
            self.evidence.note(self.subject.alphabet(), from, call, &answer);
            self.keep_result(from, call, &answer);
        }
        if answer.ending != Ending::Returned {
            self.counts.at(pass.depth).threw += 1;
            match answer.ending {
                Ending::Fatal => self.live_calls.record_fatal(self.subject.alphabet(), route, call),
                Ending::Diverged => self.live_calls.record_diverged(),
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
                self.counts.at(pass.depth).known += 1;
                if to >= pass.first_new_state {
                    self.prefer_plain_route(Node { parent: node, call, state: to });
                }
            }
        }
    }

    /// An awkward argument would excuse the faults behind a state that can be reached without it.
    fn prefer_plain_route(&mut self, alternative: Node) {
        let is_awkward = |call: CallId| self.subject.alphabet().call(call).is_awkward;
        let first = self.space.states[alternative.state as usize].node;
        if self.space.calls_back_from(first).any(is_awkward)
            && !self
                .space
                .calls_back_from(alternative.parent)
                .chain([alternative.call])
                .any(is_awkward)
        {
            self.space.nodes[first as usize] = alternative;
        }
    }

    fn keep_result(&mut self, state: StateIndex, call: CallId, answer: &Answer) {
        if !self.keeps_results && state >= COUNTED_STATES {
            return;
        }
        let alphabet = self.subject.alphabet();
        let returns = alphabet.operation_of(call).returns;
        let results = self.space.results.entry(state).or_default();
        if returns != Returns::Nothing && !alphabet.call(call).is_awkward {
            results.all = results.all.and(answer.result.0);
            results.each.extend((state < COUNTED_STATES).then_some((call, answer.result)));
        }
        if returns == Returns::Truth && !alphabet.call(call).has_arguments {
            let truth = (answer.ending == Ending::Returned).then_some(answer.result.0 == 1);
            results.truths.push((call, truth));
        }
    }

    fn examine_new_states(&mut self) -> WalkResult<S> {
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
            if let Some((fault, steps)) = seen.violation {
                self.session().triage(fault, steps, false)?;
            }
        }
        Ok(())
    }

    /// `begins` is the depth that is about to be walked, if it is called between two.
    fn checkpoint_if_due(&mut self, begins: Option<usize>) -> io::Result<()> {
        let Some(Checkpoints { began, last, last_cost }) = self.checkpoints else {
            return Ok(());
        };
        let now = self.budget.elapsed();
        let is_due = begins.is_some_and(|depth| (1..=MAX_DEPTH_WITH_A_CHECKPOINT).contains(&depth))
            || now - last >= MIN_GAP.max((now - began) / TIME_PER_CHECKPOINT_TIME);
        if is_due && now - last >= last_cost * TIME_PER_CHECKPOINT_TIME {
            self.save_summary(StopReason::Interrupted)?;
            let last = self.budget.elapsed();
            self.checkpoints = Some(Checkpoints { began, last, last_cost: last - now });
        }
        Ok(())
    }

    /// Saves nothing while a resumed walk is behind the earlier one, whose summary says more.
    fn save_summary(&mut self, why: StopReason) -> io::Result<()> {
        if why != StopReason::Exhausted && self.journal.record().progress.is_behind() {
            return Ok(());
        }
        self.journal.emit(Event::Walked(Box::new(self.summary(why))))
    }

    fn summary(&self, stop_reason: StopReason) -> Walk {
        let (subject, space, plan) = (&*self.subject, &self.space, self.plan);
        let counts = if self.counts.is_preliminary { &Counts::default() } else { &self.counts };
        let operations = subject.alphabet().operations.iter().zip(self.proofs());
        let operations = operations.map(|(operation, proof)| Classified {
            signature: operation.signature.clone(),
            kind: operation.kind,
            category: proof.as_ref().map(|proof| proof.category),
            proof: proof.as_ref().map_or_else(Vec::new, |proof| statements(subject, &proof.route)),
            same_as: proof.map_or_else(Vec::new, |proof| statements(subject, &proof.same_as)),
        });
        let mut whole_depths = counts.whole_depths;
        let machine = (plan.strategy == Strategy::States).then(|| self.machine());
        let (states, (diagram, transitions)) = if let Some(machine) = &machine {
            // It has come upon a combination from which no depth is done.
            if counts.depths.first().is_some_and(|starts| starts.run < machine.groups.len() as u64)
            {
                whole_depths = 0;
            }
            (machine.groups.len(), diagram::of_machine(subject, space, machine))
        } else {
            let diagram = diagram::of_states(subject, space, &self.texts);
            (space.states.len(), (diagram, self.transitions))
        };
        let (texts, half_expanded) = (&self.texts, self.half_expanded);
        let drawn = DrawnSpace { space, machine: machine.as_ref(), texts, half_expanded };
        Walk {
            name: subject.alphabet().name.clone(),
            plan,
            stop_reason,
            depths: counts.depths.clone(),
            whole_depths,
            is_closed: counts.is_closed && !self.live_calls.has_gaps,
            states: states as u64,
            transitions,
            levels: levels(subject.alphabet(), space, plan, self.half_expanded),
            operations: operations.collect(),
            skipped: [&self.live_calls.skipped[..], subject.skipped()].concat(),
            diagram,
            beyond_diagram: Some(drawn.beyond_diagram(subject, self.journal.record())),
            search: None,
        }
    }

    fn session(&mut self) -> Session<'_, 'j, S> {
        Session { subject: self.subject, journal: self.journal, budget: self.budget }
    }
}

/// An even spread, and the sequences that repeat one call, since those are what fill things up.
fn sample(alphabet: &Alphabet, space: &Space, frontier: &[NodeId], spread: usize) -> Vec<NodeId> {
    let repeats_one_call =
        |node: &NodeId| space.route(*node)[1..].windows(2).all(|pair| pair[0] == pair[1]);
    let stride = frontier.len().div_ceil(spread.clamp(1, SAMPLE));
    let mut repeating: Vec<NodeId> = frontier.iter().copied().filter(repeats_one_call).collect();
    if spread < SAMPLE {
        let operation =
            |node: &NodeId| alphabet.calls[space.nodes[*node as usize].call as usize].operation;
        repeating.sort_by_key(operation);
        repeating.dedup_by_key(|node| operation(node));
    }
    let mut chosen: Vec<NodeId> =
        repeating.iter().copied().step_by(repeating.len().div_ceil(2 * SAMPLE).max(1)).collect();
    chosen.extend(frontier.iter().step_by(stride));
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}
