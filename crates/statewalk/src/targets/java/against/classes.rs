//! Compares the outcomes of each class in the two builds, and shares the time and the cores for that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use statewalk_core::baseline::ChangedCode;
use statewalk_core::baseline::classes::against::{Compared, Comparison};
use statewalk_core::sequences::Walk;
use statewalk_core::{Budget, Fault, Record, Step};
use statewalk_java::Error::{Halted, JvmFailed, OutOfReach, Unusable};
use statewalk_java::JavaClass;

use super::Builds;
use crate::exit::Error;
use crate::targets::java::walks::Walks;

/// Each has four JVMs.
const MAX_WORKERS: usize = 4;
/// In less, warm JVMs have hardly run a class's corpus. A guess.
const MIN_SHARE: Duration = Duration::from_millis(1000);
/// Of all classes' time, what is kept for confirming their changes in new JVMs. A guess.
const SHARE_OF_CONFIRMING_AGAIN: f64 = 0.12;
// The parts of a class's share. All are guesses. Confirming a difference may take more than the share.
const SHARE_OF_A_SAMPLE: f64 = 0.12;
const END_OF_THE_STATES: f64 = 0.6;
const END_OF_SCREENING: f64 = 0.65;
const END_OF_JUDGING: f64 = 0.8;
/// How many of each operation's examples that differ are confirmed, the shortest first. Guesses.
const FIRST_SUSPECTS: usize = 2;
const FURTHER_SUSPECTS: usize = 40;
/// So many are run whatever the share, so that a class which is slow to warm up is still compared.
const MIN_EXAMPLES: usize = 50;
/// Comparing the states gives nothing unless it ends, which it seldom does in less.
const MIN_TIME_FOR_STATES: Duration = Duration::from_millis(1500);
const MIN_TIME_FOR_SHRINKING: Duration = Duration::from_secs(2);

/// What exploring the two builds has given.
pub struct Explored<'a> {
    pub new: &'a Record,
    pub old: &'a Record,
    pub fixed: &'a [Fault],
}

#[derive(Default)]
pub struct Outcome {
    pub compared: Compared,
    /// By the id of a change, the changed methods that its steps run.
    pub traces: BTreeMap<String, BTreeSet<String>>,
    pub ran: Vec<ChangedCode>,
    /// A part of the comparison was left out for lack of time.
    pub was_hurried: bool,
    pub obstacle: Option<Obstacle>,
}

/// Why finding no change in a class would prove nothing.
pub enum Obstacle {
    Time,
    /// The run ended between finding a difference and confirming it.
    Unconfirmed,
    /// Only one of the builds was seen to fail.
    OneBuild(String),
    BothBuilds(String),
}

impl Obstacle {
    fn of_new_build(why: &str) -> Self {
        Self::OneBuild(format!("in the new build, {why}"))
    }
}

/// In the order of the classes.
pub fn compare_all<'c>(
    builds: &Builds,
    classes: &'c [String],
    explored: &Explored,
    budget: &Budget,
) -> Vec<(&'c str, Result<Outcome, Error>)> {
    let workers = thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
    let next = AtomicUsize::new(0);
    let reserve = budget.time_left().mul_f64(SHARE_OF_CONFIRMING_AGAIN);
    let work = || {
        let deadline = builds.new.budget.detached();
        let mut worker = Worker { builds, explored, deadline: &deadline, old: None, new: None };
        let mut outcomes = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(class) = classes.get(index) else { return outcomes };
            let turns = (classes.len() - index).div_ceil(workers) as u32;
            let share = (budget.time_left().saturating_sub(reserve) / turns).max(MIN_SHARE);
            outcomes.push((class.as_str(), worker.compare(class, share)));
        }
    };
    let mut outcomes: Vec<_> = thread::scope(|scope| {
        let threads = Vec::from_iter((0..workers).map(|_| scope.spawn(work)));
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.flat_map(|it| it.unwrap_or_else(|bug| std::panic::resume_unwind(bug))).collect()
    });
    outcomes.sort_by_key(|(class, _)| *class);
    // One set of new JVMs serves all classes.
    let mut fresh = Worker { builds, explored, deadline: &builds.new.budget, old: None, new: None };
    for (class, outcome) in &mut outcomes {
        if let Ok(Outcome { compared, .. }) = outcome
            && compared.changes().next().is_some()
            && fresh.deadline.halt().is_none()
        {
            fresh.confirm_again(class, compared);
        }
    }
    outcomes
}

