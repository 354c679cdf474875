//! Two builds as one [`Target`]. The planner sees the new one, and the old one follows each step.

use std::collections::BTreeSet;
use std::panic::resume_unwind;
use std::thread;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::failures::Failures;
use super::investigation::Replay;
use super::ledger::{Data, Gap, Ledger};
use super::shown::Normaliser;
use super::side::{Seen, Side, Sought, Status};
use super::walk::{Move, Stop, Walk};
use super::{Builds, OVERTIME, Rules};
use crate::baseline::Masks;
use crate::baseline::tours::SECOND_LOOK_DELAY;
use crate::findings::OPEN;
use crate::replay::SHORT_WAIT;
use crate::{
    ActionKind, Address, Budget, FaultContext, Feedback, FileCoverage, Finding, Fingerprint, Marks,
    Observation, Outcome, PictureSize, Probe, Record, SeenFault, Severity, Step, StepLog, Target,
};

// These numbers are guesses.

/// A difference may need the whole walk, which is then replayed several times.
const MAX_WALK: usize = 60;
/// Where the builds take turns, all that follows a difference in a walk may go uncompared.
const MAX_WALK_IN_TURNS: usize = 20;
/// After so many steps on different screens, a fresh start finds common ground.
const MAX_STEPS_APART: usize = 8;
/// A failure that comes one time in five is missed in so many replays one time in six.
const MAX_REPLAYS_OF_A_FAILURE: u32 = 8;
/// The factor on the prior of a control that is new, or that changed code seems to name.
const PRIOR_OF_A_CHANGE: f32 = 3.0;
/// Reaching a changed function pays as much as running this many new characters, which is the most.
const CODE_OF_A_CHANGE: u32 = 2000;

/// In which order the builds take the steps of a replay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    AtOnce,
    NewFirst,
    OldFirst,
}

/// What comes after the last step of a replay.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    AtOnce,
    Picture,
    /// The screen is read again after a pause, and then pictured.
    SecondLook,
    /// For late faults.
    Wait,
}

/// A step that the new build has taken, and the old one has not yet.
enum Due {
    Opening(String),
    Action(Sought),
}

pub(super) struct Paired<'a, T> {
    // It was opened last, so it is the first to put back what it has changed on a device.
    pub old: Side<'a, T>,
    pub new: Side<'a, T>,
    pub rules: Rules,
    pub budget: &'a Budget,
    /// The run's time, without overtime.
    pub time: Duration,
    pub ledger: Ledger,
    pub failures: Failures,
    walk: Walk,
    due: Vec<(Due, Seen)>,
    /// Where the builds take turns, whether the old one is the one that can run.
    is_olds_turn: bool,
    /// The new build's faults that the planner has not taken yet.
    faults: Vec<SeenFault>,
    /// The old build's key for each key of the new one's.
    old_keys: FxHashMap<String, String>,
    /// The stable keys of the old build's steps that were looked for in the new one.
    looked_for: FxHashSet<String>,
    /// The state in which each of the new build's keys was first offered.
    first_offered: FxHashMap<String, Fingerprint>,
    changed_words: BTreeSet<String>,
    changed_functions_run: usize,
    pub spent_shrinking: Duration,
    /// The old build has not yet taken every step, and the steps of every failure.
    pub is_cut_short: bool,
}

impl<'a, T: Target<Error: Send> + Send> Paired<'a, T> {
    pub fn new(
        Builds { new, old, rules }: Builds<T>,
        masks: &'a Masks,
        budget: &'a Budget,
    ) -> Self {
        let side = |target| Side::new(target, Normaliser { masks, rules: rules.clone() });
        Self {
            old: side(old),
            new: side(new),
            ledger: Ledger::new(rules.may_keep_data),
            rules,
            budget,
            time: budget.time(),
            failures: Failures::default(),
            walk: Walk::default(),
            due: Vec::new(),
            is_olds_turn: true,
            faults: Vec::new(),
            old_keys: FxHashMap::from_iter([(OPEN.into(), OPEN.into())]),
            looked_for: FxHashSet::default(),
            first_offered: FxHashMap::default(),
            changed_words: BTreeSet::new(),
            changed_functions_run: 0,
            spent_shrinking: Duration::ZERO,
            is_cut_short: true,
        }
    }

