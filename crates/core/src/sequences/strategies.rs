//! JWalk's walks, each as an order in which to extend sequences.

use super::abstraction::{Machine, observers};
use super::categories::{Proof, classify};
use super::search::{Extend, Search};
use super::space::{NodeId, ROOT, Space, StateIndex};
use super::{Alphabet, Depth, Plan, Strategy, Subject};
use crate::run::Ended;

/// Probing stops at this many calls, or this depth, if the states have not run out by then.
const CALLS_FOR_PROBING: u64 = 5_000_000;
const CALLS_FOR_FINDING_OBSERVERS: u64 = 100_000;
const DEEPEST_PROBE: usize = 1100;
/// While probing, a depth of more sequences than this is sampled.
const WIDEST_DEPTH: usize = 50_000;
const SAMPLE: usize = 32;
/// A sample narrows so that the calls that are left would last this many more depths.
const DEPTHS_AHEAD: usize = 128;

#[derive(Default)]
pub(super) struct Tally {
    pub depths: Vec<Depth>,
    pub whole_depths: usize,
    pub is_closed: bool,
    /// It counts the probing that comes before the walk itself.
    pub is_preliminary: bool,
}

impl Tally {
    pub fn at(&mut self, depth: usize) -> &mut Depth {
        self.depths.resize(self.depths.len().max(depth + 1), Depth::default());
        &mut self.depths[depth]
    }
}

impl<S: Subject> Search<'_, '_, S> {
    pub fn follow(&mut self, plan: Plan, tally: &mut Tally) -> Result<(), Ended<S::Error>> {
        match plan.strategy {
            Strategy::Protocol => self.walk(vec![ROOT], 0, plan.depth, Extend::All, tally),
            Strategy::Algebra => self.walk(vec![ROOT], 0, plan.depth, Extend::New, tally),
            Strategy::Inspect => self.probe_deeply(CALLS_FOR_PROBING, tally),
            Strategy::States => self.walk_from_each_combination(plan.depth, tally),
        }
    }

    /// Finds the observers by a short walk over the fields, and has the subject compare by them.
    pub fn switch_to_observers(mut self) -> Result<(), Ended<S::Error>> {
        self.keeps_results = true;
        self.probe_deeply(CALLS_FOR_FINDING_OBSERVERS, &mut Tally::default())?;
        let calls = observers(self.subject.alphabet(), &self.space);
        self.subject.observe_by(&calls).map_err(|error| Ended::by(error, self.budget))
    }

    pub fn proofs(&self) -> Vec<Option<Proof>> {
        classify(self.subject.alphabet(), &self.space, &self.evidence)
    }

    pub fn machine(&self) -> Machine {
        Machine::of(self.subject.alphabet(), &self.space, &self.proofs(), self.half_expanded)
    }

    fn walk(
        &mut self,
        mut frontier: Vec<NodeId>,
        first: usize,
        last: usize,
        extend: Extend,
        tally: &mut Tally,
    ) -> Result<(), Ended<S::Error>> {
        for depth in first..=last {
            let known = self.space.states.len();
            let extend = if depth == last && extend == Extend::All { Extend::None } else { extend };
            frontier = self.extend(&frontier, extend, tally, depth)?;
            tally.whole_depths = depth + 1;
            tally.is_closed |= first == 0 && self.space.states.len() == known;
        }
        Ok(())
    }

    /// The algebra walk without a depth. Where it grows too wide, it goes on from a sample.
    fn probe_deeply(&mut self, most_calls: u64, tally: &mut Tally) -> Result<(), Ended<S::Error>> {
        let last_call = self.journal.record().ledger.calls() + most_calls;
        let methods = self.roster.live(self.subject.alphabet(), false).len();
        let mut frontier = vec![ROOT];
        for depth in 0..=DEEPEST_PROBE {
            frontier = self.extend(&frontier, Extend::New, tally, depth)?;
            tally.whole_depths += usize::from(!self.has_skipped_ahead);
            let calls_left =
                last_call.saturating_sub(self.journal.record().ledger.calls()) as usize;
            if frontier.is_empty() || calls_left == 0 {
                break;
            }
            if self.has_skipped_ahead || frontier.len() * methods > WIDEST_DEPTH {
                let first = self.space.nodes[frontier[0] as usize].state;
                self.evidence.first_sampled = self.evidence.first_sampled.min(first);
                let spread = calls_left / (methods * (depth + 2) * DEPTHS_AHEAD);
                frontier = sample(self.subject.alphabet(), &self.space, &frontier, spread);
                self.has_skipped_ahead = true;
            }
        }
        tally.is_closed = frontier.is_empty() && !self.has_skipped_ahead;
        Ok(())
    }

    fn walk_from_each_combination(
        &mut self,
        depth: usize,
        tally: &mut Tally,
    ) -> Result<(), Ended<S::Error>> {
        self.keeps_results = true;
        let mut probing = Tally { is_preliminary: true, ..Tally::default() };
        self.probe_deeply(CALLS_FOR_PROBING, &mut probing)?;
        tally.is_closed = probing.is_closed;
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
            tally.whole_depths = 0;
            ending?;
            // Copies, so that they do not count as the states' first expansions.
            let copy = |(state, name): (StateIndex, String)| {
                walked.push(name);
                self.space
                    .add_node(self.space.nodes[self.space.states[state as usize].node as usize])
            };
            let starts: Vec<NodeId> = groups.into_iter().map(copy).collect();
            tally.at(0).run += starts.len() as u64;
            tally.whole_depths = 1;
            ending = self.walk(starts, 1, depth, Extend::All, tally);
        }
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