struct Worker<'a> {
    builds: &'a Builds,
    explored: &'a Explored<'a>,
    /// The run's budget, with an end that is moved for each stage. The JVMs heed this one.
    deadline: &'a Budget,
    old: Option<JavaClass<'a>>,
    new: Option<JavaClass<'a>>,
}

impl<'a> Worker<'a> {
    fn compare(&mut self, class: &str, share: Duration) -> Result<Outcome, Error> {
        let compared = Compared::new(self.builds.is_changed(class));
        let mut outcome = Outcome { compared, ..Outcome::default() };
        self.deadline.end_in(self.builds.new.budget.time_left());
        if self.deadline.halt().is_some() {
            return Ok(Outcome { obstacle: Some(Obstacle::Time), ..outcome });
        }
        let earlier = self.new.take();
        let new = self.open(&self.builds.new, earlier, class);
        if !self.builds.is_in_both(class) {
            // There is nothing to compare it with, but its corpus shows which changed methods have run.
            let corpus = corpus_of(self.explored.new, class);
            let sample = new.and_then(|new| self.new.insert(new).sample(&corpus, Duration::ZERO));
            return Ok(Outcome { ran: sample.unwrap_or_default().ran, ..outcome });
        }
        let earlier = self.old.take();
        let old = self.open(&self.builds.old, earlier, class);
        let failures = match (old, new) {
            (Ok(mut old), Ok(mut new)) => {
                let ending = self.run_stages(class, [&mut old, &mut new], share, &mut outcome);
                let failures = match ending {
                    Ok(()) => [None, None],
                    Err(error) if !old.has_failed() => [None, Some(error)],
                    Err(error) if !new.has_failed() => [Some(error), None],
                    Err(error) => [Some(Unusable(error.to_string())), Some(error)],
                };
                (self.old, self.new) = (Some(old), Some(new));
                failures
            }
            (old, new) => [old.err(), new.err()],
        };
        let is_halted = failures.iter().any(|failure| matches!(failure, Some(Halted)));
        let [old, new] = failures.map(|failure| match failure {
            None | Some(Halted) => Ok(None),
            Some(why @ (Unusable(_) | OutOfReach(_) | JvmFailed(_))) => Ok(Some(why.to_string())),
            Some(error) => Err(error),
        });
        match (old?, new?) {
            _ if is_halted && outcome.compared.changes().next().is_some() => {
                outcome.was_hurried = true
            }
            _ if is_halted && outcome.compared.has_unconfirmed() => {
                (outcome.was_hurried, outcome.obstacle) = (true, Some(Obstacle::Unconfirmed))
            }
            _ if is_halted => outcome.obstacle = Some(Obstacle::Time),
            (None, None) => {}
            (Some(why), None) => {
                let why = format!("in the old build, {}", why.replace("--classpath", "--against"));
                outcome.obstacle = Some(Obstacle::OneBuild(why));
            }
            (None, Some(why)) => outcome.obstacle = Some(Obstacle::of_new_build(&why)),
            (Some(_), Some(why)) => outcome.obstacle = Some(Obstacle::BothBuilds(why)),
        }
        Ok(outcome)
    }