    /// Comes after exploring. Settles which failures are old, the last suspects, and which failures
    /// are fixed. What time is left goes to shrinking.
    pub fn settle(&mut self, findings: &[Finding]) -> Result<(), T::Error> {
        self.allow_overtime(true);
        self.catch_up()?;
        for finding in findings.iter().filter(|it| it.fault.severity == Severity::Failure) {
            self.look_for_in_the_old_build(finding)?;
        }
        self.is_cut_short = false;
        self.investigate()?;
        for finding in self.failures.met_only_in_replays(findings) {
            self.is_cut_short = true;
            self.look_for_in_the_old_build(&finding)?;
            self.is_cut_short = false;
        }
        // What follows cannot change the verdict.
        self.allow_overtime(false);
        for (id, moves) in self.failures.perhaps_fixed() {
            let replay = self.replay(&moves, Order::AtOnce, Ending::Wait)?;
            let is_offered = replay.stops.last().is_some_and(Stop::is_performed_in_both);
            if is_offered && replay.stops.iter().any(|stop| stop.old.has_fault(&id)) {
                self.failures.note_fixed(&id);
            }
        }
        // It reads the scripts that it has loaded last.
        self.old.target.coverage();
        // With other data, a shorter route may show what an earlier replay has left.
        if self.ledger.data == Data::Alike {
            (0..self.ledger.causes.len()).try_for_each(|cause| self.shrink(cause, 1.0))?;
        }
        self.give_turn(false)
    }

    fn allow_overtime(&self, is_allowed: bool) {
        let end = if is_allowed { self.time + OVERTIME } else { self.time };
        self.budget.end_in(end.saturating_sub(self.budget.elapsed()));
    }

    fn moves_for(&self, steps: &[Step]) -> Vec<Move> {
        let has_opening = steps.first().is_some_and(|it| Step::path_opened_by(&it.key).is_some());
        let opening = (!has_opening).then(|| Move::opening(OPEN, OPEN));
        let to_move = |step: &Step| Move {
            step: step.clone(),
            old_key: self.old_keys.get(&step.key).cloned(),
        };
        opening.into_iter().chain(steps.iter().map(to_move)).collect()
    }

    /// A failure that comes only at times may have missed the old build by chance.
    fn look_for_in_the_old_build(&mut self, finding: &Finding) -> Result<(), T::Error> {
        let moves = self.moves_for(&finding.steps);
        let mut is_steady = finding.reproduced() && finding.came_back == finding.replays;
        for _ in 0..MAX_REPLAYS_OF_A_FAILURE {
            if self.failures.is_old(finding) {
                break;
            }
            let replay = self.replay(&moves, Order::AtOnce, Ending::Wait)?;
            is_steady &= replay.stops.iter().any(|stop| stop.new.has_fault(&finding.id));
            if is_steady {
                break;
            }
        }
        Ok(())
    }

    /// Takes the moves in both builds, from a fresh start.
    pub fn replay(
        &mut self,
        moves: &[Move],
        order: Order,
        ending: Ending,
    ) -> Result<Replay, T::Error> {
        self.old.target.imitate(&self.new.target);
        let [(old, old_picture), (new, new_picture)] = self.in_both(order, |side, is_old| {
            let keys = moves
                .iter()
                .map(|it| if is_old { it.old_key.as_deref() } else { Some(&*it.step.key) });
            let mut visit = side.visit(&Vec::from_iter(keys))?;
            match (ending, visit.last_mut()) {
                (Ending::SecondLook, Some(last)) => _ = side.look_again(SECOND_LOOK_DELAY, last)?,
                (Ending::Wait, Some(last)) => {
                    side.target.wait_for_late_faults(SHORT_WAIT)?;
                    last.faults.extend(side.target.take_faults());
                }
                _ => {}
            }
            let wants_a_picture = matches!(ending, Ending::Picture | Ending::SecondLook);
            Ok((visit, wants_a_picture.then(|| side.target.picture(PictureSize::Full)).flatten()))
        })?;
        let stops = Vec::from_iter(old.into_iter().zip(new).map(|(old, new)| Stop::of(old, new)));
        for (index, stop) in stops.iter().enumerate() {
            self.failures.note(true, &stop.old.faults, &moves[..=index]);
            self.failures.note(false, &stop.new.faults, &moves[..=index]);
            self.ledger.note_screens(stop);
        }
        self.note_late_faults(moves);
        Ok(Replay { moves: moves.into(), stops, pictures: [old_picture, new_picture] })
    }