    fn open(
        &self,
        build: &'a Walks,
        earlier: Option<JavaClass<'a>>,
        class: &str,
    ) -> Result<JavaClass<'a>, statewalk_java::Error> {
        match earlier {
            Some(earlier) => earlier.compare_next(class),
            None => JavaClass::open_to_compare(class, build.launch(self.deadline)),
        }
    }

    fn run_stages(
        &self,
        class: &str,
        [old, new]: [&mut JavaClass<'a>; 2],
        share: Duration,
        outcome: &mut Outcome,
    ) -> Result<(), statewalk_java::Error> {
        let Builds { masks, new: Walks { budget, plan, .. }, .. } = self.builds;
        let began = budget.elapsed();
        let until = |part: f64| (began + share.mul_f64(part)).saturating_sub(budget.elapsed());
        let (fixed, mut seen) = (self.explored.fixed, BTreeSet::new());
        // A search that had more to find goes on here, in further rounds.
        let has_more = !self.explored.new.walk_of(class).is_some_and(Walk::is_searched);
        for round in 0.. {
            let time = share.mul_f64(SHARE_OF_A_SAMPLE).min(until(END_OF_SCREENING) / 4);
            let mut examples = self.sample(class, [old, new], time, outcome)?;
            examples.retain(|example| seen.insert(example.clone()));
            let mut comparison = Comparison::new([old, new], masks, fixed, &mut outcome.compared);
            let sure = if round == 0 { examples.len().min(MIN_EXAMPLES) } else { 0 };
            comparison.screen(&examples[..sure])?;
            let time = until(END_OF_SCREENING).max(MIN_SHARE);
            outcome.was_hurried |=
                !self.ends_within(time, || comparison.screen(&examples[sure..]))?;
            comparison.judge_suspects(FIRST_SUSPECTS)?;
            if round == 0 {
                let time = until(END_OF_THE_STATES);
                outcome.was_hurried |= time < MIN_TIME_FOR_STATES
                    || !self.ends_within(time, || comparison.compare_states(plan.depth))?;
                comparison.confirm_states()?;
            }
            if !has_more || examples.is_empty() || until(END_OF_SCREENING) < MIN_SHARE {
                break;
            }
        }
        let mut comparison = Comparison::new([old, new], masks, fixed, &mut outcome.compared);
        // Once the class has a change, the rest of them can no longer alter the verdict.
        if comparison.has_changes() {
            let time = until(END_OF_JUDGING).max(MIN_SHARE);
            outcome.was_hurried |=
                !self.ends_within(time, || comparison.judge_suspects(FURTHER_SUSPECTS))?;
        } else {
            comparison.judge_suspects(FURTHER_SUSPECTS)?;
        }
        let time = until(1.0).max(MIN_TIME_FOR_SHRINKING);
        outcome.was_hurried |= !self.ends_within(time, || comparison.shrink())?;
        for (_, change) in outcome.compared.changes() {
            let trace = new.trace(&Step::labels(&change.steps).join(" "))?;
            outcome.traces.insert(change.id.clone(), trace);
        }
        Ok(())
    }

    /// Gives a stage a deadline of its own, and says whether it has kept that.
    fn ends_within(
        &self,
        time: Duration,
        stage: impl FnOnce() -> Result<(), statewalk_java::Error>,
    ) -> Result<bool, statewalk_java::Error> {
        self.deadline.end_in(time);
        let ending = stage();
        self.deadline.end_in(self.builds.new.budget.time_left());
        match ending {
            Err(Halted) => Ok(false),
            ending => ending.map(|()| true),
        }
    }

    /// If that fails, the changes stand, since two JVMs of each build have confirmed them.
    fn confirm_again(&mut self, class: &str, compared: &mut Compared) {
        let (earlier_old, earlier_new) = (self.old.take(), self.new.take());
        self.old = self.open(&self.builds.old, earlier_old, class).ok();
        self.new = self.open(&self.builds.new, earlier_new, class).ok();
        if let (Some(old), Some(new)) = (&mut self.old, &mut self.new) {
            let (masks, fixed) = (&self.builds.masks, self.explored.fixed);
            _ = Comparison::new([old, new], masks, fixed, compared).confirm_again();
        }
    }

    /// The examples of the two builds take turns, so that a deadline cuts both short alike.
    fn sample(
        &self,
        class: &str,
        [old, new]: [&mut JavaClass<'a>; 2],
        time: Duration,
        outcome: &mut Outcome,
    ) -> Result<Vec<String>, statewalk_java::Error> {
        let corpus = corpus_of(self.explored.new, class);
        let ours = new.sample(&corpus, time).inspect_err(|_| {
            // Only a failure that the old build has too can excuse the class.
            if new.has_failed() {
                _ = old.sample(&corpus, time);
            }
        })?;
        outcome.ran.extend(ours.ran);
        let theirs = match self.builds.is_changed(class) {
            true => Some(old.sample(&corpus_of(self.explored.old, class), time)?),
            false => None,
        };
        let was_tested = self.explored.new.walk_of(class).is_some_and(|it| it.obstacle().is_none());
        outcome.obstacle = ours.obstacle.filter(|_| !was_tested).map(|why| match &theirs {
            Some(theirs) if theirs.obstacle.is_none() => Obstacle::of_new_build(&why),
            _ => Obstacle::BothBuilds(why),
        });
        let theirs = theirs.unwrap_or_default().examples;
        let mut ranked = Vec::from_iter(
            [ours.examples, theirs].into_iter().flat_map(|own| own.into_iter().enumerate()),
        );
        ranked.sort_by_key(|(turn, _)| *turn);
        Ok(ranked.into_iter().map(|(_, example)| example).collect())
    }
}

fn corpus_of(run: &Record, class: &str) -> BTreeSet<String> {
    let search = run.walk_of(class).and_then(|walk| walk.search.as_ref());
    search.map(|search| search.corpus.clone()).unwrap_or_default()
}