    /// Gives the old build's result first. `work` is told whether it has that build.
    fn in_both<R: Send>(
        &mut self,
        order: Order,
        work: impl Fn(&mut Side<'a, T>, bool) -> Result<R, T::Error> + Sync,
    ) -> Result<[R; 2], T::Error> {
        if order == Order::AtOnce && !self.rules.take_turns {
            let Self { old, new, .. } = self;
            return thread::scope(|scope| {
                let old = scope.spawn(|| work(old, true));
                let new = work(new, false);
                let old = old.join().unwrap_or_else(|panic| resume_unwind(panic));
                new.and_then(|new| Ok([old?, new]))
            });
        }
        // Whichever can run goes first, which saves a turn.
        let is_old_first =
            order == Order::OldFirst || (order == Order::AtOnce && self.is_olds_turn);
        let mut turn = |is_old| {
            self.give_turn(is_old)?;
            work(if is_old { &mut self.old } else { &mut self.new }, is_old)
        };
        let (first, second) = (turn(is_old_first)?, turn(!is_old_first)?);
        Ok(if is_old_first { [first, second] } else { [second, first] })
    }

    fn give_turn(&mut self, to_old: bool) -> Result<(), T::Error> {
        if self.rules.take_turns && self.is_olds_turn != to_old {
            (if to_old { &mut self.old } else { &mut self.new }).target.take_turn()?;
            self.is_olds_turn = to_old;
        }
        Ok(())
    }

    /// Ends the walk, after the old build has taken the steps that it is behind by.
    fn catch_up(&mut self) -> Result<(), T::Error> {
        for (due, new) in std::mem::take(&mut self.due) {
            self.give_turn(true)?;
            match due {
                Due::Opening(key) => {
                    let old = self.old.start(&key)?.1;
                    self.add(Move::opening(&key, &key), true, Stop::of(old, new));
                }
                Due::Action(sought) => {
                    let (index, made) = self.counterpart(&sought);
                    let old = self.old.follow(index)?;
                    self.add(made, sought.is_of_a_control(), Stop::of(old, new));
                }
            }
        }
        let walk = std::mem::take(&mut self.walk);
        self.note_late_faults(&walk.moves);
        Ok(())
    }

    /// Otherwise they would be put down to the next walk.
    fn note_late_faults(&mut self, moves: &[Move]) {
        self.failures.note(true, &self.old.target.take_faults(), moves);
        self.failures.note(false, &self.new.target.take_faults(), moves);
    }

    fn start(&mut self, key: &str) -> Result<Outcome, T::Error> {
        self.allow_overtime(self.ledger.has_work() || !self.due.is_empty());
        self.catch_up()?;
        self.investigate()?;
        let outcome = self.open_both(key);
        self.allow_overtime(false);
        outcome
    }

    fn open_both(&mut self, key: &str) -> Result<Outcome, T::Error> {
        if self.rules.take_turns {
            self.give_turn(false)?;
            let (outcome, seen) = self.new.start(key)?;
            return Ok(self.defer(Due::Opening(key.into()), outcome, seen));
        }
        self.old.target.imitate(&self.new.target);
        let old_key = self.old_keys.get(key).cloned();
        let [(_, mut old), (outcome, new)] = self.in_both(Order::AtOnce, |side, is_old| {
            side.start(if is_old { old_key.as_deref().unwrap_or(OPEN) } else { key })
        })?;
        if old_key.is_none() {
            old.status = Status::Missing;
        }
        if self.changed_words.is_empty() {
            self.note_changed_code();
        }
        self.conclude(
            Move { old_key, ..Move::opening(key, key) },
            true,
            outcome,
            Stop::of(old, new),
        )
    }

    /// The old build's candidate for the step, and the move that it makes.
    fn counterpart(&self, sought: &Sought) -> (Option<usize>, Move) {
        let index = self.old.find(sought);
        let old_key = index.map(|index| self.old.candidates[index].key.clone());
        (index, Move { step: sought.step.clone(), old_key })
    }

    fn defer(&mut self, due: Due, outcome: Outcome, seen: Seen) -> Outcome {
        self.faults.extend(seen.faults.clone());
        self.due.push((due, seen));
        outcome
    }

    /// Compares a move that both builds have just made, and returns the outcome for the planner.
    fn conclude(
        &mut self,
        made: Move,
        is_of_a_control: bool,
        mut outcome: Outcome,
        mut stop: Stop,
    ) -> Result<Outcome, T::Error> {
        let addresses = self.old.target.address().zip(self.new.target.address());
        if self.walk.is_news(&made.step, &stop, &self.ledger) {
            // One build may only be a little slower.
            let earlier = &stop;
            let [(_, old), (later, new)] = self.in_both(Order::AtOnce, |side, is_old| {
                let mut seen = if is_old { earlier.old.clone() } else { earlier.new.clone() };
                Ok((side.look_again(SECOND_LOOK_DELAY, &mut seen)?, seen))
            })?;
            stop = Stop::of(old, new);
            outcome = match (outcome, later) {
                (Outcome::Arrived(first), Some(Outcome::Arrived(later))) => {
                    Outcome::Arrived(Observation {
                        reacted: first.reacted,
                        variants: first.variants,
                        ..later
                    })
                }
                (first, later) => later.unwrap_or(first),
            };
        }
        self.faults.extend(stop.new.faults.clone());
        let has_moved = stop.is_performed_in_both();
        self.add(made, is_of_a_control, stop);
        if let Some((old, new)) = addresses.filter(|_| has_moved && self.walk.apart.is_none()) {
            // An address may hold an id that each build has made up for itself.
            let [old, new] = [old, new].map(|address| Step::opening(&address.path).key);
            self.walk.address = Some((Move::opening(&new, &old), self.walk.moves.len()));
            self.old_keys.insert(new, old);
        }
        if let Outcome::Arrived(seen) = &mut outcome {
            self.steer(seen);
            if let Some(stop) = self.walk.latest.as_ref().filter(|_| self.walk.apart.is_none()) {
                for candidate in &seen.candidates {
                    self.first_offered.entry(candidate.key.clone()).or_insert(stop.new.shown.state);
                }
            }
        }
        Ok(outcome)
    }

    fn add(&mut self, made: Move, is_of_a_control: bool, stop: Stop) {
        // A key that was matched on common ground is the better one.
        if let Some(old_key) = made.old_key.clone()
            && (self.walk.apart.is_none() || !self.old_keys.contains_key(&made.step.key))
        {
            self.old_keys.insert(made.step.key.clone(), old_key);
        }
        let faults = [&stop.old, &stop.new].map(|seen| seen.faults.clone());
        self.walk.add(made, is_of_a_control, stop, &mut self.ledger);
        self.failures.note(true, &faults[0], &self.walk.moves);
        self.failures.note(false, &faults[1], &self.walk.moves);
        if !self.rules.take_turns {
            self.look_for_lost_steps();
        }
    }

    /// A gesture that has gone, such as a double click, leaves the screens alike, and the planner
    /// never takes it.
    fn look_for_lost_steps(&mut self) {
        let has_all_lines =
            |stop: &Stop| stop.items.iter().all(|it| it.old.is_none() || it.is_of_figures());
        if self.walk.apart.is_some() || !self.walk.latest.as_ref().is_some_and(has_all_lines) {
            return;
        }
        let offered = self.new.stable_keys();
        for (index, candidate) in self.old.candidates.iter().enumerate() {
            if let Some(key) = self.old.stable_key(index).filter(|key| !offered.contains(key))
                && candidate.kind == ActionKind::Control
                && candidate.withheld.is_none()
                && self.new.candidates.iter().all(|it| it.key != candidate.key)
                && self.looked_for.insert(key.into())
            {
                let step = Step { key: candidate.key.clone(), label: candidate.label.clone() };
                self.ledger.suspect_lost_step(&self.walk, step);
            }
        }
    }

    /// Puts what is new or changed first, unless it could leave the builds with different data.
    fn steer(&self, seen: &mut Observation) {
        let offered = self.old.stable_keys();
        for (index, candidate) in seen.candidates.iter_mut().enumerate() {
            let is_added = self.walk.apart == Some(Gap::Addition)
                || self.new.stable_key(index).is_some_and(|key| !offered.contains(key));
            let name = candidate.label.split('"').nth(1).unwrap_or_default().to_lowercase();
            let mut words = name.split(|letter: char| !letter.is_alphabetic());
            if is_added || words.any(|word| self.changed_words.contains(word)) {
                candidate.prior *= PRIOR_OF_A_CHANGE;
            }
            candidate.is_disruptive |= is_added && self.rules.may_keep_data;
        }
    }

    /// Returns whether a changed function has run for the first time.
    fn note_changed_code(&mut self) -> bool {
        let Some(changes) = self.new.target.changes_since(&self.old.target) else { return false };
        let run = changes.functions.iter().filter(|function| function.has_run).count();
        self.changed_words = changes.words;
        std::mem::replace(&mut self.changed_functions_run, run) < run
    }
}

impl<T: Target<Error: Send> + Send> Target for Paired<'_, T> {
    type Error = T::Error;

    fn reset(&mut self) -> Result<Outcome, T::Error> {
        self.start(OPEN)
    }

    fn open_at(&mut self, path: &str) -> Result<Outcome, T::Error> {
        self.start(&Step::opening(path).key)
    }

    fn act(&mut self, index: usize) -> Result<Outcome, T::Error> {
        let sought = self.new.sought(index);
        if self.rules.take_turns {
            let (outcome, seen) = self.new.act(index)?;
            return Ok(self.defer(Due::Action(sought), outcome, seen));
        }
        let (old_index, made) = self.counterpart(&sought);
        let [(_, old), (outcome, new)] =
            self.in_both(Order::AtOnce, |side, is_old| match is_old {
                true => Ok((Outcome::Aborted, side.follow(old_index)?)),
                false => side.act(index),
            })?;
        self.conclude(made, sought.is_of_a_control(), outcome, Stop::of(old, new))
    }

    fn wants_a_reset(&self) -> bool {
        let Walk { moves, latest, steps_apart, .. } = &self.walk;
        let could_be_compared =
            latest.as_ref().is_some_and(|it| self.ledger.knows_the_way_to(&it.new.shown));
        self.ledger.has_work()
            || moves.len() > MAX_WALK
            || self.due.len() > MAX_WALK_IN_TURNS
            || *steps_apart > MAX_STEPS_APART
            || (*steps_apart > 0 && moves.len() > 1 && could_be_compared)
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        let late = self.new.target.take_faults();
        self.failures.note(false, &late, &self.walk.moves);
        std::mem::take(&mut self.faults).into_iter().chain(late).collect()
    }

    fn wait_for_late_faults(&mut self, limit: Duration) -> Result<(), T::Error> {
        if self.rules.take_turns {
            return self.new.target.wait_for_late_faults(limit);
        }
        self.in_both(Order::AtOnce, |side, _| side.target.wait_for_late_faults(limit))?;
        self.failures.note(true, &self.old.target.take_faults(), &self.walk.moves);
        Ok(())
    }

    fn feedback(&mut self, with_code: bool) -> Option<Feedback> {
        let mut feedback = self.new.target.feedback(with_code)?;
        if feedback.new_code > 0 && self.note_changed_code() {
            feedback.new_code = feedback.new_code.max(CODE_OF_A_CHANGE);
            // The planner seldom takes a step twice, and earlier ones may have left it nothing to work on.
            if let Some(made) = self.walk.moves.last().filter(|made| made.old_key.is_some())
                && let Some(state) = self.first_offered.get(&made.step.key)
            {
                self.ledger.plan_a_second_try(*state, made);
            }
        }
        Some(feedback)
    }

    fn follow_ups(&self) -> Vec<usize> {
        // A suspect is replayed before more is written, and one build must not write alone.
        let must_wait =
            self.ledger.has_work() || self.walk.apart.is_some_and(|gap| gap != Gap::Addition);
        if must_wait && self.rules.may_keep_data {
            Vec::new()
        } else {
            self.new.target.follow_ups()
        }
    }

    fn probe(&self) -> Option<Probe> {
        self.new.target.probe().filter(|_| !self.ledger.has_work())
    }

    fn coverage(&mut self) -> Option<Vec<FileCoverage>> {
        // That reads the old build's scripts.
        self.old.target.coverage();
        let files = self.new.target.coverage();
        self.note_changed_code();
        files
    }

    fn why_inconclusive(&self, record: &Record) -> Vec<String> {
        let mut reasons = self.new.target.why_inconclusive(record);
        let of_the_old = self.old.target.why_inconclusive(record);
        let of_the_old = Vec::from_iter(of_the_old.into_iter().filter(|it| !reasons.contains(it)));
        reasons
            .extend(of_the_old.iter().map(|reason| format!("This is of the old build. {reason}")));
        reasons
    }

    fn learn_variant(&mut self, key: &str) {
        self.new.target.learn_variant(key);
        self.old.target.learn_variant(key);
    }

    fn allow_fast_forward(&mut self, allowed: bool) {
        self.new.target.allow_fast_forward(allowed);
        self.old.target.allow_fast_forward(allowed);
    }

    fn has_pending_work(&self) -> bool {
        self.new.target.has_pending_work()
    }

    fn has_left_data(&self) -> bool {
        self.new.target.has_left_data()
    }

    fn address(&self) -> Option<Address> {
        self.new.target.address()
    }

    fn order(&self) -> crate::Order {
        self.new.target.order()
    }

    fn point_out(&mut self, index: usize) -> Option<Marks> {
        self.new.target.point_out(index)
    }

    fn step_log(&mut self) -> StepLog {
        self.new.target.step_log()
    }

    fn context_of(&mut self, finding: &Finding, logs: &[&StepLog]) -> Option<FaultContext> {
        self.new.target.context_of(finding, logs)
    }

    fn picture(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        self.new.target.picture(size)
    }
}
